//! The four distances, by their plain formulas in f64.

use serde::{Deserialize, Serialize};

/// How far apart two rows are.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// The straight line: the root of the summed squared differences.
    #[default]
    Euclidean,
    /// The summed sizes of the differences.
    Manhattan,
    /// The largest difference.
    Chebyshev,
    /// One minus the cosine of the angle between the rows.
    Cosine,
}

impl Metric {
    /// The distance between two rows of one width.
    pub fn distance(self, a: &[f64], b: &[f64]) -> f64 {
        let differences = a.iter().zip(b).map(|(a, b)| (a - b).abs());
        match self {
            Self::Euclidean => differences.map(|d| d * d).sum::<f64>().sqrt(),
            Self::Manhattan => differences.sum(),
            Self::Chebyshev => differences.fold(0.0, f64::max),
            Self::Cosine => {
                let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
                (1.0 - dot(a, b) / (dot(a, a).sqrt() * dot(b, b).sqrt())).max(0.0)
            }
        }
    }
}
