//! Choosing a guess.
//!
//! Cells with two candidates come first, then cells with three. Among equals the best is the one
//! with the most open peers, which favours the cells of diagonals and windows.
//!
//! A sparse grid can hide a contradiction in a few cells, and that order would meet it again under
//! every way of filling the rest. So a search that keeps failing turns first to the cells whose
//! guesses failed last.

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u64x4};

use crate::layout::{FIRST_BIT, Layout};
use crate::node::Node;

/// The failures without a solution after which a search suspects a hidden contradiction.
const PATIENCE: usize = 64;
/// The failures that it remembers.
const MEMORY: usize = 8;

/// Chooses the guesses of one search.
#[derive(Default)]
pub(crate) struct Chooser {
    /// The failures since the last solution.
    failures: usize,
    /// The cells whose guesses led to the latest of them, the latest first.
    suspects: [usize; MEMORY],
}

impl Chooser {
    /// Notes that a guess in this cell, or its alternative, has failed.
    #[inline(always)]
    pub(crate) fn record_failure(&mut self, cell: usize) {
        self.failures += 1;
        self.suspects.copy_within(..MEMORY - 1, 1);
        self.suspects[0] = cell;
    }

    #[inline(always)]
    pub(crate) fn record_solution(&mut self) {
        self.failures = 0;
    }

    /// The cell to guess in, and its lowest candidate. The node must be stalled.
    #[inline(always)]
    pub(crate) fn guess<S: Simd>(&self, simd: S, layout: &Layout, node: &Node) -> (usize, usize) {
        let suspects = if self.failures >= PATIENCE { &self.suspects[..] } else { &[] };
        let cell = match suspects.iter().find(|&&cell| layout.contains(&node.open, cell)) {
            Some(&suspect) => suspect,
            None => best_cell(simd, layout, node),
        };
        let digit = node.places.iter().position(|places| layout.contains(places, cell));
        (cell, digit.expect("an open cell has candidates"))
    }
}

#[inline(always)]
fn best_cell<S: Simd>(simd: S, layout: &Layout, node: &Node) -> usize {
    let open = node.open.half(simd) & layout.rows.half(simd);
    let mut more_than = [u16x16::splat(simd, 0); 4];
    for places in &node.places[..layout.size] {
        for count in (1..4).rev() {
            more_than[count] |= more_than[count - 1] & places.half(simd);
        }
        more_than[0] |= places.half(simd);
    }
    let mut eligible = open;
    for &too_many in more_than[2..].iter().rev() {
        if (open & !too_many).simd_ne(0).any_true() {
            eligible = open & !too_many;
        }
    }

    // A word has four rows.
    let mut best = (0, 0);
    for (word, &(mut rest)) in words(eligible).iter().enumerate() {
        while rest != 0 {
            let bit = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            let cell = (4 * word + bit / 16) * layout.size + bit % 16 - FIRST_BIT;
            let [a, b, c] = words(layout.cell(cell).peers.half(simd) & open);
            best = best.max((a.count_ones() + b.count_ones() + c.count_ones(), cell));
        }
    }
    best.1
}

/// The words that hold the rows.
#[inline(always)]
fn words<S: Simd>(cells: u16x16<S>) -> [u64; 3] {
    let [a, b, c, _] = cells.bitcast::<u64x4<S>>().into();
    [a, b, c]
}
