//! The user's own data, as a value that is passed to a lesson. No setting can name a file.

use crate::Reading;
use std::{
    path::PathBuf,
    sync::atomic::{AtomicU64, Ordering},
};
use tables::Table;

/// What a lesson accepts through `--data`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Takes {
    /// It makes its own data.
    Nothing,
    /// A table, in any format that `tables` reads.
    Table,
    /// [`Files`] that the lesson opens itself.
    Path {
        /// Whether it has a second model, which finds passages for the first.
        encoder: bool,
    },
}

/// What a lesson with a pretrained model may open or download. Only the command line makes one of
/// these, and such a lesson does not run without it, so no URL can start a download.
#[derive(Debug)]
pub struct Files {
    /// The user's text or pictures.
    pub data: Option<PathBuf>,
    /// A name on the hub, or a folder, in place of the lesson's usual model.
    pub model: Option<String>,
    /// The same for a second model, which finds passages for the first.
    pub encoder: Option<String>,
}

/// A table, or files to open.
#[derive(Debug)]
pub struct Data {
    /// Tells the cache one table from another, though their names be the same.
    pub(crate) id: u64,
    name: String,
    pub(crate) reading: Reading,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Table(Box<Table>),
    Files(Files),
}

impl Data {
    /// A table, and what the user settled about how to read it.
    pub fn table(table: Table, reading: Reading) -> Self {
        Self { reading, ..Self::new(table.name().into(), Content::Table(Box::new(table))) }
    }

    pub(crate) fn files(files: Files) -> Self {
        let name = files.data.as_ref().map(|path| path.display().to_string());
        Self::new(name.unwrap_or_default(), Content::Files(files))
    }

    fn new(name: String, content: Content) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self {
            id: NEXT.fetch_add(1, Ordering::Relaxed),
            name,
            reading: Reading::default(),
            content,
        }
    }

    /// The name of the file or folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The table, if this is one.
    pub fn as_table(&self) -> Option<&Table> {
        match &self.content {
            Content::Table(table) => Some(table),
            Content::Files(_) => None,
        }
    }

    pub(crate) fn as_files(&self) -> Option<&Files> {
        match &self.content {
            Content::Files(files) => Some(files),
            Content::Table(_) => None,
        }
    }
}
