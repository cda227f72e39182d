//! From bytes to chunks of whole records.

mod answer_column;
mod answers;
mod archive;
mod chunk;
mod columnar;
mod cut;
mod folder;
mod source;
mod span;

use std::fs::File;
use std::io::Read;
use std::iter;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use answers::{Answer, AnswerOptions, Answers};
use archive::Archive;
pub use chunk::Chunk;
use columnar::{Columnar, Sniffed};
use cut::Cutter;
pub use folder::data_files;
use source::{Progress, Source};
use span::Cursor;
pub use span::Span;

use crate::detect::{self, ReadRequest};
use crate::error::{ReadErrorKind, Refusal};
use crate::input::Input;
use crate::limits::RECORD_BYTES;
use crate::names;
use crate::syntax::Syntax;
use crate::window::Edge;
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
    /// The file again, if it is a regular one whose bytes are lines of puzzles as they stand.
    plain: Option<Arc<File>>,
    /// Where the next span begins, while those who parse them read them. The input is then empty.
    cursor: Option<Cursor>,
    has_begun: bool,
    has_failed: bool,
    /// For Parquet and NumPy, what gives the chunks. The input is then empty.
    columnar: Option<Columnar>,
}

/// The readers of one file: several, if it is an archive.
type Readers = Box<dyn Iterator<Item = Result<Reader, ReadError>> + Send>;

/// What a source turns out to be.
enum Opened {
    Single(Box<Reader>),
    Archive(Archive),
}

