//! Moving nodes into lanes and back.
//!
//! Between rounds a node lies in one piece, so that saving or restoring it is a plain copy and
//! any node can take any lane.

use fearless_simd::prelude::*;

use crate::lanes::{Cells, Word, nine, three, word_index};
use crate::node::{Node, PADDED_WORDS, WORDS};

/// The lanes of the widest vector.
pub(crate) const MAX_LANES: usize = 16;

/// As many vectors as a vector has lanes. Narrow levels leave the end unused.
type Square<S> = [<S as Simd>::u32s; MAX_LANES];

/// Fills each lane with the node that `node_of` gives for it.
#[inline(always)]
pub(crate) fn load<'a, S: Simd>(simd: S, node_of: impl Fn(usize) -> &'a Node) -> Cells<S> {
    let lanes = Word::<S>::LANES;
    let zero = S::u32s::splat(simd, 0);
    let mut words = [zero; PADDED_WORDS];
    for block in 0..WORDS.div_ceil(lanes) {
        let mut square = [zero; MAX_LANES];
        for (lane, vector) in square[..lanes].iter_mut().enumerate() {
            *vector = S::u32s::from_slice(simd, &node_of(lane).0[block * lanes..][..lanes]);
        }
        words[block * lanes..][..lanes].copy_from_slice(&transposed::<S>(square)[..lanes]);
    }
    three!(|stack| nine!(|row, column| Word(words[word_index(stack, row, column)])))
}

/// Writes the lanes to the first of `nodes`.
#[inline(always)]
pub(crate) fn store<S: Simd>(simd: S, cells: &Cells<S>, nodes: &mut [Node]) {
    let lanes = Word::<S>::LANES;
    let zero = S::u32s::splat(simd, 0);
    let mut words = [zero; PADDED_WORDS];
    three!(|stack| nine!(|row, column| {
        words[word_index(stack, row, column)] = cells[stack][row][column].0
    }));
    for block in 0..WORDS.div_ceil(lanes) {
        let mut square = [zero; MAX_LANES];
        square[..lanes].copy_from_slice(&words[block * lanes..][..lanes]);
        for (node, vector) in nodes[..lanes].iter_mut().zip(&transposed::<S>(square)) {
            vector.store_slice(&mut node.0[block * lanes..][..lanes]);
        }
    }
}

/// Fills every lane with one node, which takes no shuffling.
#[inline(always)]
pub(crate) fn load_one<S: Simd>(simd: S, node: &Node) -> Cells<S> {
    three!(|s| nine!(|row, column| Word::splat(simd, node.0[word_index(s, row, column)])))
}

/// Writes the first lane to a node.
#[inline(always)]
pub(crate) fn store_one<S: Simd>(cells: &Cells<S>, node: &mut Node) {
    three!(|stack| nine!(|row, column| {
        node.0[word_index(stack, row, column)] = cells[stack][row][column].0.as_slice()[0]
    }));
}

/// Each perfect shuffle rotates the bits of (vector, lane) by one, until the two have swapped.
#[inline(always)]
fn transposed<S: Simd>(mut square: Square<S>) -> Square<S> {
    let half = Word::<S>::LANES / 2;
    for _ in 0..Word::<S>::LANES.ilog2() {
        let before = square;
        for i in 0..half {
            (square[2 * i], square[2 * i + 1]) = before[i].interleave(before[i + half]);
        }
    }
    square
}
