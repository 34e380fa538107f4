//! Kohonen's learning vector quantisation: a row attracts its nearest prototype if that is of its
//! own class, and repels it if not. Unlike k-means within a class, it sees the other classes.

use crate::error::{check_count, require};
use crate::{KnnClassifier, Labels, Metric, Points, Prototypes, Random, Result, prototypes};

/// Settings for LVQ. It starts from the prototypes that [`Prototypes`] finds.
///
/// ```
/// use prelude::{DataSet, Lvq};
///
/// let (points, labels) = DataSet::default().draw(1)?;
/// let model = Lvq { per_class: 3, ..Lvq::default() }.fit(&points, &labels)?;
/// assert_eq!(model.points().rows(), 6);
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lvq {
    /// How many prototypes each class has.
    pub per_class: usize,
    /// The part of the way to a row that a prototype moves. It falls steadily to zero.
    pub rate: f64,
    /// The number of passes over the rows.
    pub epochs: usize,
    /// How the distance to a prototype is measured.
    pub metric: Metric,
    /// Seeds the start and the order of the rows.
    pub seed: u64,
}

impl Default for Lvq {
    fn default() -> Self {
        Self { per_class: 5, rate: 0.05, epochs: 10, metric: Metric::Euclidean, seed: 1 }
    }
}

impl Lvq {
    /// Trains to the end.
    pub fn fit(&self, points: &Points, labels: &Labels) -> Result<KnnClassifier> {
        let mut training = self.train(points, labels)?;
        training.by_ref().for_each(drop);
        training.model()
    }

    /// Training, one row at a time.
    pub fn train(&self, points: &Points, labels: &Labels) -> Result<LvqTraining> {
        let Self { per_class, metric, seed, rate, epochs } = *self;
        require(rate > 0.0 && rate <= 1.0, "the rate", rate, "above 0 and at most 1")?;
        check_count("the number of epochs", epochs)?;
        // Refuses rows that the metric cannot measure.
        search::Index::new(points.clone(), metric, search::Method::Scan)?;
        let (start, classes) = Prototypes { per_class, metric, seed }.find(points, labels)?;
        Ok(LvqTraining {
            settings: *self,
            points: points.clone(),
            labels: labels.clone(),
            prototypes: start.iter().map(|prototype| prototype.into_owned()).collect(),
            classes,
            order: (0..points.rows()).collect(),
            random: Random::new(seed),
            steps: 0,
        })
    }
}

/// What happened when one row was shown.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LvqStep {
    /// The pass over the rows, from 1.
    pub epoch: usize,
    /// The row that was shown.
    pub row: usize,
    /// The prototype that moved.
    pub prototype: usize,
    /// Whether it moved towards the row, rather than away.
    pub attracted: bool,
}

/// LVQ in training.
#[derive(Debug, Clone)]
pub struct LvqTraining {
    settings: Lvq,
    points: Points,
    labels: Labels,
    prototypes: Vec<Vec<f64>>,
    classes: Labels,
    order: Vec<usize>,
    random: Random,
    steps: usize,
}

impl LvqTraining {
    /// The prototypes as they stand.
    pub fn prototypes(&self) -> &[Vec<f64>] {
        &self.prototypes
    }

    /// The class of each prototype.
    pub fn classes(&self) -> &Labels {
        &self.classes
    }

    /// The model that the prototypes make as they stand.
    pub fn model(&self) -> Result<KnnClassifier> {
        let prototypes = Points::from_rows(&self.prototypes)?;
        prototypes::nearest_of(&prototypes, &self.classes, self.settings.metric)
    }
}

impl Iterator for LvqTraining {
    type Item = LvqStep;

    fn next(&mut self) -> Option<LvqStep> {
        let (Lvq { rate, epochs, metric, .. }, rows) = (self.settings, self.order.len());
        let (epoch, turn) = (self.steps / rows + 1, self.steps % rows);
        if epoch > epochs {
            return None;
        }
        if turn == 0 {
            self.random.shuffle(&mut self.order);
        }
        let rate = rate * (1.0 - self.steps as f64 / (epochs as f64 * rows as f64));
        self.steps += 1;

        let row = self.order[turn];
        let point = self.points.row(row);
        // The prototypes move at every step, so an index over them would never be used twice.
        let distances = self.prototypes.iter().map(|prototype| metric.distance(&point, prototype));
        let (prototype, _) = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let attracted = self.classes.ids()[prototype] == self.labels.ids()[row];
        let pull = if attracted { rate } else { -rate };
        for (value, target) in self.prototypes[prototype].iter_mut().zip(&*point) {
            *value += pull * (target - *value);
        }
        Some(LvqStep { epoch, row, prototype, attracted })
    }
}
