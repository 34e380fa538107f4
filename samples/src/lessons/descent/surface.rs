//! The ground. Each surface is lowest at the origin, where its height is 0.

use crate::{Setting, settings::Choice};
use libm::{cos, sin};
use report::{Figure, Grid, Layer, Point};
use std::f64::consts::FRAC_1_SQRT_2;

#[derive(Clone, Copy, PartialEq)]
pub enum Surface {
    Bowl,
    Ravine,
    /// The ravine turned by 45 degrees, so that it no longer lies along an axis.
    Tilted,
    Bumpy,
}

pub const SURFACE: Setting<Choice<Surface>> = Setting::choice(
    "surface",
    "ravine",
    &[
        ("bowl", Surface::Bowl),
        ("ravine", Surface::Ravine),
        ("tilted", Surface::Tilted),
        ("bumpy", Surface::Bumpy),
    ],
    "The shape of the ground",
);

/// How fast the ravine's slope grows along its floor, and across it.
const ALONG: f64 = 0.2;
const ACROSS: f64 = 20.0;
/// The part of the ground that a figure shows.
pub const MAP: Grid = Grid { x: [-4.0, 4.0], y: [-2.5, 2.5], columns: 97, rows: 61 };

impl Surface {
    /// The height at a place, and the slope along each axis.
    pub fn at(self, [x, y]: Point) -> (f64, Vec<f64>) {
        match self {
            Self::Bowl => ((x * x + y * y) / 2.0, vec![x, y]),
            Self::Ravine => ((ALONG * x * x + ACROSS * y * y) / 2.0, vec![ALONG * x, ACROSS * y]),
            Self::Tilted => {
                // A mirror image that undoes itself, so it also turns the slope back.
                let turn = |x: f64, y: f64| [(x - y) * FRAC_1_SQRT_2, -(x + y) * FRAC_1_SQRT_2];
                let (height, slope) = Self::Ravine.at(turn(x, y));
                (height, turn(slope[0], slope[1]).to_vec())
            }
            Self::Bumpy => {
                let height = |at: f64| at * at / 4.0 + (1.0 - cos(3.0 * at)) / 2.0;
                let slope = |at: f64| at / 2.0 + 1.5 * sin(3.0 * at);
                (height(x) + height(y), vec![slope(x), slope(y)])
            }
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Bowl => "bowl",
            Self::Ravine => "ravine",
            Self::Tilted => "tilted ravine",
            Self::Bumpy => "bumpy surface",
        }
    }

    /// The curvature in the steepest direction, if that is the same everywhere.
    pub fn steepest(self) -> Option<f64> {
        match self {
            Self::Bowl => Some(1.0),
            Self::Ravine | Self::Tilted => Some(ACROSS),
            Self::Bumpy => None,
        }
    }

    pub fn contours(self) -> Layer {
        Layer::contours(MAP, Vec::from_iter(MAP.points().into_iter().map(|at| self.at(at).0)))
    }
}

pub fn figure(id: &str, title: impl Into<String>, contours: &Layer) -> Figure {
    Figure::new(id, title, "x", "y").equal().layer(contours.clone())
}
