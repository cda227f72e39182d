//! The containers of the hot loops.

use std::ops::{Index, Range};

/// Many short lists in one allocation.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    members: Vec<T>,
    /// Where each list starts, and then the total.
    starts: Vec<u32>,
}

impl<T> Lists<T> {
    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.members.extend(list);
        self.starts.push(self.members.len() as u32);
    }

    /// Where a list lies among the members of all.
    #[inline(always)]
    pub(crate) fn range(&self, list: u32) -> Range<usize> {
        self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[T]> {
        self.starts.windows(2).map(|ends| &self.members[ends[0] as usize..ends[1] as usize])
    }

    /// The members of all lists together.
    pub(crate) fn total(&self) -> usize {
        self.members.len()
    }
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { members: Vec::new(), starts: vec![0] }
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, list: u32) -> &[T] {
        &self.members[self.range(list)]
    }
}

/// A queue of a known most length, to which adding is free of unpredictable branches.
#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    slots: Vec<u32>,
    start: usize,
    end: usize,
}

impl Queue {
    /// A queue to which this many may be added before it is cleared.
    pub(crate) fn new(capacity: usize) -> Self {
        Self { slots: vec![0; capacity + 1], start: 0, end: 0 }
    }

    #[inline(always)]
    pub(crate) fn push_if(&mut self, is_wanted: bool, member: u32) {
        self.slots[self.end] = member;
        self.end += usize::from(is_wanted);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Option<u32> {
        let member = *self.slots[..self.end].get(self.start)?;
        self.start += 1;
        Some(member)
    }

    pub(crate) fn clear(&mut self) {
        (self.start, self.end) = (0, 0);
    }
}
