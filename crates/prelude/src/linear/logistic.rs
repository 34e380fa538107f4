//! Logistic regression: a network with no hidden layer, under cross-entropy. Its loss is one bowl,
//! so it is solved to the bottom rather than trained for a set time.

use super::lbfgs::minimise;
use crate::error::{check_lambda, check_lengths, check_size};
use crate::{Activation, Labels, Layer, Layers, Loss, NetworkClassifier, Points, Result, Scaling};
use nalgebra::{DMatrix, DVector};

/// The solver keeps some twenty copies of the weights.
const MOST_WEIGHTS: usize = 10_000_000;

/// Settings for logistic regression, which minimises the mean cross-entropy plus
/// `lambda / 2 * sum(weight^2)`.
///
/// ```
/// use prelude::{Classifier, Labels, Logistic, Points};
///
/// let hours = Points::new(vec![1.0, 2.0, 3.0, 7.0, 8.0, 9.0], 1)?;
/// let passed = Labels::new(["no", "no", "no", "yes", "yes", "yes"]);
/// let model = Logistic::default().fit(&hours, &passed)?;
/// assert_eq!(model.classify(&Points::new(vec![6.0], 1)?)?, ["yes"]);
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Logistic {
    /// The penalty. With none it is one over the number of rows, as in scikit-learn.
    pub lambda: Option<f64>,
}

impl Logistic {
    /// Finds the best weights, for two classes or more.
    pub fn fit(&self, points: &Points, labels: &Labels) -> Result<NetworkClassifier> {
        check_lengths(points.rows(), labels.rows())?;
        let (classes, width) = (labels.names().len(), points.width());
        check_size("the number of weights", classes as f64 * width as f64, MOST_WEIGHTS)?;
        let mut lambda = self.lambda.unwrap_or(1.0 / points.rows() as f64);
        check_lambda(lambda)?;
        // Two classes split the textbook's one set of weights in half, which halves the penalty.
        if classes == 2 {
            lambda *= 2.0;
        }

        // Solving on scaled columns makes the bowl round. The penalty stays on the real weights,
        // and adding it to the spread keeps a tiny column from making the bowl steep.
        let mut scaler = Scaling::Standard.fit(points);
        scaler
            .columns
            .iter_mut()
            .for_each(|scale| scale.spread = libm::hypot(scale.spread, lambda.sqrt()));
        let scaled = scaler.apply(points)?;
        let layer = |numbers: &[f64]| Layer {
            weights: DMatrix::from_column_slice(classes, width, &numbers[..classes * width]),
            bias: Some(DVector::from_column_slice(&numbers[classes * width..])),
            activation: Activation::Linear,
        };
        let mut best = minimise(vec![0.0; classes * (width + 1)], |numbers| {
            let layers = Layers(vec![layer(numbers)]);
            let (mut loss, gradient) =
                layers.class_gradient(&scaled, labels, Loss::CrossEntropy)?;
            let mut slopes = gradient[0].numbers().concat();
            for at in 0..classes * width {
                let spread = scaler.columns[at / classes].spread;
                let pull = lambda / spread * numbers[at] / spread;
                loss += pull * numbers[at] / 2.0;
                slopes[at] += pull;
            }
            Ok((loss, slopes))
        })?;

        // Fold the scaling into the weights, so that the model takes the columns as they come.
        for at in 0..classes * width {
            let scale = scaler.columns[at / classes];
            best[at] /= scale.spread;
            best[classes * width + at % classes] -= best[at] * scale.centre;
        }
        NetworkClassifier::new(Layers::new(vec![layer(&best)])?, labels.names().to_vec())
    }
}
