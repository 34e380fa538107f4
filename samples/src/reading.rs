//! How to read the user's table, where the file itself leaves a doubt.

use crate::settings::{Choice, Control, Declared, Kind, Setting, Text, checked, excerpt};
use anyhow::{Context, Result};
use std::collections::BTreeMap;
use tables::{Decimal, Options};

const SHEET: Setting<Text> =
    Setting::text("sheet", "", 100, "The sheet of a workbook, by name or by number from 1");
const SEPARATOR: Setting<Choice<char>> = Setting::choice(
    "separator",
    "",
    &[(",", ','), (";", ';'), ("|", '|'), ("tab", '\t'), ("space", ' ')],
    "What stands between cells",
);
const DECIMAL: Setting<Choice<Decimal>> =
    Setting::choice("decimal", "", Decimal::NAMES, "The decimal mark");
const HEADER: Setting<Choice<bool>> = Setting::choice(
    "header",
    "",
    &[("yes", true), ("no", false)],
    "Whether the first row holds column names",
);
const ALL: [&dyn Declared; 4] = [&SHEET, &SEPARATOR, &DECIMAL, &HEADER];

/// What the user has settled about a file. The rest is worked out from the file.
#[derive(Debug, Clone, Default, Hash)]
pub struct Reading(BTreeMap<&'static str, String>);

impl Reading {
    /// All that can be settled, for flags and for the lab's controls.
    pub fn controls() -> [Control; 4] {
        ALL.map(Declared::control)
    }

    /// Checks pairs of name and value, from flags or from a URL.
    pub fn parse<'a>(pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let one = |(name, text): (&str, &str)| {
            let setting = ALL.into_iter().find(|setting| setting.control().name == name);
            let setting = setting.with_context(|| format!("a file has no {}", excerpt(name)))?;
            Ok((checked(setting, text)?, text.trim().to_owned()))
        };
        pairs.into_iter().map(one).collect::<Result<_>>().map(Self)
    }

    /// The same, for the table reader.
    pub fn options(&self) -> Options {
        Options {
            sheet: self.get(&SHEET),
            separator: self.get(&SEPARATOR),
            decimal: self.get(&DECIMAL),
            header: self.get(&HEADER),
            ..Options::default()
        }
    }

    pub(crate) fn given(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(&name, text)| (name, text.as_str()))
    }

    fn get<K: Kind>(&self, setting: &Setting<K>) -> Option<K::Value> {
        setting.kind.parse(self.0.get(setting.name)?)
    }
}
