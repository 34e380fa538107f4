//! Reading every cell as a number, on all cores, and counting what would not be read.

use super::{Layout, Record};
use crate::number::{self, Number};
use crate::options::zeros;
use crate::words::{is_gap, trimmed};
use crate::{Decimal, Error, Result, digits};
use phrases::count;
use prelude::Points;
use search::Threads;

/// Cells of one sort: how many, and the row of the first.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Seen {
    pub count: usize,
    pub first: Option<usize>,
}

impl Seen {
    fn add(&mut self, row: usize) {
        self.count += 1;
        self.first.get_or_insert(row);
    }

    fn merge(&mut self, later: Self) {
        *self = Self { count: self.count + later.count, first: self.first.or(later.first) };
    }
}

/// What a column holds besides plain numbers. Each `Option` is the first row of its kind.
#[derive(Debug, Clone, Default)]
pub(super) struct Tally {
    pub gaps: usize,
    /// Cells that are neither numbers nor gaps.
    pub words: Seen,
    /// The words that would be numbers under the other decimal mark.
    pub foreign: Seen,
    /// A number that can be read under this decimal mark alone.
    pub proof: Option<usize>,
    /// A number such as `1.234`, which has another value under the other mark.
    pub doubtful_point: Option<usize>,
    /// The same, with a comma.
    pub doubtful_comma: Option<usize>,
    /// Infinity, or a number too large to square.
    pub huge: Option<usize>,
    /// The first unit written beside a number, and its row.
    pub unit: Option<(&'static str, usize)>,
    /// A number other than zero with no unit.
    pub bare: Option<usize>,
    /// Whether a number of four digits or more starts with a zero.
    pub padded: bool,
    /// A number with a different unit.
    pub other_unit: Option<usize>,
}

impl Tally {
    /// The slow path, for a cell that is more than digits. Gives NaN if it is no number.
    fn read(&mut self, cell: &str, row: usize, decimal: Decimal) -> f64 {
        if is_gap(cell) {
            self.gaps += 1;
        } else if let Some(Number { value, unit }) = number::parse(cell, decimal) {
            if value.abs() > Points::LARGEST {
                self.huge.get_or_insert(row);
            }
            match unit {
                Some(unit) => self.add_unit((unit, row)),
                None => self.add_bare(value, row),
            }
            self.padded |= is_padded(cell.as_bytes());
            self.weigh(cell, row, decimal);
            return value;
        } else {
            self.words.add(row);
            if has_mark(cell) && number::parse(cell, decimal.other()).is_some() {
                self.foreign.add(row);
            }
        }
        f64::NAN
    }

