//! From a figure's values to places along its axes, and the ticks that label them.

use serde::Serialize;

use crate::grid::{extent, padded};
use crate::number::{fixed, sig, trimmed};
use crate::{Axis, Figure, Point, Shape};

/// An axis whose ends are settled.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Scale {
    /// The values at its two ends, or their logarithms to base ten.
    pub ends: [f64; 2],
    /// Whether it is logarithmic.
    pub log: bool,
    /// Whether it counts something, so that a tick between whole numbers would mean nothing.
    #[serde(skip)]
    whole: bool,
}

impl Scale {
    /// Both axes of a figure, fitted to what it shows.
    pub(crate) fn both(figure: &Figure) -> [Self; 2] {
        [Self::fit(figure, &figure.x, 0), Self::fit(figure, &figure.y, 1)]
    }

    fn fit(figure: &Figure, axis: &Axis, along: usize) -> Self {
        let mut scale = Self { ends: [0.0, 1.0], log: axis.log, whole: true };
        let (mut values, mut range) = (Vec::new(), axis.range);
        for layer in &figure.layers {
            match &layer.shape {
                Shape::Points(points) | Shape::Line(points) => {
                    values.extend(points.iter().map(|p| p[along]))
                }
                Shape::Segments(pairs) | Shape::Rectangles(pairs) => {
                    values.extend(pairs.iter().flatten().map(|p| p[along]));
                }
                Shape::Bars(tops) if along == 0 => values.extend(tops.iter().map(|p| p[0])),
                Shape::Bars(tops) => values.extend(tops.iter().flat_map(|p| [0.0, p[1]])),
                Shape::Circles(circles) => {
                    values.extend(circles.iter().map(|(centre, _)| centre[along]))
                }
                Shape::Labels(labels) => values.extend(labels.iter().map(|(p, _)| p[along])),
                Shape::Vertical(x) => values.extend((along == 0).then_some(x)),
                Shape::Horizontal(y) => values.extend((along == 1).then_some(y)),
                Shape::Map(grid, _) | Shape::Contours(grid, _) => {
                    range = range.or(Some([grid.x, grid.y][along]))
                }
            }
        }
        scale.whole =
            !axis.percent && !values.is_empty() && values.iter().all(|value| value.fract() == 0.0);
        let [low, high] = extent(values.iter().map(|&value| scale.straightened(value)));
        scale.ends = match range.map(|ends| ends.map(|end| scale.straightened(end))) {
            Some(ends) if ends.iter().all(|end| end.is_finite()) => padded(extent(ends), 0.0),
            _ if along == 0 && figure.bar_spacing().is_some() && !axis.log => {
                let room = 0.6 * figure.bar_spacing().unwrap_or(1.0);
                padded([low - room, high + room], 0.0)
            }
            _ => padded([low, high], 0.05),
        };
        scale
    }

    /// A value on the scale on which equal steps look equal. Its size is capped so that a
    /// difference of two cannot overflow.
    fn straightened(&self, value: f64) -> f64 {
        let value = if self.log { libm::log10(value) } else { value };
        if value.is_finite() { value.clamp(-1e300, 1e300) } else { f64::NAN }
    }

    /// How far along the axis a value lies: 0 at one end, 1 at the other, NaN if it has no place.
    pub(crate) fn share(&self, value: f64) -> f64 {
        (self.straightened(value) - self.ends[0]) / self.length()
    }

    /// The value that lies this far along the axis.
    pub(crate) fn value(&self, share: f64) -> f64 {
        let value = self.ends[0] + share * self.length();
        if self.log { libm::exp10(value) } else { value }
    }

    pub(crate) fn length(&self) -> f64 {
        self.ends[1] - self.ends[0]
    }

