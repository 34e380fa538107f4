//! The k-d tree and the ball tree. They differ in how rows are cut in two and in what bounds a
//! part: a box with sides along the columns, or a ball.
//!
//! A node has up to eight children, the outcome of three rounds of cuts, so that one vector holds
//! the distances to all their bounds. The tree keeps its own copy of the rows, in their own number
//! type, leaf by leaf and within a leaf column by column.

mod build;
mod score;
mod split;
mod walk;

use crate::best::Best;
use crate::kernels::{lanes::with_lanes, prefetch};
use crate::searcher::{Searcher, Space};
use crate::threads::Threads;
use crate::work::{Outline, Visit};
use crate::{Metric, Points, Values, with_values};
use build::{Builder, Room};
use split::{Part, Splitter, unit_scale, wide};
use walk::Walk;

/// The most children that a node has.
const FAN: usize = 8;

/// The rows of a leaf that are measured at once.
const PASS: usize = 32;

/// Which of the two trees.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    Kd,
    Ball,
}

/// A run of slots, which are places in the tree's order of the rows.
#[derive(Debug, Clone, Copy)]
struct Span {
    start: u32,
    len: u32,
}

#[derive(Debug)]
enum Child {
    Leaf(Span),
    /// Equal rows, in rising order, however many.
    Heap(Span),
    Node(Span, Node),
}

#[derive(Debug)]
struct Node {
    /// One lane to a child. Boxes give each column's low side and then its high side; balls give
    /// each column of the centre, and last the radius.
    bounds: Box<[Side]>,
    children: Box<[Child]>,
}

/// One number for each child, on a cache line of its own.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
struct Side([f64; FAN]);

/// A tree over fewer than 2³² rows.
#[derive(Debug)]
pub(crate) struct Tree {
    space: Space,
    shape: Shape,
    root: Node,
    /// The row in each slot.
    rows: Vec<u32>,
    /// The leaves' values, with padding after the last so that a whole pass can be read.
    values: Values,
    /// For cosine, each slot's [`unit_scale`], padded likewise.
    scales: Vec<f64>,
}

impl Span {
    fn slots(self) -> std::ops::Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}

impl Child {
    fn span(&self) -> Span {
        let (Self::Leaf(span) | Self::Heap(span) | Self::Node(span, _)) = self;
        *span
    }
}

impl Node {
    fn outline(&self, lane: usize, shape: Shape) -> Outline {
        let mut values: Vec<f64> = self.bounds.iter().map(|side| side.0[lane]).collect();
        if shape == Shape::Kd {
            let (low, high) = values.as_chunks().0.iter().map(|&[low, high]| (low, high)).unzip();
            return Outline::Box { low, high };
        }
        let radius = values.pop().unwrap_or(0.0);
        Outline::Ball { centre: values, radius }
    }
}

impl Tree {
    pub fn build(space: Space, shape: Shape, threads: Threads) -> Self {
        let Space { ref points, metric, level } = space;
        let mut scales = Vec::new();
        if metric == Metric::Cosine {
            with_values!(points.values(), all => {
                let rows = all.chunks_exact(points.width());
                scales.extend(rows.map(|row| unit_scale(row.iter().copied().map(wide))));
            });
        }
        let mut rows: Vec<u32> = (0..points.rows() as u32).collect();
        let size = points.rows() * points.width() + PASS;
        let mut values = match points.values() {
            Values::F64(_) => Values::F64(vec![0.0; size]),
            Values::F32(_) => Values::F32(vec![0.0; size]),
            Values::U8(_) => Values::U8(vec![0; size]),
        };
        let splitter = Splitter { points, scales: &scales, shape, level };
        let builder = Builder { splitter, metric, threads };
        let root = builder.node(Part::whole(&mut rows), 0, Room::all(&mut values));
        if metric == Metric::Cosine {
            scales = rows.iter().map(|&row| scales[row as usize]).chain([1.0; PASS]).collect();
        }
        Self { space, shape, root, rows, values, scales }
    }

    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Starts fetching what a visit to this child will read first.
    #[inline(always)]
    fn prefetch(&self, child: &Child) {
        let width = self.space.points.width();
        match child {
            Child::Node(_, node) => prefetch(&node.bounds[..node.bounds.len().min(4)]),
            Child::Leaf(span) | Child::Heap(span) => with_values!(&self.values, all => {
                prefetch(&all[span.start as usize * width..][..PASS]);
            }),
        }
    }

