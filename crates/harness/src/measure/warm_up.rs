//! The warm-up: the probes, and the search for a sample that fills a contender's turn.

use std::time::Duration;

use super::schedule::Calibration;
use super::session::Session;
use crate::contender::nanos;
use crate::run::saved::{EntryResult, Kind};
use crate::workload::{Problem, Sample};

/// A Sudoku program's turn is stretched to this many times its start-up, within the time cap.
const STARTUPS_PER_TURN: u32 = 20;

impl<P: Problem> Session<'_, P> {
    pub(crate) fn warm_up(&mut self, id: usize) -> Result<(), EntryResult> {
        let state = &self.states[id];
        if !self.workload.records().iter().all(|case| state.runner.supports(&case.problem)) {
            return Err(EntryResult::Unsupported);
        }
        // Such a program answers many puzzles in one process, and none should take it long.
        let is_sudoku_program = state.is_program() && P::KIND == Kind::Sudoku;
        let first = match self.run(id, Sample::FIRST, self.limits(self.caps.contender)) {
            Err(EntryResult::Unfinished) if is_sudoku_program => {
                let reason = "hung, or needs more time for its first puzzle, and was stopped";
                return Err(EntryResult::Failed(reason.into()));
            }
            answers => answers?.time,
        };
        let startup = self.run_probes(id)?.min(first);
        self.states[id].measured.startup_nanos =
            self.states[id].is_program().then(|| nanos(startup));

        let mut turn = self.turn_length();
        if is_sudoku_program {
            turn = turn.max(self.caps.contender.min(startup * STARTUPS_PER_TURN));
        }
        let first = Calibration { sample: Sample::FIRST, time: first };
        self.states[id].calibration = self.calibrate(id, first, turn)?;
        Ok(())
    }

    /// Returns the time of the quicker group of probes.
    fn run_probes(&mut self, id: usize) -> Result<Duration, EntryResult> {
        let mut quickest = Duration::MAX;
        let is_program = self.states[id].is_program();
        let limits =
            if is_program { self.limits(self.caps.contender) } else { self.generous_limits() };
        let groups =
            [(self.probes.solvable.clone(), true), (self.probes.unsolvable.clone(), false)];
        for (cases, are_solvable) in groups.into_iter().filter(|(cases, _)| !cases.is_empty()) {
            let problems: Vec<_> = cases.iter().map(|&case| self.workload.problem(case)).collect();
            let answers = self.states[id].runner.run(&problems, &limits);
            let is_exact = match self.log(id, answers, |position| cases[position]) {
                Ok(answers) => {
                    quickest = quickest.min(answers.time);
                    answers.is_proven()
                }
                // Many programs assume a proper puzzle, and have no way to say anything else.
                Err(EntryResult::Failed(_) | EntryResult::Unfinished) if is_program => {
                    self.limit == 1
                }
                Err(result) => return Err(result),
            };
            self.states[id].measured.unproven |= are_solvable && !is_exact;
        }
        Ok(quickest)
    }

    /// Tries ever larger samples until one takes half a `turn`, or the next takes too long.
    fn calibrate(
        &mut self,
        id: usize,
        mut largest: Calibration,
        turn: Duration,
    ) -> Result<Calibration, EntryResult> {
        let limits = self.limits(turn * 4);
        while let Some(sample) = self.workload.next_larger(largest.sample) {
            if largest.time >= turn / 2 && largest.time <= limits.timeout {
                // One stall of the machine should not decide the size of a sample.
                let again = self.run(id, largest.sample, self.generous_limits())?;
                largest.time = largest.time.min(again.time);
            }
            if largest.time >= turn / 2 {
                break;
            }
            match self.run(id, sample, limits) {
                Ok(it) if it.time <= limits.timeout => {
                    largest = Calibration { sample, time: it.time }
                }
                Ok(_) => break,
                Err(EntryResult::Unfinished) => {
                    let state = &mut self.states[id];
                    state.measured.stopped_on = state.is_program().then_some(sample.puzzles);
                    break;
                }
                Err(result) => return Err(result),
            }
        }
        Ok(largest)
    }
}
