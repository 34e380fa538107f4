//! The user's own data, as a value that is passed to a lesson. No setting can name a file.

use std::{
    path::{Path, PathBuf},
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
    /// A file or folder that the lesson reads itself.
    Path,
}

/// A table, or the path of a file or folder.
#[derive(Debug)]
pub struct Data {
    /// Tells the cache one table from another, though their names be the same.
    pub(crate) id: u64,
    name: String,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Table(Box<Table>),
    Path(PathBuf),
}

impl Data {
    /// A table, and the name of the file that it came from.
    pub fn table(name: impl Into<String>, table: Table) -> Self {
        Self::new(name.into(), Content::Table(Box::new(table)))
    }

    /// A file or folder.
    pub fn path(path: PathBuf) -> Self {
        Self::new(path.display().to_string(), Content::Path(path))
    }

    fn new(name: String, content: Content) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT.fetch_add(1, Ordering::Relaxed), name, content }
    }

    /// The name of the file or folder.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The table, if this is one.
    pub fn as_table(&self) -> Option<&Table> {
        match &self.content {
            Content::Table(table) => Some(table),
            Content::Path(_) => None,
        }
    }

    /// The path, if this is one.
    pub fn as_path(&self) -> Option<&Path> {
        match &self.content {
            Content::Path(path) => Some(path),
            Content::Table(_) => None,
        }
    }
}
