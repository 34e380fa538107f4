//! Jobs on a table, each of which ends in a [`Report`](report::Report).
//!
//! A [`Job`] is a table with its roles, and [`Settings`]. Its methods are the verbs of the
//! `nearest` command. [`Job::fit`] gives a [`Fitted`] model, which can be saved and asked about
//! new rows.
//!
//! ```
//! use analysis::{Job, Settings};
//! use tables::{Choices, Dataset, Options, Table};
//!
//! let file = "length,class\n1.5,ash\n1.7,ash\n2.1,ash\n8.1,elm\n8.5,elm\n9.4,elm\n";
//! let table = Table::from_bytes("trees.csv", file.into(), &Options::default())?;
//! let data = Dataset::new(table, &Choices::default())?;
//! let report = Job::new(&data, &Settings::default()).tune()?;
//! assert_eq!(report.fields["best_k"], 1);
//! # Ok::<(), analysis::Error>(())
//! ```

mod error;
mod figures;
mod file;
mod fitted;
mod giveaway;
mod job;
mod jobs;
mod mistakes;
mod model;
mod plane;
mod printer;
mod repeated;
mod score;
mod scored;
mod settings;
mod source;
mod training;
mod validation;
mod weights;
mod words;

pub use error::{Error, Result};
pub use fitted::Fitted;
pub use job::{Job, Progress};
pub use jobs::cluster::Init;
pub use jobs::first_look::{FirstLook, first_look};
pub use jobs::predict::NewRows;
pub use jobs::search::Queries;
pub use printer::{Printer, Sink};
pub use settings::{Kind, Settings};
pub use source::{Source, is_model_file};
pub use validation::Check;
