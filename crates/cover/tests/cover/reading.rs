//! Knuth's format, matrices, and telling them apart.

use std::collections::HashSet;

use sudex_cover::{BuildError, Fault, Format, Instance, LoadError};

pub(crate) fn read(text: impl AsRef<str>) -> String {
    Instance::read_any(text.as_ref()).unwrap().problem().to_string()
}

pub(crate) fn complaint(text: impl AsRef<str>) -> String {
    Instance::read_any(text.as_ref()).unwrap_err().to_string()
}

#[test]
fn knuths_format_reads_back_as_it_is_written() {
    let text = "a 2|b 0:3|a_name_of_any_length | x y\na x:crimson\nb y x:1\nb y x:1\n";
    assert_eq!(read(text), text);
}

#[test]
fn layout_does_not_matter() {
    let expected = "a b | x\na x\nb\n";
    assert_eq!(read("| note\n\n  a\tb |x  \n | a b\n a x\n\nb"), expected);
    assert_eq!(read("\u{feff}a 1:1|b | x\r\na x\r\nb\r\n"), expected);
    assert_eq!(read("a b | x\ra x\rb\r"), expected);
    assert_eq!(read("a #b |\n#b a\n"), "a #b\n#b a\n");
}

#[test]
fn faults_name_their_line_and_cause() {
    let cases = [
        ("", "line 1: there are no primary items"),
        ("| only a comment\n", "line 1: there are no primary items"),
        ("\"|x\",y\n1,0", "line 1: there are no primary items"),
        ("|\n\na b a", "line 3: item \"a\" is declared twice"),
        ("a | x | y", "line 1: the item line has a second `|`"),
        ("a | 2|x", "line 1: \"2|x\" is secondary"),
        ("0|a", "line 1: item \"a\" has bounds 0"),
        ("3:2|a", "line 1: item \"a\" has bounds 3:2"),
        ("-1|a", "line 1: \"-1|a\" has bad bounds"),
        ("a|b", "line 1: \"a|b\" has bad bounds"),
        ("99999999999|a", "line 1: \"99999999999|a\" has bad bounds"),
        ("2:a", "line 1: \"2:a\" is not a name"),
        ("a\na\n\nb", "line 4: unknown item \"b\""),
        ("a\na a", "line 2: item \"a\" occurs twice"),
        ("a\na:red", "line 2: item \"a\" is primary"),
        ("a\na \0", "line 2: the line has bytes that are not text"),
        ("a | x\na x:red|5", "line 2: \"red|5\" is not a name"),
        ("1 0 1\n0 1", "line 2: the row has 2 columns, not 3"),
        ("101\n0x1", "line 2: \"x\" is neither 0 nor 1"),
        ("a,b\n1,0\n\n1,2", "line 4: \"2\" is neither 0 nor 1"),
        ("1,0,1,2\n0,1,0,1", "line 1: \"2\" is neither 0 nor 1"),
    ];
    for (text, start) in cases {
        assert!(complaint(text).starts_with(start), "{} is not {start}", complaint(text));
    }
}

#[test]
fn dropped_options_keep_their_numbers() {
    let instance: Instance = "a | x\nx\na\n| note\nx:1\nx\na x\nx".parse().unwrap();
    let numbers: Vec<_> = instance.problem().options().map(|it| instance.number(it)).collect();
    assert_eq!(numbers, [2, 5]);
    assert_eq!(instance.dropped_lines().collect::<Vec<_>>(), [2, 5, 6, 8]);
    let matrix = Instance::read_any("10\n00\n01").unwrap();
    assert_eq!(matrix.dropped_lines().collect::<Vec<_>>(), [2]);
}

#[test]
fn matrices_are_recognised() {
    let texts = [
        "101\n010",
        "# note\n1 0 1\n0\t1\t0\n",
        "1,0,1\r\n0, 1, 0\r\n",
        "1;0;1\n0;1;0",
        "\"c1\",\"c2\",\"c3\"\n\"1\",\"0\",\"1\"\n0,1,0",
    ];
    for text in texts {
        assert_eq!(read(text), "c1 c2 c3\nc1 c3\nc2\n", "{text}");
    }
    assert_eq!(read("\"top, left\",2|b,|x,y\n1,1,0,1"), "top,_left 2|b | x y\ntop,_left b y\n");
    assert_eq!(read("0,1,2\n1,0,1"), "0 1 2\n0 2\n");
}

#[test]
fn names_that_look_like_a_matrix_stay_names() {
    for text in ["00 01 10 11\n00 01\n10 11\n", "0 1\n0\n1\n", "0,0 0,1\n0,0 0,1\n0,1\n"] {
        assert_eq!(read(text), text);
    }
    assert_eq!(complaint("00 01 10\n00 01\n10 11"), "line 3: unknown item \"11\"");
}

#[test]
fn text_that_is_valid_either_way_is_not_guessed_at() {
    let text = "1 0\n0 1\n";
    assert_eq!(
        Instance::read_any(text).unwrap_err().fault,
        Fault::Ambiguous(Format::Matrix, Format::Dlx)
    );
    let as_format = |format| Instance::read(text, format).unwrap().problem().to_string();
    assert_eq!(as_format(Format::Matrix), "c1 c2\nc1\nc2\n");
    assert_eq!(as_format(Format::Dlx), "1 0\n0 1\n");
}

