//! Where results go: standard output, and the file that `--plot` names.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::Report;
pub use crate::whole_file::WholeFile;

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
