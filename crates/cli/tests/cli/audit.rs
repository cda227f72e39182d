//! `sudex audit`.

use serde_json::{Value, json};

use crate::support::{CLASHING, EMPTY, Folder, PROPER, Run, SOLUTION, file_of, sudex};

fn parsed(run: &Run) -> Value {
    serde_json::from_str(&run.stdout).unwrap()
}

fn assert_has(actual: &Value, expected: &Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&actual[key], value, "{key} in {actual:#}");
    }
}

/// The puzzle or solution with two digits swapped, which is an equivalent one.
fn relabelled(grid: &str) -> String {
    grid.replace('2', "x").replace('3', "2").replace('x', "3")
}

/// A folder with `data.csv`, which has a fault in every record but the first.
fn faulty() -> Folder {
    let twin = relabelled(PROPER);
    let its_solution = relabelled(SOLUTION);
    let rows = [
        "id,puzzle,solution".into(),
        format!("a,{PROPER},{SOLUTION}"),
        format!("b,{twin},{SOLUTION}"),
        format!("c,{twin},{its_solution}"),
        format!("d,{PROPER},"),
        format!("e,{EMPTY},{SOLUTION}"),
        format!("f,{CLASHING},123"),
        format!("g,{},{SOLUTION}", &PROPER[1..]),
    ];
    let folder = Folder::new();
    folder.write("data.csv", rows.join("\n") + "\n");
    folder
}

#[test]
fn every_fault_is_counted_and_named() {
    let report = parsed(&faulty().run("audit data.csv --json", "").exits(1));
    let counts = json!({
        "version": 1, "records": 7, "clean": 1, "unique": 4, "multiple": 1, "none": 1, "invalid": 1,
        "stored_answers": 5, "wrong_answers": 2, "duplicates": 2, "equivalents": 1, "overlap": null,
        "clues": {"0": 1, "2": 1, "23": 4}, "findings_not_listed": 0,
    });
    assert_has(&report, &counts);
    let findings = report["findings"].as_array().unwrap().iter();
    let findings: Vec<_> =
        findings.map(|it| json!([it["kind"], it["record"], it["other"]["line"]])).collect();
    let expected = json!([
        ["wrong_answer", 2, null],
        ["equivalent", 2, 2],
        ["duplicate", 3, 3],
        ["duplicate", 4, 2],
        ["multiple", 5, null],
        ["none", 6, null],
        ["wrong_answer", 6, null],
        ["invalid", 7, null],
    ]);
    assert_eq!(json!(findings), expected);
}

#[test]
fn the_readable_report_names_records_up_to_a_limit() {
    let report = faulty().run("audit data.csv --max-findings 1", "").exits(1).stdout;
    for line in [
        "data.csv:4 (record 3) repeats data.csv:3 (record 2)\n  1 more;",
        "data.csv:7 (record 6): r1c1 and r1c9 both hold 7 in row 1",
        "Clean: 1 of 7 records.",
    ] {
        assert!(report.contains(line), "{line:?} is not in:\n{report}");
    }
}

#[test]
fn a_sound_dataset_has_no_findings_on_any_threads() {
    let puzzles = sudex("generate -n 400 --seed 0 --to csv", "").stdout;
    let alone = sudex("audit -j 1 --cross-check=dlx", &puzzles).exits(0).stdout;
    assert!(alone.ends_with("No findings.\n"), "{alone}");
    assert_eq!(sudex("audit -j 3", &puzzles).stdout, alone);
    assert_eq!(parsed(&sudex("audit --json", "").exits(0))["records"], 0);
}

#[test]
fn a_puzzle_out_of_budget_is_not_clean() {
    let report = parsed(&sudex("audit --json --budget 0", EMPTY).exits(1));
    assert_has(&report, &json!({"unknown": 1, "clean": 0}));
}

#[test]
fn overlap_is_found_through_several_files() {
    let folder = Folder::new();
    folder.write("one.txt", file_of(&[EMPTY, &PROPER[1..]]));
    folder.write("two.txt", file_of(&[CLASHING, "# a note", &relabelled(PROPER)]));
    let audit = "audit --json --against one.txt --against two.txt --group-by puzzle";
    folder.run(&format!("{audit} --clean -o x"), SOLUTION).exits(2).says("cannot be read");
    let run = folder.run(audit, file_of(&[SOLUTION, PROPER]));
    let finding = json!({
        "kind": "overlap", "record": 2, "file": "<stdin>", "line": 2,
        "other": {"record": 4, "file": "two.txt", "line": 3},
    });
    let expected = json!({"overlap": 1, "clean": 0, "against": {"records": 4, "invalid": 1}, "findings": [finding]});
    assert_has(&parsed(&run.exits(1).says("one.txt:2")), &expected);
}

