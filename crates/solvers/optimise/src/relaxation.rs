//! A lower bound on the cost of completing a partial solution, by Lagrangian relaxation.
//!
//! Give each item a *price*, and call an option's cost less the prices of its items its *reduced
//! cost*. A solution costs the prices of all that it covers, plus its reduced costs. So none costs
//! less than the prices of what must be covered, plus all the negative reduced costs; and an option
//! whose reduced cost would lift that past the limit is of no use.
//!
//! Any prices give a true bound. The [`Simplex`] method finds the best. Where that does not pay or
//! the items are too many, subgradient steps with momentum seek good ones. The bound is summed in
//! fixed point, from costs that are rounded down, so rounding never prunes a solution.

use crate::Matrix;
use crate::simplex::Simplex;
use crate::state::State;

/// A price is at most 2 to this power times the limit.
const PRICE_BITS: u32 = 4;

/// Where the limit is less than this many gaps, as in a tiling with random costs, the best prices
/// prune little more than good ones. The simplex method is then used only if there is effort for it.
const NARROW_GAP: i64 = 8;

/// The fewest and the most steps at a node.
const STEPS: (u64, u64) = (10, 200);
/// How much of the last direction is kept in the next.
const MOMENTUM: f64 = 0.5;
/// Steps aim this share past the limit, so that they do not shrink to nothing just short of it.
const OVERSHOOT: f64 = 0.02;

/// An item that may still be covered.
#[derive(Clone, Copy, Debug)]
struct Row {
    item: u32,
    /// How many live options must hold it, and how many may.
    need: u32,
    room: u32,
    best_price: i64,
    direction: f64,
}

/// A live option, as the relaxation sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column {
    pub option: u32,
    /// How often of late its reduced cost was negative: about its value in the linear programme.
    pub share: f32,
    cost: i64,
    pub reduced: i64,
}

impl Column {
    /// An option whose cost is of no account.
    pub(crate) fn free(option: u32) -> Self {
        Self { option, share: 0.0, cost: 0, reduced: 0 }
    }
}

/// The relaxation of one node at a time. Its integers are costs times `scale`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Relaxation {
    simplex: Option<Simplex>,
    /// The work that it last took.
    simplex_work: u64,
    rows: Vec<Row>,
    /// For each item, its price, and how many options of negative reduced cost hold it.
    prices: Vec<i64>,
    covered: Vec<u32>,
    scale: f64,
    most_price: i64,
    limit: i64,
    /// How far the best bound is below the limit.
    pub gap: i64,
    /// The options that may be of use, and those that are not.
    pub columns: Vec<Column>,
    pub useless: Vec<u32>,
}

impl Relaxation {
    pub(crate) fn new(matrix: &Matrix) -> Self {
        Self { simplex: Simplex::new(matrix), ..Self::default() }
    }

    /// Improves the items' `prices`, with steps for about as much work as `effort`, and says whether
    /// a completion might still cost at most `limit`.
    pub(crate) fn admits(
        &mut self,
        state: &mut State<'_>,
        prices: &mut [f64],
        limit: u64,
        effort: u64,
    ) -> bool {
        self.gather(state, prices, limit);
        let before = state.work;
        self.gap = self.limit - self.evaluate(state, 1.0);
        if self.gap < 0 {
            return false;
        }
        self.drop_useless();
        let is_worth_solving = effort >= self.simplex_work || self.gap <= self.limit / NARROW_GAP;
        let admits = match self.simplex.take_if(|_| is_worth_solving) {
            Some(mut simplex) => {
                let admits = self.optimise(&mut simplex, state, limit);
                self.simplex = Some(simplex);
                admits
            }
            None => self.ascend(state, (effort / (state.work - before)).clamp(STEPS.0, STEPS.1)),
        };
        for row in &self.rows {
            prices[row.item as usize] = row.best_price as f64 / self.scale;
        }
        admits
    }

    /// The part of the gap between bound and limit that taking the option would use up.
    pub(crate) fn strain(&self, column: &Column) -> f32 {
        column.reduced as f32 / (self.gap + 1) as f32
    }

    fn gather(&mut self, state: &State<'_>, prices: &[f64], limit: u64) {
        let matrix = state.matrix;
        // The finest scale at which two prices for every entry cannot overflow.
        let bits = 58 - PRICE_BITS - (matrix.constraints.total() + 1).ilog2();
        let shift = bits.cast_signed() - (limit | 1).ilog2().cast_signed();
        let up = shift.max(0);
        let down = (-shift).max(0);
        let scaled = |cost: u64| (cost << up >> down).cast_signed();
        self.scale = (1u64 << up) as f64 / (1u64 << down) as f64;
        (self.limit, self.most_price) = (scaled(limit), 1 << (bits + PRICE_BITS));

        self.useless.clear();
        self.columns.clear();
        for option in state.live_options() {
            match matrix.costs[option as usize] {
                cost if cost > limit => self.useless.push(option),
                cost => {
                    self.columns.push(Column { option, share: 0.0, cost: scaled(cost), reduced: 0 })
                }
            }
        }
        self.prices.resize(prices.len(), 0);
        self.covered.resize(prices.len(), 0);
        self.rows.clear();
        let optional = matrix.optional_items.iter().filter(|&&it| state.need(it) == 0);
        for &item in state.open_items().iter().chain(optional) {
            let need = state.need(item);
            let mut room = state.room(item);
            if room > need {
                room = state.live_options_of(item).take(room as usize).count() as u32;
            }
            let most = if need == 0 { 0 } else { self.most_price };
            let price = ((prices[item as usize] * self.scale) as i64).clamp(-self.most_price, most);
            self.prices[item as usize] = price;
            if room > 0 {
                self.rows.push(Row { item, need, room, best_price: price, direction: 0.0 });
            }
        }
    }

