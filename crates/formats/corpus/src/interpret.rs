//! From a record's text or fields to its puzzle, whose size and rules may be its own.

use std::sync::Arc;

use sudex_board::{BoxSize, Puzzle, Variant};

use crate::error::{Damage, DamageKind};
use crate::layout::Layout;
use crate::notation::{Notation, Probe, cells, variant_puzzle};
use crate::rules::{self, Rules, Statement};
use crate::symbols::Symbols;
use crate::syntax::{Columns, Fields, Grids, Lines, Reading, grid, lines};
use crate::text::{decode, is_comment};

/// A record's puzzle.
pub(crate) struct Interpretation {
    pub(crate) puzzle: Result<Puzzle, Damage>,
    /// The record's place among the [`Variations`], unless it has its file's layout.
    pub(crate) variation: Option<u32>,
}

impl From<Result<Puzzle, Damage>> for Interpretation {
    fn from(puzzle: Result<Puzzle, Damage>) -> Self {
        Self { puzzle, variation: None }
    }
}

/// The layouts of the records that differ from their file in size or rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variations(Vec<(Key, Arc<Layout>)>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Key {
    size: usize,
    symbols: Symbols,
    variant: Variant,
    /// `None` for the file's boxes, or in another size the usual ones.
    boxes: Option<BoxSize>,
    /// Whether the puzzle's own text states its rules.
    is_self_contained: bool,
}

impl Key {
    fn new(size: usize, symbols: Symbols, rules: &Rules) -> Self {
        Self { size, symbols, variant: rules.variant, boxes: rules.boxes, is_self_contained: false }
    }
}

impl Variations {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn layout(&self, variation: u32) -> &Arc<Layout> {
        &self.0[variation as usize].1
    }

    /// Reads the puzzle that some fields state.
    pub(crate) fn fields(&mut self, layout: &Layout, fields: &Fields) -> Interpretation {
        let Columns { names, puzzle, solution, regions, has_prose, .. } = &layout.columns;
        let Some(field) = &fields.columns[*puzzle] else {
            let cause = format!("the record has no {:?}", names[*puzzle]);
            return Err(DamageKind::Missing.because(cause)).into();
        };
        if sudex_variants::recognises(field.content().as_bytes()) {
            return self.self_contained(layout, field.content().as_bytes());
        }
        let mut rules = match Rules::stated(&layout.options, statements(layout, fields)) {
            Ok(rules) => rules,
            Err(damage) => return Err(damage).into(),
        };
        let regions = Some(fields.content(*regions))
            .filter(|map| !map.is_empty())
            .or_else(|| late_region_map(fields))
            .unwrap_or_default();
        if cells::holds_any_region_map(regions) || cells::ends_in_region_map(field.content()) {
            rules.add_regions(&layout.options);
        }
        if *has_prose {
            rules.add_prompt(&layout.options, &field.prompt().unwrap_or_default());
        }
        let read = |notation: &Notation| {
            let bare = || notation.puzzle(field.content().as_bytes(), regions.as_bytes());
            let within = || notation.puzzle_within(&field.prompt()?, regions);
            if *has_prose {
                return within().unwrap_or_else(bare);
            }
            bare().or_else(|damage| {
                (damage.kind() == DamageKind::Cells).then(within).flatten().unwrap_or(Err(damage))
            })
        };
        let solution = fields.content(*solution);
        // Beside a solution of the file's size, a smaller grid is a puzzle that was cut short.
        let is_cut = || layout.notation.grid(solution.as_bytes()).is_ok();
        let probe = || {
            let mut options = layout.options.clone();
            options.variant = rules.variant;
            field.probe(&options).filter(|_| !is_cut())
        };
        let mut record = self.read(layout, &rules, read, probe);
        record = self.in_proven_boxes(layout, &rules, record, solution, read);
        record.puzzle = record.puzzle.and_then(|puzzle| rules.complete(puzzle));
        if let Some(place) = rules.unread.as_ref().filter(|_| !layout.options.ignores_prose) {
            record.puzzle = record.puzzle.and_then(|puzzle| Err(rules::unread(puzzle, place)));
        }
        record
    }

    /// Reads a line of a file that has a puzzle on each. `Err` says what else the line is.
    pub(crate) fn line(
        &mut self,
        layout: &Layout,
        syntax: &Lines,
        line: &[u8],
    ) -> Result<Interpretation, Reading> {
        if is_comment(line) {
            return Err(Reading::Note);
        }
        if let Some(text) = lines::variant_text(line) {
            return Ok(self.self_contained(layout, &line[text]));
        }
        let mut rules = Rules::chosen(&layout.options);
        if lines::has_region_map(line) {
            rules.add_regions(&layout.options);
        }
        let read = |notation: &Notation| match syntax.read(notation, line) {
            Reading::Record(puzzle) => puzzle,
            _ => Err(DamageKind::Missing.because("the line holds no puzzle")),
        };
        // A line that was cut short can look like a small puzzle, so another size must be sure.
        let probe = || {
            let probe = lines::largest_puzzle(line, &layout.options)?;
            let is_sound = || {
                let puzzle = Notation::new(&probe, &layout.options).and_then(|it| read(&it));
                probe.is_proof_of_size() && puzzle.is_ok_and(|puzzle| puzzle.clash().is_none())
            };
            let is_cut = probe.size < layout.size() && !is_sound();
            (probe.is_open() && !is_cut && !layout.keeps_every_line).then_some(probe)
        };
        let mut record = self.read(layout, &rules, read, probe);
        if record.puzzle.is_err() && record.variation.is_none() {
            match syntax.read(&layout.notation, line) {
                Reading::Record(_) => {}
                other => return Err(other),
            }
        }
        if layout.columns.solution.is_some() && layout.size() != 9 {
            let fields = layout.fields(line);
            let solution = fields.content(layout.columns.solution);
            record = self.in_proven_boxes(layout, &rules, record, solution, read);
        }
        Ok(record)
    }

