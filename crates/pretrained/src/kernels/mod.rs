//! The layers in which the encoders spend their time, as operations on candle's tensors.
//!
//! candle's own versions pack the weights again for every product, and make a pass over memory
//! for each bias, activation and sum. These do neither. They use the processor's widest vectors,
//! chosen at run time, and one thread: the encoders give each core a batch of its own.

mod attention;
mod dense;
mod maths;
mod norm;
#[cfg(test)]
mod tests;

pub use attention::{HEAD_STEP, attend};
pub use dense::{Activation, Dense};
pub use norm::Norm;

use crate::{Error, Result};
use candle_core::{Storage, Tensor};
use pulp::{Arch, WithSimd};

/// Lends out the numbers of a single-precision tensor, row after row.
pub fn with_values<T>(tensor: &Tensor, job: impl FnOnce(&[f32]) -> T) -> Result<T> {
    let tensor = tensor.contiguous()?;
    let (storage, layout) = tensor.storage_and_layout();
    let Storage::Cpu(storage) = &*storage else {
        return Err(Error::failed("a tensor is not in main memory"));
    };
    Ok(job(&storage.as_slice()?[layout.start_offset()..][..tensor.elem_count()]))
}

/// The mean of a matrix's rows.
pub fn mean_row(matrix: &Tensor) -> Result<Vec<f32>> {
    let (rows, width) = matrix.dims2()?;
    let mut sums = vec![0.0; width];
    with_values(matrix, |values| {
        for row in values.chunks(width) {
            sums.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
        }
    })?;
    Ok(sums.into_iter().map(|sum| sum / rows as f32).collect())
}

fn run<Kernel: WithSimd>(kernel: Kernel) -> Kernel::Output {
    #[cfg(test)]
    if let Some(level) = tests::LEVEL.get() {
        return level.dispatch(kernel);
    }
    Arch::new().dispatch(kernel)
}
