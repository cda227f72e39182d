//! The sets of pieces that have names. Each is grown a cell at a time.

use std::collections::BTreeSet;

use sudex_cover::Bounds;

use crate::grid::Shape;
use crate::pieces::{Origin, Piece};
use crate::{Grid, Pieces};

/// The names of each grid's sets, from that of one cell up.
const SETS: [(Grid, &str); 4] = [
    (
        Grid::Squares,
        "monominoes dominoes trominoes tetrominoes pentominoes hexominoes heptominoes octominoes",
    ),
    (Grid::Cubes, "monocubes dicubes tricubes tetracubes pentacubes hexacubes"),
    (Grid::Triangles, "moniamonds diamonds triamonds tetriamonds pentiamonds hexiamonds"),
    (Grid::Hexagons, "monohexes dihexes trihexes tetrahexes pentahexes hexahexes"),
];

/// The customary letters of some sets, in the order in which their shapes are grown.
const LETTERS: [(&str, &str); 4] = [
    ("trominoes", "IL"),
    ("tetrominoes", "ILTSO"),
    ("pentominoes", "ILYNPUVTWFZX"),
    ("soma", "VLTZPBA"),
];

pub(crate) fn names() -> String {
    let names = SETS.iter().flat_map(|(_, names)| names.split(' '));
    names.chain(["soma"]).collect::<Vec<_>>().join(", ")
}

pub(crate) fn set(name: &str) -> Option<Pieces> {
    let name = name.to_lowercase();
    let (grid, shapes) = if name == "soma" {
        (Grid::Cubes, soma())
    } else {
        SETS.iter().find_map(|&(grid, names)| {
            Some((grid, polyforms(grid, 1 + names.split(' ').position(|it| it == name)?)))
        })?
    };
    let customary = LETTERS.iter().find(|(set, _)| *set == name).map(|(_, letters)| *letters);
    let letters: Vec<_> = customary.map_or(('A'..='Z').collect(), |it| it.chars().collect());
    let has_letters = shapes.len() <= letters.len();
    let piece = |(index, shape): (usize, Shape)| Piece {
        name: if has_letters { letters[index].into() } else { format!("{:02}", index + 1) },
        shapes: [shape].into(),
        copies: Bounds::ONCE,
    };
    let mut pieces: Vec<_> = shapes.into_iter().enumerate().map(piece).collect();
    pieces.sort_by_key(|piece| (piece.name.len(), piece.name.clone()));
    Some(Pieces { grid, pieces, origin: Origin::NamedSet })
}

/// One of each connected shape of this many cells. Mirror images differ only in space, where a
/// piece cannot be turned into its own.
fn polyforms(grid: Grid, size: usize) -> Vec<Shape> {
    let mut shapes = BTreeSet::from([vec![grid.cell([0; 3])]]);
    for _ in 1..size {
        let mut grown = BTreeSet::new();
        for shape in &shapes {
            let around = shape.iter().flat_map(|&cell| grid.neighbours(cell));
            for cell in around.filter(|cell| !shape.contains(cell)) {
                grown.insert(grid.shape(shape.iter().copied().chain([cell])));
            }
        }
        let least_image = |shape: &Shape| {
            grid.images(shape, |motion| grid != Grid::Cubes || !motion.is_mirror).pop_first()
        };
        shapes = grown.iter().filter_map(least_image).collect();
    }
    shapes.into_iter().collect()
}

/// The polycubes of up to four cubes that are not boxes.
fn soma() -> Vec<Shape> {
    let is_box = |shape: &Shape| {
        let extent =
            |axis: usize| shape.iter().map(|cell| cell[axis]).collect::<BTreeSet<_>>().len();
        extent(0) * extent(1) * extent(2) == shape.len()
    };
    (3..=4).flat_map(|size| polyforms(Grid::Cubes, size)).filter(|shape| !is_box(shape)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PieceRules;

    /// OEIS A000105, A000162, A000577 and A000228; and for one side, A000988.
    #[test]
    fn the_sets_have_their_published_sizes() {
        let sizes = SETS.map(|(_, names)| {
            names.split(' ').map(|name| set(name).unwrap().pieces.len()).collect::<Vec<_>>()
        });
        let published: [&[usize]; 4] = [
            &[1, 1, 2, 5, 12, 35, 108, 369],
            &[1, 1, 2, 8, 29, 166],
            &[1, 1, 1, 3, 4, 12],
            &[1, 1, 3, 7, 22, 82],
        ];
        assert_eq!(sizes, published);
        let one_sided = PieceRules { one_sided: true, ..PieceRules::default() };
        assert_eq!(set("hexominoes").unwrap().under(one_sided, Grid::Squares).len(), 60);
    }

    #[test]
    fn pieces_have_their_customary_letters() {
        for (name, pictures) in [
            ("trominoes", "III,LL/L"),
            ("tetrominoes", "IIII,LLL/L,OO/OO,.SS/SS,TTT/.T"),
            (
                "pentominoes",
                ".FF/FF/.F,IIIII,LLLL/L,NNN/..NN,PPP/PP,TTT/.T/.T,U.U/UUU,V/V/VVV,W/WW/.WW,\
                 .X/XXX/.X,YYYY/.Y,ZZ/.Z/.ZZ",
            ),
            ("soma", "AA|../A.|A.,BB|.B/B.|..,LLL/L,PP|P./P.|..,TTT/.T,VV/V,ZZ/.ZZ"),
        ] {
            let named = set(name).unwrap();
            let text = pictures.replace(',', "\n\n").replace('/', "\n");
            let drawn = Pieces::drawn(&text, named.grid).unwrap();
            let [named, drawn] =
                [&named, &drawn].map(|it| it.under(PieceRules::default(), it.grid));
            assert_eq!(named, drawn, "{name}");
        }
    }
}
