//! Cutting text into records, and a record into cells.
//!
//! Quoting is that of RFC 4180, with what typed files need besides: spaces may stand around a
//! quoted cell, and a quote in the middle of a cell (`5" nail`) is only a character.

use crate::words::trimmed;
use crate::{Error, Limits, Result};
use memchr::{memchr, memchr3};
use search::Threads;
use std::borrow::Cow;

/// How a text marks off its cells.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Dialect {
    /// A space stands for any run of spaces and tabs.
    pub separator: u8,
    /// Whether the text was rewritten from another format, whose own line numbers ignore a line
    /// break inside a cell.
    pub rewritten: bool,
    /// Whether commas and round brackets count as spaces, as in `(1, 5) neg`.
    pub points: bool,
}

impl Dialect {
    pub const REWRITTEN: Self = Self { rewritten: true, ..Self::of(b',') };
    pub const POINTS: Self = Self { points: true, ..Self::of(b' ') };
    /// No record holds this separator outside quotes, so each is one cell.
    pub const ONE_COLUMN: Self = Self::of(b'\n');

    pub const fn of(separator: u8) -> Self {
        Self { separator, rewritten: false, points: false }
    }

    pub fn name(self) -> String {
        match self.separator {
            _ if self.points => "spaces, commas and brackets".into(),
            b',' => "commas".into(),
            b';' => "semicolons".into(),
            b'\t' => "tabs".into(),
            b' ' => "spaces".into(),
            other => format!("{:?}", char::from(other)),
        }
    }

    #[inline]
    pub fn separates(self, byte: u8) -> bool {
        byte == self.separator || (self.separator == b' ' && self.pads(byte))
    }

    #[inline]
    fn pads(self, byte: u8) -> bool {
        byte == b' '
            || (byte == b'\t' && self.separator != b'\t')
            || (self.points && b",()".contains(&byte))
    }

    /// Where the cell at `at` really starts, or `None` if the record has no more cells.
    #[inline]
    pub fn cell_start(self, record: &[u8], mut at: usize) -> Option<usize> {
        while record.get(at).is_some_and(|&byte| self.pads(byte)) {
            at += 1;
        }
        (at < record.len() || (at == record.len() && self.separator != b' ')).then_some(at)
    }

    /// The cell that starts at `start`, without its quotes, and where it ends.
    pub fn cell(self, record: &str, start: usize) -> (Cow<'_, str>, usize) {
        let bytes = record.as_bytes();
        let end_from = |from: usize| {
            let length = bytes[from..].iter().position(|&byte| self.separates(byte));
            length.map_or(bytes.len(), |length| from + length)
        };
        let close = (bytes.get(start) == Some(&b'"')).then(|| closing_quote(bytes, start));
        let Some(close) = close.flatten() else {
            let end = end_from(start);
            return (record[start..end].into(), end);
        };
        let (inner, end) = (&record[start + 1..close], end_from(close + 1));
        if !record[close + 1..end].trim().is_empty() {
            (record[start..end].into(), end)
        } else if inner.contains('"') {
            (inner.replace("\"\"", "\"").into(), end)
        } else {
            (inner.into(), end)
        }
    }

    /// Where [`Self::cell`] would end, but sooner. `ahead` is the record and the text after it.
    #[inline(always)]
    pub fn cell_end(self, record: &str, ahead: &[u8], start: usize) -> usize {
        const EACH: u128 = u128::MAX / 255;
        let mut at = start;
        if self.separator != b' ' && ahead.get(start) != Some(&b'"') {
            while let Some(&sixteen) = ahead[at..].first_chunk() {
                // Taking one from each byte sets the top bit of the first that is zero.
                let word = u128::from_le_bytes(sixteen) ^ (u128::from(self.separator) * EACH);
                let found = word.wrapping_sub(EACH) & !word & (128 * EACH);
                at += found.trailing_zeros() as usize / 8;
                if found != 0 || at >= record.len() {
                    return at.min(record.len());
                }
            }
        }
        self.cell(record, start).1
    }

    /// The cells of a record, as written.
    pub fn cells(self, record: &str) -> impl Iterator<Item = Cow<'_, str>> {
        let mut at = 0;
        std::iter::from_fn(move || {
            let (cell, end) = self.cell(record, self.cell_start(record.as_bytes(), at)?);
            at = end + 1;
            Some(cell)
        })
    }

    /// The cells of a record, trimmed.
    pub fn values(self, record: &str) -> Vec<Cow<'_, str>> {
        let trim = |cell| match cell {
            Cow::Borrowed(cell) => Cow::Borrowed(trimmed(cell)),
            Cow::Owned(cell) => Cow::Owned(trimmed(&cell).to_owned()),
        };
        self.cells(record).map(trim).collect()
    }

    /// Whether a record has nothing in it but separators.
    pub fn is_blank(self, record: &str) -> bool {
        let filler = |c: char| c.is_whitespace() || matches!(c, '"' | '\0' | '\u{1a}');
        record.chars().all(|c| filler(c) || c == char::from(self.separator))
    }

    /// Whether a record is only decoration: a rule such as `---|---`, or a code fence.
    pub fn is_rule(self, record: &str) -> bool {
        let drawn = |byte: u8| b"-=+: ".contains(&byte) || self.separates(byte);
        record.starts_with("```")
            || (record.bytes().all(drawn) && (record.contains("---") || record.contains("===")))
    }
}

/// The quote that closes the one at `open`. A doubled quote stands for itself.
fn closing_quote(bytes: &[u8], open: usize) -> Option<usize> {
    let mut at = open + 1;
    loop {
        at += memchr(b'"', &bytes[at..])?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// Writes a cell so that it reads back whole, under any of the usual separators.
pub(crate) fn push_cell(text: &mut String, cell: &str) {
    if cell.bytes().any(|byte| matches!(byte, b',' | b';' | b'\t' | b'"' | b'\n' | b'\r')) {
        text.extend(["\"", &cell.replace('"', "\"\""), "\""]);
    } else {
        text.push_str(cell);
    }
}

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
        let ending = if bytes[at..].starts_with(b"\r\n") { 2 } else { 1 };
        self.next = Position { byte: bytes.len().min(at + ending), line: start.line + breaks + 1 };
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

fn line_breaks(bytes: &[u8]) -> usize {
    let alone = |&at: &usize| !bytes[at..].starts_with(b"\r\n");
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(alone).count()
}
