//! The numbers that a search changes and must restore, and the choice of an item from them.
//!
//! A small problem copies them all at each guess and scans them all at each move. On a large one
//! both would be quadratic, so it logs each change and keeps a tournament of the items.

/// Set in the size of an item whose set is frozen: it is covered or has its colour.
pub(crate) const CLOSED: u32 = 1 << 31;
/// Set while the option being chosen is about to close the item, so that it cannot run dry.
pub(crate) const CLOSING: u32 = 1 << 30;
pub(crate) const SIZE: u32 = CLOSING - 1;

/// For `n` items, primary ones first: the `n` sizes, and then with multiplicities how many more
/// options each primary item needs, and how many more it has room for.
#[derive(Clone, Debug)]
pub(crate) struct Counters {
    pub values: Vec<u32>,
    pub items: usize,
    pub primaries: usize,
    pub bounded: bool,
}

/// Orders items by their ways to go on, then by their slack.
type Rank = u64;
/// The rank of an item that needs nothing and has nothing to offer.
const FINISHED: Rank = Rank::MAX;

impl Counters {
    pub(crate) fn need_index(&self, item: usize) -> usize {
        self.items + item
    }

    pub(crate) fn room_index(&self, item: usize) -> usize {
        self.items + self.primaries + item
    }

    /// How many more options a primary item needs, and has room for.
    #[inline]
    pub(crate) fn demand(&self, item: usize) -> (u32, u32) {
        if self.bounded {
            (self.values[self.need_index(item)], self.values[self.room_index(item)])
        } else {
            (1, 1)
        }
    }

    /// An open item that needs `n` more of its `size` options has `size + 1 - n` candidates for
    /// the first of them; with `n` zero, one way is to take none.
    #[inline]
    pub(crate) fn ways(&self, item: usize) -> u32 {
        (self.values[item] + 1).saturating_sub(self.demand(item).0)
    }

    #[inline]
    fn rank(&self, item: usize) -> Rank {
        let size = self.values[item];
        let (need, room) = self.demand(item);
        if size > SIZE || (size == 0 && need == 0) {
            return FINISHED;
        }
        Rank::from(self.ways(item)) << 32 | Rank::from(room - need)
    }
}

/// Counters that can be taken back to an earlier mark.
pub(crate) trait Undoable {
    fn new(counters: Counters) -> Self;
    fn counters(&self) -> &Counters;
    fn set(&mut self, index: usize, value: u32);
    /// Notes the present values. The mark holds until it is released, or an earlier one restored.
    fn mark(&mut self) -> usize;
    fn restore(&mut self, mark: usize);
    fn release(&mut self, mark: usize);
    /// The first of the primary items with the fewest ways to go on, or the first that is forced;
    /// `None` if all are finished.
    fn tightest(&mut self) -> Option<usize>;

    #[inline]
    fn get(&self, index: usize) -> u32 {
        self.counters().values[index]
    }

