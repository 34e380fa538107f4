//! NumPy's .npy, versions 1 to 3: a header that says what the bytes after it are.

use crate::array::Array;
use crate::error::quoted;
use crate::limits::{size, zeros};
use crate::source::Source;
use crate::table::Heading;
use crate::text::{Declared, Layout, Position, push_cell};
use crate::{Error, Result, Table};
use bytemuck::Pod;
use prelude::Values;
use search::Threads;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

const DAMAGED: &str = "its header is damaged. Save the array again with numpy.save.";

/// An array whose header has been read.
pub(crate) struct Npy {
    source: Source,
    header: Header,
    rows_read: usize,
}

/// The header, which is written as a Python dictionary.
struct Header {
    /// NumPy's letter for the type, such as `f` for floats.
    kind: char,
    /// The bytes in one value.
    size: usize,
    /// Whether a value's bytes are in the other order than this processor's.
    swapped: bool,
    /// Whether the first axis changes fastest, in place of the last.
    fortran: bool,
    shape: Vec<usize>,
}

impl Header {
    fn parse(text: &str) -> std::result::Result<Self, String> {
        let value = |key: &str| {
            let after = text[text.find(key)? + key.len()..].strip_prefix(['\'', '"'])?;
            Some(after.trim_start().strip_prefix(':')?.trim_start())
        };
        let Some(descr) = value("descr").ok_or(DAMAGED)?.strip_prefix(['\'', '"']) else {
            return Err("it holds records with named fields. Save a plain array, or CSV.".into());
        };
        let descr = descr.split(['\'', '"']).next().unwrap_or("");
        let mut letters = descr.trim_start_matches(['<', '>', '|', '=']).chars();
        let (kind, size) = match (letters.next(), letters.as_str().parse::<u16>().map(usize::from))
        {
            (Some(kind @ 'f'), Ok(size @ (2 | 4 | 8)))
            | (Some(kind @ ('i' | 'u')), Ok(size @ (1 | 2 | 4 | 8)))
            | (Some(kind @ 'b'), Ok(size @ 1))
            | (Some(kind @ 'S'), Ok(size @ 1..)) => (kind, size),
            (Some('U'), Ok(letters @ 1..)) => ('U', letters * 4),
            (letter, _) => {
                let what = match letter {
                    Some('O') => "Python objects",
                    Some('c') => "complex numbers",
                    Some('M' | 'm') => "dates or times",
                    Some('f') => "floats whose layout depends on the processor",
                    _ => "values of an unknown type",
                };
                let advice = "Convert it with .astype(float) or .astype(str), and save it again.";
                return Err(format!("it holds {what} ({}). {advice}", quoted(descr)));
            }
        };
        let fortran = match value("fortran_order") {
            Some(rest) if rest.starts_with("True") => true,
            Some(rest) if rest.starts_with("False") => false,
            _ => return Err(DAMAGED.into()),
        };
        let axes = value("shape").and_then(|rest| rest.strip_prefix('(')?.split_once(')'));
        let axes = axes.ok_or(DAMAGED)?.0.split(',').map(str::trim).filter(|it| !it.is_empty());
        // Python 2 wrote an L after a long integer.
        let shape: Option<Vec<usize>> =
            axes.map(|it| it.trim_end_matches('L').parse().ok()).collect();
        let shape = shape.filter(|shape| shape.len() <= 64).ok_or(DAMAGED)?;
        let swapped = descr.starts_with(if cfg!(target_endian = "little") { '>' } else { '<' });
        Ok(Self { kind, size, swapped, fortran: fortran && shape.len() > 1, shape })
    }

    fn rows(&self) -> usize {
        self.shape.first().copied().unwrap_or(1)
    }

    /// Every axis after the first is laid out along the row.
    fn width(&self) -> usize {
        self.shape.iter().skip(1).fold(1, |width, &axis| axis.saturating_mul(width))
    }

    fn bytes(&self, rows: usize) -> u64 {
        (rows as u64).saturating_mul(self.width() as u64).saturating_mul(self.size as u64)
    }

