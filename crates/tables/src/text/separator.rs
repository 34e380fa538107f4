//! Finding what stands between cells: the mark that cuts the most rows into equally many.

use super::{Dialect, Position, Records, points};
use crate::error::quoted;
use crate::number::{self, is_number};
use crate::{Decimal, Error, Options, Result};

/// The dialect of a text, and where it starts once Excel's `sep=;` line is passed.
pub(super) fn find(file: &str, text: &str, options: &Options) -> Result<(Dialect, Position)> {
    let mut lines = Records::new(file, text, Dialect::ONE_COLUMN, Position::START, options.limits);
    let first = lines.read().ok().flatten().map_or("", |record| record.of(text));
    let (hint, start) = match first.trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', mark, rest @ ..]
            if rest.iter().all(|byte| byte == mark) =>
        {
            (Some(char::from(*mark)), lines.next)
        }
        _ => (None, Position::START),
    };
    let dialect = match options.separator.or(hint) {
        None => guess(file, text, options)?,
        Some(mark @ ('\t' | ' ')) => Dialect::of(mark as u8),
        Some(mark) if mark.is_ascii_punctuation() && !"\".+-".contains(mark) => {
            Dialect::of(mark as u8)
        }
        Some(mark) => {
            let problem = format!(
                "{mark:?} cannot separate cells. Give --separator a comma, a semicolon, a tab, a \
                 space or a mark such as |."
            );
            return Err(Error::at(file, problem));
        }
    };
    Ok((dialect, start))
}

/// The first rows of a text, as one separator would cut them.
struct Trial<'a> {
    dialect: Dialect,
    rows: Vec<&'a str>,
    /// The commonest number of cells in a row.
    width: usize,
    /// The share of rows that have that many.
    agreement: f64,
}

impl<'a> Trial<'a> {
    fn new(text: &'a str, dialect: Dialect, options: &Options) -> Option<Self> {
        let sample = Records::new("", text, dialect, Position::START, options.limits).sample();
        let mut rows: Vec<&str> = sample.ok()?.iter().map(|record| record.of(text)).collect();
        if rows.last().is_some_and(|row| !row.starts_with('#')) {
            rows.retain(|row| !row.starts_with('#'));
        }
        let widths: Vec<usize> = rows.iter().map(|row| dialect.cells(row).count()).collect();
        // Rows that are not cut at all may be a long title, so long as a third of the rows are cut,
        // or those at the end are plainly a table.
        let cut: Vec<usize> = widths.iter().copied().filter(|&width| width > 1).collect();
        let width = commonest(&cut)?;
        let is_row = |row: &&&str| {
            dialect.cells(row).count() == width && dialect.cells(row).any(|it| is_number(it.trim()))
        };
        if cut.len() * 3 <= rows.len() && rows.iter().rev().take(3).take_while(is_row).count() < 3 {
            return None;
        }
        let agreeing = widths.iter().filter(|&&found| found == width).count();
        Some(Self { dialect, width, agreement: agreeing as f64 / rows.len() as f64, rows })
    }

    /// Whether most rows have a cell that passes a test.
    fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        let passes = |row: &&&str| self.dialect.cells(row).take(50).any(|cell| test(cell.trim()));
        self.rows.iter().filter(passes).count() * 2 >= self.rows.len()
    }
}

fn guess(file: &str, text: &str, options: &Options) -> Result<Dialect> {
    if options.decimal != Some(Decimal::Comma)
        && let Some(trial) = Trial::new(text, Dialect::POINTS, options)
        && points::are_listed(file, &trial.rows, trial.width)?
    {
        return Ok(trial.dialect);
    }
    // The rarer a mark is inside cells, the later it stands here, and the last of equals wins.
    let marked = b",|;\t".iter().filter_map(|&mark| Trial::new(text, Dialect::of(mark), options));
    let marked = marked.max_by(|a, b| a.agreement.total_cmp(&b.agreement));
    let uncut = |cell: &str| {
        cell.contains([' ', '\t']) && cell.split_whitespace().all(is_number) && !is_number(cell)
    };
    let spaced = || Trial::new(text, Dialect::of(b' '), options);
    let Some(marked) = marked else {
        // Spaces also stand between the words of a single column.
        let named_csv = file.to_lowercase().contains(".csv");
        let is_table = |trial: &Trial| match trial.mostly(is_number) {
            true => trial.agreement > 0.5,
            false => trial.agreement == 1.0 && !named_csv,
        };
        return Ok(spaced().filter(is_table).map_or(Dialect::ONE_COLUMN, |trial| trial.dialect));
    };
    let left_uncut = marked.mostly(uncut);
    if (left_uncut || marked.agreement < 1.0)
        && let Some(spaced) = spaced()
        && (left_uncut && spaced.agreement >= marked.agreement
            || spaced.agreement > marked.agreement && spaced.mostly(is_number))
    {
        return Ok(spaced.dialect);
    }
    if marked.dialect.separator == b',' && marked.width == 2 && marked.agreement < 1.0 {
        return one_column_or_two(file, &marked, options);
    }
    Ok(marked.dialect)
}

/// Under a single name, `1,5` is one number or two.
fn one_column_or_two(file: &str, trial: &Trial, options: &Options) -> Result<Dialect> {
    let is_one = |row: &&str| number::parse(row, Decimal::Comma).is_some() || is_number(row);
    let (first, rest) = (trial.rows[0], &trial.rows[1..]);
    let example = rest.iter().find(|row| row.contains(','));
    match (example, options.decimal) {
        _ if first.contains(',') || !rest.iter().all(is_one) => Ok(trial.dialect),
        (Some(example), None) => {
            let problem = format!(
                "{} could be one number or two cells. Give --decimal comma if it is one number \
                 with a fraction, --decimal point if the comma marks thousands, or --separator , \
                 if it is two cells.",
                quoted(example)
            );
            Err(Error::at(file, problem))
        }
        _ => Ok(Dialect::ONE_COLUMN),
    }
}

/// The commonest of some counts, and the largest of equals.
pub(super) fn commonest(counts: &[usize]) -> Option<usize> {
    let mut sorted = counts.to_vec();
    sorted.sort_unstable();
    sorted.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}
