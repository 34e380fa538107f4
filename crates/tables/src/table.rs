//! A file's rows and columns, whatever its format.

use crate::array::Array;
use crate::categories::{Categories, Spellings};
use crate::error::{listed, quoted};
use crate::lookup::Lookup;
use crate::source::Source;
use crate::text::{Declared, Grid};
use crate::words::{folded, name_words, spelling, trimmed};
use crate::{Error, Limits, Options, Result, formats};
use phrases::count;
use prelude::Points;
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::{fmt, path::Path, sync::Arc};

/// At least one row of named columns, read from a file. A clone shares the cells.
///
/// Rows and columns count from 0. Methods panic past the last of either, as a slice does.
#[derive(Clone)]
pub struct Table(Arc<Inner>);

struct Inner {
    heading: Heading,
    body: Body,
    limits: Limits,
}

pub(crate) enum Body {
    Grid(Grid),
    Array(Array),
}

/// What a table is called, what its columns are called, and what was assumed in reading it.
#[derive(Clone)]
pub(crate) struct Heading {
    pub file: String,
    /// All different, and none empty.
    pub names: Vec<String>,
    /// The names as the file has them.
    pub written: Vec<String>,
    pub has_header: bool,
    /// Whether its one row was typed on the command line, and so has no line number.
    pub is_typed: bool,
    pub notes: Vec<String>,
}

impl Heading {
    pub fn new(file: &str, written: Vec<String>, has_header: bool) -> Self {
        let (mut names, mut notes) = (Vec::new(), Vec::new());
        let (mut taken, mut copies) = (HashSet::new(), HashMap::new());
        let mut renamed = Vec::new();
        for (column, name) in written.iter().enumerate() {
            let base = match &*spelling(name) {
                "" => format!("column {}", column + 1),
                _ => name.split_whitespace().collect::<Vec<_>>().join(" "),
            };
            let mut name = base.clone();
            while !taken.insert(spelling(&name).into_owned()) {
                let copy = copies.entry(base.clone()).and_modify(|n| *n += 1).or_insert(2);
                name = format!("{base} ({copy})");
            }
            renamed.extend((name != base).then(|| quoted(&name)));
            names.push(name);
        }
        if !renamed.is_empty() {
            notes.push(format!("Columns that share a name are numbered: {}.", listed(renamed)));
        }
        Self { file: file.into(), names, written, has_header, is_typed: false, notes }
    }

    /// The heading of an array, whose columns have no names.
    pub fn numbered(file: &str, width: usize) -> Self {
        let names = (1..=width).map(|number| format!("column {number}")).collect();
        let written = vec![String::new(); width];
        Self {
            file: file.into(),
            names,
            written,
            has_header: false,
            is_typed: false,
            notes: Vec::new(),
        }
    }

    /// A column as a message calls it: `column "mass"`, or `column 3`.
    pub fn column(&self, column: usize) -> String {
        match &*self.written[column] {
            "" => self.names[column].clone(),
            _ => format!("column {}", quoted(&self.names[column])),
        }
    }

    pub fn retain(&mut self, keep: &[bool]) {
        for list in [&mut self.names, &mut self.written] {
            let mut keep = keep.iter();
            list.retain(|_| keep.next() == Some(&true));
        }
    }
}

