//! Searching a small node to the end at fixed prices, on bitsets.
//!
//! Where few partial solutions can be completed at all, better prices prune little, and nodes had
//! best be cheap. Here the options are numbered by reduced cost, so those that the gap can still
//! afford are a prefix of any bitset, and the rest is never looked at.

use fearless_simd::{Level, dispatch};
use sudex_cover::{Halt, Meter};

use crate::matrix::Word;
use crate::relaxation::Column;
use crate::state::State;

/// The most options and open items of such a node.
pub(crate) const MOST_OPTIONS: usize = 4096;
const MOST_OPEN: usize = 256;

/// How such a search ended.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// There is no completion within the limit.
    Exhausted,
    /// These options complete a solution within the limit.
    Found(Vec<u32>),
    /// The node is yet to be searched.
    Unsettled,
}

/// A node of the search. Its live options, and then those of them yet to be tried, are in `sets`.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// What the reduced costs may still add up to, and the real costs.
    gap: i64,
    limit: u64,
    /// The words of the options that the gap affords.
    words: usize,
    /// Where its open items end in `open`. They start where its parent's end.
    open_end: usize,
    /// The option being tried.
    trying: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Endgame {
    /// The options by reduced cost. Bitsets are of places here, `width` words each.
    columns: Vec<Column>,
    width: usize,
    /// For each option of the matrix that is a column, its place.
    places: Vec<u32>,
    /// For each item that a column holds, where the bitset of its options starts in `rows`.
    row_starts: Vec<u32>,
    row_items: Vec<u32>,
    rows: Vec<u64>,
    /// For each option, those that fit with it. Each is made when first needed.
    partners: Vec<u64>,
    has_partners: Vec<bool>,
    nodes: Vec<Node>,
    sets: Vec<u64>,
    /// The `row_starts` of the open items of each node.
    open: Vec<u32>,
    deepest: Vec<u32>,
}

impl Endgame {
    /// Whether the node is small enough, and no item can take two more options.
    pub(crate) fn suits(state: &State<'_>) -> bool {
        let mut items = state.open_items().iter().chain(&state.matrix.optional_items);
        state.open_items().len() <= MOST_OPEN && items.all(|&item| state.room(item) <= 1)
    }

    /// Searches the loaded node, for about this much work.
    pub(crate) fn search(
        &mut self,
        state: &mut State<'_>,
        work: u64,
        meter: &mut Meter<'_>,
    ) -> Result<End, Halt> {
        let end = state.work + work;
        // The level only decides which instruction counts bits.
        dispatch!(Level::new(), _ => self.run(state, end, meter))
    }

    /// The open items of the node that had the fewest.
    pub(crate) fn deepest(&self) -> impl ExactSizeIterator<Item = u32> {
        self.deepest.iter().map(|&row| self.row_items[row as usize / self.width])
    }

    /// Prepares to search for a completion whose reduced costs are within `gap`, and whose costs
    /// are within `limit`. The columns are the live options.
    pub(crate) fn load(
        &mut self,
        state: &mut State<'_>,
        columns: impl IntoIterator<Item = Column>,
        gap: i64,
        limit: u64,
    ) {
        self.columns.clear();
        self.columns.extend(columns);
        let matrix = state.matrix;
        let options = self.columns.len();
        let width = options.div_ceil(64);
        self.width = width;
        self.columns.sort_unstable_by_key(|column| (column.reduced, column.option));
        self.places.resize(matrix.ids.len(), 0);
        self.row_starts.clear();
        self.row_starts.resize(matrix.bounds.len(), u32::MAX);
        self.rows.clear();
        self.row_items.clear();
        for (place, column) in self.columns.iter().enumerate() {
            self.places[column.option as usize] = place as u32;
            let secondaries = matrix.secondaries[column.option].iter().map(|held| &held.item);
            for &item in matrix.primaries[column.option].iter().chain(secondaries) {
                let start = &mut self.row_starts[item as usize];
                if *start == u32::MAX {
                    *start = self.rows.len() as u32;
                    self.row_items.push(item);
                    self.rows.resize(self.rows.len() + width, 0);
                }
                self.rows[*start as usize + place / 64] |= 1 << (place % 64);
                state.work += 3;
            }
        }
        self.partners.resize(self.partners.len().max(options * width), 0);
        self.has_partners.clear();
        self.has_partners.resize(options, false);
        self.open.clear();
        self.open.extend(state.open_items().iter().map(|&item| self.row_starts[item as usize]));
        self.sets.clear();
        self.sets.resize(2 * width * (self.open.len() + 1), 0);
        (0..options).for_each(|place| self.sets[place / 64] |= 1 << (place % 64));
        self.deepest.clone_from(&self.open);
        self.nodes.clear();
        self.nodes.push(Node { gap, limit, words: width, open_end: self.open.len(), trying: 0 });
    }

