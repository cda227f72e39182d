//! The classes that some pairs join things into.

/// A partition of the numbers below some count. Each starts in an orbit of its own.
#[derive(Clone, Debug)]
pub struct Orbits {
    parents: Vec<u32>,
}

impl Orbits {
    /// This many orbits of one member.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// The least member of this one's orbit.
    #[inline]
    pub fn least(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            self.parents[member] = self.parents[self.parents[member] as usize];
            member = self.parents[member] as usize;
        }
        member
    }

    /// Makes one orbit of two members' orbits.
    #[inline]
    pub fn join(&mut self, one: usize, other: usize) {
        let one = self.least(one);
        let other = self.least(other);
        self.parents[one.max(other)] = one.min(other) as u32;
    }
}
