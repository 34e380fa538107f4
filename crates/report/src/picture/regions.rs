//! Decision maps and level curves: from values on a grid to smooth outlines.

use std::collections::BTreeSet;

use contour::ContourBuilder;

use super::Frame;
use super::junctions::Junctions;
use super::lines::{simplified, straightened};
use super::palette::{self, MUTED, SOFT};
use super::scene::{Item, Style};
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
    if nodes.is_empty() {
        return (Vec::new(), false);
    }
    let owners = owners(grid, &nodes);
    let present: BTreeSet<Option<usize>> = owners.iter().copied().collect();
    let (ties, few) = (present.contains(&None), present.len() <= MOST_SHADED);
    // Shares that slope can be read between nodes. A count of votes only jumps, and is mostly level.
    let sloping = nodes.windows(2).filter(|pair| pair[0] != pair[1]).count() > nodes.len() * 3 / 4;

    // An edge lies where two owners are equally strong. Shares place it between nodes, but they
    // are level all over a tie, so there only the owning counts.
    let strength = |owner: Option<usize>| -> Vec<f64> {
        match owner.filter(|_| few && !ties) {
            Some(class) => nodes.iter().map(|shares| shares[class]).collect(),
            None => owners.iter().map(|&other| f64::from(other == owner)).collect(),
        }
    };
    let (mut sharp, mut soft) = (vec![[0.0; 2]; nodes.len()], vec![[0.0; 2]; nodes.len()]);
    for &owner in &present {
        let strength = strength(owner);
        keep_top_two(&mut soft, &blurred(grid, &strength));
        keep_top_two(&mut sharp, &strength);
    }
    let shades = if few { shades(grid, &nodes, &owners, sloping) } else { Vec::new() };

    // Each node has one lead, its owner's, so two regions put the edge between them in one place.
    let mut leads = vec![0.0; nodes.len()];
    for &owner in &present {
        for (i, own) in blurred(grid, &strength(owner)).into_iter().enumerate() {
            if owners[i] == owner {
                let rival = soft[i][usize::from(own >= soft[i][0])];
                leads[i] = on_its_side(own - rival, true, sharp[i][0] - sharp[i][1]);
            }
        }
    }
    let junctions = Junctions::find(grid, &owners, &leads);
    let outlines = |field: &[f64]| outlines(grid, field, sloping, &junctions, frame);

    let (mut washes, mut regions) = (Vec::new(), Vec::new());
    for &owner in &present {
        let signed = |(&lead, &other): (&f64, _)| if owner == other { lead } else { -lead };
        let lead: Vec<f64> = leads.iter().zip(&owners).map(signed).collect();
        let style = owner.map_or(tie_style(), |class| {
            let colour = palette::of(Ink::Class(class));
            for shade in &shades {
                let both: Vec<f64> =
                    lead.iter().zip(shade).map(|(lead, &sure)| lead.min(sure)).collect();
                washes.push(Item::Outlines(outlines(&both), Style::fill(colour, WASH)));
            }
            Style::fill(colour, if shades.is_empty() { 3.2 * WASH } else { 1.5 * WASH })
                .rim(SOFT, 0.8)
        });
        regions.push(Item::Outlines(outlines(&lead), style));
    }
    washes.extend(regions);
    (washes, ties)
}

/// The class that wins at each node, or none for a tie. Where ties nowhere fill a cell, they are
/// only a wall that runs through nodes, and are drawn as one.
fn owners(grid: &Grid, nodes: &[&[f64]]) -> Vec<Option<usize>> {
    let winners: Vec<Option<usize>> = nodes.iter().map(|shares| winner(shares)).collect();
    let tied = |node: usize| winners.get(node) == Some(&None);
    if (0..nodes.len())
        .any(|node| [0, 1, grid.columns, grid.columns + 1].iter().all(|step| tied(node + step)))
    {
        return winners;
    }
    let leader =
        |shares: &[f64]| (0..shares.len()).max_by(|&a, &b| shares[a].total_cmp(&shares[b]));
    winners.iter().zip(nodes).map(|(winner, shares)| winner.or_else(|| leader(shares))).collect()
}

