//! `sudex solve`.

use anyhow::Result;
use clap::Args;
use sudex::board::{Task, Verdict};
use sudex::corpus::{Encoder, Value};

use crate::answering::{Answering, Row};
use crate::exit::Exit;

const EXAMPLES: &str = "\
Examples:
  sudex solve puzzles.txt
  sudex solve train.csv.gz --cross-check -o solved.csv
  sudex solve 16x16.txt --first --to grid
  sudex solve huge.txt --shard 2/8 --summary part2.json -o part2.jsonl.zst";

/// Solve puzzles, and prove each solution unique
///
/// Prints a line for each record, in order: the solution if there is exactly one, and otherwise
/// `multiple`, `none`, `unknown` (out of budget) or `invalid` (unreadable). Every solution printed
/// has passed the rules check.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Solve {
    /// Print any solution, and skip the uniqueness proof
    #[arg(long)]
    first: bool,

    #[command(flatten)]
    answering: Answering,
}

impl Solve {
    pub fn run(self) -> Result<Exit> {
        let (task, question) =
            if self.first { (Task::first(), "solve --first") } else { (Task::unique(), "solve") };
        let plan = self.answering.plan(task, question.into())?;
        self.answering.answer_each(&plan, &["solution"], write_solution)
    }
}

fn write_solution(row: &Row<'_>, encoder: &Encoder, out: &mut Vec<u8>) {
    let solved = row
        .outcome
        .filter(|outcome| matches!(outcome.verdict(), Verdict::Unique | Verdict::Solved));
    match solved.and_then(|outcome| outcome.solution.as_ref()) {
        Some(solution) => row.write(encoder, out, Value::Grid(solution), &[Value::Grid(solution)]),
        None => row.write(encoder, out, Value::Text(row.status()), &[Value::Null]),
    }
}
