//! kiddo and linfa, on all cores.

use crate::{Fields, load, save, timed};
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use linfa::{DatasetBase, traits::Fit};
use linfa_clustering::{KMeans, KMeansInit};
use linfa_nn::{KdTree, NearestNeighbour, distance::L2Dist};
use ndarray::Array2;
use rayon::prelude::*;
use std::num::NonZero;

/// A batch with its build, or `single` queries on one thread without it.
pub fn kiddo(k: usize, single: bool) -> Fields {
    let (loading, ((x, width), (q, _))) = timed(|| (load::<f32>("x"), load::<f32>("q")));
    let k = NonZero::new(k).expect("k is not 0");
    // kiddo's width is part of its type.
    macro_rules! at_width {
        ($width:literal) => {{
            let (x, q) = (x.as_chunks::<$width>().0, q.as_chunks::<$width>().0);
            let (build, tree) =
                timed(|| ImmutableKdTree::<f32, $width>::new_from_slice_parallel(x));
            let tree = tree.expect("kiddo builds its tree");
            let ask = |query| tree.query(query).nearest_n::<SquaredEuclidean<f32>>(k).execute();
            let (seconds, found): (f64, Vec<_>) = match single {
                true => timed(|| q.iter().map(ask).collect()),
                false => timed(|| q.par_iter().map(ask).collect()),
            };
            save(
                "theirs",
                found.iter().map(|list| list.iter().map(|n| n.item).collect()).collect(),
            );
            if single { seconds } else { loading + build + seconds }
        }};
    }
    vec![("seconds", if width == 3 { at_width!(3) } else { at_width!(8) })]
}

fn matrix(name: &str) -> Array2<f32> {
    let (values, width) = load(name);
    Array2::from_shape_vec((values.len() / width, width), values).expect("whole rows")
}

pub fn linfa_search(k: usize) -> Fields {
    let (seconds, rows) = timed(|| {
        let (x, q) = (matrix("x"), matrix("q"));
        let tree = KdTree::new().from_batch(&x, L2Dist).expect("linfa builds its tree");
        let ask = |query| tree.k_nearest(q.row(query), k).expect("the widths agree");
        let rows = |query| ask(query).iter().map(|&(_, row)| row as u32).collect();
        (0..q.nrows()).into_par_iter().map(rows).collect()
    });
    save("theirs", rows);
    vec![("seconds", seconds)]
}

pub fn linfa_kmeans(k: usize) -> Fields {
    let (seconds, inertia) = timed(|| {
        let (x, start) = (matrix("x"), KMeansInit::Precomputed(matrix(&format!("start{k}"))));
        let settings = KMeans::params(k).init_method(start).n_runs(1).max_n_iterations(20);
        let rows = x.nrows() as f64;
        let model = settings.tolerance(1e-30).fit(&DatasetBase::from(x)).expect("linfa clusters");
        f64::from(model.inertia()) * rows
    });
    vec![("seconds", seconds), ("answer", inertia)]
}
