//! Prototypes: keep a few typical points instead of them all, and let LVQ push them into place.

mod contest;
mod picture;

use super::sample::{CLASSES, DATA, NOISE, OVERLAP, Sample, data_set};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{KnnClassifier, Lvq, LvqStep, Metric, Targets};
use report::number::{count, percent, point, whole};
use report::{Axis, Figure, Grid, Ink, Layer, Point, Report};

const PROTOTYPES: Setting<Whole> =
    Setting::whole("prototypes", "5", 1..=20, "How many prototypes each class keeps");
const RATE: Setting<Number> = Setting::log_number(
    "rate",
    "0.1",
    0.001..=1.0,
    "The part of the way to a point that a prototype moves, at first",
);
const STEP: Setting<Step> = Setting::step("step", "The step of LVQ to show");

const SIZE: usize = 300;
const TEST_POINTS: usize = 2000;
/// The first steps show one point each. Later ones show `STRIDE`, or there would be thousands.
const SINGLE: usize = 20;
const STRIDE: usize = 50;

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Prototypes",
    level: Level::Practitioner,
    summary: "A few well-placed points can do the work of hundreds",
    takes: Takes::Nothing,
    settings: &[&STEP, &PROTOTYPES, &RATE, &DATA, &CLASSES, &OVERLAP, &NOISE],
    run,
    not_shown: &[
        "That LVQ always helps. It follows a rule of thumb, not a loss, and where k-means has put \
         every prototype on its own class's ground it can make things worse.",
        "How many prototypes other data needs. A border with more bends takes more.",
    ],
    text: text!("prototypes", "contest", "picture"),
};

fn sample(run: &Run) -> Result<Sample> {
    Sample::draw(data_set(run, SIZE), TEST_POINTS, run.seed()).map(Sample::finer)
}

fn lvq(run: &Run, per_class: usize) -> Lvq {
    Lvq { per_class, rate: run.get(&RATE), seed: run.seed(), ..Lvq::default() }
}

/// LVQ after it has been shown some points.
struct Stage {
    shown: usize,
    model: KnnClassifier,
    /// The latest point's effect, and where the prototype stood before it.
    latest: Option<(LvqStep, Point)>,
    train_error: f64,
    test_error: f64,
}

impl Stage {
    /// Whether the prototype came nearer to the latest point if, and only if, they share a class.
    fn went_the_right_way(&self, Sample { train, .. }: &Sample) -> bool {
        let Some((LvqStep { row, prototype, .. }, from)) = self.latest else { return true };
        let distance = |place: &[f64]| Metric::Euclidean.distance(place, &train.points.row(row));
        let nearer = distance(&self.model.points().row(prototype)) < distance(&from);
        nearer == (class_of(&self.model)[prototype] == train.labels.ids()[row])
    }
}

fn stages(run: &Run) -> Result<Vec<Stage>> {
    let sample = run.cached(sample)?;
    let stage = |shown, model: KnnClassifier, latest| -> Result<Stage> {
        let (train_error, test_error) = (sample.train.error(&model)?, sample.test.error(&model)?);
        Ok(Stage { shown, model, latest, train_error, test_error })
    };
    let mut training =
        lvq(run, run.get(&PROTOTYPES)).train(&sample.train.points, &sample.train.labels)?;
    let mut stages = vec![stage(0, training.model()?, None)?];
    for shown in 1.. {
        let before = (shown <= SINGLE).then(|| training.prototypes().to_vec());
        let Some(step) = training.next() else { break };
        if shown <= SINGLE || shown % STRIDE == 0 {
            let latest = before.map(|all| (step, [0, 1].map(|at| all[step.prototype][at])));
            stages.push(stage(shown, training.model()?, latest)?);
        }
    }
    Ok(stages)
}

fn run(run: &Run) -> Result<Report> {
    let (sample, stages) = (run.cached(sample)?, run.cached(stages)?);
    let step = run.step(&STEP, stages.len() - 1);
    let (first, now) = (&stages[0], &stages[step]);
    let places = sample.frame.places(&now.model.points());

    let mut report = Report::new("Prototypes: a few points in place of many");
    report
        .text(format!(
            "k-NN keeps all {SIZE} training points. This model keeps {}, and answers with the \
             class of the nearest. They start where k-means puts them within each class, with a \
             test error of {}. Then LVQ shows them the training points, one at a time.",
            count(places.len(), "prototype"),
            percent(first.test_error)
        ))
        .readout("step", format!("{step} of {}", stages.len() - 1))
        .readout("points shown", whole(now.shown))
        .readout("training error", percent(now.train_error))
        .readout("test error", percent(now.test_error));
    let Grid { x, y, .. } = sample.frame.grid;
    let gone = places.iter().filter(|at| at[0].abs() > x[1] || at[1].abs() > y[1]).count();
    if gone > 0 {
        report.warning(format!(
            "LVQ has driven {} off the map. One that is nearest to more points of other classes \
             than of its own is pushed more than it is pulled, and nothing brings it back. Try \
             more prototypes or a smaller rate.",
            count(gone, "prototype")
        ));
    }
    if run.draws() {
        report.figure(picture::picture(&sample, &stages[..=step])?);
    }
    if let Some((latest, from)) = now.latest {
        let (kind, verb) =
            if latest.attracted { ("its own", "attracts") } else { ("another", "repels") };
        report.text(format!(
            "The point at {} is of class {}. The nearest prototype is of {kind} class, so the \
             point {verb} it, from {} to {}.",
            place(sample.frame.places(&sample.train.points)[latest.row]),
            sample.train.labels.name_of(latest.row),
            place(from),
            place(places[latest.prototype])
        ));
    }

    let line = |error: fn(&Stage) -> f64| {
        Layer::line(stages.iter().map(|stage| [stage.shown as f64, error(stage)]))
    };
    let top =
        stages.iter().map(|stage| stage.train_error.max(stage.test_error)).fold(0.01, f64::max);
    let errors = Figure::new(
        "errors",
        "Error as LVQ trains",
        "points shown",
        Axis::percent("error").range(0.0, 1.1 * top),
    )
    .layer(Layer::vertical(now.shown as f64).ink(Ink::Muted))
    .layer(line(|stage| stage.test_error).label("test"))
    .layer(line(|stage| stage.train_error).label("training"));
    let right_way = stages.iter().all(|stage| stage.went_the_right_way(&sample));
    report
        .figure(errors)
        .claim(
            "A point pulls a prototype of its own class nearer, and pushes another away.",
            right_way,
        )
        .field("prototypes", &places)
        .field("shown", now.latest.map(|(step, _)| sample.train.points.row(step.row).to_vec()))
        .field("train_error", now.train_error)
        .field("test_error", now.test_error)
        .append(Report::clone(&*run.cached(contest::contest)?));
    Ok(report)
}

fn place(at: Point) -> String {
    point(&at.map(|value| (value * 1000.0).round() / 1000.0))
}

/// The class of each prototype.
fn class_of(model: &KnnClassifier) -> &[usize] {
    match model.targets() {
        Targets::Classes(labels) => labels.ids(),
        Targets::Values(_) => &[],
    }
}
