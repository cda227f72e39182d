//! One output, from its header to its footer.

use std::io::Write;
use std::sync::Arc;

use sudex_board::Shape;

use super::rows::Style;
use super::{AddedColumn, OutputFormat, RowEncoder, Rows, WriteError, WriteOptions};
use crate::Layout;
use crate::columnar::NumpyWriter;
#[cfg(feature = "parquet")]
use crate::columnar::ParquetWriter;

/// Writes [`Rows`] in one format. The output is whole only after [`Writer::finish`].
pub struct Writer<W> {
    sink: W,
    format: OutputFormat,
    options: WriteOptions,
    /// The encoder that settled the columns, and what becomes of its rows.
    started: Option<(RowEncoder, Body)>,
}

enum Body {
    Text,
    Numpy(NumpyWriter),
    #[cfg(feature = "parquet")]
    Parquet(Box<ParquetWriter>),
}

impl<W: Write + Send> Writer<W> {
    /// A writer to `sink`, which needs no buffer. Nothing is written yet.
    pub fn new(sink: W, format: OutputFormat, options: &WriteOptions) -> Self {
        Self { sink, format, options: options.clone(), started: None }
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
        if let Some((first, _)) = &self.started {
            return Ok(first.continued(layout)?);
        }
        let encoder = RowEncoder::new(self.format, &self.options, layout, added);
        let body = match (encoder.style(), self.format) {
            (Style::Text(text), _) => {
                let mut header = Vec::new();
                text.header(&mut header);
                write_through(&mut self.sink, &header)?;
                Body::Text
            }
            #[cfg(feature = "parquet")]
            (Style::Packed(packer), OutputFormat::Parquet) => Body::Parquet(
                ParquetWriter::new(Arc::clone(&packer.targets), self.options.threads).into(),
            ),
            #[cfg(not(feature = "parquet"))]
            (_, OutputFormat::Parquet) => {
                return Err(WriteError::Unsupported(
                    "writing Parquet needs the `parquet` feature".into(),
                ));
            }
            (Style::Packed(packer), format) => {
                let is_archive = format == OutputFormat::Npz;
                Body::Numpy(NumpyWriter::new(
                    Arc::clone(&packer.targets),
                    is_archive,
                    self.options.plus_one,
                )?)
            }
        };
        self.started = Some((encoder.clone(), body));
        Ok(encoder)
    }

    /// Writes rows from this writer's encoders, or from those of a writer that was started alike.
    /// Text is flushed through to its reader. Parquet waits for a row group, and NumPy for the end.
    pub fn write(&mut self, rows: Rows) -> Result<(), WriteError> {
        let Some((_, body)) = self.started.as_mut().filter(|_| rows.format() == self.format) else {
            return Err(WriteError::Unsupported("the rows were made for another writer".into()));
        };
        if let Some(refusal) = rows.refusal {
            return Err(WriteError::Unsupported(refusal));
        }
        match body {
            Body::Text => write_through(&mut self.sink, &rows.bytes),
            Body::Numpy(writer) => writer.write(&rows.bytes, rows.len()),
            #[cfg(feature = "parquet")]
            Body::Parquet(writer) => writer.write(&rows.bytes, &rows.ends, &mut self.sink),
        }
    }

    /// Writes whatever ends the output, and gives the sink back.
    pub fn finish(mut self) -> Result<W, WriteError> {
        // No bytes are an empty file of text, but not of any other format.
        if self.started.is_none() && self.format.is_binary() {
            self.encoder(&Arc::new(Layout::for_shape(&Shape::CLASSIC)), &[])?;
        }
        match self.started {
            None | Some((_, Body::Text)) => {}
            Some((_, Body::Numpy(writer))) => writer.finish(&mut self.sink)?,
            #[cfg(feature = "parquet")]
            Some((_, Body::Parquet(writer))) => writer.finish(&mut self.sink)?,
        }
        self.sink.flush()?;
        Ok(self.sink)
    }
}

fn write_through(sink: &mut impl Write, text: &[u8]) -> Result<(), WriteError> {
    sink.write_all(text)?;
    Ok(sink.flush()?)
}
