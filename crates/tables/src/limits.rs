//! How large a file may be, and taking memory for it without ending the process.

use crate::{Error, Result};

/// The sizes past which a file is refused, before memory is spent on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// Bytes in the file, once unpacked.
    pub bytes: u64,
    /// Bytes in one line.
    pub line: usize,
    /// Rows in the table.
    pub rows: usize,
    /// Columns in the table.
    pub columns: usize,
    /// Rows times columns, in a table and in its features. An array is limited by its bytes.
    pub cells: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            bytes: 4 << 30,
            line: 16 << 20,
            rows: 50_000_000,
            columns: 200_000,
            cells: 500_000_000,
        }
    }
}

impl Limits {
    /// Tables pack to a tenth of their size or so; a file made to exhaust memory, to a thousandth.
    const PACKING: u64 = 100;
    /// Up to this size, a file may be packed as tightly as it likes.
    const HARMLESS: u64 = 64 << 20;

    pub(crate) fn check_shape(&self, file: &str, rows: usize, columns: usize) -> Result<()> {
        let (found, limit) = if rows > self.rows {
            (format!("{rows} rows or more"), self.rows)
        } else if columns > self.columns {
            (format!("{columns} columns"), self.columns)
        } else if rows.saturating_mul(columns) > self.cells {
            (format!("{rows} rows of {columns} cells"), self.cells)
        } else {
            return Ok(());
        };
        Err(Error::at(
            file,
            format!("it has {found}, past the limit of {limit}. Use a part of it."),
        ))
    }

    pub(crate) fn check_bytes(&self, file: &str, bytes: u64) -> Result<()> {
        if bytes <= self.bytes {
            return Ok(());
        }
        let limit = size(self.bytes);
        Err(Error::at(file, format!("its contents pass the limit of {limit}. Use a part of it.")))
    }

    pub(crate) fn check_line(&self, file: &str, line: usize, bytes: usize) -> Result<()> {
        if bytes <= self.line {
            return Ok(());
        }
        let problem = format!(
            "this line is longer than the limit of {}. Check that the file is a table, with one \
             row to a line and every quote closed.",
            size(self.line as u64)
        );
        Err(Error::on_line(file, line, problem))
    }

    /// The most that `packed` bytes may unpack to.
    pub(crate) fn unpacked(packed: u64) -> u64 {
        packed.saturating_mul(Self::PACKING).max(Self::HARMLESS)
    }

    pub(crate) fn check_unpacked(&self, file: &str, packed: u64, unpacked: u64) -> Result<()> {
        if unpacked > Self::unpacked(packed) {
            return Err(Error::at(file, Self::packed_too_tightly()));
        }
        self.check_bytes(file, unpacked)
    }

    pub(crate) fn packed_too_tightly() -> String {
        format!(
            "it unpacks to over {} times its size, which is the limit. If it really is a table, \
             save it as a plain file first.",
            Self::PACKING
        )
    }
}

/// A number of bytes, in the unit that suits it.
pub(crate) fn size(bytes: u64) -> String {
    let units = [(40, "TiB"), (30, "GiB"), (20, "MiB"), (10, "KiB")];
    match units.into_iter().find(|&(shift, _)| bytes >> shift > 0) {
        Some((shift, unit)) => {
            format!("{} {unit}", (bytes as f64 / (1u64 << shift) as f64 * 10.0).round() / 10.0)
        }
        None => format!("{bytes} bytes"),
    }
}

/// A buffer of zeros, or an error where plain allocation would end the process.
pub(crate) fn zeros<T: bytemuck::Zeroable>(file: &str, count: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(count).map_err(|()| out_of_memory(file))
}

pub(crate) fn out_of_memory(file: &str) -> Error {
    Error::at(file, "there is not enough memory to hold it. Use a part of it.")
}
