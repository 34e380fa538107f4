//! Phi, a language model: the tokens so far in, a score for every possible next token out.

use crate::{Folder, Result, weights::Weights};
use candle_core::{DType, Device, Module, Tensor};
use candle_nn::{LayerNorm, ops::softmax_last_dim, rotary_emb::rope};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Config {
    pub max_position_embeddings: usize,
    hidden_act: String,
    hidden_size: usize,
    intermediate_size: usize,
    layer_norm_eps: f64,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    #[serde(default)]
    qk_layernorm: bool,
    vocab_size: usize,
    /// The rotation of positions is described either here or in `rope_parameters` within.
    #[serde(flatten)]
    rest: Value,
}

pub struct Phi {
    words: Tensor,
    layers: Vec<Layer>,
    norm: LayerNorm,
    scores: Linear,
    heads: usize,
    /// How far each pair of a head's numbers turns from one token to the next.
    turns: Tensor,
}

struct Layer {
    norm: LayerNorm,
    query: Linear,
    key: Linear,
    value: Linear,
    merge: Linear,
    up: Linear,
    down: Linear,
}

/// The weights stay in half precision, as published: in single they would fill 5.7 GB.
struct Linear {
    weight: Tensor,
    bias: Tensor,
}

impl Linear {
    fn forward(&self, x: &Tensor) -> candle_core::Result<Tensor> {
        let product = x.to_dtype(DType::F16)?.matmul(&self.weight.t()?)?;
        product.to_dtype(DType::F32)?.broadcast_add(&self.bias)
    }
}

/// Each layer's keys and values for the tokens read so far, so that none is read twice.
#[derive(Default)]
pub struct Memory {
    tokens: usize,
    layers: Vec<(Tensor, Tensor)>,
}

impl Phi {
    /// Reads more tokens, and scores the candidates for the next.
    pub fn forward(&self, tokens: &[u32], memory: &mut Memory) -> Result<Tensor> {
        let (past, new) = (memory.tokens, tokens.len());
        let places = Tensor::arange(past as f32, (past + new) as f32, &Device::Cpu)?;
        let angles = places.unsqueeze(1)?.broadcast_mul(&self.turns)?;
        let (cos, sin) = (angles.cos()?, angles.sin()?);
        // A token may not look at those after it.
        let hide =
            |i| (0..past + new).map(move |j| if j > past + i { f32::NEG_INFINITY } else { 0.0 });
        let mask = Tensor::from_iter((0..new).flat_map(hide), &Device::Cpu)?.reshape((new, ()))?;
        let split = |x: Tensor| x.reshape((1, new, self.heads, ()))?.transpose(1, 2)?.contiguous();
        // Position is told by turning the first part of each query and key.
        let turn = |x: Tensor| {
            let (x, turned) = (split(x)?, 2 * self.turns.elem_count());
            let first = rope(&x.narrow(3, 0, turned)?.contiguous()?, &cos, &sin)?;
            Tensor::cat(&[first, x.narrow(3, turned, x.dim(3)? - turned)?], 3)?.contiguous()
        };

        let mut x =
            self.words.embedding(&Tensor::new(tokens, &Device::Cpu)?)?.to_dtype(DType::F32)?;
        let mut remembered = std::mem::take(&mut memory.layers).into_iter();
        for layer in &self.layers {
            let input = layer.norm.forward(&x)?;
            let queries = turn(layer.query.forward(&input)?)?;
            let mut keys = turn(layer.key.forward(&input)?)?;
            let mut values = split(layer.value.forward(&input)?)?;
            if let Some((old_keys, old_values)) = remembered.next() {
                keys = Tensor::cat(&[old_keys, keys], 2)?;
                values = Tensor::cat(&[old_values, values], 2)?;
            }
            let scores = (queries.matmul(&keys.t()?)? / (queries.dim(3)? as f64).sqrt())?;
            let gathered = softmax_last_dim(&scores.broadcast_add(&mask)?)?.matmul(&values)?;
            let gathered = layer.merge.forward(&gathered.transpose(1, 2)?.reshape((new, ()))?)?;
            // Unlike BERT, Phi gathers and works on each token side by side.
            let alone = layer.down.forward(&layer.up.forward(&input)?.gelu()?)?;
            x = ((gathered + alone)? + x)?;
            memory.layers.push((keys, values));
        }
        memory.tokens += new;
        Ok(self.scores.forward(&self.norm.forward(&x.narrow(0, new - 1, 1)?)?)?.squeeze(0)?)
    }

    pub fn load(config: &Config, folder: &Folder) -> Result<Self> {
        let (width, wide) = (config.hidden_size, config.intermediate_size);
        let heads = config.num_attention_heads;
        let rotation = config.rest.get("rope_parameters").unwrap_or(&config.rest);
        let plain = config.hidden_act == "gelu_new"
            && !config.qk_layernorm
            && rotation["rope_scaling"].is_null()
            && rotation["rope_type"].as_str().is_none_or(|kind| kind == "default")
            && heads > 0;
        folder.require(plain, "config.json", "models laid out like phi-1_5 run")?;
        let share = rotation["partial_rotary_factor"].as_f64().unwrap_or(0.5).clamp(0.0, 1.0);
        let base = rotation["rope_theta"].as_f64().unwrap_or(10_000.0);

        let weights = Weights::open(&folder.path(Weights::FILE))?;
        let half = |name: &str, shape: [usize; 2]| -> Result<Tensor> {
            Ok(weights.stored(&format!("{name}.weight"), &shape)?.to_dtype(DType::F16)?)
        };
        let linear = |name: &str, shape: [usize; 2]| -> Result<Linear> {
            let bias = weights.get(&format!("{name}.bias"), &shape[..1])?;
            Ok(Linear { weight: half(name, shape)?, bias })
        };
        let norm = |name: &str| -> Result<LayerNorm> {
            let part = |part| weights.get(&format!("{name}.{part}"), &[width]);
            Ok(LayerNorm::new(part("weight")?, part("bias")?, config.layer_norm_eps))
        };
        let layer = |index: usize| -> Result<Layer> {
            let at = |name: &str| format!("model.layers.{index}.{name}");
            Ok(Layer {
                norm: norm(&at("input_layernorm"))?,
                query: linear(&at("self_attn.q_proj"), [width, width])?,
                key: linear(&at("self_attn.k_proj"), [width, width])?,
                value: linear(&at("self_attn.v_proj"), [width, width])?,
                merge: linear(&at("self_attn.dense"), [width, width])?,
                up: linear(&at("mlp.fc1"), [wide, width])?,
                down: linear(&at("mlp.fc2"), [width, wide])?,
            })
        };
        let words = half("model.embed_tokens", [config.vocab_size, width])?;
        let pairs = ((width / heads) as f64 * share) as usize / 2;
        let turns = (0..pairs).map(|pair| base.powf(-(pair as f64) / pairs as f64) as f32);
        Ok(Self {
            words,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            norm: norm("model.final_layernorm")?,
            scores: linear("lm_head", [config.vocab_size, width])?,
            heads,
            turns: Tensor::from_iter(turns, &Device::Cpu)?.unsqueeze(0)?,
        })
    }
}
