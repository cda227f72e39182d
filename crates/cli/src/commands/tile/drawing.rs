//! Writing tilings: as letters, as JSON Lines or as one image.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use sudex::corpus::OutputFormat;
use sudex::cover::{Instance, OptionId, Report, Search};
use sudex::tiling::{Solution, Tiling, svg};

use super::input::Puzzle;
use crate::commands::cover::task::{Subject, Write};

/// An image is made whole in memory, and nobody could look at a larger one.
const MOST_IN_AN_IMAGE: usize = 2500;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum TileFormat {
    /// A letter for each piece, coloured on a terminal
    Text,
    /// A JSON array of `{"piece", "letter", "cells"}` objects for each tiling
    Jsonl,
    /// One image of all the tilings
    Svg,
}

impl TileFormat {
    /// The format that a file's name asks for. A table can hold counts, but not tilings.
    pub(crate) fn for_path(path: Option<&Path>, holds_solutions: bool) -> Result<Self> {
        let Some(path) = path else { return Ok(Self::Text) };
        let name = path.display();
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg")) {
            ensure!(holds_solutions, "{name}: an image needs --first, --list or --sample");
            return Ok(Self::Svg);
        }
        match OutputFormat::named_by(path) {
            Ok(None) => Ok(Self::Text),
            Ok(Some(OutputFormat::Jsonl)) if holds_solutions => Ok(Self::Jsonl),
            Ok(Some(OutputFormat::Tsv)) if !holds_solutions => Ok(Self::Text),
            _ if holds_solutions => bail!("{name}: tilings go in a .txt, .jsonl or .svg file"),
            _ => bail!("{name}: counts go in a .txt or .tsv file"),
        }
    }
}

/// A tiling whose solutions are drawn.
pub(crate) struct Drawing<'a> {
    puzzle: &'a Puzzle,
    tiling: &'a Tiling,
    instance: Instance,
    format: TileFormat,
    is_coloured: bool,
    /// Those for the image.
    held: Vec<Solution>,
}

impl<'a> Drawing<'a> {
    pub(crate) fn new(
        puzzle: &'a Puzzle,
        tiling: &'a Tiling,
        format: TileFormat,
        is_coloured: bool,
    ) -> Self {
        let instance = tiling.problem().clone().into();
        Self { puzzle, tiling, instance, format, is_coloured, held: Vec::new() }
    }
}

impl Subject for Drawing<'_> {
    fn name(&self) -> String {
        self.puzzle.name.clone()
    }

    fn instance(&self) -> &Instance {
        &self.instance
    }

    fn is_json(&self) -> bool {
        self.format == TileFormat::Jsonl
    }

    fn total(&self, search: &Search<'_>) -> Result<Report> {
        self.tiling.count(search).map_err(|error| self.puzzle.failure(error))
    }

    fn list(&mut self, search: &Search<'_>, write: &mut Write<'_>) -> Result<Report> {
        let mut page = Vec::new();
        let listed = self.tiling.list(search, |solution| {
            page.clear();
            self.encode(solution, &mut page)?;
            write(&page)
        });
        listed.map_err(|error| self.puzzle.failure(error))
    }

    fn encode(&mut self, options: &[OptionId], page: &mut Vec<u8>) -> ControlFlow<()> {
        let solution = self.tiling.solution(options);
        let text = match self.format {
            TileFormat::Text if self.is_coloured => solution.coloured().to_string(),
            TileFormat::Text => solution.to_string(),
            TileFormat::Jsonl => {
                serde_json::to_string(solution.pieces()).expect("pieces are strings and numbers")
            }
            TileFormat::Svg => {
                self.held.push(solution);
                let is_full = self.held.len() > MOST_IN_AN_IMAGE;
                return if is_full { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
            }
        };
        page.extend(text.bytes().chain([b'\n']));
        ControlFlow::Continue(())
    }

    /// An image takes the place of any word that says that there is no tiling.
    fn finish(&mut self, page: &mut Vec<u8>) -> Result<()> {
        if self.format == TileFormat::Svg {
            let fits = self.held.len() <= MOST_IN_AN_IMAGE;
            ensure!(fits, "an image holds at most {MOST_IN_AN_IMAGE} tilings: ask for fewer");
            *page = svg(&self.held).into();
        }
        Ok(())
    }
}
