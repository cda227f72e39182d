//! The search, and a prediction of its size.

use std::ops::ControlFlow;
use std::sync::Arc;

use sudex_cover::{
    Halt, ItemId, Meter, OptionId, Problem, Scope, SeededRng, Solver, Tally, Unsupported, Visitor,
};

use crate::count::count;
use crate::items::Items;
use crate::tables::{self, Tables, has_any, slots};

/// The solver. It takes up to 128 items, without colours or multiplicities. Clones share their
/// tables.
#[derive(Clone, Debug)]
pub struct Fill {
    tables: Arc<Tables>,
    /// For each place, the options that the scope allows.
    live: Vec<u64>,
    solution: Vec<OptionId>,
}

/// A solution, or a state that has a way on.
#[derive(Clone, Copy)]
struct Node<const WORDS: usize> {
    covered: Items,
    fitting: [u64; WORDS],
    /// The slot of the option that led here, and how many were chosen with it.
    slot: u32,
    depth: u32,
}

impl Fill {
    /// Whether a problem is of the kind that the solver takes, in some order.
    pub fn check(problem: &Problem) -> Result<(), Unsupported> {
        tables::check(problem)
    }

    /// A solver that covers the primary items in this order, and any others after them. But items
    /// that part the options among them, as the pieces of a tiling do, go last.
    pub fn new(problem: &Problem, order: &[ItemId]) -> Result<Self, Unsupported> {
        let tables = Tables::new(problem, order)?.into();
        Ok(Self { tables, live: Vec::new(), solution: Vec::new() })
    }

    /// The primary items, in the order in which they are covered.
    pub fn order(&self) -> &[ItemId] {
        &self.tables.order
    }

    /// The words of options that each lookup combines, which its time grows with: 1, 2, 4 or 8.
    pub fn words(&self) -> usize {
        self.tables.words
    }

    /// The tables that each lookup reads, which its time also grows with.
    pub fn tables_read(&self) -> usize {
        self.tables.sieve.lookups.total()
    }

    /// About how many lookups a search of the scope makes. It follows the tree one depth at a time,
    /// and keeps an even sample of this many states of each.
    pub fn predicted_lookups(&mut self, scope: Scope<'_>, states: usize) -> f64 {
        let Some(root) = self.enter(scope) else { return 0.0 };
        match self.tables.words {
            1 => self.predict::<1>(root, states),
            2 => self.predict::<2>(root, states),
            4 => self.predict::<4>(root, states),
            _ => self.predict::<8>(root, states),
        }
    }

    fn predict<const WORDS: usize>(&self, root: Items, states: usize) -> f64 {
        let tables = &self.tables;
        let rng = &mut SeededRng::new(0, 0);
        let mut sample = vec![root];
        // How many states each of the sample stands for.
        let mut weight = 1.0;
        let mut lookups = 0.0;
        while !sample.is_empty() {
            let mut children = Vec::new();
            for &covered in &sample {
                let fitting =
                    slots(tables.fitting::<WORDS>(covered, &self.live), tables.place(covered));
                children.extend(fitting.map(|slot| covered | tables.items[slot]));
            }
            lookups += weight * children.len() as f64;
            children.retain(|&covered| has_any(&tables.fitting::<WORDS>(covered, &self.live)));
            let kept = states.min(children.len());
            let offset = rng.below(children.len());
            sample = (0..kept).map(|it| children[(it * children.len() + offset) / kept]).collect();
            weight *= children.len() as f64 / kept as f64;
        }
        lookups
    }

    /// The state with the forced options chosen; `None` if plainly the scope has no solution.
    fn enter(&mut self, scope: Scope<'_>) -> Option<Items> {
        let tables = &self.tables;
        let slot = |option: &OptionId| tables.slots[option.index()] as usize;
        self.live.clone_from(&tables.all);
        scope.excluded.iter().map(slot).for_each(|it| self.live[it / 64] &= !(1 << (it % 64)));
        let is_live = |slot: usize| self.live[slot / 64] >> (slot % 64) & 1 == 1;
        scope.forced.clone_into(&mut self.solution);
        self.solution.sort_unstable();
        self.solution.dedup();
        let mut covered = 0;
        for slot in self.solution.iter().map(slot) {
            if !is_live(slot) || tables.items[slot] & covered != 0 {
                return None;
            }
            covered |= tables.items[slot];
        }
        // The search would come to a hole far along the order only after all that lies before it.
        let live = tables.slots.iter().map(|&slot| slot as usize).filter(|&slot| is_live(slot));
        let fitting = live.map(|slot| tables.items[slot]).filter(|items| items & covered == 0);
        let reached = fitting.fold(covered, |reached, items| reached | items);
        (tables.place(reached) == tables.order.len()).then_some(covered)
    }

    /// All the children of a node are looked up together, and kept without a branch if they have a
    /// way on. Their lookups then overlap, and a dead end costs no misprediction.
    fn run<const WORDS: usize>(
        &mut self,
        root: Items,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let tables = &*self.tables;
        let live = &self.live[..];
        let forced = self.solution.len();
        let root =
            Node::<WORDS> { covered: root, fitting: tables.fitting(root, live), slot: 0, depth: 0 };
        let mut stack = Vec::from([root]);
        let mut waiting = 1;
        let mut path = [0; Items::BITS as usize + 1];
        while waiting > 0 {
            waiting -= 1;
            let Node { covered, fitting, slot, depth } = stack[waiting];
            path[depth as usize] = slot;
            let place = tables.place(covered);
            if place == tables.order.len() {
                let chosen = path[1..=depth as usize].iter().map(|&it| tables.options[it as usize]);
                self.solution.truncate(forced);
                self.solution.extend(chosen);
                if visit(&self.solution).is_break() {
                    break;
                }
                continue;
            }
            if stack.len() < waiting + 64 * WORDS {
                stack.resize(2 * (waiting + 64 * WORDS), root);
            }
            let mut ways = 0_u64;
            for slot in slots(fitting, place) {
                let covered = covered | tables.items[slot];
                let fitting = tables.fitting::<WORDS>(covered, live);
                stack[waiting] = Node { covered, fitting, slot: slot as u32, depth: depth + 1 };
                let is_solved = tables.place(covered) == tables.order.len();
                waiting += usize::from(has_any(&fitting) | is_solved);
                ways += 1;
            }
            meter.spend(ways.saturating_sub(1))?;
        }
        Ok(())
    }
}

impl Solver for Fill {
    fn search(
        &mut self,
        scope: Scope<'_>,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let Some(root) = self.enter(scope) else { return Ok(()) };
        match self.tables.words {
            1 => self.run::<1>(root, meter, visit),
            2 => self.run::<2>(root, meter, visit),
            4 => self.run::<4>(root, meter, visit),
            _ => self.run::<8>(root, meter, visit),
        }
    }

    fn count(&mut self, scope: Scope<'_>, limit: u64, meter: &mut Meter<'_>) -> Tally {
        let mut found = 0;
        let searched = if limit < u64::MAX {
            self.search(scope, meter, &mut |_| {
                found += 1;
                if found < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        } else {
            self.enter(scope).map_or(Ok(()), |root| match self.tables.words {
                1 => count::<1>(&self.tables, &self.live, root, &mut found, meter),
                2 => count::<2>(&self.tables, &self.live, root, &mut found, meter),
                4 => count::<4>(&self.tables, &self.live, root, &mut found, meter),
                _ => count::<8>(&self.tables, &self.live, root, &mut found, meter),
            })
        };
        Tally::of(found, limit.max(1), searched)
    }
}
