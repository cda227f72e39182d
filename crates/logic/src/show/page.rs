//! An explanation as one HTML page, which loads nothing else.

use serde::Serialize;

use crate::{Explanation, Step};

/// What the page's script is given.
#[derive(Serialize)]
struct Data<'a> {
    givens: &'a [u8],
    summary: String,
    steps: Vec<Shown<'a>>,
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    step: &'a Step,
    sentence: String,
    /// The chains as text.
    details: String,
    cells: Vec<u8>,
}

impl Explanation {
    /// A self-contained page that steps through the solution and draws chains on the grid.
    pub fn to_html(&self) -> String {
        let summary = match self.ratings {
            Ok(ratings) => match ratings.hardest {
                Some(hardest) => format!("Rated {ratings}. The hardest technique is {hardest}."),
                None => format!("Rated {ratings}."),
            },
            Err(unrated) => format!("Not finished: {unrated}."),
        };
        let steps = self.steps.iter().map(|step| {
            let text = format!("{step:#}");
            let (sentence, details) = text.split_once('\n').unwrap_or((&text, ""));
            let sentence = sentence.to_owned();
            let details = details.to_owned();
            Shown { step, sentence, details, cells: step.cells().iter().collect() }
        });
        let givens = self.puzzle.as_classic().unwrap_or(&[0; 81]);
        let data = serde_json::to_string(&Data { givens, summary, steps: steps.collect() });
        // All of the data is numbers and this crate's own sentences, so it has no markup to escape.
        format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            script = include_str!("page.js"),
            data = data.expect("steps have no maps, so they always serialise"),
        )
    }
}
