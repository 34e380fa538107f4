//! A stack of layers that is known to fit together, and what can be asked of it.

use super::layer::{Gradient, Layer, backpropagate};
use super::{Activation, Loss, wanted::Wanted};
use crate::error::{check_parts, check_width};
use crate::matrix::{columns, runs};
use crate::{Error, Labels, Points, Result};
use nalgebra::DVector;
use search::Threads;
use serde::{Deserialize, Serialize};

/// A network's layers, first to last.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<SavedLayer>", into = "Vec<SavedLayer>")]
pub struct Layers(pub(crate) Vec<Layer>);

impl Layers {
    /// Any layers, as long as each takes what the one before gives.
    pub fn new(layers: Vec<Layer>) -> Result<Self> {
        check_parts(!layers.is_empty(), "a network has no layers")?;
        for layer in &layers {
            let biases = layer.bias.as_ref().map_or(layer.weights.nrows(), DVector::len);
            check_parts(!layer.weights.is_empty(), "a layer has no weights")?;
            check_parts(
                biases == layer.weights.nrows(),
                "a layer's biases do not match its units",
            )?;
            let finite = layer.numbers().into_iter().flatten().all(|number| number.is_finite());
            check_parts(finite, "a layer has a number that is not finite")?;
        }
        let joined =
            layers.windows(2).all(|pair| pair[0].weights.nrows() == pair[1].weights.ncols());
        check_parts(joined, "a layer's inputs do not match the units before it")?;
        Ok(Self(layers))
    }

    /// The layers, first to last.
    pub fn layers(&self) -> &[Layer] {
        &self.0
    }

    /// The number of columns that it takes.
    pub fn inputs(&self) -> usize {
        self.0[0].weights.ncols()
    }

    /// The number of scores that it gives.
    pub fn outputs(&self) -> usize {
        self.0[self.0.len() - 1].weights.nrows()
    }

    /// Every weight and bias.
    pub fn numbers(&self) -> impl Iterator<Item = f64> {
        self.0.iter().flat_map(Layer::numbers).flatten().copied()
    }

    /// The last layer's outputs for each row.
    pub fn scores(&self, points: &Points) -> Result<Vec<Vec<f64>>> {
        self.each_row(points, self.0.len(), <[f64]>::to_vec)
    }

    /// The outputs of one layer, counted from 0, for each row.
    pub fn outputs_of(&self, layer: usize, points: &Points) -> Result<Vec<Vec<f64>>> {
        check_parts(layer < self.0.len(), "the network has no such layer")?;
        self.each_row(points, layer + 1, <[f64]>::to_vec)
    }

    /// Takes each row through the first `depth` layers, and reads what comes out.
    pub(super) fn each_row<T: Send>(
        &self,
        points: &Points,
        depth: usize,
        read: impl Fn(&[f64]) -> T + Sync,
    ) -> Result<Vec<T>> {
        check_width(points, self.inputs())?;
        let answers = self.threads(points).map(self.runs(points), |run| {
            let input = columns(points, run);
            let output = self.0[..depth].iter().fold(input, |input, layer| layer.forward(&input));
            output.as_slice().chunks(output.nrows()).map(&read).collect::<Vec<T>>()
        });
        Ok(answers.into_iter().flatten().collect())
    }

    /// Rows are taken a few at a time, so that their scores stay in the cache.
    fn runs(&self, points: &Points) -> Vec<std::ops::Range<usize>> {
        runs(points.rows(), (8192 / self.outputs()).max(self.inputs()).clamp(12, 256))
    }

    fn threads(&self, points: &Points) -> Threads {
        Threads::for_work(points.rows() * (50 + self.count() / 4))
    }

    /// How many weights and biases there are.
    pub fn count(&self) -> usize {
        self.0.iter().flat_map(Layer::numbers).map(<[f64]>::len).sum()
    }

    /// The mean squared loss against a row of targets for each point, and its gradient.
    pub fn gradient(&self, points: &Points, targets: &Points) -> Result<(f64, Vec<Layer>)> {
        self.mean_gradient(points, &Wanted::Outputs(targets.clone()), Loss::Squared)
    }

    /// The mean loss against one-hot targets, and its gradient.
    pub fn class_gradient(
        &self,
        points: &Points,
        labels: &Labels,
        loss: Loss,
    ) -> Result<(f64, Vec<Layer>)> {
        self.mean_gradient(points, &Wanted::Classes(labels.clone()), loss)
    }

    fn mean_gradient(
        &self,
        points: &Points,
        wanted: &Wanted,
        loss: Loss,
    ) -> Result<(f64, Vec<Gradient<f64>>)> {
        wanted.check(points, self)?;
        let (runs, scale) = (self.runs(points), 1.0 / points.rows() as f64);
        let of_run = |run: &std::ops::Range<usize>| {
            let (batch, targets) = (columns(points, run.clone()), wanted.columns(run.clone()));
            backpropagate(&self.0, batch, &targets, (loss, scale), &[])
        };
        let (mut total, mut gradients) = of_run(&runs[0]);
        for runs in runs[1..].chunks(16) {
            for (loss, more) in self.threads(points).map(runs, of_run) {
                total += loss;
                gradients.iter_mut().zip(&more).for_each(|(gradient, more)| gradient.add(more));
            }
        }
        Ok((total * scale, gradients))
    }
}

/// A layer in a file: a list of weights for each unit.
#[derive(Serialize, Deserialize)]
struct SavedLayer {
    weights: Vec<Vec<f64>>,
    bias: Option<Vec<f64>>,
    activation: Activation,
}

impl From<Layers> for Vec<SavedLayer> {
    fn from(layers: Layers) -> Self {
        let save = |layer: Layer| SavedLayer {
            weights: layer.weights.row_iter().map(|unit| unit.iter().copied().collect()).collect(),
            bias: layer.bias.map(|bias| bias.as_slice().to_vec()),
            activation: layer.activation,
        };
        layers.0.into_iter().map(save).collect()
    }
}

impl TryFrom<Vec<SavedLayer>> for Layers {
    type Error = Error;

    fn try_from(saved: Vec<SavedLayer>) -> Result<Self> {
        let load = |SavedLayer { weights, bias, activation }| {
            let weights = crate::matrix_from_points(&Points::from_rows(&weights)?);
            Ok(Layer { weights, bias: bias.map(DVector::from), activation })
        };
        Self::new(saved.into_iter().map(load).collect::<Result<_>>()?)
    }
}
