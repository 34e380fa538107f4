//! Indexes: finding the nearest points without measuring the distance to all of them.

mod cells;

use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{Method, Metric, Points, Random, mean};
use report::number::{count, percent, whole};
use report::{Axis, Figure, Ink, Layer, Mark, Report, Table, row};
use search::Index;
use serde::Serialize;

const NAMES: [&str; 5] = ["scan", "k-d tree", "ball tree", "LSH", "approximate"];
const INDEX: Setting<Choice<usize>> = Setting::choice(
    "index",
    "kd",
    &[("scan", 0), ("kd", 1), ("ball", 2), ("lsh", 3), ("approximate", 4)],
    "The index whose search is drawn",
);
const SIZE: Setting<Whole> = Setting::whole("size", "2000", 320..=5000, "The number of points");
const DIMENSIONS: Setting<Whole> =
    Setting::whole("dimensions", "32", 3..=64, "The most dimensions to try");
const EFFORT: Setting<Number> =
    Setting::number("effort", "0.9", 0.3..=0.95, "The recall that the two inexact indexes aim for")
        .also("recall");
const CLUSTERS: Setting<Whole> =
    Setting::whole("clusters", "1", 1..=100, "The number of clouds that the points fall into");
const QUERY: Setting<Place> = Setting::point("query", "1,1", -3.0..=3.0, "The query that is drawn");
const QUERIES: usize = 50;
const K: usize = 10;

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Indexes",
    level: Level::Advanced,
    summary: "Find the nearest points without measuring them all",
    takes: Takes::Nothing,
    settings: &[&INDEX, &QUERY, &SIZE, &DIMENSIONS, &CLUSTERS, &EFFORT],
    run,
    not_shown: &[
        "Time. A scan's distances are far cheaper than a tree's, and an index has to be built first.",
    ],
    text: text!("indexes", "cells"),
};

/// The methods that `NAMES` names.
fn methods(run: &Run) -> [Method; 5] {
    let (recall, seed) = (run.get(&EFFORT), run.seed());
    let (lsh, approximate) = (Method::Lsh { recall, seed }, Method::Approximate { recall, seed });
    [Method::Scan, Method::Kd, Method::Ball, lsh, approximate]
}

/// Points, and queries like them: one Gaussian cloud, or several smaller ones.
fn clouds(run: &Run, size: usize, width: usize) -> Result<(Points, Points)> {
    let (mut random, clusters) = (Random::new(run.seed()), run.get(&CLUSTERS));
    let (apart, spread) = if clusters == 1 { (0.0, 1.0) } else { (1.0, 0.2) };
    let centres: Vec<f64> = (0..clusters * width).map(|_| apart * random.normal()).collect();
    let mut draw = |rows: usize| {
        let values = centres.iter().cycle().take(rows * width);
        Points::new(
            values.map(|centre| centre + spread * random.normal()).collect::<Vec<_>>(),
            width,
        )
    };
    let queries = draw(QUERIES)?;
    Ok((draw(size)?, queries))
}

/// What one index did, for the average query.
#[derive(Clone, Serialize)]
struct Score {
    distances: usize,
    estimates: usize,
    /// The share of the true neighbours that it found.
    recall: f64,
}

#[derive(Clone, Serialize)]
struct Trial {
    size: usize,
    dimensions: usize,
    scores: Vec<Score>,
}

fn trial(run: &Run, size: usize, dimensions: usize) -> Result<Trial> {
    let (points, queries) = clouds(run, size, dimensions)?;
    let truth = Index::new(points.clone(), Metric::Euclidean, Method::Scan)?.search(&queries, K)?;
    let score = |method| -> Result<Score> {
        let index = Index::new(points.clone(), Metric::Euclidean, method)?;
        let (answers, work) = (index.search(&queries, K)?, index.work(&queries, K)?);
        let pairs = truth.iter().zip(answers.iter());
        let found =
            pairs.flat_map(|(truth, answer)| truth.iter().filter(|row| answer.contains(row)));
        let recall = found.count() as f64 / (QUERIES * K) as f64;
        Ok(Score {
            distances: work.distances / QUERIES,
            estimates: work.estimates / QUERIES,
            recall,
        })
    };
    let scores = methods(run).into_iter().map(score).collect::<Result<_>>()?;
    Ok(Trial { size, dimensions, scores })
}

/// Both sweeps pass through this trial.
fn flat(run: &Run) -> Result<Trial> {
    trial(run, run.get(&SIZE), 2)
}

