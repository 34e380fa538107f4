//! Weka's ARFF, dense and sparse. Its rows are rewritten, line for line, as plain delimited text.

use crate::error::{listed, quoted};
use crate::lookup::Lookup;
use crate::table::Heading;
use crate::text::{Declared, Layout, Position, after_line_end, push_cell};
use crate::{Error, Limits, Result};
use phrases::count;
use std::borrow::Cow;

/// A fault in one line, not yet placed.
type Parsed<T> = std::result::Result<T, String>;

/// The attributes that a file declares.
pub(crate) struct Arff(Vec<Attribute>);

struct Attribute {
    name: String,
    declared: Declared,
    /// The values of a nominal attribute.
    values: Vec<String>,
    lookup: Lookup,
}

pub(crate) fn is_arff(text: &str) -> bool {
    let first = lines(text, Position::START).map(|(line, ..)| line).find(|line| !is_idle(line));
    first.is_some_and(|line| keyword(line, "@relation").or(keyword(line, "@attribute")).is_some())
}

/// Each line trimmed, its number, and where the next starts.
fn lines(text: &str, mut at: Position) -> impl Iterator<Item = (&str, usize, Position)> {
    std::iter::from_fn(move || {
        let rest = text.get(at.byte..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        at =
            Position { byte: after_line_end(text.as_bytes(), at.byte + length), line: at.line + 1 };
        Some((rest[..length].trim(), at.line - 1, at))
    })
}

fn is_idle(line: &str) -> bool {
    line.is_empty() || line.starts_with('%')
}

/// What follows a keyword, in any letter case.
fn keyword<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    let (head, rest) = line.split_at_checked(word.len())?;
    let ends = !rest.starts_with(|c: char| c.is_alphanumeric() || c == ',');
    (head.eq_ignore_ascii_case(word) && ends).then_some(rest.trim_start())
}

impl Arff {
    /// Reads the declarations, and says where the data starts.
    pub fn header(file: &str, text: &str, limits: Limits) -> Result<(Layout, Position, Self)> {
        let mut attributes = Vec::new();
        for (line, number, next) in lines(text, Position::START) {
            limits.check_line(file, number, line.len())?;
            let placed = |problem| Error::on_line(file, number, problem);
            if let Some(rest) = keyword(line, "@attribute") {
                attributes.push(Attribute::parse(rest).map_err(placed)?);
                limits.check_shape(file, 0, attributes.len())?;
            } else if keyword(line, "@data").is_some_and(is_idle) && !attributes.is_empty() {
                let names = attributes.iter().map(|it| it.name.clone()).collect();
                let mut heading = Heading::new(file, names, true);
                heading.notes.insert(0, "The file is ARFF, and declares its columns.".into());
                let declared = attributes.iter().map(|it| it.declared).collect();
                return Ok((Layout::declared(heading, declared, limits), next, Self(attributes)));
            } else if !is_idle(line) && keyword(line, "@relation").is_none() {
                let advice = "Declare each column with @attribute, then put @data on its own line.";
                return Err(placed(format!("{} is out of place. {advice}", quoted(line))));
            }
        }
        Err(Error::at(file, "there is no @data line. Put one between the attributes and the rows."))
    }

    /// Rewrites every line from `start` on.
    pub fn rewrite_all(&self, layout: &Layout, text: &str, start: Position) -> Result<String> {
        // A sparse row of two bytes stands for a cell in every column, so count first.
        let rows = lines(text, start).filter(|(line, ..)| !is_idle(line)).count();
        layout.limits.check_shape(&layout.heading.file, rows, self.0.len())?;
        Ok(self.rewrite(layout, text, start, usize::MAX)?.0)
    }

