//! Decision maps and level curves: from values on a grid to smooth outlines.

use std::collections::BTreeSet;

use contour::ContourBuilder;

use super::Frame;
use super::palette::{self, MUTED, SOFT};
use super::scene::{Item, Style, simplified};
use crate::grid::winner;
use crate::{Grid, Ink, Point};

/// A region gets one wash of its colour for winning, and one more as its share passes each of
/// these parts of the way from an even split to the whole vote.
const SURENESS: [f64; 3] = [0.3, 0.58, 0.9];
const WASH: f64 = 0.085;

/// Past this many classes on a map, the shades cost more than they tell.
const MOST_SHADED: usize = 16;

pub fn tie_style() -> Style {
    Style::fill(MUTED, 0.6)
}

/// The regions of a map, and whether any is a tie.
pub fn map(grid: &Grid, shares: &[f64], frame: &Frame) -> (Vec<Item>, bool) {
    let nodes = grid.split(shares);
    let winners: Vec<Option<usize>> = nodes.iter().map(|shares| winner(shares)).collect();
    let present: BTreeSet<Option<usize>> = winners.iter().copied().collect();
    let ties = present.contains(&None);
    let sureness = |(shares, winner): (&&[f64], &Option<usize>)| {
        let even = 1.0 / shares.len().max(2) as f64;
        winner.map_or(1.0, |class| (shares[class] - even) / (1.0 - even))
    };
    let sureness: Vec<f64> = nodes.iter().zip(&winners).map(sureness).collect();
    let shaded = present.len() <= MOST_SHADED && sureness.iter().any(|&sure| sure < SURENESS[2]);
    let sign = |inside: bool| if inside { 1.0 } else { -1.0 };

    let (mut shades, mut regions) = (Vec::new(), Vec::new());
    for &owner in &present {
        let mut field: Vec<f64> = winners.iter().map(|&winner| sign(winner == owner)).collect();
        let Some(class) = owner else {
            regions.push(Item::Outlines(smooth_outlines(grid, &field, frame), tie_style()));
            continue;
        };
        let colour = palette::of(Ink::Class(class));
        if shaded {
            for level in SURENESS {
                let sure: Vec<f64> = field
                    .iter()
                    .zip(&sureness)
                    .map(|(&won, &sure)| sign(won > 0.0 && sure >= level))
                    .collect();
                shades.push(Item::Outlines(
                    smooth_outlines(grid, &sure, frame),
                    Style::fill(colour, WASH),
                ));
            }
        }
        if shaded && !ties {
            // The lead over the runner-up passes through zero at the wall, and so places it between nodes.
            for (value, shares) in field.iter_mut().zip(&nodes) {
                let others = shares[..class].iter().chain(&shares[class + 1..]);
                *value *= (shares[class] - others.copied().fold(0.0, f64::max)).abs().max(1e-12);
            }
        }
        let style = Style::fill(colour, if shaded { WASH } else { 3.0 * WASH }).rim(SOFT, 0.8);
        regions.push(Item::Outlines(smooth_outlines(grid, &field, frame), style));
    }
    shades.extend(regions);
    (shades, ties)
}

/// Level curves, with the ground deeper in colour the lower it lies.
pub fn contours(grid: &Grid, heights: &[f64], frame: &Frame) -> Vec<Item> {
    if grid.split(heights).len() != heights.len() || heights.is_empty() {
        return Vec::new();
    }
    let style = Style::fill(palette::of(Ink::Class(5)), 0.06).rim(MUTED, 0.6);
    let below = |level: f64| {
        let depths: Vec<f64> =
            heights.iter().map(|height| (level - height).max(-1e300).min(1e300)).collect();
        Item::Outlines(outlines(grid, &depths, frame), style)
    };
    Grid::levels(heights, 14).into_iter().map(below).collect()
}

/// The outlines of where a field is positive, without the grid's staircase. Blurring moves an edge
/// only within its cell: every node keeps its sign, so the smallest island survives.
fn smooth_outlines(grid: &Grid, field: &[f64], frame: &Frame) -> Vec<Vec<Point>> {
    let mut soft = field.to_vec();
    for _ in 0..2 {
        soft = blurred_and_turned(&blurred_and_turned(&soft, grid.columns), grid.rows);
    }
    for (soft, &sharp) in soft.iter_mut().zip(field) {
        let mixed = 0.85 * *soft + 0.15 * sharp;
        *soft = if mixed / sharp > 0.08 { mixed } else { 0.08 * sharp };
    }
    outlines(grid, &soft, frame)
}

/// Blurs each row with weights 1, 2, 1 and writes it as a column, so two calls blur both ways.
fn blurred_and_turned(values: &[f64], columns: usize) -> Vec<f64> {
    let rows = values.len() / columns;
    let mut turned = vec![0.0; values.len()];
    for (r, row) in values.chunks_exact(columns).enumerate() {
        turned[r] = row[0];
        turned[(columns - 1) * rows + r] = row[columns - 1];
        for c in 1..columns - 1 {
            turned[c * rows + r] = 0.25 * (row[c - 1] + row[c + 1]) + 0.5 * row[c];
        }
    }
    turned
}

/// Marching squares. An outline that meets the grid's edge closes half a cell beyond it, out of sight.
fn outlines(grid: &Grid, field: &[f64], frame: &Frame) -> Vec<Vec<Point>> {
    let traced =
        ContourBuilder::new(grid.columns, grid.rows, true).lines(field, &[0.0]).unwrap_or_default();
    let along = |[low, high]: [f64; 2], at: f64, nodes: usize| {
        low + (high - low) * (at - 0.5) / (nodes - 1) as f64
    };
    let place = |x, y| frame.place([along(grid.x, x, grid.columns), along(grid.y, y, grid.rows)]);
    let rings = traced.iter().flat_map(|level| level.geometry().iter());
    let rings = rings.map(|ring| {
        ring.coords()
            .map(|at| place(at.x, at.y))
            .filter(|p| !(p[0] + p[1]).is_nan())
            .collect::<Vec<_>>()
    });
    rings.map(|ring| simplified(&ring, 0.25)).collect()
}