impl Reader {
    /// Opens a file, and reads as much as it takes to settle the layout. A zip archive must hold
    /// just one data file.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, ReadError> {
        Self::open_for(path.as_ref(), &ReadRequest::puzzles(options))
    }

    /// Opens in turn each of a path's [data files](data_files), and each data file in a zip archive.
    pub fn open_all<P: AsRef<Path>>(
        path: P,
        options: &ReadOptions,
    ) -> impl Iterator<Item = Result<Self, ReadError>> + Send + 'static + use<P> {
        let (files, error) =
            data_files(path).map_or_else(|error| (Vec::new(), Some(error)), |files| (files, None));
        let request = ReadRequest::puzzles(options);
        let readers = move |path: PathBuf| -> Readers {
            let name = path.display().to_string();
            let request = request.clone();
            match Self::unwrap_file(&path, &request) {
                Ok(Opened::Archive(archive)) => Box::new(
                    (0..archive.members.len())
                        .map(move |index| Self::member(&name, &archive, index, &request)),
                ),
                opened => Box::new(iter::once(Self::only(&name, opened, &request))),
            }
        };
        error.map(Err).into_iter().chain(files.into_iter().flat_map(readers))
    }

    /// The same as [`Reader::open`] for any source of bytes, with a name for messages.
    pub fn new(
        name: impl Into<String>,
        source: impl Read + Send + 'static,
        options: &ReadOptions,
    ) -> Result<Self, ReadError> {
        Self::new_for(&name.into(), Box::new(source), &ReadRequest::puzzles(options))
    }

    fn open_for(path: &Path, request: &ReadRequest) -> Result<Self, ReadError> {
        Self::only(&path.display().to_string(), Self::unwrap_file(path, request), request)
    }

    fn new_for(name: &str, source: Source, request: &ReadRequest) -> Result<Self, ReadError> {
        let progress = Progress::default();
        Self::only(
            name,
            Self::unwrap(name, progress.watch(source), None, progress, None, request),
            request,
        )
    }

    fn only(
        name: &str,
        opened: Result<Opened, ReadError>,
        request: &ReadRequest,
    ) -> Result<Self, ReadError> {
        match opened? {
            Opened::Single(reader) => Ok(*reader),
            Opened::Archive(archive) if archive.members.len() == 1 => {
                Self::member(name, &archive, 0, request)
            }
            Opened::Archive(archive) => {
                let members: Vec<_> = archive.members.iter().map(|member| &member.name).collect();
                let cause =
                    format!("the zip archive holds several files: {}", names::listed(&members));
                Err(ReadError::content(name, ReadErrorKind::Ambiguous.because(cause)))
            }
        }
    }

    fn member(
        name: &str,
        archive: &Archive,
        index: usize,
        request: &ReadRequest,
    ) -> Result<Self, ReadError> {
        let member = &archive.members[index];
        let progress = Progress::default();
        let name = format!("{name}/{}", member.name);
        let source =
            archive.unpack(member, &progress).map_err(|error| ReadError::io(&name, &error))?;
        match Self::unwrap(&name, source, None, progress, Some(member.packed_size), request)? {
            Opened::Single(reader) => Ok(*reader),
            Opened::Archive(_) => {
                let cause = "the file is a zip archive within another: unpack the outer one";
                Err(ReadError::content(&name, ReadErrorKind::Unsupported.because(cause)))
            }
        }
    }

    fn unwrap_file(path: &Path, request: &ReadRequest) -> Result<Opened, ReadError> {
        let name = path.display().to_string();
        let progress = Progress::default();
        let failed = |error| ReadError::io(&name, &error);
        let file = File::open(path).map_err(failed)?;
        let metadata = file.metadata().map_err(failed)?;
        let again = metadata.is_file().then(|| file.try_clone()).transpose().map_err(failed)?;
        let size = metadata.is_file().then_some(metadata.len());
        Self::unwrap(&name, progress.watch(file), again, progress, size, request)
    }

    /// `regular` is the source again, if that is a regular file.
    fn unwrap(
        name: &str,
        mut source: Source,
        regular: Option<File>,
        progress: Progress,
        file_size: Option<u64>,
        request: &ReadRequest,
    ) -> Result<Opened, ReadError> {
        let failed = |error| ReadError::io(name, &error);
        let start = source::first_bytes(&mut source).map_err(failed)?;
        // A byte order mark or a zero byte means that the text is decoded first.
        let is_ascii = start.is_ascii() && !start.contains(&0);
        let plain = regular.as_ref().filter(|_| is_ascii).and_then(|file| file.try_clone().ok());
        let (source, is_compressed) = source::decompressed(start, source).map_err(failed)?;
        let (input, layout, columnar) =
            match columnar::sniff(source, regular.filter(|_| !is_compressed)).map_err(failed)? {
                Sniffed::Archive(file) => {
                    return Archive::open(file).map(Opened::Archive).map_err(failed);
                }
                Sniffed::Columnar(file, format) => {
                    let (columnar, layout) = Columnar::open(name.into(), file, format, request)?;
                    (Input::empty(), layout, Some(columnar))
                }
                Sniffed::Text(start, rest) => {
                    let mut input = Input::new(source::text(start, rest));
                    let layout = detect::layout(&mut input, name, request).map_err(|refusal| {
                        input.take_error().map_or_else(|| ReadError::content(name, refusal), failed)
                    })?;
                    (input, layout, None)
                }
            };
        let plain = plain.filter(|_| !is_compressed && layout.format == Format::Line).map(Arc::new);
        let cutter = Cutter::new(&layout);
        let layout = Arc::new(layout);
        let has_begun = false;
        let has_failed = false;
        Ok(Opened::Single(Box::new(Self {
            input,
            layout,
            cutter,
            progress,
            file_size,
            plain,
            cursor: None,
            has_begun,
            has_failed,
            columnar,
        })))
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
        if let Some(cursor) = self.cursor.take() {
            let line = cursor.resume_reading().inspect_err(|_| self.has_failed = true);
            self.input.restart_at(line.map_err(|error| ReadError::io(self.layout.name(), &error))?);
        }
        if self.file_size.is_some() {
            self.input.fill_to(wanted);
        }
        self.cut_chunk(wanted).inspect_err(|_| self.has_failed = true)
    }

    /// [`next_chunk`](Self::next_chunk), but where it can it leaves the reading to the thread that
    /// parses, so that many threads do not wait for one.
    pub fn next_span(&mut self, size_hint: usize) -> Result<Option<Span>, ReadError> {
        let wanted = size_hint.min(RECORD_BYTES / 2);
        match self.cut_span(wanted) {
            None => Ok(self.next_chunk(wanted)?.map(Span::from)),
            span => Ok(span),
        }
    }

    fn cut_span(&mut self, wanted: usize) -> Option<Span> {
        let may_cut = wanted >= span::SMALLEST && self.has_begun && !self.has_failed;
        let file = self.plain.as_ref().filter(|_| may_cut)?;
        let input = &mut self.input;
        // With nothing unread, the next byte might be the LF of a CR that is already taken.
        if self.cursor.is_none() && input.len() > 0 && input.window(0).edge == Edge::Open {
            let offset = self.progress.get() - input.len() as u64;
            self.cursor = Some(Cursor::new(file, offset, input.line_number()));
            input.restart_at(input.line_number());
        }
        let cursor = self.cursor.as_mut()?;
        let span = cursor.cut(&self.layout, wanted);
        self.progress.set(cursor.offset);
        span
    }

    fn cut_chunk(&mut self, wanted: usize) -> Result<Option<Chunk>, ReadError> {
        let Self { input, layout, cutter, has_begun, .. } = self;
        let first_line = input.line_number();
        let refuse = |refusal: Refusal| ReadError::content(layout.name(), refusal.at(first_line));
        loop {
            let cut = cutter.cut(layout, input, wanted);
            if cut.len > 0 {
                let layout = Arc::clone(layout);
                let text = input.take(cut.len);
                let is_first = !std::mem::replace(has_begun, true);
                return Ok(Some(Chunk { layout, text, first_line, pieces: cut.pieces, is_first }));
            }
            match input.window(0).edge {
                Edge::Open => input.fill(),
                Edge::End if input.len() == 0 && cutter.is_closed() => return Ok(None),
                Edge::End => {
                    return Err(refuse(ReadErrorKind::Syntax.because("the document is truncated")));
                }
                Edge::Hidden => match input.take_error().filter(|_| input.len() <= RECORD_BYTES) {
                    Some(error) => return Err(ReadError::io(layout.name(), &error)),
                    // A table's row is longer than its first line only because of a quote.
                    None if matches!(layout.syntax, Syntax::Table(_))
                        && input.window(0).line().is_some() =>
                    {
                        return Err(refuse(Refusal::unclosed_quote()));
                    }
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
