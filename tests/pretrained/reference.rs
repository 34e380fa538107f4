//! Comparing a model with the answers that `fixtures/pretrained/record.py` took from Python.

use pretrained::{Answerer, Hub, TextEncoder, Vectors};
use serde_json::Value;
use std::{fs, path::PathBuf};

pub fn fixture(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/pretrained").join(name)
}

pub fn cases(name: &str) -> Vec<Value> {
    serde_json::from_slice(&fs::read(fixture(&format!("{name}.json"))).unwrap()).unwrap()
}

pub fn inputs(cases: &[Value]) -> Vec<&str> {
    cases.iter().map(|case| case["input"].as_str().unwrap()).collect()
}

/// A hub that may not connect.
pub fn offline() -> Hub {
    Hub::from_variables(|name| (name == "HF_HUB_OFFLINE").then(|| "1".into()))
}

pub fn assert_vectors(vectors: &Vectors, cases: &[Value], least: f64) {
    assert_eq!(vectors.rows(), cases.len());
    for (row, case) in cases.iter().enumerate() {
        let theirs: Vec<f64> = serde_json::from_value(case["vector"].clone()).unwrap();
        let ours: Vec<f64> = vectors.row(row).iter().map(|&value| value.into()).collect();
        assert_eq!(ours.len(), theirs.len());
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let cosine = dot(&ours, &theirs) / (dot(&ours, &ours) * dot(&theirs, &theirs)).sqrt();
        println!("cosine {cosine:.8} for {:.40}", case["input"].to_string());
        assert!(cosine >= least, "cosine {cosine} for {}", case["input"]);
        assert!((dot(&ours, &ours) - 1.0).abs() < 1e-5, "row {row} is not of length 1");
    }
}

/// Returns the rows that were cut short.
pub fn assert_texts(encoder: &TextEncoder, name: &str) -> Vec<usize> {
    let cases = cases(name);
    let embedded = encoder.embed(&inputs(&cases)).unwrap();
    assert_vectors(&embedded.vectors, &cases, 0.999_999);
    embedded.cut
}

pub fn assert_lines(answerer: &Answerer, name: &str) {
    let cases = cases(name);
    for (prompt, case) in inputs(&cases).into_iter().zip(&cases) {
        let most = case["most"].as_u64().unwrap() as usize;
        assert_eq!(answerer.finish_line(prompt, most).unwrap(), case["line"]);
    }
}
