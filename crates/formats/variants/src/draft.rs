//! A puzzle that is being read: what every notation has to say, in any order.

use std::fmt::Display;

use sudex_board::{
    BoxSize, Cells, Constraint, Digits, GlobalRule, Grid, MAX_CONSTRAINED_SIZE, MIN_SIZE, Puzzle,
    PuzzleError, Shape, ShapeError, Variant,
};

use crate::Error;

pub(crate) struct Draft {
    pub(crate) size: usize,
    /// The boxes or the jigsaw.
    shape: Shape,
    /// The region of each cell, if the regions are too loose to be those of a shape.
    loose_regions: Option<Vec<Option<usize>>>,
    candidates: Vec<Digits>,
    constraints: Vec<Constraint>,
    rules: Vec<GlobalRule>,
}

impl Draft {
    /// An empty grid with the usual boxes, or with none if its size is prime.
    pub(crate) fn new(size: usize) -> Result<Self, Error> {
        if size < MIN_SIZE {
            return Err(ShapeError::Size(size).into());
        } else if size > MAX_CONSTRAINED_SIZE {
            return Err(ShapeError::ConstrainedSize(size).into());
        }
        Ok(Self {
            size,
            shape: Shape::usual(size).or_else(|_| latin_square(size))?,
            loose_regions: None,
            candidates: vec![Digits::all(size); size * size],
            constraints: Vec::new(),
            rules: Vec::new(),
        })
    }

    pub(crate) fn set_boxes(&mut self, rows: usize, columns: usize) -> Result<(), Error> {
        let boxes = BoxSize::new(rows, columns)?;
        if boxes.size() != self.size {
            return Err(Error::syntax(format!(
                "{boxes} boxes do not fit a {0}x{0} grid",
                self.size
            )));
        }
        self.shape = Shape::new(boxes, Variant::Classic)?;
        Ok(())
    }

    /// Puts regions in place of the boxes. If any is in several pieces, or some cells have no label,
    /// they become groups on a Latin square.
    pub(crate) fn set_regions<L>(&mut self, labels: &[Option<L>]) -> Result<(), Error>
    where
        L: PartialEq + Display,
    {
        let regions = self.regions(labels)?;
        let are_regions = |boxes: &BoxSize| {
            let mut pairs = boxes.boxes().zip(&regions);
            regions.len() == self.size
                && pairs.all(|(it, region)| it.eq(region.iter().map(|&cell| usize::from(cell))))
        };
        let rows = BoxSize::new(1, self.size)?;
        if let Some(boxes) = BoxSize::all(self.size).chain([rows]).find(are_regions) {
            return self.set_boxes(boxes.rows(), boxes.columns());
        }
        let region_of = |cell| regions.iter().position(|region| region.contains(&cell));
        let numbers: Vec<_> = (0..labels.len() as u16).map(region_of).collect();
        let whole_map: Option<Vec<_>> = numbers.iter().copied().collect();
        match whole_map.and_then(|map| Shape::jigsaw(&map).ok()) {
            Some(jigsaw) => self.shape = jigsaw,
            None => {
                self.shape = latin_square(self.size)?;
                self.loose_regions = Some(numbers);
                regions.into_iter().for_each(|cells| self.add(Constraint::Distinct { cells }));
            }
        }
        Ok(())
    }

    /// The cells of each region, from a label for each cell.
    pub(crate) fn regions<L>(&self, labels: &[Option<L>]) -> Result<Vec<Cells>, Error>
    where
        L: PartialEq + Display,
    {
        let size = self.size;
        let mut regions = Vec::new();
        for (label, cells) in groups(labels) {
            match label {
                Some(label) if cells.len() != size => {
                    let label = label.to_string();
                    return Err(ShapeError::RegionSize { label, cells: cells.len(), size }.into());
                }
                Some(_) => regions.push(cells),
                None => {}
            }
        }
        Ok(regions)
    }

    /// The cell in this row and column, counted from 1, if the grid has it.
    pub(crate) fn cell(&self, row: usize, column: usize) -> Option<u16> {
        cell(self.size, row, column)
    }

    /// The cells from this one, by equal steps, to the edge.
    pub(crate) fn ray(&self, row: usize, column: usize, down: isize, right: isize) -> Cells {
        ray(self.size, row, column, down, right)
    }

    pub(crate) fn digit(&self, digit: u8) -> Result<u8, Error> {
        let is_digit = Digits::all(self.size).contains(digit);
        if is_digit { Ok(digit) } else { Err(Error::number(digit, "digit of this grid")) }
    }

    /// Leaves a cell only those of its candidates that are among `digits`.
    pub(crate) fn restrict(&mut self, cell: u16, digits: Digits) {
        let candidates = &mut self.candidates[usize::from(cell)];
        *candidates = Digits::from_bits(candidates.bits() & digits.bits());
    }

    /// Writes a given, unless it is 0.
    pub(crate) fn give(&mut self, cell: u16, digit: u8) -> Result<(), Error> {
        if digit != 0 {
            self.restrict(cell, Digits::only(self.digit(digit)?));
        }
        Ok(())
    }

