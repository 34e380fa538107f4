//! Carrying on a text, one most likely token at a time.

mod phi;

use crate::{Error, Hub, Result, progress, weights::Weights};
use phi::{Config, Memory, Phi};
use tokenizers::Tokenizer;

/// A Phi language model.
pub struct Answerer {
    tokenizer: Tokenizer,
    phi: Phi,
    window: usize,
}

impl Answerer {
    /// Phi-1.5: 2.84 GB, on disk and in memory.
    pub const DEFAULT: &str = "microsoft/phi-1_5";

    /// Loads a model from a folder or by name, downloading it if need be.
    pub fn open(hub: &Hub, model: &str) -> Result<Self> {
        let folder = hub.fetch(model, &["config.json", "tokenizer.json", Weights::FILE])?;
        let config: Config = folder.config("phi")?;
        let (tokenizer, phi) = (folder.tokenizer()?, Phi::load(&config, &folder)?);
        Ok(Self { tokenizer, phi, window: config.max_position_embeddings })
    }

    /// What the model writes after `prompt`, up to the end of a line or `most` tokens.
    ///
    /// It always takes the most likely token, so nothing is drawn at random.
    pub fn finish_line(&self, prompt: &str, most: usize) -> Result<String> {
        let encoded = self.tokenizer.encode_fast(prompt, true).map_err(Error::failed)?;
        let mut unread = encoded.get_ids().to_vec();
        let tokens = unread.len().saturating_add(most);
        if tokens > self.window {
            return Err(Error::LongPrompt { tokens, most: self.window });
        }
        if unread.is_empty() {
            return Err(Error::failed("the prompt is empty"));
        }
        let end = self.tokenizer.token_to_id("<|endoftext|>");
        let bar = progress::counting("Writing", most);
        let (mut memory, mut written, mut text) = (Memory::default(), Vec::new(), String::new());
        while written.len() < most && !text.trim_start().contains('\n') {
            let next = self.phi.forward(&unread, &mut memory)?.argmax(0)?.to_scalar()?;
            if Some(next) == end {
                break;
            }
            written.push(next);
            unread = vec![next];
            // A token can be part of a character, so the whole answer is decoded each time.
            text = self.tokenizer.decode(&written, true).map_err(Error::failed)?;
            bar.inc(1);
        }
        Ok(text.trim_start().lines().next().unwrap_or_default().trim_end().into())
    }
}
