//! A model with all that it needs to answer for new rows, and to say where it came from.

use crate::Kind;
use crate::error::Result;
use crate::job::Job;
use crate::model::{Learned, Model, Weighted};
use crate::score::Score;
use crate::scored::Scored;
use crate::training::{Trained, Training};
use prelude::{Points, Repeats};
use report::number::count;
use report::{Axis, Figure, Layer, Report};
use serde::{Deserialize, Serialize};
use std::path::Path;
use tables::Recipe;

/// k-NN with a given k has no work to do, so a trial is run only if it takes a moment: at most
/// this many multiplications in a plain search.
const QUICK_TRIAL: f64 = 2e9;

/// A model with its recipe. It answers the same after [`Fitted::save`] as before.
pub struct Fitted {
    pub(crate) about: About,
    pub(crate) recipe: Recipe,
    pub(crate) model: Model,
}

/// What a model tells its user. No answer depends on any of it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct About {
    pub kind: Kind,
    pub description: String,
    pub target: String,
    /// The training file's name, without its folders.
    pub source: String,
    pub rows: usize,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub trial: Option<Trial>,
    /// Where k-NN's rows were in the training file.
    pub places: Option<Places>,
}

/// The error that came to light in fitting, and how it was measured.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Trial {
    pub how: String,
    pub score: Score,
}

/// The place of each training row in its file.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Places {
    /// `line`, or `row` for an array.
    pub unit: String,
    /// A row and its place, wherever a run of consecutive places starts.
    runs: Vec<(usize, usize)>,
}

impl Places {
    fn new(table: &tables::Table, rows: &[usize]) -> Self {
        let mut runs: Vec<(usize, usize)> = Vec::new();
        for (row, line) in rows.iter().map(|&row| table.line(row)).enumerate() {
            if runs.last().is_none_or(|&(first, start)| start + (row - first) != line) {
                runs.push((row, line));
            }
        }
        Self { unit: unit(table).into(), runs }
    }

    pub fn of(&self, row: usize) -> usize {
        let run = self.runs.partition_point(|run| run.0 <= row).checked_sub(1);
        run.map_or(0, |run| self.runs[run].1.saturating_add(row.saturating_sub(self.runs[run].0)))
    }
}

/// What [`tables::Table::line`] counts.
pub(crate) fn unit(table: &tables::Table) -> &'static str {
    if table.is_array() { "row" } else { "line" }
}

impl Job<'_> {
    /// Fits the model on every row that has a target, and reports on it.
    pub fn fit(&self) -> Result<(Fitted, Report)> {
        let (kind, rows) = (self.settings.kind(), self.data.rows());
        let target = self.target_for(kind, false)?;
        let prepared = self.prepare(rows)?;
        let repeated = self.repeated(&prepared.points)?;
        let settings = &self.settled(repeated);
        let (points, progress) = (&prepared.points, self.progress);
        let among = |error: crate::Error| error.among(self.table(), rows);
        let trained = Training { settings, points, targets: &target.values, progress }
            .run(kind)
            .map_err(among)?;
        let trial = self.trial(&trained, points, repeated.rule).map_err(among)?;

        let mut notes = self.assumed();
        let held_out = kind == Kind::Knn && trial.is_some();
        notes.extend(if held_out { repeated.rule_sentence() } else { repeated.sentence() });
        let warnings = [self.giveaway()?, trained.warning.clone()];
        let chosen = match trained.chosen(settings) {
            Some(("k", _)) => "; leave-one-out chose k",
            Some(_) => "; cross-validation chose lambda",
            None => "",
        };
        let file = Path::new(self.table().name()).file_name().unwrap_or_default();
        let about = About {
            kind,
            description: format!("{}{chosen}", trained.description),
            target: target.name.clone(),
            source: file.to_string_lossy().into(),
            rows: rows.len(),
            notes,
            warnings: warnings.into_iter().flatten().collect(),
            trial: trial.filter(|trial| (trial.score.loss + trial.score.guess_loss).is_finite()),
            places: (kind == Kind::Knn).then(|| Places::new(self.table(), rows)),
        };
        let figure = training_figure(&trained, &about);
        let fitted = Fitted { about, recipe: prepared.recipe, model: trained.model };
        let mut report = fitted.describe(format!("Fitting {}", self.table().name()))?;
        report.fields.extend(self.open("").fields);
        figure.map(|figure| report.figure(figure));
        Ok((fitted, report))
    }

    /// The error that can be had for little more than the cost of fitting.
    pub(crate) fn trial(
        &self,
        trained: &Trained,
        points: &Points,
        repeats: Repeats,
    ) -> Result<Option<Trial>> {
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
        return Some(crate::jobs::tune::curve_figure(curve, &trial.score));
    }
    let losses = trained.losses.iter().zip(1..).map(|(&loss, epoch)| [f64::from(epoch), loss]);
    let figure = Figure::new("loss", "Training loss", "epoch", Axis::log("loss"));
    (!trained.losses.is_empty()).then(|| figure.layer(Layer::line(losses)))
}

impl Fitted {
    /// The recipe that turns rows into this model's points.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// What the model is, what was assumed in fitting it, and what it learned.
    pub fn describe(&self, title: String) -> Result<Report> {
        let mut report = self.open(title);
        let kept = self.model.numbers_kept();
        let trial = self.about.trial.as_ref();
        report.field("numbers_kept", kept).text(format!(
            "It keeps {}. {}For the error to expect on new rows, run `nearest evaluate`.",
            count(kept, "number"),
            if trial.is_some() { "An error found while fitting can flatter it. " } else { "" }
        ));
        match (&self.model.learned, trial) {
            (Learned::Weights(Weighted::Linear(line)), _) => {
                self.show_weights(&mut report, line)?
            }
            (_, Some(Trial { how, score })) => _ = report.figure(score.figure(how)),
            _ => {}
        }
        Ok(report)
    }

    pub(crate) fn open(&self, title: String) -> Report {
        self.open_marking(title, "")
    }

    /// `mark` goes before each note on the training table, to tell it from a note on another.
    pub(crate) fn open_marking(&self, title: String, mark: &str) -> Report {
        let (about, mut report) = (&self.about, Report::new(title));
        about.notes.iter().for_each(|note| _ = report.note(format!("{mark}{note}")));
        let task = if self.model.classes().is_some() { "classify" } else { "regress" };
        report
            .text(format!(
                "The model is {}. It learned \"{}\" from {} of {}.",
                about.description,
                about.target,
                count(about.rows, "row"),
                about.source
            ))
            .field("model", about.kind)
            .field("target", &about.target)
            .field("task", task)
            .field("rows", about.rows)
            .field("features", self.recipe.names());
        if let Some(model) = self.model.neighbours().filter(|_| about.kind == Kind::Knn) {
            report.field("k", model.settings().k);
        }
        if let Some(Trial { how, score }) = &about.trial {
            let mut fields = Report::default();
            score.add_fields(fields.field("how", how));
            score.show(report.field("trial", fields.fields), how);
        }
        about.warnings.iter().for_each(|warning| _ = report.warning(warning));
        report
    }
}
