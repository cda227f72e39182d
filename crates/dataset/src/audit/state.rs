//! The serial part of an audit: comparing each record with those before it.

use sudex_board::{Puzzle, Verdict};
use sudex_corpus::Record;
use sudex_detect::Answer;

use super::examine::{Examined, Flaw};
use super::places::Places;
use super::report::{Defect, Finding, Report};
use super::score::Mark;
use crate::canon::{Fingerprint, FirstSeen};

/// How a record stands to the others. Records are given by number, from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Standing {
    /// The record's own number.
    pub record: u64,
    /// Whether it has no defect.
    pub is_clean: bool,
    /// The first record with the same puzzle.
    pub duplicate_of: Option<u64>,
    /// If it is no duplicate, the first record with an equivalent puzzle.
    pub equivalent_to: Option<u64>,
    /// The first reference record with an equal or equivalent puzzle.
    pub overlaps: Option<u64>,
}

/// The state of an audit: the puzzles seen, and the report so far.
#[derive(Debug)]
pub struct Audit {
    report: Report,
    listed: u64,
    places: Places,
    /// For each class, its first record and that record's own puzzle.
    classes: FirstSeen<(u64, Fingerprint)>,
    /// The first record of each puzzle that was not the first of its class.
    later_members: FirstSeen<u64>,
    reference_places: Places,
    reference_classes: FirstSeen<u64>,
}

impl Audit {
    /// An audit that counts every finding, and lists the first `listed` of each defect.
    pub fn new(listed: u64) -> Self {
        Self {
            report: Report::default(),
            listed,
            places: Places::default(),
            classes: FirstSeen::new(),
            later_members: FirstSeen::new(),
            reference_places: Places::default(),
            reference_classes: FirstSeen::new(),
        }
    }

    /// Adds the next record of the data that this dataset should not overlap, with the fingerprint
    /// of its [form](crate::canon::form) unless it is damaged. These all come before any
    /// [`enter`](Audit::enter).
    pub fn add_reference(&mut self, record: &Record<'_>, class: Option<Fingerprint>) {
        let number = self.reference_places.push(record);
        if let Some(class) = class {
            self.reference_classes.insert_if_new(class, number);
        }
    }

    /// Enters the next record of the dataset, with what examining it gave.
    pub fn enter(&mut self, record: &Record<'_>, examined: Option<&Examined>) -> Standing {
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

    /// Scores an answer to the record entered last; `None` if the answers have run out. A record
    /// that is damaged or has no solution gets no mark.
    pub fn score(
        &mut self,
        record: &Record<'_>,
        examined: Option<&Examined>,
        answer: Option<&Answer>,
    ) -> Option<Mark> {
        let grid = answer.map_or(Err(Flaw::Missing), |it| it.grid.as_ref().ok_or(Flaw::Malformed));
        let mark = examined.and_then(|examined| Mark::of(record, &examined.outcome, grid));
        self.report.score.add(mark);
        if let Some(Err(flaw)) = mark.map(|mark| mark.result) {
            let line = answer.map(|answer| format!(" (line {} of the answers)", answer.line));
            self.find(Defect::Unsolved, None, || {
                Some(format!("{flaw}{}", line.unwrap_or_default()))
            });
        }
        mark
    }

    /// The report on the records so far.
    pub fn report(&self) -> &Report {
        &self.report
    }

    pub(super) fn into_report(self) -> Report {
        self.report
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
        let flaw = examined.stored_answer.and_then(Result::err);
        if let Some(flaw) = flaw {
            let column = examined.flawed_column.as_ref().map(|name| format!(" (in {name})"));
            self.find(Defect::WrongAnswer, None, || {
                Some(format!("{flaw}{}", column.unwrap_or_default()))
            });
        }

        let mut standing = self.compare(examined);
        standing.is_clean = verdict == Verdict::Unique && flaw.is_none();
        for (defect, other) in [
            (Defect::Duplicate, standing.duplicate_of),
            (Defect::Equivalent, standing.equivalent_to),
            (Defect::Overlap, standing.overlaps),
        ] {
            if other.is_some() {
                standing.is_clean = false;
                self.find(defect, other, || None);
            }
        }
        standing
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

    fn compare(&mut self, examined: &Examined) -> Standing {
        let number = self.report.records;
        let puzzle = examined.puzzle;
        let first = self.classes.insert_if_new(examined.class, (number, puzzle)).copied();
        let duplicate_of = first.and_then(|(first, its_puzzle)| match its_puzzle == puzzle {
            true => Some(first),
            false => self.later_members.insert_if_new(puzzle, number).copied(),
        });
        Standing {
            duplicate_of,
            equivalent_to: first.filter(|_| duplicate_of.is_none()).map(|(first, _)| first),
            overlaps: self.reference_classes.get(examined.class).copied(),
            ..Standing::default()
        }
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
            let others =
                if defect == Defect::Overlap { &self.reference_places } else { &self.places };
            self.report.findings.push(Finding {
                defect,
                place: self.places.get(self.report.records),
                other: other.map(|other| others.get(other)),
                detail: detail(),
            });
        }
    }
}
