//! Pictures and Knuth's notation, as people write them and as they slip.

use sudex_tiling::{TilingError, read_knuth};

use super::*;

#[test]
fn a_picture_may_be_written_in_many_ways() {
    let board = |text: &str| Board::drawn(text, Grid::Squares, &[]).unwrap();
    for text in [
        "###  \r\n#.#\r\n\r\n",
        "\u{feff}\n\nXXX\nX X",
        "111\r101\r",
        "███\n█·█\n",
        "...\n. .",
        "000\n0-0",
        "# # #\n# . #",
        "o o o\no   o",
    ] {
        assert_eq!(board(text), board("###\n#.#"), "{text}");
    }
    assert_eq!(board("##|#\n#.|"), board("## | #.\n#. | .."));
}

#[test]
fn pictures_of_one_shape_are_copies_unless_they_have_names() {
    assert_eq!(count(&tiling("##\n\n#\n#\n\n##", "2x3", "")), 3);
    assert_eq!(count(&tiling("AA\n\nB\nB\n\nCC", "2x3", "")), 18);
}

#[test]
fn the_picture_of_a_tiling_reads_back_as_its_board() {
    for (pieces, board) in [("soma", "3x3x3"), ("hexiamonds", "4x9"), ("tetrahexes", "4x7")] {
        let empty = tiling(pieces, board, "");
        let options = sudex_search::Finder::new(empty.problem()).first().unwrap().solution.unwrap();
        let picture = empty.solution(&options).to_string();
        let full = list(&tiling(pieces, &picture, ""));
        assert_eq!(full.iter().map(Solution::to_string).collect::<Vec<_>>(), [picture]);
    }
}

#[test]
fn knuths_notation() {
    for (text, tilings) in [
        ("| dominoes\r\n[01][0-24] [01]3\r\n5*D 00 01\r\n", 8),
        ("[0-1][a-c]\n3|D [01]0", 3),
        ("[01][01][01]\n4*D 000 001", 9),
        ("00' 01 01' 10 10' 11\n3*D 00 00'", 2),
        // One piece with two shapes, and a cell that may stay empty.
        ("0[01] 02?\nA 00 01\nA 00 01 02", 2),
    ] {
        let (pieces, board) = read_knuth(text, Grid::Squares).unwrap();
        assert_eq!(count(&Tiling::new(&pieces, &board, rules("")).unwrap()), tilings, "{text}");
    }
}

#[test]
fn faults_name_their_line_and_cause() {
    let knuth = |text| read_knuth(text, Grid::Squares).unwrap_err();
    let pieces = |text, grid| Pieces::drawn(text, grid).unwrap_err();
    for (error, start) in [
        (knuth("| nothing"), "there is no board"),
        (knuth("00 01"), "line 1: there is no piece"),
        (knuth("00 [0-5\nA 00"), "line 1: \"[0-5\" is not a cell"),
        (knuth("00 [5-0]1\nA 00"), "line 1: \"[5-0]1\" is not a cell"),
        (knuth("00\n\nA 000"), "line 3: \"000\" is not a cell"),
        (knuth("00\nA 00!"), "line 2: \"00!\" is not a cell"),
        (knuth("00\nA é0"), "line 2: \"é0\" is not a cell"),
        (knuth("00\n0*A 00"), "line 2: \"0*A\" is not the name"),
        (knuth("00\nA"), "line 2: there is no cell"),
        (knuth("00\nA 00\n2*A 00"), "line 3: piece \"A\" has another number"),
        (pieces("", Grid::Squares), "there is no picture"),
        (pieces("#\n\nF:\n##", Grid::Squares), "line 3: a piece is drawn with one mark"),
        (pieces("##  ##", Grid::Squares), "line 1: this picture is not one piece"),
        (pieces("##\n\t#", Grid::Squares), "line 2: '\\t' has no fixed width"),
        (pieces("^v\n^", Grid::Squares), "line 2: `^` and `v` must take turns"),
        (pieces("##", Grid::Hexagons), "line 1: hexagons have spaces"),
        (Pieces::named("pentominos").unwrap_err(), "no set of pieces is called"),
        (Board::sized("6x0", Grid::Squares).unwrap_err(), "\"6x0\" is not a size"),
        (
            Board::sized("99999999999x99999999999", Grid::Squares).unwrap_err(),
            "there may be at most",
        ),
        (Board::drawn("md", Grid::Squares, &["m2"]).unwrap_err(), "\"m2\" is not a mark"),
    ] {
        assert!(error.to_string().starts_with(start), "{error} is not {start}");
    }
}

#[test]
fn a_puzzle_that_makes_no_problem_is_refused() {
    let refusal = |pieces, board: Board, words| {
        Tiling::new(&Pieces::named(pieces).unwrap(), &board, rules(words)).unwrap_err()
    };
    let drawn = |text| Board::drawn(text, Grid::Squares, &[]).unwrap().remove(0);
    assert_eq!(refusal("trominoes", drawn("##Q"), ""), TilingError::UnknownPiece('Q'));
    assert_eq!(refusal("trominoes", drawn("###\nLLL"), ""), TilingError::Misplaced('L'));
    assert_eq!(refusal("soma", drawn("#"), "one-sided"), TilingError::OneSidedSolid);
    assert!(matches!(refusal("hexiamonds", drawn("#"), ""), TilingError::OtherGrid(..)));
    let vast = Board::sized("200x200", Grid::Squares).unwrap();
    assert!(matches!(refusal("octominoes", vast, "reuse"), TilingError::TooLarge(_)));
}
