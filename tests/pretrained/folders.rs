//! Models in a folder of the user's: tiny, untrained ones, saved by Python.

use crate::reference::{assert_lines, assert_texts, fixture, offline};
use pretrained::{Answerer, PictureEncoder, TextEncoder};
use std::{fs, path::Path};

fn encoder(folder: &Path) -> pretrained::Result<TextEncoder> {
    TextEncoder::open(&offline(), folder.to_str().unwrap())
}

fn answerer() -> Answerer {
    Answerer::open(&offline(), fixture("tiny-phi").to_str().unwrap()).unwrap()
}

/// Why the tiny BERT is refused once one of its files is changed.
fn refusal(file: &str, change: impl FnOnce(Vec<u8>) -> Option<Vec<u8>>) -> String {
    let copy = tempfile::tempdir().unwrap();
    fs::create_dir(copy.path().join("1_Pooling")).unwrap();
    for name in crate::stand_in::FILES {
        fs::copy(fixture("tiny-bert").join(name), copy.path().join(name)).unwrap();
    }
    let path = copy.path().join(file);
    match change(fs::read(&path).unwrap()) {
        Some(bytes) => fs::write(path, bytes).unwrap(),
        None => fs::remove_file(path).unwrap(),
    }
    encoder(copy.path()).err().expect("the model should be refused").to_string()
}

#[test]
fn a_bert_agrees_with_sentence_transformers() {
    assert_eq!(assert_texts(&encoder(&fixture("tiny-bert")).unwrap(), "tiny-bert"), [6, 7]);
}

#[test]
fn a_phi_writes_what_transformers_does() {
    assert_lines(&answerer(), "tiny-phi");
}

#[test]
fn a_vector_does_not_depend_on_the_other_texts() {
    let encoder = encoder(&fixture("tiny-bert")).unwrap();
    let word = |row: usize| char::from(b'a' + (row % 26) as u8).to_string().repeat(row % 53);
    let texts: Vec<String> = (0..5000).map(word).collect();
    let all = encoder.embed(&texts).unwrap();
    assert_eq!(all.vectors.rows(), texts.len());
    assert_eq!(all.cut, (0..5000).filter(|row| row % 53 > 46).collect::<Vec<_>>());
    for row in (0..5000).step_by(97) {
        assert_eq!(encoder.embed(&texts[row..=row]).unwrap().vectors.values, all.vectors.row(row));
    }
}

#[test]
fn an_endless_text_is_cut_like_any_long_one() {
    let texts = ["é ".repeat(100), "é ".repeat(10_000_000)];
    let both = encoder(&fixture("tiny-bert")).unwrap().embed(&texts).unwrap();
    assert_eq!((both.vectors.row(0), &both.cut[..]), (both.vectors.row(1), &[0, 1][..]));
}

#[test]
fn a_prompt_past_the_window_is_refused() {
    let error = answerer().finish_line(&"a ".repeat(40), 9).unwrap_err().to_string();
    assert_eq!(error, "the prompt and its answer need 49 tokens; the model reads at most 48");
}

#[test]
fn a_model_that_would_give_other_vectors_is_refused() {
    for (file, from, to, says) in [
        ("1_Pooling/config.json", "\"mean\"", "\"cls\"", "only mean pooling"),
        ("modules.json", ".Pooling\"", ".Dense\"", "only Transformer, Pooling and Normalize"),
        ("config.json", "\"bert\"", "\"mpnet\"", "only bert models run, not mpnet"),
        ("config.json", "\"gelu\"", "\"relu\"", "only the gelu activation"),
        ("config.json", "heads\": 4", "heads\": 0", "a multiple of 8"),
        ("config.json", "layers\": 1", "layers\": 999999999999", "no tensor encoder.layer.1."),
        ("config.json", "{", "", "config.json"),
    ] {
        let error =
            refusal(file, |old| Some(String::from_utf8(old).ok()?.replace(from, to).into()));
        assert!(error.contains(says), "{error}");
    }
    let bert = fixture("tiny-bert");
    let error = PictureEncoder::open(&offline(), bert.to_str().unwrap()).err().unwrap();
    assert!(error.to_string().contains("only timm's resnet50"), "{error}");
}

#[test]
fn missing_or_damaged_weights_are_named() {
    let file = "model.safetensors";
    assert!(refusal(file, |_| None).contains("model.safetensors: there is no such file"));
    for keep in [0, 5, 100, 50_000] {
        assert!(refusal(file, |bytes| Some(bytes[..keep].into())).contains("cut short"));
    }
    assert!(refusal(file, |_| Some(vec![255; 999])).contains("damaged"));
}
