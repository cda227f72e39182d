//! The options that start at each item.

use sudex_cover::{ItemId, OptionId, Problem, Unsupported};

use crate::items::{Items, places};
use crate::sieve::Sieve;

const MOST_ITEMS: usize = Items::BITS as usize;
const MOST_WORDS: usize = 8;
/// The search for blockers looks at this many words for each entry at most. Long options would
/// make it quadratic.
const BLOCKER_EFFORT: usize = 256;
/// An item's options are gone through in steps of this many.
const STRIDE: usize = 29;

/// An option has a *slot*: its bit among those of the place where it starts, after all the bits of
/// the earlier places. One more place, after the primary items, stands for a solution, and has no
/// options.
#[derive(Debug)]
pub(crate) struct Tables {
    pub order: Vec<ItemId>,
    /// The words in a set of one place's options: 1, 2, 4 or 8.
    pub words: usize,
    /// By option.
    pub slots: Vec<u32>,
    /// By slot.
    pub options: Vec<OptionId>,
    pub items: Vec<Items>,
    /// For each place, the set of all its options that could be in a solution.
    pub all: Vec<u64>,
    pub sieve: Sieve,
}

/// Whether some order could suit a problem.
pub(crate) fn check(problem: &Problem) -> Result<(), Unsupported> {
    let is_used = |&item: &ItemId| !problem.options_with(item).is_empty();
    let items = problem.primary_items().chain(problem.secondary_items().filter(is_used)).count();
    if problem.has_colours() {
        Err(Unsupported::Colours)
    } else if problem.has_multiplicities() {
        Err(Unsupported::Multiplicities)
    } else if items > MOST_ITEMS {
        Err(Unsupported::TooManyItems { most: MOST_ITEMS })
    } else {
        Ok(())
    }
}

impl Tables {
    pub(crate) fn new(problem: &Problem, wanted_order: &[ItemId]) -> Result<Self, Unsupported> {
        check(problem)?;
        let mut order = Vec::new();
        for item in wanted_order.iter().copied().chain(problem.primary_items()) {
            if problem.bounds(item).is_some() && !order.contains(&item) {
                order.push(item);
            }
        }
        let declared: Vec<_> = problem.primary_items().collect();
        let pieces =
            pieces(problem, declared.iter()).or_else(|| pieces(problem, declared.iter().rev()));
        order.sort_by_key(|item| pieces.as_ref().is_some_and(|pieces| pieces.contains(item)));
        let starting = options_by_start(problem, &order);
        let longest = starting.iter().map(Vec::len).max().unwrap_or(0);
        let words = longest.div_ceil(64).next_power_of_two();
        if words > MOST_WORDS {
            return Err(Unsupported::TooManyOptions { most: 64 * MOST_WORDS });
        }
        let sweep = order.len() - pieces.map_or(0, |pieces| pieces.len());
        let sets: Vec<_> = starting.iter().map(|it| it.iter().map(|it| it.1).collect()).collect();
        let (sieve, bits) = Sieve::new(&sets, sweep, words);
        let mut tables = Self {
            order,
            words,
            slots: vec![0; problem.options().len()],
            options: vec![OptionId::new(0); 64 * words * starting.len()],
            items: vec![0; 64 * words * starting.len()],
            all: vec![0; words * starting.len()],
            sieve,
        };
        for (place, (options, bits)) in starting.iter().zip(bits).enumerate() {
            for (&(option, items), bit) in options.iter().zip(bits) {
                let slot = 64 * words * place + bit;
                tables.slots[option.index()] = slot as u32;
                tables.options[slot] = option;
                tables.items[slot] = items;
                tables.all[slot / 64] |= 1 << (slot % 64);
            }
        }
        tables.drop_blockers(problem);
        Ok(tables)
    }

