//! Where each record came from, in next to no memory.

use std::sync::Arc;

use sudex_corpus::{Layout, Record};

/// A record's whereabouts.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Place {
    /// Its number, from 1, counted through all the files.
    pub record: u64,
    /// Its file's name.
    pub file: String,
    /// The line on which it starts, from 1.
    pub line: u64,
}

/// The places of all the records so far, as stretches of records on consecutive lines.
#[derive(Debug, Default)]
pub(super) struct Places {
    count: u64,
    stretches: Vec<Stretch>,
}

#[derive(Debug)]
struct Stretch {
    first_record: u64,
    first_line: u64,
    layout: Arc<Layout>,
}

impl Stretch {
    fn line(&self, record: u64) -> u64 {
        self.first_line + (record - self.first_record)
    }
}

impl Places {
    /// Notes the next record, and returns its number.
    pub(super) fn push(&mut self, record: &Record<'_>) -> u64 {
        self.count += 1;
        let carries_on = self.stretches.last().is_some_and(|last| {
            Arc::ptr_eq(&last.layout, record.layout()) && last.line(self.count) == record.line()
        });
        if !carries_on {
            let layout = Arc::clone(record.layout());
            self.stretches.push(Stretch {
                first_record: self.count,
                first_line: record.line(),
                layout,
            });
        }
        self.count
    }

    /// The place of a number that [`Places::push`] returned.
    pub(super) fn get(&self, record: u64) -> Place {
        let after = self.stretches.partition_point(|stretch| stretch.first_record <= record);
        let stretch = &self.stretches[after - 1];
        Place { record, file: stretch.layout.name().into(), line: stretch.line(record) }
    }
}
