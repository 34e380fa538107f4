//! Numbers as a reader wants them: only the digits that mean something, and never `NaN` or `-0`.

use phrases::grouped;
pub use phrases::{count, cut, few, list, whole};

/// Below this a squared loss is rounding error, whose digits differ between processors.
pub const ROUNDING_FLOOR: f64 = 1e-28;

/// Up to four significant digits, with no trailing zeros: `0.5`, `3.142`, `12,346`, `1.5e-7`.
pub fn num(x: f64) -> String {
    trimmed(&sig(x, 4))
}

/// This many significant digits, with an exponent when tiny or huge: `0.500`, `1.23e-7`.
/// Digits before the point are never rounded away.
pub fn sig(x: f64, digits: usize) -> String {
    if x == 0.0 || !x.is_finite() {
        return fixed(x, 0);
    }
    let decimals = digits.max(1) - 1;
    // The exponent is read after rounding, so that 9.996 to three digits is 10.0 and not 10.00.
    let scientific = format!("{x:.decimals$e}");
    match scientific.split_once('e').and_then(|(_, exponent)| exponent.parse::<i32>().ok()) {
        Some(exponent @ -4..=8) => fixed(x, (decimals as i32 - exponent).max(0) as usize),
        _ => scientific,
    }
}

/// This many decimals: `0.50`. Thousands are marked from 10,000, so that a year stays a year.
pub fn fixed(x: f64, decimals: usize) -> String {
    if x.is_nan() {
        return "undefined".into();
    } else if x.is_infinite() {
        return "too large".into();
    } else if x.abs() >= 1e15 {
        return format!("{x:.2e}");
    }
    let digits = format!("{:.decimals$}", x.abs());
    let sign = if x < 0.0 && digits.contains(|c| ('1'..='9').contains(&c)) { "-" } else { "" };
    let (integer, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    if integer.len() > 4 {
        format!("{sign}{}{fraction}", grouped(integer))
    } else {
        format!("{sign}{digits}")
    }
}

/// A share of one as a percentage: `12.5%`. Only none and all are shown as `0.0%` and `100.0%`.
pub fn percent(share: f64) -> String {
    match fixed(100.0 * share, 1).as_str() {
        words if !share.is_finite() => words.into(),
        "0.0" if share > 1e-12 => "<0.1%".into(),
        "100.0" if share < 1.0 - 1e-12 => ">99.9%".into(),
        digits => format!("{digits}%"),
    }
}

/// A loss to three digits, or as a bound once it is under [`ROUNDING_FLOOR`].
pub fn loss(x: f64) -> String {
    if x.abs() < ROUNDING_FLOOR { format!("< {ROUNDING_FLOOR:e}") } else { sig(x, 3) }
}

/// Coordinates: `(0.5, 10)`. Thousands are not marked, since here a comma parts two numbers.
pub fn point(coordinates: &[f64]) -> String {
    format!(
        "({})",
        coordinates.iter().map(|&x| num(x).replace(',', "")).collect::<Vec<_>>().join(", ")
    )
}

/// The same number without the zeros that end its fraction.
pub(crate) fn trimmed(number: &str) -> String {
    if !number.contains('.') {
        return number.into();
    }
    let (digits, exponent) = number.split_at(number.find('e').unwrap_or(number.len()));
    format!("{}{exponent}", digits.trim_end_matches('0').trim_end_matches('.'))
}
