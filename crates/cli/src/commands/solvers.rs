//! `sudex solvers`.

use anyhow::Result;
use clap::Args;
use comfy_table::{Table, presets};
use sudex::board::{BoxSize, Digits, Puzzle, Shape, Variant};
use sudex::cover::{self, Instance};
use sudex::simd::Level;

use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::LevelFlag;

const EXAMPLES: &str = "\
Examples:
  sudex solvers
  sudex solvers --vector-level scalar";

/// The smallest problem with each feature, in Knuth's format.
const COVER_FEATURES: [(&str, &str); 4] = [
    ("plain", "a\na\n"),
    ("secondary", "a | x\na x\n"),
    ("colours", "a | x\na x:red\n"),
    ("multiplicities", "2|a\na\na\n"),
];

/// List the solvers, what each supports, and the vector level in use
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Solvers {
    #[command(flatten)]
    level: LevelFlag,
}

impl Solvers {
    /// Each solver is asked about a sample of each kind, so the list cannot go out of date.
    pub fn run(self) -> Result<Exit> {
        let kinds = sudoku_kinds()?;
        let mut sudoku = table("Sudoku", kinds.iter().map(|(kind, _)| *kind));
        for engine in self.level.registry().engines() {
            let solver = engine.solver();
            let marks = kinds.iter().map(|(_, puzzle)| mark(solver.supports(puzzle)));
            sudoku.add_row([engine.name()].into_iter().chain(marks).chain([engine.about()]));
        }

        let samples =
            COVER_FEATURES.map(|(_, text)| Instance::read(text.as_bytes(), cover::Format::Dlx));
        let samples = samples.into_iter().collect::<Result<Vec<_>, _>>()?;
        let mut exact_cover = table("Exact cover", COVER_FEATURES.map(|(feature, _)| feature));
        for engine in cover::Registry::standard().engines() {
            let marks = samples.iter().map(|sample| mark(engine.solver(sample.problem()).is_ok()));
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

fn sudoku_kinds() -> Result<[(&'static str, Puzzle); 4]> {
    Ok([
        ("9x9", Puzzle::empty(Shape::CLASSIC)),
        ("4x4-25x25", Puzzle::empty(Shape::usual(16)?)),
        ("variants", Puzzle::empty(Shape::new(BoxSize::CLASSIC, Variant::Diagonal)?)),
        ("pencilmarks", Puzzle::with_pencilmarks(Shape::CLASSIC, &[Digits::all(9); 81])?),
    ])
}

fn mark(supported: bool) -> &'static str {
    if supported { "yes" } else { "-" }
}

fn table<'a>(title: &'a str, kinds: impl IntoIterator<Item = &'a str>) -> Table {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header([title].into_iter().chain(kinds));
    table
}

fn drawn(mut table: Table) -> String {
    for column in table.column_iter_mut() {
        column.set_padding((0, 2));
    }
    table.trim_fmt()
}
