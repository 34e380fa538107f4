//! A lesson's settings, each declared once. Flags, the lab's controls and its URLs come from here.

mod edits;
mod kinds;

pub use edits::{Edit, Edits};
pub use kinds::{Choice, Column, Number, Place, Places, Sizes, Step, Switch, Text, Whole};

use crate::{Data, Lesson, course::near_miss};
use anyhow::{Result, anyhow, ensure};
use serde::Serialize;
use std::collections::BTreeMap;

/// One dial of a lesson. Its default is written as it would be typed.
///
/// ```
/// use samples::settings::{Setting, Whole};
///
/// const K: Setting<Whole> = Setting::whole("k", "9", 1..=100, "How many neighbours vote");
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Setting<K> {
    pub(crate) name: &'static str,
    default: &'static str,
    help: &'static str,
    also: Option<&'static str>,
    on_table: Option<&'static str>,
    pub(crate) kind: K,
}

impl<K> Setting<K> {
    const fn new(name: &'static str, default: &'static str, help: &'static str, kind: K) -> Self {
        Self { name, default, help, also: None, on_table: None, kind }
    }

    /// The default, which may differ on the user's table. `has_table` is asked only if it does.
    pub(crate) fn default(&self, has_table: impl FnOnce() -> bool) -> &'static str {
        self.on_table.filter(|_| has_table()).unwrap_or(self.default)
    }

    /// The same setting with a second name for its flag: the one that `nearest` has for it.
    pub const fn also(mut self, name: &'static str) -> Self {
        self.also = Some(name);
        self
    }

    /// The same setting with another default for the user's table.
    pub const fn on_table(mut self, default: &'static str) -> Self {
        self.on_table = Some(default);
        self
    }
}

impl<K: Copy> Setting<K> {
    /// The same setting with another default.
    pub const fn with_default(self, default: &'static str) -> Self {
        Self { default, ..self }
    }

    /// The flag's name, without its dashes.
    pub const fn name(&self) -> &'static str {
        self.name
    }
}

/// A kind of value, and how to read one.
pub trait Kind: Sync {
    /// What a lesson gets.
    type Value;

    /// The value that `text` spells, if it is one and lies in range.
    fn parse(&self, text: &str) -> Option<Self::Value>;

    /// The range of values.
    fn range(&self) -> Range;
}

/// A [`Setting`] of any kind, as a lesson lists it.
pub trait Declared: Sync {
    /// All that a flag or a control needs to know.
    fn control(&self) -> Control;

    /// Whether `text` is a value of this setting.
    fn accepts(&self, text: &str) -> bool;
}

impl<K: Kind> Declared for Setting<K> {
    fn control(&self) -> Control {
        let Self { name, also, default, on_table, help, .. } = *self;
        Control { name, also, default, on_table, help, range: self.kind.range() }
    }

    fn accepts(&self, text: &str) -> bool {
        self.kind.parse(text.trim()).is_some()
    }
}

/// A setting described as plain data.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Control {
    /// The name of the flag and of the URL's key.
    pub name: &'static str,
    /// Another name for the flag.
    #[serde(skip)]
    pub also: Option<&'static str>,
    /// The default, as it would be typed.
    pub default: &'static str,
    /// The default on the user's table, if that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_table: Option<&'static str>,
    /// What it does.
    pub help: &'static str,
    /// Its kind and range.
    #[serde(flatten)]
    pub range: Range,
}

