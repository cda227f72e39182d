//! Sums, arrows and region sums.

use sudex_board::{Constraint, Shape};

use super::Encoder;
use crate::integer::Integer;
use crate::sets::subsets;

/// Cells of one unit are added up as a set of digits, if there are at most this many such sets. A
/// long arrow is otherwise a pigeonhole problem, which clause learning cannot solve.
const MOST_SETS: usize = 130;

/// About the most clauses that a puzzle's sums may take. Those of real puzzles take a fiftieth.
const MOST_CLAUSES: usize = 20_000_000;

/// Whether a shape's sums are small enough to be written out. Each term takes a clause for each of
/// its digits and each partial sum.
pub(crate) fn are_within_reach(shape: &Shape) -> bool {
    let terms_by_weight = |constraint: &Constraint| match constraint {
        Constraint::Sum { terms, .. } => {
            terms.len() * terms.iter().map(|term| usize::from(term.1.unsigned_abs())).sum::<usize>()
        }
        Constraint::Arrow { cells, bulb } => {
            cells.len() * (cells.len() + 10usize.pow(u32::from(*bulb) - 1))
        }
        Constraint::RegionSum { cells } => cells.len() * cells.len(),
        _ => 0,
    };
    shape.constraints().iter().map(terms_by_weight).sum::<usize>()
        <= MOST_CLAUSES / shape.cell_count()
}

impl Encoder<'_> {
    pub(super) fn sum(&mut self, terms: impl Iterator<Item = (u16, i32)>, total: i32) {
        let mut terms: Vec<_> = terms.collect();
        terms.sort_by_key(|&(_, weight)| weight);
        let mut numbers = Vec::new();
        for alike in terms.chunk_by(|a, b| a.1 == b.1) {
            let cells: Vec<_> = alike.iter().map(|&(cell, _)| cell).collect();
            numbers.extend(self.addends(&cells).iter().map(|number| number.times(alike[0].1)));
        }
        Integer::add_up(self.formula, &numbers, total);
    }

    pub(super) fn region_sum(&mut self, cells: &[u16]) {
        let shape = self.shape;
        let first = shape.pieces(cells).next().unwrap_or_default();
        let total = Integer::new(self.formula, 1..=(first.len() * shape.size()) as i32).times(-1);
        for piece in shape.pieces(cells) {
            let mut numbers = self.addends(piece);
            numbers.push(total.clone());
            Integer::add_up(self.formula, &numbers, 0);
        }
    }

    /// Some numbers that add up to the digits of these cells.
    fn addends(&mut self, cells: &[u16]) -> Vec<Integer> {
        let mut numbers = Vec::new();
        let mut left = cells.to_vec();
        while !left.is_empty() {
            let within =
                |unit: &[u16]| unit.iter().copied().filter(|it| left.contains(it)).collect();
            let group: Vec<_> =
                self.shape.units().map(within).max_by_key(Vec::len).unwrap_or_default();
            // A cell that is listed twice stays for another group.
            for cell in &group {
                left.swap_remove(left.iter().position(|it| it == cell).expect("it was left"));
            }
            match subsets(self.digits_of(&group), group.len(), None) {
                sets if group.len() > 2 && sets.len() <= MOST_SETS => {
                    let totals = sets.iter().map(|set| set.iter().map(i32::from).sum());
                    let cases: Vec<_> = totals.zip(self.hold_one_of(&group, &sets)).collect();
                    numbers.push(Integer::by_cases(self.formula, &cases));
                }
                _ => numbers.extend(group.iter().map(|&cell| self.number(cell))),
            }
        }
        numbers
    }
}
