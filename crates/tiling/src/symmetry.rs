//! The symmetries of a puzzle, as what they do to its placements.

use std::collections::HashMap;

use rustc_hash::FxHashMap;
use sudex_cover::OptionId;

use crate::grid::{Cell, Motion, sum};
use crate::tiling::{Layout, Placement};

/// The placement that each one becomes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Symmetry(Vec<usize>);

/// The motions that map the board, and the set of pieces, to themselves. With the identity, which
/// is left out, they are a group.
pub(crate) fn of(layout: &Layout) -> Vec<Symmetry> {
    let numbers = layout.cell_numbers();
    let placements: FxHashMap<_, _> = layout.placements.iter().zip(0..).collect();
    let same_pieces = Some((0..layout.pieces.len()).collect());
    let mirrored_pieces = mirror_images(layout);
    let symmetry = |motion: Motion| {
        let pieces: &Vec<_> =
            if motion.is_mirror { &mirrored_pieces } else { &same_pieces }.as_ref()?;
        let cells = moved_cells(layout, &numbers, motion, pieces)?;
        let mut image = Placement { piece: 0, cells: Vec::new() };
        let images = layout.placements.iter().map(|placement| {
            image.piece = pieces[placement.piece];
            image.cells.clear();
            image.cells.extend(placement.cells.iter().map(|&cell| cells[cell as usize]));
            image.cells.sort_unstable();
            placements[&image]
        });
        Some(Symmetry(images.collect()))
    };
    let mut symmetries: Vec<_> = layout.grid.motions().into_iter().filter_map(symmetry).collect();
    // The identity sorts first. A board that is thin in some direction has it more than once.
    symmetries.sort_unstable();
    symmetries.dedup();
    symmetries.into_iter().skip(1).collect()
}

/// The piece that each becomes in a mirror; `None` if one has no counterpart with as many copies.
fn mirror_images(layout: &Layout) -> Option<Vec<usize>> {
    let mut alike: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, piece) in layout.pieces.iter().enumerate() {
        alike.entry((&piece.shapes, piece.copies)).or_default().push(index);
    }
    let mut images = vec![0; layout.pieces.len()];
    for own in alike.values() {
        let piece = &layout.pieces[own[0]];
        let shapes = piece.mirrored(layout.grid);
        let (_, others) = alike.iter().find(|(key, _)| **key == (&shapes, piece.copies))?;
        (others.len() == own.len()).then_some(())?;
        own.iter().zip(others).for_each(|(&piece, &image)| images[piece] = image);
    }
    Some(images)
}

/// The cell that each free one becomes, if the motion maps the board to itself.
fn moved_cells(
    layout: &Layout,
    numbers: &FxHashMap<Cell, u32>,
    motion: Motion,
    pieces: &[usize],
) -> Option<Vec<u32>> {
    let first = *layout.cells.iter().min()?;
    let first_moved = layout.cells.iter().map(|&cell| motion.apply(cell)).min()?;
    let shift = layout.grid.shift(first_moved, first)?;
    let moved = |cell: Cell| sum(motion.apply(cell), shift);
    let stays_placed = |(piece, cells): &(usize, Vec<Cell>)| {
        let mut cells: Vec<_> = cells.iter().map(|&cell| moved(cell)).collect();
        cells.sort_unstable();
        layout.placed.contains(&(pieces[*piece], cells))
    };
    layout.placed.iter().all(stays_placed).then_some(())?;
    let image = |(&cell, &is_optional)| {
        numbers
            .get(&moved(cell))
            .copied()
            .filter(|&it| layout.is_optional[it as usize] == is_optional)
    };
    layout.cells.iter().zip(&layout.is_optional).map(image).collect()
}

impl Symmetry {
    /// Whether it maps a solution, whose options ascend, to one that sorts before it.
    pub(crate) fn lessens(&self, solution: &[OptionId]) -> bool {
        let mut image: Vec<_> =
            solution.iter().map(|it| OptionId::new(self.0[it.index()])).collect();
        image.sort_unstable();
        *image < *solution
    }

    /// Its orbits of placements that do not overlap themselves. A tiling that it maps to itself is
    /// made of these.
    pub(crate) fn orbits(&self, layout: &Layout) -> Vec<Vec<usize>> {
        let orbit = |first: usize| {
            let next = |&placement: &usize| Some(self.0[placement]).filter(|&next| next != first);
            let orbit = std::iter::successors(Some(first), next);
            let is_apart = |other: usize| {
                let cells = &layout.placements[other].cells;
                layout.placements[first].cells.iter().all(|cell| cells.binary_search(cell).is_err())
            };
            orbit
                .clone()
                .skip(1)
                .all(|other| other > first && is_apart(other))
                .then(|| orbit.collect())
        };
        (0..self.0.len()).filter_map(orbit).collect()
    }
}
