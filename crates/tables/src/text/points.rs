//! Points as textbooks print them: `(1, 5) neg`, or typed in haste, `1,5 neg`.

use super::Dialect;
use crate::error::quoted;
use crate::number::{self, is_number};
use crate::{Decimal, Error, Result};

/// Whether these first rows are such points, which [`Dialect::POINTS`] cuts into `width` cells.
pub(super) fn are_listed(file: &str, rows: &[&str], width: usize) -> Result<bool> {
    let bracketed: Vec<&str> = rows.iter().filter_map(|row| in_brackets(row)).collect();
    if bracketed.len() * 2 > rows.len() {
        // Accountants put a loss in brackets.
        if bracketed.iter().all(|inside| number::parse(inside, Decimal::Point).is_some()) {
            let problem = format!(
                "{} could be a point or a loss. Take the brackets off a point; write a loss \
                 with a minus sign.",
                quoted(&format!("({})", bracketed[0]))
            );
            return Err(Error::at(file, problem));
        }
        return Ok(true);
    }

    let is_typed = |row: &&str| before_class(row).is_some();
    let (above, typed) = rows.split_at(rows.iter().position(is_typed).unwrap_or(rows.len()));
    if typed.len() < 2 || !typed.iter().all(is_typed) {
        return Ok(false);
    }
    // A header says how many columns there are.
    if let Some(header) = above.last() {
        let is_csv = header.split(',').count() + 1 == width;
        return Ok(!is_csv && Dialect::POINTS.cells(header).count() == width);
    }
    let is_fraction = |numbers| number::parse(numbers, Decimal::Comma).is_some();
    if typed.iter().filter_map(|row| before_class(row)).all(is_fraction) {
        let problem = format!(
            "{} has both a comma and a space between its values. If they are {width} cells, use \
             one mark throughout. If the comma is a decimal mark, give --separator space.",
            quoted(typed[0])
        );
        return Err(Error::at(file, problem));
    }
    Ok(true)
}

fn is_coordinates(text: &str) -> bool {
    text.contains(',') && text.split(',').all(|part| part.trim().parse::<f64>().is_ok())
}

/// The coordinates in a row's one pair of brackets, unless quotes or other marks part its cells.
fn in_brackets(row: &str) -> Option<&str> {
    let (before, after) = row.split_once(')')?;
    let (name, inside) = before.rsplit_once('(')?;
    // A class may follow, and then a name may come first. Any more is a table of another kind.
    let words = |text: &str| Dialect::POINTS.cells(text).count();
    let is_plain =
        !row.contains(['"', ';', '|']) && words(after) <= 1 && words(name) <= words(after);
    // In a sheet saved with tabs, `(1,5)` is a loss of one and a half.
    let is_loss = row.contains('\t') && is_number(inside);
    (is_plain && !is_loss && is_coordinates(inside)).then_some(inside)
}

/// The coordinates of a row that is those, a space and one word. `1,5 kg` is a weight.
fn before_class(row: &str) -> Option<&str> {
    let (numbers, class) = row.trim().rsplit_once(' ')?;
    let is_word = !is_number(class) && !number::is_unit(class) || class == "-";
    (is_word && !class.contains([',', ';', '\t']) && is_coordinates(numbers)).then_some(numbers)
}
