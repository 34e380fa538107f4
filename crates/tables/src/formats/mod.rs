//! Telling the formats apart, by their contents and not their names.

pub(crate) mod arff;
pub(crate) mod npy;
pub(crate) mod xlsx;

use crate::source::{Source, decode};
use crate::text::{Layout, Position};
use crate::{Error, Options, Result, Table};

pub(crate) enum Format {
    Npy,
    Xlsx,
    /// Delimited text or ARFF.
    Text,
}

/// The first bytes of files that are often mistaken for tables.
const OTHERS: [(&[u8], &str); 12] = [
    (b"\xd0\xcf\x11\xe0", "an old .xls workbook, or one with a password"),
    (b"PAR1\x15", "a Parquet file"),
    (b"ARROW1\0", "an Arrow file"),
    (b"SQLite f", "an SQLite database"),
    (b"\x89HDF", "an HDF5 file"),
    (b"\x80\x04", "a Python pickle"),
    (b"\x80\x05", "a Python pickle"),
    (b"%PDF-", "a PDF document"),
    (b"\x89PNG", "a picture"),
    (b"\xff\xd8\xff", "a picture"),
    (b"\xfd7zXZ", "packed with xz"),
    (b"\x28\xb5\x2f\xfd", "packed with zstd"),
];

fn not_a_table(file: &str, what: &str) -> Error {
    let advice = "Save the table as CSV, ARFF, .xlsx or .npy, gzipped or not.";
    Error::at(file, format!("it cannot be read, as it is {what}. {advice}"))
}

impl Format {
    pub fn of(source: &Source) -> Result<Self> {
        let starts = |magic: &[u8]| source.head.starts_with(magic);
        match OTHERS.iter().find(|(magic, _)| starts(magic)) {
            Some((_, what)) => Err(not_a_table(&source.name, what)),
            None if starts(npy::MAGIC) => Ok(Self::Npy),
            None if starts(b"PK\x03\x04") => Ok(Self::Xlsx),
            None => Ok(Self::Text),
        }
    }
}

pub(crate) fn read(source: Source, options: &Options) -> Result<Table> {
    let file = source.name.clone();
    let (layout, text, start) = match Format::of(&source)? {
        Format::Npy => return npy::Npy::open(source)?.whole(),
        Format::Xlsx => xlsx::read(source, options)?,
        Format::Text => {
            let text = decode(source.read_all(true)?);
            match top(&file, &text, options)? {
                (layout, start, None) => (layout, text, start),
                (layout, start, Some(arff)) => {
                    let rows = arff.rewrite_all(&layout, &text, start)?;
                    (layout, rows, Position { byte: 0, ..start })
                }
            }
        }
    };
    layout.whole(text, start)
}

/// Reads the top of a text: its layout, where its rows start, and its attributes if it is ARFF.
pub(crate) fn top(
    file: &str,
    text: &str,
    options: &Options,
) -> Result<(Layout, Position, Option<arff::Arff>)> {
    if arff::is_arff(text) {
        let (layout, start, arff) = arff::Arff::header(file, text, options.limits)?;
        return Ok((layout, start, Some(arff)));
    }
    let opening = || text.chars().take(1000);
    let first: String = opening().filter(|c| !c.is_whitespace()).take(9).collect();
    let opens = |marks: &[&str]| marks.iter().any(|mark| first.to_lowercase().starts_with(mark));
    let controls = opening().filter(|c| c.is_control() && !c.is_whitespace()).count();
    if opens(&["{\"", "[{", "[["]) {
        return Err(not_a_table(file, "JSON"));
    } else if opens(&["<!doctype", "<html", "<?xml"]) {
        return Err(not_a_table(file, "a web page or XML"));
    } else if is_libsvm(text) {
        return Err(not_a_table(file, "in the sparse format of LIBSVM"));
    } else if controls > 2 && controls * 15 > opening().count() && options.separator.is_none() {
        return Err(not_a_table(file, "binary data, or UTF-16 with no byte-order mark"));
    }
    let (layout, start) = Layout::find(file, text, None, options)?;
    Ok((layout, start, None))
}

/// Rows such as `+1 1:0.5 3:1` would otherwise be cut into cells of nonsense.
fn is_libsvm(text: &str) -> bool {
    let opening = &text[..text.floor_char_boundary(1 << 16)];
    let lines = || opening.lines().map(str::trim).filter(|line| !line.is_empty()).take(10);
    let is_pair = |word: &str| {
        word.split_once(':')
            .is_some_and(|(at, value)| at.parse::<u32>().is_ok() && value.parse::<f64>().is_ok())
    };
    let is_pairs = |line: &&str| {
        line.split(' ').nth(2).is_some() && line.split(' ').skip(1).take(3).all(is_pair)
    };
    lines().filter(is_pairs).count() * 2 > lines().count()
}
