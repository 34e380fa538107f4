//! Pictures: the same k-NN, on raw pixels and on the features of a pretrained network.

mod shapes;

use super::opt_in::{flat_view, shortened};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use anyhow::ensure;
use prelude::{Knn, Labels, Metric, Points, Random, Repeats, Targets};
use pretrained::{Album, Hub, PictureEncoder, RgbImage};
use rayon::prelude::*;
use report::number::{percent, whole};
use report::{Report, Table, row};
use search::{Index, Method};
use shapes::{Drawing, SHAPES, sheet};

const EACH: Setting<Whole> = Setting::whole("each", "12", 2..=100, "Pictures of each shape");
const WANDER: Setting<Number> =
    Setting::number("wander", "1", 0.0..=1.0, "How much shapes vary in place, size and angle");
const COLOURS: Setting<Switch> = Setting::switch("colours", "on", "Whether the colours vary");
const K: Setting<Whole> = Setting::whole("k", "4", 1..=7, "How many neighbours to list");

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Pictures",
    level: Level::Advanced,
    summary: super::PICTURES,
    takes: Takes::Path { encoder: false },
    settings: &[&EACH, &WANDER, &COLOURS, &K],
    run,
    not_shown: &[
        "That pixels never work. On centred pictures of one size and colour, they do.",
        "Learning from nothing. The network was trained on over a million labelled photographs.",
    ],
    text: text!("pictures", "shapes"),
};

/// Pixels are compared at this many to a side.
const THUMBNAIL: u32 = 32;

type Source<'a> = &'a (dyn Fn(usize) -> pretrained::Result<RgbImage> + Sync);

fn encoder(run: &Run) -> Result<PictureEncoder> {
    let model = run.files()?.model.as_deref().unwrap_or(PictureEncoder::DEFAULT);
    Ok(PictureEncoder::open(&Hub::from_env(), model)?)
}

/// The same pictures as points in two spaces: one axis for each pixel's colour, or each feature.
fn two_spaces(encoder: &PictureEncoder, count: usize, picture: Source) -> Result<[Points; 2]> {
    let features = encoder.embed(count, picture)?;
    let pixels = |row| Ok(pretrained::thumbnail(&picture(row)?, THUMBNAIL)?.into_raw());
    let pixels: Vec<Vec<u8>> = (0..count).into_par_iter().map(pixels).collect::<Result<_>>()?;
    Ok([Points::from_rows(&pixels)?, Points::new(features.values, features.width)?])
}

/// How often a picture's nearest other picture has its label.
fn agreement(points: &Points, labels: &Labels) -> Result<f64> {
    let targets = Targets::Classes(labels.clone());
    let curve = Knn::default().leave_one_out(points, &targets, 1, Repeats::Apart)?;
    Ok(1.0 - curve.mean_loss(1))
}

fn run(run: &Run) -> Result<Report> {
    let mut random = Random::new(run.seed());
    let mut report = Report::new("Pictures: where to look for neighbours");
    let mut drawings = Vec::new();
    let (names, labels, spaces): (Vec<String>, _, _) = if let Some(folder) = &run.files()?.data {
        let album = Album::open(folder)?;
        let count = album.pictures.len();
        ensure!(count >= 3, "--data needs a folder with 3 pictures or more, not {count}");
        report.note("Each picture's label is the sub-folder that it is in.");
        if !album.others.is_empty() {
            report.note(format!("Files that are not pictures: {}.", whole(album.others.len())));
        }
        let spaces = two_spaces(&*run.cached(encoder)?, count, &|row| album.read(row))?;
        let label = |name: String| if name.is_empty() { "(none)".into() } else { name };
        let names = album.pictures.iter().map(|path| path.display().to_string()).collect();
        (names, Labels::new(album.labels().into_iter().map(label)), spaces)
    } else {
        let (wander, colours) = (run.get(&WANDER), run.get(&COLOURS));
        let shapes = (0..SHAPES.len()).cycle().take(SHAPES.len() * run.get(&EACH));
        drawings.extend(shapes.map(|shape| Drawing::new(shape, wander, colours, &mut random)));
        let draw = |row: usize| Ok(drawings[row].picture());
        let spaces = two_spaces(&*run.cached(encoder)?, drawings.len(), &draw)?;
        let names = drawings.iter().map(Drawing::name).collect();
        (names, Labels::new(drawings.iter().map(|drawing| drawing.shape)), spaces)
    };

    let (query, k) = (random.below(names.len()), run.get(&K).min(names.len() - 1));
    let nearest = |points: &Points| -> Result<Vec<usize>> {
        let index = Index::new(points.clone(), Metric::Euclidean, Method::Auto)?;
        let found = index.search_one(&points.row(query), k + 1)?;
        Ok(found.iter().map(|near| near.row).filter(|&row| row != query).take(k).collect())
    };
    let [pixels, features] = &spaces;
    let found = [nearest(pixels)?, nearest(features)?];
    let line = |at: usize| found.each_ref().map(|rows| shortened(&names[rows[at]]));
    report
        .text(format!(
            "Each of {} pictures becomes {} pixel values, or {} features.",
            whole(names.len()),
            whole(pixels.width()),
            whole(features.width())
        ))
        .heading(format!("Nearest to {}", shortened(&names[query])))
        .table(Table::new(["by pixels", "by features"]).rows((0..k).map(line)));
    if run.draws() {
        if !drawings.is_empty() {
            let row =
                |rows: &[usize]| [query].iter().chain(rows).map(|&at| &drawings[at]).collect();
            report.figure(sheet(["features", "pixels"], [row(&found[1]), row(&found[0])]));
        }
        for ((id, points), rows) in ["pixels", "features"].iter().zip(&spaces).zip(&found) {
            let title = format!("The pictures by their {id}");
            report.figure(flat_view(id, &title, (points, &labels), (&points.row(query), rows))?);
        }
    }

    if labels.names().len() < 2 {
        report
            .text("Sort the pictures into a sub-folder for each kind to have both spaces scored.");
        return Ok(report);
    }
    let mut table = Table::new(["the same", "by chance", "by pixels", "by features"]);
    let mut score = |what: &str, labels: &Labels| -> Result<[f64; 2]> {
        let pairs = |count: usize| (count * count.saturating_sub(1)) as f64;
        let chance = labels.counts().into_iter().map(pairs).sum::<f64>() / pairs(labels.rows());
        let shares = [agreement(pixels, labels)?, agreement(features, labels)?];
        table.push(row![what, percent(chance), percent(shares[0]), percent(shares[1])]);
        Ok(shares)
    };
    let kind = if drawings.is_empty() { "label" } else { "shape" };
    let [by_pixels, by_features] = score(kind, &labels)?;
    let claim = format!("Features find the same {kind} more often than pixels do.");
    report.claim(claim, by_features > by_pixels);
    if !drawings.is_empty() {
        let [grounds, _] = score("background", &Labels::new(drawings.iter().map(|d| d.ground)))?;
        let claim = "Pixels find the same background more often than the same shape.";
        report.claim(claim, grounds > by_pixels);
    }
    report
        .heading("How often a picture and its nearest have something in common")
        .table(table)
        .field("by_pixels", by_pixels)
        .field("by_features", by_features);
    Ok(report)
}
