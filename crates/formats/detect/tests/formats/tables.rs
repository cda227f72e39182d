//! CSV and its relatives.

use sudex_corpus::{Format, StoredSolution};

use crate::support::*;

#[test]
fn any_separator_and_column_order_reads_alike() {
    let [a, b] = puzzles();
    let [x, y] = [solution(0), solution(1)];
    for separator in [",", ";", "\t", "|", ", "] {
        let text =
            format!("id,solution,puzzle\n1,{x},{a}\n2,\"{y}\",\"{b}\"\n").replace(',', separator);
        let file = read(text).holds(&[&a, &b]);
        assert_eq!(file.layout().columns(), ["id", "solution", "puzzle"]);
        assert_eq!(file.layout().format() == Format::Tsv, separator == "\t");
        assert_eq!(file.record(1).solution(), StoredSolution::Grid(y.parse().unwrap()));
    }
}

#[test]
fn content_outweighs_a_misleading_name() {
    let open = puzzle(0);
    let full = solution(0);
    for (text, puzzle_column, solution_column) in [
        (format!("clues,grid,solutions\n40,{open},1\n"), 1, None),
        (format!("id,clues,solution\n0,{open},{full}\n"), 1, Some(2)),
        (format!("puzzle,solution\n{full},{open}\n"), 1, Some(0)),
        (format!("a,b\n{full},{open}\n"), 1, Some(0)),
        (format!("puzzle_id,x,canonical\n7,{open},{}\n", puzzle(1)), 1, None),
        (format!("answer,question\nn/a,{open}\n"), 1, Some(0)),
    ] {
        let file = read(text).holds(&[&open]);
        let layout = file.layout();
        assert_eq!(
            (layout.puzzle_column(), layout.solution_column()),
            (puzzle_column, solution_column)
        );
    }
}

#[test]
fn a_first_puzzle_without_blanks_does_not_mislead() {
    let open = puzzle(0);
    let full = solution(0);
    for header in ["", "a,b\n", "solution,puzzle\n"] {
        read(format!("{header}{full},{full}\n{full},{open}\n")).holds(&[&full, &open]);
    }
}

#[test]
fn a_puzzle_amid_text_in_the_first_row_does_not_make_it_a_line_file() {
    let [a, b] = puzzles();
    let file = read(format!("puzzle,note\nsee '{a}' here,x\n{b},y\n"));
    assert_eq!(file.layout().columns(), ["puzzle", "note"]);
    assert_eq!(file.puzzles(), [a.parse().ok(), b.parse().ok()]);
}

#[test]
fn a_row_is_the_header_again_only_if_more_than_one_field_says_so() {
    let [a, b] = puzzles();
    read(format!("id,puzzle\n1,{a}\n2,puzzle\nid,puzzle\n3,{b}\n")).holds(&[&a, "3: ", &b]);
}

#[test]
fn two_columns_of_puzzles_need_a_choice() {
    let [a, b] = puzzles();
    let text = format!("easy,hard\n{a},{b}\n");
    read(&text).fails("file:2: columns \"easy\" and \"hard\" both hold puzzles");
    let column = |name: &str| options(|options| options.column = name.parse().ok());
    read_with(&text, &column("Hard")).holds(&[&b]);
    read_with(&text, &column("1")).holds(&[&a]);
    read_with(&text, &column("medium")).fails("no column \"medium\": the columns are \"easy\"");
    read_with(format!("id,p\n1,{a}\n"), &column("id")).fails("no puzzle found in the column id");
}

#[test]
fn a_spreadsheet_export_keeps_its_text_and_line_numbers() {
    let [a, b] = puzzles();
    let top = "\u{feff}sep=;\r\nWeekly puzzles;;\r\n;;\r\nName;Puzzle;Note\r\n";
    let text =
        format!("{top}\"Café; 1\";'{a};\"two\r\nlines, \"\"quoted\"\"\"\r\n;;\r\n#2;{b};\r\n");
    let file = read(text).holds(&[&a, &b]);
    assert_eq!(file.record(0).fields()[0], "Café; 1");
    assert_eq!(file.record(0).fields()[2], "two\r\nlines, \"quoted\"");
    assert_eq!((file.record(1).line(), file.skipped), (8, 2));
}

#[test]
fn text_that_is_not_utf8_is_latin_1() {
    let a = puzzle(0);
    let file = read([b"name,puzzle\nCaf\xe9,", a.as_bytes()].concat()).holds(&[&a]);
    assert_eq!(file.record(0).fields()[0], "Café");
}

#[test]
fn a_row_whose_puzzle_will_not_read_is_invalid_even_as_the_first() {
    let open = puzzle(0);
    let full = solution(0);
    for header in ["", "n,p,s\n", "id,puzzle,solution\n"] {
        for first in ["oops,none".into(), format!(",{full}"), format!("{},{full}", &open[1..])] {
            let file = read(format!("{header}1,{first}\n2,{open},{full}\n3\n"));
            assert_eq!(file.puzzles(), [None, open.parse().ok(), None], "{header}{first}");
        }
    }
    read(format!("puzzle\noops\n{open}\n")).holds(&["2: \"oops\" is not a puzzle", &open]);
    read(format!("{},{full}\n", &open[1..])).holds(&["1: expected 81 cells, found 80"]);
    read("quizzes,solutions\n4.3002E+78,8.64371E+80\n")
        .holds(&["2: 4.3002E+78 is a puzzle that a spreadsheet"]);
}

#[test]
fn a_stray_quote_swallows_no_row() {
    let [a, b, c] = puzzles();
    read(format!("p,note\n{a},\"oops\n{b},\"fine\"\n\"{c},x\n{c},5\" nail\n"))
        .holds(&[&a, &b, &c, &c]);
}

#[test]
fn columns_get_distinct_names() {
    let open = puzzle(0);
    let full = solution(0);
    let file = read(format!(",x,x,\n0,{open},a,,b\n"));
    assert_eq!(file.layout().columns(), ["column_1", "x", "x_3", "column_4", "column_5"]);
    assert_eq!(
        read(format!("7,{open},{full},\n")).layout().columns(),
        ["column_1", "puzzle", "solution"]
    );
    assert_eq!(read(format!(",0,1\n0,{open},{full}\n")).holds(&[&open]).layout().columns()[1], "0");
}

#[test]
fn repeated_headers_comments_and_markdown_rules_are_notes() {
    let [a, b] = puzzles();
    let file = read(format!("id,puzzle\n1,{a}\n# a note, and more\n\u{feff}id,puzzle\n3,{b}\n"))
        .holds(&[&a, &b]);
    assert_eq!(file.skipped, 2);
    read(format!("| id | puzzle |\n|---|:--|\n| 1 | {a} |\n")).holds(&[&a]);
}

#[test]
fn a_field_may_hold_an_array_or_a_picture() {
    let a = puzzle(0);
    let ruled = format!("---+---\n{}", drawn(&a, " "));
    for field in [nested(&a), drawn(&a, ""), ruled] {
        read(format!("id,board\n1,\"{field}\"\n2,\"{field}\"\n")).holds(&[&a, &a]);
    }
}

#[test]
fn a_stored_solution_may_be_missing_or_malformed() {
    let open = puzzle(0);
    let full = solution(0);
    let file = read(format!("puzzle,solution\n{open},\n{open},{}\n", &full[1..]));
    assert_eq!(file.record(0).solution(), StoredSolution::Absent);
    assert_eq!(file.record(1).solution(), StoredSolution::Malformed);
}
