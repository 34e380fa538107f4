//! Retrieval: find the passages nearest to a question, then let a language model answer from them.

mod passages;

use super::opt_in::{by_meaning, index, read_texts, shortened, text_encoder};
use crate::{Lesson, Level, Result, Run, Setting, Takes, settings::*, text};
use anyhow::{bail, ensure};
use prelude::Random;
use pretrained::{Answerer, Hub, TextEncoder};
use report::number::{count, fixed};
use report::{Figure, Layer, Report, Table, row};
use search::Index;

const QUESTION: Setting<Text> = Setting::text("question", "", 500, "A question of your own");
const QUESTIONS: Setting<Whole> =
    Setting::whole("questions", "3", 1..=10, "How many of the town's questions to ask");
const K: Setting<Whole> = Setting::whole("k", "2", 1..=10, "How many passages the model is shown");

/// The lesson.
pub static LESSON: Lesson = Lesson {
    name: "Retrieval",
    level: Level::Advanced,
    summary: super::RETRIEVAL,
    takes: Takes::Path { encoder: true },
    settings: &[&QUESTION, &QUESTIONS, &K],
    run,
    not_shown: &[
        "That an answer can be trusted. Some passage is always nearest, even when none is of use.",
        "How a large model would do. This one is small, and was not taught to say it does not know.",
    ],
    text: text!("retrieval", "passages"),
};

/// The most tokens in an answer.
const ANSWER: usize = 32;

fn encoder(run: &Run) -> Result<TextEncoder> {
    text_encoder(run.files()?.encoder.as_deref())
}

fn answerer(run: &Run) -> Result<Answerer> {
    let model = run.files()?.model.as_deref().unwrap_or(Answerer::DEFAULT);
    Ok(Answerer::open(&Hub::from_env(), model)?)
}

/// The nearest passages with their cosines, and what the model says without and with them.
struct Reply {
    found: Vec<(usize, f64)>,
    alone: String,
    informed: String,
}

/// Nothing is trained. The passages are simply put before the question.
fn ask(run: &Run, passages: &[String], index: &Index, question: &str) -> Result<Reply> {
    let found = by_meaning(&*run.cached(encoder)?, index, question, run.get(&K))?.cosines;
    let notes: String = found.iter().map(|&(row, _)| format!("{}\n", passages[row])).collect();
    let prompt = format!("Question: {question}\nAnswer:");
    let model = run.cached(answerer)?;
    let alone = model.finish_line(&prompt, ANSWER)?;
    let informed = model.finish_line(&format!("{notes}\n{prompt}"), ANSWER)?;
    Ok(Reply { found, alone, informed })
}

fn run(run: &Run) -> Result<Report> {
    let own_question = run.given(&QUESTION).filter(|question| !question.trim().is_empty());
    let (mut passages, mut quizzes) = passages::town(&mut Random::new(run.seed()));
    let mut report = Report::new("Retrieval: find what is near, then answer");
    if let Some(path) = &run.files()?.data {
        if own_question.is_none() {
            bail!("with --data, say what to ask: --question \"...\"");
        }
        passages = read_texts(path)?.iter().flat_map(|text| passages::split(text)).collect();
        ensure!(!passages.is_empty(), "{} holds no text", path.display());
        report.text(format!("Your text makes {}.", count(passages.len(), "passage")));
    } else {
        report.text(format!(
            "The seed makes up {} facts about the town of Orrowick, so no model can know them.",
            passages.len()
        ));
    }
    let index = index(run.cached(encoder)?.embed(&passages)?.vectors)?;
    quizzes.truncate(run.get(&QUESTIONS));
    let questions = match &own_question {
        Some(question) => vec![question.as_str()],
        None => quizzes.iter().map(|quiz| quiz.question).collect(),
    };

    let mut replies = Vec::new();
    for question in &questions {
        let reply = ask(run, &passages, &index, question)?;
        let line = |&(at, cosine): &(usize, f64)| row![fixed(cosine, 2), shortened(&passages[at])];
        report
            .heading(*question)
            .table(Table::new(["cosine", "nearest passages"]).rows(reply.found.iter().map(line)))
            .text(format!("Without them: {}", reply.alone))
            .text(format!("With them: {}", reply.informed));
        replies.push(reply);
    }
    report.field("passages", passages.len());
    report.field("answers", replies.iter().map(|reply| &reply.informed).collect::<Vec<_>>());
    if run.draws() {
        report.figure(ranking(run, &index, questions[0])?);
    }

    // Only the town's own questions have known answers.
    if own_question.is_none() {
        let pairs = || quizzes.iter().zip(&replies);
        let alone = pairs().filter(|(quiz, reply)| says(&reply.alone, quiz.answer)).count();
        let informed = pairs().filter(|(quiz, reply)| says(&reply.informed, quiz.answer)).count();
        let found = pairs().all(|(quiz, reply)| reply.found.iter().any(|f| f.0 == quiz.passage));
        report
            .heading("Score")
            .readout("right without passages", format!("{alone} of {}", quizzes.len()))
            .readout("right with them", format!("{informed} of {}", quizzes.len()))
            .claim("The passage with the answer is always among those found.", found)
            .claim("The model gets more right with the passages than without.", informed > alone)
            .field("right_without", alone)
            .field("right_with", informed);
    }
    Ok(report)
}

fn says(reply: &str, answer: &str) -> bool {
    reply.split(|c: char| !c.is_alphanumeric()).any(|word| word.eq_ignore_ascii_case(answer))
}

/// How far the first few passages stand out from the rest.
fn ranking(run: &Run, index: &Index, question: &str) -> Result<Figure> {
    let ranked = by_meaning(&*run.cached(encoder)?, index, question, 20)?.cosines;
    let bars = ranked.iter().zip(1..).map(|(&(_, cosine), rank)| [f64::from(rank), cosine]);
    let cut = Layer::vertical(run.get(&K) as f64 + 0.5)
        .dashed()
        .label("the model sees those to the left");
    let (x, y) = ("passages, nearest first", "cosine to the question");
    Ok(Figure::new("ranking", shortened(question), x, y).layer(Layer::bars(bars)).layer(cut))
}
