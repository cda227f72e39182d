//! Constraints that are drawn through the centres of their cells.

use crate::canvas::{Canvas, Layer, Point, direction, moved};

const GREY: &str = "#cfcfcf";
const INK: &str = "#777";

fn centres(canvas: &Canvas, cells: &[u16]) -> Vec<Point> {
    cells.iter().map(|&cell| canvas.centre(cell)).collect()
}

/// A line of a colour. Its letter tells it from the others where a page has no colours.
pub(crate) fn lettered(canvas: &mut Canvas, cells: &[u16], colour: &str, letter: &str, rule: &str) {
    let points = centres(canvas, cells);
    canvas.stroke(Layer::Lines, &[&points], colour, 0.2, " stroke-opacity=\"0.7\"");
    let towards = direction(points[0], points[1.min(points.len() - 1)]);
    canvas.text(Layer::Text, moved(points[0], towards, 0.3), 0.19, " font-weight=\"bold\"", letter);
    canvas.note(format!("Line {letter}: {rule}."));
}

pub(crate) fn thermometer(canvas: &mut Canvas, cells: &[u16]) {
    let points = centres(canvas, cells);
    canvas.stroke(Layer::Lines, &[&points], GREY, 0.26, "");
    canvas.circle(Layer::Lines, points[0], 0.36, GREY, "none");
    canvas.note("Digits rise from the bulb of a thermometer.");
}

pub(crate) fn between(canvas: &mut Canvas, cells: &[u16]) {
    let points = centres(canvas, cells);
    canvas.stroke(Layer::Lines, &[&points], INK, 0.04, "");
    for end in [points[0], points[points.len() - 1]] {
        canvas.circle(Layer::Marks, end, 0.38, "white", INK);
    }
    canvas.note("Digits on a line between two circles lie between theirs.");
}

pub(crate) fn arrow(canvas: &mut Canvas, cells: &[u16], bulb: usize) {
    let points = centres(canvas, cells);
    let (pill, shaft) = points.split_at(bulb);
    let distance = |at: &&Point| ((at[0] - shaft[0][0]).hypot(at[1] - shaft[0][1]) * 100.0) as u32;
    let mut line = vec![*pill.iter().min_by_key(distance).unwrap_or(&pill[0])];
    line.extend(shaft);
    let last = line.len() - 1;
    let towards = direction(line[last - 1], line[last]);
    line[last] = moved(line[last], towards, 0.15);
    canvas.stroke(Layer::Lines, &[&line], INK, 0.04, "");
    canvas.arrowhead(Layer::Lines, line[last], towards, 0.16, INK);
    // A line that ends where it starts is a disc.
    let pill = [pill, &pill[bulb - 1..]].concat();
    canvas.stroke(Layer::Marks, &[&pill], INK, 0.8, "");
    canvas.stroke(Layer::Marks, &[&pill], "white", 0.73, "");
    canvas.note("An arrow adds up to the number at its start.");
    if !cells[..bulb].is_sorted() {
        let order: Vec<_> =
            cells[..bulb].iter().map(|&it| canvas.position(it).to_string()).collect();
        canvas.note(format!("One number is read {}.", order.join(", ")));
    }
}
