//! Reading ISS text.

use std::collections::BTreeMap;

use sudex_board::{BoxSize, Cells, Constraint, Digits, GlobalRule, Relation};

use super::{RADIX, are_neighbours, diagonal_step, pair};
use crate::draft::{Draft, first_visits, groups};
use crate::error::number;
use crate::{Error, Parsed};

/// Items that are read before the others, since those depend on them.
const GRID_ITEMS: [&str; 3] = ["Shape", "NoBoxes", "Jigsaw"];

fn uncommented(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

pub(crate) fn recognises(text: &str) -> bool {
    let Some(items) = uncommented(text).next().and_then(|line| line.strip_prefix('.')) else {
        return false;
    };
    let (name, rest) = items.split_at(items.bytes().take_while(u8::is_ascii_alphabetic).count());
    // A plain grid can start with a blank and letters too, but they do not look like a word.
    let is_word = name.starts_with(char::is_uppercase)
        && name.bytes().filter(u8::is_ascii_lowercase).count() >= 4
        && !rest.contains("..");
    is_word || rest.trim_start().starts_with('~')
}

pub(crate) fn parse(text: &str) -> Result<Parsed, Error> {
    let text: String = uncommented(text).flat_map(str::split_whitespace).collect();
    let items = || text.split('.').filter(|item| !item.is_empty()).map(Item::of);
    let mut reader = Reader { draft: read_grid(items())?, placed: BTreeMap::new() };
    let mut arguments = Vec::new();
    for item in items().filter(|item| !GRID_ITEMS.contains(&item.name)) {
        arguments.clear();
        arguments.extend(item.arguments.into_iter().flat_map(|all| all.split('~')));
        reader.read(item.name, &arguments)?;
    }
    let Reader { mut draft, placed } = reader;
    placed.into_values().for_each(|constraint| draft.add(constraint));
    draft.finish().map(Parsed::from)
}

struct Item<'a> {
    name: &'a str,
    arguments: Option<&'a str>,
}

impl<'a> Item<'a> {
    fn of(text: &'a str) -> Self {
        match text.split_once('~') {
            Some((name, arguments)) => Self { name, arguments: Some(arguments) },
            None => Self { name: text, arguments: None },
        }
    }
}

/// The size, and the boxes or regions.
fn read_grid<'a>(items: impl Iterator<Item = Item<'a>>) -> Result<Draft, Error> {
    let mut size = None;
    let mut has_boxes = true;
    let mut maps = Vec::new();
    for Item { name, arguments } in items {
        let arguments = arguments.unwrap_or_default();
        match name {
            "Shape" => {
                let stated = read_size(arguments)?;
                if size.replace(stated).is_some_and(|earlier| earlier != stated) {
                    return Err(Error::syntax("the puzzle has two different Shape items"));
                }
            }
            "NoBoxes" => has_boxes = false,
            "Jigsaw" => maps.extend(arguments.rsplit('~').next()),
            _ => {}
        }
    }
    let size = size.unwrap_or(9);
    let mut draft = Draft::new(size)?;
    let mut maps = maps.into_iter().map(|map| read_map(map, size));
    if !has_boxes || BoxSize::usual(size).is_err() {
        match maps.next() {
            Some(labels) => draft.set_regions(&labels?)?,
            None => draft.set_boxes(1, size)?,
        }
    }
    for labels in maps {
        draft.regions(&labels?)?.into_iter().for_each(|cells| draft.add_cage(cells, 0));
    }
    Ok(draft)
}

fn read_size(arguments: &str) -> Result<usize, Error> {
    match arguments.split_once('x') {
        None if arguments.is_empty() => Ok(9),
        Some((rows, columns)) if rows == columns => number(rows, "size"),
        _ => Err(Error::unknown_rule(format_args!("Shape~{arguments}"))),
    }
}

/// A label for each cell that is in a region. Those that are in none share a label of their own.
fn read_map(map: &str, size: usize) -> Result<Vec<Option<char>>, Error> {
    let labels: Vec<_> = map.chars().collect();
    if labels.len() != size * size {
        let count = labels.len();
        return Err(Error::syntax(format!(
            "{count} jigsaw labels do not fill a {size}x{size} grid"
        )));
    }
    let spare = groups(&labels).into_iter().find(|(_, cells)| cells.len() >= 2 * size);
    let spare = spare.map(|(&label, _)| label);
    Ok(labels.into_iter().map(|label| Some(label).filter(|_| Some(label) != spare)).collect())
}

