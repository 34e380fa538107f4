//! Phrases that several reports share.

use report::Report;
use report::number::{cut, num, percent};
use serde::Serialize;
use tables::{Recipe, Table, Value};

/// A table in a report shows at most this many of the user's columns.
pub const MOST_COLUMNS: usize = 10;
/// A table in a report shows at most this many classes, clusters or columns as rows.
pub const MOST_ROWS: usize = 40;

/// A choice by the word that names it in a flag and in the model file.
pub fn name(choice: &impl Serialize) -> String {
    match serde_json::to_value(choice) {
        Ok(serde_json::Value::String(name)) => name,
        Ok(serde_json::Value::Object(parts)) => parts.keys().cloned().collect(),
        _ => String::new(),
    }
}

/// A user's text, cut short enough for a cell.
pub fn short(text: &str) -> String {
    cut(text, 30)
}

/// The name of a class, which gets more room, since it is the answer.
pub fn label(name: &str) -> String {
    cut(name, 60)
}

/// A value that was worked out, such as a mean, in its column's own units.
pub fn rounded(value: &Value) -> String {
    match value {
        Value::Number(number) => num(*number),
        other => exact(other),
    }
}

/// A value that came from a file, with all of its digits.
pub fn exact(value: &Value) -> String {
    match value {
        Value::Number(number) if is_widened(*number) => format!("{:?}", *number as f32),
        Value::Number(number) => format!("{number:?}").trim_end_matches(".0").into(),
        Value::Category(name) => short(name),
        Value::Gap => "?".into(),
    }
}

/// An array of f32 holds 0.1 as 0.10000000149011612, which its owner would not know. A number that
/// merely fits an f32, such as 1234567.25, has no such tail of digits.
fn is_widened(number: f64) -> bool {
    let has_tail = format!("{number:.11e}").parse() != Ok(number);
    f64::from(number as f32) == number && number.fract() != 0.0 && has_tail
}

pub fn json(value: &Value) -> serde_json::Value {
    match value {
        Value::Number(number) => (*number).into(),
        Value::Category(name) => name.as_str().into(),
        Value::Gap => serde_json::Value::Null,
    }
}

/// What was assumed in reading a second table, and in putting it through the first one's recipe.
pub fn assumed_of(table: &Table, recipe: &Recipe) -> Vec<String> {
    [table.notes(), &recipe.notes_on(table)].concat()
}

/// The same, as notes that name the file.
pub fn notes_on(table: &Table, recipe: &Recipe) -> impl Iterator<Item = String> {
    assumed_of(table, recipe).into_iter().map(|note| format!("{}: {note}", table.name()))
}

/// Owns up to an approximate search. An exact one has no recall.
pub fn add_recall(report: &mut Report, recall: Option<f64>) {
    if let Some(recall) = recall {
        report.field("recall", recall).text(format!(
            "The search was approximate: on a sample, it found {} of the true neighbours.",
            percent(recall)
        ));
    }
}
