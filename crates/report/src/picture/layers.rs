//! Each layer of a figure as items of its scene.

use std::collections::BTreeMap;

use super::lines::simplified;
use super::palette::{self, MUTED, PAPER};
use super::scene::{Form, Item, Style, Text, rectangle};
use super::{Frame, font, marks, regions};
use crate::scale::{cut, inside};
use crate::{Figure, Ink, Layer, Mark, Point, Shape};

/// Draws every layer, and says whether a map among them has ties.
pub fn draw(figure: &Figure, frame: &Frame, items: &mut Vec<Item>) -> bool {
    let (mut ties, mut bars_drawn) = (false, 0);
    for (layer, ink) in figure.inked() {
        let strokes = |ends: &[[Point; 2]], ink| {
            let lines = ends
                .iter()
                .filter_map(|&ends| cut(ends))
                .map(|ends| ends.map(|p| frame.stretch(p)).to_vec());
            Item::Outlines(lines.collect(), marks::pen(layer, ink))
        };
        let tinted = marks::cell(layer, ink);
        match &layer.shape {
            Shape::Points(at) => items.extend(points(layer, ink, at, frame)),
            Shape::Line(at) => {
                items.push(Item::Outlines(runs(at, frame), marks::pen(layer, ink)));
                if layer.mark.is_some() || at.len() == 1 {
                    items.extend(points(layer, ink, at, frame));
                }
            }
            Shape::Segments(ends) => {
                let ends = ends.iter().map(|ends| ends.map(|p| frame.shares(p))).enumerate();
                items
                    .extend(by_ink(layer, ink, ends).iter().map(|(&ink, ends)| strokes(ends, ink)));
            }
            Shape::Vertical(x) => {
                items.push(strokes(&[[0.0, 1.0].map(|y| [frame.x.share(*x), y])], ink))
            }
            Shape::Horizontal(y) => {
                items.push(strokes(&[[0.0, 1.0].map(|x| [x, frame.y.share(*y)])], ink))
            }
            Shape::Bars(tops) => {
                let width =
                    0.76 * figure.bar_spacing().unwrap_or(1.0) / figure.bars().count() as f64;
                let offset = width * (bars_drawn as f64 - figure.bars().count() as f64 / 2.0);
                items.extend(bars(layer, ink, tops, [offset, offset + width], frame));
                bars_drawn += 1;
            }
            Shape::Rectangles(corners) => {
                // An open side of a tree's cell lies at infinity.
                let place = |p: Point| frame.place(p.map(|c| c.clamp(f64::MIN, f64::MAX)));
                let placed = corners.iter().map(|corners| corners.map(place));
                let outlines = placed.filter(|corners| finite(corners)).map(rectangle);
                items.push(Item::Framed(
                    outlines.map(|outline| Item::Outlines(vec![outline], tinted)).collect(),
                ));
            }
            Shape::Circles(circles) => {
                let circle = |&([x, y], radius): &(Point, f64)| {
                    let [centre, rim] = [[x, y], [x + radius, y]].map(|p| frame.place(p));
                    let form = Form::Circle((rim[0] - centre[0]).abs());
                    finite(&[centre, rim]).then(|| Item::Stamps(form, vec![centre], tinted))
                };
                items.push(Item::Framed(circles.iter().filter_map(circle).collect()));
            }
            Shape::Labels(labels) => {
                for (point, text) in labels.iter().filter(|(point, _)| inside(frame.shares(*point)))
                {
                    let ([x, y], text) = (frame.place(*point), font::fitted(text, 12.0, 200.0));
                    let (x, anchor) = if x + font::width(&text, 12.0) > frame.left + frame.width {
                        (x - 8.0, 1.0)
                    } else {
                        (x + 8.0, 0.0)
                    };
                    items.push(Item::Text(Text::new(
                        text,
                        [x, y - 7.0],
                        anchor,
                        12.0,
                        palette::of(ink),
                    )));
                }
            }
            Shape::Map(grid, shares) => {
                let (map, tied) = regions::map(grid, shares, frame);
                items.push(Item::Framed(map));
                ties |= tied;
            }
            Shape::Contours(grid, heights) => {
                items.push(Item::Framed(regions::contours(grid, heights, frame)))
            }
        }
    }
    ties
}

