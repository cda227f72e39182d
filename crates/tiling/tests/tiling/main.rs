//! Published counts, and all the ways in which a puzzle can be written and drawn.

mod distinct;
mod reading;

use std::ops::ControlFlow;

use sudex_search::Search;
use sudex_tiling::{Board, Grid, PieceRules, Pieces, Solution, Tiling, count_boards, svg};

fn rules(words: &str) -> PieceRules {
    let mut rules = PieceRules::default();
    rules.one_sided = words.contains("one-sided");
    rules.reuse = words.contains("reuse");
    rules.spare = words.contains("spare");
    rules
}

/// Each of the two is a name, or a picture.
fn tiling(pieces: &str, board: &str, words: &str) -> Tiling {
    let pieces = Pieces::named(pieces).or_else(|_| Pieces::drawn(pieces, Grid::Squares)).unwrap();
    let drawn = |_| Board::drawn(board, pieces.grid(), &[]).unwrap().remove(0);
    Tiling::new(&pieces, &Board::sized(board, pieces.grid()).unwrap_or_else(drawn), rules(words))
        .unwrap()
}

fn count(tiling: &Tiling) -> u64 {
    tiling.count(&Search::new(tiling.problem())).unwrap().count
}

fn list(tiling: &Tiling) -> Vec<Solution> {
    let mut solutions = Vec::new();
    let keep = |options: &[_]| {
        solutions.push(tiling.solution(options));
        ControlFlow::Continue(())
    };
    let report = tiling.list(&Search::new(tiling.problem()), keep).unwrap();
    assert!(report.is_complete() && report.count == solutions.len() as u64);
    solutions
}

#[test]
fn published_counts() {
    let scott = ["########\n".repeat(3), "###..###\n".repeat(2), "########\n".repeat(3)].concat();
    for (pieces, board, words, all, distinct) in [
        ("pentominoes", "4x15", "", 1472, 368),
        ("pentominoes", &scott, "", 520, 65),
        ("pentominoes", "2x3x10", "", 96, 12),
        ("pentominoes", "3x30", "one-sided", 184, 46),
        ("soma", "3x3x3", "", 11_520, 240),
        ("hexiamonds", "6x6", "", 624, 156),
        ("dominoes", "2x10", "reuse", 89, 51),
        ("dominoes", "4x4", "reuse", 36, 9),
        // The lozenge tilings of a hexagon of side 2 are the plane partitions in a box.
        ("diamonds", " ^v^v^\n^v^v^v^\nv^v^v^v\n v^v^v", "reuse", 20, 6),
    ] {
        let tiling = tiling(pieces, board, words);
        assert_eq!(
            [count(&tiling), count(&tiling.distinct())],
            [all, distinct],
            "{pieces} {board}"
        );
    }
}

#[test]
fn pieces_lie_where_they_were_placed_and_optional_cells_may_stay_empty() {
    let pictures =
        |tiling: &Tiling| list(tiling).iter().map(Solution::to_string).collect::<Vec<_>>();
    assert_eq!(pictures(&tiling("trominoes", "###\nLL?\nL..", "")), ["III\nLL.\nL..\n"]);
    assert_eq!(count(&tiling("dominoes", "????", "reuse")), 5);
    assert_eq!(count(&tiling("dominoes", "?#??", "")), 2);
    assert_eq!(pictures(&tiling("AA|A.\n\nB", "## | #.\n#. | ..", "")).len(), 3);
}

#[test]
fn areas_that_cannot_match_are_named() {
    for (board, words, cause) in [
        ("8x8", "", "the pieces have an area of 60 cells, and the board needs 64"),
        ("5x5", "", "the pieces have an area of 60 cells, and the board has only 25"),
        (
            "99x99",
            "reuse",
            "the area of the pieces goes in steps of 5 cells, which miss the board's 9801",
        ),
    ] {
        let tiling = tiling("pentominoes", board, words);
        assert_eq!(tiling.area_mismatch().unwrap().to_string(), cause);
        assert_eq!(count(&tiling.distinct()), 0);
    }
    assert_eq!(count(&tiling("pentominoes", "3x5", "spare").distinct()), 7);
}

#[test]
fn a_set_of_boards_has_a_count_for_each() {
    let pieces = Pieces::named("dominoes").unwrap();
    let boards = Board::drawn("ab##\nb##a\n\n| strip\nab##", Grid::Squares, &["a", "b1"]).unwrap();
    let ready = |board: &Board| Tiling::new(&pieces, board, rules("reuse"));
    let first = ready(&boards[0]).unwrap();
    let mut counts = Vec::new();
    let keep = |board: &Board, _: &Tiling, report: sudex_search::Report| {
        counts.push(format!("{}: {}", board.name(), report.count));
        Ok::<_, sudex_tiling::TilingError>(())
    };
    count_boards(&boards, ready, &Search::new(first.problem()), keep).unwrap();
    assert_eq!(counts, ["1 a1 b1: 2", "1 a2 b1: 1", "strip a1 b1: 1"]);
}

#[test]
fn copies_that_touch_have_different_letters_and_names_stay_text() {
    let tiling = tiling("dominoes", "2x120", "reuse");
    let options = sudex_search::Finder::new(tiling.problem()).first().unwrap().solution.unwrap();
    let picture = tiling.solution(&options).to_string();
    let rows: Vec<Vec<char>> = picture.lines().map(|row| row.chars().collect()).collect();
    for (row, column) in (0..2).flat_map(|row| (0..120).map(move |column| (row, column))) {
        let beside = [(1 - row, column), (row, column + 1), (row, usize::wrapping_sub(column, 1))];
        let alike = beside.iter().filter(|&&(r, c)| rows[r].get(c) == Some(&rows[row][column]));
        assert_eq!(alike.count(), 1, "{picture}");
    }

    let (pieces, board) = sudex_tiling::read_knuth("0[01]\n< 00 01", Grid::Squares).unwrap();
    let image = svg(&list(&Tiling::new(&pieces, &board, rules("")).unwrap()));
    assert!(image.starts_with("<svg") && image.contains(">&lt;</text>"), "{image}");
}
