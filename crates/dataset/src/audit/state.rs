//! The serial part of an audit: comparing each record with those before it.

use sudex_board::{Puzzle, Verdict};
use sudex_corpus::Record;

use super::examine::Examined;
use super::places::Places;
use super::reference::Index;
use super::report::{Defect, Finding, Report};
use crate::canon::{Fingerprint, FirstSeen};
use crate::score::Marked;

/// How a record stands to the others. Records are given by number, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// The record's own number.
    pub record: u64,
    /// Whether it has no defect of its own, overlaps nothing, and is the first such of its class.
    pub is_clean: bool,
    /// The first record with the same puzzle.
    pub duplicate_of: Option<u64>,
    /// If it is no duplicate, the first record with an equivalent puzzle.
    pub equivalent_to: Option<u64>,
    /// The first reference record that gives it away.
    pub overlaps: Option<u64>,
}

/// The state of an audit: the puzzles seen, and the report so far.
#[derive(Debug)]
pub(super) struct Audit {
    pub(super) report: Report,
    pub(super) reference: Index,
    listed: u64,
    places: Places,
    classes: FirstSeen<Class>,
    /// The first record of each puzzle that was not the first of its class.
    later_members: FirstSeen<u64>,
}

/// Some equivalent records.
#[derive(Clone, Copy, Debug)]
struct Class {
    first: u64,
    /// The first record's own puzzle.
    puzzle: Fingerprint,
    has_clean_record: bool,
}

impl Audit {
    /// An audit that counts every finding, and lists the first `listed` of each defect.
    pub(super) fn new(listed: u64, reference: Index) -> Self {
        Self {
            report: Report::default(),
            reference,
            listed,
            places: Places::default(),
            classes: FirstSeen::new(),
            later_members: FirstSeen::new(),
        }
    }

    /// Enters the next record of the dataset, with what examining it gave.
    pub(super) fn enter(&mut self, record: &Record<'_>, examined: Option<&Examined>) -> Standing {
        self.report.records = self.places.push(record);
        let standing = match (record.puzzle(), examined) {
            (Ok(puzzle), Some(examined)) => self.enter_puzzle(puzzle, examined),
            (puzzle, _) => {
                self.find(Defect::Invalid, None, || puzzle.err().map(ToString::to_string));
                Standing::default()
            }
        };
        self.report.clean += u64::from(standing.is_clean);
        Standing { record: self.report.records, ..standing }
    }

    /// Takes in how the answer to the record entered last did.
    pub(super) fn enter_answer(&mut self, marked: &Marked) {
        if let Some(Err(flaw)) = marked.mark.map(|mark| mark.result) {
            self.find(Defect::Unsolved, None, || match marked.line {
                Some(line) => Some(format!("{flaw} (line {line} of the answers)")),
                None => Some(flaw.to_string()),
            });
        }
    }

    fn enter_puzzle(&mut self, puzzle: &Puzzle, examined: &Examined) -> Standing {
        self.count(puzzle, examined);
        let verdict = examined.outcome.verdict();
        match verdict {
            Verdict::Unique => self.report.unique += 1,
            Verdict::Multiple => self.find(Defect::Multiple, None, || None),
            Verdict::None => {
                self.find(Defect::None, None, || puzzle.clash().map(|it| it.to_string()))
            }
            Verdict::Solved | Verdict::Unknown => self.find(Defect::Unknown, None, || None),
        }
        match examined.is_minimal {
            Some(Ok(false)) => self.find(Defect::NotMinimal, None, || None),
            Some(Err(_)) => {
                self.find(Defect::Unknown, None, || Some("it may not be minimal".into()));
            }
            Some(Ok(true)) | None => {}
        }
        let flaw = examined.stored_answer.and_then(Result::err);
        if let Some(flaw) = flaw {
            let column = examined.flawed_column.as_ref().map(|name| format!(" (in {name})"));
            self.find(Defect::WrongAnswer, None, || {
                Some(format!("{flaw}{}", column.unwrap_or_default()))
            });
        }

        let overlap = examined.keys.and_then(|keys| self.reference.find(keys));
        let is_sound = verdict == Verdict::Unique
            && examined.is_minimal.is_none_or(|it| it == Ok(true))
            && flaw.is_none()
            && overlap.is_none()
            && self.reference.totals.invalid == 0;
        let standing = self.compare(examined, is_sound);
        for (defect, other) in [
            (Defect::Duplicate, standing.duplicate_of),
            (Defect::Equivalent, standing.equivalent_to),
        ] {
            if other.is_some() {
                self.find(defect, other, || None);
            }
        }
        if let Some(overlap) = overlap {
            let detail = || overlap.is_by_solution.then(|| "the solutions match".into());
            self.find(Defect::Overlap, Some(overlap.record), detail);
        }
        Standing { overlaps: overlap.map(|overlap| overlap.record), ..standing }
    }

    fn count(&mut self, puzzle: &Puzzle, examined: &Examined) {
        let report = &mut self.report;
        let guesses = examined.outcome.guesses.checked_ilog2().map_or(0, |power| 1 << power);
        *report.guesses.entry(guesses).or_default() += 1;
        *report.clues.entry(puzzle.givens().filled()).or_default() += 1;
        if let Some(class) = examined.difficulty {
            *report.difficulty.entry(class).or_default() += 1;
        }
        match examined.ratings {
            Some(Ok(ratings)) => *report.ratings.entry(ratings.er).or_default() += 1,
            Some(Err(_)) => report.unrated += 1,
            None => {}
        }
        report.stored_answers += u64::from(examined.stored_answer.is_some());
    }

    fn compare(&mut self, examined: &Examined, is_sound: bool) -> Standing {
        let number = self.report.records;
        let puzzle = examined.puzzle;
        let new = Class { first: number, puzzle, has_clean_record: false };
        let class = self.classes.first_or(examined.class, new);
        let is_clean = is_sound && !class.has_clean_record;
        class.has_clean_record |= is_sound;

        let first = Some(class.first).filter(|&first| first != number);
        let duplicate_of = first.and_then(|first| match class.puzzle == puzzle {
            true => Some(first),
            false => self.later_members.insert_if_new(puzzle, number).copied(),
        });
        let equivalent_to = first.filter(|_| duplicate_of.is_none());
        Standing { is_clean, duplicate_of, equivalent_to, ..Standing::default() }
    }

    /// Counts a defect of the latest record, and lists it if there is room.
    fn find(
        &mut self,
        defect: Defect,
        other: Option<u64>,
        detail: impl FnOnce() -> Option<String>,
    ) {
        let count = self.report.defects.entry(defect).or_default();
        *count += 1;
        if *count <= self.listed && self.report.records > 0 {
            let place_of = |other| match defect {
                Defect::Overlap => self.reference.place(other),
                _ => self.places.get(other),
            };
            self.report.findings.push(Finding {
                defect,
                place: self.places.get(self.report.records),
                other: other.map(place_of),
                detail: detail(),
            });
        }
    }
}
