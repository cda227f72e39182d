//! The output formats of text.

use std::sync::Arc;

use sudex_board::{Puzzle, Shape, Variant};
use sudex_corpus::{AddedColumn, ColumnKind, Layout, OutputFormat, Value, WriteOptions, Writer};

use crate::rows::written_with;
use crate::support::*;

/// A file's records written whole, with a `status` added.
pub(crate) fn rewritten(file: &File, format: OutputFormat, options: &WriteOptions) -> String {
    let added = [AddedColumn::new("status", ColumnKind::Text)];
    let out = written_with(format, options, file.layout(), &added, |rows| {
        file.records.iter().for_each(|record| rows.record(&record.view(), &[Value::Text("ok")]));
    });
    String::from_utf8(out).unwrap()
}

fn as_format(text: &str, format: OutputFormat) -> String {
    rewritten(&read(text), format, &WriteOptions::default())
}

#[test]
fn csv_never_holds_a_live_formula_unless_asked() {
    let dashes = format!("-{}", &puzzle(0).replace('.', "-")[1..]);
    for (text, written) in [
        ("=1+1", "'=1+1"),
        (" @SUM(A1)", "' @SUM(A1)"),
        ("-2+3", "'-2+3"),
        ("'=escaped", "'=escaped"),
        ("''=twice", "''=twice"),
        ("'-5", "'-5"),
        ("\tx", "\"'\tx\""),
        ("a;=1", "\"a;=1\""),
        ("-2.5e3", "-2.5e3"),
        ("+7", "+7"),
        ("'tis", "'tis"),
    ] {
        let csv = as_format(&format!("puzzle,=name\n{dashes},{text}\n"), OutputFormat::Csv);
        assert_eq!(csv, format!("puzzle,'=name,status\n{dashes},{written},ok\n"));
    }
    let mut raw = WriteOptions::default();
    raw.escape_formulas = false;
    assert!(rewritten(&read(format!("{dashes},=1\n")), OutputFormat::Csv, &raw).contains(",=1,"));
}

