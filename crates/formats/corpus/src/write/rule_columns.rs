//! The columns by which an output states rules that its input's own columns do not.

use std::borrow::Cow;

use sudex_board::{BoxSize, Puzzle, Variant};

use super::{AddedColumn, ColumnKind, OutputFormat, Value};
use crate::rules::Statement;
use crate::{Layout, Record};

/// Which rules an output states after the columns that its operation adds.
#[derive(Clone, Copy, Debug)]
pub(super) struct RuleColumns {
    /// The number of the operation's columns.
    after: usize,
    variant: bool,
    boxes: bool,
}

impl RuleColumns {
    pub(super) fn new(format: OutputFormat, layout: &Layout, after: usize) -> Self {
        let options = &layout.options;
        let has =
            |wanted: &[Statement]| layout.columns.rules.iter().any(|it| wanted.contains(&it.1));
        let has_variant = has(&[Statement::Variant, Statement::Prose]);
        let has_boxes = has(&[Statement::Boxes, Statement::BoxHeight]);
        // What the caller chose overrules the input's columns, which may then be false.
        let variant = !options.leaves_variant_open()
            && (has_variant || ![Variant::Classic, Variant::Killer].contains(&options.variant));
        let boxes = match options.boxes {
            Some(boxes) => has_boxes || !boxes.is_usual(),
            None => !has_boxes && layout.notation.boxes().is_some_and(|boxes| !boxes.is_usual()),
        };
        let has_room = format.is_structured();
        Self { after, variant: variant && has_room, boxes: boxes && has_room }
    }

    pub(super) fn is_empty(self) -> bool {
        !self.variant && !self.boxes
    }

    pub(super) fn columns(self) -> impl Iterator<Item = AddedColumn> {
        let all = [
            (self.variant, "variant", ColumnKind::Text),
            (self.boxes, "box_height", ColumnKind::Number),
            (self.boxes, "box_width", ColumnKind::Number),
        ];
        all.into_iter().filter(|it| it.0).map(|(_, name, kind)| AddedColumn::new(name, kind))
    }

    /// The operation's values, and then the rules of the puzzle.
    #[inline(always)]
    pub(super) fn append<'a, 'v>(
        self,
        added: &'a [Value<'v>],
        puzzle: Option<&Puzzle>,
    ) -> Cow<'a, [Value<'v>]> {
        if self.is_empty() { added.into() } else { self.values(added, puzzle).into() }
    }

    fn values<'v>(self, added: &[Value<'v>], puzzle: Option<&Puzzle>) -> Vec<Value<'v>> {
        let shape = puzzle.map(Puzzle::shape);
        let mut values = added.to_vec();
        values.resize(self.after, Value::Null);
        if self.variant {
            values.push(shape.map_or(Value::Null, |shape| Value::Text(shape.variant().name())));
        }
        if self.boxes {
            let boxes = shape.and_then(|shape| shape.boxes());
            let side = |of: fn(BoxSize) -> usize| {
                boxes.map_or(Value::Null, |it| Value::Number(of(it) as u64))
            };
            values.extend([side(BoxSize::rows), side(BoxSize::columns)]);
        }
        values
    }
}

/// Why a format without columns cannot take a puzzle with [hidden](Layout::has_hidden_rules) rules.
pub(super) fn no_room(format: OutputFormat) -> String {
    format!("{format} output cannot state a record's variant or boxes: write a format with columns")
}

/// Why a format with fixed columns would lose a record's rules: it states them in a member that its
/// file's first record lacked.
pub(super) fn loss(format: OutputFormat, record: &Record) -> Option<String> {
    if !format.is_structured() || format == OutputFormat::Jsonl || record.layout.is_self_contained {
        return None;
    }
    let others = record.own_fields().others;
    let states_rules = |(name, field): &&(Cow<str>, crate::syntax::Field)| {
        Statement::of_column(name).is_some()
            || crate::notation::cells::holds_any_region_map(field.content())
    };
    let (name, _) = others.iter().find(states_rules)?;
    Some(format!(
        "{}:{}: the record states its rules in {}, which earlier records lack, so they would be \
         lost: JSON Lines takes any mixture",
        crate::printable(record.layout.name()),
        record.line(),
        crate::text::excerpt(&crate::printable(name)),
    ))
}
