//! From a record's text or fields to its puzzle, whose size and rules may be its own.

use std::sync::Arc;

use sudex_board::{Puzzle, Variant};

use crate::error::{Damage, DamageKind, Suspicion, WarningKind};
use crate::layout::Layout;
use crate::notation::{Notation, Probe};
use crate::rules::Rules;
use crate::symbols::Symbols;
use crate::syntax::{Columns, Fields, Grids};
use crate::text::{decode, excerpt};

/// A record's puzzle.
pub(crate) struct Interpretation {
    pub(crate) puzzle: Result<Puzzle, Damage>,
    /// The record's place among the [`Variations`], unless it has its file's layout.
    pub(crate) variation: Option<u32>,
    pub(crate) doubt: Option<Suspicion>,
}

impl From<Result<Puzzle, Damage>> for Interpretation {
    fn from(puzzle: Result<Puzzle, Damage>) -> Self {
        Self { puzzle, variation: None, doubt: None }
    }
}

/// The layouts of the records that differ from their file in size or rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variations(Vec<(Key, Arc<Layout>)>);

type Key = (usize, Symbols, Variant);

impl Variations {
    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    pub(crate) fn layout(&self, variation: u32) -> &Arc<Layout> {
        &self.0[variation as usize].1
    }

    /// Reads the puzzle that some fields state.
    pub(crate) fn fields(&mut self, layout: &Layout, fields: &Fields) -> Interpretation {
        let Columns { names, puzzle, solution, regions, variant, .. } = &layout.columns;
        let Some(field) = &fields.columns[*puzzle] else {
            let cause = format!("the record has no {:?}", names[*puzzle]);
            return Err(DamageKind::Missing.because(cause)).into();
        };
        let name = fields.content(*variant);
        let usual = layout.options.variant;
        let rules = variant.map_or(Some(Rules::Known(usual)), |_| Rules::named(name));
        let variant = match rules.map_or(Ok(usual), Rules::variant) {
            Ok(variant) => variant,
            Err(damage) => return Err(damage).into(),
        };
        let regions = fields.content(*regions);
        let read = |notation: &Notation| {
            let bare = || notation.puzzle(field.content().as_bytes(), regions.as_bytes());
            let within = || notation.puzzle_within(&field.prompt()?, regions);
            if layout.columns.has_prose {
                return within().unwrap_or_else(bare);
            }
            bare().or_else(|damage| {
                (damage.kind() == DamageKind::Cells).then(within).flatten().unwrap_or(Err(damage))
            })
        };
        // Beside a solution of the file's size, a smaller grid is a puzzle that was cut short.
        let is_cut = || layout.notation.grid(fields.content(*solution).as_bytes()).is_ok();
        let probe = || {
            let mut options = layout.options.clone();
            options.variant = variant;
            field.probe(&options).filter(|_| !is_cut())
        };
        let doubt = rules.is_none().then(|| {
            let name = excerpt(name);
            WarningKind::OtherRules
                .because(format!("the variant {name} is unknown, and taken for {usual}"))
        });
        Interpretation { doubt, ..self.read(layout, variant, read, probe) }
    }

    /// Reads a puzzle that is drawn over several lines.
    pub(crate) fn drawing(
        &mut self,
        layout: &Layout,
        grids: &Grids,
        text: &[u8],
    ) -> Interpretation {
        let probe = || Probe::puzzle(&decode(text), &layout.options);
        self.read(layout, layout.options.variant, |notation| grids.read(notation, text), probe)
    }

    /// Reads a record in its file's size, or else in the one that `probe` finds.
    fn read(
        &mut self,
        layout: &Layout,
        variant: Variant,
        read: impl Fn(&Notation) -> Result<Puzzle, Damage>,
        probe: impl FnOnce() -> Option<Probe>,
    ) -> Interpretation {
        let usual = self.read_as(layout, (layout.size(), *layout.symbols(), variant), &read);
        let probe = usual.puzzle.is_err().then(probe).flatten();
        let Some(probe) = probe.filter(|probe| probe.size != layout.size()) else { return usual };
        self.read_as(layout, (probe.size, probe.symbols(&layout.options), variant), &read)
    }

    fn read_as(
        &mut self,
        layout: &Layout,
        key @ (size, symbols, variant): Key,
        read: impl Fn(&Notation) -> Result<Puzzle, Damage>,
    ) -> Interpretation {
        if (size, variant) == (layout.size(), layout.notation.variant()) {
            return read(&layout.notation).into();
        }
        let index = self.0.iter().position(|(known, _)| *known == key).unwrap_or(self.0.len());
        if index == self.0.len() {
            match Notation::shapeless(size, symbols).with_rules(variant, layout.options.boxes) {
                Ok(notation) => self.0.push((key, Arc::new(Layout { notation, ..layout.clone() }))),
                Err(damage) => return Err(damage).into(),
            }
        }
        let puzzle = read(&self.0[index].1.notation);
        Interpretation { puzzle, variation: Some(index as u32), doubt: None }
    }
}
