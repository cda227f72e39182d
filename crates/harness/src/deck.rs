//! Dealing a corpus: the same shuffled, scrambled puzzles to every contender.

use std::collections::HashMap;

use sudex_board::SeededRng;

/// Each hand of the ladder is this many times the one below.
const RUNG: usize = 4;

/// Something to solve: a Sudoku or an exact-cover problem.
pub(super) trait Problem: Clone + Send + Sync + 'static {
    /// A random equivalent, with as many solutions.
    fn scrambled(&self, rng: &mut SeededRng) -> Self;
    /// One line that lets a reader try the problem again; empty if it would not fit on one.
    fn text(&self) -> String;
    /// How many such problems may be held in memory at once.
    fn capacity(&self) -> usize;
}

/// A problem, and the line of the file that it comes from.
#[derive(Clone, Debug)]
pub(super) struct Case<P> {
    pub line: u64,
    pub problem: P,
}

/// The first `records` of the deck, repeated with fresh scrambles to make `puzzles`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Hand {
    pub records: usize,
    pub puzzles: usize,
}

impl Hand {
    pub const FIRST: Self = Self { records: 1, puzzles: 1 };

    /// The fewest whole passes over `records` that make at least `puzzles`.
    pub fn filled(records: usize, puzzles: usize) -> Self {
        Self { records, puzzles: puzzles.max(1).next_multiple_of(records) }
    }

    /// The records of the next smaller hand of the ladder.
    pub fn rung_below(self) -> Option<usize> {
        (self.records > 1).then(|| RUNG.pow((self.records - 1).ilog(RUNG)))
    }

    pub fn card(self, position: usize) -> Card {
        Card { case: position % self.records, pass: position / self.records }
    }
}

/// One scramble of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Card {
    pub case: usize,
    pub pass: usize,
}

pub(super) struct Deck<P> {
    /// The shuffled records, then the probes.
    cases: Vec<Case<P>>,
    records: usize,
    seed: u64,
    /// The longest deal so far over each number of records.
    dealt: HashMap<usize, Vec<P>>,
}

impl<P: Problem> Deck<P> {
    /// `cases` is not empty.
    pub fn shuffled(mut cases: Vec<Case<P>>, seed: u64) -> Self {
        SeededRng::new(seed, u64::MAX).shuffle(&mut cases);
        Self { records: cases.len(), cases, seed, dealt: HashMap::new() }
    }

    pub fn records(&self) -> &[Case<P>] {
        &self.cases[..self.records]
    }

    /// Adds cases that are checked but never timed, and returns their cards.
    pub fn add_probes(&mut self, probes: Vec<Case<P>>) -> Vec<Card> {
        let first = self.cases.len();
        self.cases.extend(probes);
        (first..self.cases.len()).map(|case| Card { case, pass: 0 }).collect()
    }

    pub fn is_probe(&self, card: Card) -> bool {
        card.case >= self.records
    }

    pub fn line(&self, card: Card) -> u64 {
        self.cases[card.case].line
    }

    pub fn draw(&self, card: Card) -> P {
        let stream = (card.pass as u64) << 32 | card.case as u64;
        self.cases[card.case].problem.scrambled(&mut SeededRng::new(self.seed, stream))
    }

    pub fn deal(&mut self, hand: Hand) -> &[P] {
        // The first pass of a hand begins every larger one, so one deal serves all single passes.
        let hand = if hand.puzzles == hand.records {
            Hand { records: self.records, ..hand }
        } else {
            hand
        };
        let mut dealt = self.dealt.remove(&hand.records).unwrap_or_default();
        dealt.extend((dealt.len()..hand.puzzles).map(|position| self.draw(hand.card(position))));
        &self.dealt.entry(hand.records).or_insert(dealt)[..hand.puzzles]
    }

    /// The next larger hand of the ladder: more records while there are any, then more passes.
    pub fn rung_above(&self, hand: Hand) -> Option<Hand> {
        let records = self.records.min(hand.records * RUNG);
        let most_passes = (self.cases[0].problem.capacity() / records).max(1);
        let passes = if records > hand.records { 1 } else { hand.puzzles / records * RUNG };
        Some(Hand { records, puzzles: records * passes.min(most_passes) })
            .filter(|next| next.puzzles > hand.puzzles)
    }
}
