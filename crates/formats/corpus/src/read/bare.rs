//! Reading classic puzzles as their digits alone, with no record made of each.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::chunk::{Chunk, Content};
use super::scan::Pattern;
use crate::Layout;
use crate::syntax::Syntax;
use crate::text::past_line_end;

/// The puzzles of a chunk that is *bare*: it has nothing but classic puzzles in the usual symbols,
/// each alone on a line or in a plain row or object. Reading into it again reuses its memory.
#[derive(Debug, Default)]
pub struct BarePuzzles {
    digits: Vec<[u8; 81]>,
    /// Where each row or object is in the chunk's text. Lines have no spans.
    pub(crate) spans: Vec<Range<usize>>,
}

impl BarePuzzles {
    /// The digits of each puzzle, with 0 for a blank.
    pub fn digits(&self) -> &[[u8; 81]] {
        &self.digits
    }

    /// Whether the puzzles came with other fields.
    pub fn have_fields(&self) -> bool {
        !self.spans.is_empty()
    }

    /// Reads a chunk, and says whether it is bare. The first of a file, which may have a header,
    /// never is.
    pub fn read(&mut self, chunk: &Chunk) -> bool {
        let layout = &*chunk.layout;
        let Content::Text { text, .. } = &chunk.content else { return false };
        self.spans.clear();
        match (&layout.syntax, &layout.pattern) {
            _ if chunk.is_first || !layout.notation.is_plain_classic() => false,
            (Syntax::Lines(_), _) => layout.notation.read_uniform_lines(text, &mut self.digits),
            (Syntax::Table(table), _) if chunk.first_line < table.body_line => false,
            (_, Some(pattern)) => {
                dispatch!(Level::new(), simd => self.read_plain(simd, layout, pattern, text))
            }
            _ => false,
        }
    }

    #[inline(always)]
    fn read_plain<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout,
        pattern: &Pattern,
        text: &[u8],
    ) -> bool {
        let mut start = 0;
        while start < text.len() {
            let rest = &text[start..];
            let Some((len, places)) = pattern.scan(simd, rest, &layout.columns) else {
                return false;
            };
            if self.digits.len() == self.spans.len() {
                self.digits.push([0; 81]);
            }
            let digits = &mut self.digits[self.spans.len()];
            if !layout.notation.quick_nine_with(simd, &rest[places.puzzle()], digits) {
                return false;
            }
            self.spans.push(start..start + len);
            start += past_line_end(rest, len);
        }
        self.digits.truncate(self.spans.len());
        true
    }
}
