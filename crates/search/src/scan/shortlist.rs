//! One query's shortlist: the rows that the bounds have not ruled out, waiting to be measured.

use super::Scan;
use super::scores::Scores;
use crate::Points;
use crate::best::Best;
use crate::metric::ROUNDING;

#[derive(Debug, Clone, Copy)]
struct Candidate {
    low: f64,
    high: f64,
    row: usize,
}

/// Working space shared by the shortlists of a block.
#[derive(Debug, Default)]
pub(super) struct Spare {
    found: Vec<u32>,
    bits: Vec<u64>,
    query: Vec<f64>,
}

#[derive(Debug)]
pub(super) struct Shortlist<'a> {
    scan: &'a Scan,
    queries: &'a Points,
    query: usize,
    best: &'a mut Best,
    candidates: Vec<Candidate>,
    /// The length at which `candidates` is next thinned.
    full: usize,
    /// No row whose sketch is truly further from the query's can be in the answer.
    pub reach: f64,
}

impl<'a> Shortlist<'a> {
    pub fn new(scan: &'a Scan, queries: &'a Points, query: usize, best: &'a mut Best) -> Self {
        let full = 2 * best.needs();
        let candidates = Vec::with_capacity(2 * full);
        Self { scan, queries, query, best, candidates, full, reach: f64::INFINITY }
    }

    /// Takes in the scores of one cell's rows.
    pub fn consider(&mut self, scores: &mut Scores, rows: &[usize], spare: &mut Spare) {
        let needs = self.best.needs();
        let crowded =
            !scores.at_most_few(scores.gauge.limit(self.reach), 2 * needs + 8, &mut spare.found);
        if self.scan.sketcher.projection.is_some() {
            // A projection bounds only from below, so it takes measuring to shorten the reach.
            // The likeliest rows go first.
            if crowded {
                let limit = scores.tighter(scores.gauge.limit(self.reach), 2 * needs);
                scores.at_most(limit, &mut spare.found);
                self.add(scores, rows, &spare.found);
                spare.found.iter().for_each(|&at| scores.scores[at as usize] = Scores::GONE);
                self.measure(spare);
                scores.at_most(scores.gauge.limit(self.reach), &mut spare.found);
            }
            self.add(scores, rows, &spare.found);
            return self.measure(spare);
        }

        // Whole rows are bounded from above too, so measuring can wait for the last few.
        if crowded {
            let limit = scores.tighter(scores.gauge.limit(self.reach), needs);
            self.enough_within(scores.gauge.high(limit));
            scores.at_most(scores.gauge.limit(self.reach), &mut spare.found);
        }
        self.add(scores, rows, &spare.found);
        if self.candidates.len() >= self.full {
            self.thin(spare);
            // Only ties, or bounds too loose to be of use, keep the list this long.
            if self.candidates.len() > 2 * needs + 64 {
                self.measure(spare);
            }
            self.full = self.candidates.len() + needs + 2;
        }
    }

    /// Measures what is left.
    pub fn finish(&mut self, spare: &mut Spare) {
        self.thin(spare);
        self.measure(spare);
    }

    fn add(&mut self, scores: &Scores, rows: &[usize], found: &[u32]) {
        let (gauge, scores) = (scores.gauge, &*scores.scores);
        self.candidates.extend(found.iter().map(move |&at| {
            let (score, row) = (scores[at as usize], rows[at as usize]);
            Candidate { low: gauge.low(score), high: gauge.high(score), row }
        }));
    }

    /// Notes that enough rows to fill the answer lie within this distance. Rows a hair further
    /// may still tie with them, or pass them once the plain metric has rounded.
    fn enough_within(&mut self, distance: f64) {
        self.reach = self.reach.min(distance * (1.0 + 4.0 * ROUNDING));
    }

    fn thin(&mut self, spare: &mut Spare) {
        let needs = self.best.needs();
        if self.candidates.len() > needs {
            spare.bits.clear();
            spare.bits.extend(self.candidates.iter().map(|candidate| candidate.high.to_bits()));
            self.enough_within(f64::from_bits(*spare.bits.select_nth_unstable(needs - 1).1));
            let (candidates, reach, mut kept) = (&mut self.candidates[..], self.reach, 0);
            for at in 0..candidates.len() {
                let candidate = candidates[at];
                candidates[kept] = candidate;
                kept += usize::from(candidate.low <= reach);
            }
            self.candidates.truncate(kept);
        }
    }

    /// Lets the plain metric decide, likeliest first, until the bounds rule out the rest.
    fn measure(&mut self, spare: &mut Spare) {
        if self.candidates.is_empty() {
            return;
        }
        let Scan { sketcher, copies, .. } = self.scan;
        let space = &sketcher.space;
        let query = space.widen(self.queries, self.query, &mut spare.query);
        // The leading bits of the bound are enough to sort by, and leave room for the position.
        let key = |(at, of): (usize, &Candidate)| of.low.to_bits() >> 32 << 32 | at as u64;
        spare.bits.clear();
        spare.bits.extend(self.candidates.iter().enumerate().map(key));
        // A long list of whole rows is all ties, which have no order to find.
        if sketcher.projection.is_some() || spare.bits.len() <= 2 * self.best.needs() + 64 {
            spare.bits.sort_unstable();
        }
        let candidate = |key: &u64| self.candidates[*key as u32 as usize];
        let ahead = (512 / query.len()).clamp(2, 32);
        spare.bits.iter().take(ahead).for_each(|key| space.points.prefetch(candidate(key).row));
        for (at, key) in spare.bits.iter().enumerate() {
            let Candidate { low, row, .. } = candidate(key);
            if low > self.reach {
                continue;
            }
            if let Some(key) = spare.bits.get(at + ahead) {
                space.points.prefetch(candidate(key).row);
            }
            copies.offer(self.best, row, space.distance(query, row));
            self.reach = self.reach.min(sketcher.reach(self.best));
        }
        self.candidates.clear();
    }
}
