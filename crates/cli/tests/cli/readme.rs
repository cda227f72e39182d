//! The README's commands, run as they are written.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::support::repository;

fn readme() -> String {
    fs::read_to_string(repository("README.md")).unwrap()
}

/// The standard output of a shell command that is run in the repository and must succeed.
fn output_of(command: &str) -> String {
    let binary = Path::new(env!("CARGO_BIN_EXE_sudex")).parent().unwrap().to_owned();
    let others = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([binary].into_iter().chain(env::split_paths(&others))).unwrap();
    let mut shell = Command::new("sh");
    let run = shell.args(["-c", command]).current_dir(repository("")).env("PATH", path);
    let output = run.output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_first_command_solves_a_corpus() {
    let readme = readme();
    let arguments = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- "));
    let output = output_of(&format!("sudex {}", arguments.unwrap()));
    let is_solution = |line: &&str| line.len() == 81 && line.bytes().all(|b| b.is_ascii_digit());
    assert_eq!(output.lines().filter(is_solution).count(), 500);
}

#[test]
fn each_example_prints_what_is_shown() {
    let readme = readme();
    let blocks = readme.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
    let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
    assert!(examples.len() >= 5);
    for example in examples {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        assert_eq!(output_of(command).trim_end(), shown.trim_end(), "{command}");
    }
}
