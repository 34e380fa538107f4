//! What can be wrong with points or with a question about them.

/// The result of a search.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a search was refused. Rows and columns count from 0.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Error {
    /// There is nothing to measure.
    #[error("the data is empty: {rows} rows of {width} columns")]
    Empty { rows: usize, width: usize },
    /// A flat buffer does not divide into rows.
    #[error("{values} values do not make whole rows of {width} columns")]
    NotWholeRows { values: usize, width: usize },
    /// There are more rows than an index can number.
    #[error("there are {rows} rows, but at most 4,000,000,000 can be searched")]
    TooManyRows { rows: usize },
    /// One row is longer or shorter than the first.
    #[error("row {row} has {found} values, but the first row has {expected}")]
    Ragged { row: usize, found: usize, expected: usize },
    /// A value is NaN, infinite, or so large that its square would be.
    #[error("row {row}, column {column} is {value:e}; values must be finite and within ±1e150")]
    NotFinite { row: usize, column: usize, value: f64 },
    /// Queries and points have different widths.
    #[error("the queries have {found} columns, but the data has {expected}")]
    Width { found: usize, expected: usize },
    /// k is 0, or more than there are rows to choose from.
    #[error("k is {k}, but it must be from 1 to {rows}, the number of rows to choose from")]
    K { k: usize, rows: usize },
    /// An approximate index was asked for a share that cannot be had, or means nothing.
    #[error("the recall is {recall}, but it must be above 0 and at most 1")]
    Recall { recall: f64 },
    /// A row of zeros has no direction.
    #[error("row {row} is all zeros, so it has no cosine distance; use another metric")]
    ZeroRow { row: usize },
    /// A query of zeros has no direction.
    #[error("query {row} is all zeros, so it has no cosine distance; use another metric")]
    ZeroQuery { row: usize },
}
