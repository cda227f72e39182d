//! The notations of killer and other variant Sudoku: text to a puzzle, and back.
//!
//! | Notation | Looks like |
//! |---|---|
//! | Interactive Sudoku Solver (ISS) text, or a link with it | `.Cage~3~R1C1~R1C2.~R4C4_2` |
//! | f-puzzles JSON | `{"size":9,"grid":[[{},…` |
//! | An f-puzzles link, to that site or to SudokuPad | `https://www.f-puzzles.com/?load=N4Ig…` |
//! | JSudoku | `3x3::k:2816:6401:…` |
//! | A short killer string | `R<<<M<<<U^M<<<^J>^…` |
//! | A Solo id | `3x3k:zzzc,_a_a_aa…,13_13a7…` |
//! | JSON with a list of cages, or a cage map and totals | `{"cages":[{"sum":3,"cells":[[0,0],[1,0]]},…` |
//!
//! Nothing is guessed: a rule that sudex lacks is an error that names it.
//!
//! ```
//! let text = ".Shape~4x4.Cage~3~R1C1~R1C2.~R4C4_2";
//! assert!(sudex_variants::recognises(text.as_bytes()));
//! let puzzle = sudex_variants::parse(text.as_bytes())?.puzzle;
//! assert_eq!(puzzle.shape().to_string(), "4x4 killer");
//! assert_eq!(sudex_variants::to_iss(&puzzle).as_deref(), Some(text));
//! # Ok::<(), sudex_variants::Error>(())
//! ```

mod cage_json;
mod draft;
mod error;
mod fpuzzles;
mod iss;
mod json;
mod jsudoku;
mod link;
mod lz_string;
mod short_killer;
mod solo;

use sudex_board::{Grid, Puzzle};

pub use error::Error;
pub use iss::to_iss;

/// A puzzle, and what else its text says.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parsed {
    /// The puzzle, under the rules that could be read.
    pub puzzle: Puzzle,
    /// The solution stored with it, which nothing has checked.
    pub solution: Option<Grid>,
    /// Where the text may state more rules than could be read, such as "its ruleset". Unless the
    /// puzzle has exactly one solution as it is, it probably does.
    pub unread: Option<&'static str>,
}

impl From<Puzzle> for Parsed {
    fn from(puzzle: Puzzle) -> Self {
        Self { puzzle, solution: None, unread: None }
    }
}

type Parser = fn(&str) -> Result<Parsed, Error>;

/// Whether a text is meant to be in one of the notations, though it may be damaged. A plain grid
/// never is.
pub fn recognises(text: &[u8]) -> bool {
    parser_of(text).is_some()
}

/// Reads one puzzle, in whichever notation it is.
pub fn parse(text: &[u8]) -> Result<Parsed, Error> {
    let (parser, text) = parser_of(text).ok_or(Error::Unrecognised)?;
    parser(text)
}

fn parser_of(text: &[u8]) -> Option<(Parser, &str)> {
    let text = str::from_utf8(text).ok()?.trim();
    let parser: Parser = if jsudoku::recognises(text) {
        jsudoku::parse
    } else if text.starts_with('{') {
        if fpuzzles::recognises(text) {
            fpuzzles::parse
        } else if cage_json::recognises(text) {
            cage_json::parse
        } else {
            return None;
        }
    } else if iss::recognises(text) {
        iss::parse
    } else if short_killer::recognises(text) {
        short_killer::parse
    } else if solo::recognises(text) {
        solo::parse
    } else if link::recognises(text) {
        link::parse
    } else if cage_json::recognises_tables(text) {
        cage_json::parse_tables
    } else {
        return None;
    };
    Some((parser, text))
}