    pub(crate) fn add(&mut self, constraint: Constraint) {
        self.constraints.push(constraint);
    }

    /// Adds a cage. A total of 0 is none, and a cell that is listed twice counts twice in the total.
    pub(crate) fn add_cage(&mut self, mut cells: Cells, total: u16) {
        cells.sort_unstable();
        let has_repeat = !cells.is_sorted_by(|a, b| a < b);
        if total != 0 && !has_repeat {
            return self.add(Constraint::Cage { cells, total });
        }
        if total != 0 {
            self.add_sum(&cells, total.into());
        }
        if cells.len() != 1 {
            self.add(Constraint::Distinct { cells });
        }
    }

    pub(crate) fn add_sum(&mut self, cells: &[u16], total: i32) {
        self.add(Constraint::Sum { terms: cells.iter().map(|&cell| (cell, 1)).collect(), total });
    }

    /// Adds a renban, on which a cell that the line comes back to counts once.
    pub(crate) fn add_renban(&mut self, line: &[u16]) {
        self.add(Constraint::Renban { cells: first_visits(line) });
    }

    /// Adds a region sum line. The regions must have been set.
    pub(crate) fn add_region_sum(&mut self, cells: Cells) -> Result<(), Error> {
        let Some(regions) = &self.loose_regions else {
            self.add(Constraint::RegionSum { cells });
            return Ok(());
        };
        let region = |cell: u16| regions[usize::from(cell)];
        if cells.iter().any(|&cell| region(cell).is_none()) {
            return Err(Error::syntax("a region sum line passes a cell that is in no region"));
        }
        let pieces: Vec<_> = cells.chunk_by(|&a, &b| region(a) == region(b)).collect();
        for [first, second] in pieces.array_windows() {
            let terms = first.iter().map(|&it| (it, 1)).chain(second.iter().map(|&it| (it, -1)));
            self.add(Constraint::Sum { terms: terms.collect(), total: 0 });
        }
        Ok(())
    }

    pub(crate) fn add_rule(&mut self, rule: GlobalRule) {
        if !self.rules.contains(&rule) {
            self.rules.push(rule);
        }
    }

    pub(crate) fn add_diagonals(&mut self) {
        self.add_rule(GlobalRule::FallingDiagonal);
        self.add_rule(GlobalRule::RisingDiagonal);
    }

    /// Makes room for this many more constraints.
    pub(crate) fn reserve(&mut self, count: usize) {
        self.constraints.reserve(count);
    }

    pub(crate) fn finish(mut self) -> Result<Puzzle, Error> {
        for rule in self.rules {
            if matches!(rule, GlobalRule::Windoku | GlobalRule::DisjointGroups) {
                BoxSize::usual(self.size)?;
            }
            let more = rule.constraints(self.size, &self.constraints);
            self.constraints.extend(more);
        }
        let shape = self.shape.with_constraints(self.constraints)?;
        let all = Digits::all(self.size);
        if self.candidates.iter().all(|&digits| digits == all) {
            return Ok(Puzzle::empty(shape));
        } else if self.candidates.iter().any(|&digits| digits != all && digits.len() != 1) {
            return Ok(Puzzle::with_pencilmarks(shape, &self.candidates)?);
        }
        let given = |&digits: &Digits| digits.iter().next().filter(|_| digits != all).unwrap_or(0);
        let givens: Vec<_> = self.candidates.iter().map(given).collect();
        Ok(Puzzle::new(shape, Grid::new(&givens).map_err(PuzzleError::from)?)?)
    }
}

fn cell(size: usize, row: usize, column: usize) -> Option<u16> {
    let is_inside = (1..=size).contains(&row) && (1..=size).contains(&column);
    is_inside.then(|| ((row - 1) * size + column - 1) as u16)
}

pub(crate) fn ray(size: usize, row: usize, column: usize, down: isize, right: isize) -> Cells {
    let at = |line: usize, step: isize, count| line.checked_add_signed(step * count);
    (0..).map_while(|i| cell(size, at(row, down, i)?, at(column, right, i)?)).collect()
}

fn latin_square(size: usize) -> Result<Shape, ShapeError> {
    Shape::new(BoxSize::new(1, size)?, Variant::Classic)
}

/// Each label of a map with its cells, in order of first appearance.
pub(crate) fn groups<L: PartialEq>(labels: &[L]) -> Vec<(&L, Cells)> {
    let mut groups: Vec<(&L, Cells)> = Vec::new();
    for (cell, label) in (0..).zip(labels) {
        match groups.iter_mut().rfind(|(known, _)| *known == label) {
            Some((_, cells)) => cells.push(cell),
            None => groups.push((label, Cells::from_slice(&[cell]))),
        }
    }
    groups
}

/// The cells of a line in their order, each once.
pub(crate) fn first_visits(line: &[u16]) -> Cells {
    let mut cells = Cells::new();
    for cell in line {
        if !cells.contains(cell) {
            cells.push(*cell);
        }
    }
    cells
}
