//! A report in GitHub-flavoured Markdown.

use sudex_corpus::printable;

use super::document::{Cell, Column, Document, Note, Sheet, blocks};

const BAR_WIDTH: usize = 10;

pub(super) fn render(document: &Document) -> String {
    let facts: Vec<_> = document.facts.iter().map(|fact| escaped(fact)).collect();
    let mut parts = vec![facts.join(". ") + ".\n"];
    for section in document.sections.iter().chain(&document.summaries) {
        parts.push(format!("### {}\n\n{}\n", escaped(&section.title), escaped(&section.detail)));
        parts.extend(section.sheets.iter().map(table));
        if !section.notes.is_empty() {
            parts.push(section.notes.iter().map(item).collect());
        }
    }
    parts.join("\n")
}

fn table(sheet: &Sheet) -> String {
    let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
    let rule = |column: &Column| if matches!(column, Column::Figure(_)) { "--:" } else { ":--" };
    let text = |cell: &Cell| match cell {
        Cell::Text(text) => escaped(text),
        Cell::Alert(text) => format!("**{}**", escaped(text)),
        Cell::Bar(share) => blocks(*share, BAR_WIDTH),
    };
    let titles = sheet.columns.iter().map(|column| column.title().into()).collect();
    let rules = sheet.columns.iter().map(|column| rule(column).into()).collect();
    let rows = sheet.rows.iter().map(|row| row.iter().map(text).collect());
    let caption = sheet.caption.iter().map(|caption| format!("#### {}\n\n", escaped(caption)));
    caption.chain([titles, rules].into_iter().chain(rows).map(line)).collect()
}

fn item(note: &Note) -> String {
    let label = if note.is_alert { "**Warning:**" } else { "Note:" };
    let code = |puzzle: &String| format!(" `{}`", printable(puzzle).replace('`', "'"));
    format!(
        "- {label} {}{}\n",
        escaped(&note.text),
        note.puzzle.as_ref().map(code).unwrap_or_default()
    )
}

/// Text that is neither markup nor a link, wherever in a line it stands but at the start.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for symbol in printable(text).chars() {
        let ends_a_link_prefix = (symbol == '/' && escaped.ends_with(':'))
            || (symbol == '.' && escaped.to_ascii_lowercase().ends_with("www"));
        if ends_a_link_prefix || "\\`*_[]<>|&~#$@".contains(symbol) {
            escaped.push('\\');
        }
        escaped.push(symbol);
    }
    escaped
}