#[test]
fn no_short_text_causes_a_panic_or_reads_back_differently() {
    let texts = |symbols: &'static [u8]| {
        let symbol = |code: usize, place| symbols[code / symbols.len().pow(place) % symbols.len()];
        (0..symbols.len().pow(5)).map(move |code| (0..5).map(|it| symbol(code, it)).collect())
    };
    for text in texts(b"01a:|,\" \n").chain(texts(b"1[];#\t\n")) {
        let text = String::from_utf8(text).unwrap();
        if let Ok(instance) = Instance::read_any(&text) {
            let again: Instance = instance.problem().to_string().parse().unwrap();
            assert_eq!(again.problem().to_string(), instance.problem().to_string());
        }
    }
}

#[test]
fn a_text_without_options_is_a_problem_only_if_said_to_be() {
    let sudoku =
        "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79";
    for text in ["| note\na b c\n", &format!("\n{sudoku}\n")] {
        let error = Instance::read_any(text).unwrap_err();
        assert_eq!((error.line, error.fault), (2, Fault::NoOptions));
        assert_eq!(text.parse::<Instance>().unwrap().problem().options().len(), 0);
    }
}

#[test]
fn every_character_that_knuth_takes_is_a_colour_or_a_name_of_its_own() {
    let symbols: Vec<_> =
        ('\u{1}'..='\u{ff}').filter(|c| !matches!(c, ' ' | '\t'..='\r')).collect();
    let options: String = symbols.iter().map(|symbol| format!("a x:{symbol}\n")).collect();
    let coloured = read(format!("a\x0b| x\n{options}"));
    assert_eq!(coloured.lines().collect::<HashSet<_>>().len(), 1 + symbols.len());

    let names = symbols.iter().filter(|symbol| !":|".contains(**symbol));
    let names: String = names.flat_map(|&symbol| [symbol, ' ']).collect();
    let named = read(format!("{names}\n{names}"));
    assert_eq!(named.split_whitespace().count(), 2 * (symbols.len() - 2));
    for text in [coloured, named] {
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'));
        assert_eq!(read(&text), text);
    }
}

#[test]
fn an_endless_stream_of_other_bytes_is_refused() {
    assert!(matches!(Instance::load(std::io::repeat(0), None), Err(LoadError::NotText)));
}

#[test]
fn comments_of_other_languages_are_comments_unless_they_hold_items() {
    let plain = "a b\na\nb\n";
    for text in [
        "// two seats\n//\na b\n// one each\na\nb",
        "####\n# a b\n####\na b\na\n#b alone\nb",
        "#seats\n2 2\n# items\na b\na\nb",
    ] {
        assert_eq!(read(text), plain, "{text}");
    }
    for text in ["#F #I a\n#F a\na\n#I\n", "# a\n# a\na\n", "#unused a\na\na\n", "a | #x\n#x:1 a\n"]
    {
        assert_eq!(read(text), text);
    }
    assert_eq!(complaint("#F a\n#F a\na\n#F b"), "line 4: unknown item \"b\"");
}

#[test]
fn a_size_above_the_items_must_be_right() {
    for size in ["2 3", "2", "3"] {
        assert_eq!(read(format!("{size}\na b\na\nb\na b")), "a b\na\nb\na b\n");
    }
    assert!(complaint("3 2\na b\na\nb\na b").contains("which has 2 items and 3 options"));
}

#[test]
fn or_librarys_format_ignores_line_breaks() {
    for text in [" 3 2\n7 2 1 3\n4 1 2\n", "3 2 \r\n7 2\r\n1 3 4 1\r\n2"] {
        assert_eq!(read(text), "1 2 3\n1 3 |7\n2 |4\n");
    }
    for (text, fault) in [
        ("3 2\n7 2 1 3\n4 1 5", "line 3: \"5\" should be an item, from 1 to 3"),
        ("3 3\n7 2 1 3\n4 1 2", "line 3: the text ends where an option's cost should be"),
        ("3 2\n7 2 1 3\n4 1 2\n5 1 2", "line 4: there is more than the 2 options"),
        ("3 2\n7 2 1 3\n4 2 2 2", "line 3: item \"2\" occurs twice"),
    ] {
        assert!(complaint(text).starts_with(fault), "{}", complaint(text));
    }
    let vast = Instance::read("500000000 1\n1 1 1", Format::OrLibrary).unwrap_err();
    assert!(matches!(vast.fault, Fault::BadNumber { .. }));
}

#[test]
fn sets_in_braces_or_under_labels_are_named() {
    for text in [
        "{1 2 3}\n{{2 3} {1} {3}}",
        "X = {a, b}\nS = {{a}, {b}}",
        "A: 1 4 7\nB: 2 4\nC: 3 5",
        "{\n  \"A\": [1, 4, 7],\n  \"B\": [2, 4]\n}",
    ] {
        assert_eq!(Instance::read_any(text).unwrap_err().fault, Fault::Sets, "{text}");
    }
    assert!(complaint("{{1, 0},\n{0, 2}}").contains("\"2\" is neither"));
}

#[test]
fn costs_add_up_and_an_option_without_one_is_free() {
    let text = "a b | x\na |7\nb x:| |5\na b |0\n";
    assert_eq!(read("a b | x\na |7\nb |2 x:| |3\na b\n"), text);
    assert_eq!(read(text), text);
}

#[test]
fn a_bad_cost_names_its_line() {
    let fault = |options: &str| {
        let error = format!("a b\n{options}").parse::<Instance>().unwrap_err();
        (error.line, error.fault)
    };
    for cost in ["|", "|-1", "|1.5", "|1e3", "|x", "|1|2", "|18446744073709551616"] {
        assert_eq!(fault(&format!("a\nb {cost}")), (3, Fault::BadCost(cost.into())));
    }
    let most = u64::MAX;
    assert_eq!(fault(&format!("a |{most} |1")), (2, BuildError::CostOverflow.into()));
    assert_eq!(fault(&format!("a |{most}\nb |0\nb |1")), (4, BuildError::CostOverflow.into()));
}