    /// For each column of a row, which run of values holds it in Fortran order.
    fn fortran_runs(&self) -> Vec<usize> {
        let mut runs = vec![0];
        for &axis in &self.shape[1..] {
            let stride = runs.len();
            runs = runs.iter().flat_map(|run| (0..axis).map(move |at| run + at * stride)).collect();
        }
        runs
    }
}

impl Npy {
    pub fn open(mut source: Source) -> Result<Self> {
        let file = source.name.clone();
        let (mut magic, mut length) = ([0; 8], [0; 4]);
        source.read_exact(&mut magic)?;
        match magic[6] {
            1 => source.read_exact(&mut length[..2])?,
            2 | 3 => source.read_exact(&mut length)?,
            version => {
                let problem =
                    format!("it is .npy version {version}. Save it as version 1, 2 or 3.");
                return Err(Error::at(file, problem));
            }
        }
        // NumPy itself refuses a header past 10,000 bytes.
        let length @ ..=1_000_000 = u32::from_le_bytes(length) else {
            return Err(Error::at(file, DAMAGED));
        };
        let mut text = vec![0; length as usize];
        source.read_exact(&mut text)?;
        let header =
            Header::parse(&String::from_utf8_lossy(&text)).map_err(|it| Error::at(&file, it))?;
        let claimed = header.bytes(header.rows());
        if claimed == 0 {
            let problem = format!("the array is empty: its shape is {:?}.", header.shape);
            return Err(Error::at(file, problem));
        }
        if let Some(left) = source.remaining().filter(|&left| left < claimed) {
            let (claimed, left) = (size(claimed), size(left));
            let problem = format!(
                "its header claims {claimed} of values, but only {left} follow. The file is cut \
                 short or damaged: save or download it again."
            );
            return Err(Error::at(file, problem));
        }
        source.limits.check_shape(&file, 0, header.width())?;
        Ok(Self { source, header, rows_read: 0 })
    }

    pub fn whole(mut self) -> Result<Table> {
        self.take(self.header.rows())
    }

    /// The next rows, in about this many bytes. In Fortran order no row ends before the file does.
    pub fn next(&mut self, bytes: usize) -> Result<Option<Table>> {
        let left = self.header.rows() - self.rows_read;
        let fitting = bytes.div_ceil(self.header.width() * self.header.size.max(4));
        let rows = if self.header.fortran { left } else { left.min(fitting) };
        (rows > 0).then(|| self.take(rows)).transpose()
    }

    fn take(&mut self, rows: usize) -> Result<Table> {
        let (file, limits) = (self.source.name.clone(), self.source.limits);
        let (before, width) = (self.rows_read, self.header.width());
        limits.check_bytes(&file, self.header.bytes(rows))?;
        limits.check_shape(&file, rows, 0)?;
        self.rows_read += rows;
        let mut heading = Heading::numbered(&file, width);
        if let [_, axes @ ..] = &self.header.shape[..]
            && axes.len() > 1
        {
            let axes: Vec<String> = axes.iter().map(usize::to_string).collect();
            let note = format!("Each {} block of the array is a row of {width}.", axes.join(" x "));
            heading.notes.push(note);
        }
        // Each type becomes the smallest of the three that holds it.
        let values: Values = match (self.header.kind, self.header.size) {
            ('f', 8) => self.values::<f64>(rows)?.into(),
            ('f', 4) => self.values::<f32>(rows)?.into(),
            ('u' | 'b', 1) => self.values::<u8>(rows)?.into(),
            ('f', _) => self.widened(rows, half)?.into(),
            ('i', 1) => self.widened(rows, |value: i8| f32::from(value))?.into(),
            ('i', 2) => self.widened(rows, |value: i16| f32::from(value))?.into(),
            ('u', 2) => self.widened(rows, |value: u16| f32::from(value))?.into(),
            ('i', 4) => self.widened(rows, |value: i32| f64::from(value))?.into(),
            ('u', 4) => self.widened(rows, |value: u32| f64::from(value))?.into(),
            ('i', _) => self.widened(rows, |value: i64| value as f64)?.into(),
            ('u', _) => self.widened(rows, |value: u64| value as f64)?.into(),
            _ => return self.strings(heading, rows, before),
        };
        Array::table(heading, values, before, limits)
    }

