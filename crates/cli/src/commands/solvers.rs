//! `sudex solvers`.

use anyhow::Result;
use clap::Args;
use comfy_table::{Table, presets};
use sudex::bench::{CoverFeature, SudokuFeature};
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
pub struct Solvers {
    #[command(flatten)]
    level: LevelFlag,
}

impl Solvers {
    pub fn run(self) -> Result<Exit> {
        let mut sudoku = table("Sudoku", SudokuFeature::ALL.iter().map(|it| it.name()));
        for engine in self.level.registry().engines() {
            let marks = SudokuFeature::ALL.iter().map(|it| mark(it.is_supported_by(engine)));
            sudoku.add_row([engine.name()].into_iter().chain(marks).chain([engine.about()]));
        }
        let mut exact_cover = table("Exact cover", CoverFeature::ALL.iter().map(|it| it.name()));
        for engine in cover::Registry::standard().engines() {
            let marks = CoverFeature::ALL.iter().map(|it| mark(it.is_supported_by(engine)));
            exact_cover.add_row([engine.name()].into_iter().chain(marks).chain([engine.about()]));
        }

        let levels: Vec<_> = Level::available().into_iter().map(Level::name).collect();
        let (level, levels) = (self.level.level().name(), levels.join(", "));
        let [sudoku, exact_cover] = [sudoku, exact_cover].map(drawn);
        let text =
            format!("{sudoku}\n\n{exact_cover}\n\nVector level: {level} (this CPU has {levels})\n");
        Destination::open(None)?.commit_bytes(text.as_bytes())?;
        Ok(Exit::Success)
    }
}

fn mark(supported: bool) -> &'static str {
    if supported { "yes" } else { "-" }
}

fn table<'a>(title: &'a str, features: impl IntoIterator<Item = &'a str>) -> Table {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header([title].into_iter().chain(features));
    table
}

fn drawn(mut table: Table) -> String {
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt()
}
