//! What every job starts from: a table, settings, and the rows turned into points.

use crate::error::{Result, refuse};
use crate::training::Training;
use crate::words::name;
use crate::{Kind, Settings};
use prelude::{Metric, Points, Scaling, Targets};
use report::Report;
use report::number::list;
use tables::{Dataset, Recipe, Table, Target, Task};

/// Is told what is being done, and the share of it that is done so far.
pub type Progress<'a> = &'a (dyn Fn(&str, f64) + Sync);

/// A table and the choices made about it.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// The table, with its columns' roles.
    pub data: &'a Dataset,
    /// The choices.
    pub settings: &'a Settings,
    /// Hears how long work is going.
    pub progress: Progress<'a>,
    /// Whether anyone will see the figures that the terminal does not show.
    pub draws: bool,
}

/// Rows as a model sees them, and the recipe that was fitted on them.
pub(crate) struct Prepared {
    pub recipe: Recipe,
    pub points: Points,
}

impl<'a> Job<'a> {
    /// A job that draws all its figures and tells no one of its progress.
    pub fn new(data: &'a Dataset, settings: &'a Settings) -> Self {
        Self { data, settings, progress: &|_, _| {}, draws: true }
    }

    pub(crate) fn table(&self) -> &'a Table {
        self.data.table()
    }

    pub(crate) fn target(&self) -> Result<&'a Target> {
        match self.data.target() {
            Some(target) => Ok(target),
            None => refuse!("{}: name the column to predict with --target.", self.table().name()),
        }
    }

    /// The target, once it is known that `kind` can predict it and reads every flag given.
    pub(crate) fn target_for(&self, kind: Kind, folds: bool) -> Result<&'a Target> {
        self.settings.check(&[kind], folds)?;
        let target = self.target()?;
        if !kind.can(target.task) {
            let (does, held, other) = match target.task {
                Task::Classify => ("numbers", "classes", Task::Regress),
                Task::Regress => ("classes", "numbers", Task::Classify),
            };
            let able = list(Kind::ALL.into_iter().filter(|kind| kind.can(target.task)));
            refuse!(
                "{kind} predicts {does}, but \"{}\" was read as {held}, for which the models are \
                 {able}. If it does hold {does}, add --task {}.",
                target.name,
                name(&other)
            );
        }
        Ok(target)
    }

    pub(crate) fn scaling(&self) -> Scaling {
        self.settings.scale.unwrap_or_else(|| self.data.default_scaling(self.settings.metric()))
    }

    /// Fits the recipe on these rows of the table, and turns them into points.
    pub(crate) fn prepare(&self, rows: &[usize]) -> Result<Prepared> {
        self.prepare_as(rows, self.scaling(), self.settings.metric())
    }

    /// The same for every row, with a target or without.
    pub(crate) fn prepare_all(&self) -> Result<Prepared> {
        let recipe = Recipe::fit_all(self.data, self.scaling(), self.settings.metric())?;
        Ok(Prepared { points: recipe.apply(self.table())?, recipe })
    }

    pub(crate) fn prepare_as(
        &self,
        rows: &[usize],
        scaling: Scaling,
        metric: Metric,
    ) -> Result<Prepared> {
        let recipe = Recipe::fit(self.data, rows, scaling, metric)?;
        Ok(Prepared { points: recipe.apply_rows(self.table(), rows)?, recipe })
    }

    pub(crate) fn training(&self, points: &'a Points, targets: &'a Targets) -> Training<'a> {
        Training { settings: self.settings, points, targets, progress: self.progress }
    }

    /// A report that opens with what was assumed.
    pub(crate) fn open(&self, title: &str) -> Report {
        let mut report = Report::new(format!("{title} {}", self.table().name()));
        report.notes(self.assumed());
        let set_aside: Vec<_> = self.data.set_aside().iter().map(|column| &column.name).collect();
        report
            .field("rows", self.data.size())
            .field("features", self.data.feature_names())
            .field("set_aside", set_aside)
            .field("scale", self.scaling());
        if let Some(target) = self.data.target() {
            report.field("target", &target.name).field("task", target.task);
        }
        report
    }

    pub(crate) fn assumed(&self) -> Vec<String> {
        let scaling = match self.scaling() {
            Scaling::Standard => "each number less its column's mean, over its deviation",
            Scaling::Range => "each column of numbers runs from 0 to 1",
            Scaling::None => "numbers count in their own units",
        };
        let scaling = format!("Scaling is {}: {scaling}.", name(&self.scaling()));
        self.data.notes().iter().cloned().chain([scaling]).collect()
    }
}
