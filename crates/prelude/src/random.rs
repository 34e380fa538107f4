//! Every random draw goes through here, so that a seed means the same thing everywhere.

use rand::{RngExt, SeedableRng, seq::SliceRandom};
use rand_pcg::Pcg64;
use std::f64::consts::TAU;

/// A seeded stream of random numbers.
///
/// ```
/// use prelude::Random;
///
/// assert_eq!(Random::new(7).normal(), Random::new(7).normal());
/// assert_ne!(Random::new(7).normal(), Random::new(8).normal());
/// ```
#[derive(Debug, Clone)]
pub struct Random(Pcg64);

impl Random {
    /// The stream that `seed` names.
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    /// A seed for another stream, so that two parts of an experiment do not share their draws.
    pub fn seed(&mut self) -> u64 {
        self.0.random()
    }

    /// A number from 0 up to, but not including, 1.
    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    /// A number from `low` up to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.uniform()
    }

    /// A whole number from 0 up to, but not including, `count`, which must not be 0.
    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    /// A Gaussian number of mean 0 and deviation 1, by the Box-Muller transform.
    pub fn normal(&mut self) -> f64 {
        // libm, because the last bit of std's `ln` and `cos` differs between platforms.
        let radius = (-2.0 * libm::log(1.0 - self.uniform())).sqrt();
        radius * libm::cos(TAU * self.uniform())
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}
