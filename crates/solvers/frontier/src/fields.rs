//! How a state records each item of the frontier, so that one AND tells whether an option fits.
//!
//! ```text
//!                    field    an option sets   adds    and conflicts with
//! covered once         0           1                          1
//! colour 2 of 6      0000        0101                       1010
//! no colour          0000        1111                       1111
//! at most 3 times     001                       001          100
//! ```
//!
//! All colours of an item set equally many bits, so any two differ by a bit that the other
//! conflicts with. A counter starts at the value from which its upper bound carries into its top bit.

use sudex_cover::{Bounds, Colour};

use crate::residue::Kind;

/// Some neighbouring bits of one word of a state. Its masks are in place, ready for that word.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub word: usize,
    pub mask: u64,
    pub kind: Kind,
    /// The bits that each of the item's colours sets.
    codes: Vec<u64>,
}

/// What an option's entry does to a field.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Effect {
    pub conflicts: u64,
    pub sets: u64,
    pub adds: u64,
}

/// The bits of a state that are in use. An item gives its own back when it leaves the frontier.
#[derive(Debug)]
pub(crate) struct Allocator(Vec<u64>);

impl Allocator {
    pub(crate) fn new() -> Self {
        Self(vec![0])
    }

    /// The words that a state has needed so far.
    pub(crate) fn words(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn allocate(&mut self, kind: Kind) -> Field {
        let (width, codes) = match &kind {
            Kind::Free => (0, Vec::new()),
            Kind::Flag { .. } => (1, Vec::new()),
            Kind::Colours(colours) => equal_weight_codes(colours.len()),
            Kind::Counter(bounds) => (bounds.upper.next_power_of_two().ilog2() + 1, Vec::new()),
        };
        let ones = (1 << width) - 1;
        let gap =
            |used: u64| (0..=u64::BITS - width.max(1)).find(|shift| used >> shift & ones == 0);
        let mut open_words = self.0.iter().enumerate().filter(|(_, used)| **used != u64::MAX);
        let found = open_words.find_map(|(word, &used)| Some((word, gap(used)?)));
        let (word, shift) = found.unwrap_or_else(|| {
            self.0.push(0);
            (self.0.len() - 1, 0)
        });
        self.0[word] |= ones << shift;
        let codes = codes.into_iter().map(|code| code << shift).collect();
        Field { word, mask: ones << shift, kind, codes }
    }

    pub(crate) fn release(&mut self, field: &Field) {
        self.0[field.word] &= !field.mask;
    }
}

impl Field {
    pub(crate) fn effect(&self, colour: Option<Colour>) -> Effect {
        match &self.kind {
            Kind::Free => Effect::default(),
            Kind::Flag { .. } => Effect { conflicts: self.full(), sets: self.mask, adds: 0 },
            Kind::Counter(_) => Effect { conflicts: self.full(), sets: 0, adds: self.unit() },
            Kind::Colours(colours) => match colour.and_then(|it| colours.binary_search(&it).ok()) {
                Some(index) => {
                    let code = self.codes[index];
                    Effect { conflicts: self.mask & !code, sets: code, adds: 0 }
                }
                None => Effect { conflicts: self.mask, sets: self.mask, adds: 0 },
            },
        }
    }

    /// The bit, if there is one, which says that the item has no room for another option.
    pub(crate) fn full(&self) -> u64 {
        match self.kind {
            Kind::Flag { exclusive: true, .. } | Kind::Counter(_) => 1 << self.mask.ilog2(),
            _ => 0,
        }
    }

    /// The field's value when the item has been covered this many times. Only counters count.
    pub(crate) fn value_at(&self, times: u32) -> u64 {
        match self.kind {
            Kind::Counter(Bounds { upper, .. }) => {
                self.full() - u64::from(upper - times) * self.unit()
            }
            _ => 0,
        }
    }

    fn unit(&self) -> u64 {
        1 << self.mask.trailing_zeros()
    }
}

/// The least width that has `count` numbers with half of their bits set, and those numbers.
fn equal_weight_codes(count: usize) -> (u32, Vec<u64>) {
    let mut width = 2;
    loop {
        let half_set = (0..1_u64 << width).filter(|code| code.count_ones() == width / 2);
        let codes: Vec<_> = half_set.take(count).collect();
        if codes.len() == count {
            return (width, codes);
        }
        width += 1;
    }
}
