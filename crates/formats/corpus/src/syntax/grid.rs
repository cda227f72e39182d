//! Puzzles drawn over several lines.

use std::borrow::Cow;

use sudex_board::{Grid, Puzzle};

use super::{Columns, Field, Fields, Lines, Reading, lines};
use crate::error::{Damage, DamageKind};
use crate::names;
use crate::notation::cells::{self, Token, is_frame};
use crate::notation::{Evidence, Notation, Probe, forms, region_map_unasked};
use crate::options::ReadOptions;
use crate::text::{before_comment, decode, is_comment};

/// The syntax of puzzles that are drawn over several lines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Grids {
    /// The file's blanks tell a row of `---------` from a rule.
    pub seen: Evidence,
    /// Whether each row starts with its number, as pandas writes a table.
    pub has_index: bool,
    /// Whether a puzzle may have its solution below it, under a label.
    pub has_solutions: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Line {
    Empty,
    Rule,
    Comment,
    Title,
    Row,
    /// Much like a row: a damaged one inside a grid, and a title such as a date above one.
    Doubtful,
    /// A few cells and nothing else: a count, unless it is one of many.
    Short,
    /// A record of its own, on one line.
    Whole,
}

/// A row without the remark after it, such as a rating. A further cell is no remark.
pub fn before_remark(row: &str, size: usize) -> Option<&str> {
    let ends = row.match_indices([' ', '\t', ';', ',']).map(|(end, _)| end);
    let is_remark = |end: usize| {
        let is_compact = cells::words(&row[..end]).count() == 1;
        let next = cells::words(&row[end..]).next();
        next.is_some_and(|word| Token::of(word).is_none() || is_compact && word.len() < size)
    };
    let mut ends = ends.skip_while(|&end| end < size).take(4 * size);
    ends.find(|&end| is_remark(end) && cells::split(&row[..end], size, size).is_some())
        .map(|end| &row[..end])
}

