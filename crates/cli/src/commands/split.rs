//! `sudex split`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use sudex::corpus::{Column, FileRole};
use sudex::{GroupBy, Labels, split};

use crate::exit::Exit;
use crate::flags::{FormatFlags, InputFlags, RunFlags, one_of};
use crate::inputs::Inputs;
use crate::run::Run;
use crate::target::Target;

const EXAMPLES: &str = "\
Examples:
  sudex split all.csv --part train.csv=0.8 --part test.csv=0.2
  sudex split all.csv --part a.jsonl=8 --part b.jsonl=1 --part c.jsonl=1 --stratify source
  sudex split all.txt --part train.txt=90 --part test.txt=10 --group-by puzzle --seed 1";

/// Deal records into parts that share no puzzle and no solution
///
/// Every record goes to exactly one part, whole and in its order. Records with equivalent puzzles or
/// solutions stay together. If that leaves a part far from its share, nothing is written.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Split {
    /// A file to write and its share: fractions that add up to 1, or whole numbers; give two or more
    #[arg(long, value_name = "FILE=SHARE", required = true, value_parser = part)]
    part: Vec<(PathBuf, f64)>,

    /// Seed of the random choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Divide the records with each value in this column as the whole is divided
    #[arg(long, value_name = "COLUMN")]
    stratify: Option<Column>,

    /// What keeps records together: equivalent puzzles, equivalent solutions, the same grid as
    /// written, or with `auto` both puzzles and solutions
    #[arg(long, value_name = "WHAT", default_value_t, value_parser = one_of::<GroupBy>(GroupBy::NAMES.iter().copied()))]
    group_by: GroupBy,

    #[command(flatten)]
    input: InputFlags,
    #[command(flatten)]
    format: FormatFlags,
    #[command(flatten)]
    run: RunFlags,
}

fn part(text: &str) -> Result<(PathBuf, f64), &'static str> {
    let (path, share) = text.rsplit_once('=').unwrap_or_default();
    let share = share.trim_end_matches('%').parse().ok().filter(|_| !path.is_empty());
    Ok((path.into(), share.ok_or("expected a file and its share, such as train.csv=0.8")?))
}

impl Split {
    pub(crate) fn run(self) -> Result<Exit> {
        let mut split = split::Split::new(self.part.iter().map(|&(_, share)| share))?;
        split.seed = self.seed;
        split.group_by = self.group_by;
        split.stratify = self.stratify.clone().map(Labels::Column);

        let paths = || self.part.iter().map(|(path, _)| &**path);
        let mut inputs = Inputs::find(&self.input.files, FileRole::Reference)?;
        let run =
            Run::open(&self.run, inputs.roles().chain(paths().map(|it| (it, FileRole::Part))))?;
        let targets = paths().map(|path| Target::open(Some(path), &self.format));
        let mut targets = targets.collect::<Result<Vec<_>>>()?;
        inputs.copy_streams()?;

        let job = run.job(inputs.source(&self.input.read), inputs.total_bytes, None);
        let summary = split.run(job, targets.iter_mut().map(Target::sink).collect())?;
        targets.into_iter().try_for_each(Target::commit)?;

        let sizes = summary.own.parts.iter().copied().zip(paths().map(|path| path.display()));
        let labels: Vec<_> = sizes.map(|(size, path)| (size, format!("in {path}"))).collect();
        let counts: Vec<_> = labels.iter().map(|(size, label)| (*size, &**label)).collect();
        run.close(&summary, &counts)
    }
}
