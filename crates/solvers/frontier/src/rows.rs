//! Lists of states, each with a number of any size.
//!
//! A list is a plain vector of words. A *row* of it is a state and then its number, lowest word
//! first.

use serde::{Deserialize, Serialize};
use sudex_cover::BigUint;

/// The rows whose slots are fetched together.
const BLOCK: usize = 64;
/// An index of up to this many slots stays in the cache, so it is kept sparse, for few collisions.
const CACHED_SLOTS: usize = 1 << 16;

/// The words of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub state: usize,
    pub number: usize,
}

/// Calls a function that is always inlined with a shape. The common shapes are passed as constants,
/// so that it is compiled for each of them.
macro_rules! with_shape {
    ($shape:expr, $function:expr) => {
        match $shape {
            Shape { state: 1, number: 1 } => $function(Shape { state: 1, number: 1 }),
            Shape { state: 1, number: 2 } => $function(Shape { state: 1, number: 2 }),
            Shape { state: 2, number: 1 } => $function(Shape { state: 2, number: 1 }),
            Shape { state: 3, number: 1 } => $function(Shape { state: 3, number: 1 }),
            Shape { state: 4, number: 1 } => $function(Shape { state: 4, number: 1 }),
            shape => $function(shape),
        }
    };
}
pub(crate) use with_shape;

impl Shape {
    #[inline(always)]
    pub(crate) fn row(self) -> usize {
        self.state + self.number
    }

    /// Whether the sum of all the numbers of a list is sure to fit.
    pub(crate) fn can_add_up(self, list: &[u64]) -> bool {
        // The lower words of a row carry at most one into the top word.
        let mut tops = list.chunks_exact(self.row()).map(|row| row[self.row() - 1]);
        tops.try_fold(list.len() as u64, u64::checked_add).is_some()
    }

    /// The mean number of some rows from all over a list, which must not be empty.
    pub(crate) fn mean_number(self, list: &[u64]) -> f64 {
        const SAMPLES: usize = 64;
        let rows = list.chunks_exact(self.row());
        let sample = rows.clone().step_by(rows.len().div_ceil(SAMPLES));
        let value = |row: &[u64]| {
            row[self.state..].iter().rfold(0.0, |high, &low| high * u64::MAX as f64 + low as f64)
        };
        sample.clone().map(value).sum::<f64>() / sample.len() as f64
    }

    /// The list with one more word for each number.
    pub(crate) fn widened(self, list: &[u64]) -> Vec<u64> {
        list.chunks_exact(self.row()).flat_map(|row| row.iter().chain(&[0])).copied().collect()
    }
}

/// Adds to a number another that is no longer. The sum must fit.
#[inline(always)]
pub(crate) fn add(sum: &mut [u64], more: &[u64]) {
    let mut carry = false;
    for (place, word) in sum.iter_mut().enumerate() {
        (*word, carry) = word.carrying_add(more.get(place).copied().unwrap_or(0), carry);
    }
    debug_assert!(!carry, "a number overflowed");
}

pub(crate) fn to_big(number: &[u64]) -> BigUint {
    BigUint::new(number.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]).collect())
}

/// Finds the rows of one list by their states: a hash table of their places, counted from 1.
#[derive(Clone, Debug, Default)]
pub(crate) struct Index(Vec<u32>);

impl Index {
    /// Makes the rows with the same state one, with the sum of their numbers, and indexes the
    /// result. Rows stay in the order in which their states first came.
    pub(crate) fn merge(&mut self, shape: Shape, list: &mut Vec<u64>) {
        self.0.clear();
        let rows = list.len() / shape.row();
        self.0.resize((2 * rows).max((8 * rows).min(CACHED_SLOTS)).next_power_of_two(), 0);
        let kept = with_shape!(shape, |shape| merge(&mut self.0, shape, list));
        list.truncate(kept * shape.row());
    }

    /// The number of a state in the list that was merged last.
    #[inline(always)]
    pub(crate) fn number<'a>(
        &self,
        shape: Shape,
        list: &'a [u64],
        state: &[u64],
    ) -> Option<&'a [u64]> {
        let slot = find(&self.0, home(&self.0, state), shape, list, state);
        let place = (self.0[slot] as usize).checked_sub(1)?;
        Some(&list[place * shape.row() + shape.state..][..shape.number])
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

/// Returns the number of distinct rows, which it moves to the front.
#[inline(always)]
fn merge(slots: &mut [u32], shape: Shape, list: &mut [u64]) -> usize {
    let row = shape.row();
    let mut kept = 0;
    let mut homes = [0; BLOCK];
    for first in (0..list.len()).step_by(BLOCK * row) {
        let starts = (first..list.len().min(first + BLOCK * row)).step_by(row);
        // Without a branch between them, the cache misses of a block overlap.
        let mut touched = 0;
        for (place, start) in homes.iter_mut().zip(starts.clone()) {
            *place = home(slots, &list[start..][..shape.state]);
            touched |= slots[*place];
        }
        std::hint::black_box(touched);
        for (&home, start) in homes.iter().zip(starts) {
            let slot = find(slots, home, shape, list, &list[start..][..shape.state]);
            match (slots[slot] as usize).checked_sub(1) {
                Some(place) => {
                    let (merged, rest) = list.split_at_mut(start);
                    add(&mut merged[place * row..][shape.state..row], &rest[shape.state..row]);
                }
                None => {
                    list.copy_within(start..start + row, kept * row);
                    kept += 1;
                    slots[slot] = kept as u32;
                }
            }
        }
    }
    kept
}

/// The slot at which the search for a state starts.
#[inline(always)]
fn home(slots: &[u32], state: &[u64]) -> usize {
    let mix = |hash: u64, word: &u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    (state.iter().fold(0, mix) >> 20) as usize & (slots.len() - 1)
}

/// The slot that holds a state, or else the empty one where it belongs.
#[inline(always)]
fn find(slots: &[u32], home: usize, shape: Shape, list: &[u64], state: &[u64]) -> usize {
    let mask = slots.len() - 1;
    let mut slot = home;
    while let Some(place) = (slots[slot] as usize).checked_sub(1)
        && list[place * shape.row()..][..shape.state] != *state
    {
        slot = (slot + 1) & mask;
    }
    slot
}
