//! The steps that `explain` wrote, moved to an equivalent puzzle.
//!
//! The JSON is rewritten as it stands. A list of three numbers is a candidate, unless it is a node's
//! `from`. In a step's `text`, a number is a cell's name, a house, a chain's length or a digit.

use std::fmt::Write;

use indexmap::IndexMap;
use serde_json::value::RawValue;
use sudex_board::{Shape, Transform, Variant};

/// The members that a step or a node of a chain can have. Anything else is somebody else's data.
const MEMBERS: [&str; 11] = [
    "technique",
    "rating",
    "placed",
    "removed",
    "pattern",
    "chains",
    "text",
    "candidate",
    "on",
    "from",
    "by",
];

/// The image of a list of steps.
pub(super) fn moved(text: &str, shape: &Shape, transform: &Transform) -> Option<String> {
    // The sentences of a variant name regions and windows, which no cell's image tells.
    let is_classic = shape.variant() == Variant::Classic;
    if !is_classic || !text.starts_with('[') || !text.contains("\"technique\"") {
        return None;
    }
    let mut images = vec![0; shape.cell_count()];
    for (image, origin) in transform.origins().into_iter().enumerate() {
        images[origin] = image;
    }
    Mover { shape, transform, images }.value(serde_json::from_str(text).ok()?)
}

struct Mover<'a> {
    shape: &'a Shape,
    transform: &'a Transform,
    /// Where each cell goes.
    images: Vec<usize>,
}

impl Mover<'_> {
    fn value(&self, value: &RawValue) -> Option<String> {
        let json = value.get();
        if let Ok([row, column, digit]) = serde_json::from_str::<[usize; 3]>(json) {
            let (row, column) = self.cell(row, column)?;
            return Some(format!("[{row},{column},{}]", self.digit(digit)?));
        }
        if json.starts_with('[') {
            let items: Vec<&RawValue> = serde_json::from_str(json).ok()?;
            let items: Option<Vec<_>> = items.into_iter().map(|item| self.value(item)).collect();
            return Some(format!("[{}]", items?.join(",")));
        }
        let members: IndexMap<&str, &RawValue> = serde_json::from_str(json).ok()?;
        let members: Option<Vec<_>> =
            members.into_iter().map(|(name, value)| self.member(name, value)).collect();
        Some(format!("{{{}}}", members?.join(",")))
    }

    fn member(&self, name: &str, value: &RawValue) -> Option<String> {
        let moved = match name {
            _ if !MEMBERS.contains(&name) => return None,
            "technique" | "rating" | "on" | "from" => value.get().into(),
            "text" => {
                let sentence: String = serde_json::from_str(value.get()).ok()?;
                serde_json::to_string(&self.sentence(&sentence)?).ok()?
            }
            _ => self.value(value)?,
        };
        Some(format!("\"{name}\":{moved}"))
    }

    fn sentence(&self, sentence: &str) -> Option<String> {
        let mut moved = String::new();
        let mut rest = sentence;
        while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
            let before = &rest[..start];
            let (number, after) = leading_number(&rest[start..])?;
            rest = after;
            let house = ["row ", "column ", "box "]
                .into_iter()
                .find(|kind| before.to_ascii_lowercase().ends_with(kind));
            if let Some(before) = before.strip_suffix('r') {
                let (column, after) = leading_number(after.strip_prefix('c')?)?;
                let (row, column) = self.cell(number, column)?;
                write!(moved, "{before}r{row}c{column}").ok()?;
                rest = after;
            } else if let Some(kind) = house {
                let before = &before[..before.len() - kind.len()];
                let mut house = self.house(kind, number)?;
                if moved.is_empty() && before.is_empty() {
                    house[..1].make_ascii_uppercase();
                }
                write!(moved, "{before}{house}").ok()?;
            } else if after.starts_with(" links") {
                write!(moved, "{before}{number}").ok()?;
            } else {
                write!(moved, "{before}{}", self.digit(number)?).ok()?;
            }
        }
        Some(moved + rest)
    }

    /// The name of the house that a row, a column or a box becomes.
    fn house(&self, kind: &str, number: usize) -> Option<String> {
        let boxes = self.shape.boxes()?;
        let (height, width) = (boxes.rows(), boxes.columns());
        let index = number.checked_sub(1)?;
        let (first, second) = match kind {
            "row " => (self.cell(number, 1)?, self.cell(number, 2)?),
            "column " => (self.cell(1, number)?, self.cell(2, number)?),
            _ => {
                let (row, column) =
                    self.cell(index / height * height + 1, index % height * width + 1)?;
                return Some(format!(
                    "box {}",
                    (row - 1) / height * height + (column - 1) / width + 1
                ));
            }
        };
        Some(if first.0 == second.0 {
            format!("row {}", first.0)
        } else {
            format!("column {}", first.1)
        })
    }

    /// Rows and columns count from 1.
    fn cell(&self, row: usize, column: usize) -> Option<(usize, usize)> {
        let size = self.shape.size();
        let lines = 1..=size;
        (lines.contains(&row) && lines.contains(&column)).then(|| {
            let image = self.images[(row - 1) * size + column - 1];
            (image / size + 1, image % size + 1)
        })
    }

    fn digit(&self, digit: usize) -> Option<u8> {
        (1..=self.shape.size()).contains(&digit).then(|| self.transform.label(digit as u8))
    }
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}
