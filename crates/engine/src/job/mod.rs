//! What every operation on records takes: a source, a sink, threads and someone to tell.
//!
//! A [`Job`] says where the records come from and where the results go. An operation, such as
//! [`Solve`](crate::solve::Solve), says what to do with them, and returns a summary.
//!
//! ```
//! use sudex_board::Puzzle;
//! use sudex_corpus::OutputFormat;
//! use sudex_engine::job::{Job, Sink, Source};
//! use sudex_engine::solve::Solve;
//!
//! let puzzles: [Puzzle; 1] = ["..31 ...4 4... .2..".parse()?];
//! let mut text = Vec::new();
//! let sink = Sink::new(&mut text).with_format(OutputFormat::Line);
//! let summary = Solve::unique().run(Job::new(Source::puzzles(&puzzles)).with_sink(sink))?;
//! assert_eq!((summary.counts.unique, &text[..]), (1, &b"2431312443121243\n"[..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod block;
mod cancellation;
mod error;
mod event;
mod input;
mod pace;
mod page;
mod shortcut;
mod sink;
mod source;
mod totals;
mod workers;

use std::sync::Arc;
use std::time::Instant;

pub use block::Block;
pub use error::Error;
pub use event::Event;
pub use page::Page;
pub(crate) use shortcut::{BareBlock, MakeShortcut, Shortcut};
pub use sink::{Contents, Sink, SinkWriter};
pub use source::{Reads, Source};
use sudex_board::{Monitor, Shape};
use sudex_corpus::{Layout, Rows, WriteError, Writer};
pub use totals::{SUMMARY_VERSION, Summary, Totals};
pub(crate) use workers::is_proper;

use self::cancellation::Cancellation;
use self::input::Input;
use self::page::Part;
use self::workers::Workers;
use sudex_pipeline::{Shard, Threads};

/// The records that an operation works on, and the means that it has.
pub struct Job<'a> {
    source: Source<'a>,
    sink: Option<Sink<'a>>,
    /// The default is not looked up until it is needed: that costs more than a small job.
    threads: Option<Threads>,
    shard: Shard,
    reads: Reads,
    /// Whether the operation finds out of each classic puzzle if it has several solutions.
    pub(crate) solves_classics: bool,
    pub(crate) shortcut: Option<MakeShortcut>,
    monitor: Option<&'a dyn Monitor>,
    listener: Box<dyn FnMut(Event) + Send + 'a>,
}

impl<'a> Job<'a> {
    /// A job on every record of a source, on every core, that writes nothing.
    pub fn new(source: Source<'a>) -> Self {
        Self {
            source,
            sink: None,
            threads: None,
            shard: Shard::WHOLE,
            reads: Reads::Everything,
            solves_classics: false,
            shortcut: None,
            monitor: None,
            listener: Box::new(drop),
        }
    }

    /// Writes the results, in input order.
    #[must_use]
    pub fn with_sink(self, sink: Sink<'a>) -> Self {
        Self { sink: Some(sink), ..self }
    }

    /// Sets the number of threads, on which no result depends.
    #[must_use]
    pub fn with_threads(self, threads: Threads) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Keeps only one shard of the records, which are numbered through the whole source.
    #[must_use]
    pub fn with_shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Says what the operation looks at, so that the other columns of a typed file are not
    /// decoded unless the sink has a place for them. They are then empty in each record.
    #[must_use]
    pub fn reading(self, reads: Reads) -> Self {
        Self { reads, ..self }
    }

    /// Sets a monitor, which any worker may poll. When it breaks, the job ends in
    /// [`Error::Cancelled`].
    #[must_use]
    pub fn with_monitor(self, monitor: &'a dyn Monitor) -> Self {
        Self { monitor: Some(monitor), ..self }
    }

    /// Has `listener` told of progress, invalid records and disputes, in input order.
    #[must_use]
    pub fn with_listener(self, listener: impl FnMut(Event) + Send + 'a) -> Self {
        Self { listener: Box::new(listener), ..self }
    }

