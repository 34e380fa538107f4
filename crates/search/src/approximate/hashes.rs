//! Locality-sensitive hashing. Each bit of a row's hash says which of two random rows it is nearer
//! to; under the Euclidean metric, which side it is on of the plane halfway between them. Near
//! rows agree on most bits.
//!
//! Each table sorts the rows by one word of the hash. A query takes the rows that share the longest
//! beginning with it in each table, so no bucket is ever empty or too full, and shortlists those
//! whose whole hash differs from its own in the fewest bits.

use super::{Effort, Screen, below, lowest};
use crate::Points;
use crate::scan::codes::{Codes, GROUP, Scratch};
use crate::scan::sketch::{Sketcher, Sketches};
use crate::searcher::Space;
use crate::threads::Threads;
use crate::work::Visit;
use rand_pcg::Pcg64;
use rand_pcg::rand_core::SeedableRng;

/// The random rows that bits are made from.
const ANCHORS: usize = 256;

#[derive(Debug)]
pub(super) struct Hashes {
    sketcher: Sketcher,
    anchors: Codes,
    /// The words in a hash, and so the number of tables.
    words: usize,
    rows: Vec<u32>,
    hashes: Vec<u64>,
    /// Positions in `rows`, in order of one word.
    tables: Vec<Vec<u32>>,
}

impl Hashes {
    pub fn build(space: Space, rows: &[usize], seed: u64, threads: Threads) -> Self {
        let sketcher = Sketcher { space, projection: None };
        let (level, points) = (sketcher.space.level, sketcher.space.points.clone());
        let mut random = Pcg64::seed_from_u64(seed);
        let drawn: Vec<usize> =
            (0..ANCHORS).map(|_| rows[below(&mut random, rows.len())]).collect();
        let mut anchors = Sketches::default();
        sketcher.draw(&points, &drawn, &mut anchors);
        let middle = anchors.trim(level);
        let mut this = Self {
            anchors: Codes::of(level, sketcher.metric(), &middle, &anchors.values),
            sketcher,
            words: points.width().clamp(2, 8),
            rows: rows.iter().map(|&row| row as u32).collect(),
            hashes: Vec::new(),
            tables: Vec::new(),
        };
        let mut hashes = vec![0; rows.len() * this.words];
        let pieces = rows.chunks(1024).zip(hashes.chunks_mut(1024 * this.words));
        threads.map(pieces, |(rows, hashes)| this.hash(&points, rows, hashes));
        this.tables = threads.map(0..this.words, |word| {
            let words = hashes.iter().skip(word).step_by(this.words);
            let mut table: Vec<(u64, usize)> = words.copied().zip(0..).collect();
            table.sort_unstable();
            table.iter().map(|&(_, at)| at as u32).collect()
        });
        Self { hashes, ..this }
    }

    fn hash(&self, points: &Points, rows: &[usize], hashes: &mut [u64]) {
        let (mut sketches, mut scratch) = (Sketches::default(), Scratch::default());
        for (rows, hashes) in rows.chunks(GROUP).zip(hashes.chunks_mut(GROUP * self.words)) {
            self.sketcher.draw(points, rows, &mut sketches);
            let all = self.anchors.score(sketches.iter(), &mut scratch);
            for (scores, hash) in all.zip(hashes.chunks_mut(self.words)) {
                for (word, bits) in hash.iter_mut().enumerate() {
                    // No two words pair the same anchors, and trimming left all that are used.
                    let pairs = scores.scores[8 * word..][..64]
                        .iter()
                        .zip(&scores.scores[184 - 8 * word..]);
                    *bits = pairs.fold(0, |bits, (one, other)| bits << 1 | u64::from(one < other));
                }
            }
        }
    }

    fn hash_at(&self, at: u32) -> &[u64] {
        &self.hashes[at as usize * self.words..][..self.words]
    }

    /// The `size` entries of a table that share the longest beginnings with `bits`.
    fn bucket(&self, word: usize, bits: u64, size: usize) -> &[u32] {
        let table = &self.tables[word];
        let shared = |at: usize| (self.hash_at(table[at])[word] ^ bits).leading_zeros();
        let middle = table.partition_point(|&at| self.hash_at(at)[word] < bits);
        // Beginnings shorten on both sides of the middle, so the best start is found by halving.
        let (mut low, mut high) = (middle.saturating_sub(size), middle.min(table.len() - size));
        while low < high {
            let start = low.midpoint(high);
            let (first, next) = (shared(start), shared(start + size));
            let slide = next > first || next == first && middle - start > size / 2;
            (low, high) = if slide { (start + 1, high) } else { (low, start) };
        }
        &table[low..low + size]
    }
}

impl Screen for Hashes {
    fn shortlists(
        &self,
        queries: &Points,
        rows: &[usize],
        effort: Effort,
        mut visit: Option<&mut Visit>,
    ) -> Vec<Vec<usize>> {
        let mut hashes = vec![0; rows.len() * self.words];
        self.hash(queries, rows, &mut hashes);
        let (mut seen, mut met) = (vec![0_u64; self.rows.len().div_ceil(64)], Vec::new());
        let shortlist = |hash: &[u64]| {
            met.clear();
            for (word, &bits) in hash.iter().enumerate() {
                for &at in self.bucket(word, bits, effort.screened) {
                    let (marks, mark) = (&mut seen[at as usize / 64], 1 << (at % 64));
                    met.extend((*marks & mark == 0).then_some(at));
                    *marks |= mark;
                }
            }
            let mut unlike = Vec::with_capacity(met.len());
            self.sketcher.space.level.run(
                #[inline(always)]
                || {
                    for &at in &met {
                        seen[at as usize / 64] = 0;
                        let bits =
                            hash.iter().zip(self.hash_at(at)).map(|(a, b)| (a ^ b).count_ones());
                        unlike
                            .push((u64::from(bits.sum::<u32>()), self.rows[at as usize] as usize));
                    }
                },
            );
            if let Some(visit) = &mut visit {
                visit.screened = unlike.iter().map(|&(_, row)| row).collect();
                visit.bounds = ANCHORS;
            }
            lowest(unlike, effort.measured)
        };
        hashes.chunks(self.words).map(shortlist).collect()
    }

    /// Each table screens as many rows as the effort says.
    fn speed(&self) -> f64 {
        (self.sketcher.width() + 64) as f64 / (24 * self.words) as f64
    }

    fn places(&self, _queries: &Points, _rows: &[usize]) -> Vec<u32> {
        Vec::new()
    }

    fn cells(&self) -> Vec<Vec<usize>> {
        Vec::new()
    }
}
