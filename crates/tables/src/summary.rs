//! What a column holds, in a few figures.

use crate::Table;
use crate::text::Declared;
use crate::words::is_date;
use search::{Copies, Points, Threads};
use std::cmp::Reverse;

/// The sort of values in a column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// At least nine tenths of its values are numbers.
    Numbers,
    /// Words, whether a few categories or free text.
    Categories,
    /// Dates or times.
    Dates,
    /// Nothing but gaps.
    Empty,
}

/// What a column holds.
#[derive(Debug, Clone, PartialEq)]
pub struct Summary {
    /// The sort of its values.
    pub kind: Kind,
    /// How many cells are gaps.
    pub gaps: usize,
    /// How many different values it has, gaps apart; none past [`Summary::MOST_NUMBERS`].
    pub distinct: Option<usize>,
    /// Its least and greatest number.
    pub range: Option<(f64, f64)>,
    /// Its ten commonest categories with their counts, commonest first.
    pub commonest: Vec<(String, usize)>,
}

impl Summary {
    /// Different numbers are counted up to here. Measurements nearly all differ, and counting
    /// millions of them would take longer than reading the file.
    pub const MOST_NUMBERS: usize = 10_000;
}

impl Table {
    /// The sort of values in a column.
    pub fn kind(&self, column: usize) -> Kind {
        if self.gaps(column) == self.rows() {
            return Kind::Empty;
        }
        match self.declared(column) {
            _ if self.is_numeric(column) => Kind::Numbers,
            Some(Declared::Date) => Kind::Dates,
            Some(Declared::Nominal) => Kind::Categories,
            _ => {
                // The names are sorted, so an even sample of them does not depend on row order.
                let names = &self.categories(column).names;
                let sample = || names.iter().step_by(names.len().div_ceil(200).max(1));
                let dates = sample().filter(|name| is_date(name)).count();
                if dates * 5 >= sample().count() * 4 { Kind::Dates } else { Kind::Categories }
            }
        }
    }

    /// How many of a column's cells are gaps.
    pub fn gaps(&self, column: usize) -> usize {
        match self.grid() {
            _ if self.points().is_some() => 0,
            None => self.values(column).iter().filter(|value| value.is_nan()).count(),
            Some(grid) if grid.is_numeric(column) => grid.gaps(column),
            Some(grid) => {
                // Whoever asks about one column of text will ask about the rest.
                if !grid.has_categories(column) {
                    self.expect_categories((0..self.width()).filter(|&it| !self.is_numeric(it)));
                }
                grid.categories(column).gaps()
            }
        }
    }

    /// What a column holds.
    pub fn summary(&self, column: usize) -> Summary {
        let (kind, gaps) = (self.kind(column), self.gaps(column));
        if self.is_numeric(column) {
            let values = self.values(column);
            let numbers = || values.iter().copied().filter(|value| !value.is_nan());
            // No comparison with the NaN of a gap is true.
            let widen = |(low, high): (f64, f64), &value: &f64| {
                (if value < low { value } else { low }, if value > high { value } else { high })
            };
            let range = numbers().next().map(|first| values.iter().fold((first, first), widen));
            let distinct = count_distinct(numbers(), Summary::MOST_NUMBERS);
            return Summary { kind, gaps, distinct, range, commonest: Vec::new() };
        }
        let categories = self.categories(column);
        let mut counted: Vec<_> = categories.names.iter().zip(&categories.counts).collect();
        counted.sort_by_key(|&(_, count)| Reverse(count));
        let commonest = counted.iter().take(10).map(|&(name, &count)| (name.clone(), count));
        Summary {
            kind,
            gaps,
            distinct: Some(counted.len()),
            range: None,
            commonest: commonest.collect(),
        }
    }

    /// A quick proof that no two rows are alike in all of these columns, if a few of them give one.
    /// False means only that some may be.
    pub fn surely_distinct(&self, columns: &[usize]) -> bool {
        // A column with gaps is left out, since the median that fills one may match another row.
        let is_whole =
            |&column: &usize| !self.is_array() && self.is_numeric(column) && self.gaps(column) == 0;
        let whole: Vec<usize> = columns.iter().copied().filter(is_whole).collect();
        if whole.is_empty() {
            return self.rows() == 1;
        }
        let columns: Vec<usize> = whole.iter().copied().step_by(whole.len().div_ceil(24)).collect();
        // Each row gets a hash of those values, kept as a whole number that f64 holds exactly.
        let mut prints = vec![0.0_f64; self.rows()];
        let pieces = prints.chunks_mut(4096).zip((0..self.rows()).step_by(4096));
        Threads::for_work(self.rows() * columns.len()).map(pieces, |(prints, first)| {
            let mut hashes = vec![0_u64; prints.len()];
            for &column in &columns {
                for (hash, value) in hashes.iter_mut().zip(&self.values(column)[first..]) {
                    let mixed = *hash ^ (value + 0.0).to_bits();
                    *hash = (mixed ^ mixed >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                }
            }
            prints.iter_mut().zip(hashes).for_each(|(print, hash)| *print = (hash >> 11) as f64);
        });
        let points = Points::new(prints, 1);
        points.is_ok_and(|points| Copies::find(&points).first_rows().len() == self.rows())
    }
}

/// How many different values there are, unless it is over `most`.
fn count_distinct(mut values: impl Iterator<Item = f64>, most: usize) -> Option<usize> {
    let mut seen = foldhash::HashSet::default();
    // Adding zero turns -0 into 0.
    let is_few = values.all(|value| !seen.insert((value + 0.0).to_bits()) || seen.len() <= most);
    is_few.then_some(seen.len())
}

/// The different numbers among some values, in order.
pub(crate) fn distinct(values: &[f64]) -> Vec<f64> {
    let mut sorted: Vec<f64> = values.iter().copied().filter(|value| !value.is_nan()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted.dedup();
    sorted
}

/// Whether every value is a whole number or a gap.
pub(crate) fn all_whole(values: &[f64]) -> bool {
    values.iter().all(|&value| value.is_nan() || value == value as i64 as f64)
}

/// Whether distinct whole numbers, in order, run from 0 or 1 with no holes.
pub(crate) fn is_count(distinct: &[f64]) -> bool {
    let (Some(&first), Some(&last)) = (distinct.first(), distinct.last()) else { return false };
    (first == 0.0 || first == 1.0) && last - first + 1.0 == distinct.len() as f64
}
