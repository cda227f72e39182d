//! Symmetries of the pattern of clues.

use std::str::FromStr;

/// How the pattern of clues maps onto itself. The digits play no part.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::VariantNames,
    strum::VariantArray,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Symmetry {
    /// Any pattern.
    #[default]
    None,
    /// A half turn, as in most newspapers.
    Rotate180,
    /// A quarter turn.
    Rotate90,
    /// Left and right.
    Mirror,
    /// Top and bottom.
    Flip,
    /// Across the falling diagonal.
    Diagonal,
    /// Across the rising diagonal.
    Antidiagonal,
    /// Every turn and reflection of the square.
    Full,
}

impl Symmetry {
    /// Every symmetry.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        <Self as strum::VariantNames>::VARIANTS[self as usize]
    }

    /// The sets of cells that are clues or blanks together, in order of their first cells.
    pub(super) fn orbits(self, size: usize) -> Vec<Vec<usize>> {
        let orbits = (0..size * size).map(|cell| (cell, self.orbit(cell, size)));
        orbits.filter(|(cell, orbit)| orbit[0] == *cell).map(|(_, orbit)| orbit).collect()
    }

    fn orbit(self, cell: usize, size: usize) -> Vec<usize> {
        let (top, left) = (cell / size, cell % size);
        let bottom = size - 1 - top;
        let right = size - 1 - left;
        let turns = [(left, bottom), (bottom, right), (right, top)];
        let reflections = [(top, right), (bottom, left), (left, top), (right, bottom)];
        let images = match self {
            Self::None => &[],
            Self::Rotate180 => &turns[1..2],
            Self::Rotate90 => &turns,
            Self::Mirror => &reflections[0..1],
            Self::Flip => &reflections[1..2],
            Self::Diagonal => &reflections[2..3],
            Self::Antidiagonal => &reflections[3..4],
            Self::Full => &[&turns[..], &reflections].concat(),
        };
        let mut orbit: Vec<_> =
            images.iter().map(|(row, column)| row * size + column).chain([cell]).collect();
        orbit.sort_unstable();
        orbit.dedup();
        orbit
    }
}

/// Some text that names no [`Symmetry`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a symmetry: choose from {names}", names = names())]
pub struct UnknownSymmetry(String);

fn names() -> String {
    Symmetry::ALL.iter().map(|symmetry| symmetry.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for Symmetry {
    type Err = UnknownSymmetry;

    fn from_str(name: &str) -> Result<Self, UnknownSymmetry> {
        let named = Self::ALL.iter().find(|symmetry| symmetry.name() == name);
        named.copied().ok_or_else(|| UnknownSymmetry(name.into()))
    }
}
