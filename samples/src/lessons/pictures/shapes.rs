//! Simple pictures, drawn from a seed: one shape in one colour, on a ground of another.

use prelude::Random;
use pretrained::{Rgb, RgbImage};
use report::{Axis, Figure, Ink, Layer, Point};
use std::f64::consts::TAU;

/// Each shape's name, its number of corners, and how far they are in turn from its centre.
pub const SHAPES: [(&str, usize, &[f64]); 4] = [
    ("disc", 36, &[0.85]),
    ("square", 4, &[1.0]),
    ("star", 10, &[1.0, 0.42]),
    ("triangle", 3, &[1.0]),
];

/// The colours that figures give their first four classes.
const COLOURS: [(&str, [u8; 3]); 4] = [
    ("blue", [20, 99, 184]),
    ("orange", [238, 148, 17]),
    ("green", [0, 133, 99]),
    ("pink", [217, 133, 181]),
];
const SIDE: u32 = 160;

/// A picture, in a square that runs from 0 to 1.
pub struct Drawing {
    pub shape: &'static str,
    pub ground: usize,
    ink: usize,
    corners: Vec<Point>,
}

impl Drawing {
    /// `wander` runs from 0, where shapes are centred, upright and of one size, to 1.
    pub fn new(shape: usize, wander: f64, colours: bool, random: &mut Random) -> Self {
        let (shape, count, reaches) = SHAPES[shape];
        let size = 0.36 - wander * random.between(0.0, 0.16);
        let room = wander * (0.46 - size);
        let centre = [0.5; 2].map(|middle| middle + room * random.between(-1.0, 1.0));
        let turn = 0.25 + wander * random.uniform();
        let corner = |index: usize| {
            let (sin, cos) = libm::sincos(TAU * (turn + index as f64 / count as f64));
            let reach = size * reaches[index % reaches.len()];
            [centre[0] + reach * cos, centre[1] + reach * sin]
        };
        let corners = (0..count).map(corner).collect();
        let (ground, step) = (random.below(COLOURS.len()), 1 + random.below(COLOURS.len() - 1));
        let (ground, ink) =
            if colours { (ground, (ground + step) % COLOURS.len()) } else { (0, 1) };
        Self { shape, ground, ink, corners }
    }

    pub fn name(&self) -> String {
        format!("{} {} on {}", COLOURS[self.ink].0, self.shape, COLOURS[self.ground].0)
    }

    pub fn picture(&self) -> RgbImage {
        RgbImage::from_fn(SIDE, SIDE, |column, row| {
            let point = [column, SIDE - 1 - row].map(|at| (f64::from(at) + 0.5) / f64::from(SIDE));
            Rgb(COLOURS[if self.covers(point) { self.ink } else { self.ground }].1)
        })
    }

    /// A point is inside if a line from it to the right crosses the edge an odd number of times.
    fn covers(&self, [x, y]: Point) -> bool {
        let edges = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let crosses = |(a, b): &(&Point, &Point)| {
            (a[1] > y) != (b[1] > y) && x < a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0])
        };
        edges.filter(crosses).count() % 2 == 1
    }
}

/// Rows of pictures in outline, each row a query and then its neighbours. The last row is on top.
pub fn sheet(names: [&str; 2], rows: [Vec<&Drawing>; 2]) -> Figure {
    let places = (0..rows[0].len()).map(|at| if at == 0 { "query".into() } else { at.to_string() });
    let (x, y) = (Axis::named("nearest first", places), Axis::named("", names));
    let mut figure =
        Figure::new("neighbours", "One picture's neighbours in each space", x, y).equal();
    for (row, drawings) in rows.iter().enumerate() {
        for (column, Drawing { ground, ink, corners, .. }) in drawings.iter().enumerate() {
            let place =
                |[x, y]: Point| [column as f64 + 0.9 * (x - 0.5), row as f64 + 0.9 * (y - 0.5)];
            let frame = Layer::rectangles([[place([0.0; 2]), place([1.0; 2])]]);
            let outline = Layer::line(corners.iter().chain(&corners[..1]).copied().map(place));
            figure =
                figure.layer(frame.ink(Ink::Class(*ground))).layer(outline.ink(Ink::Class(*ink)));
        }
    }
    figure
}
