//! The small values that a problem is made of.

use std::fmt;
use std::num::NonZeroU32;

/// An item of a problem. Items are numbered from 0 in the order of their declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ItemId(u32);

impl ItemId {
    /// The item with this index.
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The index, from 0.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// This item with a colour, for use in an option.
    pub const fn coloured(self, colour: Colour) -> Entry {
        Entry { item: self, colour: Some(colour) }
    }
}

/// An option of a problem. Options are numbered from 0 in the order in which they were added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OptionId(u32);

impl OptionId {
    /// The option with this index.
    #[inline]
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The index, from 0.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A colour for secondary items. Options that give an item the same colour may share it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Colour(NonZeroU32);

impl Colour {
    pub(crate) const fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    pub(crate) const fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// An item as it occurs in an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    /// The item.
    pub item: ItemId,
    /// Its colour. Only a secondary item can have one.
    pub colour: Option<Colour>,
}

impl From<ItemId> for Entry {
    fn from(item: ItemId) -> Self {
        Self { item, colour: None }
    }
}

/// How many options of a solution must hold a primary item. It is shown as `2` or `2:3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// The fewest.
    pub lower: u32,
    /// The most. In a problem it is neither zero nor below `lower`.
    pub upper: u32,
}

impl Bounds {
    /// Exactly once.
    pub const ONCE: Self = Self { lower: 1, upper: 1 };
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lower != self.upper {
            write!(f, "{}:", self.lower)?;
        }
        write!(f, "{}", self.upper)
    }
}
