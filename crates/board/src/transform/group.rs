//! Which orders of the rows and columns keep a shape's rules.
//!
//! An order is built one line at a time: the first row, the first column, the second row and so
//! on. [`Group::choices`] never leads to a dead end, and each order is reached in one way, so
//! choosing at random samples the group evenly and trying every choice lists it.

use crate::{Constraint, MAX_SIZE, SeededRng, Shape, Variant};

/// A set of rows or of columns, one bit each.
pub(super) type Lines = u32;

/// The members of a set of lines, ascending.
pub(super) fn members(mut lines: Lines) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (lines != 0).then(|| lines.trailing_zeros() as usize);
        lines &= lines.wrapping_sub(1);
        lowest
    })
}

/// The member of a set that has this many before it. A loop's length would be random, and the
/// processor would guess it wrong, so sets of up to nine lines are looked up.
#[inline]
fn nth_member(lines: Lines, before: usize) -> usize {
    static SMALL: [[u8; 9]; 512] = {
        let mut table = [[0; 9]; 512];
        let mut set: usize = 1;
        while set < 512 {
            table[set][0] = set.trailing_zeros() as u8;
            let mut place = 1;
            while place < 9 {
                table[set][place] = table[set & (set - 1)][place - 1];
                place += 1;
            }
            set += 1;
        }
        table
    };
    match SMALL.get(lines as usize) {
        Some(members) => members[before].into(),
        None => members(lines).nth(before).expect("the set has so many members"),
    }
}

/// The start of an order of the lines. Axis 0 is the rows and axis 1 the columns.
#[derive(Clone, Copy, Default)]
pub(super) struct Placement {
    /// On each axis, the line put at each position.
    pub(super) lines: [[u8; MAX_SIZE]; 2],
    used: [Lines; 2],
    count: usize,
}

impl Placement {
    /// The lines placed so far, on both axes.
    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// The axis of the next line.
    pub(super) fn axis(&self) -> usize {
        self.count % 2
    }

    pub(super) fn push(&mut self, line: usize) {
        self.lines[self.axis()][self.count / 2] = line as u8;
        self.used[self.axis()] |= 1 << line;
        self.count += 1;
    }

    /// The line that was placed at this step.
    pub(super) fn at_step(&self, step: usize) -> usize {
        self.line(step % 2, step / 2)
    }

    fn line(&self, axis: usize, position: usize) -> usize {
        self.lines[axis][position].into()
    }
}

/// The symmetries of a shape.
///
/// Each axis is cut into *runs* of neighbouring lines that can be shuffled among themselves, such
/// as the bands of a classic grid. The cuts are symmetric about the centre.
pub(super) struct Group {
    size: usize,
    /// On each axis, the first line of every run, and `size`.
    cuts: [Lines; 2],
    /// Whether whole runs can change places. If not, they can still be mirrored.
    runs_move: bool,
    /// Whether the diagonals have to stay diagonals.
    diagonals: bool,
    transposes: bool,
    relabels: bool,
}

impl Group {
    /// As a constant, it lets the compiler take the other shapes' cases out of a loop.
    pub(super) const CLASSIC: Self = Self {
        size: 9,
        cuts: [0b1_001_001_001; 2],
        runs_move: true,
        diagonals: false,
        transposes: true,
        relabels: true,
    };

    pub(super) fn of(shape: &Shape) -> Self {
        let size = shape.size();
        let every = |step: usize| (0..=size).step_by(step).fold(0, |cuts, line| cuts | 1 << line);
        let (height, width) = match shape.boxes().map(|boxes| (boxes.rows(), boxes.columns())) {
            // Boxes that are lines constrain nothing.
            Some((1, _) | (_, 1)) => (size, size),
            Some(sides) => sides,
            None => (1, 1),
        };
        let (cuts, runs_move) = match shape.variant() {
            Variant::Classic => ([every(height), every(width)], true),
            Variant::Diagonal => ([every(height) | every(width); 2], height == width),
            Variant::Windoku => ([every(height) | (every(height + 1) * 0b11); 2], false),
            Variant::Jigsaw | Variant::Killer | Variant::Mixed => ([every(1); 2], false),
        };
        let diagonals = shape.variant() == Variant::Diagonal;
        let relabels = shape.constraints().iter().all(Constraint::ignores_values);
        Self { size, cuts, runs_move, diagonals, transposes: height == width, relabels }
    }

    pub(super) fn size(&self) -> usize {
        self.size
    }

    pub(super) fn relabels(&self) -> bool {
        self.relabels
    }

    pub(super) fn transposes(&self) -> bool {
        self.transposes
    }

    pub(super) fn runs_move(&self) -> bool {
        self.runs_move
    }

    pub(super) fn keeps_diagonals(&self) -> bool {
        self.diagonals
    }

    /// The line as far from the other edge.
    pub(super) fn opposite(&self, line: usize) -> usize {
        self.size - 1 - line
    }

    /// The run that holds a line.
    pub(super) fn run(&self, axis: usize, line: usize) -> Lines {
        let through_line = (2 << line) - 1;
        let start = (self.cuts[axis] & through_line).ilog2();
        let end = (self.cuts[axis] & !through_line).trailing_zeros();
        (1 << end) - (1 << start)
    }

    /// The lines that can be placed next.
    #[inline(always)]
    pub(super) fn choices(&self, placed: &Placement) -> Lines {
        match (self.diagonals, placed.axis()) {
            (false, _) => self.keeping_runs(placed),
            (true, 0) => self.keeping_runs(placed) & self.keeping_opposites(placed),
            (true, _) => self.following_rows(placed),
        }
    }

    /// Places one of the [choices](Self::choices), each as likely as any other.
    #[inline(always)]
    pub(super) fn place_at_random(&self, placed: &mut Placement, rng: &mut SeededRng) {
        let choices = self.choices(placed);
        placed.push(nth_member(choices, rng.below(choices.count_ones() as usize)));
    }

    #[inline(always)]
    fn keeping_runs(&self, placed: &Placement) -> Lines {
        let axis = placed.axis();
        let position = placed.count / 2;
        let run = |line| self.run(axis, line);
        let allowed = if self.cuts[axis] >> position & 1 == 0 {
            run(placed.line(axis, position - 1))
        } else if self.runs_move {
            (1 << self.size) - 1
        } else if position == 0 {
            run(0) | run(self.opposite(0))
        } else if run(placed.line(axis, 0)) == run(0) {
            run(position)
        } else {
            run(self.opposite(position))
        };
        allowed & !placed.used[axis]
    }

    /// Opposite rows stay opposite, so the middle run and the middle row stay in the middle.
    fn keeping_opposites(&self, placed: &Placement) -> Lines {
        let position = placed.count / 2;
        let facing = self.opposite(position);
        if facing < position {
            return 1 << self.opposite(placed.line(0, facing));
        }
        let middle = self.size / 2;
        let reserved = match self.run(0, middle) {
            _ if self.size.is_multiple_of(2) || position == middle => 0,
            run if run >> position & 1 == 0 => run,
            _ => 1 << middle,
        };
        !members(placed.used[0]).fold(reserved, |taken, row| taken | 1 << self.opposite(row))
    }

    /// The columns move as the rows do, or as their mirror image.
    fn following_rows(&self, placed: &Placement) -> Lines {
        let row = placed.line(0, placed.count / 2);
        match placed.count / 2 {
            0 => 1 << row | 1 << self.opposite(row),
            _ if placed.line(1, 0) == placed.line(0, 0) => 1 << row,
            _ => 1 << self.opposite(row),
        }
    }
}
