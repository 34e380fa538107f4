//! Which columns say nothing about what is near what. Only a column's name and its values as a
//! heap are asked, so no order of rows or columns changes the answer.

use super::SetAside;
use crate::error::quoted;
use crate::number::is_number;
use crate::summary::{all_whole, distinct, is_count};
use crate::words::name_words;
use crate::{Kind, Table};
use search::Threads;

/// Past this many, categories are set aside: each one costs every row a coordinate.
const MOST_CATEGORIES: usize = 256;

/// Up to this many different words among amounts are slips; any more make the column one of text.
pub(super) const FEW_WORDS: usize = 3;

pub(super) struct Reason {
    text: String,
    /// Whether the column is useless even if no other is left.
    is_sure: bool,
    /// Whether the column could still be the target.
    pub could_be_classes: bool,
}

fn sure(text: impl Into<String>) -> Option<Reason> {
    Some(Reason { text: text.into(), is_sure: true, could_be_classes: false })
}

fn guess(text: impl Into<String>) -> Option<Reason> {
    sure(text).map(|reason| Reason { is_sure: false, ..reason })
}

/// Takes out of `features` the columns that would only mislead a distance.
pub(super) fn take(table: &Table, features: &mut Vec<usize>) -> Vec<SetAside> {
    // An array was made for the purpose, and its new rows will have every column.
    if table.is_array() {
        return Vec::new();
    }
    table.expect_categories((0..table.width()).filter(|&column| !table.is_numeric(column)));
    let threads = Threads::for_work(4 * table.rows() * features.len());
    let mut reasons = threads.map(features.iter(), |&column| reason(table, column));
    // A guess gives way if nothing else is left: `x` from 1 to 30 is then the feature.
    if reasons.iter().all(Option::is_some) {
        reasons.iter_mut().for_each(|reason| *reason = reason.take().filter(|it| it.is_sure));
    }
    let mut set_aside = Vec::new();
    for (column, reason) in std::mem::take(features).into_iter().zip(reasons) {
        let name = table.names()[column].clone();
        match reason {
            Some(reason) => set_aside.push(SetAside { column, name, reason: reason.text }),
            None => features.push(column),
        }
    }
    set_aside
}

/// Why a column should be set aside, if it should.
pub(super) fn reason(table: &Table, column: usize) -> Option<Reason> {
    let (rows, gaps) = (table.rows(), table.gaps(column));
    let name = Name::of(table, column);
    match table.kind(column) {
        Kind::Empty => sure("empty"),
        Kind::Dates => sure("dates or times"),
        _ if gaps * 4 >= rows * 3 => guess(format!("nearly empty: {gaps} gaps in {rows} rows")),
        Kind::Numbers => numbers(table, column, &name),
        Kind::Categories => categories(table, column, &name),
    }
}

fn numbers(table: &Table, column: usize, name: &Name) -> Option<Reason> {
    let values = table.values(column);
    let filled = || values.iter().copied().filter(|value| !value.is_nan());
    let first = filled().next()?;
    if filled().all(|value| value == first) && table.check_numbers(column, "").is_ok() {
        return guess("constant");
    }
    // A spreadsheet's count of days, or 20240131, or seconds or milliseconds since 1970.
    let calendars = [15e3..80e3, 1900e4..2100e4, 1e8..1e13];
    if name.is_date() && calendars.iter().any(|span| filled().all(|it| span.contains(&it))) {
        return guess("dates or times");
    }
    if !all_whole(&values) {
        return None;
    }
    let padded = table.grid().is_some_and(|grid| grid.is_padded(column));
    if padded || (name.is_code() && filled().any(|value| value >= 1000.0)) {
        return guess("codes, not amounts");
    }
    // Sorting is the slow part, and most columns can be cleared without it.
    let (rows, named_id) = (table.rows(), name.is_id());
    let (low, high) = filled().fold((first, first), |(low, high), it| (low.min(it), high.max(it)));
    let spans_rows = high - low + 1.0 == rows as f64;
    if !(named_id || name.is_numbering() || name.is_blank || spans_rows || high >= 1e5) {
        return None;
    }
    let distinct = distinct(&values);
    let is_run = spans_rows && distinct.len() == rows;
    // In a short table typed by hand, a feature may well run 1, 2, 3.
    let long_enough = rows >= if name.is_missing() { 12 } else { 25 };
    let counts_rows =
        named_id || name.is_numbering() || (is_count(&distinct) && (long_enough || name.is_row()));
    if (is_run && counts_rows) || (name.is_blank && distinct.len() == rows) {
        return guess("row numbers");
    }
    // With no name to go by: long numbers, hardly ever repeated, and not rounded as prices are.
    let long = filled().filter(|&value| value >= 1e5).count();
    let round = filled().filter(|value| value % 10.0 == 0.0).count();
    let serial =
        rows >= 20 && distinct.len() * 10 >= rows * 9 && long * 2 > rows && round * 3 < rows;
    let numbered = name.is_numbering() && distinct.len() > 20 && distinct.len() * 3 >= rows;
    if named_id || numbered || (name.is_missing() && serial) { guess("ids") } else { None }
}

