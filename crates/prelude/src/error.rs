//! Why a model could not be fitted or asked.

use crate::Points;
use std::fmt::Display;

/// The result of fitting or asking a model.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, with the numbers. Rows and columns count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    /// The points, the queries or k are unfit for a search.
    #[error(transparent)]
    Search(#[from] search::Error),
    /// There is not one target for each row.
    #[error("there are {rows} rows but {targets} targets")]
    Lengths { rows: usize, targets: usize },
    /// A target is NaN, infinite or too large to square.
    #[error("the target of row {row} is {value:e}; targets must be finite and within ±1e150")]
    Target { row: usize, value: f64 },
    /// A setting is out of its range.
    #[error("{name} is {value}, but it must be {range}")]
    Setting { name: &'static str, value: String, range: String },
    /// There are more clusters than different places to put them.
    #[error("k is {k}, but there are only {distinct} distinct points; ask for fewer clusters")]
    TooFewDistinct { k: usize, distinct: usize },
    /// The job would not fit in memory or finish.
    #[error("{what} would be {size:.0}, past the limit of {limit}")]
    TooLarge { what: &'static str, size: f64, limit: usize },
    /// The loss grew without bound.
    #[error(
        "training diverged at step {step}: the loss grew without bound. The likely cause is that \
         the rate, {rate}, is too large for data of this scale; lower it, or scale the data"
    )]
    Diverged { step: usize, rate: f64 },
    /// The parts of a saved or hand-built model do not fit together.
    #[error("the model's parts do not fit together: {0}")]
    Malformed(&'static str),
}

/// Refuses a setting unless `fine`.
pub(crate) fn require(
    fine: bool,
    name: &'static str,
    value: impl Display,
    range: impl Display,
) -> Result<()> {
    if fine {
        return Ok(());
    }
    Err(Error::Setting { name, value: value.to_string(), range: range.to_string() })
}

pub(crate) fn check_count(name: &'static str, count: usize) -> Result<()> {
    require(count > 0, name, count, "at least 1")
}

pub(crate) fn check_rate(rate: f64) -> Result<()> {
    require(rate > 0.0 && rate.is_finite(), "the rate", rate, "a number above 0")
}

pub(crate) fn check_lambda(lambda: f64) -> Result<()> {
    require((0.0..=Points::LARGEST).contains(&lambda), "lambda", lambda, "from 0 to 1e150")
}

/// `size` is an f64 so that working it out cannot overflow.
pub(crate) fn check_size(what: &'static str, size: f64, limit: usize) -> Result<()> {
    if size <= limit as f64 { Ok(()) } else { Err(Error::TooLarge { what, size, limit }) }
}

pub(crate) fn check_lengths(rows: usize, targets: usize) -> Result<()> {
    if rows == targets { Ok(()) } else { Err(Error::Lengths { rows, targets }) }
}

pub(crate) fn check_values(points: &Points, values: &[f64]) -> Result<()> {
    check_lengths(points.rows(), values.len())?;
    match values.iter().position(|value| value.is_nan() || value.abs() > Points::LARGEST) {
        Some(row) => Err(Error::Target { row, value: values[row] }),
        None => Ok(()),
    }
}

pub(crate) fn check_width(queries: &Points, expected: usize) -> Result<()> {
    match queries.width() {
        found if found == expected => Ok(()),
        found => Err(search::Error::Width { found, expected }.into()),
    }
}

pub(crate) fn check_parts(fit: bool, problem: &'static str) -> Result<()> {
    if fit { Ok(()) } else { Err(Error::Malformed(problem)) }
}
