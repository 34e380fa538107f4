//! The title, the axes and the frame between them.

use serde::Serialize;

use super::font::{fitted, width};
use super::palette::{MUTED, RULE, SOFT, STRONG};
use super::scene::{Item, Style, Text, rectangle};
use crate::{Figure, Point, Scale};

const TITLE: f64 = 15.5;
const LABEL: f64 = 13.5;
const TICK: f64 = 12.5;

/// The rectangle that holds the data, in the units of the picture's `viewBox`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Frame {
    /// Its left edge.
    pub left: f64,
    /// Its top edge.
    pub top: f64,
    /// Its width.
    pub width: f64,
    /// Its height.
    pub height: f64,
    /// The axis from left to right.
    pub x: Scale,
    /// The axis from bottom to top.
    pub y: Scale,
}

impl Frame {
    /// Where a point of the data is drawn.
    pub fn place(&self, point: Point) -> Point {
        self.stretch(self.shares(point))
    }

    /// A point of the data as shares of the two axes.
    pub(super) fn shares(&self, [x, y]: Point) -> Point {
        [self.x.share(x), self.y.share(y)]
    }

    /// Where those shares are drawn. Far beyond the frame, one place is as good as another.
    pub(super) fn stretch(&self, shares: Point) -> Point {
        let [x, y] = shares.map(|share| share.clamp(-1e3, 1e3));
        [self.left + x * self.width, self.top + (1.0 - y) * self.height]
    }

    pub(super) fn corners(&self) -> [Point; 2] {
        [self.stretch([0.0, 1.0]), self.stretch([1.0, 0.0])]
    }

    fn new(figure: &Figure, page: f64, top: f64) -> Self {
        let [mut x, mut y] = Scale::both(figure);
        let widest =
            y.ticks(&figure.y, 7).iter().map(|(_, label)| width(label, TICK)).fold(0.0, f64::max);
        let margin = (widest + 36.0).clamp(64.0, 150.0).round();
        let room = page - margin - 18.0;
        let (mut width, mut height) =
            (room, if figure.has_field() { (0.87 * room).round() } else { 250.0 });
        if figure.equal {
            let tall = y.length() / x.length();
            height = (room * tall).clamp(0.42 * room, room).round();
            width = (height / tall).clamp(0.55 * room, room).round();
            // Where the frame cannot take the data's shape, the shorter axis shows more.
            let unit = (x.length() / width).max(y.length() / height);
            for (scale, side) in [(&mut x, width), (&mut y, height)] {
                let extra = (unit * side - scale.length()) / 2.0;
                scale.ends = [scale.ends[0] - extra, scale.ends[1] + extra];
            }
        }
        Self { left: margin + ((room - width) / 2.0).round(), top, width, height, x, y }
    }
}

pub fn draw(figure: &Figure, page: f64) -> (Frame, Vec<Item>) {
    let mut items = title(&figure.title, page - 30.0);
    let frame = Frame::new(figure, page, 20.0 + 20.0 * items.len() as f64);
    let [[left, top], [right, bottom]] = frame.corners();
    let mut words = |text: &str, at: Point, anchor: f64, room: f64| {
        items.push(Item::Text(Text::new(fitted(text, TICK, room), at, anchor, TICK, SOFT)));
    };

    let (mut rules, mut notches) = (Vec::new(), Vec::new());
    let mut across = frame.x.ticks(&figure.x, (frame.width / 54.0) as usize);
    let widest = across.iter().map(|(_, label)| width(label, TICK) + 8.0).fold(0.0, f64::max);
    if figure.x.names.is_empty() && widest * across.len() as f64 > frame.width {
        across = across.into_iter().step_by(2).collect();
    }
    for (share, label) in &across {
        let x = left + share * frame.width;
        let room = if figure.x.names.is_empty() {
            widest
        } else {
            frame.width / across.len() as f64 - 2.0
        };
        let half = width(label, TICK).min(room) / 2.0;
        words(label, [x.min(page - half - 2.0), bottom + 19.0], 0.5, room);
        notches.push(vec![[x, bottom], [x, bottom + 4.0]]);
        rules.extend(figure.bar_spacing().is_none().then(|| vec![[x, top], [x, bottom]]));
    }
    for (share, label) in frame.y.ticks(&figure.y, ((frame.height / 36.0) as usize).min(8)) {
        let y = bottom - share * frame.height;
        words(&label, [left - 8.0, y + 4.3], 1.0, left - 24.0);
        notches.push(vec![[left - 4.0, y], [left, y]]);
        rules.push(vec![[left, y], [right, y]]);
    }
    if figure.has_field() || figure.equal {
        notches.push(rectangle(frame.corners()));
    } else {
        notches.push(vec![[left, top], [left, bottom], [right, bottom]]);
    }
    items.extend((!figure.has_field()).then(|| Item::Outlines(rules, Style::line(RULE, 1.0))));
    items.push(Item::Outlines(notches, Style::line(MUTED, 1.0)));

    let label = |text: &str, at, room| Text::new(fitted(text, LABEL, room), at, 0.5, LABEL, STRONG);
    let beside = [18.0 + (page - 18.0 - right), (top + bottom) / 2.0];
    items.push(Item::Text(label(
        &figure.x.label,
        [(left + right) / 2.0, bottom + 39.0],
        page - 80.0,
    )));
    items.push(Item::Text(Text {
        upright: true,
        ..label(&figure.y.label, beside, frame.height + 60.0)
    }));
    (frame, items)
}

/// The title, on two lines if it needs them.
fn title(title: &str, room: f64) -> Vec<Item> {
    let ends = title.match_indices(' ').map(|(end, _)| end).chain([title.len()]);
    let end =
        ends.take_while(|&end| width(&title[..end], TITLE) <= room).last().unwrap_or(title.len());
    let lines =
        [&title[..end], title[end..].trim_start()].into_iter().filter(|line| !line.is_empty());
    let line = |(i, line)| {
        Text::new(fitted(line, TITLE, room), [12.0, 25.0 + 20.0 * i as f64], 0.0, TITLE, STRONG)
    };
    lines.enumerate().map(|each| Item::Text(Text { bold: true, ..line(each) })).collect()
}
