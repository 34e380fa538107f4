//! What the lessons with a pretrained model share.

use crate::Result;
use anyhow::{Context, ensure};
use prelude::{Labels, Metric, Points, PrincipalAxes};
use pretrained::{Hub, TextEncoder, Vectors};
use report::{Figure, Layer, Mark, number::percent};
use search::{Index, Method};
use std::{fs, path::Path};

/// MiniLM, unless another model is named.
pub fn text_encoder(model: Option<&str>) -> Result<TextEncoder> {
    Ok(TextEncoder::open(&Hub::from_env(), model.unwrap_or(TextEncoder::DEFAULT))?)
}

/// An exact index of vectors. Only their directions matter, so it measures cosine distance.
pub fn index(vectors: Vectors) -> Result<Index> {
    Ok(Index::new(Points::new(vectors.values, vectors.width)?, Metric::Cosine, Method::Auto)?)
}

/// A query's vector, and its nearest rows with their cosines.
pub struct Found {
    pub vector: Vec<f64>,
    pub cosines: Vec<(usize, f64)>,
}

/// Search by meaning is k-NN: embed the query as the texts were, and take the nearest.
pub fn by_meaning(encoder: &TextEncoder, index: &Index, query: &str, k: usize) -> Result<Found> {
    let vector = encoder.embed(&[query])?.vectors.values;
    let vector: Vec<f64> = vector.into_iter().map(f64::from).collect();
    let nearest = index.search_one(&vector, k.min(index.points().rows()))?;
    let cosines = nearest.iter().map(|near| (near.row, 1.0 - near.distance)).collect();
    Ok(Found { vector, cosines })
}

/// The text of a file, or of each .txt and .md file in a folder, in order of name.
pub fn read_texts(path: &Path) -> Result<Vec<String>> {
    let mut files = vec![path.to_owned()];
    if path.is_dir() {
        let entries = fs::read_dir(path).and_then(|all| all.map(|e| Ok(e?.path())).collect());
        files = entries.with_context(|| path.display().to_string())?;
        files.retain(|file| {
            let ending = file.extension().unwrap_or_default();
            ending.eq_ignore_ascii_case("txt") || ending.eq_ignore_ascii_case("md")
        });
        files.sort();
        ensure!(!files.is_empty(), "{} holds no .txt or .md file", path.display());
    }
    files.iter().map(|file| Ok(tables::read_text(file, &tables::Limits::default())?)).collect()
}

/// Text that fits in a table.
pub fn shortened(text: &str) -> String {
    report::number::cut(text, 73)
}

/// Points seen along their two widest axes, with rings on the `neighbours` of `query`.
pub fn flat_view(
    id: &str,
    title: &str,
    (points, labels): (&Points, &Labels),
    (query, neighbours): (&[f64], &[usize]),
) -> Result<Figure> {
    let axes = PrincipalAxes::fit(points, 2)?;
    let places = axes.project(points)?;
    let place = |row: usize| [places.row(row)[0], places.row(row)[1]];
    let asked = super::common::plane(&axes.project(&Points::from_rows(&[query])?)?);
    let name =
        |axis: usize| format!("axis {} ({} of the spread)", axis + 1, percent(axes.shares[axis]));
    Ok(Figure::new(id, title, name(0), name(1))
        .classes(labels.names())
        .layer(super::common::scatter(&places, labels))
        .layer(
            Layer::points(neighbours.iter().map(|&row| place(row)))
                .mark(Mark::Ring)
                .label("its nearest"),
        )
        .layer(Layer::points(asked).mark(Mark::Query).label("query")))
}
