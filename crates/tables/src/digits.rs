//! Plain numbers, such as `-1.5e3`, read as quickly as a large file needs.

use crate::Decimal;

/// A long number has its decimal comma swapped for a point in a buffer of this many bytes.
const LONGEST_SWAPPED: usize = 32;

const TENS: [i64; 16] = {
    let (mut tens, mut power) = ([1; 16], 1);
    while power < 16 {
        tens[power] = 10 * tens[power - 1];
        power += 1;
    }
    tens
};

/// Reads the plain number that `bytes` start with, and counts its bytes.
#[inline(always)]
pub(crate) fn leading(bytes: &[u8], decimal: Decimal) -> Option<(f64, usize)> {
    short(bytes, decimal.mark()).or_else(|| long(bytes, decimal))
}

/// Up to 15 digits with no exponent, as nearly every cell has. Both they and the power of ten are
/// then exact in f64, so one division gives the correctly rounded value.
#[inline(always)]
fn short(bytes: &[u8], mark: u8) -> Option<(f64, usize)> {
    // The sign is taken without a branch, since in a centred column it is a coin toss.
    let minus = usize::from(*bytes.first()? == b'-');
    let (mut at, mut digits, mut places) = (minus, 0, 0);
    let whole = take_digits(bytes, &mut at, &mut digits);
    if bytes.get(at) == Some(&mark) {
        at += 1;
        let (value, count) =
            bytes[at..].first_chunk().map_or((0, 0), |&eight| leading_digits(eight));
        (digits, at) = (digits.wrapping_mul(TENS[count]).wrapping_add(value), at + count);
        places = count + take_digits(bytes, &mut at, &mut digits);
    }
    if !(1..=15).contains(&(whole + places)) || matches!(bytes.get(at), Some(b'e' | b'E')) {
        return None;
    }
    let size = digits as f64 / TENS[places] as f64;
    Some((f64::from_bits(size.to_bits() | (minus as u64) << 63), at))
}

/// Adds the digits from `at` on to the end of `digits`, and counts them.
#[inline(always)]
fn take_digits(bytes: &[u8], at: &mut usize, digits: &mut i64) -> usize {
    let start = *at;
    while let Some(digit @ 0..=9) = bytes.get(*at).map(|byte| byte.wrapping_sub(b'0')) {
        (*digits, *at) = (digits.wrapping_mul(10).wrapping_add(digit.into()), *at + 1);
    }
    *at - start
}

/// The value and the count of the digits that eight bytes start with, all in one word.
#[inline(always)]
fn leading_digits(eight: [u8; 8]) -> (i64, usize) {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let word = u64::from_le_bytes(eight) ^ (0x30 * EACH);
    // Adding 118 sets the top bit of a byte from 10 up.
    let count = ((word.wrapping_add(118 * EACH) | word) & (0x80 * EACH)).trailing_zeros() / 8;
    // Move the digits to the end, then join neighbours: into twos, fours and all eight.
    let word = word.unbounded_shl(64 - 8 * count);
    let word = (word * 10 + (word >> 8)) & 0x00ff_00ff_00ff_00ff;
    let word = (word * 100 + (word >> 16)) & 0x0000_ffff_0000_ffff;
    (((word & 0xffff) * 10_000 + (word >> 32)) as i64, count as usize)
}

#[inline(never)]
fn long(bytes: &[u8], decimal: Decimal) -> Option<(f64, usize)> {
    let (value, length) = match decimal {
        Decimal::Point => fast_float2::parse_partial::<f64, _>(bytes).ok()?,
        Decimal::Comma => {
            let mut swapped = [0; LONGEST_SWAPPED];
            for (to, &from) in swapped.iter_mut().zip(bytes) {
                match from {
                    b',' => *to = b'.',
                    b'0'..=b'9' | b'-' | b'+' | b'e' | b'E' => *to = from,
                    _ => break,
                }
            }
            fast_float2::parse_partial::<f64, _>(&swapped).ok()?
        }
    };
    // The parser also knows the words `nan` and `inf`, which are not plain numbers.
    (!bytes[length - 1].is_ascii_alphabetic()).then_some((value, length))
}

/// Reads a text that is one plain number and no more.
pub(crate) fn plain(text: &str, decimal: Decimal) -> Option<f64> {
    if decimal == Decimal::Comma && text.len() > LONGEST_SWAPPED && !text.contains('.') {
        return plain(&text.replace(',', "."), Decimal::Point);
    }
    let (value, length) = leading(text.as_bytes(), decimal)?;
    (length == text.len()).then_some(value)
}
