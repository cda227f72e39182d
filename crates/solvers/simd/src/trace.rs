//! The guesses of a search, kept as [`Evidence`] for its answer.

use sudex_board::{Ending, Evidence, Guess};

use crate::node::{CASE, Cell, Node};

/// A longer search has no evidence, so that memory stays flat.
const MOST_GUESSES: usize = 1 << 14;

#[derive(Debug, Default)]
pub(crate) struct Trace {
    /// Whether every guess so far is here.
    is_recording: bool,
    /// Whether some case was ruled out by more than the deductions that evidence may rely on.
    has_gap: bool,
    guesses: Vec<Guess>,
    solved_cases: Vec<u16>,
}

impl Trace {
    /// Begins to record the search from this root.
    #[inline(always)]
    pub(crate) fn start(&mut self, root: &mut Node) {
        (self.is_recording, self.has_gap) = (true, false);
        self.guesses.clear();
        self.solved_cases.clear();
        root.0[CASE] = 0;
    }

    #[inline(always)]
    pub(crate) fn stop(&mut self) {
        self.is_recording = false;
    }

    /// Records a guess that `node` has just taken, and gives its `alternative` the new case.
    #[inline(always)]
    pub(crate) fn record_guess(&mut self, node: &Node, cell: Cell, alternative: &mut Node) {
        if self.is_recording {
            let case = node.0[CASE] as u16;
            self.guesses.push(Guess { case, cell: cell.number() as u16, digit: node.lowest(cell) });
            alternative.0[CASE] = self.guesses.len() as u32;
            self.is_recording = self.guesses.len() < MOST_GUESSES;
        }
    }

    #[inline(always)]
    pub(crate) fn record_solution(&mut self, node: &Node) {
        if self.is_recording {
            self.solved_cases.push(node.0[CASE] as u16);
        }
    }

    /// Records that a node failed the pigeonhole test.
    pub(crate) fn record_dropped(&mut self) {
        self.has_gap = true;
    }

    /// The evidence for a search that has ended so, if there is any.
    #[inline(always)]
    pub(crate) fn evidence(&mut self, ending: Ending) -> Option<Evidence<'_>> {
        match ending {
            _ if !self.is_recording => None,
            Ending::Exhausted if !self.has_gap => Some(Evidence::exhaustive(&self.guesses)),
            Ending::ReachedLimit => {
                self.solved_cases.sort_unstable();
                Some(Evidence::partial(&self.guesses, &self.solved_cases))
            }
            _ => None,
        }
    }
}
