//! Bias and variance, measured by drawing the training points again and again.

use super::experiments::{MOONS, REDRAWS, nearest, samples};
use super::{Sample, TEST_POINTS};
use crate::{Result, Run};
use prelude::{Classifier, DataSet, KnnClassifier, Points};
use report::number::percent;
use report::{Report, Table, row};
use serde_json::json;

/// For each query, the share of `models` that answer with the second class.
fn shares_of_b(models: &[KnnClassifier], queries: &Points) -> Result<Vec<f64>> {
    let mut votes = vec![0; queries.rows()];
    for model in models {
        let answers = model.predict(queries)?;
        votes.iter_mut().zip(answers).for_each(|(votes, answer)| *votes += answer.class);
    }
    Ok(votes.into_iter().map(|votes| votes as f64 / models.len() as f64).collect())
}

pub fn redraw(run: &Run) -> Result<Report> {
    let samples = samples(run, MOONS, 1)?;
    // Bias is measured against the truth, so these labels have no noise.
    let clean = Sample::draw(DataSet { label_noise: 0.0, ..MOONS }, TEST_POINTS, run.seed())?;
    let (mut report, mut maps) = (Report::default(), vec![]);
    let (mut table, mut biases, mut variances) =
        (Table::new(["k", "bias", "variance"]), vec![], vec![]);
    for k in [1, 25, 51] {
        let models: Result<Vec<_>> =
            samples.iter().map(|sample| nearest(k, &sample.train)).collect();
        let models = models?;
        let shares = shares_of_b(&models, &clean.test.points)?;
        let usual = shares.iter().map(|&share| usize::from(share > 0.5));
        let wrong = usual.zip(clean.test.labels.ids()).filter(|(usual, truth)| usual != *truth);
        let bias = wrong.count() as f64 / TEST_POINTS as f64;
        let variance =
            prelude::mean(&Vec::from_iter(shares.iter().map(|share| share.min(1.0 - share))));
        table.push(row![k, percent(bias), percent(variance)]);
        biases.push(bias);
        variances.push(variance);
        if run.draws() && k < 51 {
            for (number, (sample, model)) in (1..=2).zip(samples.iter().zip(&models)) {
                let title = format!("k = {k}, on sample {number}");
                maps.push(sample.map(&format!("k{k}-sample{number}"), title, model)?);
            }
        }
    }
    report
        .heading("Bias and variance")
        .text(format!(
            "Draw the training points {REDRAWS} times, and ask each map about the same test \
             points, this time with no wrong labels. Bias is how often the usual answer is wrong. \
             Variance is how often one map differs from the usual answer."
        ))
        .table(table)
        .claim(
            "Redrawing moves a k = 1 map over twice as much as a k = 25 map.",
            variances[0] > 2.0 * variances[1],
        )
        .claim("A large k pays in bias: k = 51 has more of it than k = 1.", biases[2] > biases[0])
        .field("redraw", json!({ "bias": biases, "variance": variances }));
    for map in maps {
        report.figure(map);
    }
    Ok(report)
}
