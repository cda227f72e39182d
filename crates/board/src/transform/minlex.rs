//! The least image of a classic 9x9 puzzle in reading order, with blanks lowest.
//!
//! The image is built a row at a time, keeping every [`Draft`] that ties for the least rows so far.
//! Columns that have shown nothing but blanks cannot be told apart yet, so a draft leaves their
//! order *open* rather than splitting, and likewise for wholly blank stacks. An ordinary puzzle
//! therefore keeps a handful of drafts, not thousands of column orders. Equal lines are *twins*,
//! and are taken in one order only.

use std::cell::RefCell;

use super::group::members;
use super::{Transform, full_grid};
use crate::MAX_SIZE;

/// More drafts than this suggest a symmetric grid, and are worth weeding.
const CROWD: usize = 32;

/// Three things that can change places, the columns of a stack or the stacks of the grid.
#[derive(Clone, Copy)]
struct Trio {
    members: [u8; 3],
    /// The first `open` members have been blank so far, and may yet be reordered.
    open: u8,
}

/// The ways to reorder a trio for one more row.
#[derive(Clone, Copy)]
struct Reorderings {
    orders: [[u8; 3]; 6],
    count: u8,
    still_open: u8,
}

/// By the number of open members, then by the set of members that have a clue in the row.
static REORDERINGS: [[Reorderings; 8]; 4] = {
    let mut table = [[reorderings(0, 0); 8]; 4];
    let mut entry = 0;
    while entry < 32 {
        table[entry / 8][entry % 8] = reorderings(entry as u8 / 8, entry as u8 % 8);
        entry += 1;
    }
    table
};

