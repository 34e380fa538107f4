//! A report as a web page, whole or in the parts that the lab arranges.

use crate::picture::palette;
use crate::{Block, Report, Table, printable};

impl Report {
    /// One page that needs no other file and runs no script.
    pub fn to_html(&self) -> String {
        let title = escaped(&self.title);
        let next = self
            .next
            .iter()
            .map(|command| format!("<h2>Next</h2>\n<pre>{}</pre>\n", escaped(command)));
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
             <title>{title}</title>\n<style>\n{}</style>\n<main class=\"report\">\n<h1>{title}</h1>\n{}{}{}</main>\n</html>\n",
            style(),
            blocks(&self.blocks),
            claims(self),
            next.collect::<String>(),
        )
    }
}

/// The style sheet for all that this module writes, light and dark.
pub fn style() -> String {
    format!("{}{}\n", include_str!("report.css"), palette::style(|_| true))
}

/// Text as text, whatever markup or control characters it holds. It is safe in a quoted attribute.
pub fn escaped(text: &str) -> String {
    html_escape::encode_quoted_attribute(&printable(text)).into()
}

/// Blocks in order. Notes that follow each other form one list, and figures one row.
pub fn blocks(blocks: &[Block]) -> String {
    let run = |run: &[Block]| {
        let inner: String = run.iter().map(block).collect();
        match run[0] {
            Block::Note(_) => format!("<ul class=\"notes\">\n{inner}</ul>\n"),
            Block::Figure(_) => format!("<div class=\"figures\">\n{inner}</div>\n"),
            _ => inner,
        }
    };
    blocks
        .chunk_by(|a, b| std::mem::discriminant(a) == std::mem::discriminant(b))
        .map(run)
        .collect()
}

/// The claims with their verdicts, then what the run does not show.
pub fn claims(report: &Report) -> String {
    let claims = report.claims.iter().map(|claim| {
        let verdict = if claim.holds { "holds" } else { "fails" };
        let text = escaped(&claim.with_census(report.seeds));
        format!("<li class=\"{verdict}\"><b>{verdict}</b> <span>{text}</span></li>\n")
    });
    let limits = report.does_not_show.iter().map(|text| format!("<li>{}</li>\n", escaped(text)));
    let section = |heading: &str, class: &str, items: String| match items.is_empty() {
        true => items,
        false => format!("<h2>{heading}</h2>\n<ul class=\"{class}\">\n{items}</ul>\n"),
    };
    section("Claims", "claims", claims.collect())
        + &section("What this does not show", "notes", limits.collect())
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(text) => format!("<h2>{}</h2>\n", escaped(text)),
        Block::Text(text) => format!("<p>{}</p>\n", escaped(text)),
        Block::Note(text) => format!("<li>{}</li>\n", escaped(text)),
        Block::Warning(text) => format!("<p class=\"warning\">{}</p>\n", escaped(text)),
        Block::Readout(pairs) => {
            let pair = |(name, value): &(String, String)| {
                format!("<div><dt>{}</dt><dd>{}</dd></div>", escaped(name), escaped(value))
            };
            format!("<dl class=\"readout\">{}</dl>\n", pairs.iter().map(pair).collect::<String>())
        }
        Block::Table(rows) => table(rows),
        Block::Figure(figure) => format!("<figure>{}</figure>\n", figure.draw().svg),
    }
}

fn table(table: &Table) -> String {
    let numeric = table.numeric();
    let row = |(i, cells): (usize, &Vec<String>)| {
        let tag = if i == 0 { "th" } else { "td" };
        let cell = |(cell, &numeric): (&String, &bool)| {
            format!(
                "<{tag}{}>{}</{tag}>",
                if numeric { " class=\"number\"" } else { "" },
                escaped(cell)
            )
        };
        format!("<tr>{}</tr>\n", cells.iter().zip(&numeric).map(cell).collect::<String>())
    };
    format!(
        "<div class=\"table\"><table>\n{}</table></div>\n",
        table.lines().enumerate().map(row).collect::<String>()
    )
}
