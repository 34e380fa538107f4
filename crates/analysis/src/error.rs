//! Why a job could not be done.

use prelude::search;
use tables::Table;

/// The result of a job.
pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong, in words for the table's owner.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A table could not be read or understood.
    #[error(transparent)]
    Table(#[from] tables::Error),
    /// A model could not be fitted or asked.
    #[error(transparent)]
    Model(#[from] prelude::Error),
    /// A result could not be written.
    #[error("cannot write the result: {0}")]
    Write(#[from] std::io::Error),
    /// The job makes no sense as it was asked for.
    #[error("{0}")]
    Refused(String),
}

impl From<search::Error> for Error {
    fn from(error: search::Error) -> Self {
        Self::Model(error.into())
    }
}

impl Error {
    /// Models count the rows that they were given from 0. This names the file's line instead,
    /// given the table's `rows` that they were.
    pub(crate) fn among(self, table: &Table, rows: &[usize]) -> Self {
        use prelude::Error::{Search, Target};
        let (row, problem) = match self {
            Self::Model(Target { row, value }) => {
                (row, format!("the target, {value:e}, is too large to square. Correct it."))
            }
            Self::Model(Search(search::Error::NotFinite { row, .. })) => {
                (row, "its values are too large for this model. Correct them.".into())
            }
            // Rows of zeros are refused before any model sees them, so this is a point it made.
            Self::Model(Search(search::Error::ZeroRow { .. })) => {
                let problem = "the centre of a class is all zeros, so it has no cosine distance";
                return Self::Refused(format!(
                    "{}: {problem}. Use another --metric.",
                    table.name()
                ));
            }
            other => return other,
        };
        let place = rows.get(row).map_or_else(|| table.name().into(), |&row| table.place(row));
        Self::Refused(format!("{place}: {problem}"))
    }
}

/// Ends a job with a message.
macro_rules! refuse {
    ($($message:tt)*) => { return Err($crate::Error::Refused(format!($($message)*))) };
}
pub(crate) use refuse;
