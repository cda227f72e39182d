//! Sudoku programs: a file of puzzles in, and a line for each out, in any of the common forms.

use sudex_board::{Grid, Puzzle};

use super::process::{self, excerpt};
use super::program::Program;
use crate::contender::{self, Abort, Answers, Claim, Contender, RunLimits, Runner};
use crate::run::saved::Mode;
use crate::workload::Problem;

const SAYS_NONE: [&str; 8] = [
    "none",
    "no solution",
    "not possible",
    "impossible",
    "unsolvable",
    "unsolved",
    "unsat",
    "invalid",
];
const SAYS_SEVERAL: [&str; 4] = ["multiple", "several", "many", "not unique"];

pub(crate) fn contender(program: &Program) -> Contender<Puzzle> {
    let owned = program.clone();
    let make = move || SudokuProgram { program: owned.clone(), reports_several: false };
    Contender::new(program.name(), Mode::WholeProcess, make)
}

struct SudokuProgram {
    program: Program,
    /// Whether it has ever reported a second solution. Only then does a lone grid mean "unique".
    reports_several: bool,
}

impl Runner<Puzzle> for SudokuProgram {
    fn supports(&self, _: &Puzzle) -> bool {
        true
    }

    fn run(&mut self, puzzles: &[Puzzle], limits: &RunLimits<'_>) -> Result<Answers, Abort> {
        let input: String = puzzles.iter().map(|puzzle| puzzle.text() + "\n").collect();
        let output = process::run(&self.program, "puzzles.txt", &input, limits)?;
        output.check_status(1)?;
        let replies = read_all(&output.stdout, puzzles, limits.count)?;
        self.reports_several |= replies.iter().any(Reply::is_several);
        let claims = replies.into_iter().map(|reply| match reply {
            Reply::Exactly(count) => Claim::exactly(count, limits.count),
            Reply::AtLeast(count) => Claim::at_least(count, limits.count),
            Reply::Solved if self.reports_several => Claim::exactly(1, limits.count),
            Reply::Solved => Claim::at_least(1, limits.count),
        });
        Ok(Answers {
            time: output.time,
            claims: claims.collect(),
            effort: None,
            usage: Some(output.usage),
        })
    }
}

/// What one line says of the number of solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reply {
    Exactly(u64),
    AtLeast(u64),
    /// A solution, and no word on others.
    Solved,
}

impl Reply {
    fn is_several(&self) -> bool {
        matches!(self, Self::Exactly(2..) | Self::AtLeast(2..))
    }
}

/// Reads a line for each puzzle, and checks every solution among them.
fn read_all(output: &str, puzzles: &[Puzzle], limit: u64) -> Result<Vec<Reply>, Abort> {
    let mut lines: Vec<_> = output.lines().collect();
    while lines.len() > puzzles.len() && lines.pop_if(|line| line.trim().is_empty()).is_some() {}
    // A header, or the number of puzzles, may come first.
    if lines.len() == puzzles.len() + 1 && Fields::of(lines[0], &puzzles[0]).grid.is_none() {
        lines.remove(0);
    }
    if lines.len() != puzzles.len() {
        let few_or_many = if lines.len() < puzzles.len() { "few" } else { "many" };
        let counts = format!("{} for a file of {}", lines.len(), puzzles.len());
        return Err(Abort::Failed(format!("printed too {few_or_many} lines: {counts}")));
    }
    let read = |(position, (line, puzzle))| read(line, puzzle, position, limit);
    lines.into_iter().zip(puzzles).enumerate().map(read).collect()
}

fn read(line: &str, puzzle: &Puzzle, position: usize, limit: u64) -> Result<Reply, Abort> {
    let Fields { grid, count, words } = Fields::of(line, puzzle);
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
    let solution = grid.filter(|grid| grid.filled() == grid.cells().len());
    let reply = match count {
        Some(count) => count,
        None if says(&SAYS_SEVERAL) => Reply::AtLeast(2),
        None if says(&SAYS_NONE) => Reply::Exactly(0),
        None if solution.is_some() && says(&["unique"]) => Reply::Exactly(1),
        None if solution.is_some() => Reply::Solved,
        None if words.is_empty() => Reply::Exactly(0),
        None => return Err(Abort::Failed(format!("printed no answer, but: {}", excerpt(line)))),
    };
    match (reply, solution.map(|grid| puzzle.check(&grid))) {
        (Reply::Exactly(0), _) | (_, Some(Ok(()))) => Ok(reply),
        (_, Some(Err(violation))) => Err(contender::sudoku::wrong(position, violation.into())),
        // A count is the whole answer to a counting task, and "several" to a uniqueness task.
        (_, None) if limit > 2 || (limit == 2 && reply.is_several()) => Ok(reply),
        (_, None) => Err(Abort::Failed(format!("printed no solution, but: {}", excerpt(line)))),
    }
}

