//! A label for each record, to stratify or to break a score down by.

use sudex_corpus::{Column, Layout, Record, printable};
use sudex_engine::job::Block;

/// Where each record's label comes from. A record without one has the empty label.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Labels<'a> {
    /// A column of the records.
    Column(Column),
    /// These, by the records' indices.
    Given(&'a [String]),
    /// The same as numbers, which take less memory.
    Numbered(&'a [u32]),
}

/// A column that a file does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", printable(&format!("{file}: there is no column {column}, only {}", known.join(", "))))]
#[non_exhaustive]
pub struct MissingColumn {
    /// The file's name.
    pub file: String,
    /// The column asked for.
    pub column: Column,
    /// The columns that there are.
    pub known: Vec<String>,
}

impl Labels<'_> {
    /// The label of each of a block's records.
    pub fn of_block(&self, block: &Block<'_>) -> Result<Vec<String>, MissingColumn> {
        let records = block.records();
        Ok(match self {
            Self::Column(column) => {
                let position = position(block.batch().layout(), column)?;
                let label = |record: Record<'_>| record.field(position).map(|it| it.trim().into());
                records.map(|(_, record)| label(record).unwrap_or_default()).collect()
            }
            Self::Given(labels) => records
                .map(|(index, _)| labels.get(index as usize).cloned().unwrap_or_default())
                .collect(),
            Self::Numbered(labels) => records
                .map(|(index, _)| labels.get(index as usize).map_or(String::new(), u32::to_string))
                .collect(),
        })
    }
}

fn position(layout: &Layout, column: &Column) -> Result<usize, MissingColumn> {
    layout.position(column).map_err(|_| MissingColumn {
        file: layout.name().into(),
        column: column.clone(),
        known: layout.columns().into(),
    })
}
