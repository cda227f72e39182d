//! Your own solver, cross-checked against the built-in ones and then raced with them.
//!
//! Run it with `cargo run --release --example own_solver -- FILE`, on a file of 9x9 puzzles.

use std::error::Error;
use std::io::{self, Write};
use std::ops::ControlFlow;

use sudex::bench::{Bench, Corpus};
use sudex::board::{Digits, Grid, Halt, Meter, Puzzle, Solver, Task, Visitor};
use sudex::check::CrossCheck;
use sudex::corpus::{ReadOptions, Reader};
use sudex::{Engine, Registry};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name a file of puzzles")?;
    let mut puzzles = Vec::new();
    for record in Reader::open(&path, &ReadOptions::default())?.records() {
        puzzles.push(record?.into_puzzle()?);
    }
    let registry = Registry::standard();
    let mine = Engine::new("mine", || FewestCandidates);
    let simd = registry.get("simd")?.clone();
    let dlx = registry.get("dlx")?.clone();

    let check = CrossCheck::new(mine.clone()).with_checkers([simd.clone(), dlx.clone()]);
    let disputes = check.solver().solve_batch(&puzzles, 0.., &Task::unique()).disputes.len();
    writeln!(io::stdout(), "{disputes} of {} answers disputed\n", puzzles.len())?;

    let run = Bench::new().run(&[mine, simd, dlx], &[Corpus::of(&path, puzzles)])?;
    Ok(write!(io::stdout(), "{}", run.report())?)
}

/// Always fills the cell with the fewest candidates.
struct FewestCandidates;

impl Solver for FewestCandidates {
    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        if puzzle.clash().is_none() {
            let _ = fill(&mut puzzle.givens().clone(), meter, visit)?;
        }
        Ok(())
    }
}

fn fill(
    grid: &mut Grid,
    meter: &mut Meter<'_>,
    visit: &mut Visitor<'_>,
) -> Result<ControlFlow<()>, Halt> {
    let Some((cell, candidates)) = tightest_cell(grid.cells()) else { return Ok(visit(grid)) };
    for digit in candidates.iter() {
        if candidates.len() > 1 {
            // Counts the guess, and lets a budget or the time cap end the search.
            meter.step()?;
        }
        grid.set(cell, digit);
        if fill(grid, meter, visit)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    grid.set(cell, 0);
    Ok(ControlFlow::Continue(()))
}

fn tightest_cell(cells: &[u8]) -> Option<(usize, Digits)> {
    let units = |cell: usize| [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3];
    let mut free = [Digits::all(9).bits(); 27];
    for (cell, &digit) in cells.iter().enumerate() {
        units(cell).into_iter().for_each(|unit| free[unit] &= !Digits::only(digit).bits());
    }
    let candidates = |cell| units(cell).into_iter().fold(!0, |bits, unit| bits & free[unit]);
    let blanks = (0..81).filter(|&cell| cells[cell] == 0);
    blanks.map(|cell| (cell, Digits::from_bits(candidates(cell)))).min_by_key(|(_, it)| it.len())
}
