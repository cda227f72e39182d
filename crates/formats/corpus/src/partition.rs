//! Columns that a file's path states, as in `split=train/part-0.csv`.

use std::sync::Arc;

use crate::Layout;
use crate::rules::Statement;
use crate::syntax::{Columns, Field, Fields};

/// A column with one value for a whole file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    /// The column's name.
    pub name: String,
    /// Its value, if it has one.
    pub value: Option<String>,
    /// Whether the value is a whole number, as it is in every other file of the dataset.
    pub is_number: bool,
}

/// The columns of a file of text that has partitions, which come after those that it stores.
#[derive(Debug)]
pub(crate) struct Partitioned {
    pub(crate) stored: Columns,
    pub(crate) fields: Vec<Option<Field<'static>>>,
}

impl Layout {
    /// The layout of a file of text with these columns after its own. Its own name wins a clash.
    #[must_use]
    pub fn partitioned(mut self, partitions: &[Partition]) -> Self {
        let stored = self.columns.clone();
        let mut fields = Vec::new();
        for Partition { name, value, is_number } in partitions {
            if !self.columns.names.contains(name) {
                let statement = Statement::of_column(name).filter(|_| !self.keeps_every_line);
                self.columns.rules.extend(statement.map(|it| (self.columns.names.len(), it)));
                self.columns.names.push(name.clone());
                fields.push(value.clone().map(|it| Field { text: it.into(), is_json: *is_number }));
            }
        }
        if !fields.is_empty() {
            self.partitioned = Some(Arc::new(Partitioned { stored, fields }));
        }
        self
    }

    /// The columns that the text of a record has.
    #[inline]
    pub(crate) fn stored_columns(&self) -> &Columns {
        self.partitioned.as_ref().map_or(&self.columns, |it| &it.stored)
    }

    /// A record's fields, given those that its text has.
    pub(crate) fn with_partitions<'a>(&self, mut stored: Fields<'a>) -> Fields<'a> {
        stored.columns.extend_from_slice(self.partition_fields());
        stored
    }

    /// The values of the other columns.
    pub(crate) fn partition_fields(&self) -> &[Option<Field<'static>>] {
        self.partitioned.as_ref().map_or(&[], |it| &it.fields)
    }
}
