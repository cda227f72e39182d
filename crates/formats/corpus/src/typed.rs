//! Records that are rows of a Parquet, Arrow or NumPy file.
//!
//! A row means what it would as a JSON object, so the rules for those settle its layout. Only a
//! column that is asked for is ever turned into text.

use std::collections::HashMap;
use std::sync::Arc;

use sudex_columnar::{Datum, JsonStyle, Path, Scalar, Table};

use crate::syntax::{Field, Fields};
use crate::{Layout, names};

/// The typed columns of a file, and where its layout's columns are among them.
#[derive(Clone, Debug)]
pub struct Schema {
    pub(crate) table: Arc<sudex_columnar::Schema>,
    /// A name of its own for each of the table's columns.
    pub(crate) names: Vec<String>,
    /// For each of the layout's columns. It has none if it is a map's entry, or a whole row.
    pub(crate) paths: Vec<Option<Path>>,
    has_all_paths: bool,
    is_nested: bool,
    /// Whether a list that is as long as a grid holds each digit plus one.
    pub(crate) plus_one: bool,
}

impl Schema {
    /// The schema of a table whose layout is not yet known.
    pub fn new(table: &sudex_columnar::Schema, plus_one: bool) -> Self {
        let names = names::distinct(table.names().map(String::from).collect());
        Self {
            table: table.clone().into(),
            names,
            paths: Vec::new(),
            has_all_paths: false,
            is_nested: false,
            plus_one,
        }
    }

    /// The same for a layout with these columns.
    #[must_use]
    pub fn for_columns(self, columns: &[String]) -> Self {
        let mut known: HashMap<_, _> = self.all_paths().collect();
        let paths: Vec<_> = columns.iter().map(|name| known.remove(name)).collect();
        let mut is_met = vec![false; self.names.len()];
        paths.iter().flatten().for_each(|path| is_met[path.column] = true);
        let is_whole = self.shown().all(|(column, _)| is_met[column]);
        let has_all_paths = is_whole && paths.iter().all(Option::is_some);
        let is_nested = !has_all_paths || paths.iter().flatten().any(|it| *it != it.column.into());
        Self { paths, has_all_paths, is_nested, ..self }
    }

    /// Each column and each member of its structs, by the name that it would have in a layout.
    pub fn all_paths(&self) -> impl Iterator<Item = (String, Path)> {
        let members = self.shown().flat_map(|(column, name)| {
            self.table
                .members(column)
                .into_iter()
                .map(move |(inner, it)| (name.clone() + &inner, it))
        });
        members.chain(self.shown().map(|(column, name)| (name.clone(), column.into())))
    }

    /// The indices and names of the table's columns that a record shows.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &String)> {
        self.names.iter().enumerate().filter(|(column, _)| !self.table.is_row_numbers(*column))
    }

    /// The number of an archive's arrays that are not columns.
    pub(crate) fn skipped(&self) -> usize {
        self.table.skipped()
    }

    /// Appends a row as a JSON object, with `null` for any text that is longer than `longest`.
    pub fn write_json(&self, out: &mut Vec<u8>, table: &Table, row: usize, longest: usize) {
        let style = JsonStyle { plus_one: self.plus_one, longest };
        out.push(b'{');
        for (place, (column, name)) in self.shown().enumerate() {
            if place > 0 {
                out.push(b',');
            }
            let datum = table.datum(&column.into(), row).expect("every row has every column");
            datum.write_member(out, name, style);
        }
        out.push(b'}');
    }

    /// Whether any of the layout's columns is only a part of one of the table's.
    pub(crate) fn is_nested(&self) -> bool {
        self.is_nested
    }

    /// Where one of the layout's columns is, if it can be read without the rest of its row.
    #[inline]
    pub(crate) fn direct_path(&self, column: usize) -> Option<&Path> {
        self.paths.get(column)?.as_ref().filter(|_| self.has_all_paths)
    }

    pub(crate) fn field<'a>(&self, datum: Datum<'a>) -> Field<'a> {
        match datum.scalar() {
            Some(Scalar::Text(text)) => Field::text(text),
            _ => {
                let json = datum.json(JsonStyle { plus_one: self.plus_one, ..JsonStyle::WHOLE });
                // JSON has only a string for an infinity.
                match json.strip_prefix('"') {
                    Some(rest) => Field::text(rest.trim_end_matches('"').to_owned()),
                    None => Field { text: json.into(), is_json: true },
                }
            }
        }
    }

    /// The fields of a row.
    pub(crate) fn fields<'a>(&self, layout: &Layout, table: &'a Table, row: usize) -> Fields<'a> {
        if self.has_all_paths {
            let field = |path| Some(self.field(table.datum(path, row)?));
            return Fields {
                columns: self.paths.iter().flatten().map(field).collect(),
                others: Vec::new(),
            };
        }
        let mut json = Vec::new();
        self.write_json(&mut json, table, row, usize::MAX);
        let Fields { columns, others } = layout.fields(&json);
        let own = |field: Field| Field { text: field.text.into_owned().into(), ..field };
        Fields {
            columns: columns.into_iter().map(|field| field.map(own)).collect(),
            others: others
                .into_iter()
                .map(|(name, it)| (name.into_owned().into(), own(it)))
                .collect(),
        }
    }

    /// The text of a 9x9 grid, if a column plainly holds one. `buffer` may be used to spell it.
    #[inline]
    pub(crate) fn nine<'a>(
        &self,
        table: &'a Table,
        row: usize,
        column: usize,
        buffer: &'a mut [u8; 81],
    ) -> Option<&'a [u8]> {
        let datum = table.datum(self.direct_path(column)?, row)?;
        if let Some(text) = datum.bytes() {
            return (text.len() == 81).then_some(text);
        }
        datum.read_nine(buffer)?;
        // Any number that is not a digit becomes a character that is not a cell.
        let offset = u8::from(self.plus_one);
        buffer.iter_mut().for_each(|number| *number = number.wrapping_sub(offset).min(10) + b'0');
        Some(buffer)
    }
}

impl Layout {
    /// What a row of typed columns counts for in the size of a chunk: as much as a line would.
    pub(crate) fn row_size(&self) -> usize {
        self.size().pow(2) + 1
    }

    /// The indices of all columns but those of images and the like, which only Parquet has.
    pub fn light_columns(&self) -> Vec<usize> {
        let is_bulky = |column: usize| {
            let schema = self.schema.as_ref()?;
            Some(schema.table.is_bulky(schema.direct_path(column)?.column))
        };
        (0..self.columns().len()).filter(|&column| is_bulky(column) != Some(true)).collect()
    }
}
