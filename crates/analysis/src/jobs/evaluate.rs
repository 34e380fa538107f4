//! The error to expect on new rows: of one model in detail, or of every model side by side.

use crate::Kind;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::score::Score;
use crate::training::Chosen;
use crate::validation::{Check, Outcome};
use crate::words::add_recall;
use report::number::{count, few, list, num, whole};
use report::{Axis, Figure, Ink, Layer, Report, Table, row};
use serde_json::json;

impl Job<'_> {
    /// Scores the model on rows that it did not learn from.
    pub fn evaluate(&self, check: &Check) -> Result<Report> {
        let kind = self.settings.kind();
        self.target_for(kind, !matches!(check, Check::Test(..)))?;
        let mut report = self.open(&format!("Evaluating {kind} on"));
        let (mut outcomes, warnings) = self.validate(&[kind], check, &mut report)?;
        let outcome = outcomes.remove(0)?;
        let score = &outcome.scored.score;

        score.add_fields(report.field("model", kind));
        report
            .field("standard_error", outcome.scored.standard_error())
            .text(outcome.model_sentence());
        if let Some(chosen) = outcome.fits[0].chosen {
            report.field(format!("chosen_{}", chosen.name()), Vec::from_iter(outcome.chosen()));
        }
        score.show(&mut report, "on held-out rows");
        report.warnings(warnings).warnings(outcome.warning());
        let folds = outcome.fold_range().map(|range| format!(" The folds ran from {range}."));
        report.text(format!(
            "Give or take {}, its standard error.{}",
            outcome.standard_error(),
            folds.unwrap_or_default()
        ));
        add_recall(&mut report, outcome.recall());
        outcome.scored.show(&mut report);
        Ok(report)
    }

    /// Scores every model that can do the task, on the same rows.
    pub fn compare(&self, check: &Check) -> Result<Report> {
        let task = self.target()?.task;
        let kinds: Vec<Kind> = Kind::ALL.into_iter().filter(|kind| kind.can(task)).collect();
        self.settings.check(&kinds, !matches!(check, Check::Test(..)))?;
        let mut report = self.open("Comparing models on");
        let (outcomes, mut warnings) = self.validate(&kinds, check, &mut report)?;
        let (mut done, mut failed) = (Vec::new(), Vec::new());
        for (kind, outcome) in kinds.into_iter().zip(outcomes) {
            match outcome {
                Ok(outcome) => done.push((kind, outcome)),
                Err(error) => failed.push((kind, error)),
            }
        }
        if done.is_empty() {
            return Err(failed.remove(0).1);
        }
        done.sort_by(|a, b| a.1.scored.score.loss.total_cmp(&b.1.scored.score.loss));
        warnings.extend(done.iter().filter_map(|(_, outcome)| outcome.warning()));
        warnings.extend(failed.iter().map(|(kind, error)| format!("{kind} failed: {error}")));
        show_models(&mut report, &done, &failed);
        done[0].1.scored.score.warn(&mut report, "Even the best model");
        report.warnings(warnings);
        add_recall(&mut report, done.iter().find_map(|(_, outcome)| outcome.recall()));
        Ok(report)
    }
}

/// `done` is in order of error.
fn show_models(report: &mut Report, done: &[(Kind, Outcome)], failed: &[(Kind, Error)]) {
    let (best_kind, best) = (done[0].0, &done[0].1.scored);
    let guess = Score { loss: best.score.guess_loss, ..best.score.clone() };
    let kept = if done[0].1.fits.len() > 1 { "numbers kept in a fold" } else { "numbers kept" };
    let mut table = Table::new(["model", guess.measure(), "give or take", kept, "keeps"]);
    let mut fields = Vec::new();
    for (kind, outcome) in done {
        let (score, kept) = (&outcome.scored.score, outcome.numbers_kept());
        table.push(row![
            kind,
            score.cell(score.loss),
            outcome.standard_error(),
            whole(kept),
            keeps(*kind)
        ]);
        let (measure, loss) = score.field(score.loss);
        fields.push(json!({
            "model": kind, measure: loss, "standard_error": outcome.scored.standard_error(),
            "fold_errors": outcome.fold_losses, "numbers_kept": kept, "decided_by_tie": score.level,
        }));
    }
    fields.extend(
        failed.iter().map(|(kind, error)| json!({"model": kind, "failed": error.to_string()})),
    );
    table.push(row!["guessing", guess.cell(guess.loss), "", 1, guess.guessing()]);
    best.score.add_fields(report.field("best_model", best_kind).field("models", fields));

    let close = done[1..].iter().filter(|(_, outcome)| !outcome.scored.is_clearly_behind(best));
    let close: Vec<String> = close.map(|(kind, _)| kind.to_string()).collect();
    let verdict = match close.len() {
        0 => format!("The lowest error is {best_kind}'s, by more than luck would explain."),
        _ => format!(
            "The lowest error is {best_kind}'s, but these rows cannot tell it from {}.",
            list(close)
        ),
    };
    report.table(table).text(format!("\"Give or take\" is the standard error. {verdict}"));
    let ties = done.iter().filter(|(_, outcome)| outcome.scored.score.level > 0);
    let ties: Vec<_> = ties
        .map(|(kind, it)| format!("{} for {kind}", count(it.scored.score.level, "answer")))
        .collect();
    if !ties.is_empty() {
        report.text(format!("A tie decided {}.", few(ties.into_iter(), 9)));
    }
    report.figure(models_figure(done, &guess));
}

