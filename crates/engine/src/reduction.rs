//! Sudoku as exact cover.
//!
//! There is an item for each cell and one for each digit in each unit. Option
//! `cell * size + digit - 1` writes a digit in a cell. The problem depends on the shape alone:
//! givens are forced options, and digits missing from the pencilmarks are excluded ones.
//!
//! A cage has an item of its own, and one for each digit. An option for each of its combinations
//! covers the cage and the digits that the combination lacks, which leaves the rest to its cells.
//! A group without a total has a secondary item for each digit.

use std::fmt;
use std::ops::ControlFlow;

use sudex_board::{Constraint, Digits, Ending, Grid, Outcome, Puzzle, Shape, Task, Visitor};
use sudex_cover::{BuildError, Halt, Meter, OptionId, Problem, Scope, Solver};
use sudex_search::Engine;

/// Past this many solutions it pays to start again and count without writing out grids.
const FEW: u64 = 16;

/// Makes a Sudoku solver, of an exact-cover solver. Of constraints, it takes cages and groups.
///
/// It keeps the solver for the latest shape, so a run of 9x9 puzzles allocates nothing.
pub(crate) struct Reduction {
    engine: Engine,
    loaded: Option<Loaded>,
}

struct Loaded {
    shape: Shape,
    solver: Box<dyn Solver>,
    forced: Vec<OptionId>,
    excluded: Vec<OptionId>,
    /// The cell and the digit of each option, which spares a division for each.
    placements: Vec<(u16, u8)>,
    cells: Vec<u8>,
}

impl Reduction {
    /// A Sudoku solver that searches with this engine.
    pub(crate) fn new(engine: Engine) -> Self {
        Self { engine, loaded: None }
    }

    fn load(&mut self, puzzle: &Puzzle) -> Result<&mut Loaded, Halt> {
        let shape = puzzle.shape();
        let loaded = match self.loaded.take().filter(|loaded| loaded.shape == *shape) {
            Some(loaded) => loaded,
            None => Loaded::new(&self.engine, shape)?,
        };
        let loaded = self.loaded.insert(loaded);
        loaded.restrict_to(puzzle);
        Ok(loaded)
    }
}

impl Loaded {
    fn new(engine: &Engine, shape: &Shape) -> Result<Self, Halt> {
        let problem = problem_of(shape).expect("a shape's items are distinct and well named");
        let digits = 1..=shape.size() as u8;
        Ok(Self {
            shape: shape.clone(),
            solver: engine.solver(&problem).map_err(|_| Halt::Unsupported)?,
            forced: Vec::new(),
            excluded: Vec::new(),
            placements: (0..shape.cell_count() as u16)
                .flat_map(|cell| digits.clone().map(move |digit| (cell, digit)))
                .collect(),
            cells: vec![0; shape.cell_count()],
        })
    }

    fn restrict_to(&mut self, puzzle: &Puzzle) {
        let size = self.shape.size();
        let option = |cell: usize, digit: u8| OptionId::new(cell * size + usize::from(digit) - 1);
        // Without a branch, since which cells are given is all but random.
        let givens = puzzle.givens().cells();
        let mut count = 0;
        self.forced.resize(givens.len(), OptionId::new(0));
        for (cell, &digit) in givens.iter().enumerate() {
            self.forced[count] = option(cell, digit.max(1));
            count += usize::from(digit != 0);
        }
        self.forced.truncate(count);
        self.excluded.clear();
        for (cell, marks) in puzzle.pencilmarks().unwrap_or_default().iter().enumerate() {
            let missing = Digits::from_bits(Digits::all(size).bits() & !marks.bits());
            self.excluded.extend(missing.iter().map(|digit| option(cell, digit)));
        }
    }

    fn count(&mut self, task: &Task<'_>, first: Option<Grid>) -> Outcome {
        let mut meter = task.meter();
        let scope = Scope { forced: &self.forced, excluded: &self.excluded };
        let tally = self.solver.count(scope, task.limit(), &mut meter);
        Outcome::new(tally.count, first, meter.spent(), tally.ending)
    }
}

