//! Settling a file's decimal mark. `1.5` and `1,5` each prove one; `1.234` and `1,234` prove none.

use super::numbers::{self, Numbers};
use super::tally::Tally;
use super::{Layout, Record};
use crate::error::quoted;
use crate::{Decimal, Error, Result};

/// Reads the columns as numbers, and says under which mark. The layout remembers the choice, so
/// that later rows of the same file are never read in another way.
pub(super) fn read_numbers(
    layout: &mut Layout,
    text: &str,
    records: &[Record],
) -> Result<(Numbers, Decimal)> {
    if let Some(mark) = layout.decimal {
        return Ok((numbers::read(layout, text, records, mark)?, mark));
    }
    // A look at the first rows nearly always saves reading a large file twice.
    let mut tried = Decimal::Point;
    if records.len() > 1000 {
        let top = &records[..50];
        let columns = numbers::read(layout, text, top, tried)?;
        tried = settle(layout, text, top, &columns, tried).ok().flatten().unwrap_or(tried);
    }
    let mut columns = numbers::read(layout, text, records, tried)?;
    layout.decimal = settle(layout, text, records, &columns, tried)?;
    let mark = layout.decimal.unwrap_or(tried);
    if mark != tried {
        columns = numbers::read(layout, text, records, mark)?;
    }
    Ok((columns, mark))
}

/// The mark that the numbers show, or `None` if they read the same under both.
fn settle(
    layout: &Layout,
    text: &str,
    records: &[Record],
    columns: &Numbers,
    tried: Decimal,
) -> Result<Option<Decimal>> {
    let filled = |tally: &Tally| records.len() - tally.gaps;
    // Only columns of numbers count: a remark such as `1,5` in a column of text shows nothing.
    let find = |row_of: &dyn Fn(&Tally) -> Option<usize>| {
        columns.tallies.iter().enumerate().find_map(|(column, tally)| {
            let numeric = (tally.words.count - tally.foreign.count) * 10 <= filled(tally);
            let record = records[row_of(tally).filter(|_| numeric)?];
            let cell = layout.dialect.values(record.of(text)).swap_remove(column);
            let place = format!("line {}, {}", record.start.line, layout.heading.column(column));
            Some((place, quoted(&cell)))
        })
    };
    let file = &layout.heading.file;
    if let Some((place, proof)) = find(&|tally| tally.proof) {
        // A few cells under the other mark are typing slips, named when their column is used.
        let many = |tally: &Tally| tally.words.count * 10 > filled(tally);
        let Some((other_place, other)) = find(&|tally| tally.foreign.first.filter(|_| many(tally)))
        else {
            return Ok(Some(tried));
        };
        let problem = format!(
            "{other} has a decimal {}, but {proof} ({place}) has a decimal {}. Write all numbers \
             in one way, or give --decimal point or --decimal comma to read the others as text.",
            tried.other().name(),
            tried.name()
        );
        return Err(Error::at(format!("{file}, {other_place}"), problem));
    }
    if find(&|tally| tally.foreign.first).is_some() {
        return Ok(Some(tried.other()));
    }
    let (comma, point) = (find(&|tally| tally.doubtful_comma), find(&|tally| tally.doubtful_point));
    // Where the comma is the decimal mark, programs separate cells by semicolons or tabs.
    let point_is_usual = !matches!(layout.dialect.separator, b';' | b'\t');
    let (place, cell) = match (comma, point) {
        (None, None) => return Ok(None),
        (None, Some(_)) if point_is_usual => return Ok(Some(Decimal::Point)),
        (Some(doubtful), _) | (_, Some(doubtful)) => doubtful,
    };
    let problem = format!(
        "the mark in {cell} could be a decimal mark or could mark thousands, and no other number \
         shows which. Give --decimal point (as in 1,234.5) or --decimal comma (as in 1.234,5)."
    );
    Err(Error::at(format!("{file}, {place}"), problem))
}
