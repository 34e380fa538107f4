//! What a search returns, and what counts as a tie.

use serde::Serialize;

/// Two distances, or two vote totals, this close in proportion are tied. Rounding alone, such as
/// from adding the columns in another order, stays far inside it.
pub const TIE: f64 = 1e-9;

/// Whether two amounts are equal to within [`TIE`].
pub fn tied(a: f64, b: f64) -> bool {
    (a - b).abs() <= TIE * a.abs().max(b.abs())
}

/// A row, and its distance from a query.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Neighbour {
    /// The row's number, from 0.
    pub row: usize,
    /// The plain f64 distance.
    pub distance: f64,
}

impl Neighbour {
    /// Sorts by distance, then by row. Distances are never negative, so their bits are in order.
    pub(crate) fn rank(&self) -> u128 {
        u128::from(self.distance.to_bits()) << 64 | self.row as u128
    }
}

/// What to do with rows that are as far away as the k-th.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// Return exactly k rows, by distance and then by row number.
    K,
    /// Also return every row that is [`tied`] with the k-th.
    Ties,
}

/// A list of neighbours, nearest first, for each query of a run.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Neighbours {
    found: Vec<Neighbour>,
    ends: Vec<usize>,
}

impl Neighbours {
    /// The number of queries answered.
    pub fn queries(&self) -> usize {
        self.ends.len()
    }

    /// The neighbours of one query of this run, counted from the run's first.
    pub fn of(&self, query: usize) -> &[Neighbour] {
        let start = if query == 0 { 0 } else { self.ends[query - 1] };
        &self.found[start..self.ends[query]]
    }

    /// Each query's list in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Neighbour]> {
        (0..self.queries()).map(|query| self.of(query))
    }

    pub(crate) fn with_capacity(queries: usize, neighbours: usize) -> Self {
        Self { found: Vec::with_capacity(neighbours), ends: Vec::with_capacity(queries) }
    }

    pub(crate) fn push(&mut self, list: &[Neighbour]) {
        self.found.extend_from_slice(list);
        self.ends.push(self.found.len());
    }
}
