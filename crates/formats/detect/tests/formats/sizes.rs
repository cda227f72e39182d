//! Other sizes, symbols, variants and pencilmarks.

use sudex_board::{BoxSize, Digits, Grid, Shape, Variant};
use sudex_corpus::{Format, Hint, ReadOptions, Symbols};

use crate::support::*;

const REGIONS: &str = "AAABACBBCCDBCDDD";

fn in_symbols(puzzle: &str, symbols: &str) -> String {
    symbols.parse::<Symbols>().unwrap().grid_text(&puzzle.parse().unwrap())
}

/// A puzzle in numbers, a row to each line.
fn in_numbers(puzzle: &str, blank: &str, gap: &str) -> String {
    let number = |cell: &&str| u8::from_str_radix(cell, 26).map_or(blank.into(), |n| n.to_string());
    cells(puzzle)
        .iter()
        .map(|row| row.iter().map(number).collect::<Vec<_>>().join(gap) + "\n")
        .collect()
}

fn jigsaw() -> ReadOptions {
    options(|options| options.variant = Variant::Jigsaw)
}

#[test]
fn every_size_is_recognised_in_every_format() {
    for size in (4..=25).filter(|&size| BoxSize::usual(size).is_ok()) {
        let a = sized(size, 0);
        let b = sized(size, 1);
        let one_line = |puzzle| in_numbers(puzzle, "0", " ").replace('\n', " ");
        for text in [
            format!("{a}\n{b}\n"),
            format!("id,puzzle\n1,{a}\n2,{b}\n"),
            format!("{}\n{}", drawn(&a, ""), drawn(&b, "")),
            format!("{}\n{}", in_numbers(&a, "-1", "\t"), in_numbers(&b, "-1", "\t")),
            format!("{}\n{}", in_numbers(&a, "", ","), in_numbers(&b, "", ",")),
            format!("{}\n{}\n", one_line(&a), one_line(&b)),
            format!("[{},\n{}]", nested(&a), nested(&b)),
        ] {
            assert_eq!(read(text).holds(&[&a, &b]).layout().size(), size);
        }
    }
}

#[test]
fn the_alphabet_is_recognised_and_kept() {
    for (size, symbols) in
        [(16, "0-F"), (16, "A-P"), (16, "1-9a-g"), (25, "a-y"), (25, "0-O"), (9, "A-I"), (9, "0-8")]
    {
        let a = sized(size, 0);
        let file = read(in_symbols(&a, symbols)).holds(&[&a]);
        assert_eq!(file.layout().symbols(), &symbols.parse().unwrap());
    }
    let a = sized(16, 0);
    read(a.replace('.', "0")).holds(&[&a]);
    read(in_symbols(&a, "numbers-from-0").replace('.', "-1")).holds(&[&a]);
}

#[test]
fn the_alphabet_is_the_files_even_if_the_first_puzzle_lacks_a_symbol() {
    let b = sized(16, 1);
    for (symbols, lacking) in [("1-G", "G"), ("0-F", "1")] {
        let a = sized(16, 0).replace(lacking, ".");
        let x = in_symbols(&a, symbols);
        let y = in_symbols(&b, symbols);
        read(format!("{x}\n{y}\n")).holds(&[&a, &b]);
        read(format!("{}\n{}", drawn(&x, " "), drawn(&y, " "))).holds(&[&a, &b]);
    }
}

#[test]
fn a_record_may_have_another_size_but_no_other_symbols() {
    let a = sized(16, 0);
    let text = format!("{a}\n{}\n{}\n", in_symbols(&a, "0-F"), puzzle(0));
    read(text).holds(&[&a, "2: 0 stands beside another blank", &puzzle(0)]);
}

#[test]
fn symbols_can_be_named() {
    let a = sized(6, 0);
    let named = options(|options| options.symbols = "SUDOKX".parse().ok());
    read_with(in_symbols(&a, "sudokx"), &named).holds(&[&a]);
    for wrong in ["", "123", "1-9A-Z", "9-1", "12.4", "AaBC"] {
        assert!(wrong.parse::<Symbols>().is_err(), "{wrong}");
    }
}

#[test]
fn sixteen_lines_of_sixteen_are_told_apart_by_their_symbols() {
    let small: Vec<_> = (0..16).map(|seed| sized(4, seed)).collect();
    assert_eq!(read(small.join("\n")).lines(), small);
    assert_eq!(read(format!("{small:?}")).lines(), small);
    let large = format!("{}{}", "1.2.............................", &sized(16, 0)[32..]);
    read(drawn(&large, "")).holds(&[&large]);

    let sparse = format!("1{}", ".".repeat(16)).repeat(15) + "1";
    let text = drawn(&sparse, "");
    assert_eq!(read(&text).fails("one 16x16 grid or 16 puzzles").hints, [Hint::GridOrLine]);
    read_with(&text, &options(|options| options.format = Some(Format::Grid))).holds(&[&sparse]);
    assert_eq!(
        read_with(&text, &options(|options| options.format = Some(Format::Line))).records.len(),
        16
    );
}

