//! The columns that an output leaves out.

use std::sync::Arc;

use crate::Layout;
use crate::syntax::Fields;

/// Names of columns, in any case of letters. The name of an object stands for all its members.
#[derive(Clone, Debug)]
pub(super) struct Dropped(Arc<[String]>);

impl Dropped {
    pub(super) fn new(names: &[String]) -> Self {
        Self(names.into())
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        let mut ends = name.match_indices('.').map(|(end, _)| end).chain([name.len()]);
        ends.any(|end| self.0.iter().any(|dropped| dropped.eq_ignore_ascii_case(&name[..end])))
    }

    /// Takes the dropped fields out of a record's. Fails if one holds the puzzle or its regions.
    pub(super) fn remove(&self, layout: &Layout, fields: &mut Fields) -> Result<(), String> {
        let columns = &layout.columns;
        for (column, name) in columns.names.iter().enumerate() {
            if !self.contains(name) {
                continue;
            }
            if column == columns.puzzle || Some(column) == columns.regions {
                return Err("a column that is part of the puzzle cannot be dropped".into());
            }
            fields.columns[column] = None;
        }
        fields.others.retain(|(name, _)| !self.contains(name));
        Ok(())
    }
}
