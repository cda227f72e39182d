//! What each solver supports. A solver is asked about an example, so no list can go out of date.

use sudex_board::{BoxSize, Constraint, Digits, Puzzle, Shape, Variant};
use sudex_engine::Engine;
use sudex_search as cover;

const VALID: &str = "the examples are valid";

/// The name of each kind of Sudoku, always in the same order, and whether an engine supports it.
pub fn sudoku_features(engine: &Engine) -> Vec<(&'static str, bool)> {
    let marks = [Digits::all(9); 81];
    let cells = || [0, 1].into_iter().collect();
    let with = |it| Puzzle::empty(Shape::CLASSIC.with_constraints([it]).expect(VALID));
    let examples = [
        ("9x9", Puzzle::empty(Shape::CLASSIC)),
        ("4x4-25x25", Puzzle::empty(Shape::usual(25).expect(VALID))),
        ("variants", Puzzle::empty(Shape::new(BoxSize::CLASSIC, Variant::Diagonal).expect(VALID))),
        ("pencilmarks", Puzzle::with_pencilmarks(Shape::CLASSIC, &marks).expect(VALID)),
        ("cages", with(Constraint::Cage { cells: cells(), total: 3 })),
        ("lines", with(Constraint::Thermometer { cells: cells() })),
    ];
    let solver = engine.solver();
    examples.map(|(name, puzzle)| (name, solver.supports(&puzzle))).into()
}

/// The same as [`sudoku_features`], for the features of exact-cover problems.
pub fn cover_features(engine: &cover::Engine) -> Vec<(&'static str, bool)> {
    let examples = [
        ("plain", "a\na\n"),
        ("secondary", "a | x\na x\n"),
        ("colours", "a | x\na x:red\n"),
        ("multiplicities", "2|a\na\na\n"),
    ];
    let read = |text: &str| cover::Instance::read(text, cover::Format::Dlx);
    let supports = |text| engine.solver(read(text).expect(VALID).problem()).is_ok();
    examples.map(|(name, text)| (name, supports(text))).into()
}
