//! Finding near points.
//!
//! Every exact index gives the answer of the plain scan: the rows in order of their f64
//! [`Metric`] distance, then of their row number.
//!
//! ```
//! use search::{Index, Method, Metric, Points};
//!
//! let points = Points::from_rows(&[[0.0, 0.0], [3.0, 4.0], [9.0, 9.0]])?;
//! let index = Index::new(points, Metric::Euclidean, Method::Auto)?;
//! let found = index.search_one(&[3.0, 3.0], 1)?;
//! assert_eq!((found[0].row, found[0].distance), (1, 1.0));
//! # Ok::<(), search::Error>(())
//! ```

mod approximate;
mod assign;
mod auto;
mod batches;
mod best;
mod copies;
mod cut;
mod direct;
mod error;
mod index;
mod joins;
mod kernels;
mod metric;
mod neighbours;
pub mod plain;
mod points;
mod race;
mod scan;
mod searcher;
mod shortlist;
mod threads;
mod tree;
mod work;

pub use assign::Assigner;
pub use batches::Batches;
pub use copies::Copies;
pub use error::{Error, Result};
pub use index::{Ask, Index, Method};
pub use kernels::Level;
pub use metric::Metric;
pub use neighbours::{Keep, Neighbour, Neighbours, TIE, tied};
pub use points::{Points, Values};
pub use threads::Threads;
pub use work::{Cell, Outline, Trace, Work};
