//! Finding grids amid other text, such as a prompt or a model's reply.
//!
//! A grid there is a stretch of one line that has nothing but its cells, or as many lines in a row
//! as each has cells. Frames, a label before each row and a line of column numbers are allowed.

use std::ops::Range;

use sudex_board::{MAX_SIZE, MIN_SIZE};

use super::cells::{self, Token};

/// The solutions that each puzzle is compared with, which keeps the time linear.
const EXAMPLES: usize = 64;

/// The text of each cell of a grid.
pub(crate) type Cells<'a> = Vec<&'a str>;

/// The different puzzles in the text. One that is shown with its solution is an example, and counts
/// only if there is no other.
pub(crate) fn puzzles(text: &str) -> Vec<Cells<'_>> {
    let is_given = |cell: &str| match Token::of(cell) {
        Some(Token::Number(number)) => number > 0,
        Some(Token::Letter(letter)) => !letter.eq_ignore_ascii_case(&b'x'),
        _ => false,
    };
    let extends = |grid: &Cells, puzzle: &Cells| {
        grid.len() == puzzle.len()
            && puzzle.iter().zip(grid).all(|(given, cell)| given == cell || !is_given(given))
    };
    let (full, mut open): (Vec<_>, Vec<_>) =
        grids(text).into_iter().partition(|grid| grid.iter().all(|cell| is_given(cell)));
    // A grid without givens only shows the format.
    open.retain(|puzzle| puzzle.iter().any(|cell| is_given(cell)));
    open.dedup_by(|later, earlier| extends(later, earlier));
    let is_example =
        |puzzle: &Cells| full.iter().rev().take(EXAMPLES).any(|grid| extends(grid, puzzle));
    if !open.iter().all(is_example) {
        open.retain(|puzzle| !is_example(puzzle));
    }
    open
}

/// Every grid in the text, in order.
pub(crate) fn grids(text: &str) -> Vec<Cells<'_>> {
    if text.len() < MIN_SIZE * MIN_SIZE {
        return Vec::new();
    }
    let mut grids = Vec::new();
    let mut rows = Vec::new();
    // Text that has been through JSON or Python once too often has its line breaks spelled out.
    for line in text.lines().flat_map(|line| line.split("\\n")) {
        let stretches: Vec<_> = stretches(line).map(|range| &line[range]).collect();
        let row = Row::of(line, &stretches);
        let is_gap = row.is_none() && cells::is_frame(line);
        let goes_on = is_gap || row.as_ref().is_some_and(|row| row.may_follow(&rows));
        if !goes_on || is_gap {
            let grid = assemble(&rows);
            if grid.is_some() || !goes_on {
                rows.clear();
            }
            grids.extend(grid);
        }
        rows.extend(row);
        grids.extend(stretches.into_iter().flat_map(whole_grids));
    }
    grids.extend(assemble(&rows));
    grids
}

/// A line with one row's worth of cells.
struct Row<'a> {
    cells: Cells<'a>,
    /// Whether the line has words too, so that it may be a sentence that lists the digits.
    has_prose: bool,
}

impl<'a> Row<'a> {
    fn of(line: &'a str, stretches: &[&'a str]) -> Option<Self> {
        let is_row = |cells: &Cells| (MIN_SIZE..=MAX_SIZE + 1).contains(&cells.len());
        if is_rule(line) {
            return None;
        }
        // In a Markdown table, an empty field is a blank.
        let framed = line.trim().starts_with('|').then(|| cells::counts(line)[0]);
        let framed = framed.and_then(|count| sound(cells::split(line, count, count)?));
        let longest = || stretches.iter().filter_map(|text| cells_of(text)).max_by_key(Vec::len);
        let cells = framed.or_else(longest).filter(is_row)?;
        Some(Self { cells, has_prose: line.chars().filter(|c| c.is_alphabetic()).count() > 3 })
    }

    /// Rows with labels are one cell longer than the column numbers above them.
    fn may_follow(&self, rows: &[Self]) -> bool {
        match rows {
            [] => true,
            [only] if cells::is_counting(&only.cells) => {
                self.cells.len().abs_diff(only.cells.len()) <= 1
            }
            [.., last] => self.cells.len() == last.cells.len(),
        }
    }
}

