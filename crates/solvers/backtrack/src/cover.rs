//! The textbook exact-cover search.

use sudex_cover::{Colour, ItemId, OptionId, Problem, Scope, Solver, Visitor};
use sudex_meter::{Halt, Meter};

/// Goes through the options in a fixed order, and tries each that fits first in the solution and
/// then out of it. It backs up when it has passed an item's last option with the item still short.
///
/// It deduces nothing, so every option that it takes is a guess.
#[derive(Clone, Debug)]
pub struct BacktrackCover {
    problem: Problem,
    agenda: Vec<Task>,
}

#[derive(Clone, Copy, Debug)]
enum Task {
    Decide(OptionId),
    /// All of this item's options are decided, so it must have reached its lower bound.
    Verify(ItemId, u32),
}

impl BacktrackCover {
    /// A solver for this problem.
    pub fn new(problem: &Problem) -> Self {
        let mut agenda = Vec::new();
        let mut listed = vec![false; problem.options().len()];
        for item in problem.items() {
            let Some(bounds) = problem.bounds(item) else { continue };
            for &option in problem.options_with(item) {
                if !std::mem::replace(&mut listed[option.index()], true) {
                    agenda.push(Task::Decide(option));
                }
            }
            agenda.push(Task::Verify(item, bounds.lower));
        }
        Self { problem: problem.clone(), agenda }
    }
}

impl Solver for BacktrackCover {
    fn search(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let Some((mut partial, undecided)) = Partial::within(&self.problem, scope) else {
            return Ok(());
        };
        // The place on the agenda of each option taken, and of the next task.
        let mut taken = Vec::new();
        let mut next = 0;
        loop {
            let go_on = match self.agenda.get(next) {
                Some(&Task::Decide(option)) => {
                    if undecided[option.index()] && partial.fits(option) {
                        meter.step()?;
                        partial.push(option);
                        taken.push(next);
                    }
                    true
                }
                Some(&Task::Verify(item, lower)) => partial.uses[item.index()] >= lower,
                None if visit(&partial.options).is_break() => return Ok(()),
                None => false,
            };
            if !go_on {
                let Some(latest) = taken.pop() else { return Ok(()) };
                partial.pop();
                next = latest;
            }
            next += 1;
        }
    }
}

/// Some options that do not conflict.
struct Partial<'a> {
    problem: &'a Problem,
    options: Vec<OptionId>,
    /// How many of them hold each item.
    uses: Vec<u32>,
    /// The colour that they give each item in use.
    colours: Vec<Option<Colour>>,
}

impl<'a> Partial<'a> {
    /// The forced options of a scope, and whether it leaves each option undecided; `None` if it
    /// contradicts itself.
    fn within(problem: &'a Problem, scope: Scope<'_>) -> Option<(Self, Vec<bool>)> {
        let items = problem.items().len();
        let mut partial =
            Self { problem, options: Vec::new(), uses: vec![0; items], colours: vec![None; items] };
        let mut undecided = vec![true; problem.options().len()];
        for &option in scope.forced {
            if std::mem::take(&mut undecided[option.index()]) {
                partial.fits(option).then(|| partial.push(option))?;
            }
        }
        if scope.excluded.iter().any(|option| !undecided[option.index()]) {
            return None;
        }
        scope.excluded.iter().for_each(|option| undecided[option.index()] = false);
        Some((partial, undecided))
    }

    fn fits(&self, option: OptionId) -> bool {
        self.problem.entries(option).iter().all(|entry| {
            let uses = self.uses[entry.item.index()];
            let colour = self.colours[entry.item.index()];
            match self.problem.bounds(entry.item) {
                Some(bounds) => uses < bounds.upper,
                None => uses == 0 || (entry.colour.is_some() && entry.colour == colour),
            }
        })
    }

    fn push(&mut self, option: OptionId) {
        self.options.push(option);
        for entry in self.problem.entries(option) {
            self.uses[entry.item.index()] += 1;
            self.colours[entry.item.index()] = entry.colour;
        }
    }

    fn pop(&mut self) {
        if let Some(option) = self.options.pop() {
            for entry in self.problem.entries(option) {
                self.uses[entry.item.index()] -= 1;
            }
        }
    }
}