    /// Freezes an item's set.
    #[inline]
    fn close(&mut self, item: usize) {
        self.set(item, self.get(item) | CLOSED);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Snapshots {
    counters: Counters,
    /// Where the values go on with a bit for each primary item, set until it is closed.
    open_start: usize,
    saved: Vec<u32>,
}

const WORD_BITS: usize = u32::BITS as usize;

impl Undoable for Snapshots {
    fn new(mut counters: Counters) -> Self {
        let open_start = counters.values.len();
        counters.values.resize(open_start + counters.items.div_ceil(WORD_BITS), 0);
        for item in 0..counters.primaries {
            counters.values[open_start + item / WORD_BITS] |= 1 << (item % WORD_BITS);
        }
        Self { counters, open_start, saved: Vec::new() }
    }

    #[inline]
    fn counters(&self) -> &Counters {
        &self.counters
    }

    #[inline]
    fn set(&mut self, index: usize, value: u32) {
        self.counters.values[index] = value;
    }

    #[inline]
    fn close(&mut self, item: usize) {
        self.counters.values[item] |= CLOSED;
        self.counters.values[self.open_start + item / WORD_BITS] &= !(1 << (item % WORD_BITS));
    }

    fn mark(&mut self) -> usize {
        let mark = self.saved.len();
        self.saved.extend_from_slice(&self.counters.values);
        mark
    }

    fn restore(&mut self, mark: usize) {
        debug_assert!(
            mark < self.saved.len() || self.counters.values.is_empty(),
            "a released mark"
        );
        self.saved.truncate(mark + self.counters.values.len());
        self.counters.values.copy_from_slice(&self.saved[mark..]);
    }

    fn release(&mut self, mark: usize) {
        self.saved.truncate(mark);
    }

    #[inline]
    fn tightest(&mut self) -> Option<usize> {
        let counters = &self.counters;
        if counters.bounded {
            let best = (0..counters.primaries).map(|item| (counters.rank(item), item)).min();
            return best.filter(|&(rank, _)| rank != FINISHED).map(|(_, item)| item);
        }
        let mut best = u64::MAX;
        let (sizes, open) = counters.values.split_at(self.open_start);
        for (first, mut bits) in (0..).step_by(WORD_BITS).zip(open.iter().copied()) {
            while bits != 0 {
                let item = first + bits.trailing_zeros() as usize;
                if sizes[item] <= 1 {
                    return Some(item);
                }
                best = best.min(u64::from(sizes[item]) << 32 | item as u64);
                bits &= bits - 1;
            }
        }
        (best != u64::MAX).then_some(best as u32 as usize)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Journal {
    counters: Counters,
    /// Each change, as an index and the value before.
    changes: Vec<(u32, u32)>,
    /// A binary tree in heap order. Leaf `primaries + item` ranks the item, and every other node
    /// holds the better of its children.
    tournament: Vec<(Rank, u32)>,
    /// The items whose leaves may be out of date. An item's size changes whenever its demand does.
    stale: Vec<u32>,
    is_stale: Vec<bool>,
}

impl Journal {
    #[inline]
    fn write(&mut self, index: usize, value: u32) -> u32 {
        if self.is_stale.get_mut(index).is_some_and(|stale| !std::mem::replace(stale, true)) {
            self.stale.push(index as u32);
        }
        std::mem::replace(&mut self.counters.values[index], value)
    }
}

impl Undoable for Journal {
    fn new(counters: Counters) -> Self {
        let primaries = counters.primaries;
        Self {
            counters,
            changes: Vec::new(),
            tournament: vec![(FINISHED, 0); 2 * primaries],
            stale: (0..primaries as u32).collect(),
            is_stale: vec![true; primaries],
        }
    }

    #[inline]
    fn counters(&self) -> &Counters {
        &self.counters
    }

    #[inline]
    fn set(&mut self, index: usize, value: u32) {
        let before = self.write(index, value);
        self.changes.push((index as u32, before));
    }

    fn mark(&mut self) -> usize {
        self.changes.len()
    }

    fn restore(&mut self, mark: usize) {
        debug_assert!(mark <= self.changes.len(), "an earlier mark has been restored");
        while self.changes.len() > mark
            && let Some((index, before)) = self.changes.pop()
        {
            self.write(index as usize, before);
        }
    }

    fn release(&mut self, _: usize) {}

    fn tightest(&mut self) -> Option<usize> {
        for item in self.stale.drain(..) {
            self.is_stale[item as usize] = false;
            let mut node = self.counters.primaries + item as usize;
            let mut winner = (self.counters.rank(item as usize), item);
            while std::mem::replace(&mut self.tournament[node], winner) != winner && node > 1 {
                winner = winner.min(self.tournament[node ^ 1]);
                node /= 2;
            }
        }
        self.tournament.get(1).filter(|best| best.0 != FINISHED).map(|best| best.1 as usize)
    }
}
