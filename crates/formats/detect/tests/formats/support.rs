//! Puzzles to write into files, and a way to read those that tests every split of their bytes.

use std::io::{self, Read};
use std::sync::Arc;

use sudex_board::{BoxSize, Grid, Puzzle, SeededRng, Shape, Transform, Variant};
use sudex_corpus::{
    Batch, Hint, Layout, OwnedRecord, ReadError, ReadOptions, Record, StoredSolution, Warning,
};
use sudex_detect::Reader;

/// A full grid with these boxes.
pub(crate) fn solution_in(boxes: BoxSize, seed: u64) -> Grid {
    let size = boxes.size();
    let rows = boxes.rows();
    let columns = boxes.columns();
    let digit = |cell: usize| {
        let (row, column) = (cell / size, cell % size);
        ((row % rows * columns + row / rows + column) % size + 1) as u8
    };
    let pattern = Grid::new(&(0..size * size).map(digit).collect::<Vec<_>>()).unwrap();
    let shape = Shape::new(boxes, Variant::Classic).unwrap();
    Transform::random(&shape, &mut SeededRng::new(seed, 0)).grid(&pattern)
}

/// About half of the cells of a grid.
pub(crate) fn thinned(mut grid: Grid, seed: u64) -> Grid {
    let mut rng = SeededRng::new(seed, 1);
    (0..grid.cells().len()).filter(|_| rng.below(2) == 0).for_each(|cell| grid.set(cell, 0));
    grid
}

pub(crate) fn sized(size: usize, seed: u64) -> String {
    thinned(solution_in(BoxSize::usual(size).unwrap(), seed), seed).to_string()
}

/// A 9x9 puzzle on one line, with dots for blanks.
pub(crate) fn puzzle(seed: u64) -> String {
    sized(9, seed)
}

/// A solution of [`puzzle`].
pub(crate) fn solution(seed: u64) -> String {
    solution_in(BoxSize::CLASSIC, seed).to_string()
}

pub(crate) fn puzzles<const N: usize>() -> [String; N] {
    std::array::from_fn(|seed| puzzle(seed as u64))
}

/// The cells of each row of a one-line puzzle.
pub(crate) fn cells(puzzle: &str) -> Vec<Vec<&str>> {
    let all: Vec<_> = puzzle.split_inclusive(|_| true).collect();
    all.chunks(all.len().isqrt()).map(<[_]>::to_vec).collect()
}

/// A one-line puzzle as a line for each row.
pub(crate) fn drawn(puzzle: &str, between_cells: &str) -> String {
    cells(puzzle).iter().map(|row| row.join(between_cells) + "\n").collect()
}

/// A one-line puzzle as a JSON array of rows of numbers.
pub(crate) fn nested(puzzle: &str) -> String {
    let number = |cell: &&str| u8::from_str_radix(cell, 26).unwrap_or(0);
    format!(
        "{:?}",
        cells(puzzle).iter().map(|row| row.iter().map(number).collect()).collect::<Vec<Vec<_>>>()
    )
}

pub(crate) fn options(set: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    set(&mut options);
    options
}

/// A source that gives at most `step` bytes a read.
pub(crate) struct Trickle<R> {
    pub source: R,
    pub step: usize,
}

impl<R: Read> Read for Trickle<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.step.min(buffer.len());
        self.source.read(&mut buffer[..len])
    }
}

/// All that comes of reading a file.
#[derive(Default)]
pub(crate) struct File {
    pub layout: Option<Arc<Layout>>,
    pub records: Vec<OwnedRecord>,
    pub skipped: usize,
    pub warnings: Vec<Warning>,
    pub error: Option<String>,
    /// Those of the records, then the warnings, then the error.
    pub hints: Vec<Hint>,
}

impl File {
    pub(crate) fn of(reader: Result<Reader, ReadError>, size_hint: usize) -> Self {
        Self::of_chunks(reader.map(Reader::chunks), size_hint)
    }

    pub(crate) fn of_chunks(
        chunks: Result<sudex_corpus::Chunks, ReadError>,
        size_hint: usize,
    ) -> Self {
        let mut file = Self::default();
        let read = chunks.and_then(|mut reader| {
            file.layout = Some(Arc::clone(reader.layout()));
            let mut batch = Batch::default();
            while let Some(chunk) = reader.next_chunk(size_hint)? {
                chunk.parse(&mut batch);
                file.skipped += batch.skipped();
                file.warnings.extend_from_slice(batch.warnings());
                file.records.extend(batch.records().map(Record::into_owned));
            }
            Ok(())
        });
        let damages = file.records.iter().filter_map(|record| record.view().puzzle().err()?.hint());
        file.hints =
            damages.chain(read.as_ref().err().and_then(ReadError::hint)).copied().collect();
        Self { error: read.err().map(|error| error.to_string()), ..file }
    }

