//! LeaveOneOut: hide each point in turn, and ask the others what it is.

mod exercise;
mod rows;

use super::common::{SCALE, TARGET, TIES, map_figure, plane, scatter, square, star};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use anyhow::ensure;
use prelude::{Classifier, Curve, Knn, Prediction, Voter};
use report::number::{list, num, percent};
use report::{Axis, Figure, Grid, Layer, Mark, Report, Table, row};
use rows::{Rows, sample};

const K: Setting<Whole> =
    Setting::whole("k", "5", 1..=MOST_K, "The k of the fold that is worked out");
const FOLD: Setting<Step> = Setting::step("fold", "The point to hide, from 1").with_default("3");
const QUERY: Setting<Place> =
    Setting::point("query", "8,1", 0.0..=10.0, "A point to ask 1-NN about");
const MOST_K: usize = 50;
/// Up to this many rows, every fold is printed.
const FEW: usize = 20;

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "LeaveOneOut",
    level: Level::Novice,
    summary: "Choose k by hiding each point in turn",
    takes: Takes::Table,
    settings: &[&K, &FOLD, &QUERY, &TIES, &TARGET, &SCALE],
    run,
    not_shown: &[
        "The error on new data. The best of many k is a little lucky, so its score flatters it.",
    ],
    text: text!("leave_one_out", "exercise", "rows"),
};

/// One fold: hide a row, fit on the rest, and ask about the hidden one.
fn fold(sample: &Rows, hidden: usize, knn: Knn) -> Result<(Prediction, Vec<Voter>)> {
    let rest = sample.without(hidden);
    let model = knn.fit(&sample.points.select(&rest), &sample.labels.select(&rest))?;
    let query = sample.points.select(&[hidden]);
    let voters = model.explain(&query, 2 * MOST_K)?.remove(0).voters;
    let voters = voters.into_iter().map(|voter| Voter { row: rest[voter.row], ..voter });
    Ok((model.predict(&query)?.remove(0), voters.collect()))
}

/// Every fold at every k. One search serves them all.
fn curve(run: &Run) -> Result<Curve> {
    run.cached(sample)?.curve(run.get(&TIES))
}

fn run(run: &Run) -> Result<Report> {
    let (sample, curve) = (run.cached(sample)?, run.cached(curve)?);
    let (rows, best, most) = (sample.points.rows(), curve.best_k(), curve.max_k());
    let k = run.given(&K).unwrap_or(run.get(&K).min(most));
    ensure!(k <= most, "--k is {k}, but hiding a point leaves only {most} to vote");
    let knn = Knn { k, ties: run.get(&TIES), ..Knn::default() };

    let mut report = Report::new("LeaveOneOut: choosing k without a test set");
    report.notes(&sample.notes);
    report
        .text(format!("Hide one of the {rows} points, let the others vote on it, and see whether they are right. That is a fold."))
        .readout("best k", best)
        .readout("wrong", format!("{} of {rows}", curve.errors(best)));
    one_fold(run, &sample, knn, &mut report)?;

    report.heading("Every fold, at every k");
    if rows <= FEW {
        let (table, totals) = every_fold(&sample, knn, most)?;
        let same = (1..=most).all(|k| totals[k - 1] == curve.errors(k));
        report.text("An x marks a wrong answer.").table(table);
        report.claim("One search gives the same totals as fitting every fold by itself.", same);
    } else {
        let shown = (1..=most).filter(|&k| k <= 10 || k % 10 == 0 || k == best);
        let errors = shown.map(|k| row![k, curve.errors(k), percent(curve.mean_loss(k))]);
        report.table(Table::new(["k", "wrong", "error"]).rows(errors));
    }
    let equals: Vec<_> = (1..=most).filter(|&k| curve.errors(k) == curve.errors(best)).collect();
    let top = curve.losses.iter().copied().fold(1.0, f64::max);
    let wrong = Axis::new(format!("wrong, of {rows}")).range(0.0, 1.05 * top);
    let errors = (1..=most).map(|k| [k as f64, curve.errors(k) as f64]);
    report
        .text(format!(
            "The fewest wrong is {}, at k = {}. We take the smallest.",
            curve.errors(best),
            list(equals)
        ))
        .figure(
            Figure::new("curve", "Leave-one-out errors", "k", wrong)
                .layer(Layer::line(errors).mark(Mark::Small))
                .layer(
                    Layer::points([[best as f64, curve.errors(best) as f64]])
                        .mark(Mark::Ring)
                        .label("best k"),
                )
                .in_terminal(),
        )
        .field("best_k", best)
        .field("errors", (1..=most).map(|k| curve.errors(k)).collect::<Vec<_>>());

    if run.table().is_none() {
        exercise::answer(&sample, &curve, knn, run.get(&QUERY), &mut report)?;
    } else {
        let guessing = rows - sample.labels.counts()[sample.labels.commonest()];
        report.claim(
            "The best k beats always guessing the commonest class.",
            curve.errors(best) < guessing,
        );
    }
    Ok(report)
}

