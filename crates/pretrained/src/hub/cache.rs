//! One model's corner of the standard Hugging Face cache, which Python's libraries share.
//!
//! `blobs/HASH` holds a file, `snapshots/COMMIT/NAME` links to it, and `refs/main` names the
//! commit. Each appears whole or not at all, in that order, so an interruption breaks nothing.

use crate::{Error, Result};
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

pub struct Cache {
    folder: PathBuf,
    locks: PathBuf,
}

impl Cache {
    pub fn new(root: &Path, model: &str) -> Self {
        let name = format!("models--{}", model.replace('/', "--"));
        Self { folder: root.join(&name), locks: root.join(".locks").join(name) }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The cached commit, if it has all of these files.
    pub fn commit_with(&self, files: &[&str]) -> Option<String> {
        let commit = fs::read_to_string(self.folder.join("refs/main")).ok()?.trim().to_owned();
        files.iter().all(|file| self.snapshot(&commit).join(file).is_file()).then_some(commit)
    }

    pub fn snapshot(&self, commit: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit)
    }

    pub fn blob(&self, hash: &str) -> PathBuf {
        self.folder.join("blobs").join(hash)
    }

    /// Where a blob grows until it is whole.
    pub fn part(&self, hash: &str) -> PathBuf {
        self.blob(&format!("{hash}.incomplete"))
    }

    /// Waits until no other program is writing this blob, and keeps them out until dropped.
    pub fn lock(&self, hash: &str) -> Result<File> {
        let path = self.locks.join(format!("{hash}.lock"));
        make_room(&path)?;
        let file = File::create(&path).map_err(Error::file(&path))?;
        file.lock().map_err(Error::file(&path))?;
        Ok(file)
    }

    /// Gives a blob its name in a snapshot.
    pub fn link(&self, hash: &str, commit: &str, file: &str) -> Result<()> {
        let path = self.snapshot(commit).join(file);
        make_room(&path)?;
        // A link is left dangling when its blob is deleted. Usually there is nothing to remove.
        let _ = fs::remove_file(&path);
        #[cfg(unix)]
        let linked = {
            let up = "../".repeat(2 + file.matches('/').count());
            std::os::unix::fs::symlink(format!("{up}blobs/{hash}"), &path)
        };
        #[cfg(not(unix))]
        let linked = fs::hard_link(self.blob(hash), &path);
        linked.map_err(Error::file(&path))
    }

    pub fn set_commit(&self, commit: &str) -> Result<()> {
        let path = self.folder.join("refs/main");
        let draft = self.part(commit);
        let _lock = self.lock(commit)?;
        make_room(&draft)?;
        make_room(&path)?;
        fs::write(&draft, commit)
            .and_then(|()| fs::rename(draft, &path))
            .map_err(Error::file(&path))
    }
}

/// Makes the folders that lead to a file.
pub fn make_room(file: &Path) -> Result<()> {
    file.parent().map_or(Ok(()), |folder| fs::create_dir_all(folder).map_err(Error::file(folder)))
}
