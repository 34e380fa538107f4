//! L-BFGS: descent that learns the curvature from its last few steps, and so needs no rate.

use crate::Result;
use crate::vector::{add_scaled, dot};
use std::collections::VecDeque;

const MEMORY: usize = 10;
const MOST_STEPS: usize = 1000;
/// Done once no slope is steeper than this.
const FLAT: f64 = 1e-6;

/// The lowest point of a smooth bowl, given its height and gradient at any place.
pub(super) fn minimise(
    mut at: Vec<f64>,
    mut bowl: impl FnMut(&[f64]) -> Result<(f64, Vec<f64>)>,
) -> Result<Vec<f64>> {
    let (mut height, mut gradient) = bowl(&at)?;
    let mut past = VecDeque::new();
    for _ in 0..MOST_STEPS {
        if gradient.iter().all(|slope| slope.abs() <= FLAT) {
            break;
        }
        let mut step = downhill(&gradient, &past);
        // Halve the step until it really goes down. If none does, only rounding is left.
        let mut halvings = 0..40;
        let (next, next_height, mut change) = loop {
            let next: Vec<f64> = at.iter().zip(&step).map(|(at, step)| at + step).collect();
            let (next_height, next_gradient) = bowl(&next)?;
            if next_height < height + 1e-4 * dot(&gradient, &step) {
                break (next, next_height, next_gradient);
            }
            if halvings.next().is_none() {
                return Ok(at);
            }
            step.iter_mut().for_each(|step| *step /= 2.0);
        };
        let old_gradient = std::mem::replace(&mut gradient, change.clone());
        add_scaled(&mut change, -1.0, &old_gradient);
        (at, height) = (next, next_height);
        if dot(&step, &change) > 0.0 {
            past.push_front((step, change));
            past.truncate(MEMORY);
        }
    }
    Ok(at)
}

/// Nocedal's two loops. `past` holds recent steps, newest first, each with its change in gradient.
fn downhill(gradient: &[f64], past: &VecDeque<(Vec<f64>, Vec<f64>)>) -> Vec<f64> {
    let mut direction: Vec<f64> = gradient.iter().map(|slope| -slope).collect();
    let mut amounts = Vec::new();
    for (step, change) in past {
        amounts.push(dot(step, &direction) / dot(step, change));
        add_scaled(&mut direction, -amounts[amounts.len() - 1], change);
    }
    if let Some((step, change)) = past.front() {
        let size = dot(step, change) / dot(change, change);
        direction.iter_mut().for_each(|value| *value *= size);
    }
    for ((step, change), amount) in past.iter().zip(amounts).rev() {
        let back = dot(change, &direction) / dot(step, change);
        add_scaled(&mut direction, amount - back, step);
    }
    direction
}
