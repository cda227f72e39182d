//! The few shapes that pictures are made of. Lengths are in cells, from the grid's top left corner.

use std::fmt::Display;

use sudex_board::Position;

/// The side of a cell in the SVG, and so in pixels on a screen.
pub(crate) const CELL: f32 = 40.0;

/// Across, and then down.
pub(crate) type Point = [f32; 2];

/// What is drawn later covers what is drawn earlier.
#[derive(Clone, Copy)]
pub(crate) enum Layer {
    Shading,
    Lines,
    Grid,
    Marks,
    Text,
}

pub(crate) struct Canvas {
    pub(crate) size: usize,
    /// The room that is needed around the grid.
    pub(crate) margin: f32,
    /// Sentences to go under the picture.
    pub(crate) notes: Vec<String>,
    layers: [String; Layer::Text as usize + 1],
    /// Where clues outside the grid stand.
    outside: Vec<Point>,
    /// How many cages each cell is in so far.
    pub(crate) cages: Vec<u8>,
}

impl Canvas {
    pub(crate) fn new(size: usize) -> Self {
        Self {
            size,
            margin: 0.1,
            notes: Vec::new(),
            layers: Default::default(),
            outside: Vec::new(),
            cages: vec![0; size * size],
        }
    }

    pub(crate) fn finish(self) -> String {
        self.layers.concat()
    }

    pub(crate) fn position(&self, cell: u16) -> Position {
        Position::of(cell.into(), self.size)
    }

    pub(crate) fn centre(&self, cell: u16) -> Point {
        let Position { row, column } = self.position(cell);
        [column as f32 + 0.5, row as f32 + 0.5]
    }

    /// A free place for a clue outside the grid, some steps on from a cell's centre.
    pub(crate) fn place_outside(&mut self, cell: u16, step: Point) -> Point {
        let mut at = moved(self.centre(cell), step, 1.0);
        let mut margin = 1.0;
        while self.outside.contains(&at) {
            at = moved(at, step, 0.75);
            margin += 0.75;
        }
        self.outside.push(at);
        self.margin = self.margin.max(margin);
        at
    }

    /// Adds a sentence under the picture, unless it is there.
    pub(crate) fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Strokes some lines, each through its points. `more` is any further attributes.
    pub(crate) fn stroke<Line: AsRef<[Point]>>(
        &mut self,
        layer: Layer,
        lines: &[Line],
        colour: &str,
        width: f32,
        more: &str,
    ) {
        let through = |line: &Line| -> String {
            line.as_ref().iter().map(|&[x, y]| format!(" {} {}", scaled(x), scaled(y))).collect()
        };
        let path: String = lines.iter().map(|line| format!("M{}", through(line).trim())).collect();
        self.layers[layer as usize] += &format!(
            "<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{}\" \
             stroke-linecap=\"round\" stroke-linejoin=\"round\"{more}/>",
            scaled(width),
        );
    }

    pub(crate) fn circle(
        &mut self,
        layer: Layer,
        [x, y]: Point,
        radius: f32,
        fill: &str,
        edge: &str,
    ) {
        let [x, y, radius] = [x, y, radius].map(scaled);
        self.layers[layer as usize] += &format!(
            "<circle cx=\"{x}\" cy=\"{y}\" r=\"{radius}\" fill=\"{fill}\" stroke=\"{edge}\"/>"
        );
    }

    pub(crate) fn square(
        &mut self,
        layer: Layer,
        [x, y]: Point,
        side: f32,
        fill: &str,
        edge: &str,
    ) {
        let [x, y, side] = [x - side / 2.0, y - side / 2.0, side].map(scaled);
        self.layers[layer as usize] += &format!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{side}\" height=\"{side}\" fill=\"{fill}\" stroke=\"{edge}\"/>"
        );
    }

    /// Writes some text with its middle at a point. `more` is any further attributes.
    pub(crate) fn text(
        &mut self,
        layer: Layer,
        [x, y]: Point,
        height: f32,
        more: &str,
        text: impl Display,
    ) {
        let [x, y, height] = [x, y + 0.36 * height, height].map(scaled);
        self.layers[layer as usize] +=
            &format!("<text x=\"{x}\" y=\"{y}\" font-size=\"{height}\"{more}>{text}</text>");
    }

    /// Writes some text that stays legible over lines.
    pub(crate) fn label(&mut self, at: Point, height: f32, text: impl Display) {
        let halo =
            " stroke=\"white\" stroke-width=\"3\" stroke-linejoin=\"round\" paint-order=\"stroke\"";
        self.text(Layer::Text, at, height, halo, text);
    }

    /// Draws the head of an arrow that points along `direction`, which is of length 1.
    pub(crate) fn arrowhead(
        &mut self,
        layer: Layer,
        tip: Point,
        direction: Point,
        length: f32,
        colour: &str,
    ) {
        let [x, y] = direction;
        let barb = |side: f32| moved(moved(tip, direction, -length), [-y, x], side * length);
        self.stroke(layer, &[[barb(-0.8), tip, barb(0.8)]], colour, 0.04, "");
    }
}

pub(crate) fn moved([x, y]: Point, [across, down]: Point, times: f32) -> Point {
    [x + times * across, y + times * down]
}

/// The direction from one point to another, with a length of 1.
pub(crate) fn direction([x, y]: Point, [to_x, to_y]: Point) -> Point {
    let length = (to_x - x).hypot(to_y - y).max(f32::EPSILON);
    [(to_x - x) / length, (to_y - y) / length]
}

/// A length in the SVG's units, to a tenth.
fn scaled(length: f32) -> f32 {
    (length * CELL * 10.0).round() / 10.0
}
