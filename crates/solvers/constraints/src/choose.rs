//! The choice of a guess: few ways to go, among cells that have had much to do with failures.

use crate::cell_set::CellSet;
use crate::lanes;
use crate::model::Model;
use crate::rule::Kind;

/// How much more each failure counts than the one before.
const BUMP_GROWTH: f32 = 1.0003;
/// Weights are scaled down before they can overflow, but never to zero.
const LARGEST_BUMP: f32 = 1e20;
/// What the cells of each constraint share to begin with, in bumps.
const HEAD_START: f32 = 5.0;
/// The cells of a rule that failed share a bump, and the cell of the last guess has this much of one.
const GUESS_SHARE: f32 = 0.5;
/// What a digit with two places in a unit is worth, beside a cell with two candidates. Such guesses
/// take a hundredth of the search on grids of short thermometers. Three places gained nothing more,
/// and nor did halving a cell's candidates.
const TWO_PLACES: f32 = 0.9;

/// What a cell's weight counts for, by the number of its candidates.
const SHARES: [f32; 17] = {
    let mut shares = [0.0; _];
    let mut count = 2;
    while count < shares.len() {
        shares[count] = 1.0 / (count * count) as f32;
        count += 1;
    }
    shares
};

#[derive(Debug, Default)]
pub(crate) struct Chooser {
    /// How much each cell has had to do with failures, the recent ones above all. Most puzzles take
    /// no guess, so this is empty until the first.
    weights: Vec<f32>,
    /// What the next failure adds.
    bump: f32,
}

impl Chooser {
    pub(crate) fn forget(&mut self) {
        self.weights.clear();
    }

    /// Before any failure, the cells of small constraints come first.
    fn start(&mut self, model: &Model) {
        self.bump = 1.0;
        self.weights.resize(model.cell_count(), 1.0);
        for rule in model.rules.iter().filter(|rule| !matches!(rule.kind, Kind::Unit | Kind::Sight))
        {
            self.share_out(HEAD_START, &model.cells[rule.cells.clone()]);
        }
    }

    /// Hears that a rule failed in a node whose last guess was at this cell.
    pub(crate) fn blame(&mut self, model: &Model, rule: usize, guessed: u8) {
        if self.weights.is_empty() {
            return;
        }
        self.share_out(self.bump, &model.cells[model.rules[rule].cells.clone()]);
        self.share_out(self.bump * GUESS_SHARE, &[guessed]);
        self.bump *= BUMP_GROWTH;
        if self.bump > LARGEST_BUMP {
            self.weights.iter_mut().for_each(|it| *it = (*it / self.bump).max(1.0 / LARGEST_BUMP));
            self.bump = 1.0;
        }
    }

    fn share_out(&mut self, weight: f32, cells: &[u8]) {
        let share = weight / cells.len() as f32;
        cells.iter().for_each(|&cell| self.weights[usize::from(cell)] += share);
    }

    /// A cell of a node that has several candidates, and the set of one of those.
    #[inline(always)]
    pub(crate) fn choose(&mut self, model: &Model, node: &[u16]) -> (u8, u16) {
        if self.weights.is_empty() {
            self.start(model);
        }
        // Positive floats are in the order of their bits, the last of which can name the cell.
        let mut best = 0;
        for ((cell, digits), weight) in (0..).zip(node).zip(&self.weights) {
            let score = weight * SHARES[digits.count_ones() as usize];
            best = best.max(score.to_bits() & !0xff | (0xff - cell));
        }
        let cell = !best as u8;
        let digits = node[usize::from(cell)];
        let to_beat = f32::from_bits(best) / (SHARES[2] * TWO_PLACES);
        self.two_places(model, node, to_beat).unwrap_or((cell, digits & digits.wrapping_neg()))
    }

    /// The heavier of a digit's only two places in a unit, if their mean weight beats all others.
    #[inline(always)]
    fn two_places(&self, model: &Model, node: &[u16], mut to_beat: f32) -> Option<(u8, u16)> {
        let weight = |cell: u8| self.weights[usize::from(cell)];
        let mut heavy = CellSet::EMPTY;
        for ((cell, digits), &weight) in (0..=u8::MAX).zip(node).zip(&self.weights) {
            if (weight > to_beat) & (digits & digits.wrapping_sub(1) != 0) {
                heavy |= CellSet::only(cell);
            }
        }
        let mut best = None;
        for unit in model.rules[..model.units.len()].iter().filter(|unit| unit.scope.meets(heavy)) {
            let cells = &model.cells[unit.cells.clone()];
            let mut more_than = [0; 3];
            for &cell in cells {
                let here = node[usize::from(cell)];
                more_than[2] |= more_than[1] & here;
                more_than[1] |= more_than[0] & here;
                more_than[0] |= here;
            }
            for digit in lanes::each(more_than[1] & !more_than[2]).map(|index| 1 << index) {
                let mut places = cells.iter().filter(|&&cell| node[usize::from(cell)] & digit != 0);
                let (Some(&a), Some(&b)) = (places.next(), places.next()) else { continue };
                let mean = (weight(a) + weight(b)) / 2.0;
                if mean > to_beat {
                    to_beat = mean;
                    best = Some((if weight(a) >= weight(b) { a } else { b }, digit));
                }
            }
        }
        best
    }
}
