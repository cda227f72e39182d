//! JSON, JSON Lines and XML.

use sudex_corpus::{Format, StoredSolution};

use crate::support::*;

#[test]
fn every_form_of_board_reads_alike() {
    let [a, b] = puzzles();
    let forms: [fn(&str) -> String; 7] = [
        |p| format!("\"{p}\""),
        nested,
        |p| nested(p).replace('0', "null"),
        |p| format!("[{}]", nested(p).replace(['[', ']'], "")),
        |p| format!("{:?}", cells(p)),
        |p| format!("{:?}", cells(p)).replace('.', ""),
        |p| format!("{:?}", drawn(p, "").lines().collect::<Vec<_>>()),
    ];
    for form in forms {
        let x = form(&a);
        let y = form(&b);
        let first = format!("{{\"id\":1,\"grid\":{x}}}");
        let second = format!("{{\"grid\":{y}}}");
        read(&x).holds(&[&a]);
        read(first.replace(',', ",\n")).holds(&[&a]);
        for (text, format) in [
            (format!("{x}\n{y}\n"), Format::Jsonl),
            (format!("{first}\r\n\r\n{second}"), Format::Jsonl),
            (format!("[{x},{y}]"), Format::Json),
            (format!("[{first},{second}]").replace(',', ",\n  "), Format::Json),
        ] {
            assert_eq!(read(text).holds(&[&a, &b]).layout().format(), format);
        }
    }
}

#[test]
fn records_are_found_inside_their_wrapping() {
    let [a, b] = puzzles();
    let x = solution(0);
    for text in [
        format!(r#"{{"name":"set","tags":["x"],"puzzles":["{a}","{b}"],"solutions":["{x}"]}}"#),
        format!(r#"{{"easy":[{{"p":"{a}"}}],"hard":[{{"p":"{b}"}}]}}"#),
        format!(r#"{{"monday":{{"p":"{a}"}},"tuesday":{{"p":"{b}"}}}}"#),
        format!(
            r#"{{"id":{{"0":1,"1":2}},"puzzle":{{"0":"{a}","1":"{b}"}},"solution":{{"0":"{x}"}}}}"#
        ),
        format!(r#"{{"rows":[{{"n":0,"row":{{"p":"{a}"}}}},{{"n":1,"row":{{"p":"{b}"}}}}]}}"#),
        format!("{{\n \"p\": \"{a}\"\n}}\n{{\n \"p\": \"{b}\"\n}}\n"),
        format!("```json\n[\n\"{a}\",\n\"{b}\",\n]\n```\n"),
    ] {
        read(text).holds(&[&a, &b]);
    }
}

#[test]
fn members_are_columns() {
    let a = puzzle(0);
    let x = solution(0);
    let file = read(format!(
        r#"{{"id":NaN,"note":"a\"\u00e9","data":{{"answer":"{x}","question":"{a}"}}}}"#
    ));
    assert_eq!(file.layout().columns(), ["id", "note", "data.answer", "data.question"]);
    assert_eq!(file.record(0).fields(), ["NaN", "a\"é", &x, &a]);
    assert_eq!(file.record(0).solution(), StoredSolution::Grid(x.parse().unwrap()));
}

#[test]
fn a_damaged_json_line_keeps_its_place() {
    let a = puzzle(0);
    let good = format!(r#"{{"puzzle":"{a}"}}"#);
    for (bad, cause) in [
        (r#"{"id":1,"#, "the JSON is cut short"),
        (r#"{"puzzle":"12"#, "the JSON is cut short"),
        (r#"{"id":1}"#, "the record has no \"puzzle\""),
        (r#"{"puzzle":null}"#, "the puzzle is missing"),
        ("not JSON", "the line is not one JSON value"),
    ] {
        read(format!("{bad}\n{good}\n{bad}\n{good}\n")).holds(&[
            &format!("1: {cause}"),
            &a,
            "3: ",
            &a,
        ]);
    }
    read(format!("{good}{good}\n")).holds(&[&a, &a]);
}

#[test]
fn a_damaged_element_keeps_its_place() {
    let a = puzzle(0);
    let uneven = nested(&a).replacen("], [", ", ", 1).replacen(", ", "], [", 1);
    let text = format!("[\n\"{}\",\nnull,\n{uneven},\n{}\n]", &a[1..], nested(&a));
    read(text).holds(&[
        "2: expected 81 cells, found 80",
        "3: the puzzle is missing",
        "4: the cells are in rows",
        &a,
    ]);
}

#[test]
fn a_truncated_document_gives_its_records_and_then_an_error() {
    let [a, b] = puzzles();
    read(format!("[\"{a}\",\n\"{b}\",\n")).holds(&[&a, &b, "file:3: the document is truncated"]);
    read(format!("[\"{a}\",\n\"{}", &b[..30])).holds(&[&a, "file:2: the JSON is cut short"]);
    read(format!("<opensudoku>\n<game data='{a}'/>\n<ga"))
        .holds(&[&a, "file:3: the document is truncated"]);
}

#[test]
fn a_document_may_be_longer_than_a_record() {
    let a = puzzle(0);
    let text = format!("{{\"all\":[{}]}}", vec![format!("{{\"p\":\"{a}\"}}"); 15_000].join(","));
    let file = File::split(text.as_bytes(), &options(|_| {}), usize::MAX, 1 << 16);
    assert_eq!(file.lines(), vec![a; 15_000]);
}

#[test]
fn opensudoku_games_are_records() {
    let [a, b] = puzzles().map(|puzzle| puzzle.replace('.', "0"));
    let text = format!(
        "<?xml version=\"1.0\"?>\n<opensudoku><name>A &amp; B</name>\n<!-- <game data='{b}'/> -->\n\
         <games><game note='a &lt; b > c' data='{a}' /><game data=\"12\"/>\n\
         <game\n data=\"{b}\"></game></games></opensudoku>"
    );
    let file = read(text).holds(&[&puzzle(0), "4: expected 81 cells, found 2", &puzzle(1)]);
    assert_eq!(file.layout().format(), Format::Xml);
    assert_eq!(file.record(0).fields(), ["a < b > c", &a]);
}

#[test]
fn a_puzzle_amid_text_in_the_first_object_does_not_make_it_a_line_file() {
    let [a, b] = puzzles();
    let prose = format!("{{\"puzzle\":\"see '{a}' here\"}}\n");
    let file = read(format!("{prose}{{\"puzzle\":\"{b}\"}}\n"));
    assert_eq!(file.layout().columns(), ["puzzle"]);
    assert_eq!(file.puzzles(), [a.parse().ok(), b.parse().ok()]);
    read(prose.repeat(2)).holds(&[&a, &a]);
}
