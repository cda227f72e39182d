//! One output, from its header to its footer.

use std::io::Write;
use std::sync::Arc;

use sudex_board::Shape;
use sudex_columnar::TableWriter;

use super::encoder::Style;
use super::{AddedColumn, OutputFormat, RowEncoder, Rows, WriteError, WriteOptions};
use crate::Layout;

/// Writes [`Rows`] in one format. The output is whole only after [`Writer::finish`].
pub struct Writer<W> {
    sink: W,
    format: OutputFormat,
    options: WriteOptions,
    /// The encoder that settled the columns.
    first: Option<RowEncoder>,
    /// What takes the rows, if the format has typed columns.
    table: Option<TableWriter>,
}

impl<W: Write + Send> Writer<W> {
    /// A writer to `sink`, which needs no buffer. Nothing is written yet.
    pub fn new(sink: W, format: OutputFormat, options: &WriteOptions) -> Self {
        Self { sink, format, options: options.clone(), first: None, table: None }
    }

    /// The format.
    pub fn format(&self) -> OutputFormat {
        self.format
    }

    /// An encoder for records of this layout. The first call settles the output's columns, which
    /// are the layout's and then the `added` ones, and writes any header. A later call is
    /// [`RowEncoder::continued`].
    ///
    /// A typed column gets a type that holds those of all the layouts given before the first rows.
    pub fn encoder(
        &mut self,
        layout: &Arc<Layout>,
        added: &[AddedColumn],
    ) -> Result<RowEncoder, WriteError> {
        if let Some(first) = &self.first {
            let encoder = first.continued(layout)?;
            if let (Style::Typed(packer), Some(table)) = (&encoder.0.style, &mut self.table) {
                table.expect(packer.plan())?;
            }
            return Ok(encoder);
        }
        let encoder = RowEncoder::new(self.format, &self.options, layout, added);
        match (&encoder.0.style, self.format.typed()) {
            (Style::Csv(csv), _) => write_through(&mut self.sink, &csv.header())?,
            (Style::Typed(packer), Some(format)) => {
                self.table = Some(TableWriter::new(format, packer.plan(), self.options.threads));
            }
            _ => {}
        }
        Ok(self.first.insert(encoder).clone())
    }

    /// Writes rows from this writer's encoders. Text is flushed through to its reader. Parquet
    /// waits for a row group, Arrow for a batch, and NumPy for the end.
    pub fn write(&mut self, rows: Rows) -> Result<(), WriteError> {
        if self.first.is_none() || rows.format() != self.format {
            return Err(WriteError::Unsupported("the rows were made for another writer".into()));
        }
        match (rows.refusal, self.table.as_mut().zip(rows.table)) {
            (Some(refusal), _) => Err(WriteError::Unsupported(refusal)),
            (None, Some((writer, rows))) => Ok(writer.write(rows, &mut self.sink)?),
            (None, None) => write_through(&mut self.sink, &rows.text),
        }
    }

    /// Writes whatever ends the output, and gives the sink back.
    pub fn finish(mut self) -> Result<W, WriteError> {
        // No bytes are an empty file of text, but not of any other format.
        if self.first.is_none() && self.format.is_binary() {
            self.encoder(&Arc::new(Layout::for_shape(&Shape::CLASSIC)), &[])?;
        }
        if let Some(table) = self.table {
            table.finish(&mut self.sink)?;
        }
        self.sink.flush()?;
        Ok(self.sink)
    }
}

fn write_through(sink: &mut impl Write, text: &[u8]) -> Result<(), WriteError> {
    sink.write_all(text)?;
    Ok(sink.flush()?)
}