/// Open members that are blank again come first, in their old order, and stay open. The other open
/// members follow in every order, and the rest stand still.
const fn reorderings(open: u8, clues: u8) -> Reorderings {
    const ORDERS: [[u8; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    const fn rank(member: u8, open: u8, clues: u8) -> u8 {
        match (member < open, clues >> member & 1) {
            (true, 0) => member,
            (true, _) => 3,
            (false, _) => 4 + member,
        }
    }
    let still_open = (!clues & ((1 << open) - 1)).count_ones() as u8;
    let mut found = Reorderings { orders: ORDERS, count: 0, still_open };
    let mut index = 0;
    while index < ORDERS.len() {
        let [first, second, third] = ORDERS[index];
        let middle = rank(second, open, clues);
        if rank(first, open, clues) <= middle && middle <= rank(third, open, clues) {
            found.orders[found.count as usize] = ORDERS[index];
            found.count += 1;
        }
        index += 1;
    }
    found
}

impl Trio {
    const fn open(first: u8) -> Self {
        Self { members: [first, first + 1, first + 2], open: 3 }
    }

    /// Every order worth trying for a row in which `clues` has a bit for each member with a clue.
    #[inline]
    fn reordered(self, clues: u16) -> impl Iterator<Item = Self> {
        let [a, b, c] = self.members.map(|member| usize::from(clues >> member & 1));
        let ways = &REORDERINGS[usize::from(self.open)][a | b << 1 | c << 2];
        ways.orders[..ways.count.into()].iter().map(move |order| Self {
            members: order.map(|index| self.members[usize::from(index)]),
            open: ways.still_open,
        })
    }
}

/// Labels for the digits in order of first appearance: four bits a digit, 0 until it appears.
#[derive(Clone, Copy, Default)]
struct Naming {
    labels: u64,
    given: u64,
}

impl Naming {
    #[inline]
    fn label(&mut self, digit: u8) -> u64 {
        let known = self.labels >> (4 * digit) & 15;
        let is_new = u64::from((known == 0) & (digit != 0));
        self.given += is_new;
        let new = self.given * is_new;
        self.labels |= new << (4 * digit);
        known | new
    }
}

/// A row of the puzzle or of its transpose.
#[derive(Clone, Copy, PartialEq)]
struct Line {
    /// A bit for each column with a clue.
    clues: u16,
    digits: [u8; 9],
}

impl Line {
    fn new(digits: [u8; 9]) -> Self {
        let clues = (0..9).fold(0, |clues, i| clues | u16::from(digits[i] != 0) << i);
        Self { clues, digits }
    }

    /// A bit for each stack with a clue.
    fn stack_clues(&self) -> u16 {
        (0..3).fold(0, |stacks, i| stacks | u16::from(self.clues >> (3 * i) & 7 != 0) << i)
    }

    /// The clues in each stack, fewest first. Of two lines that repeat no digit, the one with the
    /// lesser profile makes the lesser first row.
    fn profile(&self) -> u32 {
        const ONES: [u32; 8] = [0, 1, 1, 2, 1, 2, 2, 3];
        let [a, b, c] = [0, 3, 6].map(|first| ONES[usize::from(self.clues >> first & 7)]);
        let least = a.min(b).min(c);
        let most = a.max(b).max(c);
        least << 4 | (a + b + c - least - most) << 2 | most
    }

    fn repeats_a_digit(&self) -> bool {
        let bits = self.digits.map(|digit| 1u32 << digit & !1);
        bits.iter().sum::<u32>() != bits.iter().fold(0, |all, bit| all | bit)
    }
}

/// The first rows of an image. Lines 0 to 8 are the puzzle's rows, and 9 to 17 its columns.
#[derive(Clone, Copy)]
struct Draft {
    naming: Naming,
    /// The lines taken, five bits each, with the latest lowest.
    lines: u64,
    /// The lines that are left on the draft's side of the transposition.
    unused: u32,
    stacks: Trio,
    /// The columns of each of the puzzle's stacks.
    columns: [Trio; 3],
}

impl Draft {
    /// No rows yet, on the side of the transposition that has this line.
    fn new(line: usize) -> Self {
        let unused = 0x1ff << (line / 9 * 9);
        let columns = [0, 3, 6].map(Trio::open);
        Self { naming: Naming::default(), lines: 0, unused, stacks: Trio::open(0), columns }
    }

    /// The same, with the columns already in order.
    fn with_columns(line: usize, order: [u8; 9]) -> Self {
        let mut draft = Self::new(line);
        draft.stacks = Trio { members: [0, 3, 6].map(|first| order[first] / 3), open: 0 };
        for &members in order.as_chunks().0 {
            draft.columns[usize::from(members[0] / 3)] = Trio { members, open: 0 };
        }
        draft
    }

    /// The lines that can come next: the rest of a band once it is begun.
    fn next_lines(&self) -> u32 {
        let latest = self.lines as u32 & 31;
        match self.unused & 7 << (latest - latest % 3) {
            0 => self.unused,
            rest_of_band => rest_of_band,
        }
    }

    fn is_transposed(&self) -> bool {
        self.lines & 31 >= 9
    }

    fn column_order(&self) -> impl Iterator<Item = u8> {
        self.stacks.members.into_iter().flat_map(|stack| self.columns[usize::from(stack)].members)
    }

    /// Whether no column stands before an earlier twin. If one does, another draft is as good.
    fn keeps_twins_in_order(&self, twins: &[u32; 18]) -> bool {
        let first = if self.is_transposed() { 0 } else { 9 };
        let mut placed = 0;
        self.column_order().map(|column| first + usize::from(column)).all(|line| {
            placed |= 1 << line;
            twins[line] & !placed == 0
        })
    }

    fn into_transform(mut self) -> Transform {
        let [mut rows, mut columns] = [[0; MAX_SIZE]; 2];
        for (position, column) in self.column_order().enumerate() {
            rows[position] = (self.lines >> (5 * (8 - position)) & 31) as u8 % 9;
            columns[position] = column;
        }
        let mut labels = std::array::from_fn(|digit| digit as u8);
        for digit in 1..=9 {
            labels[usize::from(digit)] = self.naming.label(digit) as u8;
        }
        Transform { size: 9, transposed: self.is_transposed(), lines: [rows, columns], labels }
    }
}

/// The drafts that tie for the least next row.
struct Contest<'a> {
    /// That row's labels, four bits each, with the first highest.
    least: u64,
    winners: &'a mut Vec<Draft>,
}

impl Contest<'_> {
    /// Enters every way to continue a draft with a line.
    #[inline]
    fn enter(&mut self, draft: &Draft, number: usize, line: &Line) {
        let lines = draft.lines << 5 | number as u64;
        let unused = draft.unused & !(1 << number);
        for stacks in draft.stacks.reordered(line.stack_clues()) {
            let [left, middle, right] = stacks.members.map(usize::from);
            let ways = |stack: usize, start: (u64, Naming)| {
                draft.columns[stack].reordered(line.clues).map(move |columns| {
                    let (mut row, mut naming) = start;
                    for column in columns.members {
                        row = row << 4 | naming.label(line.digits[usize::from(column)]);
                    }
                    (columns, (row, naming))
                })
            };
            for (first, so_far) in ways(left, (0, draft.naming)) {
                if so_far.0 > self.least >> 24 {
                    continue;
                }
                for (second, so_far) in ways(middle, so_far) {
                    if so_far.0 > self.least >> 12 {
                        continue;
                    }
                    for (third, (row, naming)) in ways(right, so_far) {
                        let mut columns = draft.columns;
                        (columns[left], columns[middle], columns[right]) = (first, second, third);
                        self.judge(row, Draft { naming, lines, unused, stacks, columns });
                    }
                }
            }
        }
    }

    #[inline]
    fn judge(&mut self, row: u64, draft: Draft) {
        if row < self.least {
            self.least = row;
            self.winners.clear();
        }
        if row == self.least {
            self.winners.push(draft);
        }
    }
}

