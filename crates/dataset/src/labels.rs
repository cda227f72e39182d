//! A label for each record, to stratify or to break a score down by.

use sudex_corpus::{Column, ReadError, Record};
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

impl Labels<'_> {
    /// The label of each of a block's records.
    pub fn of_block(&self, block: &Block<'_>) -> Result<Vec<String>, ReadError> {
        let records = block.records();
        Ok(match self {
            Self::Column(column) => {
                let position = block.batch().layout().position(column)?;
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
