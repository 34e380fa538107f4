//! Bayes: how close k-NN comes to the best error that any model could have.

use super::common::{map_figure, scatter};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{DataSet, Knn, Labels, Points, Random, mean};
use report::number::{percent, whole};
use report::{Axis, Figure, Grid, Ink, Layer, Mark, Report, Table, row};
use serde::Serialize;

const OVERLAP: Setting<Number> =
    Setting::number("overlap", "0.6", 0.2..=2.0, "How far the two clouds run into each other");
const SIZE: Setting<Whole> =
    Setting::whole("size", "10000", 10..=30_000, "The largest number of training points");
/// One small sample is mostly luck, so each error is the mean over this many.
const SAMPLES: usize = 16;
const TEST_POINTS: usize = 250;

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

fn trial(run: &Run, size: usize) -> Result<Trial> {
    // The same seeds at every size, so that a larger sample only adds to a smaller one.
    let (mut random, k) = (Random::new(run.seed()), growing_k(size));
    let (mut ones, mut growing) = (Vec::new(), Vec::new());
    for _ in 0..SAMPLES {
        let (points, labels) = clouds(run, size).draw(random.seed())?;
        let (test, truths) = clouds(run, TEST_POINTS).draw(random.seed())?;
        let errors =
            Knn::default().test_curve((&points, &labels.into()), (&test, &truths.into()), k)?;
        ones.push(errors.mean_loss(1));
        growing.push(errors.mean_loss(k));
    }
    Ok(Trial { size, k, one_error: mean(&ones), growing_error: mean(&growing) })
}

fn run(run: &Run) -> Result<Report> {
    let (largest, floor) = (run.get(&SIZE), bayes_error(clouds(run, 1).stray()));
    let sizes = [10, 30, 100, 300, 1000, 3000, 10_000].into_iter().filter(|&size| size < largest);
    let trials = sizes.chain([largest]).map(|size| trial(run, size)).collect::<Result<Vec<_>>>()?;
    let last = &trials[trials.len() - 1];

    let mut report = Report::new("Bayes: the floor under every model");
    report
        .text(format!(
            "Two clouds overlap, so even the best possible rule is wrong on {} of points. That is \
             the Bayes error. Each error below is the mean over {SAMPLES} samples, each tested on \
             {TEST_POINTS} fresh points.",
            percent(floor)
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
            Layer::line(trials.iter().map(|t| [t.size as f64, error(t)])).mark(Mark::Small)
        };
        let (x, y) = (Axis::log("training points"), Axis::percent("test error"));
        let top =
            trials.iter().map(|t| t.one_error.max(t.growing_error)).fold(2.0 * floor, f64::max);
        report.figure(
            Figure::new("curve", "Error as the data grows", x, y.range(0.0, 1.1 * top))
                .layer(Layer::horizontal(floor).ink(Ink::Strong).label("Bayes error"))
                .layer(Layer::horizontal(2.0 * floor).label("twice that"))
                .layer(curve(|t| t.one_error).label("k = 1"))
                .layer(curve(|t| t.growing_error).label("growing k"))
                .in_terminal(),
        );
        // More points than this would hide the map.
        let (points, labels) = clouds(run, largest.min(300)).draw(run.seed())?;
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
    let title = format!("k = {k}, on {} points", points.rows());
    Ok(map_figure(id, title, ["x", "y"], &model, Grid::new([-1.8, 1.8], [-1.8, 1.8], 90))?
        .layer(scatter(points, labels).mark(Mark::Small))
        .layer(best.label("best possible boundary")))
}
