//! Rules that follow from the stated ones, and that make a sweep deduce more.
//!
//! Every unit of a 9x9 grid totals 45. Take away the cages that lie within some units, and the cells
//! that are left have a known total too: killer solvers call them innies. Take away the cages that
//! stick out as well, and so have the outies.

use std::collections::HashSet;

use crate::cell_set::CellSet;
use crate::model::Model;
use crate::rule::{Kind, Rule, Shadow};

/// A wider sum is kept if it has at most so many cells, in so many groups whose digits differ. Longer
/// ones cut the search of hard killers by less than they add to each sweep.
const MOST_CELLS: usize = 6;
const MOST_GROUPS: usize = 3;
/// The boxes in the largest cluster.
const MOST_BOXES: usize = 3;
/// Merging takes time in the cube of the sums, so it looks at no more than this many. It keeps the
/// tightest few of each kind.
const MOST_MERGED: usize = 24;
const KEPT_MERGERS: usize = 2;

/// The digits in `plus`, less those in `minus`, make `total`. The two sets share no cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Equation {
    pub(crate) plus: CellSet,
    pub(crate) minus: CellSet,
    pub(crate) total: i32,
}

impl Equation {
    pub(crate) fn total(cells: CellSet, total: i32) -> Self {
        Self { plus: cells, minus: CellSet::EMPTY, total }
    }

    fn cells(self) -> CellSet {
        self.plus | self.minus
    }

    fn add_to(self, model: &mut Model) {
        model.add_sum(&[(self.plus, 1), (self.minus, -1)], self.total);
    }

    fn negated(self) -> Self {
        Self { plus: self.minus, minus: self.plus, total: -self.total }
    }

    /// This less another, unless a cell would then count twice.
    fn less(self, other: Self) -> Option<Self> {
        let is_plain = !self.plus.meets(other.minus) && !self.minus.meets(other.plus);
        is_plain.then(|| Self {
            plus: (self.plus - other.plus) | (other.minus - self.minus),
            minus: (self.minus - other.minus) | (other.plus - self.plus),
            total: self.total - other.total,
        })
    }

    /// Takes away each of `others` in turn whose result is `better` than what there was.
    fn reduced(self, others: &[Self], better: impl Fn(Self, Self) -> bool) -> Self {
        others.iter().fold(self, |rest, &other| match other.cells().meets(rest.cells()) {
            true => rest.less(other).filter(|&next| better(next, rest)).unwrap_or(rest),
            false => rest,
        })
    }
}

/// Adds the innies of single units, which are cheap to find and make cages. They settle nearly every
/// killer that is set for people without a guess.
pub(crate) fn add_innies(model: &mut Model, stated: &[Equation]) {
    for unit in 0..model.units.len() {
        let mut cells = model.units[unit];
        let mut total = model.unit_total();
        for equation in stated {
            if equation.plus.is_within(cells) && equation.minus.is_empty() {
                cells = cells - equation.plus;
                total -= equation.total;
            }
        }
        if cells != model.units[unit] {
            model.add_cage(cells, total);
        }
    }
}

/// Adds the short sums that follow from runs of rows or columns, and from clusters of boxes.
pub(crate) fn add_wider_sums(model: &mut Model, stated: &[Equation]) {
    if stated.is_empty() {
        return;
    }
    let totals = model.units.iter().map(|&unit| Equation::total(unit, model.unit_total()));
    let units: Vec<_> = totals.flat_map(|unit| [unit, unit.negated()]).collect();
    let is_shorter = |next: Equation, rest: Equation| next.cells().len() < rest.cells().len();
    let mut known: HashSet<_> = model.rules.iter().map(|rule| rule.scope).collect();
    for cells in regions(model) {
        let whole = Equation::total(cells, (cells.len() / model.size) as i32 * model.unit_total());
        let innies = whole.reduced(stated, |next, rest| {
            next.cells().is_within(rest.plus) && next.minus.is_empty()
        });
        let outies = whole.reduced(stated, |next, rest| next.plus.len() < rest.plus.len());
        let shortest = whole.reduced(stated, is_shorter);
        for sum in [innies, outies, shortest] {
            // Most of a unit is better stated as the rest of it.
            let sum = sum.reduced(&units, is_shorter);
            let groups = || model.groups(sum.plus).count() + model.groups(sum.minus).count();
            if sum.cells().len() <= MOST_CELLS
                && groups() <= MOST_GROUPS
                && known.insert(sum.cells())
            {
                sum.add_to(model);
            }
        }
    }
}

