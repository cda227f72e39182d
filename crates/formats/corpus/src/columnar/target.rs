//! The columns of a Parquet or NumPy output.

use std::sync::Arc;

use super::scalar::{Inferred, Scalar};
use super::slot::{Slot, Tag};
use super::{Column, Leaf, Schema};
use crate::text::excerpt;
use crate::{ColumnKind, Layout, WriteError, printable};

/// An output's columns, which its first file settles.
#[derive(Clone, Debug)]
pub(crate) struct Targets {
    pub(crate) columns: Vec<Target>,
    /// The first file's layout.
    pub(crate) layout: Arc<Layout>,
    /// That file's schema, if the output can take its columns as they are.
    pub(crate) copied: Option<Arc<Schema>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub(crate) name: String,
    pub(crate) content: Content,
}

/// Where a column's type comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    /// The copied schema's column with this index. It takes a slot for each leaf, and the others one.
    Copied(usize),
    Known(ColumnKind),
    /// The values decide.
    Inferred,
}

impl Targets {
    pub(crate) fn copied_column(&self, index: usize) -> &Column {
        &self.schema().columns[index]
    }

    pub(crate) fn copied_leaves(&self, index: usize) -> &[Leaf] {
        &self.schema().leaves[self.copied_column(index).leaves.clone()]
    }

    fn schema(&self) -> &Schema {
        self.copied.as_ref().expect("a copied column has a schema")
    }
}

impl Inferred {
    /// The type for an added column, taking a grid as text.
    pub(super) fn of_kind(kind: ColumnKind) -> Self {
        match kind {
            ColumnKind::Bool => Self::Bool,
            ColumnKind::Number => Self::Integer,
            ColumnKind::Decimal => Self::Float,
            ColumnKind::Text | ColumnKind::Grid | ColumnKind::Json => Self::Text,
        }
    }
}

/// The error for a value that its column's type cannot hold.
pub(super) fn misfit(column: &str, slot: Slot) -> WriteError {
    let value = match slot.tag {
        Tag::Null => "a missing value".into(),
        Tag::Grid => "a grid of another size".into(),
        _ => excerpt(&Scalar::of_slot(slot).into_field().text),
    };
    let cause = format!(
        "earlier records settled the type of the column {}, which cannot hold {value}: \
         JSON Lines takes any mixture",
        excerpt(column)
    );
    WriteError::Unsupported(printable(&cause).into())
}
