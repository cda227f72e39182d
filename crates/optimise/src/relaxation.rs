//! A lower bound on the cost of completing a partial solution, by Lagrangian relaxation.
//!
//! Give each item a *price*, and call an option's cost less the prices of its items its *reduced
//! cost*. A solution costs the prices of all that it covers, plus its reduced costs. So none costs
//! less than the prices of what must be covered, plus all the negative reduced costs; and an option
//! whose reduced cost would lift that past the limit is of no use.
//!
//! Any prices give a true bound. Good ones are sought in floating point, by subgradient steps with
//! momentum, and the bound is then worked out in integers, so that rounding cannot prune a solution.

use crate::lists::Lists;
use crate::state::State;

/// Exact figures are in units of one over this.
const SCALE: i128 = 1 << 20;
/// Prices are at most this, so that no exact sum can overflow.
const MOST_PRICE: f64 = 1e20;

/// An item that some live option holds.
#[derive(Clone, Copy, Debug)]
struct Row {
    item: u32,
    /// How many live options must hold it, and how many may.
    need: u32,
    room: u32,
    price: f64,
    best_price: f64,
    direction: f64,
    /// Scratch: how many options of negative reduced cost hold it.
    covered: u32,
}

/// The relaxation of one node. Options are numbered by their place in `options`.
#[derive(Clone, Debug, Default)]
pub struct Relaxation {
    rows: Vec<Row>,
    /// For each item, its row; `u32::MAX` between uses.
    row_of: Vec<u32>,
    pub options: Vec<u32>,
    costs: Vec<f64>,
    rows_of_options: Lists<u32>,
    /// How often of late the option's reduced cost was negative: about its value in the linear
    /// programme.
    pub shares: Vec<f32>,
    /// The part of the gap between bound and limit that taking the option would use up.
    pub strains: Vec<f32>,
    /// The options for which that is more than all of it.
    pub useless: Vec<u32>,
}

impl Relaxation {
    /// Improves the items' `prices` in at most `steps` steps, and says whether a completion might
    /// still cost at most `limit`.
    pub fn admits(
        &mut self,
        state: &mut State<'_>,
        prices: &mut [f64],
        limit: u64,
        steps: u32,
    ) -> bool {
        self.gather(state, prices);
        let passes = self.ascend(limit as f64, steps) + 6;
        state.work +=
            u64::from(passes) * (self.rows_of_options.total() + 4 * self.rows.len()) as u64 / 2
                + 64;
        for row in &self.rows {
            prices[row.item as usize] = row.best_price;
            self.row_of[row.item as usize] = u32::MAX;
        }
        self.judge(state, limit)
    }

    fn gather(&mut self, state: &State<'_>, prices: &[f64]) {
        let Self { rows, row_of, options, costs, rows_of_options, .. } = self;
        let matrix = state.matrix;
        row_of.resize(prices.len(), u32::MAX);
        rows.clear();
        options.clear();
        costs.clear();
        rows_of_options.clear();
        for option in state.live_options() {
            options.push(option);
            costs.push(matrix.costs[option as usize] as f64);
            // Any number of options may share a coloured item, so it bounds nothing.
            let plain = matrix.secondaries[option].iter().filter(|held| held.agreeing.is_empty());
            let items = matrix.primaries[option].iter().copied().chain(plain.map(|held| held.item));
            rows_of_options.push(items.map(|item| {
                let row = &mut row_of[item as usize];
                if *row == u32::MAX {
                    *row = rows.len() as u32;
                    let need = state.need(item);
                    let price = prices[item as usize].min(if need == 0 { 0.0 } else { MOST_PRICE });
                    rows.push(Row {
                        item,
                        need,
                        room: 0,
                        price,
                        best_price: price,
                        direction: 0.0,
                        covered: 0,
                    });
                }
                let room = &mut rows[*row as usize].room;
                *room = state.room(item).min(*room + 1);
                *row
            }));
        }
        self.shares.clear();
        self.shares.resize(options.len(), 0.0);
    }

