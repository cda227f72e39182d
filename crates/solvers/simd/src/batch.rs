//! Many narrow searches in step, each with one seat in every round.
//!
//! Each takes exactly the steps that [`Tree::explore`] would, and is handed over to it on going
//! wide. A seat that falls vacant goes to the next puzzle, so no search waits for another.

use fearless_simd::{Simd, dispatch};
use sudex_board::{Ending, EvidenceSink, Halt, Task};

use crate::Level;
use crate::convert::Spelling;
use crate::entries::Entries;
use crate::node::Cell;
use crate::queue::{Queue, Start};
use crate::round::{Round, Scratch};
use crate::seats::{SEATS, Seats};
use crate::slices::block_len;
use crate::tree::{SpareRound, Tree};

/// The memory of a batch, which is kept from one to the next.
pub(crate) struct Workspace {
    /// The node that each search is at.
    round: Round,
    occupants: [Occupant; SEATS],
    /// The digits of the nodes that the last round solved.
    spellings: [Spelling; SEATS],
    queue: Queue,
}

#[derive(Debug, Default)]
struct Occupant {
    tree: Tree,
    start: Start,
}

impl Default for Workspace {
    fn default() -> Self {
        Self {
            round: Round::default(),
            occupants: std::array::from_fn(|_| Occupant::default()),
            spellings: [Spelling::BLANK; SEATS],
            queue: Queue::default(),
        }
    }
}

/// A batch in progress.
pub(crate) struct Batch<'a, 's> {
    level: Level,
    workspace: &'a mut Workspace,
    /// For a search that goes wide.
    spare: &'a mut SpareRound,
    task: Task<'a>,
    entries: Entries<'a>,
    sink: Option<&'a mut EvidenceSink<'s>>,
    /// The seats in use are the first `seated`.
    seated: usize,
    /// Those of them whose search has ended.
    vacant: Seats,
}

impl<'a, 's> Batch<'a, 's> {
    pub(crate) fn new(
        level: Level,
        workspace: &'a mut Workspace,
        spare: &'a mut SpareRound,
        entries: Entries<'a>,
        task: Task<'a>,
        sink: Option<&'a mut EvidenceSink<'s>>,
    ) -> Self {
        let seated = entries.len().min(SEATS);
        let vacant = Seats::first(seated);
        Self { level, workspace, spare, task, entries, sink, seated, vacant }
    }

    pub(crate) fn run(self) {
        dispatch!(self.level.token(), simd => self.run_with(simd));
    }

    #[inline(always)]
    fn run_with<S: Simd>(mut self, simd: S) {
        self.workspace.queue.reset(self.entries.len(), block_len::<S>());
        let scratch = &mut Scratch::new(simd);
        self.fill_vacancies(simd);
        while self.seated > 0 {
            let report = self.workspace.round.deduce(scratch, self.seated);
            self.workspace.round.choose(scratch, report.stalled);
            self.guess_in(report.stalled);
            // Reading digits straight after storing them would stall the processor.
            for seat in report.solved.iter() {
                self.spell_first_solution(simd, seat);
            }
            for seat in report.solved.iter() {
                self.count_solution(seat);
            }
            for seat in report.failed.iter() {
                self.backtrack(seat);
            }
            self.fill_vacancies(simd);
        }
    }

    /// Seats waiting puzzles. When there are no more, closes the gaps so that rounds get shorter.
    #[inline(always)]
    fn fill_vacancies<S: Simd>(&mut self, simd: S) {
        let Workspace { round, occupants, queue, .. } = self.workspace;
        while let Some(seat) = self.vacant.pop() {
            while queue.wants_block() {
                let sink = self.sink.as_deref_mut();
                queue.let_block_in(self.level, &mut self.entries, &self.task, sink);
            }
            if let Some(start) = queue.next(simd, &self.entries, &mut round[seat]) {
                occupants[seat].tree.clear();
                occupants[seat].start = start;
                if self.sink.is_some() {
                    occupants[seat].tree.trace.start(&mut round[seat]);
                }
            } else {
                self.seated -= 1;
                round[seat] = round[self.seated];
                occupants.swap(seat, self.seated);
            }
        }
    }

    #[inline(always)]
    fn spell_first_solution<S: Simd>(&mut self, simd: S, seat: usize) {
        let Workspace { round, occupants, spellings, .. } = self.workspace;
        let Occupant { tree, start } = &occupants[seat];
        if tree.solutions == 0 {
            self.entries.spelling(start.puzzle, &mut spellings[seat]).write(simd, &round[seat]);
        }
    }

    #[inline(always)]
    fn guess_in(&mut self, stalled: Seats) {
        // Second guesses come afterwards, as copying a node just changed would stall the processor.
        let mut twice = Seats::NONE;
        for (turn, seat) in stalled.iter().enumerate() {
            self.guess(seat, self.workspace.round.choice(turn));
            twice.insert_if(seat, self.workspace.occupants[seat].tree.guesses_twice());
        }
        for seat in twice.without(self.vacant).iter() {
            if let Some(cell) = self.workspace.round.second_choice(stalled.count_below(seat)) {
                self.guess(seat, cell);
            }
        }
    }

    #[inline(always)]
    fn guess(&mut self, seat: usize, cell: Cell) {
        let node = &mut self.workspace.round[seat];
        let tree = &mut self.workspace.occupants[seat].tree;
        if tree.guesses == self.task.budget().get() {
            return self.finish(seat, Ending::Halted(Halt::OutOfBudget));
        }
        tree.guess(node, cell);
        if tree.is_wide() {
            tree.open.push(*node);
            self.go_wide(seat);
        }
    }

    #[inline(always)]
    fn count_solution(&mut self, seat: usize) {
        let Occupant { tree, start } = &mut self.workspace.occupants[seat];
        tree.count_solution(&self.workspace.round[seat]);
        if tree.solutions == 1 {
            self.entries.keep_spelled(start.puzzle, &self.workspace.spellings[seat]);
        }
        if tree.solutions == self.task.limit() {
            self.finish(seat, Ending::ReachedLimit);
        } else if tree.is_wide() {
            self.go_wide(seat);
        } else {
            self.backtrack(seat);
        }
    }

    #[inline(always)]
    fn backtrack(&mut self, seat: usize) {
        match self.workspace.occupants[seat].tree.open.pop() {
            Some(node) => self.workspace.round[seat] = node,
            None => self.finish(seat, Ending::Exhausted),
        }
    }

    /// Runs a search to its end while the others wait. Only here can one last long enough to
    /// poll the monitor.
    #[cold]
    fn go_wide(&mut self, seat: usize) {
        let Occupant { tree, start } = &mut self.workspace.occupants[seat];
        let (first, ending) = tree.run_to_end(self.level, self.spare, &self.task);
        if let Some(first) = first {
            self.entries.keep(start.puzzle, first.as_9x9().expect("a node is 9x9"));
        }
        self.finish(seat, ending);
    }

    #[inline(always)]
    fn finish(&mut self, seat: usize, ending: Ending) {
        let Occupant { tree, start } = &mut self.workspace.occupants[seat];
        self.vacant.insert(seat);
        // The order of deductions can decide how soon a contradiction shows, and nothing else. So a
        // puzzle that may have one starts again, to take the guesses that it would on its own.
        if start.is_advanced && tree.solutions == 0 {
            return self.workspace.queue.push(start.puzzle);
        }
        self.entries.finish(start.puzzle, tree.solutions, tree.guesses, ending);
        if let Some(sink) = &mut self.sink
            && let Some(evidence) = tree.trace.evidence(ending)
        {
            sink(start.puzzle, evidence);
        }
    }
}
