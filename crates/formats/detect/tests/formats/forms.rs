//! Other programs' forms, unusual blanks, and what must not be passed over in silence.

use sudex_board::Digits;
use sudex_corpus::DamageKind;

use crate::support::*;

fn candidates(file: &File, cell: usize) -> Digits {
    file.record(0).puzzle().unwrap().candidates(cell)
}

#[test]
fn any_single_mark_may_be_the_blank() {
    let [a, b] = puzzles();
    for blank in ["e", "?", "o", "#", "·", "□", "…", "@"] {
        for text in [
            format!("{a}\n{b}\n"),
            format!("id,puzzle\n1,{a}\n2,{b}\n"),
            format!("{}\n{}", drawn(&a, " "), drawn(&b, "")),
        ] {
            read(text.replace('.', blank)).holds(&[&a, &b]);
        }
        read(format!("{a}\n{}\n", b.replace('.', blank))).holds(&[&a, &b]);
    }
}

#[test]
fn spaces_and_ellipses_are_blanks_or_else_damage() {
    let [a, b] = puzzles().map(|puzzle| format!("{}...", &puzzle[..78]));
    read(format!("{}\n{}", drawn(&a, ""), drawn(&b, "").replace("...", "…"))).holds(&[&a, &b]);
    let spaced = b.replace('.', " ");
    read(format!("{spaced}\n{a}\n{}\n{}\n", b.replace("...", "…"), spaced.trim_end()))
        .holds(&[&b, &a, &b, "4: "]);
}

#[test]
fn a_row_that_starts_like_a_comment_is_a_record_if_it_could_be_one() {
    let [a, b] = puzzles();
    let x = solution(0);
    read(format!("id,puzzle\n# 1,{a}\n//host,{b}\n# 3,lost\n# made by me, today\n"))
        .holds(&[&a, &b, "4: "])
        .warns(&[]);
    read(format!("p,s\n{a},{x}\n# 2,{x}\n#{b},{x}\n"))
        .holds(&[&a, "3: "])
        .warns(&["file:4: a grid is skipped"]);
    for error in ["#N/A", "#REF!", "#DIV/0!", "#NAME?", "#WERT!"] {
        for (text, line) in [
            (format!("puzzle,solution\n{error},{x}\n{a},{x}\n"), 2),
            (format!("{error} {x}\n{a}\n"), 1),
            (format!("{error}\n{a}\n"), 1),
        ] {
            let file = read(text).holds(&[&format!("{line}: \"{error}\" stands in place"), &a]);
            assert_eq!(file.record(0).puzzle().unwrap_err().kind(), DamageKind::Missing);
        }
    }
}

#[test]
fn a_grid_that_is_passed_over_gets_a_warning() {
    let [a, b] = puzzles();
    read(format!("# from sites.google.com/easy\n{a}\n# 2 {b}\n"))
        .holds(&[&a])
        .warns(&["file:3: a grid is skipped"]);
    read(format!("{a}\n5 3 . . 7 . . . .\n")).holds(&[&a, "2: the line is one row"]);
}

#[test]
fn quotes_that_take_in_rows_are_named() {
    let [a, b, c] = puzzles();
    read(format!("puzzle,source\n{a},\"\n{b},\"\n{c},x\n"))
        .holds(&["2: a quote that opens here makes a row", &c]);
    read(format!("note,puzzle\nx,{a}\n\"one, two,{b}\n"))
        .holds(&[&a, "3: the quote that opens field 1 is never closed"]);
}

#[test]
fn a_header_that_names_the_puzzles_may_be_mostly_digits() {
    let a = puzzle(0);
    for prefix in ["", "c"] {
        let names: String = (1000..1100).map(|number| format!("{prefix}{number},")).collect();
        let file = read(format!("{names}puzzle\n{}{a}\n", "x,".repeat(100)));
        assert_eq!(file.holds(&[&a]).layout().columns()[99], format!("{prefix}1099"));
    }
}

#[test]
fn a_header_may_have_numbers_for_names() {
    let a = puzzle(0);
    assert_eq!(read(format!("2024,p\nx,{a}\n")).holds(&[&a]).layout().columns(), ["2024", "p"]);
    let numbers =
        |count: usize| (0..count).map(|number| number.to_string()).collect::<Vec<_>>().join(",");
    let rows = drawn(&a, ",").replace('.', "0");
    let line = drawn(&a, ",").trim().replace('\n', ",");
    let indexed: String =
        rows.lines().zip(0..).map(|(row, index)| format!("{index},{row}\n")).collect();
    for text in [
        format!("{}\n{line}\n", numbers(81)),
        format!(",{}\n0,{line}\n", numbers(81)),
        format!("{}\n{rows}", numbers(9)),
        format!(",{}\n{indexed}", numbers(9)),
    ] {
        read(text).holds(&[&a]);
    }
}

#[test]
fn a_candidate_grid_is_a_puzzle_of_pencilmarks() {
    let a = format!(".{}", &puzzle(0)[1..]);
    let rows = drawn(&a, " ").replacen('.', "158", 1).replace('.', "123456789");
    let framed: String = rows.lines().map(|row| format!("| {row} |\n+------+\n")).collect();
    for text in [rows.replace(" 4 ", " u4 "), framed, rows.replace('\n', " ")] {
        assert_eq!(candidates(&read(text).holds(&[&a]), 0), Digits::from_iter([1, 5, 8]));
    }
}

#[test]
fn a_library_line_has_placed_digits_and_deletions() {
    let a = format!("..{}", &puzzle(0)[2..]);
    read(format!(":0000:x:{}:::\n", a.replace('4', "+4"))).holds(&[&a]);
    let file = read(format!(":0100:2:{a}:{}912:311::\n", "112 ".repeat(26))).holds(&[&a]);
    assert_eq!((candidates(&file, 0), candidates(&file, 1)), (Digits::all(9), (2..=8).collect()));
}

#[test]
fn a_saved_game_is_its_givens_without_the_players_entries() {
    let a = puzzle(0);
    for (version, notes) in [(1, "1,2,"), (3, "12"), (4, "0|3")] {
        let cell =
            |cell| if cell == '.' { format!("7|{notes}|1|") } else { format!("{cell}|{notes}|0|") };
        let cells: String = a.chars().map(cell).collect();
        read(format!("<opensudoku><game data=\"version: {version}&#10;{cells}\"/></opensudoku>"))
            .holds(&[&a]);
    }
}

#[test]
fn a_rating_may_follow_the_last_row() {
    let [a, b] = puzzles();
    for (gap, rating) in [("", " ED=7.2/1.2/1.2"), (" ", "  7.2"), ("", "\t11"), (" ", " hard")] {
        let rated = |puzzle| format!("{}{rating}\n", drawn(puzzle, gap).trim_end());
        read(format!("{}\n{}", rated(&a), rated(&b))).holds(&[&a, &b]);
    }
}

#[test]
fn rows_may_lack_their_empty_fields_at_the_end() {
    let [a, b] = puzzles();
    let ragged = |puzzle| -> String {
        drawn(puzzle, ",")
            .replace('.', "")
            .lines()
            .map(|row| format!("{}\n", row.trim_end_matches(',')))
            .collect()
    };
    read(format!("{}\n{}", ragged(&a), ragged(&b))).holds(&[&a, &b]);
    read(ragged(&a).replace('\n', ",\n")).holds(&[&a]);
    read(ragged(&a).replace('4', "4.0")).holds(&[&a]);
    read(format!("{}\n{}", ragged(&b), ragged(&a).replacen(",4", ",#REF!", 1))).holds(&[&b, "1"]);
}
