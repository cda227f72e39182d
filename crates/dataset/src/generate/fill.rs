//! Random full grids, by a search of the generator's own that no release may change.

use sudex_board::{Grid, SeededRng};

use crate::deduction::{Candidates, CellSet, Deduced, Technique, UnitSets};

/// A search that has gone wrong early takes long to find out, so it starts again after this many
/// dead ends.
const DEAD_ENDS: usize = 50;

/// A random grid that keeps the rules, unless so many searches all fail.
pub(super) fn fill<const DIGITS: usize, const WORDS: usize>(
    rules: &UnitSets<WORDS>,
    searches: usize,
    rng: &mut SeededRng,
) -> Option<Grid> {
    let solved = (0..searches).find_map(|_| search::<DIGITS, WORDS>(rules, rng))?;
    let mut cells = vec![0; rules.shape().cell_count()];
    for (digit, places) in (1..).zip(solved.places()) {
        places.iter().for_each(|cell| cells[cell] = digit);
    }
    Grid::new(&cells).ok()
}

/// Gives the tightest cell a random candidate, deduces, and on a dead end rules that candidate out.
fn search<const DIGITS: usize, const WORDS: usize>(
    rules: &UnitSets<WORDS>,
    rng: &mut SeededRng,
) -> Option<Candidates<DIGITS, WORDS>> {
    // Classic 9x9 seldom meets a dead end, so looking harder for one does not pay.
    let technique = if rules.shape().is_classic() {
        Technique::NakedSingles
    } else {
        Technique::LockedCandidates
    };
    let mut candidates = Candidates::blank(rules);
    let mut alternatives = Vec::with_capacity(rules.shape().cell_count());
    let mut dead_ends = 0;
    while dead_ends < DEAD_ENDS {
        match candidates.deduce(rules, technique) {
            Deduced::Solution => return Some(candidates),
            Deduced::Contradiction => {
                candidates = alternatives.pop()?;
                dead_ends += 1;
            }
            Deduced::Stall => {
                let cell = candidates.tightest_cell::<5>()?;
                let digits = candidates.at(cell);
                let digit = usize::from(digits.iter().nth(rng.below(digits.len()))?) - 1;
                alternatives.push_mut(candidates).exclude(CellSet::only(cell), digit);
                candidates.assign(CellSet::only(cell), digit);
            }
        }
    }
    None
}
