//! Small sets as bits. Digits are numbered from 0 here, as cells are.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

macro_rules! bit_set {
    ($(#[$doc:meta])* $Set:ident($Word:ty), $capacity:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub(crate) struct $Set(pub(crate) $Word);

        #[allow(dead_code, reason = "each set uses most of these, but not the same ones")]
        impl $Set {
            pub(crate) const NONE: Self = Self(0);
            pub(crate) const ALL: Self = Self((1 << $capacity) - 1);

            #[inline]
            pub(crate) const fn only(member: u8) -> Self {
                Self(1 << member)
            }

            /// The numbers less than `bound`.
            #[inline]
            pub(crate) fn below(bound: u8) -> Self {
                Self((1 << bound) - 1)
            }

            #[inline]
            pub(crate) fn contains(self, member: u8) -> bool {
                self.0 >> member & 1 != 0
            }

            #[inline]
            pub(crate) fn is_empty(self) -> bool {
                self.0 == 0
            }

            #[inline]
            pub(crate) fn is_subset(self, other: Self) -> bool {
                (self - other).is_empty()
            }

            #[inline]
            pub(crate) fn has_several(self) -> bool {
                self.0 & self.0.wrapping_sub(1) != 0
            }

            /// The member, if there is exactly one.
            #[inline]
            pub(crate) fn single(self) -> Option<u8> {
                (self.0 ^ self.0.wrapping_sub(1) > self.0.wrapping_sub(1))
                    .then(|| self.0.trailing_zeros() as u8)
            }

            /// The members, ascending.
            #[inline]
            pub(crate) fn iter(self) -> impl Iterator<Item = u8> + Clone {
                let mut rest = self.0;
                std::iter::from_fn(move || {
                    let lowest = (rest != 0).then(|| rest.trailing_zeros() as u8);
                    rest &= rest.wrapping_sub(1);
                    lowest
                })
            }
        }

        impl FromIterator<u8> for $Set {
            #[inline]
            fn from_iter<I: IntoIterator<Item = u8>>(members: I) -> Self {
                members.into_iter().fold(Self::NONE, |set, member| set | Self::only(member))
            }
        }

        bit_set!(@operator $Set, BitAnd bitand, BitAndAssign bitand_assign, |a, b| a & b);
        bit_set!(@operator $Set, BitOr bitor, BitOrAssign bitor_assign, |a, b| a | b);
        bit_set!(@operator $Set, Sub sub, SubAssign sub_assign, |a, b| a & !b);
    };
    (@operator $Set:ident, $Op:ident $op:ident, $Assign:ident $assign:ident,
     |$a:ident, $b:ident| $word:expr) => {
        impl $Op for $Set {
            type Output = Self;

            #[inline]
            fn $op(self, other: Self) -> Self {
                let $a = self.0;
                let $b = other.0;
                Self($word)
            }
        }

        impl $Assign for $Set {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = self.$op(other);
            }
        }
    };
}

bit_set!(
    /// A set of numbers below nine: digits, or positions in a house.
    Mask(u16),
    9
);
bit_set!(
    /// A set of cells.
    Cells(u128),
    81
);

impl Mask {
    /// A table, because the baseline x86-64 has no instruction that counts bits.
    #[inline]
    pub(crate) fn len(self) -> usize {
        static LENGTHS: [u8; 512] = {
            let mut lengths = [0; 512];
            let mut bits = 0usize;
            while bits < 512 {
                lengths[bits] = bits.count_ones() as u8;
                bits += 1;
            }
            lengths
        };
        LENGTHS[usize::from(self.0) % 512].into()
    }
}

impl Cells {
    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }
}
