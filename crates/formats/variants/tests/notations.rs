//! Each notation, what it refuses, and the text that sudex writes.

use sudex_board::{Puzzle, SeededRng, Transform, Variant};
use sudex_variants::{Error, parse, recognises, to_iss};

fn puzzle(text: &str) -> Puzzle {
    parse(text.as_bytes()).unwrap_or_else(|error| panic!("{text}: {error}")).puzzle
}

fn message(text: &str) -> String {
    assert!(recognises(text.as_bytes()), "{text}");
    parse(text.as_bytes()).unwrap_err().to_string()
}

fn four(items: &str) -> Puzzle {
    puzzle(&format!(".Shape~4x4{items}"))
}

fn fpuzzles(members: &str) -> String {
    format!(r#"{{"size":4,"grid":[{}],{members}}}"#, ["[{},{},{},{}]"; 4].join(","))
}

#[test]
fn every_killer_notation_gives_the_same_puzzle() {
    // Each row is a cage of three and a cell of its own.
    let cages = |row| format!(".Cage~{}~R{row}C1~R{row}C2~R{row}C3.Cage~{row}~R{row}C4", 10 - row);
    let expected = four(&(1..=4).map(cages).collect::<String>());
    assert_eq!(expected.shape().variant(), Variant::Killer);
    for text in [
        "2x2::k:2304:2304:2304:257:2050:2050:2050:515:1796:1796:1796:773:1542:1542:1542:1031:",
        "2x2k:p,bbbb_____________,9b1_8b2_7b3_6b4",
        "4 4\n9 - - 1\n- 8 - 2\n7 - - 3\n6 - - 4\n1 1 1 2\n3 3 3 4\n5 5 5 6\n7 7 7 8",
        r#"{"data":{"problem":[[9,"-","-",1],["-","8","-",2],[7,0,0,3],[6,"-","-",4]],
            "areas":[[1,1,1,2],[3,3,3,4],[5,5,5,6],[7,7,7,8]]}}"#,
        r#"{"cages":[{"sum":9,"cells":[[0,0],[0,1],[0,2]]},{"sum":1,"cells":[[0,3]]},
            {"sum":8,"cells":[[1,0],[1,1],[1,2]]},{"sum":2,"cells":[[1,3]]},
            {"sum":7,"cells":[[2,0],[2,1],[2,2]]},{"sum":3,"cells":["R3C4"]},
            {"sum":"6","cells":[[3,0],[3,1],[3,2]]},{"sum":4,"cells":[[3,3]]}]}"#,
    ] {
        assert_eq!(puzzle(text), expected, "{text}");
    }
}

#[test]
fn short_killer_pointers_lead_to_their_totals() {
    let text = format!("3<.v,0000{}{}", "000A<0000", "j<<<<<<<<".repeat(7));
    let iss = to_iss(&puzzle(&text)).unwrap();
    assert!(iss.starts_with(".Cage~3~R1C1~R1C2.Cage~10~R1C3~R1C4~R1C5~R2C4~R2C5.Cage~45~R3C1"));
    assert_eq!(message(&text.replacen('3', ">", 1)), "the cage pointers from r1c1 form a loop");
    assert_eq!(message(&text.replacen('3', "^", 1)), "the cage pointer at r1c1 leaves the grid");
    assert_eq!(message(&text[1..]), "a short killer string has 80 cells, not 81");
}

