//! The commands of the README and the guides, run as they are written.

use std::path::Path;
use std::process::{Command, Output};
use std::{env, fs};

use crate::support::{Folder, repository};

/// Runs a line of shell with this build of sudex on the path.
fn shell(line: &str, folder: &Path) -> Output {
    let binary = Path::new(env!("CARGO_BIN_EXE_sudex")).parent().unwrap().to_owned();
    let others = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([binary].into_iter().chain(env::split_paths(&others))).unwrap();
    Command::new("bash").args(["-c", line]).current_dir(folder).env("PATH", path).output().unwrap()
}

#[test]
fn the_first_command_solves_a_corpus() {
    let readme = fs::read_to_string(repository("README.md")).unwrap();
    let arguments = readme.lines().find_map(|line| line.strip_prefix("cargo run --release -- "));
    let run = shell(&format!("sudex {}", arguments.unwrap()), &repository(""));
    let output = String::from_utf8(run.stdout).unwrap();
    let is_solution = |line: &&str| line.len() == 81 && line.bytes().all(|b| b.is_ascii_digit());
    assert_eq!((run.status.code(), output.lines().filter(is_solution).count()), (Some(0), 500));
}

/// Each page's `console` blocks run in order, in a folder that has only `data`.
#[test]
fn each_example_prints_what_is_shown() {
    let guides = fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let guides = guides.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let mut examples = 0;
    for page in guides.chain([repository("README.md")]) {
        let folder = Folder::new();
        std::os::unix::fs::symlink(repository("data"), folder.path().join("data")).unwrap();
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let run = shell(command, folder.path());
            let context = format!("{page:?}: {command}\n{}", String::from_utf8_lossy(&run.stderr));
            assert!(matches!(run.status.code(), Some(0 | 1)), "{context}");
            assert_eq!(
                String::from_utf8_lossy(&run.stdout).trim_end(),
                shown.trim_end(),
                "{context}"
            );
            examples += 1;
        }
    }
    assert!(examples >= 30, "only {examples} examples were found");
}
