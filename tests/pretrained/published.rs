//! The three real models, loaded by name, against Python's answers.

use crate::reference::{assert_lines, assert_texts, assert_vectors, cases, fixture, inputs};
use pretrained::{Answerer, Hub, PictureEncoder, TextEncoder, read_picture};

#[test]
fn minilm_agrees_with_sentence_transformers() {
    let encoder = TextEncoder::open(&Hub::from_env(), TextEncoder::DEFAULT).unwrap();
    assert_eq!(assert_texts(&encoder, "minilm"), [7], "only the last text is past 256 tokens");
}

#[test]
#[ignore = "downloads 102 MB"]
fn resnet_agrees_with_timm() {
    let encoder = PictureEncoder::open(&Hub::from_env(), PictureEncoder::DEFAULT).unwrap();
    let cases = cases("resnet");
    let names = inputs(&cases);
    let read = |row: usize| read_picture(&fixture("pictures").join(names[row]));
    assert_vectors(&encoder.embed(names.len(), &read).unwrap(), &cases, 0.999);
}

#[test]
#[ignore = "downloads 102 MB"]
fn resnet_takes_a_picture_of_any_shape() {
    let encoder = PictureEncoder::open(&Hub::from_env(), PictureEncoder::DEFAULT).unwrap();
    let sizes = [(1, 1), (1, 65_535), (65_535, 1), (224, 224), (235, 236), (3, 7)];
    let teal = pretrained::Rgb([0, 128, 128]);
    let draw = |row: usize| Ok(pretrained::RgbImage::from_pixel(sizes[row].0, sizes[row].1, teal));
    let vectors = encoder.embed(sizes.len(), &draw).unwrap();
    assert!((0..sizes.len()).all(|row| vectors.row(row) == vectors.row(0)));
}

#[test]
#[ignore = "downloads 2.84 GB"]
fn phi_writes_what_transformers_does() {
    assert_lines(&Answerer::open(&Hub::from_env(), Answerer::DEFAULT).unwrap(), "phi");
}
