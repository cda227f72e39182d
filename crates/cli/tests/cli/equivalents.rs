//! `sudex canon` and `sudex scramble`.

use serde_json::{Value, json};

use crate::support::{CLASHING, EMPTY, Folder, PROPER, SOLUTION, file_of, sudex};

fn scrambled(puzzle: &str) -> String {
    sudex("scramble --seed 5", puzzle).exits(0).stdout.trim().into()
}

#[test]
fn scrambled_puzzles_keep_their_forms_proper_or_not() {
    let puzzles = file_of(&[PROPER, SOLUTION, EMPTY, CLASHING]);
    let forms = sudex("canon", &puzzles).exits(0);
    assert_eq!(forms.lines()[2..], [EMPTY, &format!("{}..1..1", ".".repeat(75))]);
    assert!(forms.lines()[1].starts_with("123456789"));
    let copies = sudex("scramble --copies 3", &puzzles).exits(0).stdout;
    let thrice: Vec<_> = forms.lines().into_iter().flat_map(|form| [form; 3]).collect();
    assert_eq!(sudex("canon", copies).lines(), thrice);
}

#[test]
fn variants_stay_proper_and_keep_their_forms() {
    for variant in ["diagonal", "windoku", "jigsaw"] {
        let run = |command: &str, input: &str| {
            sudex(&format!("{command} --variant {variant}"), input).exits(0).stdout
        };
        let puzzle = run("generate --seed 0 --clues 28", "");
        let copies = run("scramble --copies 12", &puzzle);
        assert_eq!(run("count", &copies), "1\n".repeat(12));
        assert_eq!(run("canon", &copies), run("canon", &puzzle).repeat(12));
    }
}

#[test]
fn a_damaged_record_keeps_its_place() {
    let input = file_of(&[PROPER, &PROPER[1..], PROPER]);
    assert_eq!(sudex("canon", &input).exits(1).says("<stdin>:2").lines()[1], "invalid");
    assert_eq!(sudex("scramble --copies 2", &input).exits(1).lines()[2..4], ["invalid"; 2]);
    assert_eq!(sudex("canon --dedup", &input).exits(1).lines(), [PROPER, &PROPER[1..]]);
}

#[test]
fn dedup_keeps_the_first_record_of_each_class_whole() {
    let folder = Folder::new();
    let first = format!("id,puzzle,note\n1,{PROPER},\"a, b\"\n2,{EMPTY},c\n");
    folder.write("a.csv", format!("{first}3,{},d\n", scrambled(PROPER)));
    folder.write("b.csv", format!("id,puzzle,note\n4,{EMPTY},e\n5,{CLASHING},f\n"));
    let run = folder.run("canon --dedup a.csv b.csv --summary s.json", "").exits(0);
    assert_eq!(run.stdout, format!("{first}5,{CLASHING},f\n"));
    assert_eq!([&folder.json("s.json")["kept"], &folder.json("s.json")["dropped"]], [3, 2]);
    folder.run("canon --dedup a.csv --shard 1/2", "").exits(2).says("--shard");
}

#[test]
fn scramble_carries_the_solution_and_the_other_columns() {
    let table = format!("id,puzzle,solution\nx7,{PROPER},{SOLUTION}\n");
    let run = sudex("scramble --copies 2 --to csv", table).exits(0);
    assert_eq!((run.lines()[0], run.lines().len()), ("id,puzzle,solution,record,copy", 3));
    for (row, copy) in run.lines()[1..].iter().zip(["1", "2"]) {
        let fields: Vec<_> = row.split(',').collect();
        assert_eq!([fields[0], fields[3], fields[4]], ["x7", "1", copy]);
        assert_ne!(fields[1], PROPER);
        assert_eq!(sudex("solve", fields[1]).lines(), [fields[2]]);
    }
}

