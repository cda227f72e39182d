//! The options that start at each item, and the tables that say which of them fit.

use sudex_cover::{ItemId, OptionId, Problem, Unsupported};

/// A set of items, by their places in the order. Secondary items come after all primary ones.
pub(crate) type Items = u128;

const MOST_ITEMS: usize = Items::BITS as usize;
const MOST_WORDS: usize = 8;
/// Tables for five items at a time are a quarter of the size, but the extra lookups cost more.
const BYTE_VALUES: usize = 256;
/// An item's options are gone through in steps of this many.
const STRIDE: usize = 29;

/// An option has a *slot*: its bit among those of the place where it starts, after all the bits of
/// the earlier places. One more place, after the primary items, stands for a solution.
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
    /// How many bytes of a state are looked up. It is the same at every place, which keeps the
    /// loop predictable.
    pub lookups: usize,
    /// For each place and lookup, which byte, and for each value of it the options that fit.
    bytes: Vec<u8>,
    fitting: Vec<u64>,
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
        let touched: Vec<_> = starting.iter().map(|options| bytes_touched(options)).collect();
        let lookups = touched.iter().map(Vec::len).max().unwrap_or(0);
        let mut tables = Self {
            order,
            words,
            slots: vec![0; problem.options().len()],
            options: vec![OptionId::new(0); 64 * words * starting.len()],
            items: vec![0; 64 * words * starting.len()],
            all: vec![0; words * starting.len()],
            lookups,
            bytes: Vec::new(),
            fitting: Vec::with_capacity(starting.len() * lookups * BYTE_VALUES * words),
        };
        for (place, (options, mut bytes)) in starting.iter().zip(touched).enumerate() {
            for (slot, &(option, items)) in (64 * words * place..).zip(options) {
                tables.slots[option.index()] = slot as u32;
                tables.options[slot] = option;
                tables.items[slot] = items;
                tables.all[slot / 64] |= 1 << (slot % 64);
            }
            bytes.resize(lookups, 0);
            let mut holders = vec![0; MOST_ITEMS * words];
            for (slot, &(_, items)) in options.iter().enumerate() {
                places(items).for_each(|it| holders[it * words + slot / 64] |= 1 << (slot % 64));
            }
            bytes.iter().for_each(|&byte| tables.add_lookup(&holders, byte));
        }
        tables.drop_blockers(problem);
        // A solution must look like a state with a way on.
        tables.all[words * tables.order.len()] = 1;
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
        for (place, &item) in self.order.iter().enumerate() {
            // The options that lack the item, and clash with each of its holders so far.
            let mut blockers: Vec<_> = holders[place].iter().map(|held| !held).collect();
            // Neighbours in the list are alike, and so clear few of each other's suspects.
            let own = problem.options_with(item);
            for holder in (0..STRIDE).flat_map(|first| own.iter().skip(first).step_by(STRIDE)) {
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

    /// Adds the table of a byte, given for each item the set of one place's options that hold it.
    fn add_lookup(&mut self, holders: &[u64], byte: u8) {
        let words = self.words;
        let start = self.fitting.len();
        self.bytes.push(byte);
        self.fitting.resize(start + BYTE_VALUES * words, u64::MAX);
        let holders = holders.chunks(words).skip(8 * usize::from(byte)).take(8);
        // The values with a bit set are those below it, less the options that hold its item.
        for (bit, holders) in holders.enumerate() {
            let holders: [u64; MOST_WORDS] = std::array::from_fn(|it| holders[it & (words - 1)]);
            let (without, with) = self.fitting[start..].split_at_mut(words << bit);
            for (with, without) in with.chunks_mut(MOST_WORDS).zip(without.chunks(MOST_WORDS)) {
                for ((with, without), holders) in with.iter_mut().zip(without).zip(holders) {
                    *with = without & !holders;
                }
            }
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
        self.sieve(self.lookups, live).fitting(&covered.to_le_bytes(), self.place(covered))
    }

    /// The caller passes the number of `lookups`, as it may know that at compile time.
    #[inline(always)]
    pub(crate) fn sieve<'a, const WORDS: usize>(
        &'a self,
        lookups: usize,
        live: &'a [u64],
    ) -> Sieve<'a, WORDS> {
        let places = self.order.len() + 1;
        Sieve {
            lookups,
            live: &live.as_chunks().0[..places],
            bytes: &self.bytes[..places * lookups],
            tables: &self.fitting.as_chunks().0.as_chunks().0[..places * lookups],
        }
    }
}

/// The tables, with the options that a scope allows.
pub(crate) struct Sieve<'a, const WORDS: usize> {
    lookups: usize,
    live: &'a [[u64; WORDS]],
    bytes: &'a [u8],
    tables: &'a [[[u64; WORDS]; BYTE_VALUES]],
}

impl<const WORDS: usize> Sieve<'_, WORDS> {
    /// The live options that start at the first open place of a state, and fit.
    #[inline(always)]
    pub(crate) fn fitting(&self, state: &[u8; size_of::<Items>()], place: usize) -> [u64; WORDS] {
        let first = place * self.lookups;
        let bytes = &self.bytes[first..][..self.lookups];
        let mut fitting = self.live[place];
        for (&byte, table) in bytes.iter().zip(&self.tables[first..][..self.lookups]) {
            let set = &table[usize::from(state[usize::from(byte) % state.len()])];
            fitting.iter_mut().zip(set).for_each(|(word, allowed)| *word &= allowed);
        }
        fitting
    }
}

fn places(mut items: Items) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (items != 0).then(|| items.trailing_zeros() as usize)?;
        items &= items - 1;
        Some(place)
    })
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

/// The bytes of a state that decide whether these options fit, given that their first item is open.
fn bytes_touched(options: &[(OptionId, Items)]) -> Vec<u8> {
    let later = options.iter().fold(0, |all, (_, items)| all | (items & (items - 1)));
    (0..).zip(later.to_le_bytes()).filter(|&(_, bits)| bits != 0).map(|(byte, _)| byte).collect()
}
