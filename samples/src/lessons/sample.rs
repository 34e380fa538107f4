//! Labelled points in a plane: some to train on, others to test on, and the frame that shows them.

use super::common::{plane, shaded};
use crate::settings::{Choice, Number, Whole};
use crate::{Result, Run, Setting};
use prelude::{Classifier, DataSet, Labels, Points, Prediction, Random, Scaler, Scaling, Shape};
use report::{Axis, Figure, Grid, Layer, Point};
use std::ops::RangeInclusive;

pub const DATA: Setting<Choice<Shape>> = Setting::choice(
    "data",
    "moons",
    &[
        ("blobs", Shape::Blobs),
        ("moons", Shape::Moons),
        ("spirals", Shape::Spirals),
        ("islands", Shape::Islands),
        ("xor", Shape::Xor),
    ],
    "How the points are arranged",
);
pub const CLASSES: Setting<Whole> = Setting::whole("classes", "2", 2..=8, "The number of classes");
pub const OVERLAP: Setting<Number> =
    Setting::number("overlap", "0.2", 0.0..=1.0, "How far points stray from their own class");
pub const NOISE: Setting<Number> =
    Setting::number("noise", "0.1", 0.0..=0.5, "The share of points that get a wrong label");

/// Where a point may be put by hand. A table's columns can be in any unit.
pub const ANYWHERE: RangeInclusive<f64> = -1e15..=1e15;

/// A map has about this many nodes along each side.
const SIDE: usize = 72;

#[derive(Clone)]
pub struct Sample {
    pub train: Labelled,
    pub test: Labelled,
    pub frame: Frame,
    /// What was assumed about the user's table.
    pub notes: Vec<String>,
}

impl Sample {
    /// Draws `set`, and `tests` fresh points of the same kind.
    pub fn draw(set: DataSet, tests: usize, seed: u64) -> Result<Self> {
        let mut seeds = Random::new(seed);
        let train = Labelled::draw(set, seeds.seed())?;
        let test = Labelled::draw(DataSet { size: tests, ..set }, seeds.seed())?;
        let frame = Frame::of(set.shape, &train.points);
        Ok(Self { train, test, frame, notes: Vec::new() })
    }

    /// With a finer grid, for a map of hard borders, which have no shading to smooth them.
    pub fn finer(mut self) -> Self {
        self.frame.grid.columns *= 2;
        self.frame.grid.rows *= 2;
        self
    }

    /// A figure of the plane, with a legend of the classes.
    pub fn figure(&self, id: &str, title: impl Into<String>) -> Figure {
        self.frame.figure(id, title).classes(self.train.labels.names())
    }

    /// The training points, drawn by class.
    pub fn dots(&self) -> Layer {
        let places = self.frame.places(&self.train.points);
        Layer::points(places).classes(self.train.labels.ids().iter().copied())
    }

    /// A model's map, with the training points on it.
    pub fn map(
        &self,
        id: &str,
        title: impl Into<String>,
        model: &dyn Classifier,
    ) -> Result<Figure> {
        let answers = model.predict(&self.frame.nodes()?)?;
        Ok(self.figure(id, title).layer(self.shade(&answers)).layer(self.dots()))
    }

    /// The answers at the frame's nodes, shaded by their shares.
    pub fn shade(&self, answers: &[Prediction]) -> Layer {
        shaded(self.frame.grid, answers, self.train.labels.names().len())
    }
}

/// Points as a model sees them, which is scaled, and their classes.
#[derive(Clone)]
pub struct Labelled {
    pub points: Points,
    pub labels: Labels,
}

impl Labelled {
    pub fn draw(set: DataSet, seed: u64) -> Result<Self> {
        let (points, labels) = set.draw(seed)?;
        Ok(Self { points, labels })
    }

    pub fn rows(&self) -> usize {
        self.points.rows()
    }

    pub fn select(&self, rows: &[usize]) -> Self {
        Self { points: self.points.select(rows), labels: self.labels.select(rows) }
    }

    /// The share of these points that `model` gets wrong.
    pub fn error(&self, model: &dyn Classifier) -> Result<f64> {
        Ok(super::common::error_rate(&model.predict(&self.points)?, &self.labels))
    }
}

/// What a figure shows of the plane, and the way between its units and a model's.
#[derive(Clone)]
pub struct Frame {
    pub axes: [Axis; 2],
    pub grid: Grid,
    pub scaler: Scaler,
}

impl Frame {
    /// It follows the shape alone, so that the picture holds still while other settings move.
    fn of(shape: Shape, points: &Points) -> Self {
        let grid = match shape {
            Shape::Moons => {
                Grid { x: [-1.4, 1.4], y: [-1.05, 1.05], columns: SIDE, rows: SIDE * 3 / 4 }
            }
            _ => Grid::new([-1.3, 1.3], [-1.3, 1.3], SIDE),
        };
        Self { axes: ["x".into(), "y".into()], grid, scaler: Scaling::None.fit(points) }
    }

    /// A frame around `places`, whose columns a model sees through `scaler`.
    pub fn around(places: &Points, axes: [Axis; 2], scaler: Scaler) -> Self {
        Self { axes, grid: Grid::around(plane(places), SIDE), scaler }
    }

    pub fn figure(&self, id: &str, title: impl Into<String>) -> Figure {
        let ([x, y], Grid { x: across, y: up, .. }) = (self.axes.clone(), self.grid);
        let figure = Figure::new(id, title, x.range(across[0], across[1]), y.range(up[0], up[1]));
        let one_unit = self.scaler.columns[0].spread == self.scaler.columns[1].spread;
        if one_unit { figure.equal() } else { figure }
    }

    pub fn middle(&self) -> Point {
        [self.grid.x, self.grid.y].map(|[low, high]| low.midpoint(high))
    }

    /// Places in the figure, as a model sees them.
    pub fn points(&self, places: &[Point]) -> Result<Points> {
        Ok(self.scaler.apply(&Points::from_rows(places)?)?)
    }

    /// The nodes of the map, as a model sees them.
    pub fn nodes(&self) -> Result<Points> {
        self.points(&self.grid.points())
    }

    /// A model's points, as places in the figure.
    pub fn places(&self, points: &Points) -> Vec<Point> {
        let place = |point: Point| [0, 1].map(|at| self.scaler.columns[at].restore(point[at]));
        plane(points).into_iter().map(place).collect()
    }
}

/// The data set that the shared settings describe.
pub fn data_set(run: &Run, size: usize) -> DataSet {
    DataSet {
        shape: run.get(&DATA),
        classes: run.get(&CLASSES),
        size,
        overlap: run.get(&OVERLAP),
        label_noise: run.get(&NOISE),
    }
}
