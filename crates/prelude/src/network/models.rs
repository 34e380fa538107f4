//! Trained networks, read as classes or as numbers.

use super::{Layers, softmax};
use crate::error::check_parts;
use crate::{Classifier, ColumnScale, Points, Prediction, Regressor, Result};
use serde::{Deserialize, Serialize};

/// A network with one score for each class. The highest wins, and softmax gives the shares.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NetworkClassifier {
    classes: Vec<String>,
    layers: Layers,
}

impl NetworkClassifier {
    /// Reads the scores of `layers` as these classes.
    pub fn new(layers: Layers, classes: Vec<String>) -> Result<Self> {
        let model = Self { classes, layers };
        model.check().map(|()| model)
    }

    /// The network.
    pub fn layers(&self) -> &Layers {
        &self.layers
    }

    fn check(&self) -> Result<()> {
        check_parts(self.layers.outputs() == self.classes.len(), "there is not one score a class")
    }
}

impl Classifier for NetworkClassifier {
    fn classes(&self) -> &[String] {
        &self.classes
    }

    fn predict(&self, queries: &Points) -> Result<Vec<Prediction>> {
        self.check()?;
        self.layers.each_row(queries, self.layers.0.len(), |scores| Prediction {
            shares: softmax(scores).into_iter().enumerate().collect(),
            ..Prediction::highest(scores)
        })
    }

    fn numbers_kept(&self) -> usize {
        self.layers.count()
    }
}

/// A network with one score, which is the answer on a standard scale.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NetworkRegressor {
    scale: ColumnScale,
    layers: Layers,
}

impl NetworkRegressor {
    /// Reads the one score of `layers` as a value that `scale` has scaled.
    pub fn new(layers: Layers, scale: ColumnScale) -> Result<Self> {
        check_parts(layers.outputs() == 1, "a regressor has more than one score")?;
        Ok(Self { scale, layers })
    }

    /// The network.
    pub fn layers(&self) -> &Layers {
        &self.layers
    }
}

impl Regressor for NetworkRegressor {
    fn regress(&self, queries: &Points) -> Result<Vec<f64>> {
        self.layers.each_row(queries, self.layers.0.len(), |scores| self.scale.restore(scores[0]))
    }

    fn numbers_kept(&self) -> usize {
        self.layers.count()
    }
}
