//! Tests of `tables`: files as people save them, the formats' specifications, roles and recipes.

mod arff;
mod chunks;
mod fuzz;
mod headers;
mod limits;
mod npy;
mod numbers;
mod recipe;
mod roles;
mod saved;
mod xlsx;

use prelude::{Metric, Points, Scaling, Targets};
use std::io::Write;
use tables::{Choices, Dataset, Need, Options, Recipe, Result, Table};

const PENGUINS: &str = include_str!("../../fixtures/penguins.csv");

fn open(bytes: impl Into<Vec<u8>>, options: &Options) -> Result<Table> {
    Table::from_bytes("t", bytes.into(), options)
}

#[track_caller]
fn read(bytes: impl Into<Vec<u8>>) -> Table {
    open(bytes, &Options::default()).unwrap()
}

fn target(name: &str) -> Choices {
    Choices { target: Some(name.into()), ..Choices::default() }
}

fn no_target() -> Choices {
    Choices { need: Need::NoTarget, ..Choices::default() }
}

fn data(text: impl Into<Vec<u8>>, choices: &Choices) -> Result<Dataset> {
    Dataset::new(open(text, &Options::default())?, choices)
}

fn recipe(data: &Dataset, scaling: Scaling) -> Recipe {
    Recipe::fit(data, data.rows(), scaling, Metric::Euclidean).unwrap()
}

fn rows(points: &Points) -> Vec<Vec<f64>> {
    points.iter().map(|row| row.to_vec()).collect()
}

/// A column's numbers, with `None` for a gap.
#[track_caller]
fn column(table: &Table, column: usize) -> Vec<Option<f64>> {
    table.numbers(column).unwrap().iter().map(|&it| (!it.is_nan()).then_some(it)).collect()
}

fn labels(targets: &Targets) -> Vec<&str> {
    let Targets::Classes(labels) = targets else { panic!("these are amounts: {targets:?}") };
    (0..labels.rows()).map(|row| labels.name_of(row)).collect()
}

/// Asserts that there is an error, and that its message has all of these in it.
#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}

#[track_caller]
fn noted(notes: &[String], part: &str) {
    assert!(notes.iter().any(|note| note.contains(part)), "{notes:?} lack {part:?}");
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn on_disk(bytes: &[u8]) -> tempfile::NamedTempFile {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// A header, and a line made from each number below `count`.
fn lines(header: &str, count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).fold(format!("{header}\n"), |text, row| text + &line(row) + "\n")
}
