//! Rough clusters of a sample, by k-means++ and a few of Lloyd's steps on integer scores.
//!
//! No answer depends on how good they are: that only decides how many rows can be skipped.

use super::codes::{Codes, GROUP, Scratch};
use super::sketch::{Sketches, scatter};
use crate::{Level, Metric};

/// Some centres, numbered so that neighbours in number tend to be neighbours in space.
#[derive(Debug, Clone)]
pub(crate) struct Clusters {
    width: usize,
    centres: Vec<f64>,
    pub codes: Codes,
}

impl Clusters {
    /// Up to `count` centres for the sample.
    pub fn learn(level: Level, metric: Metric, mut sample: Sketches, count: usize) -> Self {
        let (width, mean) = (sample.width, sample.trim(level));
        let around = |centres: Vec<f64>| Self {
            width,
            codes: Codes::of(level, metric, &mean, &centres),
            centres,
        };
        if count == 1 {
            return around(mean.clone());
        }
        let coded = Codes::of(level, metric, &mean, &sample.values);
        let mut clusters = around(spread_out(&sample, &coded, count));
        for _ in 0..2 {
            clusters = around(clusters.means(&sample));
        }
        around(clusters.chained())
    }

    pub fn count(&self) -> usize {
        self.centres.len() / self.width
    }

    pub fn centre(&self, cluster: usize) -> &[f64] {
        &self.centres[cluster * self.width..][..self.width]
    }

    /// Adds to `homes` the centre nearest to each sketch, or one nearly as near.
    pub fn assign(&self, sketches: &Sketches, scratch: &mut Scratch, homes: &mut Vec<u32>) {
        for group in sketches.values.chunks(GROUP * self.width) {
            let scores = self.codes.score(group.chunks(self.width), scratch);
            homes.extend(scores.map(|scores| scores.nearest() as u32));
        }
    }

    /// Whether most centres are over twice as far from these rows as their own, as it takes for a
    /// query to pass a cluster by.
    pub fn stand_apart(&self, rows: &Sketches) -> bool {
        let (mut near, mut found) = (0, Vec::new());
        for scores in self.codes.score(rows.iter(), &mut Scratch::default()) {
            let own = scores.gauge.low(scores.scores[scores.nearest()]);
            scores.at_most(scores.gauge.limit(2.0 * own), &mut found);
            near += found.len();
        }
        2 * near < rows.slacks.len() * self.count()
    }

    /// The mean of each cluster that has rows.
    fn means(&self, sample: &Sketches) -> Vec<f64> {
        let mut homes = Vec::new();
        self.assign(sample, &mut Scratch::default(), &mut homes);
        let (mut totals, mut sizes) = (vec![0.0; self.centres.len()], vec![0.0; self.count()]);
        for (row, home) in sample.iter().zip(homes) {
            let total = &mut totals[home as usize * self.width..];
            total.iter_mut().zip(row).for_each(|(total, value)| *total += value);
            sizes[home as usize] += 1.0;
        }
        let filled = totals.chunks(self.width).zip(sizes).filter(|&(_, size)| size > 0.0);
        filled.flat_map(|(total, size)| total.iter().map(move |total| total / size)).collect()
    }

    /// The centres in the order of a walk that always goes on to the nearest one not yet seen.
    fn chained(&self) -> Vec<f64> {
        let (mut walk, mut scratch) = (vec![0], Scratch::default());
        for step in 1..self.count() {
            for scores in self.codes.score([self.centre(walk[step - 1])], &mut scratch) {
                walk.iter().for_each(|&seen| scores.scores[seen] = i32::MAX);
                walk.push(scores.nearest());
            }
        }
        walk.into_iter().flat_map(|cluster| self.centre(cluster)).copied().collect()
    }
}

/// k-means++: draws each centre with a chance that grows with its distance from those before it.
fn spread_out(sample: &Sketches, coded: &Codes, count: usize) -> Vec<f64> {
    let (mut centres, mut scratch) = (Vec::new(), Scratch::default());
    let mut gaps = vec![f64::INFINITY; sample.slacks.len()];
    let mut lows = gaps.clone();
    let mut next = Some(0);
    for draw in 0..count {
        let Some(row) = next else { break };
        centres.extend_from_slice(sample.of(row));
        coded.score([sample.of(row)], &mut scratch).for_each(|scores| scores.lows(&mut lows));
        gaps.iter_mut().zip(&lows).for_each(|(gap, &low)| *gap = gap.min(low));
        let mut left = scatter(draw) * crate::metric::sum(&gaps, &gaps, |a, b| a * b);
        next = gaps.iter().position(|gap| {
            left -= gap * gap;
            left < 0.0
        });
    }
    centres
}
