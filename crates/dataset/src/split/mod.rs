//! Splitting a dataset into parts that have no equivalent puzzles in common.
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

use std::time::Instant;

use indexmap::IndexSet;
use serde::Serialize;
use sudex_board::Monitor;
use sudex_corpus::Batch;
use sudex_engine::job::{self, Block, Contents, Job, Page, Sink, Summary};

use self::deal::Group;
use crate::canon::FirstSeen;
use crate::grouping::{GroupBy, Key};
use crate::labels::Labels;

const MOST_PARTS: usize = 256;
/// How far fractions may miss a sum of 1, as three of 0.33 do.
const SUM_TOLERANCE: f64 = 0.015;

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
}

/// What a split came to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Dealt {
    /// The seed.
    pub seed: u64,
    /// What kept records together.
    pub group_by: GroupBy,
    /// The sets of records that were kept together. An invalid record is a set of its own.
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
        Ok(Self { shares, seed: 0, group_by: GroupBy::Puzzle, stratify: None })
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
        let Assignment { parts, mut summary } = self.assign(job.beside(&source))?;
        for (part, sink) in sinks.into_iter().enumerate() {
            let again = job.beside(&source).with_listener(drop).with_sink(sink);
            write_part(again, &parts, part as u8)?;
        }
        summary.totals.seconds = start.elapsed().as_secs_f64();
        Ok(summary)
    }

    /// Finds each record's part, and writes nothing.
    pub fn assign(&self, job: Job<'_>) -> Result<Assignment, SplitError> {
        job.require_whole()?;
        let mut classes = FirstSeen::new();
        let mut strata = IndexSet::new();
        let mut groups = Vec::<Group>::new();
        let mut group_of_record = Vec::new();
        let collect = |_: &Batch, keys: Vec<Key>| {
            for Key { class, label } in keys {
                u32::try_from(group_of_record.len() + 1).or(Err(SplitError::TooManyRecords))?;
                let new = groups.len() as u32;
                let known = class.and_then(|class| classes.insert_if_new(class, new).copied());
                if known.is_none() {
                    groups.push(Group { records: 0, stratum: strata.insert_full(label).0 as u32 });
                }
                groups[known.unwrap_or(new) as usize].records += 1;
                group_of_record.push(known.unwrap_or(new));
            }
            Ok::<_, SplitError>(())
        };

        let totals = self.group_by.classify(job, self.stratify.as_ref(), collect)?;
        drop(classes);

        let part_of_group = deal::deal(&groups, strata.len(), &self.shares, self.seed);
        let parts: Vec<_> =
            group_of_record.iter().map(|&group| part_of_group[group as usize]).collect();
        let mut sizes = vec![0; self.shares.len()];
        parts.iter().for_each(|&part| sizes[usize::from(part)] += 1);
        let Self { seed, group_by, .. } = *self;
        let dealt = Dealt { seed, group_by, groups: groups.len() as u64, parts: sizes };
        Ok(Assignment { parts, summary: Summary::new(totals, dealt) })
    }
}

fn write_part(job: Job<'_>, parts: &[u8], part: u8) -> Result<(), SplitError> {
    let worker = |block: &Block<'_>, page: &mut Page<'_>, _: &dyn Monitor| {
        let own = block.records().filter(|(index, _)| parts.get(*index as usize) == Some(&part));
        if let Some(rows) = page.rows() {
            own.for_each(|(_, record)| rows.record(&record, &[]));
        }
    };
    let totals = job.run(&Contents::records(), || worker, |(), _| Ok::<_, SplitError>(()))?;
    if totals.records == parts.len() as u64 { Ok(()) } else { Err(SplitError::SourceChanged) }
}
