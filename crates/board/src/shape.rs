//! Shapes: a size and the units that must each hold every digit once.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use crate::{MAX_SIZE, MIN_SIZE, jigsaw};

/// The rows and columns of one box. As text it is `ROWSxCOLUMNS`, such as `2x3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BoxSize {
    rows: u8,
    columns: u8,
}

impl BoxSize {
    /// The 3x3 boxes of classic Sudoku.
    pub const CLASSIC: Self = Self { rows: 3, columns: 3 };

    /// Boxes of this height and width. Boxes one cell high give a Latin square.
    pub fn new(rows: usize, columns: usize) -> Result<Self, ShapeError> {
        check_size(rows.saturating_mul(columns))?;
        Ok(Self { rows: rows as u8, columns: columns as u8 })
    }

    /// The usual boxes of a grid: as square as possible, and no taller than wide.
    pub fn usual(size: usize) -> Result<Self, ShapeError> {
        check_size(size)?;
        Self::all(size)
            .filter(|boxes| boxes.rows <= boxes.columns)
            .last()
            .ok_or(ShapeError::NoBoxes(size))
    }

    /// Every way to cut a grid of this size into boxes at least 2 by 2, flattest first.
    pub fn all(size: usize) -> impl Iterator<Item = Self> {
        (2..=size.min(MAX_SIZE) / 2)
            .filter(move |&rows| size.is_multiple_of(rows))
            .filter_map(move |rows| Self::new(rows, size / rows).ok())
    }

    /// The height of a box.
    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    /// The width of a box.
    pub const fn columns(self) -> usize {
        self.columns as usize
    }

    /// The cells in a box, which is the size of the grid.
    pub const fn size(self) -> usize {
        self.rows() * self.columns()
    }

    /// The cells of the box-sized block with this top left corner.
    fn block(self, top: usize, left: usize) -> impl Iterator<Item = usize> {
        (0..self.size())
            .map(move |i| (top + i / self.columns()) * self.size() + left + i % self.columns())
    }
}

impl FromStr for BoxSize {
    type Err = ShapeError;

    fn from_str(text: &str) -> Result<Self, ShapeError> {
        let sides =
            text.split_once(['x', 'X']).map(|(rows, columns)| (rows.parse(), columns.parse()));
        match sides {
            Some((Ok(rows), Ok(columns))) => Self::new(rows, columns),
            _ => Err(ShapeError::BoxSyntax(text.into())),
        }
    }
}

impl fmt::Display for BoxSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.rows, self.columns)
    }
}

/// Which units a grid has besides its rows and columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Boxes.
    #[default]
    Classic,
    /// Boxes and the two long diagonals.
    Diagonal,
    /// Boxes, and box-sized windows set one cell apart from each other and from the edge.
    Windoku,
    /// Irregular regions in place of boxes.
    Jigsaw,
}

impl Variant {
    /// Every variant.
    pub const ALL: &[Self] = &[Self::Classic, Self::Diagonal, Self::Windoku, Self::Jigsaw];

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Classic => "classic",
            Self::Diagonal => "diagonal",
            Self::Windoku => "windoku",
            Self::Jigsaw => "jigsaw",
        }
    }
}

impl FromStr for Variant {
    type Err = ShapeError;

    fn from_str(name: &str) -> Result<Self, ShapeError> {
        let named = Self::ALL.iter().find(|variant| variant.name() == name);
        named.copied().ok_or_else(|| ShapeError::UnknownVariant(name.into()))
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The name of a unit. Numbers count from 0, and are shown from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// A row.
    Row(usize),
    /// A column.
    Column(usize),
    /// A box, in reading order.
    Box(usize),
    /// A jigsaw region, in the order of the regions' first cells.
    Region(usize),
    /// The falling diagonal (0) or the rising one (1).
    Diagonal(usize),
    /// A windoku window, in reading order.
    Window(usize),
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (kind, index) = match *self {
            Self::Row(index) => ("row", index),
            Self::Column(index) => ("column", index),
            Self::Box(index) => ("box", index),
            Self::Region(index) => ("region", index),
            Self::Diagonal(index) => ("diagonal", index),
            Self::Window(index) => ("window", index),
        };
        write!(f, "{kind} {}", index + 1)
    }
}

