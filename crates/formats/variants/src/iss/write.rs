//! Writing ISS text.

use std::fmt::{Display, Write};

use sudex_board::{
    Constraint, Digits, GlobalRule, MAX_CONSTRAINED_SIZE, Position, Puzzle, Relation, Shape,
};

use super::{RADIX, are_neighbours, diagonal_step, pair};
use crate::draft::ray;

/// A puzzle as one line of ISS text, which reads back as the same puzzle. It has no space, comma or
/// quote. Grids past 16x16 have no such text, and never have constraints.
pub fn to_iss(puzzle: &Puzzle) -> Option<String> {
    let shape = puzzle.shape();
    if shape.size() > MAX_CONSTRAINED_SIZE {
        return None;
    }
    let mut writer = Writer { text: String::new(), size: shape.size(), diagonals: Vec::new() };
    writer.grid(shape);
    let (rules, constraints) = shape.global_rules();
    for &rule in &rules {
        writer.rule(rule, &rules, &constraints);
    }
    constraints.iter().for_each(|constraint| writer.constraint(constraint));
    writer.candidates(puzzle);
    if writer.text.is_empty() {
        writer.item("Shape").argument("9x9");
    }
    Some(writer.text)
}

struct Writer {
    text: String,
    size: usize,
    /// The cells that have named a little killer. A second in the same place would replace it.
    diagonals: Vec<u16>,
}

impl Writer {
    fn item(&mut self, name: &str) -> &mut Self {
        self.text.push('.');
        self.text.push_str(name);
        self
    }

    fn argument(&mut self, argument: impl Display) -> &mut Self {
        write!(self.text, "~{argument}").expect("a string takes any text");
        self
    }

    fn cells(&mut self, cells: &[u16]) -> &mut Self {
        for &cell in cells {
            let Position { row, column } = Position::of(cell.into(), self.size);
            self.text.extend(['~', 'R', symbol(row + 1), 'C', symbol(column + 1)]);
        }
        self
    }

    /// The row or column that these cells fill.
    fn line(&mut self, cells: &[u16]) -> &mut Self {
        let Position { row, column } = Position::of(cells[0].into(), self.size);
        match cells[0].abs_diff(cells[1]) {
            1 => self.argument(format_args!("R{}", symbol(row + 1))),
            _ => self.argument(format_args!("C{}", symbol(column + 1))),
        }
    }

    /// A clue at the end of its line at which the cells start.
    fn outside_clue(&mut self, cells: &[u16], clue: impl Display) -> &mut Self {
        match cells[0] < cells[1] {
            true => self.line(cells).argument(clue).argument(""),
            false => self.line(cells).argument("").argument(clue),
        }
    }

    fn grid(&mut self, shape: &Shape) {
        let size = self.size;
        if size != 9 {
            self.item("Shape").argument(format_args!("{size}x{size}"));
        }
        if shape.boxes().is_none_or(|boxes| !boxes.is_usual()) {
            self.item("NoBoxes");
            if !shape.is_latin_square() {
                let labels = (0..size * size).map(|cell| symbol(shape.region_of(cell)));
                self.item("Jigsaw").argument(labels.collect::<String>());
            }
        }
    }

    fn rule(&mut self, rule: GlobalRule, all: &[GlobalRule], marks: &[Constraint]) {
        use GlobalRule::*;
        // ISS spares only the marks that it has items for, and has no item for half of strict Kropki.
        let marks_are_plain = marks.iter().all(|mark| match *mark {
            Constraint::Pair { cells, relation } => self.pair_item(cells, relation).is_some(),
            _ => true,
        });
        let is_strict_kropki = marks_are_plain
            && all.contains(&NoUndottedDouble)
            && (all.contains(&NoUndottedConsecutive) || all.contains(&AntiConsecutive));
        let item = match rule {
            FallingDiagonal => "Diagonal~-1",
            RisingDiagonal => "Diagonal~1",
            Windoku => "Windoku",
            DisjointGroups => "DisjointSets",
            AntiKnight => "AntiKnight",
            AntiKing => "AntiKing",
            AntiConsecutive => "AntiConsecutive",
            NoUnmarkedXv => "StrictXV",
            NoUndottedDouble if is_strict_kropki => "StrictKropki",
            NoUndottedConsecutive if is_strict_kropki => return,
            NoUndottedConsecutive | NoUndottedDouble => {
                return rule
                    .constraints(self.size, marks)
                    .iter()
                    .for_each(|it| self.constraint(it));
            }
        };
        self.item(item);
    }

