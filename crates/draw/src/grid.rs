//! The grid, its digits, and the rules of the whole of it.

use sudex_board::{Digits, GlobalRule, Grid, Puzzle, Shape};

use crate::canvas::{Canvas, Layer, moved};

pub(crate) const SHADE: &str = "#e2e2e2";
const FILLED_IN: &str = " fill=\"#1f5fbf\"";
const ODD: u32 = 0x5555_5555;

pub(crate) fn draw(canvas: &mut Canvas, puzzle: &Puzzle, solution: Option<&Grid>) {
    draw_walls(canvas, puzzle.shape());
    for (cell, &given) in puzzle.givens().cells().iter().enumerate() {
        let centre = canvas.centre(cell as u16);
        let filled = solution.map_or(0, |solution| solution.cells()[cell]);
        match (given, filled) {
            (1.., _) => canvas.text(Layer::Text, centre, 0.62, "", given),
            (0, 1..) => canvas.text(Layer::Text, centre, 0.62, FILLED_IN, filled),
            (0, 0) => draw_candidates(canvas, cell as u16, puzzle.candidates(cell)),
        }
    }
}

fn draw_walls(canvas: &mut Canvas, shape: &Shape) {
    let size = shape.size();
    let side = size as f32;
    let across = (1..size).map(|line| [[0.0, line as f32], [side, line as f32]]);
    let down = (1..size).map(|line| [[line as f32, 0.0], [line as f32, side]]);
    canvas.stroke(Layer::Grid, &across.chain(down).collect::<Vec<_>>(), "#999", 0.02, "");

    let mut walls = vec![vec![[0.0, 0.0], [side, 0.0], [side, side], [0.0, side], [0.0, 0.0]]];
    for cell in (0..size * size).filter(|_| !shape.is_latin_square()) {
        let [x, y] = moved(canvas.centre(cell as u16), [0.5, 0.5], 1.0);
        let is_apart = |other| shape.region_of(cell) != shape.region_of(other);
        if x < side && is_apart(cell + 1) {
            walls.push(vec![[x, y - 1.0], [x, y]]);
        }
        if y < side && is_apart(cell + size) {
            walls.push(vec![[x - 1.0, y], [x, y]]);
        }
    }
    canvas.stroke(Layer::Grid, &walls, "black", 0.06, "");
}

fn draw_candidates(canvas: &mut Canvas, cell: u16, candidates: Digits) {
    let all = Digits::all(canvas.size).bits();
    let centre = canvas.centre(cell);
    match candidates.bits() {
        bits if bits == all => {}
        bits if bits == all & ODD => {
            canvas.circle(Layer::Shading, centre, 0.4, SHADE, "none");
            canvas.note("A grey circle is odd.");
        }
        bits if bits == all & !ODD => {
            canvas.square(Layer::Shading, centre, 0.76, SHADE, "none");
            canvas.note("A grey square is even.");
        }
        0 => canvas.text(Layer::Text, centre, 0.62, "", "&#215;"),
        _ => {
            let columns = (canvas.size - 1).isqrt() + 1;
            let pitch = 0.8 / columns as f32;
            for digit in candidates.iter() {
                let place = usize::from(digit) - 1;
                let offset =
                    [place % columns, place / columns].map(|it| (it as f32 + 0.5) * pitch - 0.4);
                canvas.text(Layer::Text, moved(centre, offset, 1.0), 0.85 * pitch, "", digit);
            }
        }
    }
}

pub(crate) fn draw_rule(canvas: &mut Canvas, rule: GlobalRule) {
    let side = canvas.size as f32;
    let note = match rule {
        GlobalRule::FallingDiagonal | GlobalRule::RisingDiagonal => {
            let left = if rule == GlobalRule::FallingDiagonal { 0.0 } else { side };
            canvas.stroke(Layer::Lines, &[[[0.0, left], [side, side - left]]], "#7fb2e5", 0.04, "");
            "Digits differ along a marked diagonal."
        }
        GlobalRule::Windoku => {
            for cell in rule.constraints(canvas.size, &[]).iter().flat_map(|window| window.cells())
            {
                canvas.square(Layer::Shading, canvas.centre(cell), 1.0, SHADE, SHADE);
            }
            "Digits differ within each grey window."
        }
        GlobalRule::DisjointGroups => "Cells at the same place in their boxes differ.",
        GlobalRule::AntiKnight => "Cells a knight's move apart differ.",
        GlobalRule::AntiKing => "Cells a king's move apart differ.",
        GlobalRule::AntiConsecutive => "No neighbours are consecutive.",
        GlobalRule::NoUndottedConsecutive => "Neighbours without a dot are not consecutive.",
        GlobalRule::NoUndottedDouble => "Of neighbours without a dot, neither is twice the other.",
        GlobalRule::NoUnmarkedXv => "Neighbours without an X or a V total neither 10 nor 5.",
    };
    canvas.note(note);
}
