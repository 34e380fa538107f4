//! The rest of the classic exercise: why k fails at both ends, 1-NN on new points, and ties.

use super::{QUERY, Rows, fold, map_figure, plane, scatter, square, star};
use crate::Result;
use prelude::{Classifier, Curve, Knn, Points, Ties};
use report::number::{list, num, point};
use report::{Layer, Point, Report, Table, row};

pub fn answer(
    sample: &Rows,
    curve: &Curve,
    knn: Knn,
    query: Point,
    report: &mut Report,
) -> Result<()> {
    let Rows { points, labels, .. } = sample;
    let (first, last) = (curve.errors(1), curve.errors(13));
    report.text(format!(
        "Too small a k fails ({first} wrong at k = 1), because most points have a nearest \
         neighbour of the other class. Too large a k fails ({last} wrong at k = 13), because \
         everyone votes, and hiding a point leaves its own class one short."
    ));

    let model = Knn { k: 1, ..knn }.fit(points, labels)?;
    let asked = [[8.0, 1.0], [8.0, 8.0], query];
    let queries = Points::from_rows(&asked)?;
    let (answers, reasons) = (model.predict(&queries)?, model.explain(&queries, points.rows())?);
    let mut table = Table::new(["query", "nearest", "distance", "answer"]);
    for at in 0..if asked[..2].contains(&query) { 2 } else { 3 } {
        let voters = &reasons[at].voters;
        let nearest =
            voters.iter().map(|v| format!("{} {}", sample.name(v.row), labels.name_of(v.row)));
        let level = if answers[at].level { ", by the tie rule" } else { "" };
        let answer = format!("{}{level}", labels.names()[answers[at].class]);
        table.push(row![point(&asked[at]), list(nearest), num(voters[0].distance), answer]);
    }
    let lines = reasons[2].voters.iter().map(|voter| [query, plane(points)[voter.row]]);
    report.heading("1-NN on new points").table(table).figure(
        map_figure("query", "1-NN on all 14 points", ["x", "y"], &model, square(0.0, 10.0))?
            .layer(Layer::segments(lines))
            .layer(scatter(points, labels))
            .layer(star(query, &QUERY)),
    );

    let (shared, whole) = (sample.curve(Ties::Share)?, sample.curve(Ties::All)?);
    let bounds = (1..=13).map(|k| luck(sample, k)).collect::<Result<Vec<_>>>()?;
    let open: Vec<usize> = (1..=13).filter(|k| bounds[k - 1].0 < bounds[k - 1].1).collect();
    let line = |name: &str, errors: &dyn Fn(usize) -> usize| {
        row![name]
            .into_iter()
            .chain((1..=13).map(errors).map(|n| n.to_string()))
            .collect::<Vec<_>>()
    };
    report
        .heading("Ties")
        .text("On a grid, distances are often equal, and an even k can split a vote. The number wrong then depends on the rule.")
        .table(
            Table::new(line("k", &|k| k))
                .row(line("--ties share", &|k| shared.errors(k)))
                .row(line("--ties all", &|k| whole.errors(k)))
                .row(line("with the best luck", &|k| bounds[k - 1].0))
                .row(line("with the worst luck", &|k| bounds[k - 1].1)),
        )
        .text(format!(
            "At k = {} the tie rule matters, so Weka, R and scikit-learn may each print another number.",
            list(&open)
        ))
        .field("depends_on_ties", &open)
        .field("nearest", reasons.iter().map(|why| why.voters.iter().map(|v| v.row).collect()).collect::<Vec<Vec<_>>>());

    let tied = &reasons[1].voters;
    report
        .claim(
            "The smallest best k is 5, with 4 of 14 wrong.",
            curve.best_k() == 5 && curve.errors(5) == 4,
        )
        .claim("k = 7 is as good.", curve.errors(7) == curve.errors(5))
        .claim("k = 1 and k = 13 are both wrong more often than right.", first > 7 && last > 7)
        .claim(
            "1-NN calls (8, 1) neg, and at (8, 8) two points tie.",
            answers[0].class == 0 && tied.len() == 2,
        );
    Ok(())
}

/// The fewest and the most folds that could be wrong, however the ties were broken.
fn luck(sample: &Rows, k: usize) -> Result<(usize, usize)> {
    let (mut fewest, mut most) = (0, 0);
    for (hidden, &truth) in sample.labels.ids().iter().enumerate() {
        let (_, voters) = fold(sample, hidden, Knn { k, ..Knn::default() })?;
        let votes = |tied: bool, right: bool| {
            let alike = voters.iter().filter(|voter| (voter.place < 1.0) == tied);
            alike.filter(|voter| (sample.labels.ids()[voter.row] == truth) == right).count()
        };
        let places_left = k - votes(false, true) - votes(false, false);
        let at_best = |right| votes(false, right) + votes(true, right).min(places_left);
        fewest += usize::from(2 * at_best(true) < k);
        most += usize::from(2 * at_best(false) >= k);
    }
    Ok((fewest, most))
}
