//! What a record holds, and what its columns mean.

use std::borrow::Cow;

use sudex_replies::conversation;

use crate::notation::{Probe, prose};
use crate::options::ReadOptions;
use crate::rules::Statement;

/// The names of the columns, and the indices of those that have a meaning.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    /// The names, all different.
    pub names: Vec<String>,
    /// The index of the puzzle.
    pub puzzle: usize,
    /// The index of the stored solution.
    pub solution: Option<usize>,
    /// The index of the region map.
    pub regions: Option<usize>,
    /// The columns that state each record's rules.
    pub rules: Vec<(usize, Statement)>,
    /// Whether the column of puzzles has them amid other text, which may give the solution too.
    pub has_prose: bool,
}

impl Columns {
    /// The name of the column for whatever a record holds beyond its file's other columns.
    pub(crate) const EXTRA: &str = "extra";

    /// Whether a record's rules can differ from its file's, so that its puzzle is not enough to read.
    pub fn states_rules(&self) -> bool {
        !self.rules.is_empty() || self.regions.is_some()
    }

    /// The columns that go into a record's puzzle: the puzzle itself, and all that bear on its rules.
    pub fn of_puzzle(&self) -> impl Iterator<Item = usize> {
        let rules = self.rules.iter().map(|&(column, _)| column);
        rules.chain([self.puzzle]).chain(self.regions).chain(self.solution)
    }

    /// A single column, named `puzzle`.
    pub fn puzzle_only() -> Self {
        Self { names: vec!["puzzle".into()], ..Self::default() }
    }
}

/// What a record holds under one name.
#[derive(Clone, Debug, Default)]
pub struct Field<'a> {
    /// The value as text.
    pub text: Cow<'a, str>,
    /// Whether the text is JSON for something other than a string.
    pub is_json: bool,
}

impl<'a> Field<'a> {
    /// A field of plain text.
    pub fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self { text: text.into(), is_json: false }
    }

    fn is_null(&self) -> bool {
        self.is_json && self.text == "null"
    }

    /// The text, taking JSON's `null` for none.
    pub fn content(&self) -> &str {
        if self.is_null() { "" } else { &self.text }
    }

    pub(crate) fn into_content(self) -> Cow<'a, str> {
        if self.is_null() { "".into() } else { self.text }
    }

    /// The text in which to look for a puzzle amid other words: a string, or the last request of a
    /// conversation that has a puzzle. Other JSON has none, as its strings are values of their own.
    pub(crate) fn prompt(&self) -> Option<Cow<'_, str>> {
        let Some(turns) = conversation(&self.text) else {
            return (!self.is_json).then(|| self.content().into());
        };
        let mut requests = turns.into_iter().filter(|turn| !turn.is_reply);
        requests.rfind(|turn| !prose::puzzles(&turn.text).is_empty()).map(|turn| turn.text.into())
    }

    /// The grid that the field is, or else holds: a puzzle if it has one.
    pub fn probe(&self, options: &ReadOptions) -> Option<Probe> {
        let within = |text: &str| Probe::within(text, options);
        (Probe::puzzle(self.content(), options))
            .or_else(|| within(&self.prompt()?))
            .or_else(|| within(&conversation(&self.text)?.pop()?.text))
    }
}

/// The members of a JSON object, or the attributes of an XML element.
pub type Members<'a> = Vec<(Cow<'a, str>, Field<'a>)>;

/// Everything that a record holds.
#[derive(Debug)]
pub struct Fields<'a> {
    /// One for each column of the layout.
    pub(crate) columns: Vec<Option<Field<'a>>>,
    /// Members that the file's first record did not have.
    pub(crate) others: Members<'a>,
}

impl<'a> Fields<'a> {
    /// Fields that are all empty.
    pub fn empty(columns: &Columns) -> Self {
        Self { columns: vec![None; columns.names.len()], others: Vec::new() }
    }

    pub(crate) fn puzzle_only(columns: &Columns, text: Cow<'a, str>) -> Self {
        let mut fields = Self::empty(columns);
        fields.columns[columns.puzzle] = Some(Field::text(text));
        fields
    }

    pub(crate) fn by_name(columns: &Columns, members: Members<'a>) -> Self {
        let mut fields = Self::empty(columns);
        let mut expected = 0;
        for (name, field) in members {
            // Members nearly always come in the order of the columns, though some may be missing.
            let mut indices = (expected..columns.names.len()).chain(0..expected);
            let index = indices.find(|&index| columns.names[index] == name);
            expected = index.map_or(expected, |index| index + 1);
            match index.map(|index| &mut fields.columns[index]) {
                Some(slot @ None) => *slot = Some(field),
                _ => fields.others.push((name, field)),
            }
        }
        fields
    }

    /// The text in a column, if there is such a column.
    pub fn content(&self, column: Option<usize>) -> &str {
        column.and_then(|index| self.columns[index].as_ref()).map_or("", Field::content)
    }
}
