//! Conversations with a model, as the chat interfaces write them in JSON.

use std::borrow::Cow;

use serde_json::Value;

/// The members that say who speaks, and those that hold what is said.
const SPEAKER: &[&str] = &["role", "from", "speaker"];
const CONTENT: &[&str] = &["content", "value", "text", "parts"];
const MODELS: &[&str] = &["assistant", "gpt", "model", "bot", "ai"];
const OTHERS: &[&str] = &["user", "human", "system", "developer", "tool"];
/// The members that a service wraps a message in.
const WRAPPERS: &[&str] = &["message", "choices", "candidates", "body", "response", "content"];

/// What one party said in a conversation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// Whether the model said it.
    pub is_reply: bool,
    /// The text, without any reasoning that the service keeps apart.
    pub text: String,
}

/// The messages, if the text is a JSON array of them.
pub fn conversation(text: &str) -> Option<Vec<Message>> {
    text.strip_prefix('[')?.trim_start().strip_prefix('{')?;
    serde_json::from_str::<Vec<Value>>(text).ok()?.iter().map(message).collect()
}

/// The reply that ends a conversation or that a chat completion holds, and otherwise the text.
pub(crate) fn last_reply(text: &str) -> Cow<'_, str> {
    let last = match conversation(text) {
        Some(mut messages) => messages.pop(),
        None if text.starts_with(['{', '[']) && text.contains('"') => {
            serde_json::from_str(text).ok().as_ref().and_then(wrapped_message)
        }
        None => None,
    };
    match last {
        Some(message) if message.is_reply => message.text.into(),
        Some(_) => "".into(),
        None => text.into(),
    }
}

/// Of several choices, the first is the reply.
fn wrapped_message(value: &Value) -> Option<Message> {
    match value {
        Value::Array(choices) => wrapped_message(choices.first()?),
        _ => message(value).or_else(|| wrapped_message(member(value, WRAPPERS)?)),
    }
}

fn message(object: &Value) -> Option<Message> {
    let speaker = member(object, SPEAKER)?.as_str()?.to_lowercase();
    let is_reply = MODELS.contains(&&*speaker);
    let text = member(object, CONTENT).map(said).unwrap_or_default();
    // A record may say where its puzzle is `from` as well.
    (is_reply || OTHERS.contains(&&*speaker)).then_some(Message { is_reply, text })
}

/// The text of a string, or of a list of parts.
fn said(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(parts) if parts.iter().all(|part| part.is_object() || part.is_string()) => {
            let is_thought = |part: &Value| part["thought"] == true;
            let spoken = parts.iter().filter(|part| !is_thought(part));
            let texts: Vec<_> =
                spoken.filter_map(|it| it.as_str().or(it["text"].as_str())).collect();
            texts.join("\n")
        }
        other => other.to_string(),
    }
}

fn member<'a>(object: &'a Value, names: &[&str]) -> Option<&'a Value> {
    names.iter().find_map(|&name| object.get(name))
}
