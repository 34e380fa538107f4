//! What a piece of text means: a gap, a date, or the same word as another.

use std::borrow::Cow;
use unicode_normalization::{UnicodeNormalization, is_nfkc};

/// Whether a trimmed cell says that its value is missing. `Na` and `Nan` are names, not gaps.
pub(crate) fn is_gap(cell: &str) -> bool {
    matches!(cell, "" | "?" | "NA" | "na" | "N/A" | "n/a" | "N/a" | "N.A." | "n.a." | "<NA>")
        || matches!(cell, "NaN" | "nan" | "NAN" | "-nan" | "NaT" | "null" | "NULL" | "\\N")
        // A spreadsheet's errors.
        || matches!(cell, "#N/A" | "#DIV/0!" | "#VALUE!" | "#REF!" | "#NAME?" | "#NUM!" | "#NULL!")
}

/// Text without the spaces, or the invisible padding, around it.
pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{200b}' | '\u{feff}'))
}

/// What two spellings of one category share, whatever their spacing and Unicode form.
pub(crate) fn spelling(text: &str) -> Cow<'_, str> {
    let text = trimmed(text);
    // A column of codes with a gap in it comes back from pandas as 1.0, 2.0.
    let whole = text.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok());
    let text = whole.unwrap_or(text);
    let tidy = !text.contains("  ") && !text.bytes().any(|byte| byte < b' ');
    if tidy && (text.is_ascii() || is_nfkc(text)) {
        return text.into();
    }
    text.nfkc().collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ").into()
}

/// A spelling in any letter case, and with or without a full stop.
pub(crate) fn folded(text: &str) -> String {
    let spelling = spelling(text);
    spelling.strip_suffix('.').filter(|word| !word.is_empty()).unwrap_or(&spelling).to_lowercase()
}

/// Whether a column's name says that it is the target.
pub(crate) fn names_target(name: &str) -> bool {
    ["class", "label", "target", "y"].contains(&&*folded(name))
}

/// The words of a column's name in lower case: `PassengerId` gives `passenger` and `id`.
pub(crate) fn name_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower = false;
    for c in name.nfkc() {
        if after_lower && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_whitespace() || "_-.:()[]".contains(c) { ' ' } else { c });
        after_lower = c.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether a cell is a date or a time. Dates are only ever set aside, so it does not matter which
/// of `01/02/2024` is the month.
pub(crate) fn is_date(cell: &str) -> bool {
    const MONTHS: &str = "january february march april may june july august september october \
                          november december";
    const OTHERS: &str = "monday tuesday wednesday thursday friday saturday sunday";
    const FILLERS: [&str; 11] = ["t", "z", "am", "pm", "utc", "gmt", "st", "nd", "rd", "th", "of"];
    if cell.len() > 48 || !cell.bytes().any(|byte| byte.is_ascii_digit()) {
        return false;
    }
    let cell = cell.to_lowercase();
    let runs = |keep: fn(char) -> bool| {
        cell.split(move |c| !keep(c)).filter(|run| !run.is_empty()).collect::<Vec<_>>()
    };
    let among = |list: &str, word: &str| {
        word.len() >= 3 && list.split(' ').any(|name| name.starts_with(word))
    };
    let (numbers, words) = (runs(|c| c.is_ascii_digit()), runs(|c| c.is_ascii_alphabetic()));
    let has_clock = cell.contains(':');
    let known = |word: &&str| among(MONTHS, word) || among(OTHERS, word) || FILLERS.contains(word);
    // After a full date and time, any word is a time zone.
    let is_full = has_clock && numbers.len() >= 5;
    if !is_full && !words.iter().all(known) {
        return false;
    }
    if words.iter().any(|word| among(MONTHS, word)) {
        return true;
    }
    let upto = |run: &str, most: u32| run.len() <= 2 && run.parse().is_ok_and(|n: u32| n <= most);
    let year = |run: &str| run.len() == 4 && ("1000".."2200").contains(&run);
    match numbers[..] {
        [y, m, d, ..] if year(y) => upto(m, 12) && upto(d, 31),
        [h, m, ..] if has_clock && upto(h, 24) && m.len() == 2 && upto(m, 59) => true,
        [a, b, y, ..] => {
            cell.contains(['/', '-', '.'])
                && (year(y) || y.len() == 2)
                && (upto(a, 12) && upto(b, 31) || upto(a, 31) && upto(b, 12))
        }
        [y, m] => year(y) && m.len() == 2 && upto(m, 12) && cell.contains(['-', '/']),
        _ => false,
    }
}
