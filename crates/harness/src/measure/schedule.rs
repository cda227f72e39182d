//! Which samples each contender is timed on, so that any two have some records in common.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::run::saved::Mode;
use crate::workload::Sample;

/// A solver that works on many puzzles at once needs this many to reach its speed.
const FULL_BATCH: usize = 1024;

/// The largest sample of a contender's warm-up, and how long it took.
#[derive(Clone, Copy, Debug)]
pub(super) struct Calibration {
    pub sample: Sample,
    pub time: Duration,
}

impl Calibration {
    fn speed(&self) -> f64 {
        self.sample.puzzles as f64 / self.time.as_secs_f64()
    }

    /// Whether the contender might yet turn out to be the fastest.
    fn is_close_to(&self, fastest: &Self) -> bool {
        let is_one_size_short_at_most =
            fastest.sample.fewer_records().is_none_or(|it| self.sample.records >= it);
        is_one_size_short_at_most && self.speed() * 2.0 >= fastest.speed()
    }
}

/// The samples that each contender solves in a round, its own first.
///
/// Each also solves the records of all slower ones, and those of the size below its own, so that a
/// later run that stops one size short can still be compared.
pub(super) fn plan(contenders: &[Calibration], mode: Mode) -> Vec<Vec<Sample>> {
    let by_records_then_speed = |a: &&Calibration, b: &&Calibration| {
        a.sample.records.cmp(&b.sample.records).then(a.speed().total_cmp(&b.speed()))
    };
    let Some(fastest) = contenders.iter().max_by(by_records_then_speed) else { return Vec::new() };
    let own_sample = |contender: &Calibration| {
        if contender.is_close_to(fastest) {
            Sample::filled(fastest.sample.records, contender.sample.puzzles)
        } else {
            contender.sample
        }
    };
    let sizes: BTreeSet<_> = contenders.iter().map(|it| own_sample(it).records).collect();
    let samples_of = |contender: &Calibration| {
        let own = own_sample(contender);
        let mut smaller: BTreeSet<_> = sizes.range(..own.records).copied().collect();
        smaller.extend(own.fewer_records());
        // A program's start-up would weigh more on a shorter turn.
        let shorter = if mode == Mode::WholeProcess { own.puzzles } else { own.puzzles / 4 };
        // Every ratio is to the fastest, so it must be at full speed on the others' records too.
        let full_speed = shorter.max(own.puzzles.min(FULL_BATCH));
        let sample = |records| match records {
            _ if contender.is_close_to(fastest) => Sample::filled(records, full_speed),
            _ if Some(records) == own.fewer_records() => Sample::filled(records, shorter),
            _ => Sample::filled(records, 1),
        };
        [own].into_iter().chain(smaller.into_iter().rev().map(sample)).collect()
    };
    contenders.iter().map(samples_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn planned(contenders: &[(usize, usize, u64)]) -> Vec<Vec<(usize, usize)>> {
        let calibration = |&(records, puzzles, millis)| Calibration {
            sample: Sample { records, puzzles },
            time: Duration::from_millis(millis),
        };
        let pairs =
            |samples: Vec<Sample>| samples.iter().map(|it| (it.records, it.puzzles)).collect();
        plan(&contenders.iter().map(calibration).collect::<Vec<_>>(), Mode::InProcess)
            .into_iter()
            .map(pairs)
            .collect()
    }

    #[test]
    fn the_fastest_solves_a_slow_solvers_few_records_in_a_full_batch() {
        let plan = planned(&[(1500, 1500, 100), (64, 64, 100), (1, 1, 100)]);
        assert_eq!(plan[0], [(1500, 1500), (1024, 1024), (64, 1024), (1, 1024)]);
        assert_eq!(plan[1], [(64, 64), (16, 16), (1, 1)]);
        assert_eq!(plan[2], [(1, 1)]);
    }

    #[test]
    fn near_equals_on_either_side_of_a_size_get_the_same_records() {
        let plan = planned(&[(1024, 1024, 51), (4096, 4096, 196)]);
        assert_eq!((plan[0][0], plan[1][0]), ((4096, 4096), (4096, 4096)));
    }

    #[test]
    fn luck_on_one_puzzle_does_not_earn_the_largest_sample() {
        assert_eq!(planned(&[(1, 1, 1), (256, 256, 200)])[0], [(1, 1)]);
    }
}
