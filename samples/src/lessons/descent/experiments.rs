//! Three experiments that only the seed changes: rates, optimisers and bumps.

use super::surface::{self, MAP, Surface};
use super::{ARRIVED, OPTIMISER, Walk, height, losses, seeded_start};
use crate::{Result, Run};
use prelude::{Descent, Optimiser, Random};
use report::number::{num, point};
use report::{Axis, Figure, Ink, Layer, Mark, Point, Report, Table, row};

const STEPS: usize = 100;
/// The race is long enough for the slowest rule to arrive, and for a swing back to be seen.
const RACE: usize = 600;
const BALLS: usize = 100;

pub fn all(run: &Run) -> Result<Report> {
    let (mut report, start) = (Report::default(), seeded_start(run));
    rates(&mut report, start)?;
    race(&mut report, start)?;
    bumps(&mut report, run.seed())?;
    Ok(report)
}

fn plain(rate: f64) -> Descent {
    Descent { optimiser: Optimiser::Sgd, rate }
}

/// How often the ball went from one wall of the ravine to the other.
fn crossings(walk: &Walk) -> usize {
    walk.path.windows(2).filter(|pair| pair[0].at[1] * pair[1].at[1] < 0.0).count()
}

fn rates(report: &mut Report, start: Point) -> Result<()> {
    let named = [("crawls", 0.002), ("glides", 0.04), ("bounces", 0.099), ("diverges", 0.101)];
    let walks = named.map(|(_, rate)| Walk::new(Surface::Ravine, plain(rate), start, STEPS));
    let walks = walks.into_iter().collect::<Result<Vec<Walk>>>()?;
    let rows = named.iter().zip(&walks).map(|((name, rate), walk)| {
        row![num(*rate), height(walk.last_loss()), crossings(walk), format!("it {name}")]
    });
    report
        .heading("Four rates")
        .text(format!(
            "This experiment and the next two follow only the seed. Plain descent takes {STEPS} \
             steps on the ravine, from {}. The steepest curvature is 20, and 2 / 20 is 0.1.",
            point(&start)
        ))
        .table(Table::new(["rate", "last loss", "crossings of the ravine", ""]).rows(rows));
    let contours = Surface::Ravine.contours();
    for ((name, rate), walk) in named.iter().zip(&walks).filter(|((name, _), _)| *name != "glides")
    {
        // Later steps would only ink over the earlier ones.
        let shown = if *name == "crawls" { STEPS } else { 30 };
        let figure =
            surface::figure(name, format!("A rate of {rate} {name}: {shown} steps"), &contours);
        report.figure(figure.layer(Layer::path(walk.places().take(shown + 1))).layer(ring(start)));
    }

    let falls = |walk: &Walk| walk.path.is_sorted_by(|a, b| b.loss < a.loss);
    let crawled = 1.0 - walks[0].path[STEPS].at[0] / start[0];
    report
        .claim(
            "A rate of 0.002 crawls: it covers under a tenth of the way along the ravine.",
            crawled < 0.1,
        )
        .claim(
            "A rate of 0.099 bounces from wall to wall at every step, yet the loss falls.",
            crossings(&walks[2]) == STEPS && falls(&walks[2]),
        )
        .claim(
            "A rate of 0.101, just past 2 over the steepest curvature, diverges.",
            walks[3].divergence().is_some(),
        )
        .field("last_losses", Vec::from_iter(walks.iter().map(Walk::last_loss)));
    Ok(())
}

fn ring(start: Point) -> Layer {
    Layer::points([start]).mark(Mark::Ring).label("start")
}

/// The walk that arrives soonest, among rates from 0.001 to 0.9. One rate for all would be unfair.
fn tuned(optimiser: Optimiser, start: Point) -> Result<Walk> {
    let rates = [1000.0, 100.0, 10.0]
        .into_iter()
        .flat_map(|over| (1..10).map(move |digit| f64::from(digit) / over));
    let walks =
        rates.map(|rate| Walk::new(Surface::Ravine, Descent { optimiser, rate }, start, RACE));
    let walks = walks.collect::<Result<Vec<Walk>>>()?.into_iter();
    Ok(walks.min_by_key(|walk| walk.arrival().unwrap_or(usize::MAX)).expect("there are rates"))
}

fn race(report: &mut Report, start: Point) -> Result<()> {
    let y = Axis::log("loss").range(1e-6, 100.0);
    let mut curves =
        Figure::new("race", "Each rule at its best rate", Axis::new("step").range(0.0, 250.0), y)
            .layer(Layer::horizontal(ARRIVED).dashed().label("arrived"));
    let (mut table, mut arrivals, mut paths) =
        (Table::new(["rule", "best rate", "steps to arrive"]), vec![], vec![]);
    for &(name, optimiser) in OPTIMISER.options() {
        let walk = tuned(optimiser, start)?;
        let (rate, arrival) = (num(walk.descent.rate), walk.arrival().unwrap_or(RACE));
        table.push(row![name, rate, arrival]);
        arrivals.push(arrival);
        curves = curves.layer(losses(&walk).label(name));
        if optimiser != Optimiser::Sgd {
            let title = format!("The ravine: {name}, rate {rate}, {arrival} steps");
            let path = Layer::path(walk.places().take(arrival + 1));
            paths.push(
                surface::figure(name, title, &Surface::Ravine.contours())
                    .layer(path)
                    .layer(ring(start)),
            );
        }
    }
    report
        .heading("Momentum and Adam")
        .text(format!(
            "The same ravine and start. Each rule gets the best of 27 rates, and has arrived once \
             its loss stays under {ARRIVED}."
        ))
        .table(table)
        .figure(curves)
        .claim(
            "Each at its best rate, momentum and Adam both arrive before plain descent.",
            arrivals[1].max(arrivals[2]) < arrivals[0],
        )
        .field("arrivals", arrivals);
    for path in paths {
        report.figure(path);
    }
    Ok(())
}

fn bumps(report: &mut Report, seed: u64) -> Result<()> {
    let mut random = Random::new(seed);
    let title = format!("{BALLS} balls on the bumpy surface");
    let mut figure = surface::figure("bumps", title, &Surface::Bumpy.contours());
    let (mut ends, mut at_the_bottom) = (vec![], 0);
    for _ in 0..BALLS {
        let start = [MAP.x, MAP.y].map(|[low, high]| random.between(low, high));
        let walk = Walk::new(Surface::Bumpy, plain(0.1), start, STEPS)?;
        at_the_bottom += usize::from(walk.arrival().is_some());
        ends.extend(walk.places().last());
        figure = figure.layer(Layer::line(walk.places().take(20)).ink(Ink::Series(0)));
    }
    report
        .heading("Bumps")
        .text(format!(
            "Of {BALLS} balls dropped at random on the bumpy surface, {at_the_bottom} reach the \
             bottom by plain descent at a rate of 0.1. The rest stop in a higher dip."
        ))
        .figure(figure.layer(Layer::points(ends).label("where a ball stops")))
        .claim(
            "On the bumpy surface, most starts end in a dip that is not the lowest.",
            2 * at_the_bottom < BALLS,
        )
        .field("at_the_bottom", at_the_bottom);
    Ok(())
}
