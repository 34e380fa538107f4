//! The scan with nothing built, for jobs too small to repay any preparation.

use crate::best::Best;
use crate::joins::{F32_WIDTHS, for_metric, limit_in_f32, narrow_exactly};
use crate::kernels::lanes::{Lanes, Vector, with_lanes};
use crate::searcher::{Searcher, Space};
use crate::{Metric, Points, Values};

/// Looks at every row.
#[derive(Debug)]
pub(crate) struct Direct(pub Space);

impl Direct {
    /// The rows, if they are worth a try in f32 before they are measured.
    pub fn singles(space: &Space) -> Option<&[f32]> {
        let (Values::F32(all), width) = (space.points.values(), space.points.width()) else {
            return None;
        };
        (space.metric != Metric::Cosine && width >= 32 && F32_WIDTHS.contains(&width))
            .then_some(all)
    }
}

impl Searcher for Direct {
    fn search(&self, queries: &Points, rows: &[usize], best: &mut [Best]) {
        let (Self(space), width) = (self, queries.width());
        let (count, mut spare, mut found) = (space.points.rows(), Vec::new(), [0.0; 256]);
        let narrowed = |&query: &usize| {
            let mut singles = Vec::new();
            if Self::singles(space).is_some() {
                narrow_exactly(&queries.row(query), &mut singles);
            }
            singles
        };
        let singles: Vec<Vec<f32>> = rows.iter().map(narrowed).collect();
        // Every query takes its turn at a stretch of rows while that is in the cache.
        let stretch = ((1 << 13) / width).clamp(8, found.len());
        for first in (0..count).step_by(stretch) {
            let found = &mut found[..stretch.min(count - first)];
            for ((&query, best), singles) in rows.iter().zip(&mut *best).zip(&singles) {
                let query = space.widen(queries, query, &mut spare);
                let Some(all) = Self::singles(space).filter(|_| !singles.is_empty()) else {
                    space.distances(query, first, found);
                    (first..)
                        .zip(&*found)
                        .for_each(|(row, &distance)| _ = best.offer(row, distance));
                    continue;
                };
                let stretch = &all[first * width..][..found.len() * width];
                with_lanes!(space.level, lanes => {
                    for (row, values) in (first..).zip(stretch.chunks_exact(width)) {
                        if may_reach(lanes, space.metric, singles, values, best.reach()) {
                            best.offer(row, space.distance(query, row));
                        }
                    }
                });
            }
        }
    }
}

/// False only if the row is further than `reach`. Leaving out the last few columns, which fill no
/// vector, can only lower a score.
#[inline(always)]
fn may_reach<L: Lanes>(lanes: L, metric: Metric, query: &[f32], row: &[f32], reach: f64) -> bool {
    let mut totals = lanes.singles([0.0; 16]);
    for_metric!(metric, join => {
        for (&a, &b) in query.as_chunks().0.iter().zip(row.as_chunks().0) {
            totals = join(totals, lanes.singles(a) - lanes.singles(b));
        }
    });
    let reach = if metric == Metric::Euclidean { reach * reach } else { reach };
    let limit = limit_in_f32(reach, query.len());
    match metric {
        Metric::Chebyshev => totals.at_most(lanes.singles([limit; 16])) == 0xffff,
        _ => lanes.total(totals) <= limit,
    }
}
