//! Telling a file's answers from the puzzles and the labels that stand beside them.

use std::borrow::Cow;

use sudex_board::Grid;

use sudex_corpus::Column;
use sudex_corpus::Layout;
use sudex_corpus::Record;
use sudex_corpus::error::{Hint, ReadErrorKind, Refusal};
use sudex_corpus::names::{self, Role};
use sudex_corpus::syntax::{Syntax, lines};
use sudex_corpus::text::decode;

use crate::AnswerKey;

/// A part of each record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    Whole,
    /// A word of a line, from 0.
    Word(usize),
    Column(usize),
}

impl Place {
    pub(crate) fn named(column: &Column, layout: &Layout) -> Result<Self, Refusal> {
        match (&layout.syntax, column) {
            (Syntax::Lines(_), Column::Number(number)) => Ok(Self::Word(number.saturating_sub(1))),
            (Syntax::Lines(_), Column::Name(name)) if name == "id" => Ok(Self::Word(0)),
            (Syntax::Lines(_), Column::Name(name)) if name == "solution" => Ok(Self::Whole),
            _ => names::position(column, layout.columns()).map(Self::Column),
        }
    }

    pub(crate) fn text<'a>(self, record: &Record<'a>) -> Option<Cow<'a, str>> {
        match self {
            Self::Whole => Some(decode(record.text)),
            Self::Word(index) => Some(decode(&record.text[lines::words(record.text).nth(index)?])),
            Self::Column(index) => record.field(index),
        }
    }

    pub(crate) fn answer(self, record: &Record) -> Option<Grid> {
        let layout = record.layout;
        let puzzle = || Some(record.puzzle().ok()?.givens().clone());
        match (self, &layout.syntax) {
            (Self::Whole, Syntax::Grids(_)) => puzzle(),
            (Self::Whole, Syntax::Lines(lines)) if lines.has_index => puzzle(),
            _ => layout.answer_of_any_size(&self.text(record)?),
        }
    }

    /// The givens of the puzzle that stands here.
    pub(crate) fn puzzle(self, record: &Record) -> Option<Grid> {
        let givens = record.layout.givens(&self.text(record)?)?;
        (givens.filled() > 0 && !is_full(&givens)).then_some(givens)
    }
}

/// Whether a record has nothing but separators, as the rows that a spreadsheet adds at its end.
pub(crate) fn is_empty(record: &Record) -> bool {
    match record.layout.syntax {
        Syntax::Table(_) => record.text.iter().all(|byte| b" \t\r\n,;|\"".contains(byte)),
        _ => record.is_empty_line(),
    }
}

/// What pairs a file's answers with these puzzles. The puzzle is the surest key, since ids may have
/// been counted afresh.
pub(crate) fn key(
    layout: &Layout,
    sample: &[Record],
    answers: Place,
    puzzles: &Layout,
) -> Option<(AnswerKey, Place)> {
    let rows: Vec<_> = sample.iter().filter(|record| !is_empty(record)).collect();
    if rows.is_empty() || is_same_file(layout, puzzles) {
        return None;
    }
    let has_puzzles = |place: &Place| rows.iter().all(|record| place.puzzle(record).is_some());
    match layout.syntax {
        Syntax::Grids(_) => return None,
        Syntax::Lines(_) => {
            let is_pair = |record: &&Record| answers.answer(record).is_some_and(|it| is_full(&it));
            let puzzle =
                Some(Place::Word(0)).filter(|it| has_puzzles(it) && rows.iter().any(is_pair));
            return puzzle.map(|place| (AnswerKey::Puzzle, place));
        }
        _ => {}
    }
    let columns = || {
        let named = layout.columns().iter().enumerate();
        named
            .map(|(index, name)| (Place::Column(index), name))
            .filter(|(place, _)| *place != answers)
    };
    let own_name = &puzzles.columns()[puzzles.puzzle_column()];
    let puzzle = columns()
        .filter(|(_, name)| *name == own_name || matches!(Role::of(name), Role::Puzzle(_)))
        .find(|(place, _)| has_puzzles(place));
    if let Some((place, _)) = puzzle {
        return Some((AnswerKey::Puzzle, place));
    }
    let is_shared = |name: &str| puzzles.columns().iter().any(|it| it.eq_ignore_ascii_case(name));
    let ids = columns().filter(|(_, name)| names::is_id(name) && is_shared(name));
    let (place, name) = ids.min_by_key(|(_, name)| name.len())?;
    Some((AnswerKey::Id(Column::Name(name.clone())), place))
}

