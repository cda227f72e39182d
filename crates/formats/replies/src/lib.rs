//! From a language model's reply to the one grid that it gives as its final answer.
//!
//! A reply earns a reward only for what it commits to. So its reasoning is set aside, a part that it
//! marks as the answer outranks the rest, and a draft that it takes back counts for nothing.
//!
//! This crate knows replies and their markup. The caller knows how grids are written.

mod conversation;
mod markup;
mod parts;

use std::ops::Range;

pub use conversation::{Message, conversation};
pub use markup::without_markup;
use sudex_board::Grid;

/// What a reply says, after a grid, to take it back.
const RETRACTIONS: [&str; 18] = [
    "that is wrong",
    "that's wrong",
    "that was wrong",
    "this is wrong",
    "that is incorrect",
    "that's incorrect",
    "this is incorrect",
    "is not right",
    "is not correct",
    "isn't right",
    "isn't correct",
    "doesn't work",
    "scratch that",
    "made a mistake",
    "start over",
    "try again",
    "give up",
    "cannot solve",
];

/// A grid, and where a text has it.
#[derive(Clone, Debug)]
pub struct Found {
    /// The bytes from its first cell to its last.
    pub span: Range<usize>,
    /// The grid, which may have blanks.
    pub grid: Grid,
}

/// The final answer of a reply, which is plain text or a conversation in JSON. `find` gives the
/// grids of `cells` cells that some text without markup holds, in order.
///
/// The answer is a full grid if there is one, and otherwise the last grid with blanks. A reply that
/// offers two different full grids at once has none.
pub fn final_answer(reply: &str, cells: usize, find: impl Fn(&str) -> Vec<Found>) -> Option<Grid> {
    let reply = conversation::last_reply(reply);
    let conclusion = parts::after_reasoning(&reply);
    let marked = parts::marked_answer(conclusion, cells);
    let text = without_markup(marked.unwrap_or(conclusion));

    let (mut full, mut open): (Vec<_>, Vec<_>) =
        find(&text).into_iter().partition(|found| found.grid.filled() == cells);
    let Some(last) = full.pop() else { return open.pop().map(|found| found.grid) };
    let mut others = full.iter().filter(|other| other.grid != last.grid);
    let has_rival = match marked {
        Some(_) => others.next().is_some(),
        None => others.any(|other| stand_together(&text, other, &last)),
    };
    (!has_rival && !retracts(&text[last.span.end..])).then_some(last.grid)
}

/// Whether two grids are offered as alternatives, with no word between them that prefers one.
fn stand_together(text: &str, first: &Found, second: &Found) -> bool {
    let between = text.get(first.span.end..second.span.start).unwrap_or_default();
    let mut words = between.split(|c: char| !c.is_alphabetic());
    words.all(|word| ["", "or", "and"].iter().any(|link| word.eq_ignore_ascii_case(link)))
}

fn retracts(afterword: &str) -> bool {
    let afterword = afterword.to_lowercase().replace('’', "'");
    // "Tell me if that is wrong" takes nothing back.
    let mut statements = afterword.split(['.', '!', '\n']).filter(|it| !it.contains("if "));
    statements.any(|statement| RETRACTIONS.iter().any(|phrase| statement.contains(phrase)))
}