impl Table {
    /// Reads a file, or standard input if the path is `-`. Its contents tell its format.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        formats::read(Source::open(path.as_ref(), options.limits)?, options)
    }

    /// Reads a file that is already in memory. The name is for messages.
    pub fn from_bytes(name: &str, bytes: Vec<u8>, options: &Options) -> Result<Self> {
        formats::read(Source::from_bytes(name, bytes, options.limits)?, options)
    }

    /// Reads a stream, such as a pipe whose first bytes have been looked at.
    pub fn from_reader(
        name: &str,
        reader: impl std::io::Read + Send + 'static,
        options: &Options,
    ) -> Result<Self> {
        formats::read(Source::new(name.into(), Box::new(reader), None, options.limits)?, options)
    }

    pub(crate) fn new(heading: Heading, body: Body, limits: Limits) -> Self {
        Self(Arc::new(Inner { heading, body, limits }))
    }

    /// The name of the file.
    pub fn name(&self) -> &str {
        &self.0.heading.file
    }

    /// The number of rows of data.
    pub fn rows(&self) -> usize {
        match self.body() {
            Body::Grid(grid) => grid.rows(),
            Body::Array(array) => array.points.rows(),
        }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.names().len()
    }

    /// The columns' names, all different. A column without one is called `column 3`, say.
    pub fn names(&self) -> &[String] {
        &self.0.heading.names
    }

    /// The header as the file has it, blanks and repeats included, if it has one.
    pub fn header(&self) -> Option<&[String]> {
        self.0.heading.has_header.then_some(&self.0.heading.written)
    }

    /// What was assumed in reading the file, in sentences.
    pub fn notes(&self) -> &[String] {
        &self.0.heading.notes
    }

    /// Whether the file was a NumPy array of numbers.
    pub fn is_array(&self) -> bool {
        matches!(self.body(), Body::Array(_))
    }

    /// The whole of an array, uncopied, if it has no gaps.
    pub fn points(&self) -> Option<&Points> {
        match self.body() {
            Body::Array(array) if !array.has_gaps() => Some(&array.points),
            _ => None,
        }
    }

    /// A row's line in the file or its row in the sheet, from 1. An array's rows count from 0.
    pub fn line(&self, row: usize) -> usize {
        match self.body() {
            Body::Grid(grid) => grid.line(row),
            Body::Array(array) => array.rows_before + row,
        }
    }

    /// Where a row is, for a message: `trees.csv, line 7`.
    pub fn place(&self, row: usize) -> String {
        if self.is_typed() {
            return self.name().into();
        }
        let unit = if self.is_array() { "row" } else { "line" };
        format!("{}, {unit} {}", self.name(), self.line(row))
    }

    /// One cell, as written.
    pub fn cell(&self, row: usize, column: usize) -> String {
        match self.body() {
            Body::Grid(grid) => grid.cell(row, column).into_owned(),
            Body::Array(array) => array.cell(row, column),
        }
    }

    /// A row's cells, as written: one for each column.
    pub fn cells(&self, row: usize) -> Vec<String> {
        match self.body() {
            Body::Grid(grid) => grid.cells(row, 0..self.width()).map(Cow::into_owned).collect(),
            Body::Array(array) => (0..self.width()).map(|column| array.cell(row, column)).collect(),
        }
    }

    /// A column as numbers, with NaN for a gap. Any other cell is an error that names it.
    pub fn numbers(&self, column: usize) -> Result<Cow<'_, [f64]>> {
        self.check_numbers(column, "")?;
        Ok(self.values(column))
    }

    /// The column with this name, in any letter case, or with this number from 1.
    pub fn find(&self, wanted: &str) -> Result<usize> {
        self.finder()(wanted)
    }

    /// [`Self::find`], for many names.
    pub(crate) fn finder(&self) -> impl Fn(&str) -> Result<usize> {
        let by_name = self.by_name();
        move |wanted| {
            let by_number = || {
                let field = wanted.trim().parse::<usize>().ok()?.checked_sub(1)?;
                match self.body() {
                    Body::Grid(grid) => (0..self.width()).find(|&it| grid.field(it) == field),
                    Body::Array(_) => (field < self.width()).then_some(field),
                }
            };
            by_name(wanted).or_else(by_number).ok_or_else(|| self.no_column(wanted))
        }
    }

    /// Finds columns by name alone. `Body Mass` finds `body_mass`, if nothing fits better.
    pub(crate) fn by_name(&self) -> impl Fn(&str) -> Option<usize> {
        let lookup = Lookup::new(self.names());
        let loose = std::sync::OnceLock::new();
        let squeezed = |name: &str| name_words(name).concat();
        move |wanted| {
            lookup.find(wanted).or_else(|| {
                let names = || self.names().iter().map(|name| squeezed(name)).collect::<Vec<_>>();
                loose.get_or_init(|| Lookup::new(&names())).find(&squeezed(wanted))
            })
        }
    }

    pub(crate) fn no_column(&self, wanted: &str) -> Error {
        let likeness = |name: &String| {
            let short = |text: &str| folded(text).chars().take(60).collect::<String>();
            strsim::normalized_damerau_levenshtein(&short(name), &short(wanted))
        };
        let closest = self.names().iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let advice = match closest.filter(|name| likeness(name) >= 0.6) {
            _ if self.header().is_none() => format!(
                "The file has no header, so its {} go by number, from 1.",
                count(self.width(), "column")
            ),
            Some(name) => format!("Did you mean {}?", quoted(name)),
            None => format!("Its columns are {}.", listed(self.names().iter().map(|n| quoted(n)))),
        };
        Error::at(self.name(), format!("there is no column {}. {advice}", quoted(wanted)))
    }

    pub(crate) fn body(&self) -> &Body {
        &self.0.body
    }

    pub(crate) fn grid(&self) -> Option<&Grid> {
        match self.body() {
            Body::Grid(grid) => Some(grid),
            Body::Array(_) => None,
        }
    }

    pub(crate) fn limits(&self) -> Limits {
        self.0.limits
    }

    /// Whether its one row was typed on the command line, and so has no line number.
    pub fn is_typed(&self) -> bool {
        self.0.heading.is_typed
    }

    pub(crate) fn declared(&self, column: usize) -> Option<Declared> {
        self.grid()?.declared(column)
    }

    pub(crate) fn is_numeric(&self, column: usize) -> bool {
        self.grid().is_none_or(|grid| grid.is_numeric(column))
    }

    /// How many of a column's cells are neither numbers nor gaps.
    pub(crate) fn words(&self, column: usize) -> usize {
        self.grid().map_or(0, |grid| grid.words(column))
    }

    /// A column as numbers, with NaN for gaps and words alike.
    pub(crate) fn values(&self, column: usize) -> Cow<'_, [f64]> {
        match self.body() {
            Body::Grid(grid) => grid.values(column).into(),
            Body::Array(array) => array.column(column).into(),
        }
    }

    /// Refuses a column that is not all numbers and gaps. `or_else` ends the advice.
    pub(crate) fn check_numbers(&self, column: usize, or_else: &str) -> Result<()> {
        match self.grid().and_then(|grid| grid.fault(column)) {
            Some((row, problem)) => Err(self.fault(row, column, &format!("{problem}{or_else}."))),
            None => Ok(()),
        }
    }

    /// A column as a message calls it.
    pub(crate) fn column(&self, column: usize) -> String {
        self.0.heading.column(column)
    }

    /// An error that names a cell and quotes it. The problem goes on from the quotation.
    pub(crate) fn fault(&self, row: usize, column: usize, problem: &str) -> Error {
        let place = format!("{}, {}", self.place(row), self.column(column));
        Error::at(place, format!("{} {problem}", quoted(trimmed(&self.cell(row, column)))))
    }

    /// Says that these columns will be wanted as categories, so that one pass can read them all.
    pub(crate) fn expect_categories(&self, columns: impl Iterator<Item = usize>) {
        if let Some(grid) = self.grid() {
            grid.read_categories(&columns.collect::<Vec<_>>());
        }
    }

    pub(crate) fn categories(&self, column: usize) -> Cow<'_, Categories> {
        match self.body() {
            Body::Grid(grid) => Cow::Borrowed(grid.categories(column)),
            Body::Array(array) => {
                let mut spellings = Spellings::default();
                (0..self.rows()).for_each(|row| spellings.push(array.cell(row, column).into()));
                Cow::Owned(Categories::new(&[&spellings], false))
            }
        }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Table({:?}, {} rows, {:?})", self.name(), self.rows(), self.names())
    }
}
