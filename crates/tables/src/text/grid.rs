//! The cells of a text once read: each column as numbers or as categories, beside the text itself.

use super::numbers::Numbers;
use super::tally::Tally;
use super::{Dialect, Layout, Record};
use crate::Decimal;
use crate::categories::{Categories, Spellings};
use crate::table::Heading;
use search::Threads;
use std::borrow::Cow;
use std::sync::OnceLock;

/// The type that an ARFF file gives a column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Declared {
    Number,
    Nominal,
    Text,
    Date,
}

pub(crate) struct Grid {
    text: String,
    records: Vec<Record>,
    columns: Vec<Column>,
    /// Field after field, as numbers.
    values: Vec<f64>,
    pub dialect: Dialect,
    pub decimal: Decimal,
}

struct Column {
    /// Its place among a record's cells.
    field: usize,
    declared: Option<Declared>,
    tally: Tally,
    categories: OnceLock<Categories>,
}

impl Grid {
    pub(super) fn new(
        layout: &Layout,
        text: String,
        records: Vec<Record>,
        Numbers { values, tallies }: Numbers,
        decimal: Decimal,
    ) -> Self {
        let column = |(field, tally)| Column {
            field,
            declared: layout.declared.get::<usize>(field).copied(),
            tally,
            categories: OnceLock::new(),
        };
        let columns = tallies.into_iter().enumerate().map(column).collect();
        Self { text, records, columns, values, dialect: layout.dialect, decimal }
    }

    /// Drops the columns with no name and no value, which spreadsheets leave at the edges.
    pub(super) fn drop_empty_columns(&mut self, heading: &mut Heading) {
        let is_empty = |(column, first): (usize, Cow<str>)| {
            heading.written[column].is_empty()
                && self.gaps(column) == self.rows()
                && first.trim().is_empty()
        };
        let first_row = self.cells(0, 0..self.columns.len()).enumerate();
        let keep: Vec<bool> = first_row.map(|cell| !is_empty(cell)).collect();
        if keep.contains(&true) {
            self.columns.retain(|column| keep[column.field]);
            heading.retain(&keep);
        }
    }

    pub fn rows(&self) -> usize {
        self.records.len()
    }

    pub fn line(&self, row: usize) -> usize {
        self.records[row].start.line
    }

    /// A column's place in the file, from 0, empty columns included.
    pub fn field(&self, column: usize) -> usize {
        self.columns[column].field
    }

    fn fields(&self, row: usize) -> impl Iterator<Item = Cow<'_, str>> {
        self.dialect.cells(self.records[row].of(&self.text))
    }

    pub fn cell(&self, row: usize, column: usize) -> Cow<'_, str> {
        self.fields(row).nth(self.field(column)).unwrap_or_default()
    }

    /// A row's cells in these columns, which are in rising order.
    pub fn cells(
        &self,
        row: usize,
        columns: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = Cow<'_, str>> {
        let mut fields = self.fields(row).enumerate();
        columns.map(move |column| {
            let found = fields.find(|(field, _)| *field == self.field(column));
            found.map(|(_, cell)| cell).unwrap_or_default()
        })
    }

    pub fn declared(&self, column: usize) -> Option<Declared> {
        self.columns[column].declared
    }

    pub fn gaps(&self, column: usize) -> usize {
        self.columns[column].tally.gaps
    }

    pub fn words(&self, column: usize) -> usize {
        self.columns[column].tally.words.count
    }

    /// Whether some number in a column is padded with zeros, as `02134` is.
    pub fn is_padded(&self, column: usize) -> bool {
        self.columns[column].tally.padded
    }

    /// Whether a column is declared to be numbers, or is nine tenths numbers.
    pub fn is_numeric(&self, column: usize) -> bool {
        match self.declared(column) {
            Some(declared) => declared == Declared::Number,
            None => self.words(column) * 10 <= self.rows() - self.gaps(column),
        }
    }

    /// The unit that is written beside a column's numbers.
    pub fn unit(&self, column: usize) -> Option<&'static str> {
        self.columns[column].tally.unit.map(|(unit, _)| unit).filter(|_| self.is_numeric(column))
    }

    /// A column as numbers, with NaN for gaps and words alike.
    pub fn values(&self, column: usize) -> &[f64] {
        &self.values[self.field(column) * self.rows()..][..self.rows()]
    }

    /// The first row that keeps a column from being numbers and gaps, and what is wrong with it.
    pub fn fault(&self, column: usize) -> Option<(usize, String)> {
        let tally = &self.columns[column].tally;
        if let Some(row) = tally.words.first {
            let problem = match tally.foreign.first == Some(row) {
                true => format!(
                    "is not a number with a decimal {}, as the others are. Correct it, or give \
                     --decimal {}",
                    self.decimal.name(),
                    self.decimal.other().name()
                ),
                false => "is not a number. Correct it, or empty the cell to make it a gap".into(),
            };
            return Some((row, problem));
        }
        if let Some(row) = tally.huge {
            return Some((row, "is too large to measure a distance by. Correct it".into()));
        }
        let (unit, _) = tally.unit?;
        // Beside 12%, a bare 0.5 could be a half or a half of one per cent.
        let row = tally.other_unit.or(tally.bare.filter(|_| unit == "%"))?;
        Some((row, format!("is not in {unit}, as others are. Write them all in one unit")))
    }

    pub fn has_categories(&self, column: usize) -> bool {
        self.columns[column].categories.get().is_some()
    }

    pub fn categories(&self, column: usize) -> &Categories {
        self.read_categories(&[column]);
        self.columns[column].categories.get().expect("they have just been read")
    }

    /// Reads these columns as categories, all in one pass over the text.
    pub fn read_categories(&self, columns: &[usize]) {
        let mut wanted = columns.to_vec();
        wanted.retain(|&column| !self.has_categories(column));
        if wanted.is_empty() {
            return;
        }
        wanted.sort_unstable();
        wanted.dedup();
        let threads = Threads::for_work(10 * self.rows() * self.columns.len());
        let step = threads.piece(self.rows());
        let read_block = |start: usize| {
            let mut block: Vec<Spellings> = wanted.iter().map(|_| Spellings::default()).collect();
            for row in start..self.rows().min(start + step) {
                let cells = self.cells(row, wanted.iter().copied());
                block.iter_mut().zip(cells).for_each(|(spellings, cell)| spellings.push(cell));
            }
            block
        };
        let blocks = threads.map((0..self.rows()).step_by(step), read_block);
        threads.map(wanted.iter().copied().enumerate(), |(index, column)| {
            let parts: Vec<&Spellings> = blocks.iter().map(|block| &block[index]).collect();
            let declared = self.declared(column) == Some(Declared::Nominal);
            // If another thread was first, it found the same.
            let _ = self.columns[column].categories.set(Categories::new(&parts, declared));
        });
    }
}
