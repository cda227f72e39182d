//! Who plays which hands, so that any two contenders have been timed on the same records.

use std::collections::BTreeSet;
use std::time::Duration;

use super::deck::Hand;
use super::saved::Mode;

/// A solver that works on many puzzles at once needs this many to reach its speed.
const FULL_BATCH: usize = 1024;

/// The largest hand of a contender's warm-up, and how long it took.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pace {
    pub hand: Hand,
    pub time: Duration,
}

impl Pace {
    fn speed(&self) -> f64 {
        self.hand.puzzles as f64 / self.time.as_secs_f64()
    }

    /// Whether the contender might yet turn out to be the best.
    fn rivals(&self, leader: &Self) -> bool {
        let is_within_a_rung = leader.hand.rung_below().is_none_or(|it| self.hand.records >= it);
        is_within_a_rung && self.speed() * 2.0 >= leader.speed()
    }
}

/// The hands that each contender plays in a round, its own first.
///
/// Everyone also plays the records of everyone slower, and those of the rung below its own, so
/// that a later run that stops one rung short can still be compared.
pub(super) fn heats(field: &[Pace], mode: Mode) -> Vec<Vec<Hand>> {
    let by_reach = |a: &&Pace, b: &&Pace| {
        a.hand.records.cmp(&b.hand.records).then(a.speed().total_cmp(&b.speed()))
    };
    let Some(leader) = field.iter().max_by(by_reach) else { return Vec::new() };
    let own_hand = |pace: &Pace| {
        if pace.rivals(leader) {
            Hand::filled(leader.hand.records, pace.hand.puzzles)
        } else {
            pace.hand
        }
    };
    let reaches: BTreeSet<_> = field.iter().map(|pace| own_hand(pace).records).collect();
    let hands_of = |pace: &Pace| {
        let own = own_hand(pace);
        let mut smaller: BTreeSet<_> = reaches.range(..own.records).copied().collect();
        smaller.extend(own.rung_below());
        // A program's start-up would weigh more on a shorter turn.
        let shorter = if mode == Mode::WholeProcess { own.puzzles } else { own.puzzles / 4 };
        // The best is the measure of all the others, so it must be at full speed in their heats.
        let full_speed = shorter.max(own.puzzles.min(FULL_BATCH));
        let hand = |records| match records {
            _ if pace.rivals(leader) => Hand::filled(records, full_speed),
            _ if Some(records) == own.rung_below() => Hand::filled(records, shorter),
            _ => Hand::filled(records, 1),
        };
        [own].into_iter().chain(smaller.into_iter().rev().map(hand)).collect()
    };
    field.iter().map(hands_of).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn planned(field: &[(usize, usize, u64)]) -> Vec<Vec<(usize, usize)>> {
        let pace = |&(records, puzzles, millis)| Pace {
            hand: Hand { records, puzzles },
            time: Duration::from_millis(millis),
        };
        let pairs = |hands: Vec<Hand>| hands.iter().map(|it| (it.records, it.puzzles)).collect();
        heats(&field.iter().map(pace).collect::<Vec<_>>(), Mode::InProcess)
            .into_iter()
            .map(pairs)
            .collect()
    }

    #[test]
    fn the_leader_plays_a_slow_solvers_few_records_in_a_full_batch() {
        let plan = planned(&[(1500, 1500, 100), (64, 64, 100), (1, 1, 100)]);
        assert_eq!(plan[0], [(1500, 1500), (1024, 1024), (64, 1024), (1, 1024)]);
        assert_eq!(plan[1], [(64, 64), (16, 16), (1, 1)]);
        assert_eq!(plan[2], [(1, 1)]);
    }

    #[test]
    fn near_equals_on_either_side_of_a_rung_get_the_same_records() {
        let plan = planned(&[(1024, 1024, 51), (4096, 4096, 196)]);
        assert_eq!((plan[0][0], plan[1][0]), ((4096, 4096), (4096, 4096)));
    }

    #[test]
    fn luck_on_one_puzzle_does_not_make_a_rival() {
        assert_eq!(planned(&[(1, 1, 1), (256, 256, 200)])[0], [(1, 1)]);
    }
}
