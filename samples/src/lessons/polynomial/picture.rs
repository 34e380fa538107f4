//! The curve and its weights, drawn.

use super::{DEGREE, Fit, PENALTY, Pairs, Penalty};
use crate::{Result, Run};
use prelude::NoisyCurve;
use report::number::num;
use report::{Axis, Figure, Ink, Layer, Mark};

pub fn curves(run: &Run, sample: &Pairs, chosen: &Fit, free: &Fit) -> Result<Figure> {
    let (penalty, degree) = (run.get(&PENALTY), run.get(&DEGREE));
    let [x, y] = sample.axes.clone();
    let across = x.range.expect("the sample fixes its axes");
    let mut figure = Figure::new("fit", format!("Degree {degree}"), x, y);
    if run.table().is_some() {
        let held_out = Layer::points(sample.places(&sample.test)).mark(Mark::Small).ink(Ink::Muted);
        figure = figure.layer(held_out.label("held out"));
    } else {
        let wave = (-50..=50).map(|at| f64::from(at) / 50.0).map(|x| [x, NoisyCurve::truth(x)]);
        figure = figure.layer(Layer::line(wave).ink(Ink::Muted).dashed().label("true wave"));
    }
    let dots = Layer::points(sample.places(&sample.train)).label("training points");
    let wild = Layer::line(free.curve(sample, across)?).ink(Ink::Series(1)).label("no penalty");
    let name = format!("{}, lambda = {}", PENALTY.name_of(penalty), num(chosen.model.lambda));
    let calm = Layer::line(chosen.curve(sample, across)?).ink(Ink::Series(0)).label(name);
    let curves = [wild].into_iter().chain((penalty != Penalty::None).then_some(calm));
    // A crowd of points would bury the curves, and a few must not be hidden by them.
    Ok(match sample.train.y.len() > 50 {
        true => figure.layer(dots.mark(Mark::Small)).layers(curves),
        false => figure.layers(curves).layer(dots),
    }
    .in_terminal())
}

pub fn bars(penalty: Penalty, fit: &Fit) -> Figure {
    let weights = &fit.model.weights;
    let name = if penalty == Penalty::None { "no penalty" } else { PENALTY.name_of(penalty) };
    let title = match fit.zeros() {
        0 => format!("The weights under {name}"),
        zeros => format!("The weights under {name}: {zeros} at exactly zero"),
    };
    let tops = weights.iter().enumerate().map(|(at, &weight)| [at as f64, weight]);
    let x = Axis::named("power of x", 1..=weights.len());
    Figure::new("weights", title, x, "weight").layer(Layer::bars(tops))
}
