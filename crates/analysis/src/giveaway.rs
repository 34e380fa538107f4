//! Finding a column that gives the target away, and so makes an error look better than it is.

use crate::error::Result;
use crate::job::Job;
use crate::score::Score;

use prelude::search::with_values;
use prelude::{Knn, Labels, Points, Repeats, Targets};
use report::number::{few, whole};
use std::cell::LazyCell;
use tables::{Kind, Table};

/// Every column is tried on a few rows, and the most telling are then tried on many. These samples
/// only shortlist, with room to spare. All the rows decide, so their order does not.
const FEW_ROWS: usize = 48;
const MANY_ROWS: usize = 4000;
const MOST_SUSPECTS: usize = 8;

impl Job<'_> {
    /// A warning if one column by itself all but settles the target.
    pub(crate) fn giveaway(&self) -> Result<Option<String>> {
        let (target, features) = (self.target()?, self.data.features());
        if features.len() < 2 || target.values.rows() < 20 {
            return Ok(None);
        }
        let (common, others) = by_target(&target.values);
        // The columns that leave at most `most_left` of guessing's loss, the most telling first.
        let trial = |rows: usize, columns: &[usize], most_left: f64| -> Result<Vec<usize>> {
            if columns.is_empty() {
                return Ok(Vec::new());
            }
            // Guessing errs only on the others, so they get half the places, however rare they are.
            let others = pairs(&others, rows - common.len().min(rows / 2));
            let rows = [pairs(&common, rows - others.len()), others].concat();
            let targets = ranked(target.values.select(&rows));
            let guessing = Score::of_guessing(&targets, &targets).guess_loss;
            let rows: Vec<usize> = rows.iter().map(|&row| self.data.rows()[row]).collect();
            let mut telling = Vec::new();
            for (line, &column) in lines(self.table(), &rows, columns)?.iter().zip(columns) {
                let curve = Knn::default().leave_one_out(line, &targets, 1, Repeats::Apart)?;
                let left = curve.losses[0] / guessing;
                telling.extend((left <= most_left).then_some((left, column)));
            }
            telling.sort_by(|a, b| a.0.total_cmp(&b.0));
            Ok(telling.into_iter().map(|(_, column)| column).take(MOST_SUSPECTS).collect())
        };
        let mut suspects = trial(FEW_ROWS, features, 0.25)?;
        let most_left = if matches!(target.values, Targets::Classes(_)) { 0.02 } else { 0.01 };
        if target.values.rows() > MANY_ROWS {
            suspects = trial(MANY_ROWS, &suspects, 3.0 * most_left)?;
        }
        // Of two columns that tell equally, the first is named first.
        suspects.sort_unstable();
        let found = trial(usize::MAX, &suspects, most_left)?;
        let named =
            few(found.iter().map(|&column| format!("\"{}\"", self.table().names()[column])), 3);
        let (each, it) = if found.len() == 1 { ("", "it") } else { ("Each of ", "them") };
        Ok((!found.is_empty()).then(|| {
            format!(
                "{each}{named} gives \"{}\" away: alone, it is almost never wrong on {} rows. If \
                 it would not be known before the answer is, leave {it} out with --drop.",
                target.name,
                whole(target.values.rows())
            )
        }))
    }
}

/// Amounts by their rank, or the few far ones, which have no near neighbour, would hide the rest.
fn ranked(targets: Targets) -> Targets {
    let Targets::Values(values) = targets else { return targets };
    let mut sorted = values.clone();
    sorted.sort_by(f64::total_cmp);
    Targets::Values(values.iter().map(|it| sorted.partition_point(|low| low < it) as f64).collect())
}

/// The rows that have the commonest target, and the others in order of theirs.
fn by_target(targets: &Targets) -> (Vec<usize>, Vec<usize>) {
    match targets {
        Targets::Classes(labels) => {
            let mut classes = labels.rows_by_class();
            (classes.remove(labels.commonest()), classes.concat())
        }
        Targets::Values(values) => {
            let mut rows: Vec<usize> = (0..values.len()).collect();
            rows.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
            let runs = rows.chunk_by(|&a, &b| values[a] == values[b]);
            let commonest = runs.max_by_key(|run| run.len()).map(|run| values[run[0]]);
            rows.iter().partition(|&&row| Some(values[row]) == commonest)
        }
    }
}

/// At most `most` rows, in pairs that are alike in target, so that even among a thousand classes
/// a row has a neighbour to find.
fn pairs(sorted: &[usize], most: usize) -> Vec<usize> {
    if sorted.len() <= most {
        return sorted.to_vec();
    }
    let starts = (0..most / 2).map(|pair| pair * sorted.len() / (most / 2));
    starts.flat_map(|start| [sorted[start], sorted[start + 1]]).collect()
}

/// Each column as points on a line, with each category, and gaps, at a place of their own.
fn lines(table: &Table, rows: &[usize], columns: &[usize]) -> Result<Vec<Points>> {
    let cells = LazyCell::new(|| {
        let of_row = |&row: &usize| {
            let mut cells = table.cells(row);
            columns.iter().map(|&column| std::mem::take(&mut cells[column])).collect::<Vec<_>>()
        };
        rows.iter().map(of_row).collect::<Vec<_>>()
    });
    let line = |(at, &column): (usize, &usize)| {
        let places: Vec<f64> = if let Some(array) = table.points() {
            let spots = rows.iter().map(|row| row * array.width() + column);
            with_values!(array.values(), all => spots.map(|spot| Into::<f64>::into(all[spot])).collect())
        } else if table.kind(column) == Kind::Numbers {
            let values = table.numbers(column)?;
            let placed = |value: f64| match value.is_nan() {
                // Gaps go together, below every number.
                true => -Points::LARGEST,
                false => value.clamp(-Points::LARGEST, Points::LARGEST),
            };
            rows.iter().map(|&row| placed(values[row])).collect()
        } else {
            let names = Labels::new(cells.iter().map(|row| row[at].trim()));
            names.ids().iter().map(|&id| id as f64).collect()
        };
        Ok(Points::new(places, 1)?)
    };
    columns.iter().enumerate().map(line).collect()
}
