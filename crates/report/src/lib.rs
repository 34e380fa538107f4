//! A result as a value: text, tables, figures and claims, which every front end shows alike.
//!
//! ```
//! use report::{Figure, Layer, Report, Table, number::percent, row};
//!
//! let errors = [[1.0, 0.20], [3.0, 0.125], [5.0, 0.15]];
//! let mut report = Report::new("Choosing k");
//! report
//!     .text("Each row is left out in turn.")
//!     .table(Table::new(["k", "error"]).rows(errors.map(|[k, error]| row![k, percent(error)])))
//!     .figure(Figure::new("curve", "Error by k", "k", "error").layer(Layer::line(errors)))
//!     .claim("k = 3 beats k = 1", errors[1][1] < errors[0][1])
//!     .field("best_k", 3);
//!
//! assert!(report.to_text().contains("12.5%"));
//! assert_eq!(report.to_json()["best_k"], 3);
//! ```

mod figure;
mod grid;
pub mod html;
mod json;
mod layer;
pub mod number;
pub mod output;
mod picture;
mod report;
mod scale;
mod table;
mod terminal;
mod whole_file;

pub use figure::{Axis, Figure};
pub use grid::Grid;
pub use layer::{Binding, Ink, Layer, Mark, Point, Shape};
pub use phrases::printable;
pub use picture::palette::COLOURS;
pub use picture::{Drawing, Frame};
pub use report::{Block, Claim, Report};
pub use scale::Scale;
pub use table::Table;
