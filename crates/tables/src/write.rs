//! Writing answers out: CSV that is safe to open in a spreadsheet, and .npy.

use crate::formats::npy::MAGIC;
use crate::text::push_cell;
use crate::{Decimal, Table, number};
use std::io::{self, Write};

/// Writes CSV in which text stays text: a spreadsheet will run no cell as a formula.
///
/// Each row is one write, so give it a buffered writer.
pub struct CsvWriter<W: Write> {
    out: W,
    separator: char,
    decimal: Decimal,
    line: String,
}

impl<W: Write> CsvWriter<W> {
    /// Writes with commas and decimal points.
    pub fn new(out: W) -> Self {
        Self { out, separator: ',', decimal: Decimal::Point, line: String::new() }
    }

    /// Writes with semicolons or decimal commas if `table` was saved with them, so that the
    /// spreadsheet which saved it opens the answers too.
    pub fn like(out: W, table: &Table) -> Self {
        let decimal = table.grid().map_or(Decimal::Point, |grid| grid.decimal);
        let semicolons = table.grid().is_some_and(|grid| grid.dialect.separator == b';');
        let separator = if semicolons || decimal == Decimal::Comma { ';' } else { ',' };
        Self { separator, decimal, ..Self::new(out) }
    }

    /// A number as a cell, in full and with this file's decimal mark.
    pub fn number(&self, value: f64) -> String {
        let text = number::written(value);
        if self.decimal == Decimal::Comma { text.replace('.', ",") } else { text }
    }

    /// Writes one row. A cell that a spreadsheet would run gets an apostrophe before it.
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        self.line.clear();
        for (column, cell) in cells.into_iter().enumerate() {
            self.line.extend((column > 0).then_some(self.separator));
            match cell.as_ref() {
                cell if is_formula(cell) => push_cell(&mut self.line, &format!("'{cell}")),
                // A bare number needs no quotes, even with a decimal comma.
                cell if self.separator == ';'
                    && cell.bytes().all(|b| b"0123456789,-".contains(&b)) =>
                {
                    self.line.push_str(cell);
                }
                cell => push_cell(&mut self.line, cell),
            }
        }
        self.line.push_str(if self.line.is_empty() { "\"\"\n" } else { "\n" });
        self.out.write_all(self.line.as_bytes())
    }

    /// Flushes what was written, and gives the writer back.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.flush()?;
        Ok(self.out)
    }
}

/// `-1.5` is a number and `-` a dash, but `-1+cmd()` would be run.
fn is_formula(cell: &str) -> bool {
    let text = cell.trim_start_matches(|c: char| c.is_whitespace() || c.is_control());
    let signed =
        text.starts_with(['-', '+', '－', '＋']) && text.trim_end().chars().nth(1).is_some();
    text.starts_with(['=', '@', '＝', '＠']) || (signed && !number::is_number(text))
}

/// A number type that an .npy file can hold.
pub trait NpyNumber: bytemuck::Pod {
    /// NumPy's letter for the type.
    const KIND: char;
}

impl NpyNumber for f64 {
    const KIND: char = 'f';
}

impl NpyNumber for f32 {
    const KIND: char = 'f';
}

impl NpyNumber for i64 {
    const KIND: char = 'i';
}

impl NpyNumber for u8 {
    const KIND: char = 'u';
}

/// Writes values, row after row, as an array of this shape. Fails if they do not fill it.
pub fn write_npy<T: NpyNumber>(
    mut out: impl Write,
    values: &[T],
    shape: &[usize],
) -> io::Result<()> {
    let count = shape.iter().try_fold(1usize, |count, &axis| count.checked_mul(axis));
    if count != Some(values.len()) {
        let problem = format!("{} values do not make an array of shape {shape:?}", values.len());
        return Err(io::Error::new(io::ErrorKind::InvalidInput, problem));
    }
    write_npy_header::<T>(&mut out, shape)?;
    write_npy_values(&mut out, values)?;
    out.flush()
}

/// Starts an array that is written in pieces, by [`write_npy_values`].
pub fn write_npy_header<T: NpyNumber>(mut out: impl Write, shape: &[usize]) -> io::Result<()> {
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let axes: String = shape.iter().map(|axis| format!("{axis}, ")).collect();
    let (kind, size) = (T::KIND, size_of::<T>());
    let header =
        format!("{{'descr': '{order}{kind}{size}', 'fortran_order': False, 'shape': ({axes}), }}");
    // The values start at a multiple of 64 bytes, after 10 of preamble and a header that ends a line.
    let length = (10 + header.len() + 1).next_multiple_of(64) - 10;
    let stated = u16::try_from(length).map_err(io::Error::other)?;
    out.write_all(&[MAGIC, &[1, 0], &stated.to_le_bytes()].concat())?;
    out.write_all(format!("{header:<0$}\n", length - 1).as_bytes())
}

/// Writes the next values of an array that [`write_npy_header`] started.
pub fn write_npy_values<T: NpyNumber>(mut out: impl Write, values: &[T]) -> io::Result<()> {
    out.write_all(bytemuck::cast_slice(values))
}
