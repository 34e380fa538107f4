//! The one error type, and the phrases that messages and notes are built from.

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
        Self(printable(&format!("{place}: {problem}")))
    }

    pub(crate) fn on_line(file: &str, line: usize, problem: impl Display) -> Self {
        Self::at(format!("{file}, line {line}"), problem)
    }
}

/// Control characters are spelt out, so that a file cannot drive the terminal that reports on it.
fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

/// A user's text in quotes, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}...\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// `a, b and c`, with a count in place of the end of a long list.
pub(crate) fn listed<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(20).map(|item| item.to_string()).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{more} more")),
    }
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// `1 row` or `3 rows`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `line 3` or `lines 3, 4 and 9`.
pub(crate) fn lines(numbers: &[usize]) -> String {
    format!("line{} {}", if numbers.len() == 1 { "" } else { "s" }, listed(numbers))
}

/// A note that ends in a list, unless the list is empty.
pub(crate) fn sentence(opening: &str, list: String) -> Option<String> {
    (!list.is_empty()).then(|| format!("{opening}: {list}."))
}
