//! Choosing the part of a solution to search anew.

use sudex_cover::OptionId;
use sudex_cover::SeededRng;

use crate::Matrix;

/// The tries at freeing an option, for each one wanted.
const TRIES: usize = 8;

/// The options of an ascending `solution`, without about `size` that could make way for others
/// together: each shares an item with a rival of one that went before.
pub(crate) fn kept_options(
    matrix: &Matrix,
    solution: &[OptionId],
    size: usize,
    rng: &mut SeededRng,
) -> Vec<u32> {
    let is_taken = |&option: &u32| solution.binary_search(&matrix.ids[option as usize]).is_ok();
    let taken: Vec<_> = (0..matrix.ids.len() as u32).filter(is_taken).collect();
    let mut holders = vec![None; matrix.bounds.len()];
    for (place, &option) in taken.iter().enumerate() {
        matrix.primaries[option].iter().for_each(|&item| holders[item as usize] = Some(place));
    }
    let mut freed = Vec::new();
    let mut is_freed = vec![false; taken.len()];
    for attempt in 0..size.min(taken.len()) * TRIES {
        // Jumping now and then reaches options that are linked by secondary items alone.
        let next = if freed.len() * TRIES <= attempt {
            Some(rng.below(taken.len()))
        } else {
            let option = taken[pick(&freed, rng)];
            let item = pick(&matrix.primaries[option], rng);
            let rivals: Vec<_> = pick(&matrix.columns[item], rng).options().collect();
            holders[pick(&matrix.primaries[pick(&rivals, rng)], rng) as usize]
        };
        if let Some(place) = next.filter(|&place| freed.len() < size && !is_freed[place]) {
            is_freed[place] = true;
            freed.push(place);
        }
    }
    taken.into_iter().zip(is_freed).filter(|(_, is_freed)| !is_freed).map(|(it, _)| it).collect()
}

fn pick<T: Copy>(things: &[T], rng: &mut SeededRng) -> T {
    things[rng.below(things.len())]
}
