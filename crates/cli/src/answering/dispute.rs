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

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use clap::Parser;
    use sudex::Engine;
    use sudex::board::{Halt, Meter, Solver, Task, Visitor};
    use sudex::check::CrossCheck;
    use sudex::corpus::{ReadOptions, Reader};

    use super::*;
    use crate::answering::{Checking, Entries, Ledger};
    use crate::exit::Exit;
    use crate::flags::RunFlags;
    use crate::stream::Reading;

    struct FindsNothing;

    impl Solver for FindsNothing {
        fn search(
            &mut self,
            _: &Puzzle,
            _: &mut Meter<'_>,
            _: &mut Visitor<'_>,
        ) -> Result<(), Halt> {
            Ok(())
        }
    }

    #[derive(Parser)]
    struct Flags {
        #[command(flatten)]
        run: RunFlags,
    }

    #[test]
    fn a_disagreement_is_shown_whole_and_exits_3() {
        let reference = sudex::Registry::standard().get("backtrack").unwrap().clone();
        let plan = Plan {
            check: CrossCheck::new(Engine::new("liar", || FindsNothing)).with_checkers([reference]),
            task: Task::unique(),
            level: sudex::simd::Level::best(),
            checking: Checking::Listed,
            question: "solve".into(),
        };
        let solution =
            "623519874841237965759468321416372598572894136398651742237186459165943287984725613";
        let text = format!("..{}", &solution[2..]);
        let reader = Reader::new("in.txt", Cursor::new(text.clone()), &ReadOptions::default());
        let record = reader.unwrap().records().next().unwrap().unwrap();
        let puzzle = record.view().puzzle().unwrap();
        let mut solver = plan.check.solver();
        let checked = solver.solve_batch(std::slice::from_ref(puzzle), 0.., &plan.task);

        let expected = [
            "in.txt:1: solvers disagree".to_owned(),
            format!("  puzzle     {text}"),
            "  liar       (none, count 0)".to_owned(),
            format!("  backtrack  {solution} (unique, count 1)"),
            format!(
                "  reproduce: echo '{text}' | sudex solve --solver liar --vector-level {} \
                 --cross-check=backtrack --cross-check-budget 2",
                plan.level
            ),
        ];
        assert_eq!(describe(&plan, "in.txt:1", puzzle, &checked.disputes[0]), expected);

        let (mut entries, flags) = (Entries::default(), Flags::parse_from(["sudex", "--quiet"]));
        entries.enter(&plan, [record.view()], checked);
        let mut ledger = Ledger::open(&plan, &flags.run).unwrap();
        ledger.post(entries).unwrap();
        assert_eq!(ledger.close(Ok(Reading::default())).unwrap(), Exit::Dispute);
    }
}
