//! Choosing the columns of puzzles, solutions and region maps from one record's fields.

use sudex_board::Variant;

use super::names::{self, Role};
use super::probe::{Confidence, Probe};
use super::{Finding, Goal};
use crate::error::Refusal;
use crate::layout::Columns;
use crate::limits::COLUMNS;
use crate::notation::{Notation, cells, is_figure, region_map_unasked};
use crate::syntax::{Members, Syntax};
use crate::{Format, Symbols};

/// One field of the record under study.
struct Candidate<'a> {
    index: usize,
    role: Role,
    text: &'a str,
    /// The field as a grid of the record's size.
    grid: Option<Probe>,
    is_map: bool,
}

impl Candidate<'_> {
    fn is_open(&self) -> bool {
        self.grid.is_some_and(|grid| grid.seen.is_open())
    }

    /// Whether the name alone says that puzzles belong here; `clues` may be a count, though.
    fn claims_puzzle(&self) -> bool {
        matches!(self.role, Role::Puzzle(rank) if !rank.is_partial) && !is_figure(self.text.trim())
    }
}

/// What a record of these names and texts says of its file, if any field is a grid.
pub(super) fn choose(
    names: Vec<String>,
    texts: &[&str],
    goal: &Goal,
) -> Result<Option<(Columns, Probe, Confidence)>, Refusal> {
    let options = &goal.options;
    let probes: Vec<_> = texts.iter().map(|text| Probe::puzzle(text, options)).collect();
    let Some(largest) = probes.iter().flatten().max_by_key(|probe| probe.size) else {
        return Ok(None);
    };
    if names.len() > COLUMNS {
        return Err(Refusal::new(format_args!(
            "there are more columns than the limit of {COLUMNS}"
        )));
    }
    let is_unnamed = names.iter().all(String::is_empty);
    let column =
        options.column.as_ref().filter(|column| !(is_unnamed && names::is_default(column)));
    let chosen = column.map(|column| names::position(column, &names)).transpose()?;
    let Some(size) = chosen.map_or(Some(*largest), |index| *probes.get(index)?).map(|p| p.size)
    else {
        return Ok(None);
    };
    let candidate = |(index, probe): (usize, Option<Probe>)| {
        let (text, role) = (texts[index], Role::of(&names[index]));
        let is_map = cells::holds_region_map(text, size);
        let grid = probe.filter(|probe| probe.size == size);
        Candidate { index, role, text, grid, is_map }
    };
    let mut fields: Vec<_> = probes.into_iter().enumerate().map(candidate).collect();
    fields.sort_by_key(|field| field.role);

    let (puzzle, trust) = match chosen {
        Some(index) => (index, Confidence::Sure),
        None => puzzle_column(&fields, &names, size, goal)?,
    };
    let (own, others): (Vec<_>, Vec<_>) = fields.iter().partition(|field| field.index == puzzle);
    let Some(probe) = own[0].grid.or(others.iter().find_map(|field| field.grid)) else {
        return Ok(None);
    };
    let regions = match options.variant {
        Variant::Jigsaw => regions_column(&others, size),
        _ if others.iter().any(|field| field.is_map) && !goal.wants_answers => {
            return Err(Refusal::new(region_map_unasked()));
        }
        _ => None,
    };
    let solution = solution_column(others.into_iter().filter(|field| Some(field.index) != regions));
    let columns = Columns { names: names::distinct(names), puzzle, solution, regions };
    Ok(Some((columns, probe, probe.confidence(options).min(trust))))
}

/// The same for a record whose fields carry their names.
pub(super) fn of_members(
    members: &Members,
    goal: &Goal,
    format: Format,
    syntax: impl FnOnce(&str) -> Syntax,
) -> Result<Option<Finding>, Refusal> {
    let names = members.iter().map(|(name, _)| name.to_string()).collect();
    let texts: Vec<_> = members.iter().map(|(_, field)| field.content()).collect();
    Ok(choose(names, &texts, goal)?.map(|(columns, probe, confidence)| {
        let syntax = syntax(&members[columns.puzzle].0);
        Finding { format, syntax, columns, probe, confidence }
    }))
}

/// The grid with blanks is the puzzle. Without one, the puzzle is full or damaged, and a later
/// record may tell more.
fn puzzle_column(
    by_role: &[Candidate],
    names: &[String],
    size: usize,
    goal: &Goal,
) -> Result<(usize, Confidence), Refusal> {
    let claimant = by_role.iter().find(|field| field.claims_puzzle());
    let open: Vec<_> = by_role.iter().filter(|field| field.is_open()).collect();
    if let Some(best) = open.first() {
        let rivals = open.iter().filter(|field| field.role == best.role);
        let rivals: Vec<_> = rivals.filter(|field| field.text != best.text).collect();
        if let Some(rival) = rivals.first().filter(|_| !goal.wants_answers) {
            let describe = |index: usize| match names[index].as_str() {
                "" => (index + 1).to_string(),
                name => names::listed(&[name]),
            };
            return Err(Refusal::new(format_args!(
                "columns {} and {} both hold puzzles: choose one with --column",
                describe(best.index),
                describe(rival.index)
            )));
        }
        let is_disputed =
            claimant.is_some_and(|field| field.grid.is_none()) && !best.claims_puzzle();
        return Ok((best.index, if is_disputed { Confidence::Weak } else { Confidence::Sure }));
    }
    if let Some(full) = claimant.filter(|field| field.grid.is_some()) {
        return Ok((full.index, Confidence::Sure));
    }
    let notation = Notation::shapeless(size, Symbols::usual(size));
    let is_damaged = |field: &&Candidate| {
        field.grid.is_none() && field.text.len() > size && notation.looks_like_puzzle(field.text)
    };
    let full = by_role.iter().find(|field| field.grid.is_some());
    let guess = claimant.or(by_role.iter().find(is_damaged)).or(full).unwrap_or(&by_role[0]);
    Ok((guess.index, Confidence::Weak))
}

/// The column named so, unless it counts solutions; or else a full grid.
fn solution_column<'a>(by_role: impl Iterator<Item = &'a Candidate<'a>> + Clone) -> Option<usize> {
    let is_named = |field: &&Candidate| match field.role {
        Role::Solution(_) if field.grid.is_some() => true,
        Role::Solution(rank) => {
            let text = field.text.trim().to_lowercase();
            !rank.is_partial && !is_figure(&text) && text != "true" && text != "false"
        }
        _ => false,
    };
    let is_full = |field: &&Candidate| field.grid.is_some() && !field.is_open();
    let named = by_role.clone().filter(is_named).min_by_key(|field| field.grid.is_none());
    named.or(by_role.clone().find(is_full)).map(|field| field.index)
}

/// A sound map, or else what was probably meant to be one.
fn regions_column(others: &[&Candidate], size: usize) -> Option<usize> {
    let has_labels = |field: &&&Candidate| {
        field.role == Role::Unknown && cells::counts(field.text).contains(&(size * size))
    };
    (others.iter().find(|field| field.is_map))
        .or(others.iter().find(|field| field.role == Role::Regions))
        .or(others.iter().rfind(has_labels))
        .map(|field| field.index)
}
