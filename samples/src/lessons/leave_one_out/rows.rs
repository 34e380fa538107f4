//! The rows to leave out: the classic exercise, or the user's table.

use super::{MOST_K, SCALE, TARGET};
use crate::{Result, Run};
use anyhow::bail;
use prelude::{Curve, Knn, Labels, Metric, Points, Repeats, Targets, Ties};
use report::number::point;
use tables::{Choices, Dataset, Recipe, Table};

const NEG: [[u8; 2]; 7] = [[1, 5], [2, 6], [3, 7], [4, 8], [5, 9], [7, 2], [8, 3]];
const POS: [[u8; 2]; 7] = [[2, 7], [3, 8], [5, 1], [6, 2], [7, 3], [8, 4], [9, 5]];

pub struct Rows {
    pub points: Points,
    pub labels: Labels,
    pub columns: Vec<String>,
    /// What was assumed about the table.
    pub notes: Vec<String>,
    /// Each row's line in its file, if there is one.
    lines: Option<Vec<usize>>,
    repeats: Repeats,
}

pub fn sample(run: &Run) -> Result<Rows> {
    match run.table() {
        Some(table) => from_table(run, table),
        None => Ok(Rows {
            points: Points::from_rows(&[NEG, POS].concat())?,
            labels: Labels::new([["neg"; 7], ["pos"; 7]].concat()),
            columns: vec!["x".into(), "y".into()],
            notes: vec![],
            lines: None,
            repeats: Repeats::Apart,
        }),
    }
}

fn from_table(run: &Run, table: &Table) -> Result<Rows> {
    let choices = Choices { target: run.get(&TARGET), ..Choices::default() };
    let data = Dataset::new(table.clone(), &choices)?;
    let Some(Targets::Classes(labels)) = data.target().map(|target| &target.values) else {
        bail!("this lesson needs a --target of classes. For numbers, use `nearest tune`");
    };
    let scaling = run.get(&SCALE);
    let recipe = Recipe::fit(&data, data.rows(), scaling, Metric::Euclidean)?;
    let points = recipe.apply_rows(table, data.rows())?;
    let repeats = Repeats::suited_to(&points, &labels.clone().into())?;

    let mut notes = data.notes().to_vec();
    let scale = SCALE.name_of(scaling);
    let hint = run.given(&SCALE).map_or(" A textbook exercise usually means --scale none.", |_| "");
    notes.push(format!("Scaling: {scale}.{hint}"));
    let mut columns = recipe.coordinate_names();
    if scaling != prelude::Scaling::None {
        columns.iter_mut().for_each(|name| name.push_str(", scaled"));
    }
    let lines = Some(data.rows().iter().map(|&row| table.line(row)).collect());
    Ok(Rows { points, labels: labels.clone(), columns, notes, lines, repeats })
}

impl Rows {
    /// How a reader would find this row.
    pub fn name(&self, row: usize) -> String {
        match &self.lines {
            Some(lines) => format!("line {}", lines[row]),
            None => point(&self.points.row(row)),
        }
    }

    /// The rows that are left when one is hidden. Its copies may go too, or they would answer for it.
    pub fn without(&self, hidden: usize) -> Vec<usize> {
        let whole = |row| (self.points.row(row), self.labels.ids()[row]);
        let copy = |row| self.repeats == Repeats::Together && whole(row) == whole(hidden);
        (0..self.points.rows()).filter(|&row| row != hidden && !copy(row)).collect()
    }

    /// The number of folds that go wrong, at every k.
    pub fn curve(&self, ties: Ties) -> Result<Curve> {
        let (knn, targets) = (Knn { ties, ..Knn::default() }, self.labels.clone().into());
        Ok(knn.leave_one_out(&self.points, &targets, MOST_K, self.repeats)?)
    }
}