/// Why a shape cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// The size is out of range.
    #[error("a {0}x{0} grid is not supported: sizes run from {MIN_SIZE} to {MAX_SIZE}")]
    Size(usize),
    /// The size is prime.
    #[error("a {0}x{0} grid cannot be cut into boxes")]
    NoBoxes(usize),
    /// The text is not `ROWSxCOLUMNS`.
    #[error("{0:?} is not a box size such as 2x3")]
    BoxSyntax(String),
    /// No variant has this name.
    #[error("{0:?} is not a variant: choose classic, diagonal, windoku or jigsaw")]
    UnknownVariant(String),
    /// Windoku is only defined for square boxes.
    #[error("windoku needs square boxes, not {0}")]
    OblongWindoku(BoxSize),
    /// A jigsaw was asked for without a region map.
    #[error("a jigsaw needs a region map")]
    MissingRegions,
    /// The number of region labels is not a square.
    #[error("a region map of {0} labels does not cover a square grid")]
    RegionMapLength(usize),
    /// A region has too many or too few cells.
    #[error("region {label:?} has {cells} cells, not {size}")]
    RegionSize {
        /// The region's label.
        label: String,
        /// The cells it has.
        cells: usize,
        /// The cells it should have.
        size: usize,
    },
    /// The region with this label is in several pieces.
    #[error("region {0:?} is not in one piece")]
    RegionSplit(String),
}

pub(crate) fn check_size(size: usize) -> Result<(), ShapeError> {
    if (MIN_SIZE..=MAX_SIZE).contains(&size) { Ok(()) } else { Err(ShapeError::Size(size)) }
}

/// A size and a list of units, each of which must hold every digit once. Cloning is cheap.
///
/// ```
/// use sudex_board::{BoxSize, Shape, Variant};
///
/// let shape = Shape::new(BoxSize::usual(6)?, Variant::Diagonal)?;
/// assert_eq!(shape.units().len(), 6 + 6 + 6 + 2);
/// # Ok::<(), sudex_board::ShapeError>(())
/// ```
// Classic 9x9 is always `None`, so that its puzzles touch no reference count.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Shape(Option<Arc<Geometry>>);

#[derive(PartialEq, Eq, Hash)]
struct Geometry {
    size: usize,
    variant: Variant,
    boxes: Option<BoxSize>,
    /// The region of each cell, for a jigsaw.
    regions: Option<Box<[u8]>>,
    /// `size` cells for each unit.
    unit_cells: Box<[u16]>,
}

impl Geometry {
    fn new(size: usize, variant: Variant, other_units: impl IntoIterator<Item = usize>) -> Self {
        let rows = 0..size * size;
        let columns = rows.clone().map(|i| i % size * size + i / size);
        let unit_cells = rows.chain(columns).chain(other_units).map(|cell| cell as u16).collect();
        Self { size, variant, boxes: None, regions: None, unit_cells }
    }

    fn boxed(boxes: BoxSize, variant: Variant) -> Self {
        let size = boxes.size();
        let height = boxes.rows();
        let width = boxes.columns();
        let mut cells: Vec<_> =
            (0..size).flat_map(|i| boxes.block(i / height * height, i % height * width)).collect();
        if variant == Variant::Diagonal {
            cells.extend((0..size).map(|i| i * size + i));
            cells.extend((0..size).map(|i| i * size + size - 1 - i));
        } else if variant == Variant::Windoku {
            let corners = || (0..height - 1).map(|i| 1 + i * (height + 1));
            cells.extend(
                corners().flat_map(|top| corners().flat_map(move |left| boxes.block(top, left))),
            );
        }
        Self { boxes: Some(boxes), ..Self::new(size, variant, cells) }
    }
}

