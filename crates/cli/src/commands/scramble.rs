//! `sudex scramble`.

use std::ops::ControlFlow;

use anyhow::Result;
use clap::Args;
use sudex::corpus::{Encoder, OutputFormat, StoredSolution, Value};
use sudex::pipeline::{Block, Outlet};
use sudex::scramble;

use crate::console;
use crate::exit::Exit;
use crate::flags::{InputFlags, RunFlags, ShardFlag, WriteFlags};
use crate::stream::{Page, Stream};

const EXAMPLES: &str = "\
Examples:
  sudex scramble puzzles.txt --seed 1
  sudex scramble train.csv --copies 100 --seed 1 -o augmented.csv.gz
  sudex scramble x.txt --variant diagonal --copies 8";

/// A page that outgrows this many bytes is written in parts.
const LARGEST_PAGE: usize = 1 << 23;

/// Turn puzzles into random equivalent ones
///
/// Relabels the digits and moves rows and columns as the rules allow. In CSV and JSON Lines, a
/// stored solution is transformed to match and the other columns are kept. A record's copies depend
/// only on the seed and its place in the input.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Scramble {
    /// Puzzles to make of each record
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    copies: u64,

    /// Seed of the random choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    write: WriteFlags,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    shard: ShardFlag,
}

impl Scramble {
    pub fn run(self) -> Result<Exit> {
        let summary_file = self.run.open_summary()?;
        let Self { input, write, run, .. } = &self;
        let stream = Stream {
            input,
            write,
            run,
            shard: self.shard.shard,
            default_format: |_| OutputFormat::Line,
            columns: &["record", "copy"],
        };
        let worker = |block: &Block<'_, _>, page: &mut Page<_>, outlet: &Outlet<'_, _>| {
            let _run_ended = self.write_copies(block, page, outlet);
        };
        let mut unreadable = 0;
        let reading = stream.run(
            || worker,
            |more, _| {
                unreadable += more;
                Ok(())
            },
        )?;
        if unreadable > 0 {
            let solutions = console::counted(unreadable, "stored solution");
            console::warning(format_args!("left out {solutions} that could not be read"));
        }
        let copies = (reading.records - reading.invalid).saturating_mul(self.copies);
        reading.close(run, summary_file, &[(copies, "written")])
    }

    /// The page's notes count the stored solutions that were lost for not being grids.
    fn write_copies(
        &self,
        block: &Block<'_, Encoder>,
        page: &mut Page<u64>,
        outlet: &Outlet<'_, Page<u64>>,
    ) -> ControlFlow<()> {
        let encoder = block.context();
        for (index, record) in block.records() {
            let stored = encoder.format().is_structured().then(|| record.solution());
            page.notes +=
                u64::from(record.puzzle().is_ok() && stored == Some(StoredSolution::Malformed));
            let mut copies = record
                .puzzle()
                .map(|puzzle| (puzzle, scramble::transforms(puzzle.shape(), self.seed, index)));
            for copy in 1..=self.copies {
                let added = [Value::Number(index + 1), Value::Number(copy)];
                if let Ok((puzzle, transforms)) = &mut copies
                    && let Some(transform) = transforms.next()
                {
                    let solution = match &stored {
                        Some(StoredSolution::Grid(grid)) => Some(transform.grid(grid)),
                        _ => None,
                    };
                    let image = transform.puzzle(puzzle);
                    encoder.replaced(&mut page.text, &record, &image, solution.as_ref(), &added);
                } else {
                    encoder.answer(&mut page.text, &record, Value::Text("invalid"), &added);
                }
                if page.text.len() > LARGEST_PAGE {
                    outlet.send(std::mem::take(page))?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
