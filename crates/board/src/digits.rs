//! Sets of digits.

use std::fmt;

/// A set of digits, such as the candidates of a cell. Digit `d` is bit `d - 1`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Digits(u32);

impl Digits {
    /// The empty set.
    pub const NONE: Self = Self(0);

    /// The digits from 1 to `size`.
    #[inline]
    pub const fn all(size: usize) -> Self {
        Self(if size < 32 { (1 << size) - 1 } else { u32::MAX })
    }

    /// The set of one digit; empty for 0, the blank.
    #[inline]
    pub const fn only(digit: u8) -> Self {
        Self(1u32.unbounded_shl((digit as u32).wrapping_sub(1)))
    }

    /// The set with these bits.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The set as bits.
    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    /// Whether `digit` is in the set.
    #[inline]
    pub const fn contains(self, digit: u8) -> bool {
        self.0 & Self::only(digit).0 != 0
    }

    /// The number of digits.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether there is no digit.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The digits, ascending.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u8> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| rest.trailing_zeros() as u8 + 1);
            rest &= rest.wrapping_sub(1);
            lowest
        })
    }
}

impl FromIterator<u8> for Digits {
    fn from_iter<I: IntoIterator<Item = u8>>(digits: I) -> Self {
        Self(digits.into_iter().fold(0, |bits, digit| bits | Self::only(digit).0))
    }
}

impl fmt::Debug for Digits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
