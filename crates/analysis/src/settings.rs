//! What a user can choose about a model. Whatever is left open suits itself to the data.

use crate::error::{Result, refuse};
use prelude::{Knn, Method, Metric, Optimiser, Repeats, Scaling, Ties, Weights};
use report::number::list;
use serde::{Deserialize, Serialize};
use std::fmt;
use tables::Task;

/// A sort of model.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// k nearest neighbours.
    #[default]
    Knn,
    /// The nearest class mean.
    Centroid,
    /// The nearest of a few k-means centres in each class.
    Prototypes,
    /// Prototypes that learning vector quantisation has moved.
    Lvq,
    /// Rosenblatt's perceptron.
    Perceptron,
    /// Logistic regression.
    Logistic,
    /// Least squares with a penalty on squared weights.
    Ridge,
    /// Least squares with a penalty that sets weights to zero.
    Lasso,
    /// A neural network.
    Network,
}

use Kind::{Centroid, Lasso, Logistic, Lvq, Network, Perceptron, Prototypes, Ridge};

impl Kind {
    /// Every sort.
    pub const ALL: [Self; 9] =
        [Self::Knn, Centroid, Prototypes, Lvq, Perceptron, Logistic, Ridge, Lasso, Network];

    /// Whether it can do this task.
    pub fn can(self, task: Task) -> bool {
        match self {
            Self::Knn | Network => true,
            Ridge | Lasso => task == Task::Regress,
            Centroid | Prototypes | Lvq | Perceptron | Logistic => task == Task::Classify,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&crate::words::name(self))
    }
}

/// The choices for a job. Each field is the `nearest` flag of the same name.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settings {
    /// The sort of model; k-NN by default.
    pub model: Option<Kind>,
    /// How columns are scaled.
    pub scale: Option<Scaling>,
    /// How distance is measured.
    pub metric: Option<Metric>,
    /// The number of neighbours; by default, leave-one-out chooses it.
    pub k: Option<usize>,
    /// The largest k that leave-one-out tries.
    pub max_k: Option<usize>,
    /// How much a neighbour counts.
    pub weights: Option<Weights>,
    /// What to do with rows tied at the k-th distance.
    pub ties: Option<Ties>,
    /// How neighbours are found.
    pub index: Option<Method>,
    /// Whether copies of a row are held out with it.
    pub repeats: Option<Repeats>,
    /// The number of prototypes for each class.
    pub prototypes: Option<usize>,
    /// The degree of the polynomial terms.
    pub degree: Option<usize>,
    /// The penalty on weights.
    pub lambda: Option<f64>,
    /// The sizes of a network's hidden layers.
    pub hidden: Option<Vec<usize>>,
    /// The number of passes over the rows.
    pub epochs: Option<usize>,
    /// The number of rows behind each of a network's steps.
    pub batch: Option<usize>,
    /// The size of a step.
    pub rate: Option<f64>,
    /// The rule for a network's step.
    pub optimiser: Option<Optimiser>,
    /// The share of hidden outputs that are silenced at each step.
    pub dropout: Option<f64>,
    /// Seeds whatever is drawn at random.
    pub seed: Option<u64>,
}

impl Settings {
    /// The seed, which is fixed unless one was given.
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    /// The first flag given that shapes a model, if there is any.
    pub fn first_given(&self) -> Option<&'static str> {
        self.given().next().map(|(flag, _)| flag)
    }

    pub(crate) fn kind(&self) -> Kind {
        self.model.unwrap_or_default()
    }

    pub(crate) fn metric(&self) -> Metric {
        self.metric.unwrap_or_default()
    }

    pub(crate) fn max_k(&self) -> usize {
        self.max_k.unwrap_or(50)
    }

    pub(crate) fn knn(&self, k: usize) -> Knn {
        Knn {
            k,
            metric: self.metric(),
            weights: self.weights.unwrap_or_default(),
            ties: self.ties.unwrap_or_default(),
            index: self.index.unwrap_or_default(),
        }
    }

    /// The flags that were given, each with the models that read it.
    fn given(&self) -> impl Iterator<Item = (&'static str, &'static [Kind])> {
        const KNN: &[Kind] = &[Kind::Knn];
        let flags: [(bool, &str, &[Kind]); 18] = [
            (self.model.is_some(), "--model", &Kind::ALL),
            (self.scale.is_some(), "--scale", &Kind::ALL),
            (self.metric.is_some(), "--metric", &[Kind::Knn, Centroid, Prototypes, Lvq]),
            (self.k.is_some(), "-k", KNN),
            (self.max_k.is_some(), "--max-k", KNN),
            (self.weights.is_some(), "--weights", KNN),
            (self.ties.is_some(), "--ties", KNN),
            (self.index.is_some(), "--index", KNN),
            (self.repeats.is_some(), "--repeats", KNN),
            (self.prototypes.is_some(), "--prototypes", &[Prototypes, Lvq]),
            (self.degree.is_some(), "--degree", &[Ridge, Lasso, Logistic]),
            (self.lambda.is_some(), "--lambda", &[Ridge, Lasso, Logistic, Network]),
            (self.hidden.is_some(), "--hidden", &[Network]),
            (self.epochs.is_some(), "--epochs", &[Network, Lvq, Perceptron]),
            (self.batch.is_some(), "--batch", &[Network]),
            (self.rate.is_some(), "--rate", &[Network, Lvq]),
            (self.optimiser.is_some(), "--optimiser", &[Network]),
            (self.dropout.is_some(), "--dropout", &[Network]),
        ];
        flags.into_iter().filter(|flag| flag.0).map(|(_, flag, readers)| (flag, readers))
    }

    /// Refuses a flag that none of `kinds` would read. With `folds`, `--repeats` is always read.
    pub(crate) fn check(&self, kinds: &[Kind], folds: bool) -> Result<()> {
        for (flag, readers) in self.given().filter(|&(flag, _)| !(folds && flag == "--repeats")) {
            if !kinds.iter().any(|kind| readers.contains(kind)) {
                let (asked, readers) = (list(kinds), list(readers));
                refuse!(
                    "{flag} does nothing for {asked}; it is for --model {readers}. Leave it out."
                );
            }
        }
        if self.k.is_some() && self.max_k.is_some() {
            refuse!("--max-k bounds the choice of k, and -k leaves no choice. Give one of them.");
        }
        Ok(())
    }
}
