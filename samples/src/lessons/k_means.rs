//! KMeans: assign, then move, half a step at a time, and why the start matters.

mod picture;
mod starts;

use super::common::SCALE;
use super::own_table::{self, X, Y};
use super::sample::{ANYWHERE, DATA, OVERLAP, Sample};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{DataSet, HalfStep, KMeans, Method, Metric, Points, Shape, Start};
use report::number::{count, num, sig};
use report::{Axis, Figure, Ink, Layer, Report, Table, row};
use search::{Copies, Index};

const MOST_K: usize = 16;
const K: Setting<Whole> =
    Setting::whole("k", "9", 1..=MOST_K, "The number of clusters").on_table("3");
const START: Setting<Choice<Start>> = Setting::choice(
    "start",
    "random",
    &[("random", Start::Random), ("kmeans++", Start::PlusPlus)],
    "How the first centres are drawn from the points",
)
.also("init");
const RESTARTS: Setting<Whole> =
    Setting::whole("restarts", "1", 1..=20, "How many starts to try; the best is shown");
const CENTRES: Setting<Places> =
    Setting::placed("centres", MOST_K, ANYWHERE, "Starting centres placed by hand, which set k");
const STEP: Setting<Step> = Setting::step("step", "The half-step to show");
const SHAPE: Setting<Choice<Shape>> = DATA.with_default("islands");
const SPREAD: Setting<Number> = OVERLAP.with_default("0.1");

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "KMeans",
    level: Level::Practitioner,
    summary: "Finding groups with no labels, and how a bad start gets stuck",
    takes: Takes::Table,
    settings: &[&STEP, &K, &START, &RESTARTS, &CENTRES, &SHAPE, &SPREAD, &X, &Y, &SCALE],
    run,
    not_shown: &[
        "The right k. More centres leave less inertia, so inertia alone cannot choose.",
        "That the clusters are real. k-means cuts any data into k pieces, groups or no groups.",
    ],
    text: text!("k_means", "picture", "starts"),
};

/// The points. Their classes only shape the data: k-means never sees them.
fn sample(run: &Run) -> Result<Sample> {
    if let Some(table) = run.table() {
        return own_table::unlabelled(run, table).map(Sample::finer);
    }
    let shape = run.get(&SHAPE);
    let classes = match shape {
        Shape::Blobs => 4,
        Shape::Islands => 9,
        _ => 2,
    };
    let set = DataSet { shape, classes, size: 180, overlap: run.get(&SPREAD), label_noise: 0.0 };
    Sample::draw(set, 400, run.seed()).map(Sample::finer)
}

/// The number of centres placed by hand, or else k, or as many as there are places for.
fn clusters(run: &Run) -> Result<usize> {
    let places = || Ok(Copies::find(&run.cached(sample)?.train.points).first_rows().len());
    match run.get(&CENTRES).len() {
        0 => places().map(|places| run.get(&K).min(places)),
        placed => Ok(placed),
    }
}

/// How things stand after a half-step.
struct Stage {
    half: Option<HalfStep>,
    centres: Points,
    /// A byte each, since every stage of a large table is kept.
    cluster_of: Vec<u8>,
    inertia: f64,
}

/// The start, then every half-step of the best of the restarts.
fn stages(run: &Run) -> Result<Vec<Stage>> {
    let (sample, placed) = (run.cached(sample)?, run.get(&CENTRES));
    let (start, restarts) = match placed.is_empty() {
        true => (run.get(&START), run.get(&RESTARTS)),
        false => (Start::Given(sample.frame.points(&placed)?), 1),
    };
    let kmeans = KMeans { k: clusters(run)?, start, seed: run.seed(), ..KMeans::default() };
    let mut best = (f64::INFINITY, 0);
    for start in 0..restarts {
        let inertia = kmeans.train_start(&sample.train.points, start)?.finish()?.inertia;
        best = if inertia < best.0 { (inertia, start) } else { best };
    }

    let mut training = kmeans.train_start(&sample.train.points, best.1)?;
    let centres = training.centres().clone();
    let mut stages = vec![Stage { half: None, centres, cluster_of: Vec::new(), inertia: 0.0 }];
    while let Some(half) = training.next() {
        stages.push(Stage {
            half: Some(half?),
            centres: training.centres().clone(),
            cluster_of: training.cluster_of().iter().map(|&cluster| cluster as u8).collect(),
            inertia: training.inertia(),
        });
    }
    Ok(stages)
}

