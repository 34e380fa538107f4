//! Who has a say, and how much: the k places, ties for the last of them, and distance weights.

use super::{Knn, Ties, Weights, vote::Count};
use crate::labels::Target;
use search::tied;

/// Rows that vote alike: at one site, and of one class. Usually it is a single row.
#[derive(Debug, Clone, Copy)]
pub(super) struct Bloc {
    pub site: usize,
    pub rows: usize,
    /// Their class, or their mean value.
    pub target: Target,
    pub distance: f64,
    /// How many of the k places they hold so far.
    pub places: f64,
}

/// One query's neighbours, nearest first, and the places given out so far. It can be widened again
/// and again, so trying every k costs little more than trying the largest.
pub(super) struct Poll<'a> {
    blocs: &'a mut [Bloc],
    settings: Knn,
    /// The blocs that are clearly nearer than the k-th row, and how many rows they have.
    nearer: usize,
    nearer_rows: usize,
}

impl<'a> Poll<'a> {
    pub fn new(blocs: &'a mut [Bloc], settings: Knn) -> Self {
        Self { blocs, settings, nearer: 0, nearer_rows: 0 }
    }

    /// Gives out places until there are `k`, and tells `count` of each.
    pub fn widen(&mut self, k: usize, count: &mut impl Count) {
        let edge = self.distance_of_row(k);

        // Rows nearer than the k-th get a whole place each.
        while !tied(self.blocs[self.nearer].distance, edge) {
            self.seat(self.nearer, 1.0, count);
            self.nearer_rows += self.blocs[self.nearer].rows;
            self.nearer += 1;
        }

        // Rows as far away as the k-th share the places that are left.
        let at_edge = self.blocs[self.nearer..].iter().take_while(|bloc| tied(bloc.distance, edge));
        let (blocs, rows) =
            at_edge.fold((0, 0), |(blocs, rows), bloc| (blocs + 1, rows + bloc.rows));
        let each = match self.settings.ties {
            Ties::Share => (k - self.nearer_rows) as f64 / rows as f64,
            Ties::All => 1.0,
        };
        (self.nearer..self.nearer + blocs).for_each(|bloc| self.seat(bloc, each, count));
    }

    /// How far away the k-th nearest row is.
    fn distance_of_row(&self, k: usize) -> f64 {
        let (mut bloc, mut rows) = (self.nearer, self.nearer_rows);
        while rows + self.blocs[bloc].rows < k {
            rows += self.blocs[bloc].rows;
            bloc += 1;
        }
        self.blocs[bloc].distance
    }

    /// Brings a bloc up to `each` of a place for every row in it.
    fn seat(&mut self, bloc: usize, each: f64, count: &mut impl Count) {
        let weight = self.settings.weights.of(self.blocs[bloc].distance, self.blocs[0].distance);
        let bloc = &mut self.blocs[bloc];
        let gained = each * bloc.rows as f64 - bloc.places;
        bloc.places += gained;
        if gained != 0.0 && weight > 0.0 {
            count.hear(bloc.target, gained * weight, gained * bloc.distance);
        }
    }
}

impl Weights {
    /// `nearest / distance` is in proportion to `1 / distance`, but cannot overflow. When the
    /// nearest row is at zero it gives every farther row nothing, which is the rule.
    pub(super) fn of(self, distance: f64, nearest: f64) -> f64 {
        if self == Self::Uniform || distance == nearest { 1.0 } else { nearest / distance }
    }
}
