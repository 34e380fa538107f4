//! Settings and small pieces of drawing that several lessons share.

use crate::settings::{Choice, Column};
use crate::{Result, Setting};
use prelude::{Classifier, Labels, Metric, Points, Prediction, Scaling, Ties};
use report::{Figure, Grid, Layer, Mark, Point};

/// How distance is measured.
pub const METRIC: Setting<Choice<Metric>> = Setting::choice(
    "metric",
    "euclidean",
    // All but cosine, which means little in a plane.
    Metric::NAMES.split_at(3).0,
    "How distance is measured",
);

/// What rows tied for the last place get.
pub const TIES: Setting<Choice<Ties>> = Setting::choice(
    "ties",
    "share",
    Ties::NAMES,
    "Whether points tied for the last place share it, or all get a whole vote",
);

/// How columns are scaled.
pub const SCALE: Setting<Choice<Scaling>> = Setting::choice(
    "scale",
    "standard",
    Scaling::NAMES,
    "How each column is scaled before distances are measured",
);

/// The column to predict, in the user's own table.
pub const TARGET: Setting<Column> = Setting::column("target", "With --data, the column to predict");

/// The first two columns, as places in a figure.
pub fn plane(points: &Points) -> Vec<Point> {
    points.iter().map(|row| [row[0], row[1]]).collect()
}

/// A square grid from about `low` to `high`. It is set a hair off the diagonal, so that a boundary
/// between points with whole coordinates is not sampled as a row of ties.
pub fn square(low: f64, high: f64) -> Grid {
    let hair = (high - low) / 1500.0;
    Grid::new([low, high], [low - hair, high - hair], 120)
}

/// Points drawn by class.
pub fn scatter(points: &Points, labels: &Labels) -> Layer {
    Layer::points(plane(points)).classes(labels.ids().iter().copied())
}

/// A figure of a model's answer at every node of `grid`, shaded by its shares.
pub fn map_figure(
    id: &str,
    title: impl Into<String>,
    [x, y]: [&str; 2],
    model: &dyn Classifier,
    grid: Grid,
) -> Result<Figure> {
    let (answers, classes) = (model.predict(&Points::from_rows(&grid.points())?)?, model.classes());
    let figure = Figure::new(id, title, x, y).equal().classes(classes);
    Ok(figure.layer(shaded(grid, &answers, classes.len())))
}

/// The point that is asked about. Dragging it in the lab changes `setting`.
pub fn star<K: Copy>(at: Point, setting: &Setting<K>) -> Layer {
    Layer::points([at]).mark(Mark::Query).label("query").drag(setting.name())
}

/// The answers at the nodes of `grid`, shaded by their shares.
pub fn shaded(grid: Grid, answers: &[Prediction], classes: usize) -> Layer {
    let shares = answers.iter().flat_map(|answer| (0..classes).map(|class| answer.share(class)));
    Layer::map(grid, shares.collect::<Vec<f64>>())
}

/// The share of `answers` that are not the class in `truths`.
pub fn error_rate(answers: &[Prediction], truths: &Labels) -> f64 {
    let pairs = truths.ids().iter().zip(answers).map(|(&truth, answer)| (truth, answer.class));
    pairs.collect::<prelude::Confusion>().error_rate()
}
