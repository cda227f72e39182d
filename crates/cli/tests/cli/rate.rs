//! `sudex rate`, `sudex explain`, and puzzles made to a rating.

use serde_json::{Value, json};

use crate::support::{CLASHING, EMPTY, Folder, PROPER, SOLUTION, file_of, repository, sudex};

/// Needs chains. Sudoku Explainer rates it 8.5/1.2/1.2.
const HARD: &str =
    "...65.3....4.7..........2.9.3......15..2...3...7.8..9..81.4.....4..9.6.....3...8.";

fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn only_a_proper_puzzle_is_rated() {
    let run =
        sudex("rate", file_of(&[PROPER, EMPTY, CLASHING, &PROPER[1..], HARD, SOLUTION])).exits(1);
    assert_eq!(
        run.lines(),
        ["2.6/1.2/1.2", "multiple", "none", "invalid", "8.5/1.2/1.2", "0.0/0.0/0.0"]
    );
    sudex("rate", file_of(&[PROPER, EMPTY])).exits(0).says("1 unique, 1 multiple");
}

#[test]
fn columns_hold_the_ratings_and_the_hardest_technique() {
    let run = sudex(
        "rate --to csv --max-rating 7",
        file_of(&["id,puzzle", &format!("a,{PROPER}"), &format!("b,{HARD}")]),
    );
    let expected = [
        "id,puzzle,record,status,er,ep,ed,technique,detail".to_owned(),
        format!("a,{PROPER},1,rated,2.6,1.2,1.2,pointing,"),
        format!("b,{HARD},2,above,,,,,above 7.0"),
    ];
    assert_eq!(run.exits(0).lines(), expected);
}

#[test]
fn limits_stop_one_puzzle_and_not_the_run() {
    let input = file_of(&[HARD, PROPER]);
    assert_eq!(
        sudex("rate --max-rating 2.6", &input).exits(0).lines(),
        ["above 2.6", "2.6/1.2/1.2"]
    );
    let run = sudex("rate --budget 100", &input).exits(1).says("1 unique, 1 unknown");
    assert_eq!(run.lines(), ["unknown", "2.6/1.2/1.2"]);
    sudex("rate --max-rating 7.25", &input).exits(2).says("at most one decimal");
}

#[test]
fn threads_and_shards_do_not_change_a_rating() {
    let data = std::fs::read_to_string(repository("data/hard.txt")).unwrap();
    let input = file_of(&data.lines().take(40).collect::<Vec<_>>());
    let whole = sudex("rate -j 1", &input).exits(0);
    assert_eq!(sudex("rate -j 3", &input).stdout, whole.stdout);
    let second: Vec<_> = whole.lines().into_iter().skip(1).step_by(2).collect();
    assert_eq!(sudex("rate --shard 2/2", &input).lines(), second);
}

#[test]
fn other_shapes_are_explained_but_not_rated() {
    let refusal = "<stdin>:1: only classic 9x9 puzzles";
    let small = "..31...44....2..\n";
    sudex("rate", small).exits(2).says(refusal).says("4x4");
    sudex("rate --variant diagonal", PROPER).exits(2).says(refusal);
    sudex("rate", "123456789".repeat(81)).exits(2).says(refusal).says("pencilmark");

    let row = &json_lines(&sudex("explain --to jsonl", small).exits(0).stdout)[0];
    assert_eq!((&row["status"], &row["er"]), (&json!("explained"), &Value::Null));
    assert_eq!(row["steps"][0]["text"], "Only 2 is missing from box 2, so r2c3 is 2.");
}

#[test]
fn a_game_that_has_gone_wrong_is_told_where() {
    let entered = format!("8{}", &PROPER[1..]);
    assert!(sudex("explain", entered).exits(0).stdout.contains("r1c1 (which would be 6)"));

    let marks = |(cell, given): (usize, char)| {
        let is_left = move |digit| (given == digit || given == '.') && (cell, digit) != (0, '6');
        ('1'..='9').map(move |digit| if is_left(digit) { digit } else { '.' })
    };
    let position: String = PROPER.chars().enumerate().flat_map(marks).collect();
    assert!(sudex("explain", position).exits(0).stdout.contains("was removed: 6 from r1c1"));
}

#[test]
fn a_format_for_grids_is_refused() {
    sudex("rate -o ratings.npy", PROPER).exits(2).says("try npz");
    sudex("explain --to grid", PROPER).exits(2).says("try --grid");
}

