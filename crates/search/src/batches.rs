//! Running many queries: in blocks on all cores, and in batches that bound the memory.

use crate::best::Best;
use crate::searcher::Searcher;
use crate::threads::Threads;
use crate::{Ask, Keep, Neighbour, Neighbours, Points};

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

/// The lists of some queries, left in the blocks that found them.
#[derive(Debug, Default)]
struct Answers {
    blocks: Vec<Neighbours>,
    slots: Vec<Slot>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Slot {
    block: u32,
    list: u32,
    /// The most that the whole list can hold, if this one lacks some ties; else 0.
    overflow: usize,
}

impl Answers {
    fn of(&self, query: usize) -> &[Neighbour] {
        let Slot { block, list, .. } = self.slots[query];
        self.blocks[block as usize].of(list as usize)
    }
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

        let places = threads.map(rows.chunks(size), |rows| searcher.places(queries, rows)).concat();
        let place = |at: usize| u64::from(places.get(at).copied().unwrap_or(0));
        let mut order: Vec<u64> = (0..rows.len()).map(|at| place(at) << 32 | at as u64).collect();
        order.sort_unstable();
        let order: Vec<usize> = order.into_iter().map(|key| key as u32 as usize).collect();

        let found = threads.map(order.chunks(size), |block| {
            let rows: Vec<usize> = block.iter().map(|&at| rows[at]).collect();
            let start = |&row: &usize| {
                let mut best = Best::new(ask.k, ask.keep).with_room(room);
                best.restart(ask.queries.is_none().then_some(row));
                best
            };
            let mut best: Vec<Best> = rows.iter().map(start).collect();
            searcher.search(queries, &rows, &mut best);
            let total = best.iter_mut().map(|best| best.finish().len()).sum();
            let mut lists = Neighbours::with_capacity(rows.len(), total);
            best.iter().for_each(|best| lists.push(best.list()));
            (lists, best.iter().map(|best| best.overflow().unwrap_or(0)).collect::<Vec<_>>())
        });

        let mut answers = Answers { blocks: Vec::new(), slots: vec![Slot::default(); rows.len()] };
        for (block, (lists, overflows)) in found.into_iter().enumerate() {
            for (list, overflow) in overflows.into_iter().enumerate() {
                let slot = Slot { block: block as u32, list: list as u32, overflow };
                answers.slots[order[block * size + list]] = slot;
            }
            answers.blocks.push(lists);
        }
        answers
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
        if self.next == self.start + self.run.slots.len() {
            let least_room = if keep == Keep::Ties { 16 } else { 0 };
            let most = (BATCH / (k + least_room)).clamp(self.threads.count(), BATCH / 8);
            let count = left.div_ceil(left.div_ceil(most));
            let rows: Vec<usize> = (self.next..self.next + count).collect();
            (self.run, self.start) = (Answers::default(), self.next);
            self.run = self.answer(&rows, BATCH / count);
        }

        let first = self.next - self.start;
        let (mut end, mut total, mut again) = (first, 0, Vec::new());
        while end < self.run.slots.len() && total < BATCH {
            let overflow = self.run.slots[end].overflow;
            total += overflow.max(self.run.of(end).len());
            again.extend((overflow > 0).then_some(self.start + end));
            end += 1;
        }
        let whole =
            if again.is_empty() { Answers::default() } else { self.answer(&again, usize::MAX) };

        let mut batch = Neighbours::with_capacity(end - first, total);
        let mut taken = 0;
        for query in first..end {
            let overflowed = self.run.slots[query].overflow > 0;
            batch.push(if overflowed { whole.of(taken) } else { self.run.of(query) });
            taken += usize::from(overflowed);
        }
        self.next = self.start + end;
        Some(batch)
    }
}
