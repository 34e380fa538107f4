//! Pictures to vectors: resize, run ResNet, and keep what its last layer would have been shown.

mod files;
mod resize;
mod resnet;

pub use files::{Album, read_picture};
pub use resize::thumbnail;

use crate::{Error, Hub, Result, Vectors, progress, weights::Weights};
use candle_core::{Device, Tensor};
use image::RgbImage;
use rayon::prelude::*;
use resnet::ResNet;
use serde::Deserialize;

/// The pictures in hand at a time, so that a bad one is found soon and memory stays flat.
const WINDOW: usize = 256;

#[derive(Deserialize)]
struct Config {
    architecture: Option<String>,
    pretrained_cfg: Option<Preparation>,
}

/// How pictures were prepared when the model was tested.
#[derive(Deserialize)]
struct Preparation {
    input_size: [u32; 3],
    interpolation: String,
    /// The share of the shorter side that is kept.
    crop_pct: f64,
    mean: [f32; 3],
    std: [f32; 3],
}

/// A ResNet-50 saved by timm.
pub struct PictureEncoder {
    resnet: ResNet,
    preparation: Preparation,
}

impl PictureEncoder {
    /// ResNet-50: about 100 MB, and 2,048 numbers for each picture.
    pub const DEFAULT: &str = "timm/resnet50.a1_in1k";

    /// Loads a model from a folder or by name, downloading it if need be.
    pub fn open(hub: &Hub, model: &str) -> Result<Self> {
        let folder = hub.fetch(model, &["config.json", Weights::FILE])?;
        let config: Config = folder.json("config.json")?;
        let refuse = |only| Error::model(&folder.path("config.json"), only);
        let (Some("resnet50"), Some(preparation)) =
            (config.architecture.as_deref(), config.pretrained_cfg)
        else {
            return Err(refuse("only timm's resnet50 models run"));
        };
        let Preparation { input_size, interpolation, crop_pct, .. } = &preparation;
        let square = matches!(*input_size, [3, height @ 32..=1024, width] if height == width);
        if !(square && interpolation == "bicubic" && (0.5..=1.0).contains(crop_pct)) {
            return Err(refuse("only a square, bicubic, central crop of a colour picture runs"));
        }
        let resnet = ResNet::load(&Weights::open(&folder.path(Weights::FILE))?)?;
        Ok(Self { resnet, preparation })
    }

    /// A vector for each of `count` pictures, on all cores. `picture` reads or draws one when its
    /// turn comes; the first that it fails on is the error.
    pub fn embed(
        &self,
        count: usize,
        picture: &(dyn Fn(usize) -> Result<RgbImage> + Sync),
    ) -> Result<Vectors> {
        let bar = progress::counting("Embedding", count);
        let mut vectors = Vectors::with_room(count, ResNet::FEATURES);
        for first in (0..count).step_by(WINDOW) {
            let rows = (first..count.min(first + WINDOW)).into_par_iter().with_max_len(1);
            let features = rows.map(|row| self.features(&picture(row)?).inspect(|_| bar.inc(1)));
            for features in features.collect::<Vec<_>>() {
                vectors.push(&features?);
            }
        }
        Ok(vectors)
    }

    fn features(&self, picture: &RgbImage) -> Result<Vec<f32>> {
        let Preparation { input_size: [_, side, _], crop_pct, mean, std, .. } = self.preparation;
        let view = resize::central_square(picture, (f64::from(side) / crop_pct) as u32, side)?;
        let standard = |pixel: &image::Rgb<u8>| {
            [0, 1, 2].map(|colour| (f32::from(pixel[colour]) / 255.0 - mean[colour]) / std[colour])
        };
        let (values, side) = (view.pixels().flat_map(standard).collect(), view.width() as usize);
        self.resnet.features(&Tensor::from_vec(values, (side, side, 3), &Device::Cpu)?)
    }
}
