//! Counting all solutions, which needs no order and no record of the options chosen.
//!
//! A depth-first search waits at each node for the lookup before, and then mispredicts how many
//! children there are. Here many states make one move each, side by side and without a branch. That
//! takes the same steps, in less time.

use sudex_cover::{Halt, Meter};

use crate::items::Items;
use crate::sieve::Lookups;
use crate::tables::{Tables, has_any};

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
    // The usual numbers of lookups are made constants, which unrolls their loop.
    macro_rules! run_with {
        ($($near:literal $far:literal),*) => {
            match tables.sieve.lookups {
                $(Lookups { near: $near, far: $far } if WORDS <= 2 => {
                    run::<WORDS>(tables, Lookups { near: $near, far: $far }, live, root, found, meter)
                })*
                lookups => run::<WORDS>(tables, lookups, live, root, found, meter),
            }
        };
    }
    run_with!(3 2, 3 3, 4 2, 4 3)
}

#[inline(always)]
fn run<const WORDS: usize>(
    tables: &Tables,
    lookups: Lookups,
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
    let live = &live.as_chunks().0[..=solved];
    let items = &tables.items[..];
    let mut stack = vec![root; BATCH];
    let mut waiting = usize::from(has_any(&root.untried));
    let mut states = [[0; size_of::<Items>()]; BATCH];
    let mut ways = [(0, [0; WORDS]); BATCH];
    while waiting > 0 {
        let start = waiting.saturating_sub(BATCH);
        let moving = (waiting - start).min(BATCH);
        if stack.len() < start + 2 * BATCH {
            stack.resize(2 * (start + 2 * BATCH), root);
        }
        let top: &mut [_; 2 * BATCH] = stack[start..].first_chunk_mut().expect("there is room");
        let mut kept = 0;
        for (index, state) in states[..moving].iter_mut().enumerate() {
            let Fork { covered, place, mut untried } = top[index];
            *state = (covered | items[Tables::take_first(&mut untried, place)]).to_le_bytes();
            top[kept % BATCH] = Fork { covered, place, untried };
            kept += usize::from(has_any(&untried));
        }
        meter.spend(kept as u64)?;

        // Where a child is stored depends on the lookups before, so those have a loop to themselves.
        for (state, ways) in states[..moving].iter().zip(&mut ways) {
            let place = (Items::from_le_bytes(*state).trailing_ones() as usize).min(solved);
            *ways = (place, tables.sieve.fitting(lookups, state, place, live[place]));
        }

        // Children go on top, so that the stack holds at most a few batches for each depth.
        let mut solutions = 0;
        for (&state, &(place, untried)) in states[..moving].iter().zip(&ways) {
            top[kept % (2 * BATCH)] = Fork { covered: Items::from_le_bytes(state), place, untried };
            kept += usize::from(has_any(&untried));
            solutions += u64::from(place == solved);
        }
        *found += solutions;
        waiting = start + kept;
    }
    Ok(())
}
