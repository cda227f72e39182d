//! A puzzle made ready to solve: every way to place each piece.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sudex_cover::{Bounds, OptionId, Problem};

use crate::board::Need;
use crate::grid::{Cell, sum};
use crate::pieces::Piece;
use crate::symmetry::{self, Symmetry};
use crate::{Board, Grid, MAX_ENTRIES, PieceRules, Pieces, Solution, TilingError, statement};

/// Some pieces on a board, as an exact-cover problem with an option for each placement.
#[derive(Clone, Debug)]
pub struct Tiling {
    pub(crate) layout: Layout,
    problem: Problem,
    /// Those by which tilings count as the same, but for the identity.
    pub(crate) symmetries: Vec<Symmetry>,
    mismatch: Option<AreaMismatch>,
}

/// A puzzle with its pieces and its cells numbered.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub grid: Grid,
    /// With the copies that are left to place, which may be none.
    pub pieces: Vec<Piece>,
    /// The cells that are not covered beforehand, in the order of a sweep along the board.
    pub cells: Vec<Cell>,
    pub is_optional: Vec<bool>,
    /// The pieces that are placed beforehand, with their cells ascending.
    pub placed: Vec<(usize, Vec<Cell>)>,
    pub placements: Vec<Placement>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Placement {
    pub piece: usize,
    /// Ascending.
    pub cells: Vec<u32>,
}

/// Why the areas alone show that there is no tiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AreaMismatch {
    /// The pieces have too few cells.
    #[error("the pieces have an area of {pieces} cells, and the board needs {board}")]
    TooSmall {
        /// The most that the pieces cover.
        pieces: u64,
        /// The cells that must be covered.
        board: u64,
    },
    /// They have too many.
    #[error("the pieces have an area of {pieces} cells, and the board has only {board}")]
    TooLarge {
        /// The least that the pieces cover.
        pieces: u64,
        /// The cells that may be covered.
        board: u64,
    },
    /// Their area goes in steps that pass the board's by.
    #[error("the area of the pieces goes in steps of {step} cells, which miss the board's {board}")]
    Indivisible {
        /// What divides the area of every piece that there is a choice about.
        step: u64,
        /// The cells that must be covered.
        board: u64,
    },
}

impl Tiling {
    /// Places the pieces in every way. If their [area](Self::area_mismatch) cannot be the board's,
    /// the problem has no options.
    pub fn new(pieces: &Pieces, board: &Board, rules: PieceRules) -> Result<Self, TilingError> {
        let grid = match (pieces.grid, board.grid) {
            (Grid::Squares, Grid::Cubes) | (Grid::Cubes, Grid::Squares) => Grid::Cubes,
            (own, other) if own != other => return Err(TilingError::OtherGrid(own, other)),
            (grid, _) => grid,
        };
        if grid == Grid::Cubes && rules.one_sided {
            return Err(TilingError::OneSidedSolid);
        }
        let mut pieces = pieces.under(rules, grid);
        let placed = place_beforehand(&mut pieces, board, grid)?;
        let free = board.cells.iter().filter(|(_, need)| !matches!(need, Need::Placed(_)));
        let cells = in_sweep_order(free.map(|(&cell, _)| cell).collect(), grid);
        let is_optional = cells.iter().map(|cell| board.cells[cell] == Need::Optional).collect();
        let mut layout =
            Layout { grid, pieces, cells, is_optional, placed, placements: Vec::new() };
        let mismatch = layout.area_mismatch();
        if mismatch.is_none() {
            layout.placements = layout.all_placements()?;
        }
        let alone: Vec<_> = (0..layout.placements.len()).map(|placement| vec![placement]).collect();
        let problem = statement::problem(&layout, &alone)?;
        Ok(Self { layout, problem, symmetries: Vec::new(), mismatch })
    }

    /// Has [`count`](Self::count) and [`list`](Self::list) take as one those tilings that a rotation
    /// or reflection of the board makes of each other, if it also maps the set of pieces to itself.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self { symmetries: symmetry::of(&self.layout), ..self }
    }

    /// The problem whose solutions are all the tilings. Its items are the cells, named by their
    /// coordinates, and the pieces, as far as their copies need counting.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// What is wrong, if the areas alone show that there is no tiling.
    pub fn area_mismatch(&self) -> Option<AreaMismatch> {
        self.mismatch
    }

    /// The tiling that a solution of the [problem](Self::problem) stands for.
    pub fn solution(&self, options: &[OptionId]) -> Solution {
        let Layout { grid, pieces, cells, placed, placements, .. } = &self.layout;
        let chosen = options.iter().map(|option| {
            let placement = &placements[option.index()];
            (placement.piece, placement.cells.iter().map(|&cell| cells[cell as usize]).collect())
        });
        Solution::new(*grid, pieces, placed.iter().cloned().chain(chosen).collect(), cells)
    }
}

