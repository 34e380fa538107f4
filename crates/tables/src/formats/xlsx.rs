//! Excel workbooks. One sheet is rewritten, row for row, as plain delimited text.

use super::not_a_table;
use crate::error::{listed, quoted};
use crate::lookup::Lookup;
use crate::number::written;
use crate::source::Source;
use crate::text::{Dialect, Layout, Position, push_cell};
use crate::words::is_gap;
use crate::{Decimal, Error, Limits, Options, Result};
use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

/// The most rows that the format allows in a sheet.
const SHEET_ROWS: u32 = 1 << 20;

/// A sheet as text, with its layout and where its data starts.
pub(crate) fn read(source: Source, options: &Options) -> Result<(Layout, String, Position)> {
    let file = &source.name.clone();
    let bytes = source.read_all(false)?;
    check_archive(file, &bytes, options.limits)?;
    let xlsx = Xlsx::new(Cursor::new(&bytes[..])).map_err(|it| damaged(file, it))?;
    let sheets = xlsx.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
    let (names, shown): (Vec<String>, Vec<bool>) =
        sheets.map(|sheet| (sheet.name.clone(), sheet.visible == SheetVisible::Visible)).unzip();
    let all_names = || listed(names.iter().map(|name| quoted(name)));
    let mut workbook = Workbook { xlsx, file, packed: bytes.len() as u64, options };

    let (index, sheet) = if let Some(wanted) = &options.sheet {
        let by_number =
            || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < names.len());
        let index = Lookup::new(&names).find(wanted).or_else(by_number).ok_or_else(|| {
            Error::at(
                file,
                format!("there is no sheet {}. It has {}.", quoted(wanted), all_names()),
            )
        })?;
        (index, workbook.sheet(&names[index])?)
    } else {
        // A sheet of notes is no rival to a table, but one table is to another.
        let mut best: Option<(usize, Sheet)> = None;
        for index in (0..names.len()).filter(|&index| shown[index]).take(30) {
            let sheet = workbook.sheet(&names[index])?;
            match &best {
                Some((_, other)) if other.rank == Rank::Table && sheet.rank == Rank::Table => {
                    let problem = "more than one sheet holds a table. Choose with --sheet from";
                    return Err(Error::at(file, format!("{problem} {}.", all_names())));
                }
                Some((_, other)) if other.rank >= sheet.rank => {}
                _ => best = Some((index, sheet)),
            }
        }
        best.ok_or_else(|| Error::at(file, "it shows no sheet. Name a hidden one with --sheet."))?
    };
    let (mut layout, start) = Layout::find(file, &sheet.text, Some(Dialect::REWRITTEN), options)?;
    if names.len() > 1 {
        let note = format!("Read the sheet {}, of {}.", quoted(&names[index]), all_names());
        layout.heading.notes.insert(0, note);
    }
    Ok((layout, sheet.text, start))
}

fn damaged(file: &str, cause: impl Display) -> Error {
    Error::at(file, format!("the workbook is damaged ({cause}). Save it again, or save it as CSV."))
}

/// Unpacks every part into nothing, since the sizes that an archive states need not be true.
fn check_archive(file: &str, bytes: &[u8], limits: Limits) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|it| damaged(file, it))?;
    let (most, mut total) = (Limits::unpacked(bytes.len() as u64).min(limits.bytes), 0);
    let mut is_workbook = false;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|it| damaged(file, it))?;
        is_workbook |= part.name_raw().to_ascii_lowercase().ends_with(b".xml.rels");
        let unpacked = io::copy(&mut part.take((most - total).saturating_add(1)), &mut io::sink());
        total += unpacked.map_err(|it| damaged(file, it))?;
        limits.check_unpacked(file, bytes.len() as u64, total)?;
    }
    if is_workbook { Ok(()) } else { Err(not_a_table(file, "a zip archive but no .xlsx workbook")) }
}

/// How much a sheet looks like the data.
#[derive(PartialEq, PartialOrd)]
enum Rank {
    Empty,
    Words,
    Numbers,
    Table,
}

