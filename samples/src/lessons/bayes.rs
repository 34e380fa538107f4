//! Bayes: how close k-NN comes to the best error that any model could have.

use super::common::{decision_map, error_rate, scatter};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{Classifier, DataSet, Knn, Labels, Points, Random};
use report::number::{percent, whole};
use report::{Axis, Figure, Grid, Ink, Layer, Report, Table, row};
use serde::Serialize;

const OVERLAP: Setting<Number> =
    Setting::number("overlap", "0.6", 0.2..=2.0, "How far the two clouds run into each other");
const SIZE: Setting<Whole> =
    Setting::whole("size", "10000", 10..=30_000, "The largest number of training points");
const TEST_POINTS: usize = 4000;

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Bayes",
    level: Level::Practitioner,
    summary: "Some error is in the data, and k-NN gets close to that floor",
    takes: Takes::Nothing,
    settings: &[&OVERLAP, &SIZE],
    run,
    not_shown: &[
        "The floor of a real problem. It is known here only because we made the data.",
        "How much data is enough. With more dimensions it takes far more.",
    ],
    text: text!("bayes"),
};

/// Two Gaussian clouds of one size, whose centres are 1 apart.
fn clouds(run: &Run, size: usize) -> DataSet {
    DataSet { size, overlap: run.get(&OVERLAP), ..DataSet::default() }
}

/// The best rule answers with the nearer centre. It is wrong when a point strays more than halfway
/// to the other centre, and the tail of the Gaussian says how often that is.
fn bayes_error(deviation: f64) -> f64 {
    0.5 * libm::erfc(0.5 / deviation / std::f64::consts::SQRT_2)
}

/// An odd number near the root of the size: it grows without end, yet becomes a smaller and smaller
/// part of the data, which is just what reaching the floor takes.
fn growing_k(size: usize) -> usize {
    size.isqrt() | 1
}

#[derive(Serialize)]
struct Trial {
    size: usize,
    k: usize,
    one_error: f64,
    growing_error: f64,
}

fn run(run: &Run) -> Result<Report> {
    let (largest, mut random) = (run.get(&SIZE), Random::new(run.seed()));
    let (seed, (test, truths)) = (random.seed(), clouds(run, TEST_POINTS).draw(random.seed())?);
    let floor = bayes_error(clouds(run, 1).stray());

    // One seed at every size, so that a larger sample only adds to the smaller ones.
    let sizes = [10, 30, 100, 300, 1000, 3000, 10_000].into_iter().filter(|&size| size < largest);
    let mut trials = Vec::new();
    for size in sizes.chain([largest]) {
        let (points, labels) = clouds(run, size).draw(seed)?;
        let error = |k| -> Result<f64> {
            let model = Knn { k, ..Knn::default() }.fit(&points, &labels)?;
            Ok(error_rate(&model.predict(&test)?, &truths))
        };
        let k = growing_k(size);
        trials.push(Trial { size, k, one_error: error(1)?, growing_error: error(k)? });
    }
    let last = &trials[trials.len() - 1];

    let mut report = Report::new("Bayes: the floor under every model");
    report
        .text(format!(
            "Two clouds overlap, so even the best possible rule is wrong on {} of points. That is \
             the Bayes error. Each model below is tested on the same {} fresh points.",
            percent(floor),
            whole(TEST_POINTS)
        ))
        .table(
            Table::new(["training points", "error, k = 1", "growing k", "its error"]).rows(
                trials.iter().map(|t| {
                    row![whole(t.size), percent(t.one_error), t.k, percent(t.growing_error)]
                }),
            ),
        )
        .readout("Bayes error", percent(floor))
        .readout("twice that", percent(2.0 * floor))
        .readout("k = 1", percent(last.one_error))
        .readout(format!("k = {}", last.k), percent(last.growing_error));

    if run.draws() {
        let curve = |error: fn(&Trial) -> f64| {
            Layer::line(trials.iter().map(|t| [t.size as f64, error(t)])).mark(report::Mark::Small)
        };
        let (x, y) = (Axis::log("training points"), Axis::percent("test error"));
        let top =
            trials.iter().map(|t| t.one_error.max(t.growing_error)).fold(2.0 * floor, f64::max);
        report.figure(
            Figure::new("curve", "Error as the data grows", x, y.range(0.0, 1.1 * top))
                .layer(Layer::horizontal(2.0 * floor).dashed().label("twice the Bayes error"))
                .layer(Layer::horizontal(floor).ink(Ink::Strong).label("Bayes error"))
                .layer(curve(|t| t.one_error).label("k = 1"))
                .layer(curve(|t| t.growing_error).label("growing k"))
                .in_terminal(),
        );
        // More points than this would hide the map.
        let (points, labels) = clouds(run, largest.min(300)).draw(seed)?;
        report.figure(map("one", &points, &labels, 1)?);
        report.figure(map("growing", &points, &labels, growing_k(points.rows()))?);
    }

    let size = whole(largest);
    report
        .claim(
            format!("With {size} points, 1-NN's error is below twice the Bayes error."),
            last.one_error < 2.0 * floor,
        )
        .claim(
            "It stays above the Bayes error, by more than a tenth of it.",
            last.one_error > 1.1 * floor,
        )
        .claim(
            "A growing k comes within 2 percentage points of the Bayes error.",
            (last.growing_error - floor).abs() < 0.02,
        )
        .field("bayes_error", floor)
        .field("trials", &trials);
    Ok(report)
}

fn map(id: &str, points: &Points, labels: &Labels, k: usize) -> Result<Figure> {
    let model = Knn { k, ..Knn::default() }.fit(points, labels)?;
    let best = Layer::line([[-1.8, 1.8], [1.8, -1.8]]).ink(Ink::Strong).dashed();
    Ok(Figure::new(id, format!("k = {k}, on {} points", points.rows()), "x", "y")
        .equal()
        .classes(labels.names())
        .layer(decision_map(&model, Grid::new([-1.8, 1.8], [-1.8, 1.8], 90))?)
        .layer(scatter(points, labels).mark(report::Mark::Small))
        .layer(best.label("best possible boundary")))
}
