//! A partial solution, with all that it forces, and the way back.

use std::mem;

use crate::lists::Queue;
use crate::matrix::{Matrix, Word};

/// An item that can no longer be covered often enough.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conflict(pub u32);

/// Copying the counts back beats undoing each removal, for up to this many items.
const MOST_ITEMS_COPIED: usize = 8192;
/// The counts are kept for this many of the latest guesses.
const COPIES: usize = 32;
/// Added to the count of an item that is not open, so that removals never bring it to zero.
const CLOSED: i32 = 1 << 30;

/// A guess, and the lengths of the trails before it.
#[derive(Clone, Copy, Debug)]
struct Guess {
    option: u32,
    taken: u32,
    removed: u32,
}

/// An option is *taken*, *removed*, or else *live*: it fits with all that are taken. An item is
/// *open* while too few taken options hold it.
///
/// After a [`Conflict`] the state is good only for [`retract`](Self::retract).
#[derive(Clone, Debug)]
pub(crate) struct State<'a> {
    pub matrix: &'a Matrix,
    live: Vec<u64>,
    /// For each item, the taken options that hold it.
    uses: Vec<u32>,
    /// For each primary item, how many more of its options may be removed.
    spare: Vec<i32>,
    /// The open items, and then the others, latest closed first.
    items: Vec<u32>,
    /// Where each item is in `items`.
    places: Vec<u32>,
    open: usize,
    taken: Vec<u32>,
    removed: Vec<Word>,
    guesses: Vec<Guess>,
    /// `spare` before the guess at each depth, modulo [`COPIES`]; valid from `first_copied` on.
    copies: Vec<i32>,
    first_copied: usize,
    /// Items with nothing to spare, whose live options are yet to be taken.
    tight: Queue,
    /// About how many words, entries and items have been looked at: a clock that is the same
    /// on every machine.
    pub work: u64,
}

impl<'a> State<'a> {
    /// The state with just what the problem forces.
    pub(crate) fn new(matrix: &'a Matrix) -> Result<Self, Conflict> {
        let options = matrix.ids.len();
        let count = matrix.bounds.len() as u32;
        let mut live = vec![u64::MAX; options / 64];
        live.push((1 << (options % 64)) - 1);
        let lower = |item: u32| matrix.bounds[item as usize].lower;
        let spare = (0..count).map(|item| {
            let held: u32 = matrix.columns[item].iter().map(|word| word.bits.count_ones()).sum();
            let spare = held.checked_sub(lower(item)).ok_or(Conflict(item))?;
            Ok(if lower(item) == 0 { CLOSED } else { spare.cast_signed() })
        });
        let spare: Vec<_> = spare.collect::<Result<_, _>>()?;
        let (mut items, closed): (Vec<_>, Vec<_>) = (0..count).partition(|&item| lower(item) > 0);
        let open = items.len();
        items.extend(closed);
        let mut places = vec![0; items.len()];
        for (place, &item) in (0..).zip(&items) {
            places[item as usize] = place;
        }
        let mut tight = Queue::new(items.len());
        (0..count).for_each(|item| tight.push_if(spare[item as usize] == 0, item));
        let uses = vec![0; items.len()];
        let taken = Vec::new();
        let removed = Vec::new();
        let mut state = Self {
            matrix,
            live,
            uses,
            spare,
            items,
            places,
            open,
            taken,
            removed,
            guesses: Vec::new(),
            copies: Vec::new(),
            first_copied: 0,
            tight,
            work: 0,
        };
        state.propagate()?;
        Ok(state)
    }

    /// With none, the taken options are a solution. Their order depends on all earlier moves.
    #[inline]
    pub(crate) fn open_items(&self) -> &[u32] {
        &self.items[..self.open]
    }

    /// How many of an open item's live options a solution may do without; at least one.
    #[inline]
    pub(crate) fn spare(&self, item: u32) -> u32 {
        self.spare[item as usize].cast_unsigned()
    }

    /// How many more options must hold an item.
    #[inline]
    pub(crate) fn need(&self, item: u32) -> u32 {
        self.matrix.bounds[item as usize].lower.saturating_sub(self.uses[item as usize])
    }

    /// How many more options may hold an item, colours aside.
    #[inline]
    pub(crate) fn room(&self, item: u32) -> u32 {
        self.matrix.bounds[item as usize].upper.saturating_sub(self.uses[item as usize])
    }

    pub(crate) fn taken(&self) -> &[u32] {
        &self.taken
    }

    #[inline]
    pub(crate) fn is_live(&self, option: u32) -> bool {
        self.live[option as usize / 64] >> (option % 64) & 1 != 0
    }

