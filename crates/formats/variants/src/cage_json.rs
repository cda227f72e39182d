//! Killers as datasets have them: a list of cages, or a map of the cages and a grid of totals.

use serde_json::{Map, Value};
use sudex_board::{Cells, Position};

use crate::draft::{Draft, groups};
use crate::error::number;
use crate::{Error, Parsed, json};

type Record = Map<String, Value>;

/// Members that may speak of other rules, in words that cannot be relied on.
const RULE_MEMBERS: [&str; 4] = ["rules", "ruleset", "variant", "constraints"];

pub(crate) fn recognises(text: &str) -> bool {
    json::has_member(text, "\"cages\"", "[")
        || json::has_member(text, "\"areas\"", "[") && json::has_member(text, "\"problem\"", "[")
}

pub(crate) fn parse(text: &str) -> Result<Parsed, Error> {
    let outer = json::object(text)?;
    let states_cages = |it: &&Record| it.contains_key("cages") || it.contains_key("areas");
    let mut holders = [&outer].into_iter().chain(outer.values().filter_map(Value::as_object));
    let record = holders.find(states_cages).ok_or(Error::Unrecognised)?;
    if holders.any(|other| states_cages(&other)) {
        return Err(Error::syntax("the record holds the cages of several puzzles"));
    }
    let draft = match record.get("cages") {
        Some(cages) => read_list(record, json::list(cages, "cages")?)?,
        None => read_map(record)?,
    };
    let says_more = |name: &&str| {
        record.get(*name).is_some_and(|value| !json::is_empty(value) && value != "killer")
    };
    Ok(Parsed {
        solution: json::solution(record.get("solution"), draft.size),
        unread: RULE_MEMBERS.iter().any(says_more).then_some("its description"),
        puzzle: draft.finish()?,
    })
}

fn member<'a>(record: &'a Record, names: &[&str]) -> &'a Value {
    names.iter().find_map(|name| record.get(*name)).unwrap_or(&Value::Null)
}

/// Cages with a `sum` and `cells`, which are names or count rows and columns from 0.
fn read_list(record: &Record, cages: &[Value]) -> Result<Draft, Error> {
    let givens = match member(record, &["puzzle", "givens", "grid", "board"]) {
        value if json::is_empty(value) => None,
        value => Some(json::grid(value).ok_or_else(|| Error::syntax("the givens are not a grid"))?),
    };
    let cage_cells = || cages.iter().filter_map(|cage| cage["cells"].as_array()).flatten().count();
    let size = match (&givens, json::optional(member(record, &["size", "grid_size"]), "size")?) {
        (Some(givens), _) => givens.size(),
        (None, Some(size)) => size,
        (None, None) if cage_cells().isqrt().pow(2) == cage_cells() => cage_cells().isqrt(),
        (None, None) => return Err(Error::syntax("the cages fill no grid, and no size is stated")),
    };
    let mut draft = Draft::new(size)?;
    for (cell, &digit) in (0..).zip(givens.iter().flat_map(|givens| givens.cells())) {
        draft.give(cell, digit)?;
    }
    for cage in cages {
        let cage = cage.as_object().ok_or_else(|| Error::syntax("a cage is not an object"))?;
        // Such as the operation of a Calcudoku, which is no killer.
        if let Some((name, _)) = cage.iter().find(|(name, _)| name.starts_with("op")) {
            return Err(Error::unknown_rule(format_args!("cage {name}")));
        }
        let Some(total) = ["sum", "total", "value"].iter().find_map(|name| cage.get(*name)) else {
            return Err(Error::syntax("a cage has no \"sum\""));
        };
        let cells = json::list(member(cage, &["cells"]), "cells")?;
        let cells = cells.iter().map(|it| listed_cell(&draft, it)).collect::<Result<Cells, _>>()?;
        draft.add_cage(cells, json::optional(total, "cage total")?.unwrap_or(0));
    }
    Ok(draft)
}

