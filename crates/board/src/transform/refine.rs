//! A canonical form for any shape, by colour refinement as in graph canonisation.
//!
//! Every row, column and digit gets a colour that sums up its surroundings, and so does not depend
//! on which image of the puzzle is looked at. Each position takes a line of the least colour, and
//! the search branches only where lines tie. All equivalent puzzles reach the same set of images;
//! the least is the form. Colours are hashes, but a collision costs only a needless branch.
//!
//! The colours decide which form is chosen, so changing how they are mixed changes the output.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::Transform;
use super::group::{Group, Lines, Placement, members};
use crate::{Digits, MAX_SIZE, Puzzle};

/// The colours of the rows, the columns and the digits.
type Colours = [[u64; MAX_SIZE]; 3];

/// A transform that gives the canonical form.
pub(super) fn transform(puzzle: &Puzzle) -> Transform {
    let group = Group::of(puzzle.shape());
    let size = puzzle.shape().size();
    let mut search =
        Refiner { puzzle, size, group, transposed: false, marks: Vec::new(), seen: HashMap::new() };
    for transposed in [false, true] {
        if !transposed || search.group.transposes() {
            search.orient(transposed);
            search.descend(Placement::default(), search.first_colours());
        }
    }
    let images = search.seen.into_iter();
    let (_, least) = images.min_by(|a, b| order(&a.0, &b.0)).expect("an image");
    least.transform
}

fn order(a: &Puzzle, b: &Puzzle) -> Ordering {
    spelling(a).cmp(spelling(b)).then_with(|| a.shape().constraints().cmp(b.shape().constraints()))
}

/// Everything but the constraints that tells the images of one puzzle apart.
fn spelling(image: &Puzzle) -> impl Iterator<Item = u32> {
    let regions = image.shape().regions().unwrap_or_default();
    let marks = image.pencilmarks().unwrap_or_default().iter().map(|marks| marks.bits());
    regions.iter().chain(image.givens().cells()).map(|&byte| byte.into()).chain(marks)
}

/// How an image was first reached.
struct Leaf {
    placement: Placement,
    transform: Transform,
}

struct Refiner<'a> {
    puzzle: &'a Puzzle,
    size: usize,
    group: Group,
    transposed: bool,
    /// The row, column and digit (from 0) of each given or pencilmark, after any transposition.
    marks: Vec<[usize; 3]>,
    seen: HashMap<Puzzle, Leaf>,
}

