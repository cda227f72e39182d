//! The sign of each constraint: cages, marks between cells, and clues outside the grid.

use sudex_board::{Constraint, Position, Relation};

use crate::canvas::{Canvas, Layer, Point, direction, moved};
use crate::lines::{self, lettered};

pub(crate) fn draw(canvas: &mut Canvas, constraint: &Constraint) {
    match constraint {
        Constraint::Cage { cells, total } => cage(canvas, cells, Some(*total)),
        Constraint::Distinct { cells } => cage(canvas, cells, None),
        Constraint::Sum { terms, total } => sum(canvas, terms, *total),
        &Constraint::Pair { cells, relation } => pair(canvas, cells, relation),
        &Constraint::NotPair { cells, relation } => in_words(canvas, cells, relation, "Not so: "),
        Constraint::Arrow { cells, bulb } => lines::arrow(canvas, cells, usize::from(*bulb)),
        Constraint::Thermometer { cells } => lines::thermometer(canvas, cells),
        Constraint::Between { cells } => lines::between(canvas, cells),
        Constraint::Whisper { cells, gap } => {
            let rule = format!("neighbours differ by {gap} or more");
            lettered(canvas, cells, "#7bd88f", &format!("W{gap}"), &rule);
        }
        Constraint::Renban { cells } => {
            lettered(canvas, cells, "#e3a6ec", "R", "consecutive digits, in any order");
        }
        Constraint::Palindrome { cells } => {
            lettered(canvas, cells, "#c4c4c4", "P", "it reads alike from both ends");
        }
        Constraint::RegionSum { cells } => {
            lettered(
                canvas,
                cells,
                "#8ecbf5",
                "S",
                "each stretch within a region has the same total",
            );
        }
        Constraint::Entropic { cells } => {
            lettered(canvas, cells, "#f7c59a", "E", "any three in a row are low, middle and high");
        }
        Constraint::Modular { cells, divisor } => {
            let rule = format!("any {divisor} in a row leave different remainders by {divisor}");
            lettered(canvas, cells, "#7fd6cd", &format!("M{divisor}"), &rule);
        }
        Constraint::Quadruple { cells, digits } => quadruple(canvas, cells[0], digits),
        Constraint::Sandwich { cells, total } => {
            outside(canvas, cells, *total);
            canvas.note(format!("A number outside is the total between 1 and {}.", canvas.size));
        }
        Constraint::Skyscraper { cells, visible } => {
            let at = outside(canvas, cells, (*visible).into());
            canvas.square(Layer::Marks, at, 0.62, "none", "black");
            canvas.note("A square outside counts the digits that exceed all before them.");
        }
        Constraint::XSum { cells, total } => {
            let at = outside(canvas, cells, *total);
            canvas.circle(Layer::Marks, at, 0.35, "none", "black");
            canvas
                .note("A circle outside is the total of as many cells as the first of them says.");
        }
    }
}

/// A dashed line just inside some cells. One that overlaps another lies further in.
fn cage(canvas: &mut Canvas, cells: &[u16], total: Option<u16>) {
    let depth = cells.iter().map(|&cell| canvas.cages[usize::from(cell)]).max().unwrap_or(0).min(3);
    cells.iter().for_each(|&cell| canvas.cages[usize::from(cell)] = depth + 1);
    let inset = 0.1 + 0.07 * f32::from(depth);
    let centres: Vec<_> = cells.iter().map(|&cell| canvas.centre(cell)).collect();
    let mut sides = Vec::new();
    for &centre in &centres {
        for out in [[0.0, -1.0], [1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]] {
            let end = |along: Point| {
                let next = moved(centre, along, 1.0);
                let reach =
                    match (centres.contains(&next), centres.contains(&moved(next, out, 1.0))) {
                        (false, _) => 0.5 - inset,
                        (true, false) => 0.5,
                        (true, true) => 0.5 + inset,
                    };
                moved(moved(centre, out, 0.5 - inset), along, reach)
            };
            if !centres.contains(&moved(centre, out, 1.0)) {
                sides.push([end([out[1], -out[0]]), end([-out[1], out[0]])]);
            }
        }
    }
    canvas.stroke(Layer::Marks, &sides, "#333", 0.022, " stroke-dasharray=\"2.5 2.5\"");
    if let Some(total) = total {
        let corner = [-0.3 + 0.3 * f32::from(depth), -0.33];
        canvas.label(moved(centres[0], corner, 1.0), 0.26, total);
    }
    if !is_in_one_piece(&centres) {
        let names: Vec<_> = cells.iter().map(|&cell| canvas.position(cell).to_string()).collect();
        canvas.note(format!("One cage is {}.", names.join(" ")));
    }
}

fn is_in_one_piece(centres: &[Point]) -> bool {
    let mut piece = vec![centres[0]];
    let touches = |piece: &[Point], at: &Point| {
        !piece.contains(at) && piece.iter().any(|&inside| are_neighbours(inside, *at))
    };
    while let Some(&next) = centres.iter().find(|at| touches(&piece, at)) {
        piece.push(next);
    }
    piece.len() == centres.len()
}

fn are_neighbours(first: Point, second: Point) -> bool {
    (first[0] - second[0]).abs() + (first[1] - second[1]).abs() == 1.0
}

