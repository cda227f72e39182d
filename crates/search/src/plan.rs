//! What a count is to search, and how: one branch of each orbit, perhaps in a fixed order.

use serde::{Deserialize, Serialize};
use sudex_cells::Cursor;
use sudex_cover::{ItemId, OptionId, Problem, Scope};
use sudex_fill::Fill;

use crate::auto::SearchCost;
use crate::orbits;

/// The search for symmetries takes at most this much work, which is about a quarter of a second.
const MOST_WORK_FOR_SYMMETRY: f64 = (1 << 23) as f64;
/// `fill` is not considered for a search with less work than this for each item.
const LEAST_WORK_PER_ITEM: f64 = 4096.0;
/// With less work than this, it is tried in the problem's own order alone.
const WORK_FOR_TWO_ORDERS: f64 = (1 << 21) as f64;
/// Its predictions keep one state of each depth for this much work of the search, within limits.
const WORK_PER_STATE: f64 = 131_072.0;
pub(crate) const FEWEST_STATES: usize = 32;
const MOST_STATES: usize = 1024;
/// Symmetry gains `fill` up to this many times more than it gains a search for the tightest item,
/// since it also places a hard piece first.
const FILL_HANDICAP: f64 = 16.0;
/// Probes miss most of the tree of a narrow board, whereas the predictions of `fill` can be trusted.
/// So it wins with up to this many times the work, where that is too little to regret.
const DOUBT: f64 = 2.0;
const MOST_WORK_IN_DOUBT: f64 = (1 << 20) as f64;

/// The default is to search the whole problem, tightest item first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Plan {
    /// Their counts, times their weights, add up to the problem's.
    pub roots: Vec<Root>,
    /// The order in which `fill` covers the items, if it is to search.
    #[serde(with = "indices")]
    pub order: Vec<ItemId>,
    /// The work of one of the search's steps.
    work_per_step: f64,
}

/// A scope that stands for `weight` scopes, itself among them, which symmetries map it to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Root {
    #[serde(with = "indices")]
    pub forced: Vec<OptionId>,
    #[serde(with = "indices")]
    pub excluded: Vec<OptionId>,
    pub weight: u64,
    /// The steps that its search is predicted to take.
    pub steps: f64,
}

impl Root {
    pub(crate) fn whole(steps: f64) -> Self {
        Self { forced: Vec::new(), excluded: Vec::new(), weight: 1, steps }
    }

    pub(crate) fn scope(&self) -> Scope<'_> {
        Scope { forced: &self.forced, excluded: &self.excluded }
    }

    /// Moves a cursor from the top of the tree to here.
    pub(crate) fn enter(&self, cursor: &mut Cursor) {
        self.excluded.iter().for_each(|&option| cursor.exclude(option));
        self.forced.iter().for_each(|&option| cursor.take(option));
    }
}

impl Plan {
    /// The cheapest plan that is found in a small share of the search's time, which is `predicted`
    /// without one. `fill` is tried in the problem's own order, and in this other one.
    pub(crate) fn choose(problem: &Problem, predicted: SearchCost, order: &[ItemId]) -> Self {
        let work_of = |plan: &Self| plan.cost(problem).unwrap_or(predicted).work();
        let ordered = Self::ordered(problem, predicted, order);
        // No search gains more from symmetry than the largest weight.
        let is_unbeatable = |plan: &Self| {
            let gain = plan.roots.iter().map(|root| root.weight).max().unwrap_or(1);
            gain > 1 && work_of(plan) * (gain as f64) < predicted.work()
        };
        let ordered = match ordered {
            Some(ordered) if is_unbeatable(&ordered) => return ordered,
            ordered => ordered,
        };
        let roots = orbits::roots(problem, predicted, &[], MOST_WORK_FOR_SYMMETRY);
        let plain = Self { roots, order: Vec::new(), work_per_step: predicted.of(1).work() };
        let credit = work_of(&plain).max((DOUBT * work_of(&plain)).min(MOST_WORK_IN_DOUBT));
        ordered.filter(|ordered| work_of(ordered) < credit).unwrap_or(plain)
    }

    /// The best plan for `fill`, unless that is out of the question.
    fn ordered(problem: &Problem, predicted: SearchCost, order: &[ItemId]) -> Option<Self> {
        let work = predicted.work();
        if work < LEAST_WORK_PER_ITEM * problem.items().len() as f64 {
            return None;
        }
        let states = ((work / WORK_PER_STATE) as usize).clamp(FEWEST_STATES, MOST_STATES);
        let orders = [&[], order].into_iter().take(if work < WORK_FOR_TWO_ORDERS { 1 } else { 2 });
        let mut fills: Vec<_> = orders.filter_map(|order| Fill::new(problem, order).ok()).collect();
        fills.dedup_by(|one, other| one.order() == other.order());
        let judge = |mut fill: Fill| {
            let lookups = fill.predicted_lookups(Scope::ALL, states);
            let cost = predicted.at(work_per_lookup(&fill)).of(lookups as u64);
            (fill, cost)
        };
        let best = fills.into_iter().map(judge).min_by_key(|(_, cost)| cost.work() as u64);
        let (mut fill, cost) = best.filter(|(_, cost)| cost.work() < FILL_HANDICAP * work)?;

        let most_work = MOST_WORK_FOR_SYMMETRY.min(work / FILL_HANDICAP / 2.0);
        let mut roots = orbits::roots(problem, cost, fill.order(), most_work);
        let states = states.div_ceil(roots.len().max(1)).max(FEWEST_STATES / 2);
        for root in &mut roots {
            root.steps = fill.predicted_lookups(root.scope(), states).max(1.0);
        }
        if roots.is_empty() {
            roots.push(Root::whole(cost.steps as f64));
        }
        Some(Self { roots, order: fill.order().into(), work_per_step: cost.of(1).work() })
    }

    /// The predicted cost; `None` for the default plan.
    pub(crate) fn cost(&self, problem: &Problem) -> Option<SearchCost> {
        let steps = self.roots.iter().map(|root| root.steps).reduce(|a, b| a + b)?;
        Some(SearchCost::new(problem, steps as u64).at(self.work_per_step))
    }
}

/// Whether `fill` is likely to take a problem, with one word for the options that start at an item.
pub(crate) fn suits_fill(problem: &Problem) -> bool {
    Fill::check(problem).is_ok() && problem.options().len() <= 64 * problem.items().len()
}

/// One lookup of `fill`, in the units of [`SearchCost::work`]. Nearly each is a step.
fn work_per_lookup(fill: &Fill) -> f64 {
    0.15 + 0.015 * (fill.tables_read() * (1 + fill.words())) as f64
}

/// Items and options are stored as their indices.
mod indices {
    use serde::{Deserialize, Deserializer, Serializer};
    use sudex_cover::{ItemId, OptionId};

    pub(super) trait Indexed: Copy {
        const NEW: fn(usize) -> Self;
        const INDEX: fn(Self) -> usize;
    }

    impl Indexed for ItemId {
        const NEW: fn(usize) -> Self = Self::new;
        const INDEX: fn(Self) -> usize = Self::index;
    }

    impl Indexed for OptionId {
        const NEW: fn(usize) -> Self = Self::new;
        const INDEX: fn(Self) -> usize = Self::index;
    }

    pub(super) fn serialize<T: Indexed, S: Serializer>(
        ids: &[T],
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_seq(ids.iter().copied().map(T::INDEX))
    }

    pub(super) fn deserialize<'de, T: Indexed, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Vec<T>, D::Error> {
        Ok(Vec::deserialize(from)?.into_iter().map(T::NEW).collect())
    }
}
