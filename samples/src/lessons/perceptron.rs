//! Perceptron: one line learns AND and OR. XOR takes a hidden layer.

mod rule;

use super::gates::{self, History, INPUTS, XOR, plain_network};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{NetworkTraining, Points};
use report::number::{ROUNDING_FLOOR, count, fixed, loss, point, whole};
use report::{Layer, Report, Table, row};

/// One of three gates under Rosenblatt's rule, or else the network.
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
    text: text!("perceptron", "rule"),
};

fn network_from(run: &Run, seed: u64) -> Result<NetworkTraining> {
    let network = plain_network(run.get(&HIDDEN), run.get(&RATE), run.get(&STEPS), seed);
    let wanted = Points::from_rows(&XOR.map(|output| [output as f64]))?;
    Ok(network.train_outputs(&Points::from_rows(&INPUTS)?, &wanted)?)
}

fn history(run: &Run) -> Result<History> {
    Ok(History::of(network_from(run, run.seed())?))
}

fn run(run: &Run) -> Result<Report> {
    let mut report = Report::new("Perceptron: learning from mistakes");
    rule::one_line(run, &mut report)?;
    hidden_layer(run, &mut report)?;
    Ok(report)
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
