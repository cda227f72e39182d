//! `sudex tile`.

mod boards;
mod drawing;
mod input;

use anyhow::{Result, bail};
use clap::{ArgGroup, Args};

use self::drawing::{Drawing, TileFormat};
use self::input::PuzzleFlags;
use super::cover::find::{self, Goal};
use super::cover::search;
use super::cover::task::{SEARCH_FLAGS, TaskFlags};
use crate::console;
use crate::exit::Exit;

const USAGE: &str = "\
sudex tile [OPTIONS] --pieces <SET|FILE> --board <SIZE|FILE>
       sudex tile [OPTIONS] <FILE>";

const EXAMPLES: &str = "\
Examples:
  sudex tile --pieces pentominoes --board 6x10 --distinct
  sudex tile --pieces pentominoes --board 6x10 --first
  sudex tile --pieces soma --board 3x3x3 --sample 4 -o soma.svg
  sudex tile --pieces dominoes --reuse --board 12x12
  sudex tile --pieces hexiamonds --board 6x6 --list --limit 3 --to jsonl

Pictures, parted by empty lines:
  ####      A piece has one mark, which is its name if no other has that letter.
  .#..      On a board, # is a cell, ? may stay empty, and a name places that piece.

Knuth's notation, for FILE:
  [0-4][0-9]              The board's cells: xy, xyz, or for triangles xy and xy'.
  10*Y 0[0-3] 11          Each piece: perhaps its copies, its name and its cells.";

/// Count or draw the ways to tile a board with pieces
///
/// Takes polyominoes, polycubes, polyiamonds and polyhexes. Prints the number of tilings, `N+` on
/// reaching the limit, or `unknown` (out of budget). Several boards get a line each.
#[derive(Args)]
#[command(override_usage = USAGE, after_help = EXAMPLES, group = ArgGroup::new("task"))]
#[command(mut_arg("budget", |it| it.help("Give up, as `unknown`, after this many search steps")))]
#[command(mut_arg("cross_check_budget", |it| it.help(
    "Steps that each checker may take on each part of the search, or `unlimited` [default: by difficulty]"
)))]
pub(crate) struct Tile {
    /// Print the exact-cover problem in Knuth's format
    #[arg(long, group = "task", conflicts_with_all = SEARCH_FLAGS)]
    #[arg(conflicts_with_all = ["budget", "summary", "distinct"])]
    dlx: bool,

    #[command(flatten)]
    task: TaskFlags,

    #[command(flatten)]
    puzzle: PuzzleFlags,

    /// Format of the solutions [default: by the extension of --output]
    #[arg(long, value_name = "FORMAT", help_heading = "Output")]
    to: Option<TileFormat>,
}

impl Tile {
    pub(crate) fn run(self) -> Result<Exit> {
        let task = &self.task;
        if task.seed.is_some() && !task.first && task.sample.is_none() {
            bail!("--seed needs --first or --sample: nothing else is random");
        }
        if self.to.is_some() && !task.prints_solutions() {
            bail!("--to needs --list, --first or --sample");
        }
        let by_name =
            || TileFormat::for_path(task.output.output.as_deref(), task.prints_solutions());
        let format = self.to.map_or_else(by_name, Ok)?;
        let outputs = task.open(self.puzzle.files())?;
        let puzzle = self.puzzle.read()?;
        let [board] = &puzzle.boards[..] else {
            if self.dlx || task.prints_solutions() || task.checkpoint.is_some() {
                bail!(
                    "{}: {} boards can only be counted, and without a checkpoint: give one board, or pick its cells as in --leave m3,d14",
                    puzzle.name,
                    puzzle.boards.len()
                );
            }
            return boards::run(task, &puzzle, outputs);
        };
        let tiling = puzzle.tiling(board).map_err(|error| puzzle.failure(error))?;
        if let Some(mismatch) = tiling.area_mismatch() {
            console::warning(format_args!("there is no tiling: {mismatch}"));
        }
        if self.dlx {
            outputs.destination.commit_bytes(tiling.problem().to_string().as_bytes())?;
            return Ok(Exit::Success);
        }
        let is_coloured = outputs.destination.wants_colour();
        let drawing = &mut Drawing::new(&puzzle, &tiling, format, is_coloured);
        if task.first {
            find::run(task, Goal::Any, drawing, outputs)
        } else {
            search::run(task, drawing, outputs)
        }
    }
}
