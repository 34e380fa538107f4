//! The scan with nothing built, for jobs too small to repay any preparation.

use crate::Points;
use crate::best::Best;
use crate::searcher::{Searcher, Space};

/// Measures every row.
#[derive(Debug)]
pub(crate) struct Direct(pub Space);

impl Searcher for Direct {
    fn search(&self, queries: &Points, rows: &[usize], best: &mut [Best]) {
        let Self(space) = self;
        let mut spare = Vec::new();
        for (&query, best) in rows.iter().zip(best) {
            let query = queries.row_in(query, &mut spare);
            for row in 0..space.points.rows() {
                best.offer(row, space.distance(query, row));
            }
        }
    }
}
