//! Fitting the model that the settings name, with defaults that suit the data.

use crate::error::{Result, refuse};
use crate::job::Progress;
use crate::model::{Learned, Model, Weighted};
use crate::words::name;
use crate::{Kind, Settings};
use prelude::search::with_values;
use prelude::{Centroid, Curve, Knn, Labels, Lasso, LinearModel, Logistic, Lvq, Network};
use prelude::{NetworkClassifier, NetworkRegressor, Optimiser, Perceptron, Points, Polynomial};
use prelude::{Precision, Prototypes, Repeats, Ridge, Scaling, Targets, Ties, Weights};
use report::number::{count, list, num};

/// A model fresh from training, with what was learned on the way.
pub(crate) struct Trained {
    pub model: Model,
    /// The model and its settings, as a phrase.
    pub description: String,
    /// The leave-one-out errors, if they chose k.
    pub curve: Option<Curve>,
    /// The loss at each epoch, for a network.
    pub losses: Vec<f64>,
    /// What its owner should know.
    pub warning: Option<String>,
}

impl Trained {
    fn new(learned: Learned, description: String) -> Self {
        let model = Model { terms: None, learned };
        Self { model, description, curve: None, losses: Vec::new(), warning: None }
    }

    /// The setting that the data chose, if any.
    pub fn chosen(&self, settings: &Settings) -> Option<Chosen> {
        match (&self.curve, &self.model.learned) {
            (Some(curve), _) => Some(Chosen::K(curve.best_k())),
            (_, Learned::Weights(Weighted::Linear(line))) if settings.lambda.is_none() => {
                Some(Chosen::Lambda(line.lambda))
            }
            _ => None,
        }
    }
}

/// A setting that the data chose. In JSON it is its value alone.
#[derive(Clone, Copy, serde::Serialize)]
#[serde(untagged)]
pub(crate) enum Chosen {
    K(usize),
    Lambda(f64),
}

impl Chosen {
    pub fn name(self) -> &'static str {
        match self {
            Self::K(_) => "k",
            Self::Lambda(_) => "lambda",
        }
    }

    /// What chose it, to open a sentence.
    pub fn by(self) -> &'static str {
        match self {
            Self::K(_) => "Leave-one-out",
            Self::Lambda(_) => "Cross-validation",
        }
    }

    pub fn value(self) -> f64 {
        match self {
            Self::K(k) => k as f64,
            Self::Lambda(lambda) => lambda,
        }
    }
}

/// One model's training.
pub(crate) struct Training<'a> {
    pub settings: &'a Settings,
    pub points: &'a Points,
    pub targets: &'a Targets,
    pub progress: Progress<'a>,
}

