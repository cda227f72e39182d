//! `sudex audit`.

mod text;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, ValueHint};
use sudex::audit::{AuditSummary, DatasetAudit};
use sudex::corpus::{Column, FileRole};
use sudex::logic::Rating;
use sudex::pipeline::Shard;
use sudex::rate::Rate;
use sudex::score::{AnswerOptions, Answers};
use sudex::solve::Question;
use sudex::{GroupBy, Labels};

use crate::console;
use crate::destination::Destination;
use crate::exit::{self, Exit};
use crate::flags::{InputFlags, RunFlags, SudokuFlags, WriteFlags, one_of};
use crate::inputs::Inputs;
use crate::run::Run;
use crate::target::Target;

const EXAMPLES: &str = "\
Examples:
  sudex audit train.csv
  sudex audit test.csv --against train.csv --json
  sudex audit train.csv --rate -o annotated.csv
  sudex audit test.csv --against train.csv --clean -o clean.csv
  sudex audit test.csv --answers predictions.txt";

const LISTED_IN_TEXT: u64 = 10;
const REPORT: &str = "the audit's report";

/// Check a dataset for faults, duplicates and leaks; score answers with --answers
///
/// Prints a report in which each finding names its records, and exits with 1 if there are any.
/// Puzzles are equivalent if they have the same canonical form; see `sudex help canon`.
#[derive(Args)]
#[command(name = "audit", after_help = EXAMPLES)]
pub(crate) struct AuditCommand {
    /// Find the records whose puzzle or solution is in this file, even in disguise; may be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    against: Vec<PathBuf>,

    /// What to compare: puzzles, solutions, or grids as written. With `auto` it is puzzles, and
    /// against other files solutions too
    #[arg(long, value_name = "WHAT", default_value_t, value_parser = one_of::<GroupBy>(GroupBy::NAMES.iter().copied()))]
    group_by: GroupBy,

    /// Score this file's answers, one for each record, by puzzles and by cells; `-` is standard input
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    answers: Option<PathBuf>,

    /// Column or JSON member that holds those answers
    #[arg(long, value_name = "NAME|NUMBER", requires = "answers")]
    answers_column: Option<Column>,

    /// Pair answers with records by this column of both [default: their puzzles, ids or order]
    #[arg(long, value_name = "COLUMN", requires = "answers")]
    join: Option<Column>,

    /// Pair answers with records by their order, even if both have ids or puzzles
    #[arg(long, requires = "answers", conflicts_with = "join")]
    in_order: bool,

    /// Also give the score for each value in this column of the records
    #[arg(long, value_name = "COLUMN", requires = "answers")]
    by: Option<Column>,

    /// Also rate the puzzles on the Sudoku Explainer scale; --budget limits that too
    #[arg(long)]
    rate: bool,

    /// Leave a puzzle unrated once it needs a harder step
    #[arg(long, value_name = "R", requires = "rate")]
    max_rating: Option<Rating>,

    /// Also find the puzzles with a clue that they do not need
    #[arg(long)]
    minimal: bool,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,

    /// Findings of each kind to list; all are counted [default: 10, or 10000 in JSON]
    #[arg(long, value_name = "N")]
    max_findings: Option<u64>,

    /// Give --output only the sound records, one of each class, in place of the annotated table
    #[arg(long, requires = "output")]
    clean: bool,

    /// Known only so that it can be refused with its reason.
    #[arg(long, hide = true)]
    shard: Option<Shard>,

    #[command(flatten)]
    solver: SudokuFlags,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    write: WriteFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl AuditCommand {
    pub(crate) fn run(self) -> Result<Exit> {
        self.refuse_what_cannot_work()?;
        let solve = self.solver.ask(Question::Unique)?;
        let inputs = Inputs::find(&self.input.files, FileRole::Input)?;
        let against = Inputs::find(&self.against, FileRole::Reference)?;
        let answers = Inputs::find(self.answers.as_slice(), FileRole::Reference)?;
        let output = self.write.file.output.as_deref();
        let report = output.map(|_| ("-".as_ref(), FileRole::Part));
        let read = inputs.roles().chain(against.roles()).chain(answers.roles());
        let run = Run::open(&self.run, read.chain([self.write.file.role()]).chain(report))?;
        let mut target =
            output.map(|path| Target::open(Some(path), &self.write.format)).transpose()?;

        let mut audit = DatasetAudit::default();
        audit.solve = solve.clone();
        let listed = if self.json { audit.max_findings } else { LISTED_IN_TEXT };
        audit.max_findings = self.max_findings.unwrap_or(listed);
        audit.clean_only = self.clean;
        audit.group_by = self.group_by;
        audit.minimal = self.minimal;
        audit.against = (!self.against.is_empty()).then(|| against.source(&self.input.read));
        audit.answers = self.answers();
        audit.by = self.by.clone().map(Labels::Column);
        audit.rate = self.rate.then(|| {
            let mut rate = Rate::default();
            rate.budget = solve.budget;
            rate.max_rating = self.max_rating;
            rate
        });

        let total_bytes = [inputs.total_bytes, against.total_bytes].into_iter().sum();
        let job = run.job(inputs.source(&self.input.read), total_bytes, Some(&solve));
        let job = job.with_shard(self.shard.unwrap_or_default());
        // An audit that is cut short has not passed.
        exit::owe(REPORT);
        let summary = audit.run(match &mut target {
            Some(target) => job.with_sink(run.sink(target)),
            None => job,
        })?;
        target.map_or(Ok(()), Target::commit)?;
        let findings = Exit::Findings.when(summary.has_findings());
        let exit = run.close_solving(&summary.solving)?.max(findings);
        exit.note();
        exit::settle(REPORT);
        self.print(&summary)?;
        Ok(exit)
    }

    fn refuse_what_cannot_work(&self) -> Result<()> {
        let read = self.input.files.iter().chain(&self.against).chain(&self.answers);
        if read.filter(|&path| path == "-").count() > 1 {
            bail!("standard input can be read only once");
        }
        if self.write.format.to.is_some() && self.write.file.output.is_none() {
            bail!("--to is the format of --output; for the report, use --json");
        }
        Ok(())
    }

    fn answers(&self) -> Option<Answers<'static>> {
        let mut options = AnswerOptions::default();
        options.column = self.answers_column.clone();
        options.id = self.join.clone();
        options.in_order = self.in_order;
        Some(match self.answers.as_ref()? {
            path if path == "-" => Answers::stream("<stdin>", std::io::stdin(), options),
            path => Answers::file(path, options),
        })
    }

    /// The report goes to standard output, unless the table has taken that.
    fn print(&self, summary: &AuditSummary) -> Result<()> {
        let report = match self.json {
            true => serde_json::to_string_pretty(summary)? + "\n",
            false => text::render(summary),
        };
        if self.write.file.output.as_ref().is_some_and(|path| path == "-") {
            report.lines().for_each(console::say);
            return Ok(());
        }
        Destination::open(None)?.commit_bytes(report.as_bytes())
    }
}
