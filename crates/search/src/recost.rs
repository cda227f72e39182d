//! Checking a least cost, with the dynamic program of [`Recount`].
//!
//! Give each item any *price*, and call an option's cost less the prices of its items its *reduced
//! cost*. The cost of a solution is then exactly a fixed *floor* plus its *waste*, of which no part
//! is negative: the positive reduced costs that it takes, the negative ones that it leaves, and for
//! each item the price times how far it is covered from the bound that the price favours. So a
//! partial solution that has wasted more than the claim allows can be dropped.
//!
//! The prices come from the linear programme, but a wrong one could only make the check slow.

use sudex_cover::{Halt, ItemId, Meter, OptionId, Problem, Scope};
use sudex_optimise::{Matrix, best_prices};

use crate::recount::{Choice, Measure, Recount};

/// Sums are exact, in units of one over this. With prices of at most `MOST_PRICE` they fit.
const SCALE: i128 = 1 << 16;
const MOST_PRICE: f64 = (1_u128 << 72) as f64;

struct Waste {
    /// By item: its price, and how often a solution covers it without waste.
    items: Vec<(i128, i128)>,
    /// By option.
    reduced: Vec<i128>,
    allowed: i128,
}

/// The least cost of a solution; `None` if none costs at most `limit`.
pub(crate) fn least_cost(
    problem: &Problem,
    limit: Option<u64>,
    meter: &mut Meter<'_>,
) -> Result<Option<u64>, Halt> {
    let limit = limit.unwrap_or_else(|| problem.options().map(|it| problem.cost(it)).sum());
    let priced = |(item, price): (ItemId, f64)| {
        let price = (price.clamp(-MOST_PRICE, MOST_PRICE) * SCALE as f64) as i128;
        let (lower, upper) = problem.bounds(item).map_or((0, 1), |it| (it.lower, it.upper));
        let holders = problem.options_with(item).len() as i128;
        (price, holders.min(if price > 0 { lower } else { upper }.into()))
    };
    let prices = best_prices(&Matrix::new(problem), limit);
    let items: Vec<_> = problem.items().zip(prices).map(priced).collect();
    let reduced = |option: OptionId| {
        let uncoloured = problem.entries(option).iter().filter(|entry| entry.colour.is_none());
        let prices: i128 = uncoloured.map(|entry| items[entry.item.index()].0).sum();
        i128::from(problem.cost(option)) * SCALE - prices
    };
    let floor = items.iter().map(|(price, times)| price * times).sum::<i128>()
        + problem.options().map(|option| reduced(option).min(0)).sum::<i128>();
    let allowed = i128::from(limit) * SCALE - floor;
    if allowed < 0 {
        return Ok(None);
    }

    let options: Vec<_> = problem.options().filter(|&option| reduced(option) <= allowed).collect();
    let affordable = problem.restricted(&problem.items().collect::<Vec<_>>(), &options);
    let unheld = problem.items().filter(|&item| affordable.options_with(item).is_empty());
    let waste = Waste { reduced: options.into_iter().map(reduced).collect(), items, allowed };
    let start = unheld.map(|item| waste.of_item(item, 0)).sum();
    let program = Recount::new(&affordable).or(Err(Halt::Unsupported))?;
    let least = program.measure(&waste, start, Scope::ALL, meter)?;
    Ok(least.filter(|&least| least <= allowed).map(|least| ((floor + least) / SCALE) as u64))
}

impl Waste {
    fn of_item(&self, item: ItemId, times: u32) -> i128 {
        let (price, best_times) = self.items[item.index()];
        price * (i128::from(times) - best_times)
    }
}

impl Measure for Waste {
    type Value = i128;

    fn after(&self, &before: &i128, choice: &Choice<'_>) -> Option<i128> {
        let reduced = |option: &OptionId| self.reduced[option.index()];
        let of_options = choice.taken.as_ref().map_or(0, reduced)
            - choice.rivals.iter().map(|option| reduced(option).min(0)).sum::<i128>();
        let of_item = |&item: &ItemId| {
            let uncoloured = choice.uses.iter().find(|used| used.0 == item && used.2.is_none());
            self.of_item(item, uncoloured.map_or(0, |used| used.1))
        };
        let waste = before + of_options + choice.finished.iter().map(of_item).sum::<i128>();
        (waste <= self.allowed).then_some(waste)
    }

    fn merge(least: &mut i128, other: i128) {
        *least = other.min(*least);
    }
}

#[cfg(test)]
mod tests {
    use sudex_cover::Instance;

    use super::*;

    #[test]
    fn a_claim_that_is_too_high_or_too_low_is_not_repeated() {
        let triangle = "a b c \n a b |2 \n b c |2 \n a c |2 \n a |3 \n b |4 \n c |5";
        let instance: Instance = triangle.parse().unwrap();
        let least = |limit| least_cost(instance.problem(), limit, &mut Meter::default()).unwrap();
        assert_eq!([None, Some(6), Some(5), Some(4)].map(least), [Some(5), Some(5), Some(5), None]);
    }
}
