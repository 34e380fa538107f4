//! Saying what was made of a table's gaps and categories.

use crate::Table;
use crate::error::{counted, listed, quoted, sentence};

pub(super) fn features(table: &Table, features: &[usize]) -> Vec<String> {
    let name = |column: usize| quoted(&table.names()[column]);
    let (numbers, words): (Vec<usize>, Vec<usize>) =
        features.iter().partition(|&&column| table.is_numeric(column));
    let gaps = |columns: &[usize]| {
        let gaps = columns.iter().map(|&column| (column, table.gaps(column)));
        listed(
            gaps.filter(|&(_, gaps)| gaps > 0).map(|(it, gaps)| format!("{gaps} in {}", name(it))),
        )
    };
    let number_gaps = sentence("Gaps in numbers take the training median", gaps(&numbers));
    let word_gaps = sentence("Gaps among categories are a category of their own", gaps(&words));
    let sizes =
        words.iter().map(|&it| format!("{} ({})", name(it), table.categories(it).names.len()));
    let sizes = sentence("Taken as categories, any two of them 1 apart", listed(sizes));
    let spellings = words.iter().flat_map(|&column| spellings(table, column)).take(20);
    [sizes, number_gaps, word_gaps].into_iter().flatten().chain(spellings).collect()
}

/// Which spellings of a column's categories were joined, and which were not.
pub(super) fn spellings(table: &Table, column: usize) -> impl Iterator<Item = String> + use<> {
    let (categories, name) = (table.categories(column), quoted(&table.names()[column]));
    let category = |code: usize| quoted(&categories.names[code]);
    let joined =
        categories.joined.iter().map(|(rare, it)| format!("{} to {}", quoted(rare), category(*it)));
    let size = |code: usize| counted(categories.counts[code], "row");
    let apart = categories.apart.iter().map(|&it| format!("{} ({})", category(it), size(it)));
    let joined =
        sentence(&format!("In {name}, rare spellings are joined to common ones"), listed(joined));
    let apart =
        sentence(&format!("In {name}, these are spelt alike but stay apart"), listed(apart));
    joined.into_iter().chain(apart)
}