/// Each model's error as a dot with its standard error, the best at the top.
fn models_figure(done: &[(Kind, Outcome)], guess: &Score) -> Figure {
    let mean = |score: &Score| score.loss / score.rows as f64;
    let dots = || done.iter().rev().zip(0..).map(|((_, it), at)| (&it.scored, f64::from(at)));
    let whiskers = dots()
        .map(|(it, at)| [-1.0, 1.0].map(|side| [mean(&it.score) + side * it.standard_error(), at]));
    let near = dots().any(|(it, _)| 3.0 * it.score.loss >= guess.loss);
    let models = Axis::named("model", done.iter().rev().map(|it| it.0));
    Figure::new("models", "Error on held-out rows", guess.axis(), models)
        .layers(near.then(|| Layer::vertical(mean(guess)).dashed().label(guess.guessing())))
        .layer(Layer::segments(whiskers).label("standard error"))
        .layer(Layer::points(dots().map(|(it, at)| [mean(&it.score), at])).ink(Ink::Series(0)))
}

fn keeps(kind: Kind) -> &'static str {
    match kind {
        Kind::Knn => "every row",
        Kind::Centroid => "a point for each class",
        Kind::Prototypes | Kind::Lvq => "a few points for each class",
        Kind::Perceptron | Kind::Logistic => "weights for each class",
        Kind::Ridge | Kind::Lasso => "a weight for each term",
        Kind::Network => "layers of weights",
    }
}

impl Outcome {
    /// What the data chose in each fold.
    fn chosen(&self) -> impl Iterator<Item = Chosen> {
        self.fits.iter().filter_map(|fit| fit.chosen)
    }

    fn model_sentence(&self) -> String {
        let description = &self.fits[0].description;
        let Some(first) = self.fits[0].chosen else {
            return format!("The model is {description}.");
        };
        let (name, by, value) = (first.name(), first.by(), first.value());
        let [low, high] =
            [f64::min, f64::max].map(|end| num(self.chosen().map(Chosen::value).fold(value, end)));
        if low == high {
            return format!("The model is {description}. {by} on the training rows chose {name}.");
        }
        let own = format!("{name} = {}", num(value));
        let description = description.replacen(&own, &format!("{name} from {low} to {high}"), 1);
        format!("The model is {description}. {by} chose {name} in each fold.")
    }

    fn standard_error(&self) -> String {
        self.scored.score.cell_of_mean(self.scored.standard_error())
    }

    fn fold_range(&self) -> Option<String> {
        let [low, high] = [f64::min, f64::max].map(|end| {
            self.fold_losses
                .iter()
                .copied()
                .reduce(end)
                .map(|it| self.scored.score.cell_of_mean(it))
        });
        Some(format!("{} to {}", low?, high?))
    }

    fn numbers_kept(&self) -> usize {
        self.fits.iter().map(|fit| fit.numbers_kept).max().unwrap_or(0)
    }

    fn recall(&self) -> Option<f64> {
        self.fits.iter().filter_map(|fit| fit.recall).reduce(f64::min)
    }

    fn warning(&self) -> Option<String> {
        self.fits.iter().find_map(|fit| fit.warning.clone())
    }
}
