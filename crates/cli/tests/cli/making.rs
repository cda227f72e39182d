//! `sudex reduce`, `sudex convert`, patterns and killers.

use crate::support::{CLASHING, EMPTY, Folder, PROPER, SOLUTION, file_of, sudex};

/// Each way of blanking one clue of some puzzles.
fn thinner(puzzles: &[&str]) -> String {
    let without = |puzzle: &&str| {
        let clues = puzzle.char_indices().filter(|&(_, symbol)| symbol != '.');
        clues
            .map(|(cell, _)| format!("{}.{}\n", &puzzle[..cell], &puzzle[cell + 1..]))
            .collect::<String>()
    };
    puzzles.iter().map(without).collect()
}

#[test]
fn a_reduced_puzzle_is_minimal_and_made_of_its_own_clues() {
    for (made, shape) in [("--clues 45", ""), ("--size 6 --clues 24", "--variant diagonal")] {
        let full = sudex(&format!("generate -n 12 --seed 1 {made} {shape}"), "").exits(0);
        let reduce = |flags| sudex(&format!("reduce {shape} {flags}"), &full.stdout).exits(0);
        let solve = |puzzles: &str| sudex(&format!("solve {shape}"), puzzles).exits(0);
        let least = reduce("-j 1");
        assert!(least.stdout.chars().zip(full.stdout.chars()).all(|(a, b)| a == '.' || a == b));
        assert_eq!(solve(&least.stdout).stdout, solve(&full.stdout).stdout);
        assert!(solve(&thinner(&least.lines())).lines().iter().all(|&line| line == "multiple"));
        assert_eq!(reduce("-j 3").stdout, least.stdout);
        assert_ne!(reduce("--seed 1").stdout, least.stdout);
    }
}

#[test]
fn reducing_names_what_it_cannot_reduce() {
    let run = sudex("reduce", file_of(&[SOLUTION, EMPTY, CLASHING, &PROPER[1..]])).exits(1);
    assert_eq!(run.lines()[1..], ["multiple", "none", "invalid"]);
    let table = sudex("reduce --to csv", format!("id,puzzle\n7,{EMPTY}\n")).exits(0);
    let expected =
        ["id,puzzle,record,status,reduced,reduced_clues", &format!("7,{EMPTY},1,multiple,,")];
    assert_eq!(table.lines(), expected);
}

#[test]
fn cages_make_givens_needless() {
    let killer = sudex("generate --variant killer --size 4 --seed 1", "").exits(0).stdout;
    let solution = sudex("solve", &killer).stdout;
    let givens = format!("{}.~R1C1_{}~R1C2_{}\n", killer.trim(), &solution[..1], &solution[1..2]);
    assert_eq!(sudex("reduce", givens).exits(0).stdout, killer);
}

#[test]
fn killers_have_one_solution_and_no_givens_in_every_format() {
    let flags = "generate -n 4 --variant killer --seed 1";
    let lines = sudex(flags, "").exits(0).stdout;
    assert!(
        !lines.contains(".~") && lines.split('.').skip(1).all(|cage| cage.matches('~').count() > 2)
    );
    assert_eq!(
        sudex(&format!("{flags} -j 1 --solver dlx --size 6"), "").stdout,
        sudex(&format!("{flags} --size 6"), "").stdout
    );
    for format in ["line", "grid", "csv", "jsonl"] {
        let made = sudex(&format!("{flags} --to {format}"), "").exits(0).stdout;
        assert_eq!(sudex("convert --to line", &made).exits(0).stdout, lines, "{made}");
    }
    assert_eq!(sudex("count --verify", &lines).exits(0).stdout, "1\n".repeat(4));
    sudex("generate --variant killer --clues 30", "").exits(2).says("no givens");
}

#[test]
fn a_generated_table_states_its_rules() {
    for shape in ["--variant jigsaw", "--variant diagonal --size 6", "--box 3x2"] {
        let made = sudex(&format!("generate -n 3 --to csv {shape}"), "").exits(0);
        assert_eq!(
            sudex("count", &made.stdout).exits(0).stdout,
            "1\n".repeat(3),
            "{}",
            made.stdout
        );
    }
}

#[test]
fn a_run_without_a_seed_shows_the_one_that_repeats_it() {
    let folder = Folder::new();
    let first = folder.run("generate -n 3 --summary s.json", "").exits(0);
    let seed = folder.json("s.json")["seed"].to_string();
    assert_ne!(sudex("generate -n 3", "").stdout, first.stdout);
    assert_eq!(sudex(&format!("generate -n 3 --seed {seed}"), "").stdout, first.stdout);
    first.says(&format!("seed {seed}"));
}

#[test]
fn puzzles_have_their_clues_where_the_pattern_does() {
    let made = sudex(&format!("generate -n 3 --seed 1 --pattern {PROPER}"), "").exits(0);
    let blanks = |puzzle: &str| puzzle.replace(|symbol| symbol != '.', "x");
    assert!(made.lines().iter().all(|puzzle| blanks(puzzle) == blanks(PROPER)));
    assert_eq!(sudex("count", &made.stdout).stdout, "1\n".repeat(3));
    let again =
        format!("generate -n 3 --seed 1 -j 1 --pattern {}", blanks(PROPER).replace('.', "0"));
    assert_eq!(sudex(&again, "").stdout, made.stdout);
}

