//! The incidence matrix of some options, held in two layouts.
//!
//! *Rows* serve to rule options out: each is a bitset of options. *Tiles* serve to count them. A
//! tile holds one word from each of the rows of a *block* of sixteen primary items:
//!
//! ```text
//!               options 0-31   32-63   64-95
//! block 0  item 0   [ tile ] [      ] [ tile ]     counts[0..16] =
//!          ...      [      ] [ none ] [      ]         popcount(tile & live word 0)
//!          item 15  [      ] [      ] [      ]       + popcount(tile & live word 2)
//! block 1  item 16  [ none ] [ tile ] [ tile ]
//! ```
//!
//! So a vector counts sixteen items at once, with no sum across its lanes. Tiles without any bit
//! are left out, which for a 16x16 Sudoku is nine in ten.

use fearless_simd::{prelude::*, u8x64, u32x16};

use crate::conflicts::{Conflicts, OptionRows};
use crate::line::{self, LANES, Line, WORD_BITS};

/// A byte can hold its count over this many tiles.
const TILES_PER_BYTE: usize = (u8::MAX / 8) as usize;

#[derive(Clone, Debug, Default)]
pub(crate) struct Matrix {
    /// The options, in the problem's order.
    pub options: Vec<OptionRows>,
    /// The lines in a set of options.
    pub width: usize,
    /// The row of the item in each lane of each block. Items without options have no lane.
    pub lane_rows: Vec<u32>,
    pub entry_count: usize,
    rows: Vec<Line>,
    tiles: Vec<Line>,
    /// The word of the live set that each tile is counted against.
    tile_words: Vec<u32>,
    /// Where each block ends in `tiles`.
    block_ends: Vec<u32>,
    /// The lane of each primary item that has one, by row.
    pub lanes: Vec<u32>,
}

impl Matrix {
    /// Makes this the matrix of these options, reusing its memory.
    pub(crate) fn rebuild(
        &mut self,
        conflicts: &Conflicts,
        options: impl Iterator<Item = OptionRows>,
    ) {
        self.options.clear();
        self.options.extend(options);
        self.width = line::lines_for(self.options.len());
        self.build_rows(conflicts);
        self.build_tiles(conflicts);
    }

    /// Also marks in `lanes` the items that have options.
    fn build_rows(&mut self, conflicts: &Conflicts) {
        let width = self.width;
        refill(&mut self.rows, conflicts.row_count * width, Line::ZERO);
        refill(&mut self.lanes, conflicts.row_count, 0);
        self.entry_count = 0;
        for (option, &rule) in self.options.iter().enumerate() {
            self.entry_count += conflicts.rows(rule).len();
            for &row in conflicts.rows(rule) {
                line::insert(&mut self.rows[row as usize * width..], option);
                self.lanes[row as usize] = 1;
            }
        }
        conflicts.resolve_colours(&mut self.rows, width);
    }

    fn build_tiles(&mut self, conflicts: &Conflicts) {
        self.lane_rows.clear();
        for (row, lane) in (0..).zip(&mut self.lanes[..conflicts.bounds.len()]) {
            if std::mem::replace(lane, self.lane_rows.len() as u32) != 0 {
                self.lane_rows.push(row);
            }
        }
        let blocks = self.lane_rows.len().div_ceil(LANES);
        let words = self.options.len().div_ceil(WORD_BITS);
        refill(&mut self.tiles, blocks * words, Line::ZERO);
        for (option, &rule) in self.options.iter().enumerate() {
            for &row in conflicts.split_rows(rule).0 {
                let lane = self.lanes[row as usize] as usize;
                let tile = &mut self.tiles[lane / LANES * words + option / WORD_BITS];
                tile.0[lane % LANES] |= 1 << (option % WORD_BITS);
            }
        }
        self.drop_empty_tiles(blocks, words);
    }

