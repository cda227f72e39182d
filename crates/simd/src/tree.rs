//! The search of one puzzle. It defines the order of guesses and solutions.

use std::ops::ControlFlow;

use fearless_simd::Simd;
use sudex_board::{Halt, Meter};

use crate::choose::choose;
use crate::deduce::{self, ROUND, members};
use crate::node::Node;

const WIDE_AFTER_GUESSES: u64 = 1024;
const WIDE_AFTER_SOLUTIONS: u64 = 16;

/// Room for the nodes of a round.
#[derive(Debug)]
pub(crate) struct Forks {
    pub(crate) nodes: [Node; ROUND],
    pub(crate) stalled: [Node; ROUND],
}

impl Default for Forks {
    fn default() -> Self {
        Self { nodes: [Node::default(); ROUND], stalled: [Node::default(); ROUND] }
    }
}

/// A search in progress.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    /// The nodes that remain to be searched, the next one last.
    pub(crate) open: Vec<Node>,
    pub(crate) guesses: u64,
    pub(crate) solutions: u64,
}

impl Tree {
    #[inline(always)]
    pub(crate) fn restart(&mut self) {
        self.open.clear();
        (self.guesses, self.solutions) = (0, 0);
    }

    /// Whether the search has grown large enough to fill the lanes by itself.
    #[inline(always)]
    pub(crate) fn is_wide(&self) -> bool {
        self.guesses >= WIDE_AFTER_GUESSES || self.solutions >= WIDE_AFTER_SOLUTIONS
    }

    /// Shows every solution under the open nodes to `visit`, until it breaks.
    #[inline(always)]
    pub(crate) fn explore<S: Simd>(
        &mut self,
        simd: S,
        Forks { nodes, stalled }: &mut Forks,
        meter: &mut Meter<'_>,
        mut visit: impl FnMut(&Node) -> ControlFlow<()>,
    ) -> Result<(), Halt> {
        while !self.open.is_empty() {
            let count = self.open.len().min(if self.is_wide() { ROUND } else { 1 });
            let rest = self.open.len() - count;
            nodes[..count].copy_from_slice(&self.open[rest..]);
            self.open.truncate(rest);

            let report = deduce::round(simd, nodes, count);
            for node in members(report.solved) {
                self.solutions += 1;
                if visit(&nodes[node]).is_break() {
                    return Ok(());
                }
            }
            for node in
                members(deduce::first(count) & !(report.failed | report.solved | report.stalled))
            {
                self.open.push(nodes[node]);
            }
            if report.stalled == 0 {
                continue;
            }
            let forks = report.stalled.count_ones() as usize;
            meter.spend(forks as u64)?;
            self.guesses += forks as u64;
            for (fork, node) in members(report.stalled).enumerate() {
                stalled[fork] = nodes[node];
            }
            let choices = choose(simd, stalled, forks);
            for (fork, node) in stalled[..forks].iter().enumerate() {
                self.open.push_mut(*node).strike(choices.get(fork));
                self.open.push_mut(*node).place(choices.get(fork));
            }
        }
        Ok(())
    }
}
