//! BERT, the network inside MiniLM: token numbers in, a vector for each token out.

use crate::{
    Folder, Result,
    kernels::{Activation, Dense, HEAD_STEP, Norm, attend},
    weights::Weights,
};
use candle_core::{Device, Tensor};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Config {
    pub hidden_size: usize,
    pub max_position_embeddings: usize,
    hidden_act: String,
    intermediate_size: usize,
    layer_norm_eps: f32,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    position_embedding_type: Option<String>,
    type_vocab_size: usize,
    vocab_size: usize,
}

impl Config {
    pub fn read(folder: &Folder) -> Result<Self> {
        let config: Self = folder.config("bert")?;
        let require = |holds, only| folder.require(holds, "config.json", only);
        require(config.hidden_act == "gelu", "the gelu activation runs")?;
        let positions = config.position_embedding_type.as_deref();
        require(matches!(positions, None | Some("absolute")), "absolute positions run")?;
        let step = config.num_attention_heads.saturating_mul(HEAD_STEP);
        let fits = config.hidden_size > 0 && config.hidden_size.is_multiple_of(step);
        require(fits, "heads whose width is a multiple of 8 run")?;
        Ok(config)
    }
}

pub struct Bert {
    words: Tensor,
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
    heads: usize,
}

struct Layer {
    /// Queries, keys and values, side by side.
    qkv: Dense,
    merge: Dense,
    merge_norm: Norm,
    up: Dense,
    down: Dense,
    down_norm: Norm,
}

impl Bert {
    /// The last layer's vector for every token of these texts, end to end.
    pub fn forward(&self, texts: &[Vec<u32>]) -> Result<Tensor> {
        let lengths: Vec<usize> = texts.iter().map(Vec::len).collect();
        let mut x = self.norm.forward(&self.look_up(texts)?)?;
        for layer in &self.layers {
            // Each token gathers from the others, then is worked on alone. Both steps add to x.
            let gathered = attend(&layer.qkv.forward(&x, None)?, &lengths, self.heads)?;
            x = layer.merge_norm.forward(&layer.merge.forward(&gathered, Some(&x))?)?;
            let wide = layer.up.forward(&x, None)?;
            x = layer.down_norm.forward(&layer.down.forward(&wide, Some(&x))?)?;
        }
        Ok(x)
    }

    /// Each token starts as its word's vector plus its position's.
    fn look_up(&self, texts: &[Vec<u32>]) -> Result<Tensor> {
        let words = self.words.embedding(&Tensor::new(texts.concat(), &Device::Cpu)?)?;
        let mut sums: Vec<f32> = words.flatten_all()?.to_vec1()?;
        // candle's own sum would wake a second pool of threads, to compete with the batches.
        let width = words.dim(1)?;
        let positions = texts.iter().flat_map(|text| self.positions.chunks(width).take(text.len()));
        for (sum, position) in sums.chunks_mut(width).zip(positions) {
            sum.iter_mut().zip(position).for_each(|(sum, position)| *sum += position);
        }
        Ok(Tensor::from_vec(sums, words.shape(), &Device::Cpu)?)
    }

    pub fn load(config: &Config, weights: &Weights) -> Result<Self> {
        let (width, wide) = (config.hidden_size, config.intermediate_size);
        let norm = |name: &str| -> Result<Norm> {
            let part = |part| weights.get(&format!("{name}.LayerNorm.{part}"), &[width]);
            let (scale, shift) = (part("weight")?.to_vec1()?, part("bias")?.to_vec1()?);
            Ok(Norm { scale, shift, epsilon: config.layer_norm_eps })
        };
        let layer = |index: usize| -> Result<Layer> {
            let at = format!("encoder.layer.{index}");
            let dense = |names: &[&str], shape: [usize; 2], activation| {
                let stack = |part: &str, shape: &[usize]| -> Result<Tensor> {
                    let get = |name| weights.get(&format!("{at}.{name}.{part}"), shape);
                    Ok(Tensor::cat(&names.iter().map(get).collect::<Result<Vec<_>>>()?, 0)?)
                };
                Dense::new(&stack("weight", &shape)?, &stack("bias", &shape[..1])?, activation)
            };
            let qkv = ["attention.self.query", "attention.self.key", "attention.self.value"];
            Ok(Layer {
                qkv: dense(&qkv, [width, width], Activation::None)?,
                merge: dense(&["attention.output.dense"], [width, width], Activation::None)?,
                merge_norm: norm(&format!("{at}.attention.output"))?,
                up: dense(&["intermediate.dense"], [wide, width], Activation::Gelu)?,
                down: dense(&["output.dense"], [width, wide], Activation::None)?,
                down_norm: norm(&format!("{at}.output"))?,
            })
        };
        let table = |name: &str, rows: usize| {
            weights.get(&format!("embeddings.{name}_embeddings.weight"), &[rows, width])
        };
        // BERT can read a pair of texts. Every token here belongs to the first.
        let first = table("token_type", config.type_vocab_size)?.get(0)?;
        let positions = table("position", config.max_position_embeddings)?.broadcast_add(&first)?;
        Ok(Self {
            words: table("word", config.vocab_size)?,
            positions: positions.flatten_all()?.to_vec1()?,
            norm: norm("embeddings")?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            heads: config.num_attention_heads,
        })
    }
}
