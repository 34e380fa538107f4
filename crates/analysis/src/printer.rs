//! Printing a report whose rows are too many to hold.

use report::{Block, Report};
use serde::Serialize;
use std::io::{self, Write};

/// About how many rows go in one table of text.
pub(crate) const PAGE: usize = 2000;

/// Where a job's rows go.
pub struct Sink<'a> {
    /// The report's printer, which gets the rows unless they go to a file.
    pub printer: &'a mut Printer,
    /// A file for the rows.
    pub file: Option<&'a mut dyn Write>,
    /// Whether the file is an .npy array rather than CSV.
    pub npy: bool,
}

impl Sink<'_> {
    /// Whether no one is left to read the rows.
    pub(crate) fn is_closed(&self) -> bool {
        self.file.is_none() && self.printer.closed
    }

    /// Whether the rows are to be shown as text.
    pub(crate) fn wants_text(&self) -> bool {
        self.file.is_none() && !self.printer.json
    }
}

/// Prints one report, as text or as one JSON object, and its rows as they come.
pub struct Printer {
    out: Box<dyn Write>,
    pub(crate) json: bool,
    /// How many JSON items or pages of text have gone out.
    parts: usize,
    /// How many of the report's blocks have gone out.
    blocks: usize,
    closed: bool,
    buffer: Vec<u8>,
}

impl Printer {
    /// A printer that writes to `out`.
    pub fn new(out: impl Write + 'static, json: bool) -> Self {
        Self { out: Box::new(out), json, parts: 0, blocks: 0, closed: false, buffer: Vec::new() }
    }

    /// Adds an item to the list called `field`, with which the JSON object opens.
    pub(crate) fn item(&mut self, field: &str, item: &impl Serialize) -> io::Result<()> {
        match self.parts {
            0 => write!(self.buffer, "{{\"{field}\":[")?,
            _ => self.buffer.push(b','),
        }
        self.parts += 1;
        serde_json::to_writer(&mut self.buffer, item)?;
        if self.buffer.len() > 1 << 16 { self.send() } else { Ok(()) }
    }

    /// Prints the report so far, then a page of rows. The report keeps only the first page.
    pub(crate) fn page(&mut self, report: &mut Report, page: Vec<Block>) -> io::Result<()> {
        let before = report.blocks.len();
        report.blocks.extend(page);
        self.text(report)?;
        if self.parts > 1 {
            report.blocks.truncate(before);
        }
        if self.parts == 2 {
            report.text("More rows follow. Save them all with -o.");
        }
        self.blocks = report.blocks.len();
        Ok(())
    }

    /// Prints what is left of the report.
    pub fn finish(mut self, report: &Report) -> io::Result<()> {
        if !self.json {
            return self.text(report);
        }
        let object = report.to_json().to_string();
        match self.parts {
            0 => writeln!(self.buffer, "{object}")?,
            _ => writeln!(self.buffer, "],{}", &object[1..])?,
        }
        self.send()
    }

    fn text(&mut self, report: &Report) -> io::Result<()> {
        let text = if self.parts == 0 {
            report.to_text()
        } else {
            let rest =
                Report { blocks: report.blocks[self.blocks..].to_vec(), ..Report::default() };
            match rest.to_text().trim_start_matches('\n') {
                "" => String::new(),
                rest => format!("\n{rest}"),
            }
        };
        self.parts += 1;
        self.buffer.extend_from_slice(text.as_bytes());
        self.send()
    }

    /// A reader that has gone, as `head` does, is no error: there may still be a file to finish.
    fn send(&mut self) -> io::Result<()> {
        let sent = self.out.write_all(&self.buffer).and_then(|()| self.out.flush());
        self.buffer.clear();
        self.closed = sent.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        if self.closed { Ok(()) } else { sent }
    }
}
