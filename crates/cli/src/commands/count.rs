//! `sudex count`.

use std::ops::ControlFlow;

use anyhow::Result;
use clap::Args;
use sudex::board::{Ending, Task, Verdict};
use sudex::corpus::{Encoder, OutputFormat, Value};

use crate::answering::{Answering, Plan, Row};
use crate::exit::Exit;

/// A page of listed solutions is passed on at this size, so that memory stays bounded.
const LIST_PAGE_BYTES: usize = 1 << 18;

const EXAMPLES: &str = "\
Examples:
  sudex count puzzles.txt
  sudex count sparse.txt --limit 100 --cross-check
  echo 1............... | sudex count --list";

/// Count or list the solutions of puzzles
///
/// Prints a line for each record, in order: the number of solutions, `N+` on reaching the limit,
/// `unknown` (out of budget) or `invalid` (unreadable).
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Count {
    /// Stop at this many solutions of a puzzle
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    limit: u64,

    /// Print the solutions, with an empty line between records
    #[arg(long)]
    list: bool,

    #[command(flatten)]
    answering: Answering,
}

impl Count {
    pub fn run(self) -> Result<Exit> {
        let question =
            format!("count --limit {}{}", self.limit, if self.list { " --list" } else { "" });
        let plan = self.answering.plan(Task::count(self.limit), question)?;
        if self.list {
            self.list(&plan)
        } else {
            self.answering.answer_each(&plan, &["count", "exact"], write_count)
        }
    }

    /// A record's solutions are followed by its status where they are not the whole story.
    fn list(&self, plan: &Plan) -> Result<Exit> {
        let first_index = self.answering.shard.shard.part() - 1;
        self.answering.run(
            plan,
            &["record", "status", "solution"],
            |solver, block, page, outlet| {
                let (encoder, task) = (block.context(), plan.task.with_monitor(outlet));
                let mut ranks = block.puzzle_ranks();
                for (index, record) in block.records() {
                    if index > first_index && encoder.format() == OutputFormat::Line {
                        page.text.push(b'\n');
                    }
                    let number = Value::Number(index + 1);
                    let verdict = record.puzzle().ok().map(|puzzle| {
                        let rank = ranks.next().unwrap_or_default();
                        let checked = solver.list(puzzle, rank, &task, &mut |solution| {
                            let (status, solution) =
                                (Value::Text(Verdict::Solved.name()), Value::Grid(solution));
                            encoder.answer(
                                &mut page.text,
                                &record,
                                solution,
                                &[number, status, solution],
                            );
                            if page.text.len() < LIST_PAGE_BYTES {
                                return ControlFlow::Continue(());
                            }
                            outlet.send(std::mem::take(page))
                        });
                        page.notes.enter(plan, [record], checked);
                        checked.outcomes[0].verdict()
                    });
                    if let None | Some(Verdict::None | Verdict::Unknown) = verdict {
                        let status = Value::Text(verdict.map_or("invalid", Verdict::name));
                        encoder.answer(
                            &mut page.text,
                            &record,
                            status,
                            &[number, status, Value::Null],
                        );
                    }
                }
            },
        )
    }
}

fn write_count(row: &Row<'_>, encoder: &Encoder, out: &mut Vec<u8>) {
    let Some(outcome) = row.outcome.filter(|outcome| outcome.verdict() != Verdict::Unknown) else {
        return row.write(encoder, out, Value::Text(row.status()), &[Value::Null, Value::Null]);
    };
    let (count, exact) = (Value::Number(outcome.count), outcome.ending == Ending::Exhausted);
    if exact {
        row.write(encoder, out, count, &[count, Value::Bool(true)]);
    } else {
        row.write(
            encoder,
            out,
            Value::Text(&format!("{}+", outcome.count)),
            &[count, Value::Bool(false)],
        );
    }
}