fn categories(table: &Table, column: usize, name: &Name) -> Option<Reason> {
    let categories = table.categories(column);
    let (count, gaps) = (categories.names.len(), categories.gaps());
    let filled = table.rows() - gaps;
    if count == 1 && gaps == 0 {
        return guess("constant");
    }
    if name.is_id() || (name.is_blank && count == filled) {
        return guess("ids");
    }
    if let Some(words @ [first, ..]) = words_among_amounts(table, column).as_deref() {
        // A word or two stand for amounts that are not known, and the owner will be asked.
        return sure(format!("numbers mixed with text such as {}", quoted(first)))
            .filter(|_| words.len() > FEW_WORDS);
    }
    if (count == filled && count >= 3) || (count > 20 && count * 2 > filled) {
        let text = format!("names or free text: {count} different values in {filled} rows");
        return Some(Reason { text, is_sure: count > 20, could_be_classes: false });
    }
    let text = format!("{count} categories, which is too many");
    (count > MOST_CATEGORIES).then_some(Reason { text, is_sure: true, could_be_classes: true })
}

/// The different words in a column of text that is mostly numbers, and too many to be categories.
pub(super) fn words_among_amounts(table: &Table, column: usize) -> Option<Vec<String>> {
    let filled = table.rows() - table.gaps(column);
    if table.declared(column).is_some() || table.words(column) * 2 > filled {
        return None;
    }
    let names = &table.categories(column).names;
    let many = names.len() > 20 || (names.len() * 2 > filled && names.len() > 3);
    many.then(|| names.iter().filter(|name| !is_number(name)).cloned().collect())
}

/// What a column's name says about it.
struct Name {
    words: Vec<String>,
    /// The header leaves it blank, as pandas and R do above row numbers.
    is_blank: bool,
}

impl Name {
    fn of(table: &Table, column: usize) -> Self {
        let written = table.header().map(|header| &*header[column]);
        let words = name_words(written.unwrap_or(""));
        let unnamed = words.first().is_some_and(|word| word == "unnamed");
        Self { is_blank: written.is_some_and(|name| name.is_empty() || unnamed), words }
    }

    fn is_missing(&self) -> bool {
        self.is_blank || self.words.is_empty()
    }

    fn ends(&self, words: &[&str]) -> bool {
        self.words.last().is_some_and(|last| words.contains(&last.as_str()))
    }

    fn has(&self, words: &[&str]) -> bool {
        self.words.iter().any(|word| words.contains(&word.as_str()))
    }

    fn is_id(&self) -> bool {
        // `paid` and `humid` end in the same letters, so a run-together name needs a known owner.
        const OWNERS: &str = "row user customer client passenger patient subject student person \
                              employee member sample record case item product order respondent";
        let owned = |word: &String| {
            word.strip_suffix("id").is_some_and(|owner| OWNERS.split(' ').any(|it| it == owner))
        };
        self.ends(&["id", "uid", "uuid", "guid", "identifier"])
            || self.words.first().is_some_and(|first| first == "id" || owned(first))
    }

    /// `Sample Number` may number the rows; `number of rooms` does not.
    fn is_numbering(&self) -> bool {
        let alone = ["index", "idx", "row", "rownames", "obs", "case", "record", "key", "serial"];
        self.ends(&["no", "nr", "number", "#", "rownumber"])
            || (self.words.len() == 1 && self.ends(&alone))
    }

    /// What a textbook calls one row of its table.
    fn is_row(&self) -> bool {
        let rows =
            ["example", "instance", "point", "sample", "observation", "item", "day", "student"];
        self.words.len() == 1 && self.ends(&rows)
    }

    fn is_code(&self) -> bool {
        self.has(&[
            "zip",
            "zipcode",
            "postcode",
            "postalcode",
            "postal",
            "plz",
            "isbn",
            "ssn",
            "phone",
        ])
    }

    fn is_date(&self) -> bool {
        self.has(&["date", "datetime", "timestamp", "datum", "fecha", "dob"])
    }
}
