//! The entries with the lowest scores so far, gathered a vector at a time.
//!
//! Keeping a list in order costs a mispredicted branch for each row that enters. This one takes
//! every score within its reach, in no order, and shortens the reach whenever it has grown by half.

use crate::Neighbour;
use crate::cut::{STEP, cut};
use crate::kernels::lanes::{Lanes, Vector};

/// Holds every entry that may be among the `needs` lowest, and a few more.
#[derive(Debug, Default)]
pub(crate) struct Shortlist {
    scores: Vec<f64>,
    /// What each score belongs to: whole numbers, kept as f64 to move with the same instructions.
    slots: Vec<f64>,
    len: usize,
    needs: usize,
    /// The length at which the list is next thinned.
    full: usize,
    /// A score that `needs` entries meet is multiplied by the first and raised by the second.
    slack: (f64, f64),
    reach: f64,
}

impl Shortlist {
    /// Empties the list for another query.
    pub fn restart(&mut self, needs: usize, slack: (f64, f64)) {
        (self.len, self.needs, self.full) = (0, needs, needs + needs / 4);
        (self.slack, self.reach) = (slack, f64::MAX);
    }

    /// No greater score is of interest.
    #[inline(always)]
    pub fn reach(&self) -> f64 {
        self.reach
    }

    /// Makes sure that `count` more entries fit.
    #[inline(always)]
    pub fn reserve(&mut self, count: usize) {
        if self.scores.len() < self.len + count + STEP {
            self.grow(count);
        }
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        let room = 2 * self.len + 2 * self.needs + count + STEP;
        self.scores.resize(room, 0.0);
        self.slots.resize(room, 0.0);
    }

    /// Takes the lanes whose bits are set. There must be room for eight.
    #[inline(always)]
    pub fn take<L: Lanes>(&mut self, lanes: L, scores: L::Doubles, slots: L::Doubles, bits: u32) {
        let room = "room was reserved";
        lanes.pick(scores, bits, self.scores[self.len..].first_chunk_mut().expect(room));
        lanes.pick(slots, bits, self.slots[self.len..].first_chunk_mut().expect(room));
        self.len += bits.count_ones() as usize;
    }

    /// Takes one entry.
    #[inline(always)]
    pub fn push(&mut self, score: f64, slot: f64) {
        self.reserve(1);
        (self.scores[self.len], self.slots[self.len]) = (score, slot);
        self.len += 1;
    }

    /// Shortens the reach and drops what is beyond it, if the list has grown enough to repay that.
    #[inline(always)]
    pub fn thin<L: Lanes>(&mut self, lanes: L) {
        let (len, needs) = (self.len, self.needs);
        if len <= self.full {
            return;
        }
        let (limit, _) = cut(lanes, &mut self.scores, len, needs..=needs + needs.div_ceil(8));
        self.reach = (limit * self.slack.0 + self.slack.1).min(self.reach);
        let reach = lanes.doubles([self.reach; 8]);
        self.len = 0;
        for at in (0..len).step_by(8) {
            let [scores, slots] = [&self.scores, &self.slots]
                .map(|list| *list[at..].first_chunk().expect("the list is padded"));
            let scores = lanes.doubles(scores);
            self.take(lanes, scores, lanes.doubles(slots), scores.at_most(reach));
        }
        self.full = self.len + self.len / 2 + 2;
    }

    /// Lets this many entries with one score shorten the reach, but does not list them.
    #[inline(never)]
    pub fn count(&mut self, score: f64, copies: usize) {
        (0..copies.min(self.needs)).for_each(|_| self.push(score, -1.0));
    }

    /// Each entry's score and slot.
    #[inline(always)]
    pub fn entries(&self) -> impl Iterator<Item = (f64, usize)> {
        let entries = self.scores[..self.len].iter().zip(&self.slots);
        entries
            .filter(|&(_, &slot)| slot >= 0.0)
            .map(|(&score, &slot)| (score, slot as u32 as usize))
    }
}

/// Puts a short list very nearly in order of distance, with no branch that depends on the data:
/// each row goes to the place that is the count of the keys below its own.
#[inline(always)]
pub(crate) fn roughly_sort(found: &mut [Neighbour], spare: &mut Vec<Neighbour>) {
    const MOST: usize = 256;
    if found.len() > MOST || found.len() < 2 {
        return;
    }
    // A key is the leading bits of the distance, then the row's place, so that no two are equal.
    let mut keys = [0_i32; MOST];
    for (at, (key, near)) in keys.iter_mut().zip(&*found).enumerate() {
        *key = ((near.distance as f32).to_bits() as i32 & !(MOST as i32 - 1)) | at as i32;
    }
    spare.clear();
    spare.extend_from_slice(found);
    for (these, rows) in keys.as_chunks::<16>().0.iter().zip(spare.chunks(16)) {
        let mut ranks = [0_u32; 16];
        for &key in &keys[..spare.len()] {
            // Hidden from the optimiser, which would otherwise vectorise the wrong loop.
            let key = std::hint::black_box(key);
            for lane in 0..16 {
                ranks[lane] += u32::from(key < these[lane]);
            }
        }
        ranks.iter().zip(rows).for_each(|(&rank, &near)| found[rank as usize] = near);
    }
}
