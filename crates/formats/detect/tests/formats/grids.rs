//! Puzzles drawn over several lines.

use sudex_corpus::Format;

use crate::support::*;

/// A puzzle in bands, with `bar` between stacks and `rule` between bands.
fn banded(puzzle: &str, gap: &str, bar: &str, rule: &str) -> String {
    let row =
        |row: &Vec<&str>| row.chunks(3).map(|c| c.join(gap)).collect::<Vec<_>>().join(bar) + "\n";
    let bands: Vec<String> =
        cells(puzzle).chunks(3).map(|band| band.iter().map(row).collect()).collect();
    bands.join(&format!("{rule}\n"))
}

fn without_line(text: &str, index: usize) -> String {
    text.split_inclusive('\n')
        .enumerate()
        .filter(|line| line.0 != index)
        .map(|line| line.1)
        .collect()
}

#[test]
fn every_style_of_drawing_reads_alike() {
    let [a, b] = puzzles();
    let styles: [fn(&str) -> String; 12] = [
        |p| drawn(p, ""),
        |p| drawn(p, " ").replace('.', "0"),
        |p| drawn(p, ",").replace('.', ""),
        |p| drawn(p, "\t").replace('.', ""),
        |p| drawn(p, ";").replace('.', "_").replace('\n', ";\r\n"),
        |p| banded(p, "", "|", "-----------"),
        |p| banded(p, "", "|", "---+---+---").replace('.', "X"),
        |p| banded(p, " ", " | ", "------+-------+------").replace('.', "-"),
        |p| banded(p, " ", " │ ", "──────┼───────┼──────"),
        |p| banded(p, " ", " ! ", ".------.------.------."),
        |p| banded(p, ",", ", ", "").replace('.', "0"),
        |p| {
            cells(p)
                .iter()
                .map(|row| format!("| {} |\n", row.join(" | ").replace('.', " ")))
                .collect()
        },
    ];
    for style in styles {
        for between in ["", "\n", "Grid 02\n", "\n\nPuzzle 2, 2024-03-11\n", "2024-03-11\n", "2\n"]
        {
            let file =
                read(format!("{between}{}{between}{}", style(&a), style(&b))).holds(&[&a, &b]);
            assert_eq!(file.layout().format(), Format::Grid);
        }
    }
}

#[test]
fn an_empty_row_is_not_a_rule() {
    let a = format!("{}{}", ".".repeat(9), &puzzle(0)[9..]);
    for (gap, blank) in [("", "_"), ("", "-"), (" ", "*"), (",", ""), ("\t", "")] {
        read(format!("{0}\n{0}", drawn(&a, gap).replace('.', blank))).holds(&[&a, &a]);
    }
    read(banded(&a, "", "", "---------")).holds(&[&a]);
}

#[test]
fn a_missing_row_spoils_only_its_grid() {
    let [a, b] = puzzles();
    for style in [|p| drawn(p, ""), |p| banded(p, " ", " ", "")] {
        for row in [0, 4, 8] {
            let short = without_line(&style(&a), row);
            let whole = style(&b);
            read(format!("{short}\n{whole}")).holds(&["1: the grid has 8 rows, not 9", &b]);
            read(short).holds(&["1: the grid has 8 rows, not 9"]);
        }
    }
}

#[test]
fn rows_that_run_on_are_never_shared_out_by_guesswork() {
    let [a, b] = puzzles().map(|puzzle| drawn(&puzzle, ""));
    read(format!("{}{b}{a}", without_line(&a, 3))).holds(&["1: the grid has 26 rows, not 9"]);
    read(format!("{a}{}\n{b}", &b[..10])).holds(&["1: the grid has 10 rows, not 9", &puzzle(1)]);
}

#[test]
fn a_run_longer_than_a_record_may_be_is_still_read() {
    let a = puzzle(0);
    let file = File::split(
        drawn(&a, "   ").repeat(4000).as_bytes(),
        &options(|_| {}),
        usize::MAX,
        1 << 16,
    );
    assert_eq!(file.puzzles(), vec![a.parse().ok(); 4000]);
}

#[test]
fn a_damaged_row_is_named() {
    let a = drawn(&puzzle(0), "");
    let b = puzzle(1);
    for (row, cause) in
        [("53007000", "row 3: expected 9 cells, found 8"), ("53?.7....", "\"?\" at r3c3")]
    {
        let text = format!("{}{row}\n{}\n{}", &a[..20], &a[30..], drawn(&b, ""));
        read(text).holds(&[&format!("1: {cause}"), &b]);
    }
    let cut = drawn(&format!("{}.5", &b[..79]), ",");
    read(cut.trim_end().trim_end_matches('5')).holds(&["1: row 9: expected 9 cells, found 8"]);
}

#[test]
fn nothing_else_in_a_grid_file_vanishes() {
    let [a, b] = puzzles();
    let first = drawn(&a, "");
    let small = drawn(&sized(6, 0), "");
    read(format!("{first}\n{b}\n{}\n\n{small}\n..5.3", &b[9..])).holds(&[
        &a,
        &b,
        "12: expected 81 cells, found 72",
        &sized(6, 0),
        "21: the grid has 1 row",
    ]);
    read(format!("{first}\n..5.3")).holds(&[&a, "11: the grid has 1 row,"]);
}
