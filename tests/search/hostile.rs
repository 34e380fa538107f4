//! Seeded data of the kinds that break fast searches.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use search::{Metric, Points};

pub const METRICS: [Metric; 4] =
    [Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev, Metric::Cosine];

/// A way to make trouble.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    Singles,
    Bytes,
    /// Differences far smaller than the values.
    Offset,
    Outlier,
    WildColumns,
    /// Squares underflow.
    Tiny,
    Subnormal,
    Huge,
    /// Rows of every size from 1e-300 to 1e140.
    AllScales,
    Lattice,
    /// A lattice whose ties survive only to within rounding.
    Tenths,
    OneHot,
    Heaps,
    /// Multiples of a few rows.
    Parallel,
    Islands,
    /// Near a flat of twelve dimensions, which a projection finds.
    Flat,
    FlatLattice,
}

impl Kind {
    pub const ALL: [Self; 18] = [
        Self::Plain,
        Self::Singles,
        Self::Bytes,
        Self::Offset,
        Self::Outlier,
        Self::WildColumns,
        Self::Tiny,
        Self::Subnormal,
        Self::Huge,
        Self::AllScales,
        Self::Lattice,
        Self::Tenths,
        Self::OneHot,
        Self::Heaps,
        Self::Parallel,
        Self::Islands,
        Self::Flat,
        Self::FlatLattice,
    ];

    /// Rows of this kind, none of them all zeros.
    pub fn points(self, rows: usize, width: usize, seed: u64) -> Points {
        let mut random = Pcg64::seed_from_u64(seed);
        let mut values = Vec::new();
        for row in 0..rows {
            let shared = [(); 12].map(|()| random.random::<f64>());
            let start = values.len();
            for column in 0..width {
                let lone = row == rows / 2;
                values.push(self.value(random.random(), shared, column, width, lone));
            }
            if values[start..].iter().all(|&value| value == 0.0) {
                values[start] = 1.0;
            }
        }
        match self {
            Self::Singles => {
                Points::new(values.iter().map(|&v| v as f32).collect::<Vec<_>>(), width)
            }
            Self::Bytes => Points::new(values.iter().map(|&v| v as u8).collect::<Vec<_>>(), width),
            _ => Points::new(values, width),
        }
        .unwrap()
    }

    /// One value, from its own draw and its row's twelve, all from 0 to 1.
    fn value(self, own: f64, shared: [f64; 12], column: usize, width: usize, lone: bool) -> f64 {
        let whole = |draw: f64, count: usize| (draw * count as f64).floor();
        let wave = |speed: f64| (speed * (column + 1) as f64).sin();
        let [a, b, ..] = shared;
        let centred = own - 0.5;
        match self {
            Self::Plain | Self::Singles => centred,
            Self::Bytes => whole(own, 256),
            Self::Offset => 1e13 + own,
            Self::Outlier => centred * if lone { 1e30 } else { 1.0 },
            Self::WildColumns => centred * 10_f64.powi((column * 7 % 25) as i32 - 12),
            Self::Tiny => centred * 1e-200,
            Self::Subnormal => whole(own, 40) * 5e-324,
            Self::Huge => centred * 2e150,
            Self::AllScales => centred * 10_f64.powf(440.0 * a - 300.0),
            Self::Lattice => whole(own, 3),
            Self::Tenths => 0.7 + 0.1 * whole(own, 4),
            Self::OneHot => {
                f64::from([a, b].iter().any(|&draw| whole(draw, width) == column as f64))
            }
            Self::Heaps => wave(1.0 + whole(a, 3)),
            Self::Parallel => wave(1.0 + whole(a, 5)) * (0.1 + b),
            Self::Islands => 1e3 * wave(1.0 + whole(a, 6)) + centred * 10_f64.powf(-whole(a, 6)),
            Self::Flat => {
                (1..).zip(shared).map(|(at, draw)| draw * wave(f64::from(at))).sum::<f64>()
                    + 0.01 * own
            }
            Self::FlatLattice => whole(shared[column % 12], 3),
        }
    }
}
