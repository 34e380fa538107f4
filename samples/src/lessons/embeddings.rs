//! Embeddings: a pretrained network turns sentences into points, and near means alike in meaning.

mod words;

use super::opt_in::{by_meaning, flat_view, index, read_texts, shortened, text_encoder};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use anyhow::ensure;
use prelude::{Classifier, Knn, Labels, Metric, Random};
use pretrained::TextEncoder;
use report::number::{fixed, percent, whole};
use report::{Report, Table, row};
use search::Index;
use words::{WordIndex, shared};

const QUERY: Setting<Text> =
    Setting::text("query", "The computer is dead.", 2000, "What to search for");
const K: Setting<Whole> = Setting::whole("k", "3", 1..=20, "How many neighbours to list");
const KNOWN: Setting<Whole> =
    Setting::whole("known", "4", 1..=7, "How many of each topic's 8 sentences come with a label");

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Embeddings",
    level: Level::Advanced,
    summary: super::EMBEDDINGS,
    takes: Takes::Path { encoder: false },
    settings: &[&QUERY, &K, &KNOWN],
    run,
    not_shown: &[
        "That counting words is useless. With long texts, names or codes it is hard to beat.",
        "That the model understands. Near means about the same thing, not equally true.",
    ],
    text: text!("embeddings", "words"),
};

/// A statement, its opposite, and the statement again in other words.
const OPPOSITES: [[&str; 3]; 3] = [
    ["The film was good.", "The film was not good.", "I enjoyed the movie."],
    ["The shop is open.", "The shop is closed.", "The store is trading now."],
    ["The dog chased the cat.", "The cat chased the dog.", "A hound ran after the cat."],
];

/// The sentences to search, their topics, and their vectors.
struct Library {
    sentences: Vec<String>,
    topics: Labels,
    index: Index,
    /// How many were too long to be read whole.
    cut: usize,
}

fn encoder(run: &Run) -> Result<TextEncoder> {
    text_encoder(run.files()?.model.as_deref())
}

fn library(run: &Run) -> Result<Library> {
    let (topics, sentences): (Vec<&str>, Vec<String>) = match &run.files()?.data {
        Some(path) => {
            let texts = read_texts(path)?;
            let lines = texts.iter().flat_map(|text| text.lines()).map(str::trim);
            lines.filter(|line| !line.is_empty()).map(|line| ("your lines", line.into())).unzip()
        }
        None => {
            let lines = include_str!("embeddings/sentences.txt").lines();
            lines.filter_map(|line| line.split_once(": ")).map(|(a, b)| (a, b.into())).unzip()
        }
    };
    ensure!(sentences.len() >= 3, "--data needs 3 lines of text or more, not {}", sentences.len());
    let embedded = run.cached(encoder)?.embed(&sentences)?;
    let (index, cut) = (index(embedded.vectors)?, embedded.cut.len());
    Ok(Library { sentences, topics: Labels::new(topics), index, cut })
}

fn run(run: &Run) -> Result<Report> {
    let query = run.get(&QUERY);
    ensure!(!query.trim().is_empty(), "--query is empty: give some words to search for");
    let (library, encoder) = (run.cached(library)?, run.cached(encoder)?);
    let sentences: Vec<&str> = library.sentences.iter().map(String::as_str).collect();
    let (points, k) = (library.index.points(), run.get(&K));
    let found = by_meaning(&encoder, &library.index, &query, k)?;
    let listing = |found: &[(usize, f64)]| {
        let line = |&(at, cosine): &(usize, f64)| {
            let shared = shortened(&shared(&query, sentences[at]).join(" "));
            row![fixed(cosine, 2), shortened(sentences[at]), shared]
        };
        Table::new(["cosine", "sentence", "shared words"]).rows(found.iter().map(line))
    };

    let mut report = Report::new("Embeddings: neighbours by meaning");
    if library.cut > 0 {
        let (cut, most) = (whole(library.cut), encoder.most_tokens());
        report.note(format!("Lines read only up to their first {most} tokens: {cut}."));
    }
    let (count, width) = (whole(sentences.len()), points.width());
    report
        .text(format!("The model turns each of {count} sentences into {width} numbers."))
        .heading(format!("Nearest to \"{}\" by shared words", shortened(&query)));
    match &WordIndex::new(&sentences).search(&query, k)[..] {
        [] => report.text("No sentence shares a word with it."),
        found => report.table(listing(found)),
    };
    let rows: Vec<usize> = found.cosines.iter().map(|&(row, _)| row).collect();
    report
        .heading("Nearest by meaning")
        .table(listing(&found.cosines))
        .field("nearest", rows.iter().map(|&row| sentences[row]).collect::<Vec<_>>());
    if run.draws() {
        let title = format!("{width} dimensions, seen along the widest two");
        report.figure(flat_view("map", &title, (points, &library.topics), (&found.vector, &rows))?);
    }
    if run.files()?.data.is_none() {
        name_topics(run, &library, &mut report)?;
    }
    compare_opposites(&encoder, &mut report)?;
    Ok(report)
}

