//! The timed rounds: throughput on one thread, and on several at once.

use std::sync::Barrier;
use std::{panic, thread};

use super::schedule;
use super::session::Session;
use crate::run::saved::{EntryResult, Mode, ThreadTimings, Timings};
use crate::workload::{Problem, Sample};

/// One turn of a program can use up the cap, and it still needs this many to have a spread.
const FEWEST_PROGRAM_ROUNDS: usize = 3;

impl<P: Problem> Session<'_, P> {
    /// Decides which samples each contender of one mode is timed on.
    pub(crate) fn plan_rounds(&mut self, mode: Mode) {
        let states = self.states.iter_mut();
        let states: Vec<_> =
            states.filter(|it| it.result.is_none() && it.contender.mode == mode).collect();
        let calibrations: Vec<_> = states.iter().map(|state| state.calibration).collect();
        let untimed = |Sample { records, puzzles }| Timings { records, puzzles, nanos: Vec::new() };
        for (state, samples) in states.into_iter().zip(schedule::plan(&calibrations, mode)) {
            state.measured.samples = samples.into_iter().map(untimed).collect();
        }
    }

    pub(crate) fn time_round(&mut self, id: usize, round: usize) -> Result<(), EntryResult> {
        // A contender whose smallest turn is a long one gets only the rounds that fit the cap.
        let state = &self.states[id];
        let fewest = if state.is_program() { FEWEST_PROGRAM_ROUNDS } else { 1 };
        if round >= fewest && state.calibration.time * (round as u32 + 1) > self.caps.contender {
            return Ok(());
        }
        for index in 0..state.measured.samples.len() {
            let Timings { records, puzzles, .. } = self.states[id].measured.samples[index];
            let answers = self.run(id, Sample { records, puzzles }, self.round_limits())?;
            let measured = &mut self.states[id].measured;
            measured.samples[index].nanos.push(answers.nanos());
            measured.unproven |= !answers.is_proven();
            measured.usage.extend(answers.usage.filter(|_| index == 0));
            measured.effort = measured.effort.or(answers.effort);
        }
        if self.states[id].is_program() { Ok(()) } else { self.time_scaling(id) }
    }

    fn time_scaling(&mut self, id: usize) -> Result<(), EntryResult> {
        let &Timings { records, puzzles, .. } = self.states[id].measured.own();
        for (index, &threads) in self.settings.threads.iter().enumerate() {
            let time = self.time_together(id, Sample { records, puzzles }, threads)?;
            let scaling = &mut self.states[id].measured.scaling;
            if scaling.len() == index {
                scaling.push(ThreadTimings { threads, puzzles, nanos: Vec::new() });
            }
            scaling[index].nanos.push(time);
        }
        Ok(())
    }

    /// The time of the slowest of `threads` solvers that all solve the same sample at once.
    fn time_together(
        &mut self,
        id: usize,
        sample: Sample,
        threads: usize,
    ) -> Result<u64, EntryResult> {
        let mut limits = self.generous_limits();
        limits.timeout *= threads as u32;
        let problems = self.workload.problems(sample);
        let start = Barrier::new(threads);
        let mut runners: Vec<_> =
            (0..threads).map(|_| self.states[id].contender.runner()).collect();
        let results: Vec<_> = thread::scope(|scope| {
            let workers: Vec<_> = (runners.iter_mut())
                .map(|runner| {
                    scope.spawn(|| {
                        start.wait();
                        runner.run(problems, &limits)
                    })
                })
                .collect();
            let joined = workers.into_iter().map(|worker| worker.join());
            joined.map(|it| it.unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
        });
        results.into_iter().try_fold(0, |slowest, answers| {
            Ok(self.log(id, answers, |position| sample.case_at(position))?.nanos().max(slowest))
        })
    }
}
