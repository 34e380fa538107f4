//! One query's way through a tree: nearest child first, passing over those that are out of reach.

use super::score::nearest;
use super::{Child, FAN, Node, PASS, Span, Tree};
use crate::best::Best;
use crate::kernels::lanes::{Lanes, Vector, prefetch, set_bits, with_lanes};
use crate::shortlist::{Shortlist, roughly_sort};
use crate::{Metric, Neighbour};

/// The slot of a shortlist entry that only counts a row of a heap.
const COUNTED: f64 = -1.0;

/// The buffers of a search, kept from one query to the next.
pub(super) struct Walk<'a> {
    tree: &'a Tree,
    /// The nodes from the root down, with the bounds of their children; infinite once visited.
    path: Vec<(&'a Node, [f64; FAN])>,
    shortlist: Shortlist,
    heaps: Vec<(f64, Span)>,
    found: Vec<Neighbour>,
    spare: Vec<Neighbour>,
    unit: Vec<f64>,
    /// The query in f32, if that is exact and leaves are worth trying in f32 first.
    singles: Vec<f32>,
    /// If asked for, every child that is entered.
    pub entered: Option<Vec<&'a Child>>,
}

impl<'a> Walk<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            path: Vec::with_capacity(12),
            shortlist: Shortlist::default(),
            heaps: Vec::new(),
            found: Vec::new(),
            spare: Vec::new(),
            unit: Vec::new(),
            singles: Vec::new(),
            entered: None,
        }
    }

    /// Offers `best` every row that may be among the nearest.
    pub fn search(&mut self, query: &[f64], best: &mut Best) {
        let (tree, mut unit) = (self.tree, std::mem::take(&mut self.unit));
        let place = tree.place(query, &mut unit);
        self.shortlist.restart(best.needs(), tree.slack());
        self.heaps.clear();
        self.singles.clear();
        // With few columns, most leaves that are entered do have a row within reach.
        let is_exact = |&value: &f64| f64::from(value as f32) == value;
        if (5..1 << 20).contains(&query.len())
            && tree.scales.is_empty()
            && query.iter().all(is_exact)
        {
            self.singles.extend(query.iter().map(|&value| value as f32));
        }
        with_lanes!(tree.space.level, lanes => {
            self.explore(lanes, place, best.needs());
            self.measure(query);
            roughly_sort(&mut self.found, &mut self.spare);
        });
        self.unit = unit;
        best.offer_all(&mut self.found);
        // Nearest first, so that ties with a far heap are not gathered in vain.
        self.heaps.sort_unstable_by_key(|&(score, _)| score.to_bits());
        for &(_, heap) in &self.heaps {
            let rows = &tree.rows[heap.slots()];
            let distance = tree.space.distance(query, rows[0] as usize);
            rows.iter().all(|&row| best.offer(row as usize, distance));
        }
    }

    #[inline(always)]
    fn explore<L: Lanes>(&mut self, lanes: L, place: &[f64], needs: usize) {
        let tree = self.tree;
        let mut next = Some(&tree.root);
        loop {
            let (node, bounds) = match next.take() {
                Some(node) => (node, tree.bounds(lanes, node, place)),
                None => match self.path.pop() {
                    Some((node, bounds)) => (node, lanes.doubles(bounds)),
                    None => return,
                },
            };
            let mut near = bounds.at_most(lanes.doubles([self.shortlist.reach(); FAN]));
            if near == 0 {
                continue;
            }
            for lane in set_bits(near) {
                tree.prefetch(&node.children[lane]);
            }
            // The nearest child goes first, to shorten the reach. The order of the other leaves
            // matters too little to repay finding it.
            let (mut lane, mut left) = (nearest(lanes, bounds), bounds.array());
            while near != 0 {
                near &= !(1 << lane);
                if std::mem::replace(&mut left[lane], f64::INFINITY) <= self.shortlist.reach() {
                    let child = &node.children[lane];
                    if let Some(entered) = &mut self.entered {
                        entered.push(child);
                    }
                    if let Child::Node(_, inner) = child {
                        next = Some(inner);
                        break;
                    }
                    let copies = matches!(child, Child::Heap(_)).then_some(needs);
                    self.leaf(lanes, child.span(), copies, place);
                }
                lane = near.trailing_zeros() as usize % FAN;
            }
            if near != 0 {
                self.path.push((node, left));
            }
        }
    }

    /// Shortlists a leaf's rows; or, given how many `copies` could matter, a heap's.
    #[inline(always)]
    fn leaf<L: Lanes>(&mut self, lanes: L, span: Span, copies: Option<usize>, place: &[f64]) {
        let stored = if copies.is_some() { Span { len: 1, ..span } } else { span };
        let reach = self.shortlist.reach();
        if !self.singles.is_empty() && self.tree.misses(lanes, stored, &self.singles, reach) {
            return;
        }
        for first in (0..stored.len).step_by(PASS) {
            let scores = self.tree.scores(lanes, stored, first as usize, place);
            let reach = lanes.doubles([self.shortlist.reach(); 8]);
            let mut bits = 0;
            for (at, scores) in scores.iter().enumerate() {
                bits |= scores.at_most(reach) << (8 * at);
            }
            bits &= u32::MAX >> (PASS as u32).saturating_sub(stored.len - first);
            if bits == 0 {
                continue;
            }
            if let Some(copies) = copies {
                self.heap(scores[0].array()[0], span, copies);
                continue;
            }
            prefetch(&self.tree.rows[span.slots()]);
            self.shortlist.reserve(PASS);
            let mut slots = lanes.doubles([f64::from(span.start + first); 8])
                + lanes.doubles([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
            for (at, &scores) in scores.iter().enumerate() {
                self.shortlist.take(lanes, scores, slots, bits >> (8 * at) & 255);
                slots = slots + lanes.doubles([8.0; 8]);
            }
        }
        self.shortlist.thin(lanes);
    }

    #[inline(never)]
    fn heap(&mut self, score: f64, span: Span, copies: usize) {
        self.heaps.push((score, span));
        (0..copies.min(span.len as usize)).for_each(|_| self.shortlist.push(score, COUNTED));
    }

    /// Turns the shortlist into rows at their plain distances.
    #[inline(always)]
    fn measure(&mut self, query: &[f64]) {
        let Tree { space, rows, .. } = self.tree;
        // Below 16 columns the plain metric adds from left to right, as the scores did.
        let is_plain = query.len() < 16 && space.metric != Metric::Cosine;
        self.found.clear();
        for (score, slot) in self.shortlist.entries().filter(|&(_, slot)| slot != COUNTED) {
            let row = rows[slot as i64 as usize] as usize;
            let distance = match space.metric {
                _ if !is_plain || score <= 1e-280 => space.distance(query, row),
                Metric::Euclidean => score.sqrt(),
                _ => score,
            };
            self.found.push(Neighbour { row, distance });
        }
    }
}
