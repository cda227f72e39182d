//! From a shape's constraints to a model's rules.

use sudex_board::{Constraint, Puzzle, Relation, Shape};

use crate::cell_set::CellSet;
use crate::derive::Equation;
use crate::model::Model;
use crate::rule::{Kind, PairTable};

/// A region sum line with more pieces than this equates only those that are next to each other.
const FEW_PIECES: usize = 5;

/// Every way in which a constraint relates two cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Link {
    Is(Relation),
    IsNot(Relation),
    Apart(u8),
    /// The digits are in the same class, or are not.
    Third {
        is_same: bool,
    },
    Remainder {
        divisor: u8,
        is_same: bool,
    },
}

impl Link {
    const EQUAL: Self = Self::Is(Relation::Difference(0));

    fn holds(self, size: usize, a: u8, b: u8) -> bool {
        let third = |digit: u8| 3 * (digit - 1) / size as u8;
        match self {
            Self::Is(relation) => relation.holds(a, b),
            Self::IsNot(relation) => !relation.holds(a, b),
            Self::Apart(gap) => a.abs_diff(b) >= gap,
            Self::Third { is_same } => (third(a) == third(b)) == is_same,
            Self::Remainder { divisor, is_same } => (a % divisor == b % divisor) == is_same,
        }
    }
}

/// Compiles one puzzle after another, in the same buffers.
#[derive(Debug, Default)]
pub(crate) struct Compiler {
    pub(crate) model: Model,
    /// The candidates with which the search starts.
    pub(crate) root: Vec<u16>,
    /// The totals that the puzzle states, for more to be derived from.
    pub(crate) equations: Vec<Equation>,
    /// Two cells, the lesser first, and what they may hold.
    pairs: Vec<([u8; 2], PairTable)>,
    /// The links met so far, each with its table and that of the cells swapped.
    links: Vec<(Link, [PairTable; 2])>,
    clones: Vec<[u8; 2]>,
    /// For each cell, the peers that no other rule keeps its digit from. Empty if there are none.
    sights: Vec<CellSet>,
}

impl Compiler {
    pub(crate) fn compile(&mut self, puzzle: &Puzzle) {
        let shape = puzzle.shape();
        if self.model.size != shape.size() {
            self.links.clear();
        }
        self.model.reset(shape);
        self.root.clear();
        self.root.extend((0..shape.cell_count()).map(|cell| puzzle.candidates(cell).bits() as u16));
        self.equations.clear();
        self.pairs.clear();
        self.clones.clear();
        self.sights.clear();
        // Sums and pairs gain from knowing which of their cells differ, so they come second.
        shape.constraints().iter().for_each(|constraint| self.add_peers_and_links(constraint));
        self.add_pairs();
        for (cell, &others) in (0..=u8::MAX).zip(&self.sights).filter(|(_, it)| !it.is_empty()) {
            self.model.add_sight(cell, others);
        }
        if !self.model.is_impossible {
            shape.constraints().iter().for_each(|constraint| self.add_rules(constraint, shape));
        }
    }

    fn add_peers_and_links(&mut self, constraint: &Constraint) {
        match constraint {
            Constraint::Cage { cells, .. }
            | Constraint::Renban { cells }
            | Constraint::Thermometer { cells } => self.model.note_distinct(cells),
            Constraint::Distinct { cells } if cells.len() == self.model.size => {
                self.model.add_unit(cells);
            }
            Constraint::Distinct { cells } => self.add_sights(cells),
            &Constraint::Pair { cells, relation } => self.link(cells, Link::Is(relation)),
            &Constraint::NotPair { cells, relation } => self.link(cells, Link::IsNot(relation)),
            Constraint::Whisper { cells, gap } => {
                cells.array_windows().for_each(|&pair| self.link(pair, Link::Apart(*gap)));
            }
            Constraint::Palindrome { cells } => {
                for (&a, &b) in cells.iter().zip(cells.iter().rev()).take(cells.len() / 2) {
                    self.link([a, b], Link::EQUAL);
                    self.clones.push([a as u8, b as u8]);
                }
            }
            Constraint::Between { cells } => {
                if let &[first, ref inner @ .., last] = &cells[..] {
                    inner.iter().for_each(|&cell| self.model.note_distinct(&[first, cell, last]));
                }
            }
            Constraint::Entropic { cells } => {
                self.link_cycle(cells, 3, |is_same| Link::Third { is_same });
            }
            &Constraint::Modular { ref cells, divisor } => {
                self.link_cycle(cells, divisor.into(), |is_same| Link::Remainder {
                    divisor,
                    is_same,
                });
            }
            Constraint::Sum { .. }
            | Constraint::Arrow { .. }
            | Constraint::RegionSum { .. }
            | Constraint::Quadruple { .. }
            | Constraint::Sandwich { .. }
            | Constraint::Skyscraper { .. }
            | Constraint::XSum { .. } => {}
        }
    }

    /// Has some cells differ, which are too few to make a unit.
    fn add_sights(&mut self, cells: &[u16]) {
        self.sights.resize(self.model.cell_count(), CellSet::EMPTY);
        let set = CellSet::of(cells);
        for &cell in cells {
            let known = self.model.peers(cell as u8) | CellSet::only(cell as u8);
            self.sights[usize::from(cell)] |= set - known;
        }
        self.model.note_distinct(cells);
    }

