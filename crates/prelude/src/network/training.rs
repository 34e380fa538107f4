//! The training loop: shuffle, take a batch, backpropagate, step.

use super::layer::{Layer, backpropagate};
use super::{Layers, Network, Precision, wanted::Wanted};
use crate::{Descent, Error, Number, Points, Random, Result, descent::Memory, matrix::columns};
use nalgebra::DMatrix;
use search::Threads;

/// What one pass over the rows did.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Epoch {
    /// The pass, from 1.
    pub epoch: usize,
    /// The number of steps taken so far.
    pub steps: usize,
    /// The mean loss of the rows, each as it stood before its step, without the penalty.
    pub loss: f64,
}

/// A network in training. Each item is an epoch, or the error that ends it.
#[derive(Debug, Clone)]
pub struct NetworkTraining(Either);

#[derive(Debug, Clone)]
enum Either {
    Double(Trainer<f64>),
    Single(Trainer<f32>),
}

impl NetworkTraining {
    pub(super) fn new(
        settings: Network,
        layers: Vec<Layer>,
        points: &Points,
        wanted: Wanted,
        random: Random,
    ) -> Self {
        let rows = Rows { points: points.clone(), wanted, order: (0..points.rows()).collect() };
        Self(match settings.precision {
            Precision::Double => Either::Double(Trainer::new(settings, &layers, rows, random)),
            Precision::Single => Either::Single(Trainer::new(settings, &layers, rows, random)),
        })
    }

    /// The network as it stands.
    pub fn layers(&self) -> Layers {
        Layers(match &self.0 {
            Either::Double(trainer) => trainer.layers.clone(),
            Either::Single(trainer) => trainer.layers.iter().map(Layer::cast).collect(),
        })
    }

    /// Runs the epochs that are left, and gives the trained network.
    pub fn finish(mut self) -> Result<Layers> {
        self.try_for_each(|epoch| epoch.map(drop))?;
        Layers::new(self.layers().0)
    }
}

impl Iterator for NetworkTraining {
    type Item = Result<Epoch>;

    fn next(&mut self) -> Option<Result<Epoch>> {
        match &mut self.0 {
            Either::Double(trainer) => trainer.next(),
            Either::Single(trainer) => trainer.next(),
        }
    }
}

#[derive(Debug, Clone)]
struct Rows {
    points: Points,
    wanted: Wanted,
    order: Vec<usize>,
}

#[derive(Debug, Clone)]
struct Trainer<T: Number> {
    settings: Network,
    layers: Vec<Layer<T>>,
    /// The optimiser's memory of each layer's weights and biases.
    memories: Vec<[Memory<T>; 2]>,
    rows: Rows,
    random: Random,
    epochs: usize,
    steps: usize,
    first_loss: Option<f64>,
}

impl<T: Number> Trainer<T> {
    fn new(settings: Network, layers: &[Layer], rows: Rows, random: Random) -> Self {
        let memory = |layer: &Layer| layer.numbers().map(|numbers| Memory::new(numbers.len()));
        let memories = layers.iter().map(memory).collect();
        let layers = layers.iter().map(Layer::cast).collect();
        Self { settings, layers, memories, rows, random, epochs: 0, steps: 0, first_loss: None }
    }

    fn next(&mut self) -> Option<Result<Epoch>> {
        if self.epochs >= self.settings.epochs {
            return None;
        }
        self.epochs += 1;
        let work = self.layers.iter().map(|layer| layer.weights.len()).sum();
        Some(Threads::stay_awake(work, || self.epoch()).inspect_err(|_| self.settings.epochs = 0))
    }

    fn epoch(&mut self) -> Result<Epoch> {
        let (rows, batch) = (self.rows.order.len(), self.settings.batch);
        if batch < rows {
            self.random.shuffle(&mut self.rows.order);
        }
        let mut total = 0.0;
        for batch in self.rows.order.clone().chunks(batch) {
            total += self.step(batch)?;
        }
        // The loss shows a bad step only at the next one, and this may have been the last.
        let mut numbers = self.layers.iter().flat_map(Layer::numbers).flatten();
        if !numbers.all(|&number| number.into().abs() <= Points::LARGEST) {
            return Err(Error::Diverged { step: self.steps, rate: self.settings.rate });
        }
        Ok(Epoch { epoch: self.epochs, steps: self.steps, loss: total / rows as f64 })
    }

    /// One step on these rows. Returns their summed loss before it.
    fn step(&mut self, rows: &[usize]) -> Result<f64> {
        let Network { optimiser, rate, lambda, loss, .. } = self.settings;
        let descent = Descent { optimiser, rate };
        self.steps += 1;

        let batch = columns(&self.rows.points, rows.iter().copied());
        let targets = self.rows.wanted.columns(rows.iter().copied());
        let (masks, scale) = (self.draw_masks(rows.len()), T::of(1.0 / rows.len() as f64));
        let (total, gradients) =
            backpropagate(&self.layers, batch, &targets, (loss, scale), &masks);
        let mean = total / rows.len() as f64;
        descent.check_loss(self.steps, mean, *self.first_loss.get_or_insert(mean))?;

        for ((layer, mut gradient), memory) in
            self.layers.iter_mut().zip(gradients).zip(&mut self.memories)
        {
            if lambda > 0.0 {
                gradient.weights += &layer.weights * T::of(lambda);
            }
            for ((numbers, slopes), memory) in
                layer.numbers_mut().into_iter().zip(gradient.numbers()).zip(memory)
            {
                descent.step(self.steps, numbers, slopes, memory);
            }
        }
        Ok(total)
    }

    /// Dropout silences some hidden outputs, and makes the rest louder to keep the same average.
    /// So the trained network is used as it is, with nothing silenced.
    fn draw_masks(&mut self, rows: usize) -> Vec<DMatrix<T>> {
        let dropout = self.settings.dropout;
        if dropout == 0.0 {
            return Vec::new();
        }
        let louder = T::of(1.0 / (1.0 - dropout));
        let mut factor = |_, _| if self.random.uniform() < dropout { T::of(0.0) } else { louder };
        self.settings
            .hidden
            .iter()
            .map(|&units| DMatrix::from_fn(units, rows, &mut factor))
            .collect()
    }
}
