//! What a correction changed. The names of these types' fields and variants are stored.

use serde::{Deserialize, Serialize};

use crate::{Instant, Text, input};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Setting {
    Name,
    Artist,
    Speaker,
    Description,
    Zone,
    Published,
    QueueOpensAt,
    SaleOpensAt,
    HoldSeconds,
    SeatsPerBuyer,
    VerifiedEmailOnly,
    Batches,
    Draw,
    ActiveLimit,
    TokenSeconds,
    IdleSeconds,
    BatchSize,
    BatchSeconds,
    RefundFees,
    Start,
    Venue,
    /// Numbered from 1.
    Section(usize),
    Capacity,
    Paused,
    Notice,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    #[default]
    Unset,
    Text(Text),
    /// A text too long to keep a copy of.
    Long,
    Number(u32),
    Time(Instant),
    Flag(bool),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    pub setting: Setting,
    pub before: Value,
    pub after: Value,
}

/// Something that an organiser can correct.
pub trait Settings {
    fn settings(&self) -> Vec<(Setting, Value)>;
}

impl Change {
    pub(super) fn between(before: Vec<(Setting, Value)>, after: Vec<(Setting, Value)>) -> Vec<Self> {
        let mut both = std::collections::BTreeMap::<Setting, (Value, Value)>::new();
        before.into_iter().for_each(|(setting, value)| both.entry(setting).or_default().0 = value);
        after.into_iter().for_each(|(setting, value)| both.entry(setting).or_default().1 = value);
        let changed = both.into_iter().filter(|(_, (before, after))| before != after);
        changed.map(|(setting, (before, after))| Self { setting, before: before.kept(), after: after.kept() }).collect()
    }
}

impl Value {
    pub fn text(text: &Text) -> Self {
        if text.is_empty() { Self::Unset } else { Self::Text(text.clone()) }
    }

    fn kept(self) -> Self {
        match self {
            Self::Text(text) if text.chars().count() > input::LOCATION_CHARS => Self::Long,
            value => value,
        }
    }
}
