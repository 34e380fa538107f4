//! Going downhill: plain gradient descent, momentum and Adam. Networks train with these too.

use crate::error::{check_parts, check_rate};
use crate::{Error, Number, Result};
use search::{Level, Threads};
use serde::{Deserialize, Serialize};

/// How much of the last step's direction momentum and Adam keep.
const MOMENTUM: f64 = 0.9;
/// How much of the gradient's past size Adam keeps.
const SIZE_MEMORY: f64 = 0.999;
/// Keeps Adam from dividing by zero.
const SMALLEST_SIZE: f64 = 1e-8;
/// A loss this many times its start has run away, even though it is not yet infinite.
const RUNAWAY: f64 = 1e12;
/// A thread steps this many numbers at a time.
const RUN: usize = 8192;

/// The rule that turns a gradient into a step.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Optimiser {
    /// Step against the gradient.
    Sgd,
    /// Step against a running sum of gradients, in which zigzags cancel.
    Momentum,
    /// Momentum, with each number's step divided by the usual size of its gradient.
    #[default]
    Adam,
}

/// An optimiser and its rate.
///
/// ```
/// use prelude::{Descent, Optimiser};
///
/// let bowl = |at: &[f64]| (at[0] * at[0], vec![2.0 * at[0]]);
/// let descent = Descent { optimiser: Optimiser::Sgd, rate: 0.25 };
/// let third = descent.path(&[8.0], bowl)?.nth(3).unwrap()?;
/// assert_eq!(third.at, [1.0]);
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Descent {
    /// The rule.
    pub optimiser: Optimiser,
    /// The size of a step, in proportion to the gradient.
    pub rate: f64,
}

/// One place on the way down.
#[derive(Debug, Clone, PartialEq)]
pub struct Position {
    /// How many steps led here; the start is 0.
    pub step: usize,
    /// The place.
    pub at: Vec<f64>,
    /// The height there.
    pub loss: f64,
}

/// What an optimiser remembers about some numbers between steps.
#[derive(Debug, Clone)]
pub(crate) struct Memory<T> {
    directions: Vec<T>,
    sizes: Vec<T>,
}

impl<T: Number> Memory<T> {
    pub fn new(numbers: usize) -> Self {
        Self { directions: vec![T::of(0.0); numbers], sizes: vec![T::of(0.0); numbers] }
    }
}

impl Descent {
    /// How much of the last step's direction momentum and Adam keep.
    pub const MOMENTUM: f64 = MOMENTUM;

    /// Moves `numbers` one step against `gradient`. Steps count from 1.
    pub(crate) fn step<T: Number>(
        self,
        step: usize,
        numbers: &mut [T],
        gradient: &[T],
        memory: &mut Memory<T>,
    ) {
        let threads = Threads::for_work(numbers.len());
        let memories = memory.directions.chunks_mut(RUN).zip(memory.sizes.chunks_mut(RUN));
        let runs = numbers.chunks_mut(RUN).zip(gradient.chunks(RUN)).zip(memories);
        threads.map(runs, |((numbers, slopes), (directions, sizes))| {
            Level::best().run(
                #[inline(always)]
                || self.apply(step, numbers, slopes, directions, sizes),
            );
        });
    }

    /// The three rules.
    #[inline(always)]
    fn apply<T: Number>(
        self,
        step: usize,
        numbers: &mut [T],
        slopes: &[T],
        directions: &mut [T],
        sizes: &mut [T],
    ) {
        let count = numbers.len();
        let (slopes, directions, sizes) =
            (&slopes[..count], &mut directions[..count], &mut sizes[..count]);
        match self.optimiser {
            Optimiser::Sgd => {
                for at in 0..count {
                    numbers[at] -= T::of(self.rate) * slopes[at];
                }
            }
            Optimiser::Momentum => {
                for at in 0..count {
                    directions[at] = T::of(MOMENTUM) * directions[at] + slopes[at];
                    numbers[at] -= T::of(self.rate) * directions[at];
                }
            }
            Optimiser::Adam => {
                // Both averages start at zero, so early on they are too small by these factors.
                let grown = |memory: f64| 1.0 - libm::pow(memory, step as f64);
                let rate = T::of(self.rate / grown(MOMENTUM));
                let full_size = T::of(1.0 / grown(SIZE_MEMORY));
                for at in 0..count {
                    directions[at] += T::of(1.0 - MOMENTUM) * (slopes[at] - directions[at]);
                    sizes[at] += T::of(1.0 - SIZE_MEMORY) * (slopes[at] * slopes[at] - sizes[at]);
                    let size = (sizes[at] * full_size).sqrt() + T::of(SMALLEST_SIZE);
                    numbers[at] -= rate * directions[at] / size;
                }
            }
        }
    }

    /// An error if `loss` has run away from `first`, the loss at the start.
    pub(crate) fn check_loss(self, step: usize, loss: f64, first: f64) -> Result<()> {
        if loss.is_finite() && loss.abs() <= RUNAWAY * first.abs().max(1.0) {
            return Ok(());
        }
        Err(Error::Diverged { step, rate: self.rate })
    }

    /// The start, then each step down a `surface`, which gives the height and gradient at a place.
    /// The path goes on for ever, unless it diverges: then its last item is the error.
    pub fn path(
        self,
        start: &[f64],
        surface: impl Fn(&[f64]) -> (f64, Vec<f64>),
    ) -> Result<impl Iterator<Item = Result<Position>>> {
        check_rate(self.rate)?;
        let (first, gradient) = surface(start);
        check_parts(gradient.len() == start.len(), "the gradient is not as long as the start")?;
        let (mut at, mut memory, mut ended) = (start.to_vec(), Memory::new(start.len()), false);
        Ok((0..).map_while(move |step| {
            if ended {
                return None;
            }
            let (loss, gradient) = surface(&at);
            let position = self.check_loss(step, loss, first).map(|()| Position {
                step,
                at: at.clone(),
                loss,
            });
            ended = position.is_err();
            self.step(step + 1, &mut at, &gradient, &mut memory);
            Some(position)
        }))
    }
}
