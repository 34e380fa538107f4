//! One run downhill, and what became of it.

use super::Surface;
use crate::Result;
use prelude::{Descent, Error, Optimiser, Position};
use report::Point;
use report::number::{count, num};

/// A loss this close to the bottom counts as having arrived.
pub const ARRIVED: f64 = 0.001;

pub struct Walk {
    pub surface: Surface,
    pub descent: Descent,
    /// The start and every step. If the loss ran away they end early, while it is still a number.
    pub path: Vec<Position>,
    ran_away: bool,
}

impl Walk {
    pub fn new(surface: Surface, descent: Descent, start: Point, steps: usize) -> Result<Self> {
        let (mut path, mut ran_away) = (Vec::new(), false);
        for position in descent.path(&start, |at| surface.at([at[0], at[1]]))?.take(steps + 1) {
            match position {
                Err(Error::Diverged { .. }) => ran_away = true,
                other => path.push(other?),
            }
        }
        Ok(Self { surface, descent, path, ran_away })
    }

    pub fn places(&self) -> impl Iterator<Item = Point> {
        self.path.iter().map(|position| [position.at[0], position.at[1]])
    }

    pub fn last_loss(&self) -> f64 {
        self.path[self.path.len() - 1].loss
    }

    /// The step from which the loss stays at the bottom. Swinging through it does not count.
    pub fn arrival(&self) -> Option<usize> {
        let low = self.path.iter().rev().take_while(|position| position.loss < ARRIVED).count();
        (low > 0).then(|| self.path.len() - low)
    }

    /// The rate past which this rule overshoots by more at every step, if there is one.
    fn limit(&self) -> Option<f64> {
        let reach = match self.descent.optimiser {
            Optimiser::Sgd => 2.0,
            Optimiser::Momentum => 2.0 * (1.0 + Descent::MOMENTUM),
            // Adam's steps are about as long as its rate, however steep the ground.
            Optimiser::Adam => return None,
        };
        Some(reach / self.surface.steepest()?)
    }

    /// Why the ball flies off, if it does.
    pub fn divergence(&self) -> Option<String> {
        let rate = self.descent.rate;
        let past =
            self.limit().filter(|&limit| rate > limit && self.last_loss() > self.path[0].loss);
        let why = match (past, self.surface.steepest()) {
            (Some(limit), Some(steepest)) => format!(
                "The steepest curvature here is {}, so this rule needs a rate under {} / {0} = {}.",
                num(steepest),
                num(limit * steepest),
                num(limit)
            ),
            _ if self.ran_away => "Try a smaller rate.".into(),
            _ => return None,
        };
        let stopped = format!(" The run was stopped after {}.", count(self.path.len() - 1, "step"));
        Some(format!(
            "At a rate of {} the descent diverges: each step overshoots the bottom and lands \
             higher up the far side, where the slope is steeper still. {why}{}",
            num(rate),
            if self.ran_away { &stopped } else { "" }
        ))
    }
}
