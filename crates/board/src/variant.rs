//! The kinds of shape that have a name.

use std::fmt;
use std::str::FromStr;

use crate::ShapeError;

/// Which rules a grid has besides its rows and columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Boxes.
    #[default]
    Classic,
    /// Boxes and the two long diagonals.
    Diagonal,
    /// Boxes, and box-sized windows set one cell apart from each other and from the edge.
    Windoku,
    /// Irregular regions in place of boxes.
    Jigsaw,
    /// Boxes and cages.
    Killer,
    /// Any other [constraints](crate::Constraint), or a combination of the variants above.
    Mixed,
}

impl Variant {
    /// Every variant that can be asked for by name. A mixed puzzle has to state its own rules.
    pub const ALL: &[Self] =
        &[Self::Classic, Self::Diagonal, Self::Windoku, Self::Jigsaw, Self::Killer];

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Diagonal => "diagonal",
            Self::Windoku => "windoku",
            Self::Jigsaw => "jigsaw",
            Self::Killer => "killer",
            Self::Mixed => "mixed",
        }
    }
}

impl FromStr for Variant {
    type Err = ShapeError;

    fn from_str(name: &str) -> Result<Self, ShapeError> {
        let named = Self::ALL.iter().find(|variant| variant.name() == name);
        named.copied().ok_or_else(|| ShapeError::UnknownVariant(name.into()))
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
