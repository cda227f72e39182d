//! The classes, and their names.

use std::str::FromStr;

/// The logic that it takes to fill in a puzzle. Equivalent puzzles are in the same class.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::Display,
    strum::VariantNames,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
pub enum Difficulty {
    /// Singles suffice: a cell with one candidate, or a digit with one place in a unit.
    Easy,
    /// Locked candidates are needed too, and suffice: a digit whose places in one unit all lie in
    /// another cannot go in the rest of that other.
    Medium,
    /// Those rules do not fill in the grid.
    Hard,
}

impl Difficulty {
    /// Every class, easiest first.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        <Self as strum::VariantNames>::VARIANTS[self as usize]
    }
}

/// Some text that names no [`Difficulty`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a difficulty: choose easy, medium or hard")]
pub struct UnknownDifficulty(String);

impl FromStr for Difficulty {
    type Err = UnknownDifficulty;

    fn from_str(name: &str) -> Result<Self, UnknownDifficulty> {
        let named = Self::ALL.iter().find(|class| class.name() == name);
        named.copied().ok_or_else(|| UnknownDifficulty(name.into()))
    }
}
