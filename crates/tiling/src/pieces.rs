//! Pieces, and the ways in which they may lie.

use std::collections::{BTreeSet, HashMap};

use sudex_cover::Bounds;

use crate::grid::Shape;
use crate::{Fault, Grid, ReadError, named, picture};

/// The pieces of a puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pieces {
    pub(crate) grid: Grid,
    pub(crate) pieces: Vec<Piece>,
    pub(crate) origin: Origin,
}

/// Where pieces come from, which decides which of them are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// All the shapes of one size. If they are one-sided, their mirror images belong too.
    NamedSet,
    /// Pictures, of which those without a name are copies if they have one shape.
    Pictures,
    Notation,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    /// Empty for a picture that gives none.
    pub name: String,
    /// It may take any of these. Once the rules are applied, they are all its orientations.
    pub shapes: BTreeSet<Shape>,
    pub copies: Bounds,
}

/// What may be done with the pieces. By default each is used exactly once, and a flat one may be
/// turned over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PieceRules {
    /// Flat pieces may not be turned over. A named set then has both hands of each piece.
    pub one_sided: bool,
    /// Any piece may be used any number of times.
    pub reuse: bool,
    /// Pieces may be left over.
    pub spare: bool,
}

impl Pieces {
    /// A set such as `pentominoes`, `hexiamonds`, `tetracubes` or `soma`.
    pub fn named(name: &str) -> Result<Self, ReadError> {
        Ok(named::set(name).ok_or_else(|| Fault::UnknownSet(name.into()))?)
    }

    /// Pictures, parted by empty lines. Each has one mark, which is its name if it is a letter or a
    /// digit that no other picture has.
    pub fn drawn(text: &str, grid: Grid) -> Result<Self, ReadError> {
        let pictures = picture::read(text, grid)?;
        let mut uses = HashMap::new();
        pictures.iter().for_each(|picture| *uses.entry(picture.marks[0].mark).or_insert(0) += 1);
        let mut pieces = Vec::new();
        for picture in &pictures {
            let mark = picture.marks[0].mark;
            if let Some(other) = picture.marks.iter().find(|other| other.mark != mark) {
                return Err(Fault::SecondMark(mark, other.mark).at(other.line));
            }
            let shape = picture.grid.shape(picture.marks.iter().map(|mark| mark.cell));
            if !picture.grid.is_connected(&shape) {
                return Err(Fault::Disconnected.at(picture.marks[0].line));
            }
            let is_name = mark.is_alphanumeric() && uses[&mark] == 1;
            let name = if is_name { mark.into() } else { String::new() };
            pieces.push(Piece { name, shapes: [shape].into(), copies: Bounds::ONCE });
        }
        Ok(Self { grid: pictures[0].grid, pieces, origin: Origin::Pictures })
    }

    /// What the pieces are made of.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The pieces with all their orientations on this grid, and the copies that the rules allow.
    pub(crate) fn under(&self, rules: PieceRules, grid: Grid) -> Vec<Piece> {
        let may_mirror = grid != Grid::Cubes && !rules.one_sided;
        let oriented = |piece: &Piece| {
            let images =
                |shape: &Shape| grid.images(shape, |motion| may_mirror || !motion.is_mirror);
            Piece { shapes: piece.shapes.iter().flat_map(images).collect(), ..piece.clone() }
        };
        let mut pieces: Vec<_> = self.pieces.iter().map(oriented).collect();
        match self.origin {
            Origin::NamedSet if rules.one_sided => add_other_hands(&mut pieces, grid),
            Origin::Pictures => pieces = gather_copies(pieces),
            _ => {}
        }
        for Piece { copies, .. } in &mut pieces {
            copies.lower = if rules.reuse || rules.spare { 0 } else { copies.lower };
            copies.upper = if rules.reuse { u32::MAX } else { copies.upper };
        }
        pieces
    }
}

impl Piece {
    /// The orientations of its mirror image.
    pub(crate) fn mirrored(&self, grid: Grid) -> BTreeSet<Shape> {
        let mirror = grid.motions().into_iter().find(|motion| motion.is_mirror);
        let mirror = mirror.expect("every grid has a reflection");
        self.shapes.iter().map(|it| grid.shape(it.iter().map(|&cell| mirror.apply(cell)))).collect()
    }

    /// The cells of its smallest shape, and of its largest.
    pub(crate) fn areas(&self) -> [u64; 2] {
        let areas = self.shapes.iter().map(|shape| shape.len() as u64);
        [areas.clone().min(), areas.max()].map(Option::unwrap_or_default)
    }
}

fn add_other_hands(pieces: &mut Vec<Piece>, grid: Grid) {
    for index in 0..pieces.len() {
        let piece = &pieces[index];
        let shapes = piece.mirrored(grid);
        let name = match piece.name.to_lowercase() {
            same if same == piece.name => same + "'",
            lower_case => lower_case,
        };
        pieces.extend((shapes != piece.shapes).then_some(Piece {
            name,
            shapes,
            copies: piece.copies,
        }));
    }
}

/// Makes one piece of the unnamed ones of each shape, and names it.
fn gather_copies(drawn: Vec<Piece>) -> Vec<Piece> {
    let taken: BTreeSet<_> = drawn.iter().map(|piece| piece.name.clone()).collect();
    let letters = ('A'..='Z').map(String::from).chain((27..).map(|number: u32| number.to_string()));
    let mut names = letters.filter(|name| !taken.contains(name));
    let mut places = HashMap::new();
    let mut pieces: Vec<Piece> = Vec::new();
    for mut piece in drawn {
        if piece.name.is_empty() {
            let place = *places.entry(piece.shapes.clone()).or_insert(pieces.len());
            if let Some(Piece { copies, .. }) = pieces.get_mut(place) {
                *copies = Bounds { lower: copies.lower + 1, upper: copies.upper + 1 };
                continue;
            }
            piece.name = names.next().unwrap_or_default();
        }
        pieces.push(piece);
    }
    pieces
}
