//! Classical machine learning, written to be read and fast enough for real data.
//!
//! Every model works the same way. Its settings are a plain struct with a `Default`. `fit` checks
//! them against the data and returns the fitted model, or an [`Error`] that quotes the numbers.
//! Fitted models serialise with serde.
//!
//! ```
//! use prelude::{Classifier, Knn, Labels, Points};
//!
//! let points = Points::from_rows(&[[0.0, 0.0], [1.0, 0.0], [9.0, 9.0], [10.0, 9.0]])?;
//! let labels = Labels::new(["low", "low", "high", "high"]);
//! let model = Knn { k: 3, ..Knn::default() }.fit(&points, &labels)?;
//! assert_eq!(model.classify(&Points::from_rows(&[[8.0, 8.0]])?)?, ["high"]);
//! # Ok::<(), prelude::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | hold data | [`Points`] (f64, f32 or bytes), [`Labels`], [`points_from_matrix`] |
//! | classify | [`Knn`], [`Centroid`], [`Prototypes`], [`Lvq`], [`Perceptron`], [`Logistic`], [`Network`] |
//! | regress | [`Knn::fit_values`], [`Ridge`], [`Lasso`], [`Network::fit_values`] |
//! | cluster | [`KMeans`] |
//! | prepare columns | [`Scaling`], [`Polynomial`], [`PrincipalAxes`] |
//! | measure honestly | [`Knn::leave_one_out`], [`Folds`], [`Confusion`] |
//! | make data | [`DataSet`], [`NoisyCurve`], [`Random`] |
//!
//! A model that learns by steps also has `train`, an iterator over them; `fit` runs it to the end.

mod axes;
mod data;
mod descent;
mod error;
mod folds;
mod kmeans;
mod labels;
mod linear;
mod lvq;
mod matrix;
mod model;
mod neighbours;
mod network;
mod perceptron;
mod product;
mod prototypes;
mod random;
mod scaling;
mod scores;
mod sum;
mod vector;

pub use axes::PrincipalAxes;
pub use data::{DataSet, NoisyCurve, Shape};
pub use descent::{Descent, Optimiser, Position};
pub use error::{Error, Result};
pub use folds::{Fold, Folds, Repeats};
pub use kmeans::{Clusters, HalfStep, KMeans, KMeansTraining, Start};
pub use labels::{Labels, Targets};
pub use linear::{Lasso, LinearModel, Logistic, Polynomial, PolynomialTerms, Ridge};
pub use lvq::{Lvq, LvqStep, LvqTraining};
pub use matrix::{matrix_from_points, points_from_matrix};
pub use model::{Classifier, Prediction, Regressor};
pub use neighbours::{
    Curve, Explanation, Knn, KnnClassifier, KnnModel, KnnRegressor, Ties, Voter, Weights,
};
pub use network::{
    Activation, Epoch, Layer, Layers, Loss, Network, NetworkClassifier, NetworkRegressor,
    NetworkTraining, Precision, softmax,
};
pub use perceptron::{Perceptron, PerceptronModel, PerceptronStep, PerceptronTraining};
pub use product::Number;
pub use prototypes::{Centroid, Prototypes};
pub use random::Random;
pub use scaling::{ColumnScale, Scaler, Scaling};
pub use scores::{Confusion, mean_squared_error};
pub use search::{Method, Metric, Points, Values};
pub use sum::mean;
pub use {nalgebra, search};

/// Runs the README's example as a test.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
