//! What is left of a problem within a scope, once the options that no solution can hold are gone.
//!
//! A count in a fixed order finds out late that an option was hopeless, and carries the states that
//! took it until then. So it pays to remove such options first.

use std::collections::VecDeque;

use sudex_cover::{Bounds, Colour, Entry, ItemId, OptionId, Problem, Scope};

/// Removal stops after looking at this many entries for each entry of the problem.
const EFFORT: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct Residue<'a> {
    pub problem: &'a Problem,
    live: Vec<bool>,
    forced: Vec<bool>,
}

/// What a state must remember of an item.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Nothing: its options can be taken or left at will.
    Free,
    /// Whether it is covered. An `exclusive` item may be covered only once.
    Flag { exclusive: bool, required: bool },
    /// Which of these colours it has. They ascend.
    Colours(Vec<Colour>),
    /// How often it is covered.
    Counter(Bounds),
}

impl<'a> Residue<'a> {
    /// `None` if it is already plain that the scope has no solution.
    pub(crate) fn new(problem: &'a Problem, scope: Scope<'_>) -> Option<Self> {
        let options = problem.options().len();
        let mut residue = Self { problem, live: vec![true; options], forced: vec![false; options] };
        scope.excluded.iter().for_each(|option| residue.live[option.index()] = false);
        scope.forced.iter().for_each(|&option| residue.force(option));
        residue.remove_blockers();
        let has_enough = |item| residue.options_with(item).count() >= residue.need(item);
        let is_possible = scope.forced.iter().all(|option| residue.live[option.index()])
            && problem.items().all(has_enough);
        is_possible.then_some(residue)
    }

    /// The live options of an item.
    pub(crate) fn options_with(&self, item: ItemId) -> impl Iterator<Item = OptionId> + Clone {
        self.problem.options_with(item).iter().copied().filter(|option| self.live[option.index()])
    }

    pub(crate) fn is_forced(&self, option: OptionId) -> bool {
        self.forced[option.index()]
    }

    pub(crate) fn kind(&self, item: ItemId) -> Kind {
        let options = self.options_with(item).count() as u32;
        let Some(Bounds { lower, upper }) = self.problem.bounds(item) else {
            return self.secondary_kind(item, options);
        };
        match (lower, upper) {
            (0, _) if upper >= options => Kind::Free,
            (_, 1) => Kind::Flag { exclusive: true, required: lower == 1 },
            (1, _) if upper >= options => Kind::Flag { exclusive: false, required: true },
            _ => Kind::Counter(Bounds { lower, upper: upper.min(options) }),
        }
    }

    fn secondary_kind(&self, item: ItemId, options: u32) -> Kind {
        let mut uses: Vec<_> = self.options_with(item).map(|it| self.colour(it, item)).collect();
        uses.sort_unstable();
        uses.dedup();
        match uses[..] {
            [None] if options > 1 => Kind::Flag { exclusive: true, required: false },
            [] | [_] => Kind::Free,
            _ => Kind::Colours(uses.into_iter().flatten().collect()),
        }
    }

    fn colour(&self, option: OptionId, item: ItemId) -> Option<Colour> {
        self.problem.entries(option).iter().find(|entry| entry.item == item)?.colour
    }

    fn need(&self, item: ItemId) -> usize {
        self.problem.bounds(item).map_or(0, |bounds| bounds.lower as usize)
    }

    /// Whether two options that hold this item must agree on its colour.
    fn is_contested(&self, item: ItemId) -> bool {
        self.problem.bounds(item).is_none_or(|bounds| bounds.upper == 1)
    }

    fn force(&mut self, option: OptionId) {
        self.forced[option.index()] = true;
        for &Entry { item, colour } in self.problem.entries(option) {
            for &rival in self.problem.options_with(item) {
                let agrees =
                    rival == option || colour.is_some() && colour == self.colour(rival, item);
                self.live[rival.index()] &= agrees || !self.is_contested(item);
            }
        }
    }

    /// Removes each option that, through a single item, conflicts with all the options of an item
    /// that must be covered.
    fn remove_blockers(&mut self) {
        let problem = self.problem;
        let mut is_queued: Vec<_> = problem.items().map(|item| self.need(item) > 0).collect();
        let mut queue: VecDeque<_> = problem.items().filter(|it| is_queued[it.index()]).collect();
        let mut holders = vec![0; is_queued.len()];
        let mut effort = EFFORT * problem.entry_count();
        while effort > 0
            && let Some(item) = queue.pop_front()
        {
            is_queued[item.index()] = false;
            for blocker in self.blockers(item, &mut holders, &mut effort) {
                self.live[blocker.index()] = false;
                for &Entry { item, .. } in problem.entries(blocker) {
                    if self.need(item) > 0 && !std::mem::replace(&mut is_queued[item.index()], true)
                    {
                        queue.push_back(item);
                    }
                }
            }
        }
    }

    /// The options that leave `item` none. `holders` is all zero before and after.
    fn blockers(&self, item: ItemId, holders: &mut [usize], effort: &mut usize) -> Vec<OptionId> {
        let own: Vec<_> = self.options_with(item).collect();
        let Some(&first) = own.first() else { return Vec::new() };
        // Only the items of the first option can be in all. Each option must keep one in the running.
        let shared = self.problem.entries(first).iter().map(|entry| entry.item);
        for (seen, &option) in own.iter().enumerate() {
            let mut still_shared = 0;
            for entry in self.problem.entries(option) {
                let is_shared = holders[entry.item.index()] == seen && entry.item != item;
                holders[entry.item.index()] += usize::from(is_shared);
                still_shared += usize::from(is_shared);
            }
            *effort = effort.saturating_sub(self.problem.entries(option).len());
            if still_shared == 0 {
                break;
            }
        }
        let mut blockers = Vec::new();
        for other in shared {
            if std::mem::take(&mut holders[other.index()]) == own.len() && self.is_contested(other)
            {
                let mut colours: Vec<_> =
                    own.iter().filter_map(|&it| self.colour(it, other)).collect();
                colours.sort_unstable();
                let agrees = |rival| {
                    own.binary_search(&rival).is_ok()
                        || self
                            .colour(rival, other)
                            .is_some_and(|it| colours.binary_search(&it).is_ok())
                };
                blockers.extend(self.options_with(other).filter(|&rival| !agrees(rival)));
                *effort = effort.saturating_sub(self.problem.options_with(other).len());
            }
        }
        blockers
    }
}
