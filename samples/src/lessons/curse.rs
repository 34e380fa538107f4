//! Curse: in many dimensions, everything is about equally far away.

use super::common::error_rate;
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use prelude::{Classifier, Knn, Labels, Metric, Points, Random, mean};
use report::number::{count, fixed, percent, whole};
use report::{Axis, Figure, Layer, Mark, Report, Table, row};
use serde::Serialize;

const DIMENSIONS: Setting<Whole> =
    Setting::whole("dimensions", "4000", 2..=10_000, "The largest number of dimensions");
const SIZE: Setting<Whole> = Setting::whole("size", "200", 10..=1000, "Training points");
const TEST_POINTS: usize = 400;
/// The test points whose distance to every training point is measured.
const MEASURED: usize = 50;
const K: usize = 5;

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Curse",
    level: Level::Practitioner,
    summary: "In many dimensions, the nearest point is hardly near",
    takes: Takes::Nothing,
    settings: &[&DIMENSIONS, &SIZE],
    run,
    not_shown: &["That wide data is hopeless. Real columns move together, so pictures and text \
                  fill far fewer dimensions than they have."],
    text: text!("curse"),
};

/// Points spread evenly through a unit cube, with class B's cube moved by `shift(dimension)`.
fn cubes(
    size: usize,
    width: usize,
    shift: fn(usize) -> f64,
    random: &mut Random,
) -> Result<(Points, Labels)> {
    let value = |at: usize| random.uniform() + (at / width % 2) as f64 * shift(at % width);
    let points = Points::new((0..size * width).map(value).collect::<Vec<f64>>(), width)?;
    Ok((points, Labels::new(["A", "B"].into_iter().cycle().take(size))))
}

#[derive(Serialize)]
struct Trial {
    dimensions: usize,
    nearest: f64,
    farthest: f64,
    /// The test error when only the first dimension says anything about the class.
    one_tells: f64,
    /// The test error when every dimension says a little.
    all_tell: f64,
    /// Each distance, as a share of the farthest from the same test point.
    #[serde(skip)]
    spread: Vec<f64>,
}

impl Trial {
    fn ratio(&self) -> f64 {
        self.nearest / self.farthest
    }
}

fn trial(dimensions: usize, size: usize, random: &mut Random) -> Result<Trial> {
    let (points, _) = cubes(size, dimensions, |_| 0.0, random)?;
    let (mut nearest, mut farthest, mut spread) = (vec![], vec![], vec![]);
    for query in cubes(MEASURED, dimensions, |_| 0.0, random)?.0.iter() {
        let distances = points.iter().map(|row| Metric::Euclidean.distance(&query, &row));
        let mut distances: Vec<f64> = distances.collect();
        distances.sort_by(f64::total_cmp);
        nearest.push(distances[0]);
        farthest.push(distances[size - 1]);
        spread.extend(distances.iter().map(|distance| distance / distances[size - 1]));
    }

    let mut error = |shift| -> Result<f64> {
        let (points, labels) = cubes(size, dimensions, shift, random)?;
        let (test, truths) = cubes(TEST_POINTS, dimensions, shift, random)?;
        let model = Knn { k: K, ..Knn::default() }.fit(&points, &labels)?;
        Ok(error_rate(&model.predict(&test)?, &truths))
    };
    let one_tells = error(|dimension| if dimension == 0 { 0.8 } else { 0.0 })?;
    let all_tell = error(|_| 0.2)?;
    let (nearest, farthest) = (mean(&nearest), mean(&farthest));
    Ok(Trial { dimensions, nearest, farthest, one_tells, all_tell, spread })
}

fn run(run: &Run) -> Result<Report> {
    let (most, size) = (run.get(&DIMENSIONS), run.get(&SIZE));
    let mut random = Random::new(run.seed());
    let widths = [1, 2, 10, 30, 100, 300, 1000].into_iter().filter(|&width| width < most);
    let trials = widths.chain([most]).map(|width| trial(width, size, &mut random));
    let trials = trials.collect::<Result<Vec<Trial>>>()?;
    let (first, last) = (&trials[0], &trials[trials.len() - 1]);

    let mut report = Report::new("Curse: when nothing is near");
    report
        .heading("Distances draw level")
        .text(format!(
            "Scatter {} evenly through a cube. From a new point, how far is the nearest, and how \
             far the farthest? These are means over {MEASURED} new points.",
            count(size, "point")
        ))
        .table(Table::new(["dimensions", "nearest", "farthest", "nearest / farthest"]).rows(
            trials.iter().map(|t| {
                row![whole(t.dimensions), fixed(t.nearest, 4), fixed(t.farthest, 4), percent(t.ratio())]
            }),
        ))
        .heading("What that does to the vote")
        .text(format!(
            "Now there are two classes, and {K} neighbours vote on {TEST_POINTS} new points. In one \
             problem the first dimension tells the classes apart and the rest are noise. In the \
             other, every dimension tells a little. A coin toss is wrong 50% of the time."
        ))
        .table(Table::new(["dimensions", "error if one tells", "error if all tell"]).rows(
            trials.iter().map(|t| row![whole(t.dimensions), percent(t.one_tells), percent(t.all_tell)]),
        ))
        .readout("nearest / farthest", percent(last.ratio()))
        .readout("error if one tells", percent(last.one_tells))
        .readout("error if all tell", percent(last.all_tell));
    if run.draws() {
        draw(&trials, &mut report);
    }

    let most = whole(most);
    report
        .claim("Each step up in dimensions brings the nearest distance closer to the farthest.", trials.is_sorted_by(|a, b| a.ratio() < b.ratio()))
        .claim(format!("In {most} dimensions the nearest is over 80% as far as the farthest."), last.ratio() > 0.8)
        .claim("If one dimension tells, the error rises from under 20% to over 35%, on its way to a coin toss.", first.one_tells < 0.2 && last.one_tells > 0.35)
        .claim("If all tell, more dimensions lower the error: the curse is in the noise.", last.all_tell < first.all_tell)
        .field("trials", &trials);
    Ok(report)
}

fn draw(trials: &[Trial], report: &mut Report) {
    let curve = |value: fn(&Trial) -> f64| {
        Layer::line(trials.iter().map(|t| [t.dimensions as f64, value(t)])).mark(Mark::Small)
    };
    let error = Axis::percent("test error").range(0.0, 0.6);
    report.figure(
        Figure::new("vote", "The vote as dimensions grow", Axis::log("dimensions"), error)
            .layer(Layer::horizontal(0.5).dashed().label("coin toss"))
            .layer(curve(|t| t.one_tells).label("one dimension tells"))
            .layer(curve(|t| t.all_tell).label("all tell"))
            .in_terminal(),
    );

    const BINS: usize = 40;
    let histogram = |t: &Trial| {
        let mut shares = [0.0; BINS];
        for distance in &t.spread {
            shares[((distance * BINS as f64) as usize).min(BINS - 1)] +=
                1.0 / t.spread.len() as f64;
        }
        let middles = (0..BINS).map(|bin| [(bin as f64 + 0.5) / BINS as f64, shares[bin]]);
        Layer::line(middles).label(count(t.dimensions, "dimension"))
    };
    let most = trials[trials.len() - 1].dimensions;
    let shown = trials.iter().filter(|t| [2, 10, 100, most].contains(&t.dimensions));
    let x = Axis::percent("distance, as a share of the farthest").range(0.0, 1.0);
    let figure =
        Figure::new("distances", "Distances bunch up", x, Axis::percent("share of points"));
    report.figure(figure.layers(shown.map(histogram)));
}
