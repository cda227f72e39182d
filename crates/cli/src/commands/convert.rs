//! `sudex convert`.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::Result;
use clap::Args;
use sudex::convert::{self, Converted, Product};
use sudex::corpus::FileRole;
use sudex::draw::SheetFormat;
use sudex::job::Summary;
use sudex::logic::Rating;

use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags;
use crate::inputs::Inputs;
use crate::run::{JobFlags, Run};

const EXAMPLES: &str = "\
Examples:
  sudex convert train.csv -o train.parquet
  sudex convert puzzles.txt --clues 17..24 --rating 4.0..7.1
  sudex generate -n 12 --variant killer | sudex convert -o sheet.html";

/// Change the format of records, select some, or draw a sheet to print
///
/// Writes the records as they are, with no answers added. An output named .svg is a picture of the
/// puzzles, and one named .html is pages to print, with the solutions after the puzzles.
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Convert {
    /// Keep only puzzles with this many givens, or from A to B
    #[arg(long, value_name = "N|A..B", value_parser = flags::clues)]
    clues: Option<RangeInclusive<usize>>,

    /// Keep only puzzles with this rating, as `sudex rate` gives it, or one from A to B
    #[arg(long, value_name = "R|A..B", value_parser = flags::ratings)]
    rating: Option<RangeInclusive<Rating>>,

    #[command(flatten)]
    job: JobFlags,
}

impl Convert {
    pub(crate) fn run(mut self) -> Result<Exit> {
        let mut convert = convert::Convert::default();
        convert.clues = self.clues.take();
        convert.rating = self.rating.take();
        let write = &mut self.job.write;
        let path = write.file.output.clone().unwrap_or_default();
        let product = match write.format.to {
            None => Product::named_by(&path)?,
            to => Product::Records(to),
        };
        let (summary, run) = match product {
            Product::Records(format) => {
                write.format.to = format;
                self.job.run(None, |job| convert.run(job))?
            }
            Product::Sheet(format) => self.draw(&convert, &path, format)?,
        };
        run.close(&summary, &[(summary.own.kept, "kept"), (summary.own.dropped, "dropped")])
    }

    fn draw(
        &self,
        convert: &convert::Convert,
        path: &Path,
        format: SheetFormat,
    ) -> Result<(Summary<Converted>, Run<'_>)> {
        let inputs = Inputs::find(&self.job.input.files, FileRole::Input)?;
        let run = Run::open(&self.job.run, inputs.roles().chain([(path, FileRole::Report)]))?;
        let destination = Destination::open(Some(path))?;
        let job = run.job(inputs.source(&self.job.input.read), inputs.total_bytes, None);
        let (sheet, summary) = convert.draw(job.with_shard(self.job.shard.shard), format)?;
        destination.commit_bytes(sheet.as_bytes())?;
        Ok((summary, run))
    }
}