    /// Rewrites lines from `start` on until there are `enough` bytes, and says where it stopped.
    pub fn rewrite(
        &self,
        layout: &Layout,
        text: &str,
        start: Position,
        enough: usize,
    ) -> Result<(String, Position)> {
        let (file, limits) = (&layout.heading.file, layout.limits);
        let (mut rows, mut reached) = (String::new(), start);
        for (line, number, next) in lines(text, start) {
            limits.check_line(file, number, line.len())?;
            if !is_idle(line) {
                self.row(line, &mut rows, limits).map_err(|it| Error::on_line(file, number, it))?;
                limits.check_bytes(file, rows.len() as u64)?;
            }
            rows.push('\n');
            reached = next;
            if rows.len() >= enough {
                break;
            }
        }
        Ok((rows, reached))
    }

    fn row(&self, line: &str, out: &mut String, limits: Limits) -> Parsed<()> {
        let width = self.0.len();
        let (values, rest) = match line.strip_prefix('{') {
            Some(entries) => self.sparse(entries)?,
            None => self.dense(line, limits)?,
        };
        let rest: String = rest.split('%').next().unwrap_or("").split([' ', '\t', ',']).collect();
        let weight =
            rest.strip_prefix('{').and_then(|it| it.strip_suffix('}')?.parse::<f64>().ok());
        if weight.is_some_and(|weight| weight != 1.0) {
            return Err(format!(
                "the row has a weight, {rest}, which no model here uses. Remove it."
            ));
        } else if weight.is_none() && !rest.is_empty() {
            return Err(format!("{} is out of place. Put quotes around its value.", quoted(&rest)));
        } else if values.len() != width {
            return Err(format!(
                "this row has {}, but the file declares {}. Write ? for a value that is missing.",
                count(values.len(), "value"),
                count(width, "attribute")
            ));
        }
        for (column, (attribute, value)) in self.0.iter().zip(&values).enumerate() {
            out.push_str(if column > 0 { "," } else { "" });
            match attribute.cell(value.as_ref())? {
                "" if width == 1 => out.push_str("\"\""),
                cell => push_cell(out, cell),
            }
        }
        Ok(())
    }

    /// The values of a row, and what follows them.
    fn dense<'a>(
        &self,
        line: &'a str,
        limits: Limits,
    ) -> Parsed<(Vec<Option<Token<'a>>>, &'a str)> {
        // Weka also takes spaces between values; other programs leave them inside values.
        let fits =
            |found: &Parsed<(Vec<_>, _)>| matches!(found, Ok((it, _)) if it.len() == self.0.len());
        let by_commas = list(line, ",\t", limits.columns);
        let by_spaces =
            (!fits(&by_commas)).then(|| list(line, ",\t ", limits.columns)).filter(fits);
        let (values, rest) = by_spaces.unwrap_or(by_commas)?;
        Ok((values.into_iter().map(Some).collect(), rest))
    }

    /// The values of `index value, index value}`, and what follows the brace.
    fn sparse<'a>(&self, mut rest: &'a str) -> Parsed<(Vec<Option<Token<'a>>>, &'a str)> {
        let mut values: Vec<Option<Token>> = self.0.iter().map(|_| None).collect();
        loop {
            rest = rest.trim_start_matches([' ', '\t', ',']);
            if let Some(after) = rest.strip_prefix('}') {
                return Ok((values, after));
            }
            let (index, after) = token(rest, ", \t")?;
            let (value, after) = token(after, ", \t")?;
            if value.text.is_empty() && !value.quoted {
                return Err("a sparse row must be written {index value, index value}.".into());
            }
            let last = values.len() - 1;
            let Some(slot) = index.text.parse().ok().and_then(|at: usize| values.get_mut(at))
            else {
                let index = quoted(&index.text);
                return Err(format!("{index} is not an attribute's index. Use 0 to {last}."));
            };
            if slot.replace(value).is_some() {
                return Err(format!("index {} comes twice. Keep one of its values.", index.text));
            }
            rest = after;
        }
    }
}

impl Attribute {
    const MOST_VALUES: usize = 1_000_000;

