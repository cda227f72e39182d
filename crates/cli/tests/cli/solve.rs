//! `sudex solve`, and the flags that it shares with other commands.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::support::*;

/// Enough records of every kind to fill many chunks.
fn mixed_corpus() -> String {
    file_of(&[PROPER, EMPTY, CLASHING, &PROPER[..70], SOLUTION]).repeat(400)
}

#[test]
fn each_record_gets_its_line_and_damage_is_named() {
    let folder = Folder::new();
    folder.write("in.txt", file_of(&["# a comment", PROPER, EMPTY, &PROPER[..80], CLASHING]));
    let run = folder.run("solve in.txt --summary s.json", "").exits(1).says("in.txt:4: ");
    assert_eq!(run.lines(), [SOLUTION, "multiple", "invalid", "none"]);
    run.says("4 records").says("1 unique, 1 multiple, 1 none, 1 invalid");

    let summary = folder.json("s.json");
    for (key, count) in [
        ("records", 4),
        ("unique", 1),
        ("multiple", 1),
        ("none", 1),
        ("unknown", 0),
        ("invalid", 1),
    ] {
        assert_eq!(summary[key], count, "{key}");
    }
    assert_eq!((&summary["solver"], &summary["version"]), (&json!("auto"), &json!(1)));
}

#[test]
fn first_prints_a_solution_where_there_are_several() {
    let run = sudex("solve --first -q", file_of(&[EMPTY, CLASHING])).exits(0);
    assert_eq!((run.lines()[1], run.stderr.as_str()), ("none", ""));
    assert_eq!(sudex("solve", file_of(&run.lines()[..1])).lines(), run.lines()[..1]);
}

#[test]
fn a_spent_budget_gives_unknown() {
    assert_eq!(
        sudex("solve --budget 0", file_of(&[EMPTY, SOLUTION])).exits(1).lines(),
        ["unknown", SOLUTION]
    );
}

#[test]
fn output_messages_and_tallies_do_not_depend_on_the_threads() {
    let folder = Folder::new();
    let run = |threads| {
        let flags = format!("solve -q -j {threads} --to csv --cross-check --summary s.json");
        let run =
            folder.run(&flags, mixed_corpus()).exits(1).says("380 more invalid records not shown");
        (run.stdout, run.stderr, folder.json("s.json")["checkers"].take())
    };
    assert_eq!(run(1), run(5));
}

#[test]
fn shards_deal_out_the_records_of_all_files() {
    let folder = Folder::new();
    folder.write("a.txt", mixed_corpus()).write("b.txt", file_of(&[PROPER, EMPTY]));
    let whole = folder.run("solve a.txt b.txt --to jsonl", "");
    assert_eq!(whole.lines().len(), 2002);
    for part in 1..=3 {
        let shard = folder.run(&format!("solve a.txt b.txt --to jsonl --shard {part}/3"), "");
        assert_eq!(
            shard.lines(),
            whole.lines().into_iter().skip(part - 1).step_by(3).collect::<Vec<_>>()
        );
    }
    folder.run("solve a.txt --shard 4/3", "").exits(2).says("K from 1 to N");
}

#[test]
fn shards_of_bare_lines_keep_their_numbers_past_lines_of_other_kinds() {
    let folder = Folder::new();
    for ending in ["\n", "\r\n"] {
        let damaged = PROPER.replacen('.', "?", 1);
        let comment = format!("#{}", "-".repeat(80));
        let line = |number| match number {
            1500 => damaged.as_str(),
            2500 => comment.as_str(),
            _ => [PROPER, CLASHING, EMPTY][number % 3],
        };
        folder.write("a.txt", (0..6000).flat_map(|it| [line(it), ending]).collect::<String>());
        let whole = folder.run("solve a.txt --to jsonl", "");
        assert_eq!(whole.lines().len(), 5999);
        for (part, parts) in [(1, 2), (7, 7), (5000, 5001), (1501, usize::MAX)] {
            let shard = folder.run(&format!("solve a.txt --to jsonl --shard {part}/{parts}"), "");
            let expected: Vec<_> =
                whole.lines().into_iter().skip(part - 1).step_by(parts).collect();
            assert_eq!(shard.lines(), expected);
        }
        folder.run("solve a.txt --shard 3/7", "").says("a.txt:1501:");
    }
}

