//! The JSON of f-puzzles: a `size`, a `grid` of cell objects, and a member for each kind of rule.

use serde_json::Value;
use sudex_board::{BoxSize, Cells, Constraint, Digits, GlobalRule, Relation};

use crate::draft::Draft;
use crate::json::{self, is_empty, list, named_cell, optional, required};
use crate::{Error, Parsed};

/// Members that change nothing about the rules.
const NOTES: [&str; 11] = [
    "size",
    "grid",
    "solution",
    "id",
    "title",
    "author",
    "ruleset",
    "disabledlogic",
    "truecandidatesoptions",
    "successMessage",
    "highlightConflicts",
];

/// Members that only draw. A setter may use them for a rule that the format lacks.
const DRAWINGS: [&str; 5] = ["line", "cage", "text", "circle", "rectangle"];

pub(crate) fn recognises(text: &str) -> bool {
    json::has_member(text, "\"grid\"", "[[{") && json::has_member(text, "\"size\"", "")
}

pub(crate) fn parse(text: &str) -> Result<Parsed, Error> {
    let record = json::object(text)?;
    let member = |name: &str| record.get(name).unwrap_or(&Value::Null);
    let mut draft = Draft::new(required(member("size"), "size")?)?;
    read_grid(&mut draft, member("grid"))?;
    for (name, value) in &record {
        if !is_empty(value) && !NOTES.iter().chain(&DRAWINGS).any(|known| known == name) {
            read_rule(&mut draft, name, value)?;
        }
    }

    let mut drawings = DRAWINGS.iter().filter_map(|name| member(name).as_array()).flatten();
    let unread = if !is_empty(member("ruleset")) {
        Some("its ruleset")
    } else {
        drawings.any(|drawing| is_empty(&drawing["fromConstraint"])).then_some("its drawings")
    };
    let solution = json::solution(record.get("solution"), draft.size);
    Ok(Parsed { puzzle: draft.finish()?, solution, unread })
}

fn read_grid(draft: &mut Draft, grid: &Value) -> Result<(), Error> {
    let size = draft.size;
    let rows = list(grid, "grid")?;
    if rows.len() != size || rows.iter().any(|row| row.as_array().map(Vec::len) != Some(size)) {
        return Err(Error::syntax(format!("the grid does not have {size} rows of {size} cells")));
    }
    let mut regions = vec![None; size * size];
    for (region, cells) in BoxSize::usual(size).or(BoxSize::new(1, size))?.boxes().enumerate() {
        cells.for_each(|cell| regions[cell] = Some(region));
    }
    for (cell, entry) in (0..).zip(json::entries(grid)) {
        if entry["given"] == true {
            draft.give(cell, optional(&entry["value"], "digit")?.unwrap_or(0))?;
        }
        let marks = digits(draft, &entry["givenPencilMarks"])?;
        if !marks.is_empty() {
            draft.restrict(cell, marks.into_iter().collect());
        }
        if let Some(region) = entry.get("region") {
            regions[usize::from(cell)] = optional(region, "region")?;
        }
    }
    draft.set_regions(&regions)
}

fn read_rule(draft: &mut Draft, name: &str, value: &Value) -> Result<(), Error> {
    let rule = match name {
        "diagonal+" => GlobalRule::RisingDiagonal,
        "diagonal-" => GlobalRule::FallingDiagonal,
        "antiknight" => GlobalRule::AntiKnight,
        "antiking" => GlobalRule::AntiKing,
        "disjointgroups" => GlobalRule::DisjointGroups,
        "nonconsecutive" => GlobalRule::NoUndottedConsecutive,
        "negative" => return list(value, name)?.iter().try_for_each(|it| read_negative(draft, it)),
        "maximum" | "minimum" => return read_fortress(draft, name, list(value, name)?),
        _ => {
            let items = value.as_array().ok_or_else(|| Error::unknown_rule(name))?;
            return items.iter().try_for_each(|item| read_item(draft, name, item));
        }
    };
    if *value != true {
        return Err(Error::syntax(format!("{name:?} is neither true nor false")));
    }
    draft.add_rule(rule);
    Ok(())
}

