//! A count under way.
//!
//! Each layer has a list of the states that wait there, each with the number of ways to reach it.
//! The earliest list is merged, and its rows are passed on to the lists of later layers. A count is
//! a sum over all waiting rows, so they may be passed on in any order. That is the way on when
//! memory is short: some rows are set aside until the others are done, at the price that they are
//! not merged with them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sudex_cover::{BigUint, Halt, Meter};

use crate::layers::Layers;
use crate::rows::{Index, Shape, to_big, with_shape};
use crate::sieve::Sieve;

/// Rows are passed on in batches that try about this many moves.
const MOVES_PER_BATCH: usize = 1 << 15;
/// The rows at work may take this part of the free memory. The rest is for the index, and for the
/// room that lists hold in reserve.
const WORKING_SHARE: usize = 3;
/// A list is kept for its memory if it takes at most this part of all.
const SPARE_SHARE: usize = 32;
/// This many look-ups in the sieve take about as long as making a row.
const LOOK_UPS_PER_ROW: usize = 32;

/// Lists that have been set aside, each with its layer.
type Parked = Vec<(usize, Vec<u64>)>;

/// A count that advances in short stretches, and can be saved between them.
#[derive(Debug)]
pub struct Count {
    layers: Arc<Layers>,
    shape: Shape,
    most_words: usize,
    /// The rows at work, by layer. All lists are empty but those from `first` to `last`.
    lists: Vec<Vec<u64>>,
    first: usize,
    last: usize,
    /// Whether the list of `first` is merged, and the sieve is its layer's.
    is_ready: bool,
    /// The memory of the last list that was done with. Fresh memory costs a page fault.
    spare: Vec<u64>,
    parked: Vec<Parked>,
    found: BigUint,
    work: u64,
    sharing: f64,
    index: Index,
    sieve: Sieve,
}

/// All that a [`Count`] needs to go on. It is good for the same problem, order and scope.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    shape: Shape,
    parked: Vec<Parked>,
    found: Vec<u32>,
    work: u64,
    sharing: f64,
}

impl Count {
    pub(crate) fn new(layers: Arc<Layers>, most_bytes: usize) -> Self {
        let mut lists = vec![Vec::new(); layers.len() + 1];
        lists[0] = [&layers.start[..], &[1]].concat();
        Self {
            shape: Shape { state: layers.words, number: 1 },
            layers,
            most_words: most_bytes / size_of::<u64>(),
            lists,
            first: 0,
            last: 0,
            is_ready: false,
            spare: Vec::new(),
            parked: Vec::new(),
            found: BigUint::ZERO,
            work: 0,
            sharing: 1.0,
            index: Index::default(),
            sieve: Sieve::default(),
        }
    }

    /// Works for well under a second, unless a very long list must be merged, and says whether the
    /// count is finished. It can go on after a halt.
    pub fn advance(&mut self, meter: &mut Meter<'_>) -> Result<bool, Halt> {
        if !self.is_ready && !self.prepare() {
            return Ok(true);
        }
        let steps = with_shape!(self.shape, |shape| self.pass_on_batch(shape));
        if self.lists[self.first].is_empty() {
            self.retire_first();
        }
        self.stay_within_memory();
        meter.spend(steps).map(|()| false)
    }

    /// The solutions counted so far. Most come at the very end.
    pub fn found(&self) -> &BigUint {
        &self.found
    }

    /// The work so far, in units of about the time that it takes to make a short row.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The share of the layers that every row has passed.
    pub fn fraction(&self) -> f64 {
        let parked = self.parked.iter().flatten().map(|&(layer, _)| layer);
        parked.fold(self.first, usize::min) as f64 / self.lists.len() as f64
    }

    /// The layers that the rows at work have before them.
    pub fn layers_left(&self) -> usize {
        self.lists.len().saturating_sub(self.first)
    }

    /// The rows at work.
    pub fn rows(&self) -> usize {
        self.working_words() / self.shape.row()
    }

    /// About how many partial solutions a row stands for, in the layer where that has been most.
    /// A plain search in the same order would have this many times the work.
    pub fn sharing(&self) -> f64 {
        self.sharing
    }

    /// A copy of all the rows that wait.
    pub fn save(&self) -> Saved {
        let mut parked = self.parked.clone();
        parked.push((self.first..).zip(self.working().iter().cloned()).collect());
        let Self { shape, work, sharing, .. } = *self;
        Saved { shape, parked, found: self.found.to_u32_digits(), work, sharing }
    }

    /// Goes on from a saved count instead. `None` if that cannot be a count of the same layers.
    pub fn restored(mut self, saved: Saved) -> Option<Self> {
        let Saved { shape, parked, found, work, sharing } = saved;
        let fits = |(layer, list): &(usize, Vec<u64>)| {
            *layer < self.lists.len() && list.len().is_multiple_of(shape.row())
        };
        if shape.state != self.shape.state
            || shape.number == 0
            || !parked.iter().flatten().all(fits)
        {
            return None;
        }
        self.lists.fill(Vec::new());
        Some(Self {
            shape,
            parked,
            found: BigUint::new(found),
            work,
            sharing,
            is_ready: false,
            ..self
        })
    }

