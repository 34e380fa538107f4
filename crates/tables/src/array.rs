//! An array of numbers as a table. Its values stay in the type that they came in.

use crate::number::written;
use crate::table::{Body, Heading};
use crate::{Error, Limits, Result, Table};
use prelude::{Points, Values};
use search::Threads;

pub(crate) struct Array {
    /// The values, with zero in place of each gap.
    pub points: Points,
    /// For each value, whether it was NaN. Empty if none was.
    gaps: Vec<bool>,
    /// How many of the file's rows come before these.
    pub rows_before: usize,
}

impl Array {
    /// A table of these values, in which NaN is a gap.
    pub fn table(
        heading: Heading,
        mut values: Values,
        rows_before: usize,
        limits: Limits,
    ) -> Result<Table> {
        let gaps = match &mut values {
            Values::F64(values) => take_gaps(values, f64::is_nan),
            Values::F32(values) => take_gaps(values, f32::is_nan),
            Values::U8(_) => Vec::new(),
        };
        let points = Points::new(values, heading.names.len()).map_err(|error| match error {
            search::Error::NotFinite { row, column, value } => Error::at(
                format!("{}, row {}, column {}", heading.file, rows_before + row, column + 1),
                format!("{value:e} is too large to measure a distance by. Correct it."),
            ),
            other => Error::at(&heading.file, other),
        })?;
        Ok(Table::new(heading, Body::Array(Self { points, gaps, rows_before }), limits))
    }

    pub fn has_gaps(&self) -> bool {
        !self.gaps.is_empty()
    }

    /// One value, or NaN for a gap.
    #[inline]
    pub fn value(&self, row: usize, column: usize) -> f64 {
        let at = row * self.points.width() + column;
        match self.points.values() {
            _ if self.gaps.get(at) == Some(&true) => f64::NAN,
            Values::F64(values) => values[at],
            Values::F32(values) => values[at].into(),
            Values::U8(values) => values[at].into(),
        }
    }

    pub fn column(&self, column: usize) -> Vec<f64> {
        (0..self.points.rows()).map(|row| self.value(row, column)).collect()
    }

    /// One value as text, with no more digits than its type holds.
    pub fn cell(&self, row: usize, column: usize) -> String {
        match (self.value(row, column), self.points.values()) {
            (value, _) if value.is_nan() => "NaN".into(),
            (value, Values::F32(_)) => (value as f32).to_string(),
            (value, _) => written(value),
        }
    }
}

fn take_gaps<T: Copy + Default + Sync>(
    values: &mut [T],
    is_gap: impl Fn(T) -> bool + Sync,
) -> Vec<bool> {
    // With no early exit inside a piece, the test runs on vector instructions.
    let any = |piece: &[T]| piece.iter().fold(false, |any, &value| any | is_gap(value));
    if !Threads::for_work(values.len() / 4).map(values.chunks(1 << 18), any).contains(&true) {
        return Vec::new();
    }
    let gaps: Vec<bool> = values.iter().map(|&value| is_gap(value)).collect();
    values.iter_mut().zip(&gaps).filter(|(_, gap)| **gap).for_each(|(it, _)| *it = T::default());
    gaps
}
