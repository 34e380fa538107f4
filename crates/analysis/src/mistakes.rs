//! The tables and figures that show where answers differ from the truth.

use crate::figures::{MOST_POINTS, largest};
use crate::scored::Scored;
use crate::words::{MOST_ROWS, label};
use prelude::{Confusion, Labels, Targets, mean};
use report::number::{count, num, percent, whole};
use report::{Axis, Figure, Ink, Layer, Mark, Report, Table, row};
use serde_json::json;
use std::cmp::Reverse;
use std::collections::HashMap;

/// Past this many classes, a grid of every class against every other no longer fits a screen.
const MOST_IN_GRID: usize = 12;

impl Scored {
    /// Shows where the errors fell.
    pub fn show(&self, report: &mut Report) {
        match &self.truths {
            Targets::Classes(labels) => self.show_classes(report, labels),
            Targets::Values(values) => self.show_misses(report, values),
        }
    }

    /// The confusion table alone.
    pub fn show_confusion(&self, report: &mut Report) {
        let Targets::Classes(labels) = &self.truths else { return };
        let (confusion, names) = (self.confusion(labels), labels.names());
        if names.len() <= MOST_IN_GRID {
            report.table(grid(&confusion, names));
        } else if confusion.errors() > 0 {
            let mut mistakes: Vec<_> = confusion.cells().filter(|cell| cell.0 != cell.1).collect();
            mistakes.sort_by_key(|&(.., rows)| Reverse(rows));
            let line = |&(truth, answer, rows): &(usize, usize, usize)| {
                row![label(&names[truth]), label(&names[answer]), whole(rows)]
            };
            report
                .text(format!("The commonest mistakes among the {}:", count(names.len(), "class")))
                .table(
                    Table::new(["truth", "answer", "rows"])
                        .rows(mistakes.iter().take(15).map(line)),
                );
        }
        let cell = |(truth, answer, rows): (usize, usize, usize)| json!({"truth": names[truth], "answer": names[answer], "rows": rows});
        report.field("confusion", confusion.cells().map(cell).collect::<Vec<_>>());
    }

    fn confusion(&self, labels: &Labels) -> Confusion {
        labels.ids().iter().zip(&self.verdicts).map(|(&truth, it)| (truth, it.class)).collect()
    }

    fn show_classes(&self, report: &mut Report, labels: &Labels) {
        report.heading("Confusion");
        self.show_confusion(report);
        let (names, rows) = (labels.names(), labels.counts());
        let (mut right, mut answered) = (HashMap::new(), vec![0; names.len()]);
        for (truth, answer, count) in self.confusion(labels).cells() {
            answered[answer] += count;
            right.extend((truth == answer).then_some((truth, count)));
        }
        let right = |class: usize| right.get(&class).copied().unwrap_or(0);
        let share = |class, of: usize| (of > 0).then(|| right(class) as f64 / of as f64);
        let field = |class: usize| {
            json!({
                "class": names[class], "rows": rows[class], "errors": rows[class] - right(class),
                "recall": share(class, rows[class]), "precision": share(class, answered[class]),
            })
        };
        report.field("classes", (0..names.len()).map(field).collect::<Vec<_>>());

        report.heading("Each class");
        let wrong: Vec<usize> = (0..names.len()).map(|class| rows[class] - right(class)).collect();
        let shown = largest(&wrong, MOST_ROWS, 15);
        if shown.len() < names.len() {
            report.text("Those with the most errors; --json has them all.");
        }
        let cell = |share: Option<f64>| share.map_or("-".into(), percent);
        let line = |&class: &usize| {
            let (recall, precision) = (share(class, rows[class]), share(class, answered[class]));
            let wrong = whole(wrong[class]);
            row![label(&names[class]), whole(rows[class]), wrong, cell(recall), cell(precision)]
        };
        let header = ["class", "rows", "wrong", "found (recall)", "right when given (precision)"];
        report.table(Table::new(header).rows(shown.iter().map(line)));

        let error = |class: usize| share(class, rows[class]).map_or(0.0, |recall| 1.0 - recall);
        let bars = shown.iter().enumerate().map(|(at, &class)| [at as f64, error(class)]);
        let x = Axis::named("true class", shown.iter().map(|&class| label(&names[class])));
        let figure = Figure::new("classes", "Error in each class", x, Axis::percent("rows wrong"));
        report.figure(figure.layer(Layer::bars(bars)));
    }

    fn show_misses(&self, report: &mut Report, truths: &[f64]) {
        let pairs = || truths.iter().zip(&self.verdicts).map(|(&truth, it)| [truth, it.value]);
        let misses: Vec<f64> = pairs().map(|[truth, answer]| (truth - answer).abs()).collect();
        let (usual, worst) = (mean(&misses), misses.iter().copied().fold(0.0, f64::max));
        report.readout("mean miss", num(usual)).readout("largest miss", num(worst));
        if self.score.guess_loss > 0.0 {
            let gain = 1.0 - self.score.loss / self.score.guess_loss;
            report.readout("gain on guessing (R squared)", num(gain)).field("r_squared", gain);
        }
        // Sorted first, so that which are drawn does not follow the order of the rows.
        let mut sorted: Vec<_> = pairs().collect();
        sorted.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        let drawn = sorted.into_iter().step_by(truths.len().div_ceil(MOST_POINTS));
        let ends = [f64::min, f64::max].map(|end| truths.iter().copied().fold(truths[0], end));
        report.field("mean_miss", usual).figure(
            Figure::new("answers", "Answers against the truth", "truth", "answer")
                .layer(Layer::line(ends.map(|end| [end, end])).ink(Ink::Muted).label("no error"))
                .layer(Layer::points(drawn).mark(Mark::Small).ink(Ink::Series(0))),
        );
    }
}

/// Each true class against each answer. Long names would make it too wide, and go by number.
fn grid(confusion: &Confusion, names: &[String]) -> Table {
    let numbered = names.iter().map(|name| name.chars().count() + 2).sum::<usize>() > 70;
    let number = |class: usize| format!("#{}", class + 1);
    let across =
        (0..names.len()).map(|class| if numbered { number(class) } else { label(&names[class]) });
    let line = |truth: usize| {
        let start = if numbered { format!("{} ", number(truth)) } else { String::new() };
        let counts = (0..names.len()).map(move |answer| whole(confusion.count(truth, answer)));
        [start + &label(&names[truth])].into_iter().chain(counts)
    };
    Table::new(["truth \\ answer".into()].into_iter().chain(across))
        .rows((0..names.len()).map(line))
}