/// Adds up sums that are all high, or all low. Together they can crowd a unit as none does alone.
pub(crate) fn add_merged_sums(model: &mut Model, stated: &[Equation]) {
    let is_spread = |sum: &&Equation| sum.minus.is_empty() && model.groups(sum.plus).count() > 1;
    let sums: Vec<_> = stated.iter().filter(is_spread).take(MOST_MERGED).copied().collect();
    for is_high in [false, true] {
        let slack = |sum: &Equation| slack(model, *sum, is_high);
        let mut tightest: Vec<Equation> = Vec::new();
        for &first in &sums {
            let grow = |sum: &Equation| {
                let apart = sums.iter().filter(|other| !other.plus.meets(sum.plus));
                apart.filter_map(|other| sum.less(other.negated())).min_by_key(slack)
            };
            let best = std::iter::successors(Some(first), grow).min_by_key(slack);
            let is_new =
                |sum: &Equation| tightest.iter().chain(&sums).all(|it| it.plus != sum.plus);
            tightest.extend(best.filter(is_new));
        }
        tightest.sort_by_key(slack);
        for sum in tightest.into_iter().take(KEPT_MERGERS) {
            sum.add_to(model);
        }
    }
}

/// How far a total is from the greatest, or the least, that the rows, columns or boxes allow.
fn slack(model: &Model, sum: Equation, is_high: bool) -> i32 {
    let triangle = |unit: &CellSet| {
        let cells = (*unit & sum.plus).len();
        (cells * (cells + 1) / 2) as i32
    };
    let families = model.units.chunks(model.size).take(3);
    let least = families.map(|units| units.iter().map(triangle).sum()).fold(0, i32::max);
    let greatest = (sum.plus.len() * (model.size + 1)) as i32 - least;
    if is_high { greatest - sum.total } else { sum.total - least }
}

/// Unions of units that share no cell.
fn regions(model: &Model) -> Vec<CellSet> {
    let size = model.size;
    let (lines, boxes) = model.units[..3 * size].split_at(2 * size);
    let mut regions = model.units[3 * size..].to_vec();
    for parallel in lines.chunks(size) {
        for first in 0..size {
            let mut cells = CellSet::EMPTY;
            for &line in &parallel[first..] {
                cells |= line;
                regions.push(cells);
            }
        }
    }
    let mut clusters = boxes.to_vec();
    for _ in 0..MOST_BOXES {
        regions.extend(&clusters);
        let mut larger = Vec::new();
        for &cluster in &clusters {
            let border = neighbours(cluster, size) - cluster;
            for &next in boxes.iter().filter(|next| next.meets(border)) {
                if !larger.contains(&(cluster | next)) {
                    larger.push(cluster | next);
                }
            }
        }
        clusters = larger;
    }
    regions
}

/// The cells that share an edge with any of these.
fn neighbours(cells: CellSet, size: usize) -> CellSet {
    let around = |cell: u8| {
        let (row, column) = (usize::from(cell) / size, usize::from(cell) % size);
        let rows = [row.saturating_sub(1), (row + 1).min(size - 1)].map(|row| row * size + column);
        let columns =
            [column.saturating_sub(1), (column + 1).min(size - 1)].map(|it| row * size + it);
        rows.into_iter().chain(columns).map(|cell| cell as u8)
    };
    cells.iter().flat_map(around).collect()
}

/// Gives [shadows](Shadow) to the rules that can tell which digits they need.
pub(crate) fn add_shadows(model: &mut Model) {
    for index in 0..model.rules.len() {
        let Rule { kind, scope, shadows, .. } = model.rules[index].clone();
        if !shadows.is_empty() || !matches!(kind, Kind::Unit | Kind::Cage(_) | Kind::Quadruple(_)) {
            continue;
        }
        let first = model.shadows.len();
        for (seen, outside) in views(model, scope) {
            let is_rest_of_unit = model.units.contains(&(seen | outside));
            let outside = model.list(outside.iter());
            let unseen = model.list((scope - seen).iter());
            model.shadows.push(Shadow { outside, unseen, is_rest_of_unit });
        }
        model.rules[index].shadows = first..model.shadows.len();
    }
}

/// Each part of `cells`, of two or more, that is what some other cells see of them, with those others.
/// What is left of a unit comes whole, even if some of it sees more.
fn views(model: &Model, cells: CellSet) -> Vec<(CellSet, CellSet)> {
    let crossing =
        model.units.iter().filter(|&&unit| unit != cells && (unit & cells).has_several());
    let mut views: Vec<_> = crossing.map(|&unit| (unit & cells, unit - cells)).collect();
    let of_units = views.len();
    let mut once = CellSet::EMPTY;
    let mut twice = CellSet::EMPTY;
    for cell in cells.iter() {
        twice |= once & model.peers(cell);
        once |= model.peers(cell);
    }
    for cell in (twice - cells).iter() {
        let seen = model.peers(cell) & cells;
        if views[..of_units].iter().any(|&(known, rest)| known == seen && rest.contains(cell)) {
            continue;
        }
        match views[of_units..].iter_mut().find(|(known, _)| *known == seen) {
            Some((_, outside)) => *outside |= CellSet::only(cell),
            None => views.push((seen, CellSet::only(cell))),
        }
    }
    views
}
