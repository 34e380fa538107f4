//! Reading every cell as a number, on all cores.
//!
//! A few rows are cut into cells, and then each of their columns is converted at once.

use super::short::{self, Short};
use super::tally::Tally;
use super::{Layout, Record};
use crate::limits::zeros;
use crate::words::trimmed;
use crate::{Decimal, Error, Result};
use phrases::count;
use search::Threads;
use std::ops::Range;

/// Every column read as numbers.
pub(super) struct Numbers {
    /// Column after column, with NaN for every cell that is not a number.
    pub values: Vec<f64>,
    pub tallies: Vec<Tally>,
}

pub(super) fn read(
    layout: &Layout,
    text: &str,
    records: &[Record],
    decimal: Decimal,
) -> Result<Numbers> {
    let (rows, width) = (records.len(), layout.heading.names.len());
    let mut values = zeros::<f64>(&layout.heading.file, rows * width)?;

    // Each block of rows gets its own stretch of every column, so nothing is copied afterwards.
    let threads = Threads::for_work(10 * rows * width);
    let step = threads.piece(rows);
    let mut blocks: Vec<Vec<&mut [f64]>> = records.chunks(step).map(|_| Vec::new()).collect();
    for column in values.chunks_mut(rows) {
        blocks.iter_mut().zip(column.chunks_mut(step)).for_each(|(block, part)| block.push(part));
    }
    let read_block = |(index, mut block): (usize, Vec<&mut [f64]>)| {
        let records = &records[index * step..rows.min(index * step + step)];
        let (mut tallies, mut tile) = (vec![Tally::default(); width], Tile::new(step, width));
        for (first, records) in (0..).step_by(tile.height).zip(records.chunks(tile.height)) {
            for (row, record) in records.iter().enumerate() {
                tile.cut(layout, text, record, row)
                    .map_err(|found| ragged(layout, record, found))?;
            }
            for (column, (values, tally)) in block.iter_mut().zip(&mut tallies).enumerate() {
                let (top, values) = (column * tile.height, &mut values[first..][..records.len()]);
                short::convert(&tile.shorts[top..], decimal, tally.news(), values);
                for (row, value) in values.iter_mut().enumerate().filter(|it| it.1.is_nan()) {
                    let cell = &text[tile.spans[top + row].clone()];
                    let cell = if cell.starts_with('"') {
                        layout.dialect.cell(cell, 0).0
                    } else {
                        cell.into()
                    };
                    *value = tally.read(trimmed(&cell), index * step + first + row, decimal);
                }
            }
        }
        Ok(tallies)
    };
    let blocks: Vec<Result<_>> = threads.map(blocks.into_iter().enumerate(), read_block);

    let mut tallies = vec![Tally::default(); width];
    for block in blocks {
        tallies.iter_mut().zip(&block?).for_each(|(tally, later)| tally.merge(later));
    }
    Ok(Numbers { values, tallies })
}

/// The cells of a few rows, column after column.
struct Tile {
    height: usize,
    shorts: Vec<Short>,
    /// Where each is in the text, with its quotes.
    spans: Vec<Range<usize>>,
}

impl Tile {
    fn new(rows: usize, width: usize) -> Self {
        // Few enough to stay in the cache. A power of two would crowd one part of it.
        let height = rows.min(if width > 10_000 {
            8
        } else if width > 50 {
            24
        } else {
            40
        });
        Self {
            height,
            shorts: vec![Short::default(); height * width],
            spans: vec![0..0; height * width],
        }
    }

    /// Fills in one row. If the record is too short or too long, gives its count of cells.
    #[inline(never)]
    fn cut(
        &mut self,
        layout: &Layout,
        text: &str,
        record: &Record,
        row: usize,
    ) -> std::result::Result<(), usize> {
        let (dialect, from, written) = (layout.dialect, record.start.byte, record.of(text));
        // Cells are looked at a word at a time, which may reach past the record's end.
        let (ahead, mut at) = (&text.as_bytes()[from..], 0);
        for (column, slot) in (row..self.spans.len()).step_by(self.height).enumerate() {
            let (start, end) = match dialect.cell_start(written.as_bytes(), at) {
                Some(start) => (start, dialect.cell_end(written, ahead, start)),
                None if column < layout.required && !dialect.is_blank(written) => {
                    return Err(column);
                }
                None => (written.len(), written.len()),
            };
            self.shorts[slot] = Short::new(&ahead[start..], end - start);
            (self.spans[slot], at) = (from + start..from + end, end + 1);
        }
        match written.get(at..) {
            Some(rest) if !dialect.is_blank(rest) => Err(dialect.cells(written).count()),
            _ => Ok(()),
        }
    }
}

fn ragged(layout: &Layout, record: &Record, found: usize) -> Error {
    let width = layout.heading.names.len();
    let advice = match (found < width, layout.dialect.separator) {
        (true, b' ') => "Write NA for a value that is missing",
        (true, _) => "Leave an empty cell for a value that is missing",
        (false, _) => "Put quotes around a value that has the separator in it",
    };
    let problem = format!(
        "this row has {}, but the table has {}. {advice}, or give --separator if the cells are \
         not separated by {}.",
        count(found, "cell"),
        count(width, "column"),
        layout.dialect.name()
    );
    Error::on_line(&layout.heading.file, record.start.line, problem)
}
