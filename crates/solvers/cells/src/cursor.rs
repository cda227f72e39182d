//! Moving about a search tree by hand, for those who sample or split it.

use sudex_cover::{ItemId, OptionId, Problem};

use crate::counters::{CLOSED, Journal, Undoable};
use crate::sets::Sets;

/// A position in a problem's search tree.
///
/// ```
/// use sudex_cells::{Cursor, Outlook};
///
/// let instance: sudex_cover::Instance = "a b \n a \n b \n a b".parse()?;
/// let (mut cursor, mut options) = (Cursor::new(instance.problem()), Vec::new());
/// assert_eq!(cursor.look(&mut options), Outlook::Ways(2));
/// cursor.take(options[1]);
/// assert_eq!(cursor.look(&mut options), Outlook::Solved);
/// # Ok::<(), sudex_cover::ReadError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cursor {
    sets: Sets<Journal>,
    /// Whether a move has led to a dead end.
    stuck: bool,
}

/// A position to come back to.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    changes: usize,
    stuck: bool,
}

/// What lies ahead of a [`Cursor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// The options taken are a solution, and no other can join them.
    Solved,
    /// No solution has the options taken.
    DeadEnd,
    /// There are this many ways on; one for a forced move. Way `k` takes option `k` of the
    /// tightest item and excludes those before it. If there is one way more than there are
    /// options, the last excludes them all.
    Ways(usize),
}

impl Cursor {
    /// A cursor at the root.
    pub fn new(problem: &Problem) -> Self {
        Self { sets: Sets::new(problem), stuck: false }
    }

    /// Looks ahead. At a branch, `options` is overwritten with the first option of each way that
    /// has one. Their order depends on all the moves that the cursor has ever made.
    pub fn look(&mut self, options: &mut Vec<OptionId>) -> Outlook {
        if self.stuck {
            return Outlook::DeadEnd;
        }
        let Some(item) = self.sets.state.tightest() else { return Outlook::Solved };
        self.branch(item, options)
    }

    /// Like [`look`](Self::look), but branches on the first of these items that is still open.
    /// Each must be one that is covered exactly once.
    pub fn look_in_order(&mut self, order: &[ItemId], options: &mut Vec<OptionId>) -> Outlook {
        let outlook = self.look(options);
        let mut items = order.iter().map(|item| self.sets.places[item.index()]);
        match (outlook, items.find(|&item| self.sets.state.get(item) < CLOSED)) {
            (Outlook::Ways(2..), Some(item)) => self.branch(item, options),
            _ => outlook,
        }
    }

    fn branch(&self, item: usize, options: &mut Vec<OptionId>) -> Outlook {
        let ways = self.sets.state.counters().ways(item) as usize;
        options.clear();
        options.extend(self.sets.live_cells(item).take(ways).map(|cell| self.sets.option_in(cell)));
        if ways == 0 { Outlook::DeadEnd } else { Outlook::Ways(ways) }
    }

    /// Adds an option to the solution. One that is already taken or ruled out is a dead end.
    pub fn take(&mut self, option: OptionId) {
        self.stuck = self.stuck || !self.sets.is_live(option) || {
            self.sets.exclude(option);
            !self.sets.take(option)
        };
    }

    /// Rules out an option that has not been taken.
    pub fn exclude(&mut self, option: OptionId) {
        if !self.stuck && self.sets.is_live(option) {
            self.sets.exclude(option);
        }
    }

    /// The present position.
    pub fn mark(&mut self) -> Mark {
        Mark { changes: self.sets.state.mark(), stuck: self.stuck }
    }

    /// Goes back to a position on the way from the root to here.
    pub fn rewind(&mut self, mark: Mark) {
        self.sets.state.restore(mark.changes);
        self.stuck = mark.stuck;
    }
}