#[test]
fn steps_as_data_lead_to_the_solution() {
    let rows = json_lines(&sudex("explain --to jsonl", file_of(&[PROPER, EMPTY])).exits(0).stdout);
    let mut grid = PROPER.as_bytes().to_vec();
    let steps = rows[0]["steps"].as_array().unwrap();
    for placed in steps.iter().flat_map(|step| step["placed"].as_array().unwrap()) {
        let [row, column, digit]: [u8; 3] = serde_json::from_value(placed.clone()).unwrap();
        grid[usize::from(row * 9 + column - 10)] = b'0' + digit;
    }
    assert_eq!(grid, SOLUTION.as_bytes());
    let hardest = steps.iter().find(|step| step["rating"] == rows[0]["er"]).unwrap();
    assert_eq!(hardest["technique"], "pointing");
    assert_eq!((&rows[1]["status"], &rows[1]["steps"]), (&json!("multiple"), &json!([])));
}

#[test]
fn a_limit_keeps_the_steps_before_it() {
    let steps = |arguments| json_lines(&sudex(arguments, HARD).stdout)[0]["steps"].clone();
    let all = steps("explain --to jsonl");
    let easy = steps("explain --to jsonl --max-rating 5");
    let easy = easy.as_array().unwrap();
    assert!(!easy.is_empty() && all.as_array().unwrap().starts_with(easy));
    assert!(all[easy.len()]["rating"].as_f64().unwrap() > 5.0);
}

#[test]
fn steps_as_text_are_sentences_with_grids_on_request() {
    let run = sudex("explain", PROPER).exits(0);
    assert_eq!(run.lines()[0], format!("record 1: {PROPER}  2.6/1.2/1.2"));
    assert!(run.lines()[1].starts_with("  1  1.2  hidden-single: Box "), "{}", run.stdout);
    let with_grids = sudex("explain --grid", PROPER).exits(0).stdout;
    assert_eq!(with_grids.matches("\nr9 |").count(), run.stdout.matches(", so ").count());
}

#[test]
fn a_page_shows_one_puzzle_and_loads_nothing() {
    let folder = Folder::new();
    folder.write("one.txt", HARD).write("two.txt", file_of(&[HARD, PROPER]));
    folder.run("explain one.txt --html page.html", "").exits(0);
    let page = folder.read("page.html");
    assert!(
        page.contains("Rated 8.5/1.2/1.2.") && !page.contains("http") && !page.contains("src=")
    );

    folder.run("explain two.txt --html no.html", "").exits(2).says("two.txt:2: this is a second");
    folder
        .run("explain --html no.html", EMPTY)
        .exits(2)
        .says("no puzzle with exactly one solution");
    folder.run("explain one.txt --html one.txt", "").exits(2);
    assert!(!folder.path().join("no.html").exists() && folder.read("one.txt") == HARD);
}

#[test]
fn puzzles_are_made_to_a_rating_or_a_technique() {
    let made = sudex("generate --seed 0 -n 5 --rating 3..4.4 -j 1", "").exits(0).stdout;
    assert_eq!(sudex("generate --seed 0 -n 5 --rating 3..4.4 -j 3", "").stdout, made);
    let rated = json_lines(&sudex("rate --to jsonl", made).stdout);
    assert!(
        rated.len() == 5
            && rated.iter().all(|row| (3.0..=4.4).contains(&row["er"].as_f64().unwrap()))
    );

    let made = json_lines(
        &sudex("generate --seed 0 -n 2 --technique xy-wing --to jsonl", "").exits(0).stdout,
    );
    assert_eq!((&made[1]["er"], &made[1]["technique"]), (&json!(4.2), &json!("xy-wing")));
    assert!(sudex("rate", made[1]["puzzle"].as_str().unwrap()).stdout.starts_with("4.2/"));
}

#[test]
fn an_order_that_cannot_be_met_is_refused_at_once() {
    sudex("generate --seed 0 --rating 2.1..2.2", "").exits(2).says("no step has such a rating");
    sudex("generate --seed 0 --rating 7..8 --technique x-wing", "")
        .exits(2)
        .says("x-wing does not have");
    sudex("generate --seed 0 --rating 2 --size 6", "").exits(2).says("only classic 9x9");
    sudex("generate --seed 0 --rating 5..4", "").exits(2).says("a range such as");
}
