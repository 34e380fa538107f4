//! Drawing rows flat: on their own two columns, or else on their two principal axes.

use crate::error::Result;
use crate::job::Prepared;
use prelude::{ColumnScale, Folds, Points, PrincipalAxes, Repeats, Targets};
use report::number::percent;
use report::{Figure, Point};
use tables::Value;

pub(crate) struct Plane {
    pub axes: Option<PrincipalAxes>,
    /// Takes a place on the plane back to the columns' own units.
    units: [ColumnScale; 2],
    labels: [String; 2],
}

impl Plane {
    pub fn new(
        Prepared { recipe, points }: &Prepared,
        targets: &Targets,
        seed: u64,
    ) -> Result<Self> {
        let (width, mut units) = (points.width(), [ColumnScale::NONE; 2]);
        if width > 2 {
            // Two axes are plain from a few million numbers.
            let rows = sample(points, targets, (2_000_000 / width).max(200), seed)?;
            let axes = PrincipalAxes::fit(&points.select(&rows), 2)?;
            let labels = [0, 1].map(|axis| {
                format!(
                    "principal axis {} ({} of the variance)",
                    axis + 1,
                    percent(axes.shares[axis])
                )
            });
            return Ok(Self { axes: Some(axes), units, labels });
        }
        let ends = recipe.restore(&[0.0; 2]).into_iter().zip(recipe.restore(&[1.0; 2]));
        for (unit, ends) in units.iter_mut().zip(ends) {
            if let (Value::Number(zero), Value::Number(one)) = ends {
                *unit = ColumnScale { centre: zero, spread: one - zero };
            }
        }
        let mut names = recipe.coordinate_names().into_iter();
        Ok(Self { axes: None, units, labels: [(); 2].map(|()| names.next().unwrap_or_default()) })
    }

    /// The points' places on the plane. A table of one column stays one column wide.
    pub fn flatten(&self, points: &Points) -> Result<Points> {
        Ok(self.axes.as_ref().map_or_else(|| Ok(points.clone()), |axes| axes.project(points))?)
    }

    /// Where a place is drawn. With one column, the second value is the `height` given.
    pub fn shown(&self, place: &[f64], height: f64) -> Point {
        [
            self.units[0].restore(place[0]),
            place.get(1).map_or(height, |&y| self.units[1].restore(y)),
        ]
    }

    /// An empty figure. `height` names the second axis if there is only one column.
    pub fn figure(&self, id: &str, title: String, height: impl Into<report::Axis>) -> Figure {
        let [x, y] = &self.labels;
        Figure::new(id, title, x, if y.is_empty() { height.into() } else { y.into() })
    }
}

/// At most `most` rows. One fold of several has its share of every class, and ignores the order of
/// the rows.
pub(crate) fn sample(
    points: &Points,
    targets: &Targets,
    most: usize,
    seed: u64,
) -> Result<Vec<usize>> {
    Ok(match points.rows().div_ceil(most) {
        1 => (0..points.rows()).collect(),
        parts => Folds::stratified(points, targets, parts, Repeats::Apart, seed)?.fold(0).test,
    })
}
