//! Finding a model's files: in a folder, in the standard Hugging Face cache, or on the hub.

mod cache;
mod download;

use crate::{Error, Result};
use cache::Cache;
use serde::de::DeserializeOwned;
use std::{
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};
use tokenizers::Tokenizer;

/// Where models come from and where they are kept.
#[derive(Debug, Clone)]
pub struct Hub {
    endpoint: String,
    cache: PathBuf,
    /// The variable that forbids connecting, if one does.
    offline: Option<&'static str>,
}

impl Hub {
    /// Follows `HF_HUB_CACHE`, `HF_HOME`, `XDG_CACHE_HOME` and `HF_ENDPOINT`, as Python does.
    /// With `HILBERT_NO_NETWORK=1` or `HF_HUB_OFFLINE=1` it never connects.
    pub fn from_env() -> Self {
        Self::from_variables(|name| env::var_os(name))
    }

    /// Like [`Hub::from_env`], with the variables looked up by a function.
    pub fn from_variables(look_up: impl Fn(&str) -> Option<OsString>) -> Self {
        let value = |name: &str| look_up(name).filter(|value| !value.is_empty());
        let home = env::home_dir().unwrap_or_default();
        let path = |name: &str| {
            let path = PathBuf::from(value(name)?);
            Some(path.strip_prefix("~").map_or(path.clone(), |rest| home.join(rest)))
        };
        let cache = path("HF_HUB_CACHE").unwrap_or_else(|| {
            let caches = path("XDG_CACHE_HOME").unwrap_or_else(|| home.join(".cache"));
            path("HF_HOME").unwrap_or_else(|| caches.join("huggingface")).join("hub")
        });
        // Whatever is not plainly "no" keeps the network off.
        let is_no = |value: OsString| {
            ["0", "false", "no", "off"].iter().any(|no| value.eq_ignore_ascii_case(no))
        };
        let offline = ["HILBERT_NO_NETWORK", "HF_HUB_OFFLINE"]
            .into_iter()
            .find(|switch| value(switch).is_some_and(|value| !is_no(value)));
        let endpoint = value("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        Self { endpoint: endpoint.to_string_lossy().trim_end_matches('/').into(), cache, offline }
    }

    /// A folder with these files of `model`, which is itself a folder or a name on the hub.
    ///
    /// A cached model is used as it is, with no connection. A download says its size first, on
    /// standard error.
    pub fn fetch(&self, model: &str, files: &[&str]) -> Result<Folder> {
        if Path::new(model).is_dir() {
            let folder = Folder(model.into());
            return match files.iter().find(|file| !folder.path(file).is_file()) {
                Some(file) => Err(Error::model(&folder.path(file), "there is no such file")),
                None => Ok(folder),
            };
        }
        if !is_name(model) {
            return Err(Error::NoSuchModel(model.into()));
        }
        let cache = Cache::new(&self.cache, model);
        let commit = match (cache.commit_with(files), self.offline) {
            (Some(commit), _) => commit,
            (None, None) => download::all(&self.endpoint, model, files, &cache)?,
            (None, Some(switch)) => {
                let (model, cache) = (model.into(), self.cache.clone());
                return Err(Error::Offline { model, cache, switch });
            }
        };
        Ok(Folder(cache.snapshot(&commit)))
    }
}

/// Whether this has the form `owner/model`. It goes into a URL and a folder's name.
fn is_name(model: &str) -> bool {
    let is_word = |word: &str| {
        word.starts_with(|c: char| c.is_ascii_alphanumeric())
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    model.split_once('/').is_some_and(|(owner, name)| is_word(owner) && is_word(name))
}

/// A folder that holds a model's files.
#[derive(Debug, Clone)]
pub struct Folder(PathBuf);

impl Folder {
    /// Where one of the files is.
    pub fn path(&self, file: &str) -> PathBuf {
        self.0.join(file)
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T> {
        let path = self.path(file);
        let bytes = fs::read(&path).map_err(Error::file(&path))?;
        serde_json::from_slice(&bytes).map_err(|why| Error::model(&path, why))
    }

    /// Reads `config.json`, which must describe a model of this kind.
    pub(crate) fn config<T: DeserializeOwned>(&self, kind: &str) -> Result<T> {
        let config: serde_json::Value = self.json("config.json")?;
        let found = config["model_type"].as_str().unwrap_or("another kind");
        self.require(found == kind, "config.json", &format!("{kind} models run, not {found}"))?;
        self.json("config.json")
    }

    /// Refuses a model that would run, but not as its makers meant.
    pub(crate) fn require(&self, holds: bool, file: &str, only: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(Error::model(&self.path(file), format!("only {only}"))) }
    }

    /// The model's tokenizer, which neither pads nor cuts.
    pub(crate) fn tokenizer(&self) -> Result<Tokenizer> {
        let mut tokenizer: Tokenizer = self.json("tokenizer.json")?;
        tokenizer.with_padding(None).with_truncation(None).map_err(Error::failed)?;
        Ok(tokenizer)
    }
}
