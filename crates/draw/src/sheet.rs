//! Many puzzles in one document.

use sudex_board::{Grid, Outcome, Puzzle, Verdict};

use crate::Picture;

/// In an SVG sheet: the pictures side by side, and the room around each, with its number.
const COLUMNS: usize = 2;
const GAP: f32 = 36.0;

/// The kind of document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SheetFormat {
    /// One picture of all the puzzles.
    Svg,
    /// Pages to print: the puzzles, and then their solutions.
    Html,
}

/// A puzzle on a sheet.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The number that it is shown with.
    pub number: u64,
    /// The puzzle.
    pub puzzle: Puzzle,
    /// What a search for up to two solutions found, if there was one.
    pub outcome: Option<Outcome>,
}

/// A document of some puzzles.
pub fn sheet(entries: &[Entry], format: SheetFormat) -> String {
    match format {
        SheetFormat::Svg => svg(entries),
        SheetFormat::Html => html(entries),
    }
}

fn svg(entries: &[Entry]) -> String {
    let pictures: Vec<_> =
        entries.iter().map(|it| (it.number, Picture::new(&it.puzzle, None))).collect();
    if let [(_, only)] = &pictures[..] {
        return only.to_svg() + "\n";
    }
    let pitch = pictures.iter().map(|(_, picture)| picture.width).fold(0.0, f32::max) + GAP;
    let mut body = String::new();
    let mut top = GAP;
    for row in pictures.chunks(COLUMNS) {
        for (column, (number, picture)) in row.iter().enumerate() {
            let left = GAP + column as f32 * pitch;
            body +=
                &format!("<text x=\"{:.0}\" y=\"{:.0}\">{number}</text>", left + 4.0, top - 4.0);
            body += &(picture.svg_at(left, top) + "\n");
        }
        top += row.iter().map(|(_, picture)| picture.height).fold(0.0, f32::max) + GAP;
    }
    let width = GAP + COLUMNS as f32 * pitch;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{top:.0}\" \
         viewBox=\"0 0 {width:.0} {top:.0}\" font-family=\"sans-serif\">\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{body}</svg>\n"
    )
}

fn html(entries: &[Entry]) -> String {
    let puzzles: String = entries.iter().map(|entry| figure(entry, None)).collect();
    let solution = |entry: &Entry| {
        let outcome = entry.outcome.as_ref()?;
        let lack = match outcome.verdict() {
            Verdict::Unique | Verdict::Solved => {
                return Some(figure(entry, outcome.solution.as_ref()));
            }
            Verdict::Multiple => "has several solutions",
            Verdict::None => "has no solution",
            Verdict::Unknown => "was not solved",
        };
        Some(format!(
            "<figure class=\"small\"><figcaption>{} {lack}</figcaption></figure>\n",
            entry.number
        ))
    };
    let solutions: String = entries.iter().filter_map(solution).collect();
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Sudoku</title>\n\
         <style>\n{}</style>\n<section>\n{puzzles}</section>\n\
         <section>\n<h1>Solutions</h1>\n{solutions}</section>\n</html>\n",
        include_str!("sheet.css"),
    )
}

/// A puzzle needs room to write in, and a solution only to be read.
fn figure(entry: &Entry, solution: Option<&Grid>) -> String {
    let width = match (entry.puzzle.shape().size(), solution) {
        (..=6, None) | (..=10, Some(_)) => "small",
        (..=10, None) | (..=16, Some(_)) => "medium",
        _ => "large",
    };
    let svg = Picture::new(&entry.puzzle, solution).to_svg();
    format!("<figure class=\"{width}\"><figcaption>{}</figcaption>{svg}</figure>\n", entry.number)
}
