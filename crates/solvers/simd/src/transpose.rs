//! Moving nodes into lanes and back.
//!
//! Between rounds a node lies in one piece, so that saving or restoring it is a plain copy and
//! any node can take any lane.

use fearless_simd::prelude::*;

use crate::lanes::{Lanes, Word};
use crate::node::{LIVE_WORDS, Node};

/// The lanes of the widest vector.
pub(crate) const MAX_LANES: usize = 16;

/// As many vectors as a vector has lanes. Narrow levels leave the end unused.
type Square<S> = [<S as Simd>::u32s; MAX_LANES];

/// Fills each lane with the node that `node_of` gives for it.
#[inline(always)]
pub(crate) fn load<'a, S: Simd>(
    simd: S,
    node_of: impl Fn(usize) -> &'a Node,
    lanes: &mut Lanes<S>,
) {
    let width = Word::<S>::LANES;
    if width == halves::LANES {
        return halves::load(simd, node_of, lanes);
    }
    for first in (0..LIVE_WORDS).step_by(width) {
        let mut square = [S::u32s::splat(simd, 0); MAX_LANES];
        for (lane, vector) in square[..width].iter_mut().enumerate() {
            *vector = S::u32s::from_slice(simd, &node_of(lane).0[first..][..width]);
        }
        for (word, vector) in lanes.0[first..][..width].iter_mut().zip(&transposed::<S>(square)) {
            word.0 = *vector;
        }
    }
}

/// Writes the lanes to the first of `nodes`.
#[inline(always)]
pub(crate) fn store<S: Simd>(simd: S, lanes: &Lanes<S>, nodes: &mut [Node]) {
    let width = Word::<S>::LANES;
    if width == halves::LANES {
        return halves::store(simd, lanes, nodes);
    }
    for first in (0..LIVE_WORDS).step_by(width) {
        let mut square = [S::u32s::splat(simd, 0); MAX_LANES];
        for (vector, word) in square.iter_mut().zip(&lanes.0[first..][..width]) {
            *vector = word.0;
        }
        for (node, vector) in nodes[..width].iter_mut().zip(&transposed::<S>(square)) {
            vector.store_slice(&mut node.0[first..][..width]);
        }
    }
}

/// Fills every lane with one node, which takes no shuffling.
#[inline(always)]
pub(crate) fn load_one<S: Simd>(simd: S, node: &Node, lanes: &mut Lanes<S>) {
    for (vector, &word) in lanes.0.iter_mut().zip(&node.0[..LIVE_WORDS]) {
        *vector = Word::splat(simd, word);
    }
}

/// Writes the first lane to a node.
#[inline(always)]
pub(crate) fn store_one<S: Simd>(lanes: &Lanes<S>, node: &mut Node) {
    for (word, vector) in node.0[..LIVE_WORDS].iter_mut().zip(&lanes.0) {
        *word = vector.0.as_slice()[0];
    }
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

/// AVX2 shuffles quickly only within the halves of a vector. So each half is loaded on its own,
/// and holds a 4x4 square: that takes a third of the shuffles.
mod halves {
    use fearless_simd::prelude::*;
    use fearless_simd::{u32x4, u32x8};

    use super::interleaved;
    use crate::lanes::{Lanes, Word};
    use crate::logic::four;
    use crate::node::{Node, PADDED_WORDS};

    pub(super) const LANES: usize = 8;
    const HALF: usize = LANES / 2;

    #[inline(always)]
    pub(super) fn load<'a, S: Simd>(
        simd: S,
        node_of: impl Fn(usize) -> &'a Node,
        lanes: &mut Lanes<S>,
    ) {
        for first in (0..PADDED_WORDS).step_by(HALF) {
            let words = transposed(four!(|lane| {
                let low = u32x4::from_slice(simd, &node_of(lane).0[first..][..HALF]);
                low.combine(u32x4::from_slice(simd, &node_of(lane + HALF).0[first..][..HALF]))
            }));
            four!(|i| lanes.0[first + i] = Word(S::u32s::from_slice(simd, words[i].as_slice())));
        }
    }

    #[inline(always)]
    pub(super) fn store<S: Simd>(simd: S, lanes: &Lanes<S>, nodes: &mut [Node]) {
        let nodes = nodes.first_chunk_mut::<LANES>().expect("there is a node for each lane");
        for first in (0..PADDED_WORDS).step_by(LANES) {
            for half in (0..LANES).step_by(HALF) {
                let words = transposed(four!(|i| {
                    let part = |word: usize| &lanes.0[word].0.as_slice()[half..][..HALF];
                    let low = u32x4::from_slice(simd, part(first + i));
                    low.combine(u32x4::from_slice(simd, part(first + i + HALF)))
                }));
                four!(|i| words[i].store_slice(&mut nodes[half + i].0[first..][..LANES]));
            }
        }
    }

    #[inline(always)]
    fn transposed<S: Simd>([a, b, c, d]: [u32x8<S>; HALF]) -> [u32x8<S>; HALF] {
        let [ac_low, ac_high] = interleaved(a, c);
        let [bd_low, bd_high] = interleaved(b, d);
        let [first, second] = interleaved(ac_low, bd_low);
        let [third, fourth] = interleaved(ac_high, bd_high);
        [first, second, third, fourth]
    }
}

/// Interleaves half by half. The exchange of halves cancels the one in `interleave`.
#[inline(always)]
pub(crate) fn interleaved<S: Simd, V: SimdSplit<S>>(even: V, odd: V) -> [V; 2] {
    let (low, high) = even.interleave(odd);
    let (first, second) = low.split();
    let (third, fourth) = high.split();
    [first.combine(third), second.combine(fourth)]
}
