//! What a record is in a JSON document, and puzzles amid other text.

use serde_json::json;

use crate::support::*;

fn dataset<const N: usize>() -> ([String; N], [String; N]) {
    (puzzles(), std::array::from_fn(|seed| solution(seed as u64)))
}

/// Pretty or not, and with its boards as strings or as arrays, a document gives these records.
#[track_caller]
fn assert_reads(document: &str, puzzles: &[String], solutions: &[String]) {
    let as_arrays =
        |text: String, grid: &String| text.replace(&format!("\"{grid}\""), &nested(grid));
    let with_arrays = puzzles.iter().chain(solutions).fold(document.to_owned(), as_arrays);
    for text in [document.to_owned(), with_arrays.replace(",\"", ",\n \""), with_arrays] {
        read(text).pairs(puzzles, solutions);
    }
}

#[test]
fn every_orientation_of_pandas_keeps_its_solutions() {
    let (puzzles @ [a, b], solutions @ [x, y]) = &dataset();
    let rows = format!(r#"[[7,"{a}","{x}"],[8,"{b}","{y}"]]"#);
    let first = format!(r#"{{"id":7,"p":"{a}","s":"{x}"}}"#);
    let second = format!(r#"{{"id":8,"p":"{b}","s":"{y}"}}"#);
    let columns = |i, j| {
        format!(
            r#"{{"id":{{"{i}":7,"{j}":8}},"p":{{"{i}":"{a}","{j}":"{b}"}},"s":{{"{i}":"{x}","{j}":"{y}"}}}}"#
        )
    };
    for document in [
        columns("0", "1"),
        columns("9", "4"),
        columns("monday", "tuesday"),
        format!(r#"{{"data":{}}}"#, columns("0", "1")),
        format!(r#"{{"0":{first},"1":{second}}}"#),
        format!(r#"{{"monday":{first},"tuesday":{second}}}"#),
        format!(r#"{{"0":{{"0":"{a}","1":"{x}"}},"1":{{"0":"{b}","1":"{y}"}}}}"#),
        format!(r#"{{"columns":["id","p","s"],"index":[0,1],"data":{rows}}}"#),
        format!(r#"{{"schema":{{"fields":[{{"name":"p"}}]}},"data":[{first},{second}]}}"#),
        format!(r#"{{"solutions":["{x}","{y}"],"size":9,"puzzles":["{a}","{b}"]}}"#),
        format!(r#"[["solution","puzzle"],["{x}","{a}"],["{y}","{b}"]]"#),
        rows,
    ] {
        assert_reads(&document, puzzles, solutions);
    }
    read(format!("[\"{a}\",\"{x}\"]\n[\"{b}\",\"{y}\"]\n")).pairs(puzzles, solutions);
    read(format!(r#"{{"{a}":"{x}","{b}":"{y}"}}"#)).pairs(puzzles, solutions);
    read(format!(r#"{{"m":["{a}","{x}"],"n":["{b}","{y}"]}}"#)).pairs(puzzles, solutions);
    let file = read(columns("monday", "tuesday"));
    assert_eq!(file.layout().columns(), ["index", "id", "p", "s"]);
    assert_eq!(file.record(1).fields(), ["tuesday", "8", b, y]);
}

#[test]
fn columns_may_be_longer_than_a_record() {
    let ([a], [x]) = dataset();
    let column = |value: &str| {
        (0..9000).map(|row| format!("\"{row}\":\"{value}\"")).collect::<Vec<_>>().join(",")
    };
    let text = format!(
        r#"{{"note":{{{}}},"p":{{{}}},"s":{{{}}}}}"#,
        column(&"z".repeat(120)),
        column(&a),
        column(&x)
    );
    File::split(text.as_bytes(), &options(|_| {}), usize::MAX, 1 << 16)
        .pairs(&vec![a; 9000], &vec![x; 9000]);
}

#[test]
fn solutions_that_cannot_be_paired_are_neither_solved_nor_dropped_in_silence() {
    let ([a, b], [x, y]) = dataset();
    let skipped = "file:1: a grid is skipped";
    read(format!(r#"{{"puzzles":["{a}","{b}"],"solutions":["{x}"]}}"#))
        .holds(&[&a, &b])
        .warns(&[skipped]);
    read(format!(r#"[["{a}","{b}"],["{x}","{y}"]]"#)).holds(&[&a, &b]).warns(&[skipped]);
    read(format!(r#"{{"p":{{"0":"{a}","1":"{b}"}},"s":{{"1":"{y}","0":"{x}"}}}}"#))
        .fails("the keys of \"s\" are not those of \"p\"");
}

#[test]
fn metadata_is_no_record() {
    let [a, b, example] = puzzles();
    let records = format!("{{\"p\":\"{a}\"}}\n{{\"p\":\"{b}\"}}");
    let list = records.replace('\n', ",");
    let metadata = r#"{"created":"2024-03-12 10:41:23","seed":12345678901234567890123}"#;
    for text in [
        format!(r#"{{"seed":12345678901234567890123,"meta":{metadata},"items":[{list}]}}"#),
        format!("{metadata}\n{records}\n"),
        format!("[{metadata},{list}]"),
    ] {
        read(text).holds(&[&a, &b]).warns(&[]);
    }
    read(format!(r#"{{"example":"{example}","items":[{list}]}}"#))
        .holds(&[&a, &b])
        .warns(&["file:1: a grid is skipped"]);
    read(format!(r#"{{"x":{{"p":"12"}},"y":{{"p":"{a}"}}}}"#)).holds(&["1: expected 81", &a]);
}

#[test]
fn a_conversation_is_one_record_whose_reply_is_its_solution() {
    let ([a, b, example], [x, y, solved]) = dataset();
    let ask = |puzzle| format!("Fill in this grid.\n\n{}", drawn(puzzle, " "));
    let turns = |puzzle, reply: &str| json!([{"role": "user", "content": ask(puzzle)}, {"role": "assistant", "content": reply}]);
    let forms = |puzzle, reply: &String| {
        [
            json!({"messages": turns(puzzle, &drawn(reply, " "))}),
            json!({"body": {"messages": turns(puzzle, reply)}, "id": 1}),
            json!({"conversations": [{"from": "human", "value": puzzle}, {"from": "gpt", "value": reply}]}),
            json!({"input": [{"role": "user", "content": [{"type": "text", "text": ask(puzzle)}]}], "ideal": reply}),
            json!({"prompt": [{"role": "user", "content": ask(puzzle)}], "reward": {"ground_truth": reply}}),
            json!([
                turns(&example, &solved)[0],
                turns(&example, &solved)[1],
                turns(puzzle, reply)[0],
                turns(puzzle, reply)[1]
            ]),
            json!({"question": ask(puzzle), "answer": format!("<think>{solved}</think><answer>{reply}</answer>")}),
            json!({"text": format!("{}\nSolution:\n{}", ask(puzzle), drawn(reply, ","))}),
        ]
    };
    for (first, second) in forms(&a, &x).into_iter().zip(forms(&b, &y)) {
        for text in [format!("{first}\n{second}\n"), format!("{:#}", json!([first, second]))] {
            read(text).pairs(&[a.clone(), b.clone()], &[x.clone(), y.clone()]);
        }
    }
}

#[test]
fn a_puzzle_is_found_in_a_prompt_however_it_is_drawn() {
    let ([a, b], [_, y]) = dataset();
    let labelled = |label: fn(usize) -> String| -> String {
        drawn(&a, " ")
            .lines()
            .zip(1..)
            .map(|(row, number)| format!("{}{row}\n", label(number)))
            .collect()
    };
    let table: String = cells(&a)
        .iter()
        .map(|row| format!("| {} |\n", row.join(" | ").replace('.', " ")))
        .collect();
    for picture in [
        a.clone(),
        format!("`{a}`."),
        nested(&a),
        nested(&a).replace("], ", "],\n "),
        format!("```\n{}```", drawn(&a, "").replace('.', "_")),
        format!("Use 1, 2, 3, 4, 5, 6, 7, 8, 9 once each.\n{}", drawn(&a, " ").replace('.', "X")),
        labelled(|number| format!("Row {number}: ")),
        format!("    1 2 3 4 5 6 7 8 9\n{}", labelled(|number| format!("{number} | "))),
        table,
        format!("{}\ngives\n{}\nNow:\n{}", drawn(&b, " "), drawn(&y, " "), drawn(&a, " ")),
    ] {
        let prompt =
            format!("Solve this 9x9 Sudoku (digits 1-9):\n{picture}\nReply with 81 digits.");
        read(json!({"id": 1, "prompt": prompt}).to_string()).holds(&[&a]);
        read(format!("id,question\n1,\"{prompt}\"\n")).holds(&[&a]).warns(&[]);
    }
    read(json!({"prompt": format!("Solve {a} or {b}")}).to_string())
        .holds(&["1: the text holds 2 different puzzles"]);
}
