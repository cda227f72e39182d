//! A problem as a graph of options and points.

use std::collections::HashMap;

use sudex_cover::{Bounds, Entry, Problem};

/// The *points* of a problem are its items, and then each item in each colour that it takes. An
/// option holds points, and a coloured point belongs to its item.
///
/// The methods that take a meter charge it a step for each entry that they look at.
#[derive(Debug)]
pub struct Graph {
    /// By item.
    pub(crate) bounds: Vec<Option<Bounds>>,
    /// The item of each point.
    pub(crate) items: Vec<u32>,
    /// The points of all options, one option after another.
    points: Vec<u32>,
    /// Where each option starts in `points`, and then the total.
    starts: Vec<u32>,
}

impl Graph {
    /// Takes time and memory in proportion to the entries.
    pub fn new(problem: &Problem) -> Self {
        let mut items: Vec<_> = (0..problem.items().len() as u32).collect();
        let mut coloured = HashMap::new();
        let mut point = |entry: &Entry| match entry.colour {
            None => entry.item.index() as u32,
            Some(_) => *coloured.entry(*entry).or_insert_with(|| {
                items.push(entry.item.index() as u32);
                items.len() as u32 - 1
            }),
        };
        let mut points = Vec::with_capacity(problem.entry_count());
        let mut starts = vec![0];
        for option in problem.options() {
            points.extend(problem.entries(option).iter().map(&mut point));
            starts.push(points.len() as u32);
        }
        let bounds = problem.items().map(|item| problem.bounds(item)).collect();
        Self { bounds, items, points, starts }
    }

    pub(crate) fn option_count(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub(crate) fn points_of(&self, option: usize) -> &[u32] {
        &self.points[self.starts[option] as usize..self.starts[option + 1] as usize]
    }

    /// The steps of one pass over the graph.
    pub(crate) fn size(&self) -> u64 {
        (self.points.len() + 2 * self.starts.len() + 8 * self.items.len()) as u64
    }
}
