//! Finding the header, and the first row of data, among titles, comments and units.
//!
//! The lower rows of the sample show what data looks like. Above the first row that looks the
//! same, the row with the most names is the header.

use super::separator::commonest;
use super::{Dialect, Position, Record, skipped};
use crate::number::{self, is_number, is_unit};
use crate::words::{folded, is_date, is_gap, names_target};
use crate::{Decimal, Options};
use std::borrow::Cow;
use std::collections::HashSet;

type Row<'a> = Vec<Cow<'a, str>>;

/// What the top of a text holds.
pub(super) struct Top {
    pub header: Option<Record>,
    /// One for each column, and empty where the file gives none.
    pub names: Vec<String>,
    /// Where the data starts.
    pub start: Position,
    /// How many cells a row must have.
    pub required: usize,
    pub notes: Vec<String>,
}

pub(super) fn find(text: &str, records: &[Record], dialect: Dialect, options: &Options) -> Top {
    let sample =
        Sample::new(records.iter().map(|row| dialect.values(row.of(text))).collect(), dialect);
    let rows = &sample.rows;
    let lines = |span: std::ops::Range<usize>| -> Vec<usize> {
        records[span].iter().map(|record| record.start.line).collect()
    };

    let titles = (0..rows.len() - 1).take_while(|&row| sample.is_title(row)).count();
    let header = match options.header {
        Some(false) => None,
        Some(true) => sample.header(titles, &options.known_names).or(Some(titles)),
        None => sample.header(titles, &options.known_names),
    };
    let first = match header {
        Some(row) => row + 1 + (row + 1..rows.len()).take_while(|&r| sample.is_units(r)).count(),
        None => titles,
    };
    let mut notes = Vec::from_iter(skipped(&lines(0..header.unwrap_or(first)), "above the table"));
    let data = &rows[first..];
    let usual = commonest(&data.iter().map(Vec::len).collect::<Vec<_>>());

    let mut names = vec![String::new(); usual.unwrap_or(0)];
    if let Some(row) = header {
        names = rows[row].iter().map(|name| name.to_string()).collect();
        // Where columns are lined up, one space is inside a name and two are between names.
        let lined_up = records[row].of(text).split('\t').flat_map(|part| part.split("  "));
        let lined_up: Vec<&str> = lined_up.map(str::trim).filter(|name| !name.is_empty()).collect();
        if dialect.separator == b' ' && usual < Some(names.len()) && usual == Some(lined_up.len()) {
            names = lined_up.into_iter().map(String::from).collect();
        }
        // NumPy writes its header as a comment.
        if names[0] == "#" && usual == Some(names.len() - 1) {
            names.remove(0);
        } else if let Some(name) = names[0].strip_prefix("# ").filter(|it| !it.starts_with("of ")) {
            names[0] = name.into();
        }
        // R writes no name above its row names.
        let like_r = |row: &Record| dialect.separator != b',' || row.of(text).starts_with('"');
        if usual == Some(names.len() + 1) && like_r(&records[first]) && has_row_names(data) {
            names.insert(0, String::new());
        }
        notes.push(format!("Line {} is the header.", records[row].start.line));
        notes.extend(skipped(&lines(row + 1..first), "units or notes under the header"));
    } else {
        notes.push("There is no header, so columns go by their numbers.".into());
    }

    let mostly_filled = |&column: &usize| {
        data.iter().filter(|row| !cell(row, column).is_empty()).count() * 2 > data.len()
    };
    let required = match dialect.separator {
        // With spaces, nothing shows which cell a short row lacks.
        b' ' => names.len(),
        _ => (0..names.len()).rfind(mostly_filled).map_or(0, |column| column + 1),
    };
    let end = Position { byte: text.len(), line: records[records.len() - 1].start.line + 1 };
    let start = match (header, first.checked_sub(1)) {
        // Blank rows straight under the header may be new rows with nothing filled in.
        (Some(_), Some(above)) => after(text, records[above], dialect).unwrap_or(end),
        _ => records[first].start,
    };
    Top { header: header.map(|row| records[row]), names, start, required, notes }
}

fn after(text: &str, record: Record, dialect: Dialect) -> Option<Position> {
    let mut records = super::Records::new("", text, dialect, record.start, Default::default());
    records.read().ok()?;
    Some(records.next)
}

fn cell<'a>(row: &'a Row, column: usize) -> &'a str {
    row.get(column).map_or("", |cell| cell)
}

fn filled<'a>(row: &'a Row) -> impl Iterator<Item = &'a str> {
    row.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty())
}

