//! The places at which a map or a surface is sampled.

use crate::Point;

/// Evenly spaced nodes that cover a rectangle, its edges included.
///
/// Values on a grid come in the order of [`Grid::points`]: row by row, from the bottom left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The left and right edges.
    pub x: [f64; 2],
    /// The bottom and top edges.
    pub y: [f64; 2],
    /// Nodes across.
    pub columns: usize,
    /// Nodes up.
    pub rows: usize,
}

impl Grid {
    /// A grid of `side` by `side` nodes. About 100 gives a smooth map.
    pub fn new(x: [f64; 2], y: [f64; 2], side: usize) -> Self {
        Self { x, y, columns: side.max(2), rows: side.max(2) }
    }

    /// A grid that covers these points, with a margin.
    pub fn around(points: impl IntoIterator<Item = Point>, side: usize) -> Self {
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.into_iter().map(|[x, y]| (x, y)).unzip();
        Self::new(padded(extent(xs), 0.08), padded(extent(ys), 0.08), side)
    }

    /// Every node, row by row from the bottom left.
    pub fn points(&self) -> Vec<Point> {
        let along = |[low, high]: [f64; 2], i: usize, n: usize| {
            low + (high - low) * i as f64 / (n - 1) as f64
        };
        let node = |i| {
            [
                along(self.x, i % self.columns, self.columns),
                along(self.y, i / self.columns, self.rows),
            ]
        };
        (0..self.columns * self.rows).map(node).collect()
    }

    /// A map's shares, node by node. There are none if they do not fit the grid.
    pub(crate) fn split<'a>(&self, shares: &'a [f64]) -> Vec<&'a [f64]> {
        let nodes = self.columns * self.rows;
        let fits = self.columns > 1
            && self.rows > 1
            && !shares.is_empty()
            && shares.len().is_multiple_of(nodes);
        if fits { shares.chunks(shares.len() / nodes).collect() } else { Vec::new() }
    }

    /// The heights of `count` level curves. Small heights get more of them, as a loss surface
    /// has its detail near the bottom: they are evenly spaced rings on a round bowl.
    pub(crate) fn levels(heights: &[f64], count: usize) -> Vec<f64> {
        let [low, high] = extent(heights.iter().copied());
        let shares = (0..count).map(|i| (i as f64 + 0.6) / count as f64);
        shares.map(|share| low + (high - low) * share * share).collect()
    }

    /// The index of the node nearest to a point, if the grid covers it.
    pub(crate) fn node_at(&self, [x, y]: Point) -> Option<usize> {
        let index = |[low, high]: [f64; 2], value: f64, n: usize| {
            let index = ((value - low) / (high - low) * (n - 1) as f64).round();
            (index >= 0.0 && index < n as f64).then_some(index as usize)
        };
        Some(index(self.y, y, self.rows)? * self.columns + index(self.x, x, self.columns)?)
    }
}

/// The class that wins at one node of a map. A level top has no winner.
pub(crate) fn winner(shares: &[f64]) -> Option<usize> {
    let top = shares.iter().copied().fold(0.0, f64::max);
    let mut leaders = (0..shares.len()).filter(|&class| shares[class] >= top * (1.0 - 1e-9));
    leaders.next().filter(|_| leaders.next().is_none())
}

/// The least and greatest of the finite values, or 0 to 1 if there are none.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite
        .map(|value| [value, value])
        .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
        .unwrap_or([0.0, 1.0])
}

/// A range widened at each end by a share of its length. A single value gets room around it.
pub(crate) fn padded([low, high]: [f64; 2], share: f64) -> [f64; 2] {
    let size = low.abs().max(high.abs());
    let margin = if high - low > (size * 1e-13).max(1e-300) {
        high * share - low * share
    } else if size > 1e-300 {
        size / 10.0
    } else {
        1.0
    };
    [low - margin, high + margin]
}
