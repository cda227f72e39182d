//! Deduction: naked singles, hidden singles and locked candidates, in every lane at once.

use fearless_simd::Simd;

use crate::lanes::{self, Cells, Word, all, any, nine, others, several, three};
use crate::node::{DIGITS, GUARDS, Node};

/// The most nodes that one round takes: a bit for each fits a `u64`.
pub(crate) const ROUND: usize = 64;

/// What a round found, with a bit for each node. A node in no set needs another round.
#[derive(Clone, Copy, Default)]
pub(crate) struct Report {
    pub(crate) failed: u64,
    pub(crate) solved: u64,
    pub(crate) stalled: u64,
}

/// The positions of the set bits, ascending.
#[inline(always)]
pub(crate) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

/// The set of the first `count` nodes, of which there is at least one.
#[inline(always)]
pub(crate) fn first(count: usize) -> u64 {
    u64::MAX >> (ROUND - count)
}

/// Gives the first `count` nodes a round of deduction. The rest are padding.
#[inline(always)]
pub(crate) fn round<S: Simd>(simd: S, nodes: &mut [Node; ROUND], count: usize) -> Report {
    simd.vectorize(
        #[inline(always)]
        || {
            let mut report = Report::default();
            for start in (0..count).step_by(Word::<S>::LANES) {
                let mut cells = lanes::load(simd, &nodes[start..]);
                sweep(&mut cells);
                let before = cells;
                sweep(&mut cells);
                lanes::store(simd, &cells, &mut nodes[start..]);

                let changed = any(three!(|s| any(three!(|r| any(three!(
                    |c| before[s][r][c] ^ cells[s][r][c]
                ))))));
                let open = any(three!(|s| any(three!(|r| any(three!(
                    |c| cells[s][r][c].without_lowest()
                ))))));
                let sound = contradictions(&cells).zero_lanes();
                let (still, full) = (changed.zero_lanes(), open.zero_lanes());
                report.failed |= (sound ^ first(Word::<S>::LANES)) << start;
                report.solved |= (sound & full) << start;
                report.stalled |= (sound & still & !full) << start;
            }
            let real = first(count);
            Report {
                failed: report.failed & real,
                solved: report.solved & real,
                stalled: report.stalled & real,
            }
        },
    )
}

#[inline(always)]
fn contradictions<S: Simd>(cells: &Cells<S>) -> Word<S> {
    let filled = all(three!(|s| all(three!(|r| all(three!(|c| cells[s][r][c] + DIGITS))))));
    let across = nine!(|s, r| any(cells[s][r]));
    let down = nine!(|s, c| any(three!(|r| cells[s][r][c])));
    let in_rows = all(three!(|r| any(three!(|s| across[s][r]))));
    let in_boxes = all(three!(|s| any(across[s])));
    let in_columns =
        all(three!(|s| all(three!(|c| down[s][c] | down[s][c] >> 10 | down[s][c] >> 20))));
    !filled & GUARDS | !(in_rows & in_boxes) & DIGITS | !in_columns & 0x1ff
}

#[inline(always)]
fn sweep<S: Simd>(cells: &mut Cells<S>) {
    let across = nine!(|s, r| any(cells[s][r]));
    let down = nine!(|s, c| any(three!(|r| cells[s][r][c])));
    let mut must_across =
        nine!(|s, r| !(others(across[s], r) & others(three!(|t| across[t][r]), s)) & across[s][r]);
    let mut must_down = nine!(|s, c| !(others(down[s], c) & down[s][c].other_bands()) & down[s][c]);
    three!(|s| {
        let boxes = &mut cells[s];
        let lone_across = three!(|r| must_across[s][r] & !several(boxes[r]));
        let lone_down = three!(|c| must_down[s][c] & !several(three!(|r| boxes[r][c])));
        let singles = nine!(|r, c| {
            let cell = boxes[r][c];
            let hidden = cell & (lone_across[r] | lone_down[c]);
            let cell = cell & (hidden | !hidden.flooded());
            boxes[r][c] = cell;
            cell & !cell.without_lowest().flooded()
        });
        must_across[s] = three!(|r| must_across[s][r] | any(singles[r]));
        must_down[s] = three!(|c| must_down[s][c] | any(three!(|r| singles[r][c])));
    });
    three!(|s| {
        let barred_across =
            three!(|r| others(must_across[s], r) | others(three!(|t| must_across[t][r]), s));
        let barred_down = three!(|c| others(must_down[s], c) | must_down[s][c].other_bands());
        cells[s] = nine!(|r, c| cells[s][r][c] & !(barred_across[r] | barred_down[c]));
    });
}
