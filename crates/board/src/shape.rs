//! Shapes: a size, the units that must each hold every digit once, and any constraints.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, LazyLock};

use crate::constraint::normalise;
use crate::{
    BoxSize, Constraint, ConstraintError, MAX_CONSTRAINED_SIZE, MAX_SIZE, MIN_SIZE, Position,
    Variant, jigsaw,
};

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
    #[error("{0:?} is not a variant: choose classic, diagonal, windoku, jigsaw or killer")]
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
    /// A variant was asked for without the constraints that make it.
    #[error("a {0} puzzle has to state its cages or other constraints")]
    MissingConstraints(Variant),
    /// The grid is too large to have constraints.
    #[error("a {0}x{0} grid cannot have constraints: their sizes run to {MAX_CONSTRAINED_SIZE}")]
    ConstrainedSize(usize),
    /// A constraint makes no sense.
    #[error(transparent)]
    Constraint(#[from] ConstraintError),
}

pub(crate) fn check_size(size: usize) -> Result<(), ShapeError> {
    if (MIN_SIZE..=MAX_SIZE).contains(&size) { Ok(()) } else { Err(ShapeError::Size(size)) }
}

/// A size, a list of units, each of which must hold every digit once, and any
/// [constraints](Constraint). Cloning is cheap.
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
pub struct Shape(Option<Arc<Definition>>);

#[derive(PartialEq, Eq, Hash)]
struct Definition {
    /// In normal form. If there are any, diagonals and windows are among them, not among the units.
    constraints: Vec<Constraint>,
    geometry: Cow<'static, Geometry>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Geometry {
    size: usize,
    variant: Variant,
    boxes: Option<BoxSize>,
    /// The region of each cell, for a jigsaw.
    regions: Option<Box<[u8]>>,
    /// `size` cells for each unit.
    unit_cells: Box<[u16]>,
}

static CLASSIC_GEOMETRY: LazyLock<Geometry> =
    LazyLock::new(|| Geometry::boxed(BoxSize::CLASSIC, Variant::Classic));

impl Geometry {
    fn new(size: usize, variant: Variant, other_units: impl IntoIterator<Item = usize>) -> Self {
        let rows = 0..size * size;
        let columns = rows.clone().map(|i| i % size * size + i / size);
        let unit_cells = rows.chain(columns).chain(other_units).map(|cell| cell as u16).collect();
        Self { size, variant, boxes: None, regions: None, unit_cells }
    }

    fn boxed(boxes: BoxSize, variant: Variant) -> Self {
        let size = boxes.size();
        let mut cells: Vec<_> = boxes.boxes().flatten().collect();
        if variant == Variant::Diagonal {
            cells.extend((0..size).map(|i| i * size + i));
            cells.extend((0..size).map(|i| i * size + size - 1 - i));
        } else if variant == Variant::Windoku {
            cells.extend(boxes.windows().flatten());
        }
        Self { boxes: Some(boxes), ..Self::new(size, variant, cells) }
    }
}

impl Shape {
    /// 9x9 with 3x3 boxes.
    pub const CLASSIC: Self = Self(None);

