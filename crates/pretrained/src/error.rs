//! What can go wrong, and what to do about it.

use std::{
    fmt::Display,
    io,
    path::{Path, PathBuf},
};

/// The result of anything in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a model could not be fetched, loaded or run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model is no folder, and cannot be a name on the hub.
    #[error("{0:?} is neither a folder nor a model's name, such as owner/model")]
    NoSuchModel(String),
    /// The model is not in the cache, and connecting is forbidden.
    #[error(
        "{model} is not in the cache at {cache}, and {switch} forbids a download. \
         Unset {switch} once to fetch it, or give a folder that holds the model"
    )]
    Offline {
        /// The model's name.
        model: String,
        /// Where it was looked for.
        cache: PathBuf,
        /// The environment variable that forbids connecting.
        switch: &'static str,
    },
    /// The hub has no such file, or will not give it to everyone.
    #[error(
        "{model} is not a folder, and the hub gives no {file} under that name (status {status}). \
         Check the spelling; for a private model, download it yourself and give its folder"
    )]
    NotOnHub {
        /// The model's name.
        model: String,
        /// The file that was asked for.
        file: String,
        /// The HTTP status of the answer.
        status: u16,
    },
    /// A download failed on the way.
    #[error("could not download {url}: {why}. Run the command again to carry on from there")]
    Download {
        /// What was being fetched.
        url: String,
        /// The cause.
        why: String,
    },
    /// One of the model's files is missing, damaged, or describes another kind of model.
    #[error("cannot use the model: {path}: {why}")]
    Model {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        why: String,
    },
    /// A picture cannot be read.
    #[error("cannot read the picture {path}: {why}. Convert it to PNG or JPEG, or move it away")]
    Picture {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        why: String,
    },
    /// A folder holds no pictures.
    #[error("{0} holds no pictures: PNG, JPEG, WebP, GIF, BMP and TIFF files are read")]
    NoPictures(PathBuf),
    /// A prompt and its answer would not fit in the language model's window.
    #[error("the prompt and its answer need {tokens} tokens; the model reads at most {most}")]
    LongPrompt {
        /// The length asked for.
        tokens: usize,
        /// The length of the window.
        most: usize,
    },
    /// The system refused to read or write a file.
    #[error("{path}: {why}")]
    File {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        why: io::Error,
    },
    /// The tokenizer, the resizer or the runtime gave up.
    #[error("the model failed: {0}")]
    Failed(String),
}

impl Error {
    pub(crate) fn model(path: &Path, why: impl Display) -> Self {
        Self::Model { path: path.into(), why: why.to_string() }
    }

    pub(crate) fn file(path: &Path) -> impl Fn(io::Error) -> Self {
        move |why| Self::File { path: path.into(), why }
    }

    pub(crate) fn failed(why: impl Display) -> Self {
        Self::Failed(why.to_string())
    }
}

impl From<candle_core::Error> for Error {
    fn from(why: candle_core::Error) -> Self {
        Self::failed(why)
    }
}