    pub(crate) fn split(
        bytes: &[u8],
        options: &ReadOptions,
        step: usize,
        size_hint: usize,
    ) -> Self {
        let source = Trickle { source: io::Cursor::new(bytes.to_vec()), step };
        Self::of(Reader::new("file", source, options), size_hint)
    }

    pub(crate) fn layout(&self) -> &Arc<Layout> {
        self.layout.as_ref().unwrap_or_else(|| panic!("{:?}", self.error))
    }

    pub(crate) fn record(&self, index: usize) -> Record<'_> {
        self.records[index].view()
    }

    pub(crate) fn puzzles(&self) -> Vec<Option<Puzzle>> {
        self.records.iter().map(|record| record.view().puzzle().ok().cloned()).collect()
    }

    /// Each record's puzzle or `line: cause`, and then any error.
    pub(crate) fn lines(&self) -> Vec<String> {
        let show = |record: Record| match record.puzzle() {
            Ok(puzzle) => puzzle.to_string(),
            Err(damage) => format!("{}: {damage}", record.line()),
        };
        self.records.iter().map(|record| show(record.view())).chain(self.error.clone()).collect()
    }

    /// Everything that must not depend on how the bytes were split.
    pub(crate) fn digest(&self) -> String {
        let views = self.records.iter().map(OwnedRecord::view);
        let records: Vec<_> = views.map(|r| (r.line(), r.fields(), r.solution())).collect();
        format!(
            "{:?} {:?} {records:?} {} {:?}",
            self.layout,
            self.lines(),
            self.skipped,
            self.warnings
        )
    }

    /// Asserts that each of [`File::lines`] starts with what is expected of it.
    #[track_caller]
    pub(crate) fn holds(self, expected: &[&str]) -> Self {
        let lines = self.lines();
        let is_like = lines.iter().zip(expected).all(|(line, start)| line.starts_with(start));
        assert!(is_like && lines.len() == expected.len(), "read {lines:#?}\nnot {expected:#?}");
        self
    }

    /// Asserts the same of the warnings.
    #[track_caller]
    pub(crate) fn warns(self, expected: &[&str]) -> Self {
        let warnings: Vec<_> = self.warnings.iter().map(Warning::to_string).collect();
        let is_like =
            warnings.iter().zip(expected).all(|(warning, start)| warning.starts_with(start));
        assert!(is_like && warnings.len() == expected.len(), "{warnings:#?}\nnot {expected:#?}");
        self
    }

    /// Asserts that the records are these puzzles with these stored solutions, and nothing is in doubt.
    #[track_caller]
    pub(crate) fn pairs(self, puzzles: &[String], solutions: &[String]) -> Self {
        let stored = |record: &OwnedRecord| match record.view().solution() {
            StoredSolution::Grid(grid) => grid.to_string(),
            other => format!("{other:?}"),
        };
        assert_eq!(self.lines(), puzzles);
        assert_eq!(self.records.iter().map(stored).collect::<Vec<_>>(), solutions);
        self.warns(&[])
    }

    /// Asserts that reading ends with an error that has this text.
    #[track_caller]
    pub(crate) fn fails(self, text: &str) -> Self {
        assert!(
            self.error.as_ref().is_some_and(|e| e.contains(text)),
            "{text:?}: {:#?}",
            self.lines()
        );
        self
    }
}

#[track_caller]
pub(crate) fn read(bytes: impl AsRef<[u8]>) -> File {
    read_with(bytes, &ReadOptions::default())
}

/// Reads JSON as for an output that states its types.
pub(crate) fn surveyed(text: String) -> File {
    let reader = Reader::new("file", io::Cursor::new(text), &ReadOptions::default());
    let mut chunks = reader.unwrap().chunks();
    chunks.survey_types(1 << 20);
    File::of_chunks(Ok(chunks), 1 << 16)
}

/// Reads bytes all at once, and asserts that reading them in small steps gives the same.
#[track_caller]
pub(crate) fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> File {
    let bytes = bytes.as_ref();
    let file = File::split(bytes, options, usize::MAX, 1 << 16);
    for (step, size_hint) in [(1 + bytes.len() / 500, 1 << 16), (usize::MAX, 1), (61, 200)] {
        assert_eq!(File::split(bytes, options, step, size_hint).digest(), file.digest());
    }
    file
}
