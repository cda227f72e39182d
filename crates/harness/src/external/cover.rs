//! Exact-cover programs: an instance in Knuth's format in, a count out.

use std::collections::HashMap;
use std::fmt::{self, Write};
use std::num::IntErrorKind;

use sudex_cover::{Bounds, Problem};

use super::process::{self, Output, excerpt, last_lines};
use super::program::Program;
use crate::contender::{Abort, Answers, Claim, Contender, RunLimits, Runner};
use crate::run::saved::Mode;

/// Knuth's programs take only colours of one character.
const COLOURS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

pub(crate) fn contender(program: &Program) -> Contender<Problem> {
    let owned = program.clone();
    Contender::new(program.name(), Mode::WholeProcess, move || CoverProgram(owned.clone()))
}

struct CoverProgram(Program);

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
            let input = PortableText(problem).to_string();
            let output = process::run(&self.0, "problem.dlx", &input, limits)?;
            answers.claims.push(read_count(&output, limits.count)?);
            answers.time += output.time;
        }
        Ok(answers)
    }
}

/// A problem in its own order but without costs, under names short enough for Knuth's programs.
struct PortableText<'a>(&'a Problem);

impl fmt::Display for PortableText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let problem = self.0;
        let primary = problem.primary_items().map(|item| match problem.bounds(item) {
            Some(bounds) if bounds != Bounds::ONCE => format!("{bounds}|i{}", item.index()),
            _ => format!("i{}", item.index()),
        });
        f.write_str(&primary.collect::<Vec<_>>().join(" "))?;
        for (place, item) in problem.secondary_items().enumerate() {
            write!(f, "{} i{}", if place == 0 { " |" } else { "" }, item.index())?;
        }

        // Colours are only compared within an item, so each item numbers its own.
        let mut palettes = vec![HashMap::new(); problem.items().len()];
        for option in problem.options() {
            for (place, entry) in problem.entries(option).iter().enumerate() {
                write!(f, "{}i{}", if place == 0 { '\n' } else { ' ' }, entry.item.index())?;
                let Some(colour) = entry.colour else { continue };
                let palette = &mut palettes[entry.item.index()];
                let unused = palette.len();
                let number = *palette.entry(colour).or_insert(unused);
                match COLOURS.get(number) {
                    Some(&symbol) => write!(f, ":{}", char::from(symbol))?,
                    None => write!(f, ":{number}")?,
                }
            }
        }
        f.write_char('\n')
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

#[cfg(test)]
mod tests {
    use sudex_cover::{Format, Instance};

    use super::*;

    fn portable(text: &str) -> String {
        PortableText(Instance::read(text, Format::Dlx).unwrap().problem()).to_string()
    }

    #[test]
    fn names_are_shortened_and_everything_else_is_kept() {
        let menu = "starter 1:2|side-dishes | wine table\nstarter wine:white table:round\n\
                    side-dishes wine:red\ntable:square side-dishes wine:white\nstarter table\n";
        assert_eq!(
            portable(menu),
            "i0 1:2|i1 | i2 i3\ni0 i2:0 i3:0\ni1 i2:1\ni3:1 i1 i2:0\ni0 i3\n"
        );
    }

    #[test]
    fn colours_stay_distinct_when_the_characters_run_out() {
        let options: String = (0..200).map(|colour| format!("a x:c{colour}\n")).collect();
        let text = portable(&format!("a | x\n{options}"));
        assert_eq!(text.lines().skip(1).collect::<std::collections::HashSet<_>>().len(), 200);
    }
}