#[test]
fn structured_output_says_which_cells_clash() {
    let run = sudex("solve --to jsonl", file_of(&[PROPER, CLASHING])).exits(0);
    let rows: Vec<serde_json::Value> =
        run.lines().iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((&rows[0]["record"], &rows[0]["solution"]), (&json!(1), &json!(SOLUTION)));
    assert_eq!((&rows[1]["status"], &rows[1]["clues"]), (&json!("none"), &json!(2)));
    assert_eq!(rows[1]["detail"], "r1c1 and r1c9 both hold 7 in row 1");
}

#[test]
fn the_summary_accounts_for_each_checker_but_the_one_that_answered() {
    let folder = Folder::new();
    folder
        .run(
            "solve --cross-check --cross-check-budget unlimited --summary s.json",
            file_of(&[PROPER, EMPTY]),
        )
        .exits(0);
    let both = json!({"confirmed": 2, "abstained": 0, "disputed": 0, "unsupported": 0});
    assert_eq!(folder.json("s.json")["checkers"], json!({"dlx": both, "backtrack": both}));
}

#[test]
fn a_cross_check_that_confirms_nothing_is_a_finding() {
    let puzzle = file_of(&[PROPER]);
    sudex("solve --cross-check=backtrack --cross-check-budget 3", &puzzle)
        .exits(1)
        .says("backtrack confirmed nothing");
    sudex("solve --cross-check=simd", &puzzle).exits(1).says("nothing was cross-checked");
    // One checker that confirms is enough, but the other is still named.
    sudex("solve --cross-check --cross-check-budget 40", &puzzle)
        .exits(0)
        .says("backtrack confirmed nothing");
}

#[test]
fn mistakes_in_the_request_exit_2_with_the_way_out() {
    sudex("solve --solver dxl", "").exits(2).says("auto, simd");
    sudex("solve --cross-check=dlx,nope", "").exits(2).says("\"nope\"");
    sudex("solve --vector-level mmx", "").exits(2).says("mmx");
    sudex("solve missing.txt", "").exits(2).says("missing.txt");
    sudex("solve -o no/such/folder", file_of(&[PROPER]))
        .exits(2)
        .says("cannot write no/such/folder");
}