    /// The source.
    pub fn source(&self) -> &Source<'a> {
        &self.source
    }

    /// The number of threads.
    pub fn threads(&self) -> Threads {
        self.threads.unwrap_or_default()
    }

    pub(crate) fn cancellation(&self) -> Cancellation<'a> {
        Cancellation::new(self.monitor)
    }

    /// The sink, if there is one.
    pub fn sink(&self) -> Option<&Sink<'a>> {
        self.sink.as_ref()
    }

    /// Refuses a shard, for an operation that compares records with each other.
    pub fn require_whole(&self) -> Result<(), Error> {
        if self.shard == Shard::WHOLE { Ok(()) } else { Err(Error::Sharded) }
    }

    /// A job on all of another source, with this one's threads, monitor and listener.
    pub fn beside<'b>(&'b mut self, source: &'b Source<'_>) -> Job<'b> {
        let job = Job::new(source.by_ref()).with_listener(&mut self.listener);
        Job { threads: self.threads, monitor: self.monitor, ..job }
    }

    /// Carries out an operation; this is what each is built on.
    ///
    /// Each thread makes a worker, which gets blocks of records with a page to write on and a
    /// monitor to poll. In input order, `collect` then takes what the worker returned, and may
    /// change the block's rows before they are written.
    pub fn run<T, E, Worker>(
        self,
        contents: &Contents,
        make_worker: impl Fn() -> Worker + Sync,
        collect: impl FnMut(T, Option<&mut Rows>) -> Result<(), E> + Send,
    ) -> Result<Totals, E>
    where
        T: Send,
        E: From<Error> + Send,
        Worker: FnMut(&Block<'_>, &mut Page<'_>, &dyn Monitor) -> T,
    {
        self.run_holding_back(contents, make_worker, collect, Vec::new)
    }

    /// [`run`](Self::run), for a `collect` that takes some rows away until it has seen every record.
    /// `held_back` then gives them up to be written.
    pub fn run_holding_back<T, E, Worker>(
        self,
        contents: &Contents,
        make_worker: impl Fn() -> Worker + Sync,
        mut collect: impl FnMut(T, Option<&mut Rows>) -> Result<(), E> + Send,
        held_back: impl FnOnce() -> Vec<Rows>,
    ) -> Result<Totals, E>
    where
        T: Send,
        E: From<Error> + Send,
        Worker: FnMut(&Block<'_>, &mut Page<'_>, &dyn Monitor) -> T,
    {
        let Self {
            source,
            sink,
            threads,
            shard,
            reads,
            solves_classics,
            shortcut,
            monitor,
            mut listener,
        } = self;
        let threads = threads.unwrap_or_default();
        let mut sink = sink.map(|sink| sink.with_threads(threads));
        let replaces_input = sink.as_ref().is_some_and(Sink::replaces_input);
        if replaces_input && shard != Shard::WHOLE {
            return Err(Error::WouldLose("the records of the other shards").into());
        }
        let start = Instant::now();
        let threads = source.useful_threads(threads);
        let mut inputs = source.inputs();
        let first = inputs.next().transpose().map_err(Error::from)?;
        let is_typed = sink.as_ref().zip(first.as_ref());
        let is_typed =
            is_typed.is_some_and(|(sink, it)| sink.format_for(it.layout(), contents).is_binary());
        let opened = match first {
            Some(first) if is_typed => input::look_ahead(first, &mut inputs),
            first => first.map(Ok).into_iter().collect(),
        };
        let mut layouts = opened.iter().flatten().map(Input::layout);
        let classic = || Arc::new(Layout::for_shape(&Shape::CLASSIC));
        let layout = layouts.next().map_or_else(classic, Arc::clone);
        let (mut writer, encoder) = sink
            .as_mut()
            .map(|sink| sink.open(&layout, contents))
            .transpose()
            .map_err(Error::from)?
            .unzip();
        if let Some(writer) = &mut writer {
            layouts
                .try_for_each(|later| writer.encoder(later, &[]).map(drop))
                .map_err(Error::from)?;
        }
        let with_encoder = |mut input: Input<'a>| {
            if let Input::File(reader) = &mut input
                && encoder.as_ref().is_none_or(|encoder| !encoder.has_columns())
            {
                reads.narrow(reader);
            }
            if let Some(encoder) = encoder.as_ref().filter(|_| replaces_input)
                && let Some(loss) = contents.loss(input.layout().format(), encoder.format())
            {
                return Err(Error::WouldLose(loss));
            }
            let continued = encoder.as_ref().map(|encoder| encoder.continued(input.layout()));
            Ok::<_, Error>((input, continued.transpose().map_err(WriteError::from)?))
        };
        let inputs = opened.into_iter().chain(inputs).map(|input| with_encoder(input?));

        let cancellation = &Cancellation::new(monitor);
        let shortcut = shortcut.filter(|_| shard == Shard::WHOLE);
        let workers = Workers { threads, shard, solves_classics, shortcut, cancellation };
        let mut totals = Totals::default();
        let deliver = |(mut part, result): (Part, Option<T>)| -> Result<(), E> {
            // The answers of a cancelled search are not to be seen.
            cancellation.poll(0).continue_value().ok_or(Error::Cancelled)?;
            part.events.into_iter().for_each(&mut listener);
            if let Some(result) = result {
                collect(result, part.rows.as_mut())?;
            }
            if let Some((writer, rows)) = writer.as_mut().zip(part.rows) {
                writer.write(rows).map_err(Error::from)?;
            }
            totals.add(part.totals);
            listener(Event::Progress { records: totals.records, more_bytes: part.source_bytes });
            Ok(())
        };
        workers.map_blocks(inputs, make_worker, deliver)?;

        if replaces_input && totals.skipped > 0 {
            return Err(Error::WouldLose("its titles and comments").into());
        }
        for rows in held_back() {
            writer.as_mut().map(|writer| writer.write(rows)).transpose().map_err(Error::from)?;
        }
        writer.map(Writer::finish).transpose().map_err(Error::from)?;
        sink.map_or(Ok(()), Sink::commit).map_err(Error::from)?;
        Ok(Totals { seconds: start.elapsed().as_secs_f64(), ..totals })
    }
}
