//! New rows, read a few at a time, so that memory does not grow with their number.

use crate::formats::arff::{Arff, is_arff};
use crate::formats::npy::Npy;
use crate::formats::{self, Format, xlsx};
use crate::source::{Source, decode};
use crate::text::{FOOTER_ROWS, Layout, Part, Position, after_line_end};
use crate::{Options, Result, Table};
use std::path::Path;

/// About how many bytes of the file make one chunk.
const CHUNK: usize = 4 << 20;

/// A file of any length, as one small [`Table`] after another, all with the same columns.
///
/// Every row comes back, in order and as written, even one whose cells are all empty. The first
/// numbers that show the decimal mark settle it for the whole file. A sheet, or an array in
/// Fortran order, cannot be read in pieces and comes as one chunk.
pub struct Chunks(Option<Reader>);

enum Reader {
    Array(Npy),
    Text(Box<Rows>),
}

impl Chunks {
    /// Opens a file, or standard input if the path is `-`, and reads as far as its header.
    pub fn open(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let source = Source::open(path.as_ref(), options.limits)?;
        let reader = match Format::of(&source)? {
            Format::Npy => Reader::Array(Npy::open(source)?),
            Format::Text => Reader::Text(Box::new(Rows::open(source, options)?)),
            Format::Xlsx => {
                let (layout, text, start) = xlsx::read(source, options)?;
                Reader::Text(Box::new(Rows { layout, text, start, more: None, any_rows: false }))
            }
        };
        Ok(Self(Some(reader)))
    }
}

impl Iterator for Chunks {
    type Item = Result<Table>;

    fn next(&mut self) -> Option<Result<Table>> {
        let chunk = match self.0.as_mut()? {
            Reader::Array(npy) => npy.next(4 * CHUNK),
            Reader::Text(rows) => rows.next(),
        };
        if !matches!(chunk, Ok(Some(_))) {
            self.0 = None;
        }
        chunk.transpose()
    }
}

/// Delimited text, of which the rows from `start` on have not been handed out yet.
struct Rows {
    layout: Layout,
    text: String,
    start: Position,
    more: Option<Lines>,
    any_rows: bool,
}

impl Rows {
    fn open(source: Source, options: &Options) -> Result<Self> {
        let file = source.name.clone();
        let mut lines =
            Lines { source: source.recoded(), bytes: Vec::new(), ended: false, arff: None };
        let mut text = lines.read(1)?;
        // The header of an ARFF file can be longer than a chunk.
        let unfinished = |text: &str| is_arff(text) && !text.to_lowercase().contains("@data");
        while !lines.ended && text.len() < 16 * CHUNK && unfinished(&text) {
            text += &lines.read(1)?;
        }
        let (layout, mut start, arff) = formats::top(&file, &text, options)?;
        if let Some(arff) = arff {
            lines.arff = Some((arff, std::mem::take(&mut text), start));
            start.byte = 0;
        }
        let mut rows = Self { layout, text, start, more: Some(lines), any_rows: false };
        if rows.text.is_empty() || rows.more.as_ref().is_some_and(Lines::is_spent) {
            rows.read_more()?;
        }
        Ok(rows)
    }

    fn read_more(&mut self) -> Result<()> {
        if let Some(lines) = &mut self.more {
            self.text += &lines.rows(&self.layout, self.start.line)?;
        }
        self.more.take_if(|lines| lines.is_spent());
        Ok(())
    }

    fn next(&mut self) -> Result<Option<Table>> {
        loop {
            let mut splitter = self.layout.records(&self.text, self.start);
            splitter.unfinished = self.more.is_some();
            let (mut records, mut rest) = (splitter.all()?, splitter.next);
            let part = if self.more.is_some() { Part::Middle } else { Part::End };
            if part == Part::Middle {
                // The last rows wait for the next chunk: they may turn out to be a footer.
                let filled = records.iter().rposition(|record| {
                    !self.layout.dialect.is_blank(record.of(&self.text))
                        || self.text.len() - record.end > 4 * CHUNK
                });
                let keep = filled.unwrap_or(0).saturating_sub(2 * FOOTER_ROWS);
                rest = records.get(keep).map_or(rest, |record| record.start);
                records.truncate(keep);
            }
            let waiting = self.text.split_off(rest.byte);
            let text = std::mem::replace(&mut self.text, waiting);
            self.start = Position { byte: 0, ..rest };
            let table = self.layout.read(text, records, part)?;
            self.read_more()?;
            self.any_rows |= table.is_some();
            if !self.any_rows && part == Part::End {
                return Err(self.layout.no_rows());
            } else if table.is_some() || part == Part::End {
                return Ok(table);
            }
        }
    }
}

/// The whole lines of a text file, a chunk at a time.
struct Lines {
    source: Source,
    /// The start of a line whose end has not been read yet.
    bytes: Vec<u8>,
    ended: bool,
    /// An ARFF file's attributes, and its lines that are still to be rewritten.
    arff: Option<(Arff, String, Position)>,
}

impl Lines {
    fn is_spent(&self) -> bool {
        self.ended && self.arff.as_ref().is_none_or(|(_, text, at)| at.byte == text.len())
    }

    /// The next lines as they are in the file. `line` is about where they start, for a message.
    fn read(&mut self, line: usize) -> Result<String> {
        while !self.ended {
            self.ended = self.source.read_some(&mut self.bytes, CHUNK)?;
            // The very last byte could be the first half of a Windows line end.
            let settled = &self.bytes[..self.bytes.len().saturating_sub(1)];
            match memchr::memrchr2(b'\n', b'\r', settled) {
                _ if self.ended => {}
                None => self.source.limits.check_line(&self.source.name, line, settled.len())?,
                Some(at) => {
                    let rest = self.bytes.split_off(after_line_end(&self.bytes, at));
                    return Ok(decode(std::mem::replace(&mut self.bytes, rest)));
                }
            }
        }
        Ok(decode(std::mem::take(&mut self.bytes)))
    }

    /// The next lines as delimited text.
    fn rows(&mut self, layout: &Layout, line: usize) -> Result<String> {
        let Some((arff, mut text, mut at)) = self.arff.take() else { return self.read(line) };
        if at.byte == text.len() {
            (text, at.byte) = (self.read(at.line)?, 0);
        }
        let (rows, reached) = arff.rewrite(layout, &text, at, CHUNK)?;
        self.arff = Some((arff, text, reached));
        Ok(rows)
    }
}
