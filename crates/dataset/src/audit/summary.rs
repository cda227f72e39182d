//! The result of a whole audit, and its JSON.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};
use sudex_engine::solve;

use super::reference::{Chance, Reference};
use super::report::{Defect, Finding, Report};
use crate::difficulty::Difficulty;
use crate::grouping::GroupBy;
use crate::score::Scores;

const VERSION: u32 = 1;

/// Everything that an audit tells. It serialises as `audit --json` prints it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AuditSummary {
    /// The totals and findings.
    pub report: Report,
    /// How the solving went, with any checks of it.
    pub solving: solve::Summary,
    /// What made records equivalent.
    pub group_by: GroupBy,
    /// Whether the puzzles had to be minimal.
    pub minimal: bool,
    /// What the records were compared against, if anything.
    pub against: Option<Reference>,
    /// How much of the overlap chance explains, if classic solutions were compared.
    pub chance: Option<Chance>,
    /// How the answers did, if any were scored.
    pub answers: Option<Scores>,
}

impl AuditSummary {
    /// Whether anything is amiss with the records, the reference or the answers.
    pub fn has_findings(&self) -> bool {
        let is_chance = self.chance.is_some_and(|chance| chance.explains_overlap);
        self.report.defects.keys().any(|&defect| defect != Defect::Overlap || !is_chance)
            || self.against.is_some_and(|reference| reference.invalid > 0)
            || self.answers.as_ref().is_some_and(|scores| scores.surplus > 0)
    }
}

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
    not_minimal: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    group_by: Option<GroupBy>,
    #[serde(skip_serializing_if = "Option::is_none")]
    overlap: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Reference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chance: Option<Chance>,
    #[serde(skip_serializing_if = "Option::is_none")]
    answers: Option<&'a Scores>,
    difficulty: BTreeMap<&'static str, u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ratings: Option<IndexMap<String, u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unrated: Option<u64>,
    clues: &'a BTreeMap<usize, u64>,
    guesses: &'a BTreeMap<u64, u64>,
    findings_not_listed: u64,
    findings: &'a [Finding],
}

impl Serialize for AuditSummary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let report = &self.report;
        let in_class =
            |class: &Difficulty| (class.name(), *report.difficulty.get(class).unwrap_or(&0));
        let is_rated = !report.ratings.is_empty() || report.unrated > 0;
        let document = Document {
            version: VERSION,
            solver: &self.solving.solver,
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
            not_minimal: self.minimal.then(|| report.count(Defect::NotMinimal)),
            group_by: Some(self.group_by).filter(|&it| it != GroupBy::default()),
            overlap: self.against.map(|_| report.count(Defect::Overlap)),
            against: self.against,
            chance: self.chance,
            answers: self.answers.as_ref(),
            difficulty: Difficulty::ALL.iter().map(in_class).collect(),
            ratings: is_rated
                .then(|| report.ratings.iter().map(|(er, &n)| (er.to_string(), n)).collect()),
            unrated: is_rated.then_some(report.unrated),
            clues: &report.clues,
            guesses: &report.guesses,
            findings_not_listed: report.defects.values().sum::<u64>()
                - report.findings.len() as u64,
            findings: &report.findings,
        };
        document.serialize(serializer)
    }
}
