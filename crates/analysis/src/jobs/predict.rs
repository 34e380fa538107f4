//! Answering for new rows, a block at a time, so that memory does not grow with their number.

use super::explain::Reasons;
use super::inspect::{histogram, show_counts};
use crate::error::{Result, refuse};
use crate::fitted::{Fitted, unit};
use crate::job::Progress;
use crate::model::Answers;
use crate::printer::Sink;
use crate::words::{MOST_COLUMNS, add_recall, label, short};
use prelude::Prediction;
use report::number::{count, num, percent, whole};
use report::{Block, Report};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::io::Write;
use tables::{Chunks, CsvWriter, Table};

/// Up to this many classes, each has its share in every row of the CSV and of the JSON.
const MOST_SHARES: usize = 20;
/// The rows in one table of text.
const PAGE: usize = 2000;
/// Each piece of a long file may have notes of its own, so they need an end.
const MOST_NOTES: usize = 12;
/// The answers that the histogram is drawn from.
const MOST_DRAWN: usize = 100_000;

/// The rows to answer for.
pub enum NewRows {
    /// A file, in pieces.
    File(Chunks),
    /// One row, with a value for each feature.
    Typed(Vec<String>),
}

/// Some rows of a table, and what the model said of them.
pub(super) struct Answered<'a> {
    pub table: &'a Table,
    pub rows: &'a [usize],
    pub answers: Answers,
    pub reasons: Option<Reasons<'a>>,
}

#[derive(Default)]
struct Tally {
    rows: usize,
    level: usize,
    classes: Vec<usize>,
    values: Vec<f64>,
    notes: Vec<String>,
}

impl Fitted {
    /// Gives every new row back, in order, with its answer. With `explain`, also the rows behind it.
    pub fn predict(
        &self,
        new: NewRows,
        explain: bool,
        sink: &mut Sink,
        progress: Progress,
    ) -> Result<Report> {
        if explain && self.model.neighbours().is_none() {
            refuse!("--explain shows the neighbours that voted, and {} has none.", self.about.kind);
        }
        let tables: Box<dyn Iterator<Item = tables::Result<Table>>> = match new {
            NewRows::File(chunks) => Box::new(chunks),
            NewRows::Typed(values) => Box::new(std::iter::once(self.recipe.table_of(&values))),
        };
        let mut report =
            self.open_marking(format!("Predicting {}", self.about.target), "In training: ");
        let mut tally = Tally { classes: vec![0; self.classes().len()], ..Tally::default() };
        let block = self.model.block(self.recipe.width());
        let block = if explain { block.min(self.explained_at_once()) } else { block };
        'file: for table in tables {
            let table = table?;
            tally.add_notes(&mut report, &table, self.recipe.notes_on(&table));
            for rows in Vec::from_iter(0..table.rows()).chunks(block) {
                progress(&format!("predicting, {} done", count(tally.rows, "row")), f64::NAN);
                let points = self.recipe.apply_rows(&table, rows)?;
                let answers =
                    self.model.answer(&points).map_err(|error| error.among(&table, rows))?;
                let reasons = explain.then(|| self.reasons(&points)).transpose()?;
                let answered = Answered { table: &table, rows, answers, reasons };
                self.send(&answered, tally.rows == 0, sink, &mut report)?;
                tally.add(&answered.answers);
                if sink.is_closed() {
                    break 'file;
                }
            }
        }
        self.sum_up(&mut report, &tally);
        Ok(report)
    }

    pub(super) fn classes(&self) -> &[String] {
        self.model.classes().unwrap_or_default()
    }

    fn send(
        &self,
        answered: &Answered,
        first: bool,
        sink: &mut Sink,
        report: &mut Report,
    ) -> Result<()> {
        let all = 0..answered.rows.len();
        if let Some(file) = &mut sink.file {
            self.write_csv(answered, first, file)?;
        }
        if sink.printer.json {
            for at in all {
                sink.printer.item("predictions", &Item { fitted: self, answered, at })?;
            }
        } else if sink.wants_text() {
            for start in all.clone().step_by(PAGE) {
                let page = start..all.end.min(start + PAGE);
                let blocks = match &answered.reasons {
                    Some(reasons) => page.flat_map(|at| reasons.blocks(answered, at)).collect(),
                    None => vec![Block::Table(self.page(answered, page))],
                };
                sink.printer.page(report, blocks)?;
            }
        }
        Ok(())
    }

    fn page(
        &self,
        Answered { table, rows, answers, .. }: &Answered,
        page: std::ops::Range<usize>,
    ) -> report::Table {
        let (shown, cut) = (table.width().min(MOST_COLUMNS), table.width() > MOST_COLUMNS);
        let mut header = row_start(table, unit(table).into());
        header.push(format!("predicted {}", short(&self.about.target)));
        header.extend(matches!(answers, Answers::Classes(_)).then(|| "share".into()));
        header.extend(table.names()[..shown].iter().map(|name| short(name)));
        header.extend(cut.then(|| format!("({} more)", whole(table.width() - shown))));
        let line = |at: usize| {
            let mut cells = row_start(table, table.line(rows[at]).to_string());
            match answers {
                Answers::Values(values) => cells.push(num(values[at])),
                Answers::Classes(answers) => {
                    let (answer, tie) =
                        (&answers[at], if answers[at].level { " (tie)" } else { "" });
                    cells.push(label(&self.classes()[answer.class]));
                    cells.push(percent(answer.share(answer.class)) + tie);
                }
            }
            cells.extend(table.cells(rows[at])[..shown].iter().map(|cell| short(cell)));
            cells
        };
        report::Table::new(header).rows(page.map(line))
    }

    fn write_csv(&self, answered: &Answered, first: bool, out: impl Write) -> Result<()> {
        let (Answered { table, rows, answers, reasons }, classes) = (answered, self.classes());
        let mut csv = CsvWriter::like(out, table);
        if first {
            let mut added = vec![format!("predicted {}", self.about.target)];
            match classes.len() {
                0..=MOST_SHARES => {
                    added.extend(classes.iter().map(|class| format!("share {class}")))
                }
                _ => added.push("share".into()),
            }
            added.extend(reasons.as_ref().map(|_| "neighbours".into()));
            csv.row(super::with_columns(table, added))?;
        }
        for (at, &row) in rows.iter().enumerate() {
            let mut cells = table.cells(row);
            match answers {
                Answers::Values(values) => cells.push(csv.number(values[at])),
                Answers::Classes(answers) => {
                    let answer = &answers[at];
                    let shown = if classes.len() <= MOST_SHARES {
                        0..classes.len()
                    } else {
                        answer.class..answer.class + 1
                    };
                    cells.push(classes[answer.class].clone());
                    cells.extend(shown.map(|class| csv.number(answer.share(class))));
                }
            }
            cells.extend(reasons.as_ref().map(|reasons| reasons.cell(at)));
            csv.row(cells)?;
        }
        Ok(())
    }

    fn sum_up(&self, report: &mut Report, tally: &Tally) {
        report.field("training_rows", self.about.rows).field("rows", tally.rows);
        let (target, mut sentence) =
            (&self.about.target, format!("Answered {}", count(tally.rows, "row")));
        if self.model.classes().is_some() {
            sentence += &format!("; a tie decided {}", count(tally.level, "answer"));
            report.field("decided_by_tie", tally.level);
        }
        report.text(sentence + ".");
        add_recall(report, self.model.neighbours().and_then(|model| model.index().recall()));
        let mut counts = Report::default();
        match self.model.classes() {
            Some(names) => {
                show_counts(&mut counts, &format!("predicted {target}"), names, &tally.classes)
            }
            None => {
                _ = counts.figure(histogram(
                    "answers",
                    &format!("predicted {target}"),
                    &tally.values,
                ))
            }
        }
        // A few rows speak for themselves.
        counts.blocks.retain(|block| tally.rows > 10 || matches!(block, Block::Figure(_)));
        report.append(counts);
    }
}

