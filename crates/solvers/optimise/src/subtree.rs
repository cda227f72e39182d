//! Branch and bound over a part of the search tree, which can pause and be split.

use std::sync::Arc;

use sudex_cover::SeededRng;
use sudex_cover::{Halt, Meter, OptionId};

use crate::endgame::{self, End, Endgame};
use crate::relaxation::{Column, Relaxation};
use crate::state::State;
use crate::{Matrix, TURN, neighbourhood};

/// Prices are kept for each guess until they number this many; deeper guesses share the last.
const MOST_PRICES_KEPT: usize = 1 << 19;

/// A node's other options are tried at the same prices until they have taken this many times the
/// work of its bound.
const SEARCH_PER_BOUND: u64 = 2;
/// An endgame may take this many times the work of the bound before it, up to a limit.
const ENDGAME_PER_BOUND: u64 = 50;
const MOST_ENDGAME_WORK: u64 = 4 * TURN;

/// An option whose share is this near to 0 or 1 is left or taken whole.
const WHOLE_WITHIN: f32 = 1e-4;

/// A node at which the search has guessed.
#[derive(Clone, Debug)]
struct Branch {
    prices: Arc<[f64]>,
    /// The other options of the item, the likeliest last.
    untried: Vec<u32>,
    /// The work done when its bound was ready, and the work that the bound took.
    bounded_at: u64,
    bound_work: u64,
    /// The cost that was then to be beaten.
    ceiling: u64,
}

/// What the search is to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Next {
    /// Bound the node, with about this much work, and start a branch at it.
    Bound(u64),
    /// Try the next option of the latest branch.
    Guess,
    Backtrack,
    Stop,
}

