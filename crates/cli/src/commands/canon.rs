//! `sudex canon`.

use anyhow::{Result, bail};
use clap::Args;
use sudex::canon::{self, Fingerprint, FirstSeen};
use sudex::corpus::{Encoder, OutputFormat, Value};
use sudex::pipeline::{Block, Outlet, Shard};

use crate::exit::Exit;
use crate::flags::{InputFlags, RunFlags, ShardFlag, WriteFlags};
use crate::stream::{Page, Stream};

const EXAMPLES: &str = "\
Examples:
  sudex canon puzzles.txt
  sudex canon train.csv -o with-forms.csv
  sudex canon --dedup train.csv more.csv -o distinct.csv";

/// Print canonical forms, or drop equivalent puzzles
///
/// Two puzzles have the same form exactly if relabelling the digits and moving rows and columns as
/// the rules allow turns one into the other. For classic 9x9 the form is the least such puzzle in
/// reading order, with blanks lowest. A puzzle need not be proper.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Canon {
    /// Print the first record of each class, whole, in place of the forms
    #[arg(long)]
    dedup: bool,

    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    write: WriteFlags,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    shard: ShardFlag,
}

/// For each record of a page, where its text ends, and its class unless it is damaged.
type Classes = Vec<(usize, Option<Fingerprint>)>;

impl Canon {
    pub fn run(self) -> Result<Exit> {
        let summary_file = self.run.open_summary()?;
        let Self { input, write, run, .. } = &self;
        let stream = Stream {
            input,
            write,
            run,
            shard: self.shard.shard,
            default_format: |_| OutputFormat::Line,
            columns: &["record", "canonical"],
        };
        if !self.dedup {
            return stream.run(|| write_forms, |(), _| Ok(()))?.close(run, summary_file, &[]);
        }
        if stream.shard != Shard::WHOLE {
            bail!("--dedup compares records with each other, so it cannot take a --shard");
        }
        let stream = Stream { default_format: OutputFormat::keeping, columns: &[], ..stream };
        let (mut seen, mut dropped) = (FirstSeen::new(), 0);
        let reading = stream.run(
            || write_records,
            |classes, text| {
                dropped += drop_repeats(classes, text, &mut seen);
                Ok(())
            },
        )?;
        let counts = [(reading.records - dropped, "kept"), (dropped, "dropped")];
        reading.close(run, summary_file, &counts)
    }
}

fn write_forms(block: &Block<'_, Encoder>, page: &mut Page<()>, _: &Outlet<'_, Page<()>>) {
    for (index, record) in block.records() {
        let form = record.puzzle().ok().map(canon::form);
        let form = form.as_ref().map(Value::Puzzle);
        let added = [Value::Number(index + 1), form.unwrap_or(Value::Null)];
        block.context().answer(
            &mut page.text,
            &record,
            form.unwrap_or(Value::Text("invalid")),
            &added,
        );
    }
}

fn write_records(
    block: &Block<'_, Encoder>,
    page: &mut Page<Classes>,
    _: &Outlet<'_, Page<Classes>>,
) {
    for record in block.batch().records() {
        block.context().record(&mut page.text, &record, &[]);
        let class = record.puzzle().ok().map(|puzzle| Fingerprint::of(&canon::form(puzzle)));
        page.notes.push((page.text.len(), class));
    }
}

/// Cuts the records of classes already seen out of a page, and counts them. Damaged records stay.
fn drop_repeats(classes: Classes, text: &mut Vec<u8>, seen: &mut FirstSeen<()>) -> u64 {
    let (mut start, mut kept_length, mut dropped) = (0, 0, 0);
    for (end, class) in classes {
        if class.is_some_and(|class| seen.meet(class, ()).is_some()) {
            dropped += 1;
        } else {
            text.copy_within(start..end, kept_length);
            kept_length += end - start;
        }
        start = end;
    }
    text.truncate(kept_length);
    dropped
}
