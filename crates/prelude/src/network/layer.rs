//! The network itself: layers, the pass forward, and the pass back.
//!
//! Every matrix here has a column for each row of data.

use super::{Activation, Loss};
use crate::Number;
use crate::product::{times, times_transposed};
use nalgebra::{DMatrix, DVector};

/// One layer of units: `activation(weights * input + bias)`.
#[derive(Debug, Clone, PartialEq)]
pub struct Layer<T: Number = f64> {
    /// A row for each unit, and a column for each input.
    pub weights: DMatrix<T>,
    /// A number for each unit, if the layer has a bias.
    pub bias: Option<DVector<T>>,
    /// The units' bend.
    pub activation: Activation,
}

/// The slope of the loss with respect to a layer's numbers has the shape of the layer.
pub(crate) type Gradient<T> = Layer<T>;

impl<T: Number> Layer<T> {
    pub(super) fn forward(&self, input: &DMatrix<T>) -> DMatrix<T> {
        let mut sums = times(&self.weights, input);
        if let Some(bias) = &self.bias {
            sums.as_mut_slice().chunks_mut(bias.len()).for_each(|sums| add(sums, bias.as_slice()));
        }
        self.activation.apply(sums.as_mut_slice());
        sums
    }

    /// The gradient, given the slope of the loss at the layer's weighted sums.
    fn backward(&self, input: &DMatrix<T>, slopes: &DMatrix<T>) -> Gradient<T> {
        let mut bias = self.bias.as_ref().map(|bias| DVector::zeros(bias.len()));
        if let Some(sums) = &mut bias {
            slopes
                .as_slice()
                .chunks(slopes.nrows())
                .for_each(|slopes| add(sums.as_mut_slice(), slopes));
        }
        Gradient { weights: times_transposed(slopes, input), bias, activation: self.activation }
    }

    /// The weights, then the biases.
    pub(crate) fn numbers(&self) -> [&[T]; 2] {
        [self.weights.as_slice(), self.bias.as_ref().map_or(&[], |bias| bias.as_slice())]
    }

    pub(crate) fn numbers_mut(&mut self) -> [&mut [T]; 2] {
        let bias = self.bias.as_mut().map_or(&mut [][..], |bias| bias.as_mut_slice());
        [self.weights.as_mut_slice(), bias]
    }

    /// Adds the numbers of a layer of the same shape.
    pub(super) fn add(&mut self, other: &Self) {
        for (sums, terms) in self.numbers_mut().into_iter().zip(other.numbers()) {
            add(sums, terms);
        }
    }

    pub(super) fn cast<U: Number>(&self) -> Layer<U> {
        let bias = self.bias.as_ref().map(|bias| bias.map(U::of));
        Layer { weights: self.weights.map(U::of), bias, activation: self.activation }
    }
}

fn add<T: Number>(sums: &mut [T], terms: &[T]) {
    sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += term);
}

/// Backpropagation: the loss summed over a batch, and the gradient of `scale` times that sum.
///
/// `masks` is dropout: a factor for each output of each hidden layer, or none at all.
pub(super) fn backpropagate<T: Number>(
    layers: &[Layer<T>],
    batch: DMatrix<T>,
    targets: &DMatrix<T>,
    (loss, scale): (Loss, T),
    masks: &[DMatrix<T>],
) -> (f64, Vec<Gradient<T>>) {
    // Forward: keep what each layer was given and what it gave.
    let (mut inputs, mut outputs) = (vec![batch], Vec::new());
    for (at, layer) in layers.iter().enumerate() {
        let output = layer.forward(&inputs[at]);
        inputs
            .push(masks.get(at).map_or_else(|| output.clone(), |mask| output.component_mul(mask)));
        outputs.push(output);
    }
    let scores = inputs.pop().expect("there is an input for each layer, and then the scores");
    let (total, mut slopes) = loss.with_slopes(scores, targets);
    slopes *= scale;

    // Back: the chain rule, undoing each of those steps in turn.
    let mut gradients = Vec::new();
    for (at, layer) in layers.iter().enumerate().rev() {
        if let Some(mask) = masks.get(at) {
            slopes.component_mul_assign(mask);
        }
        layer.activation.chain(outputs[at].as_slice(), slopes.as_mut_slice());
        gradients.push(layer.backward(&inputs[at], &slopes));
        if at > 0 {
            slopes = times(&layer.weights.transpose(), &slopes);
        }
    }
    gradients.reverse();
    (total, gradients)
}
