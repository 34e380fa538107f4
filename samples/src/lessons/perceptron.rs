//! Perceptron: one line learns AND and OR. XOR takes a hidden layer.

use super::gates::{self, History, INPUTS, XOR, plain_network};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{Labels, Perceptron, PerceptronModel, Points};
use report::number::{ROUNDING_FLOOR, count, fixed, loss, point, whole};
use report::{Axis, Figure, Layer, Mark, Report, Table, row};

const GATES: [(&str, [usize; 4]); 3] = [("AND", [0, 0, 0, 1]), ("OR", [0, 1, 1, 1]), ("XOR", XOR)];
const PASSES: usize = 100;

/// One of the `GATES` under Rosenblatt's rule, or else the network.
const WATCH: Setting<Choice<Option<usize>>> = Setting::choice(
    "watch",
    "network",
    &[("and", Some(0)), ("or", Some(1)), ("xor", Some(2)), ("network", None)],
    "The run to draw and step through: the perceptron on a gate, or the network on XOR",
);
const STEP: Setting<Step> = Setting::step("step", "The step of that run to show");
const SHUFFLE: Setting<Switch> =
    Setting::switch("shuffle", "off", "Show the perceptron the rows in a new order on each pass");
const HIDDEN: Setting<Whole> = Setting::whole("hidden", "16", 1..=64, "Hidden units");
const RATE: Setting<Number> =
    Setting::log_number("rate", "0.2", 0.001..=10.0, "The size of the network's steps");
const STEPS: Setting<Whole> = Setting::whole("steps", "3000", 1..=20_000, "How many it takes");

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Perceptron",
    level: Level::Novice,
    summary: "One line learns AND and OR; XOR takes a hidden layer",
    takes: Takes::Nothing,
    settings: &[&WATCH, &STEP, &SHUFFLE, &HIDDEN, &RATE, &STEPS],
    run,
    not_shown: &[
        "Generalisation. The network has memorised four points, and was tested on the same four.",
    ],
    text: text!("perceptron"),
};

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

fn network_from(run: &Run, seed: u64) -> Result<prelude::NetworkTraining> {
    let network = plain_network(run.get(&HIDDEN), run.get(&RATE), run.get(&STEPS), seed);
    let wanted = Points::from_rows(&XOR.map(|output| [output as f64]))?;
    Ok(network.train_outputs(&Points::from_rows(&INPUTS)?, &wanted)?)
}

fn history(run: &Run) -> Result<History> {
    Ok(History::of(network_from(run, run.seed())?))
}

fn run(run: &Run) -> Result<Report> {
    let mut report = Report::new("Perceptron: learning from mistakes");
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
        watch_rule(run, GATES[gate], &attempts[gate], &mut report);
    }
    hidden_layer(run, &mut report)?;
    Ok(report)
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

fn hidden_layer(run: &Run, report: &mut Report) -> Result<()> {
    let (history, inputs) = (run.cached(history)?, Points::from_rows(&INPUTS)?);
    let (watched, last) = (run.get(&WATCH).is_none(), history.last_step());
    let step = if watched { run.step(&STEP, last) } else { last };
    let (drawn, network) = (history.network_at(0)?, history.network_at(step)?);
    let (before, now) = (drawn.scores(&inputs)?.concat(), network.scores(&inputs)?.concat());

    let mut table = Table::new(row![
        "input",
        "wanted",
        "at step 0",
        format!("at step {}", whole(step)),
        "outcome"
    ]);
    for row in 0..4 {
        let near = (now[row] - XOR[row] as f64).abs() < 0.01;
        let verdict = if row == 0 {
            "forced, not learned"
        } else if near {
            "learned"
        } else {
            "not learned"
        };
        table.push(row![
            point(&INPUTS[row]),
            XOR[row],
            fixed(before[row], 3),
            fixed(now[row], 3),
            verdict
        ]);
    }
    report
        .heading("A hidden layer")
        .text(format!(
            "Now XOR goes through {}, with no bias. The loss measures how wrong the outputs are, \
             and each step moves every weight a little to lower it.",
            count(run.get(&HIDDEN), "rectified unit")
        ))
        .table(history.table())
        .table(table)
        .text("With no bias, zero in gives zero out whatever the weights are. The first row was right before training began.");
    if let Some(why) = &history.stopped {
        report.warning(why);
    }
    if watched && run.draws() {
        let outputs = network.scores(&Points::from_rows(&gates::grid().points())?)?.concat();
        let shares =
            outputs.iter().map(|output| output.clamp(0.0, 1.0)).flat_map(|one| [1.0 - one, one]);
        let map = Layer::map(gates::grid(), shares.collect::<Vec<_>>());
        report
            .readout("step", whole(step))
            .readout("loss", loss(history.losses[step]))
            .figure(gates::map(format!("The network's output at step {step}"), map, XOR))
            .figure(History::figure(step).layer(history.curve()));
    }

    let (again, other) =
        (network_from(run, run.seed())?, network_from(run, run.seed().wrapping_add(1))?);
    report
        .claim(
            "A hidden layer learns XOR: the loss falls to the rounding floor.",
            history.losses[last] < ROUNDING_FLOOR,
        )
        .claim(
            "The output at (0, 0) is exactly 0, trained or not.",
            before[0] == 0.0 && now[0] == 0.0,
        )
        .claim(
            "The same seed draws the same network, and another seed draws another.",
            again.layers() == drawn && other.layers() != drawn,
        )
        .field("starting_weights", drawn.numbers().collect::<Vec<_>>())
        .field("outputs", now)
        .field("loss", history.losses[step]);
    Ok(())
}
