//! A dense layer, `activation(x W + bias + skip)`, in one pass.

use super::{maths::gelu, run, with_values};
use crate::{Error, Result};
use candle_core::Tensor;
use pulp::{Simd, WithSimd};
use std::array;

/// What follows the product.
#[derive(Clone, Copy)]
pub enum Activation {
    None,
    Relu,
    Gelu,
}

/// The weights from one input to 16 outputs: a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([f32; LINE]);

const LINE: usize = 16;
/// The outputs in the widest tile. A layer has a whole number of these.
const WIDEST: usize = 64;
/// The rows in a tile. Its sums stay in registers from the first input to the last.
const ROWS: usize = 6;
/// The rows that stay in cache while all the weights pass by.
const BLOCK: usize = 32 * ROWS;

pub struct Dense {
    /// For each 16 outputs, a line for every input: the order in which a tile reads them.
    lines: Vec<Line>,
    bias: Vec<f32>,
    inputs: usize,
    activation: Activation,
}

impl Dense {
    /// `weight` has a row for each output, as PyTorch saves it.
    pub fn new(weight: &Tensor, bias: &Tensor, activation: Activation) -> Result<Self> {
        let (outputs, inputs) = weight.dims2()?;
        if inputs == 0 || outputs == 0 || !outputs.is_multiple_of(WIDEST) {
            let why = format!("a layer has {outputs} outputs, not a multiple of {WIDEST}");
            return Err(Error::Failed(why));
        }
        let mut lines = Vec::with_capacity(inputs * outputs / LINE);
        with_values(weight, |weight| {
            for rows in weight.chunks(LINE * inputs) {
                lines.extend((0..inputs).map(|i| Line(array::from_fn(|o| rows[o * inputs + i]))));
            }
        })?;
        Ok(Self { lines, bias: bias.reshape(outputs)?.to_vec1()?, inputs, activation })
    }

    /// Applies the layer to each row of `x`, adding `skip` before the activation.
    pub fn forward(&self, x: &Tensor, skip: Option<&Tensor>) -> Result<Tensor> {
        let rows = x.reshape(((), self.inputs))?;
        let mut shape = x.dims().to_vec();
        shape[x.rank() - 1] = self.bias.len();
        let product =
            |skip: Option<&[f32]>| with_values(&rows, |x| run(Product { layer: self, x, skip }));
        let out = match skip {
            Some(skip) => with_values(&skip.reshape(&shape[..])?, |skip| product(Some(skip)))??,
            None => product(None)?,
        };
        Ok(Tensor::from_vec(out, shape, x.device())?)
    }
}

struct Product<'a> {
    layer: &'a Dense,
    x: &'a [f32],
    skip: Option<&'a [f32]>,
}

impl WithSimd for Product<'_> {
    type Output = Vec<f32>;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> Vec<f32> {
        if S::REGISTER_COUNT >= 32 { self.tiles::<S, 4>(simd) } else { self.tiles::<S, 2>(simd) }
    }
}

impl Product<'_> {
    /// Covers the output with tiles of `ROWS` rows by `V` vectors.
    #[inline(always)]
    fn tiles<S: Simd, const V: usize>(self, simd: S) -> Vec<f32> {
        let Dense { bias, inputs, activation, .. } = self.layer;
        let (rows, bias) = (self.x.len() / inputs, S::as_simd_f32s(bias).0);
        let skip = self.skip.map(|skip| S::as_simd_f32s(skip).0);
        let mut out = vec![0.0; rows * self.layer.bias.len()];
        let vectors = S::as_mut_simd_f32s(&mut out).0;
        for block in (0..rows).step_by(BLOCK) {
            for left in (0..bias.len()).step_by(V) {
                for top in (block..rows.min(block + BLOCK)).step_by(ROWS) {
                    let tile = self.tile::<S, V>(simd, top, left);
                    for (row, sums) in (top..rows).zip(tile) {
                        for (column, sum) in (left..).zip(sums) {
                            let at = row * bias.len() + column;
                            let mut sum = simd.add_f32s(sum, bias[column]);
                            if let Some(skip) = skip {
                                sum = simd.add_f32s(sum, skip[at]);
                            }
                            vectors[at] = match activation {
                                Activation::None => sum,
                                Activation::Relu => simd.max_f32s(sum, simd.splat_f32s(0.0)),
                                Activation::Gelu => gelu(simd, sum),
                            };
                        }
                    }
                }
            }
        }
        out
    }

    /// The sums for the rows from `top` and the vectors of outputs from `left`.
    #[inline(always)]
    #[allow(clippy::needless_range_loop, reason = "counted loops unroll into registers")]
    fn tile<S: Simd, const V: usize>(
        &self,
        simd: S,
        top: usize,
        left: usize,
    ) -> [[S::f32s; V]; ROWS] {
        let Dense { lines, inputs, .. } = self.layer;
        let (inputs, per_line) = (*inputs, LINE / S::F32_LANES);
        // A tile that hangs over the end repeats the last row, and those sums are thrown away.
        let last = self.x.len() - inputs;
        let mut x = [&self.x[..inputs]; ROWS];
        for (row, x) in x.iter_mut().enumerate() {
            *x = &self.x[last.min((top + row) * inputs)..][..inputs];
        }
        let mut columns = [&lines[..inputs]; V];
        for (v, column) in columns.iter_mut().enumerate() {
            *column = &lines[(left + v) / per_line * inputs..][..inputs];
        }
        let mut sums = [[simd.splat_f32s(0.0); V]; ROWS];
        for input in 0..inputs {
            let mut weights = [simd.splat_f32s(0.0); V];
            for v in 0..V {
                weights[v] = S::as_simd_f32s(&columns[v][input].0).0[(left + v) % per_line];
            }
            for row in 0..ROWS {
                let value = simd.splat_f32s(x[row][input]);
                for v in 0..V {
                    sums[row][v] = simd.mul_add_e_f32s(value, weights[v], sums[row][v]);
                }
            }
        }
        sums
    }
}
