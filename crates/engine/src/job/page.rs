//! What a worker writes of one block.

use std::mem;
use std::ops::ControlFlow;

use sudex_corpus::Rows;

use super::Block;
use super::event::Event;
use super::totals::Totals;

/// Rows are passed on at about this size, so that memory stays bounded.
const FULL_BYTES: usize = 1 << 20;

/// The rows and events that a worker makes of one block.
pub struct Page<'a> {
    part: Part,
    send: &'a dyn Fn(Part) -> ControlFlow<()>,
}

/// What the serial stage gets of a page, at once or piece by piece.
#[derive(Default)]
pub(super) struct Part {
    pub(super) rows: Option<Rows>,
    pub(super) events: Vec<Event>,
    pub(super) totals: Totals,
    pub(super) source_bytes: u64,
}

impl Part {
    /// A row for each of some sound records.
    pub(super) fn of_rows(rows: Rows, source_bytes: u64) -> Self {
        let totals = Totals { records: rows.len() as u64, ..Totals::default() };
        Self { rows: Some(rows), events: Vec::new(), totals, source_bytes }
    }
}

impl<'a> Page<'a> {
    pub(super) fn new(block: &Block<'_>, send: &'a dyn Fn(Part) -> ControlFlow<()>) -> Self {
        let batch = block.batch();
        let encoder = block.encoder();
        let invalid = batch.len() - batch.puzzles().len();
        let damaged = block.records().filter(|(_, record)| record.puzzle().is_err()).take(invalid);
        let part =
            Part {
                rows: encoder.map(|encoder| encoder.rows(batch.len())),
                events: batch
                    .warnings()
                    .iter()
                    .cloned()
                    .map(Event::Warning)
                    .chain(damaged.map(|(index, record)| Event::Invalid {
                        index,
                        record: record.into_owned(),
                    }))
                    .collect(),
                totals: Totals {
                    records: batch.len() as u64,
                    invalid: invalid as u64,
                    skipped: batch.skipped() as u64,
                    seconds: 0.0,
                },
                source_bytes: block.source_bytes,
            };
        Self { part, send }
    }

    /// The rows, if the job has a sink.
    #[inline]
    pub fn rows(&mut self) -> Option<&mut Rows> {
        self.part.rows.as_mut()
    }

    /// Tells the job's listener, when the page's turn comes.
    pub fn report(&mut self, event: Event) {
        self.part.events.push(event);
    }

    /// If the rows have grown large, waits for all earlier blocks and writes them. A worker that
    /// can make any number of rows calls this after each. `Break` means that the job has ended.
    pub fn send_if_full(&mut self) -> ControlFlow<()> {
        if self.part.rows.as_ref().is_none_or(|rows| rows.size() < FULL_BYTES) {
            return ControlFlow::Continue(());
        }
        self.part.rows.iter_mut().for_each(Rows::prepare);
        let rows = self.part.rows.as_mut().map(Rows::take);
        let rest = Part { rows: self.part.rows.take(), ..Part::default() };
        (self.send)(Part { rows, ..mem::replace(&mut self.part, rest) })
    }

    pub(super) fn into_part(mut self) -> Part {
        self.part.rows.iter_mut().for_each(Rows::prepare);
        self.part
    }
}
