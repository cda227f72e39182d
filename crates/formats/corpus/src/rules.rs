//! The rules of a record.
//!
//! They are, in this order: what the caller chose; what the record states; what its stored solution
//! proves; the usual ones. File names and titles are no evidence.

use sudex_board::{BoxSize, GlobalRule, Grid, Puzzle, Shape, Variant};

use crate::error::{Damage, DamageKind, Hint};
use crate::notation::cells;
use crate::options::ReadOptions;
use crate::text::excerpt;

/// One solution in six of a 4x4 has its diagonals right by chance, one in 3,000 of a 6x6, and one in
/// 120,000 of a 9x9.
const SMALLEST_TELLING: usize = 6;

/// What a column says of each record's rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statement {
    /// Their names.
    Variant,
    /// The boxes, as `2x3`.
    Boxes,
    /// The rows of a box.
    BoxHeight,
    /// The columns of a box.
    BoxWidth,
    /// Their names, or else prose or drawings.
    Prose,
}

impl Statement {
    /// What a column of this name states, if anything.
    pub fn of_column(name: &str) -> Option<Self> {
        let name = name.rsplit('.').next().unwrap_or(name).to_lowercase();
        let name = name.replace(['_', '-', ' '], "");
        let name = name.trim_start_matches("sudex").trim_start_matches("sudoku");
        let of_box = ["box", "block", "subgrid"].iter().find_map(|it| name.strip_prefix(it));
        match (name, of_box) {
            ("variant" | "variantname", _) => Some(Self::Variant),
            ("rules" | "ruleset" | "constraints" | "cages" | "visualelements", _) => {
                Some(Self::Prose)
            }
            (_, Some("" | "size" | "shape")) => Some(Self::Boxes),
            (_, Some("height" | "h" | "rows")) => Some(Self::BoxHeight),
            (_, Some("width" | "w" | "cols" | "columns")) => Some(Self::BoxWidth),
            _ => None,
        }
    }
}

/// What is known of a record's rules before its cells are read.
#[derive(Clone, Debug)]
pub struct Rules {
    /// The variant.
    pub variant: Variant,
    /// The boxes, if they were chosen or stated.
    pub boxes: Option<BoxSize>,
    /// The rules that come on top of the variant.
    more: Vec<GlobalRule>,
    /// Where the record may state rules that could not be read.
    pub(crate) unread: Option<String>,
}

impl Rules {
    /// The rules of a record that states none.
    pub fn chosen(options: &ReadOptions) -> Self {
        Self { variant: options.variant, boxes: options.boxes, more: Vec::new(), unread: None }
    }

    /// The rules of a record with these statements, each with its column's name and its text.
    pub fn stated<'a>(
        options: &ReadOptions,
        statements: impl Iterator<Item = (Statement, &'a str, &'a str)>,
    ) -> Result<Self, Damage> {
        let mut rules = Self::chosen(options);
        let mut names = Vec::new();
        let mut height = None;
        let mut width = None;
        let side = |text: &str| text.trim_end_matches(".0").parse::<usize>().ok();
        for (statement, column, text) in statements {
            let text = text.trim();
            match statement {
                _ if cells::words(text).next().is_none() => {}
                Statement::Variant | Statement::Prose if !options.leaves_variant_open() => {}
                // A later column overrules an earlier one, since sudex adds its own at the end.
                Statement::Variant => names = named(text).map_err(unknown_variant)?,
                Statement::Prose => match named(text) {
                    Ok(more) => names.extend(more),
                    Err(_) => rules.unread = Some(format!("its {}", excerpt(column))),
                },
                Statement::Boxes => {
                    if let Ok(boxes) = text.parse::<BoxSize>() {
                        height = Some(boxes.rows());
                        width = Some(boxes.columns());
                    }
                }
                Statement::BoxHeight => height = side(text),
                Statement::BoxWidth => width = side(text),
            }
        }
        if let (None, Some(height), Some(width)) = (options.boxes, height, width) {
            rules.boxes = BoxSize::new(height, width).ok();
        }
        names.into_iter().for_each(|name| rules.add(name));
        Ok(rules)
    }

    fn add(&mut self, name: Name) {
        match name {
            Name::Variant(variant) if [Variant::Classic, variant].contains(&self.variant) => {
                self.variant = variant;
            }
            Name::Variant(Variant::Diagonal) => {
                self.more.extend([GlobalRule::FallingDiagonal, GlobalRule::RisingDiagonal]);
            }
            Name::Variant(Variant::Windoku) => self.more.push(GlobalRule::Windoku),
            Name::Variant(variant) => {
                let earlier = std::mem::replace(&mut self.variant, variant);
                self.add(Name::Variant(earlier));
            }
            Name::Rule(rule) => self.more.push(rule),
        }
    }

    /// Takes in that the record has a region map.
    pub fn add_regions(&mut self, options: &ReadOptions) {
        if options.leaves_variant_open() {
            self.add(Name::Variant(Variant::Jigsaw));
        }
    }

    /// Takes in the words around the puzzle, as in a prompt.
    pub(crate) fn add_prompt(&mut self, options: &ReadOptions, prompt: &str) {
        let is_open = options.leaves_variant_open() && self.variant == Variant::Classic;
        if is_open && let Some(word) = telling_word(prompt) {
            self.unread = Some(format!("its text, which speaks of {word:?}"));
        }
    }

    /// A puzzle of the variant, with the rest of the rules.
    pub(crate) fn complete(&self, puzzle: Puzzle) -> Result<Puzzle, Damage> {
        if self.more.is_empty() {
            return Ok(puzzle);
        }
        let size = puzzle.shape().size();
        let constraints = self.more.iter().flat_map(|rule| rule.constraints(size, &[]));
        let shape = puzzle.shape().with_constraints(constraints);
        Ok(reshaped(&puzzle, shape.map_err(|error| DamageKind::Shape.because(error))?))
    }
}

