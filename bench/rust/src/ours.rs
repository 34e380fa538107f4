//! Our jobs that are timed inside the library.

use crate::{Fields, load, save, timed};
use prelude::search::Index;
use prelude::{Classifier, Labels, Method, Metric, Network, Points, Precision, Result};

fn points(name: &str) -> Result<Points> {
    let (values, width) = load::<f32>(name);
    Ok(Points::new(values, width)?)
}

/// Queries one at a time, on an index that is already built.
pub fn single(k: usize) -> Result<Fields> {
    let index = Index::new(points("x")?, Metric::Euclidean, Method::Auto)?;
    index.prepare(k)?;
    let queries: Vec<Vec<f64>> = points("q")?.iter().map(|query| query.into_owned()).collect();
    let (seconds, found) = timed(|| {
        queries
            .iter()
            .map(|query| index.search_one(query, k))
            .collect::<prelude::search::Result<Vec<_>>>()
    });
    save("ours", found?.iter().map(|list| list.iter().map(|n| n.row as u32).collect()).collect());
    Ok(vec![("seconds", seconds)])
}

/// One exact index on the first few queries, with its build.
pub fn index(method: &str, k: usize, queries: usize) -> Result<Fields> {
    let method = match method {
        "scan" => Method::Scan,
        "kd" => Method::Kd,
        "ball" => Method::Ball,
        _ => Method::Auto,
    };
    let index = Index::new(points("x")?, Metric::Euclidean, method)?;
    let queries = points("q")?.select(&Vec::from_iter(0..queries));
    let (seconds, found) = timed(|| index.search(&queries, k));
    found?;
    Ok(vec![("seconds", seconds)])
}

/// The build includes calibration, which the peers are given for free.
pub fn approximate(k: usize) -> Result<Fields> {
    let method = Method::Approximate { recall: 0.99, seed: 1 };
    let (index, queries) = (Index::new(points("x")?, Metric::Euclidean, method)?, points("q")?);
    let (build, built) = timed(|| index.prepare(k));
    built?;
    let (seconds, found) = timed(|| index.search(&queries, k));
    let truth = load::<i64>("truth").0;
    let mut hits = 0;
    for (list, truth) in found?.iter().zip(truth.chunks(k)) {
        hits += list.iter().filter(|neighbour| truth.contains(&(neighbour.row as i64))).count();
    }
    Ok(vec![("seconds", seconds), ("build", build), ("answer", hits as f64 / truth.len() as f64)])
}

/// The median of three epochs, and the share of the test set that is then right.
pub fn network() -> Result<Fields> {
    let (hidden, precision) = (vec![128], Precision::Single);
    let network = Network { hidden, batch: 128, rate: 0.001, precision, ..Network::default() };
    let labels = Labels::new(load::<i64>("y").0);
    let mut training = network.train(&points("x")?, &labels)?;
    let mut times = [(); 3].map(|()| timed(|| training.next()).0);
    times.sort_by(f64::total_cmp);

    let model = prelude::NetworkClassifier::new(training.layers(), labels.names().to_vec())?;
    let (answers, truths) = (model.predict(&points("q")?)?, load::<i64>("qy").0);
    let right = answers.iter().zip(&truths).filter(|&(answer, &y)| answer.class as i64 == y);
    Ok(vec![("seconds", times[1]), ("answer", right.count() as f64 / truths.len() as f64)])
}
