//! A report as plain text, which reads the same with or without a terminal.

mod sketch;

use phrases::printable;
use std::borrow::Cow;
use textwrap::core::display_width;

use crate::{Block, Claim, Report, Table};

/// Paragraphs wrap at a fixed width, so that the output is the same in every window.
const WIDTH: usize = 88;

impl Report {
    /// The report as the terminal shows it.
    pub fn to_text(&self) -> String {
        let mut parts = vec![underlined(&self.title, "=")];
        for run in self.blocks.chunk_by(|a, b| matches!((a, b), (Block::Note(_), Block::Note(_)))) {
            parts.push(run.iter().map(block).collect());
        }
        if !self.claims.is_empty() {
            let claims: String = self.claims.iter().map(|each| claim(each, self.seeds)).collect();
            parts.push(underlined("Claims", "-") + &claims);
        }
        if !self.does_not_show.is_empty() {
            let items: String = self.does_not_show.iter().map(|text| wrapped("- ", text)).collect();
            parts.push(underlined("What this does not show", "-") + &items);
        }
        parts.extend(self.next.iter().map(|command| format!("Next: {}\n", printable(command))));
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => underlined(text, "-"),
        Block::Text(text) => wrapped("", text),
        Block::Note(text) => wrapped("- ", text),
        Block::Warning(text) => wrapped("! ", text),
        Block::Readout(pairs) => {
            let rows: Vec<_> =
                pairs.iter().map(|(name, value)| vec![name.clone(), value.clone()]).collect();
            aligned(rows.iter(), &[false, false]).0.concat()
        }
        Block::Table(rows) => table(rows),
        Block::Figure(figure) if figure.terminal => sketch::sketch(figure),
        Block::Figure(_) => String::new(),
    }
}

fn claim(claim: &Claim, seeds: Option<usize>) -> String {
    let verdict = if claim.holds { "[holds] " } else { "[FAILS] " };
    wrapped(verdict, &claim.with_census(seeds))
}

fn underlined(text: &str, rule: &str) -> String {
    let text = printable(text);
    format!("{text}\n{}\n", rule.repeat(display_width(&text).min(WIDTH)))
}

/// A paragraph that hangs from its bullet. Paths and flags are never split.
fn wrapped(bullet: &str, text: &str) -> String {
    let indent = " ".repeat(bullet.len());
    let options = textwrap::Options::new(WIDTH)
        .initial_indent(bullet)
        .subsequent_indent(&indent)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit);
    textwrap::fill(&printable(text), options) + "\n"
}

fn table(table: &Table) -> String {
    let (mut lines, widths) = aligned(table.lines(), &table.numeric());
    let rules: Vec<_> = widths.iter().map(|&width| "-".repeat(width)).collect();
    lines.insert(1, format!("  {}\n", rules.join("  ")));
    lines.concat()
}

/// The rows as lines with their columns lined up, and the width of each column.
fn aligned<'a>(
    rows: impl Iterator<Item = &'a Vec<String>>,
    right: &[bool],
) -> (Vec<String>, Vec<usize>) {
    let rows: Vec<Vec<_>> =
        rows.map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let widest = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell: &Cow<str>| display_width(cell))
            .max()
    };
    // One very long cell overflows its column instead of widening every row.
    let widths: Vec<usize> =
        (0..right.len()).map(|column| widest(column).unwrap_or(0).min(WIDTH)).collect();
    let line = |row: &Vec<Cow<str>>| {
        let mut line = String::new();
        for ((cell, width), &right) in row.iter().zip(&widths).zip(right) {
            let gap = " ".repeat(width.saturating_sub(display_width(cell)));
            line.extend(if right { ["  ", &gap, cell] } else { ["  ", cell, &gap] });
        }
        format!("{}\n", line.trim_end())
    };
    (rows.iter().map(line).collect(), widths)
}