    /// Leaves the reduced costs and the gap of the linear programme's prices.
    fn optimise(&mut self, simplex: &mut Simplex, state: &mut State<'_>, limit: u64) -> bool {
        let live = self.columns.iter().map(|column| column.option);
        let demand = |item| [state.need(item), state.room(item)];
        self.simplex_work = simplex.solve(state.matrix, live, demand, limit);
        state.work += self.simplex_work;
        for row in &mut self.rows {
            let most = if row.need == 0 { 0 } else { self.most_price };
            let price = (simplex.price(row.item) * self.scale) as i64;
            row.best_price = price.clamp(-self.most_price, most);
            self.prices[row.item as usize] = row.best_price;
        }
        self.gap = self.limit - self.evaluate(state, 1.0);
        if self.gap < 0 {
            return false;
        }
        self.drop_useless();
        for column in &mut self.columns {
            column.share = simplex.basic_value(column.option).map_or(column.share, |it| it as f32);
        }
        true
    }

    /// Leaves the reduced costs and the gap of the best prices that it finds in so many steps.
    fn ascend(&mut self, state: &mut State<'_>, steps: u64) -> bool {
        let mut stride = 0.5;
        let mut stalled = 0;
        let mut is_best = true;
        for step in 1..=steps {
            let Some(norm) = self.turn() else { break };
            self.shift_prices(stride * (self.gap as f64 + OVERSHOOT * self.limit as f64) / norm);
            let gap = self.limit - self.evaluate(state, 2.0 / (step + 2) as f32);
            is_best = gap < self.gap;
            if is_best {
                (self.gap, stalled) = (gap, 0);
                self.rows
                    .iter_mut()
                    .for_each(|row| row.best_price = self.prices[row.item as usize]);
                if gap < 0 {
                    return false;
                }
                self.drop_useless();
            } else if stalled > steps / 8 {
                (stride, stalled) = (stride / 2.0, 0);
            } else {
                stalled += 1;
            }
        }
        if !is_best {
            self.rows.iter().for_each(|row| self.prices[row.item as usize] = row.best_price);
            self.evaluate(state, 0.0);
        }
        true
    }

    /// The bound at the present prices, which have this weight in the options' shares.
    fn evaluate(&mut self, state: &mut State<'_>, weight: f32) -> i64 {
        let prices = &self.prices[..];
        let covered = &mut self.covered[..];
        let mut bound = 0;
        for row in &self.rows {
            let price = prices[row.item as usize];
            bound += price * i64::from(if price > 0 { row.need } else { row.room });
            covered[row.item as usize] = 0;
        }
        let mut work = 4 * self.rows.len() + 16;
        for column in &mut self.columns {
            let items = &state.matrix.constraints[column.option];
            column.reduced = column.cost - items.iter().map(|&it| prices[it as usize]).sum::<i64>();
            column.share *= 1.0 - weight;
            if column.reduced < 0 {
                bound += column.reduced;
                column.share += weight;
                items.iter().for_each(|&item| covered[item as usize] += 1);
            }
            work += items.len() / 2 + 2;
        }
        state.work += work as u64;
        bound
    }

    fn drop_useless(&mut self) {
        let useless = self.columns.extract_if(.., |column| column.reduced > self.gap);
        self.useless.extend(useless.map(|column| column.option));
    }

    /// Turns the direction towards the subgradient, and returns its squared length; `None` if the
    /// prices are the best possible.
    fn turn(&mut self) -> Option<f64> {
        let mut norm = 0.0;
        let mut is_optimal = true;
        for row in &mut self.rows {
            let covered = self.covered[row.item as usize];
            let wanted = match self.prices[row.item as usize] {
                ..0 => row.room,
                0 => covered.max(row.need).min(row.room),
                1.. => row.need,
            };
            is_optimal &= wanted == covered;
            row.direction = f64::from(wanted) - f64::from(covered) + MOMENTUM * row.direction;
            norm += row.direction * row.direction;
        }
        (!is_optimal).then_some(f64::max(norm, 1.0))
    }

    fn shift_prices(&mut self, length: f64) {
        let most = self.most_price as f64;
        for row in &mut self.rows {
            let price = &mut self.prices[row.item as usize];
            let shifted = (*price as f64 + length * row.direction).clamp(-most, most) as i64;
            // With a choice of how often to cover the item, the slope changes at zero.
            let passes_zero = shifted.signum() * price.signum() < 0 || row.need == 0 && shifted > 0;
            let stops = row.need != row.room && passes_zero;
            (*price, row.direction) = if stops { (0, 0.0) } else { (shifted, row.direction) };
        }
    }
}
