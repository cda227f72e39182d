//! `sudex split`.

use crate::support::{Folder, PROPER, SOLUTION, file_of, sudex};

/// A table of 100 puzzles in three copies each, of which the first 20 are of the kind `rare`.
fn table() -> String {
    let puzzles = sudex("generate -n 100 --clues 40 --seed 0", "").stdout;
    let row = |(index, puzzle)| format!("{},{puzzle}\n", if index < 20 { "rare" } else { "usual" });
    let rows: String = puzzles.lines().enumerate().map(row).collect();
    sudex("scramble --copies 3 --to csv", format!("kind,puzzle\n{rows}")).exits(0).stdout
}

fn rows(text: &str) -> Vec<&str> {
    text.lines().skip(1).collect()
}

#[test]
fn every_record_goes_whole_to_one_part_with_its_equivalents() {
    let folder = Folder::new();
    let table = table();
    folder.run("split --part a.csv=0.8 --part b.csv=0.2 --summary s.json", &table).exits(0);
    let a = folder.read("a.csv");
    let b = folder.read("b.csv");
    assert_eq!(folder.json("s.json")["parts"], serde_json::json!([240, 60]));
    let (in_a, in_b): (Vec<_>, Vec<_>) = rows(&table).into_iter().partition(|row| a.contains(row));
    assert_eq!((rows(&a), rows(&b)), (in_a, in_b));
    assert!(folder.run("audit b.csv --against a.csv --json", "").stdout.contains("\"overlap\": 0"));
}

#[test]
fn the_parts_depend_on_the_seed_and_not_on_the_threads() {
    let folder = Folder::new();
    folder.write("all.csv", table());
    let second = |flags: &str| {
        folder.run(&format!("split all.csv --part a.csv=1 --part b.csv=1 {flags}"), "").exits(0);
        folder.read("b.csv")
    };
    assert_eq!(second("-j 1"), second("-j 5"));
    assert_ne!(second("--seed 1"), second("--seed 2"));
}

#[test]
fn each_stratum_is_divided_as_the_whole_is() {
    let folder = Folder::new();
    folder.write("all.csv", table());
    for seed in 0..5 {
        let parts = "--part a.csv=75 --part b.jsonl=25";
        folder.run(&format!("split all.csv {parts} --stratify kind --seed {seed}"), "").exits(0);
        assert_eq!(folder.read("b.jsonl").matches("rare").count(), 15);
    }
    folder
        .run("split all.csv --part c=1 --part d=1 --stratify colour", "")
        .exits(2)
        .says(r#""kind", "puzzle""#);
}

#[test]
fn a_puzzle_with_a_clue_added_is_caught_by_its_solution() {
    let folder = Folder::new();
    let easier = sudex("scramble", format!("{}{}", &SOLUTION[..1], &PROPER[1..])).stdout;
    folder.write("train.txt", PROPER).write("test.txt", &easier);
    folder.run("audit test.txt --against train.txt --group-by puzzle", "").exits(0);
    let audit = folder.run("audit test.txt --against train.txt", "").exits(1);
    assert!(audit.stdout.contains("matches train.txt:1 (record 1): the solutions match"));

    let split = "split train.txt test.txt --part a.txt=1 --part b.txt=1";
    folder.run(split, "").exits(2).says("1 group").says("--group-by");
    assert!(!folder.path().join("a.txt").exists());
    folder.run(&format!("{split} --group-by puzzle"), "").exits(0).says("1 in a.txt, 1 in b.txt");
}

#[test]
fn small_grids_are_kept_together_by_their_solutions_as_written() {
    let folder = Folder::new();
    folder.run("generate -n 600 --size 4 --seed 1 -o all.csv", "").exits(0);
    let split = "split all.csv --part a.csv=0.8 --part b.csv=0.2";
    folder.run(split, "").exits(2).says("--group-by");
    folder.run(&format!("{split} --group-by grid"), "").exits(0);
    let train = folder.read("a.csv");
    let test = folder.read("b.csv");
    assert_eq!(rows(&test).len(), 120);
    assert!(rows(&test).iter().all(|row| !train.contains(row.split(',').nth(1).unwrap())));
}

#[test]
fn a_record_that_cannot_be_read_stops_the_split() {
    let folder = Folder::new();
    let run = folder.run("split --part a=1 --part b=1", file_of(&[PROPER, &PROPER[1..]]));
    run.exits(2).says("<stdin>:2").says("cannot be kept apart");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn shares_that_leave_records_over_and_parts_that_would_destroy_files_are_refused() {
    let folder = Folder::new();
    folder.write("all.txt", PROPER);
    for (parts, cause) in [
        ("a=0.8 --part b=0.1", "add up to 1"),
        ("a=1 --part b=0", "positive"),
        ("a=1", "from 2"),
        ("a=1 --part ./a=1", "same file"),
        ("all.txt=1 --part b=1", "is an input"),
    ] {
        folder.run(&format!("split all.txt --part {parts}"), "").exits(2).says(cause);
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