fn by_size(run: &Run) -> Result<Vec<Trial>> {
    let smaller = |part| trial(run, run.get(&SIZE) / part, 2);
    Ok(vec![smaller(16)?, smaller(4)?, Trial::clone(&*run.cached(flat)?)])
}

fn by_dimensions(run: &Run) -> Result<Vec<Trial>> {
    let most = run.get(&DIMENSIONS);
    let widths = [4, 8].into_iter().filter(|&width| width < most).chain([most]);
    let wider = widths.map(|width| trial(run, run.get(&SIZE), width));
    [Ok(Trial::clone(&*run.cached(flat)?))].into_iter().chain(wider).collect()
}

/// One sweep, as a table and a figure. `along` reads the number that changes.
fn show(report: &mut Report, name: &str, trials: &[Trial], along: fn(&Trial) -> usize) {
    let cell = |(at, score): (usize, &Score)| match at {
        0..3 => whole(score.distances),
        _ => format!("{} ({:.0}%)", whole(score.distances), 100.0 * score.recall),
    };
    let rows = trials
        .iter()
        .map(|t| [whole(along(t))].into_iter().chain(t.scores.iter().enumerate().map(cell)));
    let curves = NAMES.iter().enumerate().map(|(at, &name)| {
        let points = trials.iter().map(|t| [along(t) as f64, t.scores[at].distances as f64]);
        Layer::line(points).ink(Ink::Series(at)).mark(Mark::Small).label(name)
    });
    let title = format!("Distances computed, as {name} grow");
    report.table(Table::new([name].iter().chain(&NAMES)).rows(rows)).figure(
        Figure::new(name, title, Axis::log(name), Axis::log("distances for each query"))
            .layers(curves),
    );
}

fn run(run: &Run) -> Result<Report> {
    let (sizes, widths) = (run.cached(by_size)?, run.cached(by_dimensions)?);
    let (few, many, wide) = (&sizes[0], &sizes[2], &widths[widths.len() - 1]);

    let mut report = Report::new("Indexes: doing less than a scan");
    report.text(format!(
        "Five indexes find the {K} nearest points to the same {QUERIES} queries. The tables count \
         the distances that an average query computes. The last two indexes may miss some \
         neighbours: in brackets is their recall, the share that they found."
    ));
    if run.draws() {
        cells::draw(run, &mut report)?;
    }
    show(report.heading("More points, in 2 dimensions"), "points", &sizes, |t| t.size);
    let heading = format!("More dimensions, with {}", count(wide.size, "point"));
    show(report.heading(heading), "dimensions", &widths, |t| t.dimensions);

    let rows = NAMES.iter().zip(&wide.scores);
    let rows =
        rows.map(|(name, s)| row![name, whole(s.distances), whole(s.estimates), percent(s.recall)]);
    report
        .heading(format!("The whole bill, in {} dimensions", wide.dimensions))
        .text("To choose what to measure, an index makes cheaper estimates: it compares the query with a box, a ball, a hash or a short code.")
        .table(Table::new(["index", "distances", "estimates", "recall"]).rows(rows));

    let every = || sizes.iter().chain(widths.iter());
    let recall = |at: usize| mean(&every().map(|t| t.scores[at].recall).collect::<Vec<_>>());
    let (aim, dimensions) = (run.get(&EFFORT), wide.dimensions);
    report
        .claim(
            "Both trees find exactly the scan's neighbours, in every trial.",
            every().all(|t| t.scores[..3].iter().all(|score| score.recall == 1.0)),
        )
        .claim(
            "In 2 dimensions, 16 times the points costs a k-d tree under twice the distances.",
            many.scores[1].distances < 2 * few.scores[1].distances,
        )
        .claim(
            format!("In {dimensions} dimensions, both trees measure over half of all the points."),
            wide.scores[1..3].iter().all(|score| 2 * score.distances > wide.size),
        )
        .claim(
            "There the two inexact indexes measure fewer points than either tree.",
            wide.scores[3..]
                .iter()
                .all(|score| wide.scores[1..3].iter().all(|tree| score.distances < tree.distances)),
        )
        .claim(
            format!(
                "On average, their recall is at most 5 points short of the {} they aim for.",
                percent(aim)
            ),
            (3..5).all(|at| recall(at) >= aim - 0.05),
        )
        .field("indexes", NAMES)
        .field("by_size", &*sizes)
        .field("by_dimensions", &*widths);
    Ok(report)
}