/// A number between two cells, a little killer's arrow, or else an equation.
fn sum(canvas: &mut Canvas, terms: &[(u16, i16)], total: i32) {
    if let (&[(a, 1), (b, 1)], Ok(total)) = (terms, total.try_into())
        && are_neighbours(canvas.centre(a), canvas.centre(b))
    {
        return pair(canvas, [a, b], Relation::Total(total));
    }
    let centres: Vec<_> = terms.iter().map(|&(cell, _)| canvas.centre(cell)).collect();
    let is_outside = |at: Point| at.iter().any(|&it| it < 0.0 || it > canvas.size as f32);
    let is_whole_diagonal = |&step: &Point| {
        centres.array_windows().all(|&[at, next]| moved(at, step, 1.0) == next)
            && is_outside(moved(centres[0], step, -1.0))
            && is_outside(moved(centres[centres.len() - 1], step, 1.0))
    };
    let diagonal = [[1.0, 1.0], [-1.0, 1.0]].into_iter().find(is_whole_diagonal);
    if let Some(step) = diagonal.filter(|_| terms.iter().all(|&(_, weight)| weight == 1)) {
        let at = canvas.place_outside(terms[0].0, step.map(|it| -it));
        let tip = moved(at, step, 0.44);
        canvas.text(Layer::Text, at, 0.38, "", total);
        canvas.stroke(Layer::Marks, &[[moved(at, step, 0.24), tip]], "black", 0.04, "");
        canvas.arrowhead(Layer::Marks, tip, direction(at, tip), 0.1, "black");
        return canvas.note("A number with an arrow is the total of that diagonal.");
    }
    let term = |&(cell, weight): &(u16, i16)| {
        let sign = if weight < 0 { '-' } else { '+' };
        match weight.unsigned_abs() {
            1 => format!("{sign} {} ", canvas.position(cell)),
            weight => format!("{sign} {weight}*{} ", canvas.position(cell)),
        }
    };
    let terms: String = terms.iter().map(term).collect();
    canvas.note(format!("{}= {total}.", terms.trim_start_matches("+ ")));
}

fn pair(canvas: &mut Canvas, cells: [u16; 2], relation: Relation) {
    let [first, second] = cells.map(|cell| canvas.centre(cell));
    if !are_neighbours(first, second) {
        return in_words(canvas, cells, relation, "");
    }
    let towards = direction(first, second);
    let edge = moved(first, towards, 0.5);
    let note = match relation {
        Relation::Difference(difference) => {
            canvas.circle(Layer::Marks, edge, 0.13, "white", "black");
            if difference != 1 {
                canvas.text(Layer::Text, edge, 0.2, "", difference);
            }
            "Across a white dot digits differ by 1, or by its number."
        }
        Relation::Ratio(ratio) => {
            canvas.circle(Layer::Marks, edge, 0.13, "black", "black");
            if ratio != 2 {
                canvas.text(Layer::Text, edge, 0.2, " fill=\"white\"", ratio);
            }
            "Across a black dot one digit is twice the other, or its number of times."
        }
        Relation::Total(total @ (5 | 10)) => {
            canvas.label(edge, 0.34, if total == 5 { 'V' } else { 'X' });
            "Digits total 10 across an X, and 5 across a V."
        }
        Relation::Total(total) => {
            canvas.label(edge, 0.3, total);
            "A number between two cells is their total."
        }
        Relation::Greater => {
            canvas.arrowhead(Layer::Marks, moved(edge, towards, 0.08), towards, 0.16, "black");
            "A wedge points at the smaller digit."
        }
    };
    canvas.note(note);
}

fn in_words(canvas: &mut Canvas, cells: [u16; 2], relation: Relation, opening: &str) {
    let [a, b]: [Position; 2] = cells.map(|cell| canvas.position(cell));
    let statement = match relation {
        Relation::Difference(difference) => format!("{a} and {b} differ by {difference}"),
        Relation::Ratio(ratio) => format!("one of {a} and {b} is {ratio} times the other"),
        Relation::Total(total) => format!("{a} + {b} = {total}"),
        Relation::Greater => format!("{a} exceeds {b}"),
    };
    canvas.note(format!("{opening}{statement}."));
}

fn quadruple(canvas: &mut Canvas, top_left: u16, digits: &[u8]) {
    let corner = moved(canvas.centre(top_left), [0.5, 0.5], 1.0);
    canvas.circle(Layer::Marks, corner, 0.28, "white", "black");
    let rows = digits.chunks(2);
    let top = -0.1 * (rows.len() as f32 - 1.0);
    for (index, row) in rows.enumerate() {
        let row: Vec<_> = row.iter().map(u8::to_string).collect();
        let at = moved(corner, [0.0, top + 0.2 * index as f32], 1.0);
        canvas.text(Layer::Text, at, 0.2, "", row.join(" "));
    }
    canvas.note("The digits in a circle on a corner stand around it.");
}

/// Writes a clue before the first cell of a row or column, and returns where.
fn outside(canvas: &mut Canvas, cells: &[u16], clue: u16) -> Point {
    let outwards = direction(canvas.centre(cells[1]), canvas.centre(cells[0]));
    let at = canvas.place_outside(cells[0], outwards);
    canvas.text(Layer::Text, at, 0.42, "", clue);
    at
}
