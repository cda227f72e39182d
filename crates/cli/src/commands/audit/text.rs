//! The report for people.

use std::collections::BTreeMap;

use indicatif::HumanCount;
use sudex::GroupBy;
use sudex::audit::{AuditSummary, Defect, Finding, Place, Report};
use sudex::corpus::printable;
use sudex::score::{Score, Scores};

use crate::console::counted;

const BAR_WIDTH: u64 = 40;
/// Clue counts are pooled so that their histogram has no more rows than this.
const HISTOGRAM_ROWS: usize = 16;

/// Lines under a heading.
type Section = (String, Vec<String>);

pub(super) fn render(summary: &AuditSummary) -> String {
    let report = &summary.report;
    let mut sections = vec![totals(summary)];
    sections.extend(summary.answers.iter().flat_map(|scores| [score(scores), breakdown(scores)]));
    sections.extend([
        histogram("Difficulty", report.difficulty.iter().map(|(class, &n)| (class.to_string(), n))),
        histogram("Ratings", rating_rows(report)),
        histogram("Clues", clue_rows(&report.clues)),
        histogram(
            &format!("Guesses ({} solver)", summary.solving.solver),
            guess_rows(&report.guesses),
        ),
    ]);
    sections
        .extend(report.defects.iter().map(|(&defect, &count)| findings(summary, defect, count)));

    let mut text = String::new();
    for (heading, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        text += &format!("{}\n", printable(heading));
        text.extend(lines.iter().map(|line| format!("  {}\n", printable(line.trim_end()))));
        text.push('\n');
    }
    text + &conclusion(summary) + "\n"
}

fn row(label: &str, count: u64, note: &str) -> String {
    format!("{label:<14}{:>12}  {note}", HumanCount(count).to_string())
}

fn totals(summary: &AuditSummary) -> Section {
    let report = &summary.report;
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
    if summary.minimal {
        lines.push(row("not minimal", report.count(Defect::NotMinimal), ""));
    }
    if let Some(reference) = summary.against {
        let mut note = format!("against {}", counted(reference.records, "record"));
        if reference.invalid > 0 {
            note += &format!(", {} of them invalid", HumanCount(reference.invalid));
        }
        lines.push(row("overlap", report.count(Defect::Overlap), &note));
    }
    if let Some(chance) = summary.chance.filter(|chance| chance.shared_solutions > 0) {
        let note = format!("solutions; unrelated sets this large share {:.2}", chance.expected);
        lines.push(row("in disguise", chance.shared_solutions, &note));
    }
    (counted(report.records, "record"), lines)
}

/// Rounding down keeps 100% for a perfect score.
fn percent(part: u64, whole: u64) -> String {
    let hundredths = (u128::from(part) * 10_000).checked_div(whole.into()).unwrap_or(0);
    format!("{}.{:02}%", hundredths / 100, hundredths % 100)
}

fn score(Scores { total: score, surplus, column, paired_by, .. }: &Scores) -> Section {
    let share = |label, part, whole| {
        row(label, part, &format!("of {}: {}", HumanCount(whole), percent(part, whole)))
    };
    let mut lines = vec![
        share("right puzzles", score.right, score.puzzles),
        share("right cells", score.right_cells, score.cells),
        share("with givens", score.right_of_all_cells, score.all_cells),
    ];
    let others = [
        ("wrong", score.wrong, ""),
        ("malformed", score.malformed, ""),
        ("missing", score.missing, "records without an answer"),
        ("surplus", *surplus, "answers that belong to no record"),
        ("unscored", score.unscored, "records that are invalid or have no solution"),
    ];
    let occurring = others.into_iter().filter(|&(_, count, _)| count > 0);
    lines.extend(occurring.map(|(label, count, note)| row(label, count, note)));
    let mut heading = String::from("Answers");
    heading.extend(column.iter().map(|name| format!(", from the column {name}")));
    heading.extend(paired_by.iter().map(|key| format!(", paired by {key}")));
    (heading, lines)
}

fn breakdown(scores: &Scores) -> Section {
    let line = |(label, score): &(String, Score)| {
        let note = format!(
            "of {}: {}; cells {}, with givens {}",
            HumanCount(score.puzzles),
            percent(score.right, score.puzzles),
            percent(score.right_cells, score.cells),
            percent(score.right_of_all_cells, score.all_cells),
        );
        row(if label.is_empty() { "(empty)" } else { label }, score.right, &note)
    };
    ("Right puzzles, by label".into(), scores.by.iter().map(line).collect())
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

/// The ratings, pooled by their whole numbers.
fn rating_rows(report: &Report) -> impl Iterator<Item = (String, u64)> {
    let mut pooled = BTreeMap::new();
    for (rating, count) in &report.ratings {
        *pooled.entry(rating.tenths() / 10).or_default() += count;
    }
    let rated = pooled.into_iter().map(|(whole, count)| (format!("{whole}.0-{whole}.9"), count));
    rated.chain((report.unrated > 0).then(|| ("unrated".into(), report.unrated)))
}

fn guess_rows(guesses: &BTreeMap<u64, u64>) -> impl Iterator<Item = (String, u64)> {
    guesses.iter().map(|(&least, &count)| (span(least, least + least.saturating_sub(1)), count))
}

fn findings(summary: &AuditSummary, defect: Defect, count: u64) -> Section {
    let (heading, relation) = match defect {
        Defect::Invalid => ("Invalid records", ""),
        Defect::None => ("No solution", ""),
        Defect::Multiple => ("Several solutions", ""),
        Defect::Unknown => ("No verdict", ""),
        Defect::WrongAnswer => ("Wrong stored answers", ""),
        Defect::Duplicate => ("Duplicates", "repeats"),
        Defect::Equivalent if summary.group_by == GroupBy::Solution => {
            ("Equivalents", "has a solution equivalent to that of")
        }
        Defect::Equivalent if summary.group_by == GroupBy::Grid => {
            ("Equivalents", "has the solution of")
        }
        Defect::Equivalent => ("Equivalents", "is equivalent to"),
        Defect::Overlap => ("Overlap", "matches"),
        Defect::Unsolved => ("Not solved by the answers", ""),
        Defect::NotMinimal => ("Not minimal", ""),
        _ => (defect.name(), "goes with"),
    };
    let describe = |Finding { place, other, detail, .. }: &Finding| {
        let other = other.as_ref().map(|other| format!(" {relation} {}", name(other)));
        let detail = detail.as_ref().map(|detail| format!(": {detail}"));
        name(place) + &other.unwrap_or_default() + &detail.unwrap_or_default()
    };
    let listed = summary.report.findings.iter().filter(|finding| finding.defect == defect);
    let mut lines: Vec<_> = listed.map(describe).collect();
    if let unlisted @ 1.. = count - lines.len() as u64 {
        lines.push(format!("{} more; see --max-findings or --output", HumanCount(unlisted)));
    }
    (heading.into(), lines)
}

fn name(place: &Place) -> String {
    format!("{}:{} (record {})", place.file, place.line, place.record)
}

fn conclusion(summary: &AuditSummary) -> String {
    let Report { clean, records, .. } = summary.report;
    match summary.against.map_or(0, |reference| reference.invalid) {
        0 if summary.has_findings() => {
            format!("Clean: {} of {}.", HumanCount(clean), counted(records, "record"))
        }
        0 if clean < records => "No findings: chance explains the overlap.".into(),
        0 => "No findings.".into(),
        invalid => format!(
            "No record is known to be clean: {} to compare with cannot be read.",
            counted(invalid, "record")
        ),
    }
}
