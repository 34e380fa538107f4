//! Rows and columns of text.

use serde::Serialize;

/// A table whose cells are already formatted. Columns of numbers align to the right.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Table {
    /// The name of each column.
    pub header: Vec<String>,
    /// The cells, each row as long as the header.
    pub rows: Vec<Vec<String>>,
}

/// A table row from values of any types that display: `row!["iris", 150, percent(0.04)]`.
#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(header: impl IntoIterator<Item: ToString>) -> Self {
        Self { header: header.into_iter().map(|name| name.to_string()).collect(), rows: Vec::new() }
    }

    /// Adds a row. A short one is filled with empty cells.
    pub fn push(&mut self, row: impl IntoIterator<Item: ToString>) {
        let mut row: Vec<String> = row.into_iter().map(|cell| cell.to_string()).collect();
        row.resize(row.len().max(self.header.len()), String::new());
        self.rows.push(row);
    }

    /// The table with one more row.
    pub fn row(self, row: impl IntoIterator<Item: ToString>) -> Self {
        self.rows([row])
    }

    /// The table with these rows added.
    pub fn rows(mut self, rows: impl IntoIterator<Item: IntoIterator<Item: ToString>>) -> Self {
        rows.into_iter().for_each(|row| self.push(row));
        self
    }

    /// The header, then each row.
    pub(crate) fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        std::iter::once(&self.header).chain(&self.rows)
    }

    /// For each column, whether most of its filled cells are numbers.
    pub(crate) fn numeric(&self) -> Vec<bool> {
        let is_number = |cell: &&String| {
            let digits = cell.trim_start_matches(['-', '+', '<', '>', '±', ' ']);
            digits.starts_with(|c: char| c.is_ascii_digit()) && cell.len() <= 20
        };
        let columns = self.lines().map(Vec::len).max().unwrap_or(0);
        let numeric = |column: usize| {
            let filled =
                self.rows.iter().filter_map(|row| row.get(column)).filter(|cell| !cell.is_empty());
            2 * filled.clone().filter(is_number).count() > filled.count()
        };
        (0..columns).map(numeric).collect()
    }
}
