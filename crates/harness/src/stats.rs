//! Statistics that one disturbed round cannot move.

use super::saved::{Heat, Timing};

/// A middle value and the range of the rounds around it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Estimate {
    pub median: f64,
    /// Of five or more samples, the range leaves out a fifth at either end.
    pub low: f64,
    pub high: f64,
    pub samples: usize,
}

impl Estimate {
    /// There is at least one sample.
    pub fn of(samples: impl Iterator<Item = f64>) -> Self {
        let mut sorted: Vec<_> = samples.collect();
        sorted.sort_by(f64::total_cmp);
        let (samples, last) = (sorted.len(), sorted.len() - 1);
        let median = f64::midpoint(sorted[last / 2], sorted[samples / 2]);
        Self { median, low: sorted[samples / 5], high: sorted[last - samples / 5], samples }
    }

    /// Half the range as a share of the median. One sample has no spread.
    pub fn spread(&self) -> Option<f64> {
        (self.samples > 1).then(|| (self.high - self.low) / 2.0 / self.median)
    }
}

/// Puzzles a second.
pub(super) fn rate(puzzles: f64, nanos: &[u64]) -> Estimate {
    Estimate::of(nanos.iter().map(|&nanos| puzzles * 1e9 / nanos as f64))
}

pub(super) fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

impl Heat {
    pub fn rate(&self) -> Estimate {
        rate(self.puzzles as f64, &self.nanos)
    }
}

impl Timing {
    /// This timing's heat and the other's on the most records that both have played.
    pub fn shared_heats<'a>(&'a self, other: &'a Self) -> Option<(&'a Heat, &'a Heat)> {
        self.heats.iter().find_map(|ours| {
            Some((ours, other.heats.iter().find(|theirs| theirs.records == ours.records)?))
        })
    }

    /// This contender's time over another's on the same records. Rounds are paired, so that a slow
    /// spell of the machine falls on both.
    pub fn slowdown(&self, other: &Self) -> Option<Estimate> {
        let (ours, theirs) = self.shared_heats(other)?;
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
    fn few_samples_keep_their_whole_range() {
        let (one, two) = (Estimate::of([4.0].into_iter()), Estimate::of([3.0, 1.0].into_iter()));
        assert_eq!((one.median, one.spread()), (4.0, None));
        assert_eq!((two.median, two.spread()), (2.0, Some(0.5)));
    }
}
