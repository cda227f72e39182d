//! What intersections, subsets and fish have in common.
//!
//! In each, all options of n *base* constraints lie in n *cover* constraints. The base will use up
//! the cover, whose other options are therefore false.
//!
//! | Pattern       | Base                       | Cover                      |
//! |---------------|----------------------------|----------------------------|
//! | Intersection  | a digit in a house         | that digit in another      |
//! | Naked subset  | cells of a house           | digits in that house       |
//! | Hidden subset | digits in a house          | cells of that house        |
//! | Fish          | a digit in parallel lines  | that digit in lines across |

use std::ops::ControlFlow;

use crate::Technique;
use crate::deduction::{Deduction, Reason};
use crate::geometry::{Candidate, Constraint, House};
use crate::marks::Marks;
use crate::sets::Mask;

/// Hears of each locked set that removes something, and may end the search with a result.
pub(crate) trait Visit<T>: FnMut(LockedSet) -> ControlFlow<T> {}

impl<T, F: FnMut(LockedSet) -> ControlFlow<T>> Visit<T> for F {}

/// Up to four base constraints, and as many that cover them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LockedSet {
    size: u8,
    base: [Constraint; 4],
    cover: [Constraint; 4],
}

impl LockedSet {
    pub(super) fn new(pairs: impl IntoIterator<Item = (Constraint, Constraint)>) -> Self {
        let mut set = Self { size: 0, base: Default::default(), cover: Default::default() };
        for (index, pair) in pairs.into_iter().enumerate() {
            (set.base[index], set.cover[index]) = pair;
            set.size += 1;
        }
        set
    }

    pub(crate) fn base(&self) -> &[Constraint] {
        &self.base[..self.size.into()]
    }

    pub(crate) fn cover(&self) -> &[Constraint] {
        &self.cover[..self.size.into()]
    }

    pub(crate) fn removals(&self, marks: &Marks) -> impl Iterator<Item = Candidate> {
        options_outside(marks, self.cover(), self.base())
    }

    /// The candidates of an earlier grid that had to go before the set was locked.
    pub(crate) fn obstacles(&self, earlier: &Marks) -> impl Iterator<Item = Candidate> {
        options_outside(earlier, self.base(), self.cover())
    }

    pub(crate) fn step(self, technique: Technique, marks: &Marks) -> Option<Deduction> {
        let step = Deduction::removing(technique, self.removals(marks), Reason::Locked(self))?;
        Some(step.with_pattern(options_outside(marks, self.base(), &[])))
    }

    /// The step that places a digit in the one cell of a house that the set leaves it, if so.
    pub(super) fn direct_step(
        self,
        technique: Technique,
        marks: &Marks,
        house: House,
        digit: u8,
    ) -> Option<Deduction> {
        let constraint = [Constraint::house(house, digit)];
        let mut left = options_outside(marks, &constraint, self.cover());
        let placed = left.next().filter(|_| left.next().is_none())?;
        let step = Deduction::placing(technique, placed, Reason::Direct(self, house));
        Some(step.with_pattern(options_outside(marks, self.base(), &[])))
    }
}

fn options_outside(
    marks: &Marks,
    of: &[Constraint],
    outside: &[Constraint],
) -> impl Iterator<Item = Candidate> {
    let options = of.iter().flat_map(|&constraint| marks.options(constraint));
    options.filter(|option| !option.is_in(outside))
}

/// Visits the locked sets of a table, in which `masks[i]` holds the options of `base(i)`, and bit
/// `j` of each is an option of `cover(j)`.
#[inline]
pub(super) fn in_table<T>(
    masks: &[Mask; 9],
    size: usize,
    base: impl Fn(u8) -> Constraint,
    cover: impl Fn(u8) -> Constraint,
    visit: &mut impl Visit<T>,
) -> ControlFlow<T> {
    tight_sets(masks, Mask::NONE, size, size, &mut |chosen, union| {
        let touches = |other: u8| !(masks[usize::from(other)] & union).is_empty();
        if !(Mask::ALL - chosen).iter().any(touches) {
            return ControlFlow::Continue(());
        }
        visit(LockedSet::new(chosen.iter().map(&base).zip(union.iter().map(&cover))))
    })
}

/// Visits each choice of `count` masks, of two bits or more, that have just `size` bits together
/// with `seed`. It is given the choice and those bits. Choices ascend as binary numbers.
#[inline]
pub(super) fn tight_sets<T>(
    masks: &[Mask; 9],
    seed: Mask,
    count: usize,
    size: usize,
    visit: &mut impl FnMut(Mask, Mask) -> ControlFlow<T>,
) -> ControlFlow<T> {
    let fits = |index: u8| (2..=size).contains(&masks[usize::from(index)].len());
    let eligible = Mask((0..9).fold(0, |bits, index| bits | u16::from(fits(index)) << index));
    if eligible.len() < count {
        return ControlFlow::Continue(());
    }
    Choice { masks, count, size }.extend(Mask::NONE, seed, eligible, visit)
}

struct Choice<'a> {
    masks: &'a [Mask; 9],
    count: usize,
    size: usize,
}

impl Choice<'_> {
    fn extend<T>(
        &self,
        chosen: Mask,
        union: Mask,
        eligible: Mask,
        visit: &mut impl FnMut(Mask, Mask) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        if chosen.len() == self.count {
            let is_tight = union.len() == self.size;
            return if is_tight { visit(chosen, union) } else { ControlFlow::Continue(()) };
        }
        for next in eligible.iter() {
            let union = union | self.masks[usize::from(next)];
            if union.len() <= self.size {
                self.extend(chosen | Mask::only(next), union, eligible & Mask::below(next), visit)?;
            }
        }
        ControlFlow::Continue(())
    }
}