    fn drop_empty_tiles(&mut self, blocks: usize, words: usize) {
        self.tile_words.clear();
        self.block_ends.clear();
        for block in 0..blocks {
            for word in 0..words {
                let tile = self.tiles[block * words + word];
                if tile.0.iter().fold(0, |bits, word| bits | word) != 0 {
                    self.tiles[self.tile_words.len()] = tile;
                    self.tile_words.push(word as u32);
                }
            }
            self.block_ends.push(self.tile_words.len() as u32);
        }
        self.tiles.truncate(self.tile_words.len());
    }

    pub(crate) fn tile_count(&self) -> usize {
        self.tiles.len()
    }

    pub(crate) fn block_count(&self) -> usize {
        self.block_ends.len()
    }

    /// The bits that it takes to number the lanes.
    #[inline(always)]
    pub(crate) fn lane_bits(&self) -> u32 {
        (self.block_count() * LANES).next_power_of_two().trailing_zeros()
    }

    /// The options of a row. The caller passes the `width`, as it may know it at compile time.
    #[inline(always)]
    pub(crate) fn row(&self, row: u32, width: usize) -> &[Line] {
        &self.rows[row as usize * width..][..width]
    }

    /// Replaces `list` with the `live` options, in order.
    #[inline(always)]
    pub(crate) fn list_live<S: Simd>(&self, simd: S, live: &[Line], list: &mut Vec<OptionRows>) {
        list.clear();
        line::for_common(simd, live, live, |option| list.push(self.options[option]));
    }

    /// Removes the options of these rows from the live set.
    #[inline(always)]
    pub(crate) fn rule_out<S: Simd>(&self, simd: S, rows: &[u32], live: &mut [Line]) {
        line::remove_rows(simd, live, &self.rows, rows);
    }

    /// Writes how many of the `live` options each item has into its lane of `counts`.
    #[inline(always)]
    pub(crate) fn count<S: Simd>(&self, simd: S, live: &[Line], counts: &mut [Line]) {
        let mut start = 0;
        for (&end, counts) in self.block_ends.iter().zip(counts) {
            let mut sum = u32x16::splat(simd, 0);
            while start < end as usize {
                // Most vector units count the bits of bytes, so those are summed only at the end.
                let run = start..(end as usize).min(start + TILES_PER_BYTE);
                let mut bytes = u8x64::splat(simd, 0);
                start = run.end;
                for (tile, &word) in self.tiles[run.clone()].iter().zip(&self.tile_words[run]) {
                    let bits = tile.load(simd) & line::word(live, word as usize);
                    bytes += bits.bitcast::<u8x64<S>>().count_ones();
                }
                let bytes: u32x16<S> = bytes.bitcast();
                let halves = (bytes & 0x00ff_00ff) + (bytes >> 8 & 0x00ff_00ff);
                sum += (halves & 0xffff) + (halves >> 16);
            }
            counts.store(sum);
        }
    }

    /// Calls `each` with the row of every item whose count is `wanted`.
    #[inline(always)]
    pub(crate) fn rows_counting<S: Simd>(
        &self,
        simd: S,
        counts: &[Line],
        wanted: u32,
        mut each: impl FnMut(u32),
    ) {
        const BLOCKS: usize = u64::BITS as usize / LANES;
        let mut lanes = 0;
        for (block, line) in counts.iter().enumerate() {
            lanes |= line.load(simd).simd_eq(wanted).to_bitmask() << (block % BLOCKS * LANES);
            // Several blocks to a loop make for fewer exits to mispredict.
            if block % BLOCKS == BLOCKS - 1 || block + 1 == counts.len() {
                let rows = &self.lane_rows[block / BLOCKS * BLOCKS * LANES..];
                while lanes != 0 {
                    each(rows[lanes.trailing_zeros() as usize]);
                    lanes &= lanes - 1;
                }
            }
        }
    }
}

pub(crate) fn refill<T: Clone>(vector: &mut Vec<T>, len: usize, value: T) {
    vector.clear();
    vector.resize(len, value);
}
