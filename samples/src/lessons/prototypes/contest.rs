//! Error against points kept: centroids, k-means within each class, LVQ and full k-NN.

use super::{SIZE, lvq, picture::map, sample};
use crate::{Result, Run};
use prelude::{Centroid, Knn, Prototypes, Repeats};
use rayon::prelude::*;
use report::number::percent;
use report::{Axis, Figure, Layer, Report, Table, row};
use serde::Serialize;

const PER_CLASS: [usize; 6] = [1, 2, 3, 5, 10, 20];

#[derive(Serialize)]
struct Entry {
    kept: usize,
    k_means: f64,
    lvq: f64,
}

pub fn contest(run: &Run) -> Result<Report> {
    let sample = run.cached(sample)?;
    let (points, labels, test) = (&sample.train.points, &sample.train.labels, &sample.test);
    let entry = |per_class: usize| -> Result<Entry> {
        let found = Prototypes { per_class, seed: run.seed(), ..Prototypes::default() }
            .fit(points, labels)?;
        let moved = lvq(run, per_class).fit(points, labels)?;
        Ok(Entry {
            kept: found.points().rows(),
            k_means: test.error(&found)?,
            lvq: test.error(&moved)?,
        })
    };
    let entries = PER_CLASS.into_par_iter().map(entry).collect::<Result<Vec<Entry>>>()?;
    let centroid = Centroid::default().fit(points, labels)?;
    // k-NN gets its best k, chosen without a look at the test points.
    let k =
        Knn::default().leave_one_out(points, &labels.clone().into(), 50, Repeats::Apart)?.best_k();
    let knn = Knn { k, ..Knn::default() }.fit(points, labels)?;
    let (centroids, full) = (test.error(&centroid)?, test.error(&knn)?);

    let rows = PER_CLASS
        .iter()
        .zip(&entries)
        .map(|(each, entry)| row![each, entry.kept, percent(entry.k_means), percent(entry.lvq)]);
    let line = |error: fn(&Entry) -> f64| {
        Layer::path(entries.iter().map(|entry| [entry.kept as f64, error(entry)]))
    };
    let top =
        entries.iter().map(|entry| entry.k_means.max(entry.lvq)).fold(full.max(0.01), f64::max);
    let y = Axis::percent("test error").range(0.0, 1.15 * top);
    let named = [
        ([entries[0].kept as f64, centroids], "centroids".into()),
        ([SIZE as f64, full], "k-NN".into()),
    ];
    let figure = Figure::new(
        "kept",
        "Error against points kept",
        Axis::log("points kept").range(1.5, 600.0),
        y,
    )
    .layer(Layer::horizontal(full).dashed())
    .layer(line(|entry| entry.k_means).label("k-means in each class"))
    .layer(line(|entry| entry.lvq).label("then LVQ"))
    .layer(Layer::points(named.iter().map(|(at, _)| *at)))
    .layer(Layer::labels(named));

    let (three, five, twenty) = (&entries[2], &entries[3], &entries[5]);
    let mut report = Report::default();
    report
        .heading("Error against points kept")
        .text(format!(
            "Nearest centroid keeps {} points and has a test error of {}. k-NN keeps {SIZE} \
             and has {}, at the k = {k} that leave-one-out chose. Between them:",
            entries[0].kept,
            percent(centroids),
            percent(full)
        ))
        .table(Table::new(["for each class", "points kept", "k-means", "then LVQ"]).rows(rows))
        .figure(figure)
        .claim(
            "k-means with one prototype for each class is nearest centroid.",
            entries[0].k_means == centroids,
        )
        .claim(
            "Three for each class make fewer errors than the centroids.",
            three.k_means < centroids,
        )
        .claim(
            "Those three come within 3 percentage points of full k-NN.",
            three.k_means < full + 0.03,
        )
        .claim(
            "More is not better: k-means errs more with 20 for each class than with 3.",
            twenty.k_means > three.k_means,
        )
        .claim("With five for each class, LVQ improves on k-means.", five.lvq < five.k_means)
        .field("entries", &entries)
        .field("centroid_error", centroids)
        .field("knn_error", full);
    if run.draws() {
        let (figure, means) = map(&sample, "centroids", "Nearest centroid".into(), &centroid)?;
        let title = format!("k-NN with all {SIZE} points, k = {k}");
        report.figure(figure.layer(means)).figure(sample.map("knn", title, &knn)?);
    }
    Ok(report)
}
