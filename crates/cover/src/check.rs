//! Testing a claimed solution against the definition.

use crate::{Bounds, Colour, OptionId, Problem};

/// Why some options are not a solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The problem has no such option.
    #[error("there is no option with index {}", .0.index())]
    UnknownOption(OptionId),
    /// An option is listed twice.
    #[error("the option with index {} is chosen twice", .0.index())]
    RepeatedOption(OptionId),
    /// A primary item is covered too seldom or too often.
    #[error("item {item:?} is covered {times} times, not {bounds}")]
    OutOfBounds {
        /// The item's name.
        item: String,
        /// The options that hold it.
        times: u32,
        /// Its bounds.
        bounds: Bounds,
    },
    /// This secondary item is shared by options that do not give it one colour.
    #[error("item {0:?} is shared by options that do not agree on a colour")]
    Clash(String),
}

/// Checks many solutions of one problem, each in time proportional to its own size.
#[derive(Clone, Debug)]
pub struct Checker {
    problem: Problem,
    /// The number of items with a lower bound above zero.
    required: usize,
    /// Counts the checks. A record that bears an earlier number is blank.
    round: u64,
    chosen_in: Vec<u64>,
    uses: Vec<Use>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Use {
    round: u64,
    times: u32,
    colour: Option<Colour>,
}

impl Checker {
    /// A checker for this problem.
    pub fn new(problem: &Problem) -> Self {
        let bounds = problem.items().filter_map(|item| problem.bounds(item));
        Self {
            problem: problem.clone(),
            required: bounds.filter(|bounds| bounds.lower > 0).count(),
            round: 0,
            chosen_in: vec![0; problem.options().len()],
            uses: vec![Use::default(); problem.items().len()],
        }
    }

    /// Whether these options, in any order, are a solution.
    pub fn check(&mut self, solution: &[OptionId]) -> Result<(), Violation> {
        self.round += 1;
        let problem = &self.problem;
        let round = self.round;
        let mut satisfied = 0;
        let mut overfull = false;
        for &option in solution {
            let chosen_in =
                self.chosen_in.get_mut(option.index()).ok_or(Violation::UnknownOption(option))?;
            if std::mem::replace(chosen_in, round) == round {
                return Err(Violation::RepeatedOption(option));
            }
            for entry in problem.entries(option) {
                let used = &mut self.uses[entry.item.index()];
                if used.round != round {
                    *used = Use { round, times: 0, colour: entry.colour };
                }
                used.times += 1;
                if let Some(bounds) = problem.bounds(entry.item) {
                    satisfied += usize::from(used.times == bounds.lower);
                    overfull |= used.times > bounds.upper;
                } else if used.times > 1 && (entry.colour.is_none() || entry.colour != used.colour)
                {
                    return Err(Violation::Clash(problem.item_name(entry.item).into()));
                }
            }
        }
        if satisfied == self.required && !overfull { Ok(()) } else { self.check_every_bound() }
    }

    fn check_every_bound(&self) -> Result<(), Violation> {
        for (item, used) in self.problem.items().zip(&self.uses) {
            let times = if used.round == self.round { used.times } else { 0 };
            if let Some(bounds) = self.problem.bounds(item)
                && !(bounds.lower..=bounds.upper).contains(&times)
            {
                let item = self.problem.item_name(item).into();
                return Err(Violation::OutOfBounds { item, times, bounds });
            }
        }
        Ok(())
    }
}

impl Problem {
    /// Whether these options, in any order, are a solution. For many, keep a [`Checker`].
    pub fn check(&self, solution: &[OptionId]) -> Result<(), Violation> {
        Checker::new(self).check(solution)
    }
}
