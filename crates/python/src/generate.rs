//! `generate`.

use pyo3::prelude::*;
use sudex::Registry;
use sudex::board::Variant;
use sudex::generate::{Clues, Generate, Generated, Pattern, Request};
use sudex::simd::Level;

use crate::column::Form;
use crate::error::{Raise, value_error};
use crate::interrupt;
use crate::keywords::Keywords;
use crate::output::{Grids, PuzzleArrays, Puzzles};
use crate::rate::rating;

#[pyfunction]
pub(crate) fn generate<'py>(
    py: Python<'py>,
    keywords: Keywords<'py>,
) -> PyResult<(Puzzles<'py>, Bound<'py, PyAny>, u64)> {
    let count = keywords.number("n")?.unwrap_or(1);
    let variant = keywords.parsed("variant")?.unwrap_or_default();
    let request = request(&keywords, variant)?;
    let form = Form { size: request.size(), is_square: false };
    let solver = keywords.parsed("solver")?;
    let level = keywords.parsed("vector_level")?;
    let threads = keywords.threads()?.unwrap_or_default();
    let plus_one = keywords.flag("plus_one")?;
    keywords.finish()?;

    let mut puzzles = PuzzleArrays::new(py, count, form, plus_one, variant)?;
    let mut solutions = Grids::new(py, count, form, plus_one)?;
    let writer = puzzles.writer();
    let solution_writer = solutions.writer();
    let mut index = 0;
    let store = |Generated { puzzle, solution, .. }| {
        writer.set(index, &puzzle).expect("a generated puzzle has no pencilmarks");
        solution_writer.set(index, &solution);
        index += 1;
    };
    let made = interrupt::run(py, threads, |monitor| {
        let mut generate = Generate::new(request, count as u64);
        generate.solver = solver.unwrap_or(generate.solver);
        generate.registry = Registry::with_level(level.unwrap_or_else(Level::best));
        (generate.threads, generate.monitor) = (threads, Some(monitor));
        generate.run(None, store)
    });
    let seed = made?.map_err(Raise::raise)?.own.seed;
    Ok((puzzles.finish(), solutions.finish(), seed))
}

fn request(keywords: &Keywords<'_>, variant: Variant) -> PyResult<Request> {
    let pattern = keywords.parsed::<Pattern>("pattern")?;
    let size = keywords.number("size")?.or(pattern.as_ref().map(Pattern::size));
    let boxes = keywords.boxes()?;
    let mut request = Request::for_variant(variant, size, boxes).map_err(value_error)?;
    if let Some(pattern) = pattern {
        request = request.with_pattern(pattern);
    }
    request.seed = keywords.number("seed")?.unwrap_or(request.seed);
    request.symmetry = keywords.parsed("symmetry")?.unwrap_or(request.symmetry);
    request.difficulty = keywords.parsed("difficulty")?;
    request.technique = keywords.parsed("technique")?;
    if let Some(range) = keywords.range("rating")? {
        request.rating = Some(rating(*range.start())?..=rating(*range.end())?);
    }
    request.attempts = keywords.positive("attempts")?.unwrap_or(request.attempts);

    let fewest = keywords.number("min_clues")?;
    let most = keywords.number("max_clues")?;
    request.clues = match keywords.range::<usize>("clues")? {
        None => Clues::Minimal(fewest.unwrap_or(0)..=most.unwrap_or(usize::MAX)),
        Some(_) if fewest.or(most).is_some() => {
            return Err(value_error("`clues` goes with neither `min_clues` nor `max_clues`"));
        }
        Some(range) if range.start() == range.end() => Clues::Exactly(*range.start()),
        Some(range) => Clues::Drawn(range),
    };
    Ok(request)
}