    /// The next rows' values, read straight into the buffer that the models will use.
    fn values<T: Pod + Send + Sync>(&mut self, rows: usize) -> Result<Vec<T>> {
        let width = self.header.width();
        let mut values: Vec<T> = zeros(&self.source.name, rows * width)?;
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut values);
        self.source.read_exact(bytes)?;
        if self.header.swapped {
            bytes.chunks_exact_mut(size_of::<T>()).for_each(<[u8]>::reverse);
        }
        if !self.header.fortran {
            return Ok(values);
        }
        // A few rows at a time, so that both sides of the copy stay in the cache.
        let (runs, mut turned) =
            (self.header.fortran_runs(), zeros(&self.source.name, values.len())?);
        let blocks = turned.chunks_mut(64 * width).enumerate();
        Threads::for_work(2 * values.len()).map(blocks, |(index, block): (usize, &mut [T])| {
            for (column, run) in runs.iter().enumerate() {
                let from = &values[run * rows + 64 * index..];
                block
                    .chunks_exact_mut(width)
                    .zip(from)
                    .for_each(|(row, &value)| row[column] = value);
            }
        });
        Ok(turned)
    }

    fn widened<T: Pod + Send + Sync, U: Pod>(
        &mut self,
        rows: usize,
        widen: impl Fn(T) -> U,
    ) -> Result<Vec<U>> {
        let narrow = self.values::<T>(rows)?;
        let mut wide = zeros(&self.source.name, narrow.len())?;
        wide.iter_mut().zip(narrow).for_each(|(wide, narrow)| *wide = widen(narrow));
        Ok(wide)
    }

    /// An array of strings, such as class names, is a table of text.
    fn strings(&mut self, heading: Heading, rows: usize, before: usize) -> Result<Table> {
        let Header { kind, size, swapped, fortran, .. } = self.header;
        let width = self.header.width();
        self.source.limits.check_shape(&heading.file, rows, width)?;
        let mut bytes: Vec<u8> = zeros(&heading.file, rows * width * size)?;
        self.source.read_exact(&mut bytes)?;
        let letter = |bytes: &[u8; 4]| {
            let code = u32::from_ne_bytes(*bytes);
            char::from_u32(if swapped { code.swap_bytes() } else { code }).unwrap_or('\u{fffd}')
        };
        let (runs, mut text) = (fortran.then(|| self.header.fortran_runs()), String::new());
        for (row, column) in (0..rows).flat_map(|row| (0..width).map(move |it| (row, it))) {
            let at = runs.as_ref().map_or(row * width + column, |runs| runs[column] * rows + row);
            let value = &bytes[at * size..][..size];
            let value: String = match kind {
                'U' => value.as_chunks().0.iter().map(letter).collect(),
                _ => String::from_utf8_lossy(value).into(),
            };
            let value = value.trim_end_matches('\0');
            push_cell(&mut text, if value.is_empty() { "?" } else { value });
            text.push(if column + 1 < width { ',' } else { '\n' });
        }
        let layout = Layout::declared(heading, vec![Declared::Text; width], self.source.limits);
        layout.whole(text, Position { byte: 0, line: before + 1 })
    }
}

/// A half-precision float: a sign, 5 bits of exponent and 10 of fraction.
fn half(bits: u16) -> f32 {
    let fraction = f32::from(bits & 0x3ff);
    let size = match bits >> 10 & 0x1f {
        0 => fraction / 16_777_216.0,
        31 if fraction == 0.0 => f32::INFINITY,
        31 => f32::NAN,
        exponent => (1024.0 + fraction) * (1u32 << exponent) as f32 / 33_554_432.0,
    };
    if bits >> 15 == 1 { -size } else { size }
}
