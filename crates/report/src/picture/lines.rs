//! Tidying lines: fewer points, and no ripple from a grid.

use crate::Point;

/// A line without the points that the eye would not miss, by Douglas and Peucker's rule.
pub fn simplified(line: &[Point], tolerance: f64) -> Vec<Point> {
    let Some(&first) = line.first() else { return Vec::new() };
    let (mut kept, mut start) = (vec![first], 0);
    // The line is taken in pieces, since on a zigzag the rule is quadratic in their length.
    let mut ends: Vec<usize> = (1..line.len()).rev().step_by(256).collect();
    while let Some(&end) = ends.last() {
        match farthest(&line[start..=end], tolerance) {
            Some(i) => ends.push(start + i),
            None => {
                kept.push(line[end]);
                start = end;
                ends.pop();
            }
        }
    }
    kept
}

/// A closed ring traced on a grid of cells one unit wide, with its straight stretches made straight.
///
/// Each point moves to the middle of the longest stretch around it that keeps within a cell of one
/// line, so corners and small islands stay as they are. The rule has no direction, so two regions
/// agree on the edge between them. No stretch runs past a point that is `pinned`.
pub fn straightened(ring: &[Point], pinned: &[bool]) -> Vec<Point> {
    let count = ring.len().saturating_sub(1);
    let (thrice, pinned) = (ring[..count].repeat(3), pinned[..count].repeat(3));
    let middle = |at: usize| {
        let stretches = [2, 4, 7, 11, 16].into_iter().filter(|reach| 5 * reach < count);
        let stretches =
            stretches.filter(|reach| !pinned[at - reach + 1..at + reach].contains(&true));
        let stretches = stretches.map(|reach| &thrice[at - reach..=at + reach]);
        let straight = |stretch: &&[Point]| {
            farthest(stretch, (0.25 + 0.04 * stretch.len() as f64).min(0.9)).is_none()
        };
        let stretch = stretches.take_while(straight).last().unwrap_or(&thrice[at..=at]);
        [0, 1].map(|axis| stretch.iter().map(|p| p[axis]).sum::<f64>() / stretch.len() as f64)
    };
    let mut ring: Vec<Point> = (count..2 * count).map(middle).collect();
    ring.extend(ring.first().copied());
    ring
}

/// The point of a stretch that lies farthest from the stroke between its ends, if that is beyond `tolerance`.
fn farthest(stretch: &[Point], tolerance: f64) -> Option<usize> {
    let (a, b) = (stretch[0], stretch[stretch.len() - 1]);
    let (dx, dy) = (b[0] - a[0], b[1] - a[1]);
    let length = (dx * dx + dy * dy).max(1e-12);
    let (mut farthest, mut worst) = (None, tolerance * tolerance);
    for (i, p) in stretch.iter().enumerate().take(stretch.len() - 1).skip(1) {
        let t = (((p[0] - a[0]) * dx + (p[1] - a[1]) * dy) / length).clamp(0.0, 1.0);
        let (ex, ey) = (p[0] - a[0] - t * dx, p[1] - a[1] - t * dy);
        if ex * ex + ey * ey > worst {
            (farthest, worst) = (Some(i), ex * ex + ey * ey);
        }
    }
    farthest
}
