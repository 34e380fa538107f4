//! Scoring models on rows that they did not learn from. Everything is fitted on the training rows
//! alone: the fills, the scaling, k and lambda.

use crate::Kind;
use crate::error::{Result, refuse};
use crate::job::{Job, Prepared, Progress};
use crate::model::Verdict;
use crate::repeated::{Repeated, copies_among};
use crate::scored::Scored;
use crate::training::{Chosen, Trained};
use crate::words::notes_on;
use prelude::{Folds, Metric, Points, Repeats, Scaling, Targets};
use rayon::prelude::*;
use report::Report;
use report::number::{count, few, whole};
use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use tables::Table;

/// Each fold fits a model, so their number is the cost.
const MOST_FOLDS: usize = 20_000;
/// Folds of up to this many numbers run side by side. Larger ones fill the cores by themselves,
/// and each would take a copy of the rows.
const SMALL: usize = 1 << 20;

/// The rows to score a model on.
#[derive(Debug, Clone, Default)]
pub enum Check {
    /// Ten folds, or as many as a tiny table allows.
    #[default]
    Usual,
    /// This many folds.
    Folds(usize),
    /// A fold for each row.
    LeaveOneOut,
    /// Another table, and its targets if they are in a file of their own.
    Test(Table, Option<Table>),
}

/// How one model did.
pub(crate) struct Outcome {
    pub scored: Scored,
    /// The mean loss in each fold.
    pub fold_losses: Vec<f64>,
    /// What each fold fitted.
    pub fits: Vec<Fit>,
}

/// What is remembered of a model that was fitted for one fold.
pub(crate) struct Fit {
    pub description: String,
    pub chosen: Option<Chosen>,
    pub numbers_kept: usize,
    pub recall: Option<f64>,
    pub warning: Option<String>,
}

type Turn = Result<(Fit, Vec<Verdict>)>;

