//! What a caller can settle about a file.

use crate::Limits;

/// The mark between the whole part of a number and its fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decimal {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl Decimal {
    /// Each choice, by the word that names it in a flag.
    pub const NAMES: &[(&str, Self)] = &[("point", Self::Point), ("comma", Self::Comma)];

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
    }

    pub(crate) fn mark(self) -> u8 {
        match self {
            Self::Point => b'.',
            Self::Comma => b',',
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Point => "point",
            Self::Comma => "comma",
        }
    }
}

/// How to read a file. Whatever is left as `None` is worked out from the file itself.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// What stands between cells (`--separator`). A space means any run of spaces and tabs.
    pub separator: Option<char>,
    /// The decimal mark (`--decimal`).
    pub decimal: Option<Decimal>,
    /// Whether the table starts with a row of column names (`--header`).
    pub header: Option<bool>,
    /// The sheet of a workbook, by name or by number from 1 (`--sheet`).
    pub sheet: Option<String>,
    /// Column names to expect. A row that holds most of them is the header.
    pub known_names: Vec<String>,
    /// How large the file may be.
    pub limits: Limits,
}