    /// A line on which any `period` successive cells are of different classes. Since there are no
    /// more classes than that, they repeat.
    fn link_cycle(&mut self, cells: &[u16], period: usize, link: impl Fn(bool) -> Link) {
        // A period that is longer than the digits allow would take very many links to refute.
        self.model.note_distinct(&cells[..period.min(cells.len())]);
        if self.model.is_impossible {
            return;
        }
        for (place, &cell) in cells.iter().enumerate() {
            for (distance, &other) in (1..=period).zip(&cells[place + 1..]) {
                self.link([cell, other], link(distance == period));
            }
        }
    }

    fn link(&mut self, cells: [u16; 2], link: Link) {
        let size = self.model.size;
        let place = self.links.iter().position(|(known, _)| *known == link).unwrap_or_else(|| {
            let forwards = PairTable::new(size, |a, b| link.holds(size, a, b));
            let backwards = PairTable::new(size, |a, b| link.holds(size, b, a));
            self.links.push((link, [forwards, backwards]));
            self.links.len() - 1
        });
        let [a, b] = cells.map(|cell| cell as u8);
        self.pairs.push(([a.min(b), a.max(b)], self.links[place].1[usize::from(a > b)]));
    }

    /// Makes one rule of all that is said of any two cells.
    fn add_pairs(&mut self) {
        self.pairs.sort_unstable_by_key(|(cells, _)| *cells);
        self.pairs.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            if is_same {
                earlier.1 = earlier.1.and(later.1);
            }
            is_same
        });
        for (cells, _) in self.pairs.iter().filter(|(_, table)| table.repeats() == 0) {
            self.model.note_distinct(&cells.map(u16::from));
        }
        // Clones hold the same digit, so each has the other's peers.
        for [a, b] in self.clones.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            for peer in (self.model.peers(a) - self.model.peers(b)).iter() {
                self.model.note_distinct(&[b.into(), peer.into()]);
            }
        }
        for &([a, b], table) in &self.pairs {
            if a == b {
                self.root[usize::from(a)] &= table.repeats();
            } else {
                self.model.add_pair([a, b], table);
            }
        }
    }

    fn add_rules(&mut self, constraint: &Constraint, shape: &Shape) {
        let model = &mut self.model;
        match constraint {
            Constraint::Cage { cells, total } => {
                let total = i32::from(*total);
                model.add(
                    Kind::Cage(model.combinations.totalling(cells.len(), total).into()),
                    cells,
                );
                self.equations.push(Equation::total(CellSet::of(cells), total));
            }
            &Constraint::Pair { cells, relation: Relation::Total(total) } => {
                self.equations.push(Equation::total(CellSet::of(&cells), total.into()));
            }
            Constraint::Renban { cells } => {
                model.add(Kind::Cage(model.combinations.runs(cells.len()).into()), cells);
            }
            Constraint::Thermometer { cells } => model.add(Kind::Rising, cells),
            Constraint::Sum { terms, total } => {
                self.add_sum(terms.iter().map(|&(cell, weight)| (cell, weight.into())), *total);
            }
            Constraint::Arrow { cells, bulb } => {
                let weights = [-100, -10, -1].into_iter().skip(3 - usize::from(*bulb));
                self.add_sum(cells.iter().copied().zip(weights.chain(std::iter::repeat(1))), 0);
            }
            Constraint::RegionSum { cells } => {
                let pieces: Vec<_> = shape.pieces(cells).collect();
                let reach = if pieces.len() <= FEW_PIECES { FEW_PIECES } else { 1 };
                for (place, first) in pieces.iter().enumerate() {
                    for second in pieces[place + 1..].iter().take(reach) {
                        let plus = first.iter().map(|&cell| (cell, 1));
                        self.add_sum(plus.chain(second.iter().map(|&cell| (cell, -1))), 0);
                    }
                }
            }
            Constraint::Between { cells } if cells.len() > 2 => model.add(Kind::Between, cells),
            Constraint::Quadruple { cells, digits } => {
                let digits = std::array::from_fn(|place| digits.get(place).copied().unwrap_or(0));
                model.add(Kind::Quadruple(digits), cells);
            }
            Constraint::Sandwich { cells, total } => {
                model.add(Kind::Sandwich((*total).into()), cells)
            }
            Constraint::Skyscraper { cells, visible } => {
                let visible = usize::from(*visible);
                model.is_impossible |= !(1..=cells.len()).contains(&visible);
                model.add(Kind::Skyscraper(visible), cells);
            }
            Constraint::XSum { cells, total } => model.add(Kind::XSum((*total).into()), cells),
            Constraint::Distinct { .. }
            | Constraint::Pair { .. }
            | Constraint::NotPair { .. }
            | Constraint::Whisper { .. }
            | Constraint::Palindrome { .. }
            | Constraint::Between { .. }
            | Constraint::Entropic { .. }
            | Constraint::Modular { .. } => {}
        }
    }

    /// A cell that is listed twice has the total of its weights.
    fn add_sum(&mut self, terms: impl Iterator<Item = (u16, i32)>, total: i32) {
        let mut terms: Vec<_> = terms.collect();
        terms.sort_unstable();
        let mut parts = vec![(CellSet::EMPTY, 1), (CellSet::EMPTY, -1)];
        for listings in terms.chunk_by(|a, b| a.0 == b.0) {
            let cell = CellSet::only(listings[0].0 as u8);
            let weight = listings.iter().map(|&(_, weight)| weight).sum();
            match parts.iter_mut().find(|(_, known)| *known == weight) {
                Some((cells, _)) => *cells |= cell,
                None if weight != 0 => parts.push((cell, weight)),
                None => {}
            }
        }
        self.model.add_sum(&parts, total);
        if let [(plus, _), (minus, _)] = parts[..] {
            self.equations.push(Equation { plus, minus, total });
        }
    }
}
