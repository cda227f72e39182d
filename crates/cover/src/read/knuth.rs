//! Knuth's format: a line of items, and then an option a line, with DLX5's costs.

use super::text::{self, is_blank};
use super::{Draft, Fault, Instance, ReadError};
use crate::BuildError;

pub(super) fn read(text: &str) -> Result<Instance, ReadError> {
    let mut draft = Draft::default();
    let mut lines = text::lines(text).map(|(number, line)| (number, text::printable(line)));
    let (line, items) = lines.next().ok_or(Fault::NoItems.at(1))?;
    for word in words(&items) {
        draft.declare(word).map_err(|fault| fault.at(line))?;
    }
    for (line, option) in lines {
        let cost = cost_of(&option).map_err(|fault| fault.at(line))?;
        let added = draft.builder.option(words(&option).filter(|word| !word.starts_with('|')));
        if let (Ok(option), Some(cost)) = (&added, cost) {
            draft.builder.set_cost(*option, cost).map_err(|error| Fault::from(error).at(line))?;
        }
        draft.record(line, added)?;
    }
    draft.finish()
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(is_blank).filter(|word| !word.is_empty())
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
