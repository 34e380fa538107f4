//! The points to fit: a noisy wave, or two columns of the user's table.

use crate::lessons::own_table::{self, Split};
use crate::settings::{Number, Whole};
use crate::{Result, Run, Setting};
use prelude::{ColumnScale, NoisyCurve, Points, Random, Scaler, Scaling, Targets, mean};
use report::number::sig;
use report::{Axis, Grid, Point};

pub const NOISE: Setting<Number> =
    Setting::number("noise", "0.25", 0.0..=1.0, "How far the points stray from the wave");
pub const SIZE: Setting<Whole> =
    Setting::whole("size", "16", 2..=1000, "The number of training points");

/// An error below this is rounding, and counts as none.
pub const EXACT: f64 = 1e-10;

/// Points as the model sees them.
pub struct Part {
    pub x: Points,
    pub y: Vec<f64>,
}

pub struct Pairs {
    pub train: Part,
    pub test: Part,
    /// A table's columns are standardised, so that a lambda means the same in any unit.
    x: ColumnScale,
    pub y: ColumnScale,
    pub axes: [Axis; 2],
    pub notes: Vec<String>,
}

pub fn sample(run: &Run) -> Result<Pairs> {
    if let Some(table) = run.table() {
        return from_table(own_table::amounts(run, table)?);
    }
    let (mut seeds, noise) = (Random::new(run.seed()), run.get(&NOISE));
    let mut draw = |size| NoisyCurve { size, noise }.draw(seeds.seed()).map(|(x, y)| Part { x, y });
    Ok(Pairs {
        train: draw(run.get(&SIZE))?,
        test: draw(400)?,
        x: ColumnScale::NONE,
        y: ColumnScale::NONE,
        axes: [Axis::new("x").range(-1.0, 1.0), Axis::new("y").range(-2.5, 2.5)],
        notes: Vec::new(),
    })
}

fn from_table(Split { places, axes, targets, fold, mut notes }: Split) -> Result<Pairs> {
    let Targets::Values(ys) = targets else { unreachable!("amounts were asked for") };
    let xs = Vec::from_iter(places.iter().map(|place| place[0]));
    let of = |values: &[f64], rows: &[usize]| Vec::from_iter(rows.iter().map(|&row| values[row]));
    let [x, y] = [&xs, &ys].map(|values| Scaling::Standard.fit_column(&of(values, &fold.train)));
    let part = |rows: &[usize]| -> Result<Part> {
        let across = Vec::from_iter(rows.iter().map(|&row| x.apply(xs[row])));
        Ok(Part {
            x: Points::new(across, 1)?,
            y: rows.iter().map(|&row| y.apply(ys[row])).collect(),
        })
    };
    let grid = Grid::around(xs.iter().zip(&ys).map(|(&x, &y)| [x, y]), 2);
    let axes =
        [(0, grid.x), (1, grid.y)].map(|(at, [low, high])| axes[at].clone().range(low, high));
    notes.push(format!(
        "Lambda and the weights refer to standardised columns. Errors are in the units \
         of {:?}, squared.",
        axes[1].label
    ));
    Ok(Pairs { train: part(&fold.train)?, test: part(&fold.test)?, x, y, axes, notes })
}

impl Pairs {
    /// Values of x, as the model sees them.
    pub fn scale_x(&self, xs: &Points) -> Result<Points> {
        Ok(Scaler { columns: vec![self.x] }.apply(xs)?)
    }

    /// The points in their own units.
    pub fn places(&self, part: &Part) -> Vec<Point> {
        part.x
            .iter()
            .zip(&part.y)
            .map(|(x, &y)| [self.x.restore(x[0]), self.y.restore(y)])
            .collect()
    }

    /// The test error of always answering with the mean of the training points.
    pub fn guessing(&self) -> f64 {
        let guesses = vec![mean(&self.train.y); self.test.y.len()];
        prelude::mean_squared_error(&self.test.y, &guesses)
    }

    /// A mean squared error in the data's own units.
    pub fn in_units(&self, error: f64) -> f64 {
        error * self.y.spread * self.y.spread
    }

    /// The same, for a reader.
    pub fn error(&self, error: f64) -> String {
        if error < EXACT { "0".into() } else { rough(self.in_units(error)) }
    }
}

/// Three digits and no more: the later digits of a wild fit are rounding.
pub fn rough(value: f64) -> String {
    sig(format!("{value:.2e}").parse().unwrap_or(value), 3)
}
