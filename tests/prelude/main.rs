//! Tests of the `prelude` crate.

mod data;
mod descent;
mod every_model;
mod folds;
mod kmeans;
mod linear;
mod neighbours;
mod network;
mod perceptron;
mod prototypes;
mod scaling;
mod scikit_learn;

use prelude::{Points, Random};

/// One column.
fn line(values: &[f64]) -> Points {
    Points::new(values.to_vec(), 1).unwrap()
}

fn gaussian(rows: usize, width: usize, seed: u64) -> Points {
    let mut random = Random::new(seed);
    Points::new((0..rows * width).map(|_| random.normal()).collect::<Vec<_>>(), width).unwrap()
}

/// The four inputs of a logic gate.
fn corners() -> Points {
    Points::from_rows(&[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]).unwrap()
}

#[track_caller]
fn assert_close(found: &[f64], wanted: &[f64], tolerance: f64) {
    let close = |(a, b): (&f64, &f64)| (a - b).abs() <= tolerance * b.abs().max(1.0);
    let all_close = found.len() == wanted.len() && found.iter().zip(wanted).all(close);
    assert!(all_close, "found {found:?}\nwanted {wanted:?}");
}

#[track_caller]
fn assert_refused<T>(result: Result<T, impl ToString>, words: &[&str]) {
    let message = result.err().expect("this should be refused").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}
