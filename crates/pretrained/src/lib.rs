//! Opt-in pretrained models: text and pictures to vectors, and answers from passages.
//!
//! Without the cargo feature `pretrained` this crate is empty and depends on nothing. With it,
//! three models run on candle, each loaded by name from Hugging Face or from a folder.
#![cfg_attr(
    feature = "pretrained",
    doc = r#"
```no_run
use pretrained::{Hub, TextEncoder};

let encoder = TextEncoder::open(&Hub::from_env(), TextEncoder::DEFAULT)?;
let vectors = encoder.embed(&["My laptop will not start", "The computer is dead"])?.vectors;
assert_eq!((vectors.rows(), vectors.width), (2, 384));
# Ok::<(), pretrained::Error>(())
```"#
)]
#![cfg(feature = "pretrained")]

mod answer;
mod error;
mod hub;
mod kernels;
mod pictures;
mod progress;
mod text;
mod vectors;
mod weights;

pub use answer::Answerer;
pub use error::{Error, Result};
pub use hub::{Folder, Hub};
pub use image::{Rgb, RgbImage};
pub use pictures::{Album, PictureEncoder, read_picture, thumbnail};
pub use text::{EmbeddedTexts, TextEncoder};
pub use vectors::Vectors;
