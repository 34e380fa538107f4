//! The best rows so far for one query. Every index collects its answer here, so all rank alike.

use crate::metric::ROUNDING;
use crate::{Keep, Neighbour, TIE, tied};

/// Up to this k, keeping the list in order beats selecting from it now and then.
const SORTED: usize = 32;

const NO_BAR: Neighbour = Neighbour { row: usize::MAX, distance: f64::INFINITY };

/// The k nearest of the rows offered, and with [`Keep::Ties`] those tied with the k-th.
#[derive(Debug, Clone)]
pub(crate) struct Best {
    k: usize,
    keep: Keep,
    skip: Option<usize>,
    kept: Vec<Neighbour>,
    /// A row must rank before this to be of interest.
    bar: Neighbour,
    /// The length at which `kept` is next thinned.
    full: usize,
    /// The most ties to hold. Past it they are only counted, and the query must be asked again.
    room: usize,
    dropped: usize,
    nearest_dropped: f64,
}

impl Best {
    /// An empty list, with room for any number of ties.
    pub fn new(k: usize, keep: Keep) -> Self {
        Self {
            k,
            keep,
            skip: None,
            kept: Vec::with_capacity(k + 1),
            bar: NO_BAR,
            full: k,
            room: usize::MAX,
            dropped: 0,
            nearest_dropped: f64::INFINITY,
        }
    }

    /// Empties the list for another query, which ignores the row `skip`.
    pub fn restart(&mut self, skip: Option<usize>) {
        self.kept.clear();
        (self.skip, self.bar, self.full) = (skip, NO_BAR, self.k);
        (self.dropped, self.nearest_dropped) = (0, f64::INFINITY);
    }

    /// Limits the number of ties held; see [`Self::overflow`].
    pub fn with_room(self, room: usize) -> Self {
        Self { room, ..self }
    }

    /// How many neighbours are wanted.
    pub fn k(&self) -> usize {
        self.k
    }

    /// How many rows must be offered to be sure of filling the list.
    pub fn needs(&self) -> usize {
        self.k + usize::from(self.skip.is_some())
    }

    /// No row whose plain distance is greater will be taken. Infinite until the list fills.
    #[inline]
    pub fn radius(&self) -> f64 {
        self.bar.distance
    }

    /// The radius, widened for rounding: a row whose *true* distance is greater may be passed over.
    #[inline]
    pub fn reach(&self) -> f64 {
        self.radius() * (1.0 + ROUNDING) + f64::MIN_POSITIVE
    }

    /// Considers a row at its plain distance. After `false`, no later row as far away is wanted.
    #[inline]
    pub fn offer(&mut self, row: usize, distance: f64) -> bool {
        let wanted =
            distance <= self.bar.distance && (distance < self.bar.distance || row < self.bar.row);
        if wanted && Some(row) != self.skip {
            self.take(Neighbour { row, distance });
        }
        wanted
    }

    /// Offers an empty list many rows at once, which is quickest if they are nearly in order.
    pub fn offer_all(&mut self, rows: &mut [Neighbour]) {
        if rows.len() > 256 {
            rows.sort_unstable_by_key(Neighbour::rank);
        }
        for last in 1..rows.len() {
            let mut at = last;
            while at > 0 && rows[at].rank() < rows[at - 1].rank() {
                rows.swap(at, at - 1);
                at -= 1;
            }
        }
        let mut rows = rows.iter();
        let others = rows.by_ref().filter(|near| Some(near.row) != self.skip);
        self.kept.extend(others.take(self.k));
        if self.kept.len() == self.k {
            self.set_bar();
            self.full = self.k + self.k / 2 + 1;
            rows.all(|near| self.offer(near.row, near.distance));
        }
    }

    fn take(&mut self, new: Neighbour) {
        let k = self.k;
        self.kept.push(new);
        if k <= SORTED {
            // The first k stay in order. Whichever row that leaves over goes last.
            let last = self.kept.len() - 1;
            let mut at = last.min(k);
            self.kept.swap(at, last);
            while at > 0 && new.rank() < self.kept[at - 1].rank() {
                self.kept[at] = self.kept[at - 1];
                at -= 1;
            }
            self.kept[at] = new;
            if last + 1 < k {
                return;
            }
            self.set_bar();
            if last >= k && self.kept[k].rank() > self.bar.rank() {
                self.kept.swap_remove(k);
            }
        }
        if self.kept.len() >= self.full {
            self.thin();
        }
    }

    fn set_bar(&mut self) {
        let kth = self.kept[self.k - 1];
        self.bar = match self.keep {
            Keep::K => kth,
            Keep::Ties => Neighbour { distance: kth.distance * (1.0 + 2.0 * TIE), ..NO_BAR },
        };
    }

    /// Leaves the k nearest and their ties.
    fn thin(&mut self) {
        let k = self.k;
        if k > SORTED {
            self.kept.select_nth_unstable_by_key(k - 1, Neighbour::rank);
            self.set_bar();
        }
        let kth = self.kept[k - 1].distance;
        let mut end = k;
        if self.keep == Keep::Ties {
            for at in k..self.kept.len() {
                self.kept[end] = self.kept[at];
                end += usize::from(tied(self.kept[at].distance, kth));
            }
        }
        if end - k > self.room {
            let ties = self.kept[k..end].iter().map(|tie| tie.distance);
            self.nearest_dropped = ties.fold(self.nearest_dropped, f64::min);
            self.dropped += end - k;
            end = k;
        }
        self.kept.truncate(end);
        self.full = end + end / 2 + 1;
    }

    /// The answer, nearest first.
    pub fn finish(&mut self) -> &[Neighbour] {
        if self.kept.len() > self.k {
            self.thin();
        }
        if self.kept.len() > self.k.min(SORTED) {
            self.kept.sort_unstable_by_key(Neighbour::rank);
        }
        &self.kept
    }

    /// If the finished answer lacks ties for want of room, a length that the whole cannot exceed.
    pub fn overflow(&self) -> Option<usize> {
        (self.dropped > 0 && self.nearest_dropped <= self.radius())
            .then_some(self.kept.len() + self.dropped)
    }
}
