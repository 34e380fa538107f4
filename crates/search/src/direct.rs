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
        let (count, mut spare, mut found) = (space.points.rows(), Vec::new(), [0.0; 256]);
        // Every query takes its turn at a stretch of rows while that is in the cache.
        let stretch = ((1 << 15) / queries.width()).clamp(8, found.len());
        for first in (0..count).step_by(stretch) {
            let found = &mut found[..stretch.min(count - first)];
            for (&query, best) in rows.iter().zip(&mut *best) {
                space.distances(space.widen(queries, query, &mut spare), first, found);
                for (row, &distance) in (first..).zip(&*found) {
                    best.offer(row, distance);
                }
            }
        }
    }
}