#[test]
fn copies_depend_only_on_the_seed_and_the_place_of_the_record() {
    let input = file_of(&[PROPER; 600]);
    let run = |flags: &str| sudex(&format!("scramble --seed 9 {flags}"), &input).exits(0);
    let whole = run("--copies 3 -j 1");
    assert_eq!(run("--copies 3 -j 3").stdout, whole.stdout);
    let lines = whole.lines();
    assert_eq!(run("").lines(), lines.iter().copied().step_by(3).collect::<Vec<_>>());
    let second_shard: Vec<_> = lines.chunks(3).skip(1).step_by(4).flatten().copied().collect();
    assert_eq!(run("--copies 3 --shard 2/4").lines(), second_shard);
    // Seeded copies are a promise to users.
    assert_eq!(
        lines[1799],
        ".4...5..7.8.62...5.5...73....3..6.9.......2.....9...5..6.8...1.1........5.....7.6"
    );
}

#[test]
fn very_many_copies_are_written_in_order() {
    let run = sudex("scramble --copies 110000 -j 2", file_of(&[PROPER, EMPTY])).exits(0);
    let blank = run.lines().iter().position(|&line| line == EMPTY);
    assert_eq!((blank, run.lines().len()), (Some(110_000), 220_000));
    run.says("2 records");
}

#[test]
fn scramble_leaves_no_stale_solution_after_solve() {
    let solved =
        sudex("solve --to csv", format!("question,answer\n{PROPER},{SOLUTION}\n")).exits(0);
    let run = sudex("scramble --to csv", solved.stdout).exits(0);
    let fields: Vec<_> = run.lines()[1].split(',').collect();
    let solution = sudex("solve", fields[0]).stdout;
    assert_eq!([fields[1], fields[4]], [solution.trim(); 2]);
    assert_ne!(fields[1], SOLUTION);

    let stale =
        run.stdout.replacen(&format!("unique,{}", fields[4]), &format!("unique,{SOLUTION}"), 1);
    assert!(sudex("audit", stale).exits(1).stdout.contains("Wrong stored answers"));
}

#[test]
fn scramble_gives_new_copies_unless_it_has_a_seed() {
    let run = sudex("scramble", PROPER).exits(0);
    assert_ne!(sudex("scramble", PROPER).stdout, run.stdout);
    let seed = run.stderr.lines().find_map(|line| line.strip_prefix("seed ")).unwrap();
    assert_eq!(sudex(&format!("scramble --seed {seed}"), PROPER).stdout, run.stdout);
}