fn read_negative(draft: &mut Draft, kind: &Value) -> Result<(), Error> {
    draft.add_rule(match kind.as_str().unwrap_or_default() {
        "xv" => GlobalRule::NoUnmarkedXv,
        "ratio" => GlobalRule::NoUndottedDouble,
        other => return Err(Error::unknown_rule(format_args!("negative {other}"))),
    });
    Ok(())
}

/// Each cell is greater, or less, than those of its neighbours that are not of its own kind.
fn read_fortress(draft: &mut Draft, name: &str, items: &[Value]) -> Result<(), Error> {
    let cells = items.iter().map(|item| named_cell(draft, &item["cell"]));
    let mut fortress = cells.collect::<Result<Vec<_>, _>>()?;
    fortress.sort_unstable();
    fortress.dedup();
    for &cell in &fortress {
        let row = usize::from(cell) / draft.size + 1;
        let column = usize::from(cell) % draft.size + 1;
        let around = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
        for other in around.map(|(row, column)| draft.cell(row, column)).into_iter().flatten() {
            if !fortress.contains(&other) {
                let cells = if name == "maximum" { [cell, other] } else { [other, cell] };
                draft.add(Constraint::Pair { cells, relation: Relation::Greater });
            }
        }
    }
    Ok(())
}

fn read_item(draft: &mut Draft, name: &str, item: &Value) -> Result<(), Error> {
    let value = &item["value"];
    match name {
        "killercage" => {
            let total = optional(value, "cage total")?.unwrap_or(0);
            draft.add_cage(cells(draft, &item["cells"])?, total);
        }
        "extraregion" => draft.add_cage(cells(draft, &item["cells"])?, 0),
        "odd" | "even" => {
            let fits = |digit: &u8| digit.is_multiple_of(2) == (name == "even");
            let digits = Digits::all(draft.size).iter().filter(fits).collect();
            draft.restrict(named_cell(draft, &item["cell"])?, digits);
        }
        "difference" | "ratio" | "xv" => read_pair(draft, name, item)?,
        "arrow" => read_arrow(draft, item)?,
        "clone" => {
            let originals = cells(draft, &item["cells"])?;
            let clones = cells(draft, &item["cloneCells"])?;
            if originals.len() != clones.len() {
                return Err(Error::syntax("a clone and its original differ in size"));
            }
            for (original, clone) in originals.into_iter().zip(clones) {
                draft.add(Constraint::Palindrome { cells: Cells::from_slice(&[original, clone]) });
            }
        }
        "quadruple" => {
            let cells = cells(draft, &item["cells"])?[..].try_into();
            let cells = cells.map_err(|_| Error::syntax("a quadruple does not have four cells"))?;
            draft.add(Constraint::Quadruple { cells, digits: digits(draft, &item["values"])? });
        }
        "littlekillersum" => {
            if let Some(total) = optional(value, "little killer total")? {
                draft.add_sum(&diagonal(draft, item)?, total);
            }
        }
        "sandwichsum" | "skyscraper" | "xsum" if is_empty(value) => {}
        "sandwichsum" => draft.add(Constraint::Sandwich {
            cells: line_from(draft, &item["cell"])?,
            total: required(value, "sandwich total")?,
        }),
        "skyscraper" => draft.add(Constraint::Skyscraper {
            cells: line_from(draft, &item["cell"])?,
            visible: required(value, "number of skyscrapers")?,
        }),
        "xsum" => draft.add(Constraint::XSum {
            cells: line_from(draft, &item["cell"])?,
            total: required(value, "X-sum")?,
        }),
        _ => read_lines(draft, name, item)?,
    }
    Ok(())
}

fn read_lines(draft: &mut Draft, name: &str, item: &Value) -> Result<(), Error> {
    let make: &dyn Fn(Cells) -> Constraint = match name {
        "thermometer" => &|cells| Constraint::Thermometer { cells },
        "palindrome" => &|cells| Constraint::Palindrome { cells },
        "betweenline" => &|cells| Constraint::Between { cells },
        "entropicline" => &|cells| Constraint::Entropic { cells },
        "modularline" => &|cells| Constraint::Modular { cells, divisor: 3 },
        "whispers" => {
            let gap = optional(&item["value"], "gap")?.unwrap_or(draft.size.div_ceil(2) as u8);
            &move |cells| Constraint::Whisper { cells, gap }
        }
        "renban" => {
            lines(draft, item)?.iter().for_each(|line| draft.add_renban(line));
            return Ok(());
        }
        "regionsumline" => {
            return lines(draft, item)?.into_iter().try_for_each(|it| draft.add_region_sum(it));
        }
        _ => return Err(Error::unknown_rule(name)),
    };
    lines(draft, item)?.into_iter().for_each(|line| draft.add(make(line)));
    Ok(())
}

