//! What was read: the columns and their roles, gaps, repeats and classes.

use crate::error::Result;
use crate::figures::{show_counts, targets_figure};
use crate::job::Job;
use crate::score::Score;
use crate::words::{MOST_ROWS, short};
use prelude::{Labels, Metric, Scaling, Targets, search::Copies, search::Threads};
use report::number::{count, few, num, whole};
use report::{Report, Table, row};
use serde_json::{Map, json};

use tables::{Kind, Summary};

/// Summing up every column of an array of pixels would take long and tell nothing.
const MOST_SUMMARIES: usize = 200;

impl Job<'_> {
    /// Describes the table as the other jobs will see it.
    pub fn inspect(&self) -> Result<Report> {
        let (table, mut report) = (self.table(), self.open("Inspecting"));
        let roles = self.roles();
        let (repeated, summaries) = rayon::join(|| self.repeated_rows(), || self.summaries(&roles));
        let repeated = repeated?;
        report
            .field("rows", table.rows())
            .field("repeated_rows", repeated)
            .readout("rows", whole(table.rows()))
            .readout("columns", whole(table.width()))
            .readout("features", whole(self.data.features().len()))
            .readout("rows that repeat another's values", whole(repeated));
        if let Some(target) = self.data.target() {
            let guess = Score::of_guessing(&target.values, &target.values);
            let name = format!("{} of {}", guess.measure(), guess.guessing());
            report.field("rows_with_target", guess.rows).readout(name, guess.phrase(guess.loss));
            report.warnings(self.giveaway()?);
        }
        self.show_columns(&mut report, &roles, summaries);
        let Some(target) = self.data.target() else {
            report.text("No column is plainly the target. Name one with --target.");
            return Ok(report);
        };
        if let Targets::Classes(labels) = &target.values {
            show_classes(&mut report, &target.name, labels);
        }
        report.figure(targets_figure(&target.name, &target.values));
        Ok(report)
    }

    fn repeated_rows(&self) -> Result<usize> {
        if self.table().surely_distinct(self.data.features()) {
            return Ok(0);
        }
        let plain = self.prepare_as(self.data.rows(), Scaling::None, Metric::Euclidean)?;
        Ok(match self.data.target() {
            Some(_) => self.repeated(&plain.points)?.copies(),
            None => self.table().rows() - Copies::find(&plain.points).first_rows().len(),
        })
    }

    fn roles(&self) -> Vec<String> {
        let table = self.table();
        let mut roles = vec!["not used".to_string(); table.width()];
        self.data.features().iter().for_each(|&column| roles[column] = "feature".into());
        self.data
            .set_aside()
            .iter()
            .for_each(|it| roles[it.column] = format!("set aside: {}", it.reason));
        if let Some(column) = self.data.target().and_then(|target| target.column) {
            roles[column] = "target".into();
        }
        roles
    }

    /// Of a very wide table, the columns that are no features are the ones worth seeing.
    fn summaries(&self, roles: &[String]) -> Vec<(usize, Summary)> {
        let table = self.table();
        let mut shown: Vec<usize> = (0..table.width()).collect();
        if shown.len() > MOST_SUMMARIES {
            shown.sort_by_key(|&column| (roles[column] != "target", roles[column] == "feature"));
            shown.truncate(MOST_ROWS / 2);
            shown.sort_unstable();
        }
        // Text is read on first use, and that reading has threads of its own.
        shown.iter().for_each(|&column| _ = table.gaps(column));
        let threads = Threads::for_work(10 * table.rows() * shown.len());
        threads.map(shown, |column| (column, table.summary(column)))
    }

    fn show_columns(&self, report: &mut Report, roles: &[String], shown: Vec<(usize, Summary)>) {
        let (table, hidden) = (self.table(), roles.len() - shown.len());
        let mut lines = Table::new(["", "column", "holds", "role", "gaps", "distinct", "values"]);
        let mut fields = Vec::new();
        for (column, Summary { kind, gaps, distinct, range, commonest }) in shown {
            let holds = match kind {
                Kind::Numbers => "numbers",
                Kind::Categories => "text",
                Kind::Dates => "dates",
                Kind::Empty => "nothing",
            };
            let mut values: Vec<&str> = commonest.iter().take(3).map(|it| it.0.as_str()).collect();
            values.extend(distinct.is_none_or(|it| it > 3).then_some("..."));
            let values = match range {
                Some((low, high)) => format!("from {} to {}", num(low), num(high)),
                None => short(&values.join(" / ")),
            };
            let (name, role) = (&table.names()[column], &roles[column]);
            let role_alone = role.split(':').next().unwrap_or(role);
            lines.push(row![
                column + 1,
                short(name),
                holds,
                role_alone,
                whole(gaps),
                distinct.map_or(format!("over {}", whole(Summary::MOST_NUMBERS)), whole),
                values
            ]);
            fields.push(json!({
                "name": name, "holds": holds, "role": role, "gaps": gaps, "distinct": distinct, "range": range,
            }));
        }
        report.heading("Columns").table(lines).field("columns", fields);
        if hidden > 0 {
            report.text(format!("There are {}.", count(hidden, "more column")));
        }
    }
}

fn show_classes(report: &mut Report, target: &str, labels: &Labels) {
    let (names, counts) = (labels.names(), labels.counts());
    let fields: Map<_, _> =
        names.iter().cloned().zip(counts.iter().map(|&rows| rows.into())).collect();
    report.heading("Classes").field("classes", fields);
    show_counts(report, target, names, &counts);
    let lonely: Vec<&String> =
        names.iter().zip(&counts).filter(|it| *it.1 == 1).map(|it| it.0).collect();
    if !lonely.is_empty() {
        let lonely = few(lonely.iter().map(|name| format!("\"{}\"", short(name))), 5);
        report.warning(format!(
            "A class with one row is always wrong when it is held out: {lonely}."
        ));
    }
}
