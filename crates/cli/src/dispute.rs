//! Telling of a disagreement between solvers.

use sudex::board::{Budget, Ending, Puzzle, Variant};
use sudex::check::{Claim, Dispute, VERIFIER};
use sudex::corpus::Symbols;
use sudex::solve::{Question, Solve};

/// The lines that show a dispute: the record, each solver's answer, and a command to repeat it.
pub(crate) fn describe(
    solve: &Solve,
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
    lines.push(format!("  reproduce: {}", command(solve, puzzle, &symbols, dispute)));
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
fn command(solve: &Solve, puzzle: &Puzzle, symbols: &Symbols, dispute: &Dispute) -> String {
    let question = match solve.question {
        Question::First => "solve --first".into(),
        Question::Count(limit) => format!("count --limit {limit}"),
        Question::List(limit) => format!("count --limit {limit} --list"),
        _ => "solve".into(),
    };
    let mut words = vec![
        format!("echo '{}' | sudex {question}", symbols.puzzle_text(puzzle)),
        format!("--solver {} --vector-level {}", solve.solver, solve.level),
    ];
    if solve.budget != Budget::UNLIMITED {
        words.push(format!("--budget {}", solve.budget.get()));
    }
    if solve.verify {
        words.push("--verify".into());
    }
    let checkers: Vec<_> = dispute.claims[1..].iter().filter(|it| it.solver != VERIFIER).collect();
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
    use sudex::Engine;
    use sudex::board::{Halt, Meter, Solver, Visitor};
    use sudex::job::{Event, Job, Source};
    use sudex::solve::Checking;

    use super::*;
    use crate::exit::Exit;
    use crate::flags::RunFlags;
    use crate::run::Run;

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

    #[derive(clap::Parser)]
    struct Flags {
        #[command(flatten)]
        run: RunFlags,
    }

    #[test]
    fn a_disagreement_is_shown_whole_and_exits_3() {
        let mut solve = Solve::unique().with_cross_check(Checking::Named(vec!["backtrack".into()]));
        solve.own_engines.push(Engine::new("liar", || FindsNothing));
        solve.solver = "liar".into();
        let solution =
            "623519874841237965759468321416372598572894136398651742237186459165943287984725613";
        let text = format!("..{}", &solution[2..]);
        let puzzles = [text.parse().unwrap()];
        let mut lines = Vec::new();
        let job = Job::new(Source::puzzles(&puzzles)).with_listener(|event| {
            if let Event::Dispute { dispute, .. } = event {
                lines = describe(&solve, "in.txt:1", &puzzles[0], &dispute);
            }
        });
        let summary = solve.run(job).unwrap();

        let expected = [
            "in.txt:1: solvers disagree".to_owned(),
            format!("  puzzle     {text}"),
            "  liar       (none, count 0)".to_owned(),
            format!("  backtrack  {solution} (unique, count 1)"),
            format!(
                "  reproduce: echo '{text}' | sudex solve --solver liar --vector-level {} \
                 --cross-check=backtrack --cross-check-budget 2",
                solve.level
            ),
        ];
        assert_eq!(lines, expected);

        let flags = <Flags as clap::Parser>::parse_from(["sudex", "--quiet"]);
        assert_eq!(
            Run::open(&flags.run, []).unwrap().close_solving(&summary).unwrap(),
            Exit::Dispute
        );
    }
}
