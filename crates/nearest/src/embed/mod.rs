//! `nearest embed`: text or pictures to an array. Its flags exist in every build; its work needs
//! the feature `pretrained`.

#[cfg(feature = "pretrained")]
mod input;
#[cfg(feature = "pretrained")]
mod job;

#[cfg(feature = "pretrained")]
pub use job::run;

use crate::flags::Reading;
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
#[command(after_help = "\
Examples:
  nearest embed reviews.csv --text review -o reviews.npy
  nearest evaluate reviews.npy --labels reviews.csv --target mood
  nearest embed --say \"late delivery\" -o - | nearest search reviews.npy - -k 3 --show reviews.csv
  nearest embed photos -o photos.npy")]
#[cfg_attr(not(feature = "pretrained"), allow(dead_code))]
pub struct Embed {
    /// A table, a file of lines (- is standard input), a picture, or a folder of pictures
    #[cfg_attr(feature = "pretrained", arg(required_unless_present = "say"))]
    input: Option<PathBuf>,
    /// The table's column of text, by name or by number from 1 [default: the one with most text]
    #[arg(long, value_name = "C")]
    text: Option<String>,
    /// Embed this text; repeat the flag for more rows
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["input", "text"], allow_hyphen_values = true)]
    say: Vec<String>,
    /// The array to write, with OUT.rows.csv to say which row is which; - is standard output
    #[arg(short, long, value_name = "OUT.npy", required = cfg!(feature = "pretrained"))]
    output: Option<PathBuf>,
    /// A model on Hugging Face or on disk [default: MiniLM for text, ResNet-50 for pictures]
    #[arg(long, value_name = "NAME|FOLDER")]
    model: Option<String>,
    #[command(flatten, next_help_heading = "The table")]
    reading: Reading,
}

#[cfg(not(feature = "pretrained"))]
pub fn run(_: &Embed, _: &crate::command::Shared) -> anyhow::Result<()> {
    anyhow::bail!(
        "embed downloads a pretrained model, so it is built only when you ask. In the project's \
         folder, run: cargo install --locked --path crates/nearest --features pretrained"
    )
}
