//! Statistics that one disturbed round cannot move.

use super::saved::{Measurements, Timings};

/// A middle value and the range of the rounds around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub median: f64,
    /// Of five or more rounds, the range leaves out a fifth at either end.
    pub low: f64,
    pub high: f64,
    pub rounds: usize,
}

impl Estimate {
    /// There is at least one value.
    pub(crate) fn of(values: impl Iterator<Item = f64>) -> Self {
        let mut sorted: Vec<_> = values.collect();
        sorted.sort_by(f64::total_cmp);
        let rounds = sorted.len();
        let last = sorted.len() - 1;
        let median = f64::midpoint(sorted[last / 2], sorted[rounds / 2]);
        Self { median, low: sorted[rounds / 5], high: sorted[last - rounds / 5], rounds }
    }

    /// Half the range as a share of the median. One round has no spread.
    pub(crate) fn spread(&self) -> Option<f64> {
        (self.rounds > 1).then(|| (self.high - self.low) / 2.0 / self.median)
    }
}

/// Puzzles a second.
pub(crate) fn rate(puzzles: f64, nanos: &[u64]) -> Estimate {
    Estimate::of(nanos.iter().map(|&nanos| puzzles * 1e9 / nanos as f64))
}

pub(crate) fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

impl Timings {
    pub(crate) fn rate(&self) -> Estimate {
        rate(self.puzzles as f64, &self.nanos)
    }
}

impl Measurements {
    /// This contender's timings and the other's, on the most records that both were timed on.
    pub(crate) fn on_same_records<'a>(
        &'a self,
        other: &'a Self,
    ) -> Option<(&'a Timings, &'a Timings)> {
        self.samples.iter().find_map(|ours| {
            Some((ours, other.samples.iter().find(|theirs| theirs.records == ours.records)?))
        })
    }

    /// This contender's time over another's on the same records. Rounds are paired, so that a slow
    /// spell of the machine falls on both.
    pub(crate) fn slowdown(&self, other: &Self) -> Option<Estimate> {
        let (ours, theirs) = self.on_same_records(other)?;
        let sizes = theirs.puzzles as f64 / ours.puzzles as f64;
        let rounds = ours.nanos.iter().zip(&theirs.nanos);
        Some(Estimate::of(rounds.map(|(&ours, &theirs)| ours as f64 / theirs as f64 * sizes)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_disturbed_round_moves_neither_the_median_nor_the_spread() {
        let estimate = Estimate::of([102.0, 98.0, 100.0, 900.0, 97.0].into_iter());
        assert_eq!((estimate.median, estimate.spread()), (100.0, Some(0.02)));
    }

    #[test]
    fn few_rounds_keep_their_whole_range() {
        let one = Estimate::of([4.0].into_iter());
        let two = Estimate::of([3.0, 1.0].into_iter());
        assert_eq!((one.median, one.spread()), (4.0, None));
        assert_eq!((two.median, two.spread()), (2.0, Some(0.5)));
    }
}
