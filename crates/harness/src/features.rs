//! What each solver supports. A solver is asked about an example, so no list can go out of date.

use strum::{IntoStaticStr, VariantArray};
use sudex_board::{BoxSize, Digits, Puzzle, Shape, Variant};
use sudex_engine::{Engine, cover};

/// A kind of puzzle that a Sudoku solver may or may not support.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum SudokuFeature {
    /// Classic 9x9.
    #[strum(serialize = "9x9")]
    Classic,
    /// Grids of other sizes.
    #[strum(serialize = "4x4-25x25")]
    Sizes,
    /// Units besides rows, columns and boxes.
    Variants,
    /// Candidates in place of givens.
    Pencilmarks,
}

impl SudokuFeature {
    /// Every feature.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether an engine's solvers take such puzzles.
    pub fn is_supported_by(self, engine: &Engine) -> bool {
        let example = match self {
            Self::Classic => Some(Puzzle::empty(Shape::CLASSIC)),
            Self::Sizes => Shape::usual(16).map(Puzzle::empty).ok(),
            Self::Variants => {
                Shape::new(BoxSize::CLASSIC, Variant::Diagonal).map(Puzzle::empty).ok()
            }
            Self::Pencilmarks => {
                Puzzle::with_pencilmarks(Shape::CLASSIC, &[Digits::all(9); 81]).ok()
            }
        };
        engine.solver().supports(&example.expect("the examples are valid"))
    }
}

/// A kind of problem that an exact-cover solver may or may not support.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum CoverFeature {
    /// Primary items alone.
    Plain,
    /// Secondary items.
    Secondary,
    /// Colours of secondary items.
    Colours,
    /// Primary items with bounds.
    Multiplicities,
}

impl CoverFeature {
    /// Every feature.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// The name.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether an engine's solvers take such problems.
    pub fn is_supported_by(self, engine: &cover::Engine) -> bool {
        let text = match self {
            Self::Plain => "a\na\n",
            Self::Secondary => "a | x\na x\n",
            Self::Colours => "a | x\na x:red\n",
            Self::Multiplicities => "2|a\na\na\n",
        };
        let example = cover::Instance::read(text.as_bytes(), cover::Format::Dlx);
        engine.solver(example.expect("the examples are valid").problem()).is_ok()
    }
}
