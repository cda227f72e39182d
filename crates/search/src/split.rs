//! Cutting a search into parts, in the same way for any solver and any number of threads.
//!
//! A fork on options `a, b, c` has the ways "with `a`", "with `b` but not `a`" and "with neither".
//! Every solution is in exactly one of them whatever `a` and `b` are, and no way is ever dropped
//! as hopeless. So the cursor that proposes forks can make the parts uneven, but never wrong.
//!
//! A checkpoint holds only how many parts are done, so the cut is part of its format: a change to
//! the parts that are made here needs a new version, beside this one.

use sudex_cells::{Cursor, Mark, Outlook};
use sudex_cover::{ItemId, OptionId, Problem, Scope};
use sudex_pipeline::Shard;

use crate::plan::{Plan, Root};
use crate::probes::Probes;

/// Even a short search has about this many parts for each shard, if it has several.
const FEWEST_PARTS_PER_SHARD: f64 = 16.0;
/// A long one has about this many.
const PARTS_PER_SHARD: f64 = 8192.0;
/// [`Cut::Finest`] makes parts this many times smaller.
const FINEST: f64 = 8.0;
/// More shards than this get no finer parts.
const MOST_SHARDS: u64 = 1 << 20;
/// A part is worth cutting if it is expected to take this many times as long as starting one.
const WORTH_CUTTING: f64 = 16.0;

/// How finely a search is cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cut {
    /// As little as the shards allow, since each part would work out the same subproblems again.
    Coarse,
    /// Finely enough to keep many threads busy.
    Fine,
    /// So that an interruption loses little.
    Finest,
}

impl Cut {
    /// The parts of a shard, in order.
    pub(crate) fn parts(
        self,
        problem: &Problem,
        plan: &Plan,
        shard: Shard,
    ) -> impl Iterator<Item = Part> + use<> {
        let is_whole = self == Self::Coarse && shard == Shard::WHOLE;
        let whole = is_whole.then(|| Part { reach: 1.0, ..Part::whole() });
        let splitter = (!is_whole).then(|| Splitter::new(problem, plan, shard.parts(), self));
        let parts = (0..).zip(whole.into_iter().chain(splitter.into_iter().flatten()));
        parts.filter(move |&(index, _)| shard.contains(index)).map(|(_, part)| part)
    }
}

/// Some of the solutions of a problem.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub forced: Vec<OptionId>,
    pub excluded: Vec<OptionId>,
    /// How many solutions each of its own stands for, by symmetry.
    pub weight: u64,
    /// The guesses that lead to this part and to none before it.
    pub guesses: u64,
    /// The share of the whole search that is done when this part is.
    pub reach: f64,
}

impl Part {
    pub(crate) fn whole() -> Self {
        Self { forced: Vec::new(), excluded: Vec::new(), weight: 1, guesses: 0, reach: 0.0 }
    }

    pub(crate) fn scope(&self) -> Scope<'_> {
        Scope { forced: &self.forced, excluded: &self.excluded }
    }
}

/// The parts of a search, depth first. Each is made when it is asked for.
struct Splitter {
    cursor: Cursor,
    /// The scope of the present position.
    path: Part,
    forks: Vec<Fork>,
    /// The roots that are yet to be visited, the last first, and where the cursor starts for each.
    roots: Vec<Root>,
    origin: Mark,
    /// The steps of all roots together.
    steps: f64,
    /// The order in which to fork on items; empty to take the tightest.
    order: Vec<ItemId>,
    /// A position with no more than this share of the search is a part.
    max_part_share: f64,
    /// So is one whose ways would each have less than this.
    min_branch_share: f64,
}

struct Fork {
    options: Vec<OptionId>,
    ways: usize,
    next: usize,
    /// The share of each way.
    share: f64,
    /// The position, with the options of the ways that are done excluded.
    mark: Mark,
    /// The lengths of the path's lists before the fork.
    forced: usize,
    excluded: usize,
}

