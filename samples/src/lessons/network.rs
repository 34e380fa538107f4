//! Network: scores and shares, what a bias is for, and how a bad start gets stuck.

mod survey;

use super::gates::{self, History, INPUTS, XOR, plain_network};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{Activation, Labels, Layers, Network, NetworkTraining, Points, softmax};
use report::number::{count, fixed, loss, point, whole};
use report::{Layer, Report, Table, row};

const HIDDEN: Setting<Whole> = Setting::whole("hidden", "8", 1..=32, "Hidden units");
const ACTIVATION: Setting<Choice<Activation>> = Setting::choice(
    "activation",
    "relu",
    &[("relu", Activation::Relu), ("tanh", Activation::Tanh), ("linear", Activation::Linear)],
    "The bend in a hidden unit",
);
const RATE: Setting<Number> =
    Setting::log_number("rate", "0.2", 0.001..=10.0, "The size of a step");
const STEPS: Setting<Whole> = Setting::whole("steps", "3000", 1..=6000, "How many steps to take");
const ONES: Setting<Switch> =
    Setting::switch("ones", "on", "Draw the network that has a column of ones");
const STEP: Setting<Step> = Setting::step("step", "The step to show");

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Network",
    level: Level::Novice,
    summary: "Scores become shares, and a bad seed gets stuck",
    takes: Takes::Nothing,
    settings: &[&STEP, &ONES, &HIDDEN, &ACTIVATION, &RATE, &STEPS],
    run,
    not_shown: &[
        "That a share is a probability. Even a perfect fit gets only 0.731 here.",
        "That a loss which has stopped falling is the best there is. Another seed may do better.",
    ],
    text: text!("network", "survey"),
};

/// The inputs, with or without a third column that is always 1.
fn columns(inputs: &[[f64; 2]], ones: bool) -> Result<Points> {
    let rows: Vec<_> =
        inputs.iter().map(|&[x1, x2]| [x1, x2, 1.0][..2 + usize::from(ones)].to_vec()).collect();
    Ok(Points::from_rows(&rows)?)
}

/// Training towards one-hot targets: scores of (1, 0) for class 0, and (0, 1) for class 1.
fn training(run: &Run, seed: u64, ones: bool, steps: usize) -> Result<NetworkTraining> {
    let plain = plain_network(run.get(&HIDDEN), run.get(&RATE), steps, seed);
    let network = Network { activation: run.get(&ACTIVATION), ..plain };
    Ok(network.train(&columns(&INPUTS, ones)?, &Labels::new(XOR))?)
}

fn history<const ONES: bool>(run: &Run) -> Result<History> {
    Ok(History::of(training(run, run.seed(), ONES, run.get(&STEPS))?))
}

/// The class with the larger number, unless they are level to the digits that are printed.
fn winner(pair: &[f64]) -> Option<usize> {
    let lead = pair[1] - pair[0];
    (lead.abs() >= 0.001).then_some(usize::from(lead > 0.0))
}

fn rows_right(scores: &[Vec<f64>]) -> usize {
    scores.iter().zip(XOR).filter(|&(scores, class)| winner(scores) == Some(class)).count()
}

/// A rectified unit that is off for every row has no slope, so no step can bring it back.
fn dead_units(network: &Layers, inputs: &Points) -> Result<usize> {
    let outputs = network.outputs_of(0, inputs)?;
    Ok((0..outputs[0].len()).filter(|&unit| outputs.iter().all(|row| row[unit] == 0.0)).count())
}

fn table(scores: &[Vec<f64>]) -> Table {
    let pair = |pair: &[f64]| format!("({}, {})", fixed(pair[0], 3), fixed(pair[1], 3));
    let rows = scores.iter().enumerate().map(|(row, scores)| {
        let (answer, verdict) = match winner(scores) {
            Some(class) => (class.to_string(), if class == XOR[row] { "right" } else { "wrong" }),
            None => ("none".into(), "level"),
        };
        let target = ["(1, 0)", "(0, 1)"][XOR[row]];
        row![
            point(&INPUTS[row]),
            XOR[row],
            target,
            pair(scores),
            pair(&softmax(scores)),
            answer,
            verdict
        ]
    });
    Table::new(["input", "class", "target", "scores", "shares", "answer", "outcome"]).rows(rows)
}

fn run(run: &Run) -> Result<Report> {
    let histories = [run.cached(history::<false>)?, run.cached(history::<true>)?];
    let ones = run.get(&ONES);
    let watched = &histories[usize::from(ones)];
    let step = run.step(&STEP, watched.last_step());
    let at = |history: &History| history.network_at(step.min(history.last_step()));
    let networks = [at(&histories[0])?, at(&histories[1])?];
    let bare = networks[0].scores(&columns(&INPUTS, false)?)?;
    let mended = networks[1].scores(&columns(&INPUTS, true)?)?;

    let mut report = Report::new("Network: a classifier, and how it can get stuck");
    report
        .text(format!(
            "XOR again, through {}, but now with one output for each class. The outputs are called \
             scores, and the higher one wins. Softmax turns them into shares that add up to 1.",
            count(run.get(&HIDDEN), "hidden unit")
        ))
        .heading(format!("With no bias, at step {}", whole(step)))
        .table(table(&bare))
        .text("At (0, 0) both scores are stuck at 0, so neither class can win.")
        .heading(format!("With a column of ones, at step {}", whole(step)))
        .table(table(&mended))
        .text(
            "A third input that is always 1 gives each hidden unit something to weigh at (0, 0).",
        );
    if let Some(why) = &watched.stopped {
        report.warning(why);
    }

    let network = &networks[usize::from(ones)];
    let dead = dead_units(network, &columns(&INPUTS, ones)?)?;
    report
        .readout("step", whole(step))
        .readout("loss", loss(watched.losses[step]))
        .readout("dead units", dead);
    if run.draws() {
        let scores = network.scores(&columns(&gates::grid().points(), ones)?)?;
        let map =
            Layer::map(gates::grid(), scores.iter().flat_map(|s| softmax(s)).collect::<Vec<_>>());
        let title = format!(
            "Shares at step {step}, with {}",
            if ones { "a column of ones" } else { "no bias" }
        );
        let curves =
            [histories[1].curve().label("a column of ones"), histories[0].curve().label("no bias")];
        report.figure(gates::map(title, map, XOR)).figure(History::figure(step).layers(curves));
    }

    let order = |pair: &[f64]| pair[0].total_cmp(&pair[1]);
    let keeps_winner =
        |scores: &Vec<f64>| winner(scores).is_none() || order(scores) == order(&softmax(scores));
    let trained =
        histories[1].network_at(histories[1].last_step())?.scores(&columns(&INPUTS, true)?)?;
    report
        .claim("Softmax never changes the winner.", bare.iter().chain(&mended).all(keeps_winner))
        .claim("With no bias, both scores at (0, 0) stay exactly 0.", bare[0] == [0.0, 0.0])
        .claim(
            "With a column of ones, training from this seed gets every row right.",
            rows_right(&trained) == 4,
        )
        .field("scores", serde_json::json!({ "no_bias": bare, "ones": mended }))
        .field("shares", mended.iter().map(|scores| softmax(scores)).collect::<Vec<_>>())
        .field("starting_weights", histories[1].network_at(0)?.numbers().collect::<Vec<_>>())
        .field("dead_units", dead);
    run.cached(survey::survey)?.tell(run, &mut report);
    Ok(report)
}
