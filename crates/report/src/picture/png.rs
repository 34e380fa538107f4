//! A scene as a PNG, in the light colours.

use tiny_skia::{
    FillRule, LineCap, LineJoin, Mask, Paint, PathBuilder, Pixmap, Stroke, StrokeDash, Transform,
};

use super::palette::{Colour, PAPER};
use super::scene::{Form, Item, Scene, Style, Text, rectangle, sheet};
use super::{Frame, font};
use crate::Point;

/// A picture fits a slide of this many pixels, unless that would make its text too small to read.
const SLIDE: Point = [2400.0, 1350.0];

pub fn file(scenes: &[Scene]) -> Vec<u8> {
    let (corners, size) = sheet(scenes);
    let zoom = (SLIDE[0] / size[0]).min(SLIDE[1] / size[1]).clamp(1.5, 2.5);
    let [width, height] = size.map(|side| (side * zoom).ceil() as u32);
    let mut pixels = Pixmap::new(width, height).expect("a sheet has a width and a height");
    pixels.fill(colour(PAPER, 1.0));
    for (scene, [x, y]) in scenes.iter().zip(corners) {
        let transform =
            Transform::from_scale(zoom as f32, zoom as f32).pre_translate(x as f32, y as f32);
        Painter { pixels: &mut pixels, transform, mask: None }.items(&scene.items, &scene.frame);
    }
    pixels.encode_png().expect("writing to memory cannot fail")
}

struct Painter<'a> {
    pixels: &'a mut Pixmap,
    transform: Transform,
    mask: Option<Mask>,
}

impl Painter<'_> {
    fn items(&mut self, items: &[Item], frame: &Frame) {
        for item in items {
            let mut path = PathBuilder::new();
            match item {
                Item::Outlines(lines, style) => {
                    lines.iter().for_each(|line| trace(&mut path, line, [0.0, 0.0]));
                    self.paint(path, style, FillRule::EvenOdd, self.transform);
                }
                Item::Stamps(form, places, style) => {
                    for &[x, y] in places {
                        match form {
                            Form::Circle(radius) => {
                                path.push_circle(x as f32, y as f32, *radius as f32)
                            }
                            Form::Polygon(corners) => {
                                trace(&mut path, corners, [x, y]);
                                path.close();
                            }
                        }
                    }
                    self.paint(path, style, FillRule::Winding, self.transform);
                }
                Item::Text(text) => self.text(text),
                Item::Framed(items) => {
                    trace(&mut path, &rectangle(frame.corners()), [0.0, 0.0]);
                    self.mask = Mask::new(self.pixels.width(), self.pixels.height());
                    if let Some((mask, path)) = self.mask.as_mut().zip(path.finish()) {
                        mask.fill_path(&path, FillRule::Winding, false, self.transform);
                    }
                    self.items(items, frame);
                    self.mask = None;
                }
            }
        }
    }

    fn text(&mut self, text: &Text) {
        let mut pen = Pen { path: PathBuilder::new(), x: 0.0 };
        for (glyph, advance) in text.text.chars().map(font::glyph) {
            font::FACE.outline_glyph(glyph, &mut pen);
            pen.x += advance as f32;
        }
        let scale = font::scale(text.size) as f32;
        let transform = (self.transform.pre_translate(text.at[0] as f32, text.at[1] as f32))
            .pre_rotate(if text.upright { -90.0 } else { 0.0 })
            .pre_scale(scale, -scale)
            .pre_translate(-pen.x * text.anchor as f32, 0.0);
        // A rim, in the font's units, stands in for a bold face.
        let style = Style {
            stroke: text.bold.then_some((text.colour, 70.0)),
            ..Style::fill(text.colour, 1.0)
        };
        self.paint(pen.path, &style, FillRule::Winding, transform);
    }

    fn paint(&mut self, path: PathBuilder, style: &Style, rule: FillRule, transform: Transform) {
        let Some(path) = path.finish() else { return };
        let mut paint = Paint::default();
        if let Some((fill, opacity)) = style.fill {
            paint.set_color(colour(fill, opacity));
            self.pixels.fill_path(&path, &paint, rule, transform, self.mask.as_ref());
        }
        if let Some((rim, width)) = style.stroke {
            paint.set_color(colour(rim, 1.0));
            let dash = StrokeDash::new(style.dashes.to_vec(), 0.0);
            let stroke = Stroke {
                width: width as f32,
                line_cap: LineCap::Round,
                line_join: LineJoin::Round,
                dash,
                ..Stroke::default()
            };
            self.pixels.stroke_path(&path, &paint, &stroke, transform, self.mask.as_ref());
        }
    }
}

fn colour(colour: Colour, opacity: f64) -> tiny_skia::Color {
    let [_, red, green, blue] = colour.light.to_be_bytes();
    tiny_skia::Color::from_rgba8(red, green, blue, (opacity * 255.0).round() as u8)
}

fn trace(path: &mut PathBuilder, points: &[Point], origin: Point) {
    for (i, point) in points.iter().enumerate() {
        let (x, y) = ((origin[0] + point[0]) as f32, (origin[1] + point[1]) as f32);
        if i == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
    }
}

/// Gathers the outlines of a line of glyphs.
struct Pen {
    path: PathBuilder,
    x: f32,
}

impl ttf_parser::OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + x1, y1, self.x + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + x1, y1, self.x + x2, y2, self.x + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
