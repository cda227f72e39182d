//! Records whose size or rules are their own.

use sudex_board::{BoxSize, Puzzle, Variant};
use sudex_corpus::{Hint, ReadErrorKind, ReadOptions};
use sudex_detect::Reader;

use crate::support::*;

#[test]
fn records_of_a_structured_file_may_differ_in_size() {
    let all = [4, 4, 9, 16, 6].map(|size| sized(size, size as u64));
    let expected = all.each_ref().map(String::as_str);
    let each = |form: fn(&str) -> String| expected.map(form).concat();
    read(each(|p| format!("{{\"puzzle\":{}}}\n", nested(p)))).holds(&expected);
    read(format!("id,puzzle\n{}", each(|p| format!("1,{p}\n")))).holds(&expected);
    let file = read(each(|p| drawn(p, " ") + "\n")).holds(&expected);
    assert_eq!((file.layout().size(), file.record(2).layout().size()), (4, 9));

    let a = puzzle(0);
    let x = solution(0);
    let small = sized(4, 0);
    read(format!("p,s\n{a},{x}\n{small},{x}\n")).holds(&[&a, "3: expected 81 cells, found 16"]);
    read(format!("{a}\n7 {small}\n")).holds(&[&a, &small]);
    assert!(read(format!("{a}\n{}\n", &a[..16])).puzzles()[1].is_none());
}

fn shapes(file: &File) -> Vec<String> {
    let shape =
        |it: &Option<Puzzle>| it.as_ref().map_or("invalid".into(), |it| it.shape().to_string());
    file.puzzles().iter().map(shape).collect()
}

#[test]
fn a_variant_column_is_obeyed_unless_the_variant_is_chosen() {
    let a = puzzle(0);
    let names = ["Sudoku-X", "", "hyper", "killer", "diagonal argyle", "anti-knight x"];
    let text = format!("variant,puzzle\n{}", names.map(|name| format!("{name},{a}\n")).concat());
    let variants = |file: &File| -> Vec<_> {
        file.puzzles().iter().map(|it| Some(it.as_ref()?.shape().variant())).collect()
    };
    let file = read(&text);
    assert_eq!(file.lines()[4], "6: the rule \"argyle\" is not supported");
    let [classic, diagonal, windoku, mixed] =
        [Variant::Classic, Variant::Diagonal, Variant::Windoku, Variant::Mixed].map(Some);
    assert_eq!(variants(&file), [diagonal, classic, windoku, None, None, mixed]);
    assert_eq!(
        variants(&read_with(&text, &options(|it| it.variant_is_fixed = true))),
        [classic; 6]
    );
}

#[test]
fn a_rule_is_obeyed_in_whichever_record_first_states_it() {
    let a = puzzle(0);
    let classic = format!("{{\"puzzle\":\"{a}\"}}\n").repeat(800);
    let file = read(format!("{classic}{{\"puzzle\":\"{a}\",\"variant\":\"diagonal\"}}\n"));
    assert_eq!(file.puzzles()[799].as_ref().unwrap().shape().variant(), Variant::Classic);
    assert_eq!(file.puzzles()[800].as_ref().unwrap().shape().variant(), Variant::Diagonal);

    let rows: String = ('A'..='I').flat_map(|label| [label; 9]).collect();
    let file = read(format!("{a}\n{a} {rows}\n"));
    assert!(file.puzzles()[1].as_ref().unwrap().shape().regions().is_some());
}

#[test]
fn boxes_are_as_stated_or_else_as_the_stored_solution_proves() {
    let tall = BoxSize::new(3, 2).unwrap();
    let sparse = format!("1{}", ".".repeat(35));
    let proof = format!("\"solution\":\"{}\"", solution_in(tall, 0));
    for rest in [&*proof, "\"box_width\":2,\"box_height\":3", "\"box\":\"3x2\""] {
        let text = format!("{{\"puzzle\":\"{sparse}\",{rest}}}");
        let boxes = |file: File| file.puzzles()[0].as_ref().unwrap().shape().boxes();
        assert_eq!(boxes(read(&text)), Some(tall), "{rest}");
        let wide = BoxSize::new(2, 3).ok();
        assert_eq!(boxes(read_with(&text, &options(|it| it.boxes = wide))), wide);
    }
}

#[test]
fn names_and_titles_are_no_evidence() {
    let a = puzzle(0);
    read(format!("# Sudoku X\n{a}\n")).holds(&[&a]).warns(&[]);
    read(format!("puzzle,killer_rating\n{a},very very hard\n")).holds(&[&a]).warns(&[]);
}

#[test]
fn a_record_with_rules_in_prose_is_invalid_until_a_solver_admits_it() {
    let a = puzzle(0);
    let text =
        format!("puzzle,rules\n{a},Digits rise along each line.\n{a},Normal sudoku rules apply.\n");
    let file = read(&text);
    let damage = file.record(0).puzzle().unwrap_err();
    assert_eq!(damage.provisional_puzzle().unwrap().to_string(), a);
    assert_eq!(file.hints, [Hint::IgnoreProse]);
    read_with(&text, &options(|it| it.ignores_prose = true)).holds(&[&a, &a]);
}

#[test]
fn variant_notations_are_read_on_lines_in_columns_and_as_whole_files() {
    let killer = ".Shape~4x4.Cage~3~R1C1~R1C2.Cage~7~R1C3~R1C4";
    let object = r#"{"id":7,"grid_size":4,"puzzle":[[0,0,0,0],[0,0,0,0],[0,0,0,0],[0,0,0,0]],
        "cages":[{"sum":3,"cells":[[0,0],[0,1]]},{"sum":7,"cells":[[0,2],[0,3]]}]}"#;
    let expected = sudex_variants::parse(killer.as_bytes()).ok().map(|it| it.puzzle);
    for (text, count) in [
        (format!("{killer}\n{killer}\n"), 2),
        (format!("first\t{killer}\n"), 1),
        (format!("id,puzzle\n1,{killer}\n"), 1),
        (format!("{{\"puzzle\":\"{killer}\"}}\n"), 1),
        (format!("# An item on each line\n{}\n", killer.replace(".C", "\n.C")), 1),
        (object.into(), 1),
        (object.replace('\n', ""), 1),
        (format!("{{\"puzzles\":[{object},{object}]}}"), 2),
    ] {
        assert_eq!(read(&text).puzzles(), vec![expected.clone(); count], "{text}");
    }
    let file = read(format!("{killer}\n{}\n.Zipper~R1C1~R1C2.Cage~3~R1C1~R1C2\n", puzzle(0)));
    assert_eq!(shapes(&file)[0], "4x4 killer");
    assert_eq!(file.lines()[1..], [puzzle(0), "3: the rule \"Zipper\" is not supported".into()]);
}

#[test]
fn a_killer_in_an_unknown_notation_is_refused_as_one() {
    read(format!("{{\"x\":{}}}", nested(&solution(0)))).holds(&[&solution(0)]);
    let sums: String = (1..=9).map(|row| format!("45 = r{row}c1 r{row}c9\n")).collect();
    let error =
        Reader::new("file", std::io::Cursor::new(sums), &ReadOptions::default()).err().unwrap();
    assert_eq!(error.kind(), ReadErrorKind::Unsupported);
    assert!(error.to_string().contains("killer"), "{error}");
}
