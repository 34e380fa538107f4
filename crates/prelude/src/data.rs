//! Seeded data sets, small enough to draw and hard in different ways.

use crate::error::{check_count, check_size, require};
use crate::{Labels, Points, Random, Result};
use libm::{cos, sin};
use std::f64::consts::{PI, TAU};

const MOST_ROWS: usize = 100_000_000;

/// The arrangement of the classes. Before any overlap, each lies within -1 to 1 on both axes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Shape {
    /// A round cloud for each class. Straight lines part them.
    #[default]
    Blobs,
    /// Interlocking half circles.
    Moons,
    /// Arms that wind round each other.
    Spirals,
    /// Nine small clouds, with neighbours of different classes.
    Islands,
    /// A chequerboard: with two classes, opposite quarters agree.
    Xor,
}

/// Labelled points in the plane. The classes are named A, B, C and so on, and take turns by row.
///
/// With one seed, changing a setting moves the same points rather than drawing others.
///
/// ```
/// use prelude::{DataSet, Shape};
///
/// let (points, labels) = DataSet { shape: Shape::Moons, ..DataSet::default() }.draw(1)?;
/// assert_eq!((points.rows(), labels.counts()), (200, vec![100, 100]));
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DataSet {
    /// The arrangement.
    pub shape: Shape,
    /// The number of classes, from 2 to 9.
    pub classes: usize,
    /// The number of points.
    pub size: usize,
    /// How far points stray: at 0 the classes are apart, and at 1 they are well mixed.
    pub overlap: f64,
    /// The share of labels that are changed to another class.
    pub label_noise: f64,
}

impl Default for DataSet {
    fn default() -> Self {
        Self { shape: Shape::Blobs, classes: 2, size: 200, overlap: 0.3, label_noise: 0.0 }
    }
}

impl DataSet {
    /// Draws the points and their labels.
    pub fn draw(&self, seed: u64) -> Result<(Points, Labels)> {
        let Self { classes, size, overlap, label_noise, .. } = *self;
        check_size("the number of points", size as f64, MOST_ROWS)?;
        check_count("the size", size)?;
        require((2..=9).contains(&classes), "the number of classes", classes, "from 2 to 9")?;
        require((0.0..=10.0).contains(&overlap), "the overlap", overlap, "from 0 to 10")?;
        require((0.0..=1.0).contains(&label_noise), "the label noise", label_noise, "from 0 to 1")?;

        let mut random = Random::new(seed);
        let (mut values, mut ids) = (Vec::new(), Vec::new());
        for row in 0..size {
            let class = row % classes;
            let draws = [random.uniform(), random.uniform(), random.uniform()];
            values.extend(self.place(class, draws).map(|at| at + self.stray() * random.normal()));
            let other = class + 1 + (random.uniform() * (classes - 1) as f64) as usize;
            ids.push(if random.uniform() < label_noise { other % classes } else { class });
        }
        let names = ('A'..).take(classes).map(String::from).collect();
        Ok((Points::new(values, 2)?, Labels::from_ids(names, ids)?))
    }

    /// The deviation of the Gaussian scatter that is added to each coordinate.
    pub fn stray(&self) -> f64 {
        let (least, growth) = match self.shape {
            Shape::Blobs => (0.12, 0.6),
            Shape::Moons => (0.03, 0.4),
            Shape::Spirals => (0.015, 0.15),
            Shape::Islands => (0.07, 0.25),
            Shape::Xor => (0.0, 0.4),
        };
        least + growth * self.overlap
    }

    /// A place for a point of `class`, from three uniform draws.
    fn place(&self, class: usize, [along, across, choice]: [f64; 3]) -> [f64; 2] {
        let (turn, count) = (class as f64 / self.classes as f64, self.classes as f64);
        let polar = |radius: f64, angle: f64| [radius * cos(angle), radius * sin(angle)];
        match self.shape {
            Shape::Blobs => polar(0.5, TAU * turn + 1.25 * PI),
            Shape::Moons => {
                let radius = 2.0 / (count + 1.0);
                let up = if class.is_multiple_of(2) { 1.0 } else { -1.0 };
                let [x, y] = polar(radius, PI * along);
                [x + radius * (class + 1) as f64 - 1.0, up * (y - radius / 4.0)]
            }
            Shape::Spirals => {
                // The root spreads points evenly along the arm, which is longer further out.
                let out = along.sqrt();
                polar(0.1 + 0.9 * out, TAU * (turn + 2.5 * out / count))
            }
            Shape::Islands => {
                // Three classes would make stripes of a plain count, so each row shifts by one.
                let shift = usize::from(self.classes == 3);
                let owns = |cell: &usize| (cell + shift * (cell / 3)) % self.classes == class;
                let own: Vec<usize> = (0..9).filter(owns).collect();
                let cell = own[(choice * own.len() as f64) as usize];
                [cell % 3, cell / 3].map(|step| 0.7 * (step as f64 - 1.0))
            }
            Shape::Xor => {
                let column = (choice * count) as usize;
                let row = (class + self.classes - column) % self.classes;
                [column as f64 + along, row as f64 + across].map(|at| 2.0 * at / count - 1.0)
            }
        }
    }
}

/// Points scattered about a smooth curve, with x spread from -1 to 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NoisyCurve {
    /// The number of points.
    pub size: usize,
    /// The deviation of the Gaussian noise on y.
    pub noise: f64,
}

impl Default for NoisyCurve {
    fn default() -> Self {
        Self { size: 16, noise: 0.25 }
    }
}

impl NoisyCurve {
    /// The curve without its noise: one wave of a sine.
    pub fn truth(x: f64) -> f64 {
        sin(PI * x)
    }

    /// Draws x, in rising order, and y.
    pub fn draw(&self, seed: u64) -> Result<(Points, Vec<f64>)> {
        check_size("the number of points", self.size as f64, MOST_ROWS)?;
        check_count("the size", self.size)?;
        require((0.0..=1e6).contains(&self.noise), "the noise", self.noise, "from 0 to 1e6")?;
        let mut random = Random::new(seed);
        // One x in each equal stretch, so that no sample leaves part of the curve unseen.
        let stretch = 2.0 / self.size as f64;
        let xs: Vec<f64> =
            (0..self.size).map(|row| stretch * (row as f64 + random.uniform()) - 1.0).collect();
        let ys = xs.iter().map(|&x| Self::truth(x) + self.noise * random.normal()).collect();
        Ok((Points::new(xs, 1)?, ys))
    }
}
