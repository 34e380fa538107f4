//! How points and lines look. Shape and dashes say all that colour says.

use std::f64::consts::TAU;

use super::palette::{self, PAPER, STRONG};
use super::scene::{Form, Item, Style};
use crate::{Ink, Layer, Mark, Point, Shape};

/// Points of one ink. The more of them the whole layer has (`crowd`), the smaller they are.
pub fn stamps(mark: Mark, ink: Ink, crowd: usize, places: Vec<Point>) -> Item {
    let colour = palette::of(ink);
    let solid = Style::fill(colour, 1.0);
    let dot = (15.0 / (crowd as f64).sqrt().sqrt()).clamp(1.5, 5.5);
    let (form, style) = match mark {
        Mark::Dot if crowd > 1500 => (form(ink, dot * 0.85), solid),
        Mark::Dot => (form(ink, dot), solid.rim(PAPER, 0.8)),
        Mark::Small => (form(ink, dot.min(4.0) * 0.6), solid),
        Mark::Centre => (
            form(ink, (dot * 1.6).max(3.0)),
            solid.rim(if ink == Ink::Strong { PAPER } else { STRONG }, 2.0),
        ),
        Mark::Query => (
            star(5, 12.5, 0.45, 0.0),
            solid.rim(if ink == Ink::Strong { PAPER } else { STRONG }, 1.4),
        ),
        Mark::Ring => (Form::Circle(dot + 3.5), Style::line(colour, 1.5)),
    };
    Item::Stamps(form, places, style)
}

/// The stroke of a layer's lines.
pub fn pen(layer: &Layer, ink: Ink) -> Style {
    const DASHES: [&[f32]; 4] = [&[], &[7.0, 5.0], &[0.5, 4.5], &[9.0, 4.5, 0.5, 4.5]];
    let width = match layer.shape {
        Shape::Line(_) if layer.mark.is_some() || ink == Ink::Muted => 1.6,
        Shape::Line(_) => 2.2,
        Shape::Rectangles(_) | Shape::Circles(_) => 0.9,
        _ => 1.2,
    };
    let dashes = match (&layer.shape, ink) {
        (Shape::Vertical(_) | Shape::Horizontal(_), _) => &[3.0, 4.0],
        _ if layer.dashed => DASHES[1],
        (Shape::Line(_), Ink::Series(series)) if layer.mark.is_none() => {
            DASHES[series % DASHES.len()]
        }
        _ => DASHES[0],
    };
    Style { dashes, ..Style::line(palette::of(ink), width) }
}

/// The look of a rectangle or a circle: tinted only if its layer names an ink.
pub fn cell(layer: &Layer, ink: Ink) -> Style {
    Style { fill: layer.ink.map(|ink| (palette::of(ink), 0.14)), ..pen(layer, ink) }
}

/// Seven outlines of about equal area. With ten colours, 70 classes all differ.
fn form(ink: Ink, radius: f64) -> Form {
    let (Ink::Class(index) | Ink::Series(index)) = ink else { return Form::Circle(radius) };
    match index % 7 {
        0 => Form::Circle(radius),
        1 => star(3, radius * 1.4, 1.0, 0.0),
        2 => star(4, radius * 1.25, 1.0, 0.125),
        3 => star(4, radius * 1.3, 1.0, 0.0),
        4 => star(3, radius * 1.4, 1.0, 0.5),
        5 => star(4, radius * 1.6, 0.42, 0.0),
        _ => star(4, radius * 1.6, 0.42, 0.125),
    }
}

/// A star whose valleys lie at `depth` times its radius, or at depth 1 a plain polygon.
fn star(tips: usize, radius: f64, depth: f64, turn: f64) -> Form {
    let corners = if depth < 1.0 { 2 * tips } else { tips };
    let corner = |i: usize| {
        let (sin, cos) = libm::sincos(TAU * (turn + i as f64 / corners as f64));
        let reach = if i % 2 == 1 { radius * depth } else { radius };
        [reach * sin, -reach * cos]
    };
    Form::Polygon((0..corners).map(corner).collect())
}
