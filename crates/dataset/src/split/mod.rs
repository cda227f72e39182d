//! Splitting a dataset into parts, none of which gives away a puzzle of another.
//!
//! ```
//! use sudex_board::Puzzle;
//! use sudex_dataset::split::Split;
//! use sudex_engine::job::{Job, Source};
//!
//! let texts = ["12.. .... .... ....", "1... .... .... ....", ".... .... ...4 ...3"];
//! let puzzles = texts.iter().map(|text| text.parse()).collect::<Result<Vec<Puzzle>, _>>()?;
//! let parts = Split::new([0.5, 0.5])?.assign(Job::new(Source::puzzles(&puzzles)))?.parts;
//! assert!(parts[0] == parts[2] && parts[0] != parts[1]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod deal;
mod groups;

use std::time::Instant;

use indexmap::IndexSet;
use serde::Serialize;
use sudex_board::Monitor;
use sudex_corpus::{Batch, Damage, Record, Rows};
use sudex_engine::job::{self, Block, Contents, Job, Page, Sink, Summary};

use self::groups::Groups;
use crate::canon::Fingerprint;
use crate::grouping::{GroupBy, Keyed};
use crate::labels::Labels;

const MOST_PARTS: usize = 256;
/// How far fractions may miss a sum of 1, as three of 0.33 do.
const SUM_TOLERANCE: f64 = 0.015;
/// The fraction of its share by which a part may miss it, beyond the one record of rounding.
const SHARE_TOLERANCE: f64 = 0.2;

/// The operation that deals records to parts at random, keeping equivalent ones together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Split<'a> {
    shares: Vec<f64>,
    /// The seed of all random choices.
    pub seed: u64,
    /// What keeps two records together.
    pub group_by: GroupBy,
    /// Labels, each of which is to be divided among the parts as the whole is.
    pub stratify: Option<Labels<'a>>,
}

/// Why a dataset cannot be split.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SplitError {
    /// There are too few or too many parts, or not a sink for each.
    #[error("a split has from 2 to {MOST_PARTS} parts")]
    PartCount,
    /// The shares do not say how to divide everything.
    #[error("shares are positive, and either fractions that add up to 1 or whole numbers")]
    Shares,
    /// A record cannot be read, so there is no telling what it gives away.
    #[error("{file}:{line}: {cause}, so the record cannot be kept apart from its equivalents")]
    #[non_exhaustive]
    Unreadable {
        /// The name of its file.
        file: String,
        /// Its line.
        line: u64,
        /// What is wrong with it.
        cause: Damage,
    },
    /// The groups are too few or too large for the shares.
    #[error(
        "the shares cannot be met: the {records} records must stay together in {groups} \
         group{}, which would give the parts {sizes:?}",
        if *groups == 1 { "" } else { "s" }
    )]
    #[non_exhaustive]
    SharesUnmet {
        /// The number of records.
        records: u64,
        /// The number of groups.
        groups: u64,
        /// The records that each part would get.
        sizes: Vec<u64>,
    },
    /// The dataset is too large.
    #[error("a split takes at most {} records", u32::MAX)]
    TooManyRecords,
    /// The source gave other records when it was read again.
    #[error("the input changed, or ran out, while it was being split")]
    SourceChanged,
    /// The records could not be read or written.
    #[error(transparent)]
    Job(#[from] job::Error),
}

/// Where each record goes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assignment {
    /// For each record, the index of its part.
    pub parts: Vec<u8>,
    /// The totals.
    pub summary: Summary<Dealt>,
    /// The sum of the records' checksums.
    checksum: u64,
}

/// What a split came to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Dealt {
    /// The seed.
    pub seed: u64,
    /// What kept records together.
    pub group_by: GroupBy,
    /// The sets of records that were kept together.
    pub groups: u64,
    /// The records of each part.
    pub parts: Vec<u64>,
}

