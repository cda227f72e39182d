//! Many short lists in one allocation.

use std::ops::{Index, Range};

#[derive(Clone, Debug)]
pub struct Lists<T> {
    members: Vec<T>,
    /// Where each list starts, and then the total.
    starts: Vec<u32>,
}

impl<T> Lists<T> {
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.members.extend(list);
        self.starts.push(self.members.len() as u32);
    }

    pub fn clear(&mut self) {
        self.members.clear();
        self.starts.truncate(1);
    }

    /// Where a list lies among the members of all.
    #[inline(always)]
    pub fn range(&self, list: u32) -> Range<usize> {
        self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        self.starts.windows(2).map(|ends| &self.members[ends[0] as usize..ends[1] as usize])
    }

    /// The members of all lists together.
    pub fn total(&self) -> usize {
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
