//! Changes made by hand to a lesson's training points.

use super::{Kind, Number, Place, Range, Setting, kinds::list};
use anyhow::{Result, ensure};
use std::ops::RangeInclusive;

/// One change. Rows count from 0, in the list as the edits before this one have left it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Edit {
    /// `add:X,Y,CLASS` puts a point at the end of the list.
    Add([f64; 2], usize),
    /// `move:ROW,X,Y`
    Move(usize, [f64; 2]),
    /// `label:ROW,CLASS`
    Label(usize, usize),
    /// `remove:ROW`
    Remove(usize),
}

impl Edit {
    /// Makes the change to `points` and their `labels`, which are below `classes`.
    pub fn apply(
        self,
        points: &mut Vec<[f64; 2]>,
        labels: &mut Vec<usize>,
        classes: usize,
    ) -> Result<()> {
        if let Self::Move(row, _) | Self::Label(row, _) | Self::Remove(row) = self {
            let rows = points.len();
            ensure!(row < rows, "an edit names row {row}, but there are {rows}, counted from 0");
        }
        if let Self::Add(_, class) | Self::Label(_, class) = self {
            ensure!(
                class < classes,
                "an edit names class {class}, but there are {classes}, counted from 0"
            );
        }
        match self {
            Self::Add(at, class) => {
                points.push(at);
                labels.push(class);
            }
            Self::Move(row, to) => points[row] = to,
            Self::Label(row, class) => labels[row] = class,
            Self::Remove(row) => {
                points.remove(row);
                labels.remove(row);
            }
        }
        Ok(())
    }
}

/// A list of [`Edit`]s, applied in order.
#[derive(Debug, Clone, Copy)]
pub struct Edits {
    point: Place,
    most: usize,
}

impl Setting<Edits> {
    /// Declares a list of up to `most` edits, empty by default.
    pub const fn edits(
        name: &'static str,
        most: usize,
        range: RangeInclusive<f64>,
        help: &'static str,
    ) -> Self {
        Self::new(name, "", help, Edits { point: Place(Number::within(range)), most })
    }
}

impl Edits {
    fn one(&self, text: &str) -> Option<Edit> {
        let whole = |text: &str| text.trim().parse().ok();
        let (verb, rest) = text.trim().split_once(':')?;
        Some(match verb {
            "add" => {
                let (at, class) = rest.rsplit_once(',')?;
                Edit::Add(self.point.parse(at)?, whole(class)?)
            }
            "move" => {
                let (row, to) = rest.split_once(',')?;
                Edit::Move(whole(row)?, self.point.parse(to)?)
            }
            "label" => {
                let (row, class) = rest.split_once(',')?;
                Edit::Label(whole(row)?, whole(class)?)
            }
            "remove" => Edit::Remove(whole(rest)?),
            _ => return None,
        })
    }
}

impl Kind for Edits {
    type Value = Vec<Edit>;

    fn parse(&self, text: &str) -> Option<Vec<Edit>> {
        list(text, ';', self.most, |item| self.one(item))
    }

    fn range(&self) -> Range {
        Range::Edits { min: self.point.0.min, max: self.point.0.max, most: self.most }
    }
}
