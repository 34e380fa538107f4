//! Both errors at every degree, and at every lambda.

use super::data::{EXACT, Pairs, sample};
use super::{DEGREE, Fit, LAMBDA, MOST_DEGREE, PENALTY, Penalty, fits};
use crate::{Result, Run};
use report::number::num;
use report::{Axis, Figure, Ink, Layer, Report, Table, row};

/// The fits of degree 1 and up, with no penalty.
fn by_degree(run: &Run) -> Result<Vec<Fit>> {
    let sample = run.cached(sample)?;
    (1..=MOST_DEGREE)
        .map(|degree| Ok(fits(&sample, degree, Penalty::None, &[])?.remove(0)))
        .collect()
}

/// With no penalty chosen there is no lambda to vary, so the sweep shows ridge.
fn swept(run: &Run) -> Penalty {
    if run.get(&PENALTY) == Penalty::Lasso { Penalty::Lasso } else { Penalty::Ridge }
}

/// The fits from lambda = 10 down to 0.000001, three to each factor of ten.
fn by_lambda(run: &Run) -> Result<Vec<Fit>> {
    let lambda = |at: u32| [100.0, 50.0, 20.0][at as usize % 3] / f64::from(10_u32.pow(1 + at / 3));
    let lambdas = Vec::from_iter((0..=21).map(lambda));
    fits(&*run.cached(sample)?, run.get(&DEGREE), swept(run), &lambdas)
}

pub fn describe(run: &Run, report: &mut Report) -> Result<()> {
    let (sample, degrees) = (run.cached(sample)?, run.cached(by_degree)?);
    let (lambdas, name) = (run.cached(by_lambda)?, PENALTY.name_of(swept(run)));
    let (degree, lambda) = (run.get(&DEGREE), run.get(&LAMBDA));
    let errors = |fit: &Fit| [fit.train_error, fit.test_error];
    let table = |first: &str, fits: &[Fit], every: usize, name: &dyn Fn(&Fit) -> String| {
        let lowest = lowest(fits);
        let shown = (0..fits.len()).filter(|at| at % every == 0 || *at == lowest).map(|at| {
            let [train, test] = errors(&fits[at]).map(|error| sample.error(error));
            row![name(&fits[at]), train, test, if at == lowest { "lowest test error" } else { "" }]
        });
        Table::new([first, "training error", "test error", ""]).rows(shown)
    };

    let by_degree = Figure::new(
        "degree",
        "Error by degree, with no penalty",
        "degree",
        axis(&sample, &degrees),
    )
    .layer(Layer::vertical(degree as f64).ink(Ink::Muted).label(format!("degree {degree}")))
    .layers(curves(&sample, &degrees, |fit| fit.terms.degree() as f64));
    let title = format!("Error by lambda: {name} at degree {degree}");
    let marked = run.get(&PENALTY) != Penalty::None && lambda > 0.0;
    let marker = Layer::vertical(lambda).ink(Ink::Muted).label(format!("lambda = {}", num(lambda)));
    let by_lambda = Figure::new("lambda", title, Axis::log("lambda"), axis(&sample, &lambdas))
        .layers(marked.then_some(marker))
        .layers(curves(&sample, &lambdas, |fit| fit.model.lambda));
    report
        .heading("Every degree, with no penalty")
        .table(table("degree", &degrees, 2, &|fit| fit.terms.degree().to_string()))
        .figure(by_degree)
        .heading(format!("Every lambda, for {name} at degree {degree}"))
        .table(table("lambda", &lambdas, 3, &|fit| fit.model.lambda.to_string()))
        .figure(by_lambda)
        .claim(
            "A higher degree never raises the training error.",
            degrees.is_sorted_by(|a, b| b.train_error <= a.train_error + EXACT),
        )
        .field("by_degree", Vec::from_iter(degrees.iter().map(errors)))
        .field("by_lambda", Vec::from_iter(lambdas.iter().map(errors)));
    if run.table().is_none() {
        let within = |fits: &[Fit]| (1..fits.len() - 1).contains(&lowest(fits));
        report
            .claim("The test error is lowest at a degree between the two ends.", within(&degrees))
            .claim("It is lowest at a lambda between the two ends, too.", within(&lambdas));
    }
    Ok(())
}

/// Which of `fits` has the lowest test error; of equals, the first.
fn lowest(fits: &[Fit]) -> usize {
    let error = |at: &usize| fits[*at].test_error.max(EXACT);
    (0..fits.len()).min_by(|a, b| error(a).total_cmp(&error(b))).unwrap_or(0)
}

/// Errors can run from nothing to millions, so the axis keeps to those near that of guessing.
fn axis(sample: &Pairs, fits: &[Fit]) -> Axis {
    let guessing = sample.guessing().max(EXACT);
    let errors = fits.iter().flat_map(|fit| [fit.train_error, fit.test_error]);
    let near = errors.map(|error| error.clamp(guessing / 200.0, guessing * 20.0));
    let (low, high) = (near.clone().fold(guessing, f64::min), near.fold(guessing, f64::max));
    Axis::log("mean squared error").range(sample.in_units(low / 1.2), sample.in_units(high * 1.2))
}

fn curves(sample: &Pairs, fits: &[Fit], x: fn(&Fit) -> f64) -> [Layer; 2] {
    let line = |error: fn(&Fit) -> f64| {
        Layer::path(fits.iter().map(|fit| [x(fit), sample.in_units(error(fit).max(EXACT))]))
    };
    [line(|fit| fit.test_error).label("test"), line(|fit| fit.train_error).label("training")]
}
