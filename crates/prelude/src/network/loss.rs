//! How wrong a network's scores are, and which way each should move.

use crate::Number;
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

/// The measure of error that training lowers, averaged over the rows.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Loss {
    /// Half the summed squared differences between scores and targets.
    Squared,
    /// Minus the log of the softmax share of the right class. For classes only.
    #[default]
    CrossEntropy,
}

/// Turns scores into positive shares that add up to 1. The order never changes.
///
/// ```
/// assert_eq!(prelude::softmax(&[1000.0, 1000.0]), [0.5, 0.5]);
/// ```
pub fn softmax(scores: &[f64]) -> Vec<f64> {
    let mut shares = scores.to_vec();
    softmax_in_place(&mut shares);
    shares
}

/// Also returns the log of the summed exponentials: a share's log is its score minus that.
fn softmax_in_place<T: Number>(scores: &mut [T]) -> f64 {
    // Taking off the top score changes no share, and keeps `exp` from overflowing.
    let top = scores.iter().map(|&score| score.into()).fold(f64::NEG_INFINITY, f64::max);
    scores.iter_mut().for_each(|score| *score = T::of(libm::exp((*score).into() - top)));
    let total: f64 = scores.iter().map(|&score| score.into()).sum();
    scores.iter_mut().for_each(|score| *score /= T::of(total));
    top + libm::log(total)
}

impl Loss {
    /// The loss summed over the columns, and its slope with respect to every score.
    pub(super) fn with_slopes<T: Number>(
        self,
        scores: DMatrix<T>,
        targets: &DMatrix<T>,
    ) -> (f64, DMatrix<T>) {
        let (outputs, mut answers, mut loss) = (scores.nrows(), scores, 0.0);
        let rows =
            answers.as_mut_slice().chunks_mut(outputs).zip(targets.as_slice().chunks(outputs));
        for (answer, target) in rows {
            let pairs = answer.iter().zip(target).map(|(&a, &t)| (a.into(), t.into()));
            loss += match self {
                Self::Squared => pairs.map(|(a, t): (f64, f64)| (a - t) * (a - t) / 2.0).sum(),
                Self::CrossEntropy => {
                    let right_score: f64 = pairs.map(|(a, t)| a * t).sum();
                    softmax_in_place(answer) - right_score
                }
            };
        }
        // Both losses have the same slope: what was answered, minus what was wanted.
        (loss, answers - targets)
    }
}
