//! Keeping a few typical points instead of every row. The nearest of them answers, so the fitted
//! model is simply 1-NN.

use crate::error::{check_count, check_lengths};
use crate::kmeans::start::first_distinct;
use crate::{KMeans, Knn, KnnClassifier, Labels, Metric, Points, Result, sum::column_means};

/// Settings for nearest centroid: each class is kept as the mean of its rows.
///
/// ```
/// use prelude::{Centroid, Labels, Points};
///
/// let points = Points::new(vec![0.0, 2.0, 10.0, 14.0], 1)?;
/// let model = Centroid::default().fit(&points, &Labels::new(["a", "a", "b", "b"]))?;
/// assert_eq!(model.points(), Points::new(vec![1.0, 12.0], 1)?);
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Centroid {
    /// How the distance to a centroid is measured.
    pub metric: Metric,
}

impl Centroid {
    /// Finds the mean of each class.
    pub fn fit(&self, points: &Points, labels: &Labels) -> Result<KnnClassifier> {
        let mean = |rows: &[usize]| Ok(column_means(points, rows.iter().copied()));
        let (centroids, labels) = within_each_class(points, labels, mean)?;
        nearest_of(&centroids, &labels, self.metric)
    }
}

/// Settings for prototypes: each class is kept as the centres that k-means finds in it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prototypes {
    /// How many to keep of each class. A class with fewer distinct rows keeps those.
    pub per_class: usize,
    /// How the distance to a prototype is measured. k-means itself is always Euclidean.
    pub metric: Metric,
    /// Seeds k-means.
    pub seed: u64,
}

impl Default for Prototypes {
    fn default() -> Self {
        Self { per_class: 5, metric: Metric::Euclidean, seed: 1 }
    }
}

impl Prototypes {
    /// Runs k-means within each class.
    pub fn fit(&self, points: &Points, labels: &Labels) -> Result<KnnClassifier> {
        let (prototypes, labels) = self.find(points, labels)?;
        nearest_of(&prototypes, &labels, self.metric)
    }

    pub(crate) fn find(&self, points: &Points, labels: &Labels) -> Result<(Points, Labels)> {
        check_count("the number of prototypes for each class", self.per_class)?;
        within_each_class(points, labels, |rows| {
            let k = first_distinct(points, rows.iter().copied(), self.per_class).len();
            // Later steps only nudge the centres, and on a large class there are hundreds.
            let kmeans =
                KMeans { k, restarts: 3, max_steps: 50, seed: self.seed, ..KMeans::default() };
            let centres = kmeans.fit(&points.select(rows))?.centres;
            Ok(centres.iter().flat_map(|centre| centre.into_owned()).collect())
        })
    }
}

/// Has `summarise` turn the rows of each class into a few points, given one after another.
fn within_each_class(
    points: &Points,
    labels: &Labels,
    summarise: impl Fn(&[usize]) -> Result<Vec<f64>>,
) -> Result<(Points, Labels)> {
    check_lengths(points.rows(), labels.rows())?;
    let (mut values, mut like_row) = (Vec::new(), Vec::new());
    for rows in labels.rows_by_class().iter().filter(|rows| !rows.is_empty()) {
        values.extend(summarise(rows)?);
        like_row.resize(values.len() / points.width(), rows[0]);
    }
    Ok((Points::new(values, points.width())?, labels.select(&like_row)))
}

pub(crate) fn nearest_of(kept: &Points, labels: &Labels, metric: Metric) -> Result<KnnClassifier> {
    Knn { k: 1, metric, ..Knn::default() }.fit(kept, labels)
}
