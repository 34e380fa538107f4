//! Rosenblatt's perceptron: when a row is on the wrong side of the line, move the line towards it.

use crate::error::{check_count, check_lengths, check_parts, check_rate, check_size, check_width};
use crate::vector::{add_scaled, dot};
use crate::{Classifier, Error, Labels, Points, Prediction, Random, Result, network::MOST_WEIGHTS};
use search::Threads;
use serde::{Deserialize, Serialize};

/// Settings for the perceptron. Two classes need one unit; more get one each, against the rest.
///
/// ```
/// use prelude::{Classifier, Labels, Perceptron, Points};
///
/// let inputs = Points::from_rows(&[[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])?;
/// let and = Perceptron::default().fit(&inputs, &Labels::new([0, 0, 0, 1]))?;
/// assert_eq!(and.classify(&inputs)?, ["0", "0", "0", "1"]);
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Perceptron {
    /// The most passes over the rows. Training stops sooner after a pass with no mistake.
    pub epochs: usize,
    /// The size of an update. From a start at zero it scales the weights and changes no answer.
    pub rate: f64,
    /// The seed for a new order of rows in each pass; with none, they keep their order.
    pub shuffle: Option<u64>,
}

impl Default for Perceptron {
    fn default() -> Self {
        Self { epochs: 100, rate: 1.0, shuffle: Some(1) }
    }
}

impl Perceptron {
    /// Trains to the end.
    pub fn fit(&self, points: &Points, labels: &Labels) -> Result<PerceptronModel> {
        let mut training = self.train(points, labels)?;
        training.try_for_each(|step| step.map(drop))?;
        Ok(training.model)
    }

    /// Training, one row at a time.
    pub fn train(&self, points: &Points, labels: &Labels) -> Result<PerceptronTraining> {
        check_lengths(points.rows(), labels.rows())?;
        check_count("the number of epochs", self.epochs)?;
        check_rate(self.rate)?;
        let units = units_for(labels.names());
        check_size("the number of weights", units as f64 * points.width() as f64, MOST_WEIGHTS)?;
        let model = PerceptronModel {
            classes: labels.names().to_vec(),
            weights: vec![vec![0.0; points.width()]; units],
            biases: vec![0.0; units],
        };
        Ok(PerceptronTraining {
            settings: *self,
            points: points.clone(),
            labels: labels.clone(),
            model,
            order: (0..points.rows()).collect(),
            random: self.shuffle.map(Random::new),
            steps: 0,
            last_update: None,
        })
    }
}

fn units_for(classes: &[String]) -> usize {
    if classes.len() == 2 { 1 } else { classes.len() }
}

/// What happened when one row was shown.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PerceptronStep {
    /// The pass over the rows, from 1.
    pub epoch: usize,
    /// The row that was shown.
    pub row: usize,
    /// Whether it was a mistake, so that the weights moved.
    pub updated: bool,
}

/// A perceptron in training.
#[derive(Debug, Clone)]
pub struct PerceptronTraining {
    settings: Perceptron,
    points: Points,
    labels: Labels,
    model: PerceptronModel,
    order: Vec<usize>,
    random: Option<Random>,
    steps: usize,
    last_update: Option<usize>,
}

impl PerceptronTraining {
    /// The perceptron as it stands.
    pub fn model(&self) -> &PerceptronModel {
        &self.model
    }

    /// Whether a whole pass has gone by without a mistake. Nothing can change after that.
    pub fn settled(&self) -> bool {
        self.last_update.is_some_and(|epoch| self.steps / self.order.len() > epoch)
    }

    /// Rosenblatt's rule, for one row. Says whether any weight moved.
    fn learn(&mut self, row: usize) -> bool {
        let PerceptronModel { classes, weights, biases } = &mut self.model;
        let (point, rate) = (self.points.row(row), self.settings.rate);
        // With two classes, the one unit speaks for the second.
        let first_class = classes.len() - weights.len();
        let mut updated = false;
        for (class, (weights, bias)) in (first_class..).zip(weights.iter_mut().zip(biases)) {
            let side = if self.labels.ids()[row] == class { 1.0 } else { -1.0 };
            // A row on the line counts as a mistake, or the start at zero would never move.
            if side * (dot(weights, &point) + *bias) <= 0.0 {
                add_scaled(weights, rate * side, &point);
                *bias += rate * side;
                updated = true;
            }
        }
        updated
    }
}

impl Iterator for PerceptronTraining {
    type Item = Result<PerceptronStep>;

    fn next(&mut self) -> Option<Self::Item> {
        let (epoch, turn) = (self.steps / self.order.len() + 1, self.steps % self.order.len());
        if self.settled() || epoch > self.settings.epochs {
            return None;
        }
        if let (0, Some(random)) = (turn, &mut self.random) {
            random.shuffle(&mut self.order);
        }
        self.steps += 1;
        let row = self.order[turn];
        let updated = self.learn(row);
        if updated {
            self.last_update = Some(epoch);
        }
        if turn + 1 == self.order.len() && !self.model.is_finite() {
            self.settings.epochs = 0;
            return Some(Err(Error::Diverged { step: self.steps, rate: self.settings.rate }));
        }
        Some(Ok(PerceptronStep { epoch, row, updated }))
    }
}

/// A trained perceptron. With two classes, a score above zero means the second.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PerceptronModel {
    classes: Vec<String>,
    weights: Vec<Vec<f64>>,
    biases: Vec<f64>,
}

impl PerceptronModel {
    /// The weights of each unit.
    pub fn weights(&self) -> &[Vec<f64>] {
        &self.weights
    }

    /// The bias of each unit.
    pub fn biases(&self) -> &[f64] {
        &self.biases
    }

    fn is_finite(&self) -> bool {
        self.weights.iter().flatten().chain(&self.biases).all(|number| number.is_finite())
    }
}

impl Classifier for PerceptronModel {
    fn classes(&self) -> &[String] {
        &self.classes
    }

    fn predict(&self, queries: &Points) -> Result<Vec<Prediction>> {
        let units = units_for(&self.classes);
        let whole = units > 0 && self.weights.len() == units && self.biases.len() == units;
        check_parts(whole, "the perceptron's units do not match its classes")?;
        self.weights.iter().try_for_each(|weights| check_width(queries, weights.len()))?;
        let answer = |query: &[f64]| {
            let mut scores = vec![0.0; self.classes.len() - units];
            scores.extend(self.weights.iter().zip(&self.biases).map(|(w, b)| dot(w, query) + b));
            Prediction::highest(&scores)
        };
        let threads = Threads::for_work(queries.rows() * (50 + self.numbers_kept()));
        Ok(threads.map(0..queries.rows(), |row| answer(&queries.row(row))))
    }

    fn numbers_kept(&self) -> usize {
        self.weights.iter().map(|weights| weights.len() + 1).sum()
    }
}
