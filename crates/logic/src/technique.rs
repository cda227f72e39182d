//! The techniques by name.

use std::ops::RangeInclusive;

use serde::{Serialize, Serializer};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

use crate::Rating;

/// A way to make a step. As text it is a name such as `hidden-single` or `x-wing`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Technique {
    /// The last empty cell of a house.
    FullHouse,
    /// A digit with one place in a box (1.2) or a line (1.5).
    HiddenSingle,
    /// Pointing that leaves a hidden single in another box.
    DirectPointing,
    /// A hidden pair that leaves a hidden single in its house.
    DirectHiddenPair,
    /// A cell with one candidate.
    NakedSingle,
    /// A hidden triple that leaves a hidden single in its house.
    DirectHiddenTriple,
    /// A box has a digit in one line only.
    Pointing,
    /// A line has a digit in one box only.
    Claiming,
    /// Two cells of a house have two digits between them.
    NakedPair,
    /// Two lines have a digit in two crossing lines only.
    XWing,
    /// Two digits have two cells of a house between them.
    HiddenPair,
    /// Three cells of a house have three digits between them.
    NakedTriple,
    /// Three lines have a digit in three crossing lines only.
    Swordfish,
    /// Three digits have three cells of a house between them.
    HiddenTriple,
    /// Either digit of a cell forces the same digit into one of two peers.
    XyWing,
    /// An XY-wing whose middle cell may hold that digit too.
    XyzWing,
    /// Four cells must not be left with two digits that could be swapped.
    UniqueRectangle,
    /// The same with six cells or more.
    UniqueLoop,
    /// Four cells of a house have four digits between them.
    NakedQuad,
    /// Four lines have a digit in four crossing lines only.
    Jellyfish,
    /// Four digits have four cells of a house between them.
    HiddenQuad,
    /// Bivalue universal grave: the grid must not be left with two options everywhere.
    Bug,
    /// A candidate is in no possible filling of two cells.
    AlignedPairExclusion,
    /// A closed chain on one digit.
    XCycle,
    /// A closed chain of cells that have two candidates.
    YCycle,
    /// A chain on one digit, from an assumption to its opposite.
    XChain,
    /// A closed chain through both cells and houses.
    MixedCycle,
    /// A chain through both cells and houses, from an assumption to its opposite.
    ForcingChain,
    /// A candidate is in no possible filling of three cells.
    AlignedTripletExclusion,
    /// An assumption fails on the places of its own digit alone.
    Nishio,
    /// Chains from every option of a cell, or of a digit in a house, agree.
    MultipleChains,
    /// Chains that use the singles which their own removals make.
    DynamicChains,
    /// Dynamic chains that also use intersections, pairs and X-wings.
    DynamicChainsPlus,
    /// Dynamic chains that also use forcing chains.
    NestedChains,
    /// Dynamic chains that also use forcing chains and multiple chains.
    NestedMultipleChains,
    /// Dynamic chains that also use dynamic chains.
    NestedDynamicChains,
    /// Dynamic chains that also use dynamic chains and nested chains.
    DoublyNestedChains,
}

impl Technique {
    /// Every technique, easiest first.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The rating of its steps, before what is added for a larger pattern or a longer chain.
    pub const fn base_rating(self) -> Rating {
        Rating(match self {
            Self::FullHouse => 10,
            Self::HiddenSingle => 12,
            Self::DirectPointing => 17,
            Self::DirectHiddenPair => 20,
            Self::NakedSingle => 23,
            Self::DirectHiddenTriple => 25,
            Self::Pointing => 26,
            Self::Claiming => 28,
            Self::NakedPair => 30,
            Self::XWing => 32,
            Self::HiddenPair => 34,
            Self::NakedTriple => 36,
            Self::Swordfish => 38,
            Self::HiddenTriple => 40,
            Self::XyWing => 42,
            Self::XyzWing => 44,
            Self::UniqueRectangle => 45,
            Self::UniqueLoop => 46,
            Self::NakedQuad => 50,
            Self::Jellyfish => 52,
            Self::HiddenQuad => 54,
            Self::Bug => 56,
            Self::AlignedPairExclusion => 62,
            Self::XCycle | Self::YCycle => 65,
            Self::XChain => 66,
            Self::MixedCycle | Self::ForcingChain => 70,
            Self::AlignedTripletExclusion | Self::Nishio => 75,
            Self::MultipleChains => 80,
            Self::DynamicChains => 85,
            Self::DynamicChainsPlus => 90,
            Self::NestedChains => 95,
            Self::NestedMultipleChains => 100,
            Self::NestedDynamicChains => 105,
            Self::DoublyNestedChains => 110,
        })
    }

    /// The least and the most that its steps can be rated.
    pub fn ratings(self) -> RangeInclusive<Rating> {
        let base = self.base_rating();
        base..=match self {
            Self::HiddenSingle => Rating(15),
            Self::UniqueRectangle => Rating(48),
            Self::UniqueLoop => Rating(53),
            Self::Bug => Rating(62),
            Self::AlignedTripletExclusion => base,
            _ if self >= Self::XCycle => Rating::MAX,
            _ => base,
        }
    }
}

impl Serialize for Technique {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
