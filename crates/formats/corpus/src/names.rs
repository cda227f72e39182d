//! What the names of columns suggest. Content decides; a name only breaks a tie.

use std::collections::HashSet;

use crate::error::{ReadErrorKind, Refusal};
use crate::limits::COLUMNS;
use crate::options::Column;
use crate::text::excerpt;

/// The likelier names come first.
const PUZZLE: &[&str] = &[
    "puzzle", "quiz", "quizze", "question", "problem", "sudoku", "given", "input", "board", "grid",
    "clue", "mission", "task", "data", "value", "prompt",
];
const SOLUTION: &[&str] = &["solution", "answer", "solved", "target", "output", "label"];
const REGIONS: &[&str] = &["region", "map", "jigsaw", "layout"];
const DERIVED: &[&str] = &["canonical", "minlex", "mask", "example", "template"];
const ATTEMPT: &[&str] = &[
    "prediction",
    "predicted",
    "pred",
    "response",
    "completion",
    "generated",
    "generation",
    "attempt",
    "guess",
    "reply",
];
/// What only a dataset calls its solutions.
const LABEL: &[&str] =
    &["target", "label", "truth", "gold", "expected", "reference", "ideal", "correct", "true"];
const SOLVER: &[&str] = &["model", "solver", "sudex"];

/// What a column claims to hold. The order is that of preference for the column of puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The puzzle.
    Puzzle(Rank),
    /// Nothing that sudex knows.
    Unknown,
    /// Something made from the puzzle, which may look like one.
    Derived,
    /// A jigsaw's region map.
    Regions,
    /// A stored solution.
    Solution(Rank),
}

/// How well a name matches; less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// Whether the name has other words too, as `puzzle_id` has.
    pub is_partial: bool,
    place: usize,
}

impl Role {
    /// What a name suggests.
    pub fn of(name: &str) -> Self {
        (rank(name, SOLUTION).map(Self::Solution))
            .or_else(|| rank(name, REGIONS).map(|_| Self::Regions))
            .or_else(|| rank(name, DERIVED).map(|_| Self::Derived))
            .or_else(|| rank(name, PUZZLE).map(Self::Puzzle))
            .unwrap_or(Self::Unknown)
    }

    /// Whether the whole name is a usual one for puzzles or solutions.
    pub fn is_certain(self) -> bool {
        matches!(self, Self::Puzzle(rank) | Self::Solution(rank) if !rank.is_partial)
    }
}

fn rank(name: &str, known: &[&str]) -> Option<Rank> {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let place =
        |word: &str| known.iter().position(|&k| k == word.strip_suffix('s').unwrap_or(word));
    let is_partial = words.clone().nth(1).is_some();
    words.filter_map(place).min().map(|place| Rank { is_partial, place })
}

/// Whether a name is that of somebody's attempt at a solution, such as `model_answer`.
pub fn is_attempt(name: &str) -> bool {
    rank(name, ATTEMPT).or(rank(name, SOLVER).and(rank(name, SOLUTION))).is_some()
}

/// Whether a name says so and no more, unlike `response_time`.
pub fn is_only_attempt(name: &str) -> bool {
    let last = name.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or(name);
    is_attempt(name) && rank(last, ATTEMPT).or(rank(last, SOLUTION)).is_some()
}

/// Whether a name is that of the right answer, such as `ground_truth`.
pub fn is_label(name: &str) -> bool {
    rank(name, LABEL).is_some() && rank(name, ATTEMPT).is_none()
}

/// Whether a name is that of a record's id, such as `puzzle_id`.
pub fn is_id(name: &str) -> bool {
    let last = name.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or(name);
    rank(last, &["id", "uid", "uuid", "idx", "index"]).is_some() && rank(name, SOLVER).is_none()
}

/// Whether a title is no more than a label for a solution, such as `Solved board 3:`.
pub fn labels_solution(title: &str) -> bool {
    let is_short = title.len() < 30 && title.split_whitespace().count() <= 3;
    is_short && rank(title, &["solution", "answer", "solved"]).is_some()
}

/// Whether a name shows its row to be a header.
pub fn is_familiar(name: &str) -> bool {
    Role::of(name).is_certain() || (is_attempt(name) && name.len() < 40 && !name.contains(' '))
}

/// The refusal of a table that is past the limit.
pub fn too_many_columns() -> Refusal {
    ReadErrorKind::Limit.because(format_args!("there are more columns than the limit of {COLUMNS}"))
}

/// Whether the caller chose the name that puzzles get in a file without names.
pub fn is_default(column: &Column) -> bool {
    matches!(column, Column::Name(name) if name.eq_ignore_ascii_case("puzzle"))
}

/// The index of the column that the caller chose.
pub fn position(column: &Column, names: &[String]) -> Result<usize, Refusal> {
    let found = match column {
        Column::Number(number) => number.checked_sub(1).filter(|&index| index < names.len()),
        Column::Name(wanted) => (names.iter().position(|name| name == wanted))
            .or_else(|| names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase())),
    };
    found.ok_or_else(|| {
        let choice = match names.iter().all(String::is_empty) {
            true => format!("there is no header, and the last column is {}", names.len()),
            false => format!("the columns are {}", listed(names)),
        };
        let column = excerpt(&column.to_string());
        ReadErrorKind::Options.because(format_args!("there is no column {column}: {choice}"))
    })
}

/// Some names, for a message.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<_> = names.iter().take(SHOWN).map(|name| excerpt(name.as_ref())).collect();
    shown.join(", ") + if names.len() > SHOWN { ", ..." } else { "" }
}

/// The names with the empty ones filled in and the repeated ones numbered.
pub fn distinct(names: Vec<String>) -> Vec<String> {
    let given: HashSet<_> = names.iter().cloned().collect();
    let mut seen = HashSet::new();
    let rename = |(name, number): (String, usize)| {
        if !name.is_empty() && seen.insert(name.clone()) {
            return name;
        }
        let mut name = format!("{}_{number}", if name.is_empty() { "column" } else { &name });
        while given.contains(&name) {
            name.push('_');
        }
        name
    };
    names.into_iter().zip(1..).map(rename).collect()
}
