//! The one error type, and the phrases that messages and notes are built from.

use phrases::{cut, few, printable};
use std::fmt::Display;

/// What is wrong with a table, where, and what to do about it, in words for the table's owner.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// The result of anything that reads a table.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// A problem at a place, such as a file or `trees.csv, line 3`.
    pub(crate) fn at(place: impl Display, problem: impl Display) -> Self {
        Self(printable(&format!("{place}: {problem}")).into())
    }

    pub(crate) fn on_line(file: &str, line: usize, problem: impl Display) -> Self {
        Self::at(format!("{file}, line {line}"), problem)
    }
}

/// A user's text in quotes, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(&cut(text, 63)))
}

/// `a, b and c`, with a count in place of the end of a long list. An empty list is empty text.
pub(crate) fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter().peekable();
    if items.peek().is_some() { few(items, 20) } else { String::new() }
}

/// `line 3` or `lines 3, 4 and 9`.
pub(crate) fn lines(numbers: &[usize]) -> String {
    format!("line{} {}", if numbers.len() == 1 { "" } else { "s" }, listed(numbers))
}

/// A note that ends in a list, unless the list is empty.
pub(crate) fn sentence(opening: &str, list: String) -> Option<String> {
    (!list.is_empty()).then(|| format!("{opening}: {list}."))
}
