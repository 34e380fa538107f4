//! A user's table as something to draw: one or two columns, with a quarter of the rows held out.

mod columns;

use super::common::{SCALE, TARGET};
use super::sample::{Frame, Labelled, Sample};
use crate::{Result, Run, Setting, settings::Column};
use anyhow::ensure;
use columns::{Columns, MOST_CLASSES};
use prelude::{Fold, Folds, Labels, Metric, Points, Random, Repeats, Scaling, Targets};
use report::Axis;
use report::number::{count, num, whole};
use std::cmp::Reverse;
use tables::{Choices, Dataset, Need, Recipe, Table, Task, Value};

pub const X: Setting<Column> = Setting::column("x", "With --data, the column across");
pub const Y: Setting<Column> = Setting::column("y", "With --data, the column up");

/// Past this many rows a lesson takes a random sample, since a picture has no room for more.
const MOST_ROWS: usize = 10_000;
const FOLDS: usize = 4;

/// Some columns in their own units, and which rows to train and to test on.
pub struct Split {
    pub places: Points,
    pub axes: Vec<Axis>,
    pub targets: Targets,
    pub fold: Fold,
    pub notes: Vec<String>,
}

/// Two columns and a class.
pub fn classes(run: &Run, table: &Table) -> Result<Sample> {
    let mut columns = Columns::new(run, table, &[&X, &Y, &TARGET])?;
    let target = columns.classes(&TARGET)?;
    let plane = [columns.first(&X)?, columns.first(&Y)?];
    let plane = columns.in_order(plane);
    let mut split = read(run, columns, &plane, Some(target))?;
    let labels = few_classes(&split.targets, &table.names()[target.0], &mut split.notes);
    in_a_plane(run, split, labels)
}

/// Two columns, with every row in one class.
pub fn unlabelled(run: &Run, table: &Table) -> Result<Sample> {
    let mut columns = Columns::new(run, table, &[&X, &Y])?;
    let plane = [columns.first(&X)?, columns.first(&Y)?];
    let plane = columns.in_order(plane);
    let split = read(run, columns, &plane, None)?;
    let labels = Labels::new(vec![""; split.places.rows()]);
    in_a_plane(run, split, labels)
}

/// One column, and an amount to predict from it. The amount's axis comes second.
pub fn amounts(run: &Run, table: &Table) -> Result<Split> {
    let mut columns = Columns::new(run, table, &[&X, &Y])?;
    let (y, x) = (columns.amounts(&Y)?, columns.first(&X)?);
    let [x, y] = columns.in_order([x, y]);
    let mut split = read(run, columns, &[x], Some((y, Task::Regress)))?;
    split.axes.push(table.names()[y].as_str().into());
    Ok(split)
}

fn read(
    run: &Run,
    columns: Columns,
    features: &[usize],
    target: Option<(usize, Task)>,
) -> Result<Split> {
    let (table, mut random) = (columns.table, Random::new(run.seed()));
    let name = |column: usize| table.names()[column].clone();
    let choices = Choices {
        features: features.iter().copied().map(name).collect(),
        target: target.map(|target| name(target.0)),
        task: target.map(|target| target.1),
        need: if target.is_some() { Need::Target } else { Need::NoTarget },
        ..Choices::default()
    };
    let data = Dataset::new(table.clone(), &choices)?;
    let mut notes = [&columns.notes(), data.notes()].concat();
    // The lesson set the task, and the reader has no flag for it.
    notes.retain(|note| !note.starts_with("The task is"));

    // The rows are shuffled, so that the first few are a fair sample of a sorted table too.
    let mut kept = Vec::from_iter(0..data.rows().len());
    ensure!(
        kept.len() >= FOLDS,
        "{} has {} to learn from, and this lesson needs at least {FOLDS}",
        table.name(),
        count(kept.len(), "row")
    );
    random.shuffle(&mut kept);
    if kept.len() > MOST_ROWS {
        notes.push(format!(
            "Of {} rows, {} are drawn at random.",
            whole(kept.len()),
            whole(MOST_ROWS)
        ));
        kept.truncate(MOST_ROWS);
    }
    let rows: Vec<usize> = kept.iter().map(|&at| data.rows()[at]).collect();
    let targets = match data.target().filter(|_| target.is_some()) {
        Some(target) => target.values.select(&kept),
        None => Labels::new(vec![""; rows.len()]).into(),
    };

    // A copy left among the training rows would answer for a row that is held out.
    let identities = columns.identities(&rows)?;
    let repeats = Repeats::suited_to(&identities, &targets)?;
    let folds = FOLDS.min(repeats.groups(&identities, &targets)?.len());
    let fold = Folds::stratified(&identities, &targets, folds, repeats, random.seed())?.fold(0);
    notes.push(format!(
        "Held out for testing: {} of {}.",
        whole(fold.test.len()),
        count(rows.len(), "row")
    ));

    // Gaps are filled from the training rows alone.
    let (places, axes) =
        place(&data, &Vec::from_iter(fold.train.iter().map(|&at| rows[at])), &rows)?;
    for axis in axes.iter().filter(|axis| !axis.names.is_empty()) {
        notes.push(format!(
            "{:?} holds categories. They are set in a row by name, though they may have no order.",
            axis.label
        ));
    }
    Ok(Split { places, axes, targets, fold, notes })
}

