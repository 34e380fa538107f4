//! What a column's cells turn out to be, besides plain numbers.

use super::short::News;
use crate::Decimal;
use crate::number::{self, Number};
use crate::words::is_gap;
use prelude::Points;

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
    /// The slow path, for a cell that is no short number. Gives NaN if it is no number.
    pub fn read(&mut self, cell: &str, row: usize, decimal: Decimal) -> f64 {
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

    /// Which plain numbers [`Self::read`] has yet to hear of.
    pub fn news(&self) -> News {
        News { nonzero: self.bare.is_none(), marked: self.proof.is_none() }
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

    pub fn merge(&mut self, later: &Self) {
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