/// The parts of a line, told apart by their form and not by their place.
#[derive(Default)]
struct Fields {
    /// The last grid: the solution follows any echo of the puzzle.
    grid: Option<Grid>,
    /// The first number, such as `3`, or `3+` for a count that stopped early.
    count: Option<Reply>,
    /// Whatever else has letters, in lower case.
    words: String,
}

impl Fields {
    fn of(line: &str, puzzle: &Puzzle) -> Self {
        let cells = puzzle.shape().cell_count();
        let is_separator = |symbol: char| symbol.is_whitespace() || ",:;|\"".contains(symbol);
        let mut fields = Self::default();
        for field in line.split(is_separator).filter(|field| !field.is_empty()) {
            if let Some(grid) = (field.len() == cells).then(|| field.parse().ok()).flatten() {
                fields.grid = Some(grid);
            } else if let Ok(count) = field.trim_end_matches('+').parse() {
                let reply = if field.ends_with('+') { Reply::AtLeast } else { Reply::Exactly };
                fields.count.get_or_insert(reply(count));
            } else if !field.chars().all(|symbol| symbol.is_ascii_digit() || symbol == '.') {
                fields.words.extend([&field.to_lowercase(), " "]);
            }
        }
        fields
    }
}

#[cfg(test)]
mod tests {
    use super::Reply::{AtLeast, Exactly, Solved};
    use super::*;

    const PUZZLE: &str = "1.....1..1.....1";
    const SOLUTION: &str = "1234341221434321";

    fn replies(output: &str, puzzles: usize) -> Result<Vec<Reply>, Abort> {
        let output = output.replace("<p>", PUZZLE).replace("<s>", SOLUTION);
        read_all(&output, &vec![PUZZLE.parse().unwrap(); puzzles], 2)
    }

    #[test]
    fn the_usual_forms_are_understood() {
        for (line, reply) in [
            ("<s>", Solved),
            ("<p>,<s>\r", Solved),
            ("\"<p>\",\"<s>\"", Solved),
            ("<s> 0.25", Solved),
            ("<p>:1:<s>", Exactly(1)),
            ("<p>,<s>,872,", Exactly(872)),
            ("<s>\tunique", Exactly(1)),
            ("<p>:2", Exactly(2)),
            ("50+", AtLeast(50)),
            ("multiple", AtLeast(2)),
            ("<s> not unique", AtLeast(2)),
            ("<p>:0", Exactly(0)),
            ("<p>", Exactly(0)),
            ("", Exactly(0)),
            ("Puzzle has no solution.", Exactly(0)),
        ] {
            assert_eq!(replies(&format!("{line}\n"), 1).unwrap(), [reply], "{line}");
        }
    }

    #[test]
    fn a_header_and_trailing_blank_lines_are_passed_over() {
        for output in ["puzzle,solution\n<s>\n<s>\n", "2\n<s>\n<s>", "<s>\n<s>\n\n\n"] {
            assert_eq!(replies(output, 2).unwrap(), [Solved, Solved], "{output}");
        }
    }

    #[test]
    fn output_that_answers_nothing_is_a_failure() {
        for output in ["<s>\n", "<s>\n<s>\n<s>\n", "<s>\nout of memory\n", "<s>\n<p>:1"] {
            assert!(matches!(replies(output, 2), Err(Abort::Failed(_))), "{output}");
        }
    }

    #[test]
    fn a_bad_grid_is_wrong() {
        for line in ["2134341212434321", "<p>:2:1111111111111111"] {
            assert!(
                matches!(replies(&format!("<s>\n{line}"), 2), Err(Abort::Wrong(1, _))),
                "{line}"
            );
        }
    }
}