    /// Takes out of `all` the options that leave some item with none, as a piece does that seals
    /// off a corner. The search would go on below them until it came to that item.
    fn drop_blockers(&mut self, problem: &Problem) {
        let words = self.slots.len().div_ceil(64);
        let items_of = |option: usize| self.items[self.slots[option] as usize];
        let mut holders = vec![vec![0_u64; words]; MOST_ITEMS];
        for option in 0..self.slots.len() {
            places(items_of(option)).for_each(|it| holders[it][option / 64] |= 1 << (option % 64));
        }
        let mut dropped = vec![0; words];
        let mut rivals = vec![0; words];
        let mut effort = BLOCKER_EFFORT * problem.entry_count();
        'items: for (place, &item) in self.order.iter().enumerate() {
            // The options that lack the item, and clash with each of its holders so far.
            let mut blockers: Vec<_> = holders[place].iter().map(|held| !held).collect();
            // Neighbours in the list are alike, and so clear few of each other's suspects.
            let own = problem.options_with(item);
            for holder in (0..STRIDE).flat_map(|first| own.iter().skip(first).step_by(STRIDE)) {
                let Some(left) = effort.checked_sub(words * problem.entries(*holder).len()) else {
                    break 'items;
                };
                effort = left;
                rivals.fill(0);
                for held in places(items_of(holder.index())).map(|it| &holders[it]) {
                    rivals.iter_mut().zip(held).for_each(|(rivals, held)| *rivals |= held);
                }
                blockers.iter_mut().zip(&rivals).for_each(|(blockers, rivals)| *blockers &= rivals);
                if blockers.iter().all(|&word| word == 0) {
                    break;
                }
            }
            dropped.iter_mut().zip(blockers).for_each(|(dropped, blockers)| *dropped |= blockers);
        }
        for (option, &slot) in self.slots.iter().enumerate() {
            let is_blocker = dropped[option / 64] >> (option % 64) & 1;
            self.all[slot as usize / 64] &= !(is_blocker << (slot % 64));
        }
    }

    /// The first open place of a state.
    #[inline(always)]
    pub(crate) fn place(&self, covered: Items) -> usize {
        (covered.trailing_ones() as usize).min(self.order.len())
    }

    /// The slot of the first option in a set of one place's options, which is removed from the set.
    #[inline(always)]
    pub(crate) fn take_first<const WORDS: usize>(set: &mut [u64; WORDS], place: usize) -> usize {
        let filled: u32 = (0..WORDS).map(|word| u32::from(set[word] != 0) << word).sum();
        let word = filled.trailing_zeros() as usize % WORDS;
        let bit = set[word].trailing_zeros() as usize;
        // Each word is written, so that the set can stay in registers.
        for (index, bits) in set.iter_mut().enumerate() {
            *bits &= bits.wrapping_sub(u64::from(index == word));
        }
        64 * (WORDS * place + word) + bit
    }

    /// Those of the `live` options that start at the first open place and fit.
    #[inline(always)]
    pub(crate) fn fitting<const WORDS: usize>(&self, covered: Items, live: &[u64]) -> [u64; WORDS] {
        let place = self.place(covered);
        let live = live.as_chunks().0[place];
        self.sieve.fitting(self.sieve.lookups, &covered.to_le_bytes(), place, live)
    }
}

#[inline(always)]
pub(crate) fn has_any<const WORDS: usize>(set: &[u64; WORDS]) -> bool {
    set.iter().fold(0, |any, word| any | word) != 0
}

/// The slots in a set of one place's options.
#[inline(always)]
pub(crate) fn slots<const WORDS: usize>(
    mut set: [u64; WORDS],
    place: usize,
) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || has_any(&set).then(|| Tables::take_first(&mut set, place)))
}

/// The leading items, if each option holds exactly one of them, as it does one piece of a tiling.
/// They reach all over the board, so they are best left to be covered along with its cells.
fn pieces<'a>(problem: &Problem, items: impl Iterator<Item = &'a ItemId>) -> Option<Vec<ItemId>> {
    let mut is_held = vec![false; problem.options().len()];
    let is_apart = |item: &ItemId| {
        let options = problem.options_with(*item);
        options.iter().all(|option| !std::mem::replace(&mut is_held[option.index()], true))
    };
    let pieces: Vec<_> = items.copied().take_while(is_apart).collect();
    let held: usize = pieces.iter().map(|&item| problem.options_with(item).len()).sum();
    (held == problem.options().len()).then_some(pieces)
}

/// For each place, and one more, the options whose first item is there.
fn options_by_start(problem: &Problem, order: &[ItemId]) -> Vec<Vec<(OptionId, Items)>> {
    let secondary = problem.secondary_items().filter(|&it| !problem.options_with(it).is_empty());
    let mut bits: Vec<Items> = vec![0; problem.items().len()];
    for (place, item) in order.iter().copied().chain(secondary).enumerate() {
        bits[item.index()] = 1 << place;
    }
    let mut starting = vec![Vec::new(); order.len() + 1];
    for option in problem.options() {
        let items: Items = problem.entries(option).iter().map(|it| bits[it.item.index()]).sum();
        starting[items.trailing_zeros() as usize].push((option, items));
    }
    starting
}
