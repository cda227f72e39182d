//! A puzzle's rules in the form that the search works with. Its buffers serve puzzle after puzzle.

use std::ops::Range;

use sudex_board::Shape;

use crate::cell_set::CellSet;
use crate::combinations::Combinations;
use crate::rule::{HEAVIEST, Kind, PairTable, Rule, Shadow, Term};

#[derive(Debug)]
pub(crate) struct Model {
    pub(crate) size: usize,
    pub(crate) combinations: &'static Combinations,
    /// For each cell, those that cannot hold the same digit.
    peers: Vec<CellSet>,
    /// The cells of each unit: the shape's own, and then any groups that are as large.
    pub(crate) units: Vec<CellSet>,
    pub(crate) rules: Vec<Rule>,
    /// Whether some constraint can be seen, without any search, never to hold.
    pub(crate) is_impossible: bool,
    /// What the rules point into.
    pub(crate) cells: Vec<u8>,
    pub(crate) tables: Vec<PairTable>,
    pub(crate) terms: Vec<Term>,
    pub(crate) shadows: Vec<Shadow>,
    /// The latest shape without its constraints, and its peers, since the next is usually the same.
    base: Option<(Shape, Vec<CellSet>)>,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            size: 0,
            combinations: Combinations::of(0),
            peers: Vec::new(),
            units: Vec::new(),
            rules: Vec::new(),
            is_impossible: false,
            cells: Vec::new(),
            tables: Vec::new(),
            terms: Vec::new(),
            shadows: Vec::new(),
            base: None,
        }
    }
}

impl Model {
    /// Leaves only the rules of a shape's units.
    pub(crate) fn reset(&mut self, shape: &Shape) {
        let units = shape.without_constraints();
        let base = self.base.take().filter(|(known, _)| *known == units);
        self.size = shape.size();
        self.combinations = Combinations::of(self.size);
        self.is_impossible = false;
        self.tables.clear();
        self.terms.clear();
        self.shadows.clear();

        let kept = if base.is_some() { shape.units().len() } else { 0 };
        self.units.truncate(kept);
        self.cells.truncate(kept * self.size);
        self.rules.truncate(kept);
        self.rules.iter_mut().for_each(|rule| rule.shadows = 0..0);
        match &base {
            Some((_, peers)) => self.peers.copy_from_slice(peers),
            None => {
                self.peers = vec![CellSet::EMPTY; shape.cell_count()];
                shape.units().for_each(|unit| self.add_unit(unit));
            }
        }
        self.base = base.or_else(|| Some((units, self.peers.clone())));
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.size * self.size
    }

    /// What the digits of a unit add up to.
    pub(crate) fn unit_total(&self) -> i32 {
        (self.size * (self.size + 1) / 2) as i32
    }

    #[inline]
    pub(crate) fn peers(&self, cell: u8) -> CellSet {
        self.peers[usize::from(cell)]
    }

    /// Notes that the digits of some cells differ. It is for a rule to see that they do.
    pub(crate) fn note_distinct(&mut self, cells: &[u16]) {
        let set = CellSet::of(cells);
        self.is_impossible |= cells.len() > self.size || set.len() < cells.len();
        for &cell in cells {
            self.peers[usize::from(cell)] |= set - CellSet::only(cell as u8);
        }
    }

    /// Adds some cells that hold every digit once.
    pub(crate) fn add_unit(&mut self, cells: &[u16]) {
        self.note_distinct(cells);
        self.units.push(CellSet::of(cells));
        self.add(Kind::Unit, cells);
    }

    /// Adds a rule on these cells, in this order.
    pub(crate) fn add(&mut self, kind: Kind, cells: &[u16]) {
        let list = self.list(cells.iter().map(|&cell| cell as u8));
        self.push(kind, list, CellSet::of(cells));
    }

    /// Adds a cage, whose cells are known to differ.
    pub(crate) fn add_cage(&mut self, cells: CellSet, total: i32) {
        let list = self.list(cells.iter());
        self.push(Kind::Cage(self.combinations.totalling(list.len(), total).into()), list, cells);
    }

    /// Adds a rule that a cell's digit is in none of these others.
    pub(crate) fn add_sight(&mut self, cell: u8, others: CellSet) {
        let list = self.list([cell].into_iter().chain(others.iter()));
        self.push(Kind::Sight, list, CellSet::only(cell));
    }

    /// Adds a relation between two cells, which are not the same.
    pub(crate) fn add_pair(&mut self, [first, second]: [u8; 2], table: PairTable) {
        let differ = self.peers(first).contains(second);
        self.tables.push(if differ { table.without_repeats() } else { table });
        self.add(Kind::Pair(self.tables.len() - 1), &[first.into(), second.into()]);
    }

    /// Adds a sum, from the cells of each weight. Their peers should be known by now.
    pub(crate) fn add_sum(&mut self, parts: &[(CellSet, i32)], total: i32) {
        let weighted =
            |&(cells, weight): &(CellSet, i32)| self.groups(cells).map(move |it| (it, weight));
        let groups: Vec<_> = parts.iter().flat_map(weighted).collect();
        let scope = groups.iter().fold(CellSet::EMPTY, |scope, &(cells, _)| scope | cells);
        let cells =
            || groups.iter().flat_map(|&(cells, weight)| cells.iter().map(move |it| (it, weight)));
        if let [(cells, sign @ (1 | -1))] = groups[..] {
            return self.add_cage(cells, sign * total);
        } else if groups.is_empty() {
            return self.is_impossible |= total != 0;
        } else if let [(a, a_weight), (b, b_weight)] = cells().take(3).collect::<Vec<_>>()[..] {
            let fits = |a: u8, b: u8| a_weight * i32::from(a) + b_weight * i32::from(b) == total;
            return self.add_pair([a, b], PairTable::new(self.size, fits));
        }
        let kind = if cells().map(|(_, weight)| weight.abs()).sum::<i32>() > HEAVIEST {
            Kind::HeavySum { weights: cells().map(|(_, weight)| weight).collect(), total }
        } else {
            let first = self.terms.len();
            self.terms
                .extend(groups.iter().map(|&(cells, weight)| Term { length: cells.len(), weight }));
            Kind::Sum { terms: first..self.terms.len(), total }
        };
        let list = self.list(cells().map(|(cell, _)| cell));
        self.push(kind, list, scope);
    }

    /// Shares some cells out, greedily, among few groups within each of which the digits differ.
    pub(crate) fn groups(&self, mut cells: CellSet) -> impl Iterator<Item = CellSet> {
        std::iter::from_fn(move || {
            let mut group = CellSet::EMPTY;
            let mut rivals = cells;
            // More cells than digits cannot all differ, as the search will find.
            for _ in 0..self.size {
                let best = rivals.iter().max_by_key(|&cell| (self.peers(cell) & rivals).len());
                let Some(cell) = best else { break };
                group |= CellSet::only(cell);
                rivals = rivals & self.peers(cell);
            }
            cells = cells - group;
            (!group.is_empty()).then_some(group)
        })
    }

    /// Keeps a list of cells, and returns where.
    pub(crate) fn list(&mut self, cells: impl Iterator<Item = u8>) -> Range<usize> {
        let start = self.cells.len();
        self.cells.extend(cells);
        start..self.cells.len()
    }

    fn push(&mut self, kind: Kind, cells: Range<usize>, scope: CellSet) {
        self.rules.push(Rule { kind, cells, scope, shadows: 0..0 });
    }
}
