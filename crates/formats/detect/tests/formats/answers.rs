//! Files of answers.

use sudex_board::Shape;
use sudex_corpus::{Hint, Layout, ReadError};
use sudex_detect::{AnswerOptions, AnswerReader};

use crate::support::*;

/// Each answer's grid, or an empty string for a malformed one.
fn answers(text: &str, column: Option<&str>) -> Vec<String> {
    let suffix = if text.starts_with("id,") { ".csv" } else { ".txt" };
    let file = tempfile::NamedTempFile::with_suffix(suffix).unwrap();
    std::fs::write(&file, text).unwrap();
    let mut options = AnswerOptions::default();
    options.column = column.map(|column| column.parse().unwrap());
    let answers = AnswerReader::open(&file, &Layout::for_shape(&Shape::CLASSIC), &options).unwrap();
    answers
        .map(|answer| answer.unwrap().grid.map_or(String::new(), |grid| grid.to_string()))
        .collect()
}

#[test]
fn every_line_is_an_answer() {
    let open = puzzle(0);
    let full = solution(0);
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
    let open = puzzle(0);
    let full = solution(0);
    let other = solution(1);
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
    let numbered = drawn(&full, " ").lines().map(|row| format!("1. {row}\\n")).collect::<String>();
    assert_eq!(answers(&format!("{{\"answer\":\"{numbered}\"}}\n"), None), [full.as_str()]);
    assert_eq!(answers(&format!("multiple\n\n{}", drawn(&full, " ")), None), ["", &full]);
}

fn open(text: &str, dataset: &str, options: &AnswerOptions) -> Result<AnswerReader, ReadError> {
    AnswerReader::new(
        "answers",
        std::io::Cursor::new(text.to_owned()),
        read(dataset).layout(),
        options,
    )
}

#[test]
fn marks_tags_and_headers_shift_nothing() {
    let x = solution(0);
    let y = solution(1);
    assert_eq!(answers(&format!("#### {x}\n#N/A\n<answer>{y}</answer>\n"), None), [&x, "", &y]);
    assert_eq!(answers(&format!("prediction,model\n#N/A,m\n# no,m\n{x},m\n"), None), ["", "", &x]);
    assert_eq!(answers("prediction\nno idea\nsorry\n", None), ["", ""]);
    let header = (0..81).map(|cell| cell.to_string()).collect::<Vec<_>>().join(",");
    let cells = drawn(&x, ",").trim().replace('\n', ",");
    assert_eq!(answers(&format!("{header}\n{cells}\n"), None), [x.as_str()]);
    assert_eq!(answers(&format!(",{header}\n0,{cells}\n"), None), [x.as_str()]);
}

#[test]
fn the_datasets_own_solutions_are_scored_only_by_name() {
    let a = puzzle(0);
    let x = solution(0);
    let y = solution(1);
    let dataset = format!("id,puzzle,solution\n1,{a},{x}\n");
    let column = |text: String, dataset: &str| match open(&text, dataset, &AnswerOptions::default())
    {
        Ok(answers) => Ok(answers.column().unwrap().to_owned()),
        Err(error) => Err(error.hint().copied()),
    };
    let unclear = Err(Some(Hint::AnswersColumn));
    assert_eq!(column(dataset.clone(), &dataset), unclear);
    assert_eq!(column(format!("puzzle,solution,llm\n{a},{x},{y}\n"), &a), unclear);
    assert_eq!(column(format!("id,target\n1,{x}\n"), &a), unclear);
    assert_eq!(column(format!("pred_a,pred_b\n{x},{y}\n"), &a), unclear);
    assert_eq!(
        column(format!("puzzle,solution,llm\n{a},{x},no\n{a},{x},{y}\n"), &dataset),
        Ok("llm".into())
    );
    assert_eq!(
        column(format!("solution,response,response_time\n{x},no,3\n"), &dataset),
        Ok("response".into())
    );
    assert_eq!(column(format!("id,solution\n1,{y}\n"), &dataset), Ok("solution".into()));

    let mut named = AnswerOptions::default();
    (named.column, named.id) = ("solution".parse().ok(), "id".parse().ok());
    let answer = open(&dataset, &dataset, &named).unwrap().next().unwrap().unwrap();
    assert_eq!((answer.key.as_deref(), answer.grid), (Some("1"), x.parse().ok()));
}

#[test]
fn a_line_that_may_or_may_not_be_an_answer_is_settled_by_the_count() {
    let a = puzzle(0);
    let x = solution(0);
    let check = |first: &str, puzzles| {
        let mut answers = open(&format!("{first}\n{x}\n"), &a, &AnswerOptions::default()).unwrap();
        answers.by_ref().for_each(drop);
        answers.check_count(puzzles).map_err(|error| error.line())
    };
    assert_eq!([check("# run 1", 1), check("# I cannot", 2)], [Ok(()), Err(Some(1))]);
    assert_eq!([check("I cannot", 2), check("My answers", 1)], [Ok(()), Err(Some(1))]);
}
