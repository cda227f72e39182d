//! The puzzles of a batch, and where their outcomes go.

use fearless_simd::Simd;
use sudex_board::{Ending, Grid, Halt, Outcome, Puzzle};

use crate::convert::Spelling;
use crate::node::Node;
use crate::tree::Tree;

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

    /// Makes `root` that of a puzzle, if a node can hold it.
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S, index: usize, root: &mut Node) -> bool {
        match self {
            Self::Whole(puzzles, _) if !Node::can_hold(&puzzles[index]) => return false,
            Self::Whole(puzzles, _) => root.load(simd, &puzzles[index]),
            Self::Bare(givens, _) => root.load_givens(simd, &givens[index]),
        }
        true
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
        if let Self::Whole(_, outcomes) = self {
            spare.copy_to(outcomes[index].solution.insert(Grid::BLANK_9X9));
        }
    }

    /// Keeps a first solution that was found elsewhere.
    pub(crate) fn keep(&mut self, index: usize, solution: Grid) {
        match self {
            Self::Whole(_, outcomes) => outcomes[index].solution = Some(solution),
            Self::Bare(_, outcomes) => outcomes[index].first = Spelling::of(&solution),
        }
    }

    #[inline(always)]
    pub(crate) fn finish(&mut self, index: usize, tree: &Tree, ending: Ending) {
        match self {
            Self::Whole(_, outcomes) => {
                let outcome = &mut outcomes[index];
                outcome.count = tree.solutions;
                outcome.guesses = tree.guesses;
                outcome.ending = ending;
            }
            Self::Bare(_, outcomes) => {
                let outcome = &mut outcomes[index];
                outcome.count = tree.solutions;
                outcome.guesses = tree.guesses;
                outcome.ending = ending;
            }
        }
    }
}
