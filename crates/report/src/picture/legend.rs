//! The key under a figure. It lies below so that the frame stays still when its entries change.

use super::palette::{self, SOFT};
use super::scene::{Item, Style, Text, rectangle};
use super::{Frame, font, marks, regions};
use crate::{Figure, Ink, Mark, Point, Shape};

const SIZE: f64 = 12.5;
const MOST_CLASSES: usize = 20;

/// Draws the key, and gives the height of the whole figure.
pub fn draw(figure: &Figure, ties: bool, frame: &Frame, page: f64, items: &mut Vec<Item>) -> f64 {
    let bottom = frame.top + frame.height;
    let start = frame.left.min(64.0) - 6.0;
    let mut next = [start, bottom + 62.0];
    let mut height = bottom + 52.0;
    // Writes a name, and gives the place for its sample, which is `room` wide.
    let mut entry = |name: &str, room: f64, items: &mut Vec<Item>| -> Point {
        let name = font::fitted(name, SIZE, page - 100.0);
        let width = room + 5.0 + font::width(&name, SIZE);
        if next[0] + width > page - 8.0 {
            next = [start, next[1] + 21.0];
        }
        let [x, y] = next;
        items.push(Item::Text(Text::new(name, [x + room + 5.0, y + 4.3], 0.0, SIZE, SOFT)));
        (next[0], height) = (x + width + 13.0, y + 18.0);
        [x + room / 2.0, y]
    };
    let patch = |[x, y]: Point, style| {
        Item::Outlines(vec![rectangle([[x - 6.0, y - 6.0], [x + 6.0, y + 6.0]])], style)
    };
    let sample = |mark, ink, at| {
        marks::stamps(mark, ink, if mark == Mark::Dot { 100 } else { 400 }, vec![at])
    };

    for (class, name) in figure.classes.iter().take(MOST_CLASSES).enumerate() {
        let at = entry(name, 12.0, items);
        items.push(sample(Mark::Dot, Ink::Class(class), at));
    }
    if figure.classes.len() > MOST_CLASSES {
        entry(&format!("and {} more", figure.classes.len() - MOST_CLASSES), 0.0, items);
    }
    if ties {
        let at = entry("tie", 12.0, items);
        items.push(patch(at, regions::tie_style()));
    }
    for (layer, ink) in figure.inked() {
        let Some(name) = &layer.label else { continue };
        match layer.shape {
            Shape::Points(_) => {
                let at =
                    entry(name, if layer.mark == Some(Mark::Query) { 20.0 } else { 14.0 }, items);
                let ink = if layer.classes.is_empty() { ink } else { Ink::Muted };
                items.push(sample(layer.mark.unwrap_or(Mark::Dot), ink, at));
            }
            Shape::Bars(_) => {
                let at = entry(name, 12.0, items);
                items.push(patch(at, Style::fill(palette::of(ink), 1.0)));
            }
            Shape::Rectangles(_) | Shape::Circles(_) => {
                let at = entry(name, 12.0, items);
                items.push(patch(at, marks::cell(layer, ink)));
            }
            Shape::Map(..) | Shape::Labels(_) => drop(entry(name, 0.0, items)),
            _ => {
                let [x, y] = entry(name, 24.0, items);
                items.push(Item::Outlines(
                    vec![vec![[x - 11.0, y], [x + 11.0, y]]],
                    marks::pen(layer, ink),
                ));
                items.extend(layer.mark.map(|mark| sample(mark, ink, [x, y])));
            }
        }
    }
    height
}
