//! Telling of a disagreement between solvers.

use sudex::board::{Budget, Ending, Puzzle, Variant};
use sudex::check::{Claim, Dispute};
use sudex::corpus::Symbols;

use super::Plan;

/// The lines that show a dispute: the record, each solver's answer, and a command to repeat it.
pub(super) fn describe(
    plan: &Plan,
    place: &str,
    puzzle: &Puzzle,
    dispute: &Dispute,
) -> Vec<String> {
    let symbols = Symbols::usual(puzzle.shape().size());
    let headline = match dispute.claims.iter().find(|claim| claim.fault.is_some()) {
        Some(claim) => format!("{} gave a wrong answer", claim.solver),
        None => "solvers disagree".into(),
    };
    let mut lines = vec![
        format!("{place}: {headline}"),
        format!("  {:10} {}", "puzzle", symbols.puzzle_text(puzzle)),
    ];
    lines.extend(
        dispute
            .claims
            .iter()
            .map(|claim| format!("  {:10} {}", claim.solver, answer(claim, &symbols))),
    );
    lines.push(format!("  reproduce: {}", command(plan, puzzle, &symbols, dispute)));
    lines
}

fn answer(claim: &Claim, symbols: &Symbols) -> String {
    let outcome = &claim.outcome;
    let solution =
        outcome.solution.as_ref().map(|grid| symbols.grid_text(grid) + " ").unwrap_or_default();
    let more = if outcome.ending == Ending::Exhausted { "" } else { "+" };
    let fault = claim.fault.map(|fault| format!("; {fault}")).unwrap_or_default();
    format!("{solution}({}, count {}{more}{fault})", outcome.verdict(), outcome.count)
}

/// Only the usual symbols and built-in names go into the command, so it is safe to paste.
fn command(plan: &Plan, puzzle: &Puzzle, symbols: &Symbols, dispute: &Dispute) -> String {
    let mut words = vec![
        format!("echo '{}' | sudex {}", symbols.puzzle_text(puzzle), plan.question),
        format!("--solver {} --vector-level {}", plan.check.answerer().name(), plan.level),
    ];
    if plan.task.budget() != Budget::UNLIMITED {
        words.push(format!("--budget {}", plan.task.budget().get()));
    }
    let checkers = &dispute.claims[1..];
    if let Some(steps) = checkers.iter().map(|claim| claim.outcome.guesses).max() {
        let names: Vec<_> = checkers.iter().map(|claim| claim.solver.as_str()).collect();
        words.push(format!("--cross-check={} --cross-check-budget {steps}", names.join(",")));
    }
    let shape = puzzle.shape();
    if shape.variant() != Variant::Classic {
        words.push(format!("--variant {}", shape.variant()));
    }
    if !shape.is_classic() {
        words.extend(shape.boxes().map(|boxes| format!("--box {boxes}")));
        words.push(format!("--symbols {symbols}"));
    }
    words.join(" ")
}
