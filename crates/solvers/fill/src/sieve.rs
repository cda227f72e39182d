//! The tables that say which of a place's options fit a state.
//!
//! The items of the sweep are *near*: they are looked up by their distance from the first open
//! place. Pieces and secondary items are *far*, and are looked up where they stand. On a regular
//! board the options of all places then have the same few *shapes*, and share tables that stay in
//! the first-level cache.

use crate::items::{Items, places};

/// Tables for five items at a time are a quarter of the size, but the extra lookups cost more.
const BYTE_VALUES: usize = 256;
const STATE_BYTES: usize = size_of::<Items>();
/// A place tries to share the tables of this many families. Triangles point in two directions.
const FAMILIES_TRIED: usize = 2;

/// The items of an option, as seen from the place where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    near: Items,
    far: Items,
    /// How many earlier options have the same items.
    copy: usize,
}

/// How many bytes of each kind are looked up. That is the same at every place, which keeps the loop
/// predictable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lookups {
    pub near: usize,
    pub far: usize,
}

#[derive(Debug)]
pub(crate) struct Sieve {
    pub lookups: Lookups,
    first_far_byte: usize,
    /// By place, the first of its tables.
    starts: Vec<usize>,
    /// For each table and each value of its byte, the set of shapes that fit.
    tables: Vec<u64>,
}

impl Sieve {
    /// The sieve for the options that start at each place, and each option's bit in a set of so many
    /// `words`. The first `sweep` items are near.
    pub(crate) fn new(
        starting: &[Vec<Items>],
        sweep: usize,
        words: usize,
    ) -> (Self, Vec<Vec<usize>>) {
        let mut families: Vec<Family> = Vec::new();
        let mut starts = Vec::new();
        let mut bits = Vec::new();
        for (place, options) in starting.iter().enumerate() {
            let shapes = shapes(options, place, sweep);
            // The latest families are the likeliest to be alike.
            let has_room = |family: &Family| family.size_with(&shapes) <= 64 * words;
            let mut latest = (0..families.len()).rev().take(FAMILIES_TRIED);
            let index = latest.find(|&it| has_room(&families[it])).unwrap_or_else(|| {
                families.push(Family::default());
                families.len() - 1
            });
            bits.push(shapes.into_iter().map(|shape| families[index].bit_of(shape)).collect());
            starts.push(index);
        }

        let shapes = families.iter().flat_map(|family| &family.0).map(|(shape, _)| shape);
        let near = shapes.clone().fold(0, |all, shape| all | shape.near);
        let far = shapes.fold(0, |all, shape| all | shape.far);
        let bytes = |items: Items| STATE_BYTES - items.leading_zeros() as usize / 8;
        let lookups = Lookups {
            near: bytes(near).max(Lookups::FEWEST.near),
            far: bytes(far).saturating_sub(sweep / 8).max(Lookups::FEWEST.far),
        };
        starts.iter_mut().for_each(|start| *start *= lookups.total());
        let first_far_byte = (sweep / 8).min(STATE_BYTES - lookups.far);
        let tables = Vec::with_capacity(families.len() * lookups.total() * BYTE_VALUES * words);
        let mut sieve = Self { lookups, first_far_byte, starts, tables };
        for family in &families {
            let near = family.holders(words, |shape| shape.near);
            let far = family.holders(words, |shape| shape.far);
            let near = near.chunks(8 * words).take(lookups.near);
            let far = far.chunks(8 * words).skip(first_far_byte).take(lookups.far);
            near.chain(far).for_each(|holders| sieve.add_table(holders));
        }
        (sieve, bits)
    }

    /// Adds the table of a byte, given for each of its items the set of shapes that hold it.
    fn add_table(&mut self, holders: &[u64]) {
        let words = holders.len() / 8;
        let start = self.tables.len();
        self.tables.resize(start + BYTE_VALUES * words, u64::MAX);
        // The values with a bit set are those below it, less the shapes that hold its item.
        for (bit, holders) in holders.chunks(words).enumerate() {
            let (without, with) = self.tables[start..].split_at_mut(words << bit);
            for (index, (with, without)) in with.iter_mut().zip(without).enumerate() {
                *with = *without & !holders[index & (words - 1)];
            }
        }
    }

    /// Those of the `live` options that start at the first open place of a state, and fit. The
    /// caller passes the `lookups`, as it may know them at compile time.
    #[inline(always)]
    pub(crate) fn fitting<const WORDS: usize>(
        &self,
        lookups: Lookups,
        state: &[u8; STATE_BYTES],
        place: usize,
        mut live: [u64; WORDS],
    ) -> [u64; WORDS] {
        let tables = self.tables.as_chunks::<WORDS>().0.as_chunks::<BYTE_VALUES>().0;
        let tables = &tables[self.starts[place]..][..lookups.total()];
        // The shift wraps only at a place with no item after it, whose shapes ignore the result.
        let near = Items::from_le_bytes(*state).wrapping_shr(place as u32 + 1).to_le_bytes();
        let far = &state[self.first_far_byte..][..lookups.far];
        let (near_tables, far_tables) = tables.split_at(lookups.near);
        for (bytes, tables) in [(&near[..], near_tables), (far, far_tables)] {
            for (&byte, table) in bytes.iter().zip(tables) {
                live.iter_mut().zip(&table[usize::from(byte)]).for_each(|(word, fit)| *word &= fit);
            }
        }
        live
    }
}

impl Lookups {
    /// Fewer are padded to these, so that a few cases cover most boards.
    const FEWEST: Self = Self { near: 3, far: 2 };

    pub(crate) fn total(self) -> usize {
        self.near + self.far
    }
}

/// The shapes of some places that share their tables, ascending, each with its bit.
#[derive(Default)]
struct Family(Vec<(Shape, usize)>);

impl Family {
    fn find(&self, shape: Shape) -> Result<usize, usize> {
        self.0.binary_search_by_key(&shape, |&(shape, _)| shape)
    }

    fn size_with(&self, shapes: &[Shape]) -> usize {
        self.0.len() + shapes.iter().filter(|&&shape| self.find(shape).is_err()).count()
    }

    /// A new shape takes the next bit.
    fn bit_of(&mut self, shape: Shape) -> usize {
        let index = self.find(shape).unwrap_or_else(|index| {
            self.0.insert(index, (shape, self.0.len()));
            index
        });
        self.0[index].1
    }

    /// For each item, the set of the shapes that hold it in this part.
    fn holders(&self, words: usize, part: impl Fn(&Shape) -> Items) -> Vec<u64> {
        let mut holders = vec![0; Items::BITS as usize * words];
        for (shape, bit) in &self.0 {
            places(part(shape)).for_each(|it| holders[it * words + bit / 64] |= 1 << (bit % 64));
        }
        holders
    }
}

fn shapes(options: &[Items], place: usize, sweep: usize) -> Vec<Shape> {
    let far = Items::MAX.unbounded_shl(sweep as u32);
    let shape = |(index, &items): (usize, &Items)| Shape {
        near: (items & !far).unbounded_shr(place as u32 + 1),
        far: items & far,
        copy: options[..index].iter().filter(|&&other| other == items).count(),
    };
    options.iter().enumerate().map(shape).collect()
}
