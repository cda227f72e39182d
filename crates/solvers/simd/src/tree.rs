//! The search of one puzzle, which defines the order of its guesses and solutions.
//!
//! A search starts *narrow*: plain depth first, one node a round, leaving the other seats to other
//! puzzles. If it turns out large it goes *wide*, and fills each round with its own deepest nodes.
//! When it does so depends on nothing but the puzzle.

use std::ops::ControlFlow;

use fearless_simd::{Simd, dispatch};
use sudex_board::{Ending, Grid, Halt, Meter, Puzzle, Task};

use crate::node::{Cell, Node};
use crate::round::{Round, Scratch, Settled};
use crate::trace::Trace;
use crate::{Level, pigeonhole};

/// Few puzzles with one solution need more guesses than this.
const WIDE_AFTER_GUESSES: u64 = 512;
/// A caller who wants this many solutions probably wants many more.
const WIDE_AFTER_SOLUTIONS: u64 = 8;
/// Guesses without a solution after which a wide search suspects a hidden contradiction.
const PATIENCE: u64 = 256;

/// An open node that has been settled before its turn. The original stays open as it was, since a
/// search that goes wide must find the nodes that it would have in a batch.
struct Early {
    /// The original's place among the open nodes.
    depth: usize,
    node: Node,
    settled: Settled,
}

type NodeVisitor<'a> = dyn FnMut(&Node) -> ControlFlow<()> + 'a;

/// The round of a wide search. It is made when the first needs it.
pub(crate) type SpareRound = Option<Box<Round>>;

/// A search in progress.
///
/// The two counts are kept apart. Side by side they would be read as one vector just after one of
/// them was written, which stalls the processor.
#[derive(Debug, Default)]
#[repr(C)]
pub(crate) struct Tree {
    pub(crate) guesses: u64,
    /// The nodes that wait for a round, the deepest last.
    pub(crate) open: Vec<Node>,
    pub(crate) solutions: u64,
    pub(crate) trace: Trace,
}