struct Reader {
    draft: Draft,
    /// Clues that a later one of their kind, in their place, replaces.
    placed: BTreeMap<(&'static str, Cells), Constraint>,
}

impl Reader {
    fn read(&mut self, name: &str, arguments: &[&str]) -> Result<(), Error> {
        match (name, arguments) {
            ("", marks) => marks.iter().try_for_each(|marks| self.read_marks(marks))?,
            ("Diagonal", ["1"]) => self.draft.add_rule(GlobalRule::RisingDiagonal),
            ("Diagonal", ["-1"]) => self.draft.add_rule(GlobalRule::FallingDiagonal),
            ("Windoku", []) => self.draft.add_rule(GlobalRule::Windoku),
            ("DisjointSets", []) => self.draft.add_rule(GlobalRule::DisjointGroups),
            ("AntiKnight", []) => self.draft.add_rule(GlobalRule::AntiKnight),
            ("AntiKing", []) => self.draft.add_rule(GlobalRule::AntiKing),
            ("AntiConsecutive", []) => self.draft.add_rule(GlobalRule::AntiConsecutive),
            ("StrictXV", []) => self.draft.add_rule(GlobalRule::NoUnmarkedXv),
            ("StrictKropki", []) => {
                self.draft.add_rule(GlobalRule::NoUndottedConsecutive);
                self.draft.add_rule(GlobalRule::NoUndottedDouble);
            }
            ("Cage", [total, cells @ ..]) => {
                self.draft.add_cage(self.cells(cells)?, number(total, "cage total")?);
            }
            ("Renban", cells) => self.draft.add_renban(&self.cells(cells)?),
            ("RegionSumLine", cells) => self.draft.add_region_sum(self.cells(cells)?)?,
            ("WhiteDot", cells) => self.read_pairs(Relation::Difference(1), cells)?,
            ("BlackDot", cells) => self.read_pairs(Relation::Ratio(2), cells)?,
            ("X", cells) => self.read_pairs(Relation::Total(10), cells)?,
            ("V", cells) => self.read_pairs(Relation::Total(5), cells)?,
            ("GreaterThan", cells) => self.read_pairs(Relation::Greater, cells)?,
            ("LittleKiller", [total, cell]) => self.read_little_killer(total, cell)?,
            ("Quad", [corner, digits @ ..]) => self.read_quadruple(corner, digits)?,
            ("Sandwich", [total, line]) => self.place(Constraint::Sandwich {
                cells: self.line(line)?,
                total: number(total, "sandwich total")?,
            }),
            ("Skyscraper" | "XSum", [line, clues @ ..]) if clues.len() <= 2 => {
                self.read_clues_at_both_ends(name, line, clues)?;
            }
            _ => self.draft.add(self.constraint(name, arguments)?),
        }
        Ok(())
    }

    /// An item that is just one constraint.
    fn constraint(&self, name: &str, arguments: &[&str]) -> Result<Constraint, Error> {
        let is_number = |text: &str| !text.starts_with(['R', 'r']);
        Ok(match (name, arguments) {
            ("AllDifferent", cells) => Constraint::Distinct { cells: self.cells(cells)? },
            ("Thermo", cells) => Constraint::Thermometer { cells: self.cells(cells)? },
            ("Palindrome", cells) => Constraint::Palindrome { cells: self.cells(cells)? },
            ("Between", cells) => Constraint::Between { cells: self.cells(cells)? },
            ("Entropic", cells) => Constraint::Entropic { cells: self.cells(cells)? },
            ("Arrow", cells) => Constraint::Arrow { cells: self.cells(cells)?, bulb: 1 },
            ("PillArrow", [length, cells @ ..]) => {
                let bulb = number(length, "pill length")?;
                let mut cells = self.cells(cells)?;
                cells.get_mut(..usize::from(bulb)).unwrap_or_default().sort_unstable();
                Constraint::Arrow { cells, bulb }
            }
            ("Whisper", [gap, cells @ ..]) if is_number(gap) => {
                Constraint::Whisper { cells: self.cells(cells)?, gap: number(gap, "gap")? }
            }
            ("Whisper", cells) => Constraint::Whisper { cells: self.cells(cells)?, gap: 5 },
            ("Modular", [divisor, cells @ ..]) => Constraint::Modular {
                cells: self.cells(cells)?,
                divisor: number(divisor, "divisor")?,
            },
            ("Sum", [total, cells @ ..]) => read_sum(total, self.cells(cells)?)?,
            ("Pair", [table, title, first, second]) if title.starts_with('_') => {
                let cells = [self.cell(first)?, self.cell(second)?];
                pair::constraint(table, title, cells, self.draft.size)
                    .ok_or_else(|| Error::unknown_rule(name))?
            }
            (
                "Cage" | "Sum" | "PillArrow" | "Modular" | "Quad" | "LittleKiller" | "Sandwich"
                | "Skyscraper" | "XSum" | "Diagonal",
                _,
            ) => return Err(Error::syntax(format!("a {name} item has the wrong arguments"))),
            _ => return Err(Error::unknown_rule(name)),
        })
    }

