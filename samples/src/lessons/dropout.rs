//! Dropout: a network large enough to learn the noise, and two ways to hold it back.

use super::sample::{DATA, Labelled, NOISE, OVERLAP, Sample};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{Activation, DataSet, Layers as Weights, Network, NetworkClassifier};
use report::number::{count, fixed, percent, whole};
use report::{Axis, Figure, Ink, Layer, Report, Table, row};
use serde::Serialize;

const LAYERS: Setting<Layers> =
    Setting::layers("layers", "64,64", 3, 64, "The number of units in each hidden layer");
const ACTIVATION: Setting<Choice<Activation>> = Setting::choice(
    "activation",
    "relu",
    &[("relu", Activation::Relu), ("tanh", Activation::Tanh), ("sigmoid", Activation::Sigmoid)],
    "The bend in each hidden unit",
);
const DROPOUT: Setting<Number> = Setting::number(
    "dropout",
    "0.5",
    0.0..=0.9,
    "The share of units that are silenced at each step",
);
const LAMBDA: Setting<Number> =
    Setting::log_number("lambda", "0.01", 1e-5..=1.0, "The strength of the L2 penalty").or_zero();
const SIZE: Setting<Whole> =
    Setting::whole("size", "60", 10..=200, "The number of training points");
const SPREAD: Setting<Number> = OVERLAP.with_default("0.4");
const EPOCH: Setting<Step> = Setting::step("epoch", "The pass over the training points to show");

const EPOCHS: usize = 150;
const TEST_POINTS: usize = 400;

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Dropout",
    level: Level::Advanced,
    summary: "A wide network learns the noise, unless something holds it back",
    takes: Takes::Nothing,
    settings: &[&EPOCH, &DROPOUT, &LAMBDA, &LAYERS, &ACTIVATION, &DATA, &SIZE, &SPREAD, &NOISE],
    run,
    not_shown: &[
        "Which of the two is better. Neither lambda nor the dropout share was tuned.",
        "That a lower loss means fewer errors. Much of the gain is from being less sure when wrong.",
    ],
    text: text!("dropout"),
};

fn sample(run: &Run) -> Result<Sample> {
    let (shape, size) = (run.get(&DATA), run.get(&SIZE));
    let (overlap, label_noise) = (run.get(&SPREAD), run.get(&NOISE));
    Sample::draw(DataSet { shape, classes: 2, size, overlap, label_noise }, TEST_POINTS, run.seed())
}

/// How a network does on some points, with no unit silenced and no penalty counted.
#[derive(Clone, Copy, Serialize)]
struct Score {
    loss: f64,
    error: f64,
}

fn score(weights: &Weights, on: &Labelled) -> Result<Score> {
    let (mut loss, mut wrong) = (0.0, 0.0);
    for (scores, &class) in weights.scores(&on.points)?.iter().zip(on.labels.ids()) {
        // Minus the log of the right class's softmax share, in a form that cannot overflow.
        let behind = scores[1 - class] - scores[class];
        loss += behind.max(0.0) + libm::log1p(libm::exp(-behind.abs()));
        wrong += f64::from(usize::from(scores[1] > scores[0]) != class);
    }
    Ok(Score { loss: loss / on.rows() as f64, error: wrong / on.rows() as f64 })
}

/// A network after some epochs.
#[derive(Serialize)]
struct Stage {
    #[serde(skip)]
    weights: Weights,
    train: Score,
    test: Score,
}

/// The start and every epoch. All three networks start from the same weights.
fn train(run: &Run, lambda: f64, dropout: f64) -> Result<Vec<Stage>> {
    let sample = run.cached(sample)?;
    let (hidden, activation, seed) = (run.get(&LAYERS), run.get(&ACTIVATION), run.seed());
    let pace = Network { rate: 0.01, batch: 20, epochs: EPOCHS, ..Network::default() };
    let network = Network { hidden, activation, lambda, dropout, seed, ..pace };
    let mut training = network.train(&sample.train.points, &sample.train.labels)?;
    let mut stages = Vec::new();
    loop {
        let weights = training.layers();
        let (train, test) = (score(&weights, &sample.train)?, score(&weights, &sample.test)?);
        stages.push(Stage { weights, train, test });
        if training.next().transpose()?.is_none() {
            return Ok(stages);
        }
    }
}

