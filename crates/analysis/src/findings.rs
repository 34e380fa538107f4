//! What would make an error look better than it is: repeated rows, and a column that gives the
//! target away.

use crate::error::Result;
use crate::job::{Job, Prepared};
use crate::score::Score;
use crate::words::few;
use prelude::{Knn, Labels, Points, Repeats, Targets};
use report::Report;
use report::number::{count, whole};
use tables::Value;

/// Every column is tried on a few rows, and the most telling are then tried on many.
const FEW_ROWS: usize = 48;
const MANY_ROWS: usize = 4000;
const MOST_SUSPECTS: usize = 8;

/// The rows that are copies of others, target included, and what is done about them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Repeated {
    pub rows: usize,
    pub distinct: usize,
    pub rule: Repeats,
}

impl Repeated {
    pub fn find(points: &Points, targets: &Targets, rule: Option<Repeats>) -> Result<Self> {
        let (rows, distinct) = (points.rows(), Repeats::Together.groups(points, targets)?.len());
        Ok(Self { rows, distinct, rule: rule.unwrap_or(Repeats::for_counts(rows, distinct)) })
    }

    /// The number of rows, or groups of copies, that can be held out one by one.
    pub fn groups(self) -> usize {
        if self.rule == Repeats::Together { self.distinct } else { self.rows }
    }

    pub fn sentence(self) -> Option<String> {
        let copies = self.rows - self.distinct;
        let verb = if copies == 1 { "repeats" } else { "repeat" };
        (copies > 0).then(|| format!("{} {verb} another, target included.", count(copies, "row")))
    }

    /// The same, and how the copies are held out.
    pub fn rule_sentence(self) -> Option<String> {
        let rule = match self.rule {
            Repeats::Together => {
                "together, or one would answer for the other (--repeats apart holds them out singly)"
            }
            Repeats::Apart => {
                "singly, which is fair only if new rows will repeat these too (--repeats together \
                 hides them all)"
            }
        };
        Some(format!("{} Copies are held out {rule}.", self.sentence()?))
    }

    pub fn note(self, report: &mut Report) {
        report.field("repeated_rows", self.rows - self.distinct).field("repeats", self.rule);
        self.rule_sentence().map(|sentence| report.note(sentence));
    }
}

impl Job<'_> {
    /// A warning if one column by itself all but settles the target. `prepared` holds every row
    /// that has a target.
    pub(crate) fn giveaway(&self, prepared: &Prepared) -> Result<Option<String>> {
        let (target, names) = (self.target()?, prepared.recipe.names());
        if names.len() < 2 || target.values.rows() < 20 {
            return Ok(None);
        }
        let sorted = by_target(&target.values);
        let trial = |rows: usize, columns: &[usize], most_left: f64| -> Result<Vec<(f64, usize)>> {
            let rows = pairs(&sorted, rows);
            let mut cells = vec![Vec::new(); columns.len()];
            for &row in &rows {
                let values = prepared.recipe.restore(&prepared.points.row(row));
                cells
                    .iter_mut()
                    .zip(columns)
                    .for_each(|(cells, &at)| cells.push(values[at].clone()));
            }
            let targets = target.values.select(&rows);
            let guessing = Score::of_guessing(&targets, &targets).guess_loss;
            let mut telling = Vec::new();
            for (cells, &column) in cells.iter().zip(columns) {
                let curve =
                    Knn::default().leave_one_out(&line(cells)?, &targets, 1, Repeats::Apart)?;
                let left = curve.losses[0] / guessing;
                telling.extend((left <= most_left).then_some((left, column)));
            }
            telling.sort_by(|a, b| a.0.total_cmp(&b.0));
            Ok(telling)
        };
        let suspects = trial(FEW_ROWS, &(0..names.len()).collect::<Vec<_>>(), 0.25)?;
        let suspects: Vec<usize> = suspects.iter().take(MOST_SUSPECTS).map(|it| it.1).collect();
        if suspects.is_empty() {
            return Ok(None);
        }
        let most_left = if matches!(target.values, Targets::Classes(_)) { 0.02 } else { 0.005 };
        let found = trial(MANY_ROWS, &suspects, most_left)?;
        let named = few(found.iter().map(|&(_, column)| format!("\"{}\"", names[column])), 3);
        let (each, it) = if found.len() == 1 { ("", "it") } else { ("Each of ", "them") };
        Ok((!found.is_empty()).then(|| {
            format!(
                "{each}{named} gives \"{}\" away: alone, it is almost never wrong on {} rows. If \
                 it would not be known before the answer is, leave {it} out with --drop.",
                target.name,
                whole(sorted.len().min(MANY_ROWS))
            )
        }))
    }
}

fn by_target(targets: &Targets) -> Vec<usize> {
    match targets {
        Targets::Classes(labels) => labels.rows_by_class().concat(),
        Targets::Values(values) => {
            let mut rows: Vec<usize> = (0..values.len()).collect();
            rows.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
            rows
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

/// One column as points on a line, with each category at a place of its own.
fn line(cells: &[Value]) -> Result<Points> {
    let number = |cell: &Value| if let Value::Number(number) = cell { Some(*number) } else { None };
    let places = cells.iter().map(number).collect::<Option<Vec<f64>>>().unwrap_or_else(|| {
        let names = Labels::new(cells.iter().map(|cell| format!("{cell:?}")));
        names.ids().iter().map(|&id| id as f64).collect()
    });
    Ok(Points::new(places, 1)?)
}
