//! Parsed records, stored so that a solver gets its puzzles side by side.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use sudex_board::{Puzzle, Shape};
use sudex_columnar::Table;

use crate::error::Warning;
use crate::interpret::{Interpretation, Variations};
use crate::read::Places;
use crate::record::Origin;
use crate::{Damage, Layout, Record, StoredSolution};

/// The records of one [`Chunk`](crate::Chunk), or some puzzles from memory. Filling the same batch
/// again reuses its memory.
#[derive(Clone, Debug)]
pub struct Batch {
    pub(crate) layout: Arc<Layout>,
    pub(crate) text: Vec<u8>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) puzzles: Vec<Puzzle>,
    pub(crate) variations: Variations,
    pub(crate) skipped: usize,
    /// The line of the first title, comment or note.
    pub first_skipped: Option<u64>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) store: Store,
}

/// Where a batch's records have whatever came with their puzzles.
#[derive(Clone, Debug)]
pub(crate) enum Store {
    /// In the batch's text, at each entry's span.
    Text,
    /// Each entry's span starts at the index of its row.
    Table(Arc<Table>),
    /// Each entry's span starts at the index of its solution, if there are any.
    Memory(Vec<StoredSolution>),
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub(crate) line: u64,
    pub(crate) span: Range<usize>,
    /// A record without damage owns the next of the batch's puzzles.
    pub(crate) damage: Option<Damage>,
    pub(crate) variation: Option<u32>,
    /// Where its grids are, if it is *plain*: its text fits its layout's [pattern](crate::read::Pattern).
    pub(crate) places: Option<Places>,
}

impl Default for Batch {
    fn default() -> Self {
        static CLASSIC: LazyLock<Arc<Layout>> =
            LazyLock::new(|| Arc::new(Layout::for_shape(&Shape::CLASSIC)));
        Self {
            layout: Arc::clone(&CLASSIC),
            text: Vec::new(),
            entries: Vec::new(),
            puzzles: Vec::new(),
            variations: Variations::default(),
            skipped: 0,
            first_skipped: None,
            warnings: Vec::new(),
            store: Store::Text,
        }
    }
}

impl Batch {
    /// Replaces what the batch holds with the records from memory that have these indices. Their
    /// lines are numbered from 1. The first of the `solutions` goes with the first record, and so on
    /// while they last.
    ///
    /// `write` overwrites a puzzle with that of an index. Returning one instead would cost a tenth
    /// of the time that it takes to solve.
    ///
    /// ```
    /// use std::sync::Arc;
    /// use sudex_corpus::{Batch, Damage, Layout};
    ///
    /// let layout = Arc::new(Layout::in_memory("my puzzles", 9, false));
    /// let (grids, mut batch) = ([[0; 81], [10; 81]], Batch::default());
    /// batch.fill(&layout, 0..2, [], |index, puzzle| {
    ///     puzzle.set_classic(&grids[index]).map_err(Damage::new)
    /// });
    /// assert_eq!((batch.len(), batch.puzzles().len()), (2, 1));
    /// ```
    pub fn fill(
        &mut self,
        layout: &Arc<Layout>,
        indices: Range<usize>,
        solutions: impl IntoIterator<Item = StoredSolution>,
        mut write: impl FnMut(usize, &mut Puzzle) -> Result<(), Damage>,
    ) {
        self.reset(layout, Store::Memory(solutions.into_iter().collect()));
        for (position, index) in indices.enumerate() {
            let line = index as u64 + 1;
            let span = position..position;
            match write(index, self.puzzles.push_mut(Puzzle::BLANK_CLASSIC)) {
                Ok(()) => self.push_entry(line, span, None),
                Err(damage) => {
                    self.puzzles.pop();
                    self.push(line, span, Err(damage).into());
                }
            }
        }
    }

    /// Adds a record.
    #[inline]
    pub(crate) fn push(&mut self, line: u64, span: Range<usize>, record: Interpretation) {
        let Interpretation { puzzle, variation } = record;
        let damage = puzzle.map(|puzzle| self.puzzles.push(puzzle)).err();
        self.entries.push(Entry { line, span, damage, variation, places: None });
    }

    /// Adds the record of the puzzle that was pushed last.
    #[inline(always)]
    pub(crate) fn push_entry(&mut self, line: u64, span: Range<usize>, places: Option<Places>) {
        self.entries.push(Entry { line, span, damage: None, variation: None, places });
    }

    /// Empties the batch, for records of this layout.
    pub(crate) fn reset(&mut self, layout: &Arc<Layout>, store: Store) {
        self.entries.clear();
        self.puzzles.clear();
        self.variations.clear();
        self.warnings.clear();
        self.first_skipped = None;
        (self.layout, self.store, self.skipped) = (Arc::clone(layout), store, 0);
    }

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
        self.entries.iter().map(move |entry| {
            let (text, origin) = match &self.store {
                Store::Text => (&self.text[entry.span.clone()], Origin::Text),
                Store::Table(table) => (&[][..], Origin::Row(table, entry.span.start)),
                Store::Memory(solutions) => {
                    (&[][..], Origin::Memory(solutions.get(entry.span.start)))
                }
            };
            let puzzle = match &entry.damage {
                None => Ok(puzzles.next().expect("a sound record has a puzzle")),
                Some(damage) => Err(damage),
            };
            let layout = entry.variation.map_or(&self.layout, |it| self.variations.layout(it));
            Record { layout, line: entry.line, text, origin, places: entry.places, puzzle }
        })
    }

    /// Keeps only the records for whose position in the batch, from 0, `keep` holds.
    pub fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        let mut position = 0;
        let mut seen = 0;
        let mut kept = 0;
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

    /// The grids that were passed over, in order.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The layout of the file that the records come from.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }
}