    fn working(&self) -> &[Vec<u64>] {
        self.lists.get(self.first..=self.last).unwrap_or_default()
    }

    fn working_words(&self) -> usize {
        self.working().iter().map(Vec::len).sum()
    }

    /// Readies the earliest list that has rows; `false` if none has.
    fn prepare(&mut self) -> bool {
        loop {
            if self.first > self.last {
                let Some(lists) = self.parked.pop() else { return false };
                self.take_up(lists);
            } else if self.lists[self.first].is_empty() {
                self.retire_first();
            } else if self.first == self.layers.len() {
                self.merge(self.first);
                debug_assert_eq!(
                    self.lists[self.first].len(),
                    self.shape.row(),
                    "a state outlived the layers"
                );
                self.found += to_big(&self.lists[self.first][self.shape.state..]);
                self.retire_first();
            } else {
                self.merge(self.first);
                self.sharing = self.sharing.max(self.shape.mean_number(&self.lists[self.first]));
                self.sieve.rebuild(&self.layers, self.first);
                self.reuse_spare();
                self.is_ready = true;
                return true;
            }
        }
    }

    /// Moves the next list, which is as a rule the one to grow most, into the spare memory.
    fn reuse_spare(&mut self) {
        let mut spare = std::mem::take(&mut self.spare);
        let next = &mut self.lists[self.first + 1];
        if spare.capacity() > next.capacity() && spare.capacity() <= self.most_words / SPARE_SHARE {
            spare.clone_from(next);
            *next = spare;
        }
    }

    fn merge(&mut self, layer: usize) {
        if !self.shape.can_add_up(&self.lists[layer]) {
            let parked = self.parked.iter_mut().flatten().map(|(_, list)| list);
            for list in self.lists[self.first..=self.last].iter_mut().chain(parked) {
                *list = self.shape.widened(list);
            }
            self.shape.number += 1;
        }
        self.index.merge(self.shape, &mut self.lists[layer]);
    }

    /// Passes on the last rows of the first list. Returns the steps: a row's moves after its first.
    #[inline(always)]
    fn pass_on_batch(&mut self, shape: Shape) -> u64 {
        let layers = &*self.layers;
        let layer = self.first;
        let (done, later) = self.lists.split_at_mut(layer + 1);
        let list = &mut done[layer];
        let batch = MOVES_PER_BATCH.div_ceil(layers.moves(layer).len().max(1));
        let start = list.len().saturating_sub(batch * shape.row());
        let mut last = self.last;
        let mut tried = 0;
        let mut steps = 0;
        let mut scratch = vec![0; shape.row()];
        let next = &mut scratch[..shape.row()];
        for row in list[start..].chunks_exact(shape.row()) {
            let mut made = 0;
            self.sieve.for_fitting(
                &row[..shape.state],
                #[inline(always)]
                |index| {
                    tried += 1;
                    next.copy_from_slice(row);
                    if let Some(target) = layers.follow(layer, index, &mut next[..shape.state]) {
                        later[target - layer - 1].extend_from_slice(next);
                        last = last.max(target);
                        made += 1;
                    }
                },
            );
            steps += made.max(1) - 1;
        }
        let passed_on = (list.len() - start) / shape.row();
        let look_ups = passed_on * self.sieve.tables();
        self.work += ((passed_on + tried) * shape.row() / 2 + look_ups / LOOK_UPS_PER_ROW) as u64;
        self.last = last;
        list.truncate(start);
        steps
    }

    /// Moves on from the first list, which is done with.
    fn retire_first(&mut self) {
        self.spare = std::mem::take(&mut self.lists[self.first]);
        self.first += 1;
        self.is_ready = false;
    }

    /// Merges all lists if they have grown too long. If that is not enough, it sets the earlier half
    /// of the rows aside.
    fn stay_within_memory(&mut self) {
        let parked: usize = self.parked.iter().flatten().map(|(_, list)| list.len()).sum();
        let allowed = self.most_words.saturating_sub(parked) / WORKING_SHARE;
        if self.working_words() <= allowed || self.rows() < 2 {
            return;
        }
        (self.first..=self.last).for_each(|layer| self.merge(layer));
        if self.working_words() > allowed / 4 * 3 {
            self.set_aside(self.rows() / 2 * self.shape.row());
        }
        self.lists[self.first..=self.last].iter_mut().for_each(Vec::shrink_to_fit);
    }

    fn set_aside(&mut self, mut words: usize) {
        let mut lists = Parked::new();
        for layer in self.first..=self.last {
            let mut list = std::mem::take(&mut self.lists[layer]);
            self.lists[layer] = list.split_off(words.min(list.len()));
            words -= list.len();
            list.shrink_to_fit();
            lists.extend((!list.is_empty()).then_some((layer, list)));
        }
        self.parked.push(lists);
        self.is_ready = false;
    }

    fn take_up(&mut self, lists: Parked) {
        (self.first, self.last) = (self.lists.len(), 0);
        for (layer, list) in lists {
            (self.first, self.last) = (self.first.min(layer), self.last.max(layer));
            self.lists[layer] = list;
        }
    }
}