/// A row's first cell, which is its place. One that was typed has none.
fn row_start(table: &Table, place: String) -> Vec<String> {
    (!table.is_typed()).then_some(place).into_iter().collect()
}

impl Tally {
    fn add(&mut self, answers: &Answers) {
        for verdict in answers.verdicts() {
            (self.rows, self.level) = (self.rows + 1, self.level + usize::from(verdict.level));
            match self.classes.get_mut(verdict.class) {
                Some(rows) => *rows += 1,
                None => self.values.extend((self.rows <= MOST_DRAWN).then_some(verdict.value)),
            }
        }
    }

    /// Says what was assumed of the new rows, but nothing twice.
    fn add_notes(&mut self, report: &mut Report, table: &Table, on_features: Vec<String>) {
        for note in table.notes().iter().cloned().chain(on_features) {
            if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
                let place = if self.rows == 0 {
                    table.name().into()
                } else {
                    format!("{} on", table.place(0))
                };
                report.note(format!("{place}: {note}"));
                self.notes.push(note);
            }
        }
    }
}

/// One entry of the JSON's `predictions`.
struct Item<'a> {
    fitted: &'a Fitted,
    answered: &'a Answered<'a>,
    at: usize,
}

impl Serialize for Item<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let (mut map, classes) = (serializer.serialize_map(None)?, self.fitted.classes());
        match &self.answered.answers {
            Answers::Values(values) => map.serialize_entry("value", &values[self.at])?,
            Answers::Classes(answers) => {
                let answer = &answers[self.at];
                map.serialize_entry("label", &classes[answer.class])?;
                map.serialize_entry("shares", &Shares(classes, answer))?;
                map.serialize_entry("decided_by_tie", &answer.level)?;
            }
        }
        if let Some(reasons) = &self.answered.reasons {
            for (name, value) in reasons.fields(self.answered, self.at) {
                map.serialize_entry(&name, &value)?;
            }
        }
        map.end()
    }
}

struct Shares<'a>(&'a [String], &'a Prediction);

impl Serialize for Shares<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        let Self(classes, answer) = *self;
        if classes.len() <= MOST_SHARES {
            serializer.collect_map(
                classes.iter().zip(0..).map(|(name, class)| (name, answer.share(class))),
            )
        } else {
            serializer
                .collect_map(answer.shares.iter().map(|&(class, share)| (&classes[class], share)))
        }
    }
}
