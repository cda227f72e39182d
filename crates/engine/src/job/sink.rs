//! Where a job's results go.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use sudex_corpus::{
    AddedColumn, Format, Layout, Output, OutputFormat, RowEncoder, WriteError, WriteOptions, Writer,
};

use sudex_pipeline::Threads;

/// A file or a stream, and the format to write there.
pub struct Sink<'a> {
    target: Target<'a>,
    format: Option<OutputFormat>,
    options: WriteOptions,
}

enum Target<'a> {
    Stream(Box<dyn Write + Send + 'a>),
    File(Box<Output>),
}

/// The writer of an open [`Sink`].
pub type SinkWriter<'s, 'a> = Writer<&'s mut (dyn Write + Send + 'a)>;

/// What an operation writes to a sink.
#[derive(Clone, Debug)]
pub struct Contents {
    added: Vec<AddedColumn>,
    default_format: fn(Format) -> OutputFormat,
}

impl Contents {
    /// A line for each result, unless the sink asks for a format that has these added columns.
    pub fn results(added: impl IntoIterator<Item = AddedColumn>) -> Self {
        Self { added: added.into_iter().collect(), default_format: |_| OutputFormat::Line }
    }

    /// The input's own records, in the format nearest to the input's unless the sink asks for one.
    pub fn records() -> Self {
        Self::results([]).with_default_format(OutputFormat::keeping)
    }

    /// Sets the format for an input's, where the sink asks for none.
    #[must_use]
    pub fn with_default_format(self, default_format: fn(Format) -> OutputFormat) -> Self {
        Self { default_format, ..self }
    }
}

impl<'a> Sink<'a> {
    /// A stream, which needs no buffer. The format is the operation's own choice to begin with.
    pub fn new(stream: impl Write + Send + 'a) -> Self {
        Self { target: Target::Stream(Box::new(stream)), format: None, options: Default::default() }
    }

    /// A file in the format and compression that its name asks for. It appears only when the job
    /// has succeeded.
    pub fn file(path: impl AsRef<Path>) -> Result<Self, WriteError> {
        let format = OutputFormat::named_by(&path)?;
        let target = Target::File(Output::create(path)?.into());
        Ok(Self { target, format, options: Default::default() })
    }

    /// Sets the format.
    #[must_use]
    pub fn with_format(self, format: impl Into<Option<OutputFormat>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Sets the details of the format.
    #[must_use]
    pub fn with_options(self, options: WriteOptions) -> Self {
        Self { options, ..self }
    }

    /// Lets the writer use these threads. A [`Job`](super::Job) gives it its own.
    #[must_use]
    pub fn with_threads(mut self, threads: Threads) -> Self {
        self.options.threads = threads.get();
        self
    }

    /// The format, if one is set.
    pub fn format(&self) -> Option<OutputFormat> {
        self.format
    }

    /// Begins the output, for records of this layout. A [`Job`](super::Job) does this, and then
    /// [`commit`](Self::commit), for its own sink.
    pub fn open(
        &mut self,
        layout: &Arc<Layout>,
        table: &Contents,
    ) -> Result<(SinkWriter<'_, 'a>, RowEncoder), WriteError> {
        let format = self.format.unwrap_or((table.default_format)(layout.format()));
        let stream: &mut (dyn Write + Send) = match &mut self.target {
            Target::Stream(stream) => stream,
            Target::File(output) => output,
        };
        let mut writer = Writer::new(stream, format, &self.options);
        let encoder = writer.encoder(layout, &table.added)?;
        Ok((writer, encoder))
    }

    /// Gives a file its name, once its writer has finished.
    pub fn commit(self) -> Result<(), WriteError> {
        match self.target {
            Target::Stream(_) => Ok(()),
            Target::File(output) => Ok(output.commit()?),
        }
    }
}
