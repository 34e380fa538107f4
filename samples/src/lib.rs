//! The course. A lesson is a function from settings to a [`Report`](report::Report).
//!
//! ```
//! use samples::{Cache, Settings};
//!
//! let lesson = samples::find("nearest")?;
//! let settings = Settings::parse(lesson, [("k", "3")])?;
//! let report = lesson.run(&settings, None, &Cache::default())?.report;
//! assert!(report.claims[0].holds);
//! assert_eq!(settings.command(lesson, None), "cargo run -p samples -- Nearest --k 3");
//! # Ok::<(), samples::Error>(())
//! ```

mod cache;
mod census;
pub mod command;
mod course;
mod data;
mod lesson;
mod lessons;
mod reading;
mod run;
pub mod settings;

pub use anyhow::{Error, Result};
pub use cache::Cache;
pub use course::{command_for, contents, course, find};
pub use data::{Data, Files, Takes};
pub use lesson::{Lesson, LessonText, Level, Outcome};
pub use reading::Reading;
pub use run::{Run, Stepped};
pub use settings::{Setting, Settings};