    fn rows_of(&self, span: Span) -> impl Iterator<Item = usize> {
        self.rows[span.slots()].iter().map(|&row| row as usize)
    }

    /// Where these queries lie among the bounds, which for cosine is on the unit sphere.
    fn place(&self, queries: &Points, rows: &[usize], places: &mut Vec<f64>) {
        let width = queries.width();
        places.resize(rows.len() * width, 0.0);
        with_values!(queries.values(), all => {
            rows.iter().for_each(|&row| prefetch(&all[row * width..][..1]));
            for (place, row) in places.chunks_exact_mut(width).zip(rows) {
                place.iter_mut().zip(&all[row * width..]).for_each(|(to, &from)| *to = wide(from));
            }
        });
        if self.space.metric == Metric::Cosine {
            for place in places.chunks_exact_mut(width) {
                let scale = unit_scale(place.iter().copied());
                place.iter_mut().for_each(|value| *value = *value * scale * scale);
            }
        }
    }
}

impl Searcher for Tree {
    fn search(&self, queries: &Points, rows: &[usize], best: &mut [Best]) {
        // As many go together as keep their shortlists in the cache. With few columns a query
        // stays so near home that a larger group shares nothing more.
        let (mut walk, needs) = (Walk::new(self), best.first().map_or(1, Best::needs));
        let most = if queries.width() < 5 { 128 } else { self.block() };
        let size = (32_768 / needs).clamp(1, most);
        for (rows, best) in rows.chunks(size).zip(best.chunks_mut(size)) {
            walk.search(queries, rows, best);
        }
    }

    fn block(&self) -> usize {
        (65_536 / self.space.points.width()).clamp(16, 1024)
    }

    /// Roughly where the query's nearest part starts, among parts small enough to stay in the cache.
    fn places(&self, queries: &Points, rows: &[usize]) -> Vec<u32> {
        let small = (16_384 / queries.width()).max(256) as u32;
        if self.rows.len() < 8 * small as usize {
            return Vec::new();
        }
        let (mut places, grain) = (Vec::new(), (small / 16).max(self.rows.len() as u32 >> 16));
        self.place(queries, rows, &mut places);
        let slot = |place: &[f64]| {
            with_lanes!(self.space.level, lanes => {
                let mut node = &self.root;
                loop {
                    match &node.children[score::nearest(lanes, self.bounds(lanes, node, place))] {
                        Child::Node(span, inner) if span.len > small => node = inner,
                        child => break child.span().start / grain,
                    }
                }
            })
        };
        places.chunks(queries.width()).map(slot).collect()
    }

    fn visit(&self, query: &[f64], best: &mut Best) -> Option<Visit> {
        let mut walk = Walk::new(self);
        walk.entered = Some(Vec::new());
        walk.search(&Points::from_rows(&[query]).ok()?, &[0], std::slice::from_mut(best));
        let mut visit = Visit { bounds: self.root.children.len(), ..Visit::default() };
        for child in walk.entered? {
            match child {
                Child::Node(_, node) => visit.bounds += node.children.len(),
                Child::Leaf(span) => visit.measured.extend(self.rows_of(*span)),
                Child::Heap(span) => visit.measured.extend(self.rows_of(*span).next()),
            }
        }
        Some(visit)
    }

    fn cells(&self) -> Vec<(Vec<usize>, Option<Outline>)> {
        let (mut cells, mut nodes) = (Vec::new(), vec![&self.root]);
        while let Some(node) = nodes.pop() {
            for (lane, child) in node.children.iter().enumerate() {
                match child {
                    Child::Node(_, inner) => nodes.push(inner),
                    Child::Leaf(span) | Child::Heap(span) => {
                        let outline = node.outline(lane, self.shape);
                        cells.push((self.rows_of(*span).collect(), Some(outline)));
                    }
                }
            }
        }
        cells
    }
}
