//! The backtracking search, on a stack of its own.

use std::mem;

use sudex_cover::{Colour, Entry, Halt, Meter, OptionId, Problem, Scope, Solver, Visitor};

use crate::available::Available;
use crate::links::{Choice, Links};

/// A step on the way to the current position, by the node through which it was made.
#[derive(Clone, Copy, Debug)]
enum Move {
    /// The one option for an item that is covered meanwhile. The next lies below it.
    Sole(u32),
    /// One of the options for an item with slack or with more to come. If it was a `guess`, the
    /// search goes on without the option afterwards.
    Among { node: u32, guess: bool },
    /// An option whose solutions have all been visited.
    Without(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Standing {
    Free,
    Excluded,
    Forced,
}

/// The Dancing Links solver. It handles every problem, in memory proportional to its size, and
/// allocates nothing once its stack has grown.
#[derive(Clone, Debug)]
pub struct Dlx {
    problem: Problem,
    links: Links,
    moves: Vec<Move>,
    solution: Vec<OptionId>,
    /// The moves that have an alternative yet to be tried.
    open_guesses: usize,
    /// What the scope makes of each option.
    standings: Vec<Standing>,
    /// The options that a search starts with, and room to list them.
    available: Available,
    listed: Vec<OptionId>,
    /// The colour that the forced options give each item that they use up.
    colours: Vec<Option<Colour>>,
}

impl Dlx {
    /// A solver for this problem.
    pub fn new(problem: &Problem) -> Self {
        Self {
            problem: problem.clone(),
            links: Links::new(problem),
            moves: Vec::new(),
            solution: Vec::new(),
            open_guesses: 0,
            standings: vec![Standing::Free; problem.options().len()],
            available: Available::new(problem),
            listed: Vec::with_capacity(problem.options().len()),
            colours: vec![None; problem.items().len()],
        }
    }

    /// Starts afresh within a scope; `false` if it contradicts itself.
    fn enter(&mut self, scope: Scope<'_>) -> bool {
        self.moves.clear();
        self.solution.clear();
        self.open_guesses = 0;
        let is_plain = is_plain(&self.problem);
        self.standings.fill(Standing::Free);
        self.available.fill();
        // In a plain problem, a forced option and its rivals need never be listed.
        for &option in scope.forced.iter().filter(|_| is_plain) {
            self.problem.entries(option).iter().for_each(|it| self.available.remove_item(it.item));
        }
        for &option in scope.excluded {
            self.standings[option.index()] = Standing::Excluded;
            self.available.remove(option);
        }
        self.available.list(&mut self.listed);
        self.links.restart(&self.listed);

        scope.forced.iter().all(|&option| {
            match mem::replace(&mut self.standings[option.index()], Standing::Forced) {
                Standing::Free if is_plain => self.force_unlisted(option),
                Standing::Free => self.force(option),
                Standing::Excluded => false,
                Standing::Forced => true,
            }
        })
    }

    fn force_unlisted(&mut self, option: OptionId) -> bool {
        self.solution.push(option);
        self.problem.entries(option).iter().all(|entry| self.links.cover_empty(entry.item.index()))
    }

    fn force(&mut self, option: OptionId) -> bool {
        let entries = self.problem.entries(option);
        let fits = |entry: &Entry| {
            let item = entry.item.index();
            !self.links.is_used_up(item)
                || (entry.colour.is_some() && entry.colour == self.colours[item])
        };
        if !entries.iter().all(fits) {
            return false;
        }
        for entry in entries {
            self.colours[entry.item.index()] = entry.colour;
        }
        let node = self.links.handle(option);
        self.links.detach(node);
        self.links.commit::<false>(node);
        self.choose::<false>(node);
        true
    }

    fn run<const PLAIN: bool>(
        &mut self,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let bounded = !PLAIN && self.problem.has_multiplicities();
        loop {
            match if bounded { self.links.tightest() } else { self.links.shortest() } {
                None if visit(&self.solution).is_break() => return Ok(()),
                Some(choice) if choice.ways > 0 => self.branch::<PLAIN>(choice, meter)?,
                _ if self.backtrack::<PLAIN>(meter)? => {}
                _ => return Ok(()),
            }
        }
    }

    /// Chooses the first option of an item.
    fn branch<const PLAIN: bool>(
        &mut self,
        Choice { item, ways }: Choice,
        meter: &mut Meter<'_>,
    ) -> Result<(), Halt> {
        let node = self.links.down(item);
        let guess = ways > 1;
        meter.spend(guess.into())?;
        self.open_guesses += usize::from(guess);
        if PLAIN || self.links.needs_exactly_one(item) {
            self.moves.push(Move::Sole(node));
        } else {
            self.moves.push(Move::Among { node, guess });
            self.links.detach(node);
        }
        self.links.commit::<PLAIN>(node);
        self.choose::<PLAIN>(node);
        Ok(())
    }

    /// Undoes moves until one has an alternative, and makes that; `false` if none has.
    fn backtrack<const PLAIN: bool>(&mut self, meter: &mut Meter<'_>) -> Result<bool, Halt> {
        while self.open_guesses > 0
            && let Some(last) = self.moves.pop()
        {
            match last {
                Move::Sole(node) => {
                    self.unchoose::<PLAIN>(node);
                    let item = self.links.item(node);
                    let next = self.links.down(node);
                    if next != item {
                        let is_last = self.links.down(next) == item;
                        meter.spend((!is_last).into())?;
                        self.open_guesses -= usize::from(is_last);
                        self.moves.push(Move::Sole(next));
                        self.choose::<PLAIN>(next);
                        return Ok(true);
                    }
                    self.links.uncommit::<PLAIN>(node);
                }
                Move::Among { node, guess } => {
                    self.unchoose::<PLAIN>(node);
                    self.links.uncommit::<PLAIN>(node);
                    if guess {
                        self.open_guesses -= 1;
                        self.moves.push(Move::Without(node));
                        return Ok(true);
                    }
                    self.links.attach(node);
                }
                Move::Without(node) => self.links.attach(node),
            }
        }
        Ok(false)
    }

    /// Adds the node's option to the solution. The node itself is already committed.
    fn choose<const PLAIN: bool>(&mut self, node: u32) {
        self.solution.push(self.links.option(node));
        self.links.commit_siblings::<PLAIN>(node);
    }

    fn unchoose<const PLAIN: bool>(&mut self, node: u32) {
        self.links.uncommit_siblings::<PLAIN>(node);
        self.solution.pop();
    }
}

fn is_plain(problem: &Problem) -> bool {
    !problem.has_colours() && !problem.has_multiplicities()
}

impl Solver for Dlx {
    fn search(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let searched = if !self.enter(scope) {
            Ok(())
        } else if is_plain(&self.problem) {
            self.run::<true>(meter, visit)
        } else {
            self.run::<false>(meter, visit)
        };
        debug_assert!(self.links.is_consistent());
        searched
    }
}
