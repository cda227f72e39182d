//! The measuring loop for one corpus: warm-up, rounds of turns, and judging between them.

use std::time::Duration;

use super::deck::{Card, Deck, Hand, Problem};
use super::ledger::Ledger;
use super::player::{Entrant, Player, Stop, Terms, Turn, nanos};
use super::saved::{Doubts, Entry, Fault, Finish, Heat, Mode, Timing};
use super::schedule::{self, Pace};
use super::{Bench, Error};

/// A program's turn is stretched to this many times its start-up, within the time cap.
const STARTUPS_A_TURN: u32 = 20;
/// Such a turn can use up the cap, and a program still needs these to have a spread.
const FEWEST_PROGRAM_ROUNDS: usize = 3;
/// The longest that a busy machine is expected to stall a contender.
const STALL: Duration = Duration::from_secs(3);

/// How long each contender may take on a corpus, and the referees between them.
#[derive(Clone, Copy)]
pub(super) struct Caps {
    pub contender: Duration,
    pub referees: Duration,
}

/// Puzzles made so that a lazy answer is a wrong one, in groups that are played apart: a program
/// that cannot report on one group can still be held to the other.
#[derive(Default)]
pub(super) struct Probes {
    pub solvable: Vec<Card>,
    pub unsolvable: Vec<Card>,
}

pub(super) struct Runner<P> {
    pub entrant: Entrant<P>,
    pub player: Box<dyn Player<P>>,
    pub pace: Pace,
    pub timing: Timing,
    /// Why it left the race, if it did.
    out: Option<Finish>,
}

pub(super) struct Meet<'a, P> {
    pub bench: &'a Bench,
    pub deck: Deck<P>,
    pub runners: Vec<Runner<P>>,
    limit: u64,
    ledger: Ledger<P>,
    caps: Caps,
    /// Hears who is up, and what share of the meet is done.
    announce: &'a dyn Fn(&str, f64),
}

/// Everything that a meet starts from.
pub(super) struct Lineup<P> {
    pub deck: Deck<P>,
    pub probes: Probes,
    pub contenders: Vec<Entrant<P>>,
    pub referees: Vec<Entrant<P>>,
    pub limit: u64,
}

/// Holds a meet, and returns its entries and what is left in doubt.
pub(super) fn hold<P: Problem>(
    bench: &Bench,
    Lineup { deck, probes, contenders, referees, limit }: Lineup<P>,
    caps: Caps,
    announce: &dyn Fn(&str, f64),
) -> Result<(Vec<Entry>, Doubts), Error> {
    let ledger = Ledger::new(&contenders, &referees);
    let runners = contenders.into_iter().map(Runner::new).collect();
    let mut meet = Meet { bench, deck, runners, limit, ledger, caps, announce };
    let share_done = |stage: usize| stage as f64 / (bench.rounds + 2) as f64;

    meet.each(share_done(0), |meet, id| meet.warm_up(id, &probes))?;
    meet.judge()?;
    Mode::ALL.into_iter().for_each(|mode| meet.plan(mode));
    for round in 0..bench.rounds {
        meet.each(share_done(1 + round), |meet, id| meet.take_turn(id, round))?;
    }
    meet.each(share_done(1 + bench.rounds), Meet::measure_latency)?;
    meet.judge()?;
    Ok((meet.runners.into_iter().map(Runner::into_entry).collect(), meet.ledger.doubts(&meet.deck)))
}

impl<P> Runner<P> {
    fn new(entrant: Entrant<P>) -> Self {
        let pace = Pace { hand: Hand::FIRST, time: Duration::ZERO };
        Self { player: entrant.player(), entrant, pace, timing: Timing::default(), out: None }
    }

    fn into_entry(self) -> Entry {
        let Entrant { name, mode, .. } = self.entrant;
        Entry { name, mode, result: self.out.unwrap_or(Finish::Timed(self.timing.into())) }
    }
}

