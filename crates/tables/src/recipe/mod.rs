//! The recipe that turns rows into points: which columns, how gaps are filled, how numbers are
//! scaled and how categories are spread over coordinates. It is learnt from training rows alone.

mod apply;
mod matching;

use crate::error::quoted;
use crate::{Dataset, Error, Options, Result, Table};
use prelude::{ColumnScale, Metric, Scaling};
use search::Threads;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// How the rows of a table become points. Its JSON is part of the model file, and is described in
/// `docs/tables.md`. It checks itself when it is deserialised.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Parts", into = "Parts")]
pub struct Recipe(Parts);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Parts {
    scaling: Scaling,
    metric: Metric,
    /// Whether the training table had a header. If not, columns are matched by position.
    header: bool,
    /// How many columns the training table had.
    columns: usize,
    /// The position of its target, if that was one of them.
    target: Option<usize>,
    features: Vec<Feature>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Feature {
    name: String,
    /// Its place in the training table, from 0.
    position: usize,
    coding: Coding,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Coding {
    /// One coordinate, `(value - centre) / spread`.
    Number {
        /// What a gap becomes. An array with no gaps has none, as its medians would be slow to find.
        fill: Option<f64>,
        centre: f64,
        spread: f64,
        /// What was written beside the numbers.
        unit: Option<String>,
    },
    /// One coordinate for each name, and one more if gaps are a category.
    Categories { names: Vec<String>, gap: bool },
}

impl Coding {
    fn width(&self) -> usize {
        match self {
            Self::Number { .. } => 1,
            Self::Categories { names, gap } => names.len() + usize::from(*gap),
        }
    }
}

/// A feature's value in the table's own terms.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// A number, in its original unit.
    Number(f64),
    /// A category.
    Category(String),
    /// The category of gaps, or none at all.
    Gap,
}

impl Recipe {
    /// Learns fills, scales and categories from these rows of the data's table.
    pub fn fit(data: &Dataset, rows: &[usize], scaling: Scaling, metric: Metric) -> Result<Self> {
        let table = data.table();
        if rows.is_empty() {
            return Err(Error::at(table.name(), "there are no rows to learn from."));
        }
        let threads = Threads::for_work(10 * rows.len() * data.features().len());
        let features = threads.map(data.features().iter().copied(), |position| Feature {
            name: table.names()[position].clone(),
            position,
            coding: match table.is_numeric(position) {
                true => fit_numbers(table, position, rows, scaling),
                false => fit_categories(table, position, rows),
            },
        });
        Ok(Self(Parts {
            scaling,
            metric,
            header: table.header().is_some(),
            columns: table.width(),
            target: data.target().and_then(|target| target.column),
            features,
        }))
    }

    /// [`Self::fit`] on every row of the table, with a target or without.
    pub fn fit_all(data: &Dataset, scaling: Scaling, metric: Metric) -> Result<Self> {
        // Nothing is learnt from an unscaled array, and a list of its rows could outweigh it.
        let is_plain = scaling == Scaling::None && data.table().points().is_some();
        let rows = if is_plain { 1 } else { data.table().rows() };
        Self::fit(data, &Vec::from_iter(0..rows), scaling, metric)
    }

    /// How numbers are scaled.
    pub fn scaling(&self) -> Scaling {
        self.0.scaling
    }

    /// The metric under which two categories are 1 apart.
    pub fn metric(&self) -> Metric {
        self.0.metric
    }

    /// The number of coordinates in a point.
    pub fn width(&self) -> usize {
        self.0.features.iter().map(|feature| feature.coding.width()).sum()
    }

    /// The names of the columns that it reads, in order.
    pub fn names(&self) -> Vec<String> {
        self.0.features.iter().map(|feature| feature.name.clone()).collect()
    }

    /// A name for each coordinate: `length`, or `colour = red`.
    pub fn coordinate_names(&self) -> Vec<String> {
        let mut all = Vec::new();
        for Feature { name, coding, .. } in &self.0.features {
            match coding {
                Coding::Number { .. } => all.push(name.clone()),
                Coding::Categories { names, gap } => {
                    let values = names.iter().map(String::as_str).chain(gap.then_some("(gap)"));
                    all.extend(values.map(|value| format!("{name} = {value}")));
                }
            }
        }
        all
    }

    /// A point in the table's own terms, one value for each of [`Self::names`]. Where a point lies
    /// between categories, as a cluster's centre does, it gets the one with the largest share.
    /// Panics if the point has fewer than [`Self::width`] coordinates.
    pub fn restore(&self, mut point: &[f64]) -> Vec<Value> {
        let restore = |feature: &Feature| {
            let (own, rest) = point.split_at(feature.coding.width());
            point = rest;
            match feature.coding {
                Coding::Number { centre, spread, .. } => {
                    Value::Number(unscaled(ColumnScale { centre, spread }, own[0]))
                }
                Coding::Categories { ref names, .. } => {
                    let present = (0..own.len()).rev().filter(|&at| own[at] > 0.0);
                    let largest = present.max_by(|&a, &b| own[a].total_cmp(&own[b]));
                    largest
                        .and_then(|at| names.get(at))
                        .cloned()
                        .map_or(Value::Gap, Value::Category)
                }
            }
        };
        self.0.features.iter().map(restore).collect()
    }

