//! The state of one race, and the operations that all its stages share.

use std::sync::Arc;
use std::time::Duration;

use super::schedule::Calibration;
use crate::contender::{Abort, Answers, Clock, Contender, Interrupt, RunLimits, Runner};
use crate::error::Error;
use crate::run::saved::{Entry, EntryResult, Kind, Measurements, Mode, Race, Source, WrongAnswer};
use crate::verify::ClaimLog;
use crate::workload::{CaseId, Probes, Problem, Sample, Workload};

/// The longest that a busy machine is expected to stall a contender.
const STALL: Duration = Duration::from_secs(3);

/// The settings that all races of a run share.
#[derive(Clone)]
pub(crate) struct Settings {
    pub rounds: usize,
    /// The numbers of threads at which scaling is measured, in rising order.
    pub threads: Vec<usize>,
    pub clock: Arc<Clock>,
    pub interrupted: Arc<Interrupt>,
}

/// The time on one corpus for each contender, and for all the referees together.
#[derive(Clone, Copy)]
pub(crate) struct TimeCaps {
    pub contender: Duration,
    pub referees: Duration,
}

/// Everything that a race starts from.
pub(crate) struct Input<P> {
    pub source: Source,
    pub workload: Workload<P>,
    pub probes: Probes,
    pub contenders: Vec<Contender<P>>,
    pub referees: Vec<Contender<P>>,
    /// The count at which each search stops; `u64::MAX` asks for all solutions.
    pub limit: u64,
    /// Whether the claims are of [least costs](crate::contender::Claim::of_cost).
    pub minimize: bool,
}

pub(super) struct ContenderState<P> {
    pub contender: Contender<P>,
    pub runner: Box<dyn Runner<P>>,
    pub calibration: Calibration,
    pub measured: Measurements,
    /// Set once the contender has dropped out.
    pub result: Option<EntryResult>,
}

impl<P> ContenderState<P> {
    fn new(contender: Contender<P>) -> Self {
        let calibration = Calibration { sample: Sample::FIRST, time: Duration::ZERO };
        let runner = contender.runner();
        let measured = Measurements::default();
        Self { contender, runner, calibration, measured, result: None }
    }

    pub(crate) fn is_program(&self) -> bool {
        self.contender.mode == Mode::WholeProcess
    }

    fn into_entry(self) -> Entry {
        let Contender { name, mode, .. } = self.contender;
        Entry {
            name,
            mode,
            result: self.result.unwrap_or(EntryResult::Timed(self.measured.into())),
        }
    }
}

/// A contender's `id` is its index in `states`. A method that fails returns the result with which
/// that contender drops out.
pub(super) struct Session<'a, P> {
    pub settings: &'a Settings,
    pub workload: Workload<P>,
    pub probes: Probes,
    pub states: Vec<ContenderState<P>>,
    pub limit: u64,
    pub caps: TimeCaps,
    source: Source,
    claims: ClaimLog<P>,
}

impl<'a, P: Problem> Session<'a, P> {
    pub(crate) fn new(settings: &'a Settings, input: Input<P>, caps: TimeCaps) -> Self {
        let Input { source, workload, probes, contenders, referees, limit, minimize } = input;
        let claims = ClaimLog::new(&contenders, &referees, minimize);
        let states = contenders.into_iter().map(ContenderState::new).collect();
        Self { settings, workload, probes, states, limit, caps, source, claims }
    }

    pub(crate) fn into_race(self) -> Race {
        Race {
            corpus: self.source,
            limit: Some(self.limit).filter(|&limit| limit != u64::MAX),
            minimize: self.claims.minimize(),
            unresolved: self.claims.unresolved(&self.workload),
            entries: self.states.into_iter().map(ContenderState::into_entry).collect(),
        }
    }

    /// How long a turn is meant to last. The rest of the cap goes on warm-up and smaller samples.
    pub(crate) fn turn_length(&self) -> Duration {
        self.caps.contender / (2 * self.settings.rounds as u32 + 2)
    }

    pub(crate) fn limits(&self, timeout: Duration) -> RunLimits<'a> {
        let Settings { clock, interrupted, .. } = self.settings;
        RunLimits { count: self.limit, timeout, clock: &**clock, interrupted: &**interrupted }
    }

    /// Limits for work that has been seen to finish, and is only stopped if it hangs.
    pub(crate) fn generous_limits(&self) -> RunLimits<'a> {
        self.limits(self.caps.contender * 10 + STALL)
    }

    /// A fresh shuffle of an instance may take far longer than the one that was seen to finish.
    pub(crate) fn round_limits(&self) -> RunLimits<'a> {
        match P::KIND {
            Kind::Sudoku => self.generous_limits(),
            Kind::Cover => self.limits(self.caps.contender * 2 + STALL),
        }
    }

    /// Runs `step` for each contender that has not dropped out.
    pub(crate) fn each(
        &mut self,
        on_turn: impl Fn(&str),
        step: impl Fn(&mut Self, usize) -> Result<(), EntryResult>,
    ) -> Result<(), Error> {
        for id in 0..self.states.len() {
            if self.states[id].result.is_none() {
                on_turn(&self.states[id].contender.name);
                self.states[id].result = step(self, id).err();
                self.check_interrupt()?;
            }
        }
        Ok(())
    }

    pub(crate) fn run(
        &mut self,
        id: usize,
        sample: Sample,
        limits: RunLimits<'_>,
    ) -> Result<Answers, EntryResult> {
        let answers = self.states[id].runner.run(self.workload.problems(sample), &limits);
        self.log(id, answers, |position| sample.case_at(position))
    }

    /// Logs a runner's claims for verification, or says why it has none.
    pub(crate) fn log(
        &mut self,
        id: usize,
        answers: Result<Answers, Abort>,
        case_at: impl Fn(usize) -> CaseId,
    ) -> Result<Answers, EntryResult> {
        let answers = answers.map_err(|abort| match abort {
            Abort::TimedOut => EntryResult::Unfinished,
            Abort::Unsupported => EntryResult::Unsupported,
            Abort::Wrong(position, reason) => self.wrong(case_at(position), reason),
            Abort::Failed(reason) => EntryResult::Failed(reason),
        })?;
        for (position, &claim) in answers.claims.iter().enumerate() {
            self.claims.insert(id, case_at(position), claim);
        }
        Ok(answers)
    }

    /// Verifies the claims logged so far, and drops every contender that made a false one.
    pub(crate) fn verify(&mut self) -> Result<(), Error> {
        let limits = self.limits(self.caps.referees);
        for refuted in self.claims.verify(&self.workload, limits) {
            if !matches!(self.states[refuted.contender].result, Some(EntryResult::Wrong(_))) {
                let result = self.wrong(refuted.case, refuted.reason);
                self.states[refuted.contender].result = Some(result);
            }
        }
        self.check_interrupt()?;
        // Counts saturate at 64 bits, so two that are this large would agree whatever they were.
        match self.claims.claimant_of(u64::MAX) {
            Some(id) => Err(Error::CountTooLarge {
                problem: self.source.name.clone(),
                contender: self.states[id].contender.name.clone(),
            }),
            None => Ok(()),
        }
    }

    fn check_interrupt(&self) -> Result<(), Error> {
        if (self.settings.interrupted)() { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn wrong(&self, case: CaseId, reason: String) -> EntryResult {
        let line = self.workload.line(case);
        let probe = self.workload.is_probe(case);
        let puzzle = self.workload.problem(case).text();
        EntryResult::Wrong(WrongAnswer { line, probe, puzzle, reason })
    }
}