fn read_pair(draft: &mut Draft, name: &str, item: &Value) -> Result<(), Error> {
    let value = &item["value"];
    let relation = match (name, value.as_str()) {
        ("difference", _) => Relation::Difference(optional(value, "difference")?.unwrap_or(1)),
        ("ratio", _) => Relation::Ratio(optional(value, "ratio")?.unwrap_or(2)),
        (_, Some("X" | "x")) => Relation::Total(10),
        (_, Some("V" | "v")) => Relation::Total(5),
        _ if is_empty(value) => return Ok(()),
        (_, text) => return Err(Error::number(text.unwrap_or(&value.to_string()), "XV mark")),
    };
    let cells = cells(draft, &item["cells"])?[..].try_into();
    let cells = cells.map_err(|_| Error::syntax(format!("a {name} does not have two cells")))?;
    draft.add(Constraint::Pair { cells, relation });
    Ok(())
}

/// Each line starts inside the bulb, and has the bulb's total on its own.
fn read_arrow(draft: &mut Draft, item: &Value) -> Result<(), Error> {
    let mut bulb = cells(draft, &item["cells"])?;
    bulb.sort_unstable();
    let length = u8::try_from(bulb.len()).unwrap_or(u8::MAX);
    for line in lines(draft, item)? {
        let cells = bulb.iter().take(length.into()).chain(&line[1..]).copied().collect();
        draft.add(Constraint::Arrow { cells, bulb: length });
    }
    Ok(())
}

fn cells(draft: &Draft, names: &Value) -> Result<Cells, Error> {
    list(names, "cells")?.iter().map(|name| named_cell(draft, name)).collect()
}

/// An item's lines. One of a single cell is a stray click, and says nothing.
fn lines(draft: &Draft, item: &Value) -> Result<Vec<Cells>, Error> {
    let lines = item["lines"].as_array().ok_or_else(|| Error::syntax("a line has no \"lines\""))?;
    let mut lines = lines.iter().map(|line| cells(draft, line)).collect::<Result<Vec<_>, _>>()?;
    lines.retain(|line| line.len() > 1);
    Ok(lines)
}

fn digits(draft: &Draft, digits: &Value) -> Result<Vec<u8>, Error> {
    list(digits, "digits")?.iter().map(|digit| draft.digit(required(digit, "digit")?)).collect()
}

/// The row or column that a clue outside the grid looks along.
fn line_from(draft: &Draft, clue: &Value) -> Result<Cells, Error> {
    let size = draft.size;
    let line = match json::coordinates(clue) {
        Some((0, column)) => draft.ray(1, column, 1, 0),
        Some((row, 0)) => draft.ray(row, 1, 0, 1),
        Some((row, column)) if row == size + 1 => draft.ray(size, column, -1, 0),
        Some((row, column)) if column == size + 1 => draft.ray(row, size, 0, -1),
        _ => Cells::new(),
    };
    if line.is_empty() { Err(Error::number(clue, "place for an outside clue")) } else { Ok(line) }
}

/// The cells of a little killer, as listed or else as its arrow points.
fn diagonal(draft: &Draft, item: &Value) -> Result<Cells, Error> {
    if !is_empty(&item["cells"]) {
        return cells(draft, &item["cells"]);
    }
    let (down, right) = match item["direction"].as_str() {
        Some("UL") => (-1, -1),
        Some("UR") => (-1, 1),
        Some("DL") => (1, -1),
        Some("DR") => (1, 1),
        _ => return Err(Error::number(&item["direction"], "direction")),
    };
    let clue = &item["cell"];
    let (row, column) = json::coordinates(clue).ok_or_else(|| json::bad_cell(draft, clue))?;
    Ok(draft.ray(row.wrapping_add_signed(down), column.wrapping_add_signed(right), down, right))
}
