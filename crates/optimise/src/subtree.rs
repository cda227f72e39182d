//! Branch and bound over a part of the search tree, which can pause and be split.

use std::sync::Arc;

use sudex_board::SeededRng;
use sudex_cover::{Halt, Meter, OptionId};

use crate::relaxation::Relaxation;
use crate::state::State;
use crate::{Matrix, TURN, neighbourhood};

/// Prices are kept for each guess until they number this many; deeper guesses share the last.
const MOST_PRICES_KEPT: usize = 1 << 19;

/// A search for solutions below a cost, which falls to that of each one found.
#[derive(Clone, Debug)]
pub struct Subtree<'a> {
    state: State<'a>,
    /// The guesses that define this part of the tree, and are never retracted.
    floor: usize,
    /// Whether the state is a node yet to be searched, and not one to back out of.
    is_viable: bool,
    is_done: bool,
    /// The items' prices: the latest, and those at each guess.
    prices: Vec<f64>,
    earlier_prices: Vec<Arc<[f64]>>,
    relaxation: Relaxation,
    /// The most that a solution may cost to be of interest.
    limit: u64,
    /// Every cost is a multiple of this.
    unit: u64,
    best: Option<Vec<OptionId>>,
}

impl<'a> Subtree<'a> {
    /// The whole tree, for solutions that cost less than `cost`. `None` if plainly there is none.
    pub fn whole(matrix: &'a Matrix, cost: u64) -> Option<Self> {
        let mut prices = vec![f64::INFINITY; matrix.bounds.len()];
        for (items, &cost) in matrix.primaries.iter().zip(&matrix.costs) {
            for &item in items {
                let price = &mut prices[item as usize];
                *price = price.min(cost as f64 / items.len() as f64);
            }
        }
        prices.iter_mut().filter(|price| price.is_infinite()).for_each(|price| *price = 0.0);
        let mut tree = Self {
            state: State::new(matrix).ok()?,
            floor: 0,
            is_viable: true,
            is_done: false,
            prices,
            earlier_prices: Vec::new(),
            relaxation: Relaxation::default(),
            limit: u64::MAX,
            unit: matrix.costs.iter().copied().fold(0, gcd).max(1),
            best: None,
        };
        tree.must_beat(cost);
        Some(tree)
    }

    /// The solutions that differ from this one only in about `size` neighbouring options. They
    /// overlap other subtrees, and serve to find good solutions early. Call it on the whole tree.
    pub fn around(&self, solution: &[OptionId], size: usize, rng: &mut SeededRng) -> Self {
        let mut tree = self.clone();
        for option in neighbourhood::kept_options(self.state.matrix, solution, size, rng) {
            if tree.is_viable && tree.state.is_live(option) {
                tree.keep_prices();
                tree.is_viable = tree.state.guess(option).is_ok();
            }
        }
        tree.floor = tree.state.depth();
        tree
    }

    /// Gives away the largest part that is yet to be searched, if there is more than one.
    pub fn split(&mut self) -> Option<Self> {
        if self.is_done || self.state.depth() == self.floor {
            return None;
        }
        let mut other = Self { best: None, ..self.clone() };
        self.floor += 1;
        while other.state.depth() > self.floor {
            other.state.retract();
        }
        other.backtrack();
        Some(other)
    }

    /// The guesses above this part of the tree. With fewer, it is likely to be larger.
    pub fn depth(&self) -> usize {
        self.floor
    }

    /// Takes note of a solution that costs this much.
    pub fn must_beat(&mut self, cost: u64) {
        match cost.checked_sub(1) {
            Some(less) => self.limit = self.limit.min(less - less % self.unit),
            None => self.is_done = true,
        }
    }

    /// Whether this part holds no better solution than those known.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// The best solution found since the last call.
    pub fn take_best(&mut self) -> Option<Vec<OptionId>> {
        self.best.take()
    }

    /// Takes a turn.
    pub fn advance(&mut self, meter: &mut Meter<'_>) -> Result<(), Halt> {
        self.state.work = 0;
        while !self.is_done && self.state.work < TURN {
            if !self.is_viable {
                self.backtrack();
            } else if let Some(option) = self.examine() {
                meter.step()?;
                self.keep_prices();
                self.is_viable = self.state.guess(option).is_ok();
            } else {
                self.is_viable = false;
            }
        }
        Ok(())
    }

    fn keep_prices(&mut self) {
        self.earlier_prices.truncate(self.state.depth());
        let is_full = self.state.depth() * self.prices.len() > MOST_PRICES_KEPT;
        let shared = self.earlier_prices.last().filter(|_| is_full).cloned();
        self.earlier_prices.push(shared.unwrap_or_else(|| self.prices[..].into()));
    }

    fn backtrack(&mut self) {
        let retracted = if self.state.depth() > self.floor { self.state.retract() } else { None };
        let Some(option) = retracted else {
            self.is_done = true;
            return;
        };
        self.prices.copy_from_slice(&self.earlier_prices[self.state.depth()]);
        self.is_viable = self.state.exclude([option]).is_ok();
    }

    /// Bounds the node and removes its useless options. Returns the option to branch on, unless
    /// the node is a solution or holds none of interest.
    fn examine(&mut self) -> Option<u32> {
        loop {
            let (costs, taken) = (&self.state.matrix.costs, self.state.taken().len());
            let spent: u64 = self.state.taken().iter().map(|&option| costs[option as usize]).sum();
            let limit = self.limit.checked_sub(spent)?;
            if self.state.open_items().is_empty() {
                self.best = Some(self.state.solution());
                self.must_beat(spent);
                return None;
            }
            let open = self.state.open_items().len() as f64;
            let steps =
                if self.state.depth() == 0 { 100.0_f64 } else { 10.0_f64 + 0.0_f64 * open } as u32;
            if !self.relaxation.admits(&mut self.state, &mut self.prices, limit, steps) {
                return None;
            }
            self.state.exclude(self.relaxation.useless.iter().copied()).ok()?;
            if self.state.taken().len() == taken {
                return self.choose();
            }
        }
    }

    /// Picks the item whose options promise the smallest subtrees, and its likeliest option.
    fn choose(&self) -> Option<u32> {
        let Relaxation { options, shares, strains, .. } = &self.relaxation;
        let state = &self.state;
        let (e, f, w) = (2.0_f64 as i32, 0.3_f64 as f32, 1.0_f64 as f32);
        let mut tallies = vec![(0.0, f32::NEG_INFINITY, 0, 0.0f32); self.prices.len()];
        for ((&option, &share), &strain) in options.iter().zip(shares).zip(strains) {
            if state.is_live(option) {
                let (size, merit) = ((1.0 - strain.max(0.0)).powi(e), share - w * strain);
                for &item in &state.matrix.primaries[option] {
                    let tally = &mut tallies[item as usize];
                    tally.0 += size;
                    tally.3 = tally.3.max(share);
                    if merit > tally.1 {
                        (tally.1, tally.2) = (merit, option);
                    }
                }
            }
        }
        let score = |&&item: &&u32| {
            let tally = tallies[item as usize];
            (((tally.0 + 0.01) / (f + 1.0 - tally.3)).to_bits(), item)
        };
        state.open_items().iter().min_by_key(score).map(|&item| tallies[item as usize].2)
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
