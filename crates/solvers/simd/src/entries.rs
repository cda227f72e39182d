//! The puzzles of a batch, and where their outcomes go.

use fearless_simd::Simd;
use sudex_board::{Ending, Grid, Halt, Outcome, Puzzle};

use crate::convert::Spelling;
use crate::node::Node;

/// An [`Outcome`] that is plain data: nothing has to be made or dropped for it.
#[derive(Clone, Copy, Debug)]
pub struct BareOutcome {
    /// The solutions found.
    pub count: u64,
    /// The search steps taken.
    pub guesses: u64,
    /// How the search ended.
    pub ending: Ending,
    first: Spelling,
}

impl BareOutcome {
    pub(crate) const UNANSWERED: Self = Self {
        count: 0,
        guesses: 0,
        ending: Ending::Halted(Halt::Unsupported),
        first: Spelling::BLANK,
    };

    /// The digits of the first solution, if there is one.
    #[inline]
    pub fn solution(&self) -> Option<&[u8; 81]> {
        (self.count > 0).then(|| self.first.digits())
    }

    /// The outcome, less its solution.
    #[inline]
    pub fn outline(&self) -> Outcome {
        Outcome::new(self.count, None, self.guesses, self.ending)
    }
}

/// Puzzles, each with a place for its outcome.
pub(crate) enum Entries<'a> {
    /// The outcomes start without a solution. Those of unsupported puzzles are left as they are.
    Whole(&'a [Puzzle], &'a mut [Outcome]),
    Bare(&'a [[u8; 81]], &'a mut [BareOutcome]),
}

impl Entries<'_> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Whole(puzzles, _) => puzzles.len(),
            Self::Bare(givens, _) => givens.len(),
        }
    }

    /// The digits of a classic puzzle that has nothing but givens.
    #[inline(always)]
    pub(crate) fn givens(&self, index: usize) -> Option<&[u8; 81]> {
        match self {
            Self::Whole(puzzles, _) => puzzles[index].as_classic(),
            Self::Bare(givens, _) => Some(&givens[index]),
        }
    }

    /// Whether a node can hold a puzzle.
    #[inline(always)]
    pub(crate) fn is_supported(&self, index: usize) -> bool {
        match self {
            Self::Whole(puzzles, _) => Node::can_hold(&puzzles[index]),
            Self::Bare(..) => true,
        }
    }

    /// Makes `root` that of a supported puzzle.
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S, index: usize, root: &mut Node) {
        match self {
            Self::Whole(puzzles, _) => root.load(simd, &puzzles[index]),
            Self::Bare(givens, _) => root.load_givens(simd, &givens[index]),
        }
    }

    /// Where a puzzle's first solution is to be spelled out: in its outcome, or else in `spare`.
    #[inline(always)]
    pub(crate) fn spelling<'a>(
        &'a mut self,
        index: usize,
        spare: &'a mut Spelling,
    ) -> &'a mut Spelling {
        match self {
            Self::Whole(..) => spare,
            Self::Bare(_, outcomes) => &mut outcomes[index].first,
        }
    }

    /// Keeps the first solution, once it is [spelled out](Self::spelling).
    #[inline(always)]
    pub(crate) fn keep_spelled(&mut self, index: usize, spare: &Spelling) {
        if let Self::Whole(..) = self {
            self.keep(index, spare.digits());
        }
    }

    /// Keeps a first solution that was found elsewhere.
    #[inline(always)]
    pub(crate) fn keep(&mut self, index: usize, digits: &[u8; 81]) {
        match self {
            Self::Whole(_, outcomes) => {
                let grid = outcomes[index].solution.insert(Grid::BLANK_9X9);
                grid.set_9x9(digits).expect("a field has nine digits");
            }
            Self::Bare(_, outcomes) => outcomes[index].first.set(digits),
        }
    }

    #[inline(always)]
    pub(crate) fn finish(&mut self, index: usize, count: u64, guesses: u64, ending: Ending) {
        match self {
            Self::Whole(_, outcomes) => {
                let outcome = &mut outcomes[index];
                outcome.count = count;
                outcome.guesses = guesses;
                outcome.ending = ending;
            }
            Self::Bare(_, outcomes) => {
                let outcome = &mut outcomes[index];
                outcome.count = count;
                outcome.guesses = guesses;
                outcome.ending = ending;
            }
        }
    }
}
