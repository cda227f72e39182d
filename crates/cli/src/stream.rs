//! What every command that streams records does alike: opening the files, reporting damaged
//! records, showing progress and writing the results in order.

use std::time::Instant;

use anyhow::Result;
use serde::Serialize;
use sudex::corpus::{Encoder, Format, OutputFormat, Record};
use sudex::pipeline::{Block, Outlet, Pipeline, Shard};

use crate::console::{self, Flood, Progress};
use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::{InputFlags, RunFlags, WriteFlags};
use crate::interrupt;

const SUMMARY_VERSION: u32 = 1;

/// A run from files of records to an output.
pub struct Stream<'a> {
    pub input: &'a InputFlags,
    pub write: &'a WriteFlags,
    pub run: &'a RunFlags,
    pub shard: Shard,
    /// The output's format for an input's, where no flag says.
    pub default_format: fn(Format) -> OutputFormat,
    /// The columns that the structured formats add.
    pub columns: &'a [&'a str],
}

/// What a worker makes of one block.
#[derive(Default)]
pub struct Page<T> {
    /// Bytes for the output.
    pub text: Vec<u8>,
    /// Whatever else the command wants back, in input order.
    pub notes: T,
    read: Reading,
    damage: Vec<String>,
    source_bytes: u64,
}

/// What was read, and how long the run took.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Reading {
    pub records: u64,
    pub invalid: u64,
    /// Titles, comments and notes.
    pub skipped: u64,
    pub seconds: f64,
}

impl Stream<'_> {
    /// Has workers fill a page for each block. In input order, `collect` then sees each page's
    /// notes, and may still change its text before that is written.
    pub fn run<T, Worker>(
        &self,
        make_worker: impl Fn() -> Worker + Sync,
        mut collect: impl FnMut(T, &mut Vec<u8>) -> Result<()> + Send,
    ) -> Result<Reading>
    where
        T: Default + Send,
        Worker: FnMut(&Block<'_, Encoder>, &mut Page<T>, &Outlet<'_, Page<T>>),
    {
        let start = Instant::now();
        let total_bytes = self.input.total_bytes()?;
        let mut destination = self.write.file.open()?;

        let mut readers = self.input.files.iter().map(|path| self.input.read.open(path));
        let first = readers.next().expect("standard input is the default")?;
        let format = self.write.format().unwrap_or((self.default_format)(first.layout().format()));
        let encoder =
            Encoder::new(format, &self.write.options(&destination), first.layout(), self.columns);
        let mut header = Vec::new();
        encoder.header(&mut header);
        destination.write(&header)?;
        let files = [Ok(first)].into_iter().chain(readers).map(|reader| {
            let reader = reader?;
            let encoder = encoder.continued(reader.layout())?;
            anyhow::Ok((reader, encoder))
        });

        // Someone typing puzzles would be interrupted by a spinner.
        let typing = total_bytes.is_none() && std::io::IsTerminal::is_terminal(&std::io::stdin());
        let progress = Progress::new(total_bytes, self.run.quiet || typing);
        let mut damaged = Flood::new("invalid record");
        let mut total = Reading::default();
        let make_page_worker = || {
            let mut worker = make_worker();
            move |block: &Block<'_, Encoder>, outlet: &Outlet<'_, Page<T>>| {
                let mut page = Page::begin(block);
                worker(block, &mut page, outlet);
                page
            }
        };
        let pipeline = Pipeline::new(self.run.threads()).with_shard(self.shard);
        pipeline.run(files, make_page_worker, |mut page: Page<T>| {
            for index in 0..page.read.invalid as usize {
                damaged.report(|| console::say(&page.damage[index]));
            }
            collect(page.notes, &mut page.text)?;
            destination.write(&page.text).unwrap_or_else(|error| interrupt::abandon(&error));
            total.records += page.read.records;
            total.invalid += page.read.invalid;
            total.skipped += page.read.skipped;
            progress.advance(page.source_bytes, || console::counted(total.records, "record"));
            Ok(())
        })?;
        destination.commit()?;
        Ok(Reading { seconds: start.elapsed().as_secs_f64(), ..total })
    }
}

impl<T: Default> Page<T> {
    fn begin(block: &Block<'_, Encoder>) -> Self {
        let batch = block.batch();
        let invalid = batch.len() - batch.puzzles().len();
        let describe = |record: Record<'_>| {
            record.puzzle().err().map(|cause| format!("{}: {cause}", place(&record)))
        };
        Self {
            // Room for a solution to each record, which is the commonest output by far.
            text: Vec::with_capacity(batch.len() * (batch.layout().size().pow(2) + 1)),
            notes: T::default(),
            read: Reading {
                records: batch.len() as u64,
                invalid: invalid as u64,
                skipped: batch.skipped() as u64,
                seconds: 0.0,
            },
            damage: batch.records().filter_map(describe).take(invalid.min(Flood::CAP)).collect(),
            source_bytes: block.source_bytes(),
        }
    }
}

impl Reading {
    pub fn records_per_second(&self) -> f64 {
        self.records as f64 / self.seconds.max(f64::MIN_POSITIVE)
    }

    /// Closes a command that asks no solver: the summary, with the command's own `counts`, and the
    /// exit code.
    pub fn close(
        &self,
        run: &RunFlags,
        summary_file: Option<Destination>,
        counts: &[(u64, &str)],
    ) -> Result<Exit> {
        if !run.quiet {
            console::say(self.summary_line(counts));
        }
        if let Some(file) = summary_file {
            let mut summary = serde_json::to_value(self)?;
            summary["version"] = SUMMARY_VERSION.into();
            counts.iter().for_each(|&(count, name)| summary[name] = count.into());
            file.commit_json(&summary)?;
        }
        Ok(Exit::Findings.when(self.invalid > 0))
    }

    /// A closing line: the records, their rate, and those of `counts` that are not zero.
    pub fn summary_line(&self, counts: &[(u64, &str)]) -> String {
        let own = [(self.invalid, "invalid"), (self.skipped, "skipped as titles or notes")];
        let parts: Vec<_> = (counts.iter().chain(&own).filter(|(count, _)| *count > 0))
            .map(|&(count, label)| format!("{} {label}", indicatif::HumanCount(count)))
            .collect();
        let rate = match self.records_per_second() {
            rate if rate > 0.0 && rate < 1.0 => format!("{:.1} s a puzzle", 1.0 / rate),
            rate => format!("{} a second", console::counted(rate as u64, "puzzle")),
        };
        format!(
            "{} in {:.3} s ({rate}){}{}",
            console::counted(self.records, "record"),
            self.seconds,
            if parts.is_empty() { "" } else { ": " },
            parts.join(", "),
        )
    }
}

/// A record's `file:line`.
pub fn place(record: &Record<'_>) -> String {
    format!("{}:{}", record.layout().name(), record.line())
}
