//! Exact-cover programs: an instance in Knuth's format in, and a count or a solution out.

use std::num::IntErrorKind;

use sudex_cover::Problem;

use super::portable::Portable;
use super::process::{self, Output, excerpt, last_lines};
use super::program::Program;
use crate::contender::finder::CoverTask;
use crate::contender::{Abort, Answers, Claim, Contender, RunLimits, Runner};
use crate::run::saved::Mode;

pub(crate) fn contender(program: &Program, task: CoverTask) -> Contender<Problem> {
    let owned = program.clone();
    let make = move || CoverProgram { program: owned.clone(), task };
    Contender::new(program.name(), Mode::WholeProcess, make)
}

struct CoverProgram {
    program: Program,
    task: CoverTask,
}

impl Runner<Problem> for CoverProgram {
    fn supports(&self, _: &Problem) -> bool {
        true
    }

    /// A file holds one instance, so each takes a process.
    fn run(&mut self, problems: &[Problem], limits: &RunLimits<'_>) -> Result<Answers, Abort> {
        let mut answers = Answers::default();
        for problem in problems {
            if (limits.interrupted)() {
                return Err(Abort::TimedOut);
            }
            let portable = Portable::new(problem);
            let input = portable.text(self.task == CoverTask::Cheapest);
            let output = process::run(&self.program, "problem.dlx", &input, limits)?;
            let solutions = portable.solutions(&output.stdout).map_err(|fault| {
                Abort::Wrong(answers.claims.len(), format!("in one of its solutions, {fault}"))
            })?;
            let cost = solutions.iter().map(|solution| problem.total_cost(solution)).min();
            answers.claims.push(self.claim(&output, cost, limits.count)?);
            answers.time += output.time;
            answers.usage = Some(output.usage.with(answers.usage));
        }
        Ok(answers)
    }
}

impl CoverProgram {
    /// What some output claims, in which the cheapest solution has this cost.
    fn claim(&self, output: &Output, cost: Option<u64>, limit: u64) -> Result<Claim, Abort> {
        let says_none = last_lines(&output.stdout, 1).is_some_and(|line| line == "none");
        match (self.task, cost) {
            (CoverTask::Count, _) => read_count(output, limit),
            (_, Some(_)) if output.status.code().is_some() => Ok(self.task.claim(cost)),
            _ if says_none => output.check_status(2).map(|()| self.task.claim(None)),
            _ => Ok(match (read_count(output, 1)?.least, self.task) {
                (0, _) => self.task.claim(None),
                // Whether the number is a cost or a count, nothing can be checked.
                (_, CoverTask::Cheapest) => Claim { least: 0, most: limit, is_unshown: true },
                _ => Claim { is_unshown: true, ..Claim::exactly(1, limit) },
            }),
        }
    }
}

fn read_count(output: &Output, limit: u64) -> Result<Claim, Abort> {
    // Some of Knuth's programs, built as C89, exit with an arbitrary code after this line.
    let total = |line: &str| count(line.strip_prefix("Altogether ")?.split(' ').next()?, limit);
    let total = output.stderr.lines().chain(output.stdout.lines()).rev().find_map(total);
    if let Some(claim) = total.filter(|_| output.status.code().is_some()) {
        return Ok(claim);
    }
    // They report an error in one line, and then quote the input in another.
    output.check_status(2)?;
    let line = last_lines(&output.stdout, 1).or_else(|| last_lines(&output.stderr, 1));
    let line = line.ok_or_else(|| Abort::Failed("printed no count".into()))?;
    let number = line.strip_suffix(" solutions").or(line.strip_suffix(" solution"));
    count(number.unwrap_or(&line), limit)
        .ok_or_else(|| Abort::Failed(format!("printed no count, but: {}", excerpt(&line))))
}

/// Reads `N`, or `N+` for a count that stopped early. A count past 64 bits is past any limit.
fn count(word: &str, limit: u64) -> Option<Claim> {
    let digits = word.strip_suffix('+').unwrap_or(word);
    let count = match digits.parse::<u64>() {
        _ if !digits.bytes().all(|byte| byte.is_ascii_digit()) => return None,
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => u64::MAX,
        parsed => parsed.ok()?,
    };
    Some(if digits == word { Claim::exactly(count, limit) } else { Claim::at_least(count, limit) })
}