#[test]
fn fpuzzles_rules_are_those_of_iss() {
    for (members, items) in [
        (r#""killercage":[{"cells":["R1C1","R2C3"]}]"#, ".Cage~0~R1C1~R2C3"),
        (r#""diagonal+":true,"antiking":true,"antiknight":false"#, ".AntiKing.Diagonal~1"),
        (r#""odd":[{"cell":"R1C1"}],"even":[{"cell":"R1C2"}]"#, ".~R1C1_1_3~R1C2_2_4"),
        (r#""whispers":[{"lines":[["R1C1","R1C2"],["R3C3"]]}]"#, ".Whisper~2~R1C2~R1C1"),
        (
            r#""arrow":[{"cells":["R1C2","R1C1"],"lines":[["R1C2","R2C3","R3C3","R4C4"]]}]"#,
            ".PillArrow~2~R1C2~R1C1~R2C3~R3C3~R4C4",
        ),
        (
            r#""maximum":[{"cell":"R1C1"},{"cell":"R1C2"}]"#,
            ".GreaterThan~R1C1~R2C1.GreaterThan~R1C2~R2C2~R1C3",
        ),
        (
            r#""nonconsecutive":true,"negative":["ratio"],"ratio":[{"cells":["R1C1","R1C2"]}]"#,
            ".StrictKropki.BlackDot~R1C1~R1C2",
        ),
        (
            r#""negative":["xv"],"xv":[{"cells":["R1C1","R1C2"],"value":"V"}]"#,
            ".V~R1C1~R1C2.StrictXV",
        ),
        (
            r#""littlekillersum":[{"cell":"R3C0","direction":"UR","value":"5"}]"#,
            ".LittleKiller~5~R1C2",
        ),
        (r#""xsum":[{"cell":"R5C2","value":"6"},{"cell":"R0C2"}]"#, ".XSum~C2~~9.XSum~C2~~6"),
        (r#""sandwichsum":[{"cell":"R2C5","value":"0"}]"#, ".Sandwich~0~R2"),
        (r#""clone":[{"cells":["R1C1"],"cloneCells":["R3C3"]}]"#, ".Palindrome~R1C1~R3C3"),
    ] {
        assert_eq!(puzzle(&fpuzzles(members)), four(items), "{members}");
    }
}

#[test]
fn prose_and_drawings_are_reported() {
    let unread = |members| parse(fpuzzles(members).as_bytes()).unwrap().unread;
    assert_eq!(unread(r#""title":"Plain","line":[{"fromConstraint":"Renban"}]"#), None);
    assert_eq!(unread(r#""ruleset":"Lines are magic""#), Some("its ruleset"));
    assert_eq!(unread(r#""circle":[{"cells":["R1C1"]}]"#), Some("its drawings"));
}

#[test]
fn links_hold_their_puzzles() {
    let data = "N4IgzglgXgpiBcAWANCA5gJwgEwQbT2AF9ljSTiBdZQiu86285qms9uy6kAFwh4A2ceCACXgJMIQqANYQBQjAGMAhmmGEQimPLD4QAJQCMAYUNSDJgEwhuAN2UCArsJABmEEUpEgA===";
    for link in [
        format!("https://www.f-puzzles.com/?load={data}"),
        format!("https://sudokupad.app/fpuzzles{}?setting-nogrid=1", data.replace('=', "%3D")),
        data.into(),
        "https://sigh.github.io/Interactive-Sudoku-Solver/?q=.Shape%7E4x4.Cage~3~R1C1~R1C2".into(),
    ] {
        assert_eq!(puzzle(&link), four(".Cage~3~R1C1~R1C2"));
    }
    assert_eq!(parse(&data.as_bytes()[..60]), Err(Error::Compression));
    assert_eq!(parse(b"https://sudokupad.app/sclN4SwJgXA5"), Err(Error::Picture));
    assert_eq!(parse(b"https://f-puzzles.com/?id=abcdef"), Err(Error::ShortLink));
}

#[test]
fn a_link_that_expands_without_end_is_refused() {
    // One character, and then always the newest phrase: each is one longer than the last.
    let codes = [(0, 2), (97, 8)].into_iter().chain((4..50_000u32).map(|it| (it, it.ilog2() + 1)));
    let bits: Vec<_> =
        codes.flat_map(|(code, width)| (0..width).map(move |i| code >> i & 1)).collect();
    let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let symbol =
        |bits: &[u32]| alphabet[bits.iter().fold(0, |value, bit| 2 * value + bit) as usize];
    let mut link = b"https://f-puzzles.com/?load=".to_vec();
    link.extend(bits.chunks(6).map(symbol));
    assert_eq!(parse(&link), Err(Error::TooLarge(1 << 20)));
}

#[test]
fn what_cannot_be_read_is_named() {
    for (text, expected) in [
        (".Zipper~R1C1~R1C2", r#"the rule "Zipper" is not supported"#),
        (".GlobalEntropy", r#"the rule "GlobalEntropy" is not supported"#),
        (".Shape~6x9", r#"the rule "Shape~6x9" is not supported"#),
        (".Pair~AB~_ratio-3~R1C1~R1C2", r#"the rule "Pair" is not supported"#),
        (&fpuzzles(r#""lockout":[{}]"#), r#"the rule "lockout" is not supported"#),
        (".Cage~3~R1C1~R1Ca", r#""R1Ca" is not a cell of a 9x9 grid"#),
        (".Cage~-3~R1C1", r#""-3" is not a valid cage total"#),
        (".~R1C1_10", r#""10" is not a valid digit of this grid"#),
        (".Quad~R1C9~1", "the quadruple at r1c9 is not on a 2x2 block"),
        ("3x3::k:256:x:", r#""x" is not a valid JSudoku cell"#),
        ("3x3::k:256:512:", "cage 0 totals both 1 and 2"),
        ("3x3::k:256:", "a JSudoku string has 1 cells, not 81"),
        ("2x2k:p,bb,p", "the walls do not fit a 4x4 grid"),
        (
            r#"{"size":4,"cages":[{"sum":3,"cells":[[0,4]]}]}"#,
            r#""[0,4]" is not a cell of a 4x4 grid"#,
        ),
    ] {
        assert_eq!(message(text), expected);
    }
}

#[test]
fn plain_grids_are_not_recognised() {
    let blanks = ".".repeat(78);
    for text in [
        &format!(".A.{blanks}"),
        &format!("1<3{blanks}"),
        &format!(".Ab{blanks}"),
        r#"{"size":4,"grid":[[1,0,0,0]]}"#,
        "https://example.org/?q=sudoku",
        "12:1... ..1. .1.. ...1",
        "",
    ] {
        assert!(!recognises(text.as_bytes()), "{text}");
    }
}

#[test]
fn written_text_reads_back_as_the_same_puzzle_however_it_is_turned() {
    let six = |items| format!("# A comment\n.Shape~6x6\n{items}.");
    let custom = r#""nonconsecutive":true,"ratio":[{"cells":["R1C1","R1C2"],"value":3}]"#;
    for text in [
        six(".Cage~7~R1C1~R1C1~R2C2.Sum~0_=_2_-1~R1C1~R6C6.AllDifferent~R3C3~R4C4.DisjointSets"),
        six(".AntiKnight.AntiKing.AntiConsecutive.StrictKropki.WhiteDot~R1C1~R1C2.Windoku"),
        six(".Thermo~R1C1~R2C2.Arrow~R3C3~R3C4~R3C5.PillArrow~2~R5C1~R5C2~R6C3~R6C4~R6C5"),
        six(".X~R1C1~R1C2.StrictXV.GreaterThan~R2C2~R2C1.~R1C1_1_3~R2C2_4~R3C3_1~R3C3_2"),
        six(".LittleKiller~9~R1C3.Sum~8~R1C3~R2C2~R3C1.LittleKiller~20~R1C1.Quad~R5C5~1~1~2"),
        six(".Whisper~3~R1C1~R1C2.Renban~R2C1~R2C2.Palindrome~R3C1~R4C4.Between~R5C1~R5C2~R5C3"),
        six(".RegionSumLine~R1C3~R1C4~R1C5.Entropic~R2C1~R2C2.Modular~2~R3C1~R3C2"),
        six(".Sandwich~0~C2.Skyscraper~R2~2~3.XSum~C3~~9.NoBoxes"),
        ".Shape~4x4.NoBoxes.Jigsaw~AAABCABBCCDBCDDD.Diagonal~1.Cage~3~R1C1~R1C2".into(),
        ".Shape~4x4.NoBoxes.Jigsaw~AAABCCABCBDBCDDD.RegionSumLine~R1C2~R1C3~R1C4".into(),
        ".Shape~4x4.Jigsaw~AAABCABBCCDBCDDD".into(),
        ".Shape~16x16.~RgCa_16.Sandwich~9~Rb".into(),
        ".Shape~9x9".into(),
        fpuzzles(custom),
    ] {
        let original = puzzle(&text);
        for seed in 0..8 {
            let transform = Transform::random(original.shape(), &mut SeededRng::new(seed, 0));
            let image = transform.puzzle(&original);
            assert_eq!(puzzle(&to_iss(&image).unwrap()), image, "{text}");
        }
    }
}
