//! Where three or four regions of a map meet. Each outline by itself would cut the corner there,
//! and leave a sliver that belongs to none.

use std::collections::HashMap;

use crate::{Grid, Point};

/// The meeting point in each such cell. Places count in cells, with the first node at (0.5, 0.5).
#[derive(Default)]
pub struct Junctions(HashMap<[i64; 2], Point>);

impl Junctions {
    /// `leads` says by how much each node's owner wins, which places an edge between two nodes.
    pub fn find(grid: &Grid, owners: &[Option<usize>], leads: &[f64]) -> Self {
        let node = |[column, row]: [usize; 2]| row * grid.columns + column;
        let crossing = |&[from, to]: &[[usize; 2]; 2]| {
            let (a, b) = (node(from), node(to));
            let part = leads[a] / (leads[a] + leads[b]);
            let along = |axis: usize| (1.0 - part) * from[axis] as f64 + part * to[axis] as f64;
            (owners[a] != owners[b]).then(|| [along(0) + 0.5, along(1) + 0.5])
        };
        let mut junctions = HashMap::new();
        for y in 0..grid.rows - 1 {
            for x in 0..grid.columns - 1 {
                let [a, b, c, d] = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
                let crossings: Vec<Point> =
                    [[a, b], [b, c], [c, d], [d, a]].iter().filter_map(crossing).collect();
                if crossings.len() > 2 {
                    let sum = |axis: usize| crossings.iter().map(|at| at[axis]).sum::<f64>();
                    let middle = [0, 1].map(|axis| sum(axis) / crossings.len() as f64);
                    junctions.insert([x as i64, y as i64], middle);
                }
            }
        }
        Self(junctions)
    }

    /// A ring that goes through the junction of each cell it crosses, and which points those are.
    pub fn visited_by(&self, ring: &[Point]) -> (Vec<Point>, Vec<bool>) {
        let step = |pair: &[Point]| {
            let cell = [0, 1].map(|at| (pair[0][at].midpoint(pair[1][at]) - 0.5).floor() as i64);
            self.0.get(&cell).map(|&at| (at, true)).into_iter().chain([(pair[1], false)])
        };
        let start = ring.first().map(|&at| (at, false));
        start.into_iter().chain(ring.windows(2).flat_map(step)).unzip()
    }
}
