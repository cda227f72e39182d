//! Where a job's records come from.

use std::iter;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex};

use sudex_board::{BoxSize, Puzzle, Variant};
use sudex_corpus::{Batch, Chunks, Damage, Layout, ReadError, ReadOptions, StoredSolution};
use sudex_detect::Reader;

use sudex_pipeline::Threads;

use super::input::{Input, Memory};

type Inputs<'a> = Box<dyn Iterator<Item = Result<Input<'a>, ReadError>> + Send + 'a>;

/// What an operation looks at in each record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reads {
    /// The puzzle alone.
    Puzzles,
    /// Any field that could be a grid or a label, but no images or the like.
    Fields,
    /// Every column.
    Everything,
}

impl Reads {
    pub(super) fn narrow(self, reader: &mut Chunks) {
        match self {
            Self::Puzzles => reader.keep_columns(&[]),
            Self::Fields => reader.keep_columns(&reader.layout().light_columns()),
            Self::Everything => {}
        }
    }
}

/// Records from files or from memory. A file is opened when the one before it has been read, and
/// again by each job that has the source. Cloning is cheap.
#[derive(Clone)]
pub struct Source<'a> {
    open: Arc<dyn Fn() -> Inputs<'a> + Send + Sync + 'a>,
    /// The number of records, if that is known beforehand.
    len: Option<usize>,
}

impl<'a> Source<'a> {
    /// The records of these files, and of the data files in any that is a folder or an archive.
    pub fn files(paths: impl IntoIterator<Item: Into<PathBuf>>, options: &ReadOptions) -> Self {
        let paths: Vec<PathBuf> = paths.into_iter().map(Into::into).collect();
        let options = options.clone();
        Self::readers(move || {
            let options = options.clone();
            paths.clone().into_iter().flat_map(move |path| Reader::open_all(path, &options))
        })
    }

    /// The records of one stream. It has none left for a second job.
    pub fn reader(reader: Reader) -> Self {
        let reader = Mutex::new(Some(reader));
        Self::readers(move || reader.lock().ok().and_then(|mut it| it.take()).map(Ok).into_iter())
    }

    /// The records of the readers that `open` gives.
    pub fn readers<Readers>(open: impl Fn() -> Readers + Send + Sync + 'a) -> Self
    where
        Readers: Iterator<Item = Result<Reader, ReadError>> + Send + 'a,
    {
        let open = move || Box::new(open().map(|reader| reader.map(Input::from))) as Inputs<'a>;
        Self { open: Arc::new(open), len: None }
    }

    /// A record for each puzzle. Its place in messages is `<memory>`, and its number from 1.
    pub fn puzzles(puzzles: &'a [Puzzle]) -> Self {
        let size = puzzles.iter().map(|puzzle| puzzle.shape().size()).max().unwrap_or(9);
        let source = Self::from_fn(size, puzzles.len(), |index, puzzle| {
            puzzle.clone_from(&puzzles[index]);
            Ok(())
        });
        let shapes = puzzles.iter().map(Puzzle::shape);
        let is_unstated = |it: &Variant| matches!(it, Variant::Diagonal | Variant::Windoku);
        let variant = shapes.clone().map(|shape| shape.variant()).find(is_unstated);
        let boxes = shapes.filter_map(|it| it.boxes()).find(|it| !it.is_usual());
        source.with_rules(variant.unwrap_or(Variant::Classic), boxes)
    }

    /// Says that some records in memory have this variant or these boxes, so that a format with
    /// columns states those of each.
    #[must_use]
    pub fn with_rules(self, variant: Variant, boxes: Option<BoxSize>) -> Self {
        if (variant, boxes) == (Variant::Classic, None) {
            return self;
        }
        let with_rules = move |mut input: Input<'a>| {
            if let Input::Memory(memory) = &mut input {
                memory.layout = Layout::clone(&memory.layout).with_rules(variant, boxes).into();
            }
            input
        };
        let Self { open, len } = self;
        let open = move || Box::new(open().map(move |input| input.map(with_rules))) as Inputs<'a>;
        Self { open: Arc::new(open), len }
    }

    /// `len` records with grids of this size, which the workers make as they need them: `write`
    /// overwrites a puzzle with that of an index.
    pub fn from_fn(
        size: usize,
        len: usize,
        write: impl Fn(usize, &mut Puzzle) -> Result<(), Damage> + Send + Sync + 'a,
    ) -> Self {
        Self::memory(memory_layout(size, false), len, move |batch, layout, indices| {
            batch.fill(layout, indices, [], &write);
        })
    }

    /// [`from_fn`](Self::from_fn), with a stored solution for each record.
    pub fn from_fn_with_solutions(
        size: usize,
        len: usize,
        write: impl Fn(usize, &mut Puzzle) -> Result<(), Damage> + Send + Sync + 'a,
        solution: impl Fn(usize) -> StoredSolution + Send + Sync + 'a,
    ) -> Self {
        Self::memory(memory_layout(size, true), len, move |batch, layout, indices| {
            batch.fill(layout, indices.clone(), indices.map(&solution), &write);
        })
    }

    fn memory(
        layout: Arc<Layout>,
        len: usize,
        fill: impl Fn(&mut Batch, &Arc<Layout>, Range<usize>) + Send + Sync + 'a,
    ) -> Self {
        let memory = Memory { layout, indices: 0..len, fill: Arc::new(fill) };
        let open = move || Box::new(iter::once(Ok(Input::Memory(memory.clone())))) as Inputs<'a>;
        Self { open: Arc::new(open), len: Some(len) }
    }

    /// The same source, for a job that ends sooner.
    #[expect(clippy::map_identity, reason = "the map shortens each input's lifetime")]
    pub fn by_ref(&self) -> Source<'_> {
        let open =
            || Box::new(self.inputs().map(|input| -> Result<Input<'_>, _> { input })) as Inputs<'_>;
        Source { open: Arc::new(open), len: self.len }
    }

    pub(super) fn inputs(&self) -> Inputs<'a> {
        (self.open)()
    }

    /// Starting a thread costs as much as many easy puzzles, so one with no record is not started.
    pub(super) fn useful_threads(&self, threads: Threads) -> Threads {
        self.len.map_or(threads, |len| threads.min(Threads::new(len.max(1))))
    }
}

/// The usual layout is kept, since making one takes as long as solving a few puzzles.
fn memory_layout(size: usize, has_solutions: bool) -> Arc<Layout> {
    const NAME: &str = "<memory>";
    static USUAL: LazyLock<Arc<Layout>> =
        LazyLock::new(|| Layout::in_memory(NAME, 9, false).into());
    match (size, has_solutions) {
        (9, false) => Arc::clone(&USUAL),
        _ => Layout::in_memory(NAME, size, has_solutions).into(),
    }
}
