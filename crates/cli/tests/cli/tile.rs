//! `sudex tile`.

use crate::support::{Folder, repository, sudex};

const NARROW: &str = "tile --pieces pentominoes --board 3x20";

#[test]
fn counts_lists_and_the_problem_agree() {
    let run = |flags: &str| sudex(&format!("{NARROW} {flags}"), "").exits(0);
    assert_eq!(run("").lines(), ["8"]);
    assert_eq!(run("--distinct --cross-check").lines(), ["2"]);
    assert_eq!(run("--distinct --limit 1").lines(), ["1+"]);
    assert_eq!(sudex("cover", run("--dlx").stdout).exits(0).lines(), ["8"]);
    let all = run("--list").stdout;
    let pictures: Vec<_> = all.split_inclusive("\n\n").collect();
    assert_eq!(pictures.len(), 8);
    assert!(pictures.contains(&&*run("--first").stdout));
    assert!(pictures.contains(&&*run("--sample 1 --seed 5").stdout));
    assert_eq!(run("--distinct --list --to jsonl").lines().len(), 2);
    assert_eq!(run("--distinct --list --limit 1 --to jsonl").lines().len(), 1);
}

#[test]
fn tilings_are_written_as_their_file_is_named() {
    let folder = Folder::new();
    folder.write("puzzle.txt", "0[0-2]\r\nA 00 01\r\nB 00\r\n");
    folder.run("tile puzzle.txt --list --limit 1 -o one.jsonl", "").exits(0);
    let pieces = folder.json("one.jsonl");
    assert_eq!(pieces[1], serde_json::json!({"piece": "B", "letter": "B", "cells": [[0, 2]]}));
    folder.run("tile puzzle.txt --list -o all.svg", "").exits(0);
    assert!(folder.read("all.svg").contains("<title>2 tilings</title>"));
    let too_many = "tile --pieces dominoes --reuse --board 8x8 --list -o many.svg";
    folder.run(too_many, "").exits(2).says("an image holds at most");
    assert!(!folder.path().join("many.svg").exists());
}

#[test]
fn a_calendar_has_a_count_for_each_date() {
    let folder = Folder::new();
    for name in ["pieces", "board"] {
        let path = repository(&format!("data/tilings/calendar-{name}.txt"));
        folder.write(name, std::fs::read(path).unwrap());
    }
    let run = |flags: &str| folder.run(&format!("tile --pieces pieces --board board {flags}"), "");
    let october = run("--leave m10,d").exits(0);
    assert_eq!((october.lines().len(), october.lines()[5]), (31, "7\tm10 d6"));
    assert_eq!(run("--leave m1,d25").exits(0).lines(), ["216"]);
    run("--leave m,d --first").exits(2).says("372 boards can only be counted");
    run("").exits(2).says("board: the board's mark 'd' is neither");
}

#[test]
fn refusals_name_the_file_the_line_and_the_cause() {
    let folder = Folder::new();
    folder.write("bad.txt", "##\n\n#A\n");
    for (arguments, cause) in [
        ("--pieces bad.txt --board 2x2", "bad.txt:3: a piece is drawn with one mark"),
        ("--pieces pentomino --board 2x2", "no such file, and no set of pieces is called"),
        ("--pieces soma --board 3by9", "no such file, and \"3by9\" is not a size"),
        ("--pieces soma --board 9000x9000", "at most 4194304 cells"),
        ("bad.txt", "bad.txt:1: \"##\" is not a cell"),
        ("--pieces soma --board 3x3x3 --distinct --shard 1/2", "not counted"),
        ("--pieces soma --board 3x3x3 -o x.svg", "an image needs --first"),
    ] {
        folder.run(&format!("tile {arguments}"), "").exits(2).says(cause);
    }
    let run = sudex("tile --pieces pentominoes --board 8x8", "").exits(0);
    assert_eq!(run.says("an area of 60 cells, and the board needs 64").lines(), ["0"]);
}
