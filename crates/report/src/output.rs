//! Where results go: standard output, and files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use crate::Report;

/// Why a result could not be written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The output would have replaced something that was read.
    #[error("{} is also an input, and would be lost: choose another name for the output", .0.display())]
    OverInput(PathBuf),
    /// The name given to `--plot` has no known ending.
    #[error("cannot tell what to write to {}: end its name in .svg, .png or .html", .0.display())]
    Format(PathBuf),
    /// A picture was asked of a report that has none.
    #[error("this report has no figure to write to {}: end the name in .html to save its text", .0.display())]
    NoFigure(PathBuf),
    /// The system refused.
    #[error("cannot write {}: {cause}", .path.display())]
    Write {
        /// The file that was asked for.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

/// Prints a report as text, or as one JSON object.
pub fn show(report: &Report, json: bool) -> Result<(), Error> {
    print(&if json { format!("{}\n", report.to_json()) } else { report.to_text() })
}

/// Prints text as it is. A reader that has gone, as `head` does, is no error.
pub fn print(text: &str) -> Result<(), Error> {
    let mut out = io::stdout().lock();
    printed(out.write_all(text.as_bytes()).and_then(|()| out.flush()))
}

/// The outcome of streaming to standard output, with a closed pipe counted as success.
pub fn printed(outcome: io::Result<()>) -> Result<(), Error> {
    match outcome {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Write { path: "standard output".into(), cause })
        }
        _ => Ok(()),
    }
}

/// What `--plot` writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Every figure in one SVG.
    Svg,
    /// Every figure in one PNG.
    Png,
    /// The whole report as one page.
    Html,
}

/// The format that a file's name asks for. Call it before long work, to refuse a bad name early.
pub fn check_plot(path: &Path) -> Result<Format, Error> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => Ok(Format::Svg),
        Some("png") => Ok(Format::Png),
        Some("html" | "htm") => Ok(Format::Html),
        _ => Err(Error::Format(path.into())),
    }
}

/// Writes the report's figures as .svg or .png, or all of it as .html.
pub fn plot(report: &Report, path: &Path, inputs: &[&Path]) -> Result<(), Error> {
    let bytes = match check_plot(path)? {
        Format::Html => report.to_html().into_bytes(),
        _ if report.figures().next().is_none() => return Err(Error::NoFigure(path.into())),
        Format::Svg => report.to_svg().into_bytes(),
        Format::Png => report.to_png(),
    };
    write(path, inputs, &bytes)
}

/// Writes a file whole or not at all, and never over one of `inputs`.
pub fn write(path: &Path, inputs: &[&Path], bytes: &[u8]) -> Result<(), Error> {
    let mut file = WholeFile::create(path, inputs)?;
    file.write_all(bytes).map_err(|cause| file.error(cause))?;
    file.finish()
}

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
