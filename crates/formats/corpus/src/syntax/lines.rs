//! A puzzle on each line, among ids, ratings and perhaps its solution.

use std::iter;
use std::ops::Range;

use sudex_board::Grid;

use super::{Columns, Field, Fields, Reading};
use crate::error::{Damage, DamageKind, Hint};
use crate::names;
use crate::notation::{
    Nine, Notation, PENCILMARKS, Probe, cells, forms, is_placeholder, region_map_unasked,
};
use crate::options::ReadOptions;
use crate::text::{before_comment, decode, is_comment, len_before_comment};

const MOST_WORDS_OF_ID: usize = 8;

/// The syntax of a puzzle on each line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lines {
    /// The word that is the puzzle, from 0, if the caller chose one.
    pub word: Option<usize>,
    /// Whether a field for each cell follows one with an id.
    pub has_index: bool,
    /// Whether a line under the label of a solution belongs to the puzzle before it.
    pub skips_solutions: bool,
}

/// Where a line has the parts that mean something.
#[derive(Clone, Debug, Default)]
struct Parts {
    puzzle: Range<usize>,
    regions: Range<usize>,
    solution: Range<usize>,
}

/// Whether a byte can stand between a puzzle and the text around it.
#[inline]
fn is_boundary(byte: u8) -> bool {
    static BOUNDARIES: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0u8;
        while byte.is_ascii() {
            table[byte as usize] = matches!(byte, b'#' | b'=') || cells::is_separator(byte as char);
            byte += 1;
        }
        table
    };
    BOUNDARIES[usize::from(byte)]
}

/// The stretches between boundaries.
pub fn words(line: &[u8]) -> impl Iterator<Item = Range<usize>> + Clone {
    let mut end = 0;
    iter::from_fn(move || {
        let start = end + line[end..].iter().position(|&byte| !is_boundary(byte))?;
        end = start + line[start..].iter().take_while(|&&byte| !is_boundary(byte)).count();
        Some(start..end)
    })
}

/// The stretches that could hold a puzzle whose cells stand apart: the line, then its fields.
pub fn stretches(line: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let line = &line[..len_before_comment(line)];
    let fields = [b';', b':', b'\t', b',', b' '].into_iter().filter(|mark| line.contains(mark));
    iter::once(0..line.len()).chain(fields.flat_map(move |mark| {
        line.split(move |&byte| byte == mark).scan(0, |start, field| {
            let range = *start..*start + field.len();
            *start = range.end + 1;
            Some(range)
        })
    }))
}

/// The largest puzzle on a line, of any size.
pub fn largest_puzzle(line: &[u8], options: &ReadOptions) -> Option<Probe> {
    let probe = |range: Range<usize>| Probe::puzzle(&decode(&line[range]), options);
    let words = words(line).filter(|word| word.len() >= 16 && word.len() < line.len());
    let probes = stretches(line).chain(words).filter_map(probe);
    probes.max_by_key(|probe| (probe.size, probe.is_open()))
}

/// Where a line has a puzzle in a notation of variant Sudoku: all of it, or else a field or a word.
pub fn variant_text(line: &[u8]) -> Option<Range<usize>> {
    let parts = |mark: u8| {
        line.split(move |&byte| byte == mark).scan(0, |start, part| {
            let range = *start..*start + part.len();
            *start = range.end + 1;
            Some(range)
        })
    };
    // ISS text and links may have spaces in them, so only a tab ends one.
    let tails = parts(b' ').skip(1).take(MOST_WORDS_OF_ID).map(|word| word.start..line.len());
    parts(b'\t').chain(tails).find(|range| sudex_variants::recognises(&line[range.clone()]))
}

/// Whether some word of a line is a jigsaw's map, or ends in one.
pub fn has_region_map(line: &[u8]) -> bool {
    words(line).filter(|word| word.len() >= 16).any(|word| {
        let word = &line[word];
        cells::is_region_map(word, word.len().isqrt()) || cells::ends_in_region_map(&decode(word))
    })
}

/// The length of a line's first field, with its separator.
pub fn index_len(line: &[u8]) -> usize {
    line.iter().position(|byte| b",;\t".contains(byte)).map_or(0, |end| end + 1)
}