#[test]
fn json_keeps_its_types_and_table_fields_stay_strings() {
    let a = puzzle(0).replace('.', "0");
    let text =
        format!("[{{\"n\": 1.50,\n\"tags\": [1,\n \"x\"], \"status\": NaN, \"p\": \"{a}\"}}]");
    let expected =
        format!(r#"{{"n":1.50,"tags":[1,"x"],"status":null,"p":"{a}","sudex_status":"ok"}}"#);
    assert_eq!(as_format(&text, OutputFormat::Jsonl), expected + "\n");
    let expected = format!(r#"{{"n":"007","p":"{a}","x":"\u001b\u009b\\","status":"ok"}}"#);
    assert_eq!(
        as_format(&format!("n,p,x\n007,{a},\x1b\u{9b}\\"), OutputFormat::Jsonl),
        expected + "\n"
    );
}

#[test]
fn what_only_a_later_record_holds_is_kept() {
    let a = puzzle(0);
    let last_line =
        |text: String, format| as_format(&text, format).lines().last().unwrap().to_owned();
    let json = format!("{{\"p\":\"{a}\"}}\n{{\"status\":1,\"p\":\"{a}\"}}");
    assert_eq!(last_line(json.clone(), OutputFormat::Csv), format!(r#"{a},"{{""status"":1}}",ok"#));
    assert_eq!(
        last_line(json, OutputFormat::Jsonl),
        format!(r#"{{"p":"{a}","status":1,"sudex_status":"ok"}}"#)
    );
    assert_eq!(last_line(format!("{a}\n7 {a} hard"), OutputFormat::Csv), format!("{a},7 hard,ok"));
    assert_eq!(
        last_line(format!("{a}\n7\t{a} \x07"), OutputFormat::Line),
        format!("7\t{a} \\u{{7}}")
    );
    assert_eq!(
        last_line(format!("{a},x\n{a},x,y,z"), OutputFormat::Csv),
        format!("{a},x,\"y,z\",ok")
    );
    assert_eq!(
        last_line(format!("p,n\n{a},x\n{a},x,y"), OutputFormat::Csv),
        format!("{a},\"x,y\",ok")
    );
    assert_eq!(last_line(format!("p,n,m\n{a},x,y\n{a}"), OutputFormat::Csv), format!("{a},,,ok"));
}

#[test]
fn another_file_goes_under_the_same_csv_header_or_is_refused() {
    let open = puzzle(0);
    let full = solution(0);
    let first = read(format!("id,puzzle,solution\n1,{open},{full}\n"));
    let mut writer = Writer::new(Vec::new(), OutputFormat::Csv, &WriteOptions::default());
    writer.encoder(first.layout(), &[]).unwrap();

    let refusal = writer.encoder(read(format!("puzzle,rating\n{open},3\n")).layout(), &[]);
    assert!(refusal.unwrap_err().to_string().contains("no column \"rating\""));

    let second = read(format!("answer,question\n{full},{open}\n"));
    let mut rows = writer.encoder(second.layout(), &[]).unwrap().rows(1);
    rows.record(&second.record(0), &[]);
    writer.write(rows).unwrap();
    assert_eq!(
        writer.finish().unwrap(),
        format!("id,puzzle,solution\n,{open},{full}\n").as_bytes()
    );
}

#[test]
fn an_escaped_formula_reads_back_as_it_was() {
    let a = puzzle(0);
    let json = ["-a7", "'=x", "''@y", "'tis", "'-5", "-5"]
        .map(|id| format!("{{\"id\":{id:?},\"puzzle\":\"{a}\"}}\n"));
    let before = read(json.concat());
    let after = read(rewritten(&before, OutputFormat::Csv, &WriteOptions::default()));
    for row in 0..json.len() {
        assert_eq!(after.record(row).field(0), before.record(row).field(0));
    }
}

#[test]
fn csv_for_a_terminal_has_no_control_characters() {
    let a = puzzle(0);
    let mut options = WriteOptions::default();
    options.for_terminal = true;
    let file = read(format!("puzzle,\x1b[2J\n{a},red\x1b[31m\n"));
    let expected = format!("puzzle,\\u{{1b}}[2J,status\n{a},red\\u{{1b}}[31m,ok\n");
    assert_eq!(rewritten(&file, OutputFormat::Csv, &options), expected);
}

#[test]
fn inner_objects_stay_where_they_were() {
    let a = puzzle(0);
    let members = format!(r#""status":{{"puzzle":"{a}","deep":{{"x":1,"none":{{}}}}}},"a.b":2"#);
    let later = format!(r#""new":{{"y":[1]}},"status":{{"puzzle":"{a}"}}"#);
    assert_eq!(
        as_format(&format!("{{{members}}}\n{{{later}}}\n"), OutputFormat::Jsonl),
        format!("{{{members},\"sudex_status\":\"ok\"}}\n{{{later},\"sudex_status\":\"ok\"}}\n")
    );
}

#[test]
fn what_only_python_writes_becomes_json() {
    let a = puzzle(0);
    let text = format!(r#"{{"p":"{a}","s":"a\nb\ud83d","m":{{"NaN":[NaN,-Infinity]}}}}"#);
    let out: serde_json::Value =
        serde_json::from_str(&as_format(&text, OutputFormat::Jsonl)).unwrap();
    assert!(out["s"].as_str().unwrap().starts_with("a\nb\u{fffd}"));
    assert_eq!(out["m"], serde_json::json!({"NaN": [null, "-Infinity"]}));
}

#[test]
fn a_grid_is_framed_and_its_givens_can_stand_out() {
    let picture = "+-----+-----+\n| 1 . | . . |\n| . . | . . |\n+-----+-----+\n\
                   | . . | . . |\n| . . | . 2 |\n+-----+-----+\n\n";
    let file = read("1..............2");
    assert_eq!(rewritten(&file, OutputFormat::Grid, &WriteOptions::default()), picture);

    let mut coloured = WriteOptions::default();
    coloured.colour = true;
    let out = written_with(OutputFormat::Grid, &coloured, file.layout(), &[], |rows| {
        rows.answer(&file.record(0), Value::Grid(&"1234342121434312".parse().unwrap()), &[]);
    });
    assert!(String::from_utf8(out).unwrap().contains("| \x1b[1;36m1\x1b[0m 2 | 3 4 |"));
}

#[test]
fn puzzles_of_every_kind_read_back_from_every_format() {
    let jigsaw = Shape::jigsaw(b"AAABACBBCCDBCDDD").unwrap();
    let marks = read(format!("1.3......{}", "123456789".repeat(80))).puzzles().remove(0).unwrap();
    let kinds = [6, 9, 16, 25].map(|size| sized(size, 0).parse().unwrap());
    let jigsaw = Puzzle::new(jigsaw, "1..4..2..3......".parse().unwrap()).unwrap();
    for puzzle in kinds.into_iter().chain([marks, jigsaw]) {
        let layout = Arc::new(Layout::for_shape(puzzle.shape()));
        let variant: Variant = puzzle.shape().variant();
        for &format in OutputFormat::WRITABLE.iter().filter(|format| !format.is_binary()) {
            let added = [AddedColumn::new("n", ColumnKind::Number)];
            let out = written_with(format, &WriteOptions::default(), &layout, &added, |rows| {
                (1..=2).for_each(|number| rows.puzzle(&puzzle, &[Value::Number(number)]));
            });
            let file = read_with(out, &options(|options| options.variant = variant));
            assert_eq!(file.puzzles(), [Some(puzzle.clone()), Some(puzzle.clone())], "{format}");
            if format.is_structured() {
                assert_eq!(file.layout().format().name(), format.name(), "{}", puzzle.shape());
            }
        }
    }
}
