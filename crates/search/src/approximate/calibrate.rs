//! Finding the effort that reaches a recall, with some of the rows standing in for queries.

use super::{Approximate, Effort, below};
use crate::Keep;
use crate::best::Best;
use crate::scan::Scan;
use crate::searcher::Searcher;
use crate::threads::Threads;
use rand_pcg::{Pcg64, rand_core::SeedableRng};
use std::collections::HashSet;

/// Rows that stand in for queries, each with the true distance to its k-th nearest other row.
#[derive(Clone, Copy)]
struct Trial<'a> {
    rows: &'a [usize],
    radii: &'a [f64],
    k: usize,
}

impl Approximate {
    /// Tunes the effort on one sample of the rows, and measures its recall on another.
    pub(super) fn calibrate(&self, k: usize, threads: Threads) -> (Effort, f64) {
        let (rows, all) = (self.space.points.rows(), self.distinct.len());
        if k >= rows {
            return (Effort { screened: all, measured: all }, 1.0);
        }
        // Enough for about a hundred misses, so that their count means something.
        let size = ((100.0 / (1.0 - self.recall)) as usize / k).clamp(400, 2000).min(rows / 2);
        let (mut random, mut seen) = (Pcg64::seed_from_u64(!self.seed), HashSet::new());
        let draws = std::iter::repeat_with(|| below(&mut random, rows));
        let sample: Vec<usize> = draws.filter(|&row| seen.insert(row)).take(2 * size).collect();
        let scan = Scan::build(self.space.clone(), sample.len(), k, threads);
        let radii = threads.map(sample.chunks(100), |rows| {
            let mut best = others(rows, k);
            scan.search(&self.space.points, rows, &mut best);
            best.iter_mut().map(|best| best.finish()[k - 1].distance).collect::<Vec<_>>()
        });
        drop(scan);
        let radii = radii.concat();
        let half =
            |at: usize| Trial { rows: &sample[at..][..size], radii: &radii[at..][..size], k };

        let effort = self.tune(half(0), threads);
        let misses = self.misses(half(size), effort, threads).iter().sum::<usize>();
        (effort, 1.0 - misses as f64 / (size * k) as f64)
    }

    /// From the least effort, keeps raising whichever stage finds more for its cost.
    fn tune(&self, trial: Trial, threads: Threads) -> Effort {
        let (all, speed) = (self.distinct.len(), self.screen(threads).speed());
        let cost = |effort: Effort| effort.screened as f64 / speed + effort.measured as f64;
        let mut effort = Effort { screened: all.min(trial.k + 1), measured: all.min(trial.k + 1) };
        // The sample may be lucky, so its misses are counted two standard errors high.
        let feared = |effort| {
            let misses = self.misses(trial, effort, threads);
            let total = misses.iter().sum::<usize>() as f64;
            let mean = total / misses.len() as f64;
            let deviations = misses.iter().map(|&misses| misses as f64 - mean);
            total + 2.0 * deviations.map(|deviation| deviation * deviation).sum::<f64>().sqrt()
        };
        let allowed = (1.0 - self.recall) * (trial.rows.len() * trial.k) as f64;
        let (mut misses, mut factor) = (feared(effort), 1.3);
        while misses > allowed {
            let more = |rows: usize| all.min(((rows as f64 * factor) as usize).saturating_add(1));
            let (screened, measured) = (more(effort.screened), more(effort.measured));
            let wider = Effort { screened, ..effort };
            let deeper = Effort { screened: effort.screened.max(measured), measured };
            let [wider, deeper] = [wider, deeper].map(|next| {
                let left = if next == effort { misses } else { feared(next) };
                (next, left, (misses - left) / (cost(next) - cost(effort)).max(0.1))
            });
            let (next, left, gain) = if wider.2 >= deeper.2 { wider } else { deeper };
            // If neither step found anything, look further, in the end at every row.
            (effort, misses, factor) =
                if gain > 0.0 { (next, left, 1.3) } else { (effort, misses, factor * factor) };
        }
        effort
    }

    /// For each row of a trial, how many of the rows returned are farther than the true k-th nearest.
    fn misses(
        &self,
        Trial { rows, radii, k }: Trial,
        effort: Effort,
        threads: Threads,
    ) -> Vec<usize> {
        let size = rows.len().div_ceil(threads.count()).min(self.block());
        let misses = threads.map(rows.chunks(size).zip(radii.chunks(size)), |(rows, radii)| {
            let mut best = others(rows, k);
            self.search_with(&self.space.points, rows, &mut best, effort, None);
            let missed = |(best, &radius): (&mut Best, &f64)| {
                k - best.finish().iter().filter(|near| near.distance <= radius).count()
            };
            best.iter_mut().zip(radii).map(missed).collect::<Vec<_>>()
        });
        misses.concat()
    }
}

/// For each of these rows, an empty list that ignores it.
fn others(rows: &[usize], k: usize) -> Vec<Best> {
    let start = |&row: &usize| {
        let mut best = Best::new(k, Keep::K);
        best.restart(Some(row));
        best
    };
    rows.iter().map(start).collect()
}
