//! Packs the twelve pentominoes into a box of 60 cells, and prints a tiling.
//!
//! ```text
//! cargo run --release --example pentominoes -- 5
//! cargo run --release --example pentominoes -- 6 --dlx > pentominoes-6x10.dlx
//! ```
#![allow(clippy::print_stdout)]

use std::collections::BTreeSet;
use std::error::Error;
use std::ops::ControlFlow;

use sudex::cover::{BuildError, Problem, Search};

const AREA: usize = 60;

/// Each piece, row by row.
const PIECES: [(char, &str); 12] = [
    ('F', ".## ##. .#."),
    ('I', "#####"),
    ('L', "#### #..."),
    ('N', "###. ..##"),
    ('P', "### ##."),
    ('T', "### .#. .#."),
    ('U', "#.# ###"),
    ('V', "#.. #.. ###"),
    ('W', "#.. ##. .##"),
    ('X', ".#. ### .#."),
    ('Y', "#### .#.."),
    ('Z', "##. .#. .##"),
];

/// Rows and columns of some cells.
type Cells = BTreeSet<(usize, usize)>;

/// The different ways to turn and flip a piece.
fn orientations(picture: &str) -> BTreeSet<Cells> {
    let rows = picture.split(' ').enumerate();
    let mut cells: Cells =
        rows.flat_map(|(r, row)| row.match_indices('#').map(move |(c, _)| (r, c))).collect();
    let mut seen = BTreeSet::new();
    // Transposing and turning upside down by turns passes through all eight symmetries.
    for _ in 0..4 {
        let transposed: Cells = cells.iter().map(|&(r, c)| (c, r)).collect();
        let bottom = transposed.last().map_or(0, |&(r, _)| r);
        cells = transposed.iter().map(|&(r, c)| (bottom - r, c)).collect();
        seen.extend([transposed, cells.clone()]);
    }
    seen
}

/// Every way to put a piece in the box.
fn placements(height: usize, width: usize) -> Vec<(char, Cells)> {
    let mut placements = Vec::new();
    for (piece, picture) in PIECES {
        for shape in orientations(picture) {
            for (top, left) in (0..AREA).map(|cell| (cell / width, cell % width)) {
                let cells: Cells = shape.iter().map(|&(r, c)| (top + r, left + c)).collect();
                if cells.iter().all(|&(r, c)| r < height && c < width) {
                    placements.push((piece, cells));
                }
            }
        }
    }
    placements
}

/// Every piece is used once and every cell is filled once. Option `i` is placement `i`.
fn packing(width: usize, placements: &[(char, Cells)]) -> Result<Problem, BuildError> {
    let name = |&(row, column): &(usize, usize)| format!("r{row}c{column}");
    let mut builder = Problem::builder();
    for (piece, _) in PIECES {
        builder.primary(piece.to_string())?;
    }
    for cell in 0..AREA {
        builder.primary(name(&(cell / width, cell % width)))?;
    }
    for (piece, cells) in placements {
        builder.option([piece.to_string()].into_iter().chain(cells.iter().map(name)))?;
    }
    Ok(builder.build())
}

fn main() -> Result<(), Box<dyn Error>> {
    let (flags, sizes): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|it| it == "--dlx");
    let height = sizes.first().map_or(Ok(6), |height| height.parse())?;
    if !AREA.is_multiple_of(height) {
        return Err(format!("the height must divide {AREA}").into());
    }
    let width = AREA / height;
    let placements = placements(height, width);
    let problem = packing(width, &placements)?;
    if !flags.is_empty() {
        print!("| the twelve pentominoes in a {height}x{width} box\n{problem}");
        return Ok(());
    }

    Search::new(&problem).with_limit(1).list(|solution| {
        let mut tiling = vec![vec![' '; width]; height];
        for (piece, cells) in solution.iter().map(|option| &placements[option.index()]) {
            cells.iter().for_each(|&(row, column)| tiling[row][column] = *piece);
        }
        tiling.iter().for_each(|row| println!("{}", String::from_iter(row)));
        ControlFlow::Continue(())
    })?;
    println!("{} tilings, with turned and flipped copies", Search::new(&problem).count()?.count);
    Ok(())
}