#[test]
fn scramble_stops_at_a_field_that_it_cannot_change_to_match() {
    let unrelated: String = SOLUTION.chars().rev().collect();
    for trace in [
        format!("\"I get {unrelated} in the end\""),
        "\"r1c2=2\"".into(),
        "\"Start in row 1, column 2\"".into(),
        "[[0,1,2],[0,4,1]]".into(),
        format!("{:?}", [0.25; 81]),
    ] {
        let record = format!(r#"{{"puzzle":"{PROPER}","solution":"{SOLUTION}","trace":{trace}}}"#);
        sudex("scramble --to jsonl", &record).exits(2).says("<stdin>:1: \"trace\"").says("--keep");
        let kept = sudex("scramble --to jsonl --keep trace", &record).exits(0).stdout;
        assert!(kept.replace(' ', "").contains(&trace.replace(' ', "")), "{kept}");
    }
}

#[test]
fn a_mask_moves_with_its_cells() {
    let mask = |puzzle: &str| json!(puzzle.chars().map(|cell| cell != '.').collect::<Vec<_>>());
    let record = json!({"puzzle": PROPER, "given": mask(PROPER)});
    let copy: Value = sudex("scramble --to jsonl", record.to_string()).stdout.parse().unwrap();
    assert_eq!(copy["given"], mask(copy["puzzle"].as_str().unwrap()));
}

#[test]
fn steps_move_with_their_puzzle() {
    let puzzle = sudex("generate --seed 1 --rating 7.1..7.3", "").stdout;
    let explained = sudex("explain --to jsonl", puzzle).stdout;
    for copy in sudex("scramble --copies 8 --to jsonl", explained).exits(0).lines() {
        let copy: Value = copy.parse().unwrap();
        let solution = sudex("solve", copy["puzzle"].as_str().unwrap()).stdout.into_bytes();
        let holds = |candidate: &Value| {
            let [row, column, digit] = [0, 1, 2].map(|at| candidate[at].as_u64().unwrap() as usize);
            usize::from(solution[9 * row + column - 10] - b'0') == digit
        };
        for step in copy["steps"].as_array().unwrap() {
            assert!(step["placed"].as_array().unwrap().iter().all(holds), "{step}");
            assert!(!step["removed"].as_array().unwrap().iter().any(holds), "{step}");
        }
    }
}

#[test]
fn an_answer_keeps_the_notation_that_its_prompt_asks_for() {
    let spaced = |grid: &str| grid.chars().map(String::from).collect::<Vec<_>>().join(" ");
    let prompt = format!("Solve {PROPER} and put a space between digits");
    let record = json!({"prompt": prompt, "answer": spaced(SOLUTION)}).to_string();
    let copy = sudex("scramble --to jsonl", record).exits(0).stdout;
    let solution = sudex("solve", &copy).stdout;
    assert_eq!(copy.parse::<Value>().unwrap()["answer"], spaced(solution.trim()));
}

#[test]
fn the_sound_copy_of_a_duplicate_is_the_one_that_stays() {
    let wrong: String = SOLUTION.chars().rev().collect();
    let bad = format!("{PROPER},{wrong}");
    let lone = format!("{CLASHING},{wrong}");
    let good = format!("{PROPER},{SOLUTION}");
    let table = file_of(&["puzzle,solution", &bad, &lone, &bad, &good, &good]);
    assert_eq!(sudex("canon --dedup", &table).exits(0).lines()[1..], [&lone, &good]);
    assert_eq!(sudex("audit --clean -o -", &table).exits(1).lines()[1..], [&good]);
}

#[test]
fn scramble_can_keep_the_original_and_its_notation() {
    let zeros = PROPER.replace('.', "0");
    let table = format!("puzzle,solution\n{zeros},{SOLUTION}\n");
    let usual = sudex("scramble --seed 1 --copies 3 --to csv", &table).exits(0);
    let kept =
        sudex("scramble --seed 1 --copies 3 --to csv --keep-original --keep-notation", &table)
            .exits(0);
    assert_eq!(kept.lines()[1], format!("{zeros},{SOLUTION},1,1"));
    assert_eq!(kept.lines()[2..].join("\n"), usual.lines()[2..].join("\n").replace('.', "0"));
}

#[test]
fn a_field_that_cannot_be_scrambled_is_dropped_from_every_format_on_request() {
    let folder = Folder::new();
    let record = format!(r#"{{"why":"r1c2 is 3","puzzle":"{PROPER}","id":7}}"#);
    folder.write("a.jsonl", record + "\n");
    for format in ["jsonl", "csv", "parquet"] {
        folder.run(&format!("convert a.jsonl -o in.{format}"), "").exits(0);
        let scramble = format!("scramble in.{format} in.{format} -o out.{format}");
        assert!(folder.run(&scramble, "").exits(2).stderr.contains("why"));
        folder.run(&format!("{scramble} --drop why --drop puzzle"), "").exits(2);
        folder.run(&format!("{scramble} --drop why"), "").exits(0);
        let table = folder.run(&format!("convert out.{format} --to csv"), "").exits(0).stdout;
        assert_eq!(table.matches(",7,").count(), 2);
        assert!(
            table.starts_with("puzzle,id,") && !table.contains("why") && !table.contains("r1c2"),
            "{table}"
        );
    }
}

#[test]
fn a_member_of_a_struct_is_dropped_only_where_it_can_be() {
    let folder = Folder::new();
    let record = format!(r#"{{"task":{{"puzzle":"{PROPER}","why":"r1c2 is 3"}},"id":7}}"#);
    folder.write("a.jsonl", record + "\n");
    let copy = folder.run("scramble a.jsonl --drop task.why --to jsonl", "").exits(0).stdout;
    assert!(copy.starts_with(r#"{"task":{"puzzle":""#) && !copy.contains("why"), "{copy}");
}
