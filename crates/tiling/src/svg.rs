//! Tilings as an image.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, html};

use crate::grid::Spot;
use crate::{Grid, PlacedPiece, Solution};

/// Pixels for the side of a square, around each drawing, and for a row of drawings.
const CELL: f64 = 32.0;
const MARGIN: f64 = 12.0;
const SHEET_WIDTH: f64 = 1100.0;
const INK: &str = "#24292f";

/// A corner of a cell. Whole numbers let two cells tell that they share a side.
type Corner = (i32, i32);

/// One image of some tilings of a board, in rows. A solid is shown layer by layer.
pub fn svg(solutions: &[Solution]) -> String {
    let drawings: Vec<_> = solutions.iter().map(Drawing::new).collect();
    let [width, height] =
        drawings.first().map_or([0.0; 2], |first| first.size().map(|it| it + 2.0 * MARGIN));
    // The layers of one solid would run into those of the next.
    let is_flat = solutions.iter().all(|solution| solution.grid != Grid::Cubes);
    let room = if is_flat { (SHEET_WIDTH / width) as usize } else { 1 };
    let across = room.min(drawings.len()).max(1);
    let whole_width = (width * across as f64).ceil();
    let whole_height = (height * drawings.len().div_ceil(across) as f64).ceil();
    let image = html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" width=(whole_width) height=(whole_height)
            viewBox={ "0 0 " (whole_width) " " (whole_height) }
            font-family="system-ui, sans-serif" font-size="14" text-anchor="middle"
            stroke-linecap="round" {
            title { @if drawings.len() == 1 { "A tiling" } @else { (drawings.len()) " tilings" } }
            @for (index, drawing) in drawings.iter().enumerate() {
                @let x = MARGIN + width * (index % across) as f64;
                @let y = MARGIN + height * (index / across) as f64;
                g transform=(format!("translate({x:.1} {y:.1})")) { (drawing.markup()) }
            }
        }
    };
    image.into_string() + "\n"
}

struct Drawing<'a> {
    solution: &'a Solution,
    /// The outline of each cell, clockwise, by its layer and its piece.
    regions: BTreeMap<(i32, Option<usize>), Vec<Vec<Corner>>>,
    /// The pixels of one unit across, and of one down.
    unit: (f64, f64),
}

impl<'a> Drawing<'a> {
    fn new(solution: &'a Solution) -> Self {
        let [first, last] = solution.corners();
        let layer_width = last.column - first.column + 2;
        let mut regions: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (&Spot { layer, row, column }, &piece) in &solution.spots {
            let x = column - first.column + layer_width * (layer - first.layer);
            let y = row - first.row;
            let (y, offsets): (_, &[Corner]) = match solution.grid {
                Grid::Squares | Grid::Cubes => (y, &[(0, 0), (1, 0), (1, 1), (0, 1)]),
                Grid::Triangles if (row + column) % 2 == 0 => (y, &[(1, 0), (2, 1), (0, 1)]),
                Grid::Triangles => (y, &[(0, 0), (2, 0), (1, 1)]),
                Grid::Hexagons => (3 * y, &[(1, 0), (2, 1), (2, 3), (1, 4), (0, 3), (0, 1)]),
            };
            let outline = offsets.iter().map(|(across, down)| (x + across, y + down)).collect();
            regions.entry((layer, piece)).or_default().push(outline);
        }
        let unit = match solution.grid {
            Grid::Squares | Grid::Cubes => (CELL, CELL),
            Grid::Triangles => (0.7 * CELL, 0.7 * CELL * 3_f64.sqrt()),
            Grid::Hexagons => (0.55 * CELL, 0.55 * CELL / 3_f64.sqrt()),
        };
        Self { solution, regions, unit }
    }

    fn size(&self) -> [f64; 2] {
        let corners = self.regions.values().flatten().flatten();
        let (x, y) =
            corners.fold((0, 0), |most, corner| (corner.0.max(most.0), corner.1.max(most.1)));
        [f64::from(x) * self.unit.0, f64::from(y) * self.unit.1]
    }

    fn point(&self, (x, y): Corner) -> String {
        format!("{:.1} {:.1}", f64::from(x) * self.unit.0, f64::from(y) * self.unit.1)
    }

    fn markup(&self) -> Markup {
        let piece = |index: Option<usize>| index.map(|index| &self.solution.pieces[index]);
        html! {
            @for (&(_, index), cells) in &self.regions {
                path d=(self.area(cells)) fill=(piece(index).map_or("#fff".into(), fill))
                    stroke=(INK) stroke-opacity="0.12" {}
            }
            @for (&(_, index), cells) in &self.regions {
                path d=(self.border(cells)) stroke=(INK) stroke-width="2" {}
                @if let Some(piece) = piece(index) {
                    @let (x, y) = self.middle(cells);
                    text x=(format!("{x:.1}")) y=(format!("{:.1}", y + 5.0)) fill=(INK) { (piece.letter) }
                }
            }
        }
    }

    fn area(&self, cells: &[Vec<Corner>]) -> String {
        let polygon = |corners: &Vec<Corner>| {
            let points: Vec<_> = corners.iter().map(|&corner| self.point(corner)).collect();
            format!("M{}Z", points.join("L"))
        };
        cells.iter().map(polygon).collect()
    }

    /// The sides that no other of these cells has, which would run along them the other way.
    fn border(&self, cells: &[Vec<Corner>]) -> String {
        let sides =
            cells.iter().flat_map(|corners| corners.iter().zip(corners.iter().cycle().skip(1)));
        let sides: BTreeSet<_> = sides.collect();
        let outer = sides.iter().filter(|&&(from, to)| !sides.contains(&(to, from)));
        outer.map(|&(&from, &to)| format!("M{}L{}", self.point(from), self.point(to))).collect()
    }

    /// The centre of the cell that is nearest to the centre of all.
    fn middle(&self, cells: &[Vec<Corner>]) -> (f64, f64) {
        let pixels = |&(x, y): &Corner| (f64::from(x) * self.unit.0, f64::from(y) * self.unit.1);
        let centres: Vec<_> =
            cells.iter().map(|corners| mean(corners.iter().map(pixels))).collect();
        let all = mean(centres.iter().copied());
        let distance =
            |(x, y): &(f64, f64)| ((x - all.0) * (x - all.0) + (y - all.1) * (y - all.1)) as u64;
        centres.into_iter().min_by_key(distance).unwrap_or(all)
    }
}

fn mean(points: impl ExactSizeIterator<Item = (f64, f64)>) -> (f64, f64) {
    let count = points.len() as f64;
    points.fold((0.0, 0.0), |mean, (x, y)| (mean.0 + x / count, mean.1 + y / count))
}

/// The colour that a terminal gives the piece.
fn fill(piece: &PlacedPiece) -> String {
    let [red, green, blue] = piece.colour.map(|level| 55 + 40 * level);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
