//! The time that a solver takes on one puzzle alone.

use std::cmp::Reverse;
use std::slice;

use super::session::Session;
use crate::contender::nanos;
use crate::run::saved::{EntryResult, Latency};
use crate::workload::{CaseId, Problem};

impl<P: Problem> Session<'_, P> {
    /// Times the contender's records one at a time, for as long as two turns.
    pub(crate) fn measure_latency(&mut self, id: usize) -> Result<(), EntryResult> {
        let records = self.states[id].measured.own().records;
        if self.states[id].is_program() || records == 1 {
            return Ok(());
        }
        let allowance = nanos(self.turn_length() * 2);
        let mut times = Vec::new();
        let mut spent = 0;
        for index in 0..records {
            let time = self.time_alone(id, index)?;
            times.push((time, index));
            spent += time;
            if spent > allowance {
                break;
            }
        }

        // A puzzle that met a stall of the machine must not pass for a hard one, so the slowest
        // get a second try.
        times.sort_by_key(|&(time, _)| Reverse(time));
        let slowest = (times.len() / 20).max(8);
        for (time, index) in times.iter_mut().take(slowest) {
            if spent > allowance * 2 {
                break;
            }
            let again = self.time_alone(id, *index)?;
            *time = again.min(*time);
            spent += again;
        }

        times.sort();
        let percentile = |share: usize| times[(times.len() * share).div_ceil(100).max(1) - 1].0;
        let worst = CaseId { index: times[times.len() - 1].1, pass: 0 };
        self.states[id].measured.latency = Some(Latency {
            puzzles: times.len(),
            percentile_nanos: (0..=100).map(percentile).collect(),
            worst_line: self.workload.line(worst),
            worst_puzzle: self.workload.problem(worst).text(),
        });
        Ok(())
    }

    fn time_alone(&mut self, id: usize, index: usize) -> Result<u64, EntryResult> {
        let case = CaseId { index, pass: 0 };
        let problem = self.workload.problem(case);
        let limits = self.generous_limits();
        let answers = self.states[id].runner.run(slice::from_ref(&problem), &limits);
        Ok(self.log(id, answers, |_| case)?.nanos())
    }
}