    fn add_unit(&mut self, (unit, row): (&'static str, usize)) {
        if self.unit.get_or_insert((unit, row)).0 != unit {
            self.other_unit.get_or_insert(row);
        }
    }

    #[inline]
    fn add_bare(&mut self, value: f64, row: usize) {
        if self.bare.is_none() && value != 0.0 {
            self.bare = Some(row);
        }
    }

    /// Notes what a number shows about the file's decimal mark.
    #[inline]
    fn weigh(&mut self, cell: &str, row: usize, decimal: Decimal) {
        if self.proof.is_none() && has_mark(cell) {
            match number::parse(cell, decimal.other()) {
                None => self.proof = Some(row),
                // Nobody prices in thousandths of a dollar with a decimal comma.
                Some(_)
                    if decimal == Decimal::Point
                        && cell.starts_with(['$', '£'])
                        && cell.contains(',') =>
                {
                    self.proof = Some(row);
                }
                Some(_) if cell.contains(',') => {
                    self.doubtful_comma = self.doubtful_comma.or(Some(row))
                }
                Some(_) => self.doubtful_point = self.doubtful_point.or(Some(row)),
            }
        }
    }

    fn merge(&mut self, later: &Self) {
        self.gaps += later.gaps;
        self.words.merge(later.words);
        self.foreign.merge(later.foreign);
        self.proof = self.proof.or(later.proof);
        self.doubtful_point = self.doubtful_point.or(later.doubtful_point);
        self.doubtful_comma = self.doubtful_comma.or(later.doubtful_comma);
        self.bare = self.bare.or(later.bare);
        self.padded |= later.padded;
        self.huge = self.huge.or(later.huge);
        later.unit.into_iter().for_each(|unit| self.add_unit(unit));
        self.other_unit = self.other_unit.or(later.other_unit);
    }
}

#[inline]
fn is_padded(cell: &[u8]) -> bool {
    // `&`, since a branch on the first digit would often be guessed wrongly.
    matches!(cell, [first, second, _, _, ..] if (*first == b'0') & second.is_ascii_digit())
}

#[inline]
fn has_mark(cell: &str) -> bool {
    cell.bytes().any(|byte| byte == b'.' || byte == b',')
}

/// Every column read as numbers.
pub(super) struct Numbers {
    /// Column after column, with NaN for every cell that is not a number.
    pub values: Vec<f64>,
    pub tallies: Vec<Tally>,
}

pub(super) fn read(
    layout: &Layout,
    text: &str,
    records: &[Record],
    decimal: Decimal,
) -> Result<Numbers> {
    let (rows, width) = (records.len(), layout.heading.names.len());
    let mut values = zeros::<f64>(&layout.heading.file, rows * width)?;

    // Each block of rows gets its own stretch of every column, so nothing is copied afterwards.
    let threads = Threads::for_work(10 * rows * width);
    let step = threads.piece(rows);
    let mut blocks: Vec<Vec<&mut [f64]>> = records.chunks(step).map(|_| Vec::new()).collect();
    for column in values.chunks_mut(rows) {
        blocks.iter_mut().zip(column.chunks_mut(step)).for_each(|(block, part)| block.push(part));
    }
    let read_block = |(index, mut block): (usize, Vec<&mut [f64]>)| {
        let mut tallies = vec![Tally::default(); width];
        for (offset, record) in records[index * step..].iter().take(step).enumerate() {
            let slots = block.iter_mut().map(|column| &mut column[offset]).zip(&mut tallies);
            read_row(layout, record.of(text), index * step + offset, decimal, slots)
                .map_err(|found| ragged(layout, record, found))?;
        }
        Ok(tallies)
    };
    let blocks: Vec<Result<_>> = threads.map(blocks.into_iter().enumerate(), read_block);

    let mut tallies = vec![Tally::default(); width];
    for block in blocks {
        tallies.iter_mut().zip(&block?).for_each(|(tally, later)| tally.merge(later));
    }
    Ok(Numbers { values, tallies })
}

/// Fills one slot from each cell. If the row is too short or too long, gives its count of cells.
#[inline]
fn read_row<'a>(
    layout: &Layout,
    record: &str,
    row: usize,
    decimal: Decimal,
    slots: impl Iterator<Item = (&'a mut f64, &'a mut Tally)>,
) -> std::result::Result<(), usize> {
    let (dialect, bytes) = (layout.dialect, record.as_bytes());
    // Where a comma ends a cell, it cannot also be inside an unquoted number.
    let plain = if dialect.separates(decimal.mark()) { None } else { Some(decimal) };
    let mut at = 0;
    for (column, (slot, tally)) in slots.enumerate() {
        let Some(start) = dialect.cell_start(bytes, at) else {
            if column < layout.required && !dialect.is_blank(record) {
                return Err(column);
            }
            *slot = tally.read("", row, decimal);
            continue;
        };
        if let Some((value, length)) = plain.and_then(|it| digits::leading(&bytes[start..], it))
            && bytes.get(start + length).is_none_or(|&byte| dialect.separates(byte))
            && value.abs() <= Points::LARGEST
        {
            if tally.proof.is_none() {
                tally.weigh(&record[start..start + length], row, decimal);
            }
            tally.add_bare(value, row);
            tally.padded |= is_padded(&bytes[start..start + length]);
            (*slot, at) = (value, start + length + 1);
        } else {
            let (cell, end) = dialect.cell(record, start);
            (*slot, at) = (tally.read(trimmed(&cell), row, decimal), end + 1);
        }
    }
    match record.get(at..) {
        Some(rest) if !dialect.is_blank(rest) => Err(dialect.cells(record).count()),
        _ => Ok(()),
    }
}

fn ragged(layout: &Layout, record: &Record, found: usize) -> Error {
    let width = layout.heading.names.len();
    let advice = match (found < width, layout.dialect.separator) {
        (true, b' ') => "Write NA for a value that is missing",
        (true, _) => "Leave an empty cell for a value that is missing",
        (false, _) => "Put quotes around a value that has the separator in it",
    };
    let problem = format!(
        "this row has {}, but the table has {}. {advice}, or give --separator if the cells are \
         not separated by {}.",
        count(found, "cell"),
        count(width, "column"),
        layout.dialect.name()
    );
    Error::on_line(&layout.heading.file, record.start.line, problem)
}
