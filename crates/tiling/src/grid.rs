//! The four grids, in coordinates in which every symmetry permutes and negates the three axes.
//!
//! | Grid | A cell is |
//! |---|---|
//! | Squares, cubes | Its row, its column and its layer |
//! | Hexagons | Its place along three axes at 120 degrees, which add up to zero |
//! | Triangles | The same for its centre, in thirds of a side. Knuth's `xy` is `(3x + 1, 3y + 1)`, and his `xy'`, which points down, `(3x + 2, 3y + 2)` |

use std::array;
use std::collections::BTreeSet;

pub(crate) type Cell = [i32; 3];
/// Ascending cells, moved so that two shapes which differ only in their place are equal.
pub(crate) type Shape = Vec<Cell>;

/// What the cells of a tiling are.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Grid {
    /// For polyominoes.
    #[default]
    Squares,
    /// For polycubes.
    Cubes,
    /// For polyiamonds.
    Triangles,
    /// For polyhexes.
    Hexagons,
}

/// Where a cell stands in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Spot {
    pub layer: i32,
    pub row: i32,
    pub column: i32,
}

/// A rotation or a reflection that maps a grid to itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    axes: [usize; 3],
    signs: [i32; 3],
    pub is_mirror: bool,
}

impl Motion {
    pub(crate) fn apply(self, cell: Cell) -> Cell {
        array::from_fn(|axis| self.signs[axis] * cell[self.axes[axis]])
    }
}

pub(crate) fn sum(a: Cell, b: Cell) -> Cell {
    array::from_fn(|axis| a[axis] + b[axis])
}

fn difference(a: Cell, b: Cell) -> Cell {
    array::from_fn(|axis| a[axis] - b[axis])
}

fn balanced(a: i32, b: i32) -> Cell {
    [a, b, -a - b]
}

fn points_down(triangle: Cell) -> bool {
    triangle[0].rem_euclid(3) == 2
}

impl Grid {
    /// The name of each grid.
    pub const NAMES: &'static [&'static str] = <Self as strum::VariantNames>::VARIANTS;

    /// The cell with these coordinates. The last is a cube's layer, or 1 if a triangle points down.
    pub(crate) fn cell(self, [x, y, z]: [i32; 3]) -> Cell {
        match self {
            Self::Squares | Self::Cubes => [x, y, z],
            Self::Triangles => balanced(3 * x + 1 + z, 3 * y + 1 + z),
            Self::Hexagons => balanced(x, y),
        }
    }

    /// The coordinates of a cell, as many as the grid needs.
    pub(crate) fn coordinates(self, cell @ [a, b, _]: Cell) -> Vec<i32> {
        match self {
            Self::Squares | Self::Hexagons => vec![a, b],
            Self::Cubes => cell.into(),
            Self::Triangles => vec![a.div_euclid(3), b.div_euclid(3), points_down(cell).into()],
        }
    }

    /// A triangle points up where row and column add up to an even number, and only there is a
    /// hexagon.
    pub(crate) fn spot(self, cell @ [a, b, c]: Cell) -> Spot {
        match self {
            Self::Squares | Self::Cubes => Spot { layer: c, row: a, column: b },
            Self::Hexagons => Spot { layer: 0, row: a, column: 2 * b + a },
            Self::Triangles => {
                let y = b.div_euclid(3);
                let column = 2 * a.div_euclid(3) + y + i32::from(points_down(cell));
                Spot { layer: 0, row: -y, column }
            }
        }
    }

    pub(crate) fn cell_at(self, Spot { layer, row, column }: Spot) -> Cell {
        self.cell(match self {
            Self::Squares | Self::Cubes => [row, column, layer],
            Self::Hexagons => [row, (column - row).div_euclid(2), 0],
            Self::Triangles => [(column + row).div_euclid(2), -row, (column + row).rem_euclid(2)],
        })
    }

    /// The cells that share a side with this one.
    pub(crate) fn neighbours(self, cell: Cell) -> impl Iterator<Item = Cell> {
        const AXES: &[Cell] =
            &[[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];
        let steps: &[Cell] = match self {
            Self::Squares => &AXES[..4],
            Self::Cubes => AXES,
            Self::Triangles if points_down(cell) => &[[-1, -1, 2], [-1, 2, -1], [2, -1, -1]],
            Self::Triangles => &[[1, 1, -2], [1, -2, 1], [-2, 1, 1]],
            Self::Hexagons => {
                &[[1, -1, 0], [-1, 1, 0], [1, 0, -1], [-1, 0, 1], [0, 1, -1], [0, -1, 1]]
            }
        };
        steps.iter().map(move |&step| sum(cell, step))
    }

    /// All the grid's motions, the identity first.
    pub(crate) fn motions(self) -> Vec<Motion> {
        const EVEN_THEN_ODD: [[usize; 3]; 6] =
            [[0, 1, 2], [1, 2, 0], [2, 0, 1], [1, 0, 2], [0, 2, 1], [2, 1, 0]];
        let mut motions = Vec::new();
        for (index, axes) in EVEN_THEN_ODD.into_iter().enumerate() {
            for negated in 0..8_u32 {
                let signs = array::from_fn(|axis| if negated >> axis & 1 == 1 { -1 } else { 1 });
                let is_odd = index >= 3;
                let flips_space = is_odd != (negated.count_ones() % 2 == 1);
                let (is_kept, is_mirror) = match self {
                    Self::Squares => (axes[2] == 2 && signs[2] == 1, flips_space),
                    Self::Cubes => (true, flips_space),
                    // Negating all three is half a turn of their plane.
                    Self::Triangles | Self::Hexagons => (negated == 0 || negated == 7, is_odd),
                };
                motions.extend(is_kept.then_some(Motion { axes, signs, is_mirror }));
            }
        }
        motions
    }

    /// The shift that takes one cell to another; `None` for triangles that point different ways.
    pub(crate) fn shift(self, from: Cell, to: Cell) -> Option<Cell> {
        (self != Self::Triangles || points_down(from) == points_down(to))
            .then(|| difference(to, from))
    }

    /// The strip along an axis that a cell lies in.
    pub(crate) fn strip(self, cell: Cell, axis: usize) -> i32 {
        if self == Self::Triangles { cell[axis].div_euclid(3) } else { cell[axis] }
    }

    pub(crate) fn shape(self, cells: impl IntoIterator<Item = Cell>) -> Shape {
        let mut cells: Vec<_> = cells.into_iter().collect();
        cells.sort_unstable();
        cells.dedup();
        if let Some(&first) = cells.first() {
            let is_down = self == Self::Triangles && points_down(first);
            let shift = difference(self.cell([0, 0, is_down.into()]), first);
            cells.iter_mut().for_each(|cell| *cell = sum(*cell, shift));
        }
        cells
    }

    /// What those motions that are `allowed` make of a shape.
    pub(crate) fn images(
        self,
        shape: &[Cell],
        allowed: impl Fn(&Motion) -> bool,
    ) -> BTreeSet<Shape> {
        let image = |motion: Motion| self.shape(shape.iter().map(|&cell| motion.apply(cell)));
        self.motions().into_iter().filter(allowed).map(image).collect()
    }

    pub(crate) fn is_connected(self, shape: &Shape) -> bool {
        let mut unreached: BTreeSet<_> = shape.iter().copied().collect();
        let mut reached = Vec::from_iter(unreached.pop_first());
        while let Some(cell) = reached.pop() {
            reached.extend(self.neighbours(cell).filter(|neighbour| unreached.remove(neighbour)));
        }
        unreached.is_empty()
    }
}
