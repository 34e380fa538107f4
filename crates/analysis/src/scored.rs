//! Answers beside the truth, row by row, and the tables that show where they differ.

use crate::error::Result;
use crate::model::{Answers, Model};
use crate::score::Score;
use crate::words::{MOST_ROWS, label};
use prelude::{Confusion, Labels, Points, Scaling, Targets, mean};
use report::number::{count, num, percent, whole};
use report::{Axis, Figure, Ink, Layer, Mark, Report, Table, row};
use serde_json::json;
use std::cmp::Reverse;
use std::collections::HashMap;

/// Past this many classes, a grid of every class against every other no longer fits a screen.
const MOST_IN_GRID: usize = 12;
const MOST_DRAWN: usize = 2000;

/// One row's answer, without its shares. The part that the task does not use is 0.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Verdict {
    pub class: usize,
    pub value: f64,
    pub level: bool,
}

impl Answers {
    pub fn verdicts(&self) -> Vec<Verdict> {
        match self {
            Self::Classes(answers) => answers
                .iter()
                .map(|it| Verdict { class: it.class, value: 0.0, level: it.level })
                .collect(),
            Self::Values(values) => {
                values.iter().map(|&value| Verdict { value, ..Verdict::default() }).collect()
            }
        }
    }
}

impl Model {
    /// The answer for each point, which are these `rows` of `table`. Shares are dropped block by
    /// block, since a thousand classes make them far larger than the points.
    pub fn verdicts(
        &self,
        points: &Points,
        table: &tables::Table,
        rows: &[usize],
    ) -> Result<Vec<Verdict>> {
        let (block, mut verdicts) = (self.block(0), Vec::with_capacity(rows.len()));
        for (rows, first) in rows.chunks(block).zip((0..).step_by(block)) {
            let part = match rows.len() == points.rows() {
                true => points.clone(),
                false => points.select(&Vec::from_iter(first..first + rows.len())),
            };
            verdicts.extend(self.answer(&part).map_err(|it| it.among(table, rows))?.verdicts());
        }
        Ok(verdicts)
    }
}

/// The truth and the answer for each row that was scored.
pub(crate) struct Scored {
    truths: Targets,
    verdicts: Vec<Verdict>,
    pub score: Score,
}

impl Scored {
    /// `known` are the targets that the model learned from, whose classes the verdicts number.
    pub fn new(known: &Targets, truths: &Targets, mut verdicts: Vec<Verdict>) -> Result<Self> {
        let mut truths = truths.clone();
        if let (Targets::Classes(known), Targets::Classes(labels)) = (known, &mut truths)
            && known.names() != labels.names()
        {
            // Test rows may have classes that training never saw, so both go by one longer list.
            let both = Labels::new(known.names().iter().chain(labels.names()));
            let (of_known, of_test) = both.ids().split_at(known.names().len());
            verdicts.iter_mut().for_each(|verdict| verdict.class = of_known[verdict.class]);
            let ids = labels.ids().iter().map(|&id| of_test[id]).collect();
            *labels = Labels::from_ids(both.names().to_vec(), ids)?;
        }
        let mut scored = Self { score: Score::of_guessing(known, &truths), truths, verdicts };
        let losses: Vec<f64> = scored.losses().collect();
        scored.score.loss = match scored.truths {
            Targets::Classes(_) => losses.iter().sum(),
            Targets::Values(_) => mean(&losses) * losses.len() as f64,
        };
        scored.score.level = scored.verdicts.iter().filter(|verdict| verdict.level).count();
        Ok(scored)
    }

    pub fn loss_of(&self, row: usize) -> f64 {
        match &self.truths {
            Targets::Classes(labels) => f64::from(labels.ids()[row] != self.verdicts[row].class),
            Targets::Values(values) => {
                let miss = values[row] - self.verdicts[row].value;
                miss * miss
            }
        }
    }

    fn losses(&self) -> impl Iterator<Item = f64> {
        (0..self.verdicts.len()).map(|row| self.loss_of(row))
    }

    /// The standard error of the mean loss: how far it would move on other rows like these.
    pub fn spread(&self) -> f64 {
        standard_error(&self.losses().collect::<Vec<_>>())
    }

    /// Whether this does worse than `best`, on the same rows, by more than luck would explain.
    pub fn is_clearly_behind(&self, best: &Self) -> bool {
        let gaps: Vec<f64> = self.losses().zip(best.losses()).map(|(a, b)| a - b).collect();
        mean(&gaps) > 2.0 * standard_error(&gaps)
    }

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
        let mut shown: Vec<usize> = (0..names.len()).collect();
        if shown.len() > MOST_ROWS {
            shown.sort_by_key(|&class| Reverse(rows[class] - right(class)));
            shown.truncate(15);
            report.text("Those with the most errors; --json has them all.");
        }
        let cell = |share: Option<f64>| share.map_or("-".into(), percent);
        let line = |&class: &usize| {
            let (recall, precision) = (share(class, rows[class]), share(class, answered[class]));
            let wrong = whole(rows[class] - right(class));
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
        let drawn = pairs().step_by(truths.len().div_ceil(MOST_DRAWN));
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

fn standard_error(values: &[f64]) -> f64 {
    // Scaling calls the deviation of equal values 1, and otherwise finds it without overflow.
    let varies = values.iter().any(|&value| value != values[0]);
    let deviation = if varies { Scaling::Standard.fit_column(values).spread } else { 0.0 };
    deviation / (values.len() as f64 - 1.0).max(1.0).sqrt()
}
