//! Figures that several verbs draw.

use crate::score::Score;
use crate::words::{MOST_ROWS, label, short};
use prelude::{Curve, Targets};
use report::number::{count, percent, whole};
use report::{Axis, Figure, Ink, Layer, Mark, Report, Table, row};
use std::cmp::Reverse;

/// More points than this make a picture heavier and no clearer.
pub const MOST_POINTS: usize = 3000;
/// Of rows that stream past, a histogram counts this many.
pub const MOST_COUNTED: usize = 100_000;

/// Every class in order if there are at most `fit`, or else the `most` with the largest counts.
pub fn largest(counts: &[usize], fit: usize, most: usize) -> Vec<usize> {
    let mut classes: Vec<usize> = (0..counts.len()).collect();
    if classes.len() > fit {
        classes.sort_by_key(|&class| Reverse(counts[class]));
        classes.truncate(most);
    }
    classes
}

/// Bars of how many rows each class has; of many classes, the largest.
pub fn counts_figure(target: &str, names: &[String], counts: &[usize]) -> Figure {
    let shown = largest(counts, MOST_ROWS, 15);
    let bars = shown.iter().enumerate().map(|(at, &class)| [at as f64, counts[class] as f64]);
    let x = Axis::named(target, shown.iter().map(|&class| label(&names[class])));
    Figure::new("counts", "Rows in each class", x, "rows").layer(Layer::bars(bars))
}

/// The same counts as a table.
pub fn show_counts(report: &mut Report, target: &str, names: &[String], counts: &[usize]) {
    let (shown, rows) = (largest(counts, MOST_ROWS, 15), counts.iter().sum::<usize>());
    if shown.len() < names.len() {
        report.text(format!("The largest of {}:", count(names.len(), "class")));
    }
    let line = |&class: &usize| {
        let share = percent(counts[class] as f64 / rows as f64);
        row![label(&names[class]), whole(counts[class]), share]
    };
    report.table(Table::new([&short(target), "rows", "share"]).rows(shown.iter().map(line)));
}

/// The spread of `values`, which are those of the first so many of `rows`.
pub fn histogram(id: &str, name: &str, values: &[f64], rows: usize) -> Figure {
    const BARS: usize = 20;
    let [low, high] =
        [f64::min, f64::max].map(|end| values.iter().copied().reduce(end).unwrap_or(0.0));
    let (step, mut counts) = ((high - low) / BARS as f64, [0.0; BARS]);
    values.iter().for_each(|value| counts[(((value - low) / step) as usize).min(BARS - 1)] += 1.0);
    let bars = (0..BARS).map(|bar| [low + (bar as f64 + 0.5) * step, counts[bar]]);
    let title = match values.len() < rows {
        true => format!("In the first {}, {name}", count(values.len(), "row")),
        false => format!("The spread of {name}"),
    };
    Figure::new(id, title, name, "rows").layer(Layer::bars(bars.filter(|bar| bar[1] > 0.0)))
}

/// How the targets are spread, over classes or amounts.
pub fn targets_figure(name: &str, targets: &Targets) -> Figure {
    match targets {
        Targets::Classes(labels) => counts_figure(name, labels.names(), &labels.counts()),
        Targets::Values(values) => histogram("target", name, values, values.len()),
    }
}

/// The error against k. Guessing is drawn too, unless it lies so far above as to flatten the curve.
pub fn curve_figure(curve: &Curve, score: &Score) -> Figure {
    let point = |k: usize| [k as f64, curve.mean_loss(k)];
    let near = curve.losses.iter().any(|&loss| 1.5 * loss >= score.guess_loss);
    let guess =
        Layer::horizontal(score.guess_loss / score.rows as f64).dashed().label(score.guessing());
    let best = Layer::points([point(curve.best_k())]).mark(Mark::Ring).ink(Ink::Strong);
    Figure::new("curve", "Leave-one-out error for each k", "k", score.axis())
        .layers(near.then_some(guess))
        .layer(Layer::line((1..=curve.max_k()).map(point)).label("k-NN"))
        .layer(best.label(format!("best, k = {}", curve.best_k())))
}
