//! Finding where a chunk can end. This is the serial stage, so lines and rows are not even visited.

use memchr::{memchr, memrchr2};

use crate::input::Input;
use crate::layout::Layout;
use crate::syntax::{Piece, Syntax, grid_framer, table, xml};
use crate::text::past_line_end;
use crate::window::Window;

#[derive(Debug)]
pub(super) enum Cutter {
    Lines,
    Rows { separator: u8 },
    Grids(grid_framer::Framer),
    Xml(xml::Framer),
}

/// The length of a chunk, and its pieces if a framer has cut it.
#[derive(Default)]
pub(super) struct Cut {
    pub(super) len: usize,
    pub(super) pieces: Vec<Piece>,
}

impl Cutter {
    pub(super) fn new(layout: &Layout) -> Self {
        match &layout.syntax {
            Syntax::Lines(_) | Syntax::JsonLines(_) | Syntax::Json(_) => Self::Lines,
            Syntax::Table(table) => Self::Rows { separator: table.separator },
            Syntax::Grids(grids) => {
                Self::Grids(grid_framer::Framer::new(*grids, layout.keeps_every_line))
            }
            Syntax::Xml => Self::Xml(xml::Framer::default()),
        }
    }

    /// Whether the input may end here.
    pub(super) fn is_closed(&self) -> bool {
        match self {
            Self::Lines | Self::Rows { .. } | Self::Grids(_) => true,
            Self::Xml(framer) => framer.is_closed(),
        }
    }

    /// About `wanted` bytes of what has arrived; none if that holds nothing whole.
    pub(super) fn cut(&mut self, layout: &Layout, input: &Input, wanted: usize) -> Cut {
        let mut cut = Cut::default();
        while cut.len < wanted {
            let window = input.window(cut.len);
            let piece = match self {
                Self::Lines => return Cut { len: lines(window, wanted), ..cut },
                Self::Rows { separator } => {
                    return Cut { len: rows(window, wanted, *separator), ..cut };
                }
                Self::Grids(framer) => framer.piece(&layout.notation, window),
                Self::Xml(framer) => framer.piece(window),
            };
            let Some(piece) = piece else { break };
            cut.len += piece.len;
            cut.pieces.push(piece);
        }
        cut
    }
}

/// The length of the whole lines within `wanted` bytes, or else of the first line.
fn lines(window: Window, wanted: usize) -> usize {
    let text = window.text;
    match memrchr2(b'\n', b'\r', &text[..wanted.min(text.len())]) {
        Some(end) => past_line_end(text, end),
        None => window.line().map_or(0, |(_, len)| len),
    }
}

/// The same for rows, which differ from lines only where there are quotes.
fn rows(window: Window, wanted: usize, separator: u8) -> usize {
    let mut len = lines(window, wanted);
    if memchr(b'"', &window.text[..len]).is_some() {
        len = 0;
        while len < wanted
            && let Some((_, row)) = table::row(window.after(len), separator)
        {
            len += row;
        }
    }
    len
}
