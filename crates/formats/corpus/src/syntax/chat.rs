//! Conversations with a model. However many turns one has, it is a single field of a single record.

use super::json::{self, children};

/// The members that say who speaks, and those that hold what is said.
const SPEAKER: &[&str] = &["role", "from", "speaker"];
const CONTENT: &[&str] = &["content", "value", "text", "parts"];
const MODEL: &[&str] = &["assistant", "gpt", "model", "bot", "ai"];

/// What one party said in a conversation.
pub struct Message {
    pub(crate) is_reply: bool,
    pub(crate) text: String,
}

/// The turns, if the text is a JSON array of them.
pub fn turns(text: &str) -> Option<Vec<Message>> {
    text.strip_prefix('[')?.trim_start().strip_prefix('{')?;
    children(text.as_bytes()).map(|child| turn(child.value)).collect()
}

fn turn(object: &[u8]) -> Option<Message> {
    let member = |names: &[&str]| children(object).find(|child| names.contains(&&*child.key));
    let speaker = json::field(member(SPEAKER)?.value).text.to_lowercase();
    let is_reply = MODEL.contains(&&*speaker);
    // A record may say where its puzzle is `from` as well.
    let is_known = ["user", "human", "system", "developer", "tool"].contains(&&*speaker);
    let content = member(CONTENT).map_or(&[][..], |content| content.value);
    (is_reply || is_known).then(|| Message { is_reply, text: said(content) })
}

/// The text of a string, or of a list of parts.
fn said(content: &[u8]) -> String {
    if !content.starts_with(b"[") {
        return json::field(content).into_content().into_owned();
    }
    let part = |part: &[u8]| {
        let text = children(part).find(|child| child.key == "text");
        json::field(text.map_or(part, |text| text.value)).text.into_owned()
    };
    children(content).map(|child| part(child.value)).collect::<Vec<_>>().join("\n")
}
