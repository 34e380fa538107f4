//! What was read: the columns and their roles, gaps, repeats and classes.

use crate::error::Result;
use crate::job::Job;
use crate::score::Score;
use crate::words::{MOST_ROWS, few, label, short};
use prelude::{Labels, Metric, Scaling, Targets, search::Copies};
use rayon::prelude::*;
use report::number::{count, num, percent, whole};
use report::{Axis, Figure, Layer, Report, Table, row};
use serde_json::{Map, json};
use std::cmp::Reverse;
use tables::{Kind, Summary};

/// Summing up every column of an array of pixels would take long and tell nothing.
const MOST_SUMMARIES: usize = 200;

impl Job<'_> {
    /// Describes the table as the other jobs will see it.
    pub fn inspect(&self) -> Result<Report> {
        let (table, mut report) = (self.table(), self.open("Inspecting"));
        let repeated = self.repeated_rows()?;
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
            self.giveaway()?.map(|warning| report.warning(warning));
        }
        self.show_columns(&mut report);
        match self.data.target().map(|target| (&target.name, &target.values)) {
            Some((name, Targets::Classes(labels))) => show_classes(&mut report, name, labels),
            Some((name, Targets::Values(values))) => {
                _ = report.figure(histogram("target", name, values))
            }
            None => _ = report.text("No column is plainly the target. Name one with --target."),
        }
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

    fn show_columns(&self, report: &mut Report) {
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
        // Of a very wide table, the columns that are no features are the ones worth seeing.
        let mut shown: Vec<usize> = (0..table.width()).collect();
        if shown.len() > MOST_SUMMARIES {
            shown.sort_by_key(|&column| (roles[column] != "target", roles[column] == "feature"));
            shown.truncate(MOST_ROWS / 2);
            shown.sort_unstable();
        }
        // Text is read on first use, and that reading has threads of its own.
        shown.iter().for_each(|&column| _ = table.gaps(column));
        let one_thread = if table.rows() < 10_000 { usize::MAX } else { 1 };
        let summaries: Vec<Summary> = shown
            .par_iter()
            .with_min_len(one_thread.min(shown.len()))
            .map(|&it| table.summary(it))
            .collect();

        let mut lines = Table::new(["", "column", "holds", "role", "gaps", "distinct", "values"]);
        let mut fields = Vec::new();
        for (&column, Summary { kind, gaps, distinct, range, commonest }) in
            shown.iter().zip(summaries)
        {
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
        if shown.len() < table.width() {
            report
                .text(format!("There are {}.", count(table.width() - shown.len(), "more column")));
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

/// A table and bars of how many rows each class has; of many classes, the largest.
pub(super) fn show_counts(report: &mut Report, target: &str, names: &[String], counts: &[usize]) {
    let (mut shown, rows): (Vec<usize>, usize) = ((0..names.len()).collect(), counts.iter().sum());
    if shown.len() > MOST_ROWS {
        shown.sort_by_key(|&class| Reverse(counts[class]));
        shown.truncate(15);
        report.text(format!("The largest of {}:", count(names.len(), "class")));
    }
    let line = |&class: &usize| {
        row![
            label(&names[class]),
            whole(counts[class]),
            percent(counts[class] as f64 / rows as f64)
        ]
    };
    let bars = shown.iter().enumerate().map(|(at, &class)| [at as f64, counts[class] as f64]);
    let x = Axis::named(target, shown.iter().map(|&class| label(&names[class])));
    report
        .table(Table::new([&short(target), "rows", "share"]).rows(shown.iter().map(line)))
        .figure(Figure::new("counts", "Rows in each class", x, "rows").layer(Layer::bars(bars)));
}

pub(super) fn histogram(id: &str, name: &str, values: &[f64]) -> Figure {
    const BARS: usize = 20;
    let [low, high] =
        [f64::min, f64::max].map(|end| values.iter().copied().reduce(end).unwrap_or(0.0));
    let (step, mut counts) = ((high - low) / BARS as f64, [0.0; BARS]);
    values.iter().for_each(|value| counts[(((value - low) / step) as usize).min(BARS - 1)] += 1.0);
    let bars = (0..BARS).map(|bar| [low + (bar as f64 + 0.5) * step, counts[bar]]);
    Figure::new(id, format!("The spread of {name}"), name, "rows")
        .layer(Layer::bars(bars.filter(|bar| bar[1] > 0.0)))
}
