//! Files that are written whole or not at all, and never over an input.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use crate::output::Error;

/// A file that takes its name only at [`WholeFile::finish`]. Until then, and if it is dropped,
/// whatever had that name stays as it was.
#[derive(Debug)]
pub struct WholeFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// The draft and the name it will take. A device or a pipe is written directly and has none.
    rename: Option<(TempPath, PathBuf)>,
}

impl WholeFile {
    /// Starts a file, unless `path` is one of `inputs` under any name. The input `-` is whatever
    /// standard input was redirected from.
    pub fn create(path: &Path, inputs: &[&Path]) -> Result<Self, Error> {
        // Only plain files are compared, since that opens them, which would block on a pipe.
        let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
        let read = |input: &&Path| {
            if *input == Path::new("-") { Handle::stdin().ok() } else { handle(input) }
        };
        if handle(path)
            .is_some_and(|output| inputs.iter().filter_map(read).any(|input| input == output))
        {
            return Err(Error::OverInput(path.into()));
        }
        Self::open(path).map_err(|cause| Error::Write { path: path.into(), cause })
    }

    fn open(path: &Path) -> io::Result<Self> {
        let earlier = fs::metadata(path).ok();
        if let Some(earlier) = &earlier {
            // Opening it also finds a file that is protected, which a rename would replace regardless.
            let file = File::options().write(true).open(path)?;
            if !earlier.is_file() {
                return Ok(Self { path: path.into(), writer: BufWriter::new(file), rename: None });
            }
        }
        // A link keeps pointing at the file, and the draft lies on the same disk as the file.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        let drafts = tempfile::Builder::new()
            .prefix(".draft-")
            .make_in(folder, |draft| File::create_new(draft));
        let (file, draft) = drafts?.into_parts();
        if let Some(earlier) = earlier {
            file.set_permissions(earlier.permissions())?;
        }
        Ok(Self {
            path: path.into(),
            writer: BufWriter::with_capacity(1 << 16, file),
            rename: Some((draft, target)),
        })
    }

    /// Where the unfinished file lies, for a program that clears it away when it is interrupted.
    pub fn draft(&self) -> Option<&Path> {
        self.rename.as_ref().map(|(draft, _)| &**draft)
    }

    /// Names this file in an error that writing to it gave.
    pub fn error(&self, cause: io::Error) -> Error {
        Error::Write { path: self.path.clone(), cause }
    }

    /// Puts the finished file in place.
    pub fn finish(mut self) -> Result<(), Error> {
        let outcome = self.writer.flush().and_then(|()| match self.rename.take() {
            Some((draft, target)) => {
                self.writer.get_ref().sync_data().and_then(|()| Ok(draft.persist(target)?))
            }
            None => Ok(()),
        });
        outcome.map_err(|cause| self.error(cause))
    }
}

impl Write for WholeFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}
