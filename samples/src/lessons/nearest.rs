//! Nearest: remember the examples, and let the closest ones answer.

mod regress;

use super::common::{TARGET, map_figure, plane, scatter, square, star};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{Centroid, Classifier, Knn, Labels, Perceptron, Points, Prediction};
use report::number::{count, list, num, point};
use report::{Figure, Layer, Mark, Report, Table, row};
use serde_json::json;

const K: Setting<Whole> =
    Setting::whole("k", "2", 1..=7, "How many neighbours vote; on a file, the best unless given");
const APART: Setting<Number> =
    Setting::number("apart", "10", 0.0..=10.0, "How far cluster B is from A, along each axis");
const MISLABEL: Setting<Switch> =
    Setting::switch("mislabel", "off", "Add a point inside A that is wrongly labelled B");
const QUERY: Setting<Place> = Setting::point("query", "3,5", -3.0..=14.0, "A point to ask about");
const AVERAGED: Setting<Whole> =
    Setting::whole("averaged", "3", 1..=4, "How many neighbours the regression averages");

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Nearest",
    level: Level::Novice,
    summary: "No training: remember the examples, and ask the closest",
    takes: Takes::Table,
    settings: &[&K, &APART, &MISLABEL, &QUERY, &AVERAGED, &TARGET],
    run,
    not_shown: &["That a share is a probability. It is a count of votes."],
    text: text!("nearest", "regress"),
};

/// Three points near the origin, and the same three moved up and to the right.
fn clusters(run: &Run) -> Result<(Points, Labels)> {
    let a = [[0.0, 0.0], [1.0, 0.0], [0.0, 2.0]];
    let b = a.map(|at| at.map(|along| along + run.get(&APART)));
    let (mut points, mut labels) = ([a, b].concat(), vec!["A", "A", "A", "B", "B", "B"]);
    if run.get(&MISLABEL) {
        points.push([0.4, 0.7]);
        labels.push("B");
    }
    Ok((Points::from_rows(&points)?, Labels::new(labels)))
}