impl Tree {
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        self.open.clear();
        (self.guesses, self.solutions) = (0, 0);
        self.trace.stop();
    }

    /// Starts afresh, with the root of a puzzle that a node can hold.
    pub(crate) fn start(&mut self, level: Level, puzzle: &Puzzle) {
        self.clear();
        let root = self.open.push_mut(Node::default());
        dispatch!(level.token(), simd => root.load(simd, puzzle));
    }

    /// Guesses that a cell of a node has its lowest candidate, and saves the node where it has not.
    #[inline(always)]
    pub(crate) fn guess(&mut self, node: &mut Node, cell: Cell) {
        self.guesses += 1;
        let alternative = node.split(cell, &mut self.open);
        self.trace.record_guess(node, cell, alternative);
    }

    #[inline(always)]
    pub(crate) fn count_solution(&mut self, node: &Node) {
        self.solutions += 1;
        self.trace.record_solution(node);
    }

    /// Whether the guess just made is to be followed by another before the next round.
    ///
    /// Guesses that neither fail nor solve the grid suggest that it has many solutions. Until it
    /// first backtracks, then, a search makes all but its first guess two at a time.
    #[inline(always)]
    pub(crate) fn guesses_twice(&self) -> bool {
        (self.guesses > 1) & (self.open.len() as u64 == self.guesses)
    }

    #[inline(always)]
    pub(crate) fn is_wide(&self) -> bool {
        self.guesses >= WIDE_AFTER_GUESSES || self.solutions >= WIDE_AFTER_SOLUTIONS
    }

    /// Does what is left of a task, and returns the first solution unless that was found before.
    pub(crate) fn run_to_end(
        &mut self,
        level: Level,
        round: &mut SpareRound,
        task: &Task<'_>,
    ) -> (Option<Grid>, Ending) {
        let mut first = None;
        let mut meter = task.meter();
        let mut wanted = task.limit() - self.solutions;
        let mut visit = |node: &Node| {
            if wanted == task.limit() {
                first = Some(node.solution(level));
            }
            wanted -= 1;
            if wanted == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let searched = meter
            .spend(self.guesses)
            .and_then(|()| self.explore(level, round, &mut meter, &mut visit));
        self.guesses = meter.spent();
        let ending = match searched {
            Err(halt) => Ending::Halted(halt),
            Ok(()) if wanted == 0 => Ending::ReachedLimit,
            Ok(()) => Ending::Exhausted,
        };
        (first, ending)
    }

    /// Shows every solution under the open nodes to `visit`, until it breaks.
    pub(crate) fn explore(
        &mut self,
        level: Level,
        round: &mut SpareRound,
        meter: &mut Meter<'_>,
        visit: &mut NodeVisitor<'_>,
    ) -> Result<(), Halt> {
        dispatch!(level.token(), simd => self.explore_narrow(simd, meter, visit))?;
        if self.open.is_empty() {
            return Ok(());
        }
        let round = round.get_or_insert_default();
        dispatch!(level.token(), simd => self.explore_wide(simd, round, meter, visit))
    }

    /// Leaves nodes open only if the search goes wide.
    #[inline(always)]
    fn explore_narrow<S: Simd>(
        &mut self,
        simd: S,
        meter: &mut Meter<'_>,
        visit: &mut NodeVisitor<'_>,
    ) -> Result<(), Halt> {
        let scratch = &mut Scratch::new(simd);
        let mut early = Vec::new();
        while !self.is_wide() && !self.open.is_empty() {
            let (mut node, settled) = self.settle_deepest(scratch, &mut early);
            match settled {
                Settled::Failed => {}
                Settled::Solved => {
                    self.count_solution(&node);
                    if visit(&node).is_break() {
                        self.open.clear();
                    }
                }
                Settled::Stalled(cell, second) => {
                    meter.step()?;
                    self.branch(&mut node, cell, second, meter)?;
                }
            }
        }
        Ok(())
    }

    /// Takes the deepest open node, and settles it. A spare lane settles the next one too, unless
    /// the puzzle seems to have so many solutions that its turn will not come.
    #[inline(always)]
    fn settle_deepest<S: Simd>(
        &mut self,
        scratch: &mut Scratch<S>,
        early: &mut Vec<Early>,
    ) -> (Node, Settled) {
        let deepest = self.open.pop().expect("a node is open");
        let depth = self.open.len();
        if let Some(Early { node, settled, .. }) = early.pop_if(|it| it.depth == depth) {
            return (node, settled);
        }
        let is_wanted = !self.guesses_twice() && early.last().is_none_or(|it| it.depth + 1 < depth);
        let next = self.open.last().filter(|_| is_wanted);
        let mut nodes = [deepest, *next.unwrap_or(&deepest)];
        let settled = scratch.settle(&mut nodes, 1 + usize::from(next.is_some()));
        if next.is_some() {
            early.push(Early { depth: depth - 1, node: nodes[1], settled: settled[1] });
        }
        (nodes[0], settled[0])
    }

    #[inline(always)]
    fn explore_wide<S: Simd>(
        &mut self,
        simd: S,
        round: &mut Round,
        meter: &mut Meter<'_>,
        visit: &mut NodeVisitor<'_>,
    ) -> Result<(), Halt> {
        let scratch = &mut Scratch::new(simd);
        let mut fruitless = 0;
        while !self.open.is_empty() {
            let seated = round.seat_last(&mut self.open);
            let report = round.deduce(scratch, seated);
            for seat in report.solved.iter() {
                self.count_solution(&round[seat]);
                fruitless = 0;
                if visit(&round[seat]).is_break() {
                    return Ok(());
                }
            }
            for seat in report.moving.iter() {
                self.open.push(round[seat]);
            }
            let guesses = report.stalled.len() as u64;
            meter.spend(guesses)?;
            round.choose(scratch, report.stalled);
            for (turn, seat) in report.stalled.iter().enumerate() {
                let cell = round.choice(turn);
                let second = round.second_choice(turn);
                self.branch(&mut round[seat], cell, second, meter)?;
            }

            fruitless += guesses;
            if fruitless >= PATIENCE {
                fruitless = 0;
                self.back_out();
            }
        }
        Ok(())
    }

    /// Guesses in a stalled node, and leaves it open. Its first guess has been paid for.
    #[inline(always)]
    fn branch(
        &mut self,
        node: &mut Node,
        cell: Cell,
        second: Option<Cell>,
        meter: &mut Meter<'_>,
    ) -> Result<(), Halt> {
        self.guess(node, cell);
        if let Some(cell) = second.filter(|_| self.guesses_twice()) {
            meter.step()?;
            self.guess(node, cell);
        }
        self.open.push(*node);
        Ok(())
    }

    /// Drops the deepest nodes for as long as they fail the pigeonhole test. A node inherits the
    /// fault from its parent, so this undoes every guess made since the fault arose.
    #[cold]
    fn back_out(&mut self) {
        while self.open.pop_if(|node| pigeonhole::refutes(node)).is_some() {
            self.trace.record_dropped();
        }
    }
}
