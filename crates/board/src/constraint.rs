//! Constraints: the rules of killer and other variant Sudoku, each with a plain statement of when
//! it holds.

mod global;
mod normal;

pub use global::GlobalRule;
pub use normal::ConstraintError;
pub(crate) use normal::normalise;

use crate::{Digits, Shape};

/// Some cells, by their numbers in reading order. A dozen need no heap memory.
pub type Cells = smallvec::SmallVec<[u16; 12]>;

/// A rule about some cells, on top of a shape's units. Digits may repeat unless it says otherwise.
///
/// Rules of the whole grid, such as anti-knight, are many of these: see [`GlobalRule`]. Odd and even
/// cells are [pencilmarks](crate::Puzzle::with_pencilmarks).
///
/// ```
/// use sudex_board::{Constraint, Puzzle, Shape};
///
/// let cage = Constraint::Cage { cells: [0, 1].into_iter().collect(), total: 3 };
/// let killer = Puzzle::empty(Shape::usual(4)?.with_constraints([cage])?);
/// assert!(killer.check(&"1234 3412 2143 4321".parse()?).is_ok());
/// assert!(killer.check(&"4321 2143 3412 1234".parse()?).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
// Not `non_exhaustive`: a new kind must stop every solver from compiling until it obeys or refuses.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "each variant's sentence names its fields")]
pub enum Constraint {
    /// The digits differ, and add up to `total`.
    Cage { cells: Cells, total: u16 },
    /// The digits differ: an extra region, a diagonal, or a cage without a total.
    Distinct { cells: Cells },
    /// Each cell's digit times its weight adds up to `total`. A little killer is such a sum.
    Sum { terms: Vec<(u16, i16)>, total: i32 },
    /// The first `bulb` cells, read as a decimal number, are the total of the others.
    Arrow { cells: Cells, bulb: u8 },
    /// The two digits are so related.
    Pair { cells: [u16; 2], relation: Relation },
    /// The two digits are not so related.
    NotPair { cells: [u16; 2], relation: Relation },
    /// The digits rise strictly.
    Thermometer { cells: Cells },
    /// Successive digits differ by `gap` or more.
    Whisper { cells: Cells, gap: u8 },
    /// The digits differ and form one run, in any order.
    Renban { cells: Cells },
    /// The digits read alike from both ends. A cell and its clone are a palindrome of two.
    Palindrome { cells: Cells },
    /// The inner digits lie strictly between those at the two ends.
    Between { cells: Cells },
    /// The line's [pieces](Shape::pieces) all have the same total.
    RegionSum { cells: Cells },
    /// No two of any three successive digits are in the same third of the digits.
    Entropic { cells: Cells },
    /// No two of any `divisor` successive digits leave the same remainder by it.
    Modular { cells: Cells, divisor: u8 },
    /// A 2x2 block holds each of `digits`, at least as often as it is listed.
    Quadruple { cells: [u16; 4], digits: Vec<u8> },
    /// In a row or column, the digits between the least and the greatest add up to `total`.
    Sandwich { cells: Cells, total: u16 },
    /// In a row or column, listed from the clue, `visible` digits exceed all before them.
    Skyscraper { cells: Cells, visible: u8 },
    /// In a row or column, listed from the clue, the first digit says how many add up to `total`.
    XSum { cells: Cells, total: u16 },
}

/// How two digits can be related.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    /// They differ by this much. A white dot is a difference of 1.
    Difference(u8),
    /// One is this many times the other. A black dot is a ratio of 2.
    Ratio(u8),
    /// They add up to this. X is 10, and V is 5.
    Total(u8),
    /// The first is the greater.
    Greater,
}

impl Relation {
    /// Whether two digits are so related.
    pub fn holds(self, first: u8, second: u8) -> bool {
        let low = u32::from(first.min(second));
        let high = u32::from(first.max(second));
        match self {
            Self::Difference(difference) => high - low == difference.into(),
            Self::Ratio(ratio) => high == low * u32::from(ratio),
            Self::Total(total) => high + low == total.into(),
            Self::Greater => first > second,
        }
    }
}

