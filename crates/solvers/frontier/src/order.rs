//! Finding an order of the primary items that keeps the frontier narrow.
//!
//! An item tells most about a partial solution when half of its options are decided, and nothing
//! when none or all are. The *width* of a frontier is the sum of what its items tell, in bits, and
//! the *cost* of an order is the sum of two to the power of its widths. Several orders are grown
//! greedily, and the cheapest wins. Only arithmetic that is the same on every machine is used.

use std::collections::VecDeque;

use sudex_cover::{ItemId, OptionId};

use crate::residue::{Kind, Residue};

/// Each try weighs an item's time in the queue by one of these. More keeps a front straighter.
const PATIENCE: [f64; 4] = [0.0, 0.5, 0.125, 2.0];
/// Every patience is tried from this many first items.
const STARTS: usize = 12;
/// Scores closer than this differ only by rounding, so the item that has waited longer wins.
const TIE: f64 = 1e-9;

#[derive(Clone, Debug)]
pub(crate) struct Order {
    pub items: Vec<ItemId>,
    /// Whether more effort would have led to the same.
    pub is_final: bool,
}

/// The cheapest order that is found by looking at about `effort` entries, or fewer if the count
/// itself promises to be cheap. The problem's own order is among those tried.
pub(crate) fn find(residue: &Residue<'_>, effort: u64) -> Order {
    let mut seeds: Vec<_> = residue.problem.primary_items().collect();
    if effort == 0 {
        return Order { items: seeds, is_final: false };
    }
    let mut blank = Sweep::new(residue);
    let mut best = blank.clone();
    seeds.iter().for_each(|&item| best.pass(item));
    let mut growths = vec![0.0; blank.items.len()];
    seeds.iter().for_each(|&item| growths[item.index()] = blank.growth(item));
    seeds.sort_by(|a, b| growths[a.index()].total_cmp(&growths[b.index()]));

    let mut spent = 0;
    let mut latest = None;
    for round in 0..STARTS {
        // An order ends far from where it starts, which is often a good place to start from.
        let start =
            if round % 2 == 1 { latest } else { seeds.get(round * seeds.len() / STARTS).copied() };
        for (tries, patience) in (round * PATIENCE.len()..).zip(PATIENCE) {
            if spent >= effort || (tries >= 2 && spent as f64 > worthwhile_effort(best.cost)) {
                return Order { items: best.order, is_final: spent < effort };
            }
            let mut sweep = Sweep { effort: 0, ..blank.clone() };
            sweep.grow(start.iter().chain(&seeds), patience, effort - spent);
            spent += sweep.effort;
            latest = sweep.order.last().copied();
            if sweep.cost < best.cost {
                best = sweep;
            }
        }
    }
    Order { items: best.order, is_final: spent < effort }
}

/// Most states that a width allows never occur: a count's work is nearer to the cost to the power
/// of three quarters. The search for an order should take a small part of that.
fn worthwhile_effort(cost: f64) -> f64 {
    cost.sqrt() * cost.sqrt().sqrt() / 8.0
}

/// The start of an order.
#[derive(Clone)]
struct Sweep<'a> {
    residue: &'a Residue<'a>,
    items: Vec<Item>,
    is_decided: Vec<bool>,
    order: Vec<ItemId>,
    width: f64,
    cost: f64,
    /// The entries looked at.
    effort: u64,
    /// Scratch: by item, the undecided options that it shares with the item being weighed.
    shares: Vec<u32>,
    /// Scratch: the items whose share is not zero.
    touched: Vec<ItemId>,
}

#[derive(Clone, Copy, Default)]
struct Item {
    options: u32,
    decided: u32,
    /// What it tells at most, and now.
    most_bits: f64,
    bits: f64,
    is_reached: bool,
}

impl Item {
    /// A half circle is close enough to the entropy of a coin.
    fn bits_at(&self, decided: u32) -> f64 {
        let options = f64::from(self.options);
        let decided = f64::from(decided);
        self.most_bits * 2.0 * (decided * (options - decided)).sqrt() / options
    }
}

impl<'a> Sweep<'a> {
    fn new(residue: &'a Residue<'a>) -> Self {
        let item = |item| {
            let values = match residue.kind(item) {
                Kind::Free => 1,
                Kind::Flag { .. } => 2,
                Kind::Colours(colours) => colours.len().max(2),
                Kind::Counter(bounds) => bounds.upper as usize + 1,
            };
            let options = residue.options_with(item).count() as u32;
            Item { options, most_bits: rough_log2(values), ..Item::default() }
        };
        Self {
            residue,
            items: residue.problem.items().map(item).collect(),
            is_decided: vec![false; residue.problem.options().len()],
            order: Vec::new(),
            width: 0.0,
            cost: 0.0,
            effort: 0,
            shares: vec![0; residue.problem.items().len()],
            touched: Vec::new(),
        }
    }

