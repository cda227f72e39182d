//! The parts that a reply marks: its reasoning, and its answer.
//!
//! Marks are sought in a copy in ASCII lower case, which has the same offsets as the reply.

const REASONING_TAGS: [&str; 5] = ["think", "thinking", "thought", "reasoning", "scratchpad"];

/// What follows a reply's reasoning. Reasoning that never ends leaves nothing of itself.
pub(crate) fn after_reasoning(reply: &str) -> &str {
    if !reply.contains('<') {
        return reply;
    }
    let lower = reply.to_ascii_lowercase();
    let past_close = |name| {
        let close = format!("</{name}>");
        lower.rfind(&close).map(|at| at + close.len())
    };
    let start = REASONING_TAGS.into_iter().filter_map(past_close).max().unwrap_or(0);
    let opening = |name| lower[start..].find(&format!("<{name}>"));
    let len = REASONING_TAGS.into_iter().filter_map(opening).min();
    &reply[start..len.map_or(reply.len(), |len| start + len)]
}

/// The part that a reply marks as its answer to a puzzle of this many cells, if it marks one.
pub(crate) fn marked_answer(reply: &str, cells: usize) -> Option<&str> {
    let lower = reply.to_ascii_lowercase();
    // A reply may also box single digits or rows, or speak of its final answer without giving it.
    let is_attempt = |part: &&str| 2 * part.bytes().filter(u8::is_ascii_digit).count() >= cells;
    let boxed = || {
        let (_, content) = reply.rsplit_once(r"\boxed{")?;
        Some(up_to_closing_brace(content)).filter(is_attempt)
    };
    let announced = || Some(&reply[lower.rfind("final answer")?..]).filter(is_attempt);
    answer_element(reply, &lower).or_else(boxed).or_else(announced)
}

/// The content of the last `<answer>` element. A service that stops at the closing tag leaves that
/// out, so an open element counts too, unless it is only a mention of the tag.
fn answer_element<'a>(reply: &'a str, lower: &str) -> Option<&'a str> {
    const OPEN: &str = "<answer>";
    let mut end = reply.len();
    for (tag, _) in lower.rmatch_indices(OPEN) {
        let start = tag + OPEN.len();
        let closed = lower[start..end].find("</answer>").map(|len| &reply[start..start + len]);
        let open = &reply[start..end];
        match closed {
            Some(content) if content.contains(char::is_alphanumeric) => return Some(content),
            None if open.bytes().filter(u8::is_ascii_digit).count() >= sudex_board::MIN_SIZE => {
                return Some(open);
            }
            _ => end = tag,
        }
    }
    None
}

fn up_to_closing_brace(text: &str) -> &str {
    let mut depth = 1;
    let closes = |character| {
        match character {
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => {}
        }
        depth == 0
    };
    &text[..text.find(closes).unwrap_or(text.len())]
}