impl Constraint {
    /// What setters call it, in lower case.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Cage { .. } => "cage",
            Self::Distinct { .. } => "group of different digits",
            Self::Sum { .. } => "sum",
            Self::Arrow { .. } => "arrow",
            Self::Pair { relation: Relation::Greater, .. } => "inequality",
            Self::Pair { relation: Relation::Total(_), .. } => "XV pair",
            Self::Pair { .. } => "dot",
            Self::NotPair { .. } => "unmarked pair",
            Self::Thermometer { .. } => "thermometer",
            Self::Whisper { .. } => "whisper",
            Self::Renban { .. } => "renban",
            Self::Palindrome { .. } => "palindrome",
            Self::Between { .. } => "between line",
            Self::RegionSum { .. } => "region sum line",
            Self::Entropic { .. } => "entropic line",
            Self::Modular { .. } => "modular line",
            Self::Quadruple { .. } => "quadruple",
            Self::Sandwich { .. } => "sandwich",
            Self::Skyscraper { .. } => "skyscraper",
            Self::XSum { .. } => "X-sum",
        }
    }

    /// The cells that it is about, in its own order. A line may pass a cell twice.
    pub fn cells(&self) -> Cells {
        match self {
            Self::Sum { terms, .. } => terms.iter().map(|&(cell, _)| cell).collect(),
            Self::Pair { cells, .. } | Self::NotPair { cells, .. } => Cells::from_slice(cells),
            Self::Quadruple { cells, .. } => Cells::from_slice(cells),
            Self::Cage { cells, .. }
            | Self::Distinct { cells }
            | Self::Arrow { cells, .. }
            | Self::Thermometer { cells }
            | Self::Whisper { cells, .. }
            | Self::Renban { cells }
            | Self::Palindrome { cells }
            | Self::Between { cells }
            | Self::RegionSum { cells }
            | Self::Entropic { cells }
            | Self::Modular { cells, .. }
            | Self::Sandwich { cells, .. }
            | Self::Skyscraper { cells, .. }
            | Self::XSum { cells, .. } => Cells::from_slice(cells),
        }
    }

    /// The same constraint on other cells.
    pub(crate) fn moved(&self, image: impl Fn(u16) -> u16) -> Self {
        let mut moved = self.clone();
        let cells: &mut [u16] = match &mut moved {
            Self::Sum { terms, .. } => {
                terms.iter_mut().for_each(|(cell, _)| *cell = image(*cell));
                return moved;
            }
            Self::Pair { cells, .. } | Self::NotPair { cells, .. } => cells,
            Self::Quadruple { cells, .. } => cells,
            Self::Cage { cells, .. }
            | Self::Distinct { cells }
            | Self::Arrow { cells, .. }
            | Self::Thermometer { cells }
            | Self::Whisper { cells, .. }
            | Self::Renban { cells }
            | Self::Palindrome { cells }
            | Self::Between { cells }
            | Self::RegionSum { cells }
            | Self::Entropic { cells }
            | Self::Modular { cells, .. }
            | Self::Sandwich { cells, .. }
            | Self::Skyscraper { cells, .. }
            | Self::XSum { cells, .. } => cells,
        };
        cells.iter_mut().for_each(|cell| *cell = image(*cell));
        moved
    }

    /// Whether it asks only which digits are equal, so that they can be relabelled.
    pub(crate) fn ignores_values(&self) -> bool {
        matches!(self, Self::Distinct { .. } | Self::Palindrome { .. })
    }

    /// Whether a grid obeys it. `grid` has a digit for each cell, of which only the constraint's own
    /// are looked at.
    ///
    /// # Panics
    ///
    /// If it is not one of `shape`'s constraints, or `grid` is of another size.
    pub fn holds(&self, shape: &Shape, grid: &[u8]) -> bool {
        let digit = |cell: u16| grid[usize::from(cell)];
        let sum = |cells: &[u16]| cells.iter().map(|&cell| u32::from(digit(cell))).sum::<u32>();
        let set = |cells: &[u16]| cells.iter().map(|&cell| digit(cell)).collect::<Digits>();
        let differ_within = |cells: &[u16], reach: usize, class: &dyn Fn(u8) -> u8| {
            let class = |place: usize| class(digit(cells[place]));
            (0..cells.len()).all(|i| (i.saturating_sub(reach)..i).all(|j| class(i) != class(j)))
        };
        let size = shape.size() as u8;
        match self {
            Self::Cage { cells, total } => {
                set(cells).len() == cells.len() && sum(cells) == u32::from(*total)
            }
            Self::Distinct { cells } => set(cells).len() == cells.len(),
            Self::Sum { terms, total } => {
                let term =
                    |&(cell, weight): &(u16, i16)| i32::from(digit(cell)) * i32::from(weight);
                terms.iter().map(term).sum::<i32>() == *total
            }
            Self::Arrow { cells, bulb } => {
                let (bulb, shaft) = cells.split_at(usize::from(*bulb));
                bulb.iter().fold(0, |number, &cell| 10 * number + u32::from(digit(cell)))
                    == sum(shaft)
            }
            &Self::Pair { cells: [a, b], relation } => relation.holds(digit(a), digit(b)),
            &Self::NotPair { cells: [a, b], relation } => !relation.holds(digit(a), digit(b)),
            Self::Thermometer { cells } => cells.is_sorted_by(|&a, &b| digit(a) < digit(b)),
            Self::Whisper { cells, gap } => {
                cells.array_windows().all(|&[a, b]| digit(a).abs_diff(digit(b)) >= *gap)
            }
            Self::Renban { cells } => {
                let digits: Vec<_> = set(cells).iter().collect();
                digits.len() == cells.len() && digits.array_windows().all(|&[a, b]| a + 1 == b)
            }
            Self::Palindrome { cells } => {
                cells.iter().zip(cells.iter().rev()).all(|(&a, &b)| digit(a) == digit(b))
            }
            Self::Between { cells } => {
                let [first, inner @ .., last] = &cells[..] else { return true };
                let low = digit(*first).min(digit(*last));
                let high = digit(*first).max(digit(*last));
                inner.iter().all(|&cell| low < digit(cell) && digit(cell) < high)
            }
            Self::RegionSum { cells } => {
                let totals: Vec<_> = shape.pieces(cells).map(sum).collect();
                totals.iter().all(|&total| total == totals[0])
            }
            Self::Entropic { cells } => differ_within(cells, 2, &|digit| (digit - 1) / (size / 3)),
            Self::Modular { cells, divisor } => {
                differ_within(cells, usize::from(*divisor) - 1, &|digit| digit % divisor)
            }
            Self::Quadruple { cells, digits } => digits.iter().all(|wanted| {
                let held = cells.iter().filter(|&&cell| digit(cell) == *wanted).count();
                held >= digits.iter().filter(|&listed| listed == wanted).count()
            }),
            Self::Sandwich { cells, total } => {
                let is_crust = |&cell: &u16| digit(cell) == 1 || digit(cell) == size;
                let filling = cells.split(is_crust).nth(1);
                filling.is_some_and(|filling| sum(filling) == u32::from(*total))
            }
            Self::Skyscraper { cells, visible } => {
                let is_seen = |&i: &usize| cells[..i].iter().all(|&it| digit(it) < digit(cells[i]));
                (0..cells.len()).filter(is_seen).count() == usize::from(*visible)
            }
            Self::XSum { cells, total } => {
                sum(&cells[..usize::from(digit(cells[0]))]) == u32::from(*total)
            }
        }
    }
}