/// The grid that these rows make, less any labels, column numbers and sentences around it.
fn assemble<'a>(rows: &[Row<'a>]) -> Option<Cells<'a>> {
    let width = rows.last()?.cells.len();
    if rows.len() > width + 2 {
        return None;
    }
    let square = |rows: &[Row<'a>]| {
        let labels = || rows.iter().map(|row| row.cells[0]).collect::<Vec<_>>();
        let skipped = width.checked_sub(rows.len()).filter(|_| rows.len() >= MIN_SIZE)?;
        let is_square = rows.iter().all(|row| row.cells.len() == width)
            && (skipped == 0 || (skipped == 1 && cells::is_counting(&labels())));
        is_square.then(|| rows.iter().flat_map(|row| &row.cells[skipped..]).copied().collect())
    };
    let has_top = rows[0].has_prose || cells::is_counting(&rows[0].cells);
    let below_top = || square(&rows[1..]).filter(|_| has_top);
    let above_end = || square(&rows[..rows.len() - 1]).filter(|_| rows[rows.len() - 1].has_prose);
    // A corner above the labels makes the column numbers look like a row of a larger grid.
    let has_corner = rows[0].cells[0].is_empty() && cells::is_counting(&rows[0].cells[1..]);
    if has_corner { square(&rows[1..]) } else { square(rows).or_else(below_top).or_else(above_end) }
}

/// The grids that a stretch holds on its own: all of it, or else single words of it.
fn whole_grids(stretch: &str) -> Vec<Cells<'_>> {
    let is_grid = |cells: &Cells| {
        let size = cells.len().isqrt();
        // Sixteen or twenty-five cells may be a row of a larger grid, or a host's name.
        let is_row = size * size <= MAX_SIZE
            && cells.iter().any(|cell| Token::of(cell).is_some_and(|token| token.exceeds(size)));
        size * size == cells.len() && (MIN_SIZE..=MAX_SIZE).contains(&size) && !is_row
    };
    // A full stop may end the sentence.
    let grid = |text| {
        let without_stop = || cells_of(str::strip_suffix(text, '.')?).filter(is_grid);
        cells_of(text).filter(is_grid).or_else(without_stop)
    };
    if stretch.len() < MIN_SIZE * MIN_SIZE || is_rule(stretch) {
        return Vec::new();
    }
    grid(stretch)
        .map_or_else(|| cells::words(stretch).filter_map(grid).collect(), |grid| vec![grid])
}

/// The cells of text that has nothing else: a word each, or else a character each.
fn cells_of(text: &str) -> Option<Cells<'_>> {
    let [_, words, characters] = cells::counts(text);
    let split = |count: usize| {
        let width = if count > MAX_SIZE + 1 || text.contains(']') { count.isqrt() } else { count };
        sound(cells::split(text, count, width)?)
    };
    split(words).filter(|_| words >= MIN_SIZE).or_else(|| split(characters))
}

fn sound(cells: Cells<'_>) -> Option<Cells<'_>> {
    cells.iter().all(|cell| Token::of(cell).is_some()).then_some(cells)
}

/// Whether a line draws part of a frame, as against a row of dashes that are blanks.
fn is_rule(line: &str) -> bool {
    cells::is_frame(line) && ["--", "==", "```"].iter().any(|rule| line.contains(rule))
}

/// The longest stretches of a line that have only cells and what stands between cells.
fn stretches(line: &str) -> impl Iterator<Item = Range<usize>> {
    let is_break = |c: char| {
        ":=<>#`".contains(c) || !(c.is_ascii() || cells::is_mark(c) || cells::is_separator(c))
    };
    let place = |word: &str| word.as_ptr().addr() - line.as_ptr().addr();
    let mut stretches: Vec<Range<usize>> = Vec::new();
    for part in line.split(is_break) {
        let mut is_open = false;
        for word in cells::words(part).map(without_emphasis) {
            let range = place(word)..place(word) + word.len();
            let is_cells = is_cells(word);
            match stretches.last_mut() {
                Some(last) if is_cells && is_open => last.end = range.end,
                _ if is_cells => stretches.push(range),
                _ => {}
            }
            is_open = is_cells;
        }
    }
    stretches.into_iter()
}

/// A word without the stars that make it bold in Markdown.
fn without_emphasis(word: &str) -> &str {
    let inner =
        word.strip_prefix("**").and_then(|rest| rest.trim_end_matches('.').strip_suffix("**"));
    inner.filter(|inner| !inner.is_empty() && !inner.contains('*')).unwrap_or(word)
}

/// Whether a word is a cell, or cells run together. Letters alone are a word of the language.
fn is_cells(word: &str) -> bool {
    let is_cell = |cell| match Token::of(cell) {
        Some(Token::Mark(mark)) => mark == '?' || cells::is_mark(mark),
        token => token.is_some(),
    };
    let is_lettered = word.contains(|c: char| c.is_ascii_alphabetic() && c != 'x' && c != 'X');
    let is_large = word.len() > 9 && !word.bytes().all(|byte| byte.is_ascii_alphabetic());
    is_cell(word) || (cells::characters(word).all(is_cell) && (!is_lettered || is_large))
}
