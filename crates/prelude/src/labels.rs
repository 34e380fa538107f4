//! What a model is asked to predict: a class or a number for each row.

use crate::error::{check_lengths, check_parts, check_values};
use crate::{Error, Points, Result};
use serde::{Deserialize, Serialize};
use std::{collections::HashMap, sync::Arc};

/// The class of each row. Classes are numbered in the sort order of their names: by value if every
/// name is a number, else as text.
///
/// ```
/// let labels = prelude::Labels::new(["pear", "apple", "pear"]);
/// assert_eq!(labels.names(), ["apple", "pear"]);
/// assert_eq!(labels.ids(), [1, 0, 1]);
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Labels {
    names: Arc<[String]>,
    ids: Arc<[usize]>,
}

#[derive(Deserialize)]
struct Unchecked {
    names: Vec<String>,
    ids: Vec<usize>,
}

impl TryFrom<Unchecked> for Labels {
    type Error = Error;

    fn try_from(saved: Unchecked) -> Result<Self> {
        Self::from_ids(saved.names, saved.ids)
    }
}

impl Labels {
    /// One label for each row: text, numbers, or anything else that prints.
    pub fn new(labels: impl IntoIterator<Item = impl ToString>) -> Self {
        let mut seen = HashMap::new();
        let ids = labels.into_iter().map(|label| {
            let next = seen.len();
            *seen.entry(label.to_string()).or_insert(next)
        });
        let ids = ids.collect();
        let mut names = vec![String::new(); seen.len()];
        seen.into_iter().for_each(|(name, id)| names[id] = name);
        Self::sorted(names, ids)
    }

    /// Labels given as positions in `names`. If `names` is not in sort order, they are renumbered.
    pub fn from_ids(names: Vec<String>, ids: Vec<usize>) -> Result<Self> {
        check_parts(ids.iter().all(|&id| id < names.len()), "a class number has no name")?;
        let labels = Self::sorted(names, ids);
        let distinct = labels.names.windows(2).all(|pair| pair[0] != pair[1]);
        check_parts(distinct, "two classes have the same name")?;
        Ok(labels)
    }

    fn sorted(names: Vec<String>, ids: Vec<usize>) -> Self {
        let numbers: Option<Vec<f64>> = names.iter().map(|name| name.parse().ok()).collect();
        let value = |id: usize| numbers.as_ref().map_or(0.0, |numbers| numbers[id]);
        let mut order: Vec<usize> = (0..names.len()).collect();
        order.sort_by(|&a, &b| value(a).total_cmp(&value(b)).then(names[a].cmp(&names[b])));
        let mut renumbered = vec![0; names.len()];
        order.iter().enumerate().for_each(|(new, &old)| renumbered[old] = new);
        Self {
            names: order.iter().map(|&old| names[old].clone()).collect(),
            ids: ids.iter().map(|&old| renumbered[old]).collect(),
        }
    }

    /// The names of the classes, in sort order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each row's class, as a position in [`names`](Self::names).
    pub fn ids(&self) -> &[usize] {
        &self.ids
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.ids.len()
    }

    /// The name of one row's class.
    pub fn name_of(&self, row: usize) -> &str {
        &self.names[self.ids[row]]
    }

    /// The labels of these rows. Every class keeps its number, even if it has no row left.
    pub fn select(&self, rows: &[usize]) -> Self {
        Self { names: self.names.clone(), ids: rows.iter().map(|&row| self.ids[row]).collect() }
    }

    /// How many rows each class has.
    pub fn counts(&self) -> Vec<usize> {
        let mut counts = vec![0; self.names.len()];
        self.ids.iter().for_each(|&id| counts[id] += 1);
        counts
    }

    /// The class with the most rows, the first if several tie: the best guess without a model.
    pub fn commonest(&self) -> usize {
        let counts = self.counts();
        (0..counts.len()).rev().max_by_key(|&id| counts[id]).unwrap_or(0)
    }

    /// The rows of each class.
    pub fn rows_by_class(&self) -> Vec<Vec<usize>> {
        let mut rows = vec![Vec::new(); self.names.len()];
        self.ids.iter().enumerate().for_each(|(row, &id)| rows[id].push(row));
        rows
    }
}

/// Classes or numbers, for the jobs that take either.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Targets {
    /// A class for each row.
    Classes(Labels),
    /// A number for each row.
    Values(Vec<f64>),
}

impl From<Labels> for Targets {
    fn from(labels: Labels) -> Self {
        Self::Classes(labels)
    }
}

impl From<Vec<f64>> for Targets {
    fn from(values: Vec<f64>) -> Self {
        Self::Values(values)
    }
}

impl Targets {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        match self {
            Self::Classes(labels) => labels.rows(),
            Self::Values(values) => values.len(),
        }
    }

    /// The targets of these rows.
    pub fn select(&self, rows: &[usize]) -> Self {
        match self {
            Self::Classes(labels) => Self::Classes(labels.select(rows)),
            Self::Values(values) => Self::Values(rows.iter().map(|&row| values[row]).collect()),
        }
    }

    pub(crate) fn check(&self, points: &Points) -> Result<()> {
        match self {
            Self::Classes(labels) => check_lengths(points.rows(), labels.rows()),
            Self::Values(values) => check_values(points, values),
        }
    }

    pub(crate) fn of(&self, row: usize) -> Target {
        match self {
            Self::Classes(labels) => Target { class: labels.ids[row], value: 0.0 },
            // Adding zero turns -0 into 0.
            Self::Values(values) => Target { class: 0, value: values[row] + 0.0 },
        }
    }
}

/// One row's target. The part that the task does not use is 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Target {
    pub class: usize,
    pub value: f64,
}

impl Target {
    pub fn order(self, other: Self) -> std::cmp::Ordering {
        self.class.cmp(&other.class).then(self.value.total_cmp(&other.value))
    }
}
