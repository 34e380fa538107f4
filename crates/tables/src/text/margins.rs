//! Taking out what is not data: empty rows, comments, a repeated header, totals and footnotes.

use super::{Layout, Part, Record, skipped};
use crate::number::is_number;
use crate::words::{folded, is_gap, name_words};
use search::Threads;

/// The most rows that a footer may have.
pub(crate) const FOOTER_ROWS: usize = 10;

const SUMS: [&str; 8] =
    ["total", "totals", "subtotal", "sum", "summe", "gesamt", "totale", "totaal"];
const AVERAGES: [&str; 4] = ["average", "avg", "mean", "median"];
/// Some of these are people's names too, so they need more to show that they are not.
const SPREADS: [&str; 8] = ["sd", "std", "stdev", "variance", "min", "max", "count", "range"];

/// What a record is, if not data.
#[derive(Clone, Copy, PartialEq)]
enum Margin {
    /// An empty row, or a rule.
    Nothing,
    Header,
    Comment,
}

/// Leaves only the records that are data, and says what else there was.
pub(super) fn trim(
    layout: &Layout,
    text: &str,
    records: &mut Vec<Record>,
    part: Part,
) -> Vec<String> {
    let (dialect, width) = (layout.dialect, layout.heading.names.len());
    let footer = if part == Part::Middle { Vec::new() } else { footer(layout, text, records) };
    let margin = |record: &Record| {
        let written = record.of(text);
        if dialect.is_blank(written) {
            // A new row with every cell empty is still owed its answer.
            let is_owed = part != Part::Whole && dialect.cells(written).count() >= width;
            (!is_owed).then_some(Margin::Nothing)
        } else if width > 1 && layout.header_line.as_deref() == Some(written) {
            Some(Margin::Header)
        } else if is_comment(layout, written) {
            Some(Margin::Comment)
        } else {
            dialect.is_rule(written).then_some(Margin::Nothing)
        }
    };
    let threads = Threads::for_work(30 * records.len());
    let pieces = records.chunks(threads.piece(records.len()));
    let found = threads.map(pieces, |piece| {
        Vec::from_iter(piece.iter().filter_map(|record| Some((record.start, margin(record)?))))
    });
    let found = found.concat();
    if !found.is_empty() {
        let mut starts = found.iter().map(|(start, _)| start.byte).peekable();
        records.retain(|record| starts.next_if_eq(&record.start.byte).is_none());
    }
    let [comments, headers] = [Margin::Comment, Margin::Header].map(|wanted| {
        Vec::from_iter(found.iter().filter(|it| it.1 == wanted).map(|(start, _)| start.line))
    });
    [(comments, "comments"), (headers, "the header again"), (footer, "totals or notes at the end")]
        .iter()
        .filter_map(|(lines, what)| skipped(lines, what))
        .collect()
}

/// `#` also starts colours and ranks, so a comment must be unlike a row as well.
fn is_comment(layout: &Layout, record: &str) -> bool {
    let filled = || layout.dialect.values(record).iter().filter(|cell| !cell.is_empty()).count();
    let spaced = layout.dialect.separator == b' ' && record.starts_with("# ");
    record.starts_with('#') && (spaced || (layout.required > 1 && filled() == 1))
}

/// Takes the footer off the records, and gives its lines.
fn footer(layout: &Layout, text: &str, records: &mut Vec<Record>) -> Vec<usize> {
    let dialect = layout.dialect;
    let is_blank =
        |record: &Record| dialect.is_blank(record.of(text)) || dialect.is_rule(record.of(text));
    let mut lines = Vec::new();
    loop {
        records.truncate(records.iter().rposition(|it| !is_blank(it)).map_or(0, |last| last + 1));
        match records.split_last() {
            Some((last, above))
                if lines.len() < FOOTER_ROWS && is_footer(layout, text, last, above) =>
            {
                lines.insert(0, last.start.line);
                records.pop();
            }
            _ => return lines,
        }
    }
}

fn is_footer(layout: &Layout, text: &str, record: &Record, above: &[Record]) -> bool {
    let (dialect, width) = (layout.dialect, layout.heading.names.len());
    let cells = dialect.values(record.of(text));
    let filled: Vec<usize> = (0..cells.len()).filter(|&at| !cells[at].is_empty()).collect();
    let Some(&column) = filled.first() else { return false };
    let first = &*cells[column];
    let set_apart = above.iter().rev().take(FOOTER_ROWS).any(|it| dialect.is_blank(it.of(text)));
    // A lone cell below and beside the table, under no name.
    let unnamed = layout.heading.written.get(column).is_none_or(String::is_empty);
    if set_apart && unnamed && filled.len() == 1 && column >= layout.required.max(1) {
        return true;
    }
    if width < 2 || above.is_empty() || is_gap(first) || is_number(first) {
        return false;
    }
    let words = name_words(first);
    let word = match &words[..] {
        [word] => word.as_str(),
        [grand, word] if grand == "grand" => word,
        _ => "",
    };
    let total = SUMS.contains(&word) || AVERAGES.contains(&word) || SPREADS.contains(&word);
    let prose = match dialect.separator {
        b' ' => cells.len() != width && first.ends_with(':'),
        _ => filled.len() == 1 || (filled.len() == 2 && first.ends_with(':')),
    };
    if !total && !prose {
        return false;
    }

    // `average` may be a grade, and a lone word a row with the rest left blank.
    let cell = |record: &Record| dialect.cells(record.of(text)).nth(column).map(|it| folded(&it));
    let rows = above.iter().rev().filter(|it| !dialect.is_blank(it.of(text)));
    let others: Vec<String> = rows.take(1000).filter_map(cell).collect();
    if others.contains(&folded(first)) {
        return false;
    }
    let among_numbers = others.iter().filter(|other| is_number(other)).count() * 2 > others.len();
    if total {
        let after_average = others.iter().take(6).any(|other| AVERAGES.contains(&other.as_str()));
        let stands_out = SUMS.contains(&word)
            || (AVERAGES.contains(&word) && others.len() >= 20)
            || (SPREADS.contains(&word) && after_average);
        let rest_numbers =
            filled[1..].iter().all(|&at| is_number(&cells[at]) || is_gap(&cells[at]));
        return rest_numbers && (stands_out || among_numbers || set_apart);
    }
    let sentence = words.len() >= 4 || first.contains(':') || first.starts_with(['*', '©', '(']);
    let usual_words = others.iter().map(|other| other.split(' ').count()).max().unwrap_or(0);
    (sentence && (among_numbers || set_apart || words.len() > usual_words || first.contains(": ")))
        || (set_apart && (among_numbers || cells.len() < layout.required))
}
