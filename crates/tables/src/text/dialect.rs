//! Cutting a record into cells.
//!
//! Quoting is that of RFC 4180, with what typed files need besides: spaces may stand around a
//! quoted cell, and a quote in the middle of a cell (`5" nail`) is only a character.

use crate::words::trimmed;
use memchr::memchr;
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
    pub fn pads(self, byte: u8) -> bool {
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
        let end_from = |from: usize| self.next_separator(bytes, from, bytes.len());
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
        match ahead.get(start) {
            Some(b'"') => self.cell(record, start).1,
            _ => self.next_separator(ahead, start, record.len()),
        }
    }

    /// The first separator from `at` on, or else `end`. Bytes past the end speed up the search.
    #[inline(always)]
    fn next_separator(self, bytes: &[u8], mut at: usize, end: usize) -> usize {
        const EACH: u128 = u128::MAX / 255;
        while self.separator != b' '
            && let Some(&sixteen) = bytes[at..].first_chunk()
        {
            // Taking one from each byte sets the top bit of the first that is zero.
            let word = u128::from_le_bytes(sixteen) ^ (u128::from(self.separator) * EACH);
            let found = word.wrapping_sub(EACH) & !word & (128 * EACH);
            at += found.trailing_zeros() as usize / 8;
            if found != 0 || at >= end {
                return at.min(end);
            }
        }
        bytes[at..end].iter().position(|&byte| self.separates(byte)).map_or(end, |more| at + more)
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
        record.chars().all(|c| filler(c) || (c.is_ascii() && self.separates(c as u8)))
    }

    /// Whether a record is only decoration: a rule such as `---|---`, or a code fence.
    pub fn is_rule(self, record: &str) -> bool {
        let drawn = |byte: u8| b"-=+: ".contains(&byte) || self.separates(byte);
        record.starts_with("```")
            || (record.bytes().all(drawn) && (record.contains("---") || record.contains("===")))
    }
}

/// The quote that closes the one at `open`. A doubled quote stands for itself.
pub(super) fn closing_quote(bytes: &[u8], open: usize) -> Option<usize> {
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
