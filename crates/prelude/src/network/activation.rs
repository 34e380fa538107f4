//! What a unit does to its weighted sum, and the slope of that.

use crate::Number;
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
    /// The unit's output.
    pub fn apply<T: Number>(self, sum: T) -> T {
        match self {
            Self::Relu if sum < T::of(0.0) => T::of(0.0),
            Self::Relu | Self::Linear => sum,
            Self::Tanh => T::of(libm::tanh(sum.into())),
            Self::Sigmoid => T::of(1.0 / (1.0 + libm::exp(-sum.into()))),
        }
    }

    /// The slope of [`apply`](Self::apply), from the output that it gave.
    pub fn slope<T: Number>(self, output: T) -> T {
        let one = T::of(1.0);
        match self {
            // A unit that is off passes nothing back. If it is off for every row, it is dead.
            Self::Relu if output <= T::of(0.0) => T::of(0.0),
            Self::Relu | Self::Linear => one,
            Self::Tanh => one - output * output,
            Self::Sigmoid => output * (one - output),
        }
    }
}
