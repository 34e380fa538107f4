//! The leave-one-out error for every k, from one search.

use crate::Kind;
use crate::error::{Result, refuse};
use crate::job::{Job, Prepared};
use crate::repeated::Repeated;
use crate::score::Score;
use crate::training::{Training, rules};
use crate::words::{add_recall, name};
use prelude::{Curve, Folds, Metric, Points, Repeats, Scaling, Targets};
use report::number::{count, whole};
use report::{Figure, Ink, Layer, Mark, Report, Table, row};
use serde_json::json;

/// The other scalings are tried on every row if a plain search would take this many steps at most.
const QUICK: f64 = 5e8;
/// Otherwise they are tried on a sample of about this many rows at most.
const SAMPLE: usize = 5000;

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
            refuse!("tune tries every k for k-NN. To score one k or another model, use evaluate.");
        }
        let mut report = self.open("Choosing k for");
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
        self.giveaway()?.map(|warning| report.warning(warning));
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
        let curve = self.curve(&prepared.points, targets, repeated.rule)?;
        let score = Score::on_curve(&curve, curve.best_k(), targets);
        score.add_fields(report.field("best_k", curve.best_k()));
        Ok(Tuned { prepared, repeated, curve, score })
    }

    fn curve(&self, points: &Points, targets: &Targets, repeats: Repeats) -> Result<Curve> {
        Training { settings: self.settings, points, targets, progress: self.progress }
            .curve(repeats)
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
                    .and_then(|prepared| self.curve(&prepared.points, &targets, repeats)),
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

/// The error against k. Guessing is drawn too, unless it lies so far above as to flatten the curve.
pub(crate) fn curve_figure(curve: &Curve, score: &Score) -> Figure {
    let point = |k: usize| [k as f64, curve.mean_loss(k)];
    let near = curve.losses.iter().any(|&loss| 1.5 * loss >= score.guess_loss);
    let guess =
        Layer::horizontal(score.guess_loss / score.rows as f64).dashed().label(score.guessing());
    let best = Layer::points([point(curve.best_k())]).mark(Mark::Ring).ink(Ink::Strong);
    Figure::new("curve", "Leave-one-out error for each k", "k", score.axis())
        .layers(near.then_some(guess))
        .layer(Layer::line((1..=curve.max_k()).map(point)).label("k-NN"))
        .layer(best.label(format!("best, k = {}", curve.best_k())))
}
