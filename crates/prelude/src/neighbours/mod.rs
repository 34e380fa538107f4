//! k nearest neighbours: remember every row, and let the nearest ones answer.
//!
//! `search` finds the neighbours. `poll` decides how much say each has, and `vote` counts.

mod curve;
mod explain;
mod held_out;
mod poll;
mod sites;
mod vote;

pub use curve::Curve;
pub use explain::{Explanation, Voter};

use crate::error::check_parts;
use crate::{Classifier, Error, Labels, Method, Metric, Points, Prediction, Regressor};
use crate::{Result, Targets};
use poll::Poll;
use serde::{Deserialize, Serialize};
use sites::Sites;
use std::{borrow::Cow, ops::Deref, sync::Arc};
use vote::{Average, Count, Vote};

/// How much a neighbour counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Weights {
    /// All the same.
    #[default]
    Uniform,
    /// One over its distance. Rows at distance zero take the whole vote.
    Distance,
}

impl Weights {
    /// Each choice, by the word that names it in a flag.
    pub const NAMES: &[(&str, Self)] = &[("uniform", Self::Uniform), ("distance", Self::Distance)];
}

/// What to do when several rows are as far away as the k-th.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ties {
    /// They share the places that are left equally, so that k means k.
    #[default]
    Share,
    /// Each gets a whole vote, as in Weka and in R's `class`.
    All,
}

impl Ties {
    /// Each choice, by the word that names it in a flag.
    pub const NAMES: &[(&str, Self)] = &[("share", Self::Share), ("all", Self::All)];
}

/// Settings for k nearest neighbours.
///
/// ```
/// use prelude::{Knn, Points, Regressor};
///
/// let known = Points::new(vec![0.0, 1.0, 2.0, 10.0], 1)?;
/// let model = Knn { k: 3, ..Knn::default() }.fit_values(&known, &[0.0, 1.0, 2.0, 10.0])?;
/// assert_eq!(model.regress(&Points::new(vec![0.9], 1)?)?, [1.0]);
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Knn {
    /// How many neighbours answer.
    pub k: usize,
    /// How distance is measured.
    pub metric: Metric,
    /// How much each neighbour counts.
    pub weights: Weights,
    /// What to do with rows tied at the k-th distance.
    pub ties: Ties,
    /// How the neighbours are found. Every exact method gives the same answers.
    pub index: Method,
}

impl Default for Knn {
    fn default() -> Self {
        let (weights, ties) = (Weights::Uniform, Ties::Share);
        Self { k: 5, metric: Metric::Euclidean, weights, ties, index: Method::Auto }
    }
}

impl Knn {
    /// A model whose neighbours vote on a class.
    pub fn fit(&self, points: &Points, labels: &Labels) -> Result<KnnClassifier> {
        KnnModel::new(*self, points, labels.clone().into()).map(KnnClassifier)
    }

    /// A model that averages its neighbours' values.
    pub fn fit_values(&self, points: &Points, values: &[f64]) -> Result<KnnRegressor> {
        KnnModel::new(*self, points, values.to_vec().into()).map(KnnRegressor)
    }
}

/// The remembered rows: what [`KnnClassifier`] and [`KnnRegressor`] share. A clone is cheap.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct KnnModel {
    settings: Knn,
    sites: Arc<Sites>,
}

impl KnnModel {
    fn new(settings: Knn, points: &Points, targets: Targets) -> Result<Self> {
        let sites = Arc::new(Sites::new(points, targets, settings.metric, settings.index)?);
        check_k(settings.k, points.rows())?;
        Ok(Self { settings, sites })
    }

    /// The settings that it was fitted with.
    pub fn settings(&self) -> Knn {
        self.settings
    }

    /// The remembered rows.
    pub fn points(&self) -> Points {
        self.sites.points()
    }

    /// One remembered row. Panics past the last, as a slice does.
    pub fn row(&self, row: usize) -> Cow<'_, [f64]> {
        self.sites.row(row)
    }

    /// Their targets.
    pub fn targets(&self) -> &Targets {
        &self.sites.targets
    }

    /// The index behind the model, which knows the recall that an approximate method reached.
    pub fn index(&self) -> &search::Index {
        &self.sites.index
    }

    /// Polls each query's neighbours, and reads the count.
    fn ask<C: Count, T: Send>(&self, queries: &Points, read: fn(&C) -> T) -> Result<Vec<T>> {
        let Knn { k, .. } = self.settings;
        self.sites.each_query(queries, k, |blocs| {
            let mut count = C::default();
            Poll::new(blocs, self.settings).widen(k, &mut count);
            read(&count)
        })
    }

    fn numbers(&self) -> usize {
        self.targets().rows() * self.index().points().width()
    }
}

fn check_k(k: usize, rows: usize) -> Result<()> {
    if (1..=rows).contains(&k) { Ok(()) } else { Err(search::Error::K { k, rows }.into()) }
}

/// The index is not saved: it is rebuilt from the rows.
#[derive(Serialize, Deserialize)]
struct Saved {
    settings: Knn,
    points: Points,
    targets: Targets,
}

impl From<KnnModel> for Saved {
    fn from(model: KnnModel) -> Self {
        Self { settings: model.settings, points: model.points(), targets: model.targets().clone() }
    }
}

impl TryFrom<Saved> for KnnModel {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self> {
        Self::new(saved.settings, &saved.points, saved.targets)
    }
}

/// Remembered rows that vote on a class.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct KnnClassifier(KnnModel);

impl Classifier for KnnClassifier {
    fn classes(&self) -> &[String] {
        match self.targets() {
            Targets::Classes(labels) => labels.names(),
            Targets::Values(_) => &[],
        }
    }

    fn predict(&self, queries: &Points) -> Result<Vec<Prediction>> {
        check_parts(!self.classes().is_empty(), "a classifier's rows have no classes")?;
        self.ask(queries, Vote::prediction)
    }

    fn numbers_kept(&self) -> usize {
        self.numbers()
    }
}

/// Remembered rows whose values are averaged.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct KnnRegressor(KnnModel);

impl Regressor for KnnRegressor {
    fn regress(&self, queries: &Points) -> Result<Vec<f64>> {
        let has_values = matches!(self.targets(), Targets::Values(_));
        check_parts(has_values, "a regressor's rows have no values")?;
        self.ask(queries, Average::value)
    }

    fn numbers_kept(&self) -> usize {
        self.numbers()
    }
}

impl Deref for KnnClassifier {
    type Target = KnnModel;

    fn deref(&self) -> &KnnModel {
        &self.0
    }
}

impl Deref for KnnRegressor {
    type Target = KnnModel;

    fn deref(&self) -> &KnnModel {
        &self.0
    }
}
