//! What choosing each option rules out, as numbers of matrix rows.
//!
//! There is a row for each primary item, then one for each secondary item, and these hold the
//! item's options. Then there is a row for each colour of each item, which holds the options that
//! do *not* agree with that colour. Either way, a chosen option kills the rows of its entries.

use std::collections::HashMap;

use sudex_cover::{Bounds, Problem};

use crate::line::Line;

#[derive(Clone, Debug)]
pub(crate) struct Conflicts {
    /// The bounds of each primary item, by row.
    pub bounds: Vec<Bounds>,
    /// Each colour's row, with the row of its item.
    colour_rows: Vec<(u32, u32)>,
    pub row_count: usize,
    /// The rows of all options, one option after another, primary items first.
    rows: Vec<u32>,
    pub options: Vec<OptionRows>,
}

/// An option.
#[derive(Clone, Copy, Debug)]
pub(crate) struct OptionRows {
    /// Its index in the problem.
    pub id: u32,
    /// The number of its primary items.
    pub primaries: u32,
    start: u32,
    end: u32,
}

impl Conflicts {
    pub(crate) fn new(problem: &Problem) -> Self {
        let mut item_rows = vec![0; problem.items().len()];
        for (row, item) in (0..).zip(problem.primary_items().chain(problem.secondary_items())) {
            item_rows[item.index()] = row;
        }
        let bounds: Vec<_> = problem.items().filter_map(|item| problem.bounds(item)).collect();
        let mut rows = Vec::with_capacity(problem.entry_count());
        let mut options = Vec::new();
        let mut colour_rows = Vec::new();
        let mut known_colours = HashMap::new();
        for option in problem.options() {
            let start = rows.len();
            rows.extend(problem.entries(option).iter().map(|entry| {
                let item_row = item_rows[entry.item.index()];
                if entry.colour.is_none() {
                    return item_row;
                }
                *known_colours.entry(*entry).or_insert_with(|| {
                    let row = (item_rows.len() + colour_rows.len()) as u32;
                    colour_rows.push((row, item_row));
                    row
                })
            }));
            rows[start..].sort_unstable();
            options.push(OptionRows {
                id: option.index() as u32,
                primaries: rows[start..].partition_point(|&row| row < bounds.len() as u32) as u32,
                start: start as u32,
                end: rows.len() as u32,
            });
        }
        Self { row_count: item_rows.len() + colour_rows.len(), bounds, colour_rows, rows, options }
    }

    /// Completes a table in which each row has just the options that list it. So far a colour's
    /// row holds the options that have the colour, and its item's row lacks them.
    pub(crate) fn resolve_colours(&self, table: &mut [Line], width: usize) {
        let mut toggle = |row: u32, other: u32| {
            for index in 0..width {
                let other = table[other as usize * width + index];
                let line = &mut table[row as usize * width + index];
                line.0.iter_mut().zip(other.0).for_each(|(word, other)| *word ^= other);
            }
        };
        self.colour_rows.iter().for_each(|&(colour, item)| toggle(item, colour));
        self.colour_rows.iter().for_each(|&(colour, item)| toggle(colour, item));
    }

    /// The rows of an option's entries, primary items first.
    #[inline(always)]
    pub(crate) fn rows(&self, rule: OptionRows) -> &[u32] {
        &self.rows[rule.start as usize..rule.end as usize]
    }

    /// The rows of an option's primary items, and its other rows.
    #[inline(always)]
    pub(crate) fn split_rows(&self, rule: OptionRows) -> (&[u32], &[u32]) {
        self.rows(rule).split_at(rule.primaries as usize)
    }
}