fn has_row_names(data: &[Row]) -> bool {
    let firsts: HashSet<&str> = data.iter().map(|row| cell(row, 0)).collect();
    let counts = data.iter().zip(1..).all(|(row, count)| cell(row, 0).parse() == Ok(count));
    firsts.len() == data.len()
        && (counts || !firsts.iter().any(|name| is_number(name)))
        && data.iter().any(|row| row.last().is_some_and(|last| !last.is_empty()))
}

/// The first rows of a text.
struct Sample<'a> {
    rows: Vec<Row<'a>>,
    /// For each column, whether the lower rows hold mostly numbers or dates in it.
    numeric: Vec<bool>,
    /// How many cells a lower row usually fills.
    usual: usize,
    /// Whether cells are separated by spaces, so that any sentence falls into cells.
    spaced: bool,
}

impl<'a> Sample<'a> {
    fn new(rows: Vec<Row<'a>>, dialect: Dialect) -> Self {
        let is_wide = rows[rows.len() - 1].len() > 1;
        let is_remark = |row: &&Row| cell(row, 0).starts_with('#') || (is_wide && row.len() == 1);
        let remarks = rows[..rows.len() - 1].iter().take_while(is_remark);
        let lower = &rows[remarks.count().midpoint(rows.len())..];
        let is_numeric = |column| {
            let cells = lower.iter().map(|row| cell(row, column)).filter(|cell| !is_gap(cell));
            cells.take(15).map(|cell| if is_value(cell) { 1 } else { -1 }).sum::<i32>() > 0
        };
        let numeric = (0..lower.iter().map(Vec::len).max().unwrap_or(0)).map(is_numeric).collect();
        let mut fills: Vec<usize> = lower.iter().map(|row| filled(row).count()).collect();
        fills.sort_unstable();
        Self { usual: fills[fills.len() / 2], numeric, rows, spaced: dialect.separator == b' ' }
    }

    /// A row's cells in the columns of numbers, or in the others, gaps left out.
    fn cells(&self, row: usize, numeric: bool) -> impl Iterator<Item = (usize, &str)> {
        let cells = self.rows[row].iter().map(|cell| &**cell).enumerate();
        cells.filter(move |&(column, cell)| {
            (self.numeric.get(column) == Some(&true)) == numeric && !is_gap(cell)
        })
    }

    /// How many values, and how many words, a row has in the columns of numbers.
    fn values_and_words(&self, row: usize) -> (usize, usize) {
        let values = self.cells(row, true).filter(|(_, cell)| is_value(cell)).count();
        (values, self.cells(row, true).count() - values)
    }

    /// How many of a row's words come again further down their columns, as categories do.
    fn recurring(&self, row: usize) -> usize {
        let below: Vec<_> = self.rows[row + 1..]
            .iter()
            .filter(|it| it.len() == 1 || **it != self.rows[row])
            .collect();
        let recurs =
            |&(column, word): &(usize, &str)| below.iter().any(|it| cell(it, column) == word);
        self.cells(row, false).filter(recurs).count()
    }

    /// A comment, a line such as `Exported:, today`, or a few words above a wider table.
    fn is_title(&self, row: usize) -> bool {
        let (cells, width) = (&self.rows[row], self.rows[self.rows.len() - 1].len());
        let count = filled(cells).count();
        let first = filled(cells).next().unwrap_or("");
        if first.starts_with('#') && !is_gap(first) && self.recurring(row) == 0 {
            let fits = cells.len() - usize::from(first == "#") == width || cells.len() == width;
            let is_last = !cell(&self.rows[row + 1], 0).starts_with('#');
            let is_prose = filled(cells).any(|cell| cell.contains(':'));
            if first == "#" || first.starts_with("# ") || !fits {
                return !fits || is_prose || !is_last || !self.is_data(row + 1);
            }
        }
        if is_number(first) || is_gap(first) || self.recurring(row) > 0 {
            return false;
        }
        // pandas leaves the name of its index blank, so `,x` is a whole header.
        let over_index = cells.len() == 2 && cells[0].is_empty() && self.is_data(row + 1);
        let labelled = first.ends_with(':') && count <= 2 && !cell(cells, 1).ends_with(':');
        let values = self.values_and_words(row).0;
        let reaches_end = !cell(cells, width.saturating_sub(1)).is_empty();
        let sparse =
            count * 2 <= self.usual && (values == 0 || cells.len() < self.usual) && !reaches_end;
        // The number in `Homework 3` makes it look like data, but it is short and names follow.
        let next_whole = (row + 1..self.rows.len()).find(|&next| self.rows[next].len() == width);
        let is_names = |next: usize| {
            let all_units = self.cells(next, true).all(|(_, cell)| is_unit(cell));
            self.values_and_words(next).0 == 0 && !all_units && self.recurring(next) == 0
        };
        let numbered = values > 0 && cells.len() < width && next_whole.is_some_and(is_names);
        labelled || numbered || (sparse && !over_index)
    }

