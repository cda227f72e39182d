//! The backtracking search, on a stack of its own.

use std::ops::Range;

use sudex_cover::{Halt, Meter, OptionId, Problem, Scope, Solver, Visitor};

use crate::counters::{Journal, Snapshots, Undoable};
use crate::sets::Sets;

/// With more items than this, a journal is quicker than copying and scanning them all.
const MOST_SNAPSHOT_ITEMS: usize = 512;
/// The most items times depth for snapshots. Only multiplicities let a search go deep enough.
const MOST_SNAPSHOT_AREA: usize = 1 << 20;

/// The dancing cells solver. It handles every problem, and suits large sparse ones best.
#[derive(Clone, Debug)]
pub struct Cells(Variant);

#[derive(Clone, Debug)]
enum Variant {
    Small(Dance<Snapshots>),
    Large(Dance<Journal>),
}

impl Cells {
    /// A solver for this problem.
    pub fn new(problem: &Problem) -> Self {
        let items = problem.items().len();
        let depth = if problem.has_multiplicities() { problem.options().len() } else { items };
        if items <= MOST_SNAPSHOT_ITEMS && items.saturating_mul(depth) <= MOST_SNAPSHOT_AREA {
            Self(Variant::Small(Dance::new(problem)))
        } else {
            Self(Variant::Large(Dance::new(problem)))
        }
    }
}

impl Solver for Cells {
    fn search(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        match &mut self.0 {
            Variant::Small(search) => search.run(scope, meter, visit),
            Variant::Large(search) => search.run(scope, meter, visit),
        }
    }
}

/// A guess, and how to go on once its solutions have been visited.
#[derive(Clone, Debug)]
struct Guess {
    mark: usize,
    /// The length of the solution before it.
    depth: usize,
    /// The cells of the other options of an item that takes exactly one. If there are none, the
    /// item was of another kind, and the search goes on without the guess.
    alternatives: Range<usize>,
}

#[derive(Clone, Debug)]
struct Dance<L> {
    sets: Sets<L>,
    guesses: Vec<Guess>,
    solution: Vec<OptionId>,
    /// Scratch: whether the scope has forced each option.
    forced: Vec<bool>,
}

impl<L: Undoable> Dance<L> {
    fn new(problem: &Problem) -> Self {
        let forced = vec![false; problem.options().len()];
        Self { sets: Sets::new(problem), guesses: Vec::new(), solution: Vec::new(), forced }
    }

    fn run(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let mut viable = self.enter(scope);
        loop {
            viable = if viable {
                match self.sets.state.tightest() {
                    Some(item) => self.branch(item, meter)?,
                    None if visit(&self.solution).is_break() => return Ok(()),
                    None => false,
                }
            } else {
                let Some(guess) = self.guesses.pop() else { return Ok(()) };
                self.revise(guess, meter)?
            };
        }
    }

    /// Starts afresh within a scope; `false` if it plainly has no solution.
    fn enter(&mut self, scope: Scope<'_>) -> bool {
        self.sets.reset();
        self.guesses.clear();
        self.solution.clear();
        self.forced.fill(false);
        for &option in scope.excluded {
            if self.sets.is_live(option) {
                self.sets.exclude(option);
            }
        }
        scope.forced.iter().all(|&option| {
            let repeated = std::mem::replace(&mut self.forced[option.index()], true);
            repeated
                || (self.sets.is_live(option) && {
                    self.sets.exclude(option);
                    self.take(option)
                })
        })
    }

    /// Takes an item's first option; `false` at a dead end.
    fn branch(&mut self, item: usize, meter: &mut Meter<'_>) -> Result<bool, Halt> {
        let counters = self.sets.state.counters();
        let ways = counters.ways(item);
        let takes_one = counters.demand(item) == (1, 1);
        if ways == 0 {
            return Ok(false);
        }
        let mut alternatives = self.sets.live_cells(item);
        let option = self.sets.option_in(alternatives.start);
        if takes_one {
            self.sets.branch_on(item);
            alternatives.start += 1;
        } else {
            self.sets.exclude(option);
            alternatives = 0..0;
        }
        if ways > 1 {
            meter.step()?;
            let mark = self.sets.state.mark();
            let depth = self.solution.len();
            self.guesses.push(Guess { mark, depth, alternatives });
        }
        Ok(self.take(option))
    }

    /// Goes back to before a guess, and takes the next way from there; `false` at a dead end.
    fn revise(&mut self, mut guess: Guess, meter: &mut Meter<'_>) -> Result<bool, Halt> {
        self.sets.state.restore(guess.mark);
        self.solution.truncate(guess.depth);
        let next = guess.alternatives.next();
        if guess.alternatives.is_empty() {
            self.sets.state.release(guess.mark);
        } else {
            meter.step()?;
            self.guesses.push(guess);
        }
        Ok(next.is_none_or(|cell| self.take(self.sets.option_in(cell))))
    }

    fn take(&mut self, option: OptionId) -> bool {
        self.solution.push(option);
        self.sets.take(option)
    }
}
