//! A model's error, which means little until it stands beside the error of always guessing.

use crate::words::label;
use prelude::{Curve, Targets, mean};
use report::number::{count, num, percent, whole};
use report::{Axis, Figure, Layer, Report};
use serde::{Deserialize, Serialize};

/// The best answer that ignores the features.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Guess {
    /// The commonest class.
    Class(String),
    Mean(f64),
}

/// How a model did on some rows. A loss is a number of wrong classes, or a summed squared error.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Score {
    pub rows: usize,
    pub loss: f64,
    /// How many of the answers the tie rule chose.
    pub level: usize,
    pub guess: Guess,
    pub guess_loss: f64,
}

impl Score {
    /// The score of guessing from `known` at `truths`.
    pub fn of_guessing(known: &Targets, truths: &Targets) -> Self {
        let guess = match known {
            Targets::Classes(labels) => Guess::Class(labels.names()[labels.commonest()].clone()),
            Targets::Values(values) => Guess::Mean(mean(values)),
        };
        let rows = truths.rows();
        let loss = match (&guess, truths) {
            (Guess::Class(class), Targets::Classes(labels)) => {
                let id = labels.names().iter().position(|name| name == class);
                labels.ids().iter().filter(|&&truth| Some(truth) != id).count() as f64
            }
            (Guess::Mean(mean), Targets::Values(values)) => {
                prelude::mean_squared_error(values, &vec![*mean; rows]) * rows as f64
            }
            _ => rows as f64,
        };
        Self { rows, loss, level: 0, guess, guess_loss: loss }
    }

    /// The leave-one-out score at `k`.
    pub fn on_curve(curve: &Curve, k: usize, targets: &Targets) -> Self {
        let (loss, level) = (curve.losses[k - 1], curve.level[k - 1]);
        Self { loss, level, ..Self::of_guessing(targets, targets) }
    }

    pub fn classifies(&self) -> bool {
        matches!(self.guess, Guess::Class(_))
    }

    /// What the error is called in a heading.
    pub fn measure(&self) -> &'static str {
        if self.classifies() { "error" } else { "mean squared error" }
    }

    pub fn axis(&self) -> Axis {
        Axis { percent: self.classifies(), ..Axis::new(self.measure()) }
    }

    /// The error, measured `how`, as a bar beside that of guessing.
    pub fn figure(&self, how: &str) -> Figure {
        let x = Axis::named("", ["the model".into(), self.guessing()]);
        let bars = [[0.0, self.loss], [1.0, self.guess_loss]];
        Figure::new("error", format!("The error {how}"), x, self.axis())
            .layer(Layer::bars(bars.map(|[at, loss]| [at, loss / self.rows as f64])))
    }

    /// A loss for each row, as a cell: `2.7%`, or `8.476`.
    pub fn cell(&self, loss: f64) -> String {
        self.cell_of_mean(loss / self.rows as f64)
    }

    pub fn cell_of_mean(&self, mean: f64) -> String {
        if self.classifies() { percent(mean) } else { num(mean) }
    }

    /// A loss in full: `2.7% (4 of 150 wrong)`.
    pub fn phrase(&self, loss: f64) -> String {
        let detail = match self.guess {
            Guess::Class(_) => format!("{} of {} wrong", whole(loss as usize), whole(self.rows)),
            Guess::Mean(_) => {
                format!("a typical miss of {}", num((loss / self.rows as f64).sqrt()))
            }
        };
        format!("{} ({detail})", self.cell(loss))
    }

    /// A loss as the JSON has it: `errors` and a count, or `mse` and a mean.
    pub fn field(&self, loss: f64) -> (&'static str, serde_json::Value) {
        match self.guess {
            Guess::Class(_) => ("errors", (loss as u64).into()),
            Guess::Mean(_) => ("mse", (loss / self.rows as f64).into()),
        }
    }

    pub fn guessing(&self) -> String {
        match &self.guess {
            Guess::Class(class) => format!("always guessing {}", label(class)),
            Guess::Mean(mean) => format!("always guessing {}", num(*mean)),
        }
    }

    /// Sets the fields for the model's error and for guessing.
    pub fn add_fields(&self, report: &mut Report) {
        let ((name, loss), (_, guess)) = (self.field(self.loss), self.field(self.guess_loss));
        report.field(name, loss).field(format!("guess_{name}"), guess);
        if self.classifies() {
            report.field("decided_by_tie", self.level);
        }
    }

    /// Shows the error, measured `how`, beside guessing, and warns if it is no better.
    pub fn show(&self, report: &mut Report, how: &str) {
        report
            .readout(format!("{} {how}", self.measure()), self.phrase(self.loss))
            .readout(self.guessing(), self.phrase(self.guess_loss));
        if self.classifies() {
            report.readout("decided by a tie", count(self.level, "answer"));
        }
        self.warn(report, "The model");
    }

    pub fn warn(&self, report: &mut Report, subject: &str) {
        // Twice the standard error of guessing, were each row a toss of the same coin.
        let share = self.guess_loss / self.rows as f64;
        let luck =
            if self.classifies() { 2.0 * (self.guess_loss * (1.0 - share)).sqrt() } else { 0.0 };
        if self.loss >= self.guess_loss {
            report.warning(format!("{subject} does no better than guessing."));
        } else if self.guess_loss - self.loss < luck {
            report.warning(format!("{subject} beats guessing by so little that it may be luck."));
        }
    }
}
