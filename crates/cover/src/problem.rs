//! Finished problems, indexed both by option and by item.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use crate::{Bounds, Builder, Colour, Entry, ItemId, OptionId};

/// An exact-cover problem. It never changes, and cloning is cheap.
///
/// Every option holds a primary item, and holds no item twice. Options with the same entries are
/// still distinct options. Display writes Knuth's text format.
///
/// Methods that take an item, an option or a colour panic if the problem has no such thing.
#[derive(Clone, PartialEq, Eq)]
pub struct Problem(Arc<Indexed>);

/// What a [`Builder`] collects.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Statement {
    pub item_names: Vec<Box<str>>,
    /// `None` for a secondary item.
    pub bounds: Vec<Option<Bounds>>,
    pub colour_names: Vec<Box<str>>,
    /// The entries of all options, one option after another.
    pub entries: Vec<Entry>,
    /// Where each option ends in `entries`.
    pub option_ends: Vec<u32>,
    /// The cost of each option; empty if none was given.
    pub costs: Vec<u64>,
}

impl Statement {
    #[inline]
    fn entries(&self, option: usize) -> &[Entry] {
        let start = option.checked_sub(1).map_or(0, |previous| self.option_ends[previous]);
        &self.entries[start as usize..self.option_ends[option] as usize]
    }
}

#[derive(PartialEq, Eq)]
struct Indexed {
    statement: Statement,
    /// The options that hold each item, one item after another.
    holders: Vec<OptionId>,
    /// Where each item starts in `holders`, and then the total.
    holder_starts: Vec<u32>,
    has_colours: bool,
    has_multiplicities: bool,
}

impl Problem {
    /// A builder without any item.
    pub fn builder() -> Builder {
        Builder::default()
    }

    pub(crate) fn new(statement: Statement) -> Self {
        // A counting sort. Filling each item's range from its end leaves the marker at its start.
        let mut holder_starts = vec![0; statement.bounds.len() + 1];
        for entry in &statement.entries {
            holder_starts[entry.item.index()] += 1;
        }
        for item in 1..holder_starts.len() {
            holder_starts[item] += holder_starts[item - 1];
        }
        let mut holders = vec![OptionId::new(0); statement.entries.len()];
        for option in (0..statement.option_ends.len()).rev() {
            for entry in statement.entries(option) {
                let start: &mut u32 = &mut holder_starts[entry.item.index()];
                *start -= 1;
                holders[*start as usize] = OptionId::new(option);
            }
        }
        Self(Arc::new(Indexed {
            has_colours: statement.entries.iter().any(|entry| entry.colour.is_some()),
            has_multiplicities: statement.bounds.iter().flatten().any(|&b| b != Bounds::ONCE),
            statement,
            holders,
            holder_starts,
        }))
    }

    /// The problem of just these items and options, renumbered in the order given. The items
    /// ascend.
    ///
    /// # Panics
    ///
    /// If one of the options holds an item that is not among them.
    pub fn restricted(&self, items: &[ItemId], options: &[OptionId]) -> Self {
        let whole = &self.0.statement;
        let mut statement = Statement {
            item_names: items.iter().map(|it| whole.item_names[it.index()].clone()).collect(),
            bounds: items.iter().map(|&item| self.bounds(item)).collect(),
            costs: options.iter().filter_map(|it| whole.costs.get(it.index()).copied()).collect(),
            ..Statement::default()
        };
        let mut colours = HashMap::new();
        let mut renumbered = |entry: &Entry| {
            let item = items.binary_search(&entry.item).expect("the items hold all of each option");
            let colour = entry.colour.map(|colour| {
                *colours.entry(colour).or_insert_with(|| {
                    statement.colour_names.push(self.colour_name(colour).into());
                    Colour::new(statement.colour_names.len() - 1)
                })
            });
            Entry { item: ItemId::new(item), colour }
        };
        for &option in options {
            statement.entries.extend(self.entries(option).iter().map(&mut renumbered));
            statement.option_ends.push(statement.entries.len() as u32);
        }
        Self::new(statement)
    }