    /// Reads a puzzle that is drawn over several lines.
    pub(crate) fn drawing(
        &mut self,
        layout: &Layout,
        grids: &Grids,
        text: &[u8],
    ) -> Interpretation {
        let probe = || Probe::puzzle(&decode(grid::split_at_solution(text).0), &layout.options);
        let read = |notation: &Notation| grids.read(notation, text);
        self.read(layout, &Rules::chosen(&layout.options), read, probe)
    }

    /// Reads a puzzle in a notation of variant Sudoku.
    fn self_contained(&mut self, layout: &Layout, text: &[u8]) -> Interpretation {
        let puzzle = variant_puzzle(text, layout.options.ignores_prose);
        let known = puzzle.as_ref().map_or_else(Damage::provisional_puzzle, Some);
        let size = known.map_or(layout.size(), |puzzle| puzzle.shape().size());
        let symbols = if size == layout.size() { *layout.symbols() } else { Symbols::usual(size) };
        // No shape is needed, as for a jigsaw, since each record brings its own.
        let key =
            Key { size, symbols, variant: Variant::Jigsaw, boxes: None, is_self_contained: true };
        self.read_as(layout, key, |_| puzzle.clone())
    }

    /// The record again, if it states no boxes and its stored solution fits only others.
    fn in_proven_boxes(
        &mut self,
        layout: &Layout,
        rules: &Rules,
        record: Interpretation,
        solution: &str,
        read: impl Fn(&Notation) -> Result<Puzzle, Damage>,
    ) -> Interpretation {
        let own = record.variation.map_or(layout, |variation| self.layout(variation));
        let has_choice = |boxes: &BoxSize| BoxSize::all(boxes.size()).nth(1).is_some();
        let expected = own.notation.boxes().filter(|it| rules.boxes.is_none() && has_choice(it));
        let proven = expected.and_then(|boxes| rules::proven_boxes(&own.answer(solution)?, boxes));
        match proven {
            Some(boxes) => {
                let key = Key { boxes: Some(boxes), ..Key::new(own.size(), *own.symbols(), rules) };
                self.read_as(layout, key, read)
            }
            None => record,
        }
    }

    /// Reads a record in its file's size, or else in the one that `probe` finds.
    fn read(
        &mut self,
        layout: &Layout,
        rules: &Rules,
        read: impl Fn(&Notation) -> Result<Puzzle, Damage>,
        probe: impl FnOnce() -> Option<Probe>,
    ) -> Interpretation {
        let usual = self.read_as(layout, Key::new(layout.size(), *layout.symbols(), rules), &read);
        let probe = usual.puzzle.is_err().then(probe).flatten();
        let Some(probe) = probe.filter(|probe| probe.size != layout.size()) else { return usual };
        self.read_as(layout, Key::new(probe.size, probe.symbols(&layout.options), rules), &read)
    }

    fn read_as(
        &mut self,
        layout: &Layout,
        key: Key,
        read: impl Fn(&Notation) -> Result<Puzzle, Damage>,
    ) -> Interpretation {
        let Key { size, symbols, variant, boxes, is_self_contained } = key;
        let has_own_boxes = boxes.is_some() && boxes != layout.notation.boxes();
        let is_like_file = size == layout.size() && variant == layout.notation.variant();
        if is_like_file && !has_own_boxes && !is_self_contained {
            return read(&layout.notation).into();
        }
        if let Some(boxes) = boxes.filter(|it| it.size() != size && variant != Variant::Jigsaw) {
            let cause = format!("{boxes} boxes do not fit a {size}x{size} grid");
            return Err(DamageKind::Shape.because(cause)).into();
        }
        let index = self.0.iter().position(|(known, _)| *known == key).unwrap_or(self.0.len());
        if index == self.0.len() {
            let notation = match layout.notation.resized(size, symbols).with_rules(variant, boxes) {
                Ok(notation) => notation,
                Err(damage) => return Err(damage).into(),
            };
            self.0.push((key, Arc::new(Layout { notation, is_self_contained, ..layout.clone() })));
        }
        Interpretation { puzzle: read(&self.0[index].1.notation), variation: Some(index as u32) }
    }
}

/// What a record says of its rules, in its file's columns and in any members of its own.
fn statements<'a>(
    layout: &'a Layout,
    fields: &'a Fields,
) -> impl Iterator<Item = (Statement, &'a str, &'a str)> {
    let Columns { names, rules, .. } = &layout.columns;
    let in_columns = rules
        .iter()
        .map(|&(column, statement)| (statement, &*names[column], fields.content(Some(column))));
    let others = fields.others.iter().filter(|_| !layout.keeps_every_line);
    in_columns.chain(
        others.filter_map(|(name, field)| {
            Some((Statement::of_column(name)?, &**name, field.content()))
        }),
    )
}

/// A region map among the members that the file's first record lacked.
fn late_region_map<'a>(fields: &'a Fields) -> Option<&'a str> {
    let mut texts = fields.others.iter().map(|(_, field)| field.content());
    texts.find(|text| cells::holds_any_region_map(text))
}
