//! Dropout: a network large enough to learn the noise, and two ways to hold it back.

use super::sample::{DATA, Labelled, NOISE, OVERLAP, Sample};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{Activation, DataSet, Layers, Network, NetworkClassifier};
use report::number::{count, fixed, percent};
use report::{Axis, Figure, Ink, Layer, Report, Table, row};
use serde::Serialize;
use std::sync::Arc;

const LAYERS: Setting<Sizes> =
    Setting::layers("layers", "64,64", 3, 64, "The number of units in each hidden layer")
        .also("hidden");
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
        "That a lower loss means fewer errors. Much of the gain is from being less sure \
         when wrong.",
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

fn score(weights: &Layers, on: &Labelled) -> Result<Score> {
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
    weights: Layers,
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

/// One way of training, and every stage of it.
struct Way {
    id: &'static str,
    name: &'static str,
    stages: Arc<Vec<Stage>>,
}

/// Each is cached by itself, so that a slider trains only the network that it changes.
fn ways(run: &Run) -> Result<[Way; 3]> {
    let plain = || run.cached(|run| train(run, 0.0, 0.0));
    let l2 = || run.cached(|run| train(run, run.get(&LAMBDA), 0.0));
    let dropout = || run.cached(|run| train(run, 0.0, run.get(&DROPOUT)));
    let (plain, (l2, dropout)) = rayon::join(plain, || rayon::join(l2, dropout));
    Ok([
        Way { id: "plain", name: "plain", stages: plain? },
        Way { id: "l2", name: "L2 penalty", stages: l2? },
        Way { id: "dropout", name: "dropout", stages: dropout? },
    ])
}

fn run(run: &Run) -> Result<Report> {
    let (sample, ways, epoch) = (run.cached(sample)?, ways(run)?, run.step(&EPOCH, EPOCHS));
    let mut report = Report::new("Dropout: holding a wide network back");
    report
        .text(format!(
            "A network with {} to set learns from {}, of which about {:.0}% have the wrong \
             label. It is trained three ways from the same start, and tested on {TEST_POINTS} \
             fresh points. The loss punishes a wrong answer more, the surer it is. Always \
             answering 50-50 would score 0.69.",
            count(ways[0].stages[0].weights.count(), "number"),
            count(sample.train.rows(), "point"),
            100.0 * run.get(&NOISE),
        ))
        .readout("epoch", format!("{epoch} of {EPOCHS}"));
    let header = ["network", "training loss", "test loss", "training error", "test error"];
    let mut table = Table::new(header);
    for Way { id, name, stages } in &ways {
        let Stage { train, test, .. } = stages[epoch];
        let [train_loss, test_loss] = [train.loss, test.loss].map(|loss| fixed(loss, 2));
        table.push(row![name, train_loss, test_loss, percent(train.error), percent(test.error)]);
        report.readout(format!("test loss, {name}"), test_loss).field(*id, &stages[epoch]);
    }

    report.figure(losses("test", &ways, epoch, |stage| stage.test.loss).in_terminal());
    for Way { id, name, stages } in ways.iter().filter(|_| run.draws()) {
        let Stage { weights, test, .. } = &stages[epoch];
        let model = NetworkClassifier::new(weights.clone(), sample.train.labels.names().to_vec())?;
        let title = format!("Epoch {epoch}, {name}: test error {}", percent(test.error));
        report.figure(sample.map(id, title, &model)?);
    }
    report.figure(losses("training", &ways, epoch, |stage| stage.train.loss)).table(table);
    judge(&mut report, &ways);
    Ok(report)
}

fn losses(on: &str, ways: &[Way], epoch: usize, loss: fn(&Stage) -> f64) -> Figure {
    let top = ways.iter().flat_map(|way| way.stages.iter()).map(loss).fold(0.7, f64::max);
    let line = |way: &Way| {
        let losses = way.stages.iter().enumerate().map(|(at, stage)| [at as f64, loss(stage)]);
        Layer::line(losses).label(way.name)
    };
    let y = Axis::new("loss").range(0.0, 1.05 * top);
    Figure::new(on, format!("Loss on the {on} points"), "epoch", y)
        .layer(Layer::vertical(epoch as f64).ink(Ink::Muted))
        .layers(ways.iter().map(line))
}

/// The claims are about the whole run, whichever epoch is shown.
fn judge(report: &mut Report, ways: &[Way; 3]) {
    let [plain, l2, dropout] = ways.each_ref().map(|way| &way.stages[EPOCHS]);
    let losses = ways[0].stages.iter().map(|stage| stage.test.loss).enumerate();
    let (best, lowest) = losses.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are epochs");
    report
        .text(format!(
            "The plain network's test loss is lowest at epoch {best}, where it is {}. Stopping \
             early is a third way to hold a network back.",
            fixed(lowest, 2)
        ))
        .claim(
            "The plain network ends with the lowest training loss of the three.",
            plain.train.loss < l2.train.loss.min(dropout.train.loss),
        )
        .claim(
            "It overfits: its test loss falls at first, then rises by over a fifth.",
            best > 0 && plain.test.loss > 1.2 * lowest,
        )
        .claim(
            "The L2 penalty ends with a lower test loss than the plain network.",
            l2.test.loss < plain.test.loss,
        )
        .claim(
            "Dropout ends with a lower test loss than the plain network.",
            dropout.test.loss < plain.test.loss,
        )
        .field("best_epoch", best);
}
