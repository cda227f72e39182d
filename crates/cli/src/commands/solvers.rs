//! `sudex solvers`.

use anyhow::Result;
use clap::Args;
use comfy_table::{Table, presets};
use sudex::bench::{cover_features, sudoku_features};
use sudex::cover;
use sudex::simd::Level;

use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::LevelFlag;

/// Levels differ between CPUs, so the example names one that this CPU has.
fn examples() -> String {
    let lowest = Level::available().pop().unwrap_or_default();
    format!("Examples:\n  sudex solvers\n  sudex solvers --vector-level {lowest}")
}

/// List the solvers, what each supports, and the vector level in use
#[derive(Args)]
#[command(after_help = examples())]
pub(crate) struct Solvers {
    #[command(flatten)]
    level: LevelFlag,
}

impl Solvers {
    pub(crate) fn run(self) -> Result<Exit> {
        let sudoku = self.level.registry();
        let cover = cover::Registry::standard();
        let sudoku = sudoku.engines().iter().map(|it| (it.name(), sudoku_features(it), it.about()));
        let cover = cover.engines().iter().map(|it| (it.name(), cover_features(it), it.about()));
        let sudoku = table("Sudoku", sudoku);
        let cover = table("Exact cover", cover);
        let levels: Vec<_> = Level::available().into_iter().map(Level::name).collect();
        let level = self.level.level().name();
        let levels = levels.join(", ");
        let text =
            format!("{sudoku}\n\n{cover}\n\nVector level: {level} (this CPU has {levels})\n");
        Destination::open(None)?.commit_bytes(text.as_bytes())?;
        Ok(Exit::Success)
    }
}

/// A solver's name, whether it has each feature, and its description.
type Row<'a> = (&'a str, Vec<(&'a str, bool)>, &'a str);

fn table<'a>(title: &'a str, rows: impl Iterator<Item = Row<'a>>) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING);
    for (name, features, about) in rows {
        table.set_header([title].into_iter().chain(features.iter().map(|&(feature, _)| feature)));
        let marks =
            features.iter().map(|&(_, is_supported)| if is_supported { "yes" } else { "-" });
        table.add_row([name].into_iter().chain(marks).chain([about]));
    }
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt()
}
