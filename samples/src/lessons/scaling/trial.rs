//! The same people, written down one way, and what k-NN then makes of them.

use super::{K, METRIC, PEOPLE, QUERY, TEST_PEOPLE};
use crate::{Result, Run, lessons::common::error_rate};
use prelude::{Classifier, Knn, Labels, Metric, Points, Prediction, Random, Scaling};
use report::Grid;
use serde::Serialize;

/// Made-up people, as height in cm and weight in kg. Both count equally towards the shirt size.
pub fn people(size: usize, random: &mut Random) -> (Vec<[f64; 2]>, Labels) {
    let person = |_| {
        let (tall, heavy, taste) = (random.normal(), random.normal(), 0.3 * random.normal());
        let shirt = if tall + heavy + taste > 0.0 { "large" } else { "small" };
        ([172.0 + 9.0 * tall, 75.0 + 10.0 * heavy], shirt)
    };
    let (people, shirts): (Vec<_>, Vec<_>) = (0..size).map(person).unzip();
    (people, Labels::new(shirts))
}

/// One way to write the same people down.
#[derive(Clone, Copy)]
pub struct Recording {
    pub unit: f64,
    pub scaling: Scaling,
    pub garbage: usize,
}

#[derive(Serialize)]
pub struct Trial {
    /// The parts of the distance that come from height, weight and garbage.
    pub shares: [f64; 3],
    pub neighbours: Vec<usize>,
    pub answer: String,
    pub error: f64,
    /// The share of test people who got the wrong shirt with at least four votes in five.
    pub sure_and_wrong: f64,
    #[serde(skip)]
    pub map: Vec<Prediction>,
}

pub fn trial(run: &Run, recording: Recording, map: Option<Grid>) -> Result<Trial> {
    let mut random = Random::new(run.seed());
    let (known, labels) = people(PEOPLE, &mut random);
    let (fresh, truths) = people(TEST_PEOPLE, &mut random);
    let write = |people: &[[f64; 2]], garbage: &mut dyn FnMut() -> f64| {
        let mut values = Vec::new();
        for &[height, weight] in people {
            values.extend([height * recording.unit, weight]);
            values.extend((0..recording.garbage).map(|_| garbage()));
        }
        Points::new(values, 2 + recording.garbage)
    };
    let mut garbage = || 10.0 * random.normal();
    let (points, test) = (write(&known, &mut garbage)?, write(&fresh, &mut garbage)?);

    // The scale is learned from the training rows, then applied to every row alike.
    let scaler = recording.scaling.fit(&points);
    let (points, test) = (scaler.apply(&points)?, scaler.apply(&test)?);
    let knn = Knn { k: K, metric: run.get(&METRIC), ..Knn::default() };
    let model = knn.fit(&points, &labels)?;

    // The customer, and every place on the map, has average garbage.
    let ask =
        |places: &[[f64; 2]]| -> Result<Points> { Ok(scaler.apply(&write(places, &mut || 0.0)?)?) };
    let customer = ask(&[run.get(&QUERY)])?;
    let voters = model.explain(&customer, K)?.remove(0).voters;
    let answers = model.predict(&test)?;
    let wrong = answers.iter().zip(truths.ids()).filter(|(answer, truth)| answer.class != **truth);
    let sure = wrong.filter(|(answer, _)| answer.share(answer.class) > 0.79).count();
    Ok(Trial {
        shares: shares(knn.metric, &points, &test),
        neighbours: voters.iter().map(|voter| voter.row).collect(),
        answer: model.classify(&customer)?[0].to_owned(),
        error: error_rate(&answers, &truths),
        sure_and_wrong: sure as f64 / TEST_PEOPLE as f64,
        map: map.map_or(Ok(vec![]), |grid| anyhow::Ok(model.predict(&ask(&grid.points())?)?))?,
    })
}

/// What height, weight and garbage each put into the distance, over many pairs of people.
fn shares(metric: Metric, these: &Points, those: &Points) -> [f64; 3] {
    let mut parts = [0.0; 3];
    for (a, b) in (0..those.rows()).map(|row| (these.row(row % these.rows()), those.row(row))) {
        let distance = metric.distance(&a, &b);
        for (column, gap) in a.iter().zip(b.iter()).map(|(a, b)| (a - b).abs()).enumerate() {
            parts[column.min(2)] += match metric {
                Metric::Manhattan => gap,
                Metric::Chebyshev => f64::from(gap == distance),
                _ => gap * gap,
            };
        }
    }
    parts.map(|part| part / parts.iter().sum::<f64>())
}