impl Lines {
    /// Reads a line that holds one plain 9x9 with blanks, and nothing else as long but a solution.
    /// Any other line is for [`Lines::read`], which would agree on these.
    #[inline]
    pub(crate) fn quick(&self, notation: &Notation, line: &[u8], puzzle: &mut Nine) -> bool {
        // HoDoKu's lines start with a colon, and may rule candidates out.
        if self.word.is_some() || line.starts_with(b":") || is_comment(line) {
            return false;
        }
        let mut rest = line;
        let mut is_found = false;
        let mut later = [0; 81];
        while rest.len() >= 81 {
            let digits = if is_found { &mut later } else { &mut *puzzle };
            let is_word = rest.get(81).is_none_or(|&next| is_boundary(next));
            let len = match is_word && notation.quick_nine(rest, digits) {
                true if has_blanks(digits) == is_found || is_like_map(digits) => return false,
                true => {
                    is_found = true;
                    81
                }
                false => match rest[..81].iter().position(|&byte| is_boundary(byte)) {
                    Some(len) => len + 1,
                    None => return false,
                },
            };
            rest = &rest[len..];
        }
        is_found
    }

    /// Whether a line is a label and then the solution of the puzzle above, which is no record.
    pub(crate) fn is_solution(&self, notation: &Notation, line: &[u8]) -> bool {
        let Some(colon) = memchr::memchr2(b':', b'=', line).filter(|_| self.skips_solutions) else {
            return false;
        };
        let is_full = |grid: Grid| grid.filled() == notation.cell_count();
        names::labels_solution(&decode(&line[..colon]))
            && notation.grid(line[colon + 1..].trim_ascii()).is_ok_and(is_full)
    }

    pub(crate) fn read(&self, notation: &Notation, line: &[u8]) -> Reading {
        if is_comment(line) {
            return Reading::Note;
        }
        match self.locate(notation, line) {
            Err(_) | Ok(None) if numbers_the_cells(notation, line) => Reading::Header,
            Ok(Some(parts)) => {
                Reading::Record(notation.puzzle(&line[parts.puzzle], &line[parts.regions]))
            }
            Ok(None) if cells::words(&decode(line)).next().is_none() => Reading::Nothing,
            Ok(None) => Reading::Note,
            Err(damage) => Reading::Record(Err(damage)),
        }
    }

    /// Finds the puzzle by these rules, in turn: the word of the right length that has blanks;
    /// a word that is a damaged puzzle; a full grid; cells that stand apart.
    fn locate(&self, notation: &Notation, line: &[u8]) -> Result<Option<Parts>, Damage> {
        if let Some(puzzle) = variant_text(line) {
            return Ok(Some(Parts { puzzle, ..Parts::default() }));
        }
        let size = notation.size();
        let count = notation.cell_count();
        let text = |range: &Range<usize>| &line[range.clone()];
        let is_grid =
            |word: &Range<usize>| word.len() == count && notation.grid(text(word)).is_ok();
        let is_map = |word: &Range<usize>| cells::is_region_map(text(word), size);
        let is_open = |word: &Range<usize>| {
            let has_blanks = || notation.grid(text(word)).is_ok_and(|grid| grid.filled() < count);
            (word.len() == PENCILMARKS && size == 9) || (word.len() == count && has_blanks())
        };
        let is_damaged = |word: &Range<usize>| {
            word.len() > count / 2
                && !is_grid(word)
                && notation.looks_like_puzzle(&decode(text(word)))
        };

        let whole = if self.has_index { index_len(line) } else { 0 }..line.len();
        let is_library_line =
            || line.contains(&b':') && forms::library_line(&decode(line)).is_some();
        let is_whole = self.has_index && notation.grid(text(&whole)).is_ok();
        if is_whole || (is_grid(&whole) && !is_map(&whole)) || is_library_line() {
            return Ok(Some(Parts { puzzle: whole, ..Parts::default() }));
        }
        let long: Vec<_> = words(line).filter(|word| word.len() > count / 2).collect();
        let (maps, long): (Vec<_>, Vec<_>) = long.into_iter().partition(is_map);
        if !maps.is_empty() && !notation.is_jigsaw() {
            return Err(region_map_unasked());
        }
        let mut open = long.iter().filter(|word| is_open(word)).cloned();
        let chosen = self.word.and_then(|index| words(line).nth(index));
        let puzzle = match chosen.filter(|_| !long.is_empty()).or_else(|| open.next()) {
            Some(_) if self.word.is_none() && !notation.is_jigsaw() && open.next().is_some() => {
                return Err(DamageKind::Ambiguous
                    .because("the line holds two puzzles")
                    .hinting(Hint::Column));
            }
            Some(puzzle) => puzzle,
            None => match long.iter().find(|word| is_grid(word)) {
                Some(_) if let Some(lost) = placeholder(line) => lost,
                Some(full) if !long.iter().any(is_damaged) => full.clone(),
                Some(_) => long.iter().find(|word| is_damaged(word)).cloned().unwrap_or_default(),
                None => return Self::locate_spaced(notation, line),
            },
        };
        let mut rest: Vec<_> = long.into_iter().filter(|word| *word != puzzle).collect();
        let regions = match maps.into_iter().next() {
            Some(map) => map,
            None if !notation.is_jigsaw() => 0..0,
            None => faulty_map(line, &puzzle, &mut rest),
        };
        let solution =
            rest.iter().find(|word| is_grid(word)).or(rest.iter().find(|w| is_damaged(w)));
        Ok(Some(Parts { solution: solution.cloned().unwrap_or_default(), puzzle, regions }))
    }

