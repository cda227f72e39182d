//! Reading the files of `--against`.

use anyhow::Result;
use serde::Serialize;
use sudex::audit::Audit;
use sudex::canon::{self, Fingerprint};
use sudex::pipeline::{Block, Outlet, Pipeline};

use super::AuditCommand;
use crate::console::{self, Flood, Progress};
use crate::stream::place;

/// What those files held.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Reference {
    pub records: u64,
    /// Records that could not be read, and so might hide an overlap.
    pub invalid: u64,
}

impl Reference {
    /// Tells the audit of every record in the files, if there are any.
    pub(super) fn read(command: &AuditCommand, audit: &mut Audit) -> Result<Option<Self>> {
        if command.against.is_empty() {
            return Ok(None);
        }
        let files = command.against.iter().map(|path| Ok((command.input.read.open(path)?, ())));
        let classify = |block: &Block<'_, ()>, _: &Outlet<'_, _>| {
            let class = |puzzle| Fingerprint::of(&canon::form(puzzle));
            let classes: Vec<_> = block.batch().puzzles().iter().map(class).collect();
            (block.batch().clone(), classes)
        };
        let progress = Progress::new(None, command.run.quiet);
        let mut damaged = Flood::new("invalid record");
        let mut total = Self::default();
        Pipeline::new(command.run.threads()).run(
            files,
            || classify,
            |(batch, classes)| {
                let mut classes = classes.into_iter();
                for record in batch.records() {
                    audit.add_reference(&record, record.puzzle().ok().and_then(|_| classes.next()));
                    if let Err(cause) = record.puzzle() {
                        total.invalid += 1;
                        damaged
                            .report(|| console::say(format_args!("{}: {cause}", place(&record))));
                    }
                }
                total.records += batch.len() as u64;
                progress
                    .advance(0, || console::counted(total.records, "record") + " to compare with");
                anyhow::Ok(())
            },
        )?;
        Ok(Some(total))
    }
}
