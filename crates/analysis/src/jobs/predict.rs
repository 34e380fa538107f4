//! Answering for new rows, a block at a time, so that memory does not grow with their number.

use super::answers::Answered;
use crate::error::{Result, refuse};
use crate::figures::{MOST_COUNTED, counts_figure, histogram, show_counts};
use crate::fitted::{Fitted, file_name};
use crate::job::Progress;
use crate::model::Answers;
use crate::printer::Sink;
use crate::words::{add_recall, assumed_of};
use report::Report;
use report::number::count;
use tables::{Chunks, Table};

/// Each piece of a long file may have notes of its own, so they need an end.
const MOST_NOTES: usize = 12;

/// The rows to answer for.
pub enum NewRows {
    /// A file, in pieces.
    File(Chunks),
    /// One row, with a value for each feature.
    Typed(Vec<String>),
}

#[derive(Default)]
struct Tally {
    /// The name of the file, without its folders.
    source: String,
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
        let mut report = Report::new(format!("Predicting {}", self.about.target));
        if !self.from_file {
            report.notes(self.about.notes.iter().map(|note| format!("In training: {note}")));
        }
        self.introduce(&mut report);
        let mut tally = Tally { classes: vec![0; self.classes().len()], ..Tally::default() };
        let block = self.model.block(self.recipe.width());
        let block = if explain { block.min(self.explained_at_once()) } else { block };
        'file: for table in tables {
            let table = table?;
            tally.source = file_name(&table);
            tally.add_notes(&mut report, &table, assumed_of(&table, &self.recipe));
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
        if (&tally.source, tally.rows) == (&self.about.source, self.about.rows) {
            report.warning(
                "These look like the training rows, so the answers flatter the model. `nearest \
                 evaluate` gives its error.",
            );
        }
        let name = format!("predicted {target}");
        let Some(classes) = self.model.classes() else {
            report.figure(histogram("answers", &name, &tally.values, tally.rows));
            return;
        };
        // A few rows speak for themselves.
        if tally.rows > 10 {
            show_counts(report, &name, classes, &tally.classes);
        }
        report.figure(counts_figure(&name, classes, &tally.classes));
    }
}

impl Tally {
    fn add(&mut self, answers: &Answers) {
        for verdict in answers.verdicts() {
            (self.rows, self.level) = (self.rows + 1, self.level + usize::from(verdict.level));
            match self.classes.get_mut(verdict.class) {
                Some(rows) => *rows += 1,
                None => self.values.extend((self.rows <= MOST_COUNTED).then_some(verdict.value)),
            }
        }
    }

    /// Says what was assumed of the new rows, but nothing twice.
    fn add_notes(&mut self, report: &mut Report, table: &Table, notes: Vec<String>) {
        for note in notes {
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