#[test]
fn the_table_is_annotated_or_cut_down_to_its_clean_records() {
    let folder = faulty();
    folder.run("audit data.csv -o all.jsonl", "").exits(1);
    let rows: Vec<Value> =
        folder.read("all.jsonl").lines().map(|row| row.parse().unwrap()).collect();
    assert_eq!(rows.len(), 7);
    assert_has(&rows[0], &json!({"id": "a", "clean": true, "stored_answer": "right"}));
    assert_has(&rows[1], &json!({"clean": false, "stored_answer": "wrong", "equivalent_to": 1}));
    assert_has(&rows[2], &json!({"record": 3, "duplicate_of": 2, "equivalent_to": null}));
    assert_has(&rows[6], &json!({"id": "g", "status": "invalid", "clean": false}));

    let run = folder.run("audit data.csv --clean -o -", "").exits(1).says("Clean: 1 of 7");
    assert_eq!(run.stdout, format!("id,puzzle,solution\na,{PROPER},{SOLUTION}\n"));
}

#[test]
fn answers_are_scored_in_place_whatever_is_wrong_with_them() {
    let folder = Folder::new();
    folder
        .write("puzzles.txt", file_of(&[PROPER, PROPER, PROPER, CLASHING, PROPER, EMPTY, PROPER]));
    let one_cell_off = format!("1{}", &SOLUTION[1..]);
    let answers = ["I cannot solve this.", "", SOLUTION, SOLUTION, &one_cell_off, SOLUTION];
    folder.write("answers.txt", file_of(&answers));
    let report = parsed(&folder.run("audit puzzles.txt --answers answers.txt --json", "").exits(1));
    let score = json!({
        "puzzles": 6, "right": 2, "wrong": 1, "malformed": 2, "missing": 1, "unscored": 1,
        "surplus": 0, "cells": 5 * 58 + 81, "all_cells": 6 * 81, "right_of_all_cells": 81 + 81 + 80, "right_cells": 58 + 57 + 81,
    });
    assert_eq!(report["answers"], score);
}

#[test]
fn answers_left_over_are_a_finding() {
    let folder = Folder::new();
    folder.write("one.txt", file_of(&[SOLUTION, ""])).write("two.txt", file_of(&[SOLUTION; 2]));
    folder.run("audit --answers one.txt", PROPER).exits(0);
    for (puzzles, surplus) in [(PROPER, 1), ("", 2)] {
        let report = parsed(&folder.run("audit --answers two.txt --json", puzzles).exits(1));
        assert_eq!(report["answers"]["surplus"], surplus);
    }
}

#[test]
fn what_cannot_work_is_refused() {
    for (flags, cause) in [
        ("--shard 1/2", "compares records with each other"),
        ("--against -", "only once"),
        ("--against absent.txt", "absent.txt"),
        ("--answers absent.txt", "absent.txt"),
        ("--to csv", "--json"),
        ("--to line -o out", "no room for annotations"),
        ("--clean", "--output"),
    ] {
        assert_eq!(sudex(&format!("audit {flags}"), PROPER).exits(2).says(cause).stdout, "");
    }
}

#[test]
fn ratings_join_the_histograms_and_the_table() {
    let folder = Folder::new();
    folder.write("in.txt", file_of(&[PROPER, EMPTY]));
    let rated = folder.run("rate in.txt", "").lines()[0].to_owned();
    let er = rated.split('/').next().unwrap();
    let report = parsed(&folder.run("audit in.txt --rate --json -o out.csv", "").exits(1));
    assert_eq!([&report["ratings"], &report["unrated"]], [&json!({ er: 1 }), &json!(0)]);
    assert!(folder.read("out.csv").contains(&rated.replace('/', ",")));

    let limited = folder.run("audit in.txt --rate --max-rating 1.0", "").exits(1);
    assert!(limited.stdout.contains("Ratings\n  unrated"));
    folder.run("audit --rate", "1.....2..3.....4").exits(2).says("only classic 9x9");
}

/// Writes a table of three puzzles with ids and sources. Returns their solutions.
fn dataset(folder: &Folder) -> Vec<String> {
    let puzzles = folder.run("generate --seed 0 -n 3 --clues 40", "").stdout;
    let rows = puzzles.lines().zip(["7,easy", "8,easy", "9,hard"]);
    let rows: String = rows.map(|(puzzle, fields)| format!("{fields},{puzzle}\n")).collect();
    folder.write("test.csv", format!("id,source,puzzle\n{rows}"));
    folder.run("solve", puzzles).lines().into_iter().map(Into::into).collect()
}

#[test]
fn answers_are_joined_by_id_and_scored_by_label() {
    let folder = Folder::new();
    let [a, b, c] = &dataset(&folder)[..] else { panic!("three puzzles") };
    let answers = format!("id,prediction\n9.0,{c}\n12,{a}\n7.0,{b}\n8.0,{b}\n");
    let command = "audit test.csv --answers - --join id --by source";
    let report = parsed(&folder.run(&format!("{command} --json"), &answers).exits(1));
    let score = &report["answers"];
    assert_eq!([&score["right"], &score["wrong"], &score["surplus"]], [2, 1, 1]);
    assert_eq!([&score["by"]["easy"]["right"], &score["by"]["hard"]["right"]], [1, 1]);
    assert_eq!(score["column"], "prediction");
    assert!(folder.run(command, &answers).stdout.contains("1  of 2: 50.00%"));
}