/// The damage of a record that may state more rules than could be read. The puzzle is kept with it,
/// and is sound after all if it has exactly one solution.
pub(crate) fn unread(puzzle: Puzzle, place: &str) -> Damage {
    let cause = format!(
        "the record states rules that cannot be read, in {place}, and the rest do not leave one solution"
    );
    DamageKind::Unsupported.because(cause).hinting(Hint::IgnoreProse).keeping(puzzle)
}

fn unknown_variant(word: String) -> Damage {
    let cause = match word.as_str() {
        "killer" => {
            "the record is a killer, but its cages are in no notation that can be read".into()
        }
        word => format!("the rule {} is not supported", excerpt(word)),
    };
    DamageKind::Unsupported.because(cause).hinting(Hint::Variant(Variant::Classic))
}

/// Rules that a word is enough to state.
#[derive(Clone, Copy)]
enum Name {
    Variant(Variant),
    Rule(GlobalRule),
}

fn words(text: &str) -> Vec<String> {
    let mut text = text.to_lowercase();
    for prefix in ["anti", "non"] {
        for gap in [' ', '-', '_'] {
            text = text.replace(&format!("{prefix}{gap}"), prefix);
        }
    }
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The rules that a text names, or else its first word that names none.
fn named(text: &str) -> Result<Vec<Name>, String> {
    let mut names = Vec::new();
    for word in words(text) {
        let is_size = word.starts_with(|c: char| c.is_ascii_digit())
            && word.chars().all(|c| c.is_ascii_digit() || c == 'x')
            && text.len() < 40;
        names.push(match word.as_str() {
            "jigsaw" | "squiggly" | "irregular" => Name::Variant(Variant::Jigsaw),
            "windoku" | "hyper" | "hypersudoku" | "window" | "windows" | "nrc" => {
                Name::Variant(Variant::Windoku)
            }
            "diagonal" | "diagonals" | "diag" | "x" | "sudokux" | "xsudoku" => {
                Name::Variant(Variant::Diagonal)
            }
            "antiknight" | "knight" => Name::Rule(GlobalRule::AntiKnight),
            "antiking" | "king" => Name::Rule(GlobalRule::AntiKing),
            "nonconsecutive" | "anticonsecutive" => Name::Rule(GlobalRule::AntiConsecutive),
            "disjoint" => Name::Rule(GlobalRule::DisjointGroups),
            "classic" | "standard" | "normal" | "regular" | "vanilla" | "plain" | "none"
            | "nan" | "sudoku" | "puzzle" | "rules" | "apply" | "with" | "and" | "groups" => {
                continue;
            }
            _ if is_size => continue,
            _ => return Err(word),
        });
    }
    Ok(names)
}

/// The first word of some prose that means other rules wherever it stands.
pub fn telling_word(text: &str) -> Option<String> {
    const TELLING: [&str; 18] = [
        "killer",
        "cage",
        "cages",
        "sumdoku",
        "thermo",
        "thermometer",
        "thermometers",
        "kropki",
        "samurai",
        "antiknight",
        "antiking",
        "nonconsecutive",
        "renban",
        "jigsaw",
        "squiggly",
        "windoku",
        "diagonal",
        "diagonals",
    ];
    words(text).into_iter().find(|word| TELLING.contains(&word.as_str()))
}

/// The boxes that a stored solution proves: those that it fits, where it breaks the `expected` ones.
pub fn proven_boxes(solution: &Grid, expected: BoxSize) -> Option<BoxSize> {
    let fits = |boxes| {
        Shape::new(boxes, Variant::Classic)
            .is_ok_and(|it| Puzzle::empty(it).check(solution).is_ok())
    };
    if fits(expected) { None } else { BoxSize::all(expected.size()).find(|&boxes| fits(boxes)) }
}

/// The puzzle under the variant that its stored solution proves: the solution obeys that variant,
/// and only that variant makes it the one solution.
pub(crate) fn proven_variant(
    puzzle: &Puzzle,
    solution: &Grid,
    mut is_proper: impl FnMut(&Puzzle) -> bool,
) -> Option<Puzzle> {
    let boxes = puzzle.shape().boxes().filter(|boxes| boxes.size() >= SMALLEST_TELLING)?;
    let size = boxes.size();
    let cells = solution.cells();
    let with = |digits: u32, cell: usize| digits | 1 << cells[cell];
    let are_distinct = |digits: u32| digits.count_ones() as usize == size;
    // One extra unit of each variant rules out nearly every classic solution, and needs no shape.
    let side = boxes.rows();
    let diagonal = are_distinct((0..size).map(|index| index * (size + 1)).fold(0, with));
    let with_row = |digits, row| (row * size + 1..row * size + 1 + side).fold(digits, with);
    let window = side == boxes.columns() && are_distinct((1..side + 1).fold(0, with_row));
    if !diagonal && !window {
        return None;
    }
    [(Variant::Diagonal, diagonal), (Variant::Windoku, window)]
        .into_iter()
        .filter_map(|(variant, may_fit)| may_fit.then(|| Shape::new(boxes, variant).ok())?)
        .map(|shape| reshaped(puzzle, shape))
        .find(|other| other.check(solution).is_ok() && !is_proper(puzzle) && is_proper(other))
}

fn reshaped(puzzle: &Puzzle, shape: Shape) -> Puzzle {
    let reshaped = match puzzle.pencilmarks() {
        Some(pencilmarks) => Puzzle::with_pencilmarks(shape, pencilmarks),
        None => Puzzle::new(shape, puzzle.givens().clone()),
    };
    reshaped.expect("the size stays")
}
