//! The target that goes without saying, and the question to ask where there is none.

use super::target::MOST_NUMBERED_CLASSES;
use super::{Need, aside};
use crate::error::{listed, quoted};
use crate::summary::{all_whole, distinct};
use crate::words::{folded, names_target};
use crate::{Error, Kind, Table};

/// The last open column, if something marks it out as the target, and what that is.
pub(super) fn target(
    table: &Table,
    used: &[usize],
    open: &[bool],
    need: Need,
) -> Option<(usize, &'static str)> {
    let columns = || (0..table.width()).filter(|&column| open[column]);
    if table.is_array() || columns().count() < 2 {
        return None;
    }
    // Remarks in the margin of a sheet are not its last column.
    let in_margin = |column: usize| {
        table.header().is_some_and(|header| header[column].is_empty())
            && table.gaps(column) * 2 > table.rows()
    };
    // Nor is a column that says the same of every row.
    let is_stamp = |column: usize| {
        let plain_text = table.kind(column) == Kind::Categories && table.declared(column).is_none();
        plain_text
            && table.categories(column).names.len() == 1
            && !names_target(&table.names()[column])
    };
    let last =
        columns().rfind(|&it| table.kind(it) != Kind::Empty && !in_margin(it) && !is_stamp(it))?;
    if used.contains(&last) {
        return None;
    }
    let name = folded(&table.names()[last]);
    let is_arff = table.declared(last).is_some() && table.header().is_some();
    if need == Need::NoTarget && table.is_numeric(last) && (name == "y" || is_arff) {
        let has_x = table.names().iter().any(|name| folded(name) == "x");
        let values = table.values(last);
        let few = distinct(&values).len() <= MOST_NUMBERED_CLASSES.min(table.rows() / 4);
        if has_x || !all_whole(&values) || !few {
            return None;
        }
    }
    let is_only = || {
        let has_rival = || columns().any(|column| column != last && has_classes(table, column));
        // In a table of three rows, three classes do not repeat.
        let tiny = table.kind(last) == Kind::Categories && table.rows() <= 5;
        (has_classes(table, last) || tiny) && !has_rival()
    };
    // In `class,x,y`, y may be only a coordinate.
    let is_outranked = name == "y"
        && columns().any(|column| column != last && names_target(&table.names()[column]));
    if names_target(&name) && !is_outranked {
        Some((last, ", the last column, going by its name"))
    } else if is_arff && (last + 1 == table.width() || need == Need::Target) {
        Some((last, ", the last column, as is usual in ARFF"))
    } else {
        is_only().then_some((last, ", the last column and the only one of categories"))
    }
}

/// Whether a column holds words that could be classes.
fn has_classes(table: &Table, column: usize) -> bool {
    table.kind(column) == Kind::Categories
        && aside::reason(table, column).is_none_or(|reason| reason.could_be_classes)
}

/// The error for a table whose target is not plain, with the columns that it could be.
pub(super) fn ask(table: &Table, used: &[usize], open: &[bool]) -> Error {
    if table.is_array() {
        let advice = "Give them with --labels Y.npy, or give a column's number with --target.";
        return Error::at(table.name(), format!("an array has no targets of its own. {advice}"));
    }
    let mut candidates = open.to_vec();
    used.iter().for_each(|&column| candidates[column] = false);
    let (mut classes, mut amounts) = (Vec::new(), Vec::new());
    for column in (0..table.width()).filter(|&column| candidates[column]) {
        let name = &table.names()[column];
        let name = if table.header().is_some() { quoted(name) } else { name.clone() };
        if has_classes(table, column) {
            classes.push((table.categories(column).names.len(), name));
        } else if table.kind(column) == Kind::Numbers && aside::reason(table, column).is_none() {
            let values = table.values(column);
            match all_whole(&values).then(|| distinct(&values).len()) {
                Some(count @ ..=MOST_NUMBERED_CLASSES) if count * 2 <= table.rows() => {
                    classes.push((count, name));
                }
                _ => amounts.push(name),
            }
        }
    }
    // In a long list, few classes are the likeliest.
    classes.sort_by_key(|&(count, _)| count);
    let classes =
        classes.iter().map(|(found, name)| format!("{name} ({})", phrases::count(*found, "class")));
    let mut problem =
        "which column is to be predicted? Give its name or number with --target.".to_string();
    for (task, names) in [("classify", listed(classes)), ("regress", listed(amounts))] {
        if !names.is_empty() {
            problem += &format!(" To {task}: {names}.");
        }
    }
    Error::at(table.name(), problem)
}