    /// A shape with boxes. For irregular regions see [`Shape::jigsaw`], and for cages
    /// [`Shape::with_constraints`].
    pub fn new(boxes: BoxSize, variant: Variant) -> Result<Self, ShapeError> {
        match variant {
            Variant::Classic if boxes == BoxSize::CLASSIC => Ok(Self::CLASSIC),
            Variant::Jigsaw => Err(ShapeError::MissingRegions),
            Variant::Killer | Variant::Mixed => Err(ShapeError::MissingConstraints(variant)),
            Variant::Windoku if boxes.rows() != boxes.columns() => {
                Err(ShapeError::OblongWindoku(boxes))
            }
            _ => Ok(Self::of(Geometry::boxed(boxes, variant))),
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
        Ok(Self::of(Geometry { regions: Some(regions), ..geometry }))
    }

    fn of(geometry: Geometry) -> Self {
        Self(Some(Arc::new(Definition { constraints: Vec::new(), geometry: Cow::Owned(geometry) })))
    }

    /// This shape with more constraints, on a grid of up to 16x16. Their order does not matter.
    ///
    /// Rules combine: a jigsaw can take [diagonals](crate::GlobalRule) and cages. Boxes with nothing
    /// but both diagonals, or the windows, are the same shape as that [`Variant`].
    pub fn with_constraints(
        &self,
        more: impl IntoIterator<Item = Constraint>,
    ) -> Result<Self, ShapeError> {
        let mut constraints: Vec<_> = more.into_iter().collect();
        if constraints.is_empty() {
            return Ok(self.clone());
        } else if self.size() > MAX_CONSTRAINED_SIZE {
            return Err(ShapeError::ConstrainedSize(self.size()));
        }
        let (geometry, own) = self.taken_apart();
        constraints.extend(own);
        normalise(&mut constraints, self)?;
        Ok(self
            .variant_with(&constraints)
            .unwrap_or_else(|| Self(Some(Arc::new(Definition { constraints, geometry })))))
    }

    /// The diagonal or windoku shape, if these constraints are just its extra units.
    fn variant_with(&self, constraints: &[Constraint]) -> Option<Self> {
        let is_unit = |it: &Constraint| matches!(it, Constraint::Distinct { cells } if cells.len() == self.size());
        let boxes = self.boxes().filter(|_| constraints.iter().all(is_unit))?;
        [Variant::Diagonal, Variant::Windoku]
            .into_iter()
            .filter_map(|variant| Self::new(boxes, variant).ok())
            .find(|shape| shape.beyond_boxes() == constraints)
    }

    /// The rows, columns and boxes or regions, and all else as constraints in normal form.
    fn taken_apart(&self) -> (Cow<'static, Geometry>, Vec<Constraint>) {
        let geometry = match (self.boxes(), self.geometry().variant) {
            (Some(BoxSize::CLASSIC), _) => Cow::Borrowed(&*CLASSIC_GEOMETRY),
            (Some(boxes), Variant::Diagonal | Variant::Windoku) => {
                Cow::Owned(Geometry::boxed(boxes, Variant::Classic))
            }
            _ => Cow::Owned(self.geometry().clone()),
        };
        (geometry, self.beyond_boxes())
    }

    /// Every rule but the rows, the columns and the boxes or regions, in normal form.
    pub(crate) fn beyond_boxes(&self) -> Vec<Constraint> {
        let extra_units = self.units().skip(3 * self.size());
        let groups = extra_units.map(|unit| Constraint::Distinct { cells: unit.into() });
        groups.chain(self.constraints().iter().cloned()).collect()
    }

    /// The same units, without the constraints.
    pub fn without_constraints(&self) -> Self {
        match self.geometry() {
            _ if !self.has_constraints() => self.clone(),
            Geometry { boxes: Some(BoxSize::CLASSIC), .. } => Self::CLASSIC,
            geometry => Self::of(geometry.clone()),
        }
    }

    fn geometry(&self) -> &Geometry {
        self.0.as_ref().map_or_else(|| &*CLASSIC_GEOMETRY, |it| &it.geometry)
    }

    /// Whether this is [`Shape::CLASSIC`].
    #[inline]
    pub fn is_classic(&self) -> bool {
        self.0.is_none()
    }

    /// The number of rows, which is also that of columns and of digits.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.as_ref().map_or(9, |it| it.geometry.size)
    }

    /// The number of cells.
    #[inline]
    pub fn cell_count(&self) -> usize {
        self.size() * self.size()
    }

    /// The variant.
    pub fn variant(&self) -> Variant {
        let is_cage = |it: &Constraint| matches!(it, Constraint::Cage { .. });
        match self.constraints() {
            [] => self.geometry().variant,
            all if self.boxes().is_some() && all.iter().all(is_cage) => Variant::Killer,
            _ => Variant::Mixed,
        }
    }

    /// The rules that are not [units](Shape::units), sorted.
    #[inline]
    pub fn constraints(&self) -> &[Constraint] {
        self.0.as_ref().map_or(&[], |it| &it.constraints)
    }

    /// Whether the units are not the whole of the rules.
    #[inline]
    pub fn has_constraints(&self) -> bool {
        !self.constraints().is_empty()
    }

    /// Whether the boxes are mere rows or columns.
    pub fn is_latin_square(&self) -> bool {
        self.boxes().is_some_and(|boxes| boxes.rows() == 1 || boxes.columns() == 1)
    }

    /// The box or region that holds a cell, numbered from 0 in order of first appearance.
    pub fn region_of(&self, cell: usize) -> usize {
        let Position { row, column } = Position::of(cell, self.size());
        match (self.boxes(), self.regions()) {
            (Some(boxes), _) => row - row % boxes.rows() + column / boxes.columns(),
            (None, regions) => regions.unwrap_or_default()[cell].into(),
        }
    }

    /// A line, cut wherever it passes into another box or region.
    pub fn pieces<'a>(&self, line: &'a [u16]) -> impl Iterator<Item = &'a [u16]> {
        line.chunk_by(|&a, &b| self.region_of(a.into()) == self.region_of(b.into()))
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
        match (index / size, self.geometry().variant) {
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
            Some(boxes) if !boxes.is_usual() => {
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
