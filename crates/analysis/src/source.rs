//! Telling whether an input is a table or a saved model.

use crate::error::{Error, Result};
use crate::file::{HEAD, is_model, read};
use crate::fitted::Fitted;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use tables::{Options, Table};

/// A file that may be either a table or a model.
pub enum Source {
    /// A table.
    Table(Table),
    /// A saved model.
    Model(Box<Fitted>),
}

impl Source {
    /// Reads a file, or standard input if the path is `-`. Its contents tell which it is.
    pub fn open(path: &Path, options: &Options) -> Result<Self> {
        let piped = path == Path::new("-");
        let name = if piped { "standard input".into() } else { path.display().to_string() };
        let failed = |cause: io::Error| Error::Refused(format!("cannot read {name}: {cause}"));
        let file = (!piped).then(|| File::open(path).ok()).flatten();
        let size = file.as_ref().and_then(|file| file.metadata().ok());
        // The table reader has the words for a file that is missing, or is a folder.
        if !piped && size.as_ref().is_none_or(|size| size.is_dir()) {
            return Ok(Self::Table(Table::open(path, options)?));
        }
        let size = size.filter(|size| size.is_file()).map(|size| size.len());
        let mut input: Box<dyn Read + Send> =
            file.map_or(Box::new(io::stdin()), |file| Box::new(file));
        let mut head = Vec::new();
        input.by_ref().take(HEAD as u64).read_to_end(&mut head).map_err(failed)?;
        let (is_model, mut input) = (is_model(&head), io::Cursor::new(head).chain(input));
        Ok(match (is_model, size) {
            (true, Some(size)) => Self::Model(Box::new(read(&name, input, size)?)),
            (false, Some(_)) => Self::Table(Table::open(path, options)?),
            (false, None) => Self::Table(Table::from_reader(&name, input, options)?),
            (true, None) => {
                let mut bytes = Vec::new();
                input
                    .by_ref()
                    .take(options.limits.bytes)
                    .read_to_end(&mut bytes)
                    .map_err(failed)?;
                Self::Model(Box::new(Fitted::from_bytes(&name, &bytes)?))
            }
        })
    }
}

/// Whether this is a plain file that holds a model. A pipe is left unread.
pub fn is_model_file(path: &Path) -> bool {
    let mut head = Vec::new();
    let mut read = || File::open(path)?.take(HEAD as u64).read_to_end(&mut head);
    path.is_file() && read().is_ok() && is_model(&head)
}
