//! Descent: a ball that steps downhill, and what the size of its steps does.

mod experiments;
mod surface;
mod walk;

use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{Descent, Optimiser, Random};
use report::number::{count, fixed, num, point, sig};
use report::{Axis, Figure, Ink, Layer, Mark, Point, Report};
use surface::{SURFACE, Surface};
use walk::{ARRIVED, Walk};

const RATE: Setting<Number> =
    Setting::log_number("rate", "0.09", 0.001..=3.0, "How far a step goes, for each unit of slope");
const OPTIMISER: Setting<Choice<Optimiser>> = Setting::choice(
    "optimiser",
    "plain",
    &[("plain", Optimiser::Sgd), ("momentum", Optimiser::Momentum), ("adam", Optimiser::Adam)],
    "The rule that turns a slope into a step",
)
.or_spelt(&[("sgd", Optimiser::Sgd)]);
const START: Setting<Places> =
    Setting::placed("start", 1, -10.0..=10.0, "Where the ball starts; if empty, the seed decides");
const STEPS: Setting<Whole> = Setting::whole("steps", "100", 1..=2000, "How many steps to take");
const STEP: Setting<Step> = Setting::step("step", "The step to show");

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Descent",
    level: Level::Practitioner,
    summary: "Small steps crawl, large steps bounce, and larger ones fly off",
    takes: Takes::Nothing,
    settings: &[&STEP, &RATE, &OPTIMISER, &SURFACE, &START, &STEPS],
    run,
    not_shown: &[
        "A real loss, which has thousands of directions and a slope that changes with each batch.",
        "That one optimiser is best. The race is on one surface, and each needs its own rate.",
    ],
    text: text!("descent", "experiments", "surface", "walk"),
};

/// High on the left of the map, and on either side of the ravine.
fn seeded_start(run: &Run) -> Point {
    let mut random = Random::new(run.seed());
    let side = if random.uniform() < 0.5 { 1.0 } else { -1.0 };
    [random.between(-3.6, -2.6), side * random.between(1.2, 2.0)]
        .map(|at| (at * 10.0).round() / 10.0)
}

/// A loss to three digits. Far below the bottom's size, its digits tell nothing.
fn height(loss: f64) -> String {
    match loss {
        ..1e-12 => "< 1e-12".into(),
        1e4.. => format!("{loss:.2e}"),
        _ => sig(loss, 3),
    }
}

fn whereabouts([x, y]: Point) -> String {
    if x.abs().max(y.abs()) > 100.0 {
        return "far off the map".into();
    }
    format!("({}, {})", fixed(x, 2), fixed(y, 2))
}

fn run(run: &Run) -> Result<Report> {
    let descent = Descent { optimiser: run.get(&OPTIMISER), rate: run.get(&RATE) };
    let start = run.get(&START).pop().unwrap_or_else(|| seeded_start(run));
    let walk = Walk::new(run.get(&SURFACE), descent, start, run.get(&STEPS))?;
    let step = run.step(&STEP, walk.path.len() - 1);
    let (now, places) = (&walk.path[step], Vec::from_iter(walk.places().take(step + 1)));

    let mut report = Report::new("Descent: stepping downhill");
    report
        .text(format!(
            "The height of the ground is the loss, and the lowest is 0, at (0, 0). The ball starts \
             at {}, at a loss of {}. It knows only the slope where it stands.",
            point(&start),
            height(walk.path[0].loss)
        ))
        .readout("step", format!("{step} of {}", walk.path.len() - 1))
        .readout("loss", height(now.loss))
        .readout("ball", whereabouts(places[step]));
    let taken = count(walk.path.len() - 1, "step");
    match (walk.divergence(), walk.arrival()) {
        (Some(words), _) => report.warning(words),
        (None, Some(at)) => report.text(format!("From step {at} on, the loss is under {ARRIVED}.")),
        (None, None) => report.text(format!("After {taken}, it is not at rest at the bottom.")),
    };

    let title = format!(
        "The {}: {}, rate {}",
        walk.surface.name(),
        OPTIMISER.name_of(descent.optimiser),
        num(descent.rate)
    );
    let map = run.cached(|run| Ok(run.get(&SURFACE).contours()))?;
    let path = surface::figure("path", title, &map)
        .layer(Layer::path(places.clone()).label("path"))
        .layer(Layer::points([places[step]]).mark(Mark::Centre).label("ball"))
        .layer(Layer::points([start]).mark(Mark::Ring).label("start").drag(START.name()));
    let losses = Figure::new("loss", "The loss at each step", "step", Axis::log("loss"))
        .layer(Layer::vertical(step as f64).ink(Ink::Muted))
        .layer(losses(&walk));
    report
        .figure(path.in_terminal())
        .figure(losses)
        .field("path", &places)
        .field("loss", now.loss)
        .field("diverged", walk.divergence().is_some())
        .append(Report::clone(&*run.cached(experiments::all)?));
    Ok(report)
}

/// The loss by step. It stops at a floor, since a scale of ratios never reaches 0.
fn losses(walk: &Walk) -> Layer {
    Layer::line(walk.path.iter().map(|position| [position.step as f64, position.loss.max(1e-12)]))
}
