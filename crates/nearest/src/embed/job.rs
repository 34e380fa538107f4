//! Running the model, and writing the array with its table of rows.

use super::Embed;
use super::input::{Content, Input};
use crate::command::Shared;
use anyhow::{Result, ensure};
use pretrained::{Hub, PictureEncoder, TextEncoder, Vectors};
use report::Report;
use report::number::{count, few, whole};
use report::output::{self, WholeFile};
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use tables::{CsvWriter, write_npy};

pub fn run(flags: &Embed, shared: &Shared) -> Result<()> {
    ensure!(shared.plot.is_none(), "embed draws nothing. Give the array to map or cluster.");
    let path = flags.output.as_deref().expect("the parser asks for -o");
    shared.check_output(path)?;
    if path == Path::new("-") {
        ensure!(!io::stdout().is_terminal(), "an array is not text. Pipe it, or give -o a file.");
        let (vectors, _, warnings) = embed(flags, &Input::read(flags)?)?;
        for warning in warnings {
            let _ = writeln!(io::stderr(), "warning: {warning}");
        }
        return Ok(output::printed(write_array(io::stdout().lock(), &vectors))?);
    }

    let is_npy = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("npy"));
    ensure!(is_npy, "-o writes an array: end the name {} in .npy.", path.display());
    let rows_path = path.with_extension("rows.csv");
    let source = flags.input.as_deref();
    let create = |path| WholeFile::create(path, source.as_slice());
    // Whatever can be refused is refused before a download, or a long wait.
    drop([create(path)?, create(&rows_path)?]);
    let input = Input::read(flags)?;
    let (vectors, model, warnings) = embed(flags, &input)?;

    let (mut array, mut rows) = (create(path)?, create(&rows_path)?);
    write_array(&mut array, &vectors).map_err(|cause| array.error(cause))?;
    let mut csv = CsvWriter::new(&mut rows);
    let written =
        input.rows().try_for_each(|row| csv.row(row)).and_then(|()| csv.finish().map(drop));
    written.map_err(|cause| rows.error(cause))?;
    array.finish()?;
    rows.finish()?;

    let mut report = Report::new(format!("Embedding with {model}"));
    report.notes(&input.notes).warnings(warnings);
    let (size, width) = (count(vectors.rows(), "row"), whole(vectors.width));
    report
        .text(format!("Wrote {}: {size} of {width} numbers, each row of length 1.", path.display()))
        .text(format!(
            "Wrote {}: which row is which, for --show and --labels.",
            rows_path.display()
        ))
        .field("rows", vectors.rows())
        .field("features", vectors.width)
        .field("model", model);
    Ok(output::show(&report, shared.json)?)
}

/// A vector for every row of the input, the model that made them, and what to beware of.
fn embed<'a>(flags: &'a Embed, input: &Input) -> Result<(Vectors, &'a str, Vec<String>)> {
    let (hub, model) = (Hub::from_env(), flags.model.as_deref());
    match &input.content {
        Content::Pictures(album) => {
            let model = model.unwrap_or(PictureEncoder::DEFAULT);
            let encoder = PictureEncoder::open(&hub, model)?;
            Ok((encoder.embed(album.pictures.len(), &|row| album.read(row))?, model, Vec::new()))
        }
        Content::Texts(texts) => {
            let model = model.unwrap_or(TextEncoder::DEFAULT);
            let encoder = TextEncoder::open(&hub, model)?;
            let embedded = encoder.embed(texts)?;
            let empty: Vec<_> =
                (0..texts.len()).filter(|&row| texts[row].trim().is_empty()).collect();
            let cut =
                format!("Read only up to {} tokens, the model's limit", encoder.most_tokens());
            let warnings = [
                warning("Empty, and kept in place with a vector that means nothing", &empty, input),
                warning(&cut, &embedded.cut, input),
            ];
            Ok((embedded.vectors, model, warnings.into_iter().flatten().collect()))
        }
    }
}

fn warning(what: &str, rows: &[usize], input: &Input) -> Option<String> {
    let lines = few(rows.iter().map(|&row| input.line(row).to_string()), 5);
    let noun = if rows.len() == 1 { "line" } else { "lines" };
    (!rows.is_empty()).then(|| format!("{what}: {}, on {noun} {lines}.", count(rows.len(), "text")))
}

fn write_array(out: impl Write, vectors: &Vectors) -> io::Result<()> {
    write_npy(out, &vectors.values, &[vectors.rows(), vectors.width])
}
