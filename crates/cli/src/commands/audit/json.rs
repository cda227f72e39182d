//! The report as JSON.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use sudex::audit::{self, Defect, Score};
use sudex::difficulty::Difficulty;

use super::{Reference, Results};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    solver: &'a str,
    records: u64,
    clean: u64,
    unique: u64,
    multiple: u64,
    none: u64,
    unknown: u64,
    invalid: u64,
    stored_answers: u64,
    wrong_answers: u64,
    duplicates: u64,
    equivalents: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    overlap: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Reference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    answers: Option<Answers>,
    difficulty: BTreeMap<&'static str, u64>,
    clues: &'a BTreeMap<usize, u64>,
    guesses: &'a BTreeMap<u64, u64>,
    findings_not_listed: u64,
    findings: Vec<Finding<'a>>,
}

#[derive(Serialize)]
struct Answers {
    puzzles: u64,
    right: u64,
    wrong: u64,
    malformed: u64,
    missing: u64,
    unscored: u64,
    surplus: u64,
    cells: u64,
    right_cells: u64,
}

#[derive(Serialize)]
struct Finding<'a> {
    kind: &'static str,
    #[serde(flatten)]
    place: Place<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    other: Option<Place<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
}

#[derive(Serialize)]
struct Place<'a> {
    record: u64,
    file: &'a str,
    line: u64,
}

pub(super) fn render(results: &Results<'_>) -> Result<String> {
    let report = results.report;
    let in_class = |class: &Difficulty| (class.name(), *report.difficulty.get(class).unwrap_or(&0));
    let document = Document {
        version: VERSION,
        solver: results.solver,
        records: report.records,
        clean: report.clean,
        unique: report.unique,
        multiple: report.count(Defect::Multiple),
        none: report.count(Defect::None),
        unknown: report.count(Defect::Unknown),
        invalid: report.count(Defect::Invalid),
        stored_answers: report.stored_answers,
        wrong_answers: report.count(Defect::WrongAnswer),
        duplicates: report.count(Defect::Duplicate),
        equivalents: report.count(Defect::Equivalent),
        overlap: results.reference.map(|_| report.count(Defect::Overlap)),
        against: results.reference,
        answers: results.surplus_answers.map(|surplus| answers(report.score, surplus)),
        difficulty: Difficulty::ALL.iter().map(in_class).collect(),
        clues: &report.clues,
        guesses: &report.guesses,
        findings_not_listed: report.defects.values().sum::<u64>() - report.findings.len() as u64,
        findings: report.findings.iter().map(finding).collect(),
    };
    Ok(serde_json::to_string_pretty(&document)? + "\n")
}

fn answers(score: Score, surplus: u64) -> Answers {
    let Score { puzzles, right, wrong, malformed, missing, unscored, cells, right_cells, .. } =
        score;
    Answers { puzzles, right, wrong, malformed, missing, unscored, surplus, cells, right_cells }
}

fn finding(finding: &audit::Finding) -> Finding<'_> {
    Finding {
        kind: finding.defect.name(),
        place: place(&finding.place),
        other: finding.other.as_ref().map(place),
        detail: finding.detail.as_deref(),
    }
}

fn place(place: &audit::Place) -> Place<'_> {
    Place { record: place.record, file: &place.file, line: place.line }
}
