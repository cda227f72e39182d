//! The ways to decide some options, given those that a root has decided.

use std::ops::RangeInclusive;

use sudex_cover::{Colour, Entry, ItemId, OptionId, Problem, Scope};

/// A branching with more ways than this is not worth listing, unless each is one option.
const MOST_WAYS: usize = 1024;
/// Nor is one whose ways take this many tries to list.
const MOST_TRIES: usize = 16 * MOST_WAYS;

/// Some chosen options, and what they leave open.
pub(crate) struct Position<'a> {
    problem: &'a Problem,
    /// For each item, how many chosen options hold it, and in which colour.
    uses: Vec<(u32, Option<Colour>)>,
    /// Whether each option is undecided and fits with the forced ones.
    is_open: Vec<bool>,
}

impl<'a> Position<'a> {
    /// The forced options must fit with each other.
    pub(crate) fn new(problem: &'a Problem, scope: Scope<'_>) -> Self {
        let uses = vec![(0, None); problem.items().len()];
        let mut position = Self { problem, uses, is_open: Vec::new() };
        scope.forced.iter().for_each(|&option| position.choose(option));
        position.is_open = problem.options().map(|option| position.fits(option)).collect();
        for decided in scope.forced.iter().chain(scope.excluded) {
            position.is_open[decided.index()] = false;
        }
        position
    }

    pub(crate) fn is_open(&self, option: OptionId) -> bool {
        self.is_open[option.index()]
    }

    pub(crate) fn open_options(&self, item: ItemId) -> impl Iterator<Item = OptionId> {
        self.problem.options_with(item).iter().copied().filter(|&option| self.is_open(option))
    }

    /// How many more options may hold a primary item in a solution.
    pub(crate) fn demand(&self, item: ItemId) -> RangeInclusive<usize> {
        let left = |bound: u32| bound.saturating_sub(self.uses[item.index()].0) as usize;
        self.problem.bounds(item).map_or(0..=0, |bounds| left(bounds.lower)..=left(bounds.upper))
    }

    /// Every subset of some open, ascending options that fits and has one of these sizes, in
    /// lexicographic order; `None` if they are too many.
    pub(crate) fn ways(
        &mut self,
        options: &[OptionId],
        sizes: &RangeInclusive<usize>,
    ) -> Option<Vec<Vec<OptionId>>> {
        if *sizes == (1..=1) {
            return Some(options.iter().map(|&option| vec![option]).collect());
        }
        let mut ways = Vec::from_iter(sizes.contains(&0).then(Vec::new));
        let mut places: Vec<usize> = Vec::new();
        let mut next = 0;
        let mut tries = 0;
        while tries < MOST_TRIES && ways.len() <= MOST_WAYS {
            tries += 1;
            if next == options.len() || places.len() == *sizes.end() {
                let Some(last) = places.pop() else { return Some(ways) };
                self.take_back(options[last]);
                next = last;
            } else if self.fits(options[next]) {
                self.choose(options[next]);
                places.push(next);
                if sizes.contains(&places.len()) {
                    ways.push(places.iter().map(|&place| options[place]).collect());
                }
            }
            next += 1;
        }
        places.into_iter().for_each(|place| self.take_back(options[place]));
        None
    }

    fn fits(&self, option: OptionId) -> bool {
        self.problem.entries(option).iter().all(|&Entry { item, colour }| {
            let (times, used_in) = self.uses[item.index()];
            match self.problem.bounds(item) {
                Some(bounds) => times < bounds.upper,
                None => times == 0 || (colour.is_some() && colour == used_in),
            }
        })
    }

    fn choose(&mut self, option: OptionId) {
        for &Entry { item, colour } in self.problem.entries(option) {
            self.uses[item.index()] = (self.uses[item.index()].0 + 1, colour);
        }
    }

    fn take_back(&mut self, option: OptionId) {
        self.problem.entries(option).iter().for_each(|entry| self.uses[entry.item.index()].0 -= 1);
    }
}
