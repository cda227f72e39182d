//! Moving nodes into lanes and back.
//!
//! Between rounds a node lies in one piece, so that saving or restoring it is a plain copy and
//! any node can take any lane.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use crate::lanes::{Lanes, Word};
use crate::logic::four;
use crate::node::{LIVE_WORDS, Node, PADDED_WORDS};

/// The lanes of the widest vector.
pub(crate) const MAX_LANES: usize = 16;

/// The words in a 16-byte *part* of a vector. Shuffles are quick only within parts. So each part is
/// loaded on its own, and four vectors hold a 4x4 square in each.
const PART: usize = 4;

/// Fills each lane with the node that `node_of` gives for it.
#[inline(always)]
pub(crate) fn load<'a, S: Simd>(
    simd: S,
    node_of: impl Fn(usize) -> &'a Node,
    lanes: &mut Lanes<S>,
) {
    for first in (0..PADDED_WORDS).step_by(PART) {
        let words = shuffled_twice(four!(|lane| {
            from_parts(simd, |part| &node_of(PART * part + lane).0[first..][..PART])
        }));
        four!(|i| lanes.0[first + i] = Word(words[i]));
    }
}

/// Writes the lanes to the first of `nodes`.
#[inline(always)]
pub(crate) fn store<S: Simd>(simd: S, lanes: &Lanes<S>, nodes: &mut [Node]) {
    let width = Word::<S>::LANES;
    let nodes = &mut nodes[..width];
    for first in (0..PADDED_WORDS).step_by(width) {
        for lane in (0..width).step_by(PART) {
            let words = shuffled_twice(four!(|i| {
                from_parts(simd, |part| {
                    &lanes.0[first + PART * part + i].0.as_slice()[lane..][..PART]
                })
            }));
            four!(|i| words[i].store_slice(&mut nodes[lane + i].0[first..][..width]));
        }
    }
}

/// Fills the first lane with one node and the others with another, which takes no shuffling.
#[inline(always)]
pub(crate) fn load_two<S: Simd>(simd: S, [first, second]: &[Node; 2], lanes: &mut Lanes<S>) {
    let is_first = S::u32s::from_fn(simd, |lane| lane as u32).simd_eq(0);
    for word in 0..LIVE_WORDS {
        let own = S::u32s::splat(simd, first.0[word]);
        lanes.0[word] = Word(is_first.select(own, S::u32s::splat(simd, second.0[word])));
    }
}

/// Writes a lane to a node.
#[inline(always)]
pub(crate) fn store_one<S: Simd>(lanes: &Lanes<S>, lane: usize, node: &mut Node) {
    for (word, vector) in node.0[..LIVE_WORDS].iter_mut().zip(&lanes.0) {
        *word = vector.0.as_slice()[lane];
    }
}

#[inline(always)]
fn from_parts<'a, S: Simd>(simd: S, part: impl Fn(usize) -> &'a [u32]) -> S::u32s {
    let mut vector = S::u32s::splat(simd, 0);
    for (index, words) in vector.as_mut_slice().chunks_exact_mut(PART).enumerate() {
        words.copy_from_slice(part(index));
    }
    vector
}

/// Two perfect shuffles within each part. Of words, that is a transposition.
#[inline(always)]
pub(crate) fn shuffled_twice<S: Simd, V: SimdBase<S, ByteVector = S::u8s>>(
    [a, b, c, d]: [V; 4],
) -> [V; 4] {
    let [ac_low, ac_high] = interleaved(a, c);
    let [bd_low, bd_high] = interleaved(b, d);
    let [first, second] = interleaved(ac_low, bd_low);
    let [third, fourth] = interleaved(ac_high, bd_high);
    [first, second, third, fourth]
}

/// Interleaves the low halves of each part, and the high halves. The compiler makes one instruction
/// of each.
#[inline(always)]
fn interleaved<S: Simd, V: SimdBase<S, ByteVector = S::u8s>>(even: V, odd: V) -> [V; 2] {
    if S::u8s::LEN == 16 {
        return even.interleave(odd).into();
    }
    let simd = even.token();
    let size = size_of::<V::Element>();
    let low = u8x16::from_fn(simd, |byte| (byte / size / 2 * size + byte % size) as u8);
    let low = S::u8s::block_splat(low);
    let high = low + 8;
    let parity = u8x16::from_fn(simd, |byte| (byte / size % 2) as u8);
    let is_even = S::u8s::block_splat(parity).simd_eq(0);
    let (even, odd) = (even.to_bytes(), odd.to_bytes());
    let low =
        is_even.select(even.swizzle_dyn_within_blocks(low), odd.swizzle_dyn_within_blocks(low));
    let high =
        is_even.select(even.swizzle_dyn_within_blocks(high), odd.swizzle_dyn_within_blocks(high));
    [V::from_bytes(low), V::from_bytes(high)]
}
