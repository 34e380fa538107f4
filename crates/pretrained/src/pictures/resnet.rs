//! ResNet-50 without its last layer: a picture in, 2,048 features out.
//!
//! A tensor here is height by width by channels. A convolution is then a dense layer, applied to
//! the patch around each pixel.

use crate::{
    Result,
    kernels::{Activation, Dense, mean_row, with_values},
    weights::Weights,
};
use candle_core::Tensor;

pub struct ResNet {
    stem: Convolution,
    blocks: Vec<Block>,
}

/// Narrows the channels, looks at the neighbouring pixels, widens again, and adds its input.
struct Block {
    narrow: Convolution,
    look: Convolution,
    widen: Convolution,
    /// Brings the input to the output's shape, where they differ.
    shortcut: Option<Convolution>,
}

struct Convolution {
    dense: Dense,
    size: usize,
    stride: usize,
}

impl ResNet {
    pub const FEATURES: usize = 2048;

    /// How strongly each feature shows, averaged over the picture.
    pub fn features(&self, picture: &Tensor) -> Result<Vec<f32>> {
        let mut x = max_pool(&self.stem.forward(picture, None)?)?;
        for block in &self.blocks {
            let inner = block.look.forward(&block.narrow.forward(&x, None)?, None)?;
            if let Some(shortcut) = &block.shortcut {
                x = shortcut.forward(&x, None)?;
            }
            x = block.widen.forward(&inner, Some(&x))?;
        }
        mean_row(&x.flatten_to(1)?)
    }

    pub fn load(weights: &Weights) -> Result<Self> {
        use Activation::{None, Relu};
        let stem = Convolution::load(weights, ["conv1", "bn1"], [64, 3, 7, 7], 2, Relu)?;
        let (mut blocks, mut inputs) = (Vec::new(), 64);
        for (stage, depth) in [3, 4, 6, 3].into_iter().enumerate() {
            let (inner, outputs) = (64 << stage, 256 << stage);
            for index in 0..depth {
                let load = |names: [&str; 2], shape, stride, activation| {
                    let [conv, norm] =
                        names.map(|name| format!("layer{}.{index}.{name}", stage + 1));
                    Convolution::load(weights, [&conv, &norm], shape, stride, activation)
                };
                let stride = if stage > 0 && index == 0 { 2 } else { 1 };
                let shortcut = || {
                    load(["downsample.0", "downsample.1"], [outputs, inputs, 1, 1], stride, None)
                };
                blocks.push(Block {
                    narrow: load(["conv1", "bn1"], [inner, inputs, 1, 1], 1, Relu)?,
                    look: load(["conv2", "bn2"], [inner, inner, 3, 3], stride, Relu)?,
                    widen: load(["conv3", "bn3"], [outputs, inner, 1, 1], 1, Relu)?,
                    shortcut: (index == 0).then(shortcut).transpose()?,
                });
                inputs = outputs;
            }
        }
        Ok(Self { stem, blocks })
    }
}

impl Convolution {
    /// Once trained, batch normalisation is a fixed scale and shift, so it joins the weights.
    fn load(
        weights: &Weights,
        [conv, norm]: [&str; 2],
        shape: [usize; 4],
        stride: usize,
        activation: Activation,
    ) -> Result<Self> {
        let part = |part| weights.get(&format!("{norm}.{part}"), &shape[..1]);
        let scale = (part("weight")? / (part("running_var")? + 1e-5)?.sqrt()?)?;
        let bias = (part("bias")? - (part("running_mean")? * &scale)?)?;
        let weight = weights.get(&format!("{conv}.weight"), &shape)?;
        let weight = weight.permute((0, 2, 3, 1))?.flatten_from(1)?;
        let weight = weight.broadcast_mul(&scale.unsqueeze(1)?)?;
        Ok(Self { dense: Dense::new(&weight, &bias, activation)?, size: shape[2], stride })
    }

    fn forward(&self, x: &Tensor, skip: Option<&Tensor>) -> Result<Tensor> {
        match (self.size, self.stride) {
            (1, 1) => self.dense.forward(x, skip),
            (size, stride) => self.dense.forward(&patches(x, size, stride)?, skip),
        }
    }
}

/// The square around every `stride`-th pixel, as that pixel's channels. Outside is zero.
fn patches(x: &Tensor, size: usize, stride: usize) -> Result<Tensor> {
    let (height, width, channels) = x.dims3()?;
    let shape = (height.div_ceil(stride), width.div_ceil(stride), size * size * channels);
    let mut out = Vec::with_capacity(shape.0 * shape.1 * shape.2);
    let reach = size / 2;
    with_values(x, |x| {
        for row in (0..height).step_by(stride) {
            for column in (0..width).step_by(stride) {
                let (left, right) = (column.saturating_sub(reach), width.min(column + reach + 1));
                for line in row..row + size {
                    let start = out.len();
                    if let Some(line) = line.checked_sub(reach).filter(|&line| line < height) {
                        out.resize(start + (left + reach - column) * channels, 0.0);
                        let pixels = &x[line * width * channels..];
                        out.extend_from_slice(&pixels[left * channels..right * channels]);
                    }
                    out.resize(start + size * channels, 0.0);
                }
            }
        }
    })?;
    Ok(Tensor::from_vec(out, shape, x.device())?)
}

/// Halves the picture, keeping the largest of each 3 by 3 patch. No value here is below zero.
fn max_pool(x: &Tensor) -> Result<Tensor> {
    let (channels, patches) = (x.dim(2)?, patches(x, 3, 2)?);
    let (height, width, _) = patches.dims3()?;
    let mut out = vec![0.0_f32; height * width * channels];
    with_values(&patches, |patches| {
        for (out, patch) in out.chunks_mut(channels).zip(patches.chunks(9 * channels)) {
            for pixel in patch.chunks(channels) {
                out.iter_mut().zip(pixel).for_each(|(most, &value)| *most = most.max(value));
            }
        }
    })?;
    Ok(Tensor::from_vec(out, (height, width, channels), x.device())?)
}