impl Refiner<'_> {
    fn orient(&mut self, transposed: bool) {
        self.transposed = transposed;
        self.marks.clear();
        for (cell, &given) in self.puzzle.givens().cells().iter().enumerate() {
            let (row, column) = (cell / self.size, cell % self.size);
            let (row, column) = if transposed { (column, row) } else { (row, column) };
            let digits = self.puzzle.pencilmarks().map_or(Digits::only(given), |marks| marks[cell]);
            self.marks.extend(digits.iter().map(|digit| [row, column, usize::from(digit) - 1]));
        }
    }

    /// Lines differ from the start only where their runs keep their distance from the edge.
    fn first_colours(&self) -> Colours {
        let mut colours = [1, 2, 3].map(|kind| [mix(kind, 0); MAX_SIZE]);
        if !self.group.runs_move() {
            for (axis, colours) in colours[..2].iter_mut().enumerate() {
                for (line, colour) in colours[..self.size].iter_mut().enumerate() {
                    let near_edge = line.min(self.group.opposite(line));
                    *colour = mix(*colour, self.group.run(axis, near_edge).into());
                }
            }
        }
        colours
    }

    /// Visits the images that start with a placement. Returns how many of its lines are still
    /// worth keeping: meeting an image again proves that the two branches which led to it are
    /// alike, so the later one is abandoned. That is what keeps symmetric grids cheap.
    fn descend(&mut self, placement: Placement, mut colours: Colours) -> Option<usize> {
        let step = placement.count();
        let axis = placement.axis();
        if step == 2 * self.size {
            return self.visit(placement);
        }
        let mut choices = least_coloured(self.group.choices(&placement), &colours[axis]);
        if !choices.is_power_of_two() {
            self.refine(&mut colours);
            choices = least_coloured(choices, &colours[axis]);
        }
        for line in members(choices) {
            let mut placement = placement;
            let mut colours = colours;
            placement.push(line);
            colours[axis][line] = mix(colours[axis][line], step as u64);
            let kept = self.descend(placement, colours);
            if kept < Some(step) {
                return kept;
            }
        }
        Some(step)
    }

    /// Records an image. `None` abandons the whole orientation.
    fn visit(&mut self, placement: Placement) -> Option<usize> {
        let transform = self.transform(&placement);
        match self.seen.entry(transform.puzzle(self.puzzle)) {
            Entry::Vacant(entry) => {
                entry.insert(Leaf { placement, transform });
                Some(placement.count())
            }
            Entry::Occupied(entry) if entry.get().transform.transposed != self.transposed => None,
            Entry::Occupied(entry) => (0..placement.count())
                .find(|&step| entry.get().placement.at_step(step) != placement.at_step(step)),
        }
    }

    /// Moves the lines as placed, and numbers the digits by where they then stand.
    fn transform(&self, placement: &Placement) -> Transform {
        let mut positions = [[0; MAX_SIZE]; 2];
        for step in 0..placement.count() {
            positions[step % 2][placement.at_step(step)] = step / 2;
        }
        let mut absences = [[u32::MAX; MAX_SIZE]; MAX_SIZE];
        for &[row, column, digit] in &self.marks {
            absences[digit][positions[0][row]] &= !(1 << (31 - positions[1][column]));
        }
        let mut digits: Vec<_> = (0..self.size).collect();
        if self.group.relabels() {
            digits.sort_by_key(|&digit| &absences[digit]);
        }
        let mut labels = std::array::from_fn(|digit| digit as u8);
        for (label, digit) in (1..).zip(digits) {
            labels[digit + 1] = label;
        }
        Transform { size: self.size, transposed: self.transposed, lines: placement.lines, labels }
    }

    /// Mixes each colour with its surroundings until no more lines or digits are told apart.
    fn refine(&self, colours: &mut Colours) {
        let mut distinct = self.count_distinct(colours);
        loop {
            let surroundings = self.surroundings(colours);
            for (colours, surroundings) in colours.iter_mut().zip(surroundings) {
                for (colour, around) in colours[..self.size].iter_mut().zip(surroundings) {
                    *colour = mix(*colour, around);
                }
            }
            let before = std::mem::replace(&mut distinct, self.count_distinct(colours));
            if distinct <= before || distinct == 3 * self.size {
                return;
            }
        }
    }

    fn surroundings(&self, colours: &Colours) -> Colours {
        let sum = |axis: usize, lines| {
            members(lines).fold(0u64, |sum, line| sum.wrapping_add(colours[axis][line]))
        };
        let around_line = |axis, line: usize| {
            let pair = 1 << line | 1 << self.group.opposite(line);
            let on_diagonals =
                if self.group.keeps_diagonals() { mix(sum(0, pair), sum(1, pair)) } else { 0 };
            mix(sum(axis, self.group.run(axis, line)), on_diagonals)
        };
        let mut around: Colours = std::array::from_fn(|kind| {
            let is_line = |index| kind < 2 && index < self.size;
            std::array::from_fn(|index| if is_line(index) { around_line(kind, index) } else { 0 })
        });
        for &mark in &self.marks {
            let [row, column, digit] = [0, 1, 2].map(|kind| colours[kind][mark[kind]]);
            let colour = mix(row ^ column, digit);
            for (around, index) in around.iter_mut().zip(mark) {
                around[index] = around[index].wrapping_add(colour);
            }
        }
        around
    }

    fn count_distinct(&self, colours: &Colours) -> usize {
        let count = |colours: &[u64; MAX_SIZE]| {
            (0..self.size).filter(|&i| !colours[..i].contains(&colours[i])).count()
        };
        colours.iter().map(count).sum()
    }
}

fn least_coloured(lines: Lines, colours: &[u64; MAX_SIZE]) -> Lines {
    let least = members(lines).map(|line| colours[line]).min();
    members(lines).filter(|&line| Some(colours[line]) == least).fold(0, |set, line| set | 1 << line)
}

fn mix(a: u64, b: u64) -> u64 {
    let stir = |x: u64| (x ^ x >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = stir(stir(a).wrapping_add(b).wrapping_add(1));
    mixed ^ mixed >> 29
}
