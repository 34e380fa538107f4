//! Four experiments on data of their own, so that only the seed changes them.

use super::{Labelled, Sample, TEST_POINTS, curve::errors_by_k, redraw::redraw};
use crate::{Result, Run};
use prelude::{Classifier, DataSet, Knn, KnnClassifier, Logistic, Random, Shape};
use rayon::prelude::*;
use report::number::percent;
use report::{Axis, Figure, Layer, Mark, Report, Table, row};
use serde_json::json;

/// The lesson's default data.
pub const MOONS: DataSet =
    DataSet { shape: Shape::Moons, classes: 2, size: 120, overlap: 0.2, label_noise: 0.1 };
/// An odd number, so that one of two classes always has a majority of the samples.
pub const REDRAWS: usize = 15;

pub fn all(run: &Run) -> Result<Report> {
    let experiments = [islands, noise, wall, redraw];
    let parts: Result<Vec<Report>> = experiments.par_iter().map(|part| part(run)).collect();
    let mut report = Report::default();
    for part in parts? {
        report.append(part);
    }
    Ok(report)
}

pub fn nearest(k: usize, train: &Labelled) -> Result<KnnClassifier> {
    Ok(Knn { k, ..Knn::default() }.fit(&train.points, &train.labels)?)
}

/// Samples of one kind, each drawn afresh.
pub fn samples(run: &Run, set: DataSet, tests: usize) -> Result<Vec<Sample>> {
    let mut seeds = Random::new(run.seed());
    (0..REDRAWS).map(|_| Sample::draw(set, tests, seeds.seed())).collect()
}

fn islands(run: &Run) -> Result<Report> {
    let sample = Sample::draw(MOONS, TEST_POINTS, run.seed())?;
    let mut report = Report::default();
    report.heading("Islands").text(
        "This experiment and the next three have data of their own, which only the seed changes. \
         Two moons need a map with two regions, one for each. Any more are islands.",
    );
    let (mut regions, mut errors, mut maps) = (vec![], vec![], vec![]);
    let mut table = Table::new(["k", "regions", "test error"]);
    for (k, look) in [(1, "islands"), (9, "smooth"), (51, "too smooth")] {
        let model = nearest(k, &sample.train)?;
        let answers = model.predict(&sample.frame.nodes()?)?;
        let classes = answers.iter().map(|answer| answer.class).collect();
        let (count, error) =
            (count_regions(classes, sample.frame.grid.columns), sample.test.error(&model)?);
        table.push(row![k, count, percent(error)]);
        regions.push(count);
        errors.push(error);
        let figure = sample.figure(&format!("k{k}"), format!("k = {k}: {look}"));
        maps.push(figure.layer(sample.shade(&answers)).layer(sample.dots()));
    }
    report.table(table);
    for map in maps {
        report.figure(map);
    }
    report
        .claim(
            "k = 1 makes islands, and k = 9 dissolves most of them.",
            2 * regions[1].saturating_sub(2) < regions[0].saturating_sub(2),
        )
        .claim("k = 51 oversmooths: its test error is above that of k = 9.", errors[2] > errors[1])
        .field("islands", json!({ "regions": regions, "errors": errors }));
    Ok(report)
}

/// Counts the patches of one class in a grid that is `columns` wide, by flooding each in turn.
fn count_regions(classes: Vec<usize>, columns: usize) -> usize {
    let (rows, mut regions) = (classes.len() / columns, 0);
    let mut dry: Vec<Option<usize>> = classes.into_iter().map(Some).collect();
    for start in 0..dry.len() {
        let Some(class) = dry[start].take() else { continue };
        regions += 1;
        let mut wet = vec![start];
        while let Some(node) = wet.pop() {
            let around = |at: usize, end: usize| at.saturating_sub(1)..end.min(at + 2);
            for row in around(node / columns, rows) {
                for next in around(node % columns, columns).map(|column| row * columns + column) {
                    wet.extend(dry[next].take_if(|other| *other == class).map(|_| next));
                }
            }
        }
    }
    regions
}

fn noise(run: &Run) -> Result<Report> {
    let y = Axis::percent(format!("test error, mean of {REDRAWS} samples")).range(0.0, 0.5);
    let mut figure = Figure::new("noise", "Noisier labels want a larger k", Axis::log("k"), y);
    let (mut table, mut bests) = (Table::new(["wrong labels", "best k", "its test error"]), vec![]);
    for label_noise in [0.0, 0.1, 0.3] {
        // One sample's best k is mostly luck, so the curves of several are added up.
        let curves = samples(run, DataSet { label_noise, ..MOONS }, 100)?.into_iter();
        let mut curves =
            curves.map(|sample| errors_by_k(Knn::default(), &sample.train, &sample.test));
        let mut total = curves.next().expect("there are samples")?;
        for curve in curves {
            let curve = curve?;
            total.rows += curve.rows;
            total.losses.iter_mut().zip(curve.losses).for_each(|(total, loss)| *total += loss);
        }
        let (best, at) = (total.best_k(), |k| [k as f64, total.mean_loss(k)]);
        table.push(row![percent(label_noise), best, percent(total.mean_loss(best))]);
        bests.push(best);
        let name = format!("{:.0}% wrong labels", 100.0 * label_noise);
        figure = figure
            .layer(Layer::line((1..=total.max_k()).map(at)).label(name))
            .layer(Layer::points([at(best)]).mark(Mark::Ring));
    }
    let mut report = Report::default();
    report
        .heading("Noise")
        .text(format!("The best k at three levels of noise, each over {REDRAWS} samples."))
        .table(table)
        .figure(figure)
        .claim("With 30% wrong labels, the best k is larger than with none.", bests[2] > bests[0])
        .field("best_k_by_noise", bests);
    Ok(report)
}

fn wall(run: &Run) -> Result<Report> {
    let mut report = Report::default();
    let (mut table, mut maps) = (Table::new(["test error on", "logistic", "k = 5"]), vec![]);
    let mut errors = vec![];
    for (name, shape) in [("spirals", Shape::Spirals), ("islands", Shape::Islands)] {
        let set = DataSet { shape, size: 240, label_noise: 0.0, ..MOONS };
        let sample = Sample::draw(set, TEST_POINTS, run.seed())?;
        let line = Logistic::default().fit(&sample.train.points, &sample.train.labels)?;
        let knn = nearest(5, &sample.train)?;
        let pair = [sample.test.error(&line)?, sample.test.error(&knn)?];
        table.push(row![name, percent(pair[0]), percent(pair[1])]);
        errors.push(pair);
        if run.draws() {
            maps.push(sample.map(
                &format!("{name}-logistic"),
                format!("Logistic regression on {name}"),
                &line,
            )?);
            maps.push(sample.map(&format!("{name}-knn"), format!("k = 5 on {name}"), &knn)?);
        }
    }
    report
        .heading("A straight wall")
        .text("Logistic regression can part two classes only with one straight line.")
        .table(table)
        .claim(
            "On the spirals and islands data, k-NN makes under half the errors of a straight wall.",
            errors.iter().all(|[line, knn]| 2.0 * knn < *line),
        )
        .field("wall", errors);
    for map in maps {
        report.figure(map);
    }
    Ok(report)
}
