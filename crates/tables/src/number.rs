//! Numbers as people write them: `-1.5e3`, `1.234,5`, `$1,200`, `(40)`, `12 %`, `39.1 mm`.

use crate::Decimal;
use std::borrow::Cow;
use unicode_normalization::UnicodeNormalization;

const CURRENCIES: [&str; 14] =
    ["$", "€", "£", "¥", "₹", "₩", "₽", "₺", "R$", "US$", "USD", "EUR", "GBP", "CHF"];

/// Only known units are taken off a number: `1st` and `3B` are names, and `5k` is not 5.
const UNITS: [&str; 58] = [
    "%", "‰", "°", "°C", "°F", "nm", "μm", "mm", "cm", "m", "km", "in", "ft", "mi", "m²", "cm²",
    "km²", "m³", "cm³", "ha", "μg", "mg", "g", "kg", "lb", "lbs", "oz", "ml", "mL", "l", "L", "ms",
    "s", "sec", "min", "h", "hr", "hrs", "day", "days", "yr", "yrs", "year", "years", "km/h",
    "m/s", "mph", "Hz", "kHz", "kW", "kWh", "hp", "kcal", "ppm", "mmHg", "mg/dL", "kr", "zł",
];

/// A number, and the unit or currency written beside it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Number {
    pub value: f64,
    pub unit: Option<&'static str>,
}

/// Reads a whole cell as a number. Infinity is one, so that the caller can refuse it by name.
#[inline]
pub(crate) fn parse(cell: &str, decimal: Decimal) -> Option<Number> {
    plain(cell, decimal).and_then(bare).or_else(|| dressed(cell, decimal))
}

fn bare(value: f64) -> Option<Number> {
    Some(Number { value, unit: None })
}

/// A number with more to it than digits.
fn dressed(cell: &str, decimal: Decimal) -> Option<Number> {
    let cell: Cow<str> = if cell.is_ascii() { cell.into() } else { plainly(cell).into() };
    let mut rest = cell.trim();
    if !rest.bytes().any(|byte| byte.is_ascii_digit()) {
        let word = rest.strip_prefix(['-', '+']).unwrap_or(rest);
        let endless = ["inf", "infinity", "∞"].iter().any(|name| name.eq_ignore_ascii_case(word));
        return if endless { bare(f64::INFINITY) } else { None };
    }

    // Accountants put a loss in brackets, or its sign at the end.
    let bracketed = rest.strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
    let negated = bracketed.or(rest.strip_prefix('-')).or(rest.strip_suffix('-'));
    rest = negated.unwrap_or(rest);

    let start = rest.find(|c: char| c.is_ascii_digit() || "+-.,".contains(c))?;
    let end = rest.rfind(|c: char| c.is_ascii_digit() || c == '.')? + 1;
    let known = |list: &[&'static str], unit: &str| list.iter().copied().find(|&it| it == unit);
    let unit = match (rest[..start].trim(), rest[end..].trim()) {
        ("", "") => None,
        (before, "") => Some(known(&CURRENCIES, before)?),
        ("", after) => Some(known(&CURRENCIES, after).or(known(&UNITS, after))?),
        _ => return None,
    };
    let core = rest.get(start..end)?;
    if negated.is_some() && core.starts_with(['-', '+']) {
        return None;
    }
    let value = plain(core, decimal).or_else(|| plain(&ungrouped(core, decimal)?, decimal))?;
    Some(Number { value: if negated.is_some() { -value } else { value }, unit })
}

/// Whether a cell is a number under either decimal mark.
pub(crate) fn is_number(cell: &str) -> bool {
    parse(cell, Decimal::Point).or_else(|| parse(cell, Decimal::Comma)).is_some()
}

/// Reads a text that is digits, with perhaps a sign, a decimal mark and an exponent.
#[inline]
fn plain(text: &str, decimal: Decimal) -> Option<f64> {
    // The parser also knows the words `nan` and `inf`, which are not plain numbers.
    if text.as_bytes().last()?.is_ascii_alphabetic() {
        return None;
    }
    if decimal == Decimal::Comma {
        let swapped = (!text.contains('.')).then(|| text.replacen(',', ".", 1))?;
        return fast_float2::parse(swapped).ok();
    }
    // The sign is taken without a branch, since in a centred column it is a coin toss.
    let [first, second] = *text.as_bytes().first_chunk().unwrap_or(b"00");
    let minus = usize::from((first == b'-') & second.is_ascii_digit());
    let size: f64 = fast_float2::parse(&text.as_bytes()[minus..]).ok()?;
    Some(f64::from_bits(size.to_bits() | (minus as u64) << 63))
}

/// Text with plain digits, spaces and minus signs. Raised digits stay raised: `2²` is not 22.
fn plainly(text: &str) -> String {
    let mut plain = String::new();
    for c in text.chars() {
        match c {
            '−' | '–' => plain.push('-'),
            _ if c.is_ascii() || (c.is_numeric() && !('０'..='９').contains(&c)) => plain.push(c),
            _ => plain.extend(c.nfkc()),
        }
    }
    plain
}

/// Takes out the marks between thousands, if they stand where such marks do.
fn ungrouped(text: &str, decimal: Decimal) -> Option<String> {
    let (whole, fraction) =
        text.split_at(text.find(char::from(decimal.mark())).unwrap_or(text.len()));
    let marks = [char::from(decimal.other().mark()), ' ', '\'', '’'];
    let mark = marks.into_iter().find(|&mark| whole.contains(mark))?;
    let groups: Vec<&str> = whole.strip_prefix(['-', '+']).unwrap_or(whole).split(mark).collect();
    let [first, middle @ .., last] = &groups[..] else { return None };
    let all_of = |length| middle.iter().all(|group| group.len() == length);
    // India writes 12,34,567.
    let regular = (all_of(3) || (mark == ',' && all_of(2))) && last.len() == 3;
    let valid = regular
        && (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.iter().all(|group| group.bytes().all(|byte| byte.is_ascii_digit()));
    valid.then(|| whole.replace(mark, "") + fraction)
}

/// Whether a cell reads as a unit alone, such as `mm`, `(kg)` or `[-]`.
pub(crate) fn is_unit(cell: &str) -> bool {
    let bracketed = |open, close| cell.starts_with(open) && cell.ends_with(close);
    UNITS.contains(&cell)
        || CURRENCIES.contains(&cell)
        || ["-", "unit", "units"].iter().any(|word| word.eq_ignore_ascii_case(cell))
        || ((bracketed('(', ')') || bracketed('[', ']')) && !is_number(cell))
}

/// The shortest text that reads back as the same number.
pub(crate) fn written(value: f64) -> String {
    if value == 0.0 {
        "0".into()
    } else if (1e-5..1e21).contains(&value.abs()) {
        value.to_string()
    } else {
        format!("{value:e}")
    }
}