    fn locate_spaced(notation: &Notation, line: &[u8]) -> Result<Option<Parts>, Damage> {
        let mut readable = stretches(line).filter(|range| {
            let text = &line[range.clone()];
            text.len() + 1 >= notation.cell_count()
                && text.iter().any(|&byte| !is_boundary(byte) || !byte.is_ascii())
                && (notation.grid(text).is_ok() || notation.puzzle(text, b"").is_ok())
        });
        if let Some(puzzle) = readable.next() {
            let solution = readable.find(|range| range.start > puzzle.end).unwrap_or_default();
            return Ok(Some(Parts { puzzle, solution, ..Parts::default() }));
        }
        let line = decode(line);
        let line = if is_placeholder(line.trim()) { &line } else { before_comment(&line) };
        if !notation.looks_like_puzzle(line) {
            return Ok(None);
        }
        // The message is about the puzzle, not about the ids and ratings around it.
        let fields = line.split([' ', '\t', ';', ':', ',']).filter(|field| field.len() > 4);
        let is_spaced = cells::words(line).count() >= notation.size();
        let suspect = fields.rev().filter(|field| notation.looks_like_puzzle(field));
        let suspect = suspect.max_by_key(|field| field.len() > notation.cell_count() / 2);
        let suspect = suspect.filter(|field| !is_spaced || field.len() > notation.size());
        let suspect = suspect.filter(|_| !notation.is_jigsaw()).unwrap_or(line);
        let unexplained = || DamageKind::Cells.because("the puzzle runs into the text around it");
        Err(notation.puzzle(suspect.as_bytes(), b"").err().unwrap_or_else(unexplained))
    }

    /// The columns that lines like this one have.
    pub fn columns(&self, notation: &Notation, line: &[u8]) -> Columns {
        let parts = self.locate(notation, line).ok().flatten().unwrap_or_default();
        let has_id = !trimmed(&line[..parts.start()]).is_empty();
        Self::columns_with(has_id, notation.is_jigsaw(), !parts.solution.is_empty())
    }

    /// The columns of lines that have these parts.
    pub fn columns_with(id: bool, regions: bool, solution: bool) -> Columns {
        let mut names = Vec::new();
        let mut add = |name: &str, is_wanted: bool| {
            is_wanted.then(|| names.push(name.to_owned())).map(|()| names.len() - 1)
        };
        add("id", id);
        add("puzzle", true);
        let regions = add("regions", regions);
        let solution = add("solution", solution);
        add(Columns::EXTRA, true);
        Columns { names, puzzle: id.into(), solution, regions, ..Columns::default() }
    }