fn problem_of(shape: &Shape) -> Result<Problem, BuildError> {
    let size = shape.size();
    let mut builder = Problem::builder();
    // Only their numbers matter, and the items of a unit's digits are consecutive.
    let count = shape.cell_count() + shape.units().len() * size;
    let items =
        (0..count).map(|i| builder.primary(i.to_string())).collect::<Result<Vec<_>, _>>()?;
    let (cell_items, unit_items) = items.split_at(shape.cell_count());
    let mut groups: Vec<_> =
        shape.units().zip(unit_items.chunks(size).map(<[_]>::to_vec)).collect();
    let mut cages = Vec::new();
    for (index, constraint) in shape.constraints().iter().enumerate() {
        if let Constraint::Cage { cells, total } = constraint {
            let digits = (1..=size).map(|digit| builder.primary(format!("{index}={digit}")));
            groups.push((cells, digits.collect::<Result<_, _>>()?));
            cages.push((builder.primary(format!("{index}="))?, groups.len() - 1, *total));
        }
    }
    for (index, constraint) in shape.constraints().iter().enumerate() {
        if let Constraint::Distinct { cells } = constraint {
            let digits = (1..=size).map(|digit| builder.secondary(format!("{index}={digit}")));
            groups.push((cells, digits.collect::<Result<_, _>>()?));
        }
    }

    let mut groups_of = vec![Vec::new(); shape.cell_count()];
    for (cells, digit_items) in &groups {
        cells.iter().for_each(|&cell| groups_of[usize::from(cell)].push(digit_items));
    }
    for (&cell_item, groups) in cell_items.iter().zip(&groups_of) {
        for digit in 0..size {
            builder.option_of([cell_item].into_iter().chain(groups.iter().map(|it| it[digit])))?;
        }
    }
    for (cage_item, group, total) in cages {
        let (cells, digit_items) = &groups[group];
        for digits in (0..1 << size).map(Digits::from_bits).filter(|it| it.len() == cells.len()) {
            if digits.iter().map(u16::from).sum::<u16>() == total {
                let lacking = (1..).zip(digit_items).filter(|&(digit, _)| !digits.contains(digit));
                builder.option_of([cage_item].into_iter().chain(lacking.map(|(_, &item)| item)))?;
            }
        }
    }
    Ok(builder.build())
}

impl sudex_board::Solver for Reduction {
    fn supports(&self, puzzle: &Puzzle) -> bool {
        let is_stated =
            |it: &Constraint| matches!(it, Constraint::Cage { .. } | Constraint::Distinct { .. });
        puzzle.shape().constraints().iter().all(is_stated)
    }

    fn search(
        &mut self,
        puzzle: &Puzzle,
        meter: &mut Meter<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Halt> {
        let Loaded { solver, forced, excluded, placements, cells, .. } = self.load(puzzle)?;
        solver.search(Scope { forced, excluded }, meter, &mut |solution| {
            // Start from blanks, so that the rules check sees whatever the solver left out.
            cells.fill(0);
            for &(cell, digit) in solution.iter().filter_map(|o| placements.get(o.index())) {
                cells[usize::from(cell)] = digit;
            }
            visit(&Grid::new(cells).expect("the placements are the shape's cells and digits"))
        })
    }

    fn solve(&mut self, puzzle: &Puzzle, task: &Task<'_>) -> Outcome {
        let go_on = &mut |_: &Grid| ControlFlow::Continue(());
        let mut few = Task::count(task.limit().min(FEW)).with_budget(task.budget());
        if let Some(monitor) = task.monitor() {
            few = few.with_monitor(monitor);
        }
        let start = self.list(puzzle, &few, go_on);
        match &mut self.loaded {
            Some(loaded) if start.ending == Ending::ReachedLimit && task.limit() > FEW => {
                loaded.count(task, start.solution)
            }
            _ => start,
        }
    }
}

impl fmt::Debug for Reduction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Reduction({:?})", self.engine.name())
    }
}