    fn undecided(&self, item: ItemId) -> impl Iterator<Item = OptionId> {
        self.residue.options_with(item).filter(|option| !self.is_decided[option.index()])
    }

    /// Fills in `shares` and `touched` for the undecided options of a pivot.
    fn touch(&mut self, pivot: ItemId) {
        let Self { residue, is_decided, shares, touched, effort, .. } = self;
        let shares = &mut shares[..];
        touched.clear();
        *effort += 1;
        for option in residue.options_with(pivot).filter(|it| !is_decided[it.index()]) {
            let entries = residue.problem.entries(option);
            *effort += entries.len() as u64;
            for entry in entries {
                let share = &mut shares[entry.item.index()];
                *share += 1;
                if *share == 1 {
                    touched.push(entry.item);
                }
            }
        }
    }

    /// How much wider the frontier would be with this pivot next.
    fn growth(&mut self, pivot: ItemId) -> f64 {
        self.touch(pivot);
        let mut growth = 0.0;
        for item in &self.touched {
            let share = std::mem::take(&mut self.shares[item.index()]);
            let item = &self.items[item.index()];
            growth += item.bits_at(item.decided + share) - item.bits;
        }
        growth
    }

    fn pass(&mut self, pivot: ItemId) {
        self.touch(pivot);
        let options = self.shares[pivot.index()];
        self.cost += rough_exp2(self.width) * f64::from(options.min(1));
        for item in &self.touched {
            let share = std::mem::take(&mut self.shares[item.index()]);
            let item = &mut self.items[item.index()];
            item.decided += share;
            let bits = item.bits_at(item.decided);
            self.width += bits - std::mem::replace(&mut item.bits, bits);
        }
        self.residue.options_with(pivot).for_each(|option| self.is_decided[option.index()] = true);
        self.order.push(pivot);
    }

    /// Completes the order, each time with the neighbour of the frontier that widens it least, or
    /// with the next seed if it has no neighbour. Once `effort` is spent, neighbours go in turn.
    fn grow<'s>(&mut self, seeds: impl Iterator<Item = &'s ItemId>, patience: f64, effort: u64) {
        for &seed in seeds {
            let is_new = !std::mem::replace(&mut self.items[seed.index()].is_reached, true);
            let mut queue = VecDeque::from_iter(is_new.then_some(seed));
            loop {
                let place = if self.effort < effort { self.choose(&queue, patience) } else { 0 };
                let Some(pivot) = queue.remove(place) else { break };
                self.pass(pivot);
                queue.extend(self.new_neighbours());
            }
        }
    }

    /// The place of the best pivot in the queue.
    fn choose(&mut self, queue: &VecDeque<ItemId>, patience: f64) -> usize {
        let mut best = 0;
        let mut least = f64::INFINITY;
        for (place, &item) in queue.iter().enumerate() {
            let score = self.growth(item) + patience * place as f64 / queue.len() as f64;
            if score < least - TIE {
                (best, least) = (place, score);
            }
        }
        best
    }

    /// The primary items that the last pivot has touched, or has come next to by a secondary item.
    fn new_neighbours(&mut self) -> Vec<ItemId> {
        let problem = self.residue.problem;
        let mut neighbours = Vec::new();
        for item in std::mem::take(&mut self.touched) {
            if problem.bounds(item).is_some() {
                neighbours.push(item);
            } else if !std::mem::replace(&mut self.items[item.index()].is_reached, true) {
                let entries = self.undecided(item).flat_map(|option| problem.entries(option));
                neighbours.extend(
                    entries.map(|entry| entry.item).filter(|&it| problem.bounds(it).is_some()),
                );
            }
        }
        neighbours
            .retain(|item| !std::mem::replace(&mut self.items[item.index()].is_reached, true));
        neighbours
    }
}

/// Exact at powers of two, and straight between them.
fn rough_log2(value: usize) -> f64 {
    f64::from(value.ilog2()) + value as f64 / (1_usize << value.ilog2()) as f64 - 1.0
}

/// The inverse of [`rough_log2`], which stays finite.
fn rough_exp2(bits: f64) -> f64 {
    let bits = bits.clamp(0.0, 960.0);
    f64::from_bits((1023 + bits as u64) << 52) * (1.0 + bits.fract())
}