#[test]
fn answers_find_their_records_by_any_id_or_puzzle_that_both_have() {
    let folder = Folder::new();
    let solutions = dataset(&folder);
    let table = folder.read("test.csv");
    for (key, column) in [("id", 0), ("puzzle", 2)] {
        let keys = table.lines().skip(1).map(|row| row.split(',').nth(column).unwrap());
        let mut rows: Vec<_> =
            keys.zip(&solutions).map(|(key, it)| format!("{key},{it}\n")).collect();
        rows.reverse();
        let answers = format!("{key},prediction\n{},\n,\n", rows.concat());
        let audit = "audit test.csv --answers - --json";
        let score = json!({"right": 3, "surplus": 0, "paired_by": key});
        assert_has(&parsed(&folder.run(audit, &answers).exits(0))["answers"], &score);
        let in_order = parsed(&folder.run(&format!("{audit} --in-order"), &answers));
        assert_has(&in_order["answers"], &json!({"right": 1, "surplus": 0}));
    }
}

#[test]
fn a_record_with_an_unknown_rule_is_scored_against_its_stored_solution() {
    let folder = Folder::new();
    let row = format!("{PROPER},argyle,{SOLUTION}");
    folder.write("test.csv", file_of(&["puzzle,variant,solution", &row, &row]));
    let answers = file_of(&[SOLUTION, &format!("1{}", &SOLUTION[1..])]);
    let report = parsed(&folder.run("audit test.csv --answers - --json", answers).exits(1));
    assert_has(&report["answers"], &json!({"right": 1, "wrong": 1, "right_cells": 58 + 57}));
}

#[test]
fn a_closed_pipe_hides_no_finding_and_no_missing_output() {
    let folder = Folder::new();
    folder.write("twice.txt", file_of(&[PROPER; 2]));
    for (command, code) in [
        ("solve twice.txt", 0),
        ("audit twice.txt", 1),
        ("audit twice.txt --clean -o -", 2),
        ("solve twice.txt --summary s.json", 2),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run = folder.command(command).stdout(writer).output().unwrap();
        assert_eq!(run.status.code(), Some(code), "{command}");
    }
}

#[test]
fn a_join_that_is_ambiguous_or_empty_gives_no_score() {
    let folder = Folder::new();
    let solution = &dataset(&folder)[0];
    let run = |ids: [u32; 2]| {
        let rows = ids.map(|id| format!("{id},{solution}\n")).concat();
        folder.run("audit test.csv --answers - --join id", format!("id,prediction\n{rows}"))
    };
    run([7, 7]).exits(2).says("<stdin>:3");
    run([1, 2]).exits(2).says("no answer has the id of a record");
    let partial = run([7, 1]).exits(1);
    assert!(partial.stdout.contains("records without an answer"));
}

#[test]
fn the_datasets_own_solutions_are_scored_only_if_they_are_named() {
    let folder = Folder::new();
    folder.write("all.csv", format!("puzzle,solution\n{PROPER},{SOLUTION}\n"));
    folder.run("audit all.csv --answers all.csv", "").exits(2).says("--answers-column");
    let named =
        folder.run("audit all.csv --answers all.csv --answers-column solution", "").exits(0);
    assert!(named.stdout.contains("from the column solution"));
}

#[test]
fn a_header_of_cell_numbers_is_no_answer_in_a_csv_file() {
    let folder = Folder::new();
    let header = (0..81).map(|cell| cell.to_string()).collect::<Vec<_>>().join(",");
    let cells = SOLUTION.chars().map(String::from).collect::<Vec<_>>().join(",");
    folder.write("answers.csv", file_of(&[&header, &cells]));
    let report = parsed(&folder.run("audit --answers answers.csv --json", PROPER).exits(0));
    assert_eq!([&report["answers"]["right"], &report["answers"]["surplus"]], [1, 0]);
}

#[test]
fn a_spare_clue_is_a_finding_only_if_minimal_puzzles_are_asked_for() {
    let minimal = sudex("generate -n 1 --seed 1", "").exits(0).stdout;
    let roomy = sudex("generate -n 1 --seed 2 --clues 40", "").exits(0).stdout;
    let input = format!("{minimal}{EMPTY}\n{roomy}");
    let report = parsed(&sudex("audit --json --minimal", &input).exits(1));
    assert_has(&report, &json!({"not_minimal": 1, "multiple": 1, "clean": 1}));
    assert_has(&report["findings"][1], &json!({"kind": "not_minimal", "record": 3}));

    let table = sudex("audit --minimal -o - --to csv", &input).exits(1).stdout;
    let column: Vec<_> = table.lines().filter_map(|row| row.rsplit(',').nth(3)).collect();
    assert_eq!(column, ["minimal", "true", "", "false"]);
    assert_has(&parsed(&sudex("audit --json", &roomy).exits(0)), &json!({"not_minimal": null}));
}

#[test]
fn a_killer_is_in_no_class_of_difficulty() {
    let killer = sudex("generate --variant killer --size 4 --seed 1", "").exits(0).stdout;
    let report = parsed(&sudex("audit --json", killer).exits(0));
    assert_has(&report, &json!({"unique": 1, "difficulty": {"easy": 0, "medium": 0, "hard": 0}}));
}
