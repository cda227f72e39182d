//! The best prices for a node, by the dual simplex method on its linear programme.
//!
//! Each item is a row: the options that hold it, less a *slack* that lies within the item's bounds,
//! add up to zero. Every variable has two bounds, so any basis becomes dual feasible once each other
//! variable sits at the bound that its reduced cost favours. A node therefore starts from whichever
//! basis the last one left, and as a rule needs a few pivots.
//!
//! Nothing here is trusted. Only the prices are passed on, and any prices give a true bound.

use std::sync::Arc;

use sudex_cover::SeededRng;

use crate::Matrix;

/// The inverse of the basis is dense, so its memory and each pivot grow with the square of this.
pub(crate) const MOST_ITEMS: usize = 1024;
/// A solve ends after this many pivots for each row, or this much work.
const MOST_PIVOTS_PER_ROW: usize = 20;
const MOST_WORK: u64 = 1 << 30;
/// A value this near a bound is within it, and a smaller entry is not pivoted on.
const TOLERANCE: f64 = 1e-7;
/// Costs are lowered by up to this share of their mean, since ties would stall the method.
const PERTURBATION: f64 = 1e-7;
const NOT_BASIC: u32 = u32::MAX;

/// The variables are the options, and then a slack for each item.
#[derive(Clone, Debug)]
pub(crate) struct Simplex {
    options: usize,
    items: usize,
    /// The mean cost, which is the unit of all costs here.
    unit: f64,
    costs: Arc<[f64]>,
    /// The variable of each row, and the row of each variable.
    basis: Vec<u32>,
    rows: Vec<u32>,
    /// The inverse of the basis, row by row.
    inverse: Vec<f64>,
    /// The squared length of each of its rows: the weights of the steepest edge.
    lengths: Vec<f64>,
    /// By row: the value of the basic variable, and its bounds.
    values: Vec<f64>,
    ranges: Vec<[f64; 2]>,
    /// By item.
    prices: Vec<f64>,
    /// The variables outside the basis that have room to move.
    movable: Vec<Variable>,
    objective: f64,
    work: u64,
}

#[derive(Clone, Copy, Debug)]
struct Variable {
    index: u32,
    is_at_upper: bool,
    range: [f64; 2],
    reduced: f64,
    /// Its entry in the pivot row.
    entry: f64,
}

impl Variable {
    fn value(&self) -> f64 {
        self.range[usize::from(self.is_at_upper)]
    }

    /// How its value changes if it goes to its other bound.
    fn span(&self) -> f64 {
        self.range[usize::from(!self.is_at_upper)] - self.value()
    }
}

impl Simplex {
    /// `None` if the problem has too many items.
    pub(crate) fn new(matrix: &Matrix) -> Option<Self> {
        let items = matrix.has_programme().then_some(matrix.bounds.len())?;
        let options = matrix.costs.len();
        let unit = (matrix.costs.iter().sum::<u64>() as f64 + 1.0) / (options + 1) as f64;
        let rng = &mut SeededRng::new(0, 0);
        let mut perturbed = |&cost: &u64| {
            cost as f64 / unit - PERTURBATION * rng.below(1 << 20) as f64 / f64::from(1 << 20)
        };
        let costs = matrix.costs.iter().map(&mut perturbed);
        let mut simplex = Self {
            options,
            items,
            unit,
            costs: costs.chain(std::iter::repeat_n(0.0, items)).collect(),
            basis: Vec::new(),
            rows: Vec::new(),
            inverse: Vec::new(),
            lengths: Vec::new(),
            values: Vec::new(),
            ranges: Vec::new(),
            prices: Vec::new(),
            movable: Vec::new(),
            objective: 0.0,
            work: 0,
        };
        simplex.start_from_slacks();
        Some(simplex)
    }

    /// Seeks the best prices for the `live` options, where `demand` says how few and
    /// how many of them may hold an item. It stops once the bound has passed `limit`, and returns
    /// the work that it did.
    pub(crate) fn solve(
        &mut self,
        matrix: &Matrix,
        live: impl Iterator<Item = u32>,
        demand: impl Fn(u32) -> [u32; 2],
        limit: u64,
    ) -> u64 {
        self.work = 0;
        self.load(matrix, live, demand);
        let enough = (limit as f64 + 0.5) / self.unit;
        for _ in 0..MOST_PIVOTS_PER_ROW * self.items {
            let goes_on = self.objective < enough && self.work < MOST_WORK;
            let Some(row) = self.leaving_row().filter(|_| goes_on) else { break };
            self.pivot(matrix, row, enough);
        }
        self.work
    }

    pub(crate) fn price(&self, item: u32) -> f64 {
        self.prices[item as usize] * self.unit
    }

    /// An option's value in the programme, if it is basic. Otherwise that is 0 or 1.
    pub(crate) fn basic_value(&self, option: u32) -> Option<f64> {
        self.values.get(self.rows[option as usize] as usize).copied()
    }