    /// These options, made ready for a file of new rows: its header is the row with our names.
    pub fn reading(&self, options: Options) -> Options {
        Options { known_names: if self.0.header { self.names() } else { Vec::new() }, ..options }
    }

    /// Two categories differ in two coordinates, by this much in each, and so are 1 apart.
    fn height(&self) -> f64 {
        match self.0.metric {
            Metric::Euclidean | Metric::Cosine => std::f64::consts::FRAC_1_SQRT_2,
            Metric::Manhattan => 0.5,
            Metric::Chebyshev => 1.0,
        }
    }
}

/// Undoes scaling, and the rounding that came with it: 39.1 comes back as 39.1.
fn unscaled(scale: ColumnScale, scaled: f64) -> f64 {
    let value = scale.restore(scaled);
    let size = value.abs().max(scale.centre.abs());
    if scale == ColumnScale::NONE || !(1e-200..1e13).contains(&size) {
        return value;
    }
    let places = (13.0 - size.log10().floor()) as usize;
    let rounded: f64 = format!("{value:.places$}").parse().unwrap_or(value);
    if (rounded - value).abs() <= 4.0 * f64::EPSILON * size { rounded + 0.0 } else { value }
}

fn fit_numbers(table: &Table, column: usize, rows: &[usize], scaling: Scaling) -> Coding {
    let needs_fill = table.points().is_none();
    let (mut fill, mut scale) = (None, ColumnScale::NONE);
    if needs_fill || scaling != Scaling::None {
        let all = table.values(column);
        let mut values = Vec::with_capacity(rows.len());
        values.extend(rows.iter().map(|&row| all[row]).filter(|value| !value.is_nan()));
        fill = needs_fill.then(|| median(&mut values));
        values.resize(rows.len(), fill.unwrap_or(0.0));
        scale = scaling.fit_column(&values);
    }
    let unit = table.grid().and_then(|grid| grid.unit(column)).map(String::from);
    Coding::Number { fill, centre: scale.centre, spread: scale.spread, unit }
}

/// The median, or zero if there are no values.
fn median(values: &mut [f64]) -> f64 {
    let count = values.len();
    if count == 0 {
        return 0.0;
    }
    let (below, &mut upper, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 {
        upper
    } else {
        below.iter().copied().fold(f64::MIN, f64::max).midpoint(upper)
    }
}

fn fit_categories(table: &Table, column: usize, rows: &[usize]) -> Coding {
    let categories = table.categories(column);
    let mut present = vec![false; categories.names.len() + 1];
    rows.iter().for_each(|&row| present[categories.codes[row] as usize] = true);
    // Were `hId` left out of a fold, its rows would pass for `hid`.
    categories.apart.iter().for_each(|&code| present[code] = true);
    let names = categories.names.iter().zip(&present).filter(|(_, present)| **present);
    let names = names.map(|(name, _)| name.clone()).collect();
    Coding::Categories { names, gap: present[categories.names.len()] }
}

impl From<Recipe> for Parts {
    fn from(recipe: Recipe) -> Self {
        recipe.0
    }
}

impl TryFrom<Parts> for Recipe {
    type Error = String;

    fn try_from(parts: Parts) -> std::result::Result<Self, String> {
        if parts.features.is_empty() || parts.target.is_some_and(|at| at >= parts.columns) {
            return Err("the recipe has no features, or a target past its last column".into());
        }
        let (mut names, mut positions) = (HashSet::new(), HashSet::<_>::from_iter(parts.target));
        for Feature { name, position, coding } in &parts.features {
            let sound = match coding {
                Coding::Number { fill, centre, spread, .. } => {
                    let finite =
                        [fill.unwrap_or(0.0), *centre, *spread].iter().all(|it| it.is_finite());
                    finite && *spread > 0.0
                }
                Coding::Categories { names, .. } => {
                    coding.width() > 0 && names.windows(2).all(|pair| pair[0] < pair[1])
                }
            };
            let problem = if !sound {
                "a spread that is not positive, or categories that are not in order"
            } else if !names.insert(name) || !positions.insert(*position) {
                "the name or position of another"
            } else if *position >= parts.columns {
                "a position past the last column"
            } else {
                continue;
            };
            return Err(format!("the recipe's feature {} has {problem}", quoted(name)));
        }
        Ok(Self(parts))
    }
}