/// A transform that gives the least image.
pub(super) fn transform(givens: &[u8; 81]) -> Transform {
    thread_local! {
        static DRAFTS: RefCell<[Vec<Draft>; 2]> = RefCell::default();
    }
    let lines: [Line; 18] = std::array::from_fn(|line| {
        let (start, stride) = if line < 9 { (9 * line, 1) } else { (line - 9, 9) };
        Line::new(std::array::from_fn(|i| givens[start + i * stride]))
    });
    let twins = earlier_twins(&lines);
    DRAFTS.with_borrow_mut(|[drafts, winners]| {
        first_row(&lines, &twins, drafts);
        for _ in 1..9 {
            if drafts.len() > CROWD {
                drafts.retain(|draft| draft.keeps_twins_in_order(&twins));
            }
            let mut contest = Contest { least: u64::MAX, winners };
            for draft in &*drafts {
                for number in without_twins(draft.next_lines(), &twins) {
                    contest.enter(draft, number, &lines[number]);
                }
            }
            std::mem::swap(drafts, winners);
        }
        drafts[0].into_transform()
    })
}

/// For each line, the earlier ones that can stand in for it: equal lines of its band, and its
/// counterparts in equal bands.
fn earlier_twins(lines: &[Line; 18]) -> [u32; 18] {
    let band = |line: usize| &lines[line - line % 3..][..3];
    std::array::from_fn(|line| {
        let in_band = (line - line % 3..line).filter(|&other| lines[other] == lines[line]);
        let counterparts = (line / 9 * 9 + line % 3..line).step_by(3);
        let in_equal_band = counterparts.filter(|&other| band(other) == band(line));
        in_band.chain(in_equal_band).fold(0, |twins, other| twins | 1 << other)
    })
}

fn without_twins(choices: u32, twins: &[u32; 18]) -> impl Iterator<Item = usize> {
    members(choices).filter(move |&line| twins[line] & choices == 0)
}

fn first_row(lines: &[Line; 18], twins: &[u32; 18], winners: &mut Vec<Draft>) {
    let profiles = lines.each_ref().map(Line::profile);
    let sparsest = profiles.into_iter().min();
    let mut contest = Contest { least: u64::MAX, winners };
    if lines.iter().all(|line| line.clues == 0x1ff && !line.repeats_a_digit()) {
        for (number, order) in full_grid::openings(&lines.map(|line| line.digits)) {
            contest.enter(&Draft::with_columns(number, order), number, &lines[number]);
        }
        return;
    }
    for number in without_twins((1 << 18) - 1, twins) {
        let line = &lines[number];
        if Some(profiles[number]) == sparsest || line.repeats_a_digit() {
            contest.enter(&Draft::new(number), number, line);
        }
    }
}
