//! Boundary: the map that a classifier draws, and how k trades noise against detail.

mod curve;
mod experiments;
mod query;
mod redraw;

use super::common::{METRIC, SCALE, TARGET};
use super::own_table::{self, X, Y};
use super::sample::{ANYWHERE, CLASSES, DATA, Labelled, NOISE, OVERLAP, Sample, data_set};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use anyhow::ensure;
use prelude::{Centroid, Classifier, Knn, KnnClassifier, Labels, Logistic, Weights};
use report::number::{count, percent, whole};
use report::{Layer, Report};

#[derive(Clone, Copy, PartialEq)]
enum Model {
    Knn,
    Centroid,
    Logistic,
}

const MOST_K: usize = 100;
const TEST_POINTS: usize = 400;
/// The training error is measured on at most this many points, which keeps a slider quick.
const MOST_SCORED: usize = 500;

const K: Setting<Whole> = Setting::whole("k", "9", 1..=MOST_K, "How many neighbours vote");
const SIZE: Setting<Whole> =
    Setting::whole("size", "120", 10..=10_000, "The number of training points");
const MODEL: Setting<Choice<Model>> = Setting::choice(
    "model",
    "knn",
    &[("knn", Model::Knn), ("centroid", Model::Centroid), ("logistic", Model::Logistic)],
    "The classifier that draws the map",
);
const WEIGHTS: Setting<Choice<Weights>> = Setting::choice(
    "weights",
    "uniform",
    Weights::NAMES,
    "Whether neighbours count alike, or the nearer ones count more",
);
const QUERY: Setting<Places> = Setting::placed("query", 1, ANYWHERE, "The point to ask about");
const EDITS: Setting<Edits> =
    Setting::edits("edits", 200, ANYWHERE, "Changes made by hand to the training points");

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Boundary",
    level: Level::Novice,
    summary: "A small k follows the noise, and a large k blurs the shape",
    takes: Takes::Table,
    settings: &[
        &K, &OVERLAP, &NOISE, &SIZE, &DATA, &CLASSES, &MODEL, &METRIC, &WEIGHTS, &QUERY, &EDITS,
        &X, &Y, &TARGET, &SCALE,
    ],
    run,
    not_shown: &[
        "A fair way to choose k. The lowest point of the test curve was picked by looking at the \
         test points, so its error is a little too good.",
        "More than two columns. A map needs a plane, and most data does not fit in one.",
    ],
    text: text!("boundary", "curve", "experiments", "query", "redraw"),
};

fn run(run: &Run) -> Result<Report> {
    let (sample, curves) = (run.cached(edited)?, run.cached(curve::curves)?);
    let (rows, kind) = (sample.train.rows(), run.get(&MODEL));
    let mut report = Report::new("Boundary: the map that a classifier draws");
    report.notes(&sample.notes);
    if rows > MOST_SCORED {
        report.note(format!("The training error is measured on {MOST_SCORED} of the points."));
    }
    if kind == Model::Knn && run.get(&K) > rows {
        report.note(format!("k is {rows}, since there are no more training points than that."));
    }

    let (fitted, vote) = (run.cached(fit)?, query::ask(run)?);
    report
        .text(format!(
            "The model learns from {}, and is tested on {} that it has never seen. The map shows \
             its answer at every place.",
            count(rows, "point"),
            whole(sample.test.rows())
        ))
        .readout("training error", percent(fitted.train_error))
        .readout("test error", percent(fitted.test_error))
        .readout("always guessing", percent(guessing(&sample)))
        .readout("query", &vote.answer)
        .field("train_error", fitted.train_error)
        .field("test_error", fitted.test_error)
        .field("query", &vote);
    if run.draws() {
        let map = sample.figure("map", &fitted.title).layer(Layer::clone(&*run.cached(map)?));
        let dots = sample.dots().edit(EDITS.name());
        report.figure(map.layers(vote.lines()).layer(dots).layer(vote.star()).in_terminal());
    }
    report.text(&vote.story);

    let marker = match &fitted.neighbours {
        Some(model) => Layer::vertical(model.settings().k as f64).label(&fitted.title),
        None => Layer::horizontal(fitted.test_error).label(format!("{}, test", fitted.title)),
    };
    curves.describe(&mut report, marker);
    if run.table().is_none() {
        curves.claim_a_u(&mut report);
        report.append(Report::clone(&*run.cached(experiments::all)?));
    } else {
        let beats = fitted.test_error < guessing(&sample);
        report.claim("On the held-out rows, the model beats always guessing.", beats);
    }
    Ok(report)
}

fn drawn(run: &Run) -> Result<Sample> {
    match run.table() {
        Some(table) => own_table::classes(run, table),
        None => Sample::draw(data_set(run, run.get(&SIZE)), TEST_POINTS, run.seed()),
    }
}

/// The sample once the edits are made. They are in the figure's units.
fn edited(run: &Run) -> Result<Sample> {
    let (mut sample, edits) = (Sample::clone(&*run.cached(drawn)?), run.get(&EDITS));
    if !edits.is_empty() {
        let Labelled { points, labels } = &sample.train;
        let (mut places, mut ids) = (sample.frame.places(points), labels.ids().to_vec());
        for edit in edits {
            edit.apply(&mut places, &mut ids, labels.names().len())?;
        }
        ensure!(!places.is_empty(), "--edits removes every training point; leave at least one");
        let labels = Labels::from_ids(labels.names().to_vec(), ids)?;
        sample.train = Labelled { points: sample.frame.points(&places)?, labels };
    }
    Ok(sample)
}

/// The training points on which the training error is measured.
fn scored(train: &Labelled) -> Labelled {
    train.select(&Vec::from_iter(0..train.rows().min(MOST_SCORED)))
}

/// The test error of always answering with the commonest training class.
fn guessing(Sample { train, test, .. }: &Sample) -> f64 {
    1.0 - test.labels.counts()[train.labels.commonest()] as f64 / test.rows() as f64
}

fn knn(run: &Run) -> Knn {
    Knn { metric: run.get(&METRIC), weights: run.get(&WEIGHTS), ..Knn::default() }
}

struct Fitted {
    title: String,
    model: Box<dyn Classifier>,
    /// The same model if it is k-NN, which can name its voters.
    neighbours: Option<KnnClassifier>,
    train_error: f64,
    test_error: f64,
}

fn fit(run: &Run) -> Result<Fitted> {
    let sample = run.cached(edited)?;
    let (Labelled { points, labels }, mut neighbours) = (&sample.train, None);
    let (title, model): (String, Box<dyn Classifier>) = match run.get(&MODEL) {
        Model::Knn => {
            let k = run.get(&K).min(points.rows());
            let model = neighbours.insert(Knn { k, ..knn(run) }.fit(points, labels)?);
            (format!("k = {k}"), Box::new(model.clone()))
        }
        Model::Centroid => {
            let model = Centroid { metric: run.get(&METRIC) }.fit(points, labels)?;
            ("Nearest centroid".into(), Box::new(model))
        }
        Model::Logistic => {
            ("Logistic regression".into(), Box::new(Logistic::default().fit(points, labels)?))
        }
    };
    let train_error = scored(&sample.train).error(&*model)?;
    let test_error = sample.test.error(&*model)?;
    Ok(Fitted { title, model, neighbours, train_error, test_error })
}

/// A map is nothing but the model, asked at every node of a grid.
fn map(run: &Run) -> Result<Layer> {
    let (sample, fitted) = (run.cached(edited)?, run.cached(fit)?);
    let answers = fitted.model.predict(&sample.frame.nodes()?)?;
    Ok(sample.shade(&answers))
}
