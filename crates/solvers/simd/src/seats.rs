//! The places of a round, and sets of them.

/// The nodes of a full round.
pub(crate) const SEATS: usize = 64;

/// A set of a round's seats. It iterates in ascending order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seats(pub(crate) u64);

impl Seats {
    pub(crate) const NONE: Self = Self(0);

    /// The seats below `count`.
    #[inline(always)]
    pub(crate) fn first(count: usize) -> Self {
        Self(!u64::MAX.unbounded_shl(count as u32))
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, seat: usize) {
        self.0 |= 1 << seat;
    }

    /// Takes no branch.
    #[inline(always)]
    pub(crate) fn insert_if(&mut self, seat: usize, condition: bool) {
        self.0 |= u64::from(condition) << seat;
    }

    #[inline(always)]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub(crate) fn count_below(self, seat: usize) -> usize {
        Self(self.0 & Self::first(seat).0).len()
    }

    #[inline(always)]
    pub(crate) fn iter(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let lowest = (rest != 0).then(|| rest.trailing_zeros() as usize);
            rest &= rest.wrapping_sub(1);
            lowest
        })
    }

    /// Removes the highest seat.
    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<usize> {
        let seat = self.0.checked_ilog2()?;
        self.0 ^= 1 << seat;
        Some(seat as usize)
    }
}
