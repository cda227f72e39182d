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
    replaces_input: bool,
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
    /// Whether even a line shows the record itself.
    is_of_records: bool,
}

impl Contents {
    /// A line for each result, unless the sink asks for a format that has these added columns.
    pub fn results(added: impl IntoIterator<Item = AddedColumn>) -> Self {
        let added = added.into_iter().collect();
        Self { added, default_format: |_| OutputFormat::Line, is_of_records: false }
    }

    /// The input's own records, in the format nearest to the input's unless the sink asks for one.
    pub fn records() -> Self {
        Self { added: Vec::new(), default_format: OutputFormat::keeping, is_of_records: true }
    }

    /// What an input holds that these contents, in the output's format, would not.
    pub(super) fn loss(&self, input: Format, output: OutputFormat) -> Option<&'static str> {
        match input {
            Format::Line if output == OutputFormat::Line && self.is_of_records => None,
            _ if !output.is_structured() => Some("its puzzles or their other fields"),
            Format::Line | Format::Csv | Format::Tsv | Format::Jsonl => None,
            Format::Npy | Format::Npz => Some("any arrays that were not read"),
            Format::Arrow if output == OutputFormat::Arrows => None,
            _ if input.name() == output.name() => None,
            _ => Some("whatever its own format holds besides the records"),
        }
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
        Self::to(Target::Stream(Box::new(stream)), None)
    }

    /// A file in the format and compression that its name asks for. It appears only when the job
    /// has succeeded.
    pub fn file(path: impl AsRef<Path>) -> Result<Self, WriteError> {
        let format = OutputFormat::named_by(&path)?;
        Ok(Self::to(Target::File(Output::create(path)?.into()), format))
    }

    fn to(target: Target<'a>, format: Option<OutputFormat>) -> Self {
        Self { target, format, options: WriteOptions::default(), replaces_input: false }
    }

    /// Says whether the output is to take the place of an input. If so, a job that would not write
    /// all that its inputs hold ends in [`Error::WouldLose`](super::Error::WouldLose).
    #[must_use]
    pub fn replacing_input(self, replaces_input: bool) -> Self {
        Self { replaces_input, ..self }
    }

    pub(super) fn replaces_input(&self) -> bool {
        self.replaces_input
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
        self.options.threads = threads;
        self
    }

    /// The format, if one is set.
    pub fn format(&self) -> Option<OutputFormat> {
        self.format
    }

    pub(super) fn format_for(&self, layout: &Layout, contents: &Contents) -> OutputFormat {
        self.format.unwrap_or((contents.default_format)(layout.format()))
    }

    /// Begins the output, for records of this layout. A [`Job`](super::Job) does this, and then
    /// [`commit`](Self::commit), for its own sink.
    pub fn open(
        &mut self,
        layout: &Arc<Layout>,
        table: &Contents,
    ) -> Result<(SinkWriter<'_, 'a>, RowEncoder), WriteError> {
        let format = self.format_for(layout, table);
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