    fn start_from_slacks(&mut self) {
        let Self { options, items, .. } = *self;
        self.basis = (options as u32..).take(items).collect();
        self.rows = std::iter::repeat_n(NOT_BASIC, options).chain(0..items as u32).collect();
        self.inverse = vec![0.0; items * items];
        self.inverse.iter_mut().step_by(items + 1).for_each(|entry| *entry = -1.0);
        self.lengths = vec![1.0; items];
        self.prices = vec![0.0; items];
    }

    /// The product of a variable's column with a vector by item.
    #[inline]
    fn dot(&self, matrix: &Matrix, variable: u32, vector: &[f64]) -> f64 {
        match (variable as usize).checked_sub(self.options) {
            Some(item) => -vector[item],
            None => matrix.constraints[variable].iter().map(|&item| vector[item as usize]).sum(),
        }
    }

    /// Adds a multiple of a variable's column to a vector by item.
    fn add(&self, matrix: &Matrix, variable: u32, times: f64, vector: &mut [f64]) {
        match (variable as usize).checked_sub(self.options) {
            Some(item) => vector[item] -= times,
            None => {
                matrix.constraints[variable].iter().for_each(|&it| vector[it as usize] += times)
            }
        }
    }

    /// Works out the prices of the basis, or starts afresh if rounding has spoilt its inverse.
    fn reprice(&mut self, matrix: &Matrix) {
        self.prices.fill(0.0);
        for (row, &variable) in self.inverse.chunks(self.items.max(1)).zip(&self.basis) {
            add_multiple(&mut self.prices, self.costs[variable as usize], row);
        }
        let is_priced = |&variable: &u32| {
            let cost = self.costs[variable as usize];
            (cost - self.dot(matrix, variable, &self.prices)).abs() < TOLERANCE * (1.0 + cost)
        };
        if !self.basis.iter().all(is_priced) {
            self.start_from_slacks();
        }
    }

    fn load(
        &mut self,
        matrix: &Matrix,
        live: impl Iterator<Item = u32>,
        demand: impl Fn(u32) -> [u32; 2],
    ) {
        self.reprice(matrix);
        self.movable.clear();
        self.ranges.clear();
        self.ranges.resize(self.items, [0.0; 2]);
        self.objective = 0.0;
        let mut covered = vec![0.0; self.items];
        let slacks = (self.options as u32..).zip((0..self.items as u32).map(demand));
        for (index, range) in live.map(|option| (option, [0, 1])).chain(slacks) {
            let range = range.map(f64::from);
            if let Some(basic) = self.ranges.get_mut(self.rows[index as usize] as usize) {
                *basic = range;
                continue;
            }
            let reduced = self.costs[index as usize] - self.dot(matrix, index, &self.prices);
            let variable =
                Variable { index, is_at_upper: reduced < 0.0, range, reduced, entry: 0.0 };
            if variable.value() > 0.0 {
                self.add(matrix, index, variable.value(), &mut covered);
                self.objective += reduced * variable.value();
            }
            self.movable.extend((range[0] < range[1]).then_some(variable));
        }
        self.values.clear();
        self.values.resize(self.items, 0.0);
        self.offset(&covered);
        self.work += (4 * self.movable.len() + self.inverse.len() / 4) as u64;
    }

    /// Moves the basic variables so that they make up for a change in what the others cover.
    fn offset(&mut self, change: &[f64]) {
        let changed: Vec<_> = (0..self.items).filter(|&item| change[item] != 0.0).collect();
        for (value, row) in self.values.iter_mut().zip(self.inverse.chunks(self.items.max(1))) {
            *value -= changed.iter().map(|&item| row[item] * change[item]).sum::<f64>();
        }
    }

    /// How far a basic variable is above its range, or below it if negative.
    fn excess(&self, row: usize) -> f64 {
        let [lower, upper] = self.ranges[row];
        self.values[row] - self.values[row].min(upper).max(lower)
    }

    fn leaving_row(&self) -> Option<usize> {
        let merit = |row: usize| self.excess(row) * self.excess(row) / self.lengths[row];
        let infeasible = (0..self.items).filter(|&row| self.excess(row).abs() > TOLERANCE);
        infeasible.max_by(|&a, &b| merit(a).total_cmp(&merit(b)))
    }