/// The values that a setting takes. Both ends of a range are allowed.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(missing_docs, reason = "each variant's line describes its fields")]
pub enum Range {
    /// A whole number from `min` to `max`.
    Whole { min: u64, max: u64 },
    /// A number from `min` to `max`. With `log`, a slider moves by ratios, and `zero` adds 0.
    Number { min: f64, max: f64, log: bool, zero: bool },
    /// One of `options`.
    Choice { options: Vec<&'static str> },
    /// `on` or `off`.
    Switch,
    /// `x,y`, each from `min` to `max`.
    Point { min: f64, max: f64 },
    /// `x,y;x,y`: up to `most` points.
    Placed { min: f64, max: f64, most: usize },
    /// Up to `most` [`Edit`]s, with `;` between them.
    Edits { min: f64, max: f64, most: usize },
    /// `8,8`: up to `most` layers, of up to `widest` units each.
    Layers { most: usize, widest: usize },
    /// Up to `longest` characters.
    Text { longest: usize },
    /// A column of the user's table, by name or number.
    Column,
    /// A step of a run, from 0, or `last`.
    Step,
}

impl Range {
    /// The range in words, for help and for errors.
    pub fn wanted(&self) -> String {
        match self {
            Self::Whole { min, max: u64::MAX } => format!("a whole number from {min} up"),
            Self::Whole { min, max } => format!("a whole number from {min} to {max}"),
            Self::Number { min, max, zero, .. } => {
                format!("{}a number from {min} to {max}", if *zero { "0, or " } else { "" })
            }
            Self::Choice { options } => {
                let word = |it: &&str| match it.contains(char::is_alphanumeric) {
                    true => it.to_string(),
                    false => format!("'{it}'"),
                };
                format!("one of {}", Vec::from_iter(options.iter().map(word)).join(", "))
            }
            Self::Switch => "on or off".into(),
            Self::Point { min, max } => format!("a point X,Y with each from {min} to {max}"),
            Self::Placed { min, max, most } => {
                format!("at most {most} of X,Y (with ; between them), each from {min} to {max}")
            }
            Self::Edits { most, .. } => format!(
                "at most {most} of add:X,Y,CLASS, move:ROW,X,Y, label:ROW,CLASS and remove:ROW \
                 (with ; between them)"
            ),
            Self::Layers { most, widest } => {
                format!("1 to {most} layer sizes such as 8,8, each from 1 to {widest}")
            }
            Self::Text { longest } => format!("text of at most {longest} characters"),
            Self::Column => "a column's name, or its number from 1".into(),
            Self::Step => "a step's number from 0, or last".into(),
        }
    }
}

/// The setting that every lesson has.
pub const SEED: Setting<Whole> =
    Setting::whole("seed", "1", 0..=usize::MAX, "Decides everything that is drawn at random");

/// What was asked of one lesson, checked against its declared settings.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    given: BTreeMap<&'static str, String>,
}

impl Settings {
    /// Checks pairs of name and value, from flags or from a URL. A name's last value counts.
    pub fn parse<'a>(
        lesson: &Lesson,
        pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self> {
        let mut given = BTreeMap::new();
        for (name, text) in pairs {
            let setting = lesson.setting(name).ok_or_else(|| unknown(lesson, name))?;
            given.insert(checked(setting, text)?, text.trim().to_owned());
        }
        Ok(Self { given })
    }

    /// The text given for a setting, if any was.
    pub fn given(&self, name: &str) -> Option<&str> {
        self.given.get(name).map(String::as_str)
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        let text = self.given(SEED.name).unwrap_or(SEED.default);
        SEED.kind.parse(text).expect("the seed was checked") as u64
    }

    pub(crate) fn with_seed(&self, seed: u64) -> Self {
        let mut given = self.given.clone();
        given.insert(SEED.name, seed.to_string());
        Self { given }
    }

    /// The command that prints the same result.
    pub fn command(&self, lesson: &Lesson, data: Option<&Data>) -> String {
        let quoter = shlex::Quoter::new().allow_nul(true);
        let flag = |name: &str, value: &str| {
            // The quoter would wrap `0.5,2` too, though no shell needs that.
            let plain = |c: char| c.is_ascii_alphanumeric() || ",.-".contains(c);
            match !value.is_empty() && value.chars().all(plain) {
                true => format!(" --{name} {value}"),
                false => format!(" --{name} {}", quoter.quote(value).expect("nul is allowed")),
            }
        };
        let mut command = crate::command_for(lesson.name);
        if let Some(data) = data {
            command += &flag("data", data.name());
            command.extend(data.reading.given().map(|(name, value)| flag(name, value)));
        }
        for Control { name, .. } in lesson.controls() {
            // A file takes the place of a made-up data set.
            if name != "data" || data.is_none() {
                command.extend(self.given(name).map(|value| flag(name, value)));
            }
        }
        command
    }
}

/// The setting's name, if `text` is one of its values.
pub(crate) fn checked(setting: &dyn Declared, text: &str) -> Result<&'static str> {
    let Control { name, range, .. } = setting.control();
    ensure!(setting.accepts(text), "--{name} takes {}, not {}", range.wanted(), excerpt(text));
    Ok(name)
}

fn unknown(lesson: &Lesson, name: &str) -> anyhow::Error {
    let names: Vec<_> = lesson.controls().iter().map(|control| control.name).collect();
    let hint = near_miss(name, &names).map(|near| format!(" Did you mean {near}?"));
    let (hint, names) = (hint.unwrap_or_default(), names.join(", "));
    anyhow!("{} has no setting {}.{hint} It has: {names}", lesson.name, excerpt(name))
}

/// The start of what was typed, in quotes, with control characters spelled out.
pub(crate) fn excerpt(text: &str) -> String {
    format!("{:?}", report::number::cut(text, 60))
}