    fn constraint(&mut self, constraint: &Constraint) {
        use Constraint::*;
        let size = self.size;
        match constraint {
            Cage { cells, total } => self.item("Cage").argument(total).cells(cells),
            Distinct { cells } => self.item("AllDifferent").cells(cells),
            Sum { terms, total } => self.sum(terms, *total),
            Arrow { cells, bulb } => self.arrow(cells, usize::from(*bulb)),
            &Pair { cells, relation } => match self.pair_item(cells, relation) {
                Some(name) => self.item(name).cells(&cells),
                None => {
                    self.item("Pair").argument(pair::arguments(relation, false, size)).cells(&cells)
                }
            },
            NotPair { cells, relation } => {
                self.item("Pair").argument(pair::arguments(*relation, true, size)).cells(cells)
            }
            Thermometer { cells } => self.item("Thermo").cells(cells),
            Whisper { cells, gap } => self.item("Whisper").argument(gap).cells(cells),
            Renban { cells } => self.item("Renban").cells(cells),
            Palindrome { cells } => self.item("Palindrome").cells(cells),
            Between { cells } => self.item("Between").cells(cells),
            RegionSum { cells } => self.item("RegionSumLine").cells(cells),
            Entropic { cells } => self.item("Entropic").cells(cells),
            Modular { cells, divisor } => self.item("Modular").argument(divisor).cells(cells),
            Quadruple { cells, digits } => {
                digits.iter().fold(self.item("Quad").cells(&cells[..1]), Self::argument)
            }
            Sandwich { cells, total } => self.item("Sandwich").argument(total).line(cells),
            Skyscraper { cells, visible } => self.item("Skyscraper").outside_clue(cells, visible),
            XSum { cells, total } => self.item("XSum").outside_clue(cells, total),
        };
    }

    fn pair_item(&self, [first, second]: [u16; 2], relation: Relation) -> Option<&'static str> {
        let name = match relation {
            Relation::Difference(1) => "WhiteDot",
            Relation::Ratio(2) => "BlackDot",
            Relation::Total(10) => "X",
            Relation::Total(5) => "V",
            Relation::Greater => "GreaterThan",
            _ => return None,
        };
        are_neighbours(first, second, self.size).then_some(name)
    }

    fn sum(&mut self, terms: &[(u16, i16)], total: i32) -> &mut Self {
        let cells: Vec<_> = terms.iter().map(|&(cell, _)| cell).collect();
        if terms.iter().any(|&(_, weight)| weight != 1) {
            let weights: String = terms.iter().map(|(_, weight)| format!("_{weight}")).collect();
            return self.item("Sum").argument(format_args!("{total}_={weights}")).cells(&cells);
        }
        match self.diagonal_start(&cells).filter(|start| !self.diagonals.contains(start)) {
            Some(start) => {
                self.diagonals.push(start);
                self.item("LittleKiller").argument(total).cells(&[start])
            }
            None => self.item("Sum").argument(total).cells(&cells),
        }
    }

    /// The cell by which ISS names a diagonal, if these ascending cells are the whole of one.
    fn diagonal_start(&self, cells: &[u16]) -> Option<u16> {
        let &[first, .., last] = cells else { return None };
        [first, last].into_iter().find(|&start| {
            diagonal_step(start, self.size).is_some_and(|(down, right)| {
                let Position { row, column } = Position::of(start.into(), self.size);
                let mut ray = ray(self.size, row + 1, column + 1, down, right);
                ray.sort_unstable();
                ray[..] == *cells
            })
        })
    }

    /// ISS reads a pill rightwards or downwards, so any other is a weighted sum.
    fn arrow(&mut self, cells: &[u16], bulb: usize) -> &mut Self {
        let reads_forwards = |a: &u16, b: &u16| a < b && are_neighbours(*a, *b, self.size);
        if bulb == 1 {
            self.item("Arrow").cells(cells)
        } else if cells[..bulb].is_sorted_by(reads_forwards) {
            self.item("PillArrow").argument(bulb).cells(cells)
        } else {
            let weights = [100, 10, 1].into_iter().skip(3 - bulb).chain(std::iter::repeat(-1));
            self.sum(&cells.iter().copied().zip(weights).collect::<Vec<_>>(), 0)
        }
    }

    fn candidates(&mut self, puzzle: &Puzzle) {
        let all = Digits::all(self.size);
        let cells = 0..puzzle.shape().cell_count();
        for (place, cell) in cells.filter(|&cell| puzzle.candidates(cell) != all).enumerate() {
            if place == 0 {
                self.item("");
            }
            match puzzle.candidates(cell) {
                // Two lists for one cell intersect, which is the only way to leave it nothing.
                Digits::NONE => self.marks(cell, Digits::only(1)).marks(cell, Digits::only(2)),
                digits => self.marks(cell, digits),
            };
        }
    }

    fn marks(&mut self, cell: usize, digits: Digits) -> &mut Self {
        self.cells(&[cell as u16]).text.extend(digits.iter().map(|digit| format!("_{digit}")));
        self
    }
}

fn symbol(number: usize) -> char {
    char::from_digit(number as u32, RADIX).expect("the grid is at most 16x16")
}
