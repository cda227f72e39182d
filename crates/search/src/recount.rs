//! The reference for counts that are too large to visit, and for least costs: a dynamic program as
//! plain as can be.
//!
//! It takes the order of the items from the frontier solver, and nothing else. Any order gives the
//! same count, so the two share nothing that an answer depends on.

use std::collections::hash_map::{self, HashMap};

use sudex_cover::{
    BigUint, Colour, Ending, Entry, Halt, ItemId, Meter, OptionId, Problem, Scope, Solver, Total,
    Unsupported, Visitor,
};
use sudex_frontier::Frontier;

use crate::Engine;

pub(crate) const NAME: &str = "recount";
/// With more entries than this in all states together, it gives up: they take about 256 MiB.
const MOST_USES: usize = 1 << 24;
/// Trying so many options counts as a step even if none fits, so that a budget bounds the time.
const TRIES_PER_STEP: u64 = 32;

/// How often, and in what colour, the chosen options hold each item that has options yet to be
/// decided. The items ascend.
pub(crate) type Uses = Vec<(ItemId, u32, Option<Colour>)>;

/// What is kept of all the partial solutions that have the same uses.
pub(crate) trait Measure {
    type Value;

    /// The value once a choice is made, or `None` if those partial solutions are of no interest.
    fn after(&self, value: &Self::Value, choice: &Choice<'_>) -> Option<Self::Value>;

    fn merge(value: &mut Self::Value, other: Self::Value);
}

/// One of some options that exclude each other is taken, or none.
pub(crate) struct Choice<'a> {
    pub rivals: &'a [OptionId],
    pub taken: Option<OptionId>,
    /// The uses with it, and the items that it leaves without an option to decide.
    pub uses: &'a Uses,
    pub finished: &'a [ItemId],
}

/// The number of partial solutions.
struct Ways;

impl Measure for Ways {
    type Value = BigUint;

    fn after(&self, ways: &BigUint, _: &Choice<'_>) -> Option<BigUint> {
        Some(ways.clone())
    }

    fn merge(ways: &mut BigUint, other: BigUint) {
        *ways += other;
    }
}

pub(crate) struct Recount {
    problem: Problem,
    order: Vec<ItemId>,
}

/// It only counts, so it is in no registry.
pub(crate) fn engine() -> Engine {
    Engine::new(NAME, Recount::new)
}

impl Recount {
    pub(crate) fn new(problem: &Problem) -> Result<Self, Unsupported> {
        Ok(Self { problem: problem.clone(), order: Frontier::new(problem)?.order().into() })
    }

    /// The uses with one more option, if it fits.
    fn with(&self, uses: &Uses, option: OptionId) -> Option<Uses> {
        let place = |uses: &Uses, item| uses.binary_search_by_key(&item, |&(used, ..)| used);
        let fits = |&Entry { item, colour }: &Entry| {
            let Ok(place) = place(uses, item) else { return true };
            match self.problem.bounds(item) {
                Some(bounds) => uses[place].1 < bounds.upper,
                None => colour.is_some() && colour == uses[place].2,
            }
        };
        let entries = self.problem.entries(option);
        let mut uses = entries.iter().all(fits).then(|| uses.clone())?;
        for &Entry { item, colour } in entries {
            match place(&uses, item) {
                Ok(place) => uses[place].1 += u32::from(colour.is_none()),
                Err(place) => uses.insert(place, (item, 1, colour)),
            }
        }
        Some(uses)
    }

    fn is_satisfied(&self, uses: &Uses, item: ItemId) -> bool {
        let times = uses.iter().find(|used| used.0 == item).map_or(0, |used| used.1);
        self.problem.bounds(item).is_none_or(|bounds| times >= bounds.lower)
    }

    /// The value of all solutions together, from that of choosing nothing; `None` if there is none.
    pub(crate) fn measure<M: Measure>(
        &self,
        measure: &M,
        start: M::Value,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<Option<M::Value>, Halt> {
        let problem = &self.problem;
        let mut is_decided = vec![false; problem.options().len()];
        let mut undecided: Vec<_> =
            problem.items().map(|it| problem.options_with(it).len()).collect();
        if problem
            .items()
            .any(|it| undecided[it.index()] == 0 && !self.is_satisfied(&Uses::new(), it))
        {
            return Ok(None);
        }
        let mut states = HashMap::from([(Uses::new(), start)]);
        for &item in &self.order {
            let mut options = problem.options_with(item).to_vec();
            options.retain(|option| !std::mem::replace(&mut is_decided[option.index()], true));
            let takes_one = problem.bounds(item).is_some_and(|bounds| bounds.upper == 1);
            for rivals in options.chunks(if takes_one { usize::MAX } else { 1 }) {
                let mut finished: Vec<_> =
                    rivals.iter().flat_map(|&it| problem.entries(it)).map(|it| it.item).collect();
                finished.retain(|item| {
                    undecided[item.index()] -= 1;
                    undecided[item.index()] == 0
                });
                states = self.decide(measure, states, rivals, &finished, scope, meter)?;
            }
        }
        Ok(states.remove(&Uses::new()))
    }

    /// The states after taking one of some options that exclude each other, or none of them. That
    /// leaves the `finished` items without an option.
    fn decide<M: Measure>(
        &self,
        measure: &M,
        states: HashMap<Uses, M::Value>,
        rivals: &[OptionId],
        finished: &[ItemId],
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<HashMap<Uses, M::Value>, Halt> {
        let mut choices: Vec<_> = rivals.iter().copied().map(Some).chain([None]).collect();
        choices.retain(|choice| {
            choice.is_none_or(|option| !scope.excluded.contains(&option))
                && scope.forced.iter().all(|&it| Some(it) == *choice || !rivals.contains(&it))
        });
        let mut next = HashMap::new();
        let mut size = 0;
        for (uses, value) in states {
            let outcomes = choices.iter().filter_map(|&taken| match taken {
                Some(option) => Some((taken, self.with(&uses, option)?)),
                None => Some((taken, uses.clone())),
            });
            let outcomes =
                outcomes.filter(|(_, uses)| finished.iter().all(|&it| self.is_satisfied(uses, it)));
            meter.spend(choices.len() as u64 / TRIES_PER_STEP)?;
            for (place, (taken, mut uses)) in outcomes.enumerate() {
                meter.spend((place > 0).into())?;
                let choice = Choice { rivals, taken, uses: &uses, finished };
                let Some(value) = measure.after(&value, &choice) else { continue };
                uses.retain(|used| !finished.contains(&used.0));
                match next.entry(uses) {
                    hash_map::Entry::Occupied(mut known) => M::merge(known.get_mut(), value),
                    hash_map::Entry::Vacant(unknown) => {
                        size += unknown.key().len();
                        unknown.insert(value);
                    }
                }
            }
            if size > MOST_USES {
                return Err(Halt::Unsupported);
            }
        }
        Ok(next)
    }
}

impl Solver for Recount {
    fn search(&mut self, _: Scope<'_>, _: &mut Meter<'_>, _: &mut Visitor<'_>) -> Result<(), Halt> {
        Err(Halt::Unsupported)
    }

    fn total(&mut self, scope: Scope<'_>, meter: &mut Meter<'_>) -> Total {
        match self.measure(&Ways, 1_u8.into(), scope, meter) {
            Ok(count) => Total { count: count.unwrap_or_default(), ending: Ending::Exhausted },
            Err(halt) => Total { count: BigUint::ZERO, ending: Ending::Halted(halt) },
        }
    }
}
