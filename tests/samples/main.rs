//! Tests of the course: the framework, what every lesson must do, and each lesson's own claims.

#[path = "../docs/mod.rs"]
mod docs;
mod drawn;

mod boundary;
mod descent;
mod dropout;
mod k_means;
mod own_table;
mod polynomial;
mod prototypes;

mod cache;
mod command;
mod every_lesson;
mod settings;

#[cfg(feature = "pretrained")]
mod opt_in;

mod bayes;
mod curse;
mod indexes;
mod leave_one_out;
mod nearest;
mod network;
mod perceptron;
mod scaling;

use report::Report;
use samples::{Cache, Result, Settings};

/// Runs a lesson with these settings.
fn try_run(name: &str, pairs: &[(&str, &str)]) -> Result<Report> {
    let lesson = samples::find(name)?;
    let settings = Settings::parse(lesson, pairs.iter().copied())?;
    Ok(lesson.run(&settings, None, &Cache::default())?.report)
}

/// A lesson's report as JSON, whose fields hold its numbers.
fn run(name: &str, pairs: &[(&str, &str)]) -> serde_json::Value {
    try_run(name, pairs).unwrap().to_json()
}

/// A JSON list of numbers.
fn numbers(list: &serde_json::Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

/// One number from each of a JSON list of objects.
fn column(list: &serde_json::Value, name: &str) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|object| object[name].as_f64().unwrap()).collect()
}

#[test]
fn docs_have_not_drifted() {
    let skip = &["--features", "Embeddings", "Pictures", "Retrieval"];
    docs::check(&docs::Program { name: "samples", binary: env!("CARGO_BIN_EXE_samples"), skip });
}