struct Sheet {
    text: String,
    rank: Rank,
}

struct Workbook<'a> {
    xlsx: Xlsx<Cursor<&'a [u8]>>,
    file: &'a str,
    /// The size of the file.
    packed: u64,
    options: &'a Options,
}

impl Workbook<'_> {
    fn sheet(&mut self, name: &str) -> Result<Sheet> {
        let (file, packed, limits) = (self.file, self.packed, self.options.limits);
        // Only the cells that hold something are kept, so one far off costs no more than one near.
        let (mut cells, mut contents, mut numbers) = (Vec::new(), String::new(), 0);
        let mut reader = self.xlsx.worksheet_cells_reader(name).map_err(|it| damaged(file, it))?;
        while let Some(cell) = reader.next_cell().map_err(|it| damaged(file, it))? {
            let (position, start) = (cell.get_position(), contents.len());
            if position.0 >= SHEET_ROWS {
                return Err(damaged(file, "a cell lies past the last row that a sheet can have"));
            }
            push_cell(&mut contents, &text_of(cell.get_value(), self.options.decimal));
            numbers += usize::from(matches!(cell.get_value(), DataRef::Float(_) | DataRef::Int(_)));
            cells.extend((contents.len() > start).then_some((position, start..contents.len())));
            // One long shared string can fill every cell of a small file.
            limits.check_unpacked(file, packed, contents.len() as u64)?;
        }
        cells.sort_by_key(|&(position, _)| position);
        cells.dedup_by_key(|&mut (position, _)| position);
        let used: BTreeSet<u32> = cells.iter().map(|&((_, column), _)| column).collect();
        let rows = || cells.chunk_by(|a, b| a.0.0 == b.0.0);
        limits.check_shape(file, rows().count(), used.len())?;
        // Every cell becomes a number of 8 bytes, even an empty one.
        limits.check_unpacked(file, packed, (rows().count() * used.len()) as u64 * 8)?;

        let (mut text, mut next_row) = (String::new(), 0);
        for row in rows() {
            let number = row[0].0.0;
            text.extend((next_row..number).map(|_| '\n'));
            let mut row = row.iter().peekable();
            for (index, &column) in used.iter().enumerate() {
                text.push_str(if index > 0 { "," } else { "" });
                if let Some((_, span)) = row.next_if(|((_, at), _)| *at == column) {
                    text.push_str(&contents[span.clone()]);
                }
            }
            text.push('\n');
            next_row = number + 1;
        }
        let wide_rows = rows().filter(|row| row.len() > 1).count();
        let rank = match numbers {
            _ if wide_rows >= 3 && (numbers >= wide_rows - 1 || wide_rows > 30) => Rank::Table,
            _ if cells.is_empty() => Rank::Empty,
            0 if wide_rows < 3 => Rank::Words,
            _ => Rank::Numbers,
        };
        Ok(Sheet { text, rank })
    }
}

fn text_of(value: &DataRef, decimal: Option<Decimal>) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(value) => value.to_string(),
        DataRef::Float(value) => {
            let mut text = written(*value);
            // A fourth place keeps 1.234 from passing for a thousand and more.
            if text.split_once('.').is_some_and(|(_, it)| it.len() == 3 && !it.contains('e')) {
                text.push('0');
            }
            if decimal == Some(Decimal::Comma) { text.replace('.', ",") } else { text }
        }
        DataRef::Bool(value) => value.to_string().to_uppercase(),
        DataRef::SharedString(text) => text.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::DateTime(moment) => date(moment),
        DataRef::Error(error) => {
            Some(error.to_string()).filter(|it| is_gap(it)).unwrap_or("#N/A".into())
        }
    }
}

/// A date as ISO 8601 writes it. The format counts days, and a time alone is less than one.
fn date(moment: &ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if !(0.0..LAST_DAY).contains(&days) {
        return "#NUM!".into();
    }
    if moment.is_duration() || days < 1.0 {
        let seconds = (days * 86_400.0).round() as u64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