    #[inline(always)]
    fn run(&mut self, state: &mut State<'_>, end: u64, meter: &mut Meter<'_>) -> Result<End, Halt> {
        self.branch(0, state);
        while let Some(depth) = self.nodes.len().checked_sub(1) {
            let node = &mut self.nodes[depth];
            let untried = &mut self.sets[(2 * depth + 1) * self.width..][..node.words];
            let Some(word) = untried.iter().position(|&bits| bits != 0) else {
                self.nodes.pop();
                continue;
            };
            node.trying = word * 64 + untried[word].trailing_zeros() as usize;
            untried[word] &= untried[word] - 1;
            if state.work > end {
                return Ok(End::Unsettled);
            }
            meter.spend(untried[word..].iter().any(|&bits| bits != 0).into())?;
            let Some(child) = self.child(depth, state) else { continue };
            let open = &self.open[self.nodes[depth].open_end..child.open_end];
            if open.len() < self.deepest.len() {
                open.clone_into(&mut self.deepest);
            }
            if open.is_empty() {
                return Ok(End::Found(
                    self.nodes.iter().map(|it| self.columns[it.trying].option).collect(),
                ));
            }
            self.nodes.push(child);
            self.branch(depth + 1, state);
        }
        Ok(End::Exhausted)
    }

    /// The node below, with its live options and open items in place, unless it costs too much.
    #[inline(always)]
    fn child(&mut self, depth: usize, state: &mut State<'_>) -> Option<Node> {
        let node = self.nodes[depth];
        let width = self.width;
        let column = self.columns[node.trying];
        let limit = node.limit.checked_sub(state.matrix.costs[column.option as usize])?;
        if !self.has_partners[node.trying] {
            self.find_partners(node.trying, state);
        }
        let partners = &self.partners[node.trying * width..][..node.words];
        let (live, below) = self.sets[2 * depth * width..].split_at_mut(2 * width);

        // The bound counted on every negative reduced cost, and only this option's is still to be had.
        let mut gap = node.gap - column.reduced;
        for index in (0..node.words).take_while(|&word| self.columns[64 * word].reduced < 0) {
            let lost = Word { index: index as u32, bits: live[index] & !partners[index] };
            gap += lost
                .options()
                .map(|it| self.columns[it as usize].reduced)
                .take_while(|&it| it < 0)
                .sum::<i64>();
        }
        if gap < 0 {
            return None;
        }
        let affordable = self.columns.partition_point(|column| column.reduced <= gap);
        let words = affordable.div_ceil(64);
        for ((below, live), partners) in below[..words].iter_mut().zip(&*live).zip(partners) {
            *below = live & partners;
        }
        if affordable % 64 != 0 {
            below[words - 1] &= (1 << (affordable % 64)) - 1;
        }

        let open_start = depth.checked_sub(1).map_or(0, |parent| self.nodes[parent].open_end);
        self.open.resize(self.open.len().max(2 * node.open_end - open_start), 0);
        let (before, after) = self.open.split_at_mut(node.open_end);
        let holders = &self.rows[node.trying / 64..];
        let mut kept = 0;
        for &row in &before[open_start..] {
            after[kept] = row;
            kept += (!holders[row as usize] >> (node.trying % 64) & 1) as usize;
        }
        let open_end = node.open_end + kept;
        state.work += (node.open_end - open_start) as u64 / 2 + 16;
        Some(Node { gap, limit, words, open_end, trying: 0 })
    }

    /// Makes the options of the item with the fewest the ones to try.
    #[inline(always)]
    fn branch(&mut self, depth: usize, state: &mut State<'_>) {
        // Most nodes can afford few options, and a loop of unknown length costs more than they do.
        match self.nodes[depth].words {
            1 => self.branch_within(1, depth, state),
            2 => self.branch_within(2, depth, state),
            3 => self.branch_within(3, depth, state),
            4 => self.branch_within(4, depth, state),
            words => self.branch_within(words, depth, state),
        }
    }

    #[inline(always)]
    fn branch_within(&mut self, words: usize, depth: usize, state: &mut State<'_>) {
        let open_end = self.nodes[depth].open_end;
        let open_start = depth.checked_sub(1).map_or(0, |parent| self.nodes[parent].open_end);
        let (live, untried) = self.sets[2 * depth * self.width..].split_at_mut(self.width);
        let live = &live[..words];
        let rows = &self.rows[..];
        let common = |row: u32| rows[row as usize..][..words].iter().zip(live).map(|(a, b)| a & b);
        // A key is an item's count, above its row.
        let mut best = u64::MAX;
        let mut looked = 0;
        for &row in &self.open[open_start..open_end] {
            let count: u32 = common(row).map(u64::count_ones).sum();
            best = best.min(u64::from(count) << 32 | u64::from(row));
            looked += 1;
            if count == 0 {
                break;
            }
        }
        state.work += looked * (words as u64 / 4 + 1);
        untried.iter_mut().zip(common(best as u32)).for_each(|(untried, bits)| *untried = bits);
    }

    fn find_partners(&mut self, place: usize, state: &mut State<'_>) {
        let matrix = state.matrix;
        let option = self.columns[place].option;
        let partners = &mut self.partners[place * self.width..][..self.width];
        partners.fill(u64::MAX);
        for &item in &matrix.constraints[option] {
            let row = &self.rows[self.row_starts[item as usize] as usize..];
            partners.iter_mut().zip(row).for_each(|(partners, row)| *partners &= !row);
        }
        for held in matrix.secondaries[option].iter().filter(|held| !held.agreeing.is_empty()) {
            let words = matrix.rivals(held);
            for rival in words.into_iter().flat_map(|words| state.live_among(words)) {
                let rival = self.places[rival as usize] as usize;
                partners[rival / 64] &= !(1 << (rival % 64));
            }
            state.work += matrix.columns[held.item].len() as u64;
        }
        self.has_partners[place] = true;
    }
}
