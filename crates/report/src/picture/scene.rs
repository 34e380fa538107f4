//! A figure laid out: outlines and words at their places, with y running down.

use super::palette::Colour;
use super::{Frame, axes, layers, legend};
use crate::{Figure, Point};

/// Every figure in a file is this wide, so that text is the same size in all of them.
pub const WIDTH: f64 = 520.0;

pub struct Scene {
    pub title: String,
    pub width: f64,
    pub height: f64,
    pub frame: Frame,
    pub items: Vec<Item>,
}

pub enum Item {
    /// Lines through points. If they are filled they are closed, and one inside another is a hole.
    Outlines(Vec<Vec<Point>>, Style),
    /// One small form, repeated at many places.
    Stamps(Form, Vec<Point>, Style),
    Text(Text),
    /// Items that are cut off at the frame.
    Framed(Vec<Item>),
}

/// An outline around the origin.
pub enum Form {
    Circle(f64),
    Polygon(Vec<Point>),
}

#[derive(Clone, Copy, Default)]
pub struct Style {
    /// A colour and its opacity.
    pub fill: Option<(Colour, f64)>,
    /// A colour and its width.
    pub stroke: Option<(Colour, f64)>,
    pub dashes: &'static [f32],
}

pub struct Text {
    pub text: String,
    /// A point on its baseline.
    pub at: Point,
    /// The share of its length that lies before that point: 0, a half or 1.
    pub anchor: f64,
    pub size: f64,
    pub colour: Colour,
    pub bold: bool,
    /// Whether it reads from the bottom up.
    pub upright: bool,
}

impl Scene {
    pub fn of(figure: &Figure, width: f64) -> Self {
        let (frame, mut items) = axes::draw(figure, width);
        let ties = layers::draw(figure, &frame, &mut items);
        let height = legend::draw(figure, ties, &frame, width, &mut items);
        Self { title: figure.title.clone(), width, height, frame, items }
    }
}

/// Sets scenes out in rows. Gives the top left corner of each, and the size of the whole.
pub fn sheet(scenes: &[Scene]) -> (Vec<Point>, Point) {
    let columns = if scenes.len() == 4 { 2 } else { scenes.len().clamp(1, 3) };
    let (mut corners, mut top) = (Vec::new(), 0.0);
    for row in scenes.chunks(columns) {
        corners.extend((0..row.len()).map(|column| [column as f64 * WIDTH, top]));
        top += row.iter().map(|scene| scene.height).fold(0.0, f64::max);
    }
    (corners, [columns as f64 * WIDTH, top.max(1.0)])
}

impl Style {
    pub fn fill(colour: Colour, opacity: f64) -> Self {
        Self { fill: Some((colour, opacity)), ..Self::default() }
    }

    pub fn line(colour: Colour, width: f64) -> Self {
        Self::default().rim(colour, width)
    }

    pub fn rim(self, colour: Colour, width: f64) -> Self {
        Self { stroke: Some((colour, width)), ..self }
    }
}

impl Text {
    pub fn new(text: String, at: Point, anchor: f64, size: f64, colour: Colour) -> Self {
        Self { text, at, anchor, size, colour, bold: false, upright: false }
    }
}

/// The outline of a rectangle with these opposite corners.
pub fn rectangle([a, b]: [Point; 2]) -> Vec<Point> {
    vec![a, [b[0], a[1]], b, [a[0], b[1]], a]
}
