//! What a unit does to its weighted sum, and the slope of that.

use crate::Number;
use libm::{exp, tanh};
use serde::{Deserialize, Serialize};

/// The bend in a unit. Without one, any number of layers is still a straight line.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activation {
    /// The sum if it is above zero, else zero: a rectified unit.
    #[default]
    Relu,
    /// An S-curve from -1 to 1.
    Tanh,
    /// An S-curve from 0 to 1.
    Sigmoid,
    /// The sum as it is.
    Linear,
}

impl Activation {
    /// Forward: turns units' sums into their outputs.
    pub(super) fn apply<T: Number>(self, sums: &mut [T]) {
        let (sums, zero) = (sums.iter_mut(), T::of(0.0));
        match self {
            Self::Relu => sums.for_each(|sum| *sum = if *sum < zero { zero } else { *sum }),
            Self::Tanh => sums.for_each(|sum| *sum = T::of(tanh((*sum).into()))),
            Self::Sigmoid => sums.for_each(|sum| *sum = T::of(1.0 / (1.0 + exp(-(*sum).into())))),
            Self::Linear => {}
        }
    }

    /// Back: multiplies each slope by the slope of the bend, which follows from its output.
    pub(super) fn chain<T: Number>(self, outputs: &[T], slopes: &mut [T]) {
        let (units, zero, one) = (slopes.iter_mut().zip(outputs), T::of(0.0), T::of(1.0));
        match self {
            // A unit that is off passes nothing back. If it is off for every row, it is dead.
            Self::Relu => {
                units.for_each(|(slope, &out)| *slope = if out > zero { *slope } else { zero })
            }
            Self::Tanh => units.for_each(|(slope, &out)| *slope *= one - out * out),
            Self::Sigmoid => units.for_each(|(slope, &out)| *slope *= out * (one - out)),
            Self::Linear => {}
        }
    }
}
