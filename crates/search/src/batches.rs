//! Running many queries: in blocks on all cores, and in batches that bound the memory.

use crate::best::Best;
use crate::neighbours::Slot;
use crate::searcher::Searcher;
use crate::threads::Threads;
use crate::{Ask, Keep, Neighbours, Points};
use std::collections::BTreeMap;

/// About how many neighbours a batch holds, at 16 bytes each.
const BATCH: usize = 1 << 20;

/// The answers to an [`Ask`], each item covering the next run of queries.
///
/// Nobody knows beforehand how many rows will tie. So a run of queries is first searched with
/// little room for ties, which counts them; the queries that had more are asked again, as many at
/// a time as fit in a batch.
#[derive(Debug)]
pub struct Batches<'a> {
    searcher: &'a dyn Searcher,
    queries: &'a Points,
    ask: Ask<'a>,
    threads: Threads,
    /// The first query that has not been handed out.
    next: usize,
    /// The latest run, and its first query.
    run: Answers,
    start: usize,
}

#[derive(Debug, Default)]
struct Answers {
    lists: Neighbours,
    /// For each query whose list lacks some ties, the most that the whole list can hold.
    overflows: BTreeMap<usize, usize>,
}

impl<'a> Batches<'a> {
    pub(crate) fn new(
        searcher: &'a dyn Searcher,
        queries: &'a Points,
        ask: Ask<'a>,
        threads: Threads,
    ) -> Self {
        Self { searcher, queries, ask, threads, next: 0, run: Answers::default(), start: 0 }
    }

    /// Searches for these queries, holding at most `room` ties for each.
    fn answer(&self, rows: &[usize], room: usize) -> Answers {
        let Self { searcher, queries, ask, threads, .. } = *self;
        // Equal blocks, and as many for one thread as for another.
        let blocks = rows.len().div_ceil(searcher.block()).next_multiple_of(threads.count());
        let size = rows.len().div_ceil(blocks);
        let order = self.order(rows, size);

        // A piece is several blocks if there are many, so that its buffers are used again.
        let piece = size * (blocks / (8 * threads.count())).max(1);
        let found = threads.map(order.chunks(piece).enumerate(), |(number, piece)| {
            let mut best = vec![Best::new(ask.k, ask.keep).with_room(room); size];
            let mut lists = Vec::with_capacity(piece.len() * ask.k);
            let (mut slots, mut overflows) = (Vec::with_capacity(piece.len()), Vec::new());
            for block in piece.chunks(size) {
                let rows: Vec<usize> = block.iter().map(|&at| rows[at as usize]).collect();
                for (best, &row) in best.iter_mut().zip(&rows) {
                    best.restart(ask.queries.is_none().then_some(row));
                }
                searcher.search(queries, &rows, &mut best[..rows.len()]);
                for (best, &at) in best.iter_mut().zip(block) {
                    slots.push(Slot::after(&mut lists, number, best.finish()));
                    overflows.extend(best.overflow().map(|most| (at as usize, most)));
                }
            }
            (lists, slots, overflows)
        });

        let mut answers = Answers::default();
        answers.lists.slots = vec![Slot::default(); rows.len()];
        for ((lists, slots, overflows), piece) in found.into_iter().zip(order.chunks(piece)) {
            piece.iter().zip(slots).for_each(|(&at, slot)| answers.lists.slots[at as usize] = slot);
            answers.lists.blocks.push(lists);
            answers.overflows.extend(overflows);
        }
        answers
    }

    /// The positions in `rows`, with those of queries that lie near each other together.
    fn order(&self, rows: &[usize], size: usize) -> Vec<u32> {
        let places = |rows| self.searcher.places(self.queries, rows);
        let (first, rest) = rows.split_at(1);
        let first = places(first);
        if first.is_empty() {
            return (0..rows.len() as u32).collect();
        }
        let places = [first, self.threads.map(rest.chunks(size), places).concat()].concat();
        // Places are small numbers, so counting sorts them.
        let mut starts = vec![0; places.iter().max().map_or(0, |&last| last as usize + 2)];
        places.iter().for_each(|&place| starts[place as usize + 1] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        let mut order = vec![0; rows.len()];
        for (at, place) in (0..).zip(places) {
            order[starts[place as usize]] = at;
            starts[place as usize] += 1;
        }
        order
    }

    /// The next queries of a run that had too many ties, as far as their whole lists fit a batch.
    fn with_every_tie(&self) -> Neighbours {
        let Answers { lists, overflows } = &self.run;
        let first = self.next - self.start;
        let (mut end, mut total) = (first, 0);
        while end < lists.queries() && total < BATCH {
            total += overflows.get(&end).copied().unwrap_or(lists.of(end).len());
            end += 1;
        }
        let again: Vec<usize> =
            overflows.range(first..end).map(|(at, _)| self.start + at).collect();
        let whole = (!again.is_empty()).then(|| self.answer(&again, usize::MAX).lists);
        let mut whole = whole.iter().flat_map(Neighbours::iter);
        Neighbours::from_lists((first..end).filter_map(|query| match overflows.get(&query) {
            Some(_) => whole.next(),
            None => Some(lists.of(query)),
        }))
    }
}

impl Iterator for Batches<'_> {
    type Item = Neighbours;

    fn next(&mut self) -> Option<Neighbours> {
        let Ask { k, keep, .. } = self.ask;
        let left = self.queries.rows() - self.next;
        if left == 0 {
            return None;
        }
        if self.next >= self.start + self.run.lists.queries() {
            let least_room = if keep == Keep::Ties { 16 } else { 0 };
            let most = (BATCH / (k + least_room)).clamp(self.threads.count(), BATCH / 8);
            let count = left.div_ceil(left.div_ceil(most));
            let rows: Vec<usize> = (self.next..self.next + count).collect();
            (self.run, self.start) = (Answers::default(), self.next);
            self.run = self.answer(&rows, BATCH / count);
        }
        let batch = match self.run.overflows.is_empty() {
            true => std::mem::take(&mut self.run.lists),
            false => self.with_every_tie(),
        };
        self.next += batch.queries();
        Some(batch)
    }
}
