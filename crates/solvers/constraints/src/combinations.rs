//! Combinations: the sets of different digits that some cells might hold between them.

use std::sync::OnceLock;

use sudex_board::{Digits, MAX_CONSTRAINED_SIZE};

use crate::lanes::{LANES, all_digits};

/// The combinations that a cage may hold.
#[derive(Clone, Debug)]
pub(crate) struct Choices {
    pub(crate) all: &'static [u16],
    /// One in each lane and then empty sets, which fit no cage, if there are lanes enough.
    pub(crate) side_by_side: Option<[u16; LANES]>,
}

impl From<&'static [u16]> for Choices {
    fn from(all: &'static [u16]) -> Self {
        let mut lanes = [0; LANES];
        let fits = lanes.get_mut(..all.len()).map(|first| first.copy_from_slice(all));
        Self { all, side_by_side: fits.map(|()| lanes) }
    }
}

/// Every combination of a grid's digits.
#[derive(Debug)]
pub(crate) struct Combinations {
    /// By length, and then by total.
    sets: Vec<u16>,
    /// At `length * totals + total`, the first set that is at least that long and heavy.
    starts: Vec<usize>,
    totals: usize,
    /// By length, those whose digits are consecutive.
    runs: Vec<Vec<u16>>,
}

impl Combinations {
    pub(crate) fn of(size: usize) -> &'static Self {
        static TABLES: [OnceLock<Combinations>; MAX_CONSTRAINED_SIZE + 1] =
            [const { OnceLock::new() }; _];
        TABLES[size].get_or_init(|| Self::new(size))
    }

    fn new(size: usize) -> Self {
        let totals = size * (size + 1) / 2 + 1;
        let key = |&set: &u16| {
            let digits = Digits::from_bits(set.into());
            digits.len() * totals + digits.iter().map(usize::from).sum::<usize>()
        };
        let mut sets: Vec<_> = (0..=all_digits(size)).collect();
        sets.sort_by_cached_key(key);
        let start = |least| sets.partition_point(|set| key(set) < least);
        let starts = (0..=(size + 1) * totals).map(start).collect();
        let runs_of = |length| {
            let run = |gap: usize| all_digits(length).unbounded_shl(gap as u32);
            (0..=size - length).map(run).collect()
        };
        Self { sets, starts, totals, runs: (0..=size).map(runs_of).collect() }
    }

    /// The combinations of this length, at most the grid's size, that have this total.
    #[inline(always)]
    pub(crate) fn totalling(&self, length: usize, total: i32) -> &[u16] {
        if !(0..self.totals as i32).contains(&total) {
            return &[];
        }
        let key = length * self.totals + total as usize;
        &self.sets[self.starts[key]..self.starts[key + 1]]
    }

    /// The combinations of this length, at most the grid's size, whose digits are consecutive.
    pub(crate) fn runs(&self, length: usize) -> &[u16] {
        &self.runs[length]
    }
}
