//! One matrix as many programs write it, and the slips that must not pass.

use sudex_cover::{Format, Instance};

use crate::reading::{complaint, read};

/// The rows 101, 010 and 110, under these names.
fn expected([a, b, c]: [&str; 3]) -> String {
    format!("{a} {b} {c}\n{a} {c}\n{b}\n{a} {b}\n")
}

fn assert_all_read(names: [&str; 3], texts: &[&str]) {
    for text in texts {
        assert_eq!(Instance::read_any(text).map(drop), Ok(()), "{text}");
        assert_eq!(read(text), expected(names), "{text}");
    }
}

const UNNAMED: [&str; 3] = ["c1", "c2", "c3"];

#[test]
fn brackets() {
    let texts = [
        "[[1,0,1],[0,1,0],[1,1,0]]",
        "[\n  [\n    1,\n    0,\n    1\n  ],\n  [0, 1, 0],\n  [1, 1, 0]\n]\n",
        "[[true,false,true],[false,true,false],[true,true,false]]",
        "[1,0,1]\n[0,1,0]\n[1,1,0]\n",
        "[[1. 0.\n  1.]\n [0. 1.\n  0.]\n [1. 1.\n  0.]]",
        "array([[1, 0, 1],\n       [0, 1, 0],\n       [1, 1, 0]], dtype=int8)",
        "rows = np.array([  # A B C\n  (1, 0, 1),  # first\n  (0, 1, 0),\n  (1, 1, 0),\n])",
        "int m[3][3] = {{1, 0, 1}, // first\n{0, 1, 0}, {1, 1, 0}};",
        "A = [1 0 1; 0 1 0\n     1 1 0];",
    ];
    assert_all_read(UNNAMED, &texts);
    for text in texts {
        let instance = Instance::read(text, Format::Matrix).unwrap();
        assert_eq!(instance.problem().to_string(), expected(UNNAMED));
    }
    assert_all_read(["a", "b", "c"], &[r#"[["a","b","c"],[1,0,1],[0,1,0],[1,1,0]]"#]);
}

#[test]
fn a_size_above_the_rows() {
    assert_all_read(
        UNNAMED,
        &["3\n1 0 1\n0 1 0\n1 1 0", "3 3\n101\n010\n110", "3,3\n1,0,1\n0,1,0\n1,1,0"],
    );
    for size in ["2", "3", "3 2", "3\t2"] {
        assert_eq!(read(format!("{size}\n1 0\n0 1\n1 1")), "c1 c2\nc1\nc2\nc1 c2\n", "{size}");
    }
    assert_eq!(read("10\n0000000001").lines().last(), Some("c10"));
}

#[test]
fn headers_and_labels() {
    let named = [
        ",a,b,c\n0,1,0,1\n1,0,1,0\n2,1,1,0\n",
        ",a,b,c\n7,True,False,True\n1,False,True,False\n1,True,True,False\n",
        "Unnamed: 0,a,b,c\n5,1.0,0.0,1.0\n1,0.0,1.0,0.0\n0,1.0,1.0,0.0\n",
        "name,a,b,c\n\"11 C, 98 m\",1,0,1\nthe second of the three,0,1,0\nthird,1,1,0\n",
        "id,a,b,c\n1,1,0,1\n2,0,1,0\n3,1,1,0\n",
        "option;a;b;c\nx;1,0;0,0;1,0\ny;0;1;0\nz;1;1;0\n",
        "a\tb\tc\r\n1\t0\t1\r\n0\t1\t0\r\n1\t1\t0\r\n",
        "\ta\tb\tc\nrow 1\t1\t0\t1\nrow 2\t0\t1\t0\nrow 3\t1\t1\t0\n",
        "   a  b  c\n0  1  0  1\n1  0  1  0\n2  1  1  0\n",
        "\"a\" \"b\" \"c\"\n\"1\" 1 0 1\n\"2\" 0 1 0\n\"3\" 1 1 0\n",
        ",,,,\n,a,b,c,\n,1,0,1,\n,,,,\n,0,1,0,\n,1,1,0,\n",
    ];
    assert_all_read(["a", "b", "c"], &named);
    assert_all_read(
        ["0", "1", "2"],
        &[",0,1,2\n0,1,0,1\n1,0,1,0\n2,1,1,0", "0\t1\t2\n1\t0\t1\n0\t1\t0\n1\t1\t0"],
    );
    assert_all_read(UNNAMED, &["0,1,0,1\n1,0,1,0\n2,1,1,0", "A: 1 0 1\nB: 0 1 0\nC: 1 1 0"]);
    assert_eq!(read(",0,1\n0,1,0\n1,0,1"), "0 1\n0\n1\n");
}

#[test]
fn comments_padding_and_floats() {
    let texts = [
        "#note\n# 1,1,1\n#1,1,1\n1,0,1\n####\n0,1,0\n1,1,0\n#version 1",
        "// note\n1E+00,0E+00,1\n0,1,0\n1,1,0",
        "\t1 0 1\n\t0 1 0\n\t1 1 0",
        "1\t\t0\t\t1\t\n0\t\t1\t\t0\t\n1\t\t1\t\t0\t",
        "1.000e+00 0.000e+00 1.000e+00\n0.0 1.0 0.0\n1 1 0",
    ];
    assert_all_read(UNNAMED, &texts);
}

#[test]
fn no_row_is_dropped_or_shifted() {
    let cases = [
        ("a,b,c\n1,0,0\n#REF!,1,1\n0,1,1", "line 3: \"#REF!\" is neither"),
        ("#REF!,1,0\n0,1,1", "line 1: \"#REF!\" is neither"),
        ("a,b\n#DIV/0!,1\n#NAME?,0", "line 2: \"#DIV/0!\" is neither"),
        ("1 0 0\n#N/A #N/A #N/A", "line 2: \"#N/A\" is neither"),
        ("1;0;0\n#NV;1;1", "line 2: \"#NV\" is neither"),
        ("1,O,0\n0,1,1", "line 1: \"O\" is neither"),
        ("1,0,2\n0,1,1", "line 1: \"2\" is neither"),
        ("cost,a,b\n5,1,0\n7,0,1", "line 2: \"5\" is neither"),
        ("1\t\t1\n\t1\t1\n1\t1\t", "line 1: \"\" is neither"),
        ("a,b\n1,0,1\n0,1,1", "line 2: the row has 3 columns, not 2"),
        ("1,0\n\"0,1\n1,1", "line 2: \",\" is neither"),
        ("4 3\n1 0 1\n0 1 0", "line 1: this line is not the size of the matrix, which has 2 rows"),
        ("3 2\n1 0 1\n0 1 0", "line 1: this line is not the size of the matrix, which has 2 rows"),
        ("[[1,0],\n[0,1]", "line 1: the bracket '[' has no partner"),
        ("[[1,0],\n[0,1)]", "line 2: the bracket ')' has no partner"),
        ("[[1,0],\nnull,[0,1]]", "line 2: \"null\" is outside the rows"),
        ("[[1 0]\n ...\n [0 1]]", "line 2: \"...\" is outside the rows"),
        ("[[1,0]]\n[[0,1]]", "line 2: \"[\" is outside the rows"),
        ("[[1,0],\n[[0,1]]]", "line 2: \"0\" is outside the rows"),
        ("My matrix,,\n,,\na,b,c\n1,0,1", "line 2: a matrix seems to start on line 4"),
        ("sep=;\na;b\n1;0", "line 2: a matrix seems to start on line 3"),
        ("[[0,1],\n[2]]", "line 2: \"2\" is neither"),
    ];
    for (text, start) in cases {
        assert!(Instance::read_any(text).is_err(), "{text}");
        assert!(complaint(text).starts_with(start), "{text}: {}", complaint(text));
    }
}

#[test]
fn names_in_brackets_stay_names() {
    for text in ["(0,0) (0,1)\n(0,0) (0,1)\n(0,1)\n", "x[0] x[1]\nx[0]\nx[1]\n", "1 2\n1\n1\n"] {
        assert_eq!(read(text), text);
    }
}
