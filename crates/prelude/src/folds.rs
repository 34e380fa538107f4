//! Cross-validation: dealing the rows into folds, each held out in its turn.

use crate::error::require;
use crate::{Points, Random, Result, Targets};
use search::Copies;
use serde::{Deserialize, Serialize};
use std::{cell::LazyCell, cmp::Ordering};

/// What to do with rows that are copies of each other, target included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Repeats {
    /// Hold them out together. A copy left behind would answer for the row held out.
    Together,
    /// Hold each out by itself, as textbooks do.
    Apart,
}

impl Repeats {
    /// `Together`, unless under half the rows are distinct. Then, as in a table of a few
    /// categories, new rows will be copies too, and hiding the copies would be the unfair test.
    pub fn suited_to(points: &Points, targets: &Targets) -> Result<Self> {
        let distinct = Self::Together.groups(points, targets)?.len();
        Ok(Self::for_counts(points.rows(), distinct))
    }

    /// [`Self::suited_to`], for a caller that has already counted the distinct rows.
    pub fn for_counts(rows: usize, distinct: usize) -> Self {
        if 2 * distinct < rows { Self::Apart } else { Self::Together }
    }

    /// The groups of rows that are held out as one.
    pub fn groups(self, points: &Points, targets: &Targets) -> Result<Vec<Vec<usize>>> {
        targets.check(points)?;
        if self == Self::Apart {
            return Ok((0..points.rows()).map(|row| vec![row]).collect());
        }
        let copies = Copies::find(points);
        let key = |row: usize| (copies.group_of()[row], targets.of(row));
        let rows = by_site_and_target(&copies, targets);
        Ok(rows.chunk_by(|&a, &b| key(a) == key(b)).map(<[usize]>::to_vec).collect())
    }
}

/// Every row, in an order that puts each site (a distinct point) together, and in it equal targets.
pub(crate) fn by_site_and_target(copies: &Copies, targets: &Targets) -> Vec<usize> {
    let site = copies.group_of();
    let mut rows: Vec<usize> = (0..site.len()).collect();
    rows.sort_by(|&a, &b| site[a].cmp(&site[b]).then_with(|| targets.of(a).order(targets.of(b))));
    rows
}

/// One turn of cross-validation. Both lists are in rising order, and neither is empty.
#[derive(Debug, Clone, PartialEq)]
pub struct Fold {
    /// The rows to fit on.
    pub train: Vec<usize>,
    /// The rows held out.
    pub test: Vec<usize>,
}

/// The rows, dealt into folds.
///
/// ```
/// use prelude::{DataSet, Folds, Repeats};
///
/// let (points, labels) = DataSet { size: 100, ..DataSet::default() }.draw(1)?;
/// let folds = Folds::stratified(&points, &labels.into(), 5, Repeats::Together, 1)?;
/// assert!(folds.iter().all(|fold| fold.test.len() == 20));
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Folds {
    fold_of: Vec<usize>,
    count: usize,
}

impl Folds {
    /// `count` folds, each with its share of every class, or of low and high values.
    ///
    /// The deal follows the seed and what the rows hold, not the order of rows or columns, so a
    /// sorted copy of a table gets the same folds.
    pub fn stratified(
        points: &Points,
        targets: &Targets,
        count: usize,
        repeats: Repeats,
        seed: u64,
    ) -> Result<Self> {
        let groups = repeats.groups(points, targets)?;
        let range = format!("from 2 to {}, the number of rows that can be held out", groups.len());
        require((2..=groups.len()).contains(&count), "the number of folds", count, range)?;

        let first = lots(points, |_| scramble(seed));
        // Two columns with the same values, in another order, give some rows the same lot. A second
        // draw knows columns by the rows that hold each value. Columns still alike can swap freely.
        let second = LazyCell::new(|| {
            lots(points, |row| {
                let target = targets.of(row);
                scramble(first[row] ^ target.value.to_bits() ^ target.class as u64)
            })
        });
        // Each card carries what it is sorted by, which saves fetching that at every comparison.
        let card = |(at, group): (usize, &Vec<usize>)| (targets.of(group[0]), first[group[0]], at);
        let mut deck: Vec<_> = groups.iter().enumerate().map(card).collect();
        deck.sort_by(|a, b| {
            a.0.order(b.0).then(a.1.cmp(&b.1)).then_with(|| {
                let (a, b) = (groups[a.2][0], groups[b.2][0]);
                match points.row(a).partial_cmp(&points.row(b)) {
                    Some(order) if order.is_ne() => second[a].cmp(&second[b]).then(order),
                    _ => Ordering::Equal,
                }
            })
        });

        // Like dealing cards: each round gives every fold one group, in an order drawn afresh.
        let mut random = Random::new(seed);
        let mut order: Vec<usize> = (0..count).collect();
        let mut fold_of = vec![0; points.rows()];
        for round in deck.chunks(count) {
            // Going round in one order keeps each class within one row of even. Values have no
            // classes to balance, and one order would always give the same fold the lowest.
            if matches!(targets, Targets::Values(_)) {
                random.shuffle(&mut order);
            }
            for (&(.., group), &fold) in round.iter().zip(&order) {
                groups[group].iter().for_each(|&row| fold_of[row] = fold);
            }
        }
        Ok(Self { fold_of, count })
    }

    /// A fold for each row, or for each group of copies.
    pub fn leave_one_out(points: &Points, targets: &Targets, repeats: Repeats) -> Result<Self> {
        Self::stratified(points, targets, repeats.groups(points, targets)?.len(), repeats, 0)
    }

    /// The number of folds.
    pub fn count(&self) -> usize {
        self.count
    }

    /// One fold, numbered from 0.
    pub fn fold(&self, fold: usize) -> Fold {
        let (test, train) = (0..self.fold_of.len()).partition(|&row| self.fold_of[row] == fold);
        Fold { train, test }
    }

    /// Each fold in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Fold> {
        (0..self.count).map(|fold| self.fold(fold))
    }
}

/// A lottery number for each row, from a salt and its values. Sums ignore order, so a column is
/// known by the sum of its scrambled values, and a row by the sum over its columns.
fn lots(points: &Points, salt_of_row: impl Fn(usize) -> u64) -> Vec<u64> {
    let ticket = |value: f64, salt: u64| scramble((value + 0.0).to_bits() ^ salt);
    let mut columns = vec![0_u64; points.width()];
    for (row, salt) in points.iter().zip((0..).map(salt_of_row)) {
        for (column, &value) in columns.iter_mut().zip(&*row) {
            *column = column.wrapping_add(ticket(value, salt));
        }
    }
    let lot = |row: &[f64]| {
        let tickets = row.iter().zip(&columns).map(|(&value, &column)| ticket(value, column));
        tickets.fold(0, u64::wrapping_add)
    };
    points.iter().map(|row| lot(&row)).collect()
}

/// SplitMix64's step: every bit of the input changes about half the bits of the output.
fn scramble(bits: u64) -> u64 {
    let bits = bits.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
