//! A puzzle as variables and exactly-one constraints.
//!
//! There is a variable for each candidate that no given rules out. Another says that a digit is
//! somewhere in a *run*: neighbouring cells of one line and one box. Lines and boxes are stated
//! over runs, so that locked candidates follow without a conflict.

use sudex_board::{Digits, Grid, Puzzle};
use sudex_clauses::Literal;

use crate::constraints::{Formula, add_exactly_one};

#[derive(Debug, Default)]
pub(crate) struct Encoding {
    /// The candidates of each cell, and the variable of the lowest. Those of the others follow.
    cells: Vec<(Digits, usize)>,
    /// The digits that the givens of each unit leave to be placed.
    missing: Vec<Digits>,
    /// The literals of the constraint being written.
    literals: Vec<Literal>,
}

impl Encoding {
    /// Writes a formula whose models are the solutions, one to one. Returns the number of
    /// candidates, whose variables come first.
    pub(crate) fn encode(&mut self, puzzle: &Puzzle, formula: &mut Formula) -> usize {
        formula.clear();
        formula.is_refuted = puzzle.clash().is_some();
        self.encode_cells(puzzle, formula);
        let candidates = formula.trail.variables();

        let size = puzzle.shape().size();
        let units: Vec<_> = puzzle.shape().units().collect();
        let mut box_of = vec![0; size * size];
        for (number, cells) in units[2 * size..3 * size].iter().enumerate() {
            cells.iter().for_each(|&cell| box_of[usize::from(cell)] = number);
        }
        for first_line in [0, size] {
            self.encode_lines(first_line, &units[first_line..][..size], &box_of, formula);
        }
        for (unit, cells) in units.iter().enumerate().skip(3 * size) {
            for digit in self.missing[unit].iter() {
                self.gather(cells, digit);
                add_exactly_one(formula, &self.literals);
            }
        }
        candidates
    }

    /// Each empty cell has one of its candidates.
    fn encode_cells(&mut self, puzzle: &Puzzle, formula: &mut Formula) {
        let givens = puzzle.givens().cells();
        let all = Digits::all(puzzle.shape().size()).bits();
        self.cells.clear();
        self.cells.extend((0..givens.len()).map(|cell| (puzzle.candidates(cell), 0)));
        self.missing.clear();
        for unit in puzzle.shape().units() {
            let given: Digits = unit.iter().map(|&cell| givens[usize::from(cell)]).collect();
            self.missing.push(Digits::from_bits(all & !given.bits()));
            for &cell in unit {
                let (digits, _) = &mut self.cells[usize::from(cell)];
                *digits = Digits::from_bits(digits.bits() & !given.bits());
            }
        }
        for ((digits, first), _) in self.cells.iter_mut().zip(givens).filter(|it| *it.1 == 0) {
            *first = formula.trail.variables();
            self.literals.clear();
            self.literals.extend(digits.iter().map(|_| formula.add_variable()));
            add_exactly_one(formula, &self.literals);
        }
    }

    /// Each of these parallel lines, and each box, has each digit in one of its runs.
    fn encode_lines(
        &mut self,
        first: usize,
        lines: &[&[u16]],
        box_of: &[usize],
        formula: &mut Formula,
    ) {
        let size = lines.len();
        let box_of = |cell: &u16| box_of[usize::from(*cell)];
        let mut in_line = Vec::new();
        let mut in_boxes = vec![Vec::new(); size];
        for digit in Digits::all(size).iter() {
            for (unit, line) in (first..).zip(lines) {
                if !self.missing[unit].contains(digit) {
                    continue;
                }
                for run in line.chunk_by(|one, next| box_of(one) == box_of(next)) {
                    let is_in_run = self.encode_run(run, digit, formula);
                    in_line.extend(is_in_run);
                    in_boxes[box_of(&run[0])].extend(is_in_run);
                }
                add_exactly_one(formula, &in_line);
                in_line.clear();
            }
            for (in_box, missing) in in_boxes.iter_mut().zip(&self.missing[2 * size..]) {
                if missing.contains(digit) {
                    add_exactly_one(formula, in_box);
                }
                in_box.clear();
            }
        }
    }

    /// The literal that puts a digit in one cell of a run, if it can be there.
    fn encode_run(&mut self, run: &[u16], digit: u8, formula: &mut Formula) -> Option<Literal> {
        self.gather(run, digit);
        if self.literals.len() < 2 {
            return self.literals.pop();
        }
        let is_in_run = formula.add_variable();
        self.literals.push(!is_in_run);
        add_exactly_one(formula, &self.literals);
        Some(is_in_run)
    }

    /// Replaces `literals` with those that put a digit in these cells.
    fn gather(&mut self, cells: &[u16], digit: u8) {
        self.literals.clear();
        for &(digits, first) in cells.iter().map(|&cell| &self.cells[usize::from(cell)]) {
            if digits.contains(digit) {
                let lower = digits.bits() & Digits::all(usize::from(digit) - 1).bits();
                self.literals.push(Literal::positive(first + lower.count_ones() as usize));
            }
        }
    }

    /// The solution that a model of the formula stands for.
    pub(crate) fn decode(&self, puzzle: &Puzzle, formula: &Formula) -> Grid {
        let mut solution = puzzle.givens().clone();
        for (cell, &(digits, first)) in self.cells.iter().enumerate() {
            for (digit, variable) in digits.iter().zip(first..) {
                if formula.trail.is_true(Literal::positive(variable)) {
                    solution.set(cell, digit);
                }
            }
        }
        solution
    }
}
