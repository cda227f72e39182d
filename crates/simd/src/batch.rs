//! Many searches in step, each with one node in every round.

use std::ops::ControlFlow;

use fearless_simd::Simd;
use sudex_board::{Budget, Ending, Halt, Outcome, Puzzle, Task};

use crate::choose::choose;
use crate::deduce::{self, ROUND, members};
use crate::node::Node;
use crate::tree::{Forks, Tree};

#[derive(Debug, Default)]
struct Seat {
    tree: Tree,
    puzzle: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Batch {
    seats: Vec<Seat>,
    spare: Option<Box<Forks>>,
}

impl Batch {
    #[inline(always)]
    pub(crate) fn solve<S: Simd>(
        &mut self,
        simd: S,
        Forks { nodes, stalled }: &mut Forks,
        puzzles: &[Puzzle],
        task: &Task<'_>,
        outcomes: &mut Vec<Outcome>,
    ) {
        let start = outcomes.len();
        outcomes.resize_with(start + puzzles.len(), || Outcome::halted(Halt::Unsupported));
        let outcomes = &mut outcomes[start..];
        self.seats.resize_with(ROUND, Seat::default);
        let seats = &mut self.seats[..ROUND];
        let mut next = 0;
        let mut count = ROUND;
        let mut vacant = u64::MAX;
        loop {
            while vacant != 0 {
                let seat = vacant.ilog2() as usize;
                if let Some(puzzle) = puzzles.get(next) {
                    next += 1;
                    let Some(root) = Node::of(puzzle) else { continue };
                    nodes[seat] = root;
                    seats[seat].tree.restart();
                    seats[seat].puzzle = next - 1;
                } else {
                    count -= 1;
                    nodes[seat] = nodes[count];
                    seats.swap(seat, count);
                }
                vacant ^= 1 << seat;
            }
            if count == 0 {
                return;
            }
            let report = deduce::round(simd, nodes, count);
            let mut ended = report.failed;
            let mut wide = 0u64;
            let mut finish = |seat: usize, search: &Seat, outcome: &mut Outcome, ending| {
                (outcome.count, outcome.guesses) = (search.tree.solutions, search.tree.guesses);
                outcome.ending = ending;
                vacant |= 1 << seat;
            };
            for seat in members(report.solved) {
                let search = &mut seats[seat];
                let outcome = &mut outcomes[search.puzzle];
                search.tree.solutions += 1;
                if search.tree.solutions == 1 {
                    outcome.solution = Some(nodes[seat].solution());
                }
                if search.tree.solutions >= task.limit() {
                    finish(seat, search, outcome, Ending::ReachedLimit);
                } else if search.tree.is_wide() {
                    wide |= 1 << seat;
                } else {
                    ended |= 1 << seat;
                }
            }
            for seat in members(ended) {
                let search = &mut seats[seat];
                match search.tree.open.pop() {
                    Some(node) => nodes[seat] = node,
                    None => finish(seat, search, &mut outcomes[search.puzzle], Ending::Exhausted),
                }
            }
            for (fork, seat) in members(report.stalled).enumerate() {
                stalled[fork] = nodes[seat];
            }
            let choices = choose(simd, stalled, report.stalled.count_ones() as usize);
            for (fork, seat) in members(report.stalled).enumerate() {
                let search = &mut seats[seat];
                if search.tree.guesses == task.budget().get() {
                    finish(
                        seat,
                        search,
                        &mut outcomes[search.puzzle],
                        Ending::Halted(Halt::OutOfBudget),
                    );
                    continue;
                }
                search.tree.guesses += 1;
                search.tree.open.push_mut(nodes[seat]).strike(choices.get(fork));
                nodes[seat].place(choices.get(fork));
                if search.tree.is_wide() {
                    search.tree.open.push(nodes[seat]);
                    wide |= 1 << seat;
                }
            }
            for seat in members(wide) {
                let search = &mut seats[seat];
                let outcome = &mut outcomes[search.puzzle];
                let before = search.tree.guesses;
                let mut meter =
                    task.with_budget(Budget::steps(task.budget().get() - before)).meter();
                let mut found = search.tree.solutions;
                let searched = search.tree.explore(
                    simd,
                    self.spare.get_or_insert_default(),
                    &mut meter,
                    |node| {
                        found += 1;
                        outcome.solution.get_or_insert_with(|| node.solution());
                        if found < task.limit() {
                            ControlFlow::Continue(())
                        } else {
                            ControlFlow::Break(())
                        }
                    },
                );
                search.tree.guesses = before + meter.spent();
                let ending = match searched {
                    Err(halt) => Ending::Halted(halt),
                    Ok(()) if found < task.limit() => Ending::Exhausted,
                    Ok(()) => Ending::ReachedLimit,
                };
                finish(seat, search, outcome, ending);
            }
        }
    }
}
