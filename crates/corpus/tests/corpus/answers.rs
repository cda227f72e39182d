//! Files of answers.

use sudex_board::Shape;
use sudex_corpus::{Answers, Layout};

use crate::support::*;

/// Each answer's grid, or an empty string for a malformed one.
fn answers(text: &str, column: Option<&str>) -> Vec<String> {
    let suffix = if text.starts_with("id,") { ".csv" } else { ".txt" };
    let file = tempfile::NamedTempFile::with_suffix(suffix).unwrap();
    std::fs::write(&file, text).unwrap();
    let column = column.map(|column| column.parse().unwrap());
    let answers =
        Answers::open(&file, &Layout::for_shape(&Shape::CLASSIC), column.as_ref()).unwrap();
    answers
        .map(|answer| answer.unwrap().grid.map_or(String::new(), |grid| grid.to_string()))
        .collect()
}

#[test]
fn every_line_is_an_answer() {
    let (open, full) = (puzzle(0), solution(0));
    let text = format!(
        "# run 1\nmultiple\n\n{full}\n{}\n{open}\n{open} {full}\nIt is {full}\n",
        &full[1..]
    );
    assert_eq!(answers(&text, None), ["", "", &full, "", &open, &full, &full]);
    assert_eq!(answers("no idea\nnone\n", None), ["", ""]);
    assert_eq!(
        answers(&format!("Sorry, no idea\nSure, {full}\n{full}\n"), None),
        ["", &full, &full]
    );
}

#[test]
fn every_row_is_an_answer() {
    let (open, full, other) = (puzzle(0), solution(0), solution(1));
    let table =
        format!("puzzle,solution,prediction\n{open},{full},oops\n,,\n{open},{full},{other}\n");
    assert_eq!(answers(&table, None), ["", "", &other]);
    assert_eq!(answers(&table, Some("solution")), [&full, "", &full]);
    assert_eq!(answers(&format!("answer\n\n{full}\n"), None), ["", &full]);
    assert_eq!(answers(&format!("id,x\n1,oops\n2,{full}\n"), None), ["", &full]);
    assert_eq!(answers(&format!("1,oops\n2,{full}\n"), None), ["", &full]);
}

#[test]
fn every_json_record_and_drawing_is_an_answer() {
    let full = solution(0);
    assert_eq!(
        answers(&format!("{{\"answer\":null}}\n{{\"answer\":\"{full}\"}}\n{{\n"), None),
        ["", &full, ""]
    );
    assert_eq!(answers(&format!("{{\"solutions\":[\"?\",\n\"{full}\"]}}"), None), ["", &full]);
    assert_eq!(answers(&format!("multiple\n\n{}", drawn(&full, " ")), None), ["", &full]);
}
