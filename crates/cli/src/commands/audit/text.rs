//! The report for people.

use std::collections::BTreeMap;

use indicatif::HumanCount;
use sudex::audit::{Defect, Finding, Place, Report, Score};
use sudex::corpus::printable;

use super::Results;
use crate::console::counted;

const BAR_WIDTH: u64 = 40;
/// Clue counts are pooled so that their histogram has no more rows than this.
const HISTOGRAM_ROWS: usize = 16;

/// Lines under a heading.
type Section = (String, Vec<String>);

pub(super) fn render(results: &Results<'_>) -> String {
    let report = results.report;
    let mut sections = vec![totals(results)];
    sections.extend(results.surplus_answers.map(|surplus| score(&report.score, surplus)));
    sections.extend([
        histogram("Difficulty", report.difficulty.iter().map(|(class, &n)| (class.to_string(), n))),
        histogram("Clues", clue_rows(&report.clues)),
        histogram(&format!("Guesses ({} solver)", results.solver), guess_rows(&report.guesses)),
    ]);
    sections.extend(report.defects.iter().map(|(&defect, &count)| findings(report, defect, count)));

    let mut text = String::new();
    for (heading, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        text += &format!("{}\n", printable(heading));
        text.extend(lines.iter().map(|line| format!("  {}\n", printable(line.trim_end()))));
        text.push('\n');
    }
    text + &conclusion(results) + "\n"
}

fn row(label: &str, count: u64, note: &str) -> String {
    format!("{label:<14}{:>12}  {note}", HumanCount(count).to_string())
}

fn totals(results: &Results<'_>) -> Section {
    let report = results.report;
    let stored = format!("of {} stored", HumanCount(report.stored_answers));
    let mut lines = vec![
        row("unique", report.unique, ""),
        row("multiple", report.count(Defect::Multiple), ""),
        row("none", report.count(Defect::None), ""),
        row("unknown", report.count(Defect::Unknown), ""),
        row("invalid", report.count(Defect::Invalid), ""),
        row("wrong answers", report.count(Defect::WrongAnswer), &stored),
        row("duplicates", report.count(Defect::Duplicate), ""),
        row("equivalents", report.count(Defect::Equivalent), ""),
    ];
    if let Some(reference) = results.reference {
        let mut note = format!("against {}", counted(reference.records, "record"));
        if reference.invalid > 0 {
            note += &format!(", {} of them invalid", HumanCount(reference.invalid));
        }
        lines.push(row("overlap", report.count(Defect::Overlap), &note));
    }
    (counted(report.records, "record"), lines)
}

fn score(score: &Score, surplus: u64) -> Section {
    // Rounding down keeps 100% for a perfect score.
    let share = |part: u64, whole: u64| {
        let hundredths = (u128::from(part) * 10_000).checked_div(whole.into()).unwrap_or(0);
        format!("of {}: {}.{:02}%", HumanCount(whole), hundredths / 100, hundredths % 100)
    };
    let mut lines = vec![
        row("right puzzles", score.right, &share(score.right, score.puzzles)),
        row("right cells", score.right_cells, &share(score.right_cells, score.cells)),
    ];
    let others = [
        ("wrong", score.wrong, ""),
        ("malformed", score.malformed, ""),
        ("missing", score.missing, "the answers ran out"),
        ("surplus", surplus, "answers past the last record"),
        ("unscored", score.unscored, "records that are invalid or have no solution"),
    ];
    let occurring = others.into_iter().filter(|&(_, count, _)| count > 0);
    lines.extend(occurring.map(|(label, count, note)| row(label, count, note)));
    ("Answers".into(), lines)
}

fn histogram(heading: &str, rows: impl IntoIterator<Item = (String, u64)>) -> Section {
    let rows: Vec<_> = rows.into_iter().collect();
    let most = rows.iter().map(|&(_, count)| count).max().unwrap_or(1);
    let bar = |count: u64| "#".repeat((count * BAR_WIDTH).div_ceil(most) as usize);
    (heading.into(), rows.iter().map(|(label, count)| row(label, *count, &bar(*count))).collect())
}

fn span(first: u64, last: u64) -> String {
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}

fn clue_rows(clues: &BTreeMap<usize, u64>) -> Vec<(String, u64)> {
    let (Some(&fewest), Some(&most)) = (clues.keys().min(), clues.keys().max()) else {
        return Vec::new();
    };
    let width = (most - fewest + 1).div_ceil(HISTOGRAM_ROWS);
    let pool = |first: usize| {
        let last = most.min(first + width - 1);
        (span(first as u64, last as u64), clues.range(first..=last).map(|(_, count)| count).sum())
    };
    (fewest..=most).step_by(width).map(pool).collect()
}

fn guess_rows(guesses: &BTreeMap<u64, u64>) -> impl Iterator<Item = (String, u64)> {
    guesses.iter().map(|(&least, &count)| (span(least, least + least.saturating_sub(1)), count))
}

fn findings(report: &Report, defect: Defect, count: u64) -> Section {
    let (heading, relation) = match defect {
        Defect::Invalid => ("Invalid records", ""),
        Defect::None => ("No solution", ""),
        Defect::Multiple => ("Several solutions", ""),
        Defect::Unknown => ("No verdict", ""),
        Defect::WrongAnswer => ("Wrong stored answers", ""),
        Defect::Duplicate => ("Duplicates", "repeats"),
        Defect::Equivalent => ("Equivalents", "is equivalent to"),
        Defect::Overlap => ("Overlap", "matches"),
        Defect::Unsolved => ("Not solved by the answers", ""),
        _ => (defect.name(), "goes with"),
    };
    let describe = |Finding { place, other, detail, .. }: &Finding| {
        let other = other.as_ref().map(|other| format!(" {relation} {}", name(other)));
        let detail = detail.as_ref().map(|detail| format!(": {detail}"));
        name(place) + &other.unwrap_or_default() + &detail.unwrap_or_default()
    };
    let listed = report.findings.iter().filter(|finding| finding.defect == defect);
    let mut lines: Vec<_> = listed.map(describe).collect();
    if let unlisted @ 1.. = count - lines.len() as u64 {
        lines.push(format!("{} more; see --max-findings or --output", HumanCount(unlisted)));
    }
    (heading.into(), lines)
}

fn name(place: &Place) -> String {
    format!("{}:{} (record {})", place.file, place.line, place.record)
}

fn conclusion(results: &Results<'_>) -> String {
    let Report { clean, records, .. } = *results.report;
    match results.has_findings() {
        true => format!("Clean: {} of {}.", HumanCount(clean), counted(records, "record")),
        false => "No findings.".into(),
    }
}
