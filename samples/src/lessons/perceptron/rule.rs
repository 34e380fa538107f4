//! Rosenblatt's rule on three gates.

use super::{INPUTS, SHUFFLE, STEP, WATCH, XOR, gates};
use crate::{Result, Run};
use prelude::{Labels, Perceptron, PerceptronModel, Points};
use report::number::{count, point};
use report::{Axis, Figure, Layer, Mark, Report, Table, row};

const GATES: [(&str, [usize; 4]); 3] = [("AND", [0, 0, 0, 1]), ("OR", [0, 1, 1, 1]), ("XOR", XOR)];
const PASSES: usize = 100;

/// Rosenblatt's rule at work on one gate.
struct Attempt {
    /// The perceptron at the start, then after each update, with the row that caused it.
    updates: Vec<(Option<usize>, PerceptronModel)>,
    passes: usize,
    settled: bool,
}

fn attempt(run: &Run, wanted: [usize; 4]) -> Result<Attempt> {
    let shuffle = run.get(&SHUFFLE).then(|| run.seed());
    let rule = Perceptron { epochs: PASSES, shuffle, ..Perceptron::default() };
    let mut training = rule.train(&Points::from_rows(&INPUTS)?, &Labels::new(wanted))?;
    let (mut updates, mut passes) = (vec![(None, training.model().clone())], 0);
    while let Some(step) = training.next().transpose()? {
        passes = step.epoch;
        if step.updated {
            updates.push((Some(step.row), training.model().clone()));
        }
    }
    Ok(Attempt { updates, passes, settled: training.settled() })
}

fn score(model: &PerceptronModel, [x1, x2]: [f64; 2]) -> f64 {
    model.weights()[0][0] * x1 + model.weights()[0][1] * x2 + model.biases()[0]
}

/// The rows that the rule would still correct: those on the wrong side of the line, or on it.
fn mistakes(model: &PerceptronModel, wanted: [usize; 4]) -> usize {
    let side = |row: usize| if wanted[row] == 1 { 1.0 } else { -1.0 };
    (0..4).filter(|&row| side(row) * score(model, INPUTS[row]) <= 0.0).count()
}

pub fn one_line(run: &Run, report: &mut Report) -> Result<()> {
    let attempts = GATES.iter().map(|gate| attempt(run, gate.1)).collect::<Result<Vec<_>>>()?;
    let mut table =
        Table::new(["gate", "wanted", "updates", "passes", "weights", "bias", "outcome"]);
    for ((name, wanted), Attempt { updates, passes, settled }) in GATES.iter().zip(&attempts) {
        let (model, updates) = (&updates[updates.len() - 1].1, updates.len() - 1);
        let (weights, bias) = (point(&model.weights()[0]), model.biases()[0]);
        let outcome = if *settled { "learned" } else { "never settles" };
        table.push(row![
            name,
            wanted.map(|bit| bit.to_string()).join(" "),
            updates,
            passes,
            weights,
            bias,
            outcome
        ]);
        let fields = serde_json::json!({ "updates": updates, "settled": settled, "weights": model.weights()[0], "bias": bias });
        report.field(name.to_lowercase(), fields);
    }
    report
        .heading("One line")
        .text(
            "A gate wants a 0 or a 1 for each of the inputs (0, 0), (0, 1), (1, 0) and (1, 1). The \
             perceptron draws a line between the two answers, and moves it after each mistake.",
        )
        .table(table)
        .claim("Rosenblatt's rule learns AND and OR.", attempts[0].settled && attempts[1].settled)
        .claim(
            format!("On XOR it is still making mistakes after {PASSES} passes."),
            !attempts[2].settled,
        );
    if let Some(gate) = run.get(&WATCH) {
        watch_rule(run, GATES[gate], &attempts[gate], report);
    }
    Ok(())
}

/// The perceptron after some number of updates.
fn watch_rule(
    run: &Run,
    (name, wanted): (&str, [usize; 4]),
    attempt: &Attempt,
    report: &mut Report,
) {
    // XOR goes round and round, and a few rounds show that.
    let updates = &attempt.updates[..attempt.updates.len().min(41)];
    let step = run.step(&STEP, updates.len() - 1);
    let (cause, model) = &updates[step];
    let rows = updates[..=step].iter().enumerate().map(|(update, (row, model))| {
        let cause = row.map_or("(start)".into(), |row| point(&INPUTS[row]));
        row![update, cause, point(&model.weights()[0]), model.biases()[0], mistakes(model, wanted)]
    });
    let side = |at| 0.5 + score(model, at).clamp(-0.5, 0.5);
    let shares = gates::grid().points().into_iter().flat_map(|at| [1.0 - side(at), side(at)]);
    let map = Layer::map(gates::grid(), shares.collect::<Vec<_>>());
    let ring =
        cause.map(|row| Layer::points([INPUTS[row]]).mark(Mark::Ring).label("just corrected"));
    let wrong = updates
        .iter()
        .zip(0..)
        .map(|((_, model), at)| [f64::from(at), mistakes(model, wanted) as f64]);
    report
        .heading(format!("{name}, update by update"))
        .table(Table::new(["update", "mistake at", "weights", "bias", "rows wrong"]).rows(rows))
        .readout("update", step)
        .readout("rows wrong", mistakes(model, wanted))
        .figure(
            gates::map(format!("{name} after {}", count(step, "update")), map, wanted)
                .layers(ring)
                .in_terminal(),
        )
        .figure(
            Figure::new(
                "loss",
                "Rows wrong, by update",
                "update",
                Axis::new("rows wrong").range(0.0, 4.2),
            )
            .layer(Layer::vertical(step as f64).dashed())
            .layer(Layer::line(wrong).mark(Mark::Small)),
        );
}