    fn is_data(&self, row: usize) -> bool {
        let (values, words) = self.values_and_words(row);
        values > words || (words <= 1 && self.recurring(row) > 0)
    }

    /// Units, or a second line of names, with no number where numbers belong.
    fn is_units(&self, row: usize) -> bool {
        let (values, words) = self.values_and_words(row);
        let is_last = row + 1 == self.rows.len();
        let others = || self.cells(row, false).all(|(_, cell)| is_unit(cell));
        let units = self.cells(row, true).all(|(_, cell)| is_unit(cell)) && others();
        let all_alike =
            self.cells(row, true).map(|(_, cell)| cell).collect::<HashSet<_>>().len() < 2;
        let labelled = (words >= 2 && !all_alike) || (words >= 1 && units);
        values == 0 && labelled && !is_last && self.recurring(row) == 0
    }

    /// The header, which is at or below `from`.
    fn header(&self, from: usize, known: &[String]) -> Option<usize> {
        let known: HashSet<String> = known.iter().map(|name| folded(name)).collect();
        let is_known = |row: &usize| {
            let found = filled(&self.rows[*row]).filter(|name| known.contains(&folded(name)));
            !known.is_empty() && found.count() * 2 > known.len()
        };
        if let Some(row) = (0..self.rows.len().min(from + 5)).find(is_known) {
            return Some(row);
        }
        // `400,410,class` is a header, whatever else it holds.
        let comes_once = |column: usize, name: &str| {
            self.rows[from + 1..].iter().all(|row| !cell(row, column).eq_ignore_ascii_case(name))
        };
        let mut words = self.cells(from, false).chain(self.cells(from, true));
        let has_target = words
            .any(|(column, name)| name.len() > 1 && names_target(name) && comes_once(column, name));
        if !self.numeric.contains(&true) {
            return (has_target || self.recurring(from) * 3 < self.usual).then_some(from);
        }
        let first = (from..self.rows.len()).find(|&row| self.is_data(row)).unwrap_or(from + 1);
        let names = |row: usize| {
            let names = filled(&self.rows[row]).filter(|cell| !is_date(cell));
            let names: HashSet<&str> = names.collect();
            let fits = self.rows.get(first).is_some_and(|data| data.len() == self.rows[row].len());
            let plain = !names.iter().any(|name| name.contains(':'));
            // Of equals, `x,y` beats the `cm,kg` under it, and `x y` the title above it.
            let later =
                if self.spaced && !names.iter().all(|name| is_unit(name)) { row + 1 } else { 0 };
            (fits && self.spaced, names.len(), fits, plain, later)
        };
        let worded = (from..first).filter(|&row| self.values_and_words(row).1 > 0);
        let best = worded.rev().max_by_key(|&row| names(row));
        best.or_else(|| (has_target || self.is_numbered_header(from)).then_some(from))
    }

    /// Names can be numbers too: pandas' `0,1,2`, or years or wavelengths beside a word.
    fn is_numbered_header(&self, row: usize) -> bool {
        let value = |cell| number::parse(cell, Decimal::Point).map(|number| number.value);
        let numbers: Vec<f64> = self.cells(row, true).filter_map(|(_, cell)| value(cell)).collect();
        let below = &self.rows[row + 1..];
        if numbers.len() < 2 || below.len() < 2 || self.recurring(row) > 0 {
            return false;
        }
        let steps_by = |step: f64| numbers.windows(2).all(|pair| pair[1] - pair[0] == step);
        let even = numbers[1] > numbers[0] && steps_by(numbers[1] - numbers[0]);
        let digits_only = |cell: &str| cell.bytes().all(|byte| byte.is_ascii_digit());
        let numbered = || self.cells(row, true).filter(|(_, cell)| is_value(cell));
        let whole = numbered().all(|(_, cell)| digits_only(cell));
        let fractions_below = numbered().all(|(column, _)| {
            below.iter().filter(|it| digits_only(cell(it, column))).count() * 2 < below.len()
        });
        let has_word = self.cells(row, false).next().is_some()
            || self.values_and_words(row).1 > 0
            || cell(&self.rows[row], 0).is_empty();
        let years = numbers.iter().all(|year| (1900.0..2100.0).contains(year));
        let from_zero = numbers[0] == 0.0 && steps_by(1.0);
        even && whole
            && (from_zero && (fractions_below || numbers.len() >= 5)
                || has_word
                    && (years || numbers.len() >= 8 || numbers.len() >= 3 && fractions_below))
    }
}

fn is_value(cell: &str) -> bool {
    is_number(cell) || is_date(cell)
}