impl Grids {
    fn without_index<'a>(&self, line: &'a [u8]) -> &'a [u8] {
        &line[if self.has_index { lines::index_len(line) } else { 0 }..]
    }

    /// The text of a row's cells.
    fn cells<'a>(&self, notation: &Notation, row: &'a str) -> Option<Vec<&'a str>> {
        let is_ragged = self.seen.has_blank(b' ') && row.contains([',', ';', '\t']);
        // Where `#` is the blank, it starts no comment.
        let uncommented = if notation.digit("#").is_some() { row } else { before_comment(row) };
        let padded = is_ragged.then(|| cells::padded(row, notation.size())).flatten();
        padded.or_else(|| notation.split(uncommented, notation.size()))
    }

    pub(super) fn classify(&self, notation: &Notation, line: &[u8]) -> Line {
        let is_hashes = notation.digit("#").is_some()
            && line.iter().filter(|&&byte| byte == b'#').count() == notation.size();
        if is_comment(line) && !is_hashes {
            return Line::Comment;
        }
        if self.has_index && lines::index_len(line) == 1 {
            return Line::Title;
        }
        let line = self.without_index(line);
        let size = notation.size();
        let mut digits = Vec::with_capacity(line.len());
        if notation.quick_cells(line, size, &mut digits) && digits.iter().any(|&digit| digit > 0) {
            return Line::Row;
        }
        let text = row_text(notation, line);
        let cells = self.cells(notation, &text).unwrap_or_default();
        let text = before_comment(&text);
        let is_row = !cells.is_empty() && cells.iter().all(|cell| notation.digit(cell).is_some());
        if is_frame(text) {
            let is_known = |cell: &&str| {
                matches!(Token::of(cell), Some(Token::Mark(_)))
                    || self.seen.has_blank(cell.bytes().next().unwrap_or(b' '))
            };
            let is_blank_row = is_row && cells.iter().all(is_known) && !text.contains('+');
            return match cells::words(text).next() {
                _ if is_blank_row => Line::Row,
                None if text.is_ascii() => Line::Empty,
                _ => Line::Rule,
            };
        }
        let is_one_kind = !cells.is_empty()
            && [char::is_uppercase, char::is_lowercase, char::is_numeric]
                .iter()
                .any(|is_kind| cells.iter().all(|cell| cell.chars().all(is_kind)));
        let is_labels = is_one_kind && cells.windows(2).any(|pair| pair[0] == pair[1]);
        let is_candidates = size == 9 && forms::candidates(text, size).is_some();
        let has_remark = || {
            let cells = before_remark(text, size).and_then(|row| notation.split(row, size));
            cells.is_some_and(|cells| cells.iter().all(|cell| notation.digit(cell).is_some()))
        };
        if is_row || is_candidates || (is_labels && notation.is_jigsaw()) {
            Line::Row
        } else if cells::counts(text)[2] > 2 * size
            && let Reading::Record(puzzle) = Lines::default().read(notation, line)
            && (puzzle.is_ok() || cells::words(text).any(|word| word.len() > 2 * size))
        {
            Line::Whole
        } else if Probe::puzzle(text, &ReadOptions::default())
            .is_some_and(|it| it.is_proof_of_size())
        {
            Line::Whole
        } else if has_remark() {
            Line::Doubtful
        } else if cells::words(text).any(is_word) {
            Line::Title
        } else if is_labels || notation.is_mostly_cells(text, size.div_ceil(2)) {
            Line::Doubtful
        } else if is_one_kind && notation.is_jigsaw() {
            // A row of a map may cross every region, but so may the letters of a title.
            Line::Doubtful
        } else if notation.is_mostly_cells(text, 1) {
            Line::Short
        } else {
            Line::Title
        }
    }

    /// The grid of a record whose rows all have givens, and a character for each cell.
    fn quick<'a>(
        &self,
        notation: &Notation,
        mut lines: impl Iterator<Item = &'a [u8]>,
    ) -> Option<Grid> {
        let size = notation.size();
        let mut digits = Vec::with_capacity(notation.cell_count());
        let is_sound = lines.all(|line| match line.iter().any(u8::is_ascii_alphanumeric) {
            true => notation.quick_cells(line, size, &mut digits),
            false => matches!(self.classify(notation, line), Line::Empty | Line::Rule),
        });
        let is_whole = is_sound && digits.len() == height(notation) * size && !notation.is_jigsaw();
        Grid::new(&digits).ok().filter(|_| is_whole && !cells::is_region_map(&digits, size))
    }

    /// The drawing as it is, or in a file with solutions the two grids, each on one line.
    pub(super) fn fields<'a>(
        &self,
        columns: &Columns,
        notation: &Notation,
        text: &'a [u8],
    ) -> Fields<'a> {
        let Some(column) = columns.solution else {
            return Fields::puzzle_only(columns, decode(text.trim_ascii()));
        };
        let on_one_line = |drawing: &'a [u8]| match self.read(notation, drawing) {
            Ok(puzzle) => notation.symbols().puzzle_text(&puzzle).into(),
            Err(_) => decode(drawing.trim_ascii()),
        };
        let (puzzle, solution) = split_at_solution(text);
        let mut fields = Fields::puzzle_only(columns, on_one_line(puzzle));
        fields.columns[column] = Some(Field::text(on_one_line(solution)));
        fields
    }

    /// Reads the lines of one record.
    pub(crate) fn read(&self, notation: &Notation, text: &[u8]) -> Result<Puzzle, Damage> {
        let size = notation.size();
        let text = if self.has_solutions { split_at_solution(text).0 } else { text };
        let lines =
            text.split(|&byte| byte == b'\n' || byte == b'\r').filter(|line| !line.is_empty());
        if let Some(givens) = self.quick(notation, lines.clone()) {
            return notation.puzzle_of(givens, &[]);
        }
        let mut rows = Vec::new();
        for line in lines {
            match (self.classify(notation, line), line) {
                (Line::Row | Line::Doubtful | Line::Short, _) => {
                    rows.push(row_text(notation, self.without_index(line)))
                }
                (Line::Whole, line) => match Lines::default().read(notation, line) {
                    Reading::Record(puzzle) => return puzzle,
                    Reading::Note | Reading::Nothing | Reading::Header => {}
                },
                (Line::Empty | Line::Rule | Line::Comment | Line::Title, _) => {}
            }
        }
        let height = height(notation);
        if rows.len() == height + 1
            && cells::is_counting(&cells::words(&rows[0]).collect::<Vec<_>>())
        {
            rows.remove(0);
        }
        if rows.len() != height {
            let with_map = if notation.is_jigsaw() { " with its region map" } else { "" };
            let count = rows.len();
            let noun = if rows.len() == 1 { "row" } else { "rows" };
            return Err(DamageKind::Cells
                .because(format_args!("the grid{with_map} has {count} {noun}, not {height}")));
        }
        if let Some(marks) = forms::candidates(&rows.join(" "), size * size).filter(|_| size == 9) {
            return notation.puzzle(marks.as_bytes(), b"");
        }
        let mut cells = Vec::with_capacity(size * height);
        for (row, number) in rows.iter().zip(1..) {
            let faulty = || {
                let cause = notation.explain(before_comment(row), size);
                DamageKind::Cells.because(format_args!("row {number}: {cause}"))
            };
            let ragged = || cells::padded(row, size).filter(|_| self.seen.has_blank(b' '));
            let remarked = || notation.split(before_remark(before_comment(row), size)?, size);
            cells.extend(
                self.cells(notation, row).or_else(ragged).or_else(remarked).ok_or_else(faulty)?,
            );
        }
        let (givens, labels) = cells.split_at(size * size);
        if labels.is_empty() && cells::is_region_map(givens, size) {
            return Err(region_map_unasked());
        }
        notation.puzzle_of(notation.grid_of(givens)?, labels)
    }
}

/// Whether a word is of the language, with a capital and small letters, where symbols have one case.
fn is_word(word: &str) -> bool {
    let mut letters = word.chars();
    word.len() > 3
        && letters.next().is_some_and(char::is_uppercase)
        && letters.all(char::is_lowercase)
}

/// A record's drawing of its puzzle, and that of any solution under a label below it.
pub(crate) fn split_at_solution(text: &[u8]) -> (&[u8], &[u8]) {
    let mut start = 0;
    for line in text.split_inclusive(|byte| b"\r\n".contains(byte)) {
        if start > 0 && names::labels_solution(&decode(line)) {
            return (&text[..start], &text[start + line.len()..]);
        }
        start += line.len();
    }
    (text, &[])
}

/// A line's text, with three dots for each ellipsis that a word processor has made of them.
fn row_text<'a>(notation: &Notation, line: &'a [u8]) -> Cow<'a, str> {
    match decode(line) {
        text if text.contains('…') && notation.digit("…").is_none() => {
            text.replace('…', "...").into()
        }
        text => text,
    }
}

/// The rows in a record.
pub(super) fn height(notation: &Notation) -> usize {
    notation.size() * if notation.is_jigsaw() { 2 } else { 1 }
}
