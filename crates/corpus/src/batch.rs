//! Parsed records, stored so that a solver gets its puzzles side by side.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use sudex_board::{Grid, Puzzle, Shape};

use crate::syntax::{Fields, Syntax};
use crate::{Damage, Layout};

/// The records of one [`Chunk`](crate::Chunk). Parsing into the same batch again reuses its memory.
#[derive(Clone, Debug)]
pub struct Batch {
    pub(crate) layout: Arc<Layout>,
    pub(crate) text: Vec<u8>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) puzzles: Vec<Puzzle>,
    pub(crate) skipped: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) line: u64,
    pub(crate) span: Range<usize>,
    /// A record without damage owns the next of the batch's puzzles.
    pub(crate) damage: Option<Damage>,
}

impl Default for Batch {
    fn default() -> Self {
        let layout = Arc::new(Layout::for_shape(&Shape::CLASSIC));
        Self { layout, text: Vec::new(), entries: Vec::new(), puzzles: Vec::new(), skipped: 0 }
    }
}

impl Batch {
    /// The number of records, damaged ones included.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there is no record.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The puzzles of the records that have one, in order.
    pub fn puzzles(&self) -> &[Puzzle] {
        &self.puzzles
    }

    /// The records, in order.
    #[inline]
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        let mut puzzles = self.puzzles.iter();
        self.entries.iter().map(move |entry| Record {
            layout: &self.layout,
            line: entry.line,
            text: &self.text[entry.span.clone()],
            puzzle: match &entry.damage {
                None => Ok(puzzles.next().expect("a sound record has a puzzle")),
                Some(damage) => Err(damage),
            },
        })
    }

    /// Keeps only the records for whose position in the batch, from 0, `keep` holds.
    pub fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        let (mut position, mut seen, mut kept) = (0, 0, 0);
        self.entries.retain(|entry| {
            let keeps = keep(position);
            position += 1;
            if entry.damage.is_none() {
                if keeps {
                    self.puzzles.swap(kept, seen);
                    kept += 1;
                }
                seen += 1;
            }
            keeps
        });
        self.puzzles.truncate(kept);
    }

    /// The number of titles, comments and notes that were passed over.
    pub fn skipped(&self) -> usize {
        self.skipped
    }

    /// The layout of the file that the records come from.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }
}

/// A view of one record: a puzzle, or the reason why there is none, and whatever came with it.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    pub(crate) layout: &'a Arc<Layout>,
    line: u64,
    pub(crate) text: &'a [u8],
    puzzle: Result<&'a Puzzle, &'a Damage>,
}

/// What a record gives as its solution. Nothing says that it is right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StoredSolution {
    /// The file has no solutions, or this record's is empty.
    Absent,
    /// There is something, but it is not a grid of the puzzle's size.
    Malformed,
    /// A grid, which may have blanks.
    Grid(Grid),
}

impl<'a> Record<'a> {
    /// The line on which the record starts, from 1. For Parquet it is the row.
    #[inline]
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The puzzle, or why it cannot be read.
    #[inline]
    pub fn puzzle(&self) -> Result<&'a Puzzle, &'a Damage> {
        self.puzzle
    }

    /// The layout of the record's file.
    pub fn layout(&self) -> &'a Arc<Layout> {
        self.layout
    }

    /// The text in each of the layout's [columns](Layout::columns).
    pub fn fields(&self) -> Vec<Cow<'a, str>> {
        let fields = Fields::of_record(self).columns.into_iter();
        fields.map(|field| field.unwrap_or_default().into_content()).collect()
    }

    /// Reads the stored solution.
    pub fn solution(&self) -> StoredSolution {
        let Layout { syntax, columns, notation, .. } = &**self.layout;
        let Some(column) = columns.solution else { return StoredSolution::Absent };
        let mut digits = [0; 81];
        if let Syntax::Table(table) = syntax
            && let Some(text) = table.field_of_81(self.text, column)
            && notation.quick_nine(text, &mut digits)
            && let Ok(grid) = Grid::from_9x9(digits)
        {
            return StoredSolution::Grid(grid);
        }
        match Fields::of(self.layout, self.text).content(Some(column)).trim() {
            "" => StoredSolution::Absent,
            text => notation
                .grid(text.as_bytes())
                .map_or(StoredSolution::Malformed, StoredSolution::Grid),
        }
    }

    /// A copy that outlives the batch.
    pub fn into_owned(self) -> OwnedRecord {
        OwnedRecord {
            layout: Arc::clone(self.layout),
            line: self.line,
            text: self.text.into(),
            puzzle: self.puzzle.cloned().map_err(Damage::clone),
        }
    }
}

/// A record that belongs to no batch.
#[derive(Clone, Debug)]
pub struct OwnedRecord {
    layout: Arc<Layout>,
    line: u64,
    text: Box<[u8]>,
    puzzle: Result<Puzzle, Damage>,
}

impl OwnedRecord {
    /// A view of the record, with its line, fields and stored solution.
    pub fn view(&self) -> Record<'_> {
        let Self { layout, line, text, puzzle } = self;
        Record { layout, line: *line, text, puzzle: puzzle.as_ref() }
    }

    /// The puzzle, or why it cannot be read.
    pub fn into_puzzle(self) -> Result<Puzzle, Damage> {
        self.puzzle
    }
}