fn run(run: &Run) -> Result<Report> {
    if let Some(table) = run.table() {
        return real_table(table, run.get(&TARGET), run.given(&K));
    }
    let (points, labels) = clusters(run)?;
    let k = run.get(&K).min(points.rows());
    let asked = [[0.5, 0.5], [run.get(&APART) + 0.5; 2], run.get(&QUERY)];
    let queries = Points::from_rows(&asked)?;

    let knn = Knn { k, ..Knn::default() }.fit(&points, &labels)?;
    let centroid = Centroid::default().fit(&points, &labels)?;
    let (votes, by_centre) = (knn.predict(&queries)?, centroid.predict(&queries)?);
    let name = |answer: &Prediction| &labels.names()[answer.class];

    let mut report = Report::new("Nearest: let the closest examples answer");
    if k < run.get(&K) {
        report.note(format!("k is {k}, since there are no more examples than that."));
    }
    report.heading("The examples");
    let members = |rows: &[usize]| list(rows.iter().map(|&row| point(&points.row(row))));
    let classes = labels.names().iter().zip(labels.rows_by_class());
    report.table(Table::new(["class", "points"]).rows(classes.map(|(c, r)| row![c, members(&r)])));

    report.heading("Classify, and count the vote");
    report.text(format!(
        "Find the {} nearest to each query. The class with the most votes wins, and a class's \
         share is its part of the vote.",
        count(k, "example")
    ));
    let mut table = Table::new(["query", "answer", "one-hot", "share of A", "share of B"]);
    for (at, vote) in asked.iter().zip(&votes) {
        let one_hot = ["[1, 0]", "[0, 1]"][vote.class];

        let (a, b) = (num(vote.share(0)), num(vote.share(1)));
        table.push(row![point(at), name(vote), one_hot, a, b]);
    }
    report.table(table);
    if votes.iter().any(|vote| vote.level) {
        report
            .text("A level vote goes to the class whose voters are nearer, and failing that to A.");
    }

    report.heading("Nearest centroid");
    let centres = plane(&centroid.points());
    report.text(format!(
        "Keep only the mean of each class, {} for A and {} for B, and answer with the nearer.",
        point(&centres[0]),
        point(&centres[1])
    ));
    let mut table = Table::new(["query", "centroid says", "k-NN says", "they"]);
    for ((at, centre), vote) in asked.iter().zip(&by_centre).zip(&votes) {
        let differ = if centre.class == vote.class { "agree" } else { "disagree" };
        table.push(row![point(at), name(centre), name(vote), differ]);
    }
    report.table(table);

    report
        .readout("query", point(&asked[2]))
        .readout("k-NN says", name(&votes[2]))
        .readout("centroid says", name(&by_centre[2]));
    if run.draws() {
        let grid = square(-3.0, 14.0);
        let voters = &knn.explain(&queries, points.rows())?[2].voters;
        let places = plane(&points);
        let map = |id, title: String, model: &dyn Classifier| -> Result<Figure> {
            Ok(map_figure(id, title, ["x", "y"], model, grid)?.layer(scatter(&points, &labels)))
        };
        let star = star(asked[2], &QUERY);
        let lines = Layer::segments(voters.iter().map(|voter| [asked[2], places[voter.row]]));
        let means = Layer::points(centres.clone()).classes(0..2).mark(Mark::Centre);
        let line = Layer::segments([[asked[2], centres[by_centre[2].class]]]);
        report.figure(map("map", format!("k-NN, k = {k}"), &knn)?.layers([lines, star.clone()]));
        let figure = map("centroid", "Nearest centroid".into(), &centroid)?;
        report.figure(figure.layers([line, means.label("centroid"), star]));
    }

    let (a, b) = (point(&asked[0]), point(&asked[1]));
    report
        .claim(
            format!("With k = {k}, {a} is A and {b} is B."),
            votes[0].class == 0 && votes[1].class == 1,
        )
        .claim(
            "Their shares are exactly 1 and 0.",
            votes[0].share(0) == 1.0 && votes[1].share(1) == 1.0,
        )
        .claim(
            "Nearest centroid agrees on both.",
            (0..2).all(|at| by_centre[at].class == votes[at].class),
        )
        .claim(
            format!("It keeps 2 points to k-NN's {}.", points.rows()),
            centres.len() == 2 && knn.points() == points,
        );
    regress::regress(run, &mut report)?;

    let line = Perceptron { shuffle: Some(run.seed()), ..Perceptron::default() };
    let line = line.fit(&points, &labels)?;
    report.heading("What each model remembers").table(
        Table::new(["model", "remembers", "numbers", "does its work"])
            .row(row![
                "perceptron",
                "one line",
                line.numbers_kept(),
                "in training, pass after pass"
            ])
            .row(row![
                "centroid",
                "a mean for each class",
                centroid.numbers_kept(),
                "in training, in one pass"
            ])
            .row(row!["k-NN", "every example", knn.numbers_kept(), "when it is asked"]),
    );
    let kept = [line.numbers_kept(), centroid.numbers_kept(), knn.numbers_kept()];
    report.field(
        "numbers_kept",
        json!({ "perceptron": kept[0], "centroid": kept[1], "knn": kept[2] }),
    );
    report.does_not_show(
        "How well any of them does on new data: these clusters are made to be easy.",
    );

    let answer = |at: usize| {
        let shares = [votes[at].share(0), votes[at].share(1)];
        let centroid = name(&by_centre[at]);
        json!({ "at": asked[at], "label": name(&votes[at]), "shares": shares, "centroid": centroid })
    };
    report.field("answers", [answer(0), answer(1)]).field("query", answer(2));
    Ok(report)
}

/// The same comparison on the user's table, with each row left out in turn.
fn real_table(table: &tables::Table, target: Option<String>, k: Option<usize>) -> Result<Report> {
    let look = analysis::first_look(table, target.as_deref(), k)?;
    let [knn, plain] = match look.classifies {
        true => ["k-NN is wrong less often than always guessing.", "So is nearest centroid."],
        false => ["k-NN has a lower error than always guessing.", "So has ridge regression."],
    };
    let mut report = Report::new(format!("Nearest: {}", table.name()));
    report
        .append(look.report)
        .claim(knn, look.knn < look.guessing)
        .claim(plain, look.plain < look.guessing);
    report.does_not_show(
        "The error on new rows. The best k was chosen on these same rows, which flatters it a \
         little; `nearest evaluate` keeps the two apart.",
    );
    Ok(report)
}
