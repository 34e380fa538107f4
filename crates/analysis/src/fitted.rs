//! A model with all that it needs to answer for new rows, and to say where it came from.

use crate::Kind;
use crate::error::Result;
use crate::figures::targets_figure;
use crate::model::{Learned, Model, Weighted};
use crate::score::Score;
use report::Report;
use report::number::count;
use serde::{Deserialize, Serialize};
use std::path::Path;
use tables::{Recipe, Task};

/// A model with its recipe. It answers the same after [`Fitted::save`] as before.
pub struct Fitted {
    pub(crate) about: About,
    pub(crate) recipe: Recipe,
    pub(crate) model: Model,
    /// Whether it was fitted in an earlier run, whose report said what was assumed.
    pub(crate) from_file: bool,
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
    pub fn new(table: &tables::Table, rows: &[usize]) -> Self {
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

/// A table's name without its folders.
pub(crate) fn file_name(table: &tables::Table) -> String {
    Path::new(table.name()).file_name().unwrap_or_default().to_string_lossy().into()
}

impl Fitted {
    /// The recipe that turns rows into this model's points.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// What the model is, what was assumed in fitting it, and what it learned.
    pub fn describe(&self, title: String) -> Result<Report> {
        let mut report = Report::new(title);
        self.introduce(report.notes(&self.about.notes));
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
            // `--plot` must have something to draw, or it would fail after all the work of fitting.
            (_, None) => {
                if let Some(model) = self.model.neighbours() {
                    report.figure(targets_figure(&self.about.target, model.targets()));
                }
            }
        }
        Ok(report)
    }

    /// Says what the model is, how it did, and what to beware of.
    pub(crate) fn introduce(&self, report: &mut Report) {
        let about = &self.about;
        let task = if self.model.classes().is_some() { Task::Classify } else { Task::Regress };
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
        report.warnings(&about.warnings);
    }
}
