//! A problem as any program can read it, and the solutions that a program prints of it.

use std::collections::HashMap;

use sudex_cover::{Bounds, Checker, Entry, OptionId, Problem};

use super::process::excerpt;

/// Knuth's programs take only colours of one character.
const COLOURS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// A problem under names that are short enough for Knuth's programs.
pub(super) struct Portable<'a> {
    problem: &'a Problem,
    /// The words of each option.
    options: Vec<Vec<String>>,
}

impl<'a> Portable<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        // Colours are only compared within an item, so each item numbers its own.
        let mut palettes = vec![HashMap::new(); problem.items().len()];
        let mut word = |entry: &Entry| {
            let item = entry.item.index();
            let Some(colour) = entry.colour else { return format!("i{item}") };
            let unused = palettes[item].len();
            let number = *palettes[item].entry(colour).or_insert(unused);
            match COLOURS.get(number) {
                Some(&symbol) => format!("i{item}:{}", char::from(symbol)),
                None => format!("i{item}:{number}"),
            }
        };
        let words = |option| problem.entries(option).iter().map(&mut word).collect();
        Self { problem, options: problem.options().map(words).collect() }
    }

    /// The problem in Knuth's format.
    pub(super) fn text(&self, has_costs: bool) -> String {
        let problem = self.problem;
        let primary = problem.primary_items().map(|item| match problem.bounds(item) {
            Some(bounds) if bounds != Bounds::ONCE => format!("{bounds}|i{}", item.index()),
            _ => format!("i{}", item.index()),
        });
        let bar = problem.secondary_items().take(1).map(|_| "|".into());
        let secondary = problem.secondary_items().map(|item| format!("i{}", item.index()));
        let mut text = primary.chain(bar).chain(secondary).collect::<Vec<_>>().join(" ") + "\n";
        for (option, words) in problem.options().zip(&self.options) {
            text += &words.join(" ");
            text.extend(has_costs.then(|| format!(" |{}", problem.cost(option))));
            text.push('\n');
        }
        text
    }

    /// The solutions in a program's output, all of them valid; or else what is wrong with one.
    ///
    /// An option is a line that starts with its words in any order, perhaps after a label such as
    /// `12:`. An empty line, or a label without an option, parts one solution from the next.
    pub(super) fn solutions(&self, output: &str) -> Result<Vec<Vec<OptionId>>, String> {
        let mut printed = vec![Vec::new()];
        for line in output.lines() {
            let mut words = line.split_whitespace().peekable();
            let is_labelled = words.next_if(|word| word.ends_with(':')).is_some();
            let mut option: Vec<_> = words.take_while(|word| is_entry(word)).collect();
            option.sort_unstable();
            match printed.last_mut() {
                Some(solution) if !option.is_empty() => solution.push(option),
                _ if is_labelled || line.trim().is_empty() => printed.push(Vec::new()),
                _ => {}
            }
        }
        printed.retain(|solution| !solution.is_empty());
        if printed.is_empty() {
            return Ok(Vec::new());
        }
        let copies = self.by_words();
        let mut checker = Checker::new(self.problem);
        let checked = |mut printed: Vec<Vec<&str>>| {
            printed.sort_unstable();
            let mut solution = Vec::new();
            for same in printed.chunk_by(Vec::eq) {
                let options = copies.get(&same[0]).and_then(|copies| copies.get(..same.len()));
                let unknown = || format!("{:?} is not an option", excerpt(&same[0].join(" ")));
                solution.extend(options.ok_or_else(unknown)?);
            }
            checker.check(&solution).map(|()| solution).map_err(|violation| violation.to_string())
        };
        printed.into_iter().map(checked).collect()
    }

    /// The options that have each sorted list of words, the cheapest first.
    fn by_words(&self) -> HashMap<Vec<&str>, Vec<OptionId>> {
        let mut options: Vec<_> = self.problem.options().collect();
        options.sort_by_key(|&option| self.problem.cost(option));
        let mut copies: HashMap<_, Vec<_>> = HashMap::new();
        for option in options {
            let mut words: Vec<_> =
                self.options[option.index()].iter().map(String::as_str).collect();
            words.sort_unstable();
            copies.entry(words).or_default().push(option);
        }
        copies
    }
}

fn is_entry(word: &str) -> bool {
    word.strip_prefix('i').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

#[cfg(test)]
mod tests {
    use sudex_cover::Instance;

    use super::*;

    fn portable(text: &str) -> String {
        Portable::new(text.parse::<Instance>().unwrap().problem()).text(false)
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

    #[test]
    fn solutions_are_read_as_knuth_and_sudex_print_them() {
        let instance: Instance = "a b | x\na x:red |5\nb |1\na x:red |2\na b".parse().unwrap();
        let costs = |output| {
            let solutions = Portable::new(instance.problem()).solutions(output)?;
            Ok::<Vec<_>, String>(
                solutions.iter().map(|it| instance.problem().total_cost(it)).collect(),
            )
        };
        let knuth = "1:\n i2:0 i0 (1 of 2)\n null i1\n i1 (1 of 1)\n2: (total cost $0)\n i1 i0\n";
        assert_eq!(costs(knuth), Ok(vec![3, 0]));
        assert_eq!(costs("3\n2: i1 |1\n3: i0 i2:0 |2\n\n"), Ok(vec![3]));
        assert_eq!(costs("it is 1"), Ok(vec![]));
        assert_eq!(costs("i0\ni1"), Err("\"i0\" is not an option".into()));
        assert!(costs("i1").unwrap_err().contains("covered 0 times"));
    }
}
