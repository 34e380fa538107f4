//! Giving each column a role: the target, a feature, or set aside with a reason.

mod aside;
mod notes;
mod plain;
mod target;

pub use target::{Target, Task};

use crate::error::{listed, quoted};
use crate::{Error, Result, Table};
use prelude::{Metric, Scaling, Targets};
use std::sync::OnceLock;

/// What the user has chosen. Columns go by name, in any letter case, or by number from 1.
#[derive(Debug, Clone, Default)]
pub struct Choices {
    /// The column to predict (`--target`).
    pub target: Option<String>,
    /// A table that holds the targets instead (`--labels`): in its one column, or in `target`.
    pub labels: Option<Table>,
    /// The features, in order (`--use`). With none, all columns but those set aside.
    pub features: Vec<String>,
    /// Columns to leave out (`--drop`).
    pub drop: Vec<String>,
    /// Whether the target is a class or an amount (`--task`).
    pub task: Option<Task>,
    /// Whether the job needs a target.
    pub need: Need,
}

/// Whether a job needs a target. One that the user names is always kept out of the features.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Need {
    /// Learning does: if the target is not plain, that is an error which lists the candidates.
    #[default]
    Target,
    /// Describing a table takes the target if it is plain, and otherwise does without.
    TargetIfPlain,
    /// Searching and clustering do not. A plain column of labels is still kept out of the
    /// distances, but the `y` of a table of `x` and `y` is a feature.
    NoTarget,
}

/// A column that is no feature, and why.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SetAside {
    /// Its place in the table, from 0.
    pub column: usize,
    /// Its name.
    pub name: String,
    /// A phrase such as `row numbers`.
    pub reason: String,
}

/// A table whose columns have their roles. No role depends on the order of the rows.
#[derive(Debug, Clone)]
pub struct Dataset {
    table: Table,
    features: Vec<usize>,
    set_aside: Vec<SetAside>,
    target: Option<Target>,
    /// With no target it is every row, and is listed only if someone asks.
    rows: OnceLock<Vec<usize>>,
    notes: Vec<String>,
}

impl Dataset {
    /// Follows the user's choices, and settles the rest from the columns' names and values.
    pub fn new(table: Table, choices: &Choices) -> Result<Self> {
        let (used, dropped) =
            (columns(&table, &choices.features)?, columns(&table, &choices.drop)?);
        let mut notes = table.notes().to_vec();
        let mut open = vec![true; table.width()];
        dropped.iter().for_each(|&column| open[column] = false);
        let (rows, target) = match target::choose(&table, choices, &used, &open, &mut notes)? {
            Some((rows, target)) => (OnceLock::from(rows), Some(target)),
            None => (OnceLock::new(), None),
        };
        if let Some(column) = target.as_ref().and_then(|target| target.column) {
            open[column] = false;
            if used.contains(&column) {
                let name = quoted(&table.names()[column]);
                let problem = format!("{name} is the target, so it cannot be a feature too.");
                return Err(Error::at(table.name(), problem + " Take it out of --use."));
            }
        }

        let (mut features, mut set_aside) = (used, Vec::new());
        if features.is_empty() {
            features.extend((0..table.width()).filter(|&column| open[column]));
            set_aside = aside::take(&table, &mut features);
        }
        features.retain(|&column| open[column]);
        let reasons =
            listed(set_aside.iter().map(|it| format!("{} ({})", quoted(&it.name), it.reason)));
        if features.is_empty() {
            let advice = match &*reasons {
                "" => ". Check --use, --drop and --separator.".into(),
                _ => format!(" after setting aside {reasons}. Name the features with --use."),
            };
            return Err(Error::at(
                table.name(),
                format!("no column is left to be a feature{advice}"),
            ));
        }
        if !set_aside.is_empty() {
            notes.push(format!("Set aside, unless named with --use: {reasons}."));
        }
        table.expect_categories(features.iter().copied().filter(|&it| !table.is_numeric(it)));
        let is_amounts = |&column: &usize| {
            table.is_numeric(column)
                || aside::words_among_amounts(&table, column)
                    .is_some_and(|it| it.len() <= aside::FEW_WORDS)
        };
        for column in features.iter().copied().filter(is_amounts) {
            table.check_numbers(column, ", or leave the column out with --drop")?;
        }
        notes.extend(notes::features(&table, &features, rows.get().map(Vec::as_slice)));
        Ok(Self { table, features, set_aside, target, rows, notes })
    }

    /// The table, with all its rows and columns.
    pub fn table(&self) -> &Table {
        &self.table
    }

    /// The columns that are features.
    pub fn features(&self) -> &[usize] {
        &self.features
    }

    /// The names of the features.
    pub fn feature_names(&self) -> Vec<String> {
        self.features.iter().map(|&column| self.table.names()[column].clone()).collect()
    }

    /// The columns that were set aside unasked.
    pub fn set_aside(&self) -> &[SetAside] {
        &self.set_aside
    }

    /// The target, with one value for each of [`Self::rows`].
    pub fn target(&self) -> Option<&Target> {
        self.target.as_ref()
    }

    /// The table's rows that have a target, or all of them if there is no target.
    pub fn rows(&self) -> &[usize] {
        self.rows.get_or_init(|| (0..self.table.rows()).collect())
    }

    /// How many [`Self::rows`] there are.
    pub fn size(&self) -> usize {
        self.rows.get().map_or(self.table.rows(), Vec::len)
    }

    /// All that was assumed, from the header to the gaps, in sentences.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// A table's columns have units of their own and need scaling. An array's share one, and the
    /// cosine of an angle would change if the origin moved.
    pub fn default_scaling(&self, metric: Metric) -> Scaling {
        let as_they_are = self.table.is_array() || metric == Metric::Cosine;
        if as_they_are { Scaling::None } else { Scaling::Standard }
    }

    /// The rows of a test table that have a target, and their targets, which come from `labels`
    /// if it is given. Classes take the spelling that they have here, and the names include all
    /// of this table's classes; a class that is new can shift their numbers, so compare by name.
    pub fn targets_in(
        &self,
        test: &Table,
        labels: Option<&Table>,
    ) -> Result<(Vec<usize>, Targets)> {
        match &self.target {
            Some(target) => target.read_from(&self.table, test, labels),
            None => Err(Error::at(self.table.name(), "it has no target. Name one with --target.")),
        }
    }
}

/// The columns with these names, each once.
fn columns(table: &Table, names: &[String]) -> Result<Vec<usize>> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let (find, mut seen) = (table.finder(), vec![false; table.width()]);
    let mut columns = names.iter().map(|name| find(name)).collect::<Result<Vec<_>>>()?;
    columns.retain(|&column| !std::mem::replace(&mut seen[column], true));
    Ok(columns)
}
