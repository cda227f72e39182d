//! Making a search for the least cost smaller before it starts.

use std::collections::HashSet;

use sudex_cover::{Entry, ItemId, OptionId, Problem};
use sudex_symmetry::Orbits;

/// Some options that share no item with any other, as a problem of their own.
pub(crate) struct Component {
    pub problem: Problem,
    /// What the whole problem calls each option.
    pub options: Vec<OptionId>,
}

/// Problems whose cheapest solutions together are a cheapest solution of this one. Searched as one,
/// their trees would multiply.
pub(crate) fn components(problem: &Problem) -> Vec<Component> {
    let options = undominated(problem);
    let mut links = Orbits::new(problem.items().len());
    for &option in &options {
        let items = problem.entries(option).iter().map(|entry| entry.item.index());
        items.clone().zip(items.skip(1)).for_each(|(one, next)| links.join(one, next));
    }
    let mut groups: Vec<(Vec<ItemId>, Vec<OptionId>)> =
        vec![Default::default(); problem.items().len()];
    problem.items().for_each(|item| groups[links.least(item.index())].0.push(item));
    for option in options {
        groups[links.least(problem.entries(option)[0].item.index())].1.push(option);
    }
    groups.retain(|(items, _)| items.iter().any(|&item| problem.bounds(item).is_some()));
    let component = |(items, options): (Vec<_>, Vec<_>)| Component {
        problem: problem.restricted(&items, &options),
        options,
    };
    groups.into_iter().map(component).collect()
}

/// The options, ascending, but for those that a cheaper one with the same entries can replace. That
/// needs an item that the two cannot share, or a solution might hold both.
fn undominated(problem: &Problem) -> Vec<OptionId> {
    let is_exclusive = |entry: &Entry| {
        problem.bounds(entry.item).map_or(entry.colour.is_none(), |bounds| bounds.upper == 1)
    };
    let mut options: Vec<_> = problem.options().collect();
    options.sort_by_key(|&option| problem.cost(option));
    let mut seen = HashSet::with_capacity(options.len());
    options.retain(|&option| {
        let entries = problem.entries(option);
        let mut key: Vec<_> = entries.iter().map(|entry| (entry.item, entry.colour)).collect();
        key.sort_unstable();
        !entries.iter().any(is_exclusive) || seen.insert(key)
    });
    options.sort_unstable();
    options
}
