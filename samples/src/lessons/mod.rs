//! The lessons: one file each, and the list that puts them in order.

use crate::Lesson;

mod common;
mod gates;
mod own_table;
mod sample;

// L1
mod boundary;
mod leave_one_out;
mod nearest;
mod network;
mod perceptron;
mod scaling;

// L2
mod bayes;
mod curse;
mod descent;
mod k_means;
mod polynomial;
mod prototypes;

// L3
mod dropout;
mod indexes;

// Opt-in
#[cfg(feature = "pretrained")]
mod embeddings;
#[cfg(feature = "pretrained")]
mod opt_in;
#[cfg(feature = "pretrained")]
mod pictures;
#[cfg(feature = "pretrained")]
mod retrieval;

/// The course, in order.
pub(crate) static LESSONS: &[&Lesson] = &[
    // L1: a model, its answers, and how to judge them
    &perceptron::LESSON,
    &network::LESSON,
    &nearest::LESSON,
    &boundary::LESSON,
    &leave_one_out::LESSON,
    &scaling::LESSON,
    // L2: what a model can and cannot learn
    &bayes::LESSON,
    &curse::LESSON,
    &prototypes::LESSON,
    &k_means::LESSON,
    &polynomial::LESSON,
    &descent::LESSON,
    // L3: larger networks and faster searches
    &dropout::LESSON,
    &indexes::LESSON,
    // Opt-in
    #[cfg(feature = "pretrained")]
    &embeddings::LESSON,
    #[cfg(feature = "pretrained")]
    &pictures::LESSON,
    #[cfg(feature = "pretrained")]
    &retrieval::LESSON,
];

const EMBEDDINGS: &str = "Sentences become points, and near means alike in meaning";
const PICTURES: &str = "Learned features beat raw pixels as a place to look";
const RETRIEVAL: &str = "Find what is near, then answer from it";

/// The name and summary of each lesson that needs the feature `pretrained`, built or not.
pub(crate) static OPT_IN: &[(&str, &str)] =
    &[("Embeddings", EMBEDDINGS), ("Pictures", PICTURES), ("Retrieval", RETRIEVAL)];
