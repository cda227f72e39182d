//! From bytes to chunks of whole records.

mod answers;
mod chunk;
mod cut;
mod input;
#[cfg(feature = "parquet")]
mod parquet;
mod source;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

pub use answers::{Answer, Answers};
pub use chunk::Chunk;
use cut::Cutter;
pub(crate) use input::Input;
use source::{Progress, Source};

use crate::detect::{self, Goal};
use crate::error::Refusal;
use crate::limits::RECORD_BYTES;
use crate::syntax::Edge;
use crate::{Batch, Format, Layout, OwnedRecord, ReadError, ReadOptions, Record};

const PARQUET_MAGIC: &[u8] = b"PAR1";

/// Cuts a file into chunks of whole records.
///
/// The records are the same however the source's bytes are split into reads, and whatever sizes of
/// chunk are asked for.
pub struct Reader {
    input: Input,
    layout: Arc<Layout>,
    cutter: Cutter,
    progress: Progress,
    /// The size of a regular file. Its reads never wait for another program, so a chunk may as
    /// well be filled.
    file_size: Option<u64>,
    has_failed: bool,
}

impl Reader {
    /// Opens a file, and reads as much as it takes to settle the layout.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::open_for(path.as_ref(), &Goal { options: options.clone(), wants_answers: false })
    }

    /// The same for any source of bytes, with a name for messages.
    pub fn new(
        name: impl Into<String>,
        source: impl Read + Send + 'static,
        options: &ReadOptions,
    ) -> Result<Self, ReadError> {
        let goal = Goal { options: options.clone(), wants_answers: false };
        Self::start(name.into(), Box::new(source), None, &goal)
    }

    fn open_for(path: &Path, goal: &Goal) -> Result<Self, ReadError> {
        let name = path.display().to_string();
        let failed = |error| ReadError::io(&name, &error);
        let file = File::open(path).map_err(failed)?;
        let metadata = file.metadata().map_err(failed)?;
        let again = metadata.is_file().then(|| file.try_clone()).transpose().map_err(failed)?;
        Self::start(name, Box::new(file), again.map(|file| (file, metadata.len())), goal)
    }

    /// `regular` is the source again and its size, if that is a regular file.
    fn start(
        name: String,
        source: Source,
        regular: Option<(File, u64)>,
        goal: &Goal,
    ) -> Result<Self, ReadError> {
        let (progress, (regular, file_size)) = (Progress::default(), regular.unzip());
        let failed = |error| ReadError::io(&name, &error);
        let mut source = progress.watch(source);
        let start = source::first_bytes(&mut source).map_err(failed)?;
        let is_parquet = start == PARQUET_MAGIC;
        let mut goal = Goal { options: goal.options.clone(), ..*goal };
        let source = if is_parquet {
            goal.options.format = Some(Format::Jsonl);
            open_parquet(source, regular, &progress)
        } else {
            source::unwrap(start, source)
        };

        let mut input = Input::new(source.map_err(failed)?);
        let mut layout =
            detect::layout(&mut input, &goal).map_err(|refusal| match input.take_error() {
                Some(error) => failed(error),
                None => ReadError::content(&name, refusal),
            })?;
        layout.name = name;
        if is_parquet {
            layout.format = Format::Parquet;
        }
        let cutter = Cutter::new(&layout.syntax);
        Ok(Self { input, layout: Arc::new(layout), cutter, progress, file_size, has_failed: false })
    }

    /// The file's layout.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    /// The bytes taken from the source so far, before any decompression.
    pub fn bytes_read(&self) -> u64 {
        self.progress.get()
    }

    /// About how many bytes are still to come in chunks, if the source is a regular file. The part
    /// of a compressed file that has not been read counts at its compressed size.
    pub fn bytes_left(&self) -> Option<u64> {
        Some(self.file_size?.saturating_sub(self.bytes_read()) + self.input.len() as u64)
    }

    /// About `size_hint` bytes of whole records, or `None` at the end and after an error. It waits
    /// for the source only while it has no whole record. A chunk may turn out to hold only titles.
    pub fn next_chunk(&mut self, size_hint: usize) -> Result<Option<Chunk>, ReadError> {
        if self.has_failed {
            return Ok(None);
        }
        let wanted = size_hint.clamp(1, RECORD_BYTES / 2);
        if self.file_size.is_some() {
            self.input.fill_to(wanted);
        }
        self.cut_chunk(wanted).inspect_err(|_| self.has_failed = true)
    }

    fn cut_chunk(&mut self, wanted: usize) -> Result<Option<Chunk>, ReadError> {
        let Self { input, layout, cutter, .. } = self;
        let first_line = input.line_number();
        let refuse = |refusal: Refusal| ReadError::content(layout.name(), refusal.at(first_line));
        loop {
            let cut = cutter.cut(layout, input, wanted).map_err(refuse)?;
            if cut.len > 0 {
                let (layout, text) = (Arc::clone(layout), input.take(cut.len));
                return Ok(Some(Chunk { layout, text, first_line, pieces: cut.pieces }));
            }
            match input.window(0).edge {
                Edge::Open => input.fill(),
                Edge::End if input.len() == 0 && cutter.is_closed() => return Ok(None),
                Edge::End => return Err(refuse(Refusal::new("the document is truncated"))),
                Edge::Hidden => match input.take_error().filter(|_| input.len() <= RECORD_BYTES) {
                    Some(error) => return Err(ReadError::io(layout.name(), &error)),
                    None => return Err(refuse(Refusal::too_long())),
                },
            };
        }
    }

    /// The records one by one.
    ///
    /// ```
    /// use sudex_corpus::{ReadOptions, Reader};
    ///
    /// let text = "name,puzzle\nfirst,1.....1..1.....1\nsecond,lost\n";
    /// let reader = Reader::new("small.csv", text.as_bytes(), &ReadOptions::default())?;
    /// let records = reader.records().collect::<Result<Vec<_>, _>>()?;
    /// assert_eq!(records[0].view().puzzle().unwrap().shape().size(), 4);
    /// assert_eq!(records[1].view().fields(), ["second", "lost"]);
    /// assert!(records[1].view().puzzle().is_err());
    /// # Ok::<(), sudex_corpus::ReadError>(())
    /// ```
    pub fn records(self) -> Records {
        Records { reader: self, batch: Batch::default(), ready: Vec::new().into_iter() }
    }
}

