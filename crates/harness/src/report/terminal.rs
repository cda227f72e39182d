//! A report for a terminal.

use std::fmt;

use comfy_table::{CellAlignment, Table, presets};
use sudex_corpus::printable;

use super::document::{Cell, Column, Document, Sheet, blocks};

const BAR_WIDTH: usize = 16;

pub(super) fn render(document: &Document, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    document.facts.iter().try_for_each(|fact| writeln!(f, "{}", printable(fact)))?;
    for section in document.sections.iter().chain(&document.summaries) {
        writeln!(f, "\n{}: {}", printable(&section.title), printable(&section.detail))?;
        for sheet in &section.sheets {
            writeln!(f)?;
            sheet.caption.iter().try_for_each(|caption| writeln!(f, "  {}", printable(caption)))?;
            writeln!(f, "{}", table(sheet).trim_fmt())?;
        }
        if !section.notes.is_empty() {
            writeln!(f)?;
        }
        for note in &section.notes {
            writeln!(f, "  {} {}", if note.is_alert { '!' } else { '-' }, printable(&note.text))?;
            note.puzzle.iter().try_for_each(|puzzle| writeln!(f, "    {}", printable(puzzle)))?;
        }
    }
    Ok(())
}

fn table(sheet: &Sheet) -> Table {
    let text = |cell: &Cell| match cell {
        Cell::Text(text) | Cell::Alert(text) => printable(text).into_owned(),
        Cell::Bar(share) => blocks(*share, BAR_WIDTH),
    };
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(sheet.columns.iter().map(|it| it.title()));
    table.add_rows(sheet.rows.iter().map(|row| row.iter().map(text)));
    for (column, kind) in table.column_iter_mut().zip(&sheet.columns) {
        column.set_padding((2, 0));
        if matches!(kind, Column::Figure(_)) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table
}
