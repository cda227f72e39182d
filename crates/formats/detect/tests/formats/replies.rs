//! The answers in language models' replies.

use sudex_board::Shape;
use sudex_corpus::Layout;

use crate::support::*;

fn answer(reply: &str) -> Option<String> {
    Layout::for_shape(&Shape::CLASSIC).answer(reply).map(|grid| grid.to_string())
}

/// A line for each row, made of its number and its cells with a gap between them.
fn rows(grid: &str, gap: &str, line: impl Fn(usize, String) -> String) -> String {
    let cells: Vec<_> = grid.chars().map(String::from).collect();
    let lines: Vec<_> =
        (1..).zip(cells.chunks(9)).map(|(at, row)| line(at, row.join(gap))).collect();
    lines.join("\n")
}

#[test]
fn markup_hides_no_answer() {
    let x = solution(0);
    let digits: Vec<_> = x.bytes().map(|byte| byte - b'0').collect();
    let lists: Vec<_> = digits.chunks(9).collect();
    let table = rows(&x, " | ", |_, row| format!("| {row} |"));
    let latex = rows(&x, " & ", |_, row| format!(r"{row} \\ \hline"));
    for reply in [
        format!("It is **{x}**"),
        format!("```python\n{}\n```", nested(&x)),
        format!("$$\\begin{{array}}{{|ccc|ccc|ccc|}}\n\\hline\n{latex}\n\\end{{array}}$$"),
        format!("\\[\\boxed{{\\begin{{pmatrix}}{}\\end{{pmatrix}}}}\\]", latex.replace('\n', " ")),
        rows(&x, r"} & \mathbf{", |_, row| format!(r"\mathbf{{{row}}} \\")),
        format!("Here:\n{{\"grid\": {lists:#?}}}"),
        format!("Here:\n{digits:#?}"),
        format!("{}|\n{}|\n{table}", "|  ".repeat(9), "|:-:".repeat(9)),
        rows(&x, "** | **", |_, row| format!("| **{row}** |")),
        rows(&x, "</td>\n<td>", |_, row| format!("<tr>\n<td>{row}</td>\n</tr>")),
        rows(&x, " ", |at, row| format!("{at}. {row}")),
        rows(&x, "", |at, row| format!("{at}) {row}")),
        rows(&x, ", ", |at, row| format!("**Row {at}:** {row}")),
        rows(&x, " ", |_, row| format!("- {row}")),
    ] {
        assert_eq!(answer(&reply), Some(x.clone()), "{reply}");
    }
}

#[test]
fn the_final_answer_outranks_drafts_and_checks() {
    let open = puzzle(0);
    let x = solution(0);
    let draft = solution(1);
    let columns = rows(&draft, ", ", |at, row| format!("Column {at}: {row}"));
    let message = format!(r#"{{"role":"assistant","content":"{x}","reasoning":"{draft}"}}"#);
    for reply in [
        format!("First {draft}, but no: {x}."),
        format!("<think>{draft}</think>It is {x}"),
        format!("<ANSWER>\n{}</ANSWER> and not {draft}", drawn(&x, " ")),
        format!("<answer>{x}</answer> I put it in <answer> tags."),
        format!("<answer>{draft}</answer> Sorry. <answer>{x}"),
        format!("\\boxed{{{x}}} solves {open}, unlike {draft}"),
        format!("{}\nCheck:\n{columns}", drawn(&x, " ")),
        format!("{x}\nTell me if that is wrong."),
        format!("[{message}]"),
        format!(r#"{{"id":"7","choices":[{{"index":0,"message":{message}}}]}}"#),
    ] {
        assert_eq!(answer(&reply), Some(x.clone()), "{reply}");
    }
}

#[test]
fn a_reply_that_commits_to_no_one_grid_has_no_answer() {
    let x = solution(0);
    let other = solution(1);
    for reply in [
        format!("<think>{x}</think>No."),
        format!("<Think>Maybe <answer>{x}</answer>, but let me check"),
        format!("<answer>{other} or else {x}</answer>"),
        format!("{other}\n\nor\n\n{x}"),
        format!("{x}\nWait, that’s wrong."),
        format!("Try {x}\n<answer>{}</answer>", &x[1..]),
        format!("Try {x}\nFinal answer: {}", &x[2..]),
        format!(r#"[{{"role":"user","content":"{x}"}}]"#),
    ] {
        assert_eq!(answer(&reply), None, "{reply}");
    }
}