impl Training<'_> {
    pub fn run(&self, kind: Kind) -> Result<Trained> {
        (self.progress)("fitting", 0.0);
        let bends = matches!(kind, Kind::Ridge | Kind::Lasso | Kind::Logistic);
        let Some(degree) = self.settings.degree.filter(|&degree| bends && degree != 1) else {
            return self.on_columns(kind);
        };
        let terms = Polynomial { degree }.fit(self.points)?;
        let mut trained =
            Training { points: &terms.apply(self.points)?, ..*self }.on_columns(kind)?;
        trained.description += &format!(", on terms up to degree {degree}");
        trained.model.terms = Some(terms);
        Ok(trained)
    }

    fn on_columns(&self, kind: Kind) -> Result<Trained> {
        let (points, lambda, seed) = (self.points, self.settings.lambda, self.settings.seed());
        match (kind, self.targets) {
            (Kind::Knn, _) => self.knn(),
            (Kind::Network, _) => self.network(),
            (Kind::Centroid | Kind::Prototypes | Kind::Lvq, Targets::Classes(labels)) => {
                self.prototypes(kind, labels)
            }
            (Kind::Perceptron, Targets::Classes(labels)) => self.perceptron(labels),
            (Kind::Logistic, Targets::Classes(labels)) => {
                let model = Logistic { lambda }.fit(points, labels)?;
                let lambda = lambda.map_or("1 / rows".into(), num);
                let description = format!("logistic regression with lambda = {lambda}");
                Ok(Trained::new(Learned::Weights(Weighted::ClassNetwork(model)), description))
            }
            (Kind::Ridge, Targets::Values(values)) => {
                Ok(linear(kind, Ridge { lambda, seed }.fit(points, values)?))
            }
            (Kind::Lasso, Targets::Values(values)) => {
                Ok(linear(kind, Lasso { lambda, seed }.fit(points, values)?))
            }
            _ => refuse!("{kind} cannot predict this target."),
        }
    }

    /// The leave-one-out error for every k.
    pub fn curve(&self, repeats: Repeats) -> Result<Curve> {
        let watch = |done| (self.progress)("leaving each row out", done);
        watch(0.0);
        let (knn, max_k) = (self.settings.knn(1), self.settings.max_k());
        Ok(knn.leave_one_out_watched(self.points, self.targets, max_k, repeats, &watch)?)
    }

    /// Whether holding out a row with its copies would leave none.
    fn all_one_row(&self) -> Result<bool> {
        let alike = self.points.iter().all(|row| row == self.points.row(0));
        let rule = self.settings.repeats.unwrap_or(Repeats::Together);
        Ok(alike && rule.groups(self.points, self.targets)?.len() == 1)
    }

    fn knn(&self) -> Result<Trained> {
        let rows = self.points.rows();
        let curve = match self.settings.k {
            Some(k) if k > rows => {
                refuse!("-k is {k}, but there are only {} to learn from.", count(rows, "row"))
            }
            None if rows > 1 && !self.all_one_row()? => {
                Some(self.curve(self.settings.repeats.unwrap_or(Repeats::Together))?)
            }
            _ => None,
        };
        let k = self.settings.k.or(curve.as_ref().map(Curve::best_k)).unwrap_or(1);
        let knn = self.settings.knn(k);
        let learned = match self.targets {
            Targets::Classes(labels) => Learned::Voters(knn.fit(self.points, labels)?),
            Targets::Values(values) => Learned::Averaged(knn.fit_values(self.points, values)?),
        };
        Ok(Trained { curve, ..Trained::new(learned, format!("k-NN with k = {k}, {}", rules(knn))) })
    }

    fn prototypes(&self, kind: Kind, labels: &Labels) -> Result<Trained> {
        let (settings, usual) = (self.settings, Lvq::default());
        let (metric, seed) = (settings.metric(), settings.seed());
        let per_class = settings.prototypes.unwrap_or(usual.per_class);
        let each = format!("up to {per_class} to a class");
        let (model, description) = match kind {
            Kind::Centroid => {
                (Centroid { metric }.fit(self.points, labels)?, "nearest centroid".into())
            }
            Kind::Prototypes => {
                let model = Prototypes { per_class, metric, seed }.fit(self.points, labels)?;
                (model, format!("nearest k-means prototype, {each}"))
            }
            _ => {
                let epochs = settings.epochs.unwrap_or(self.epochs_for(300_000, usual.epochs));
                let lvq = Lvq {
                    per_class,
                    rate: settings.rate.unwrap_or(usual.rate),
                    epochs,
                    metric,
                    seed,
                };
                let mut training = lvq.train(self.points, labels)?;
                self.watch(&mut training, epochs).for_each(drop);
                (training.model()?, format!("nearest LVQ prototype, {each}"))
            }
        };
        let description = format!("{description}, {} distance", name(&metric));
        Ok(Trained::new(Learned::Voters(model), description))
    }

    fn perceptron(&self, labels: &Labels) -> Result<Trained> {
        let usual = Perceptron::default();
        let epochs = self.settings.epochs.unwrap_or(self.epochs_for(500_000, usual.epochs));
        let perceptron = Perceptron { epochs, shuffle: Some(self.settings.seed()), ..usual };
        let mut training = perceptron.train(self.points, labels)?;
        self.watch(&mut training, epochs).try_for_each(|step| step.map(drop))?;
        let warning = (!training.settled()).then(|| {
            let epochs = count(epochs, "epoch");
            format!(
                "The perceptron had not settled after {epochs}: perhaps no line parts the classes."
            )
        });
        let learned = Learned::Weights(Weighted::Perceptron(training.model().clone()));
        Ok(Trained { warning, ..Trained::new(learned, "a perceptron".into()) })
    }

    /// A large table needs fewer passes: about `shown` rows in all.
    fn epochs_for(&self, shown: usize, most: usize) -> usize {
        shown.div_ceil(self.points.rows()).min(most)
    }

    /// Reports on training that goes a row at a time.
    fn watch<T>(&self, steps: impl Iterator<Item = T>, epochs: usize) -> impl Iterator<Item = T> {
        let all = self.points.rows() as f64 * epochs as f64;
        steps.zip(0_u64..).map(move |(step, done)| {
            if done % 1024 == 0 {
                (self.progress)("training", done as f64 / all);
            }
            step
        })
    }

    fn network(&self) -> Result<Trained> {
        let network = self.network_settings();
        let mut training = match self.targets {
            Targets::Classes(labels) => network.train(self.points, labels)?,
            Targets::Values(values) => network.train_values(self.points, values)?,
        };
        let mut losses = Vec::new();
        for epoch in &mut training {
            losses.push(epoch?.loss);
            (self.progress)("training", losses.len() as f64 / network.epochs as f64);
        }
        let layers = training.finish()?;
        let model = match self.targets {
            Targets::Classes(labels) => {
                Weighted::ClassNetwork(NetworkClassifier::new(layers, labels.names().to_vec())?)
            }
            Targets::Values(values) => {
                let scale = Scaling::Standard.fit_column(values);
                Weighted::ValueNetwork(NetworkRegressor::new(layers, scale)?)
            }
        };
        let description = format!(
            "a network with {} hidden units, after {} of {} at rate {} in batches of {}",
            list(&network.hidden),
            count(network.epochs, "epoch"),
            name(&network.optimiser),
            num(network.rate),
            network.batch
        );
        let largest = with_values!(self.points.values(), all => {
            all.iter().fold(0.0, |most, &x| Into::<f64>::into(x).abs().max(most))
        });
        let warning = (largest > 100.0).then(|| {
            let advice = "a network learns best from values near 1. Try --scale range.";
            format!("Some features are as large as {}, and {advice}", num(largest))
        });
        Ok(Trained { losses, warning, ..Trained::new(Learned::Weights(model), description) })
    }

    /// What works on most tables: a few thousand steps, and a penalty that fades as rows are added.
    fn network_settings(&self) -> Network {
        let (settings, rows, width) = (self.settings, self.points.rows(), self.points.width());
        let classes = match self.targets {
            Targets::Classes(labels) => labels.names().len(),
            Targets::Values(_) => 1,
        };
        let wide = width > 100 || classes > 30;
        let hidden = settings.hidden.clone().unwrap_or(vec![if wide { 128 } else { 64 }]);
        let batch = settings.batch.unwrap_or((rows / 100).next_power_of_two().clamp(32, 128));
        let steps_in_epoch = rows.div_ceil(batch.max(1));
        let epochs = 8000_usize.div_ceil(steps_in_epoch).clamp(3, 100);
        let optimiser = settings.optimiser.unwrap_or_default();
        let rate = match optimiser {
            Optimiser::Sgd => 0.03,
            Optimiser::Momentum => 0.005,
            Optimiser::Adam => 0.003,
        };
        let large = rows * width > 50_000 || rows * classes > 50_000;
        Network {
            hidden,
            optimiser,
            rate: settings.rate.unwrap_or(if width > 100 { rate / 3.0 } else { rate }),
            epochs: settings.epochs.unwrap_or(epochs),
            batch,
            lambda: settings.lambda.unwrap_or(1.0 / rows as f64),
            dropout: settings.dropout.unwrap_or(0.0),
            precision: if large { Precision::Single } else { Precision::Double },
            seed: settings.seed(),
            ..Network::default()
        }
    }
}

fn linear(kind: Kind, line: LinearModel) -> Trained {
    let description = match line.lambda {
        0.0 => "least squares".into(),
        lambda => format!("{kind} with lambda = {}", num(lambda)),
    };
    let warning = (!line.converged).then(|| {
        "The lasso ran out of steps, so its weights are only close to the best. Columns that \
         nearly repeat each other cause this; a larger --lambda settles sooner."
            .into()
    });
    Trained { warning, ..Trained::new(Learned::Weights(Weighted::Linear(line)), description) }
}

/// How k-NN measures and votes, as a phrase.
pub(crate) fn rules(knn: Knn) -> String {
    let mut rules = vec![format!("{} distance", name(&knn.metric))];
    rules.extend((knn.weights == Weights::Distance).then(|| "nearer rows counting more".into()));
    rules.extend((knn.ties == Ties::All).then(|| "a whole vote for every tied row".into()));
    rules.join(", ")
}