/// Where the first records of a file have their answers to these puzzles.
pub(crate) fn choose(
    layout: &Layout,
    sample: &[Record],
    puzzles: &Layout,
) -> Result<Place, Refusal> {
    match layout.syntax {
        Syntax::Lines(_) | Syntax::Grids(_) => whole_records(layout, sample, puzzles),
        _ => column(layout, sample, puzzles).map(Place::Column),
    }
    .map_err(|cause| ReadErrorKind::Ambiguous.because(cause).hinting(Hint::AnswersColumn))
}

fn whole_records(layout: &Layout, sample: &[Record], puzzles: &Layout) -> Result<Place, String> {
    let full_grids = |record: &Record| {
        let words = lines::words(record.text).map(|word| &record.text[word]);
        words.filter_map(|word| layout.notation.grid(word).ok()).filter(is_full).count()
    };
    let with_more_than = |count| sample.iter().filter(|record| full_grids(record) > count).count();
    if is_same_file(layout, puzzles) {
        Err("the file is that of the puzzles, so its solutions are not anybody's answers".into())
    } else if 2 * with_more_than(1) > with_more_than(0) {
        Err("the lines hold several solutions each".into())
    } else {
        Ok(Place::Whole)
    }
}

/// What the sample has in one column.
struct Survey<'a> {
    index: usize,
    name: &'a str,
    has_grids: bool,
    has_solutions: bool,
    /// Whether it has long text, as a model's replies are even when none holds a grid.
    has_prose: bool,
}

fn column(layout: &Layout, sample: &[Record], puzzles: &Layout) -> Result<usize, String> {
    let rows: Vec<_> = sample.iter().map(Record::fields).collect();
    let mut columns = Vec::new();
    for (index, name) in layout.columns().iter().enumerate() {
        let texts = || rows.iter().map(|fields| &fields[index]);
        let grids: Vec<_> = texts().filter_map(|text| layout.answer(text)).collect();
        let has_grids = !grids.is_empty();
        let has_solutions = grids.iter().any(is_full);
        let has_prose = texts().any(|text| text.len() >= layout.notation.cell_count() / 2);
        columns.push(Survey { index, name, has_grids, has_solutions, has_prose });
    }
    let only = |chosen: &[&Survey]| match chosen {
        [only] => Ok(only.index),
        _ => Err(format!("any of the columns {} could hold the answers", listed(chosen))),
    };

    let (attempts, others): (Vec<_>, Vec<_>) =
        columns.iter().partition(|it| names::is_attempt(it.name));
    let (answered, unanswered): (Vec<_>, Vec<_>) =
        attempts.into_iter().partition(|it| it.has_grids);
    let unanswered: Vec<_> =
        unanswered.into_iter().filter(|it| names::is_only_attempt(it.name)).collect();
    if let Some(attempts) = [answered, unanswered].iter().find(|attempts| !attempts.is_empty()) {
        return only(attempts);
    }

    let is_puzzles = |it: &&Survey| {
        it.has_grids && !it.has_solutions && !matches!(Role::of(it.name), Role::Solution(_))
    };
    let is_dataset = others.iter().any(is_puzzles) || is_same_file(layout, puzzles);
    let is_label = |it: &&Survey| {
        let is_shared = puzzles.columns().iter().any(|name| name.eq_ignore_ascii_case(it.name));
        names::is_label(it.name) || (is_dataset && is_shared)
    };
    let could_answer = |it: &&Survey| match Role::of(it.name) {
        Role::Solution(rank) => it.has_grids || !rank.is_partial,
        Role::Unknown => it.has_solutions || (it.has_prose && !it.has_grids && is_dataset),
        _ => it.has_solutions,
    };
    let (labels, open): (Vec<_>, Vec<_>) =
        others.into_iter().filter(could_answer).partition(is_label);
    match (&open[..], &labels[..]) {
        ([], []) => Ok(layout.puzzle_column()),
        ([], _) => Err(format!(
            "no column is named as answers, and {} may be the dataset's own solutions",
            listed(&labels)
        )),
        _ => only(&open),
    }
}

fn listed(columns: &[&Survey]) -> String {
    names::listed(&columns.iter().map(|column| column.name).collect::<Vec<_>>())
}

fn is_full(grid: &Grid) -> bool {
    !grid.cells().contains(&0)
}

fn is_same_file(answers: &Layout, puzzles: &Layout) -> bool {
    same_file::is_same_file(answers.name(), puzzles.name()).unwrap_or(false)
}
