//! Fitting one model on every row, with the error that comes to light on the way.

use crate::Kind;
use crate::error::{Error, Result};
use crate::figures::curve_figure;
use crate::fitted::{About, Fitted, Places, Trial, file_name};
use crate::job::{Job, Prepared};
use crate::score::Score;
use crate::scored::Scored;
use crate::training::Trained;
use prelude::{Points, Repeats};
use report::{Axis, Figure, Layer, Report};

/// k-NN with a given k has no work to do, so a trial is run only if it takes a moment: at most
/// this many multiplications in a plain search.
const QUICK_TRIAL: f64 = 2e9;

impl Job<'_> {
    /// Fits the model on every row that has a target, and reports on it.
    pub fn fit(&self) -> Result<(Fitted, Report)> {
        self.target_for(self.settings.kind(), false)?;
        let prepared = self.prepare(self.data.rows())?;
        let (trained, mut about) = self.train_on(&prepared, &prepared.points)?;
        about.notes.splice(..0, self.assumed());
        let figure = training_figure(&trained, &about);
        let fitted =
            Fitted { about, recipe: prepared.recipe, model: trained.model, from_file: false };
        let mut report = fitted.describe(format!("Fitting {}", self.table().name()))?;
        report.fields.extend(self.open("").fields);
        figure.map(|figure| report.figure(figure));
        Ok((fitted, report))
    }

    /// The model, and all there is to say of its training. It learns from `points`, which are the
    /// `prepared` rows or a flat view of them.
    pub(super) fn train_on(
        &self,
        prepared: &Prepared,
        points: &Points,
    ) -> Result<(Trained, About)> {
        let (kind, rows, target) = (self.settings.kind(), self.data.rows(), self.target()?);
        let repeated = self.repeated(&prepared.points)?;
        let job = Job { settings: &self.settled(repeated), ..*self };
        let among = |error: Error| error.among(self.table(), rows);
        let trained = job.training(points, &target.values).run(kind).map_err(among)?;
        let trial = self.trial(&trained, points, repeated.rule).map_err(among)?;

        let held_out = kind == Kind::Knn && trial.is_some();
        let repeats = if held_out { repeated.rule_sentence() } else { repeated.sentence() };
        let chosen = trained.chosen(self.settings);
        let chosen = chosen.map(|it| format!("; {} chose {}", it.by().to_lowercase(), it.name()));
        let about = About {
            kind,
            description: trained.description.clone() + &chosen.unwrap_or_default(),
            target: target.name.clone(),
            source: file_name(self.table()),
            rows: rows.len(),
            notes: Vec::from_iter(repeats),
            warnings: self.giveaway()?.into_iter().chain(trained.warning.clone()).collect(),
            trial: trial.filter(|trial| (trial.score.loss + trial.score.guess_loss).is_finite()),
            places: (kind == Kind::Knn).then(|| Places::new(self.table(), rows)),
        };
        Ok((trained, about))
    }

    /// The error that can be had for little more than the cost of fitting.
    fn trial(&self, trained: &Trained, points: &Points, repeats: Repeats) -> Result<Option<Trial>> {
        let targets = &self.target()?.values;
        let trial = |how: &str, score| Some(Trial { how: how.into(), score });
        let scored = |verdicts| Scored::new(targets, targets, verdicts).map(|scored| scored.score);
        if let Some(curve) = &trained.curve {
            return Ok(trial("by leave-one-out", Score::on_curve(curve, curve.best_k(), targets)));
        } else if self.settings.kind() != Kind::Knn {
            return Ok(trial(
                "on the training rows",
                scored(trained.model.verdicts(points, self.table(), self.data.rows())?)?,
            ));
        }
        let cost = points.rows() as f64 * points.rows() as f64 * points.width() as f64;
        // With k as large as the rows, none can be left out, and there is simply no trial.
        match (cost <= QUICK_TRIAL).then(|| trained.model.held_out(repeats).ok()).flatten() {
            Some(verdicts) => Ok(trial("by leave-one-out", scored(verdicts)?)),
            None => Ok(None),
        }
    }
}

fn training_figure(trained: &Trained, about: &About) -> Option<Figure> {
    if let Some((curve, trial)) = trained.curve.as_ref().zip(about.trial.as_ref()) {
        return Some(curve_figure(curve, &trial.score));
    }
    let losses = trained.losses.iter().zip(1..).map(|(&loss, epoch)| [f64::from(epoch), loss]);
    let figure = Figure::new("loss", "Training loss", "epoch", Axis::log("loss"));
    (!trained.losses.is_empty()).then(|| figure.layer(Layer::line(losses)))
}
