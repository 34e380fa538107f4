//! Drawing rows flat: on their own two columns, or else on their two principal axes.

use crate::error::Result;
use crate::job::Prepared;
use prelude::{ColumnScale, Points, PrincipalAxes};
use report::number::percent;
use report::{Figure, Point};
use tables::Value;

/// More points than this make a picture heavier and no clearer.
pub(crate) const MOST_DRAWN: usize = 3000;
/// Colours can tell this many classes apart.
pub(crate) const MOST_COLOURS: usize = 10;

pub(crate) struct Plane {
    pub axes: Option<PrincipalAxes>,
    /// Takes a place on the plane back to the columns' own units.
    units: [ColumnScale; 2],
    labels: [String; 2],
}

impl Plane {
    pub fn new(Prepared { recipe, points }: &Prepared) -> Result<Self> {
        let (width, mut units) = (points.width(), [ColumnScale::NONE; 2]);
        if width > 2 {
            // Two axes are plain from a few million numbers.
            let sample = points.select(&evenly(points.rows(), (2_000_000 / width).max(100)));
            let axes = PrincipalAxes::fit(&sample, 2)?;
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

/// At most `most` of `0..rows`, evenly spread.
pub(crate) fn evenly(rows: usize, most: usize) -> Vec<usize> {
    (0..rows.min(most)).map(|at| at * rows / rows.min(most)).collect()
}
