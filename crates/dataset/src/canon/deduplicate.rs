//! Keeping one record of each class.

use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use sudex_board::Monitor;
use sudex_corpus::{Record, Rows, StoredSolution};
use sudex_engine::job::{Block, Contents, Error, Job, Page, Reads, Summary};

use super::{Fingerprint, FirstSeen};

/// What [`deduplicate`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Deduplicated {
    /// One record of each class, and the invalid ones.
    pub kept: u64,
    /// The others.
    pub dropped: u64,
}

/// Writes one record of each class to the job's sink, whole, and tells `each` in input order whether
/// a record was kept. That is the first record whose stored solution is not wrong, or else the very
/// first. Invalid records are all kept.
///
/// A record with a wrong solution may yet give way to a later one, so from the first such record on,
/// the output waits in memory for the end of the input.
pub fn deduplicate(
    job: Job<'_>,
    mut each: impl FnMut(bool) + Send,
) -> Result<Summary<Deduplicated>, Error> {
    job.require_whole()?;
    let worker = |block: &Block<'_>, page: &mut Page<'_>, _: &dyn Monitor| {
        let records = || block.batch().records();
        if let Some(rows) = page.rows() {
            records().for_each(|record| rows.record(&record, &[]));
        }
        records().map(|record| Member::of(&record)).collect::<Vec<_>>()
    };
    let mut counts = Deduplicated::default();
    let mut tell = |is_kept: bool| {
        counts.kept += u64::from(is_kept);
        counts.dropped += u64::from(!is_kept);
        each(is_kept);
    };
    let choice =
        Mutex::new(Choice { classes: FirstSeen::new(), held: Vec::new(), tell: &mut tell });
    let choice = || choice.lock().unwrap_or_else(PoisonError::into_inner);
    let totals = job.reading(Reads::Fields).run_holding_back(
        &Contents::records(),
        || worker,
        |members, rows| {
            choice().add_block(members, rows);
            Ok::<_, Error>(())
        },
        || choice().release(),
    )?;
    Ok(Summary::new(totals, counts))
}

/// A record as a member of its class.
#[derive(Clone, Copy)]
struct Member {
    class: Fingerprint,
    is_sound: bool,
}

impl Member {
    fn of(record: &Record<'_>) -> Option<Self> {
        let puzzle = record.puzzle().ok()?;
        let is_sound = match record.solution() {
            StoredSolution::Absent => true,
            StoredSolution::Malformed => false,
            StoredSolution::Grid(solution) => puzzle.check(&solution).is_ok(),
        };
        Some(Self { class: Fingerprint::of_class(puzzle), is_sound })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    Dropped,
    /// Kept, unless this class turns out to have a sound record.
    Unsound(Fingerprint),
}

struct Choice<'a> {
    /// Whether each class so far has a sound record.
    classes: FirstSeen<bool>,
    /// The blocks that wait: the fate of each record, and the rows of those not yet dropped.
    held: Vec<(Vec<Fate>, Option<Rows>)>,
    tell: &'a mut (dyn FnMut(bool) + Send),
}

impl Choice<'_> {
    fn add_block(&mut self, members: Vec<Option<Member>>, mut rows: Option<&mut Rows>) {
        let fates: Vec<_> =
            members.into_iter().map(|it| it.map_or(Fate::Kept, |it| self.fate(it))).collect();
        if let Some(rows) = &mut rows {
            rows.retain(|position| fates[position] != Fate::Dropped);
        }
        if self.held.is_empty() && !fates.iter().any(|fate| matches!(fate, Fate::Unsound(_))) {
            fates.into_iter().for_each(|fate| (self.tell)(fate == Fate::Kept));
        } else {
            self.held.push((fates, rows.map(Rows::take)));
        }
    }

    fn fate(&mut self, Member { class, is_sound }: Member) -> Fate {
        match (self.classes.insert_if_new(class, is_sound).copied(), is_sound) {
            (None, true) => Fate::Kept,
            (None, false) => Fate::Unsound(class),
            (Some(false), true) => {
                *self.classes.first_or(class, true) = true;
                Fate::Kept
            }
            (Some(_), _) => Fate::Dropped,
        }
    }

    /// The rows that waited, less those that a sound record has replaced.
    fn release(&mut self) -> Vec<Rows> {
        let is_kept = |fate: Fate| match fate {
            Fate::Unsound(class) => self.classes.get(class) == Some(&false),
            fate => fate == Fate::Kept,
        };
        let mut released = Vec::new();
        for (mut fates, rows) in self.held.drain(..) {
            fates.iter().for_each(|&fate| (self.tell)(is_kept(fate)));
            fates.retain(|&fate| fate != Fate::Dropped);
            if let Some(mut rows) = rows {
                rows.retain(|position| is_kept(fates[position]));
                released.push(rows);
            }
        }
        released
    }
}
