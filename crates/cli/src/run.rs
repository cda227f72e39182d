//! What every command on records does alike: making a job of its flags, and closing with a summary.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use serde::Serialize;
use sudex::corpus::{FileRole, check_files};
use sudex::job::{Job, Sink, Source, Summary};
use sudex::solve::{self, Solve};

use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::{InputFlags, RunFlags, ShardFlag, WriteFlags};
use crate::inputs::Inputs;
use crate::listener::Listener;
use crate::target::Target;
use crate::{console, summary};

/// The flags of a command that turns files of records into one output.
#[derive(Args)]
pub(crate) struct JobFlags {
    #[command(flatten)]
    pub input: InputFlags,
    #[command(flatten)]
    pub write: WriteFlags,
    #[command(flatten)]
    pub run: RunFlags,
    #[command(flatten)]
    pub shard: ShardFlag,
    /// These two are flags of the one command that they concern.
    #[arg(skip)]
    pub keep_notation: bool,
    #[arg(skip)]
    pub drop: Vec<String>,
}

impl JobFlags {
    /// Has `operation` carry out the job that the flags describe, and commits its output. What is
    /// returned then closes the command. `solve` is how the puzzles are solved, if they are.
    pub(crate) fn run<T, E>(
        &self,
        solve: Option<&Solve>,
        operation: impl FnOnce(Job<'_>) -> Result<T, E>,
    ) -> Result<(T, Run<'_>)>
    where
        anyhow::Error: From<E>,
    {
        let inputs = Inputs::find(&self.input.files, FileRole::Input)?;
        let run = Run::open(&self.run, inputs.roles().chain([self.write.file.role()]))?;
        let mut target = Target::open(self.write.file.output.as_deref(), &self.write.format)?;
        target.options.keep_notation = self.keep_notation;
        target.options.drop.clone_from(&self.drop);
        target.options.plus_one |= self.keep_notation && self.input.read.plus_one;
        let job = run.job(inputs.source(&self.input.read), inputs.total_bytes, solve);
        let result = operation(job.with_shard(self.shard.shard).with_sink(run.sink(&mut target)))?;
        target.commit()?;
        Ok((result, run))
    }
}

/// A command under way. It ends with its summary, on standard error and in a file, and its exit code.
pub(crate) struct Run<'a> {
    flags: &'a RunFlags,
    summary_file: Option<Destination>,
    /// Whether the main output is to take the place of an input.
    replaces_input: bool,
}

impl<'a> Run<'a> {
    /// Refuses a run whose outputs would destroy a file, given all its files but the summary.
    pub(crate) fn open<'f>(
        flags: &'a RunFlags,
        files: impl IntoIterator<Item = (&'f Path, FileRole)>,
    ) -> Result<Self> {
        let mut files: Vec<(&Path, _)> = files.into_iter().collect();
        files.extend(flags.summary.as_deref().map(|path| (path, FileRole::Report)));
        let replaces_input = check_files(files)?;
        Ok(Self { flags, summary_file: flags.open_summary()?, replaces_input })
    }

    /// The sink of the main output.
    pub(crate) fn sink<'t>(&self, target: &'t mut Target) -> Sink<'t> {
        target.sink().replacing_input(self.replaces_input)
    }

    /// A job with the flags' threads, whose events are shown.
    pub(crate) fn job<'j>(
        &self,
        source: Source<'j>,
        total_bytes: Option<u64>,
        solve: Option<&'j Solve>,
    ) -> Job<'j> {
        let mut listener = Listener::new(total_bytes, self.flags.quiet, solve);
        Job::new(source)
            .with_threads(self.flags.threads())
            .with_listener(move |it| listener.show(it))
    }

    /// Closes a command that shows no verdicts, with its own `counts` in the closing line.
    pub(crate) fn close(
        self,
        summary: &Summary<impl Serialize>,
        counts: &[(u64, &str)],
    ) -> Result<Exit> {
        if !self.flags.quiet {
            console::say(summary::line(&summary.totals, counts));
        }
        self.write_file(summary)?;
        Ok(Exit::Findings.when(summary.totals.invalid > 0))
    }

    /// Closes a command that solves.
    pub(crate) fn close_solving(self, summary: &solve::Summary) -> Result<Exit> {
        if !self.flags.quiet {
            summary::show_solving(summary);
        }
        summary::warn_unchecked(summary);
        self.write_file(summary)?;
        let findings = Exit::Findings.when(!summary.is_complete());
        Ok(Exit::Dispute.when(summary.counts.disputed > 0).max(findings))
    }

    /// Writes the summary to its file, if one was asked for.
    pub(crate) fn write_file(self, summary: &impl Serialize) -> Result<()> {
        self.summary_file.map_or(Ok(()), |file| file.commit_json(summary))
    }
}
