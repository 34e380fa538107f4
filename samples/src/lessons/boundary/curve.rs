//! The training error and the test error at every k.

use super::{Labelled, MOST_K, edited, knn, scored};
use crate::{Result, Run};
use prelude::{Curve, Knn};
use report::number::percent;
use report::{Axis, Figure, Ink, Layer, Mark, Report, Table, row};

pub struct Curves {
    train: Curve,
    test: Curve,
}

pub fn curves(run: &Run) -> Result<Curves> {
    let (sample, knn) = (run.cached(edited)?, knn(run));
    let (train, test) = rayon::join(
        || errors_by_k(knn, &sample.train, &scored(&sample.train)),
        || errors_by_k(knn, &sample.train, &sample.test),
    );
    Ok(Curves { train: train?, test: test? })
}

/// One search for the 100 nearest answers for every smaller k too.
pub fn errors_by_k(knn: Knn, train: &Labelled, test: &Labelled) -> Result<Curve> {
    let (known, truths) = (train.labels.clone().into(), test.labels.clone().into());
    Ok(knn.test_curve((&train.points, &known), (&test.points, &truths), MOST_K)?)
}

fn errors(curve: &Curve) -> Vec<f64> {
    (1..=curve.max_k()).map(|k| curve.mean_loss(k)).collect()
}

impl Curves {
    /// Adds the curves as a table and a figure, where `marker` shows the model on the map.
    pub fn describe(&self, report: &mut Report, marker: Layer) {
        let Self { train, test } = self;
        let best = test.best_k();
        let mut shown = vec![1, 3, 9, 25, 51, best, test.max_k()];
        shown.retain(|&k| k <= test.max_k());
        shown.sort_unstable();
        shown.dedup();
        let rows = shown.into_iter().map(|k| {
            let remark = if k == best { "lowest test error" } else { "" };
            row![k, percent(train.mean_loss(k)), percent(test.mean_loss(k)), remark]
        });

        let line = |curve| Layer::line((1..).zip(errors(curve)).map(|(k, y)| [f64::from(k), y]));
        let lowest = Layer::points([[best as f64, test.mean_loss(best)]]).mark(Mark::Ring);
        // Round tops, so that the axis does not tremble as a slider moves.
        let worst = errors(train).into_iter().chain(errors(test)).fold(0.0, f64::max);
        let y = Axis::percent("error").range(0.0, (worst * 10.0 + 0.1).ceil() / 10.0);
        let figure = Figure::new("curve", "The error of k-NN at every k", Axis::log("k"), y)
            .layer(marker.ink(Ink::Muted))
            .layer(line(test).label("test"))
            .layer(line(train).label("training"))
            .layer(lowest.label("lowest test error"));
        report
            .heading("Every k")
            .table(Table::new(["k", "training error", "test error", ""]).rows(rows))
            .figure(figure.in_terminal())
            .field("best_k", best)
            .field("train_curve", errors(train))
            .field("test_curve", errors(test));
    }

    pub fn claim_a_u(&self, report: &mut Report) {
        let Self { train, test } = self;
        let lowest = test.errors(test.best_k());
        report
            .claim(
                "k = 1 makes no training error, yet it errs on the test points.",
                train.errors(1) == 0 && test.errors(1) > 0,
            )
            .claim(
                "The test error is a U: some k between beats both the smallest and the largest.",
                lowest < test.errors(1) && lowest < test.errors(test.max_k()),
            );
    }
}
