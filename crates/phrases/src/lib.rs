//! Counts, lists and safe text, as every message and report words them.
//!
//! ```
//! assert_eq!(phrases::count(1200, "query"), "1,200 queries");
//! assert_eq!(phrases::few(1..=9, 2), "1, 2 and 7 more");
//! ```

use std::borrow::Cow;

/// A whole number with its thousands marked: `10,000`.
pub fn whole(n: usize) -> String {
    grouped(&n.to_string())
}

/// A number of things: `1 row`, `2 classes`, `1,200 queries`. The noun's plural must be regular.
pub fn count(n: usize, noun: &str) -> String {
    let before_y = noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    let hisses = ["s", "x", "sh", "tch"].iter().any(|end| noun.ends_with(end));
    match before_y {
        _ if n == 1 => format!("1 {noun}"),
        Some(stem) => format!("{} {stem}ies", whole(n)),
        None => format!("{} {noun}{}", whole(n), if hisses { "es" } else { "s" }),
    }
}

/// Items in a sentence: `a, b and c`, or `none`.
pub fn list(items: impl IntoIterator<Item: ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.as_slice() {
        [] => "none".into(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

/// The first few items in a sentence, then how many more there are: `a, b and 7 more`.
pub fn few(items: impl IntoIterator<Item: ToString>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(most).map(|item| item.to_string()).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("{} more", whole(more))),
    }
    list(shown)
}

/// Text of at most `most` characters, of which the last three are dots if it was longer.
pub fn cut(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most.saturating_sub(3)).chain("...".chars()).collect(),
        None => text.into(),
    }
}

/// Text that is safe to show: line breaks, escape codes and marks that reorder the line are spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(acts) {
        return text.into();
    }
    text.chars()
        .map(|c| if acts(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Digits with a comma before each three.
pub fn grouped(digits: &str) -> String {
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}
