//! The search: depth first, with sixteen nodes in hand at a time.

use std::ops::ControlFlow;

use fearless_simd::{Level, Simd, dispatch};
use sudex_board::{Grid, Halt, Meter, Puzzle, Visitor};

use crate::choose::Chooser;
use crate::compile::Compiler;
use crate::derive;
use crate::lanes::{self, LANES};
use crate::nodes::Nodes;

/// A search goes in runs, the first of this many guesses and each of the others so many times longer.
/// The first guesses of a run are made blind to most of what it will learn, and matter most, so the
/// next starts again from the root. Rules that take a while to derive wait for a later run.
const FIRST_RUN: u64 = 80;
const RUN_GROWTH: u64 = 4;

#[derive(Debug, Default)]
pub(crate) struct Search {
    compiler: Compiler,
    chooser: Chooser,
    nodes: Nodes,
    /// The cell of the last guess in each lane.
    guessed: [u8; LANES],
    /// The nodes that wait for a lane: the candidates of one after another, and their last guesses.
    stack: Vec<u16>,
    stacked_guesses: Vec<u8>,
}

impl Search {
    pub(crate) fn run(
        &mut self,
        level: Level,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        self.compiler.compile(puzzle);
        if self.compiler.model.is_impossible {
            return Ok(());
        }
        derive::add_innies(&mut self.compiler.model, &self.compiler.equations);
        self.chooser.forget();
        self.restart();
        dispatch!(level, simd => self.explore(simd, meter, visit))
    }

    #[inline(always)]
    fn explore<S: Simd>(
        &mut self,
        simd: S,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let mut has_solution = false;
        let mut guesses = 0;
        let mut runs = 0;
        let mut end_of_run = FIRST_RUN;
        while self.fill_lanes() {
            let swept = self.nodes.sweep(simd, &self.compiler.model);
            for lane in lanes::each(swept.failed) {
                self.chooser.blame(
                    &self.compiler.model,
                    self.nodes.culprits[lane],
                    self.guessed[lane],
                );
            }
            for lane in lanes::each(swept.solved) {
                has_solution = true;
                if self.show(lane, visit).is_break() {
                    return Ok(());
                }
            }
            for lane in lanes::each(swept.stalled) {
                meter.step()?;
                self.guess(lane);
                guesses += 1;
            }
            if guesses >= end_of_run {
                runs += 1;
                end_of_run = end_of_run.saturating_mul(RUN_GROWTH);
                self.strengthen(runs);
                // Starting again would show a solution twice.
                if !has_solution {
                    self.restart();
                }
            }
        }
        Ok(())
    }

    /// Adds the rules that are worth deriving after this many runs.
    fn strengthen(&mut self, runs: u32) {
        let Compiler { model, equations, .. } = &mut self.compiler;
        match runs {
            1 => derive::add_wider_sums(model, equations),
            3 => derive::add_merged_sums(model, equations),
            _ => return,
        }
        derive::add_shadows(model);
        self.nodes.reconsider();
    }

    /// Leaves only the root to be searched.
    fn restart(&mut self) {
        self.nodes.busy = 0;
        self.stack.clone_from(&self.compiler.root);
        self.stacked_guesses.clear();
        self.stacked_guesses.push(0);
    }

    /// Gives waiting nodes to the idle lanes, and says whether there is anything left to do.
    fn fill_lanes(&mut self) -> bool {
        for lane in lanes::each(!self.nodes.busy) {
            let Some(guessed) = self.stacked_guesses.pop() else { break };
            let start = self.stack.len() - self.compiler.model.cell_count();
            self.nodes.load(lane, &self.stack[start..]);
            self.stack.truncate(start);
            self.guessed[lane] = guessed;
        }
        self.nodes.busy != 0
    }

    /// Splits the node in a lane in two, one of which waits.
    #[inline(always)]
    fn guess(&mut self, lane: usize) {
        let model = &self.compiler.model;
        let start = self.stack.len();
        self.stack.extend(self.nodes.node(lane, model.cell_count()));
        let node = &mut self.stack[start..];
        let (cell, digits) = self.chooser.choose(model, node);
        node[usize::from(cell)] &= !digits;
        self.stacked_guesses.push(cell);
        self.nodes.guess(lane, cell, digits);
        self.guessed[lane] = cell;
    }

    fn show(&self, lane: usize, visit: &mut Visitor<'_>) -> ControlFlow<()> {
        let cell_count = self.compiler.model.cell_count();
        let mut cells = [0; 256];
        for (cell, digit) in cells.iter_mut().zip(self.nodes.node(lane, cell_count)) {
            *cell = digit.trailing_zeros() as u8 + 1;
        }
        visit(&Grid::new(&cells[..cell_count]).expect("candidates are digits of the grid"))
    }
}
