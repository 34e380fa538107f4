//! The plain scan: measure every row and sort. It defines the answer that every exact index owes.

use crate::{Keep, Metric, Neighbour, Points, tied};

/// The `k` rows nearest to `query`, leaving out the row `skip`. There must be `k` to choose from.
pub fn scan(
    points: &Points,
    metric: Metric,
    query: &[f64],
    k: usize,
    keep: Keep,
    skip: Option<usize>,
) -> Vec<Neighbour> {
    let mut all: Vec<_> = (0..points.rows())
        .filter(|&row| Some(row) != skip)
        .map(|row| Neighbour { row, distance: metric.distance(query, &points.row(row)) })
        .collect();
    all.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.row.cmp(&b.row)));
    let ties = all[k..].iter().take_while(|next| tied(next.distance, all[k - 1].distance));
    let kept = if keep == Keep::Ties { k + ties.count() } else { k };
    all.truncate(kept);
    all
}
