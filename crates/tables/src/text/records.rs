//! Cutting text into records, on all cores.

use super::dialect::{Dialect, closing_quote};
use crate::{Error, Limits, Result};
use memchr::{memchr, memchr3};
use search::Threads;

/// A place in a text: its byte, and its line in the file.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Position {
    pub byte: usize,
    pub line: usize,
}

impl Position {
    pub const START: Self = Self { byte: 0, line: 1 };
}

/// One row of a text: a line, or more if a quoted cell holds a line break.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Record {
    pub start: Position,
    pub end: usize,
}

impl Record {
    pub fn of<'a>(&self, text: &'a str) -> &'a str {
        &text[self.start.byte..self.end]
    }
}

/// The records of a text, in order.
pub(crate) struct Records<'a> {
    file: &'a str,
    text: &'a str,
    dialect: Dialect,
    limits: Limits,
    /// Where the next record starts.
    pub next: Position,
    /// Whether more text is to come, so that an open quote may yet be closed.
    pub unfinished: bool,
}

impl<'a> Records<'a> {
    pub fn new(
        file: &'a str,
        text: &'a str,
        dialect: Dialect,
        start: Position,
        limits: Limits,
    ) -> Self {
        Self { file, text, dialect, limits, next: start, unfinished: false }
    }

    /// Every record that is left.
    pub fn all(&mut self) -> Result<Vec<Record>> {
        // Each core starts at a line end, and hopes that it is not inside a quoted cell. A piece is
        // used if the records before it stop just where it starts, and is otherwise read again.
        let (bytes, from) = (self.text.as_bytes(), self.next.byte);
        let threads = Threads::for_work((bytes.len() - from) / 8);
        let line_after = |at| memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |end| at + end + 1);
        let size = threads.piece(bytes.len() - from).min(1 << 22);
        let mut cuts = vec![from];
        while let Some(&last) = cuts.last().filter(|&&last| last < bytes.len()) {
            cuts.push(line_after(bytes.len().min(last + size)));
        }
        let mut records = Vec::new();
        for cuts in cuts.windows(2).collect::<Vec<_>>().chunks(8 * threads.count()) {
            let hoped = threads.map(cuts, |cut| {
                let mut piece = Self { next: Position { byte: cut[0], line: 0 }, ..*self };
                let mut records = Vec::new();
                piece.read_up_to(cut[1], &mut records).ok().map(|()| (records, piece.next))
            });
            for (cut, hoped) in cuts.iter().zip(hoped) {
                match hoped.filter(|_| self.next.byte == cut[0]) {
                    Some((piece, next)) => {
                        let (above, pieces) = (self.next.line, (bytes.len() - from).div_ceil(size));
                        if records.is_empty() {
                            let _ = records.try_reserve(self.limits.rows.min(piece.len() * pieces));
                        }
                        let moved = |at: Position| Position { line: above + at.line, ..at };
                        records.extend(
                            piece.iter().map(|it| Record { start: moved(it.start), ..*it }),
                        );
                        self.next = moved(next);
                    }
                    None => self.read_up_to(cut[1], &mut records)?,
                }
                self.limits.check_shape(self.file, records.len(), 0)?;
            }
        }
        Ok(records)
    }

    /// Adds the records that start before the byte `end`.
    fn read_up_to(&mut self, end: usize, records: &mut Vec<Record>) -> Result<()> {
        while self.next.byte < end
            && let Some(record) = self.read()?
        {
            records.push(record);
            if records.len() > self.limits.rows {
                self.limits.check_shape(self.file, records.len(), 0)?;
            }
        }
        Ok(())
    }

    /// Enough of the first records to judge the file by, less those with nothing in them.
    /// A fault in them is reported when they are read in earnest.
    pub fn sample(mut self) -> Result<Vec<Record>> {
        let (mut records, mut bytes, mut rows) = (Vec::new(), 0, 0);
        while rows < 200 && (rows < 24 || bytes < 1 << 16) && bytes < 1 << 22 {
            let record = match self.read() {
                Ok(Some(record)) => record,
                Err(error) if records.len() < 2 => return Err(error),
                _ => break,
            };
            let written = record.of(self.text);
            if !self.dialect.is_blank(written) && !self.dialect.is_rule(written) {
                bytes += written.len();
                // A long preamble of comments must not crowd out the rows.
                rows += usize::from(!written.starts_with('#') || records.len() > 1000);
                records.push(record);
            }
        }
        Ok(records)
    }

    pub fn read(&mut self) -> Result<Option<Record>> {
        let (bytes, start) = (self.text.as_bytes(), self.next);
        if start.byte >= bytes.len() {
            return Ok(None);
        }
        let (mut at, mut breaks) = (start.byte, 0);
        loop {
            at = memchr3(b'\n', b'\r', b'"', &bytes[at..]).map_or(bytes.len(), |found| at + found);
            self.limits.check_line(self.file, start.line, at - start.byte)?;
            if bytes.get(at) != Some(&b'"') {
                break;
            }
            if self.opens_cell(&bytes[start.byte..at]) {
                let Some(close) = closing_quote(bytes, at) else {
                    if !self.unfinished {
                        return Err(self.open_quote(start.line + breaks));
                    }
                    self.limits.check_line(self.file, start.line, bytes.len() - start.byte)?;
                    return Ok(None);
                };
                // A stray quote would swallow every row up to the next quote, unnoticed.
                let inside = line_breaks(&bytes[at..close]);
                if inside > 0 && !self.ends_cell(&bytes[close + 1..]) {
                    return Err(self.open_quote(start.line + breaks));
                }
                breaks += if self.dialect.rewritten { 0 } else { inside };
                at = close;
            }
            at += 1;
        }
        self.next = Position { byte: after_line_end(bytes, at), line: start.line + breaks + 1 };
        Ok(Some(Record { start, end: at }))
    }

    fn opens_cell(&self, before: &[u8]) -> bool {
        let dialect = self.dialect;
        let last = before.iter().rfind(|&&byte| dialect.separates(byte) || !dialect.pads(byte));
        last.is_none_or(|&byte| dialect.separates(byte))
    }

    fn ends_cell(&self, after: &[u8]) -> bool {
        let dialect = self.dialect;
        let next = after.iter().find(|&&byte| dialect.separates(byte) || !dialect.pads(byte));
        next.is_none_or(|&byte| dialect.separates(byte) || matches!(byte, b'\n' | b'\r'))
    }

    fn open_quote(&self, line: usize) -> Error {
        let problem =
            "a cell opens with a quote (\") that is never closed. Close it, or remove it.";
        Error::on_line(self.file, line, problem)
    }
}

/// Where the next line starts, given where one ends.
pub(crate) fn after_line_end(bytes: &[u8], end: usize) -> usize {
    bytes.len().min(end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 })
}

fn line_breaks(bytes: &[u8]) -> usize {
    let alone = |&at: &usize| !bytes[at..].starts_with(b"\r\n");
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(alone).count()
}
