//! Records whose size or rules are their own, and signs that a file has other rules.

use sudex_board::{BoxSize, Variant};
use sudex_corpus::{Hint, ReadErrorKind, ReadOptions};
use sudex_detect::Reader;

use crate::support::*;

/// A grid whose long diagonals have no digit twice.
const DIAGONAL: &str =
    "921478356864395712735216849182763594657942138493581627549837261376129485218654973";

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
    read(format!("{a}\n7 {small}\n"))
        .holds(&[&a, "2: expected 81 cells, found 16, as a grid of another size"]);
}

#[test]
fn a_variant_column_is_obeyed_unless_the_variant_is_chosen() {
    let a = puzzle(0);
    let text =
        ["Sudoku-X", "", "hyper", "killer", "spicy"].map(|name| format!("{name},{a}\n")).concat();
    let text = format!("variant,puzzle\n{text}");
    let variants = |file: File| -> Vec<_> {
        file.puzzles().iter().map(|it| Some(it.as_ref()?.shape().variant())).collect()
    };
    let file = read(&text).warns(&["file:6: the variant \"spicy\" is unknown"]);
    assert_eq!(file.lines()[3], "5: killer Sudoku is not supported");
    let [classic, diagonal, windoku] =
        [Variant::Classic, Variant::Diagonal, Variant::Windoku].map(Some);
    assert_eq!(variants(file), [diagonal, classic, windoku, None, classic]);
    assert_eq!(variants(read_with(&text, &options(|it| it.variant_is_fixed = true))), [classic; 5]);
}

#[test]
fn signs_of_other_rules_hint_at_them() {
    let a = puzzle(0);
    let x = solution(0);
    let diagonal = Hint::Variant(Variant::Diagonal);
    let text = format!("{} {DIAGONAL}\n", thinned(DIAGONAL.parse().unwrap(), 0));
    assert_eq!(read(&text).hints, [diagonal]);
    read_with(&text, &options(|it| it.variant_is_fixed = true)).warns(&[]);
    assert_eq!(read(format!("# Sudoku X\n{a}\n")).hints, [diagonal]);
    read(format!("note,puzzle,solution\nno diagonals,{a},{x}\n")).warns(&[]);

    let tall = BoxSize::new(3, 2).unwrap();
    let sparse = format!("1{}", ".".repeat(35));
    let full = solution_in(tall, 0);
    for rest in [format!("\"solution\":\"{full}\""), "\"box_width\":2,\"box_height\":3".into()] {
        assert_eq!(read(format!("{{\"puzzle\":\"{sparse}\",{rest}}}")).hints, [Hint::Boxes(tall)]);
    }
}

#[test]
fn a_killer_is_refused_as_one() {
    read(format!("{{\"x\":{}}}", nested(&solution(0)))).holds(&[&solution(0)]);
    let blank = "0".repeat(81);
    let sums: String = (1..=9).map(|row| format!("45 = r{row}c1 r{row}c9\n")).collect();
    for text in [
        format!(r#"{{"puzzle":"{}","cages":[{{"sum":3,"cells":[0,1]}}]}}"#, puzzle(0)),
        r#"{"cages":[{"sum":3,"cells":[[0,0],[0,1]]}]}"#.into(),
        format!("Killer Sudoku 12\n{blank}\n"),
        format!("3x3::k:{}\n", "3595:".repeat(81)),
        sums,
    ] {
        let error =
            Reader::new("file", std::io::Cursor::new(text), &ReadOptions::default()).err().unwrap();
        assert!(
            error.kind() == ReadErrorKind::Unsupported && error.to_string().contains("killer"),
            "{error}"
        );
    }
}
