//! Cutting a file of drawn puzzles into records.
//!
//! Rows that follow each other directly form a run. Runs are gathered until they make a grid, and
//! never split unless they are whole grids, so a missing row cannot shift the grids below it.

use sudex_board::MIN_SIZE;

use super::grid::{Grids, Line, height};
use super::{Kind, Piece};
use crate::names;
use crate::notation::{Evidence, Notation, Probe, cells, is_placeholder};
use crate::options::ReadOptions;
use crate::text::{before_comment, decode};
use crate::window::{Edge, Window};

/// Cuts a grid file into pieces.
#[derive(Debug)]
pub(crate) struct Framer {
    grids: Grids,
    /// In a file of answers, a grid under a label such as "Solution" is a record.
    holds_answers: bool,
    /// The length of each further grid in a run that has already been measured, last first.
    measured: Vec<usize>,
    /// Whether the last record is a puzzle that a labelled solution would belong to.
    awaits_solution: bool,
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
    pub(crate) fn new(grids: Grids, holds_answers: bool) -> Self {
        Self { grids, holds_answers, measured: Vec::new(), awaits_solution: false }
    }

    /// The piece at the start of the window, once enough has arrived to tell.
    pub(crate) fn piece(&mut self, notation: &Notation, window: Window) -> Option<Piece> {
        let is_label =
            self.measured.is_empty() && names::labels_solution(&decode(window.line()?.0));
        if is_label && !self.holds_answers {
            // Without a column for it, the solution is passed over. Below no puzzle, it is a record.
            let len = self.solution_len(notation, window)?;
            if len > 0 {
                let kind = if self.awaits_solution { Kind::Note } else { Kind::Record };
                self.awaits_solution = false;
                return Some(kind.of(len));
            }
        }
        let mut piece = self.plain_piece(notation, window)?;
        if piece.kind == Kind::Record && self.grids.has_solutions && self.measured.is_empty() {
            piece.len += self.solution_len(notation, window.after(piece.len))?;
        }
        self.awaits_solution |= piece.kind == Kind::Record;
        Some(piece)
    }

    /// The length of the labelled solution that starts the window, or 0 if none does.
    fn solution_len(&self, notation: &Notation, window: Window) -> Option<usize> {
        let label = self.gap(notation, window, 0)?.end;
        let (_, label_end) = self.line_at(notation, window, label)?;
        if !names::labels_solution(&decode(&window.text[label..label_end])) {
            return Some(0);
        }
        let start = self.gap(notation, window, label_end)?.end;
        if self.line_at(notation, window, start)?.0 != Line::Row {
            return Some(0);
        }
        Some(start + Self::new(self.grids, false).gather(notation, window.after(start))?.len)
    }

    fn plain_piece(&mut self, notation: &Notation, window: Window) -> Option<Piece> {
        if let Some(len) = self.measured.pop() {
            return Some(Kind::Record.of(len));
        }
        let (line, len) = window.line()?;
        let class = self.grids.classify(notation, line);
        if matches!(class, Line::Doubtful | Line::Short | Line::Title | Line::Whole)
            && let Some(len) = other_size(notation, window)?
        {
            return Some(Kind::Record.of(len));
        }
        let kind = match class {
            Line::Row => return self.gather(notation, window),
            Line::Short if self.starts_many_rows(notation, window)? => {
                return self.gather(notation, window);
            }
            Line::Doubtful => match self.line_at(notation, window, len)?.0 {
                Line::Doubtful => return self.gather(notation, window),
                Line::Row => Kind::Note,
                _ if notation.looks_like_puzzle(&decode(line)) => Kind::Record,
                _ => Kind::Note,
            },
            Line::Whole => Kind::Record,
            Line::Title | Line::Rule | Line::Empty if is_placeholder(decode(line).trim()) => {
                Kind::Record
            }
            Line::Title | Line::Short | Line::Comment => Kind::Note,
            Line::Empty | Line::Rule => Kind::Nothing,
        };
        Some(kind.of(len))
    }

    /// Whether a short line is the first row of a damaged grid. Above whole grids it is a count.
    fn starts_many_rows(&self, notation: &Notation, window: Window) -> Option<bool> {
        let mut start = 0;
        let mut faulty = 0;
        for _ in 0..height(notation) {
            let (line, end) = self.line_at(notation, window, start)?;
            match line {
                Line::Short | Line::Doubtful => faulty += 1,
                Line::Row | Line::Rule => {}
                _ => break,
            }
            start = end;
        }
        let is_ragged = self.grids.seen.has_blank(b' ') && start > 0;
        Some(
            faulty >= MIN_SIZE
                || (is_ragged && self.run(notation, window, 0, 0)?.ends.len() == height(notation)),
        )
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
                (Line::Doubtful | Line::Short, _)
                    if rows > 0 && rows.is_multiple_of(height(notation)) =>
                {
                    break;
                }
                (Line::Row | Line::Doubtful | Line::Short, end) => run.ends.push(end),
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
        let band = ends.len();
        let mut usual_gap = None;
        let mut rows = band;
        let mut end = *ends.last()?;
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

/// The length of a grid of another size, if the window starts with one: as many rows as each has
/// cells. The outer `None` means that more must arrive to tell.
fn other_size(notation: &Notation, window: Window) -> Option<Option<usize>> {
    let options = ReadOptions::default();
    let first = decode(window.line()?.0);
    let sizes =
        cells::counts(before_comment(&first)).into_iter().filter(|&size| size != notation.size());
    'sizes: for size in sizes {
        let mut rows = 0;
        let mut end = 0;
        let mut seen = Evidence::default();
        while rows < size {
            let Some((line, len)) = window.after(end).line() else {
                (window.edge != Edge::Open).then_some(())?;
                continue 'sizes;
            };
            let line = decode(line);
            match Probe::row(before_comment(&line), size, &options) {
                _ if cells::is_frame(&line) && rows > 0 => {}
                Some(row) => (rows, seen) = (rows + 1, seen.with(row.seen, true)),
                None => continue 'sizes,
            }
            end += len;
        }
        // Sixteen lines of 4x4 puzzles are no 16x16.
        if size >= MIN_SIZE && seen.symbols(size).is_some() && (size <= 9 || seen.goes_past_nine())
        {
            return Some(Some(end));
        }
    }
    Some(None)
}
