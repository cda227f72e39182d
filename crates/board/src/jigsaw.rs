//! Checking a jigsaw's region map.

use std::fmt::Display;

use crate::shape::{ShapeError, check_size};

/// The region of each cell, numbered in order of first appearance.
pub(crate) fn number_regions<L: PartialEq + Display>(
    labels: &[L],
) -> Result<Box<[u8]>, ShapeError> {
    let size = labels.len().isqrt();
    if size * size != labels.len() {
        return Err(ShapeError::RegionMapLength(labels.len()));
    }
    check_size(size)?;

    let first_cells: Vec<_> =
        (0..labels.len()).filter(|&cell| !labels[..cell].contains(&labels[cell])).collect();
    for label in first_cells.iter().map(|&cell| &labels[cell]) {
        let cells = labels.iter().filter(|&other| other == label).count();
        if cells != size {
            return Err(ShapeError::RegionSize { label: label.to_string(), cells, size });
        }
    }

    let mut regions = vec![None; labels.len()];
    for (region, &first) in first_cells.iter().enumerate() {
        let mut frontier = vec![first];
        while let Some(cell) = frontier.pop() {
            if regions[cell].is_none() && labels[cell] == labels[first] {
                regions[cell] = Some(region as u8);
                frontier.extend(neighbours(cell, size));
            }
        }
    }
    // A cell that no flood reached is cut off from the first cell of its region.
    let reached = |(region, label): (Option<u8>, &L)| {
        region.ok_or_else(|| ShapeError::RegionSplit(label.to_string()))
    };
    regions.into_iter().zip(labels).map(reached).collect()
}

fn neighbours(cell: usize, size: usize) -> impl Iterator<Item = usize> {
    let (row, column) = (cell / size, cell % size);
    let above = (row > 0).then(|| cell - size);
    let left = (column > 0).then(|| cell - 1);
    let right = (column + 1 < size).then_some(cell + 1);
    let below = (row + 1 < size).then_some(cell + size);
    [above, left, right, below].into_iter().flatten()
}