impl Split<'_> {
    /// A split into parts of these shares: fractions that add up to 1, or whole numbers such as 80
    /// and 20.
    pub fn new(shares: impl IntoIterator<Item = f64>) -> Result<Self, SplitError> {
        let shares: Vec<_> = shares.into_iter().collect();
        if !(2..=MOST_PARTS).contains(&shares.len()) {
            return Err(SplitError::PartCount);
        }
        let sum: f64 = shares.iter().sum();
        let divides_all = (sum - 1.0).abs() <= SUM_TOLERANCE
            || (sum - 100.0).abs() <= 100.0 * SUM_TOLERANCE
            || shares.iter().all(|share| share.fract() == 0.0);
        if !divides_all || !shares.iter().all(|&share| share > 0.0) {
            return Err(SplitError::Shares);
        }
        Ok(Self { shares, seed: 0, group_by: GroupBy::Auto, stratify: None })
    }

    /// Writes each part's records, whole and in input order, to its own sink. The job's source is
    /// read once to assign the records, and once more for each part.
    pub fn run(
        &self,
        mut job: Job<'_>,
        sinks: Vec<Sink<'_>>,
    ) -> Result<Summary<Dealt>, SplitError> {
        let start = Instant::now();
        let source = job.source().clone();
        job.require_whole()?;
        if sinks.len() != self.shares.len() {
            return Err(SplitError::PartCount);
        }
        let Assignment { parts, mut summary, checksum } = self.assign(job.beside(&source))?;
        for (part, sink) in sinks.into_iter().enumerate() {
            let again = job.beside(&source).with_listener(drop).with_sink(sink);
            write_part(again, &parts, part as u8, checksum)?;
        }
        summary.totals.seconds = start.elapsed().as_secs_f64();
        Ok(summary)
    }

    /// Finds each record's part, and writes nothing.
    pub fn assign(&self, job: Job<'_>) -> Result<Assignment, SplitError> {
        job.require_whole()?;
        let mut groups = Groups::default();
        let mut strata = IndexSet::new();
        let mut index = 0;
        let mut sum = 0u64;
        let collect = |batch: &Batch, keyed: Vec<Keyed>| {
            for (record, Keyed { keys, label }) in batch.records().zip(keyed) {
                let keys = keys.ok_or_else(|| unreadable(&record))?;
                let stratum = strata.insert_full(label).0 as u32;
                groups.add(keys, stratum).ok_or(SplitError::TooManyRecords)?;
                sum = sum.wrapping_add(checksum(index, &record));
                index += 1;
            }
            Ok::<_, SplitError>(())
        };
        let totals = self.group_by.classify(job, self.stratify.as_ref(), collect)?;
        let (groups, group_of_record) = groups.finish();

        let part_of_group = deal::deal(&groups, strata.len(), &self.shares, self.seed);
        let parts: Vec<_> =
            group_of_record.iter().map(|&group| part_of_group[group as usize]).collect();
        let mut sizes = vec![0; self.shares.len()];
        parts.iter().for_each(|&part| sizes[usize::from(part)] += 1);
        let groups = groups.len() as u64;
        if !self.is_met_by(&sizes) {
            return Err(SplitError::SharesUnmet { records: totals.records, groups, sizes });
        }
        let dealt = Dealt { seed: self.seed, group_by: self.group_by, groups, parts: sizes };
        Ok(Assignment { parts, summary: Summary::new(totals, dealt), checksum: sum })
    }

    fn is_met_by(&self, sizes: &[u64]) -> bool {
        let records = sizes.iter().sum::<u64>() as f64;
        let whole: f64 = self.shares.iter().sum();
        let is_met = |(&size, share): (&u64, &f64)| {
            let due = records * share / whole;
            size > 0 && (size as f64 - due).abs() <= 1.0 + SHARE_TOLERANCE * due
        };
        records == 0.0 || sizes.iter().zip(&self.shares).all(is_met)
    }
}

fn unreadable(record: &Record<'_>) -> SplitError {
    let cause = record.puzzle().expect_err("every puzzle has its keys").clone();
    SplitError::Unreadable { file: record.layout().name().into(), line: record.line(), cause }
}

/// A hash of a record's place and givens, by which a second reading is known to be the first again.
fn checksum(index: u64, record: &Record<'_>) -> u64 {
    let givens = record.puzzle().map_or(0, |it| Fingerprint::of_grid(it.givens()).short());
    givens.wrapping_mul(2 * index + 1)
}

fn write_part(job: Job<'_>, parts: &[u8], part: u8, expected: u64) -> Result<(), SplitError> {
    let worker = |block: &Block<'_>, page: &mut Page<'_>, _: &dyn Monitor| {
        let own = block.records().filter(|(index, _)| parts.get(*index as usize) == Some(&part));
        if let Some(rows) = page.rows() {
            own.for_each(|(_, record)| rows.record(&record, &[]));
        }
        let checksums = block.records().map(|(index, record)| checksum(index, &record));
        checksums.fold(0, u64::wrapping_add)
    };
    let mut sum = 0u64;
    let add = |more, _: Option<&mut Rows>| {
        sum = sum.wrapping_add(more);
        Ok::<_, SplitError>(())
    };
    let totals = job.run(&Contents::records(), || worker, add)?;
    let is_same = totals.records == parts.len() as u64 && sum == expected;
    if is_same { Ok(()) } else { Err(SplitError::SourceChanged) }
}