    /// A cell and its candidates, such as `R1C1_2_4`.
    fn read_marks(&mut self, marks: &str) -> Result<(), Error> {
        let (cell, digits) = marks.split_once('_').ok_or_else(|| Error::number(marks, "given"))?;
        let digits = digits.split('_').map(|digit| self.digit(digit));
        self.draft.restrict(self.cell(cell)?, digits.collect::<Result<Digits, _>>()?);
        Ok(())
    }

    /// Such an item binds every two of its cells that are neighbours.
    fn read_pairs(&mut self, relation: Relation, cells: &[&str]) -> Result<(), Error> {
        let cells = first_visits(&self.cells(cells)?);
        for (place, &second) in cells.iter().enumerate() {
            for &first in &cells[..place] {
                if are_neighbours(first, second, self.draft.size) {
                    self.draft.add(Constraint::Pair { cells: [first, second], relation });
                }
            }
        }
        Ok(())
    }

    fn read_little_killer(&mut self, total: &str, name: &str) -> Result<(), Error> {
        let size = self.draft.size;
        let cell = self.cell(name)?;
        let (down, right) =
            diagonal_step(cell, size).ok_or_else(|| Error::number(name, "start of a diagonal"))?;
        let cell = usize::from(cell);
        let cells = self.draft.ray(cell / size + 1, cell % size + 1, down, right);
        let terms = cells.into_iter().map(|cell| (cell, 1)).collect();
        self.place(Constraint::Sum { terms, total: number(total, "little killer total")? });
        Ok(())
    }

    fn read_quadruple(&mut self, corner: &str, digits: &[&str]) -> Result<(), Error> {
        let size = self.draft.size as u16;
        let corner = self.cell(corner)?;
        let cells = [0, 1, size, size + 1].map(|step| corner + step);
        let digits = digits.iter().map(|digit| self.digit(digit)).collect::<Result<_, _>>()?;
        self.place(Constraint::Quadruple { cells, digits });
        Ok(())
    }

    fn read_clues_at_both_ends(
        &mut self,
        name: &str,
        line: &str,
        clues: &[&str],
    ) -> Result<(), Error> {
        let near = self.line(line)?;
        let far = near.iter().rev().copied().collect();
        for (cells, clue) in [near, far].into_iter().zip(clues).filter(|(_, it)| !it.is_empty()) {
            self.place(match name {
                "XSum" => Constraint::XSum { cells, total: number(clue, "X-sum")? },
                _ => Constraint::Skyscraper { cells, visible: number(clue, "skyscraper clue")? },
            });
        }
        Ok(())
    }

    fn place(&mut self, constraint: Constraint) {
        self.placed.insert((constraint.name(), constraint.cells()), constraint);
    }

    fn digit(&self, text: &str) -> Result<u8, Error> {
        self.draft.digit(number(text, "digit")?)
    }

    fn cell(&self, name: &str) -> Result<u16, Error> {
        let cell = match *name.as_bytes() {
            [b'R' | b'r', row, b'C' | b'c', column] => self.draft.cell(index(row), index(column)),
            _ => None,
        };
        cell.ok_or_else(|| Error::cell(name, self.draft.size))
    }

    fn cells(&self, names: &[&str]) -> Result<Cells, Error> {
        names.iter().map(|name| self.cell(name)).collect()
    }

    /// A row or column such as `R2`, from the left or the top.
    fn line(&self, name: &str) -> Result<Cells, Error> {
        let number = |text: &str| match *text.as_bytes() {
            [symbol] => index(symbol),
            _ => text.parse().unwrap_or(0),
        };
        let line = match name.split_at_checked(1) {
            Some(("R" | "r", row)) => self.draft.ray(number(row), 1, 0, 1),
            Some(("C" | "c", column)) => self.draft.ray(1, number(column), 1, 0),
            _ => Cells::new(),
        };
        if line.is_empty() { Err(Error::number(name, "row or column")) } else { Ok(line) }
    }
}

/// The number of a row or column, from 1, or 0 for a symbol that is none.
fn index(symbol: u8) -> usize {
    char::from(symbol).to_digit(RADIX).unwrap_or(0) as usize
}

/// A total alone, or with a weight for each cell, as in `0_=_2_-1`.
fn read_sum(total: &str, cells: Cells) -> Result<Constraint, Error> {
    let (total, weights) = match total.split_once("_=_") {
        Some((total, weights)) => {
            (total, weights.split('_').map(|it| number(it, "weight")).collect::<Result<_, _>>()?)
        }
        None => (total, vec![1; cells.len()]),
    };
    if weights.len() != cells.len() {
        return Err(Error::syntax("a Sum item does not have one weight for each cell"));
    }
    let terms = cells.into_iter().zip(weights).collect();
    Ok(Constraint::Sum { terms, total: number(total, "total")? })
}
