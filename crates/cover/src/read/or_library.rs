//! OR-Library's format for set partitioning, in which line breaks mean nothing.
//!
//! ```text
//! 3 2          the numbers of items and of options
//! 7 2 1 3      an option: its cost, its length, and its items, from 1
//! 4 1 2
//! ```

use super::rows::{is_packed, lines};
use super::{Draft, Fault, Instance, ReadError, text};
use crate::ItemId;

/// Whether a text starts with two numbers on a line, and has nothing but numbers, which are not
/// all those of a matrix.
pub(super) fn resembles(text: &str) -> bool {
    let mut lines = lines(text).map(|(_, line)| line);
    lines.next().and_then(text::size).is_some_and(|size| size.len() == 2)
        && !lines.clone().all(is_packed)
        && lines.all(|line| line.chars().all(|c| c.is_ascii_digit() || text::is_blank(c)))
}

pub(super) fn read(text: &str) -> Result<Instance, ReadError> {
    let words = lines(text).flat_map(|(line, text)| text::words(text).map(move |it| (line, it)));
    let mut numbers = Numbers { words, line: 1 };
    // A count that the text is too short to live up to must not be given memory.
    let items = numbers.next("the number of items", 1, text.len() as u64)?;
    let options = numbers.next("the number of options", 0, u64::MAX)?;
    let mut draft = Draft::default();
    for item in 1..=items {
        draft.declare(&item.to_string()).map_err(|fault| fault.at(numbers.line))?;
    }
    let mut held = Vec::new();
    for _ in 0..options {
        let cost = numbers.next("an option's cost", 0, u64::MAX)?;
        held.clear();
        for _ in 0..numbers.next("an option's length", 1, items)? {
            held.push(ItemId::new(numbers.next("an item", 1, items)? as usize - 1));
        }
        let added = draft.builder.option_of(held.iter().copied());
        let priced = |option| draft.builder.set_cost(option, cost).map(|()| option);
        let added = added.and_then(priced);
        draft.record(numbers.line, added)?;
    }
    match numbers.words.next() {
        Some((line, _)) => Err(Fault::MoreOptions { stated: options }.at(line)),
        None => draft.finish(),
    }
}

struct Numbers<I> {
    words: I,
    /// The line of the last word.
    line: usize,
}

impl<'a, I: Iterator<Item = (usize, &'a str)>> Numbers<I> {
    fn next(&mut self, what: &'static str, least: u64, most: u64) -> Result<u64, ReadError> {
        let (line, word) = self.words.next().ok_or(Fault::EndsEarly(what).at(self.line))?;
        self.line = line;
        let number = word.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| Fault::BadNumber { word: word.into(), what, least, most }.at(line))
    }
}