impl Splitter {
    fn new(problem: &Problem, plan: &Plan, shards: u64, cut: Cut) -> Self {
        let mut cursor = Cursor::new(problem);
        let mut roots = plan.roots.clone();
        if roots.is_empty() {
            roots.push(Root::whole(Probes::rough_steps(problem, &mut cursor)));
        }
        roots.reverse();
        let steps: f64 = roots.iter().map(|root| root.steps).sum();
        let fineness = if cut == Cut::Finest { FINEST } else { 1.0 };
        // Starting a part takes about as long as this many steps.
        let start = (256 + problem.entry_count() / 32) * if plan.order.is_empty() { 1 } else { 16 };
        let mut min_branch_share = start as f64 / steps / fineness;
        let shards = shards.min(MOST_SHARDS) as f64;
        let mut max_part_share =
            (min_branch_share * WORTH_CUTTING).max(1.0 / (PARTS_PER_SHARD * fineness * shards));
        if shards > 1.0 {
            let largest = 1.0 / (FEWEST_PARTS_PER_SHARD * shards);
            max_part_share = if cut == Cut::Coarse { largest } else { max_part_share.min(largest) };
            min_branch_share = min_branch_share.min(max_part_share / PARTS_PER_SHARD);
        }
        Self {
            origin: cursor.mark(),
            cursor,
            path: Part::whole(),
            forks: Vec::new(),
            roots,
            steps,
            order: plan.order.clone(),
            max_part_share,
            min_branch_share,
        }
    }

    /// Moves to the next root, and returns its share.
    fn enter(&mut self) -> Option<f64> {
        let root = self.roots.pop()?;
        self.cursor.rewind(self.origin);
        root.enter(&mut self.cursor);
        let Root { forced, excluded, weight, steps } = root;
        self.path = Part { forced, excluded, weight, ..self.path };
        Some(if steps == self.steps { 1.0 } else { steps / self.steps })
    }

    /// Makes the forced moves, which a solver will find again, and then forks if that is worth it.
    fn fork(&mut self, share: f64) -> Option<Fork> {
        let mut options = Vec::new();
        loop {
            match self.cursor.look_in_order(&self.order, &mut options) {
                Outlook::Ways(1) => self.cursor.take(options[0]),
                Outlook::Ways(ways) if share / ways as f64 >= self.min_branch_share => {
                    let forced = self.path.forced.len();
                    let excluded = self.path.excluded.len();
                    let share = share / ways as f64;
                    let mark = self.cursor.mark();
                    return Some(Fork { options, ways, next: 0, share, mark, forced, excluded });
                }
                _ => return None,
            }
        }
    }

    /// Moves to the next way of the deepest fork that has one, and returns its share.
    fn advance(&mut self) -> Option<f64> {
        while self.forks.pop_if(|fork| fork.next == fork.ways).is_some() {}
        let fork = self.forks.last_mut()?;
        let path = &mut self.path;
        let way = fork.next;
        fork.next += 1;
        path.forced.truncate(fork.forced);
        path.excluded.truncate(fork.excluded);
        path.excluded.extend(&fork.options[..way]);
        if fork.next < fork.ways {
            path.forced.push(fork.options[way]);
            path.guesses += 1;
        }
        // Nobody will look at the cursor in a way that is too small to cut.
        if fork.share > self.max_part_share {
            self.cursor.rewind(fork.mark);
            if let Some(tried) = way.checked_sub(1) {
                self.cursor.exclude(fork.options[tried]);
                fork.mark = self.cursor.mark();
            }
            if let Some(&option) = fork.options.get(way) {
                self.cursor.take(option);
            }
        }
        Some(fork.share)
    }
}

impl Iterator for Splitter {
    type Item = Part;

    fn next(&mut self) -> Option<Part> {
        self.path.guesses = 0;
        let mut share = self.advance().or_else(|| self.enter())?;
        while share > self.max_part_share
            && let Some(fork) = self.fork(share)
        {
            self.forks.push(fork);
            share = self.advance()?;
        }
        self.path.reach += share;
        Some(self.path.clone())
    }
}
