//! Choosing the columns of puzzles, solutions and region maps from one record's fields.

use sudex_board::Variant;

use super::{Finding, ReadRequest};
use sudex_corpus::Format;
use sudex_corpus::Symbols;
use sudex_corpus::error::{Hint, ReadErrorKind, Refusal};
use sudex_corpus::limits::COLUMNS;
use sudex_corpus::names::{self, Role};
use sudex_corpus::notation::{Confidence, Notation, Probe, cells, is_figure};
use sudex_corpus::rules::{Rules, Statement};
use sudex_corpus::syntax::{Columns, Field, Members, Syntax};

/// One field of the record under study.
struct Candidate<'a> {
    index: usize,
    role: Role,
    is_attempt: bool,
    text: &'a str,
    /// The field as a grid of the record's size.
    grid: Option<Probe>,
    is_map: bool,
}

impl Candidate<'_> {
    fn is_open(&self) -> bool {
        self.grid.is_some_and(|grid| grid.is_open())
    }

    fn is_within_text(&self) -> bool {
        self.grid.is_some_and(|grid| grid.is_within_text)
    }

    /// Whether the name alone says that puzzles belong here; `clues` may be a count, though.
    fn claims_puzzle(&self) -> bool {
        matches!(self.role, Role::Puzzle(rank) if !rank.is_partial) && !is_figure(self.text.trim())
    }
}

/// What a record of these names and fields says of its file, if any field is a grid. `syntax` is
/// given the column of puzzles.
pub(super) fn choose(
    names: Vec<String>,
    texts: &[&Field],
    request: &ReadRequest,
    format: Format,
    syntax: impl FnOnce(usize) -> Syntax,
) -> Result<Option<Finding>, Refusal> {
    let stating = names.iter().enumerate().filter(|_| !request.wants_answers);
    let stating: Vec<_> =
        stating.filter_map(|(index, name)| Some((index, Statement::of_column(name)?))).collect();
    let statements = stating.iter().filter_map(|&(index, statement)| {
        Some((statement, &*names[index], texts.get(index)?.content()))
    });
    // A record with a rule that sudex lacks still shows the layout.
    let mut rules = Rules::stated(&request.options, statements)
        .unwrap_or_else(|_| Rules::chosen(&request.options));
    let has_map = |field: &&Field| {
        cells::holds_any_region_map(field.content()) || cells::ends_in_region_map(field.content())
    };
    if texts.iter().any(has_map) && !request.wants_answers {
        rules.add_regions(&request.options);
    }
    let options = &request.options_for(&rules);
    let probes: Vec<_> = texts.iter().map(|field| field.probe(options)).collect();
    let Some(largest) = probes.iter().flatten().max_by_key(|probe| (probe.is_variant, probe.size))
    else {
        return Ok(None);
    };
    if names.len() > COLUMNS {
        return Err(names::too_many_columns());
    }
    let is_unnamed = names.iter().all(String::is_empty);
    let column =
        options.column.as_ref().filter(|column| !(is_unnamed && names::is_default(column)));
    let chosen = column.map(|column| names::position(column, &names)).transpose()?;
    let Some(size) = chosen.map_or(Some(*largest), |index| *probes.get(index)?).map(|p| p.size)
    else {
        return Ok(None);
    };
    let candidate = |(index, probe): (usize, Option<Probe>)| {
        let text = texts[index].content();
        let role = Role::of(&names[index]);
        let is_map = cells::holds_region_map(text, size);
        let grid = probe.filter(|probe| probe.size == size);
        Candidate { index, role, is_attempt: names::is_attempt(&names[index]), text, grid, is_map }
    };
    let mut fields: Vec<_> = probes.into_iter().enumerate().map(candidate).collect();
    // A grid on its own is likelier to be the puzzle than one in a prompt, whatever their names.
    fields.sort_by_key(|field| {
        (
            !field.grid.is_some_and(|grid| grid.is_variant && field.role <= Role::Unknown),
            field.role > Role::Unknown,
            field.is_within_text() && field.is_open(),
            field.role,
            field.is_attempt,
        )
    });

    let (puzzle, trust) = match chosen {
        Some(index) => (index, Confidence::Sure),
        None => puzzle_column(&fields, &names, size, request)?,
    };
    let (own, others): (Vec<_>, Vec<_>) = fields.iter().partition(|field| field.index == puzzle);
    let Some(probe) = own[0].grid.or(others.iter().find_map(|field| field.grid)) else {
        return Ok(None);
    };
    let regions = match options.variant {
        Variant::Jigsaw => regions_column(&others, size),
        // A later record may be a jigsaw.
        _ if options.leaves_variant_open() => {
            let is_vacant = |it: &&&Candidate| it.text.trim().is_empty() || !stating.is_empty();
            others.iter().filter(is_vacant).find(|it| it.role == Role::Regions).map(|it| it.index)
        }
        _ => None,
    };
    let solution = solution_column(others.into_iter().filter(|field| Some(field.index) != regions));
    let has_prose = own[0].is_within_text();
    let columns = Columns {
        names: names::distinct(names),
        puzzle,
        solution,
        regions,
        rules: stating,
        has_prose,
    };
    let confidence = probe.confidence(options).min(trust);
    Ok(Some(Finding {
        rules: Some(rules),
        ..Finding::new(format, syntax(puzzle), columns, probe, confidence)
    }))
}

