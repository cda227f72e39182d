//! A problem as a formula. Variable `k` says that option `k` is chosen.

use sudex_clauses::{Formula, Literal};
use sudex_cover::{Bounds, Colour, OptionId, Problem, Scope};

use crate::limits::Limits;

pub(crate) fn chosen(option: OptionId) -> Literal {
    Literal::positive(option.index())
}

/// A formula whose models are the solutions.
pub(crate) fn encode(problem: &Problem) -> Formula<Limits> {
    let mut formula = Formula::default();
    let mut holders = vec![Vec::new(); problem.items().len()];
    for option in problem.options() {
        let literal = formula.add_variable();
        for entry in problem.entries(option) {
            holders[entry.item.index()].push((entry.colour, literal));
        }
    }
    for (item, holders) in problem.items().zip(holders) {
        match problem.bounds(item) {
            Some(bounds) => primary(&mut formula, holders.iter().map(|it| it.1).collect(), bounds),
            None => secondary(&mut formula, holders),
        }
    }
    formula
}

/// Keeps the models that lie in any of the scopes. Nothing may be decided.
pub(crate) fn restrict(formula: &mut Formula<Limits>, scopes: &[Scope<'_>]) {
    let selectors: Vec<_> = scopes.iter().map(|&scope| selector(formula, scope)).collect();
    formula.require(selectors);
}

fn primary(formula: &mut Formula<Limits>, holders: Vec<Literal>, bounds: Bounds) {
    match (bounds.lower, holders.len().checked_sub(bounds.lower as usize)) {
        (0, _) => {}
        (_, None) => formula.is_refuted = true,
        (1, _) => formula.require(holders.iter().copied()),
        (_, Some(0)) => holders.iter().for_each(|&literal| formula.require([literal])),
        (_, Some(spare)) => formula.constraints.add(holders.iter().map(|&it| !it).collect(), spare),
    }
    formula.constraints.add(holders, bounds.upper as usize);
}

/// At most one *claim* on the item holds: an option without a colour, or a colour.
fn secondary(formula: &mut Formula<Limits>, mut holders: Vec<(Option<Colour>, Literal)>) {
    holders.sort_by_key(|&(colour, _)| colour);
    let groups: Vec<_> = holders.chunk_by(|a, b| a.0.is_some() && a.0 == b.0).collect();
    // Two claims can be the two values of one variable, so that what is learnt of one tells of both.
    if let [one, other] = groups[..]
        && holders.len() > 2
    {
        let side = formula.add_variable();
        one.iter().for_each(|it| formula.constraints.add_implication(it.1, side));
        other.iter().for_each(|it| formula.constraints.add_implication(it.1, !side));
        return;
    }
    let claim = |group: &[(_, Literal)]| match *group {
        [(_, only)] => only,
        _ => {
            let colour = formula.add_variable();
            group.iter().for_each(|it| formula.constraints.add_implication(it.1, colour));
            formula.require(group.iter().map(|it| it.1).chain([!colour]));
            colour
        }
    };
    let claims = groups.into_iter().map(claim).collect();
    formula.constraints.add(claims, 1);
}

/// A new literal that keeps the solution within a scope.
fn selector(formula: &mut Formula<Limits>, scope: Scope<'_>) -> Literal {
    let selector = formula.add_variable();
    let forced = scope.forced.iter().map(|&option| chosen(option));
    let excluded = scope.excluded.iter().map(|&option| !chosen(option));
    forced.chain(excluded).for_each(|it| formula.constraints.add_implication(selector, it));
    selector
}