/// Where `rows` lie, by a recipe learnt from `train`. Categories stand at 0, 1, 2 and so on.
fn place(data: &Dataset, train: &[usize], rows: &[usize]) -> Result<(Points, Vec<Axis>)> {
    let recipe = Recipe::fit(data, train, Scaling::None, Metric::Euclidean)?;
    let mut values: Vec<Vec<Value>> = Vec::new();
    // Each category is a coordinate, so many rows at once could take much memory.
    for rows in rows.chunks(100) {
        values
            .extend(recipe.apply_rows(data.table(), rows)?.iter().map(|row| recipe.restore(&row)));
    }
    let (mut places, mut axes) = (vec![Vec::new(); rows.len()], Vec::new());
    for (column, name) in recipe.names().into_iter().enumerate() {
        let words = Labels::new(values.iter().map(|row| match &row[column] {
            Value::Category(word) => word,
            _ => "(none)",
        }));
        for (row, place) in places.iter_mut().enumerate() {
            place.push(match values[row][column] {
                Value::Number(number) => number,
                _ => words.ids()[row] as f64,
            });
        }
        let numbers = matches!(values[0][column], Value::Number(_));
        axes.push(if numbers { Axis::new(name) } else { Axis::named(name, words.names()) });
    }
    Ok((Points::from_rows(&places)?, axes))
}

/// Classes that a map can tell apart: amounts are cut in two, and rare classes joined.
fn few_classes(targets: &Targets, name: &str, notes: &mut Vec<String>) -> Labels {
    match targets {
        Targets::Values(values) => {
            let mut sorted = values.clone();
            sorted.sort_by(f64::total_cmp);
            let below_top = sorted.partition_point(|&value| value < sorted[sorted.len() - 1]);
            let cut = sorted[(sorted.len() / 2).min(below_top).saturating_sub(1)];
            notes.push(format!(
                "{name:?} holds amounts, and a map needs classes, so it is cut at its median."
            ));
            let [low, high] = ["at most", "over"].map(|side| format!("{side} {}", num(cut)));
            Labels::new(values.iter().map(|&value| if value > cut { &high } else { &low }))
        }
        Targets::Classes(labels) if labels.names().len() > MOST_CLASSES => {
            let counts = labels.counts();
            let mut common = Vec::from_iter(0..counts.len());
            common.sort_by_key(|&class| Reverse(counts[class]));
            common.truncate(MOST_CLASSES - 1);
            notes.push(format!(
                "Of {} classes, all but the {} commonest are joined as one.",
                whole(counts.len()),
                common.len()
            ));
            let name = |class: &usize| {
                if common.contains(class) { &labels.names()[*class] } else { "(others)" }
            };
            Labels::new(labels.ids().iter().map(name))
        }
        Targets::Classes(labels) => labels.clone(),
    }
}

fn in_a_plane(run: &Run, split: Split, labels: Labels) -> Result<Sample> {
    let Split { places, axes, fold, mut notes, .. } = split;
    let scaling = run.get(&SCALE);
    notes.push(match scaling {
        Scaling::None => "Distances are measured in the table's own units.".into(),
        _ => format!(
            "Distances are measured after {} scaling, and drawn in the table's own units.",
            SCALE.name_of(scaling)
        ),
    });
    let scaler = scaling.fit(&places.select(&fold.train));
    let all = Labelled { points: scaler.apply(&places)?, labels };
    let frame = Frame::around(&places, [axes[0].clone(), axes[1].clone()], scaler);
    Ok(Sample { train: all.select(&fold.train), test: all.select(&fold.test), frame, notes })
}
