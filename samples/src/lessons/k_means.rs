//! KMeans: assign, then move, half a step at a time, and why the start matters.

mod starts;

use super::common::SCALE;
use super::own_table::{self, X, Y};
use super::sample::{ANYWHERE, DATA, OVERLAP, Sample};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{Classifier, DataSet, HalfStep, KMeans, Knn, Labels, Points, Shape, Start};
use report::number::{count, num, sig};
use report::{Axis, Figure, Ink, Layer, Mark, Report, Table, row};

const MOST_K: usize = 16;
const K: Setting<Whole> = Setting::whole("k", "6", 1..=MOST_K, "The number of clusters");
const START: Setting<Choice<Start>> = Setting::choice(
    "start",
    "random",
    &[("random", Start::Random), ("kmeans++", Start::PlusPlus)],
    "How the first centres are drawn from the points",
);
const RESTARTS: Setting<Whole> =
    Setting::whole("restarts", "1", 1..=20, "How many starts to try; the best is shown");
const CENTRES: Setting<Placed> =
    Setting::placed("centres", MOST_K, ANYWHERE, "Starting centres placed by hand, which set k");
const STEP: Setting<Step> = Setting::step("step", "The half-step to show");
const SHAPE: Setting<Choice<Shape>> = DATA.with_default("blobs");
const SPREAD: Setting<Number> = OVERLAP.with_default("0");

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
    text: text!("k_means"),
};

/// The points. Their classes only shape the data: k-means never sees them.
fn sample(run: &Run) -> Result<Sample> {
    if let Some(table) = run.table() {
        return own_table::unlabelled(run, table);
    }
    let shape = run.get(&SHAPE);
    let classes = match shape {
        Shape::Blobs => 6,
        Shape::Islands => 9,
        _ => 2,
    };
    let set = DataSet { shape, classes, size: 180, overlap: run.get(&SPREAD), label_noise: 0.0 };
    Sample::draw(set, 400, run.seed())
}

/// The number of centres placed by hand, or else the setting.
fn clusters(run: &Run) -> usize {
    Some(run.get(&CENTRES).len()).filter(|&placed| placed > 0).unwrap_or_else(|| run.get(&K))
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
    let kmeans = KMeans { k: clusters(run), start, seed: run.seed(), ..KMeans::default() };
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
    let (now, rows) = (&stages[step], sample.train.rows());
    let mut report = Report::new("KMeans: assign, move, and again");
    for note in &sample.notes {
        report.note(note);
    }
    let each = |inertia: f64, rows: usize| sig(inertia / rows as f64, 3);
    let held_out = search::Index::new(now.centres.clone(), Default::default(), Default::default())?;
    let held_out = held_out.search(&sample.test.points, 1)?;
    let held_out: f64 =
        held_out.iter().map(|nearest| nearest[0].distance * nearest[0].distance).sum();
    report
        .text(format!(
            "{} and {}. Inertia is the squared distance from each point to its centre, added up.",
            count(rows, "point"),
            count(now.centres.rows(), "centre")
        ))
        .readout("half-step", format!("{step} of {}", stages.len() - 1));
    if step == 0 {
        report.readout("inertia", "none yet");
    } else {
        report
            .readout("inertia", sig(now.inertia, 4))
            .readout("for each point", each(now.inertia, rows))
            .readout("for each held-out point", each(held_out, sample.test.rows()));
    }
    if run.draws() {
        report.figure(picture(&sample, &stages[..=step])?);
    }

    // A long run shows its first half-steps and its latest.
    let shown = (1..=step).filter(|at| *at <= 6 || at + 4 > step);
    let lines = shown.map(|at| row![at, sig(stages[at].inertia, 4), stages[at].in_words()]);
    let inertias: Vec<f64> = stages[1..].iter().map(|stage| stage.inertia).collect();
    let y = Axis::new("inertia").range(0.0, 1.05 * inertias[0].max(f64::MIN_POSITIVE));
    let x = Axis::new("half-step").range(0.0, stages.len() as f64);
    let falling = Figure::new("inertia", "Inertia never rises", x, y)
        .layer(Layer::vertical(step as f64).ink(Ink::Muted))
        .layer(Layer::path((1..).zip(&inertias).map(|(at, &inertia)| [f64::from(at), inertia])));
    let places = sample.frame.places(&now.centres);
    report.table(
        Table::new(["half-step", "inertia", "what happened"])
            .row(row![0, "", stages[0].in_words()])
            .rows(lines),
    );
    if run.table().is_some() {
        let size =
            |cluster| now.cluster_of.iter().filter(|&&own| usize::from(own) == cluster).count();
        let [x, y] = sample.frame.axes.each_ref().map(|axis| axis.label.as_str());
        let centres =
            places.iter().enumerate().map(|(at, &[x, y])| row![at + 1, size(at), num(x), num(y)]);
        report.table(Table::new(["cluster", "rows", x, y]).rows(centres));
    }
    report
        .figure(falling)
        .claim(
            "No half-step raises the inertia.",
            inertias.is_sorted_by(|a, b| *b <= a * (1.0 + 1e-12)),
        )
        .field("inertias", &inertias)
        .field("held_out_inertia", held_out)
        .field("centres", places)
        .field("clusters", &now.cluster_of)
        .append(Report::clone(&*run.cached(starts::survey)?));
    Ok(report)
}

/// The last of these stages, with the trail that led to it.
fn picture(sample: &Sample, stages: &[Stage]) -> Result<Figure> {
    let (now, frame) = (&stages[stages.len() - 1], &sample.frame);
    let places: Vec<_> = stages.iter().map(|stage| frame.places(&stage.centres)).collect();
    let moves = places.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    let trails =
        Layer::segments(moves.filter(|(from, to)| from != to).map(|(&from, &to)| [from, to]));
    let first = Layer::points(places[0].clone()).mark(Mark::Ring).label("start");
    let title = format!("Half-step {}, {}", stages.len() - 1, now.in_words());
    let cluster_of = now.cluster_of.iter().map(|&cluster| usize::from(cluster));
    let [regions, dots, centres] = layers(sample, &now.centres, cluster_of)?;
    let figure = frame.figure("clusters", title).layers([regions, dots, trails, centres]);
    Ok(figure.layer(first.place(CENTRES.name())).in_terminal())
}

/// The ground that is nearest to each centre, the points by cluster, and the centres.
fn layers(
    sample: &Sample,
    centres: &Points,
    cluster_of: impl Iterator<Item = usize>,
) -> Result<[Layer; 3]> {
    let (frame, k) = (&sample.frame, centres.rows());
    let nearest = Knn { k: 1, ..Knn::default() }.fit(centres, &Labels::new(0..k))?;
    let winners =
        Vec::from_iter(nearest.predict(&frame.nodes()?)?.iter().map(|answer| answer.class));
    Ok([
        Layer::regions(frame.grid, &winners),
        Layer::points(frame.places(&sample.train.points)).ink(Ink::Muted).classes(cluster_of),
        Layer::points(frame.places(centres)).classes(0..k).mark(Mark::Centre).label("centre"),
    ])
}
