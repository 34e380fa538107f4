//! From bytes to a table to features.
//!
//! 1. A [`Table`] is a file as people really save it: CSV or TSV, columns split by spaces, ARFF,
//!    .xlsx or .npy, gzipped or not. It remembers each row's line and its cells as written.
//! 2. A [`Dataset`] gives each column a role: target, feature, or set aside with a reason.
//! 3. A [`Recipe`] is fitted on training rows, and turns any rows into points for a model.
//!
//! Whatever had to be assumed is listed in plain sentences, and what is ambiguous is an [`Error`]
//! that names the cause. `docs/tables.md` gives the rules.
//!
//! ```
//! use prelude::{Metric, Scaling};
//! use tables::{Choices, Dataset, Options, Recipe, Table};
//!
//! let file = "id;length;class\n1;1,5;ash\n2;NA;ash\n3;8,5;elm\n";
//! let table = Table::from_bytes("trees.csv", file.into(), &Options::default())?;
//! let data = Dataset::new(table, &Choices::default())?;
//! assert_eq!(data.feature_names(), ["length"]);
//!
//! let recipe = Recipe::fit(&data, data.rows(), Scaling::Range, Metric::Euclidean)?;
//! let points = recipe.apply(data.table())?;
//! assert_eq!(*points.row(1), [0.5]); // The gap took the median.
//! # Ok::<(), tables::Error>(())
//! ```

mod array;
mod categories;
mod chunks;
mod error;
mod formats;
mod limits;
mod lookup;
mod number;
mod options;
mod recipe;
mod roles;
mod source;
mod summary;
mod table;
mod text;
mod words;
mod write;

pub use chunks::Chunks;
pub use error::{Error, Result};
pub use limits::Limits;
pub use options::{Decimal, Options};
pub use recipe::{Recipe, Value};
pub use roles::{Choices, Dataset, Need, SetAside, Target, Task};
pub use source::read_text;
pub use summary::{Kind, Summary};
pub use table::Table;
pub use write::{CsvWriter, NpyNumber, write_npy, write_npy_header, write_npy_values};
