//! Dealing work out to several machines.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

/// Part `K` of `N`, written `K/N` with `K` from 1: the things whose index is `K - 1` modulo `N`.
///
/// ```
/// let shard: sudex_pipeline::Shard = "2/3".parse()?;
/// assert_eq!((0..9).filter(|&index| shard.contains(index)).collect::<Vec<_>>(), [1, 4, 7]);
/// # Ok::<(), sudex_pipeline::ShardError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    part: u64,
    parts: u64,
}

/// Something that is not `K/N` with `K` from 1 to `N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a shard is K/N with K from 1 to N, such as 2/8")]
#[non_exhaustive]
pub struct ShardError;

impl Shard {
    /// Everything: `1/1`.
    pub const WHOLE: Self = Self { part: 1, parts: 1 };

    /// Part `part`, from 1, of `parts`.
    pub fn new(part: u64, parts: u64) -> Result<Self, ShardError> {
        if (1..=parts).contains(&part) { Ok(Self { part, parts }) } else { Err(ShardError) }
    }

    /// `K`.
    pub const fn part(self) -> u64 {
        self.part
    }

    /// `N`.
    pub const fn parts(self) -> u64 {
        self.parts
    }

    /// Whether the thing with this index, from 0, belongs to the shard.
    pub const fn contains(self, index: u64) -> bool {
        index % self.parts == self.part - 1
    }

    /// From one member to the next. Past a `usize`, no two are in memory together anyway.
    pub fn step(self) -> NonZeroUsize {
        usize::try_from(self.parts).ok().and_then(NonZeroUsize::new).unwrap_or(NonZeroUsize::MAX)
    }

    /// From an index to the first member that is not below it.
    pub fn distance(self, index: u64) -> usize {
        let own = self.part - 1;
        let place = index % self.parts;
        let distance = own.checked_sub(place).unwrap_or_else(|| self.parts - place + own);
        distance.try_into().unwrap_or(usize::MAX)
    }

    /// How many of the shard's indices lie below `index`.
    pub const fn rank(self, index: u64) -> u64 {
        index.saturating_sub(self.part - 1).div_ceil(self.parts)
    }

    /// The index of the shard's member with this rank.
    pub const fn index(self, rank: u64) -> u64 {
        rank * self.parts + (self.part - 1)
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self::WHOLE
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        match text.split_once('/').map(|(part, parts)| (part.parse(), parts.parse())) {
            Some((Ok(part), Ok(parts))) => Self::new(part, parts),
            _ => Err(ShardError),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.part, self.parts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rank_and_index_enumerate_the_members() {
        for shard in
            [(1, 1), (1, 3), (2, 3), (3, 3)].map(|(part, parts)| Shard::new(part, parts).unwrap())
        {
            let members: Vec<_> = (0..30).filter(|&index| shard.contains(index)).collect();
            for index in 0..20 {
                let rank = members.iter().filter(|&&member| member < index).count();
                assert_eq!(shard.rank(index), rank as u64);
                assert_eq!(shard.index(rank as u64), members[rank]);
                assert_eq!(shard.distance(index) as u64, members[rank] - index);
            }
        }
    }

    #[test]
    fn parts_outside_the_range_are_refused() {
        for text in ["0/3", "4/3", "0/0", "3", "-1/2", "1/2/3", ""] {
            assert_eq!(text.parse::<Shard>(), Err(ShardError), "{text}");
        }
    }
}