/// The same for a record whose fields carry their names.
pub(super) fn of_members(
    members: &Members,
    request: &ReadRequest,
    format: Format,
    syntax: impl FnOnce(&str) -> Syntax,
) -> Result<Option<Finding>, Refusal> {
    let names = members.iter().map(|(name, _)| name.to_string()).collect();
    let fields: Vec<_> = members.iter().map(|(_, field)| field).collect();
    choose(names, &fields, request, format, |puzzle| syntax(&members[puzzle].0))
}

/// The grid with blanks is the puzzle. Without one, the puzzle is full or damaged, and a later
/// record may tell more.
fn puzzle_column(
    by_role: &[Candidate],
    names: &[String],
    size: usize,
    request: &ReadRequest,
) -> Result<(usize, Confidence), Refusal> {
    let claimant = by_role.iter().find(|field| field.claims_puzzle());
    let open: Vec<_> = by_role.iter().filter(|field| field.is_open()).collect();
    if let Some(best) = open.first() {
        let standing = |field: &Candidate| (field.role, field.is_attempt, field.is_within_text());
        let givens = |field: &Candidate| field.grid.map(|grid| grid.seen.givens());
        let differs = |field: &Candidate| {
            if best.is_within_text() {
                givens(field) != givens(best)
            } else {
                field.text != best.text
            }
        };
        let rivals: Vec<_> = open
            .iter()
            .filter(|field| standing(field) == standing(best) && differs(field))
            .collect();
        if let Some(rival) = rivals.first().filter(|_| !request.wants_answers) {
            let describe = |index: usize| match names[index].as_str() {
                "" => (index + 1).to_string(),
                name => names::listed(&[name]),
            };
            let cause = format!(
                "columns {} and {} both hold puzzles",
                describe(best.index),
                describe(rival.index)
            );
            return Err(ReadErrorKind::Ambiguous.because(cause).hinting(Hint::Column));
        }
        let is_disputed =
            claimant.is_some_and(|field| field.grid.is_none()) && !best.claims_puzzle();
        return Ok((best.index, if is_disputed { Confidence::Weak } else { Confidence::Sure }));
    }
    if let Some(full) = claimant.filter(|field| field.grid.is_some()) {
        return Ok((full.index, Confidence::Sure));
    }
    let notation = Notation::shapeless(size, Symbols::usual(size));
    let is_damaged = |field: &&Candidate| {
        field.grid.is_none() && field.text.len() > size && notation.looks_like_puzzle(field.text)
    };
    let full = by_role.iter().find(|field| field.grid.is_some());
    let guess = claimant.or(by_role.iter().find(is_damaged)).or(full).unwrap_or(&by_role[0]);
    Ok((guess.index, Confidence::Weak))
}

/// The column named so, unless it counts solutions; or else a full grid.
fn solution_column<'a>(by_role: impl Iterator<Item = &'a Candidate<'a>> + Clone) -> Option<usize> {
    let is_named = |field: &&Candidate| match field.role {
        Role::Solution(_) if field.grid.is_some() => true,
        Role::Solution(rank) => {
            let text = field.text.trim().to_lowercase();
            !rank.is_partial && !is_figure(&text) && text != "true" && text != "false"
        }
        _ => false,
    };
    let is_full = |field: &&Candidate| field.grid.is_some() && !field.is_open();
    let named = by_role
        .clone()
        .filter(is_named)
        .min_by_key(|field| (field.grid.is_none(), field.is_attempt));
    named
        .or(by_role.filter(is_full).min_by_key(|field| (field.is_attempt, field.is_within_text())))
        .map(|field| field.index)
}

/// A sound map, or else what was probably meant to be one.
fn regions_column(others: &[&Candidate], size: usize) -> Option<usize> {
    let has_labels = |field: &&&Candidate| {
        field.role == Role::Unknown && cells::counts(field.text).contains(&(size * size))
    };
    (others.iter().find(|field| field.is_map))
        .or(others.iter().find(|field| field.role == Role::Regions))
        .or(others.iter().rfind(has_labels))
        .map(|field| field.index)
}
