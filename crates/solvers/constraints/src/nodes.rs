//! Sixteen nodes of a search, side by side, and the sweep that applies every rule to them all.
//!
//! ```text
//!              lane 0     lane 1     lane 2     ...
//!   cell 0     1 2 3      1          2 3            one vector
//!   cell 1     4 5        5          4 5
//!   ...
//! ```

use fearless_simd::prelude::*;

use crate::cell_set::CellSet;
use crate::lanes::{self, DigitLanes, LANES, Lanes, Mask};
use crate::model::Model;
use crate::rule::Deducer;

/// A vector for every cell that a byte can name, so that no index needs a check.
#[derive(Clone, Debug)]
#[repr(align(64))]
pub(crate) struct ByCell([[u16; LANES]; 256]);

impl ByCell {
    #[inline(always)]
    pub(crate) fn get<S: Simd>(&self, simd: S, cell: u8) -> Lanes<S> {
        Lanes::load_array_ref(simd, &self.0[usize::from(cell)])
    }

    #[inline(always)]
    pub(crate) fn in_lane(&self, cell: u8, lane: usize) -> u16 {
        self.0[usize::from(cell)][lane % LANES]
    }

    #[inline(always)]
    pub(crate) fn set<S: Simd>(&mut self, cell: u8, lanes: Lanes<S>) {
        lanes.store_array(&mut self.0[usize::from(cell)]);
    }
}

impl Default for ByCell {
    fn default() -> Self {
        Self([[0; _]; _])
    }
}

#[derive(Debug, Default)]
pub(crate) struct Nodes {
    candidates: ByCell,
    /// The candidates as they were before the sweep.
    earlier: ByCell,
    /// Room for a rule to work in.
    notes: ByCell,
    /// The lanes that hold a node. The others hold anything.
    pub(crate) busy: u16,
    /// The cells that have changed, in any node, since the last sweep began.
    changed: CellSet,
    /// For each lane that failed, the rule that found that out.
    pub(crate) culprits: [usize; LANES],
}

/// What a sweep did, as sets of lanes. Those that failed or were solved are no longer busy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Swept {
    pub(crate) failed: u16,
    pub(crate) solved: u16,
    /// The nodes that need a guess.
    pub(crate) stalled: u16,
}

impl Nodes {
    /// Puts a node in a lane.
    pub(crate) fn load(&mut self, lane: usize, node: &[u16]) {
        let cells = self.candidates.0.iter_mut().zip(&mut self.earlier.0);
        for ((now, earlier), &digits) in cells.zip(node) {
            now[lane % LANES] = digits;
            earlier[lane % LANES] = digits;
        }
        self.busy |= 1 << lane;
        self.reconsider();
    }

    /// The node in a lane.
    pub(crate) fn node(&self, lane: usize, cell_count: usize) -> impl Iterator<Item = u16> {
        self.candidates.0[..cell_count].iter().map(move |cell| cell[lane % LANES])
    }

    /// Leaves a cell only these digits, in one lane.
    pub(crate) fn guess(&mut self, lane: usize, cell: u8, digits: u16) {
        self.candidates.0[usize::from(cell)][lane] = digits;
        self.changed |= CellSet::only(cell);
    }

    /// Has the next sweep apply every rule.
    pub(crate) fn reconsider(&mut self) {
        self.changed = CellSet::ALL;
    }

    /// Applies, once each, the rules that may have something new to say.
    ///
    /// Sorting the rules by kind, and dropping the combinations that the root rules out, each changed
    /// the time of easy killers by under a tenth, and made hard ones no quicker.
    #[inline(always)]
    pub(crate) fn sweep<S: Simd>(&mut self, simd: S, model: &Model) -> Swept {
        let was_busy = self.busy;
        let mut deducer =
            Deducer::new(simd, model, &mut self.candidates, &mut self.notes, was_busy);
        for (index, rule) in model.rules.iter().enumerate() {
            if !rule.scope.meets(self.changed) {
                continue;
            }
            deducer.apply(rule);
            let failed = deducer.failed_lanes() & self.busy;
            if failed != 0 {
                lanes::each(failed).for_each(|lane| self.culprits[lane] = index);
                self.busy &= !failed;
                if self.busy == 0 {
                    return Swept { failed: was_busy, solved: 0, stalled: 0 };
                }
            }
        }
        let failed = was_busy & !self.busy;
        let swept = Swept { failed, ..self.compare(simd, model.cell_count()) };
        self.busy &= !swept.solved;
        swept
    }

    /// Finds out what has changed since the last sweep.
    #[inline(always)]
    fn compare<S: Simd>(&mut self, simd: S, cell_count: usize) -> Swept {
        let busy = Lanes::splat(simd, !0).only_if(Mask::from_bitmask(simd, self.busy.into()));
        let mut changed_cells = [0; 4];
        let mut changes = Lanes::splat(simd, 0);
        let mut open = Lanes::splat(simd, 0);
        for (first, word) in (0..cell_count).step_by(64).zip(&mut changed_cells) {
            for cell in (first..cell_count.min(first + 64)).rev().map(|cell| cell as u8) {
                let now = self.candidates.get(simd, cell);
                let change = now ^ self.earlier.get(simd, cell);
                self.earlier.set(cell, now);
                changes |= change;
                open |= now & (now - 1);
                *word = *word << 1 | u64::from(!(change & busy).is_empty().all_true());
            }
        }
        self.changed = CellSet::from_words(changed_cells);
        let unchanged = self.busy & changes.is_empty().to_bitmask() as u16;
        let settled = open.is_empty().to_bitmask() as u16;
        Swept { failed: 0, solved: unchanged & settled, stalled: unchanged & !settled }
    }
}
