//! Cutting units into segments: the cells that a row or column shares with a box or region.
//! In a 9x9 grid these are the triads.

use sudex_board::Shape;

#[derive(Debug)]
pub(crate) struct Segments {
    pub shape: Shape,
    /// The cells of each segment.
    pub cells: Vec<Vec<usize>>,
    /// Lists of segments that together make up a unit. A box is here twice, cut once by its rows
    /// and once by its columns. Diagonals and windows are not cut: each cell is a segment.
    pub units: Vec<Vec<usize>>,
}

impl Segments {
    pub(crate) fn of(shape: &Shape) -> Self {
        let size = shape.size();
        let units: Vec<Vec<usize>> =
            shape.units().map(|unit| unit.iter().map(|&cell| cell.into()).collect()).collect();
        let (lines, others) = units.split_at(2 * size);
        let (regions, extras) = others.split_at(size);

        let mut segments = Self { shape: shape.clone(), cells: Vec::new(), units: Vec::new() };
        for parallel_lines in lines.chunks(size) {
            let mut of_region = vec![Vec::new(); size];
            for line in parallel_lines {
                let mut of_line = Vec::new();
                for (region, of_region) in regions.iter().zip(&mut of_region) {
                    let shared: Vec<_> = line
                        .iter()
                        .copied()
                        .filter(|cell| region.binary_search(cell).is_ok())
                        .collect();
                    if !shared.is_empty() {
                        let segment = segments.add(shared);
                        of_line.push(segment);
                        of_region.push(segment);
                    }
                }
                segments.units.push(of_line);
            }
            segments.units.extend(of_region);
        }
        for extra in extras {
            let single_cells = extra.iter().map(|&cell| segments.add(vec![cell])).collect();
            segments.units.push(single_cells);
        }
        segments
    }

    fn add(&mut self, cells: Vec<usize>) -> usize {
        self.cells.push(cells);
        self.cells.len() - 1
    }
}
