//! Reading puzzles that come from no file, such as a column of strings.

use sudex_board::{Grid, Puzzle, Shape};

use crate::error::{Damage, DamageKind};
use crate::notation::{Notation, Probe, cells};
use crate::options::ReadOptions;
use crate::symbols::Symbols;
use crate::syntax::Field;
use crate::text::decode;

/// The texts that have a say in the size and the symbols.
const SAMPLES: usize = 64;

/// Reads single puzzles, grids and answers of one size, as it would the fields of a file.
///
/// ```
/// use sudex_corpus::{Parser, ReadOptions};
///
/// let texts: [&[u8]; 3] = [b"lost", b"[[0,0,3,1],[0,0,0,4],[4,0,0,0],[0,2,0,0]]", b"1..............."];
/// let parser = Parser::detect(texts, &ReadOptions::default())?;
/// assert!(parser.puzzle(texts[0]).is_err());
/// assert_eq!(parser.puzzle(texts[1])?.to_string(), "..31...44....2..");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Parser(Notation);

impl Parser {
    /// A parser for grids of this size, in the usual symbols unless the options name others.
    pub fn for_size(size: usize, options: &ReadOptions) -> Result<Self, Damage> {
        if let Some(fixed) = options.fixed_size().filter(|&fixed| fixed != size) {
            return Err(DamageKind::Shape.because(format_args!(
                "the grids are {size}x{size}, but the boxes or symbols are for {fixed}x{fixed}"
            )));
        }
        let symbols = options.symbols.unwrap_or(Symbols::usual(size));
        Notation::shapeless(size, symbols).with_rules(options.variant, options.boxes).map(Self)
    }

    /// A parser for the size and the symbols that most of the first texts have, so that a damaged
    /// one spoils no other. If none is a puzzle, they are taken for damaged 9x9.
    pub fn detect<'a>(
        texts: impl IntoIterator<Item = &'a [u8], IntoIter: Clone>,
        options: &ReadOptions,
    ) -> Result<Self, Damage> {
        let texts = texts.into_iter().filter(|text| !text.is_empty()).take(SAMPLES);
        let usual_size = options.fixed_size().unwrap_or(9);
        let is_plain = |text: &[u8]| {
            text.len() == 81 && text.iter().all(|byte| matches!(byte, b'.' | b'0'..=b'9'))
        };
        if usual_size == 9 && texts.clone().take(2).all(is_plain) {
            return Self::for_size(9, options);
        }

        let probe =
            |text: &str| Probe::puzzle(text, options).or_else(|| Probe::within(text, options));
        let probes: Vec<_> = texts.filter_map(|text| probe(&decode(text))).collect();
        let kind = |probe: &Probe| (probe.size, probe.seen.symbols(probe.size));
        let kinds: Vec<_> = probes.iter().map(kind).collect();
        let votes = |probe: &&Probe| kinds.iter().filter(|&&other| other == kind(probe)).count();
        let Some(&Probe { size, mut seen, .. }) = probes.iter().rev().max_by_key(votes) else {
            return Self::for_size(usual_size, options);
        };
        for probe in probes.iter().filter(|probe| probe.size == size) {
            let more = seen.with(probe.seen, false);
            if !seen.is_conclusive(size) && more.symbols(size).is_some() {
                seen = more;
            }
        }
        Notation::new(&Probe::new(size, seen), options).map(Self)
    }

    /// The size of the grids.
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// Reads a puzzle, which may stand amid other text. A jigsaw's region map follows its givens.
    #[inline]
    pub fn puzzle(&self, text: &[u8]) -> Result<Puzzle, Damage> {
        self.0
            .puzzle(text, b"")
            .or_else(|damage| self.0.puzzle_within(&decode(text), "").unwrap_or(Err(damage)))
    }

    /// A parser for this text alone, if it holds a puzzle of a size that the options allow.
    pub fn for_text(text: &[u8], options: &ReadOptions) -> Option<Self> {
        let probe = Field::text(decode(text)).probe(options)?;
        Notation::new(&probe, options).ok().map(Self)
    }

    /// The puzzle with these givens, unless it is a jigsaw.
    #[inline]
    pub fn puzzle_of(&self, givens: Grid) -> Result<Puzzle, Damage> {
        self.0.puzzle_of(givens, &[])
    }

    /// Reads a grid, which may have blanks.
    pub fn grid(&self, text: &[u8]) -> Result<Grid, Damage> {
        self.0.grid(text)
    }

    /// Reads a jigsaw's region map.
    pub fn regions(&self, text: &[u8]) -> Result<Shape, Damage> {
        let text = decode(text);
        let count = self.0.cell_count();
        match cells::split(&text, count, self.size()) {
            Some(labels) => Shape::jigsaw(&labels).map_err(Damage::new),
            None => Err(Damage::new(format_args!("the region map does not have {count} labels"))),
        }
    }

    /// Reads the grid that a model's raw text gives as its answer.
    pub fn answer(&self, text: &[u8]) -> Option<Grid> {
        self.0.answer(&decode(text))
    }
}