impl Job<'_> {
    /// Scores each of `kinds` on the same rows, and notes in `report` which rows those are. One
    /// model's failure leaves the others standing. Also gives any warnings about the rows.
    pub(crate) fn validate(
        &self,
        kinds: &[Kind],
        check: &Check,
        report: &mut Report,
    ) -> Result<(Vec<Result<Outcome>>, Vec<String>)> {
        // Folds follow the rows as they are, so that every scaling and metric meets the same ones.
        let plain = self.prepare_as(self.data.rows(), Scaling::None, Metric::Euclidean)?;
        let repeated = self.repeated(&plain.points)?;
        let job = Job { settings: &self.settled(repeated), ..*self };
        let mut warnings = Vec::from_iter(self.giveaway()?);
        let outcomes = match check {
            Check::Test(table, labels) => {
                report.notes(repeated.sentence().map(|it| format!("In training, {it}")));
                drop(plain);
                job.on_test(kinds, table, labels.as_ref(), report, &mut warnings)
            }
            _ => job.on_folds(kinds, check, plain, repeated, report),
        };
        Ok((outcomes?, warnings))
    }

    fn on_test(
        &self,
        kinds: &[Kind],
        table: &Table,
        labels: Option<&Table>,
        report: &mut Report,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Result<Outcome>>> {
        let (known, train) = (&self.target()?.values, self.data.rows());
        let (rows, truths) = self.data.targets_in(table, labels)?;
        let prepared = self.prepare(train)?;
        let file = table.name();
        report.field("rows", rows.len()).field("training_rows", train.len()).note(format!(
            "Fitted on {}, and scored on {} of {file}.",
            count(train.len(), "row"),
            count(rows.len(), "row")
        ));
        if rows.len() < table.rows() {
            let left = count(table.rows() - rows.len(), "row");
            report.note(format!("In {file}, {left} with no target could not be scored."));
        }
        report.notes(notes_on(table, &prepared.recipe));
        warnings.extend(unseen_classes(known, &truths, file));
        let queries = prepared.recipe.apply_rows(table, &rows)?;
        match copies_among((&prepared.points, known), (&queries, &truths))? {
            0 => {}
            copies if copies == rows.len() => {
                warnings
                    .push("Every test row is a training row too, which flatters the model.".into());
            }
            copies => {
                _ = report.note(format!(
                    "Of the test rows, {} match a training row in every feature and the target.",
                    whole(copies)
                ))
            }
        }
        let turns = self.turn(
            kinds,
            (&prepared.points, train, known),
            (&queries, table, &rows),
            self.progress,
        );
        let outcome = |turn: Turn| {
            let (fit, verdicts) = turn?;
            let scored = Scored::new(known, &truths, verdicts)?;
            Ok(Outcome { scored, fold_losses: Vec::new(), fits: vec![fit] })
        };
        Ok(turns.into_iter().map(outcome).collect())
    }

    fn on_folds(
        &self,
        kinds: &[Kind],
        check: &Check,
        plain: Prepared,
        repeated: Repeated,
        report: &mut Report,
    ) -> Result<Vec<Result<Outcome>>> {
        let (targets, groups) = (&self.target()?.values, repeated.groups());
        self.need_two(repeated)?;
        let folds = match *check {
            Check::Folds(folds) if !(2..=groups).contains(&folds) => refuse!(
                "--folds is {folds}, but it must be from 2 to {groups}, the number of rows that \
                 can be held out, or loo."
            ),
            Check::Folds(folds) => folds,
            Check::LeaveOneOut => groups,
            _ => groups.min(10),
        };
        repeated.note(report);
        let held_out = if folds == groups {
            "Each row is held out in turn".into()
        } else {
            format!(
                "The rows are dealt into {folds} folds by seed {}, each held out in turn",
                self.settings.seed()
            )
        };
        report.field("folds", folds).note(format!("{held_out}; everything is fitted on the rest."));
        if folds == groups && kinds == [Kind::Knn] && self.folds_differ_only_in_rows() {
            return Ok(vec![self.by_one_search(&self.prepare(self.data.rows())?, repeated.rule)]);
        }
        if folds > MOST_FOLDS {
            refuse!(
                "{} folds would each fit a model, past the limit of {}. Use --folds 10, or \
                 `nearest tune`, which leaves every row out in one search.",
                whole(folds),
                whole(MOST_FOLDS)
            );
        }
        let small = plain.points.rows() * plain.points.width() <= SMALL;
        let folds =
            Folds::stratified(&plain.points, targets, folds, repeated.rule, self.settings.seed())?;
        drop(plain);
        let (tests, turns): (Vec<_>, Vec<_>) =
            self.each_fold(kinds, &folds, small)?.into_iter().unzip();

        let mut turns: Vec<_> = turns.into_iter().map(Vec::into_iter).collect();
        let mut next_model = || {
            let turns: Vec<Turn> = turns.iter_mut().filter_map(Iterator::next).collect();
            let (mut verdicts, mut fits) = (vec![Verdict::default(); targets.rows()], Vec::new());
            for (test, turn) in tests.iter().zip(turns) {
                let (fit, answers) = turn?;
                test.iter().zip(answers).for_each(|(&row, answer)| verdicts[row] = answer);
                fits.push(fit);
            }
            let scored = Scored::new(targets, targets, verdicts)?;
            let mean_loss = |test: &Vec<usize>| {
                prelude::mean(&test.iter().map(|&row| scored.loss_of(row)).collect::<Vec<_>>())
            };
            // A fold of one row is all right or all wrong, which says nothing of the spread.
            let fold_losses =
                tests.iter().filter(|_| tests.len() < groups).map(mean_loss).collect();
            Ok(Outcome { scored, fold_losses, fits })
        };
        Ok(kinds.iter().map(|_| next_model()).collect())
    }

    /// Each fold's held-out rows, and what each model said of them.
    fn each_fold(
        &self,
        kinds: &[Kind],
        folds: &Folds,
        side_by_side: bool,
    ) -> Result<Vec<(Vec<usize>, Vec<Turn>)>> {
        let (targets, finished) = (&self.target()?.values, AtomicUsize::new(0));
        let progress = |part: f64| {
            let done = finished.load(Ordering::Relaxed) as f64 + part;
            (self.progress)("scoring folds", done / folds.count() as f64);
        };
        let one = |fold: usize| {
            let fold = folds.fold(fold);
            let [train, test] = [&fold.train, &fold.test]
                .map(|rows| rows.iter().map(|&at| self.data.rows()[at]).collect::<Vec<_>>());
            let (prepared, known) = (self.prepare(&train)?, targets.select(&fold.train));
            let within = |_: &str, part: f64| progress(if side_by_side { 0.0 } else { part });
            let queries = prepared.recipe.apply_rows(self.table(), &test)?;
            let turns = self.turn(
                kinds,
                (&prepared.points, &train, &known),
                (&queries, self.table(), &test),
                &within,
            );
            finished.fetch_add(1, Ordering::Relaxed);
            progress(0.0);
            Ok((fold.test, turns))
        };
        if !side_by_side {
            return (0..folds.count()).map(one).collect();
        }
        // Gathered in order first, so that the error reported is the same at any thread count.
        (0..folds.count()).into_par_iter().map(one).collect::<Vec<_>>().into_iter().collect()
    }

    /// Fits each model on the training rows, and asks it about the test rows.
    fn turn(
        &self,
        kinds: &[Kind],
        (points, train, targets): (&Points, &[usize], &Targets),
        (queries, table, test): (&Points, &Table, &[usize]),
        progress: Progress,
    ) -> Vec<Turn> {
        let one = |(at, &kind): (usize, &Kind)| {
            let in_fold = kind == Kind::Knn && train.len() < self.data.rows().len();
            if let Some(k) = self.settings.k.filter(|&k| in_fold && k > train.len()) {
                refuse!(
                    "-k is {k}, but a fold leaves only {} to learn from.",
                    count(train.len(), "row")
                );
            }
            let progress =
                |what: &str, part| progress(what, (at as f64 + part) / kinds.len() as f64);
            let training = Job { progress: &progress, ..*self }.training(points, targets);
            let trained = training.run(kind).map_err(|error| error.among(self.table(), train))?;
            let verdicts = trained.model.verdicts(queries, table, test)?;
            Ok((self.fit_of(trained), verdicts))
        };
        kinds.iter().enumerate().map(one).collect()
    }

    fn fit_of(&self, trained: Trained) -> Fit {
        Fit {
            chosen: trained.chosen(self.settings),
            numbers_kept: trained.model.numbers_kept(),
            recall: trained.model.neighbours().and_then(|model| model.index().recall()),
            description: trained.description,
            warning: trained.warning,
        }
    }

    /// Whether k-NN would fit nothing on a fold: no k, no scale, no fill and no list of categories.
    fn folds_differ_only_in_rows(&self) -> bool {
        let table = self.table();
        let plain = |&column: &usize| {
            table.kind(column) == tables::Kind::Numbers && table.gaps(column) == 0
        };
        self.settings.k.is_some()
            && self.scaling() == Scaling::None
            && self.data.features().iter().all(plain)
    }

    /// k-NN's leave-one-out answers for every row with a target, without a model for each.
    pub(crate) fn by_one_search(&self, prepared: &Prepared, repeats: Repeats) -> Result<Outcome> {
        let targets = &self.target()?.values;
        let trained = self.training(&prepared.points, targets).run(Kind::Knn)?;
        let scored = Scored::new(targets, targets, trained.model.held_out(repeats)?)?;
        Ok(Outcome { scored, fold_losses: Vec::new(), fits: vec![self.fit_of(trained)] })
    }
}

fn unseen_classes(known: &Targets, truths: &Targets, file: &str) -> Option<String> {
    let (Targets::Classes(known), Targets::Classes(truths)) = (known, truths) else { return None };
    let known: HashSet<&String> = known.names().iter().collect();
    let classes = truths.names().iter().zip(truths.counts());
    let unseen: Vec<_> = classes.filter(|(name, _)| !known.contains(name)).collect();
    (!unseen.is_empty()).then(|| {
        format!(
            "Training never saw {}, so {} of {file} can only be wrong.",
            few(unseen.iter().map(|(name, _)| format!("\"{name}\"")), 5),
            count(unseen.iter().map(|(_, rows)| rows).sum(), "row")
        )
    })
}
