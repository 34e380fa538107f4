//! Neural networks: layers of weighted sums and bends, trained by backpropagation.
//!
//! This file has the settings. `layer` has the passes forward and back, and `training` the loop.

mod activation;
mod layer;
mod layers;
mod loss;
mod models;
mod training;
mod wanted;

pub use activation::Activation;
pub use layer::Layer;
pub use layers::Layers;
pub use loss::{Loss, softmax};
pub use models::{NetworkClassifier, NetworkRegressor};
pub use training::{Epoch, NetworkTraining};

use crate::error::{check_count, check_lambda, check_lengths, check_rate, check_size};
use crate::error::{check_values, require};
use crate::{Labels, Optimiser, Points, Random, Result, Scaling};
use nalgebra::{DMatrix, DVector};
use wanted::Wanted;

/// With its gradient and Adam's memory, a model this large already takes gigabytes.
pub(crate) const MOST_WEIGHTS: usize = 50_000_000;
/// The most unit outputs that one batch may hold.
const MOST_OUTPUTS: usize = 200_000_000;

/// The number type that a network trains in. The trained network is f64 either way.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Precision {
    /// f64, which gives the same bits on every processor.
    #[default]
    Double,
    /// f32, which is several times faster on large data.
    Single,
}

/// Settings for a network. The defaults suit a table with scaled columns.
///
/// ```
/// use prelude::{Classifier, Labels, Network, Points};
///
/// let inputs = Points::from_rows(&[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])?;
/// let xor = Network { hidden: vec![16], rate: 0.02, ..Network::default() };
/// let model = xor.fit(&inputs, &Labels::new([0, 1, 1, 0]))?;
/// assert_eq!(model.classify(&inputs)?, ["0", "1", "1", "0"]);
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Network {
    /// The number of units in each hidden layer.
    pub hidden: Vec<usize>,
    /// The bend in the hidden units. The last layer has none.
    pub activation: Activation,
    /// Whether units have a bias.
    pub bias: bool,
    /// The deviation of the Gaussian starting weights. With none, it suits each layer's inputs.
    pub deviation: Option<f64>,
    /// The loss for classes. Numbers always take the squared loss.
    pub loss: Loss,
    /// The rule for a step.
    pub optimiser: Optimiser,
    /// The size of a step.
    pub rate: f64,
    /// The number of passes over the rows.
    pub epochs: usize,
    /// The number of rows behind each step.
    pub batch: usize,
    /// The L2 penalty: the loss gains `lambda / 2` times the sum of the squared weights.
    pub lambda: f64,
    /// The share of hidden outputs that are silenced at each step.
    pub dropout: f64,
    /// The number type to train in.
    pub precision: Precision,
    /// Seeds the starting weights, the batches and the dropout.
    pub seed: u64,
}

impl Default for Network {
    fn default() -> Self {
        Self {
            hidden: vec![64],
            activation: Activation::Relu,
            bias: true,
            deviation: None,
            loss: Loss::CrossEntropy,
            optimiser: Optimiser::Adam,
            rate: 0.003,
            epochs: 100,
            batch: 32,
            lambda: 0.0,
            dropout: 0.0,
            precision: Precision::Double,
            seed: 1,
        }
    }
}

impl Network {
    /// Trains a classifier, with one score for each class.
    pub fn fit(&self, points: &Points, labels: &Labels) -> Result<NetworkClassifier> {
        NetworkClassifier::new(self.train(points, labels)?.finish()?, labels.names().to_vec())
    }

    /// Trains a regressor.
    pub fn fit_values(&self, points: &Points, values: &[f64]) -> Result<NetworkRegressor> {
        let layers = self.train_values(points, values)?.finish()?;
        NetworkRegressor::new(layers, Scaling::Standard.fit_column(values))
    }

    /// Training towards one-hot targets, an epoch at a time.
    pub fn train(&self, points: &Points, labels: &Labels) -> Result<NetworkTraining> {
        self.start(points, Wanted::Classes(labels.clone()), self.loss)
    }

    /// Training towards `values`, standardised so that one rate suits targets in any unit.
    pub fn train_values(&self, points: &Points, values: &[f64]) -> Result<NetworkTraining> {
        check_values(points, values)?;
        let values = Points::new(values.to_vec(), 1)?;
        self.train_outputs(points, &Scaling::Standard.fit(&values).apply(&values)?)
    }

    /// Training towards a row of scores for each point, exactly as given.
    pub fn train_outputs(&self, points: &Points, outputs: &Points) -> Result<NetworkTraining> {
        self.start(points, Wanted::Outputs(outputs.clone()), Loss::Squared)
    }

    fn start(&self, points: &Points, wanted: Wanted, loss: Loss) -> Result<NetworkTraining> {
        check_lengths(points.rows(), wanted.rows())?;
        let sizes = [&[points.width()], &self.hidden[..], &[wanted.width()]].concat();
        self.check(&sizes, points.rows())?;
        let mut random = Random::new(self.seed);
        let layers = self.draw(&sizes, &mut random);
        Ok(NetworkTraining::new(Self { loss, ..self.clone() }, layers, points, wanted, random))
    }

    /// Random weights, because units that start alike stay alike.
    fn draw(&self, sizes: &[usize], random: &mut Random) -> Vec<Layer> {
        let draw_layer = |at: usize| {
            let (inputs, units, last) = (sizes[at], sizes[at + 1], at + 2 == sizes.len());
            let activation = if last { Activation::Linear } else { self.activation };
            // This keeps the sums near 1 in size. Rectified units are off half the time (He, 2015).
            let gain = if activation == Activation::Relu { 2.0 } else { 1.0 };
            let deviation = self.deviation.unwrap_or((gain / inputs as f64).sqrt());
            let weights = DMatrix::from_fn(units, inputs, |_, _| deviation * random.normal());
            Layer { weights, bias: self.bias.then(|| DVector::zeros(units)), activation }
        };
        (0..sizes.len() - 1).map(draw_layer).collect()
    }

    fn check(&self, sizes: &[usize], rows: usize) -> Result<()> {
        self.hidden.iter().try_for_each(|&units| check_count("a hidden layer's size", units))?;
        check_count("the number of epochs", self.epochs)?;
        check_count("the batch size", self.batch)?;
        check_rate(self.rate)?;
        check_lambda(self.lambda)?;
        require((0.0..1.0).contains(&self.dropout), "dropout", self.dropout, "from 0 to under 1")?;
        let deviation = self.deviation.unwrap_or(1.0);
        require((0.0..=1e6).contains(&deviation), "the deviation", deviation, "from 0 to 1e6")?;
        let weights = sizes.windows(2).map(|pair| pair[0] as f64 * pair[1] as f64).sum();
        check_size("the number of weights", weights, MOST_WEIGHTS)?;
        let outputs = self.batch.min(rows) as f64 * sizes.iter().sum::<usize>() as f64;
        check_size("the number of unit outputs in a batch", outputs, MOST_OUTPUTS)
    }
}
