//! Rows of numbers, kept in the type that they came in.

use crate::kernels::prefetch;
use crate::threads::Threads;
use crate::{Error, Level, Result};
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, sync::Arc};

/// A flat buffer of numbers, row after row.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Values {
    /// Double precision.
    F64(Vec<f64>),
    /// Single precision.
    F32(Vec<f32>),
    /// Bytes, such as pixels.
    U8(Vec<u8>),
}

/// Runs one piece of code on whichever buffer a [`Values`] holds.
#[macro_export]
macro_rules! with_values {
    ($values:expr, $buffer:ident => $body:expr) => {
        match $values {
            $crate::Values::F64($buffer) => $body,
            $crate::Values::F32($buffer) => $body,
            $crate::Values::U8($buffer) => $body,
        }
    };
}

impl From<Vec<f64>> for Values {
    fn from(values: Vec<f64>) -> Self {
        Self::F64(values)
    }
}

impl From<Vec<f32>> for Values {
    fn from(values: Vec<f32>) -> Self {
        Self::F32(values)
    }
}

impl From<Vec<u8>> for Values {
    fn from(values: Vec<u8>) -> Self {
        Self::U8(values)
    }
}

/// At least one row of finite numbers, all rows of one width. A clone shares the numbers.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Points {
    width: usize,
    values: Arc<Values>,
}

/// Saved points pass the same checks as new ones.
#[derive(Deserialize)]
struct Unchecked {
    width: usize,
    values: Values,
}

impl TryFrom<Unchecked> for Points {
    type Error = Error;

    fn try_from(saved: Unchecked) -> Result<Self> {
        Self::new(saved.values, saved.width)
    }
}

impl Points {
    /// The largest size of a value. Past it, a sum of squares could overflow.
    pub const LARGEST: f64 = 1e150;

    /// The most rows. The indexes number them in 32 bits.
    pub const MOST_ROWS: usize = 4_000_000_000;

    /// Takes a `Vec` of `f64`, `f32` or `u8`, row after row, without copying it.
    pub fn new(values: impl Into<Values>, width: usize) -> Result<Self> {
        Self::checked(values.into(), width)
    }

    /// Copies rows, given as arrays, slices or `Vec`s.
    pub fn from_rows<T: Copy>(rows: &[impl AsRef<[T]>]) -> Result<Self>
    where
        Vec<T>: Into<Values>,
    {
        let expected = rows.first().map_or(0, |row| row.as_ref().len());
        let mut values = Vec::with_capacity(rows.len() * expected);
        for (row, numbers) in rows.iter().map(AsRef::as_ref).enumerate() {
            if numbers.len() != expected {
                return Err(Error::Ragged { row, found: numbers.len(), expected });
            }
            values.extend_from_slice(numbers);
        }
        Self::new(values, expected)
    }

    fn checked(values: Values, width: usize) -> Result<Self> {
        let count = with_values!(&values, all => all.len());
        if count == 0 || width == 0 {
            return Err(Error::Empty { rows: 0, width });
        }
        if !count.is_multiple_of(width) {
            return Err(Error::NotWholeRows { values: count, width });
        }
        if count / width > Self::MOST_ROWS {
            return Err(Error::TooManyRows { rows: count / width });
        }
        if let Some((at, value)) = with_values!(&values, all => first_out_of_range(all)) {
            return Err(Error::NotFinite { row: at / width, column: at % width, value });
        }
        Ok(Self { width, values: Arc::new(values) })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        with_values!(self.values(), all => all.len()) / self.width
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The whole buffer, row after row.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// One row as f64, borrowed if it already is. Panics past the last row, as a slice does.
    pub fn row(&self, row: usize) -> Cow<'_, [f64]> {
        let span = row * self.width..(row + 1) * self.width;
        match self.values() {
            Values::F64(all) => Cow::Borrowed(&all[span]),
            Values::F32(all) => all[span].iter().map(|&value| f64::from(value)).collect(),
            Values::U8(all) => all[span].iter().map(|&value| f64::from(value)).collect(),
        }
    }

    /// One row as f64, like [`Self::row`], but converted in `spare` so that nothing is allocated.
    #[inline(always)]
    pub(crate) fn row_in<'a>(&'a self, row: usize, spare: &'a mut Vec<f64>) -> &'a [f64] {
        if let Values::F64(all) = self.values() {
            return &all[row * self.width..][..self.width];
        }
        spare.resize(self.width, 0.0);
        self.copy_row(row, spare);
        spare
    }

    /// Writes one row as f64.
    #[inline(always)]
    pub(crate) fn copy_row(&self, row: usize, copy: &mut [f64]) {
        with_values!(self.values(), all => widen(&all[row * self.width..][..self.width], copy));
    }

    /// Hints that a row will be read soon.
    #[inline(always)]
    pub(crate) fn prefetch(&self, row: usize) {
        with_values!(self.values(), all => prefetch(&all[row * self.width..][..self.width]));
    }

    /// The size of the buffer.
    pub(crate) fn bytes(&self) -> usize {
        with_values!(self.values(), all => size_of_val(&all[..]))
    }

    /// Every row in turn, as f64.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Cow<'_, [f64]>> {
        (0..self.rows()).map(|row| self.row(row))
    }

    /// A copy of these rows, in this order. Panics if there are none, or one is past the last.
    pub fn select(&self, rows: &[usize]) -> Self {
        assert!(!rows.is_empty(), "points need at least one row");
        let width = self.width;
        let values = with_values!(self.values(), all => {
            let mut chosen = Vec::with_capacity(rows.len() * width);
            for (at, &row) in rows.iter().enumerate() {
                rows.get(at + 16).inspect(|&&later| self.prefetch(later));
                chosen.extend_from_slice(&all[row * width..][..width]);
            }
            Values::from(chosen)
        });
        Self { width, values: Arc::new(values) }
    }
}

fn first_out_of_range<T: Copy + Into<f64> + Sync>(values: &[T]) -> Option<(usize, f64)> {
    let in_range = |value: f64| value.abs() <= Points::LARGEST;
    // A loop that never stops early runs on vectors, so look for the place only if there is one.
    let is_clean = |piece: &[T]| {
        Level::best().run(
            #[inline(always)]
            || piece.iter().fold(true, |all, &value| all & in_range(value.into())),
        )
    };
    let all_in_range = match Threads::for_reading(size_of_val(values)) {
        Threads::One => is_clean(values),
        threads => !threads.map(values.chunks(1 << 20), is_clean).contains(&false),
    };
    let mut numbered = values.iter().map(|&value| value.into()).enumerate();
    if all_in_range { None } else { numbered.find(|&(_, value)| !in_range(value)) }
}

#[inline(always)]
fn widen<T: Copy + Into<f64>>(row: &[T], wide: &mut [f64]) {
    for (wide, &value) in wide.iter_mut().zip(row) {
        *wide = value.into();
    }
}
