//! Measuring wide rows against every centre, with the scan's integer kernels, whose scores bound
//! each distance from both sides.

use super::rivals::{Rivals, down};
use crate::Values;
use crate::metric::ROUNDING;
use crate::scan::codes::{Codes, GROUP, Scratch};
use crate::scan::scores::Scores;

/// The greatest of the centres' distances from the origin, leaving out any that dwarf the rest.
/// A centre that has gone to an outlier would otherwise coarsen the grid for all.
pub(super) fn farthest_on_grid(gaps: &[f64]) -> f64 {
    let mut gaps = gaps.to_vec();
    gaps.sort_unstable_by(f64::total_cmp);
    let usual = gaps[gaps.len() * 3 / 4];
    gaps[gaps.partition_point(|&gap| gap <= 8.0 * usual) - 1]
}

impl Rivals<'_> {
    /// Measures the `doubtful` rows of a piece, counted from its `start`.
    ///
    /// Rounding a long row takes longer than scoring it, so the whole piece is rounded once and
    /// `kept`. Bytes are not kept, since their codes would be twice their size.
    pub fn wide(
        &self,
        codes: &Codes,
        start: usize,
        doubtful: &[usize],
        leads: &mut [f32],
        kept: &mut Option<Scratch>,
    ) -> Vec<usize> {
        let (width, groups) = (self.points.width(), self.group_travelled.len());
        let keeps = width >= 64 && !matches!(self.points.values(), Values::U8(_));
        let (mut scratch, mut close, mut winners) = (Scratch::default(), Vec::new(), Vec::new());
        let mut row = vec![0.0; width];
        let mut round = |rows: &mut dyn ExactSizeIterator<Item = usize>| {
            let mut rounded = Scratch::with_capacity(rows.len(), width);
            for at in rows {
                self.level.run(
                    #[inline(always)]
                    || self.points.copy_row(start + at, &mut row),
                );
                codes.round_query(&row, &mut rounded);
            }
            rounded
        };
        let in_turn: [usize; GROUP] = std::array::from_fn(|at| at);
        let mut ahead = doubtful.iter().skip(GROUP).filter(|_| keeps);
        for group in doubtful.chunks(GROUP) {
            let (rounded, chosen) = if keeps {
                (&*kept.get_or_insert_with(|| round(&mut (0..leads.len() / groups))), group)
            } else {
                (&round(&mut group.iter().copied()), &in_turn[..group.len()])
            };
            for (&at, scores) in group.iter().zip(codes.score_kept(rounded, chosen, &mut scratch)) {
                ahead.next().inspect(|&&at| codes.prefetch_kept(rounded, at));
                let leads = &mut leads[at * groups..][..groups];
                winners.push(self.judge(start + at, scores, leads, &mut close));
            }
        }
        winners
    }

    /// A row's nearest centre. Sets its leads.
    fn judge(&self, row: usize, scores: Scores, leads: &mut [f32], close: &mut Vec<u32>) -> usize {
        self.outlying.iter().for_each(|&centre| scores.scores[centre as usize] = Scores::GONE);
        let mut winner = scores.nearest();
        let high = scores.gauge.high(scores.scores[winner]) * (1.0 + 4.0 * ROUNDING);
        scores.at_most(scores.gauge.limit(high), close);
        // By the triangle inequality through the origin, no outlying centre is nearer than this.
        let gaps = self.outlying.iter().map(|&centre| self.gaps[centre as usize]);
        let outside =
            gaps.fold(f64::INFINITY, f64::min) * (1.0 - 4.0 * ROUNDING) - self.gaps[winner] - high;
        if outside <= high {
            close.extend(&self.outlying);
        }
        if close.len() > 1 {
            // The plain winner is no farther than the first, so `high` bounds it too.
            winner = self.plain(row, close.iter().map(|&centre| centre as usize));
        }
        scores.scores[winner] = Scores::GONE;
        let (own, scale, groups) = (self.travelled[winner], self.frame.scale, self.group_travelled);
        let (gauge, (least, others)) = (scores.gauge, scores.scores.split_at_mut(groups.len()));
        self.level.run(
            #[inline(always)]
            move || {
                for scores in others.chunks(groups.len()) {
                    least
                        .iter_mut()
                        .zip(scores)
                        .for_each(|(least, &score)| *least = score.min(*least));
                }
                // A group with no rival gets the lead of the highest score, which does no harm.
                for ((lead, &score), group) in leads.iter_mut().zip(&*least).zip(groups) {
                    let low = gauge.low(score);
                    let low = if low < outside { low } else { outside };
                    let left = (low * (1.0 - 2.0 * ROUNDING) - high) * scale;
                    *lead = if left > 0.0 { down(left + own + group) } else { 0.0 };
                }
            },
        );
        winner
    }
}
