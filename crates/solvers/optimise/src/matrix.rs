//! The problem, laid out for ruling out options a word at a time.

use std::ops::Range;

use sudex_cover::{Bounds, OptionId, Problem};

use crate::lists::Lists;
use crate::simplex;

const ENTRIES_OF_ALL_SEARCHES: usize = 1 << 25;

/// The options of a column that share one word of a bitset.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    pub index: u32,
    pub bits: u64,
}

/// A secondary item as an option holds it.
#[derive(Clone, Debug)]
pub(crate) struct Secondary {
    pub item: u32,
    /// The words of the item's column whose options agree with this one on a colour.
    pub agreeing: Range<u32>,
}

/// A problem as the searches of this crate share it.
///
/// Options are renumbered so that those with the same items are neighbours and share words, and
/// so that loops over the items of one option after another are of a predictable length.
#[derive(Debug)]
pub struct Matrix {
    /// What the problem calls each option.
    pub(crate) ids: Vec<OptionId>,
    pub(crate) costs: Vec<u64>,
    /// The bounds of each item; `0:1` for a secondary one.
    pub(crate) bounds: Vec<Bounds>,
    /// The primary items of each option.
    pub(crate) primaries: Lists<u32>,
    /// The secondary items of each option.
    pub(crate) secondaries: Lists<Secondary>,
    /// The items of each option that it does not colour, and so cannot share freely.
    pub(crate) constraints: Lists<u32>,
    /// The items whose bounds differ.
    pub(crate) optional_items: Vec<u32>,
    /// The options that hold each item, one colour after another.
    pub(crate) columns: Lists<Word>,
}

impl Matrix {
    /// Takes time and memory in proportion to the entries.
    pub fn new(problem: &Problem) -> Self {
        let mut ids: Vec<_> = problem.options().collect();
        ids.sort_by_cached_key(|&id| {
            let items = problem.entries(id).iter().map(|entry| entry.item);
            (items.len(), items.clone().min(), items.max())
        });
        let mut holders: Vec<_> =
            problem.items().map(|it| Vec::with_capacity(problem.options_with(it).len())).collect();
        for (option, &id) in (0u32..).zip(&ids) {
            for entry in problem.entries(id) {
                holders[entry.item.index()].push((entry.colour, option));
            }
        }

        let mut columns = Lists::default();
        let mut secondary_lists = vec![Vec::new(); ids.len()];
        for (item, mut holders) in problem.items().zip(holders) {
            holders.sort_unstable();
            let mut column = Vec::new();
            let mut options = Vec::new();
            for class in holders.chunk_by(|a, b| a.0 == b.0) {
                let start = column.len() as u32;
                options.clear();
                options.extend(class.iter().map(|&(_, option)| option));
                column.extend(Word::pack(&options));
                if problem.bounds(item).is_none() {
                    let agreeing = start..class[0].0.map_or(start, |_| column.len() as u32);
                    let held = Secondary { item: item.index() as u32, agreeing };
                    class.iter().for_each(|it| secondary_lists[it.1 as usize].push(held.clone()));
                }
            }
            columns.push(column);
        }

        let mut primaries = Lists::default();
        let mut secondaries = Lists::default();
        let mut constraints = Lists::default();
        for (&id, list) in ids.iter().zip(secondary_lists) {
            let items = problem.entries(id).iter().map(|entry| entry.item);
            primaries
                .push(items.filter(|&it| problem.bounds(it).is_some()).map(|it| it.index() as u32));
            secondaries.push(list);
            let plain = problem.entries(id).iter().filter(|entry| entry.colour.is_none());
            constraints.push(plain.map(|entry| entry.item.index() as u32));
        }
        let at_most_once = Bounds { lower: 0, upper: 1 };
        let bounds: Vec<_> =
            problem.items().map(|item| problem.bounds(item).unwrap_or(at_most_once)).collect();
        let costs = ids.iter().map(|&id| problem.cost(id)).collect();
        let optional_items = (0..)
            .zip(&bounds)
            .filter(|(_, it)| it.lower != it.upper)
            .map(|(item, _)| item)
            .collect();
        Self { ids, costs, bounds, primaries, secondaries, constraints, optional_items, columns }
    }

    pub(crate) fn ids_of(&self, options: &[u32]) -> Vec<OptionId> {
        options.iter().map(|&option| self.ids[option as usize]).collect()
    }

    pub(crate) fn cost(&self, options: &[u32]) -> u64 {
        options.iter().map(|&option| self.costs[option as usize]).sum()
    }

    /// A cost that no solution passes.
    pub(crate) fn most_cost(&self) -> u64 {
        let most_options: u64 = self.bounds.iter().map(|bounds| u64::from(bounds.upper)).sum();
        let dearest = self.costs.iter().copied().max().unwrap_or(0);
        dearest.saturating_mul(most_options).min(self.costs.iter().sum())
    }

    /// The items of an option, on average.
    pub(crate) fn mean_length(&self) -> usize {
        self.constraints.total() / self.ids.len().max(1)
    }

    /// The options that cannot share a secondary item with one that holds it so.
    #[inline]
    pub(crate) fn rivals(&self, held: &Secondary) -> [&[Word]; 2] {
        let column = &self.columns[held.item];
        [&column[..held.agreeing.start as usize], &column[held.agreeing.end as usize..]]
    }

    /// How many searches may be kept side by side. Each takes memory in proportion to the entries.
    pub fn most_searches(&self) -> usize {
        (ENTRIES_OF_ALL_SEARCHES / (self.primaries.total() + 8 * self.bounds.len() + 1))
            .clamp(4, 64)
    }

    /// Whether the items are few enough for bounds by the linear programme.
    pub fn has_programme(&self) -> bool {
        self.bounds.len() <= simplex::MOST_ITEMS
    }

    /// Whether all solutions plainly cost the same: each covers every primary item equally often,
    /// and every option costs the same for each of its primary items.
    pub fn has_flat_costs(&self) -> bool {
        let is_exact = |&item: &u32| {
            let Bounds { lower, upper } = self.bounds[item as usize];
            lower == upper
        };
        let mut options = self.costs.iter().zip(self.primaries.iter());
        let Some((&first_cost, first_items)) = self.costs.iter().zip(self.primaries.iter()).next()
        else {
            return true;
        };
        options.all(|(&cost, items)| {
            u128::from(cost) * first_items.len() as u128
                == u128::from(first_cost) * items.len() as u128
                && items.iter().all(is_exact)
        })
    }

    /// How many searches for the least cost may be kept side by side, each with its programme.
    pub fn most_subtrees(&self) -> usize {
        let rows = if self.has_programme() { self.bounds.len() } else { 0 };
        let most = ENTRIES_OF_ALL_SEARCHES / (4 * rows * rows + 1);
        most.clamp(4, self.most_searches())
    }
}

impl Word {
    /// The words of some ascending, distinct numbers.
    pub(crate) fn pack(numbers: &[u32]) -> impl Iterator<Item = Self> {
        numbers.chunk_by(|a, b| a / 64 == b / 64).map(|numbers| Self {
            index: numbers[0] / 64,
            bits: numbers.iter().map(|number| 1 << (number % 64)).sum(),
        })
    }

    /// The options, ascending.
    #[inline(always)]
    pub(crate) fn options(mut self) -> impl Iterator<Item = u32> {
        std::iter::from_fn(move || {
            let bit = (self.bits != 0).then(|| self.bits.trailing_zeros())?;
            self.bits &= self.bits - 1;
            Some(self.index * 64 + bit)
        })
    }
}