    /// Up to about `most` round values, each as its share of the axis and its label.
    pub(crate) fn ticks(&self, axis: &Axis, most: usize) -> Vec<(f64, String)> {
        let [low, high] = [self.value(0.0), self.value(1.0)];
        let label = |value: f64, digits: usize| match axis.percent {
            true => format!("{}%", trimmed(&sig(100.0 * value, digits))),
            false => trimmed(&sig(value * axis.times.unwrap_or(1.0), digits)),
        };
        let mut ticks: Vec<(f64, String)> = if !axis.names.is_empty() {
            let named = axis.names.iter().enumerate().map(|(i, name)| (i as f64, name.clone()));
            named.step_by(axis.names.len().div_ceil(2 * most)).collect()
        } else if self.log && self.length() > 3.5 {
            let powers = round_values(self.ends, most, 1.0).0.into_iter();
            let name = |p: f64| {
                if !(-3.0..=4.0).contains(&p) {
                    format!("1e{}", fixed(p, 0))
                } else {
                    label(libm::exp10(p), 1)
                }
            };
            powers.map(|power| (libm::exp10(power), name(power))).collect()
        } else if self.log && self.length() > 0.8 {
            let powers = self.ends[0].floor() as i32..=self.ends[1].ceil() as i32;
            let multiples: &[f64] =
                if self.length() > 2.3 { &[1.0, 3.0] } else { &[1.0, 2.0, 5.0] };
            let values = powers
                .flat_map(|power| multiples.iter().map(move |m| m * libm::exp10(power.into())));
            values.map(|value| (value, label(value, 1))).collect()
        } else {
            let least = if self.whole && high - low >= 2.0 { 1.0 } else { 0.0 };
            let (values, step) = round_values([low, high], most, least);
            let digits =
                libm::log10(low.abs().max(high.abs()) / step).ceil().clamp(0.0, 15.0) as usize + 1;
            values.into_iter().map(|value| (value, label(value, digits))).collect()
        };
        ticks.iter_mut().for_each(|tick| tick.0 = self.share(tick.0));
        ticks.retain(|tick| (-1e-9..=1.0 + 1e-9).contains(&tick.0));
        ticks
    }
}

/// The multiples of 1, 2 or 5 times a power of ten that lie in a range, and their step.
fn round_values([low, high]: [f64; 2], most: usize, least_step: f64) -> (Vec<f64>, f64) {
    let rough = ((high - low) / most as f64).max(least_step);
    let power = libm::exp10(libm::log10(rough).floor());
    let step = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|m| m * power)
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * power);
    let first = (low / step - 1e-9).ceil();
    ((0..=most).map(|i| (first + i as f64) * step).collect(), step)
}

/// The part of a stroke that lies in the unit square, by Liang and Barsky's rule.
pub(crate) fn cut(ends: [Point; 2]) -> Option<[Point; 2]> {
    // A diverged point is drawn in along its own direction, so that the other end keeps its digits.
    let [a, b] = ends.map(|p| p.map(|c| c / (p[0].abs().max(p[1].abs()) / 1e6).max(1.0)));
    if a.iter().chain(&b).any(|c| !c.is_finite()) {
        return None;
    }
    if inside(a) && inside(b) {
        return Some([a, b]);
    }
    let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
    for axis in 0..2 {
        let crossings = [-EDGE, 1.0 + EDGE].map(|side| (side - a[axis]) / (b[axis] - a[axis]));
        enter = enter.max(crossings[0].min(crossings[1]));
        leave = leave.min(crossings[0].max(crossings[1]));
    }
    let at = |t: f64| [0, 1].map(|axis| a[axis] + t * (b[axis] - a[axis]));
    (enter <= leave).then(|| [at(enter), if leave < 1.0 { at(leave) } else { b }])
}

/// Rounding must not push a point that lies on the frame out of the figure.
const EDGE: f64 = 1e-6;

/// Whether a point lies in the unit square.
pub(crate) fn inside(point: Point) -> bool {
    point.iter().all(|c| (-EDGE..=1.0 + EDGE).contains(c))
}
