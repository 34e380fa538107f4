//! The way of some queries through a tree. They go together, so that each node and leaf is fetched
//! once for all that enter it.
//!
//! A query first follows the nearest child down to its home leaf, which gives it a reach. On the
//! way back it enters every other child that is within reach, whatever the other queries do.

use super::score::nearest;
use super::{Child, FAN, Node, PASS, Span, Tree};
use crate::best::Best;
use crate::joins::{F32_WIDTHS, narrow_exactly};
use crate::kernels::lanes::{Lanes, Vector, set_bits, with_lanes};
use crate::kernels::prefetch;
use crate::shortlist::{Shortlist, roughly_sort};
use crate::{Metric, Neighbour, Points};
use std::ops::Range;

/// The buffers of a search, kept from one group of queries to the next.
pub(super) struct Walk<'a> {
    tree: &'a Tree,
    /// Where each query lies, and the same in f32 if leaves are to be tried in f32 first.
    places: Vec<f64>,
    singles: Vec<f32>,
    /// Each query's shortlist of slots, and its reach again where it is quick to find.
    shortlists: Vec<Shortlist>,
    reaches: Vec<f64>,
    /// The queries at each node from the root down, and their bounds on that node's children.
    queries: Vec<u32>,
    bounds: Vec<[f64; FAN]>,
    /// The heaps that some query came near, with that query and its score.
    heaps: Vec<(u32, f64, Span)>,
    /// If asked for, every child that is entered.
    pub entered: Option<Vec<&'a Child>>,
}

