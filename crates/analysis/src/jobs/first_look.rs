//! A first look at a table: k-NN beside the plainest model and beside guessing.

use super::tune::{Tuned, curve_figure};
use crate::error::Result;
use crate::scored::Scored;
use crate::{Check, Job, Kind, Settings};
use report::number::{count, whole};
use report::{Report, Table, row};
use tables::{Choices, Dataset};

/// The centroids are refitted for every row left out, if that takes this many steps at most.
const REFITTABLE: f64 = 3e7;

/// Says what was assumed, chooses k by leave-one-out, and shows its confusion table beside nearest
/// centroid and always guessing. For a target of amounts, ridge stands in for the centroids.
pub fn first_look(table: &tables::Table, target: Option<&str>) -> Result<Report> {
    let choices = Choices { target: target.map(String::from), ..Choices::default() };
    let (data, usual) = (Dataset::new(table.clone(), &choices)?, Settings::default());
    let job = Job::new(&data, &usual);
    let mut report = job.open("A first look at");
    let Tuned { prepared, repeated, curve, score } = job.tuned(&mut report)?;
    let (k, rows, width) = (curve.best_k(), score.rows, prepared.points.width());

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
            "Each row is left out in turn and answered by the rest. Of k from 1 to {}, the best is \
             {k}.{how}",
            curve.max_k()
        ))
        .figure(curve_figure(&curve, &score))
        .table(
            Table::new(["model", score.measure(), "numbers kept"])
                .row(row![format!("k-NN, k = {k}"), score.phrase(score.loss), whole(rows * width)])
                .row(row![name, score.phrase(plain_loss), whole(plain_kept)])
                .row(row![score.guessing(), score.phrase(score.guess_loss), 1]),
        );
    score.warn(&mut report, "k-NN");
    warnings.into_iter().for_each(|warning| _ = report.warning(warning));
    if score.classifies() {
        let settings = Settings { k: Some(k), ..usual.clone() };
        let scored: Scored =
            Job::new(&data, &settings).by_one_search(&prepared, repeated.rule)?.scored;
        report.text(format!("What k-NN answered. A tie decided {}.", count(score.level, "answer")));
        scored.show_confusion(&mut report);
    }
    Ok(report)
}
