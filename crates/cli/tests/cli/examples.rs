//! Every example in every `--help`, run as it is written but for its size.
//!
//! A command's examples run in order in one scratch folder, and each must succeed. A file that an
//! example reads, and no earlier one wrote, is made from `data/` by its name: see [`supply`].

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Output};
use std::{env, fs};

use crate::support::{Folder, file_of, repository, sudex};

/// A file name after one of these words is written, not read.
const BEFORE_OUTPUTS: [&str; 9] =
    [">", "-o", "--output", "--summary", "--checkpoint", "--json", "--markdown", "--html", "--svg"];
const PUZZLES_PER_FILE: usize = 20;

#[test]
fn every_example_runs() {
    let mut commands = vec![String::new()];
    let mut failures = Vec::new();
    let mut examples = 0;
    while let Some(command) = commands.pop() {
        let help = sudex(&format!("{command} --help"), "").exits(0).stdout;
        if command.is_empty() {
            let lines = help.lines().take_while(|&line| line != "Options:");
            // A summary that wraps goes on in a line that is not indented in this way.
            let names = lines.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
            commands.extend(names.filter(|name| !name.is_empty()).map(String::from));
        }

        let folder = Folder::new();
        let mut supplied = Vec::new();
        assert_ne!(section(&help, "Examples:").count(), 0, "sudex {command} has no example");
        for example in section(&help, "Examples:").map(str::trim) {
            prepare(&folder, example, &mut supplied);
            let output = shell(&shortened(example), folder.path());
            if !output.status.success() {
                failures.push(format!("{example}\n{}", String::from_utf8_lossy(&output.stderr)));
            }
            examples += 1;
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(examples > 30, "only {examples} examples were found");
}

/// Runs a line in a folder, which is also the home folder and on the path, beside sudex.
fn shell(line: &str, folder: &Path) -> Output {
    let binaries = Path::new(env!("CARGO_BIN_EXE_sudex")).parent().unwrap();
    let path = format!("{}:{}:{}", binaries.display(), folder.display(), env::var("PATH").unwrap());
    let mut bash = Command::new("bash");
    bash.args(["-o", "pipefail", "-c", line]).current_dir(folder);
    bash.env("PATH", path).env("HOME", folder).output().unwrap()
}

/// The lines under a heading, up to the first blank one.
fn section<'a>(help: &'a str, heading: &'a str) -> impl Iterator<Item = &'a str> {
    let from_heading = help.lines().skip_while(move |&line| line != heading);
    from_heading.skip(1).take_while(|line| !line.trim().is_empty())
}

/// The example with less time to race and fewer puzzles to make, so that the test is quick.
fn shortened(example: &str) -> String {
    let mut words: Vec<_> = example.split(' ').collect();
    for index in 1..words.len() {
        match words[index - 1] {
            "--time" => words[index] = "0.03",
            "-n" => words[index] = "3",
            _ => {}
        }
    }
    if words.get(1) == Some(&"bench") && !words.contains(&"--time") && !words.contains(&"--load") {
        words.extend(["--time", "0.03"]);
    }
    words.join(" ")
}

/// Makes the files, folders and programs that an example needs.
fn prepare<'a>(folder: &Folder, example: &'a str, supplied: &mut Vec<&'a str>) {
    let words: Vec<_> = example.split([' ', '\'']).filter(|word| !word.is_empty()).collect();
    let mut first_input = None;
    for (&before, &word) in words.iter().zip(&words[1..]) {
        let path = folder.path().join(word.trim_start_matches("~/"));
        if before == "--external" {
            let task = if example.contains(".dlx") { "cover" } else { "solve" };
            stand_in(folder, word.split_once('=').unwrap().1, task);
        } else if BEFORE_OUTPUTS.contains(&before) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
        } else if is_file_name(word) {
            let input = *first_input.get_or_insert(word);
            if !path.exists() {
                let is_answers = before == "--answers";
                supplied.push(word);
                let puzzles = puzzles_for(if is_answers { input } else { word }, supplied);
                supply(folder, word, &puzzles, is_answers);
            }
        }
    }
}

fn is_file_name(word: &str) -> bool {
    let extension = word.rsplit_once('.').map_or("", |(_, extension)| extension);
    let has_extension = extension.starts_with(|symbol: char| symbol.is_ascii_lowercase());
    (has_extension || word.ends_with('/')) && !word.contains('=')
}

/// Another's program is played by sudex itself, reading standard input.
fn stand_in(folder: &Folder, name: &str, task: &str) {
    folder.write(name, format!("#!/bin/sh\nexec sudex {task} --quiet\n"));
    fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Writes an instance, puzzles, a folder of puzzles or a solved table, as the name suggests.
fn supply(folder: &Folder, name: &str, puzzles: &[String], is_answers: bool) {
    let path = folder.path().join(name);
    fs::create_dir_all(if name.ends_with('/') { &path } else { path.parent().unwrap() }).unwrap();
    let lines = file_of(&puzzles.iter().map(String::as_str).collect::<Vec<_>>());
    match Path::new(name).extension().and_then(|extension| extension.to_str()) {
        None => drop(folder.write(&format!("{name}puzzles.txt"), lines)),
        Some("dlx") => drop(fs::copy(repository("data/cover/queens-8.dlx"), path).unwrap()),
        Some("txt") if !is_answers => drop(folder.write(name, lines)),
        Some("txt") => drop(folder.run(&format!("solve -o {name}"), lines).exits(0)),
        Some(_) => {
            let row = |(id, puzzle)| format!("{id},{puzzle},source-{},{}\n", id % 2, id % 3);
            let rows: String = puzzles.iter().enumerate().map(row).collect();
            folder
                .run(&format!("solve -o {name}"), format!("id,puzzle,source,rating\n{rows}"))
                .exits(0);
        }
    }
}

/// The first puzzles of the file of that name in `data/`, or else easy ones that no other of the
/// `supplied` files has, so that a training set and a test set do not overlap.
fn puzzles_for(name: &str, supplied: &[&str]) -> Vec<String> {
    let read = |name| fs::read_to_string(repository("data").join(name));
    let place = supplied.iter().position(|&other| other == name).unwrap_or(0);
    let (text, place) =
        read(name).map_or_else(|_| (read("easy.txt").unwrap(), place), |it| (it, 0));
    text.lines().skip(place * PUZZLES_PER_FILE).take(PUZZLES_PER_FILE).map(String::from).collect()
}
