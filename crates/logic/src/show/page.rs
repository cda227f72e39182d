//! An explanation as one HTML page, which loads nothing else.

use serde::Serialize;

use crate::any_size::Board;
use crate::{Explanation, Ratings, Step, Unrated};

/// What the page's script is given. Cells are numbered in reading order.
#[derive(Serialize)]
struct Data<'a> {
    size: usize,
    givens: Vec<u8>,
    candidates: Vec<Vec<u8>>,
    units: Vec<&'a [u16]>,
    /// The box or region of each cell.
    regions: Vec<usize>,
    summary: String,
    steps: Vec<Shown<'a>>,
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    step: &'a Step,
    /// The chains as text.
    details: String,
    cells: &'a [usize],
}

impl Explanation {
    /// A self-contained page that steps through the solution and draws chains on the grid.
    pub fn to_html(&self) -> String {
        let summary = match self.ratings {
            Ok(ratings @ Ratings { er, ep, ed, hardest: Some(hardest) }) => format!(
                "Rated {ratings}. The hardest step, {hardest}, rates {er}; the hardest up to the \
                 first digit placed rates {ep}; and the first step rates {ed}."
            ),
            Ok(_) => "The grid is already full.".into(),
            Err(Unrated::NotClassic) => {
                "Each step has the rating that its technique has on a classic 9x9 grid.".into()
            }
            Err(unrated) => format!("Not finished: {unrated}."),
        };
        let steps = self.steps.iter().map(|step| {
            let details = format!("{step:#}")[step.text.len()..].trim_start_matches('\n').into();
            Shown { step, details, cells: &step.cells }
        });
        let Board { shape, filled, candidates } = Board::new(&self.puzzle);
        let data = serde_json::to_string(&Data {
            size: shape.size(),
            givens: filled,
            candidates: candidates.into_iter().map(|digits| digits.iter().collect()).collect(),
            units: shape.units().collect(),
            regions: (0..shape.cell_count()).map(|cell| shape.region_of(cell)).collect(),
            summary,
            steps: steps.collect(),
        });
        // All of the data is numbers and this crate's own sentences, so it has no markup to escape.
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            script = include_str!("page.js"),
            data = data.expect("steps have no maps, so they always serialise"),
        )
    }
}