fn finite(points: &[Point]) -> bool {
    points.iter().flatten().all(|c| c.is_finite())
}

/// Sorts numbered things of a layer by their colour.
fn by_ink<T>(
    layer: &Layer,
    ink: Ink,
    things: impl Iterator<Item = (usize, T)>,
) -> BTreeMap<Ink, Vec<T>> {
    let mut groups = BTreeMap::<Ink, Vec<T>>::new();
    things.for_each(|(i, thing)| groups.entry(layer.ink_of(i, ink)).or_default().push(thing));
    groups
}

fn points(layer: &Layer, ink: Ink, points: &[Point], frame: &Frame) -> Vec<Item> {
    let mark = layer.mark.unwrap_or(Mark::Dot);
    // One point to a spot is all that can be seen, and it bounds the size of the file.
    let spot = if points.len() > 4000 { 2.0 } else { 1.0 };
    let columns = frame.width as usize + 1;
    let mut taken = vec![false; columns * (frame.height as usize + 1)];
    // A crowd is dealt into rounds, so that no class lies wholly on top of another.
    let rounds = points.len().div_ceil(400).min(64);
    let mut items = Vec::new();
    for round in 0..rounds {
        let shares = (round..points.len()).step_by(rounds).map(|i| (i, frame.shares(points[i])));
        let visible = shares.filter(|&(_, shares)| {
            let [column, row] =
                [shares[0] * frame.width, shares[1] * frame.height].map(|c| (c / spot) as usize);
            inside(shares)
                && (rounds == 1 || !std::mem::replace(&mut taken[row * columns + column], true))
        });
        let groups = by_ink(layer, ink, visible.map(|(i, shares)| (i, frame.stretch(shares))));
        items.extend(
            groups.into_iter().map(|(ink, places)| marks::stamps(mark, ink, points.len(), places)),
        );
    }
    items
}

/// The stretches of a line that lie in the frame.
fn runs(points: &[Point], frame: &Frame) -> Vec<Vec<Point>> {
    let mut runs: Vec<Vec<Point>> = Vec::new();
    for ends in
        points.windows(2).filter_map(|pair| cut([frame.shares(pair[0]), frame.shares(pair[1])]))
    {
        let [from, to] = ends.map(|end| frame.stretch(end));
        match runs.last_mut() {
            Some(run) if run.last() == Some(&from) => run.push(to),
            _ => runs.push(vec![from, to]),
        }
    }
    runs.iter().map(|run| simplified(run, 0.12)).collect()
}

/// Bars whose two sides lie at these distances from their places.
fn bars(layer: &Layer, ink: Ink, tops: &[Point], sides: [f64; 2], frame: &Frame) -> Vec<Item> {
    let floor = if frame.y.log { 0.0 } else { frame.y.share(0.0).clamp(0.0, 1.0) };
    let base = frame.stretch([0.0, floor])[1];
    let (mut outlines, mut zeros) = (Vec::new(), Vec::new());
    for (i, &[place, height]) in tops.iter().enumerate() {
        let [left, right] = sides.map(|side| frame.place([place + side, height])[0]);
        let top = frame.stretch([0.0, frame.y.share(height).clamp(0.0, 1.0)])[1];
        // The least bar still shows, so that small is never taken for zero.
        let top = if (top - base).abs() < 1.5 { base - 1.5 * height.signum() } else { top };
        if height == 0.0 && finite(&[[left, right]]) {
            zeros.push([(left + right) / 2.0, base]);
        } else if finite(&[[left, right], [top, base]]) {
            outlines.push((i, rectangle([[left, top], [right, base]])));
        }
    }
    let solid = |(ink, outlines)| Item::Outlines(outlines, Style::fill(palette::of(ink), 1.0));
    let line = vec![vec![[frame.left, base], [frame.left + frame.width, base]]];
    vec![
        Item::Outlines(line, Style::line(MUTED, 1.0)),
        Item::Framed(by_ink(layer, ink, outlines.into_iter()).into_iter().map(solid).collect()),
        Item::Stamps(Form::Circle(3.2), zeros, Style::fill(PAPER, 1.0).rim(palette::of(ink), 1.4)),
    ]
}