    /// Moves the prices along a row of the inverse for as long as the bound rises, or until it is
    /// `enough`. Variables whose reduced cost changes sign on the way go to their other bound, and
    /// the last of them takes the row.
    fn pivot(&mut self, matrix: &Matrix, row: usize, enough: f64) {
        let excess = self.excess(row);
        let direction: Vec<_> = self.inverse[row * self.items..][..self.items]
            .iter()
            .map(|it| it * excess.signum())
            .collect();
        let mut breakpoints = self.breakpoints(matrix, &direction);
        let mut slope = excess.abs();
        let mut step = 0.0;
        let mut flipped = vec![0.0; self.items];
        let entering = loop {
            let Some((next, place)) = take_first(&mut breakpoints, &self.movable) else {
                // The programme has no solution, and the bound rises without end.
                add_multiple(
                    &mut self.prices,
                    step + (2.0 * enough - self.objective) / slope,
                    &direction,
                );
                self.objective = f64::INFINITY;
                return;
            };
            self.objective += slope * (next - step);
            step = next;
            let variable = self.movable[place];
            slope -= variable.entry * variable.span();
            if slope <= TOLERANCE {
                break place;
            }
            self.add(matrix, variable.index, variable.span(), &mut flipped);
            self.movable[place].is_at_upper ^= true;
            self.work += breakpoints.len() as u64 / 2;
        };
        self.offset(&flipped);
        add_multiple(&mut self.prices, step, &direction);
        self.movable.iter_mut().for_each(|it| it.reduced -= step * it.entry);

        let entering = self.movable.swap_remove(entering);
        let index = self.basis[row];
        let reduced = -step * excess.signum();
        let range = self.ranges[row];
        let leaving = Variable { index, is_at_upper: excess > 0.0, range, reduced, entry: 0.0 };
        self.movable.extend((range[0] < range[1]).then_some(leaving));
        self.exchange(matrix, row, leaving, entering);
    }

    /// The step along a direction at which each reduced cost would change sign, and whose it is.
    fn breakpoints(&mut self, matrix: &Matrix, direction: &[f64]) -> Vec<(f64, usize)> {
        let mut breakpoints = Vec::new();
        for place in 0..self.movable.len() {
            let entry = self.dot(matrix, self.movable[place].index, direction);
            let variable = &mut self.movable[place];
            variable.entry = entry;
            if (if variable.is_at_upper { -entry } else { entry }) > TOLERANCE {
                breakpoints.push(((variable.reduced / entry).max(0.0), place));
            }
        }
        self.work += (self.movable.len() * (4 + matrix.mean_length())) as u64;
        breakpoints
    }

    fn exchange(&mut self, matrix: &Matrix, row: usize, leaving: Variable, entering: Variable) {
        let items = self.items;
        let column: Vec<_> =
            self.inverse.chunks(items).map(|it| self.dot(matrix, entering.index, it)).collect();
        let change = (self.values[row] - leaving.value()) / column[row];
        add_multiple(&mut self.values, -change, &column);
        self.values[row] = entering.value() + change;
        self.ranges[row] = entering.range;
        self.basis[row] = entering.index;
        self.rows[leaving.index as usize] = NOT_BASIC;
        self.rows[entering.index as usize] = row as u32;

        let pivot_row: Vec<_> =
            self.inverse[row * items..][..items].iter().map(|it| it / column[row]).collect();
        for (other, entries) in self.inverse.chunks_mut(items).enumerate() {
            if other == row {
                entries.copy_from_slice(&pivot_row);
            } else if column[other].abs() > TOLERANCE * TOLERANCE {
                add_multiple(entries, -column[other], &pivot_row);
            } else {
                continue;
            }
            self.lengths[other] = squared_length(entries);
            self.work += items as u64 / 2;
        }
    }
}

/// Removes the earliest breakpoint. Of two that tie, the larger entry is the safer pivot.
fn take_first(breakpoints: &mut Vec<(f64, usize)>, movable: &[Variable]) -> Option<(f64, usize)> {
    let size = |place: usize| movable[place].entry.abs();
    let earlier = |a: &(f64, usize), b: &(f64, usize)| {
        a.0.total_cmp(&b.0).then_with(|| size(b.1).total_cmp(&size(a.1)))
    };
    let first =
        (0..breakpoints.len()).min_by(|&a, &b| earlier(&breakpoints[a], &breakpoints[b]))?;
    Some(breakpoints.swap_remove(first))
}

fn add_multiple(sum: &mut [f64], times: f64, addend: &[f64]) {
    if times != 0.0 {
        sum.iter_mut().zip(addend).for_each(|(sum, addend)| *sum += times * addend);
    }
}

/// Several sums side by side let the compiler use vectors.
fn squared_length(vector: &[f64]) -> f64 {
    let mut sums = [0.0; 8];
    let (chunks, rest) = vector.as_chunks::<8>();
    for chunk in chunks {
        sums.iter_mut().zip(chunk).for_each(|(sum, entry)| *sum += entry * entry);
    }
    sums.iter().sum::<f64>() + rest.iter().map(|entry| entry * entry).sum::<f64>()
}

/// Prices for the items of a problem, whose bound on its cost is the best that any have. They are
/// all zero if it has over 1,024 items.
pub fn best_prices(matrix: &Matrix, limit: u64) -> Vec<f64> {
    let items = 0..matrix.bounds.len() as u32;
    let Some(mut simplex) = Simplex::new(matrix) else { return items.map(|_| 0.0).collect() };
    let demand = |item: u32| {
        let bounds = matrix.bounds[item as usize];
        [bounds.lower, bounds.upper]
    };
    simplex.solve(matrix, 0..matrix.costs.len() as u32, demand, limit);
    items.map(|item| simplex.price(item)).collect()
}
