//! Writing answers out: as a page of text, as CSV, or as items of JSON.

use super::explain::Reasons;
use crate::error::Result;
use crate::fitted::{Fitted, unit};
use crate::model::Answers;
use crate::printer::{PAGE, Sink};
use crate::words::{MOST_COLUMNS, label, short};
use prelude::Prediction;
use report::number::{num, percent, whole};
use report::{Block, Report};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::io::Write;
use tables::{CsvWriter, Table};

/// Up to this many classes, each has its share in every row of the CSV and of the JSON.
const MOST_SHARES: usize = 20;

/// Some rows of a table, and what the model said of them.
pub(super) struct Answered<'a> {
    pub table: &'a Table,
    pub rows: &'a [usize],
    pub answers: Answers,
    pub reasons: Option<Reasons<'a>>,
}

impl Fitted {
    pub(super) fn send(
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
}

/// A row's first cell, which is its place. One that was typed has none.
fn row_start(table: &Table, place: String) -> Vec<String> {
    (!table.is_typed()).then_some(place).into_iter().collect()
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
