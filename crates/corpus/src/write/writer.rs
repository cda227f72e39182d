//! One output, from its header to its footer.

use std::io::Write;
use std::sync::Arc;

use super::{AddedColumn, OutputFormat, RowEncoder, Rows, WriteError, WriteOptions};
use crate::Layout;

/// Writes [`Rows`] in one format. The output is whole only after [`Writer::finish`].
///
/// ```
/// use sudex_corpus::{AddedColumn, ColumnKind, OutputFormat, ReadOptions, Reader, Value, Writer};
///
/// let text = "name,puzzle\nfirst,1.....1..1.....1\n";
/// let reader = Reader::new("small.csv", text.as_bytes(), &ReadOptions::default())?;
/// let mut writer = Writer::new(Vec::new(), OutputFormat::Jsonl, &Default::default());
/// let encoder = writer.encoder(reader.layout(), &[AddedColumn::new("seen", ColumnKind::Bool)])?;
///
/// let mut rows = encoder.rows(1);
/// for record in reader.records() {
///     rows.record(&record?.view(), &[Value::Bool(true)]);
/// }
/// writer.write(rows)?;
/// let written = String::from_utf8(writer.finish()?)?;
/// assert_eq!(written.trim(), r#"{"name":"first","puzzle":"1.....1..1.....1","seen":true}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Writer<W> {
    sink: W,
    format: OutputFormat,
    options: WriteOptions,
    /// The encoder that settled the columns.
    first: Option<RowEncoder>,
}

impl<W: Write + Send> Writer<W> {
    /// A writer to `sink`, which needs no buffer. Nothing is written yet.
    pub fn new(sink: W, format: OutputFormat, options: &WriteOptions) -> Self {
        Self { sink, format, options: options.clone(), first: None }
    }

    /// The format.
    pub fn format(&self) -> OutputFormat {
        self.format
    }

    /// An encoder for records of this layout. The first call settles the output's columns, which
    /// are the layout's and then the `added` ones, and writes any header. A later call is
    /// [`RowEncoder::continued`].
    pub fn encoder(
        &mut self,
        layout: &Arc<Layout>,
        added: &[AddedColumn],
    ) -> Result<RowEncoder, WriteError> {
        if let Some(first) = &self.first {
            return Ok(first.continued(layout)?);
        }
        let encoder = RowEncoder::new(self.format, &self.options, layout, added);
        self.write_through(&encoder.header())?;
        Ok(self.first.insert(encoder).clone())
    }

    /// Writes rows from this writer's encoders, or from those of a writer with the same format and
    /// columns. Text is flushed through to its reader.
    pub fn write(&mut self, rows: Rows) -> Result<(), WriteError> {
        self.write_through(&rows.text)
    }

    /// Writes whatever ends the output, and gives the sink back.
    pub fn finish(mut self) -> Result<W, WriteError> {
        self.sink.flush()?;
        Ok(self.sink)
    }

    fn write_through(&mut self, text: &[u8]) -> Result<(), WriteError> {
        self.sink.write_all(text)?;
        Ok(self.sink.flush()?)
    }
}
