//! Growing a tree: divide the rows, copy each leaf's rows together, and bound each part.

use super::split::{Part, SHARED, Scratch, Splitter, wide};
use super::{Child, FAN, Node, PASS, Shape, Side, Span};
use crate::metric::ROUNDING;
use crate::threads::Threads;
use crate::{Metric, Values};

/// The rows that a leaf is meant to get: a little under a [`PASS`], as cuts are not exact.
const LEAF: usize = 28;

/// A part of more rows than this is divided again.
const LARGEST_LEAF: usize = 48;

/// The bytes of rows that stay in one core's cache.
const CACHE: usize = 1 << 19;

/// The stretch of the tree's own copy of the values that some rows will fill.
pub(super) enum Room<'a> {
    F64(&'a mut [f64]),
    F32(&'a mut [f32]),
    U8(&'a mut [u8]),
}

impl<'a> Room<'a> {
    pub fn all(values: &'a mut Values) -> Self {
        match values {
            Values::F64(all) => Self::F64(all),
            Values::F32(all) => Self::F32(all),
            Values::U8(all) => Self::U8(all),
        }
    }

    fn take(&mut self, count: usize) -> Self {
        const ENOUGH: &str = "the room was measured for these rows";
        match self {
            Self::F64(rest) => Self::F64(rest.split_off_mut(..count).expect(ENOUGH)),
            Self::F32(rest) => Self::F32(rest.split_off_mut(..count).expect(ENOUGH)),
            Self::U8(rest) => Self::U8(rest.split_off_mut(..count).expect(ENOUGH)),
        }
    }
}

/// Builds the nodes of one tree.
pub(super) struct Builder<'a> {
    pub splitter: Splitter<'a>,
    pub metric: Metric,
    pub threads: Threads,
}

impl Builder<'_> {
    /// The node over some rows, the first of which is at `start` in the tree's order.
    pub fn node(&self, part: Part, start: usize, room: Room) -> Node {
        let Splitter { points, scales, .. } = self.splitter;
        let bytes = part.rows.len() * (points.bytes() / points.rows());
        if bytes > CACHE || points.bytes() <= CACHE {
            return self.grow(part, start, room);
        }
        // These rows lie far apart in memory, and each cut below would fetch them all again.
        let rows: Vec<usize> = part.rows.iter().map(|&row| row as usize).collect();
        let scales: Vec<f64> = rows.iter().filter_map(|&row| scales.get(row).copied()).collect();
        let splitter = Splitter { points: &points.select(&rows), scales: &scales, ..self.splitter };
        part.rows.iter_mut().zip(0..).for_each(|(row, copy)| *row = copy);
        let node =
            Builder { splitter, ..*self }.grow(Part { rows: part.rows, ..part }, start, room);
        part.rows.iter_mut().for_each(|row| *row = rows[*row as usize] as u32);
        node
    }

    fn grow(&self, part: Part, mut start: usize, mut room: Room) -> Node {
        let (len, width) = (part.rows.len(), self.splitter.points.width());
        let threads = if len >= SHARED { self.threads } else { Threads::One };
        // Most nodes are at the bottom, so those are made full and the root takes the remainder.
        let mut leaves_each = 1;
        while len > (PASS + 2) * FAN * leaves_each {
            leaves_each *= FAN;
        }
        let count = len.div_ceil(LEAF * leaves_each).min(FAN);
        let mut parts = Vec::with_capacity(count);
        self.splitter.divide(part, count, threads, &mut Scratch::default(), &mut parts);

        // A lane with no child is infinitely far from every query.
        let is_ball = self.splitter.shape == Shape::Ball;
        let mut bounds = vec![[f64::INFINITY; FAN]; if is_ball { width + 1 } else { 2 * width }];
        if is_ball {
            bounds[width] = [0.0; FAN];
        }
        let mut children = Vec::with_capacity(parts.len());
        let mut inner = Vec::new();
        for (lane, part) in parts.into_iter().enumerate() {
            let span = Span { start: start as u32, len: part.rows.len() as u32 };
            let mut room = room.take(part.rows.len() * width);
            start += part.rows.len();
            children.push(if part.equal { Child::Heap(span) } else { Child::Leaf(span) });
            if is_ball {
                self.ball(part.rows, lane, &mut bounds);
            }
            if part.rows.len() > LARGEST_LEAF && !part.equal {
                inner.push((lane, part, span, room));
                continue;
            }
            // One row stands for a heap of equal ones.
            let rows = if part.equal { &part.rows[..1] } else { &*part.rows };
            let sides = if is_ball { &mut [] } else { bounds.as_chunks_mut().0 };
            match (&mut room, self.splitter.points.values()) {
                (Room::F64(room), Values::F64(all)) => self.leaf(all, rows, room, lane, sides),
                (Room::F32(room), Values::F32(all)) => self.leaf(all, rows, room, lane, sides),
                (Room::U8(room), Values::U8(all)) => self.leaf(all, rows, room, lane, sides),
                _ => unreachable!("the room has the type of the values"),
            }
        }
        if !inner.is_empty() {
            let grow = |(lane, part, span, room): (usize, Part, Span, Room)| {
                (lane, span, self.node(part, span.start as usize, room))
            };
            for (lane, span, node) in threads.map(inner, grow) {
                if !is_ball {
                    enclose(&node, lane, &mut bounds);
                }
                children[lane] = Child::Node(span, node);
            }
        }
        Node { bounds: bounds.into_iter().map(Side).collect(), children: children.into() }
    }

    /// Copies a leaf's rows, column after column, and sets the `sides` of its box if it has one.
    fn leaf<T: Copy + Into<f64>>(
        &self,
        all: &[T],
        rows: &[u32],
        room: &mut [T],
        lane: usize,
        sides: &mut [[[f64; FAN]; 2]],
    ) {
        let width = self.splitter.points.width();
        for (column, room) in room.chunks_exact_mut(rows.len()).take(width).enumerate() {
            let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
            for (slot, &row) in room.iter_mut().zip(rows) {
                *slot = all[row as usize * width + column];
                let scale = self.splitter.scale(row as usize);
                let value = wide(*slot) * scale * scale;
                low = if value < low { value } else { low };
                high = if value > high { value } else { high };
            }
            if let Some([lows, highs]) = sides.get_mut(column) {
                (lows[lane], highs[lane]) = (low, high);
            }
        }
    }

    /// Sets one lane of `bounds` to the mean of the rows and a radius that surely holds them.
    fn ball(&self, rows: &[u32], lane: usize, bounds: &mut [[f64; FAN]]) {
        let mut centre = vec![0.0; bounds.len() - 1];
        let mut place = Vec::with_capacity(centre.len());
        let load = |place: &mut Vec<f64>, row: u32| {
            place.clear();
            self.splitter.place(row as usize, place);
        };
        // The centre need only be central, so a sample will do.
        let sample = rows.iter().step_by(rows.len().div_ceil(128));
        let count = sample.len() as f64;
        for &row in sample {
            load(&mut place, row);
            centre.iter_mut().zip(&place).for_each(|(total, value)| *total += value);
        }
        centre.iter_mut().for_each(|total| *total /= count);
        let metric = if self.metric == Metric::Cosine { Metric::Euclidean } else { self.metric };
        let mut radius = 0.0_f64;
        for &row in rows {
            load(&mut place, row);
            radius = radius.max(metric.distance(&centre, &place));
        }
        centre.push(radius * (1.0 + 4.0 * ROUNDING));
        bounds.iter_mut().zip(centre).for_each(|(lanes, value)| lanes[lane] = value);
    }
}

/// Sets one lane of `bounds` to the box around a node's boxes.
fn enclose(node: &Node, lane: usize, bounds: &mut [[f64; FAN]]) {
    let count = node.children.len();
    let columns = bounds.as_chunks_mut().0.iter_mut().zip(node.bounds.as_chunks().0);
    for ([low, high], [Side(lows), Side(highs)]) in columns {
        low[lane] = lows[..count].iter().copied().fold(f64::INFINITY, f64::min);
        high[lane] = highs[..count].iter().copied().fold(f64::NEG_INFINITY, f64::max);
    }
}