impl Layout {
    pub(crate) fn cell_numbers(&self) -> FxHashMap<Cell, u32> {
        self.cells.iter().copied().zip(0..).collect()
    }

    /// The least and the most that the pieces cover together.
    pub(crate) fn areas(&self) -> [u64; 2] {
        self.pieces.iter().fold([0, 0], |[least, most]: [u64; 2], piece| {
            let [smallest, largest] = piece.areas();
            let Bounds { lower, upper } = piece.copies;
            [least + smallest * u64::from(lower), most + largest * u64::from(upper)]
        })
    }

    fn area_mismatch(&self) -> Option<AreaMismatch> {
        let [least, most] = self.areas();
        let room = self.cells.len() as u64;
        let needed = self.is_optional.iter().filter(|&&is_optional| !is_optional).count() as u64;
        let is_fixed =
            |it: &&Piece| it.copies.lower == it.copies.upper && it.areas()[0] == it.areas()[1];
        let free_shapes = self.pieces.iter().filter(|it| !is_fixed(it)).flat_map(|it| &it.shapes);
        let step = free_shapes.map(|shape| shape.len() as u64).fold(0, gcd).max(1);
        if most < needed {
            Some(AreaMismatch::TooSmall { pieces: most, board: needed })
        } else if least > room {
            Some(AreaMismatch::TooLarge { pieces: least, board: room })
        } else if least + needed.saturating_sub(least).next_multiple_of(step) > room {
            Some(AreaMismatch::Indivisible { step, board: needed })
        } else {
            None
        }
    }

    fn all_placements(&self) -> Result<Vec<Placement>, TilingError> {
        let pieces = self.pieces.iter().enumerate().filter(|(_, piece)| piece.copies.upper > 0);
        let shapes =
            pieces.flat_map(|(index, piece)| piece.shapes.iter().map(move |it| (index, it)));
        let per_cell: u64 = shapes.clone().map(|(_, shape)| shape.len() as u64).sum();
        let entries = per_cell * self.cells.len() as u64;
        if entries > MAX_ENTRIES {
            return Err(TilingError::TooLarge(entries));
        }
        let numbers = self.cell_numbers();
        let mut placements = Vec::new();
        let mut cells = Vec::new();
        for (piece, shape) in shapes {
            for shift in self.cells.iter().filter_map(|&cell| self.grid.shift(shape[0], cell)) {
                cells.clear();
                cells.extend(shape.iter().map_while(|&cell| numbers.get(&sum(cell, shift))));
                if cells.len() == shape.len() {
                    cells.sort_unstable();
                    placements.push(Placement { piece, cells: cells.clone() });
                }
            }
        }
        Ok(placements)
    }
}

/// Finds the pieces that the board's marks stand for, and takes a copy from each.
fn place_beforehand(
    pieces: &mut [Piece],
    board: &Board,
    grid: Grid,
) -> Result<Vec<(usize, Vec<Cell>)>, TilingError> {
    let mut marked: BTreeMap<char, Vec<Cell>> = BTreeMap::new();
    for (&cell, need) in &board.cells {
        if let &Need::Placed(mark) = need {
            marked.entry(mark).or_default().push(cell);
        }
    }
    let place = |(mark, cells): (char, Vec<Cell>)| {
        let index = pieces.iter().position(|piece| piece.name.chars().eq([mark]));
        let index = index.ok_or(TilingError::UnknownPiece(mark))?;
        let Piece { shapes, copies, .. } = &mut pieces[index];
        if !shapes.contains(&grid.shape(cells.iter().copied())) {
            return Err(TilingError::Misplaced(mark));
        }
        *copies = Bounds { lower: copies.lower.saturating_sub(1), upper: copies.upper - 1 };
        Ok((index, cells))
    };
    marked.into_iter().map(place).collect()
}

/// Sorts cells so that the front between those before and those after is short. A search that
/// covers them in order then soon comes to any hole that it has left.
fn in_sweep_order(mut cells: Vec<Cell>, grid: Grid) -> Vec<Cell> {
    let widest_strip = |axis: &usize| {
        let mut strips: Vec<_> = cells.iter().map(|&cell| grid.strip(cell, *axis)).collect();
        strips.sort_unstable();
        strips.chunk_by(i32::eq).map(<[_]>::len).max()
    };
    let mut axes = [0, 1, 2];
    axes.sort_by_cached_key(widest_strip);
    cells.sort_by_key(|&cell| (grid.strip(cell, axes[0]), cell[axes[1]], cell[axes[2]]));
    cells
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