impl<'a, P: Problem> Meet<'a, P> {
    /// How long a turn is meant to last. The rest of the cap goes on warm-up and smaller heats.
    pub fn slice(&self) -> Duration {
        self.caps.contender / (2 * self.bench.rounds as u32 + 2)
    }

    /// Terms for work that has been seen to finish, and is only called off if it hangs.
    pub fn generous_terms(&self) -> Terms<'a> {
        self.terms(self.caps.contender * 10 + STALL)
    }

    fn terms(&self, patience: Duration) -> Terms<'a> {
        let Bench { clock, interrupted, .. } = self.bench;
        Terms { limit: self.limit, patience, clock: &**clock, interrupted: &**interrupted }
    }

    /// Lets everyone still in the race take a step; whoever cannot is out.
    fn each(
        &mut self,
        share_done: f64,
        step: impl Fn(&mut Self, usize) -> Result<(), Finish>,
    ) -> Result<(), Error> {
        for id in 0..self.runners.len() {
            if self.runners[id].out.is_none() {
                (self.announce)(&self.runners[id].entrant.name, share_done);
                self.runners[id].out = step(self, id).err();
                self.bench.carry_on()?;
            }
        }
        Ok(())
    }

    /// Finds the largest hand that a contender can play in one turn.
    fn warm_up(&mut self, id: usize, probes: &Probes) -> Result<(), Finish> {
        let Runner { player, entrant, .. } = &self.runners[id];
        let is_program = entrant.mode == Mode::WholeProcess;
        if !self.deck.records().iter().all(|case| player.supports(&case.problem)) {
            return Err(Finish::Unsupported);
        }
        let first = match self.play(id, Hand::FIRST, self.terms(self.caps.contender)) {
            Err(Finish::Unfinished) if is_program => {
                let reason = "hung, or needs more time for its first puzzle, and was stopped";
                return Err(Finish::Failed(reason.into()));
            }
            turn => turn?.time,
        };
        let startup = self.probe(id, probes)?.min(first);
        let mut slice = self.slice();
        if is_program {
            self.runners[id].timing.startup_nanos = Some(nanos(startup));
            slice = slice.max(self.caps.contender.min(startup * STARTUPS_A_TURN));
        }
        self.runners[id].pace = self.climb(id, Pace { hand: Hand::FIRST, time: first }, slice)?;
        Ok(())
    }

    /// Plays the probes, and returns the time of the quicker group.
    fn probe(&mut self, id: usize, probes: &Probes) -> Result<Duration, Finish> {
        let mut quickest = Duration::MAX;
        let is_program = self.runners[id].entrant.mode == Mode::WholeProcess;
        for (cards, shows_proof) in [(&probes.solvable, true), (&probes.unsolvable, false)] {
            if cards.is_empty() {
                continue;
            }
            let problems: Vec<_> = cards.iter().map(|&card| self.deck.draw(card)).collect();
            let terms = self.generous_terms();
            let terms = if is_program { self.terms(self.caps.contender) } else { terms };
            let played = self.runners[id].player.play(&problems, &terms);
            let is_exact = match self.file(id, played, |position| cards[position]) {
                Ok(turn) => {
                    quickest = quickest.min(turn.time);
                    turn.is_exact()
                }
                // Many programs assume a proper puzzle, and have no way to say anything else.
                Err(Finish::Failed(_) | Finish::Unfinished) if is_program => self.limit == 1,
                Err(finish) => return Err(finish),
            };
            self.runners[id].timing.unproven |= shows_proof && !is_exact;
        }
        Ok(quickest)
    }

    /// Goes up the ladder of hands until one takes half a `slice`, or the next takes too long.
    fn climb(&mut self, id: usize, mut pace: Pace, slice: Duration) -> Result<Pace, Finish> {
        let terms = self.terms(slice * 4);
        while let Some(hand) = self.deck.rung_above(pace.hand) {
            if pace.time >= slice / 2 && pace.time <= terms.patience {
                // One hiccup of the machine should not decide the size of a hand.
                let again = self.play(id, pace.hand, self.generous_terms())?;
                pace.time = pace.time.min(again.time);
            }
            if pace.time >= slice / 2 {
                break;
            }
            match self.play(id, hand, terms) {
                Ok(turn) if turn.time <= terms.patience => pace = Pace { hand, time: turn.time },
                Ok(_) => break,
                Err(Finish::Unfinished) => {
                    let Runner { entrant, timing, .. } = &mut self.runners[id];
                    timing.stopped_on =
                        (entrant.mode == Mode::WholeProcess).then_some(hand.puzzles);
                    break;
                }
                Err(finish) => return Err(finish),
            }
        }
        Ok(pace)
    }

    /// Gives the contenders of one mode their heats.
    fn plan(&mut self, mode: Mode) {
        let is_racing =
            |runner: &&mut Runner<P>| runner.out.is_none() && runner.entrant.mode == mode;
        let field: Vec<_> = self.runners.iter_mut().filter(is_racing).collect();
        let paces: Vec<_> = field.iter().map(|runner| runner.pace).collect();
        for (runner, hands) in field.into_iter().zip(schedule::heats(&paces, mode)) {
            let heat = |Hand { records, puzzles }| Heat { records, puzzles, nanos: Vec::new() };
            runner.timing.heats = hands.into_iter().map(heat).collect();
        }
    }

    fn take_turn(&mut self, id: usize, round: usize) -> Result<(), Finish> {
        // A contender whose smallest turn is a long one gets only the rounds that fit the cap.
        let Runner { entrant, pace, .. } = &self.runners[id];
        let fewest = if entrant.mode == Mode::WholeProcess { FEWEST_PROGRAM_ROUNDS } else { 1 };
        if round >= fewest && pace.time * (round as u32 + 1) > self.caps.contender {
            return Ok(());
        }
        for index in 0..self.runners[id].timing.heats.len() {
            let Heat { records, puzzles, .. } = self.runners[id].timing.heats[index];
            let turn = self.play(id, Hand { records, puzzles }, self.generous_terms())?;
            let timing = &mut self.runners[id].timing;
            timing.heats[index].nanos.push(turn.nanos());
            timing.unproven |= !turn.is_exact();
            timing.effort = timing.effort.or(turn.effort);
        }
        self.measure_scaling(id)
    }

    fn play(&mut self, id: usize, hand: Hand, terms: Terms<'_>) -> Result<Turn, Finish> {
        let played = self.runners[id].player.play(self.deck.deal(hand), &terms);
        self.file(id, played, |position| hand.card(position))
    }

    /// Enters the claims of a turn in the ledger, or says why the turn did not finish.
    pub fn file(
        &mut self,
        id: usize,
        played: Result<Turn, Stop>,
        card_at: impl Fn(usize) -> Card,
    ) -> Result<Turn, Finish> {
        let turn = played.map_err(|stop| match stop {
            Stop::Overran => Finish::Unfinished,
            Stop::Unsupported => Finish::Unsupported,
            Stop::Wrong(position, reason) => self.wrong(card_at(position), reason),
            Stop::Failed(reason) => Finish::Failed(reason),
        })?;
        for (position, &claim) in turn.claims.iter().enumerate() {
            self.ledger.file(id, card_at(position), claim);
        }
        Ok(turn)
    }

    fn judge(&mut self) -> Result<(), Error> {
        let terms = self.terms(self.caps.referees);
        for blame in self.ledger.settle(&self.deck, terms) {
            if !matches!(self.runners[blame.contender].out, Some(Finish::Wrong(_))) {
                self.runners[blame.contender].out = Some(self.wrong(blame.card, blame.reason));
            }
        }
        self.bench.carry_on()
    }

    fn wrong(&self, card: Card, reason: String) -> Finish {
        let (line, probe) = (self.deck.line(card), self.deck.is_probe(card));
        Finish::Wrong(Fault { line, probe, puzzle: self.deck.draw(card).text(), reason })
    }
}