#[test]
fn a_lone_empty_grid_has_its_size() {
    for size in [4, 6, 9, 12] {
        let empty = ".".repeat(size * size);
        for text in [empty.clone(), empty.replace('.', "0"), drawn(&empty, " ")] {
            assert_eq!(read(text).holds(&[&empty]).layout().size(), size);
        }
    }
}

#[test]
fn a_size_past_the_largest_is_refused() {
    let row: String = (1..=36).map(|number| format!("{number} ")).collect();
    for text in [format!("{row}\n").repeat(36), row.repeat(36), "1.".repeat(648)] {
        read(text).fails("a 36x36 grid is not supported");
    }
}

#[test]
fn givens_that_fit_only_other_boxes_hint_at_them() {
    let tall = BoxSize::new(3, 2).unwrap();
    let a = thinned(solution_in(tall, 0), 0).to_string();
    let file = read(&a).holds(&["1: the givens clash in 2x3 boxes but fit 3x2"]);
    assert_eq!(file.hints, [Hint::Boxes(tall)]);
    let file = read_with(&a, &options(|options| options.boxes = Some(tall)));
    assert_eq!(file.record(0).puzzle().unwrap().shape().boxes(), Some(tall));
    read_with(&a, &options(|options| options.boxes = "2x3".parse().ok())).holds(&[&a]);
    assert_eq!(read(format!("12345{}", ".".repeat(20))).hints, [Hint::JigsawOrLatin(5)]);
}

#[test]
fn a_jigsaw_carries_its_map_in_any_format() {
    let a = "1..4..2..3......";
    let shape = Shape::jigsaw(REGIONS.as_bytes()).unwrap();
    let digits = REGIONS.replace('A', "0").replace('B', "1").replace('C', "2").replace('D', "3");
    for map in [REGIONS, &digits] {
        for text in [
            format!("{a} {map}\n"),
            format!("7;{a};{map};easy\n"),
            format!("areas,puzzle\n{map},{a}\n"),
            format!(r#"{{"puzzle":"{a}","regions":"{map}"}}"#),
            format!("{}\n{}", drawn(a, " "), drawn(map, " ")),
        ] {
            let file = read_with(&text, &jigsaw()).holds(&[a]);
            assert_eq!(file.record(0).puzzle().unwrap().shape(), &shape);
            // A drawn map could be a second grid, so only there must the caller name the variant.
            let unasked = read(&text);
            let is_hinted = unasked.hints.contains(&Hint::Variant(Variant::Jigsaw));
            assert!(
                unasked.puzzles() == file.puzzles() || is_hinted && text.lines().count() > 4,
                "{text}"
            );
        }
        read_with(format!("{a}{map}\n"), &jigsaw()).holds(&[a]);
    }
}

#[test]
fn a_bad_region_map_is_named() {
    let a = "1..4..2..3......";
    let text = format!(
        "{a} {REGIONS}\n{a} AAAAACBBCCDBCDDD\n{a} AAABACBBCCDDCDDB\n{a} AAABACBBCCDBCDD\n{a}\n"
    );
    read_with(text, &jigsaw()).holds(&[
        a,
        "2: region \"A\" has 5 cells, not 4",
        "3: region \"B\" is not in one piece",
        "4: the region map has 15 labels, not 16",
        "5: a jigsaw needs a region map",
    ]);
}

#[test]
fn pencilmarks_list_each_cells_candidates() {
    let marks = format!("..3......1.3.5....{}", "123456789".repeat(79));
    for text in [marks.clone(), format!("id,puzzle\n1,{}", marks.replace('.', "0"))] {
        let file = read(text);
        let puzzle = file.record(0).puzzle().unwrap();
        assert_eq!(puzzle.pencilmarks().unwrap()[1], Digits::from_iter([1, 3, 5]));
        assert_eq!(puzzle.givens(), &format!("3{}", ".".repeat(80)).parse::<Grid>().unwrap());
    }
    read(format!("{marks}\n9{}\n", &marks[1..])).holds(&["3.", "2: a pencilmark is out of place"]);
}

#[test]
fn a_row_of_a_drawn_map_may_have_no_label_twice() {
    let grid = drawn("1..4..2..3......", " ");
    let jigsaw = options(|options| options.variant = Variant::Jigsaw);
    for map in ["ABCDABCDABCDABCD", "ABBBABCDACCDACDD"] {
        let record = format!("GRID\n{grid}\n{}\n", drawn(map, " "));
        let puzzles = read_with(record.repeat(3), &jigsaw).puzzles();
        let shape = Some(Shape::jigsaw(map.as_bytes()).unwrap());
        assert!(puzzles.iter().all(|puzzle| puzzle.as_ref().map(|it| it.shape().clone()) == shape));
        assert_eq!(puzzles.len(), 3, "{map}");
    }
}
