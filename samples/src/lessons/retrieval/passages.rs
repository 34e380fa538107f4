//! The passages to search: facts about a town that the seed makes up, or the user's own text.

use prelude::Random;

/// A passage with a gap, a question about it in other words, and what may fill the gap.
const FACTS: [(&str, &str, &[&str]); 10] = [
    (
        "A ticket for the Orrowick ferry costs {} pounds.",
        "What is the fare for the boat in Orrowick?",
        NUMBERS,
    ),
    (
        "The lighthouse at Orrowick is painted {}.",
        "What colour is the Orrowick lighthouse?",
        COLOURS,
    ),
    (
        "Orrowick's library is shut every {}.",
        "On which day can you not borrow books in Orrowick?",
        DAYS,
    ),
    (
        "The clock tower in Orrowick has {} steps.",
        "How many stairs lead up Orrowick's clock tower?",
        NUMBERS,
    ),
    (
        "Stalls fill Orrowick's square for the market each {}.",
        "Which day is market day in Orrowick?",
        DAYS,
    ),
    (
        "The Orrowick football team plays in {} shirts.",
        "What colour do Orrowick's footballers wear?",
        COLOURS,
    ),
    (
        "Orrowick holds its music festival in {}.",
        "In which month do bands come to play in Orrowick?",
        MONTHS,
    ),
    (
        "The school in Orrowick has {} pupils.",
        "How many children attend classes in Orrowick?",
        NUMBERS,
    ),
    (
        "Seals come ashore at Orrowick to breed in {}.",
        "In which month can you see seal pups at Orrowick?",
        MONTHS,
    ),
    (
        "Rubbish in Orrowick is collected every {}.",
        "On which day are Orrowick's bins emptied?",
        DAYS,
    ),
];
const NUMBERS: &[&str] = &["23", "37", "46", "58", "61", "74", "89", "92"];
const COLOURS: &[&str] = &["red", "orange", "yellow", "green", "blue", "purple", "black"];
const DAYS: &[&str] = &["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const MONTHS: &[&str] = &["January", "March", "April", "June", "August", "October", "December"];

/// No passage has more words than this, so that the encoder reads it whole.
const MOST_WORDS: usize = 100;

/// A question, with the passage and the word that answer it.
pub struct Quiz {
    pub question: &'static str,
    pub passage: usize,
    pub answer: &'static str,
}

/// The town's passages, and a question on each in a random order.
pub fn town(random: &mut Random) -> (Vec<String>, Vec<Quiz>) {
    let (mut passages, mut quizzes) = (Vec::new(), Vec::new());
    for (passage, (text, question, choices)) in FACTS.into_iter().enumerate() {
        let answer = choices[random.below(choices.len())];
        passages.push(text.replace("{}", answer));
        quizzes.push(Quiz { question, passage, answer });
    }
    random.shuffle(&mut quizzes);
    (passages, quizzes)
}

/// Cuts a text at each empty line, and wherever a line ends with the end of a sentence.
pub fn split(text: &str) -> Vec<String> {
    let ends_sentence = |text: &str| text.ends_with(['.', '?', '!', '。']);
    let (mut passages, mut words) = (Vec::new(), Vec::new());
    for line in text.lines().map(str::trim).chain([""]) {
        for word in line.split_whitespace() {
            words.push(word);
            // A long paragraph is cut after a sentence, if one ends in time.
            if words.len() >= if ends_sentence(word) { MOST_WORDS / 2 } else { MOST_WORDS } {
                passages.push(std::mem::take(&mut words).join(" "));
            }
        }
        if !words.is_empty() && (line.is_empty() || ends_sentence(line)) {
            passages.push(std::mem::take(&mut words).join(" "));
        }
    }
    passages
}
