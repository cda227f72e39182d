//! Stating a problem, one item and one option at a time.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use crate::problem::Statement;
use crate::{Bounds, Colour, Entry, ItemId, MAX_SIZE, OptionId, Problem};

/// Why an item or an option was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The name of an item or a colour could not be written in the text format.
    #[error("{0:?} is not a name: it must be visible characters other than `:` and `|`")]
    BadName(String),
    /// Two items have this name.
    #[error("item {0:?} is declared twice")]
    DuplicateItem(String),
    /// The upper bound is zero, or below the lower one.
    #[error(
        "item {item:?} has bounds {bounds}: the upper must be at least 1 and at least the lower"
    )]
    BadBounds {
        /// The item's name.
        item: String,
        /// The bounds asked for.
        bounds: Bounds,
    },
    /// No item has this name.
    #[error("unknown item {0:?}")]
    UnknownItem(String),
    /// An option holds this item twice.
    #[error("item {0:?} occurs twice in the option")]
    RepeatedItem(String),
    /// An option gives this primary item a colour.
    #[error("item {0:?} is primary, so it cannot have a colour")]
    ColouredPrimary(String),
    /// An option holds no primary item, so no search would ever choose it.
    #[error("the option has no primary item")]
    NoPrimaryItem,
    /// An item, a colour or an option came from another builder.
    #[error("an item, a colour or an option belongs to another problem")]
    Foreign,
    /// The problem would pass [`MAX_SIZE`].
    #[error("a problem may have at most {MAX_SIZE} items and as many entries")]
    TooLarge,
    /// The costs of all options together would not fit in 64 bits.
    #[error("the costs overflow: all together they may be at most {}", u64::MAX)]
    CostOverflow,
}

/// Collects the items and options of a [`Problem`]. A refused item or option is left out, and the
/// builder can still be used.
///
/// ```
/// use sudex_cover::Problem;
///
/// let mut builder = Problem::builder();
/// let crew = builder.primary_within("crew", 2..=3)?;
/// let shift = builder.secondary("shift")?;
/// let night = builder.colour("night")?;
/// builder.option(["crew", "shift:day"])?;
/// builder.option_of([crew.into(), shift.coloured(night)])?;
/// assert_eq!(builder.build().to_string(), "2:3|crew | shift\ncrew shift:day\ncrew shift:night\n");
/// # Ok::<(), sudex_cover::BuildError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Builder {
    statement: Statement,
    items: HashMap<Box<str>, ItemId>,
    colours: HashMap<Box<str>, Colour>,
    /// For each item, the last of the `attempts` to add an option that held it.
    last_seen: Vec<u64>,
    attempts: u64,
    /// The costs of all options together. It fits, so no solution's cost can overflow.
    all_costs: u64,
}

impl Builder {
    /// Declares an item that a solution covers exactly once.
    pub fn primary(&mut self, name: impl AsRef<str>) -> Result<ItemId, BuildError> {
        self.declare(name.as_ref(), Some(Bounds::ONCE))
    }

    /// Declares an item that a solution covers a number of times within a range.
    pub fn primary_within(
        &mut self,
        name: impl AsRef<str>,
        times: RangeInclusive<u32>,
    ) -> Result<ItemId, BuildError> {
        let bounds = Bounds { lower: *times.start(), upper: *times.end() };
        if bounds.upper < bounds.lower.max(1) {
            return Err(BuildError::BadBounds { item: name.as_ref().into(), bounds });
        }
        self.declare(name.as_ref(), Some(bounds))
    }

    /// Declares an item that a solution covers at most once, or in one colour only.
    pub fn secondary(&mut self, name: impl AsRef<str>) -> Result<ItemId, BuildError> {
        self.declare(name.as_ref(), None)
    }

    fn declare(&mut self, name: &str, bounds: Option<Bounds>) -> Result<ItemId, BuildError> {
        check_name(name)?;
        if self.items.contains_key(name) {
            return Err(BuildError::DuplicateItem(name.into()));
        }
        if self.items.len() == MAX_SIZE {
            return Err(BuildError::TooLarge);
        }
        let item = ItemId::new(self.items.len());
        self.items.insert(name.into(), item);
        self.statement.item_names.push(name.into());
        self.statement.bounds.push(bounds);
        self.last_seen.push(0);
        Ok(item)
    }

