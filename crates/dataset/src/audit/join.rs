//! Finding answers by their ids.

use std::collections::HashMap;

/// Answers that wait for the records with their ids.
///
/// Ids are compared as trimmed text, with `7.0` the same as `7`: data frames write whole numbers so
/// once a column has a gap. An empty id matches nothing.
///
/// ```
/// let mut join = sudex_dataset::audit::Join::default();
/// join.add("7.0", "the answer")?;
/// assert_eq!((join.take("8")?, join.take("7")?), (None, Some("the answer")));
/// assert!(join.take("7").is_err());
/// # Ok::<(), sudex_dataset::audit::RepeatedId>(())
/// ```
#[derive(Clone, Debug)]
pub struct Join<T> {
    /// `None` once a record has taken the answer.
    by_id: HashMap<String, Option<T>>,
    added: u64,
    taken: u64,
}

/// An id that two answers have, or two records with an answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the id {id:?} is not the first of its kind, so answers cannot be joined by it")]
#[non_exhaustive]
pub struct RepeatedId {
    /// The id.
    pub id: String,
}

impl<T> Default for Join<T> {
    fn default() -> Self {
        Self { by_id: HashMap::new(), added: 0, taken: 0 }
    }
}

impl<T> Join<T> {
    /// Adds an answer.
    pub fn add(&mut self, id: &str, answer: T) -> Result<(), RepeatedId> {
        self.added += 1;
        if !key(id).is_empty() && self.by_id.insert(key(id).into(), Some(answer)).is_some() {
            return Err(RepeatedId { id: id.into() });
        }
        Ok(())
    }

    /// Takes out the answer to the record with this id, if there is one.
    pub fn take(&mut self, id: &str) -> Result<Option<T>, RepeatedId> {
        let Some(answer) = self.by_id.get_mut(key(id)) else { return Ok(None) };
        let answer = answer.take().ok_or_else(|| RepeatedId { id: id.into() })?;
        self.taken += 1;
        Ok(Some(answer))
    }

    /// The number of answers that no record has taken.
    pub fn surplus(&self) -> u64 {
        self.added - self.taken
    }

    /// Whether there are answers, and no record has taken any.
    pub fn is_untouched(&self) -> bool {
        self.added > 0 && self.taken == 0
    }
}

fn key(id: &str) -> &str {
    let id = id.trim();
    id.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(id)
}
