//! Descent: a ball that steps downhill, and what the size of its steps does.

mod experiments;
mod surface;

use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{Descent, Error, Optimiser, Position, Random};
use report::number::{count, fixed, num, sig};
use report::{Axis, Figure, Ink, Layer, Mark, Point, Report};
use surface::{SURFACE, Surface};

const RATE: Setting<Number> =
    Setting::log_number("rate", "0.09", 0.001..=3.0, "How far a step goes, for each unit of slope");
const OPTIMISER: Setting<Choice<Optimiser>> = Setting::choice(
    "optimiser",
    "plain",
    &[("plain", Optimiser::Sgd), ("momentum", Optimiser::Momentum), ("adam", Optimiser::Adam)],
    "The rule that turns a slope into a step",
);
const START: Setting<Placed> =
    Setting::placed("start", 1, -10.0..=10.0, "Where the ball starts; if empty, the seed decides");
const STEPS: Setting<Whole> = Setting::whole("steps", "100", 1..=2000, "How many steps to take");
const STEP: Setting<Step> = Setting::step("step", "The step to show");

/// A loss this close to the bottom counts as having arrived.
const ARRIVED: f64 = 0.001;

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
        "That one optimiser is best. Each wins on some surface, and each needs its own rate.",
    ],
    text: text!("descent"),
};

/// One run downhill.
struct Walk {
    surface: Surface,
    descent: Descent,
    /// The start and every step. If the loss ran away they end early, while it is still a number.
    path: Vec<Position>,
    ran_away: bool,
}

impl Walk {
    fn new(surface: Surface, descent: Descent, start: Point, steps: usize) -> Result<Self> {
        let (mut path, mut ran_away) = (Vec::new(), false);
        for position in descent.path(&start, |at| surface.at([at[0], at[1]]))?.take(steps + 1) {
            match position {
                Err(Error::Diverged { .. }) => ran_away = true,
                other => path.push(other?),
            }
        }
        Ok(Self { surface, descent, path, ran_away })
    }

    fn places(&self) -> impl Iterator<Item = Point> {
        self.path.iter().map(|position| [position.at[0], position.at[1]])
    }

    fn last_loss(&self) -> f64 {
        self.path[self.path.len() - 1].loss
    }

    /// The step from which the loss stays at the bottom. Swinging through it does not count.
    fn arrival(&self) -> Option<usize> {
        let low = self.path.iter().rev().take_while(|position| position.loss < ARRIVED).count();
        (low > 0).then(|| self.path.len() - low)
    }

    /// The rate past which this rule overshoots by more at every step, if there is one.
    fn limit(&self) -> Option<f64> {
        let reach = match self.descent.optimiser {
            Optimiser::Sgd => 2.0,
            Optimiser::Momentum => 2.0 * (1.0 + Descent::MOMENTUM),
            // Adam's steps are about as long as its rate, however steep the ground.
            Optimiser::Adam => return None,
        };
        Some(reach / self.surface.steepest()?)
    }

    /// Why the ball flies off, if it does.
    fn divergence(&self) -> Option<String> {
        let rate = self.descent.rate;
        let past =
            self.limit().filter(|&limit| rate > limit && self.last_loss() > self.path[0].loss);
        let why = match (past, self.surface.steepest()) {
            (Some(limit), Some(steepest)) => format!(
                "The steepest curvature here is {}, so this rule needs a rate under {} / {0} = {}.",
                num(steepest),
                num(limit * steepest),
                num(limit)
            ),
            _ if self.ran_away => "Try a smaller rate.".into(),
            _ => return None,
        };
        let stopped = format!(" The run was stopped after {}.", count(self.path.len() - 1, "step"));
        Some(format!(
            "At a rate of {} the descent diverges: each step overshoots the bottom and lands \
             higher up the far side, where the slope is steeper still. {why}{}",
            num(rate),
            if self.ran_away { &stopped } else { "" }
        ))
    }
}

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
            report::number::point(&start),
            height(walk.path[0].loss)
        ))
        .readout("step", format!("{step} of {}", walk.path.len() - 1))
        .readout("loss", height(now.loss))
        .readout("ball at", format!("({}, {})", fixed(now.at[0], 2), fixed(now.at[1], 2)));
    if let Some(words) = walk.divergence() {
        report.warning(words);
    }

    let title = format!(
        "The {}: {}, rate {}",
        SURFACE.name_of(walk.surface),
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