    /// Leaves the best prices that it finds in `best_price`, and returns the steps taken.
    fn ascend(&mut self, limit: f64, steps: u32) -> u32 {
        let (mut best, mut stalled) = (f64::NEG_INFINITY, 0);
        let (mut stride, fresh, over) = (1.0_f64, 0.5_f64, 0.02_f64);
        let patience = (steps / 8.0_f64 as u32).max(2);
        for step in 1..=steps {
            let bound = self.evaluate(2.0 / (step + 1) as f32);
            if bound > best {
                (best, stalled) = (bound, 0);
                self.rows.iter_mut().for_each(|row| row.best_price = row.price);
            } else if stalled == patience {
                (stride, stalled) = (stride / 2.0, 0);
            } else {
                stalled += 1;
            }
            let (mut norm, mut is_optimal) = (0.0, true);
            for row in &mut self.rows {
                let slope = f64::from(row.wanted()) - f64::from(row.covered);
                is_optimal &= slope == 0.0;
                row.direction = slope + (1.0 - fresh) * row.direction;
                norm += row.direction * row.direction;
            }
            if best > limit + 0.001 || is_optimal {
                return step;
            }
            let length = stride * (limit * (1.0 + over) + 1.0 - best) / norm.max(1.0);
            self.rows.iter_mut().for_each(|row| row.advance(length));
        }
        steps
    }

    /// The bound at the present prices. It counts for this much in the `shares`.
    fn evaluate(&mut self, weight: f32) -> f64 {
        let (rows, mut bound) = (&mut self.rows[..], 0.0);
        for row in rows.iter_mut() {
            row.covered = 0;
            bound += row.price * f64::from(row.wanted());
        }
        let options = self.rows_of_options.iter().zip(&self.costs).zip(&mut self.shares);
        for ((held, cost), share) in options {
            let reduced = cost - held.iter().map(|&row| rows[row as usize].price).sum::<f64>();
            *share *= 1.0 - weight;
            if reduced < 0.0 {
                bound += reduced;
                *share += weight;
                held.iter().for_each(|&row| rows[row as usize].covered += 1);
            }
        }
        bound
    }

    /// Works out the bound at the best prices exactly, and what follows from it.
    fn judge(&mut self, state: &State<'_>, limit: u64) -> bool {
        let prices: Vec<_> =
            self.rows.iter().map(|row| (row.best_price * SCALE as f64) as i128).collect();
        let mut gap = i128::from(limit) * SCALE;
        for (row, &price) in self.rows.iter().zip(&prices) {
            gap -= price * i128::from(if price > 0 { row.need } else { row.room });
        }
        let reduced_cost = |(&option, held): (&u32, &[u32])| {
            let priced: i128 = held.iter().map(|&row| prices[row as usize]).sum();
            i128::from(state.matrix.costs[option as usize]) * SCALE - priced
        };
        let reduced: Vec<_> =
            self.options.iter().zip(self.rows_of_options.iter()).map(reduced_cost).collect();
        gap -= reduced.iter().map(|&cost| cost.min(0)).sum::<i128>();
        if gap < 0 {
            return false;
        }
        self.useless.clear();
        self.strains.clear();
        let roughly =
            |exact: i128| i64::try_from(exact).map_or_else(|_| exact as f32, |it| it as f32);
        for (&option, &cost) in self.options.iter().zip(&reduced) {
            self.useless.extend((cost > gap).then_some(option));
            self.strains.push(roughly(cost) / roughly(gap + 1));
        }
        true
    }
}

impl Row {
    /// The number of options that the bound counts on: whichever is the cheapest at this price.
    fn wanted(&self) -> u32 {
        match self.price {
            0.0 => self.covered.clamp(self.need, self.room),
            ..0.0 => self.room,
            _ => self.need,
        }
    }

    fn advance(&mut self, length: f64) {
        let price = (self.price + length * self.direction).clamp(-MOST_PRICE, MOST_PRICE);
        // With a choice of how often to cover the item, the slope changes at zero.
        let stops =
            self.need != self.room && (price * self.price < 0.0 || self.need == 0 && price > 0.0);
        (self.price, self.direction) = if stops { (0.0, 0.0) } else { (price, self.direction) };
    }
}
