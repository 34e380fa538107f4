//! Polynomial: a curve with too much freedom, and two penalties that calm it.

mod data;
mod picture;
mod sweeps;

use super::own_table::{X, Y};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use data::{NOISE, Pairs, SIZE, sample};
use prelude::{Lasso, LinearModel, Points, Polynomial, PolynomialTerms, Regressor, Ridge};
use prelude::{NoisyCurve, mean_squared_error};
use report::number::{count, num, whole};
use report::{Report, Table, row};
use serde::Serialize;

#[derive(Clone, Copy, PartialEq)]
enum Penalty {
    None,
    Ridge,
    Lasso,
}

const MOST_DEGREE: usize = 15;
const DEGREE: Setting<Whole> =
    Setting::whole("degree", "15", 1..=MOST_DEGREE, "The highest power of x");
const PENALTY: Setting<Choice<Penalty>> = Setting::choice(
    "penalty",
    "ridge",
    &[("none", Penalty::None), ("ridge", Penalty::Ridge), ("lasso", Penalty::Lasso)],
    "What large weights cost",
);
const LAMBDA: Setting<Number> =
    Setting::log_number("lambda", "0.01", 1e-6..=10.0, "The strength of the penalty").or_zero();

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Polynomial",
    level: Level::Practitioner,
    summary: "A curve that fits every point fits the noise, and a penalty calms it",
    takes: Takes::Table,
    settings: &[&DEGREE, &LAMBDA, &PENALTY, &NOISE, &SIZE, &X, &Y],
    run,
    not_shown: &[
        "A fair way to choose degree or lambda. Picking the lowest test error uses up the test \
         points; cross-validation on the training points does not.",
        "That lasso finds the true terms. Powers of x are so alike that one can stand in \
         for another.",
    ],
    text: text!("polynomial", "data", "picture", "sweeps"),
};

/// A fitted curve, and how it did.
#[derive(Serialize)]
struct Fit {
    #[serde(skip)]
    terms: PolynomialTerms,
    #[serde(flatten)]
    model: LinearModel,
    train_error: f64,
    test_error: f64,
}

/// One fit for each of `lambdas`, which go from large to small.
fn fits(sample: &Pairs, degree: usize, penalty: Penalty, lambdas: &[f64]) -> Result<Vec<Fit>> {
    let terms = Polynomial { degree }.fit(&sample.train.x)?;
    let (train, test) = (terms.apply(&sample.train.x)?, terms.apply(&sample.test.x)?);
    let models = match penalty {
        Penalty::None => Ridge::path(&train, &sample.train.y, &[0.0])?,
        Penalty::Ridge => Ridge::path(&train, &sample.train.y, lambdas)?,
        Penalty::Lasso => Lasso::path(&train, &sample.train.y, lambdas)?,
    };
    let judge = |model: LinearModel| {
        let train_error = mean_squared_error(&sample.train.y, &model.regress(&train)?);
        let test_error = mean_squared_error(&sample.test.y, &model.regress(&test)?);
        Ok(Fit { terms: terms.clone(), model, train_error, test_error })
    };
    models.into_iter().map(judge).collect()
}

impl Fit {
    fn zeros(&self) -> usize {
        self.model.weights.iter().filter(|&&weight| weight == 0.0).count()
    }

    fn largest(&self) -> f64 {
        self.model.weights.iter().fold(0.0, |most, weight| weight.abs().max(most))
    }

    /// The curve from `low` to `high`, in the data's own units.
    fn curve(&self, sample: &Pairs, [low, high]: [f64; 2]) -> Result<Vec<[f64; 2]>> {
        let xs = Vec::from_iter((0..=400).map(|at| low + (high - low) * f64::from(at) / 400.0));
        let terms = self.terms.apply(&sample.scale_x(&Points::new(xs.clone(), 1)?)?)?;
        let ys = self.model.regress(&terms)?;
        Ok(xs.into_iter().zip(ys).map(|(x, y)| [x, sample.y.restore(y)]).collect())
    }
}

fn run(run: &Run) -> Result<Report> {
    let (sample, degree, lambda) = (run.cached(sample)?, run.get(&DEGREE), run.get(&LAMBDA));
    let fit = |penalty| Ok::<_, crate::Error>(fits(&sample, degree, penalty, &[lambda])?.remove(0));
    let all = [fit(Penalty::None)?, fit(Penalty::Ridge)?, fit(Penalty::Lasso)?];
    let ([free, ridge, lasso], penalty) = (&all, run.get(&PENALTY));
    let chosen = &all[penalty as usize];

    let mut report = Report::new("Polynomial: too much freedom, and a price on it");
    report.notes(&sample.notes);
    if !lasso.model.converged {
        report.note("At so small a lambda lasso does not quite settle, so its weights are rough.");
    }
    report
        .text(format!(
            "A curve of degree {degree} has {} to set. It is fitted to {} and tested on {} others. \
             An error is the mean of the squared misses.",
            count(degree + 1, "number"),
            count(sample.train.y.len(), "point"),
            whole(sample.test.y.len())
        ))
        .readout("training error", sample.error(chosen.train_error))
        .readout("test error", sample.error(chosen.test_error))
        .readout("always guessing the mean", sample.error(sample.guessing()))
        .readout("weights at zero", format!("{} of {degree}", chosen.zeros()));
    if run.draws() {
        report.figure(picture::curves(run, &sample, chosen, free)?);
        report.figure(picture::bars(penalty, chosen));
    }
    let rows = PENALTY.options().iter().zip(&all).map(|((name, _), fit)| {
        let errors = [fit.train_error, fit.test_error].map(|error| sample.error(error));
        row![name, errors[0], errors[1], data::rough(fit.largest()), fit.zeros()]
    });
    let header = ["penalty", "training error", "test error", "largest weight", "zeros"];
    report
        .text(format!("The same degree under each penalty, with lambda = {}:", num(lambda)))
        .table(Table::new(header).rows(rows))
        .field("fits", serde_json::json!({ "none": free, "ridge": ridge, "lasso": lasso }));

    if run.table().is_none() {
        let xs = [0, sample.train.y.len() - 1].map(|row| sample.train.x.row(row)[0]);
        let misses =
            free.curve(&sample, xs)?.into_iter().map(|[x, y]| (y - NoisyCurve::truth(x)).abs());
        report
            .claim(
                format!("With no penalty, degree {degree} threads every point."),
                free.train_error < data::EXACT,
            )
            .claim(
                "Between them it flails, missing the true wave by more than the wave's height.",
                misses.fold(0.0, f64::max) > 1.0,
            )
            .claim(
                "Ridge calms it: at the same degree, the test error falls more than tenfold.",
                ridge.test_error < free.test_error / 10.0,
            );
    } else {
        report.claim(
            "On the held-out rows, the curve beats always guessing the mean.",
            chosen.test_error < sample.guessing(),
        );
    }
    report.claim(
        "Lasso sets some weights to exactly zero, and ridge sets none.",
        lasso.zeros() > 0 && ridge.zeros() == 0,
    );
    sweeps::describe(run, &mut report)?;
    Ok(report)
}
