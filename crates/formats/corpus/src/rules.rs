//! The words by which a file says which rules its puzzles follow.

use sudex_board::Variant;

use crate::error::{Damage, DamageKind};

/// Rules that have a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// Rules that sudex solves by.
    Known(Variant),
    /// No solver here follows these.
    Unsupported(&'static str),
}

/// Sudoku with cages.
pub const KILLER: Rules = Rules::Unsupported("killer");

/// Words that mean other rules wherever they stand.
const TELLING: &[(Rules, &str)] = &[
    (KILLER, "killer cage cages sumdoku"),
    (Rules::Unsupported("thermo"), "thermo thermometer thermometers"),
    (Rules::Unsupported("kropki"), "kropki"),
    (Rules::Unsupported("samurai"), "samurai"),
    (Rules::Unsupported("anti-knight"), "antiknight"),
    (Rules::Known(Variant::Jigsaw), "jigsaw squiggly"),
    (Rules::Known(Variant::Windoku), "windoku hypersudoku"),
    (Rules::Known(Variant::Diagonal), "diagonal diagonals sudokux xsudoku"),
];

/// Words that do so only as the name of a variant.
const NAMES: &[(Rules, &str)] = &[
    (Rules::Unsupported("anti-knight"), "knight"),
    (Rules::Unsupported("anti-king"), "king antiking"),
    (Rules::Unsupported("arrow"), "arrow"),
    (Rules::Unsupported("sandwich"), "sandwich"),
    (Rules::Unsupported("consecutive"), "consecutive nonconsecutive"),
    (Rules::Known(Variant::Jigsaw), "irregular"),
    (Rules::Known(Variant::Windoku), "hyper window windows nrc"),
    (Rules::Known(Variant::Diagonal), "x diag"),
    (Rules::Known(Variant::Classic), "classic standard normal regular vanilla plain none sudoku"),
];

impl Rules {
    /// The rules that a field of a column of variants names. One without a letter names none, and so
    /// is classic.
    pub fn named(name: &str) -> Option<Self> {
        let is_empty = !name.contains(char::is_alphabetic);
        (find(name, TELLING).or_else(|| find(name, NAMES)))
            .or(is_empty.then_some(Self::Known(Variant::Classic)))
    }

    /// The rules other than the classic ones that some text speaks of.
    pub fn mentioned(text: &str) -> Option<Self> {
        // A classic puzzle's givens may have diagonal symmetry.
        let is_symmetry = |rules| {
            rules == Self::Known(Variant::Diagonal) && text.to_lowercase().contains("symmetr")
        };
        find(text, TELLING).filter(|&rules| !is_symmetry(rules))
    }

    /// The variant, or why such a record cannot be solved.
    pub fn variant(self) -> Result<Variant, Damage> {
        match self {
            Self::Known(variant) => Ok(variant),
            Self::Unsupported(name) => {
                Err(DamageKind::Unsupported.because(format_args!("{name} Sudoku is not supported")))
            }
        }
    }
}

/// The first rules of the table that have a word in the text, or two that were written apart.
fn find(text: &str, table: &[(Rules, &str)]) -> Option<Rules> {
    let text = text.to_lowercase();
    let words: Vec<_> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let is_there = |known: &str| {
        let is_pair = |pair: &[&str]| known.strip_prefix(pair[0]) == Some(pair[1]);
        words.contains(&known) || words.windows(2).any(is_pair)
    };
    table.iter().find(|(_, known)| known.split(' ').any(is_there)).map(|&(rules, _)| rules)
}