fn listed_cell(draft: &Draft, cell: &Value) -> Result<u16, Error> {
    let Some([row, column]) = cell.as_array().map(Vec::as_slice) else {
        return json::named_cell(draft, cell);
    };
    let line = |index: &Value| usize::try_from(index.as_u64()?).ok()?.checked_add(1);
    let found = line(row).zip(line(column)).and_then(|(row, column)| draft.cell(row, column));
    found.ok_or_else(|| json::bad_cell(draft, cell))
}

/// Janko's form: `areas` labels the cages, and `problem` has each total in one of its cells.
fn read_map(record: &Record) -> Result<Draft, Error> {
    let labels = json::entries(member(record, &["areas"]));
    let mut draft = Draft::new(labels.len().isqrt())?;
    let kind = member(record, &["puzzle"]).as_str().unwrap_or("killer");
    for word in kind.split(',').map(str::trim) {
        match word.to_lowercase().as_str() {
            "killer" | "killer sudoku" | "sudoku" => {}
            "diagonals" => draft.add_diagonals(),
            _ => return Err(Error::unknown_rule(word)),
        }
    }
    let side = |name| json::optional(member(record, &[name]), "box size");
    if let Some((rows, columns)) = side("patterny")?.zip(side("patternx")?) {
        draft.set_boxes(rows, columns)?;
    }
    let total = |entry: &Value| match entry.as_str() {
        Some(text) => table_total(text),
        None => json::optional(entry, "cage total").map(|total| total.unwrap_or(0)),
    };
    let totals = json::entries(member(record, &["problem"])).into_iter().map(total);
    add_cage_map(&mut draft, &labels, &totals.collect::<Result<Vec<_>, _>>()?)?;
    Ok(draft)
}

/// Whether a text is puzzlekit's: a line with the two sizes, the totals, and the cage map.
pub(crate) fn recognises_tables(text: &str) -> bool {
    let Some((sizes, tables)) = text.split_once('\n') else { return false };
    let Some((rows, columns)) = sizes.trim_end().split_once(' ') else { return false };
    rows.parse::<u8>().map(usize::from).is_ok_and(|size| {
        // A jigsaw is written in the same way, with givens in place of totals.
        let exceeds_digits = |entry: &str| entry.parse::<usize>().is_ok_and(|total| total > size);
        rows == columns
            && tables.split_whitespace().count() == 2 * size * size
            && tables.split_whitespace().take(size * size).any(exceeds_digits)
    })
}

pub(crate) fn parse_tables(text: &str) -> Result<Parsed, Error> {
    let entries: Vec<_> = text.split_whitespace().skip(2).collect();
    let (totals, labels) = entries.split_at(entries.len() / 2);
    let totals = totals.iter().map(|it| table_total(it)).collect::<Result<Vec<_>, _>>()?;
    let mut draft = Draft::new(labels.len().isqrt())?;
    add_cage_map(&mut draft, labels, &totals)?;
    let unread = Some("its source, since this notation does not mark diagonals");
    Ok(Parsed { unread, ..draft.finish()?.into() })
}

fn table_total(entry: &str) -> Result<u16, Error> {
    if matches!(entry, "-" | "." | "") { Ok(0) } else { number(entry, "cage total") }
}

/// Adds a cage for each label. Its total is in one of its cells, and the others have 0.
pub(crate) fn add_cage_map<L: PartialEq>(
    draft: &mut Draft,
    labels: &[L],
    totals: &[u16],
) -> Result<(), Error> {
    let size = draft.size;
    if labels.len() != size * size || totals.len() != labels.len() {
        return Err(Error::syntax("the cage map and the totals are not one square grid"));
    }
    for (_, cells) in groups(labels) {
        let mut stated = cells.iter().map(|&cell| totals[usize::from(cell)]).filter(|&it| it != 0);
        let total = stated.next().unwrap_or(0);
        if stated.any(|other| other != total) {
            let at = Position::of(cells[0].into(), size);
            return Err(Error::syntax(format!("the cage at {at} has two totals")));
        }
        draft.add_cage(cells, total);
    }
    Ok(())
}
