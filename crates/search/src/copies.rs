//! Finding equal rows, so that a heap of them can be searched as one point.

use crate::best::Best;
use crate::kernels::prefetch;
use crate::threads::Threads;
use crate::{Level, Points, with_values};

/// The rows of some [`Points`], in groups of equals. Groups are numbered by their first rows.
#[derive(Debug, Clone)]
pub struct Copies {
    group_of: Vec<usize>,
    first_rows: Vec<usize>,
}

impl Copies {
    /// Groups the rows that are equal in every column.
    pub fn find(points: &Points) -> Self {
        Self::find_with(points, Threads::for_reading(points.bytes()))
    }

    pub(crate) fn find_with(points: &Points, threads: Threads) -> Self {
        // Each row's entry holds its hash until its group is known.
        let (rows, width) = (points.rows(), points.width());
        let mut group_of = vec![0; rows];
        let piece = threads.piece(rows);
        threads.map(group_of.chunks_mut(piece).enumerate(), |(at, hashes)| {
            hash_rows(points, at * piece, hashes);
        });
        let equal = |a: usize, b: usize| with_values!(points.values(), all => all[a * width..][..width] == all[b * width..][..width]);

        // An open hash table of 6 bytes a row, a fraction of what a `HashMap` would take. A slot
        // holds a group's number, and in the bits left over some more of its hash.
        const EMPTY: u32 = u32::MAX;
        let size = (rows + rows / 2 + 1).min(u32::MAX as usize);
        let slot_of = |hash: usize| ((u64::from(hash as u32) * size as u64) >> 32) as usize;
        let number = u32::MAX >> (rows as u32).leading_zeros();
        let (mut slots, mut first_rows) = (vec![EMPTY; size], Vec::with_capacity(rows));
        for row in 0..rows {
            if let Some(&later) = group_of.get(row + 16) {
                prefetch(&slots[slot_of(later)..][..1]);
            }
            let mark = (group_of[row] as u64 >> 32) as u32 & !number;
            let mut at = slot_of(group_of[row]);
            group_of[row] = loop {
                if slots[at] == EMPTY {
                    slots[at] = mark | first_rows.len() as u32;
                    first_rows.push(row);
                }
                let group = (slots[at] & number) as usize;
                if slots[at] & !number == mark && equal(first_rows[group], row) {
                    break group;
                }
                at = if at + 1 == size { 0 } else { at + 1 };
            };
        }
        first_rows.shrink_to_fit();
        Self { group_of, first_rows }
    }

    /// The group of each row.
    pub fn group_of(&self) -> &[usize] {
        &self.group_of
    }

    /// The first row of each group, in rising order.
    pub fn first_rows(&self) -> &[usize] {
        &self.first_rows
    }

    /// The first rows, and the way from each to the rest of its group.
    pub(crate) fn into_chains(self) -> (Vec<usize>, Chains) {
        let mut next = Vec::new();
        if self.first_rows.len() < self.group_of.len() {
            let mut later = vec![0; self.first_rows.len()];
            next.resize(self.group_of.len(), 0);
            for (row, &group) in self.group_of.iter().enumerate().rev() {
                next[row] = std::mem::replace(&mut later[group], row as u32);
            }
        }
        (self.first_rows, Chains(next))
    }
}

/// For each row, the next that equals it, or 0. Empty if no two are equal.
#[derive(Debug)]
pub(crate) struct Chains(Vec<u32>);

impl Chains {
    /// Offers a row, and then as many of its copies as are wanted.
    #[inline]
    pub fn offer(&self, best: &mut Best, mut row: usize, distance: f64) {
        while best.offer(row, distance)
            && let Some(&next @ 1..) = self.0.get(row)
        {
            row = next as usize;
        }
    }
}

/// Hashes the rows from `first` on.
fn hash_rows(points: &Points, first: usize, hashes: &mut [usize]) {
    let width = points.width();
    with_values!(points.values(), all => Level::best().run(
        #[inline(always)]
        || {
            for (entry, row) in hashes.iter_mut().zip(all[first * width..].chunks(width)) {
                *entry = hash(row) as usize;
            }
        },
    ));
}

/// Mixes sixteen strands side by side, so that wide rows are hashed as fast as they are read.
#[inline(always)]
fn hash<T: Copy + Into<f64>>(row: &[T]) -> u64 {
    let mix = |hash: u64, bits: u64| {
        let hash = hash ^ bits;
        (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    // Adding zero turns -0 into 0, which is the same place.
    let bits = |value: T| (value.into() + 0.0).to_bits();
    let (sixteens, rest) = row.as_chunks::<16>();
    let mut hash = 1;
    if !sixteens.is_empty() {
        let mut strands = [1; 16];
        for values in sixteens {
            for (strand, &value) in strands.iter_mut().zip(values) {
                *strand = mix(*strand, bits(value));
            }
        }
        hash = std::hint::black_box(strands).into_iter().fold(hash, mix);
    }
    let hash = mix(rest.iter().map(|&value| bits(value)).fold(hash, mix), 0);
    hash ^ hash >> 32
}
