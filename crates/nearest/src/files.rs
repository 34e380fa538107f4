//! One run's files: what it reads, and the outputs that must never replace any of that.

use crate::bar::Bar;
use crate::command::Shared;
use analysis::{Printer, Sink};
use anyhow::{Result, bail};
use report::Report;
use report::output::{self, WholeFile};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// The forms that an output file can take.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Model,
    Csv,
    /// CSV, unless its name ends in .npy.
    CsvOrNpy,
    /// An array, unless its name ends in .csv.
    NpyOrCsv,
}

pub struct Files<'a> {
    shared: &'a Shared,
    bar: &'a Bar,
    inputs: Vec<&'a Path>,
    output: Option<&'a Path>,
    npy: bool,
}

impl<'a> Files<'a> {
    /// Refuses, before any work is done, outputs that could not or should not be written.
    pub fn new(
        shared: &'a Shared,
        bar: &'a Bar,
        inputs: &[Option<&'a PathBuf>],
        output: Option<(&'a PathBuf, Form)>,
    ) -> Result<Self> {
        let inputs = inputs.iter().flatten().map(|path| path.as_path());
        if inputs.clone().filter(|path| is_dash(path)).count() > 1 {
            bail!("standard input can be read only once. Give - for one input at most.");
        }
        let npy = output.map_or(Ok(false), |(path, form)| is_npy(path, form))?;
        let output = output.map(|(path, _)| path.as_path());
        let files = Self { shared, bar, inputs: inputs.collect(), output, npy };

        let plot = shared.plot.as_deref();
        plot.map(output::check_plot).transpose()?;
        if let Some((plot, output)) = plot.zip(output)
            && std::path::absolute(plot)? == std::path::absolute(output)?
        {
            bail!("-o and --plot both name {}. Give each its own file.", plot.display());
        }
        output.map(|path| shared.check_output(path)).transpose()?;
        // Opening a pipe and closing it again would end it for its reader.
        let is_file =
            |path: &&Path| !is_dash(path) && (path.is_file() || path.is_dir() || !path.exists());
        for path in plot.into_iter().chain(output).filter(is_file) {
            WholeFile::create(path, &files.inputs)?;
        }
        Ok(files)
    }

    /// Prints the report of a job that has no rows to send.
    pub fn report(&self, report: Report) -> Result<()> {
        self.deliver(|_| Ok(report))
    }

    /// Runs a job, and puts its file in place only if all of it went well.
    pub fn deliver(&self, job: impl FnOnce(&mut Sink) -> analysis::Result<Report>) -> Result<()> {
        let (mut printer, npy) = (Printer::new(self.bar.stdout(), self.shared.json), self.npy);
        let run = |file: Option<&mut dyn Write>| {
            job(&mut Sink { printer: &mut printer, file: file.map(|it| it as &mut dyn Write), npy })
        };
        let (outcome, file) = match self.output {
            None => (run(None), None),
            Some(path) if is_dash(path) => {
                let mut out = BufWriter::with_capacity(1 << 16, self.bar.stdout());
                (run(Some(&mut out)).and_then(|report| Ok(out.flush().map(|()| report)?)), None)
            }
            Some(path) => {
                let mut file = WholeFile::create(path, &self.inputs)?;
                #[cfg(unix)]
                file.draft().map(remove_if_interrupted).transpose()?;
                (run(Some(&mut file)), Some(file))
            }
        };
        let mut report = match (outcome, &file) {
            (Err(analysis::Error::Write(cause)), Some(file)) if !is_closed(&cause) => {
                return Err(file.error(cause).into());
            }
            (Err(analysis::Error::Write(cause)), _) => return Ok(output::printed(Err(cause))?),
            (outcome, _) => outcome?,
        };
        if let Some(plot) = &self.shared.plot {
            output::plot(&report, plot, &self.inputs)?;
        }
        file.map(WholeFile::finish).transpose()?;
        if self.output.is_some_and(is_dash) {
            return Ok(());
        }
        let written = self.output.into_iter().chain(self.shared.plot.as_deref());
        let written: Vec<_> = written.map(Path::display).collect();
        if !written.is_empty() {
            report.text(format!("Wrote {}.", report::number::list(written)));
        }
        Ok(output::printed(printer.finish(&report))?)
    }
}

impl Shared {
    /// Refuses an output that would be mixed up with the JSON.
    pub fn check_output(&self, path: &Path) -> Result<()> {
        if is_dash(path) && self.json {
            bail!("-o - and --json both want standard output. Give -o a file.");
        }
        Ok(())
    }
}

/// Ctrl-C would otherwise leave a hidden draft behind, which can be as large as the result.
#[cfg(unix)]
fn remove_if_interrupted(draft: &Path) -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let draft = draft.to_owned();
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            let _ = std::fs::remove_file(&draft);
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

fn is_closed(cause: &io::Error) -> bool {
    cause.kind() == io::ErrorKind::BrokenPipe
}

fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// Whether to write an array. A name that promises another format is refused.
fn is_npy(path: &Path, form: Form) -> Result<bool> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let wanted = match (form, ending.as_str()) {
        (Form::CsvOrNpy | Form::NpyOrCsv, "npy") => return Ok(true),
        (Form::Model, "csv" | "tsv" | "npy" | "xlsx" | "arff" | "gz") => {
            "a model file: end its name in .model"
        }
        (Form::Model, _) => return Ok(false),
        (Form::Csv, "tsv" | "npy" | "xlsx" | "arff" | "gz" | "json") => "CSV: end its name in .csv",
        (_, "tsv" | "xlsx" | "arff" | "gz" | "json") => {
            "CSV or an array: end its name in .csv or .npy"
        }
        _ => return Ok(form == Form::NpyOrCsv && ending != "csv" && !is_dash(path)),
    };
    bail!("{} would not be what its name says. -o writes {wanted}.", path.display())
}
