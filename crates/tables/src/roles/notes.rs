//! Saying what was made of a table's gaps and categories.

use crate::Table;
use crate::error::{listed, quoted, sentence};
use phrases::count;

/// Only the `rows` that are learnt from count; with none given, all do.
pub(super) fn features(table: &Table, features: &[usize], rows: Option<&[usize]>) -> Vec<String> {
    let name = |column: usize| quoted(&table.names()[column]);
    let (numbers, words): (Vec<usize>, Vec<usize>) =
        features.iter().partition(|&&column| table.is_numeric(column));
    let gaps = |columns: &[usize]| {
        let gaps = columns.iter().map(|&column| (column, gaps_among(table, column, rows).len()));
        listed(
            gaps.filter(|&(_, gaps)| gaps > 0).map(|(it, gaps)| format!("{gaps} in {}", name(it))),
        )
    };
    let fewer = |rows: Vec<usize>, &column: &usize| gaps_among(table, column, Some(&rows));
    let empty = features[1..].iter().fold(gaps_among(table, features[0], rows), fewer);
    let empty = listed(empty.iter().filter(|_| features.len() > 1).map(|&row| table.line(row)));
    let unit = if table.is_array() { "rows" } else { "lines" };
    let empty = sentence(&format!("These {unit} have a gap in every feature, yet count"), empty);
    let number_gaps = sentence("Gaps in numbers take the training median", gaps(&numbers));
    let word_gaps = sentence("Gaps among categories are a category of their own", gaps(&words));
    let sizes =
        words.iter().map(|&it| format!("{} ({})", name(it), table.categories(it).names.len()));
    let sizes = sentence("Taken as categories, any two of them 1 apart", listed(sizes));
    let spellings = words.iter().flat_map(|&column| spellings(table, column)).take(20);
    [sizes, number_gaps, word_gaps, empty].into_iter().flatten().chain(spellings).collect()
}

/// Which of these rows have a gap in a column.
fn gaps_among(table: &Table, column: usize, rows: Option<&[usize]>) -> Vec<usize> {
    let count = rows.map_or(table.rows(), <[usize]>::len);
    let rows = (0..count).map(|at| rows.map_or(at, |rows| rows[at]));
    if table.gaps(column) == 0 {
        Vec::new()
    } else if table.is_numeric(column) {
        let values = table.values(column);
        rows.filter(|&row| values[row].is_nan()).collect()
    } else {
        let categories = table.categories(column);
        rows.filter(|&row| categories.of(row).is_none()).collect()
    }
}

/// Which spellings of a column's categories were joined, and which were not.
pub(super) fn spellings(table: &Table, column: usize) -> impl Iterator<Item = String> + use<> {
    let (categories, name) = (table.categories(column), quoted(&table.names()[column]));
    let category = |code: usize| quoted(&categories.names[code]);
    let joined =
        categories.joined.iter().map(|(rare, it)| format!("{} to {}", quoted(rare), category(*it)));
    let size = |code: usize| count(categories.counts[code], "row");
    let apart = categories.apart.iter().map(|&it| format!("{} ({})", category(it), size(it)));
    let joined =
        sentence(&format!("In {name}, rare spellings are joined to common ones"), listed(joined));
    let apart =
        sentence(&format!("In {name}, these are spelt alike but stay apart"), listed(apart));
    joined.into_iter().chain(apart)
}