/// A search for solutions below a cost, which falls to that of each one found.
#[derive(Clone, Debug)]
pub struct Subtree<'a> {
    state: State<'a>,
    /// The guesses that define this part of the tree, and are never retracted.
    floor: usize,
    /// One for each guess above the floor, and perhaps some that have since been retracted.
    branches: Vec<Branch>,
    next: Next,
    /// The items' prices at the latest node.
    prices: Vec<f64>,
    relaxation: Relaxation,
    endgame: Endgame,
    /// A node with up to this many options is tried as an endgame. It follows their success.
    endgame_options: usize,
    /// The cost to beat.
    ceiling: u64,
    knows_a_solution: bool,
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
        Some(Self {
            state: State::new(matrix).ok()?,
            floor: 0,
            branches: Vec::new(),
            next: Next::Bound(u64::MAX),
            prices,
            relaxation: Relaxation::new(matrix),
            endgame: Endgame::default(),
            endgame_options: endgame::MOST_OPTIONS,
            ceiling: cost.min(matrix.most_cost().saturating_add(1)),
            knows_a_solution: cost < u64::MAX,
            unit: matrix.costs.iter().copied().fold(0, gcd).max(1),
            best: None,
        })
    }

    /// The solutions that differ from this one only in about `size` neighbouring options. They
    /// overlap other subtrees, and serve to find good solutions early. Call it on the whole tree.
    pub fn around(&self, solution: &[OptionId], size: usize, rng: &mut SeededRng) -> Self {
        let mut tree = self.clone();
        for option in neighbourhood::kept_options(self.state.matrix, solution, size, rng) {
            if tree.state.is_live(option) && tree.state.guess(option).is_err() {
                tree.next = Next::Stop;
                break;
            }
        }
        tree.floor = tree.state.depth();
        tree
    }

    /// Gives away the largest part that is yet to be searched, if there is more than one.
    pub fn split(&mut self) -> Option<Self> {
        if self.is_done() || self.state.depth() == self.floor {
            return None;
        }
        let mut other = Self { best: None, ..self.clone() };
        self.floor += 1;
        self.branches.remove(0);
        while other.state.depth() > self.floor {
            other.state.retract();
        }
        other.next = other.backtrack();
        Some(other)
    }

    /// The problem.
    pub fn matrix(&self) -> &'a Matrix {
        self.state.matrix
    }

    /// The guesses above this part of the tree. With fewer, it is likely to be larger.
    pub fn depth(&self) -> usize {
        self.floor
    }

    /// Takes note of a solution that costs this much.
    pub fn must_beat(&mut self, cost: u64) {
        self.ceiling = self.ceiling.min(cost);
        self.knows_a_solution = true;
    }

    /// Whether this part holds no better solution than those known.
    pub fn is_done(&self) -> bool {
        self.next == Next::Stop
    }

    /// The best solution found since the last call.
    pub fn take_best(&mut self) -> Option<Vec<OptionId>> {
        self.best.take()
    }

    /// Takes a turn.
    pub fn advance(&mut self, meter: &mut Meter<'_>) -> Result<(), Halt> {
        let end = self.state.work + TURN;
        while self.state.work < end {
            self.next = match self.next {
                Next::Bound(effort) => self.examine(effort, meter)?,
                Next::Guess => self.guess(meter)?,
                Next::Backtrack => self.backtrack(),
                Next::Stop => break,
            };
        }
        Ok(())
    }

    fn guess(&mut self, meter: &mut Meter<'_>) -> Result<Next, Halt> {
        meter.step()?;
        let option = self.branches.last_mut().and_then(|branch| branch.untried.pop());
        Ok(match option.map(|option| self.state.guess(option)) {
            // The best prices lead to a good first solution.
            Some(Ok(())) if !self.knows_a_solution => Next::Bound(u64::MAX),
            Some(Ok(())) => Next::Bound(0),
            _ => Next::Backtrack,
        })
    }

    /// A better bound is sought at a node only in proportion to the work that its branch has cost.
    fn backtrack(&mut self) -> Next {
        let retracted = if self.state.depth() > self.floor { self.state.retract() } else { None };
        let Some(option) = retracted else { return Next::Stop };
        self.branches.truncate(self.state.depth() - self.floor + 1);
        let Some(branch) = self.branches.last() else { return Next::Stop };
        let taken = self.state.taken().len();
        if self.state.exclude([option]).is_err() {
            return Next::Backtrack;
        }
        self.prices.copy_from_slice(&branch.prices);
        let searched = self.state.work - branch.bounded_at;
        let is_unchanged = self.state.taken().len() == taken && self.ceiling == branch.ceiling;
        if is_unchanged && searched < SEARCH_PER_BOUND * branch.bound_work {
            return Next::Guess;
        }
        Next::Bound(searched)
    }

    /// Settles the node if it can, and otherwise starts a branch at it.
    fn examine(&mut self, effort: u64, meter: &mut Meter<'_>) -> Result<Next, Halt> {
        let before = self.state.work;
        let Some(limit) = self.bound(effort) else { return Ok(Next::Backtrack) };
        if self.try_relaxed_solution(meter)? {
            return Ok(Next::Bound(0));
        }
        let options = self.relaxation.columns.len();
        if options <= self.endgame_options && Endgame::suits(&self.state) {
            let work = (ENDGAME_PER_BOUND * (self.state.work - before)).min(MOST_ENDGAME_WORK);
            let Relaxation { columns, gap, .. } = &self.relaxation;
            self.endgame.load(&mut self.state, columns.iter().copied(), *gap, limit);
            match self.endgame.search(&mut self.state, work, meter)? {
                End::Exhausted => {
                    self.endgame_options =
                        (self.endgame_options + options / 16 + 1).min(endgame::MOST_OPTIONS);
                    return Ok(Next::Backtrack);
                }
                End::Found(rest) => {
                    self.accept(&rest);
                    return Ok(Next::Bound(0));
                }
                End::Unsettled => self.endgame_options = options * 3 / 4,
            }
        }
        self.branches.truncate(self.state.depth() - self.floor);
        let is_full = self.branches.len() * self.prices.len() > MOST_PRICES_KEPT;
        let shared = self.branches.last().filter(|_| is_full).map(|it| it.prices.clone());
        let prices = shared.unwrap_or_else(|| self.prices[..].into());
        let untried = self.choose();
        let bounded_at = self.state.work;
        self.branches.push(Branch {
            prices,
            untried,
            bounded_at,
            bound_work: bounded_at - before,
            ceiling: self.ceiling,
        });
        Ok(Next::Guess)
    }

    /// If the relaxation takes each option whole or not at all, that is as a rule the node's best
    /// solution. Says whether it was one, and better than any before.
    fn try_relaxed_solution(&mut self, meter: &mut Meter<'_>) -> Result<bool, Halt> {
        let shared = self.relaxation.columns.iter().filter(|column| column.share > WHOLE_WITHIN);
        if shared.clone().any(|column| column.share < 1.0 - WHOLE_WITHIN) {
            return Ok(false);
        }
        meter.spend(shared.clone().count() as u64)?;
        let state = &mut self.state;
        let depth = state.depth();
        let fits = shared
            .into_iter()
            .all(|it| !state.is_live(it.option) || state.guess(it.option).is_ok());
        let is_better = fits
            && state.open_items().is_empty()
            && state.matrix.cost(state.taken()) < self.ceiling;
        if is_better {
            self.accept(&[]);
        }
        while self.state.depth() > depth {
            self.state.retract();
        }
        Ok(is_better)
    }

    /// Takes note of the solution that these options complete.
    fn accept(&mut self, rest: &[u32]) {
        let matrix = self.state.matrix;
        let options = [self.state.taken(), rest].concat();
        self.must_beat(matrix.cost(&options));
        self.best = Some(matrix.ids_of(&options));
    }

    /// Removes the node's useless options, and returns the most that the rest of a solution may
    /// cost; `None` if the node is a solution or holds none of interest.
    fn bound(&mut self, mut effort: u64) -> Option<u64> {
        loop {
            let spent = self.state.matrix.cost(self.state.taken());
            let taken = self.state.taken().len();
            let limit = self.ceiling.checked_sub(spent)?.checked_sub(1)?;
            let limit = limit - limit % self.unit;
            if self.state.open_items().is_empty() {
                self.accept(&[]);
                return None;
            }
            let effort = std::mem::take(&mut effort);
            self.relaxation
                .admits(&mut self.state, &mut self.prices, limit, effort)
                .then_some(())?;
            self.state.exclude(self.relaxation.useless.iter().copied()).ok()?;
            if self.state.taken().len() == taken {
                return Some(limit);
            }
        }
    }

    /// The options, likeliest last, of the item that promises the smallest subtrees and that the
    /// relaxation is least sure of.
    fn choose(&self) -> Vec<u32> {
        let relaxation = &self.relaxation;
        let primaries = &self.state.matrix.primaries;
        // For each item, a guess at the size of its subtrees, and its options' greatest share.
        let mut tallies = vec![(0.01, 0.0); self.prices.len()];
        for column in &relaxation.columns {
            let leeway = 1.0 - relaxation.strain(column).max(0.0);
            for &item in &primaries[column.option] {
                let (sizes, likeliest) = &mut tallies[item as usize];
                (*sizes, *likeliest) = (*sizes + leeway * leeway, column.share.max(*likeliest));
            }
        }
        let item = self.state.open_items().iter().min_by_key(|&&item| {
            let (sizes, likeliest): (f32, f32) = tallies[item as usize];
            ((sizes / (2.0 - likeliest)).to_bits(), item)
        });
        let holds_item =
            |column: &&Column| item.is_some_and(|it| primaries[column.option].contains(it));
        let mut columns: Vec<_> = relaxation.columns.iter().filter(holds_item).collect();
        let merit = |column: &Column| column.share - relaxation.strain(column);
        columns.sort_by(|a, b| merit(a).total_cmp(&merit(b)));
        columns.iter().map(|column| column.option).collect()
    }
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