    /// Every item, primary or secondary.
    #[inline]
    pub fn items(&self) -> impl ExactSizeIterator<Item = ItemId> + Clone + use<> {
        (0..self.0.statement.bounds.len()).map(ItemId::new)
    }

    /// The primary items.
    pub fn primary_items(&self) -> impl Iterator<Item = ItemId> + Clone {
        self.items().filter(|&item| self.bounds(item).is_some())
    }

    /// The secondary items.
    pub fn secondary_items(&self) -> impl Iterator<Item = ItemId> + Clone {
        self.items().filter(|&item| self.bounds(item).is_none())
    }

    /// Every option.
    #[inline]
    pub fn options(&self) -> impl ExactSizeIterator<Item = OptionId> + Clone + use<> {
        (0..self.0.statement.option_ends.len()).map(OptionId::new)
    }

    /// The number of entries in all options together.
    pub fn entry_count(&self) -> usize {
        self.0.statement.entries.len()
    }

    /// The items of an option, in the order given.
    #[inline]
    pub fn entries(&self, option: OptionId) -> &[Entry] {
        self.0.statement.entries(option.index())
    }

    /// The options that hold an item, ascending.
    #[inline]
    pub fn options_with(&self, item: ItemId) -> &[OptionId] {
        let starts = &self.0.holder_starts;
        &self.0.holders[starts[item.index()] as usize..starts[item.index() + 1] as usize]
    }

    /// The bounds of a primary item; `None` for a secondary one.
    #[inline]
    pub fn bounds(&self, item: ItemId) -> Option<Bounds> {
        self.0.statement.bounds[item.index()]
    }

    /// Whether any option gives an item a colour.
    pub fn has_colours(&self) -> bool {
        self.0.has_colours
    }

    /// Whether any primary item has bounds other than [`Bounds::ONCE`].
    pub fn has_multiplicities(&self) -> bool {
        self.0.has_multiplicities
    }

    /// Whether any option was given a cost.
    pub fn has_costs(&self) -> bool {
        !self.0.statement.costs.is_empty()
    }

    /// The cost of an option. In a problem without costs, every option costs 1.
    #[inline]
    pub fn cost(&self, option: OptionId) -> u64 {
        if self.has_costs() { self.0.statement.costs[option.index()] } else { 1 }
    }

    /// The cost of some distinct options together, which always fits.
    pub fn total_cost(&self, options: &[OptionId]) -> u64 {
        options.iter().map(|&option| self.cost(option)).sum()
    }

    /// The name of an item.
    pub fn item_name(&self, item: ItemId) -> &str {
        &self.0.statement.item_names[item.index()]
    }

    /// The name of a colour.
    pub fn colour_name(&self, colour: Colour) -> &str {
        &self.0.statement.colour_names[colour.index()]
    }

    /// An option as a line of the text format, such as `a b x:red`, or `a b |7` with a cost.
    pub fn option_text(&self, option: OptionId) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            for (place, entry) in self.entries(option).iter().enumerate() {
                f.write_str(if place == 0 { "" } else { " " })?;
                f.write_str(self.item_name(entry.item))?;
                if let Some(colour) = entry.colour {
                    write!(f, ":{}", self.colour_name(colour))?;
                }
            }
            if self.has_costs() {
                write!(f, " |{}", self.cost(option))?;
            }
            Ok(())
        })
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, item) in self.primary_items().enumerate() {
            f.write_str(if place == 0 { "" } else { " " })?;
            if let Some(bounds) = self.bounds(item).filter(|&bounds| bounds != Bounds::ONCE) {
                write!(f, "{bounds}|")?;
            }
            f.write_str(self.item_name(item))?;
        }
        for (place, item) in self.secondary_items().enumerate() {
            write!(f, "{}{}", if place == 0 { " | " } else { " " }, self.item_name(item))?;
        }
        writeln!(f)?;
        self.options().try_for_each(|option| writeln!(f, "{}", self.option_text(option)))
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Problem({:?})", self.to_string())
    }
}