/// The fold that the settings ask for, worked out. Fold 0 hides nothing.
fn one_fold(run: &Run, sample: &Rows, knn: Knn, report: &mut Report) -> Result<()> {
    let Rows { points, labels, .. } = sample;
    let number = run.step(&FOLD, points.rows());
    let mut marks = Vec::new();
    let mut rest: Vec<usize> = (0..points.rows()).collect();
    if let Some(hidden) = number.checked_sub(1) {
        let (answer, voters) = fold(sample, hidden, knn)?;
        let votes = voters.iter().map(|voter| {
            row![
                sample.name(voter.row),
                labels.name_of(voter.row),
                num(voter.distance),
                num(voter.place)
            ]
        });
        let verdict = if answer.class == labels.ids()[hidden] { "right" } else { "wrong" };
        let level = if answer.level { "The vote is level, so the tie rule decides. " } else { "" };
        report
            .heading(format!("Fold {number}, with k = {}", knn.k))
            .text(format!("Hide {}, which is {}.", sample.name(hidden), labels.name_of(hidden)))
            .table(Table::new(["neighbour", "class", "distance", "votes"]).rows(votes))
            .text(format!("{level}The answer is {}: {verdict}.", labels.names()[answer.class]));
        rest = sample.without(hidden);
        if points.width() == 2 {
            let places = plane(points);
            marks.push(Layer::segments(
                voters.iter().map(|voter| [places[hidden], places[voter.row]]),
            ));
            marks.push(Layer::points([places[hidden]]).mark(Mark::Ring).label("hidden"));
        }
    }
    if run.draws() && points.width() == 2 {
        let model = knn.fit(&points.select(&rest), &labels.select(&rest))?;
        let title = format!("Fold {number}, with k = {}", knn.k);
        let grid = match run.table() {
            Some(_) => Grid::around(plane(points), 90),
            None => square(0.0, 10.0),
        };
        let axes = [0, 1].map(|axis| sample.columns[axis].as_str());
        let figure = map_figure("fold", title, axes, &model, grid)?;
        report.figure(figure.layers(marks).layer(scatter(points, labels)));
    }
    Ok(())
}

/// Each fold fitted by itself, as one would by hand, and the number wrong at each k.
fn every_fold(sample: &Rows, knn: Knn, most: usize) -> Result<(Table, Vec<usize>)> {
    let ks = (1..=most).map(|k| if k == 1 { "k=1".into() } else { k.to_string() });
    let mut table = Table::new(row!["fold", "point", "class"].into_iter().chain(ks));
    let mut totals = vec![0; most];
    for (hidden, &truth) in sample.labels.ids().iter().enumerate() {
        let mut cells = row![hidden + 1, sample.name(hidden), sample.labels.name_of(hidden)];
        for k in 1..=most {
            let wrong = fold(sample, hidden, Knn { k, ..knn })?.0.class != truth;
            totals[k - 1] += usize::from(wrong);
            cells.push(if wrong { "x" } else { "." }.into());
        }
        table.push(cells);
    }
    table.push(row!["", "", "wrong"].into_iter().chain(totals.iter().map(usize::to_string)));
    Ok((table, totals))
}
