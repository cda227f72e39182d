//! `sudex audit`.

mod json;
mod reference;
mod table;
mod text;

use std::iter::Fuse;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{Args, ValueHint};
use sudex::audit::{Audit, Examined};
use sudex::board::{Shape, Task};
use sudex::corpus::{Answers, Batch, Column, Encoder, Layout};
use sudex::difficulty::Grader;
use sudex::pipeline::{Block, Outlet, Shard};

use self::reference::Reference;
use self::table::Table;
use crate::answering::{Entries, Ledger, Plan, Row, SolverFlags};
use crate::console;
use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::{InputFlags, LevelFlag, RunFlags, WriteFlags};
use crate::stream::{Page, Stream};

const EXAMPLES: &str = "\
Examples:
  sudex audit train.csv
  sudex audit test.csv --against train.csv --json
  sudex audit train.csv -o annotated.csv
  sudex audit test.csv --against train.csv --clean -o clean.csv
  sudex audit test.csv --answers predictions.txt";

const LISTED_IN_TEXT: u64 = 10;
const LISTED_IN_JSON: u64 = 10_000;

/// Check a dataset for improper puzzles, wrong answers, duplicates and leaks
///
/// Prints a report in which each finding names its records, and exits with 1 if there are any.
/// Puzzles are equivalent if they have the same canonical form; see `sudex help canon`.
#[derive(Args)]
#[command(name = "audit", after_help = EXAMPLES)]
pub struct AuditCommand {
    /// Find the records that are equal or equivalent to one in this file; may be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    against: Vec<PathBuf>,

    /// Score this file's answers, one for each record in order, by puzzles and by cells
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    answers: Option<PathBuf>,

    /// Column or JSON member that holds those answers
    #[arg(long, value_name = "NAME|NUMBER", requires = "answers")]
    answers_column: Option<Column>,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,

    /// Findings of each kind to list; all are counted [default: 10, or 10000 in JSON]
    #[arg(long, value_name = "N")]
    max_findings: Option<u64>,

    /// Give --output only the records without findings, in place of the annotated table
    #[arg(long, requires = "output")]
    clean: bool,

    /// Known only so that it can be refused with its reason.
    #[arg(long, hide = true)]
    shard: Option<Shard>,

    #[command(flatten)]
    solver: SolverFlags,
    #[command(flatten)]
    level: LevelFlag,
    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    write: WriteFlags,
    #[command(flatten)]
    run: RunFlags,
}

/// What a worker learnt of a block. The records come along, because what is written of each
/// depends on all those before it.
#[derive(Default)]
struct Notes {
    entries: Entries,
    examined: Vec<Option<Examined>>,
    records: Option<(Batch, Encoder)>,
}

/// Everything that a report tells.
struct Results<'a> {
    report: &'a sudex::audit::Report,
    solver: &'a str,
    reference: Option<Reference>,
    /// If answers were scored, how many were left over.
    surplus_answers: Option<u64>,
}

impl AuditCommand {
    pub fn run(self) -> Result<Exit> {
        self.refuse_what_cannot_work()?;
        let table = Table::asked_for(&self.write, self.clean, self.answers.is_some())?;
        let plan = Plan::new(&self.solver, &self.level, Task::unique(), "solve".into())?;
        let mut ledger = Ledger::open(&plan, &self.run)?;
        let listed = if self.json { LISTED_IN_JSON } else { LISTED_IN_TEXT };
        let mut audit = Audit::new(self.max_findings.unwrap_or(listed));
        let reference = Reference::read(&self, &mut audit)?;

        let stream = Stream {
            input: &self.input,
            write: &self.write,
            run: &self.run,
            shard: Shard::WHOLE,
            default_format: table.default_format(),
            columns: &table.columns(),
        };
        let mut answers = None;
        let reading = stream.run(
            || worker(&plan),
            |Notes { entries, examined, records }, text| {
                ledger.post(entries)?;
                let Some((batch, encoder)) = records else { return Ok(()) };
                if answers.is_none() {
                    answers = self.open_answers(batch.layout())?;
                }
                for (record, examined) in batch.records().zip(&examined) {
                    let examined = examined.as_ref();
                    let standing = audit.enter(&record, examined);
                    let answer = answers.as_mut().map(|it| it.next().transpose()).transpose()?;
                    let mark = answer.and_then(|it| audit.score(&record, examined, it.as_ref()));
                    table.write(&encoder, text, &record, examined, &standing, mark);
                }
                Ok(())
            },
        );
        let finished = reading.is_ok();
        let exit = ledger.close(reading)?;
        if !finished {
            return Ok(exit);
        }

        if answers.is_none() {
            answers = self.open_answers(&Layout::for_shape(&Shape::CLASSIC))?;
        }
        let results = Results {
            report: audit.report(),
            solver: &self.solver.solver,
            reference,
            surplus_answers: answers.map(count_surplus).transpose()?,
        };
        self.print(&results)?;
        Ok(exit.max(Exit::Findings.when(results.has_findings())))
    }

    fn refuse_what_cannot_work(&self) -> Result<()> {
        if self.shard.is_some() {
            bail!("audit compares records with each other, so it cannot take a --shard");
        }
        if self.input.files.iter().chain(&self.against).filter(|&path| path == "-").count() > 1 {
            bail!("standard input can be read only once");
        }
        self.input.total_bytes()?;
        if let Some(path) = &self.answers {
            path.metadata().with_context(|| path.display().to_string())?;
        }
        Ok(())
    }

    fn open_answers(&self, puzzles: &Layout) -> Result<Option<Fuse<Answers>>> {
        let Some(path) = &self.answers else { return Ok(None) };
        Ok(Some(Answers::open(path, puzzles, self.answers_column.as_ref())?.fuse()))
    }

    /// The report goes to standard output, unless the table has taken that.
    fn print(&self, results: &Results<'_>) -> Result<()> {
        let report = if self.json { json::render(results)? } else { text::render(results) };
        if self.write.file.output.as_ref().is_some_and(|path| path == "-") {
            report.lines().for_each(console::say);
            return Ok(());
        }
        Destination::open(None)?.commit_bytes(report.as_bytes())
    }
}

impl Results<'_> {
    fn has_findings(&self) -> bool {
        !self.report.defects.is_empty()
            || self.reference.is_some_and(|reference| reference.invalid > 0)
            || self.surplus_answers > Some(0)
    }
}

/// The answers left when the records have run out. Empty lines there are no answers.
fn count_surplus(mut answers: Fuse<Answers>) -> Result<u64> {
    answers.try_fold(0, |count, answer| Ok(count + u64::from(!answer?.is_empty_line)))
}

fn worker(
    plan: &Plan,
) -> impl FnMut(&Block<'_, Encoder>, &mut Page<Notes>, &Outlet<'_, Page<Notes>>) {
    let (mut solver, mut grader) = (plan.check.solver(), Grader::new());
    move |block, page, outlet| {
        let (batch, task) = (block.batch(), plan.task.with_monitor(outlet));
        let checked = solver.solve_batch(batch.puzzles(), block.puzzle_ranks(), &task);
        let examine = |row: Row<'_>| Examined::of(&row.record, row.outcome?, &mut grader);
        page.notes.examined = Row::all(block.records(), &checked.outcomes).map(examine).collect();
        page.notes.entries.enter(plan, batch.records(), checked);
        page.notes.records = Some((batch.clone(), block.context().clone()));
    }
}
