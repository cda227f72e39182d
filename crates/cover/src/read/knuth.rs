//! Knuth's format: a line of items, and then an option a line, with DLX5's costs.

use std::collections::HashSet;

use super::rows::{self, is_comment};
use super::text::{self, words};
use super::{Draft, Fault, Instance, ReadError};
use crate::BuildError;

pub(super) fn read(text: &str) -> Result<Instance, ReadError> {
    let mut lines = from_first_content(text);
    let (line, first) = lines.next().ok_or(Fault::NoItems.at(1))?;
    // Items may be numbers too, but then the next line has no others.
    let next = lines.clone().find(|(_, next)| !is_comment(next));
    let is_size = next.is_some_and(|(_, next)| !declares(first, next) && !rows::is_packed(next));
    let Some((size, (item_line, items))) = text::size(first).filter(|_| is_size).zip(next) else {
        return read_options((line, first), lines);
    };
    let instance = read_options((item_line, items), lines.filter(|it| it.0 > item_line))?;
    let items = instance.problem.items().len();
    let options = instance.option_lines();
    if size == [items, options] || size == [items] || size == [options] {
        Ok(instance)
    } else {
        Err(Fault::WrongCounts { items, options }.at(line))
    }
}

/// The lines after the leading comments. A name may start with `#`, so such a line is no comment
/// if the options go on to use its words.
fn from_first_content(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let unmarked = text::lines(text).find(|(_, line)| !is_comment(line));
    let is_skipped = move |&(number, line): &(usize, &str)| {
        let mark = words(line).next().unwrap_or_default();
        let later = text::lines(text).filter(|it| it.0 > number);
        let is_item_line = || {
            unmarked.is_none_or(|(_, option)| declares(line, option))
                && (mark.contains(|c| !matches!(c, '#' | '/'))
                    || later.flat_map(|it| names(it.1)).any(|name| name == mark))
        };
        is_comment(line) && !is_item_line()
    };
    let start = text::lines(text).find(|line| !is_skipped(line)).map_or(usize::MAX, |it| it.0);
    text::lines(text).filter(move |it| it.0 >= start)
}

/// Whether an option holds nothing but items of this item line.
fn declares(items: &str, option: &str) -> bool {
    let declared: HashSet<_> = words(items).filter_map(|word| word.rsplit('|').next()).collect();
    names(option).all(|name| declared.contains(name))
}

/// The items of an option, without their colours.
fn names(option: &str) -> impl Iterator<Item = &str> {
    entries(option).filter_map(|entry| entry.split(':').next())
}

fn entries(option: &str) -> impl Iterator<Item = &str> {
    words(option).filter(|word| !word.starts_with('|'))
}

fn read_options<'a>(
    (line, items): (usize, &str),
    options: impl Iterator<Item = (usize, &'a str)>,
) -> Result<Instance, ReadError> {
    let mut draft = Draft::default();
    for word in words(&text::printable(items)) {
        draft.declare(word).map_err(|fault| fault.at(line))?;
    }
    for (line, option) in options {
        let option = text::printable(option);
        if is_comment(&option) && !names(&option).take(1).any(|it| draft.builder.has_item(it)) {
            continue;
        }
        let cost = cost_of(&option).map_err(|fault| fault.at(line))?;
        let added = draft.builder.option(entries(&option));
        if let (Ok(option), Some(cost)) = (&added, cost) {
            draft.builder.set_cost(*option, cost).map_err(|error| Fault::from(error).at(line))?;
        }
        draft.record(line, added)?;
    }
    draft.finish()
}

/// The sum of an option's words of the form `|N`, if it has any.
fn cost_of(option: &str) -> Result<Option<u64>, Fault> {
    if !option.contains('|') {
        return Ok(None);
    }
    let mut sum = None;
    for word in words(option).filter(|word| word.starts_with('|')) {
        let cost: u64 = word[1..].parse().map_err(|_| Fault::BadCost(word.into()))?;
        sum = Some(cost.checked_add(sum.unwrap_or(0)).ok_or(BuildError::CostOverflow)?);
    }
    Ok(sum)
}
