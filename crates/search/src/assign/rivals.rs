//! Finding the rows whose lead has run out, and measuring them against every centre.

use super::{Assigner, Move};
use crate::race::{Frame, Outcome, Race};
use crate::scan::codes::{Codes, Scratch};
use crate::searcher::distance;
use crate::{Level, Metric, Points, with_values};

/// Whether a race beats the integer kernels, which take a while for each row.
pub(super) fn is_narrow(width: usize, k: usize) -> bool {
    k < Race::MOST_RIVALS && width <= 48
}

/// The centres in the form that rows are measured against.
enum Form {
    Narrow(Race),
    Wide(Codes),
}

/// One step's centres, ready to be measured against.
pub(super) struct Rivals<'a> {
    pub points: &'a Points,
    pub level: Level,
    pub frame: &'a Frame,
    centres: &'a [f64],
    pub travelled: &'a [f64],
    pub group_travelled: &'a [f64],
    /// Those two in f32, rounded up by more than adding them can round down.
    spent: [Vec<f32>; 2],
    form: Form,
    /// Each centre's distance from the origin, and the centres that are too far out to have codes.
    pub gaps: &'a [f64],
    pub outlying: Vec<u32>,
}

impl<'a> Rivals<'a> {
    pub fn new(assigner: &'a Assigner, gaps: &'a [f64]) -> Self {
        let Assigner { points, level, frame, centres, travelled, group_travelled, radius, .. } =
            assigner;
        let level = *level;
        let up = |totals: &[f64]| totals.iter().map(|total| (total * 1.000_001) as f32).collect();
        let form = if is_narrow(points.width(), travelled.len()) {
            Form::Narrow(Race::new(level, frame.clone(), centres))
        } else {
            let mut codes =
                Codes::new(level, Metric::Euclidean, &frame.origin, *radius, gaps.len());
            for (centre, gap) in centres.chunks(points.width()).zip(gaps) {
                codes.push(if gap > radius { &frame.origin } else { centre });
            }
            Form::Wide(codes)
        };
        let outlying = (0..).zip(gaps).filter(|&(_, gap)| gap > radius).map(|(at, _)| at).collect();
        let spent = [up(travelled), up(group_travelled)];
        Self {
            points,
            level,
            frame,
            centres,
            travelled,
            group_travelled,
            spent,
            form,
            gaps,
            outlying,
        }
    }

    /// Brings the rows from `start` up to date, and lists those that moved.
    pub fn update(
        &self,
        start: usize,
        nearest: &mut [usize],
        leads: &mut [f32],
        kept: &mut Option<Scratch>,
    ) -> Vec<Move> {
        let doubtful = self.doubtful(nearest, leads);
        let mut winners = match &self.form {
            Form::Narrow(race) => self.narrow(race, start, &doubtful, leads),
            Form::Wide(codes) => self.wide(codes, start, &doubtful, leads, kept),
        };
        // The rows that moved are gathered at the front first, since which they are is a coin toss.
        let (mut rows, mut count) = (doubtful, 0);
        for at in 0..rows.len() {
            let (row, winner) = (rows[at], winners[at]);
            (rows[count], winners[count]) = (row, std::mem::replace(&mut nearest[row], winner));
            count += usize::from(winners[count] != winner);
        }
        let moved = |(&at, from): (&usize, usize)| Move { row: start + at, from, to: nearest[at] };
        rows[..count].iter().zip(winners).map(moved).collect()
    }

    /// The nearest centre to each of these rows, counted from `start`. Sets their leads.
    fn narrow(&self, race: &Race, start: usize, rows: &[usize], leads: &mut [f32]) -> Vec<usize> {
        // What the winner and all its rivals have travelled, rounded down.
        let earned = |travelled: &f64| down(travelled + self.group_travelled[0]);
        let earned: Vec<f32> = self.travelled.iter().map(earned).collect();
        let settle = |(&row, (winner, lead)): (&usize, Outcome)| {
            if lead > 0.0 {
                leads[row] = (lead + earned[winner as usize]) * 0.999_999_8;
                return winner as usize;
            }
            leads[row] = 0.0;
            self.plain(start + row, 0..earned.len())
        };
        rows.iter().zip(race.run(self.points, start, rows)).map(settle).collect()
    }

    /// Which of these rows have no lead left over some group.
    fn doubtful(&self, nearest: &[usize], leads: &[f32]) -> Vec<usize> {
        let [own, groups] = &self.spent;
        let mut doubtful = vec![0; nearest.len()];
        let count = if let [group] = groups[..] {
            let is_spent = |(&centre, &lead): (&usize, &f32)| lead <= own[centre] + group;
            positions(nearest.iter().zip(leads).map(is_spent), &mut doubtful)
        } else {
            self.level.run(
                #[inline(always)]
                || {
                    let any_spent = |(&centre, leads): (&usize, &[f32])| {
                        let own = own[centre];
                        let spent =
                            leads.iter().zip(groups).map(|(&lead, group)| lead <= own + group);
                        spent.fold(false, |any, spent| any | spent)
                    };
                    positions(
                        nearest.iter().zip(leads.chunks_exact(groups.len())).map(any_spent),
                        &mut doubtful,
                    )
                },
            )
        };
        doubtful.truncate(count);
        doubtful
    }

    /// The lowest of these centres that is nearest to a row by the plain metric.
    #[inline(never)]
    pub fn plain(&self, row: usize, centres: impl Iterator<Item = usize>) -> usize {
        let width = self.points.width();
        let apart = |&centre: &usize| {
            let centre = &self.centres[centre * width..][..width];
            with_values!(self.points.values(), all => {
                distance(self.level, Metric::Euclidean, centre, &all[row * width..][..width])
            })
            .to_bits()
        };
        centres.min_by_key(|centre| (apart(centre), *centre)).unwrap_or(0)
    }
}

/// Lists and counts the positions of the true, without a branch.
#[inline(always)]
fn positions(flags: impl Iterator<Item = bool>, found: &mut [usize]) -> usize {
    let mut count = 0;
    for (at, flag) in flags.enumerate() {
        found[count] = at;
        count += usize::from(flag);
    }
    count
}

/// An f32 that is no greater, and finite.
#[inline(always)]
pub(super) fn down(value: f64) -> f32 {
    (if value < 1e38 { value * 0.999_999_8 - 1e-37 } else { 0.9e38 }) as f32
}