impl Shape {
    /// 9x9 with 3x3 boxes.
    pub const CLASSIC: Self = Self(None);

    /// A shape with boxes. For irregular regions, see [`Shape::jigsaw`].
    pub fn new(boxes: BoxSize, variant: Variant) -> Result<Self, ShapeError> {
        match variant {
            Variant::Classic if boxes == BoxSize::CLASSIC => Ok(Self::CLASSIC),
            Variant::Jigsaw => Err(ShapeError::MissingRegions),
            Variant::Windoku if boxes.rows != boxes.columns => {
                Err(ShapeError::OblongWindoku(boxes))
            }
            _ => Ok(Self(Some(Arc::new(Geometry::boxed(boxes, variant))))),
        }
    }

    /// The plain shape of this size, with its [usual](BoxSize::usual) boxes.
    pub fn usual(size: usize) -> Result<Self, ShapeError> {
        Self::new(BoxSize::usual(size)?, Variant::Classic)
    }

    /// A jigsaw, from a label for each cell. Cells with equal labels form a region, which must
    /// have as many cells as a row and be in one piece.
    pub fn jigsaw<L: PartialEq + fmt::Display>(labels: &[L]) -> Result<Self, ShapeError> {
        let regions = jigsaw::number_regions(labels)?;
        let mut cells: Vec<_> = (0..regions.len()).collect();
        cells.sort_by_key(|&cell| regions[cell]);
        let geometry = Geometry::new(regions.len().isqrt(), Variant::Jigsaw, cells);
        Ok(Self(Some(Arc::new(Geometry { regions: Some(regions), ..geometry }))))
    }

    fn geometry(&self) -> &Geometry {
        static CLASSIC: LazyLock<Geometry> =
            LazyLock::new(|| Geometry::boxed(BoxSize::CLASSIC, Variant::Classic));
        self.0.as_deref().unwrap_or_else(|| &CLASSIC)
    }

    /// Whether this is [`Shape::CLASSIC`].
    #[inline]
    pub fn is_classic(&self) -> bool {
        self.0.is_none()
    }

    /// The number of rows, which is also that of columns and of digits.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.as_ref().map_or(9, |geometry| geometry.size)
    }

    /// The number of cells.
    #[inline]
    pub fn cell_count(&self) -> usize {
        self.size() * self.size()
    }

    /// The variant.
    pub fn variant(&self) -> Variant {
        self.geometry().variant
    }

    /// The boxes; a jigsaw has none.
    pub fn boxes(&self) -> Option<BoxSize> {
        self.geometry().boxes
    }

    /// A jigsaw's region for each cell, numbered from 0 in order of first appearance.
    pub fn regions(&self) -> Option<&[u8]> {
        self.geometry().regions.as_deref()
    }

    /// The cells of each unit, ascending: rows, columns, boxes or regions, then any others.
    pub fn units(&self) -> impl ExactSizeIterator<Item = &[u16]> + Clone {
        self.geometry().unit_cells.chunks_exact(self.size())
    }

    /// The name of the unit at this index of [`Shape::units`].
    pub fn unit_name(&self, index: usize) -> Unit {
        let size = self.size();
        match (index / size, self.variant()) {
            (0, _) => Unit::Row(index),
            (1, _) => Unit::Column(index - size),
            (2, Variant::Jigsaw) => Unit::Region(index - 2 * size),
            (2, _) => Unit::Box(index - 2 * size),
            (_, Variant::Diagonal) => Unit::Diagonal(index - 3 * size),
            _ => Unit::Window(index - 3 * size),
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0}x{0}", self.size())?;
        if self.variant() != Variant::Classic {
            write!(f, " {}", self.variant())?;
        }
        match self.boxes() {
            Some(boxes) if BoxSize::usual(self.size()) != Ok(boxes) => {
                write!(f, " with {boxes} boxes")
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shape({self})")
    }
}
