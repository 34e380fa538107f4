//! Rows of cells in text. Sheets and ARFF are rewritten as such text, so one reader serves all.
//!
//! [`separator`] finds what stands between cells, with help from [`points`], and [`records`] and
//! [`dialect`] cut the text. [`header`] and [`margins`] find where the data starts and ends.
//! [`numbers`] reads it on all cores, by way of [`short`] and [`tally`].

mod decimal;
mod dialect;
mod grid;
mod header;
mod margins;
mod numbers;
mod points;
mod records;
mod separator;
mod short;
mod tally;

pub(crate) use dialect::{Dialect, push_cell};
pub(crate) use grid::{Declared, Grid};
pub(crate) use margins::FOOTER_ROWS;
pub(crate) use records::{Position, Record, Records, after_line_end};

use crate::error::{lines, listed, quoted};
use crate::table::{Body, Heading};
use crate::{Decimal, Error, Limits, Options, Result, Table};

/// All that is known about a text once its top has been read.
pub(crate) struct Layout {
    pub heading: Heading,
    pub dialect: Dialect,
    /// The type of each column, if the file declares types.
    pub declared: Vec<Declared>,
    /// A row may stop after this many cells, since the columns past them are mostly empty.
    pub required: usize,
    /// The header as written, so that a second copy further down can be known.
    pub header_line: Option<String>,
    /// The decimal mark, once the user or the numbers have settled it.
    pub decimal: Option<Decimal>,
    pub limits: Limits,
}

/// What the rows are for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    /// A whole table, to learn from. Its empty rows and columns are dropped.
    Whole,
    /// Some new rows, each owed an answer, with more to follow.
    Middle,
    /// The last of the new rows.
    End,
}

impl Layout {
    /// Reads the top of a text, and says where its data starts.
    pub fn find(
        file: &str,
        text: &str,
        sheet: Option<Dialect>,
        options: &Options,
    ) -> Result<(Self, Position)> {
        let (dialect, start) = match sheet {
            Some(dialect) => (dialect, Position::START),
            None => separator::find(file, text, options)?,
        };
        let sample = Records::new(file, text, dialect, start, options.limits).sample()?;
        if sample.is_empty() {
            return Err(Error::at(file, "the file is empty. Check that it was saved in full."));
        }
        let widest = sample.iter().map(|record| dialect.cells(record.of(text)).count()).max();
        options.limits.check_shape(file, 0, widest.unwrap_or(0))?;

        let top = header::find(text, &sample, dialect, options);
        let mut heading = Heading::new(file, top.names, top.header.is_some());
        if sheet.is_none() && heading.names.len() > 1 && dialect.separator != b',' {
            heading.notes.push(format!("Cells are separated by {}.", dialect.name()));
        }
        heading.notes.extend(top.notes);
        let layout = Self {
            heading,
            dialect,
            declared: Vec::new(),
            required: top.required,
            header_line: top.header.map(|record| record.of(text).to_owned()),
            decimal: options.decimal,
            limits: options.limits,
        };
        Ok((layout, top.start))
    }

    /// The layout of text that was rewritten from a format which declares its columns.
    pub fn declared(heading: Heading, declared: Vec<Declared>, limits: Limits) -> Self {
        let (dialect, decimal) = (Dialect::REWRITTEN, Some(Decimal::Point));
        let required = declared.len();
        Self { heading, dialect, declared, required, header_line: None, decimal, limits }
    }

    /// The rows of a text from `start` on.
    pub fn records<'a>(&'a self, text: &'a str, start: Position) -> Records<'a> {
        Records::new(&self.heading.file, text, self.dialect, start, self.limits)
    }

    /// Reads the whole of a text from `start` on.
    pub fn whole(mut self, text: String, start: Position) -> Result<Table> {
        let records = self.records(&text, start).all()?;
        self.read(text, records, Part::Whole)?.ok_or_else(|| self.no_rows())
    }

    pub fn no_rows(&self) -> Error {
        let problem = "there are column names but no rows. Check that it was saved in full, or \
                       give --header no if its one line is data.";
        Error::at(&self.heading.file, problem)
    }

    /// Makes a table of these records, unless none of them is data.
    pub fn read(
        &mut self,
        text: String,
        mut records: Vec<Record>,
        part: Part,
    ) -> Result<Option<Table>> {
        let mut heading = self.heading.clone();
        if self.declared.is_empty() {
            heading.notes.extend(margins::trim(self, &text, &mut records, part));
        } else {
            records.retain(|record| !record.of(&text).is_empty());
        }
        if records.is_empty() {
            return Ok(None);
        }
        self.limits.check_shape(&heading.file, records.len(), heading.names.len())?;
        let (columns, mark) = decimal::read_numbers(self, &text, &records)?;
        if mark == Decimal::Comma {
            heading.notes.push("Numbers have a decimal comma, as in 1.234,5.".into());
        }
        let mut grid = Grid::new(self, text, records, columns, mark);
        if part == Part::Whole && self.declared.is_empty() {
            grid.drop_empty_columns(&mut heading);
        }
        let units = heading.names.iter().enumerate().filter_map(|(column, name)| {
            Some(format!("{} in {}", quoted(grid.unit(column)?), quoted(name)))
        });
        let units = listed(units);
        if !units.is_empty() {
            heading.notes.push(format!("Numbers are taken as written, without the {units}."));
        }
        Ok(Some(Table::new(heading, Body::Grid(grid), self.limits)))
    }
}

/// The note for lines that are not data, if there are any.
fn skipped(numbers: &[usize], what: &str) -> Option<String> {
    (!numbers.is_empty()).then(|| format!("Skipped {}: {what}.", lines(numbers)))
}
