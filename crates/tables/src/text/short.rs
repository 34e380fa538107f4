//! Numbers of up to eight bytes and a sign, as most cells are, converted many at a time.
//!
//! Each is worked on as one 64-bit word with no branch, so the loop runs on vector instructions.

use crate::Decimal;
use search::Level;

/// A one in each byte.
const EACH: u64 = 0x0101_0101_0101_0101;

/// The start of a cell, which may be a short number.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Short {
    /// Eight bytes from just after the sign.
    word: u64,
    /// How many of them are the cell's. The top bit is the sign.
    length: u64,
}

/// The numbers to leave to the slow path, since they would show something new about their column.
#[derive(Debug, Clone, Copy)]
pub(super) struct News {
    pub nonzero: bool,
    pub marked: bool,
}

impl Short {
    /// The cell of this `length` that `bytes` start with.
    #[inline(always)]
    pub fn new(bytes: &[u8], length: usize) -> Self {
        let Some(nine) = bytes.first_chunk::<9>() else { return Self::default() };
        let minus = usize::from((nine[0] == b'-') & (length > 0));
        let word = nine[minus..].first_chunk().map_or(0, |&eight| u64::from_le_bytes(eight));
        Self { word, length: (length - minus) as u64 | (minus as u64) << 63 }
    }

    /// NaN unless it is digits with at most one mark, is not padded with zeros, and is no news.
    #[inline(always)]
    fn value(self, mark: u8, news: News) -> f64 {
        let (sign, length) = (self.length & 1 << 63, self.length & !(1 << 63));
        let word = self.word ^ (u64::from(b'0') * EACH);
        let is_padded = (word & 0xf0ff == 0) & (length > 3);
        // The cell moves to the end of the word, with zeros before it.
        let word = word << (length.wrapping_mul(56) % 64);
        // Adding 118 sets the top bit of a byte from 10 up. This has a one for each such byte.
        let other = (((word & (127 * EACH)) + 118 * EACH) | word) >> 7 & EACH;
        let (at_mark, before) = ((other << 8).wrapping_sub(other), other.max(1) - 1);
        let is_marked = other != 0;
        let is_number = (length <= 8)
            & (length > u64::from(is_marked))
            & (other & before == 0)
            & ((word ^ (u64::from(mark ^ b'0') * EACH)) & at_mark == 0);
        // The digits before the mark move up over it. A one in its place is the power of ten.
        let digits = joined((word & before) << 8 | word & !(before | at_mark));
        let power = joined(if is_marked { other } else { 1 << 56 });
        let is_news = (news.nonzero & (digits != 0)) | (news.marked & is_marked);
        // Both are exact in f64, so one division gives the correctly rounded value.
        let value = f64::from_bits((f64::from(digits) / f64::from(power)).to_bits() | sign);
        if is_number & !is_padded & !is_news { value } else { f64::NAN }
    }
}

/// Writes the value of each cell, or NaN for one that needs a closer look.
pub(super) fn convert(cells: &[Short], decimal: Decimal, news: News, values: &mut [f64]) {
    let mark = decimal.mark();
    Level::best().run(
        #[inline(always)]
        || {
            for (value, cell) in values.iter_mut().zip(cells) {
                *value = cell.value(mark, news);
            }
        },
    );
}

/// Eight digits as one number: neighbours join into twos, then fours, then all eight.
#[inline(always)]
fn joined(digits: u64) -> i32 {
    let twos = digits.wrapping_mul(10).wrapping_add(digits >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = twos.wrapping_mul(100).wrapping_add(twos >> 16);
    ((fours & 0xffff) * 10_000 + (fours >> 32 & 0xffff)) as i32
}
