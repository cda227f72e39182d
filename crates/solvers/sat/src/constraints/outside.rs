//! Clues outside a row or column.

use batsat::Lit;
use sudex_board::Digits;

use super::Encoder;
use crate::integer::Integer;
use crate::sets::{self, subsets};

impl Encoder<'_> {
    pub(super) fn sandwich(&mut self, cells: &[u16], total: i32) {
        let size = cells.len();
        let fillers: Digits = (2..size as u8).collect();
        let fillings = (0..size - 1).flat_map(|length| subsets(fillers, length, Some(total)));
        let fillings: Vec<_> = fillings.collect();
        let (is_inside, length) = self.part_of_line(cells, fillers, &fillings);

        let is_crust = |this: &mut Self, cell: u16| {
            let mut crusts = [1, size as u8].map(|digit| this.places(&[cell], digit)).concat();
            this.formula.exactly_one_or_none(&mut crusts)
        };
        let is_crust: Vec<_> = cells.iter().map(|&cell| is_crust(self, cell)).collect();
        let mut layouts = Vec::new();
        for (left, right) in (0..size).flat_map(|left| (left + 1..size).map(move |it| (left, it))) {
            let layout = self.formula.variable();
            let between = (right - left - 1) as i32;
            let inside =
                |(place, &it): (usize, &Lit)| if left < place && place < right { it } else { !it };
            let ends = [
                is_crust[left],
                is_crust[right],
                length.at_least(between),
                length.at_most(between),
            ];
            for consequence in is_inside.iter().enumerate().map(inside).chain(ends) {
                self.formula.at_least_one([!layout, consequence]);
            }
            self.formula.at_least_one([!is_crust[left], !is_crust[right], layout]);
            layouts.push((layout, [left, right]));
        }
        for (place, &is_crust) in is_crust.iter().enumerate() {
            let own = layouts.iter().filter(|(_, ends)| ends.contains(&place));
            self.formula.at_least_one(own.map(|&(layout, _)| layout).chain([!is_crust]));
        }
    }

    pub(super) fn x_sum(&mut self, cells: &[u16], total: i32) {
        let all = Digits::all(cells.len());
        let mut sets: Vec<_> =
            all.iter().flat_map(|it| subsets(all, it.into(), Some(total))).collect();
        sets.retain(|set| set.contains(set.len() as u8));
        let (is_inside, length) = self.part_of_line(cells, all, &sets);
        let first = self.number(cells[0]);
        for (count, &is_inside) in (1..).zip(&is_inside) {
            for reaches in [first.at_least(count), length.at_least(count)] {
                self.formula.at_least_one([!reaches, is_inside]);
                self.formula.at_least_one([reaches, !is_inside]);
            }
        }
    }

    /// Has those of `digits` that stand in some part of a line be one of these sets. Returns whether
    /// each cell is in that part, which is for the caller to settle, and the set's length.
    fn part_of_line(
        &mut self,
        cells: &[u16],
        digits: Digits,
        sets: &[Digits],
    ) -> (Vec<Lit>, Integer) {
        let present: Vec<_> = digits.iter().map(|digit| (digit, self.formula.variable())).collect();
        let is_inside: Vec<_> = cells.iter().map(|_| self.formula.variable()).collect();
        for (&cell, &is_inside) in cells.iter().zip(&is_inside) {
            for &(digit, is_present) in &present {
                if let Some(is_here) = self.in_cell.get(cell.into(), digit) {
                    self.formula.at_least_one([!is_here, !is_inside, is_present]);
                    self.formula.at_least_one([!is_here, is_inside, !is_present]);
                }
            }
        }
        let chosen = sets::one_of(self.formula, &present, sets);
        let lengths: Vec<_> = sets.iter().map(|set| set.len() as i32).zip(chosen).collect();
        (is_inside, Integer::by_cases(self.formula, &lengths))
    }

    pub(super) fn skyscraper(&mut self, cells: &[u16], visible: i32) {
        let heights: Vec<_> = cells.iter().map(|&cell| self.number(cell)).collect();
        let mut seen = Vec::new();
        for (place, height) in heights.iter().enumerate() {
            let count = Integer::new(self.formula, [0, 1]);
            let is_seen = count.at_least(1);
            for nearer in &heights[..place] {
                nearer.less_than(self.formula, height, is_seen);
            }
            for digit in 1..=cells.len() as i32 {
                let hiding = heights[..place].iter().map(|nearer| nearer.at_least(digit + 1));
                self.formula.at_least_one(hiding.chain([is_seen, !height.at_least(digit)]));
            }
            seen.push(count);
        }
        Integer::add_up(self.formula, &seen, visible);
    }
}
