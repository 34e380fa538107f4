//! Counting what the neighbours say: a vote for a class, or an average for a number.

use crate::{Prediction, labels::Target, sum::Sum};
use search::tied;

/// A running count of neighbours.
pub(super) trait Count: Default {
    /// Adds a neighbour's target, with its say and its distance.
    fn hear(&mut self, target: Target, say: f64, distance: f64);

    /// The loss if the truth is `truth`, and whether the tie rule chose the answer.
    fn judge(&self, truth: Target) -> (f64, bool);
}

/// The support for each class that has any, in class order.
#[derive(Default)]
pub(super) struct Vote(Vec<Support>);

struct Support {
    class: usize,
    say: f64,
    distance: f64,
}

impl Vote {
    /// The class with the most say. A level vote goes to the class whose voters are nearer in
    /// sum, and then to the first by name. Also says whether it was level.
    fn winner(&self) -> (usize, bool) {
        let most = self.0.iter().map(|class| class.say).fold(0.0, f64::max);
        let leaders = || self.0.iter().filter(|class| tied(class.say, most));
        let least = leaders().map(|class| class.distance).fold(f64::INFINITY, f64::min);
        let winner = leaders().find(|class| tied(class.distance, least));
        (winner.expect("the nearest row always has a say").class, leaders().count() > 1)
    }

    pub fn prediction(&self) -> Prediction {
        let (class, level) = self.winner();
        let total: f64 = self.0.iter().map(|class| class.say).sum();
        let shares = self.0.iter().map(|support| (support.class, support.say / total)).collect();
        Prediction { class, shares, level }
    }
}

impl Count for Vote {
    fn hear(&mut self, Target { class, .. }: Target, say: f64, distance: f64) {
        match self.0.binary_search_by_key(&class, |support| support.class) {
            Ok(at) => {
                self.0[at].say += say;
                self.0[at].distance += distance;
            }
            Err(at) => self.0.insert(at, Support { class, say, distance }),
        }
    }

    fn judge(&self, truth: Target) -> (f64, bool) {
        let (class, level) = self.winner();
        (f64::from(class != truth.class), level)
    }
}

/// The neighbours' values, each weighted by its say.
#[derive(Default)]
pub(super) struct Average {
    weighted: Sum,
    say: Sum,
}

impl Average {
    pub fn value(&self) -> f64 {
        self.weighted.total() / self.say.total()
    }
}

impl Count for Average {
    fn hear(&mut self, target: Target, say: f64, _distance: f64) {
        self.weighted.add(say * target.value);
        self.say.add(say);
    }

    fn judge(&self, truth: Target) -> (f64, bool) {
        let miss = self.value() - truth.value;
        (miss * miss, false)
    }
}
