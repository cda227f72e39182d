//! The steps that solve a puzzle of any size, as people and programs read them.

use std::fmt;

use serde::{Serialize, Serializer};
use sudex_board::{Position, Puzzle};

use crate::{Rating, Ratings, Technique, Unrated};

/// The steps that solve a puzzle, or as many as were found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// The steps, in order.
    pub steps: Vec<Step>,
    /// The ratings of those steps, if they finish a 9x9 under the classic rules.
    pub ratings: Result<Ratings, Unrated>,
}

/// One use of a technique. It either places a digit or removes candidates.
///
/// It is shown as its sentence. With `{:#}`, a line for each chain follows, with inner chains below.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The technique.
    pub technique: Technique,
    /// How hard the step is, or on another grid would be on the classic one.
    pub rating: Rating,
    /// The digit placed, if any. It leaves its cell's peers without being listed in `removed`.
    pub placed: Vec<CellDigit>,
    /// The candidates removed, in reading order.
    pub removed: Vec<CellDigit>,
    /// The candidates that make up the pattern. Singles and chains have none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pattern: Vec<CellDigit>,
    /// For a chain, what follows from each assumption. The assumption comes first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chains: Vec<Vec<Inference>>,
    /// The step as a sentence.
    pub text: String,
    /// The cells that it rests on, by their numbers in reading order.
    #[serde(skip)]
    pub(crate) cells: Vec<usize>,
}

/// A node of a chain, shown as `r1c2=3` or `r1c2≠3`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Inference {
    /// The candidate.
    pub candidate: CellDigit,
    /// Whether it is true.
    pub on: bool,
    /// The earlier nodes of the chain that it follows from, counted from 0.
    pub from: Vec<usize>,
    /// The pattern or inner chain by which it follows, where a single is not enough.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Box<Step>>,
}

/// A digit in a cell. It is shown as `r1c2=3`, and serialises as `[1, 2, 3]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellDigit {
    /// The cell.
    pub position: Position,
    /// The digit, from 1.
    pub digit: u8,
}

impl CellDigit {
    /// The cell's number in reading order, from 0, in a grid of this size.
    pub const fn cell(self, size: usize) -> usize {
        self.position.row * size + self.position.column
    }
}

impl Serialize for CellDigit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.position.row + 1, self.position.column + 1, self.digit.into()].serialize(serializer)
    }
}

impl fmt::Display for CellDigit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.position, self.digit)
    }
}

impl fmt::Display for Inference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.on { '=' } else { '≠' };
        write!(f, "{}{sign}{}", self.candidate.position, self.candidate.digit)
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        if f.alternate() {
            for chain in &self.chains {
                write!(f, "\n  {}", arrows(chain))?;
                let lemmas = chain.iter().filter_map(|node| node.by.as_deref());
                for inner in lemmas.filter(|by| !by.chains.is_empty()) {
                    write!(f, "\n    {}", format!("{inner:#}").replace('\n', "\n    "))?;
                }
            }
        }
        Ok(())
    }
}

/// A chain as `a → b → c`. A node that does not follow from the last alone starts a new run, as in
/// `a → b; a, b → c`.
fn arrows(chain: &[Inference]) -> String {
    let mut text = String::new();
    for (index, node) in chain.iter().enumerate() {
        if index > 0 && node.from != [index - 1] {
            let parents = node.from.iter().map(|&parent| chain[parent].to_string());
            text += &format!("; {}", parents.collect::<Vec<_>>().join(", "));
        }
        text += &format!("{}{node}", if index > 0 { " → " } else { "" });
        text.extend(node.by.iter().map(|by| format!(" ({})", by.technique)));
    }
    text
}

/// A step's sentence: its reason, and then what it does.
pub(crate) fn sentence(reason: &str, placed: &[CellDigit], removed: &[CellDigit]) -> String {
    // A sentence may open with a cell's name, which keeps its small letter.
    let opens_with_cell = reason.as_bytes()[1].is_ascii_digit();
    let (initial, rest) = reason.split_at(usize::from(!opens_with_cell));
    format!("{}{rest}, so {}.", initial.to_uppercase(), effect(placed, removed))
}

fn effect(placed: &[CellDigit], removed: &[CellDigit]) -> String {
    if let Some(placed) = placed.first() {
        return format!("{} is {}", placed.position, placed.digit);
    }
    // Cells that lose the same digits share a clause.
    let mut clauses: Vec<(Vec<Position>, Vec<u8>)> = Vec::new();
    for in_cell in removed.chunk_by(|a, b| a.position == b.position) {
        let cell = in_cell[0].position;
        let lost: Vec<_> = in_cell.iter().map(|candidate| candidate.digit).collect();
        match clauses.iter_mut().find(|(_, digits)| *digits == lost) {
            Some((cells, _)) => cells.push(cell),
            None => clauses.push((vec![cell], lost)),
        }
    }
    let clause = |(cells, lost)| format!("{} cannot be {}", list(cells, "and"), list(lost, "or"));
    clauses.into_iter().map(clause).collect::<Vec<_>>().join(", and ")
}

/// Items as a sentence lists them: `a`, `a and b`, `a, b and c`.
pub(crate) fn list(
    items: impl IntoIterator<Item = impl fmt::Display>,
    conjunction: &str,
) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
