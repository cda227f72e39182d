//! The list of commands in `sudex --help`, grouped by what users come for.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Solve and check", &["solve", "count"]),
    ("Rate and explain", &["rate", "explain"]),
    ("Work on datasets, and score models", &["audit", "split", "canon", "scramble"]),
    ("Make and print puzzles", &["generate", "reduce", "convert"]),
    ("Exact cover", &["cover", "tile"]),
    ("Race solvers, and set up", &["bench", "solvers", "completions"]),
];

/// The same command, with its commands under headings. Clap itself lists them under one.
pub(crate) fn with_groups(command: Command) -> Command {
    let heading = *command.get_styles().get_header();
    let literal = *command.get_styles().get_literal();
    let mut list = String::new();
    for (title, names) in GROUPS {
        let _ = writeln!(list, "{heading}{title}:{heading:#}");
        for member in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let about = member.get_about().unwrap_or_default();
            let _ = writeln!(list, "  {literal}{:12}{literal:#} {about}", member.get_name());
        }
        list.push('\n');
    }
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}{heading}Options:{heading:#}\n{{options}}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    #[test]
    fn every_command_is_in_a_group() {
        let grouped: Vec<_> = super::GROUPS.iter().flat_map(|(_, names)| names.iter()).collect();
        for command in crate::Cli::command().get_subcommands() {
            assert!(grouped.contains(&&command.get_name()), "{}", command.get_name());
        }
    }
}
