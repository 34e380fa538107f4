//! One file for each verb, and two more for what `predict` writes.

mod answers;
pub mod cluster;
mod evaluate;
mod explain;
pub mod first_look;
mod fit;
mod inspect;
mod map;
pub mod predict;
pub mod search;
pub mod tune;

use tables::Table;

/// The header for a table's rows with some columns added, each under a name that is not taken.
fn with_columns(table: &Table, added: Vec<String>) -> Vec<String> {
    let mut header = table.header().unwrap_or(table.names()).to_vec();
    for name in added {
        let copies =
            std::iter::once(name.clone()).chain((2..).map(|copy| format!("{name} ({copy})")));
        let taken =
            |name: &String| header.iter().any(|other| other.trim().eq_ignore_ascii_case(name));
        let free = copies.into_iter().find(|name| !taken(name));
        header.extend(free);
    }
    header
}
