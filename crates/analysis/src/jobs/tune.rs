//! The leave-one-out error for every k, from one search.

use crate::Kind;
use crate::error::{Result, refuse};
use crate::figures::curve_figure;
use crate::job::{Job, Prepared};
use crate::repeated::Repeated;
use crate::score::Score;
use crate::training::rules;
use crate::words::{add_recall, name};
use prelude::{Curve, Folds, Metric, Scaling};
use report::number::{count, whole};
use report::{Report, Table, row};
use serde_json::json;

/// The other scalings are tried on every row if a plain search would take this many steps at most.
const QUICK: f64 = 5e8;
/// Otherwise they are tried on a sample of about this many rows at most.
const SAMPLE: usize = 5000;
/// A table of up to this many rows may be an exercise that was set to be worked by hand.
const BY_HAND: usize = 50;

/// The search over all rows, which are scaled once.
pub(crate) struct Tuned {
    pub prepared: Prepared,
    pub repeated: Repeated,
    pub curve: Curve,
    /// The score at the best k.
    pub score: Score,
}

impl Job<'_> {
    /// Finds the best k, and shows what the other scalings would give.
    pub fn tune(&self) -> Result<Report> {
        if self.settings.kind() != Kind::Knn || self.settings.k.is_some() {
            refuse!(
                "tune tries every k for k-NN, up to --max-k. To score one k or another model, use \
                 `nearest evaluate`, as in `-k 3 --folds loo`."
            );
        }
        let mut report = self.open("Choosing k for");
        let scaled_unasked = self.settings.scale.is_none() && self.scaling() != Scaling::None;
        if scaled_unasked && self.data.rows().len() <= BY_HAND {
            report.note("A textbook exercise usually means --scale none.");
        }
        let tuned = self.tuned(&mut report)?;
        let Tuned { curve, score, .. } = &tuned;
        let best = curve.best_k();
        report
            .text(format!(
                "k-NN with {}, leaving each row out in turn, for k from 1 to {}.",
                rules(self.settings.knn(best)),
                whole(curve.max_k())
            ))
            .readout("best k", whole(best));
        score.show(&mut report, "by leave-one-out");
        report.warnings(self.giveaway()?);
        if best == self.settings.max_k() && best > 1 {
            report.warning("The best k is the largest tried. A larger --max-k may find a better.");
        }
        add_recall(&mut report, curve.recall);
        report.figure(curve_figure(curve, score).in_terminal());
        self.show_curve(&mut report, curve, score);
        report.text(
            "The lowest of many errors is partly luck. For the error to expect on new rows, \
             `nearest evaluate` chooses k afresh inside each fold.",
        );
        self.show_scalings(&mut report, &tuned)?;
        Ok(report)
    }

    pub(crate) fn tuned(&self, report: &mut Report) -> Result<Tuned> {
        let (targets, rows) = (&self.target_for(Kind::Knn, false)?.values, self.data.rows());
        let prepared = self.prepare(rows)?;
        let repeated = self.repeated(&prepared.points)?;
        self.need_two(repeated)?;
        repeated.note(report);
        let curve = self.training(&prepared.points, targets).curve(repeated.rule)?;
        let score = Score::on_curve(&curve, curve.best_k(), targets);
        score.add_fields(report.field("best_k", curve.best_k()));
        Ok(Tuned { prepared, repeated, curve, score })
    }

    fn show_curve(&self, report: &mut Report, curve: &Curve, score: &Score) {
        let (best, all) = (curve.best_k(), 1..=curve.max_k());
        let point = |k: usize| {
            let (name, loss) = score.field(curve.losses[k - 1]);
            json!({"k": k, name: loss, "decided_by_tie": curve.level[k - 1]})
        };
        report.field("curve", all.clone().map(point).collect::<Vec<_>>());

        let every = curve.max_k() <= 20 || self.settings.max_k.is_some();
        let line = |k: usize| {
            let (loss, mark) = (curve.losses[k - 1], if k == best { "<- best" } else { "" });
            match score.classifies() {
                true => row![
                    k,
                    whole(curve.errors(k)),
                    score.cell(loss),
                    whole(curve.level[k - 1]),
                    mark
                ],
                false => row![k, score.cell(loss), mark],
            }
        };
        let header: &[&str] = match score.classifies() {
            true => &["k", "wrong", "error", "decided by a tie", ""],
            false => &["k", "mean squared error", ""],
        };
        let shown = all.filter(|&k| every || k <= 10 || k % 5 == 0 || k == best);
        report.table(Table::new(header).rows(shown.map(line)));
    }

    fn show_scalings(&self, report: &mut Report, tuned: &Tuned) -> Result<()> {
        let (targets, repeats) = (&self.target()?.values, tuned.repeated.rule);
        let (all, width) = (targets.rows(), tuned.prepared.points.width());
        let mut sample: Vec<usize> = (0..all).collect();
        report.heading("Other scalings");
        if all as f64 * all as f64 * width as f64 > QUICK && tuned.repeated.groups() >= 40 {
            if self.table().is_array() {
                report.text("They are not tried on a large array. Ask for one with --scale.");
                return Ok(());
            }
            // One fold of several has its share of every class, and ignores the order of the rows.
            let plain = self.prepare_as(self.data.rows(), Scaling::None, Metric::Euclidean)?.points;
            let parts = all.div_ceil(SAMPLE).max(4).min(tuned.repeated.groups() / 2);
            sample = Folds::stratified(&plain, targets, parts, repeats, self.settings.seed())?
                .fold(0)
                .test;
            let sample = count(sample.len(), "row");
            report.text(format!("On a sample of {sample}, so compare these only with each other."));
        }
        let rows: Vec<usize> = sample.iter().map(|&at| self.data.rows()[at]).collect();
        let (targets, mut fields) = (targets.select(&sample), Vec::new());
        let mut table = Table::new(["--scale", "best k", tuned.score.measure(), ""]);
        for scaling in [Scaling::Standard, Scaling::Range, Scaling::None] {
            let in_use = scaling == self.scaling();
            let curve = match in_use && rows.len() == all {
                true => Ok(tuned.curve.clone()),
                false => self
                    .prepare_as(&rows, scaling, self.settings.metric())
                    .and_then(|prepared| self.training(&prepared.points, &targets).curve(repeats)),
            };
            // Scaling can put a row at zero, where it has no cosine distance.
            let Ok(curve) = curve else {
                table.push(row![name(&scaling), "", "", "cannot be used with this metric"]);
                continue;
            };
            let (best, mark) = (curve.best_k(), if in_use { "<- in use" } else { "" });
            let score = Score::on_curve(&curve, best, &targets);
            let (measure, loss) = score.field(score.loss);
            fields
                .push(json!({"scale": scaling, "rows": rows.len(), "best_k": best, measure: loss}));
            table.push(row![name(&scaling), best, score.cell(score.loss), mark]);
        }
        report.table(table).field("scalings", fields);
        Ok(())
    }
}