impl Stage {
    fn in_words(&self) -> String {
        match self.half {
            None => "start: no point has a cluster yet".into(),
            Some(HalfStep::Moved) => "move: each centre goes to its points' mean".into(),
            Some(HalfStep::Assigned { changed: 0 }) => {
                "assign: nothing changes, so it has settled".into()
            }
            Some(HalfStep::Assigned { changed }) => {
                format!("assign: a new cluster for {}", count(changed, "point"))
            }
        }
    }
}

fn run(run: &Run) -> Result<Report> {
    let (sample, stages) = (run.cached(sample)?, run.cached(stages)?);
    let step = run.step(&STEP, stages.len() - 1);
    let (now, rows, k) = (&stages[step], sample.train.rows(), stages[0].centres.rows());
    let mut report = Report::new("KMeans: assign, move, and again");
    report.notes(&sample.notes);
    if run.get(&CENTRES).is_empty() && k < run.get(&K) {
        report.note(format!("k is {k}, since the points lie in no more places than that."));
    }

    let centres = Index::new(now.centres.clone(), Metric::Euclidean, Method::Auto)?;
    let nearest = centres.search(&sample.test.points, 1)?;
    let held_out: f64 = nearest.iter().map(|found| found[0].distance * found[0].distance).sum();
    let once_assigned =
        |value, digits| if step == 0 { "none yet".into() } else { sig(value, digits) };
    report
        .text(format!(
            "There are {} with no labels, and {}. The inertia is the squared distance from each \
             point to its centre, added up.",
            count(rows, "point"),
            count(k, "centre")
        ))
        .readout("half-step", format!("{step} of {}", stages.len() - 1))
        .readout("inertia", once_assigned(now.inertia, 4))
        .readout("per point", once_assigned(now.inertia / rows as f64, 3))
        .readout("per held-out point", once_assigned(held_out / sample.test.rows() as f64, 3));
    if run.draws() {
        let numbers = run.table().into_iter().flat_map(|_| 1..=k);
        report.figure(picture::picture(&sample, &stages[..=step])?.classes(numbers));
    }
    report.table(history(&stages[..=step]));

    let places = sample.frame.places(&now.centres);
    if run.table().is_some() {
        let size = |cluster| now.cluster_of.iter().filter(|&&own| own == cluster).count();
        let [x, y] = sample.frame.axes.each_ref().map(|axis| axis.label.as_str());
        let centres =
            (0..).zip(&places).map(|(at, &[x, y])| row![at + 1, size(at), num(x), num(y)]);
        report.table(Table::new(["cluster", "rows", x, y]).rows(centres));
    }

    let inertias: Vec<f64> = stages[1..].iter().map(|stage| stage.inertia).collect();
    let y = Axis::new("inertia").range(0.0, 1.05 * inertias[0]);
    let x = Axis::new("half-step").range(0.0, stages.len() as f64);
    let falling = Figure::new("inertia", "Inertia never rises", x, y)
        .layer(Layer::vertical(step as f64).ink(Ink::Muted))
        .layer(Layer::path((1..).zip(&inertias).map(|(at, &inertia)| [f64::from(at), inertia])));
    let never_rises = inertias.is_sorted_by(|a, b| *b <= a + 1e-12 * inertias[0].max(1.0));
    report
        .figure(falling)
        .claim("No half-step raises the inertia.", never_rises)
        .field("inertias", &inertias)
        .field("held_out_inertia", held_out)
        .field("centres", places)
        .append(Report::clone(&*run.cached(starts::survey)?));
    Ok(report)
}

/// The half-steps so far. A long run shows only its first and its latest.
fn history(stages: &[Stage]) -> Table {
    let mut table = Table::new(["half-step", "inertia", "what happened"]);
    for (at, stage) in stages.iter().enumerate() {
        match at {
            0 => table.push(row![at, "", stage.in_words()]),
            _ if at <= 6 || at + 4 >= stages.len() => {
                table.push(row![at, sig(stage.inertia, 4), stage.in_words()]);
            }
            7 => table.push(["..."]),
            _ => {}
        }
    }
    table
}
