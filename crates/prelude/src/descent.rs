//! Going downhill: plain gradient descent, momentum and Adam. Networks train with these too.

use crate::error::{check_parts, check_rate};
use crate::{Error, Number, Result};
use serde::{Deserialize, Serialize};

/// How much of the last step's direction momentum and Adam keep.
const MOMENTUM: f64 = 0.9;
/// How much of the gradient's past size Adam keeps.
const SIZE_MEMORY: f64 = 0.999;
/// Keeps Adam from dividing by zero.
const SMALLEST_SIZE: f64 = 1e-8;
/// A loss this many times its start has run away, even though it is not yet infinite.
const RUNAWAY: f64 = 1e12;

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
    direction: Vec<T>,
    size: Vec<T>,
}

impl<T: Number> Memory<T> {
    pub fn new(numbers: usize) -> Self {
        Self { direction: vec![T::of(0.0); numbers], size: vec![T::of(0.0); numbers] }
    }
}

impl Descent {
    /// Moves `numbers` one step against `gradient`. Steps count from 1.
    pub(crate) fn step<T: Number>(
        self,
        step: usize,
        numbers: &mut [T],
        gradient: &[T],
        memory: &mut Memory<T>,
    ) {
        let (rate, momentum) = (T::of(self.rate), T::of(MOMENTUM));
        let each =
            numbers.iter_mut().zip(gradient).zip(&mut memory.direction).zip(&mut memory.size);
        match self.optimiser {
            Optimiser::Sgd => each.for_each(|(((number, &slope), _), _)| *number -= rate * slope),
            Optimiser::Momentum => each.for_each(|(((number, &slope), direction), _)| {
                *direction = momentum * *direction + slope;
                *number -= rate * *direction;
            }),
            Optimiser::Adam => {
                // Both averages start at zero, so early on they are too small by these factors.
                let grown = |memory: f64| 1.0 - libm::pow(memory, step as f64);
                let rate = T::of(self.rate / grown(MOMENTUM));
                let full_size = T::of(1.0 / grown(SIZE_MEMORY));
                each.for_each(|(((number, &slope), direction), size)| {
                    *direction += T::of(1.0 - MOMENTUM) * (slope - *direction);
                    *size += T::of(1.0 - SIZE_MEMORY) * (slope * slope - *size);
                    *number -=
                        rate * *direction / ((*size * full_size).sqrt() + T::of(SMALLEST_SIZE));
                });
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
