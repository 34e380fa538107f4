//! What an encoder returns.

/// One vector for each input, in the inputs' order.
///
/// Each has length 1, so Euclidean and cosine distance put neighbours in the same order.
#[derive(Debug, Clone, PartialEq)]
pub struct Vectors {
    /// The numbers, row after row.
    pub values: Vec<f32>,
    /// How many numbers make a row.
    pub width: usize,
}

impl Vectors {
    pub(crate) fn with_room(rows: usize, width: usize) -> Self {
        Self { values: Vec::with_capacity(rows * width), width }
    }

    /// Adds a row, scaled to length 1.
    pub(crate) fn push(&mut self, row: &[f32]) {
        let length = row.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-12);
        self.values.extend(row.iter().map(|value| value / length));
    }

    /// The number of vectors.
    pub fn rows(&self) -> usize {
        self.values.len() / self.width
    }

    /// One vector. Panics past the last, as a slice does.
    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.width..][..self.width]
    }
}