#[test]
fn a_pattern_that_cannot_be_met_ends_with_a_message() {
    // The two empty rows can always change places.
    sudex("generate --pattern xxxxxxxx........", "").exits(2).says("gave up on the pattern");
    sudex(&format!("generate --pattern {CLASHING}"), "").exits(2).says("from 17 to 81");
    sudex(&format!("generate --size 6 --pattern {PROPER}"), "").exits(2).says("does not fit");
}

#[test]
fn converting_adds_no_column_and_selects_by_clues_and_rating() {
    let folder = Folder::new();
    let table = format!("id,puzzle\na,{PROPER}\nb,{SOLUTION}\nc,{EMPTY}\n");
    folder.write("all.csv", &table).run("convert all.csv -o all.tsv", "").exits(0);
    assert_eq!(folder.run("convert all.tsv --to csv", "").stdout, table);
    folder.run("convert all.csv --clues 0..30 -o few.txt", "").exits(0).says("2 kept, 1 dropped");
    assert_eq!(folder.read("few.txt"), file_of(&[PROPER, EMPTY]));
    assert_eq!(folder.run("convert few.txt --rating 2..3", "").lines(), [PROPER]);
    assert_eq!(folder.run("convert few.txt --rating 3..9", "").exits(0).stdout, "");
    sudex("convert --box 2x2 --rating 2", "..31...44....2..").exits(2).says("only classic 9x9");
}

#[test]
fn a_sheet_has_the_puzzles_and_then_what_solutions_there_are() {
    let folder = Folder::new();
    folder.run("convert -o sheet.html", file_of(&[PROPER, EMPTY])).exits(0);
    let page = folder.read("sheet.html");
    let (puzzles, solutions) = page.split_once("Solutions").unwrap();
    let digits = |part: &str| -> String {
        part.split("</text>")
            .filter_map(|it| it.chars().last())
            .filter(char::is_ascii_digit)
            .collect()
    };
    assert_eq!((digits(puzzles), digits(solutions)), (PROPER.replace('.', ""), SOLUTION.into()));
    assert!(solutions.contains("2 has several solutions"));

    folder.run("convert -o one.svg", ".AntiKnight.Thermo~R1C1~R1C2.Sandwich~12~R3").exits(0);
    let picture = folder.read("one.svg");
    assert!(
        [">12<", "knight", "thermometer"].iter().all(|part| picture.contains(part)),
        "{picture}"
    );
    folder.write("a.svg", PROPER).run("convert a.svg -o a.svg", "").exits(2);
    assert_eq!(folder.read("a.svg"), PROPER);
}

#[test]
fn rules_that_a_table_states_are_not_lost_in_a_format_without_columns() {
    for rules in ["--variant diagonal", "--variant windoku", "--box 3x2"] {
        let table = sudex(&format!("generate -n 8 --seed 1 {rules} --to csv"), "").exits(0).stdout;
        let solutions = sudex("solve", &table).exits(0).stdout;
        for command in ["convert --to line", "convert --to grid", "reduce"] {
            let written = sudex(command, &table).exits(0).stdout;
            assert_eq!(sudex("solve", written).exits(0).stdout, solutions, "{rules} {command}");
        }
        let copies = sudex("scramble --keep-notation", &table).exits(0).stdout;
        assert_eq!(sudex("count", copies).exits(0).stdout, "1\n".repeat(8));
        Folder::new().run("convert -o x.npy", &table).exits(2).says("cannot state");
    }
}

#[test]
fn a_drawn_jigsaw_is_read_without_a_flag() {
    for size in [6, 9] {
        let generate = format!("generate -n 3 --seed 1 --variant jigsaw --size {size}");
        let solutions = sudex("solve", sudex(&generate, "").stdout).exits(0).stdout;
        let drawn = sudex(&format!("{generate} --to grid"), "").stdout;
        assert_eq!(sudex("solve", &drawn).exits(0).stdout, solutions);
        assert_eq!(sudex("solve", sudex("convert --to csv", drawn).stdout).stdout, solutions);
    }
}

#[test]
fn the_word_in_place_of_a_reduced_puzzle_keeps_its_place_in_the_next_command() {
    let reduced = sudex("reduce", file_of(&[EMPTY, PROPER, CLASHING, PROPER])).stdout;
    let solved = sudex("solve", reduced).exits(1);
    assert_eq!(solved.lines(), ["invalid", SOLUTION, "invalid", SOLUTION]);
}

#[test]
fn a_reduced_puzzle_is_scrambled_along_with_its_original() {
    let roomy = sudex("generate --seed 1 --clues 40", "").stdout;
    let copy = sudex("scramble --to csv", sudex("reduce --to csv", roomy).stdout).exits(0).stdout;
    let solution = |column| sudex(&format!("solve --column {column}"), &copy).exits(0).stdout;
    assert_eq!(solution("reduced"), solution("puzzle"));
}