    /// The colour with this name. Colours need no declaration.
    pub fn colour(&mut self, name: impl AsRef<str>) -> Result<Colour, BuildError> {
        let name = name.as_ref();
        if let Some(&colour) = self.colours.get(name) {
            return Ok(colour);
        }
        // Knuth's programs take any one character as a colour.
        if !matches!(name, ":" | "|") {
            check_name(name)?;
        }
        let colour = Colour::new(self.colours.len());
        self.colours.insert(name.into(), colour);
        self.statement.colour_names.push(name.into());
        Ok(colour)
    }

    /// Adds an option by the names of its items, each written `item` or `item:colour`.
    pub fn option(
        &mut self,
        names: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<OptionId, BuildError> {
        self.add_option(names, |builder, name| builder.entry_named(name.as_ref()))
    }

    /// Adds an option of [items](ItemId) or [entries](Entry), which spares looking up names.
    pub fn option_of(
        &mut self,
        entries: impl IntoIterator<Item: Into<Entry>>,
    ) -> Result<OptionId, BuildError> {
        self.add_option(entries, |_, entry| Ok(entry.into()))
    }

    /// Sets the cost of an option. Once any option has a cost, those that were given none are free.
    pub fn set_cost(&mut self, option: OptionId, cost: u64) -> Result<(), BuildError> {
        let Statement { costs, option_ends, .. } = &mut self.statement;
        if option.index() >= option_ends.len() {
            return Err(BuildError::Foreign);
        }
        let others = self.all_costs - costs.get(option.index()).unwrap_or(&0);
        self.all_costs = others.checked_add(cost).ok_or(BuildError::CostOverflow)?;
        costs.resize(option_ends.len(), 0);
        costs[option.index()] = cost;
        Ok(())
    }

    /// The finished problem.
    pub fn build(mut self) -> Problem {
        let Statement { costs, option_ends, .. } = &mut self.statement;
        if !costs.is_empty() {
            costs.resize(option_ends.len(), 0);
        }
        Problem::new(self.statement)
    }

    pub(crate) fn has_item(&self, name: &str) -> bool {
        self.items.contains_key(name)
    }

    fn entry_named(&mut self, text: &str) -> Result<Entry, BuildError> {
        let (name, colour) = text.split_once(':').map_or((text, None), |(n, c)| (n, Some(c)));
        let item = *self.items.get(name).ok_or_else(|| BuildError::UnknownItem(name.into()))?;
        Ok(Entry { item, colour: colour.map(|colour| self.colour(colour)).transpose()? })
    }

    fn add_option<T>(
        &mut self,
        parts: impl IntoIterator<Item = T>,
        resolve: impl Fn(&mut Self, T) -> Result<Entry, BuildError>,
    ) -> Result<OptionId, BuildError> {
        self.attempts += 1;
        let start = self.statement.entries.len();
        let pushed = parts
            .into_iter()
            .try_for_each(|part| resolve(self, part).and_then(|entry| self.push_entry(entry)));
        let Statement { entries, bounds, option_ends, .. } = &mut self.statement;
        let has_primary = entries[start..].iter().any(|entry| bounds[entry.item.index()].is_some());
        if pushed.is_err() || !has_primary {
            entries.truncate(start);
            return pushed.and(Err(BuildError::NoPrimaryItem));
        }
        option_ends.push(entries.len() as u32);
        Ok(OptionId::new(option_ends.len() - 1))
    }

    fn push_entry(&mut self, entry: Entry) -> Result<(), BuildError> {
        let item = entry.item.index();
        if item >= self.items.len() || entry.colour.is_some_and(|c| c.index() >= self.colours.len())
        {
            return Err(BuildError::Foreign);
        }
        let name = || self.statement.item_names[item].to_string();
        if entry.colour.is_some() && self.statement.bounds[item].is_some() {
            return Err(BuildError::ColouredPrimary(name()));
        }
        if std::mem::replace(&mut self.last_seen[item], self.attempts) == self.attempts {
            return Err(BuildError::RepeatedItem(name()));
        }
        if self.statement.entries.len() == MAX_SIZE {
            return Err(BuildError::TooLarge);
        }
        self.statement.entries.push(entry);
        Ok(())
    }
}

/// Names are printed as they are, so one must not be able to break a line or steer a terminal.
fn check_name(name: &str) -> Result<(), BuildError> {
    let reserved = |c: char| c.is_whitespace() || c.is_control() || matches!(c, ':' | '|');
    if name.is_empty() || name.contains(reserved) {
        return Err(BuildError::BadName(name.into()));
    }
    Ok(())
}
