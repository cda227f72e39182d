//! The reference for counts that are too large to visit: a dynamic program as plain as can be.
//!
//! It takes the order of the items from the frontier solver, and nothing else. Any order gives the
//! same count, so the two share nothing that an answer depends on.

use std::collections::HashMap;

use sudex_cover::{
    BigUint, Colour, Ending, Entry, Halt, ItemId, Meter, OptionId, Problem, Scope, Solver, Total,
    Visitor,
};
use sudex_frontier::Frontier;

use crate::Engine;

/// With more entries than this in all states together, it gives up: they take about 256 MiB.
const MOST_USES: usize = 1 << 24;

/// How often, and in what colour, the chosen options hold each item that has options yet to be
/// decided. The items ascend.
type Uses = Vec<(ItemId, u32, Option<Colour>)>;

struct Recount {
    problem: Problem,
    order: Vec<ItemId>,
}

/// It only counts, so it is in no registry.
pub(crate) fn engine() -> Engine {
    Engine::new("recount", |problem| {
        Ok(Recount { problem: problem.clone(), order: Frontier::new(problem)?.order().into() })
    })
}

impl Recount {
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

    fn sum(&self, scope: Scope<'_>, meter: &mut Meter<'_>) -> Result<BigUint, Halt> {
        let problem = &self.problem;
        let mut is_decided = vec![false; problem.options().len()];
        let mut undecided: Vec<_> =
            problem.items().map(|it| problem.options_with(it).len()).collect();
        if problem
            .items()
            .any(|it| undecided[it.index()] == 0 && !self.is_satisfied(&Uses::new(), it))
        {
            return Ok(BigUint::ZERO);
        }
        let mut states = HashMap::from([(Uses::new(), BigUint::from(1_u8))]);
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
                states = self.decide(states, rivals, &finished, scope, meter)?;
            }
        }
        Ok(states.into_values().sum())
    }

    /// The states after taking one of some options that exclude each other, or none of them. That
    /// leaves the `finished` items without an option.
    fn decide(
        &self,
        states: HashMap<Uses, BigUint>,
        rivals: &[OptionId],
        finished: &[ItemId],
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<HashMap<Uses, BigUint>, Halt> {
        let mut choices: Vec<_> = rivals.iter().copied().map(Some).chain([None]).collect();
        choices.retain(|choice| {
            choice.is_none_or(|option| !scope.excluded.contains(&option))
                && scope.forced.iter().all(|&it| Some(it) == *choice || !rivals.contains(&it))
        });
        let mut next = HashMap::new();
        let mut size = 0;
        for (uses, ways) in states {
            let outcomes = choices.iter().filter_map(|choice| match choice {
                Some(option) => self.with(&uses, *option),
                None => Some(uses.clone()),
            });
            let outcomes =
                outcomes.filter(|uses| finished.iter().all(|&it| self.is_satisfied(uses, it)));
            for (place, mut uses) in outcomes.enumerate() {
                meter.spend((place > 0).into())?;
                uses.retain(|used| !finished.contains(&used.0));
                *next.entry(uses).or_insert_with_key(|uses| {
                    size += uses.len();
                    BigUint::ZERO
                }) += &ways;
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
        match self.sum(scope, meter) {
            Ok(count) => Total { count, ending: Ending::Exhausted },
            Err(halt) => Total { count: BigUint::ZERO, ending: Ending::Halted(halt) },
        }
    }
}
