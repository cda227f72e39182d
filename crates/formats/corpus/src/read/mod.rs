//! From bytes to chunks of whole records.

mod bare;
mod chunk;
mod columnar;
mod cut;
mod plain;
mod progress;
mod scan;
mod span;
mod survey;

use std::sync::Arc;

pub use bare::BarePuzzles;
pub use chunk::Chunk;
use chunk::Content;
use columnar::Columnar;
use cut::Cutter;
pub use plain::PlainFile;
pub use progress::Progress;
pub(crate) use scan::{Pattern, Places};
use span::Cursor;
pub use span::Span;
use sudex_columnar::TableFile;
pub(crate) use survey::Seen;

use crate::error::{ReadErrorKind, Refusal};
use crate::input::Input;
use crate::limits::RECORD_BYTES;
use crate::syntax::Syntax;
use crate::window::Edge;
use crate::{Batch, Format, Layout, OwnedRecord, ReadError, Record};

/// Cuts a file of a known layout into chunks of whole records.
///
/// The records are the same however the source's bytes are split into reads, and whatever sizes of
/// chunk are asked for.
pub struct Chunks {
    input: Input,
    layout: Arc<Layout>,
    cutter: Cutter,
    progress: Progress,
    /// The size of a regular file. Its reads never wait for another program, so a chunk may as
    /// well be filled.
    file_size: Option<u64>,
    /// The file again, if it is a regular one whose bytes are a record on each line as they stand.
    plain: Option<Arc<dyn PlainFile>>,
    /// Where the next span begins, while those who parse them read them. The input is then empty.
    cursor: Option<Cursor>,
    has_begun: bool,
    has_failed: bool,
    /// For typed columns, what gives the chunks. The input is then empty.
    columnar: Option<Columnar>,
}

impl Chunks {
    /// The chunks of text in a layout. `progress` counts the bytes taken from its source, and
    /// `file_size` is the size of that source if it is a regular file.
    pub fn of_text(
        mut layout: Layout,
        input: Input,
        progress: Progress,
        file_size: Option<u64>,
    ) -> Self {
        if layout.schema.is_none() && layout.partitioned.is_none() {
            layout.pattern = Pattern::of(&layout.syntax, &layout.columns).map(Arc::new);
        }
        Self {
            input,
            cutter: Cutter::new(&layout),
            layout: Arc::new(layout),
            progress,
            file_size,
            plain: None,
            cursor: None,
            has_begun: false,
            has_failed: false,
            columnar: None,
        }
    }

    /// The chunks of a file of typed columns, which has this many bytes.
    pub fn of_columns(layout: Layout, file: TableFile, size: u64) -> Self {
        let empty = Self::of_text(layout, Input::empty(), Progress::default(), None);
        Self { columnar: Some(Columnar::new(file, size)), ..empty }
    }

    /// Says that the text is this file's, so that threads may read their own parts.
    #[must_use]
    pub fn with_plain_file(self, file: Option<Arc<dyn PlainFile>>) -> Self {
        let plain = file.filter(|_| matches!(self.layout.format, Format::Line | Format::Jsonl));
        Self { plain, ..self }
    }

    /// Says, before the first chunk, that only the puzzles and these of the layout's columns will
    /// be looked at. Typed columns among the others are left undecoded, and empty in each record.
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

    /// About how many bytes are still to come in chunks, if the source is a regular file of text. The part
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
        if let Some(columnar) = &mut self.columnar {
            let rows = columnar.next_rows(wanted.div_ceil(self.layout.row_size()));
            self.has_failed = rows.is_err();
            let rows = rows.map_err(|error| ReadError::io(self.layout.name(), &error))?;
            return Ok(rows.map(|(rows, first_line)| Chunk {
                layout: Arc::clone(&self.layout),
                content: Content::Rows(rows),
                first_line,
                is_first: first_line == 1,
            }));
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
        let file = self.plain.as_ref().filter(|file| may_cut && file.is_verbatim())?;
        let input = &mut self.input;
        // With nothing unread, the next byte might be the LF of a CR that is already taken.
        if self.cursor.is_none() && !input.is_empty() && input.window(0).edge == Edge::Open {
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
                let content = Content::Text { text, pieces: cut.pieces };
                return Ok(Some(Chunk { layout, content, first_line, is_first }));
            }
            match input.window(0).edge {
                Edge::Open => input.fill(),
                Edge::End if input.is_empty() && cutter.is_closed() => return Ok(None),
                Edge::End => {
                    return Err(refuse(ReadErrorKind::Syntax.because("the document is truncated")));
                }
                Edge::Hidden => match input.take_error().filter(|_| input.len() <= RECORD_BYTES) {
                    Some(error) => {
                        return Err(match error.downcast() {
                            Ok(refusal) => refuse(refusal),
                            Err(error) => ReadError::io(layout.name(), &error),
                        });
                    }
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
    pub fn records(self) -> Records {
        Records { chunks: self, batch: Batch::default(), ready: Vec::new().into_iter() }
    }
}

/// An iterator over a file's records. It ends after an error.
pub struct Records {
    chunks: Chunks,
    batch: Batch,
    ready: std::vec::IntoIter<OwnedRecord>,
}

impl Iterator for Records {
    type Item = Result<OwnedRecord, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 {
            match self.chunks.next_chunk(1 << 16).transpose()? {
                Ok(chunk) => chunk.parse(&mut self.batch),
                Err(error) => return Some(Err(error)),
            }
            let records: Vec<_> = self.batch.records().map(Record::into_owned).collect();
            self.ready = records.into_iter();
        }
        self.ready.next().map(Ok)
    }
}