#[test]
fn each_line_through_a_pipe_is_answered_before_the_next_is_sent() {
    let folder = Folder::new();
    let mut child = folder.command("solve -j 3 --cross-check").spawn().unwrap();
    let mut questions = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (question, answer) in [(PROPER, SOLUTION), (CLASHING, "none"), (EMPTY, "multiple")] {
        writeln!(questions, "{question}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    drop(questions);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_pipe_ends_even_an_endless_list_quietly() {
    let folder = Folder::new();
    folder.write("in.txt", file_of(&[EMPTY]));
    let mut child = folder.command("count in.txt --list --limit 1000000000000").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_closed_pipe_ends_the_run_while_other_threads_wait_for_input() {
    let folder = Folder::new();
    let mut child = folder.command("solve -j 4 --solver backtrack").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    drop(child.stdout.take());
    write!(input, "{}", file_of(&[PROPER])).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    drop(input);
}

#[cfg(unix)]
#[test]
fn a_signal_kills_the_run_and_leaves_only_the_previous_file() {
    let folder = Folder::new();
    folder.write("out.txt", "previous");
    let mut child = folder.command("solve -o out.txt").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    write!(input, "{}", file_of(&[PROPER, &PROPER[..70]])).unwrap();
    // The message about the second record shows that the run is under way.
    BufReader::new(child.stderr.take().unwrap()).read_line(&mut String::new()).unwrap();
    let interrupt = format!("kill -TERM {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &interrupt]).status().unwrap().success());

    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&child.wait().unwrap()), Some(15));
    assert_eq!(folder.read("out.txt"), "previous");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn the_sample_corpora_have_the_answers_that_their_note_gives() {
    let note = std::fs::read_to_string(repository("data/README.md")).unwrap();
    let rows: Vec<_> = note.lines().filter(|line| line.contains(".txt` |")).collect();
    assert_eq!(rows.len(), 9);
    for row in rows {
        let cells: Vec<_> =
            row.split('|').map(|cell| cell.trim().replace(['`', ','], "")).collect();
        let name = &cells[1];
        let count = cells[2].parse::<u64>().unwrap();
        let answer = &cells[3];
        let folder = Folder::new();
        let puzzles = std::fs::read(repository("data").join(name)).unwrap();
        let flags = "--cross-check=dlx --cross-check-budget unlimited --summary s.json";
        folder.run(&format!("solve {flags}"), puzzles).exits(0);
        let summary = folder.json("s.json");
        assert_eq!(
            [&summary["records"], &summary[answer], &summary["checkers"]["dlx"]["confirmed"]],
            [count; 3],
            "{name}"
        );
    }
}

#[test]
fn a_solver_that_lacks_the_shape_says_so() {
    let small = "1....2....3....4\n";
    sudex("solve --solver simd", small)
        .exits(2)
        .says("<stdin>:1: the simd solver does not support 4x4 puzzles");
    sudex("solve --cross-check=simd", small)
        .exits(1)
        .says("simd confirmed nothing: it does not support");
    assert!(!sudex("solve --cross-check", small).exits(0).stderr.contains("simd"));
}

#[test]
fn verification_confirms_every_answer_and_changes_no_output() {
    let folder = Folder::new();
    let input = file_of(&[PROPER, EMPTY, CLASHING, &PROPER[1..]]);
    for command in ["solve", "solve --first", "count --limit 9", "count --limit 3 --list", "audit"]
    {
        let plain = folder.run(command, &input).exits(1);
        let verified = folder.run(&format!("{command} --verify --summary s.json"), &input).exits(1);
        assert_eq!(verified.says("verify     confirmed 3,").stdout, plain.stdout, "{command}");
        assert_eq!(folder.json("s.json")["checkers"]["verify"]["confirmed"], 3);
    }
    folder.run("solve --verify --cross-check=dlx --summary s.json", PROPER).exits(0);
    let checkers = &folder.json("s.json")["checkers"];
    assert_eq!([&checkers["verify"]["confirmed"], &checkers["dlx"]["confirmed"]], [1, 1]);
}

#[test]
fn a_summary_never_replaces_puzzles() {
    let folder = Folder::new();
    folder.write("a.txt", PROPER).write("b.txt", PROPER);
    for flags in
        ["a.txt --summary ./a.txt", "--summary a.txt b.txt", "b.txt -o a.txt --summary a.txt"]
    {
        folder.run(&format!("solve {flags}"), "").exits(2).says("a.txt");
        assert_eq!(folder.read("a.txt"), PROPER);
    }
    folder.run("solve a.txt -o x.xlsx", "").exits(2).says("--to");
}

#[test]
fn a_folder_gives_its_data_files_in_name_order_and_cannot_lose_one() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path().join("set")).unwrap();
    folder.write("set/b.txt", PROPER).write("set/a.txt", EMPTY).write("set/README.md", "# Notes");
    assert_eq!(folder.run("solve set", "").exits(0).lines(), ["multiple", SOLUTION]);
    folder.run("solve set -o set/b.txt", "").exits(2).says("is an input");
}

#[test]
fn a_variant_column_is_obeyed_unless_the_flag_is_given() {
    let puzzle = sudex("generate --seed 0 --variant diagonal", "").stdout;
    let table = format!("variant,puzzle\ndiagonal,{puzzle}");
    assert_eq!(sudex("count", &table).exits(0).lines(), ["1"]);
    assert_eq!(sudex("solve --variant classic", &table).exits(0).lines(), ["multiple"]);
}