    pub(super) fn fields<'a>(
        &self,
        columns: &Columns,
        notation: &Notation,
        line: &'a [u8],
    ) -> Fields<'a> {
        let Ok(Some(mut parts)) = self.locate(notation, line) else {
            return Fields::puzzle_only(columns, decode(line.trim_ascii()));
        };
        let id = (columns.puzzle > 0).then_some(0);
        // Without a column of its own, a map that follows the givens stays with them.
        if columns.regions.is_none() && parts.regions.start == parts.puzzle.end + 1 {
            parts.puzzle.end = parts.regions.end;
        }
        let mut placed = [
            (0..parts.start(), id),
            (parts.puzzle, Some(columns.puzzle)),
            (parts.regions, columns.regions),
            (parts.solution, columns.solution),
        ];
        placed.sort_by_key(|(range, _)| range.start);

        let mut fields = Fields::empty(columns);
        let mut extra = Vec::new();
        let mut end = 0;
        for (range, column) in placed {
            if let Some(column) = column.filter(|_| !range.is_empty() && range.start >= end) {
                extra.push(trimmed(&line[end..range.start]));
                end = range.end;
                // A puzzle that is the whole line may start with blanks or a colon.
                let text = if sudex_variants::recognises(&line[range.clone()]) {
                    line[range].trim_ascii()
                } else if range.len() == line.len() && notation.puzzle(trimmed(line), b"").is_err()
                {
                    line
                } else {
                    trimmed(&line[range])
                };
                fields.columns[column] = Some(Field::text(decode(text)));
            }
        }
        extra.push(trimmed(&line[end..]));
        extra.retain(|text| !text.is_empty());
        if let Some(last @ None) = fields.columns.last_mut().filter(|_| !extra.is_empty()) {
            *last = Some(Field::text(decode(&extra.join(&b' ')).into_owned()));
        }
        fields
    }
}

impl Parts {
    fn start(&self) -> usize {
        let parts = [&self.puzzle, &self.regions, &self.solution];
        parts.into_iter().filter(|part| !part.is_empty()).map(|part| part.start).min().unwrap_or(0)
    }
}

/// The first word, if it marks a lost value: the solution beside it is then not the puzzle.
fn placeholder(line: &[u8]) -> Option<Range<usize>> {
    let word = line.split(|byte| b" \t,;|".contains(byte)).next()?;
    is_placeholder(&decode(word)).then_some(0..word.len())
}

/// A jigsaw's map that is not one sound word: the next long word, or else the rest of the line.
fn faulty_map(line: &[u8], puzzle: &Range<usize>, long: &mut Vec<Range<usize>>) -> Range<usize> {
    match long.iter().position(|word| word.start > puzzle.start) {
        Some(index) => long.remove(index),
        None => puzzle.end..line.len(),
    }
}

#[inline]
fn has_blanks(digits: &Nine) -> bool {
    digits.iter().fold(false, |any, &digit| any | (digit == 0))
}

/// Whether givens stand beside their like more often than a clash or two explains.
#[inline]
fn is_like_map(digits: &Nine) -> bool {
    let pairs = digits[..80].iter().zip(&digits[1..]);
    let across = pairs.fold(0, |count, (a, b)| count + u8::from((a == b) & (*a != 0)));
    let pairs = digits[..64].iter().zip(&digits[9..]);
    across + pairs.fold(0, |count, (a, b)| count + u8::from((a == b) & (*a != 0))) >= 9
}

/// Text without the separators around it.
fn trimmed(text: &[u8]) -> &[u8] {
    let is_text = |byte: &u8| !byte.is_ascii_whitespace() && !b";:,|".contains(byte);
    let start = text.iter().position(is_text).unwrap_or(text.len());
    &text[start..text.iter().rposition(is_text).map_or(start, |last| last + 1)]
}

/// Whether a line is a header with a name for each cell.
pub(crate) fn numbers_the_cells(notation: &Notation, line: &[u8]) -> bool {
    cells::named_cells(&decode(line)).is_some_and(|(count, _)| count == notation.cell_count())
}