fn run(run: &Run) -> Result<Report> {
    // Each is cached by itself, so that a slider trains only the network that it changes.
    let (plain, (penalised, dropped)) = rayon::join(
        || run.cached(|run| train(run, 0.0, 0.0)),
        || {
            rayon::join(
                || run.cached(|run| train(run, run.get(&LAMBDA), 0.0)),
                || run.cached(|run| train(run, 0.0, run.get(&DROPOUT))),
            )
        },
    );
    let networks = [("plain", plain?), ("L2 penalty", penalised?), ("dropout", dropped?)];
    let (sample, epoch) = (run.cached(sample)?, run.step(&EPOCH, EPOCHS));
    let (plain, last) = (&networks[0].1, networks.each_ref().map(|(_, stages)| &stages[EPOCHS]));
    let best = (0..=EPOCHS)
        .min_by(|&a, &b| plain[a].test.loss.total_cmp(&plain[b].test.loss))
        .unwrap_or(0);

    let mut report = Report::new("Dropout: holding a wide network back");
    report
        .text(format!(
            "A network with {} to set learns from {}, of which about {:.0}% have the wrong label. It \
             is trained three ways from the same start, and tested on {} fresh points. Loss is \
             cross-entropy, which punishes a wrong answer more the surer it is; a coin scores 0.69.",
            count(plain[0].weights.count(), "number"),
            count(sample.train.rows(), "point"),
            100.0 * run.get(&NOISE),
            whole(TEST_POINTS)
        ))
        .readout("epoch", format!("{epoch} of {EPOCHS}"));
    for (name, stages) in &networks {
        report.readout(format!("test loss, {name}"), fixed(stages[epoch].test.loss, 2));
    }

    let curves = |id, title, loss: fn(&Stage) -> f64| {
        let all = networks.iter().flat_map(|(_, stages)| stages.iter());
let top = all.map(loss).fold(0.7, f64::max);
let line = |stages: &[Stage]| {
            Layer::line((0..).zip(stages).map(|(at, stage)| [f64::from(at), loss(stage)]))
        };
        Figure::new(id, title, "epoch", Axis::new("loss").range(0.0, 1.05 * top))
            .layer(Layer::vertical(epoch as f64).ink(Ink::Muted))
            .layers(networks.iter().map(|(name, stages)| line(stages).label(*name)))
    };
    report.figure(curves("test", "Loss on the test points", |stage| stage.test.loss).in_terminal());
    if run.draws() {
        for (id, (name, stages)) in ["plain", "l2", "dropout"].into_iter().zip(&networks) {
            let Stage { weights, test, .. } = &stages[epoch];
            let model =
                NetworkClassifier::new(weights.clone(), sample.train.labels.names().to_vec())?;
            let title = format!("{name}, epoch {epoch}: test error {}", percent(test.error));
            report.figure(sample.map(id, title, &model)?);
        }
    }
    let rows = networks.iter().map(|(name, stages)| {
        let Stage { train, test, .. } = stages[epoch];
        row![
            name,
            fixed(train.loss, 2),
            fixed(test.loss, 2),
            percent(train.error),
            percent(test.error)
        ]
    });
    report
        .figure(curves("training", "Loss on the training points", |stage| stage.train.loss))
        .table(Table::new(["network", "training loss", "test loss", "training error", "test error"]).rows(rows))
        .text(format!(
            "The plain network's test loss is lowest at epoch {best}, where it is {}. Stopping early \
             is a third way to hold a network back.",
            fixed(plain[best].test.loss, 2)
        ))
        .claim("The plain network ends with the lowest training loss of the three.", last[0].train.loss < last[1].train.loss.min(last[2].train.loss))
        .claim("It overfits: its test loss falls at first, then rises by over a fifth.", best > 0 && last[0].test.loss > 1.2 * plain[best].test.loss)
        .claim("The L2 penalty ends with a lower test loss than the plain network.", last[1].test.loss < last[0].test.loss)
        .claim("Dropout ends with a lower test loss than the plain network.", last[2].test.loss < last[0].test.loss)
        .field("best_epoch", best);
    for (field, (_, stages)) in ["plain", "l2", "dropout"].into_iter().zip(&networks) {
        report.field(field, &stages[epoch]);
    }
    Ok(report)
}
