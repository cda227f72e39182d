//! Choosing the candidate to guess, in every lane at once.

use fearless_simd::prelude::*;

use crate::deduce::ROUND;
use crate::lanes::{self, Cells, Word, any, nine, others, several, three, word_index};
use crate::node::{Candidate, Node};

/// A candidate for each node of a round.
pub(crate) struct Choices {
    words: [u32; ROUND],
    bits: [u32; ROUND],
}

impl Choices {
    #[inline(always)]
    pub(crate) fn get(&self, node: usize) -> Candidate {
        let bits = self.bits[node];
        Candidate { word: self.words[node] as usize, bit: bits & bits.wrapping_neg() }
    }
}

/// Chooses a guess for each of the first `count` nodes.
#[inline(always)]
pub(crate) fn choose<S: Simd>(simd: S, nodes: &[Node; ROUND], count: usize) -> Choices {
    simd.vectorize(
        #[inline(always)]
        || {
            let lanes = Word::<S>::LANES;
            let mut choices = Choices { words: [0; ROUND], bits: [0; ROUND] };
            for start in (0..count).step_by(lanes) {
                let best = best(&lanes::load(simd, &nodes[start..]));
                let (mut word, mut bits) = (Word::splat(simd, 0).0, Word::splat(simd, 0).0);
                three!(|s| nine!(|r, c| {
                    let none = best[s][r][c].0.simd_eq(0);
                    word = none.select(word, Word::splat(simd, word_index(s, r, c) as u32).0);
                    bits = none.select(bits, best[s][r][c].0);
                }));
                word.store_slice(&mut choices.words[start..][..lanes]);
                bits.store_slice(&mut choices.bits[start..][..lanes]);
            }
            choices
        },
    )
}

#[inline(always)]
fn best<S: Simd>(cells: &Cells<S>) -> Cells<S> {
    let mut best =
        three!(|s| nine!(|r, c| cells[s][r][c] & cells[s][r][c].without_lowest().flooded()));
    let pairs = three!(|s| nine!(
        |r, c| best[s][r][c] & !cells[s][r][c].without_lowest().without_lowest().flooded()
    ));
    let linked = three!(|s| {
        let across = three!(|r| any(cells[s][r]));
        let twice = three!(|r| several(cells[s][r]));
        let thrice = any(three!(|r| lanes::all(cells[s][r]) | twice[r] & others(across, r)))
            | lanes::all(across);
        nine!(|r, c| best[s][r][c] & !thrice)
    });
    prefer(&mut best, &three!(|s| nine!(|r, c| pairs[s][r][c] | linked[s][r][c])));
    prefer(&mut best, &linked);
    prefer(&mut best, &pairs);
    best
}

/// Narrows `best` to the `preferred` candidates, in each lane where that leaves any.
#[inline(always)]
fn prefer<S: Simd>(best: &mut Cells<S>, preferred: &Cells<S>) {
    let both = three!(|s| nine!(|r, c| best[s][r][c] & preferred[s][r][c]));
    let none = any(three!(|s| any(three!(|r| any(both[s][r]))))).0.simd_eq(0);
    *best = three!(|s| nine!(|r, c| Word(none.select(best[s][r][c].0, both[s][r][c].0))));
}
