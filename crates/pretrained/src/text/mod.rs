//! Text to vectors: split it into tokens, run BERT, and average the tokens' vectors.

mod bert;

use crate::{Error, Folder, Hub, Result, Vectors, kernels::mean_row, progress, weights::Weights};
use bert::{Bert, Config};
use rayon::prelude::*;
use serde_json::Value;
use tokenizers::{Tokenizer, TruncationParams};

/// The texts tokenized at a time, so that memory does not grow with their number.
const WINDOW: usize = 4096;
/// The tokens in a batch: enough to repay reading the weights, few enough to stay in cache.
const BATCH: usize = 384;
/// The bytes of a text that are looked at. Far fewer fill any model's window.
const LONGEST: usize = 1 << 16;

const FILES: [&str; 7] = [
    "config.json",
    "modules.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "tokenizer_config.json",
    "tokenizer.json",
    Weights::FILE,
];

/// A sentence-transformers model built on BERT, such as MiniLM.
pub struct TextEncoder {
    tokenizer: Tokenizer,
    bert: Bert,
    width: usize,
    most_tokens: usize,
    lower_case: bool,
}

/// The vectors of some texts.
#[derive(Debug, Clone, PartialEq)]
pub struct EmbeddedTexts {
    /// One for each text, an empty text included.
    pub vectors: Vectors,
    /// The texts, counted from 0, that ran past [`TextEncoder::most_tokens`] and lost their end.
    pub cut: Vec<usize>,
}

impl TextEncoder {
    /// MiniLM: about 90 MB, and 384 numbers for each text.
    pub const DEFAULT: &str = "sentence-transformers/all-MiniLM-L6-v2";

    /// Loads a model from a folder or by name, downloading it if need be.
    pub fn open(hub: &Hub, model: &str) -> Result<Self> {
        let folder = hub.fetch(model, &FILES)?;
        let config = Config::read(&folder)?;
        require_mean_pooling(&folder)?;
        let sentence: Value = folder.json("sentence_bert_config.json")?;
        let tokens: Value = folder.json("tokenizer_config.json")?;
        let stated = sentence["max_seq_length"].as_u64().or(tokens["model_max_length"].as_u64());
        let most_tokens =
            config.max_position_embeddings.min(stated.map_or(usize::MAX, |n| n as usize));
        folder.require(most_tokens > 2, "config.json", "a window of 3 tokens or more is of use")?;
        let (tokenizer, bert) = rayon::join(
            || folder.tokenizer(),
            || Bert::load(&config, &Weights::open(&folder.path(Weights::FILE))?),
        );
        let (mut tokenizer, bert) = (tokenizer?, bert?);
        let cut = TruncationParams { max_length: most_tokens, ..Default::default() };
        tokenizer.with_truncation(Some(cut)).map_err(Error::failed)?;
        let lower_case = sentence["do_lower_case"] == true;
        Ok(Self { tokenizer, bert, width: config.hidden_size, most_tokens, lower_case })
    }

    /// How much of a text the model reads. A token is a short word or a piece of a long one.
    pub fn most_tokens(&self) -> usize {
        self.most_tokens
    }

    /// A vector for each text, on all cores. It does not depend on the other texts.
    pub fn embed(&self, texts: &[impl AsRef<str>]) -> Result<EmbeddedTexts> {
        self.embed_all(&texts.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }

    fn embed_all(&self, texts: &[&str]) -> Result<EmbeddedTexts> {
        let bar = progress::counting("Embedding", texts.len());
        let mut vectors = Vectors::with_room(texts.len(), self.width);
        let mut cut = Vec::new();
        for window in texts.chunks(WINDOW) {
            let tokens = window.par_iter().map(|text| self.tokenize(text));
            let (tokens, long): (Vec<_>, Vec<bool>) = tokens.collect::<Result<_>>()?;
            cut.extend((vectors.rows()..).zip(long).filter(|&(_, long)| long).map(|(row, _)| row));
            let means = batches(&tokens)
                .into_par_iter()
                .with_max_len(1)
                .map(|batch| self.mean_vectors(batch).inspect(|_| bar.inc(batch.len() as u64)));
            for mean in means.collect::<Result<Vec<_>>>()?.iter().flatten() {
                vectors.push(mean);
            }
        }
        Ok(EmbeddedTexts { vectors, cut })
    }

    /// The text's tokens, and whether some were cut off.
    fn tokenize(&self, text: &str) -> Result<(Vec<u32>, bool)> {
        let text = text.trim();
        let start = &text[..text.floor_char_boundary(LONGEST)];
        let input = if self.lower_case { start.to_lowercase() } else { start.to_owned() };
        let tokens = self.tokenizer.encode_fast(input, true).map_err(Error::failed)?;
        if tokens.is_empty() {
            return Err(Error::failed("its tokenizer does not mark the start of a text"));
        }
        let cut = start.len() < text.len() || !tokens.get_overflowing().is_empty();
        Ok((tokens.get_ids().to_vec(), cut))
    }

    /// For each text, the mean of its tokens' vectors.
    fn mean_vectors(&self, texts: &[Vec<u32>]) -> Result<Vec<Vec<f32>>> {
        let tokens = self.bert.forward(texts)?;
        let mut first = 0;
        let mean = |text: &Vec<u32>| {
            first += text.len();
            mean_row(&tokens.narrow(0, first - text.len(), text.len())?)
        };
        texts.iter().map(mean).collect()
    }
}

/// Splits texts into runs of about [`BATCH`] tokens. Nothing is padded, so nothing needs sorting.
fn batches(texts: &[Vec<u32>]) -> Vec<&[Vec<u32>]> {
    let mut tokens = 0;
    let is_full = |text: &Vec<u32>| {
        tokens += text.len();
        let full = tokens >= BATCH;
        if full {
            tokens = 0;
        }
        full
    };
    texts.split_inclusive(is_full).collect()
}

/// Refuses a model that makes a text's vector in any other way than by averaging.
fn require_mean_pooling(folder: &Folder) -> Result<()> {
    let known = |module: &Value| {
        let kind = module["type"].as_str().and_then(|path| path.rsplit('.').next());
        matches!(kind, Some("Transformer" | "Pooling" | "Normalize"))
    };
    let modules: Vec<Value> = folder.json("modules.json")?;
    let only = "Transformer, Pooling and Normalize modules run";
    folder.require(modules.iter().all(known), "modules.json", only)?;
    // The mode is written either as a word or as one switch for each mode.
    let pooling: serde_json::Map<String, Value> = folder.json("1_Pooling/config.json")?;
    let modes =
        pooling.iter().filter_map(|(key, value)| match key.strip_prefix("pooling_mode")? {
            "" => value.as_str(),
            mode => (value == true).then_some(mode),
        });
    let mean = matches!(modes.collect::<Vec<_>>()[..], ["mean" | "_mean_tokens"]);
    folder.require(mean, "1_Pooling/config.json", "mean pooling runs")
}
