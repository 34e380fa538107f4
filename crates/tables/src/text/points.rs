//! Points as textbooks print them, `(1, 5) neg`, and near misses that would be cut into nonsense.

use super::Dialect;
use crate::error::quoted;
use crate::number::{self, is_number};
use crate::{Decimal, Error, Result};

/// Whether these first rows are such points, which [`Dialect::POINTS`] cuts into `width` cells.
pub(super) fn are_listed(file: &str, rows: &[&str], width: usize) -> Result<bool> {
    // These mark off the cells of an ordinary table, whatever the cells hold.
    if rows.iter().any(|row| row.trim_end_matches(';').contains(['\t', ';', '|', '"'])) {
        return Ok(false);
    }
    let points: Vec<_> = rows.iter().filter_map(|row| Some((row, around_brackets(row)?))).collect();
    if points.len() * 2 <= rows.len() {
        return check_marks(file, rows, width).map(|()| false);
    }
    let refuse = |row: &str, problem| Err(Error::at(file, format!("{} {problem}", quoted(row))));
    let words = |text: &str| Dialect::POINTS.cells(text).count();
    let is_loss = |[_, inside, after]: &[&str; 3]| {
        number::parse(inside, Decimal::Point).is_some() || (is_number(inside) && words(after) == 0)
    };
    if points.iter().all(|(_, parts)| is_loss(parts)) {
        let advice = "could be a point or a loss. Take the brackets off a point, and write a loss \
                      with a minus sign.";
        return refuse(points[0].0, advice);
    }
    let is_plain = |[name, _, class]: &[&str; 3]| {
        words(name) <= 1 && words(class) <= 1 && !name.contains(')') && !class.contains([':', ';'])
    };
    if let Some((row, _)) = points.iter().find(|(_, parts)| !is_plain(parts)) {
        return refuse(row, "is a point with more around it than a class. Write it as 1,5,neg.");
    }
    let coordinates = words(points[0].1[1]);
    match rows.iter().take_while(|row| around_brackets(row).is_none()).last() {
        Some(header) if words(header) + coordinates == width + 1 && !has_number(header) => {
            refuse(header, "has one name for a whole point. Name each coordinate, as in x y class.")
        }
        _ => Ok(true),
    }
}

/// Refuses rows such as `1,5 neg`, unless a header or the file's name shows what parts the cells.
fn check_marks(file: &str, rows: &[&str], width: usize) -> Result<()> {
    let has_both = |row: &&str| {
        let (numbers, class) = row.trim().rsplit_once(' ').unwrap_or(("", ""));
        is_coordinates(numbers) && !is_number(class) && !class.contains(',')
    };
    let (above, typed) = rows.split_at(rows.iter().position(has_both).unwrap_or(rows.len()));
    let is_settled = match above.last() {
        Some(header) if !has_number(header) => Dialect::POINTS.cells(header).count() != width,
        _ => false,
    };
    let is_csv = file.to_lowercase().contains(".csv") || above.iter().any(|row| row.contains(','));
    if is_settled || is_csv || typed.len() < 2 || !typed.iter().all(has_both) {
        return Ok(());
    }
    let problem = format!(
        "{} has both a comma and a space between its values. If they are {width} cells, use one \
         mark throughout. Otherwise give --separator space or --separator ,",
        quoted(typed[0])
    );
    Err(Error::at(file, problem))
}

/// What stands before, inside and after a row's brackets, if they hold coordinates.
fn around_brackets(row: &str) -> Option<[&str; 3]> {
    let (before, rest) = row.rsplit_once('(')?;
    let (inside, after) = rest.split_once(')')?;
    is_coordinates(inside).then_some([before, inside, after])
}

fn is_coordinates(text: &str) -> bool {
    text.contains(',') && text.split(',').all(|part| is_number(part.trim()))
}

fn has_number(row: &str) -> bool {
    row.split_whitespace().any(is_number)
}