    pub(crate) fn live_options(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.live).flat_map(|(index, &bits)| Word { index, bits }.options())
    }

    #[inline]
    pub(crate) fn live_options_of(&self, item: u32) -> impl Iterator<Item = u32> {
        self.live_among(&self.matrix.columns[item])
    }

    #[inline]
    pub(crate) fn live_among(&self, words: &[Word]) -> impl Iterator<Item = u32> {
        let live = |&Word { index, bits }| Word { index, bits: bits & self.live[index as usize] };
        words.iter().map(live).flat_map(Word::options)
    }

    /// The guesses that have not been retracted.
    #[inline]
    pub(crate) fn depth(&self) -> usize {
        self.guesses.len()
    }

    /// Takes a live option, and all that this forces.
    pub(crate) fn guess(&mut self, option: u32) -> Result<(), Conflict> {
        let depth = self.depth();
        let items = self.spare.len();
        self.first_copied = self.first_copied.min(depth).max((depth + 1).saturating_sub(COPIES));
        if items <= MOST_ITEMS_COPIED {
            let start = depth % COPIES * items;
            self.copies.resize(self.copies.len().max(start + items), 0);
            self.copies[start..][..items].copy_from_slice(&self.spare);
        } else {
            self.first_copied = depth + 1;
        }
        let taken = self.taken.len() as u32;
        let removed = self.removed.len() as u32;
        self.guesses.push(Guess { option, taken, removed });
        self.take(option)?;
        self.propagate()
    }

    /// Removes those of the options that are live, and takes all that this forces.
    pub(crate) fn exclude(
        &mut self,
        options: impl IntoIterator<Item = u32>,
    ) -> Result<(), Conflict> {
        let counted = self.removed.len();
        for option in options {
            self.remove(&[Word { index: option / 64, bits: 1 << (option % 64) }]);
        }
        self.recount(counted)?;
        self.propagate()
    }

    /// Goes back to before the latest guess, if there is one, and returns its option.
    pub(crate) fn retract(&mut self) -> Option<u32> {
        let guess = self.guesses.pop()?;
        let matrix = self.matrix;
        let depth = self.guesses.len();
        let spare = &mut self.spare[..];
        let is_copied = depth >= self.first_copied;
        self.tight.clear();
        for word in self.removed.drain(guess.removed as usize..) {
            self.live[word.index as usize] |= word.bits;
            if !is_copied {
                for option in word.options() {
                    matrix.primaries[option].iter().for_each(|&item| spare[item as usize] += 1);
                }
            }
        }
        for option in self.taken.drain(guess.taken as usize..) {
            self.live[option as usize / 64] |= 1 << (option % 64);
            for &item in &matrix.primaries[option] {
                let uses = &mut self.uses[item as usize];
                if *uses == matrix.bounds[item as usize].lower {
                    self.open += 1;
                    spare[item as usize] -= CLOSED;
                }
                *uses -= 1;
            }
            matrix.secondaries[option].iter().for_each(|held| self.uses[held.item as usize] -= 1);
        }
        if is_copied {
            spare.copy_from_slice(&self.copies[depth % COPIES * spare.len()..][..spare.len()]);
        }
        Some(guess.option)
    }

    fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(item) = self.tight.pop() {
            while self.need(item) > 0 {
                let option = self.live_options_of(item).next().ok_or(Conflict(item))?;
                self.take(option)?;
            }
        }
        debug_assert!(self.open_items().iter().take(8).all(|&item| {
            self.live_options_of(item).count() as u32 == self.need(item) + self.spare(item)
        }));
        Ok(())
    }

    fn take(&mut self, option: u32) -> Result<(), Conflict> {
        debug_assert!(self.is_live(option));
        let matrix = self.matrix;
        let primaries = &matrix.primaries[option];
        let secondaries = &matrix.secondaries[option];
        self.live[option as usize / 64] &= !(1 << (option % 64));
        self.taken.push(option);
        // All uses are counted before any conflict can arise, since `retract` takes back all.
        for &item in primaries {
            self.uses[item as usize] += 1;
            if self.uses[item as usize] == matrix.bounds[item as usize].lower {
                self.close(item);
            }
        }
        secondaries.iter().for_each(|held| self.uses[held.item as usize] += 1);
        let counted = self.removed.len();
        for &item in primaries {
            if self.room(item) == 0 {
                self.remove(&matrix.columns[item]);
            }
        }
        for held in secondaries {
            if self.uses[held.item as usize] == 1 {
                matrix.rivals(held).into_iter().for_each(|words| self.remove(words));
            }
        }
        self.recount(counted)
    }

    #[inline]
    fn close(&mut self, item: u32) {
        self.open -= 1;
        self.spare[item as usize] += CLOSED;
        let place = self.places[item as usize];
        let last = self.items[self.open];
        self.items.swap(place as usize, self.open);
        self.places.swap(item as usize, last as usize);
    }

    /// Which words hold a live option is unpredictable, so each is written and few are kept.
    #[inline(always)]
    fn remove(&mut self, words: &[Word]) {
        let live = &mut self.live[..];
        let mut kept = self.removed.len();
        self.removed.extend_from_slice(words);
        let removed = &mut self.removed[..];
        for &Word { index, bits } in words {
            let bits = bits & live[index as usize];
            live[index as usize] ^= bits;
            removed[kept] = Word { index, bits };
            kept += usize::from(bits != 0);
        }
        self.removed.truncate(kept);
        self.work += words.len() as u64 + 4;
    }

    /// Brings `spare` up to date with the words removed after the first `counted`. On a conflict,
    /// those that it has not reached are put back.
    #[inline(always)]
    fn recount(&mut self, counted: usize) -> Result<(), Conflict> {
        let matrix = self.matrix;
        let spare = &mut self.spare[..];
        let mut work = 0;
        let mut conflict = None;
        let mut next = counted;
        // As a local, its end stays in a register.
        let mut tight = mem::take(&mut self.tight);
        for word in &self.removed[counted..] {
            next += 1;
            let mut signs = 0;
            for option in word.options() {
                let items = &matrix.primaries[option];
                work += items.len() + 4;
                for &item in items {
                    let left = spare[item as usize] - 1;
                    spare[item as usize] = left;
                    signs |= left;
                    tight.push_if(left == 0, item);
                }
            }
            if signs < 0 {
                let mut items = word.options().flat_map(|option| &matrix.primaries[option]);
                conflict =
                    items.find(|&&item| spare[item as usize] < 0).map(|&item| Conflict(item));
                break;
            }
        }
        self.tight = tight;
        for word in self.removed.drain(next..) {
            self.live[word.index as usize] |= word.bits;
        }
        self.work += work as u64;
        conflict.map_or(Ok(()), Err)
    }
}
