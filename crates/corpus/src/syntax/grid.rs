//! Puzzles drawn over several lines.
//!
//! Rows that follow each other directly form a run. Runs are gathered until they make a grid, and
//! never split unless they are whole grids, so a missing row cannot shift the grids below it.

use sudex_board::{Grid, Puzzle};

use super::{Edge, Kind, Lines, Piece, Reading, Window};
use crate::notation::{Evidence, Notation, cells, region_map_unasked};
use crate::text::{before_comment, decode, is_comment};
use crate::{Damage, Layout};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grids {
    /// The file's blanks tell a row of `---------` from a rule.
    pub(crate) seen: Evidence,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Line {
    Empty,
    Rule,
    Comment,
    Title,
    Row,
    /// Much like a row: a damaged one inside a grid, and a title such as a date above one.
    Doubtful,
    /// A record of its own, on one line.
    Whole,
}

/// Whether a line has no cell but for blanks that could as well be drawing a frame.
pub(crate) fn is_frame(line: &str) -> bool {
    let is_dotted = line.contains('.') && !line.contains(['-', '=']);
    !is_dotted && !line.contains(char::is_alphanumeric)
}

impl Grids {
    fn classify(&self, notation: &Notation, line: &[u8]) -> Line {
        if is_comment(line) {
            return Line::Comment;
        }
        let (size, mut digits) = (notation.size(), Vec::with_capacity(line.len()));
        if notation.quick_cells(line, size, &mut digits) && digits.iter().any(|&digit| digit > 0) {
            return Line::Row;
        }
        let text = decode(line);
        let text = before_comment(&text);
        let cells = notation.split(text, size).unwrap_or_default();
        let is_row = !cells.is_empty() && cells.iter().all(|cell| notation.digit(cell).is_some());
        if is_frame(text) {
            let is_known = |cell: &&str| self.seen.has_blank(cell.bytes().next().unwrap_or(b' '));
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
        if is_row || (is_labels && notation.is_jigsaw()) {
            Line::Row
        } else if cells::counts(text)[2] > 2 * size
            && let Reading::Record(puzzle) = Lines::default().read(notation, line)
            && (puzzle.is_ok() || cells::words(text).any(|word| word.len() > 2 * size))
        {
            Line::Whole
        } else if is_labels || notation.is_mostly_cells(text, size.div_ceil(2)) {
            Line::Doubtful
        } else if is_one_kind && notation.is_jigsaw() {
            // A row of a map may cross every region, but so may the letters of a title.
            Line::Doubtful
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
        let (size, mut digits) = (notation.size(), Vec::with_capacity(notation.cell_count()));
        let is_sound = lines.all(|line| match line.iter().any(u8::is_ascii_alphanumeric) {
            true => notation.quick_cells(line, size, &mut digits),
            false => matches!(self.classify(notation, line), Line::Empty | Line::Rule),
        });
        let is_whole = is_sound && digits.len() == height(notation) * size && !notation.is_jigsaw();
        Grid::new(&digits).ok().filter(|_| is_whole && !cells::is_region_map(&digits, size))
    }

    /// Reads the lines of one record.
    pub(super) fn read(&self, notation: &Notation, text: &[u8]) -> Result<Puzzle, Damage> {
        let size = notation.size();
        let lines =
            text.split(|&byte| byte == b'\n' || byte == b'\r').filter(|line| !line.is_empty());
        if let Some(givens) = self.quick(notation, lines.clone()) {
            return notation.puzzle_of(givens, &[]);
        }
        let mut rows = Vec::new();
        for line in lines {
            match (self.classify(notation, line), line) {
                (Line::Row | Line::Doubtful, _) => rows.push(decode(line)),
                (Line::Whole, line) => match Lines::default().read(notation, line) {
                    Reading::Record(puzzle) => return puzzle,
                    Reading::Note | Reading::Nothing => {}
                },
                (Line::Empty | Line::Rule | Line::Comment | Line::Title, _) => {}
            }
        }
        let height = height(notation);
        if rows.len() != height {
            let with_map = if notation.is_jigsaw() { " with its region map" } else { "" };
            let (count, noun) = (rows.len(), if rows.len() == 1 { "row" } else { "rows" });
            return Err(Damage::new(format_args!(
                "the grid{with_map} has {count} {noun}, not {height}"
            )));
        }
        let mut cells = Vec::with_capacity(size * height);
        for (row, number) in rows.iter().map(|row| before_comment(row)).zip(1..) {
            let faulty =
                || Damage::new(format_args!("row {number}: {}", notation.explain(row, size)));
            cells.extend(notation.split(row, size).ok_or_else(faulty)?);
        }
        let (givens, labels) = cells.split_at(size * size);
        if labels.is_empty() && cells::is_region_map(givens, size) {
            return Err(region_map_unasked());
        }
        notation.puzzle_of(notation.grid_of(givens)?, labels)
    }
}

/// The rows in a record.
fn height(notation: &Notation) -> usize {
    notation.size() * if notation.is_jigsaw() { 2 } else { 1 }
}

/// Cuts a grid file into pieces.
#[derive(Debug)]
pub(crate) struct Framer {
    grids: Grids,
    /// The length of each further grid in a run that has already been measured, last first.
    measured: Vec<usize>,
}

/// The rows that follow each other directly.
#[derive(Default)]
struct Run {
    /// Where each row ends, from the start of the window.
    ends: Vec<usize>,
    /// Whether the run reaches further than can be seen.
    is_endless: bool,
}

struct Gap {
    end: usize,
    lines: usize,
    is_ruled: bool,
}

impl Framer {
    pub(crate) fn new(grids: Grids) -> Self {
        Self { grids, measured: Vec::new() }
    }

    /// The piece at the start of the window, once enough has arrived to tell.
    pub(crate) fn piece(&mut self, layout: &Layout, window: Window) -> Option<Piece> {
        if let Some(len) = self.measured.pop() {
            return Some(Kind::Record.of(len));
        }
        let notation = &layout.notation;
        let (line, len) = window.line()?;
        let kind = match self.grids.classify(notation, line) {
            Line::Row => return self.gather(notation, window),
            Line::Doubtful => match self.line_at(notation, window, len)?.0 {
                Line::Doubtful => return self.gather(notation, window),
                Line::Row => Kind::Note,
                _ if notation.looks_like_puzzle(&decode(line)) => Kind::Record,
                _ => Kind::Note,
            },
            Line::Whole => Kind::Record,
            Line::Title if layout.keeps_every_line && is_verdict(line) => Kind::Record,
            Line::Title | Line::Comment => Kind::Note,
            Line::Empty | Line::Rule => Kind::Nothing,
        };
        Some(kind.of(len))
    }

    /// The line at `start`, and where it ends. What cannot be seen acts as a title of no length.
    fn line_at(&self, notation: &Notation, window: Window, start: usize) -> Option<(Line, usize)> {
        match window.after(start).line() {
            Some((line, len)) => Some((self.grids.classify(notation, line), start + len)),
            None => (window.edge != Edge::Open).then_some((Line::Title, start)),
        }
    }

    /// The run at `start`, below `above` rows of the same record.
    fn run(&self, notation: &Notation, window: Window, start: usize, above: usize) -> Option<Run> {
        let mut run = Run::default();
        loop {
            let start = run.ends.last().copied().unwrap_or(start);
            let rows = above + run.ends.len();
            match self.line_at(notation, window, start)? {
                (Line::Doubtful, _) if rows > 0 && rows.is_multiple_of(height(notation)) => break,
                (Line::Row | Line::Doubtful, end) => run.ends.push(end),
                (_, end) => {
                    run.is_endless = end == start && window.edge == Edge::Hidden;
                    break;
                }
            }
        }
        Some(run)
    }

    /// The record that starts the window.
    fn gather(&mut self, notation: &Notation, window: Window) -> Option<Piece> {
        let height = height(notation);
        let Run { ends, is_endless } = self.run(notation, window, 0, 0)?;
        if ends.len() > height && (is_endless || ends.len().is_multiple_of(height)) {
            let cuts: Vec<_> = ends.chunks_exact(height).map(|grid| grid[height - 1]).collect();
            self.measured = cuts.windows(2).rev().map(|pair| pair[1] - pair[0]).collect();
            return Some(Kind::Record.of(cuts[0]));
        }
        let (band, mut usual_gap) = (ends.len(), None);
        let (mut rows, mut end) = (band, *ends.last()?);
        while rows < height {
            let Gap { end: start, lines, is_ruled } = self.gap(notation, window, end)?;
            // A wider gap than the one between bands is the end of a short grid.
            if lines > *usual_gap.get_or_insert(lines) && rows != notation.size() {
                break;
            }
            let mut ends = self.run(notation, window, start, rows)?.ends;
            // In files that were joined, a grid's last band touches the next one's first.
            if ends.len() == 2 * band && rows + band == height && (rows > band || is_ruled) {
                ends.truncate(band);
            }
            match ends.last() {
                Some(&last) if rows + ends.len() <= height => {
                    (rows, end) = (rows + ends.len(), last)
                }
                _ => break,
            }
        }
        Some(Kind::Record.of(end))
    }

    /// What lies between the run that ends at `start` and the next.
    fn gap(&self, notation: &Notation, window: Window, start: usize) -> Option<Gap> {
        let mut gap = Gap { end: start, lines: 0, is_ruled: false };
        while let (line @ (Line::Empty | Line::Rule | Line::Comment), end) =
            self.line_at(notation, window, gap.end)?
        {
            gap = Gap { end, lines: gap.lines + 1, is_ruled: gap.is_ruled || line == Line::Rule };
        }
        Some(gap)
    }
}

/// Whether a line is a word that stands in place of a solution.
fn is_verdict(line: &[u8]) -> bool {
    matches!(line.trim_ascii(), b"multiple" | b"none" | b"unknown" | b"invalid")
}