/// For each level of sureness, a field that is positive where it is reached. A map that is sure
/// everywhere needs none.
fn shades(grid: &Grid, nodes: &[&[f64]], owners: &[Option<usize>], sloping: bool) -> Vec<Vec<f64>> {
    let sureness = |(shares, owner): (&&[f64], &Option<usize>)| {
        let even = 1.0 / shares.len().max(2) as f64;
        owner.map_or(1.0, |class| (shares[class] - even) / (1.0 - even))
    };
    let sureness: Vec<f64> = nodes.iter().zip(owners).map(sureness).collect();
    let shade = |level: f64| {
        let above =
            |&sure: &f64| if sloping { sure - level } else { f64::from(sure >= level) - 0.5 };
        let sharp: Vec<f64> = sureness.iter().map(above).collect();
        let soft = blurred(grid, &sharp).into_iter().zip(sharp);
        soft.map(|(soft, sharp)| on_its_side(soft, sharp >= 0.0, sharp.abs())).collect()
    };
    if sureness.iter().all(|&sure| sure >= SURENESS[2]) {
        Vec::new()
    } else {
        SURENESS.map(shade).into()
    }
}

fn keep_top_two(tops: &mut [[f64; 2]], values: &[f64]) {
    for (top, &value) in tops.iter_mut().zip(values) {
        *top = [top[0].max(value), top[1].max(top[0].min(value))];
    }
}

/// Level curves, with the ground deeper in colour the lower it lies.
pub fn contours(grid: &Grid, heights: &[f64], frame: &Frame) -> Vec<Item> {
    if grid.split(heights).len() != heights.len() || heights.is_empty() {
        return Vec::new();
    }
    let style = Style::fill(palette::of(Ink::Class(5)), 0.06).rim(MUTED, 0.6);
    let below = |level: f64| {
        let depths: Vec<f64> = heights
            .iter()
            .map(|height| if height.is_finite() { level - height } else { -1e300 })
            .collect();
        Item::Outlines(outlines(grid, &depths, true, &Junctions::default(), frame), style)
    };
    Grid::levels(heights, 14).into_iter().map(below).collect()
}

/// A field without the grid's staircase.
fn blurred(grid: &Grid, field: &[f64]) -> Vec<f64> {
    let once =
        |field: &[f64]| blurred_and_turned(&blurred_and_turned(field, grid.columns), grid.rows);
    once(&once(field)).iter().zip(field).map(|(soft, sharp)| 0.85 * soft + 0.15 * sharp).collect()
}

/// A blurred value, given back the sign that it had. Blurring then moves an edge only within its
/// cell, and the smallest island survives. `size` is how far from zero it was.
fn on_its_side(value: f64, inside: bool, size: f64) -> f64 {
    let least = (0.08 * size).max(1e-12);
    if inside { value.max(least) } else { value.min(-least) }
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
fn outlines(
    grid: &Grid,
    field: &[f64],
    sloping: bool,
    junctions: &Junctions,
    frame: &Frame,
) -> Vec<Vec<Point>> {
    let traced =
        ContourBuilder::new(grid.columns, grid.rows, true).lines(field, &[0.0]).unwrap_or_default();
    let along = |[low, high]: [f64; 2], at: f64, nodes: usize| {
        low + (high - low) * (at - 0.5) / (nodes - 1) as f64
    };
    let place =
        |[x, y]: Point| frame.place([along(grid.x, x, grid.columns), along(grid.y, y, grid.rows)]);
    let outline = |ring: Vec<Point>| {
        let (ring, pinned) = junctions.visited_by(&ring);
        let ring = if sloping { ring } else { straightened(&ring, &pinned) };
        let places: Vec<Point> =
            ring.into_iter().map(place).filter(|p| !(p[0] + p[1]).is_nan()).collect();
        simplified(&places, 0.25)
    };
    let rings = traced.iter().flat_map(|level| level.geometry().iter());
    rings.map(|ring| outline(ring.coords().map(|at| [at.x, at.y]).collect())).collect()
}