impl<'a> Walk<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            places: Vec::new(),
            singles: Vec::new(),
            shortlists: Vec::new(),
            reaches: Vec::new(),
            queries: Vec::with_capacity(16),
            bounds: Vec::with_capacity(8),
            heaps: Vec::new(),
            entered: None,
        }
    }

    /// Offers each query's `best` every row that may be among the nearest.
    pub fn search(&mut self, queries: &Points, rows: &[usize], best: &mut [Best]) {
        let (tree, width) = (self.tree, queries.width());
        tree.place(queries, rows, &mut self.places);
        // With few columns, most leaves that are entered do have a row within reach.
        self.singles.clear();
        if F32_WIDTHS.contains(&width) && tree.scales.is_empty() {
            narrow_exactly(&self.places, &mut self.singles);
        }
        self.shortlists.resize_with(rows.len(), Shortlist::default);
        for (shortlist, best) in self.shortlists.iter_mut().zip(&*best) {
            shortlist.restart(best.needs(), tree.slack());
        }
        self.reaches.clear();
        self.reaches.resize(rows.len(), f64::MAX);
        self.queries.clear();
        self.queries.extend(0..rows.len() as u32);
        self.heaps.clear();
        self.node(&tree.root, 0..rows.len(), true);
        self.finish(queries, rows, best);
    }

    /// Takes a `group` of `self.queries` through a node, which may be on their way `home`.
    fn node(&mut self, node: &'a Node, group: Range<usize>, home: bool) {
        let (tree, width, base) = (self.tree, self.tree.space.points.width(), self.bounds.len());
        prefetch(&node.children);
        let (mut wanted, mut homes) = (0, Vec::new());
        with_lanes!(tree.space.level, lanes => {
            for &query in &self.queries[group.clone()] {
                let query = query as usize;
                let bounds = tree.bounds(lanes, node, &self.places[query * width..][..width]);
                self.bounds.push(bounds.array());
                if home {
                    homes.push(nearest(lanes, bounds) as u8);
                } else {
                    wanted |= bounds.at_most(lanes.doubles([self.reaches[query]; FAN]));
                }
            }
        });
        if home {
            let lanes = homes.iter().fold(0, |lanes, lane| lanes | 1 << lane);
            set_bits(lanes).for_each(|lane| tree.prefetch(&node.children[lane]));
            for lane in set_bits(lanes) {
                let chosen = self.choose(group.clone(), |_, at, _| usize::from(homes[at]) == lane);
                self.enter(&node.children[lane], chosen, true);
            }
            for ((bounds, &query), lane) in
                self.bounds[base..].iter_mut().zip(&self.queries[group.clone()]).zip(homes)
            {
                let reach = self.reaches[query as usize];
                let near =
                    bounds.iter().rfold(0, |near, &bound| near << 1 | u32::from(bound <= reach));
                wanted |= near & !(1 << lane);
                bounds[usize::from(lane)] = f64::INFINITY;
            }
        }
        set_bits(wanted).for_each(|lane| tree.prefetch(&node.children[lane]));
        for lane in set_bits(wanted) {
            let chosen = self.choose(group.clone(), |walk, at, query| {
                walk.bounds[base + at][lane % FAN] <= walk.reaches[query]
            });
            self.enter(&node.children[lane], chosen, false);
        }
        self.bounds.truncate(base);
    }

    /// Makes a new group of those in `group` that pass a test of their position and number.
    #[inline(always)]
    fn choose(
        &mut self,
        group: Range<usize>,
        test: impl Fn(&Self, usize, usize) -> bool,
    ) -> Range<usize> {
        let mut queries = std::mem::take(&mut self.queries);
        if queries.len() < group.end + group.len() {
            queries.resize(2 * group.end + 8, 0);
        }
        let (old, new) = queries[group.start..].split_at_mut(group.len());
        let mut count = 0;
        for (at, &query) in old.iter().enumerate() {
            new[count] = query;
            count += usize::from(test(self, at, query as usize));
        }
        self.queries = queries;
        group.end..group.end + count
    }

    #[inline(always)]
    fn enter(&mut self, child: &'a Child, group: Range<usize>, home: bool) {
        if group.is_empty() {
            return;
        }
        if let Some(entered) = &mut self.entered {
            entered.push(child);
        }
        match child {
            Child::Node(_, node) => self.node(node, group, home),
            _ => self.leaf(child, group),
        }
    }

    fn leaf(&mut self, child: &Child, group: Range<usize>) {
        let (tree, width) = (self.tree, self.tree.space.points.width());
        let (span, is_heap) = (child.span(), matches!(child, Child::Heap(_)));
        let stored = if is_heap { Span { len: 1, ..span } } else { span };
        prefetch(&tree.rows[stored.slots()]);
        with_lanes!(tree.space.level, lanes => {
            for &query in &self.queries[group] {
                let (at, reach) = (query as usize * width, &mut self.reaches[query as usize]);
                if let Some(place) = self.singles.get(at..at + width)
                    && tree.misses(lanes, stored, place, *reach)
                {
                    continue;
                }
                let shortlist = &mut self.shortlists[query as usize];
                for first in (0..stored.len).step_by(PASS) {
                    let place = &self.places[at..at + width];
                    let scores = tree.scores(lanes, stored, first as usize, place);
                    let mut bits = 0;
                    for (at, scores) in scores.iter().enumerate() {
                        bits |= scores.at_most(lanes.doubles([*reach; 8])) << (8 * at);
                    }
                    bits &= u32::MAX >> (PASS as u32).saturating_sub(stored.len - first);
                    if !is_heap {
                        take(lanes, shortlist, scores, span.start + first, bits);
                    } else if bits != 0 {
                        let score = scores[0].array()[0];
                        self.heaps.push((query, score, span));
                        shortlist.count(score, span.len as usize);
                    }
                    shortlist.thin(lanes);
                    *reach = shortlist.reach();
                }
            }
        });
    }

    /// Turns the shortlists into rows at their plain distances.
    fn finish(&mut self, queries: &Points, rows: &[usize], best: &mut [Best]) {
        let Tree { space, rows: row_in_slot, .. } = self.tree;
        // Below 16 columns the plain metric adds from left to right, as the scores did.
        let is_plain = queries.width() < 16 && space.metric != Metric::Cosine;
        let (mut found, mut spare, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for ((shortlist, &query), best) in self.shortlists.iter().zip(rows).zip(&mut *best) {
            let whole = (!is_plain).then(|| queries.row_in(query, &mut values));
            found.clear();
            found.extend(shortlist.entries().map(|(score, slot)| {
                let row = row_in_slot[slot] as usize;
                let distance = match (whole, space.metric) {
                    (Some(query), _) => space.distance(query, row),
                    (None, Metric::Euclidean) if score > 1e-280 => score.sqrt(),
                    (None, Metric::Euclidean) => space.distance(&queries.row(query), row),
                    (None, _) => score,
                };
                Neighbour { row, distance }
            }));
            space.level.run(
                #[inline(always)]
                || roughly_sort(&mut found, &mut spare),
            );
            best.offer_all(&mut found);
        }
        // Nearest first, so that ties with a far heap are not gathered in vain.
        self.heaps.sort_unstable_by_key(|&(_, score, _)| score.to_bits());
        for &(query, _, heap) in &self.heaps {
            let (query, heap) = (query as usize, &row_in_slot[heap.slots()]);
            let distance =
                space.distance(queries.row_in(rows[query], &mut values), heap[0] as usize);
            heap.iter().all(|&row| best[query].offer(row as usize, distance));
        }
    }
}

/// Shortlists the rows of a pass, from slot `first`, whose bits are set.
#[inline(always)]
fn take<L: Lanes>(
    lanes: L,
    shortlist: &mut Shortlist,
    scores: [L::Doubles; PASS / 8],
    first: u32,
    bits: u32,
) {
    shortlist.reserve(PASS);
    let mut slots = lanes.doubles([f64::from(first); 8])
        + lanes.doubles([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    for (at, &scores) in scores.iter().enumerate() {
        shortlist.take(lanes, scores, slots, bits >> (8 * at) & 255);
        slots = slots + lanes.doubles([8.0; 8]);
    }
}
