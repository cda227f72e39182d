//! Counting all solutions, which needs no order and no record of the options chosen.
//!
//! A depth-first search waits at each node for the lookup before, and then mispredicts how many
//! children there are. Here many states make one move each, side by side and without a branch. That
//! takes the same steps, in less time.

use sudex_cover::{Halt, Meter};

use crate::tables::{Items, Tables, has_any};

/// The states that move together.
const BATCH: usize = 64;

/// A state, and its options that are yet to be tried. There is at least one.
#[derive(Clone, Copy)]
struct Fork<const WORDS: usize> {
    covered: Items,
    /// Its first open place.
    place: usize,
    untried: [u64; WORDS],
}

/// Adds the solutions below `root` to `found`.
pub(crate) fn count<const WORDS: usize>(
    tables: &Tables,
    live: &[u64],
    root: Items,
    found: &mut u64,
    meter: &mut Meter<'_>,
) -> Result<(), Halt> {
    let solved = tables.order.len();
    if tables.place(root) == solved {
        *found += 1;
        return Ok(());
    }
    let root = Fork::<WORDS> {
        covered: root,
        place: tables.place(root),
        untried: tables.fitting(root, live),
    };
    let mut stack = Vec::from_iter(has_any(&root.untried).then_some(root));
    let mut moved = [0; BATCH];
    while !stack.is_empty() {
        let start = stack.len().saturating_sub(BATCH);
        let moved = &mut moved[..stack.len() - start];
        let forks = &mut stack[start..];
        let mut kept = 0;
        for (index, moved) in moved.iter_mut().enumerate() {
            let Fork { covered, place, mut untried } = forks[index];
            *moved = covered | tables.items[Tables::take_first(&mut untried, place)];
            forks[kept] = Fork { covered, place, untried };
            kept += usize::from(has_any(&untried));
        }
        meter.spend(kept as u64)?;

        // Children go on top, so that the stack holds at most a few batches for each depth.
        stack.resize(start + kept + moved.len(), root);
        let children = &mut stack[start + kept..];
        let mut born = 0;
        let mut solutions = 0;
        for &covered in &*moved {
            let place = tables.place(covered);
            let is_solved = place == solved;
            let untried = tables.fitting(covered, live);
            children[born] = Fork { covered, place, untried };
            born += usize::from(has_any(&untried) & !is_solved);
            solutions += u64::from(is_solved);
        }
        *found += solutions;
        stack.truncate(start + kept + born);
    }
    Ok(())
}
