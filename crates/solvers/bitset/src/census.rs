//! How many live options each item has.
//!
//! Counting afresh takes a pass over every tile. In a sparse matrix, such as a Sudoku's, a move
//! kills few options, and it is cheaper to correct the last counts for just those.

use fearless_simd::prelude::*;

use crate::conflicts::Conflicts;
use crate::line::{self, LANES, Line};
use crate::matrix::{Matrix, refill};

/// An option's lanes are padded to a whole number of groups, which makes for a short, fixed loop.
const GROUP: usize = 4;
/// Correcting the counts of this many groups takes about as long as counting a tile.
const GROUPS_PER_TILE: usize = 2;
/// The counts at this many of the deepest branches are kept, to be gone back to.
const SNAPSHOTS: usize = 32;

/// Counts, and the options that they are of. Any such pair is a right place to start from.
#[derive(Clone, Debug, Default)]
struct Snapshot {
    /// A lane for each item, and then a line for the padding of groups.
    counts: Vec<Line>,
    options: Vec<Line>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Census {
    now: Snapshot,
    earlier: [Snapshot; SNAPSHOTS],
    /// The lanes of each option's items, `stride` groups to an option. Empty for a dense matrix.
    groups: Vec<[u32; GROUP]>,
    stride: usize,
    /// Scratch: the options that have died since the last count.
    dead: Vec<Line>,
}

impl Census {
    /// Starts on another matrix, reusing its memory.
    pub(crate) fn rebuild(&mut self, conflicts: &Conflicts, matrix: &Matrix) {
        refill(&mut self.now.counts, matrix.block_count() + 1, Line::ZERO);
        refill(&mut self.now.options, matrix.width, Line::ZERO);
        self.dead.resize(matrix.width, Line::ZERO);
        self.groups.clear();
        let longest = matrix.options.iter().map(|rule| rule.primaries as usize).max().unwrap_or(0);
        self.stride = longest.div_ceil(GROUP);
        let deaths_per_move = longest * matrix.entry_count / matrix.lane_rows.len().max(1);
        if deaths_per_move * self.stride >= matrix.tile_count() {
            return;
        }
        let padding = (matrix.block_count() * LANES) as u32;
        self.groups.resize(matrix.options.len() * self.stride, [padding; GROUP]);
        for (&rule, groups) in matrix.options.iter().zip(self.groups.chunks_mut(self.stride)) {
            for (lane, &row) in
                groups.as_flattened_mut().iter_mut().zip(conflicts.split_rows(rule).0)
            {
                *lane = matrix.lanes[row as usize];
            }
        }
    }

    /// The count of the item in each lane.
    #[inline(always)]
    pub(crate) fn counts(&self) -> &[Line] {
        &self.now.counts[..self.now.counts.len() - 1]
    }

    /// Keeps the present counts for the branch at this level.
    #[inline(always)]
    pub(crate) fn save(&mut self, level: usize) {
        if !self.groups.is_empty() {
            self.earlier[level % SNAPSHOTS].copy_from(&self.now);
        }
    }

    /// Goes back to the counts last saved for this level, or for one that shares its place.
    #[inline(always)]
    pub(crate) fn restore(&mut self, level: usize) {
        if !self.groups.is_empty() {
            self.now.copy_from(&self.earlier[level % SNAPSHOTS]);
        }
    }

    /// Makes the counts those of the `live` options.
    #[inline(always)]
    pub(crate) fn update<S: Simd>(&mut self, simd: S, matrix: &Matrix, live: &[Line]) {
        if self.groups.is_empty() || !self.find_dead(simd, live, matrix.tile_count()) {
            return matrix.count(simd, live, &mut self.now.counts);
        }
        let counts = &mut self.now.counts[..];
        let groups = &self.groups[..];
        let stride = self.stride;
        let mut discount = |group: [u32; GROUP]| {
            for lane in group {
                let count = line::word_mut(counts, lane as usize);
                *count = count.wrapping_sub(1);
            }
        };
        let dead = &self.dead[..live.len()];
        line::for_common(
            simd,
            dead,
            dead,
            #[inline(always)]
            |option| match stride {
                1 => discount(groups[option]),
                _ => groups[option * stride..][..stride].iter().copied().for_each(&mut discount),
            },
        );
    }

    /// Whether no option has come back to life, and so few have died that it pays to discount them.
    #[inline(always)]
    fn find_dead<S: Simd>(&mut self, simd: S, live: &[Line], tiles: usize) -> bool {
        let mut revived = Line::ZERO.load(simd);
        for ((dead, counted), live) in self.dead.iter_mut().zip(&mut self.now.options).zip(live) {
            dead.store(counted.load(simd) & !live.load(simd));
            revived |= live.load(simd) & !counted.load(simd);
            *counted = *live;
        }
        line::nonzero_lanes(revived) == 0
            && line::len(simd, &self.dead[..live.len()]) * self.stride <= tiles * GROUPS_PER_TILE
    }
}

impl Snapshot {
    #[inline(always)]
    fn copy_from(&mut self, other: &Self) {
        self.counts.clone_from(&other.counts);
        self.options.clone_from(&other.options);
    }
}
