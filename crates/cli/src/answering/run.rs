//! The flags and the run that `solve` and `count` have in common.

use anyhow::Result;
use clap::Args;
use sudex::board::Task;
use sudex::check::CheckedSolver;
use sudex::corpus::{Encoder, OutputFormat};
use sudex::pipeline::{Block, Outlet};

use super::{Entries, Ledger, Plan, Row, SolverFlags};
use crate::exit::Exit;
use crate::flags::{InputFlags, LevelFlag, RunFlags, ShardFlag, WriteFlags};
use crate::stream::{Page, Stream};

/// The flags of a command that answers each record.
#[derive(Args)]
pub struct Answering {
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
    #[command(flatten)]
    pub shard: ShardFlag,
}

impl Answering {
    pub fn plan(&self, task: Task<'static>, question: String) -> Result<Plan> {
        Plan::new(&self.solver, &self.level, task, question)
    }

    /// Solves block by block, and has `write` put each answer under the command's `own_columns`.
    pub fn answer_each(
        &self,
        plan: &Plan,
        own_columns: &[&'static str],
        write: impl Fn(&Row<'_>, &Encoder, &mut Vec<u8>) + Sync,
    ) -> Result<Exit> {
        self.run(plan, &Row::columns(own_columns), |solver, block, page, outlet| {
            let task = plan.task.with_monitor(outlet);
            let checked = solver.solve_batch(block.batch().puzzles(), block.puzzle_ranks(), &task);
            page.notes.enter(plan, block.batch().records(), checked);
            for row in Row::all(block.records(), &checked.outcomes) {
                write(&row, block.context(), &mut page.text);
            }
        })
    }

    /// Has `work` fill the page of each block, and closes with the summary.
    pub fn run(
        &self,
        plan: &Plan,
        columns: &[&str],
        work: impl Fn(
            &mut CheckedSolver<'_>,
            &Block<'_, Encoder>,
            &mut Page<Entries>,
            &Outlet<'_, Page<Entries>>,
        ) + Sync,
    ) -> Result<Exit> {
        let Self { input, write, run, shard, .. } = self;
        let stream = Stream {
            input,
            write,
            run,
            shard: shard.shard,
            default_format: |_| OutputFormat::Line,
            columns,
        };
        let make_worker = || {
            let (mut solver, work) = (plan.check.solver(), &work);
            move |block: &Block<'_, Encoder>,
                  page: &mut Page<Entries>,
                  outlet: &Outlet<'_, Page<Entries>>| {
                work(&mut solver, block, page, outlet);
            }
        };
        let mut ledger = Ledger::open(plan, run)?;
        let reading = stream.run(make_worker, |entries, _| ledger.post(entries));
        ledger.close(reading)
    }
}
