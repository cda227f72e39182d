//! Rules of the whole grid. Each is only a name for many constraints, so no solver has to know it.

use super::{Cells, Constraint, Relation};
use crate::{BoxSize, Shape};

/// A rule that a puzzle states in words, and does not draw on any cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GlobalRule {
    /// The digits from the top left corner to the bottom right differ.
    FallingDiagonal,
    /// The digits from the bottom left corner to the top right differ.
    RisingDiagonal,
    /// The digits differ within box-sized windows, set one cell apart and one from the edge.
    Windoku,
    /// Cells at the same place in their [usual](BoxSize::usual) boxes differ.
    DisjointGroups,
    /// Cells a knight's move apart differ.
    AntiKnight,
    /// Cells a king's move apart differ.
    AntiKing,
    /// No neighbours are consecutive.
    AntiConsecutive,
    /// Neighbours without a dot are not consecutive.
    NoUndottedConsecutive,
    /// Of neighbours without a dot, neither is twice the other.
    NoUndottedDouble,
    /// Neighbours without an X or a V total neither 10 nor 5.
    NoUnmarkedXv,
}

impl GlobalRule {
    const ALL: [Self; 10] = [
        Self::FallingDiagonal,
        Self::RisingDiagonal,
        Self::Windoku,
        Self::DisjointGroups,
        Self::AntiKnight,
        Self::AntiKing,
        Self::AntiConsecutive,
        Self::NoUndottedConsecutive,
        Self::NoUndottedDouble,
        Self::NoUnmarkedXv,
    ];

    /// The constraints that the rule stands for, on a grid of this size whose dots and other marks
    /// are among `marks`. A rule about boxes has none on a grid that cannot have boxes.
    pub fn constraints(self, size: usize, marks: &[Constraint]) -> Vec<Constraint> {
        let side = size as u16;
        let group = |cells: &mut dyn Iterator<Item = usize>| Constraint::Distinct {
            cells: cells.map(|cell| cell as u16).collect(),
        };
        let differ = |pair: [u16; 2]| Constraint::Distinct { cells: Cells::from_slice(&pair) };
        let is_dot = |relation| matches!(relation, Relation::Difference(_) | Relation::Ratio(_));
        let is_xv = |relation| matches!(relation, Relation::Total(5 | 10));
        match (self, BoxSize::usual(size)) {
            (Self::FallingDiagonal, _) => vec![group(&mut (0..size).map(|i| i * (size + 1)))],
            (Self::RisingDiagonal, _) => vec![group(&mut (1..=size).map(|i| i * (size - 1)))],
            (Self::Windoku | Self::DisjointGroups, Err(_)) => Vec::new(),
            (Self::Windoku, Ok(boxes)) => boxes.windows().map(|mut it| group(&mut it)).collect(),
            (Self::DisjointGroups, Ok(boxes)) => {
                let place = |cell| (cell / size % boxes.rows(), cell % size % boxes.columns());
                let alike = |first| (0..size * size).filter(move |&it| place(it) == place(first));
                boxes.block(0, 0).map(|first| group(&mut alike(first))).collect()
            }
            (Self::AntiKnight, _) => {
                moves(side, &[(1, -2), (1, 2), (2, -1), (2, 1)]).map(differ).collect()
            }
            // Rows and columns see to the king's other moves.
            (Self::AntiKing, _) => moves(side, &[(1, -1), (1, 1)]).map(differ).collect(),
            (Self::AntiConsecutive, _) => forbid(&[Relation::Difference(1)], side, &[], is_dot),
            (Self::NoUndottedConsecutive, _) => {
                forbid(&[Relation::Difference(1)], side, marks, is_dot)
            }
            (Self::NoUndottedDouble, _) => forbid(&[Relation::Ratio(2)], side, marks, is_dot),
            (Self::NoUnmarkedXv, _) => {
                forbid(&[Relation::Total(5), Relation::Total(10)], side, marks, is_xv)
            }
        }
    }
}

impl Shape {
    /// The shape's rules as a setter would state them: those of the whole grid, and the constraints
    /// that they leave.
    pub fn global_rules(&self) -> (Vec<GlobalRule>, Vec<Constraint>) {
        let all = self.beyond_boxes();
        let mut is_covered = vec![false; all.len()];
        let mut rules = Vec::new();
        for rule in GlobalRule::ALL {
            let parts = rule.constraints(self.size(), &all);
            let places: Option<Vec<_>> =
                parts.iter().map(|it| all.binary_search(it).ok()).collect();
            if let Some(places) = places.filter(|it| it.iter().any(|&place| !is_covered[place])) {
                places.into_iter().for_each(|place| is_covered[place] = true);
                rules.push(rule);
            }
        }
        let left = all.into_iter().zip(is_covered).filter(|&(_, is_covered)| !is_covered);
        (rules, left.map(|(constraint, _)| constraint).collect())
    }
}

/// Every two cells that are one of these steps, down and to the right, apart.
fn moves(side: u16, steps: &[(u16, i16)]) -> impl Iterator<Item = [u16; 2]> {
    (0..side * side).flat_map(move |cell| {
        steps.iter().filter_map(move |&(down, right)| {
            let row = cell / side + down;
            let column = (cell % side).checked_add_signed(right)?;
            (row < side && column < side).then_some([cell, row * side + column])
        })
    })
}

/// Forbids relations between all neighbours but those that have a mark.
fn forbid(
    relations: &[Relation],
    side: u16,
    marks: &[Constraint],
    is_mark: impl Fn(Relation) -> bool,
) -> Vec<Constraint> {
    let mut marked = Vec::new();
    for mark in marks {
        if let &Constraint::Pair { cells: [a, b], relation } = mark
            && is_mark(relation)
        {
            marked.push([a.min(b), a.max(b)]);
        }
    }
    marked.sort_unstable();
    moves(side, &[(0, 1), (1, 0)])
        .filter(|pair| marked.binary_search(pair).is_err())
        .flat_map(|cells| {
            relations.iter().map(move |&it| Constraint::NotPair { cells, relation: it })
        })
        .collect()
}
