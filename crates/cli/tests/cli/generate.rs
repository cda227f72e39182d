//! `sudex generate`.

use std::io::{BufRead, BufReader};

use crate::support::{Folder, sudex};

#[test]
fn the_seed_alone_decides_the_puzzles() {
    let run = |flags: &str| sudex(&format!("generate {flags}"), "").exits(0).stdout;
    let puzzles = run("-n 300 --seed 7 -j 1");
    assert_eq!(puzzles.lines().count(), 300);
    assert_eq!(run("-n 300 --seed 7 -j 3"), puzzles);
    assert!(puzzles.starts_with(&run("-n 5 --seed 7")));
    assert!(!puzzles.contains(&run("--seed 8")));
    assert_eq!(run("-n 0"), "");
}

#[test]
fn every_shape_is_written_so_that_it_can_be_audited() {
    for (size, shape) in [
        ("--size 4", ""),
        ("--clues 90", "--box 2x6"),
        ("--size 16 --clues 150", ""),
        ("--size 6", "--variant diagonal"),
        ("--clues 30", "--variant windoku"),
        ("--size 5", "--variant jigsaw"),
    ] {
        for format in ["line", "csv", "jsonl"] {
            let made =
                sudex(&format!("generate --seed 0 -n 2 --to {format} {size} {shape}"), "").exits(0);
            let audit = sudex(&format!("audit --json {shape}"), &made.stdout).stdout;
            let report: serde_json::Value = serde_json::from_str(&audit).unwrap();
            let stored = if format == "line" { 0 } else { 2 };
            let counts = ["unique", "stored_answers", "wrong_answers"].map(|key| &report[key]);
            assert_eq!(counts, [2, stored, 0], "{}", made.stdout);
        }
    }
}

#[test]
fn tables_hold_the_solution_the_clues_and_the_class() {
    let folder = Folder::new();
    folder
        .run("generate --seed 0 --clues 30 --difficulty medium -o a.csv --summary s.json", "")
        .exits(0);
    let table = folder.read("a.csv");
    let rows: Vec<Vec<_>> = table.lines().map(|row| row.split(',').collect()).collect();
    assert_eq!(rows[0], ["puzzle", "solution", "clues", "difficulty"]);
    assert_eq!(sudex("solve", rows[1][0]).lines(), [rows[1][1]]);
    assert_eq!(rows[1][2..], ["30", "medium"]);
    assert_eq!(folder.json("s.json")["records"], 1);
}

#[test]
fn a_request_that_cannot_be_met_ends_with_advice_and_no_file() {
    let folder = Folder::new();
    for (flags, advice) in [
        ("--max-clues 16", "from 17 to 81"),
        ("--min-clues 30 --max-clues 25", "--min-clues is greater"),
        ("--min-clues 45 --attempts 100", "use --clues"),
        ("--size 4 --difficulty hard --attempts 100", "gave up after 100 candidates"),
        ("--size 25", "try --clues 313"),
        ("--size 7", "cannot be cut into boxes"),
        ("--size 26", "sizes run from 4 to 25"),
        ("--size 9 --box 2x3", "does not fit"),
        ("--size 6 --solver simd", "try --solver auto"),
    ] {
        folder.run(&format!("generate -o out.txt {flags}"), "").exits(2).says(advice);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_closed_pipe_ends_an_endless_run() {
    let folder = Folder::new();
    let mut child = folder.command("generate --seed 0 -n 1000000000000").spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!((first.len(), child.wait().unwrap().code()), (81, Some(0)));
}

#[test]
fn a_range_of_clues_is_drawn_evenly_even_where_some_counts_are_hard_to_reach() {
    let run = sudex("generate --seed 0 -n 600 --clues 23..26 -j 1", "").exits(0);
    for clues in 23..=26 {
        let has_them = |line: &&&str| 81 - line.matches('.').count() == clues;
        assert!((115..=185).contains(&run.lines().iter().filter(has_them).count()), "{clues}");
    }
    assert_eq!(sudex("count", &run.stdout).stdout, "1\n".repeat(600));
    assert_eq!(sudex("generate --seed 0 -n 70 --clues 23..26 -j 3", "").lines(), run.lines()[..70]);
}

#[test]
fn a_range_of_clues_that_cannot_be_met_is_refused() {
    sudex("generate --seed 0 --clues 10..40", "").exits(2).says("from 17 to 81");
    sudex("generate --seed 0 --clues 40..30", "").exits(2).says("31..51");
    sudex("generate --seed 0 --clues 17..18 --attempts 50", "").exits(2).says("gave up after 50");
    let symmetric =
        sudex("generate --seed 0 -n 30 --clues 40..47 --symmetry rotate90", "").exits(0);
    assert!(symmetric.lines().iter().all(|line| (81 - line.matches('.').count()) % 4 < 2));
}
