//! Many starts on the same points: how often k-means ends badly, and what helps.

use super::{clusters, picture::layers, sample};
use crate::{Result, Run};
use prelude::{Clusters, KMeans, Points, Start, mean};
use rayon::prelude::*;
use report::number::{percent, sig};
use report::{Axis, Figure, Layer, Report, Table, row};
use serde_json::json;

const RESTARTS: usize = 10;
/// An end is bad if its inertia is more than this many times the lowest that any start found.
const BAD: f64 = 1.05;

/// Where each of `starts` starts ends.
fn ends(kmeans: &KMeans, points: &Points, starts: usize) -> Result<Vec<Clusters>> {
    let end = |start| Ok(kmeans.train_start(points, start)?.finish()?);
    (0..starts).into_par_iter().map(end).collect()
}

pub fn survey(run: &Run) -> Result<Report> {
    let sample = run.cached(sample)?;
    let points = &sample.train.points;
    // A large table gets fewer starts, so that the wait stays short.
    let starts = if points.rows() <= 1000 { 100 } else { 20 };
    let k = clusters(run)?;
    let kmeans = |start| KMeans { k, start, seed: run.seed(), ..KMeans::default() };
    let random = ends(&kmeans(Start::Random), points, starts)?;
    let spread = ends(&kmeans(Start::PlusPlus), points, starts)?;

    let by_inertia = |a: &&Clusters, b: &&Clusters| a.inertia.total_cmp(&b.inertia);
    let best = random.iter().chain(&spread).min_by(by_inertia).expect("there are starts");
    let worst = random.iter().max_by(by_inertia).expect("there are starts");
    let inertias = |ends: &[Clusters]| Vec::from_iter(ends.iter().map(|end| end.inertia));
    let lowest = |ends: &[Clusters]| inertias(ends).into_iter().fold(f64::INFINITY, f64::min);
    let ways = [
        ("random", inertias(&random)),
        ("k-means++", inertias(&spread)),
        ("best of 10 k-means++", spread.chunks(RESTARTS).map(lowest).collect()),
    ];
    let share_bad = |ends: &[f64]| {
        ends.iter().filter(|&&end| end > BAD * best.inertia).count() as f64 / ends.len() as f64
    };
    let bad = ways.each_ref().map(|(_, ends)| share_bad(ends));
    let means = ways.each_ref().map(|(_, ends)| mean(ends));
    let again = KMeans { start: Start::Given(worst.centres.clone()), ..kmeans(Start::Random) };
    let stays = again.fit(points)?.cluster_of == worst.cluster_of;

    let rows =
        (0..3).map(|at| row![ways[at].0, ways[at].1.len(), sig(means[at], 4), percent(bad[at])]);
    let mut report = Report::default();
    report
        .heading("The start decides the end")
        .text(format!(
            "The same points, from many starts. The lowest inertia found is {}, and the worst \
             random start ends at {}. An end is bad if it is over 5% above the lowest.",
            sig(best.inertia, 4),
            sig(worst.inertia, 4)
        ))
        .table(Table::new(["start", "tries", "mean inertia", "bad ends"]).rows(rows))
        .field(
            "starts",
            json!({ "lowest": best.inertia, "worst": worst.inertia, "bad": bad, "means": means }),
        );
    if run.table().is_some() {
        report.claim("The worst end stays as it is, however long it runs on.", stays);
    } else {
        report
            .claim(
                "Some random start ends badly, and stays so however long it runs on.",
                bad[0] > 0.0 && stays,
            )
            .claim("k-means++ ends badly less often than a random start.", bad[1] < bad[0])
            .claim("Keeping the best of 10 starts ends badly less often still.", bad[2] < bad[1]);
    }

    if run.draws() {
        for (id, end) in [("worst", worst), ("best", best)] {
            let title = format!("The {id} end: inertia {}", sig(end.inertia, 4));
            let layers = layers(&sample, &end.centres, end.cluster_of.iter().copied())?;
            report.figure(sample.frame.figure(id, title).layers(layers));
        }
        let x = Axis::percent("tries, from best to worst").range(0.0, 1.0);
        let mut figure = Figure::new("starts", "Where the tries end", x, "inertia at the end");
        for (name, mut ends) in ways {
            ends.sort_by(f64::total_cmp);
            let share = |at: usize| at as f64 / (ends.len() - 1) as f64;
            figure = figure
                .layer(Layer::line((0..ends.len()).map(|at| [share(at), ends[at]])).label(name));
        }
        report.figure(figure);
    }
    Ok(report)
}