/// Labels a few sentences of each topic, and gives each of the rest the topic of its nearest.
fn name_topics(run: &Run, library: &Library, report: &mut Report) -> Result<()> {
    let Library { sentences, topics, index, .. } = library;
    let (mut random, mut known, mut hidden) = (Random::new(run.seed()), Vec::new(), Vec::new());
    for mut rows in topics.rows_by_class() {
        random.shuffle(&mut rows);
        hidden.extend(rows.split_off(run.get(&KNOWN)));
        known.extend(rows);
    }
    let knn = Knn { k: 1, metric: Metric::Cosine, ..Knn::default() };
    let model = knn.fit(&index.points().select(&known), &topics.select(&known))?;
    let answers = model.predict(&index.points().select(&hidden))?;
    let by_meaning =
        hidden.iter().zip(answers).filter(|(row, a)| a.class == topics.ids()[**row]).count();

    let words = WordIndex::new(&known.iter().map(|&row| &*sentences[row]).collect::<Vec<_>>());
    // With no word in common there is nothing to go on, so the first known sentence will do.
    let nearest = |row: usize| known[words.search(&sentences[row], 1).first().map_or(0, |n| n.0)];
    let by_words =
        hidden.iter().filter(|&&row| topics.ids()[nearest(row)] == topics.ids()[row]).count();

    let [words, meaning] = [by_words, by_meaning].map(|right| right as f64 / hidden.len() as f64);
    let (guessing, asked, told) = (1.0 / topics.names().len() as f64, hidden.len(), known.len());
    report
        .heading(format!("Naming the topic of {asked} sentences from the nearest of {told} others"))
        .readout("right by guessing", percent(guessing))
        .readout("right by shared words", percent(words))
        .readout("right by meaning", percent(meaning))
        .claim("Neighbours by meaning name more topics than neighbours by words.", meaning > words)
        .claim("They name over half of them, with no training on these topics.", meaning > 0.5)
        .field("right_by_words", words)
        .field("right_by_meaning", meaning);
    Ok(())
}

fn compare_opposites(encoder: &TextEncoder, report: &mut Report) -> Result<()> {
    let mut table = Table::new(["statement", "opposite", "cosine", "other words", "cosine"]);
    let mut fooled = 0;
    for texts in OPPOSITES {
        let vectors = encoder.embed(&texts)?.vectors;
        // The vectors have length 1, so a cosine is a plain dot product.
        let [opposite, same]: [f64; 2] = [1, 2].map(|other| {
            vectors.row(0).iter().zip(vectors.row(other)).map(|(a, b)| f64::from(a * b)).sum()
        });
        table.push(row![texts[0], texts[1], fixed(opposite, 2), texts[2], fixed(same, 2)]);
        fooled += usize::from(opposite > same);
    }
    let claim = "A statement can be nearer to its opposite than to itself in other words.";
    report.heading("Where it goes wrong").table(table).claim(claim, fooled > 0);
    Ok(())
}
