//! Which digits some cells hold between them, and the sets that those can be.

use batsat::Lit;
use sudex_board::Digits;

use crate::formula::Formula;

/// The sets of `length` of these digits; only those with a total, if one is given.
pub(crate) fn subsets(digits: Digits, length: usize, total: Option<i32>) -> Vec<Digits> {
    fn extend(sets: &mut Vec<Digits>, chosen: u32, rest: u32, length: u32, total: Option<i32>) {
        if length == 0 {
            sets.extend(total.is_none_or(|total| total == 0).then_some(Digits::from_bits(chosen)));
        } else if rest.count_ones() >= length && total.is_none_or(|total| total > 0) {
            let next = rest & rest.wrapping_neg();
            let left = total.map(|total| total - next.ilog2() as i32 - 1);
            extend(sets, chosen | next, rest ^ next, length - 1, left);
            extend(sets, chosen, rest ^ next, length, total);
        }
    }
    let mut sets = Vec::new();
    extend(&mut sets, 0, digits.bits(), length as u32, total);
    sets
}

pub(crate) fn union(sets: impl IntoIterator<Item = Digits>) -> Digits {
    Digits::from_bits(sets.into_iter().fold(0, |bits, set| bits | set.bits()))
}

/// Has the digits that are `present` be one of some sets, and returns a literal for each set. The
/// sets have no digit that is not listed.
pub(crate) fn one_of(formula: &mut Formula, present: &[(u8, Lit)], sets: &[Digits]) -> Vec<Lit> {
    let chosen: Vec<_> = sets.iter().map(|_| formula.variable()).collect();
    formula.at_least_one(chosen.iter().copied());
    for &(digit, is_present) in present {
        // A set that is chosen decides the digit, and the digit needs some set that agrees.
        for (has_digit, literal) in [(true, is_present), (false, !is_present)] {
            let agrees =
                |(set, &it): (&Digits, &Lit)| (set.contains(digit) == has_digit).then_some(it);
            let agreeing = || sets.iter().zip(&chosen).filter_map(agrees);
            agreeing().for_each(|set| formula.at_least_one([!set, literal]));
            formula.at_least_one(agreeing().chain([!literal]));
        }
    }
    chosen
}