    fn parse(declaration: &str) -> Parsed<Self> {
        let (name, kind) = token(declaration, " \t")?;
        let (name, kind) = (name.text.into_owned(), kind.trim_start());
        let is = |words: &[&str]| words.iter().any(|word| keyword(kind, word).is_some());
        let mut values = Vec::new();
        let declared = if let Some(inside) = kind.strip_prefix('{') {
            let separators = if inside.contains(',') { ",\t" } else { " \t" };
            let (tokens, rest) = list(inside, separators, Self::MOST_VALUES)?;
            if !rest.starts_with('}') {
                return Err(format!("the values of {} need a closing brace, }}.", quoted(&name)));
            }
            values.extend(tokens.into_iter().map(|value| value.text.into_owned()));
            Declared::Nominal
        } else if is(&["numeric", "real", "integer"]) {
            Declared::Number
        } else if is(&["string"]) {
            Declared::Text
        } else if is(&["date"]) {
            Declared::Date
        } else {
            return Err(format!(
                "the attribute {} has the type {}, which cannot be read. Use numeric, string, date \
                 or values in braces, and put quotes around a name with spaces.",
                quoted(&name),
                quoted(kind)
            ));
        };
        Ok(Self { name, declared, lookup: Lookup::new(&values), values })
    }

    /// The plain text of a value, empty for a gap. What a sparse row leaves out is zero, which for
    /// a nominal attribute means its first value.
    fn cell<'a>(&'a self, value: Option<&'a Token>) -> Parsed<&'a str> {
        let Some(Token { text, quoted: in_quotes }) = value else {
            let zero = if self.declared == Declared::Number { "0" } else { "" };
            return Ok(self.values.first().map_or(zero, String::as_str));
        };
        if text.is_empty() || (text == "?" && !in_quotes) {
            return Ok("");
        }
        if self.declared != Declared::Nominal {
            return Ok(text);
        }
        self.lookup.find(text).map(|at| &*self.values[at]).ok_or_else(|| {
            format!(
                "{} is not among the values declared for {}, which are {}. Correct it, or declare it.",
                quoted(text),
                quoted(&self.name),
                listed(self.values.iter().map(|value| quoted(value)))
            )
        })
    }
}

struct Token<'a> {
    text: Cow<'a, str>,
    quoted: bool,
}

/// The value that `text` starts with, and what follows it.
fn token<'a>(text: &'a str, separators: &str) -> Parsed<(Token<'a>, &'a str)> {
    let text = text.trim_start();
    let Some(quote) = text.chars().next().filter(|c| matches!(c, '\'' | '"')) else {
        let ends = |b| matches!(b, b'{' | b'}' | b'%') || separators.bytes().any(|it| it == b);
        let (value, rest) = text.split_at(text.bytes().position(ends).unwrap_or(text.len()));
        return Ok((Token { text: value.trim_end().into(), quoted: false }, rest));
    };
    let mut value = String::new();
    let mut chars = text[1..].chars();
    while let Some(c) = chars.next() {
        value.push(match c {
            _ if c == quote => {
                return Ok((Token { text: value.into(), quoted: true }, chars.as_str()));
            }
            '\\' => match chars.next() {
                Some('n') => '\n',
                Some('r') => '\r',
                Some('t') => '\t',
                Some(other) => other,
                None => break,
            },
            _ => c,
        });
    }
    Err(format!("a value opens with a quote ({quote}) that is never closed. Close it."))
}

/// The values up to a brace, a comment or the end, and what follows them.
fn list<'a>(mut rest: &'a str, separators: &str, most: usize) -> Parsed<(Vec<Token<'a>>, &'a str)> {
    let mut values = Vec::new();
    while values.len() < most {
        let (value, after) = token(rest, separators)?;
        values.push(value);
        let next = after.trim_start();
        let separated = next.starts_with(',') || after.starts_with(|c| separators.contains(c));
        rest = next.strip_prefix(',').unwrap_or(next).trim_start();
        if !separated || rest.is_empty() || rest.starts_with(['{', '}', '%']) {
            return Ok((values, rest));
        }
    }
    Err(format!("this line has more than {most} values, which is the limit."))
}
