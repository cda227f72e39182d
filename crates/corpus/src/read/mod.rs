//! From bytes to chunks of whole records.

mod answers;
mod chunk;
mod columnar;
mod cut;
mod input;
mod source;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

pub use answers::{Answer, Answers};
pub use chunk::Chunk;
use columnar::{Columnar, Sniffed};
use cut::Cutter;
pub(crate) use input::Input;
use source::{Progress, Source};

use crate::detect::{self, Goal};
use crate::error::Refusal;
use crate::limits::RECORD_BYTES;
use crate::syntax::Edge;
use crate::{Batch, Format, Layout, OwnedRecord, ReadError, ReadOptions, Record};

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
    /// For Parquet and NumPy, what gives the chunks. The input is then empty.
    columnar: Option<Columnar>,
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
        let (start, source) =
            match columnar::sniff(progress.watch(source), regular).map_err(failed)? {
                Sniffed::Text(start, source) => (start, source),
                Sniffed::Columnar(file, format) => {
                    return Self::start_columnar(name, file, format, goal);
                }
            };

        let mut input = Input::new(source::unwrap(start, source).map_err(failed)?);
        let mut layout =
            detect::layout(&mut input, goal).map_err(|refusal| match input.take_error() {
                Some(error) => failed(error),
                None => ReadError::content(&name, refusal),
            })?;
        layout.name = name;
        let cutter = Cutter::new(&layout.syntax);
        Ok(Self {
            input,
            layout: Arc::new(layout),
            cutter,
            progress,
            file_size,
            has_failed: false,
            columnar: None,
        })
    }

    fn start_columnar(
        name: String,
        file: File,
        format: Format,
        goal: &Goal,
    ) -> Result<Self, ReadError> {
        let (columnar, layout) = Columnar::open(name, file, format, goal)?;
        Ok(Self {
            input: Input::new(Box::new(io::empty())),
            cutter: Cutter::new(&layout.syntax),
            layout: Arc::new(layout),
            progress: Progress::default(),
            file_size: None,
            has_failed: false,
            columnar: Some(columnar),
        })
    }

    /// Says, before the first chunk, that only the puzzles and these of the layout's columns will
    /// be looked at. Parquet and NumPy then leave the others undecoded, and empty in each record.
    pub fn keep_columns(&mut self, columns: &[usize]) {
        if let Some(columnar) = &mut self.columnar {
            columnar.keep_columns(&self.layout, columns);
        }
    }

    /// The file's layout.
    pub fn layout(&self) -> &Arc<Layout> {
        &self.layout
    }

    /// The bytes taken from the source so far, before any decompression.
    pub fn bytes_read(&self) -> u64 {
        self.columnar.as_ref().map_or(self.progress.get(), Columnar::bytes_read)
    }

    /// About how many bytes are still to come in chunks, if the source is a regular file. The part
    /// of a compressed file that has not been read counts at its compressed size.
    pub fn bytes_left(&self) -> Option<u64> {
        if let Some(columnar) = &self.columnar {
            return Some(columnar.bytes_left());
        }
        Some(self.file_size?.saturating_sub(self.bytes_read()) + self.input.len() as u64)
    }

    /// About `size_hint` bytes of whole records, or `None` at the end and after an error. It waits
    /// for the source only while it has no whole record. A chunk may turn out to hold only titles.
    pub fn next_chunk(&mut self, size_hint: usize) -> Result<Option<Chunk>, ReadError> {
        if self.has_failed {
            return Ok(None);
        }
        let wanted = size_hint.clamp(1, RECORD_BYTES / 2);
        if let Some(columnar) = &mut self.columnar {
            return columnar
                .next_chunk(&self.layout, wanted)
                .inspect_err(|_| self.has_failed = true);
        }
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