/// Parquet keeps its index at the end, so a stream is first copied to a temporary file.
#[cfg(feature = "parquet")]
fn open_parquet(
    mut rest: Source,
    regular: Option<File>,
    progress: &Progress,
) -> io::Result<Source> {
    match regular {
        Some(file) => parquet::rows(file, progress),
        None => {
            let mut file = tempfile::tempfile()?;
            io::copy(&mut PARQUET_MAGIC.chain(&mut rest), &mut file)?;
            parquet::rows(file, &Progress::default())
        }
    }
}

#[cfg(not(feature = "parquet"))]
fn open_parquet(_: Source, _: Option<File>, _: &Progress) -> io::Result<Source> {
    Err(io::Error::new(io::ErrorKind::Unsupported, "reading Parquet needs the `parquet` feature"))
}

/// An iterator over a file's records, made by [`Reader::records`]. It ends after an error.
pub struct Records {
    reader: Reader,
    batch: Batch,
    ready: std::vec::IntoIter<OwnedRecord>,
}

impl Iterator for Records {
    type Item = Result<OwnedRecord, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 {
            match self.reader.next_chunk(1 << 16).transpose()? {
                Ok(chunk) => chunk.parse(&mut self.batch),
                Err(error) => return Some(Err(error)),
            }
            let records: Vec<_> = self.batch.records().map(Record::into_owned).collect();
            self.ready = records.into_iter();
        }
        self.ready.next().map(Ok)
    }
}
