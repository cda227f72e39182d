//! Where a file's columns go in an output whose columns are fixed.

use std::collections::{HashMap, HashSet};

use super::dropped::Dropped;
use super::{AddedColumn, ColumnMismatch, WriteOptions, jsonl};
use crate::Layout;
use crate::syntax::Columns;
use crate::syntax::{Field, Fields, Syntax};

/// The output's columns, and where one file has each of them.
#[derive(Clone, Debug)]
pub(super) struct Placement {
    /// The columns that come from the first file.
    pub(super) header: Columns,
    pub(super) added: Vec<String>,
    /// This file's column for each of the header's.
    pub(super) sources: Vec<Option<usize>>,
    /// Whether this file's columns are the header's, in order.
    pub(super) is_direct: bool,
    dropped: Dropped,
}

impl Placement {
    pub(super) fn new(own: &Columns, added: &[AddedColumn], options: &WriteOptions) -> Self {
        let dropped = Dropped::new(&options.drop);
        let is_kept = |&column: &usize| !dropped.contains(&own.names[column]);
        let kept: Vec<_> = (0..own.names.len()).filter(is_kept).collect();
        let place = |column: usize| kept.binary_search(&column).ok();
        let header = Columns {
            names: kept.iter().map(|&column| own.names[column].clone()).collect(),
            puzzle: place(own.puzzle).unwrap_or(0),
            solution: own.solution.and_then(place),
            regions: own.regions.and_then(place),
            ..Columns::default()
        };
        Self {
            header,
            added: free_names(added, &own.names),
            is_direct: kept.len() == own.names.len(),
            sources: kept.into_iter().map(Some).collect(),
            dropped,
        }
    }

    /// Places another file's columns under the same header: by their meaning, or else by name.
    pub(super) fn continued(&self, layout: &Layout, own: &Columns) -> Result<Self, ColumnMismatch> {
        let header = &self.header;
        let meanings =
            |columns: &Columns| [Some(columns.puzzle), columns.solution, columns.regions];
        let mut sources = vec![None; header.names.len()];
        let places: HashMap<_, _> = header.names.iter().zip(0..).collect();
        let mut unplaced = Vec::new();
        for (index, name) in own.names.iter().enumerate() {
            if self.dropped.contains(name) {
                continue;
            }
            let meaning = meanings(own).iter().position(|&column| column == Some(index));
            let by_name = places.get(name).copied().filter(|&place| place != header.puzzle);
            let place = meaning.and_then(|meaning| meanings(header)[meaning]).or(by_name);
            match place.map(|place| &mut sources[place]) {
                Some(source @ None) => *source = Some(index),
                _ => unplaced.push(name),
            }
        }
        if !unplaced.is_empty() {
            return Err(ColumnMismatch::missing(layout, &unplaced));
        }
        let is_direct = sources.iter().copied().eq((0..own.names.len()).map(Some));
        Ok(Self { sources, is_direct, ..self.clone() })
    }

    /// The names of all the output's columns.
    pub(super) fn names(&self) -> impl Iterator<Item = &String> {
        self.header.names.iter().chain(&self.added)
    }
}

/// A layout's columns, with room for members that only later records have.
pub(super) fn columns_of(layout: &Layout) -> Columns {
    let mut columns = layout.columns.clone();
    let may_grow = match &layout.syntax {
        Syntax::Json(json) | Syntax::JsonLines(json) => json.key.is_some(),
        Syntax::Table(table) => table.header_line.is_none(),
        Syntax::Xml => true,
        Syntax::Lines(_) | Syntax::Grids(_) => false,
    };
    if may_grow && layout.schema.is_none() {
        let name = free_name(Columns::EXTRA, |name| columns.names.iter().any(|n| n == name));
        columns.names.push(name);
    }
    columns
}

/// Puts what has no column in the spare one. A table with a header has none, and there the
/// likeliest cause is an unquoted separator, so the surplus joins the last column of text.
pub(super) fn place_others(layout: &Layout, fields: &mut Fields) {
    if fields.others.is_empty() {
        return;
    }
    let Syntax::Table(table) = &layout.syntax else {
        return fields.columns.push(Some(Field::text(jsonl::object_text(&fields.others))));
    };
    let surplus = fields.others.remove(0).1;
    if table.header_line.is_none() {
        return fields.columns.push(Some(surplus));
    }
    let stored = layout.stored_columns();
    let last = (0..stored.names.len()).rfind(|&index| index != stored.puzzle);
    let field = fields.columns[last.unwrap_or(0)].get_or_insert_default();
    field.text = format!("{}{}{}", field.text, char::from(table.separator), surplus.text).into();
}

/// A name for each added column that is none of those `taken`, in any case of letters.
pub(super) fn free_names(added: &[AddedColumn], taken: &[String]) -> Vec<String> {
    let mut taken: HashSet<_> = taken.iter().map(|name| name.to_ascii_lowercase()).collect();
    let free = |column: &AddedColumn| {
        let name = free_name(column.name(), |name| taken.contains(&name.to_ascii_lowercase()));
        taken.insert(name.to_ascii_lowercase());
        name
    };
    added.iter().map(free).collect()
}

/// `name`, or if that is taken, `name` with as many `sudex_` before it as make it free.
pub(super) fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = name.to_owned();
    while is_taken(&name) {
        name.insert_str(0, "sudex_");
    }
    name
}
