//! A first look at a table: k-NN beside the plainest model and beside guessing.

use super::tune::Tuned;
use crate::error::{Result, refuse};
use crate::figures::curve_figure;
use crate::score::Score;
use crate::{Check, Job, Kind, Settings};
use report::number::{count, whole};
use report::{Report, Table, row};
use tables::{Choices, Dataset};

/// The centroids are refitted for every row left out, if that takes this many steps at most.
const REFITTABLE: f64 = 3e7;

/// The report, and the losses in it: rows wrong, or summed squared errors.
pub struct FirstLook {
    /// What is shown.
    pub report: Report,
    /// Whether the target is a class.
    pub classifies: bool,
    /// The loss of k-NN.
    pub knn: f64,
    /// The loss of nearest centroid, or for amounts of ridge regression.
    pub plain: f64,
    /// The loss of always guessing.
    pub guessing: f64,
}

/// Says what was assumed, and shows k-NN's leave-one-out error and confusion table beside nearest
/// centroid and always guessing. For a target of amounts, ridge stands in for the centroids.
/// Without a `k`, it takes the best.
pub fn first_look(
    table: &tables::Table,
    target: Option<&str>,
    k: Option<usize>,
) -> Result<FirstLook> {
    let choices = Choices { target: target.map(String::from), ..Choices::default() };
    let (data, usual) = (Dataset::new(table.clone(), &choices)?, Settings::default());
    let job = Job::new(&data, &usual);
    let mut report = job.open("A first look at");
    let Tuned { prepared, repeated, curve, .. } = job.tuned(&mut report)?;
    let (best, most) = (curve.best_k(), curve.max_k());
    let k = k.unwrap_or(best);
    if !(1..=most).contains(&k) {
        refuse!("k is {k}, but with a row left out it must be from 1 to {most}.");
    }
    let score = Score::on_curve(&curve, k, &job.target()?.values);
    score.add_fields(report.field("k", k));
    let (rows, width) = (score.rows, prepared.points.width());

    let (kind, name) = match score.classifies() {
        true => (Kind::Centroid, "nearest centroid"),
        false => (Kind::Ridge, "ridge regression"),
    };
    let by_row = kind == Kind::Centroid && rows as f64 * rows as f64 * width as f64 <= REFITTABLE;
    let check = if by_row { Check::LeaveOneOut } else { Check::Usual };
    let (mut outcomes, warnings) = job.validate(&[kind], &check, &mut Report::default())?;
    let plain = outcomes.remove(0)?;
    let (plain_loss, plain_kept) = (plain.scored.score.loss, plain.fits[0].numbers_kept);

    let (measure, loss) = score.field(plain_loss);
    let how = if by_row { String::new() } else { format!(" The error of {name} is from folds.") };
    report
        .field(format!("{kind}_{measure}"), loss)
        .text(format!(
            "Each row is left out in turn and answered by the rest. Of k from 1 to {most}, the \
             best is {best}.{how}"
        ))
        .figure(curve_figure(&curve, &score))
        .table(
            Table::new(["model", score.measure(), "numbers kept"])
                .row(row![format!("k-NN, k = {k}"), score.phrase(score.loss), whole(rows * width)])
                .row(row![name, score.phrase(plain_loss), whole(plain_kept)])
                .row(row![score.guessing(), score.phrase(score.guess_loss), 1]),
        );
    score.warn(&mut report, "k-NN");
    report.warnings(warnings);
    if score.classifies() {
        let settings = Settings { k: Some(k), ..usual.clone() };
        let scored = Job::new(&data, &settings).by_one_search(&prepared, repeated.rule)?.scored;
        report.text(format!("What k-NN answered. A tie decided {}.", count(score.level, "answer")));
        scored.show_confusion(&mut report);
    }
    let (classifies, guessing) = (score.classifies(), score.guess_loss);
    Ok(FirstLook { report, classifies, knn: score.loss, plain: plain_loss, guessing })
}
