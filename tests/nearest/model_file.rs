//! A saved model answers as it did before, in this release and every later one; a damaged one is
//! refused.

use crate::docs::root;
use crate::folder::{Folder, fixture};
use analysis::{Fitted, NewRows, Printer, Sink};
use prelude::Random;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::fs;

/// The name of each saved model, the arguments that fitted it, and the new rows that suit it.
fn models() -> Vec<[String; 3]> {
    let list = fixture("models/list.txt");
    let parts =
        |line: &str| line.split(" | ").map(String::from).collect::<Vec<_>>().try_into().unwrap();
    list.lines().map(parts).collect()
}

fn saved(name: &str) -> Vec<u8> {
    fs::read(root().join(format!("fixtures/models/{name}.model"))).unwrap()
}

/// The JSON and the raw numbers of a model file.
fn parts(file: &[u8]) -> (Value, Vec<u8>) {
    let lines: Vec<&[u8]> = file.splitn(3, |&byte| byte == b'\n').collect();
    (serde_json::from_slice(lines[1]).unwrap(), lines[2].to_vec())
}

/// A model file, written from the format's description.
fn joined(json: &Value, raw: &[u8]) -> Vec<u8> {
    let json = format!("{json}\n");
    let body = [json.as_bytes(), raw].concat();
    let first =
        format!("nearest-model 1 {} {} {:08x}\n", json.len(), raw.len(), crc32fast::hash(&body));
    [first.into_bytes(), body].concat()
}

/// The path to every value in some JSON.
fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            items
                .iter()
                .take(3)
                .zip(0..)
                .for_each(|(item, at)| pointers(item, format!("{path}/{at}"), all));
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, item)| pointers(item, format!("{path}/{key}"), all))
        }
        _ => {}
    }
    all.push(path);
}

#[test]
fn version_1_files_still_give_their_recorded_predictions() {
    for [name, _, new] in models() {
        let explain = if name.starts_with("knn") { "--explain" } else { "" };
        let report = Folder::new().json(&format!("predict models/{name}.model {new} {explain}"));
        let recorded: Value =
            serde_json::from_str(&fixture(&format!("models/{name}.json"))).unwrap();
        assert_eq!(report["predictions"], recorded, "{name}");
    }
}

#[test]
fn a_saved_model_answers_bit_for_bit_as_before_and_has_the_shape_of_version_1() {
    let shape = |file: &[u8]| {
        let mut all = Vec::new();
        pointers(&parts(file).0, String::new(), &mut all);
        let keys = |path: &String| {
            path.split('/')
                .filter(|key| key.parse::<usize>().is_err())
                .collect::<Vec<_>>()
                .join("/")
        };
        all.iter().map(keys).collect::<BTreeSet<_>>()
    };
    for [name, arguments, new] in models() {
        let folder = Folder::new();
        folder.text(&format!("fit {arguments} -o now.model"));
        let (data, flags) = arguments.split_once(' ').unwrap();
        let mut before = folder.json(&format!("predict {data} {new} {flags}"));
        // What was assumed in training is told only by the run that trains.
        let on_training = |note: &str| note.starts_with("In training: ");
        let blocks = before["blocks"].as_array_mut().unwrap();
        blocks.retain(|block| !block["note"].as_str().is_some_and(on_training));
        assert_eq!(folder.json(&format!("predict now.model {new}")), before, "{name}");
        assert_eq!(
            shape(&folder.bytes("now.model")),
            shape(&saved(&name)),
            "{name} needs a new version"
        );
    }
}

#[test]
fn the_format_is_as_documented_and_points_keep_their_number_type() {
    for (name, bytes_each) in [("knn_f32", 4), ("knn_bytes", 1)] {
        let (json, raw) = parts(&saved(name));
        assert_eq!(joined(&json, &raw), saved(name));
        assert_eq!(raw.len(), 12 * 3 * bytes_each);
    }
}

#[test]
fn a_cut_short_edited_or_newer_file_gets_a_clear_error() {
    let (folder, file) = (Folder::new(), saved("knn"));
    let refuses = |bytes: &[u8], words| {
        folder.write("bad.model", bytes);
        folder.refuses("predict bad.model models/new.csv", &["bad.model", words]);
    };
    [5, 20, 300, file.len() - 1].iter().for_each(|&length| refuses(&file[..length], "cut short"));
    for at in [0, 30, 200, file.len() - 1] {
        let mut edited = file.clone();
        edited[at] ^= 1;
        refuses(&edited, "edited");
    }
    refuses(&[&file[..], b"\n"].concat(), "edited");
    refuses(b"nearest-model 2 whatever comes next", "newer release");
    refuses(b"nearest-model 1 999999999999999 18446744073709551615 00000000\n{}", "cut short");
}

#[test]
fn every_changed_byte_is_noticed() {
    let (file, mut random) = (saved("knn_f32"), Random::new(1));
    for at in 0..file.len() {
        let mut edited = file.clone();
        edited[at] ^= 1 + random.below(255) as u8;
        assert!(Fitted::from_bytes("edited", &edited).is_err(), "byte {at}");
        assert!(Fitted::from_bytes("cut", &file[..at]).is_err(), "length {at}");
    }
}

/// An edit with a fresh checksum can say anything. It may be refused or answered, but not panic.
#[test]
fn no_edit_under_a_fresh_checksum_causes_a_panic() {
    let strange = json!([
        0, 1, 2, -1, 0.5, 1e-320, 1e150, 1e308, 4_000_000_000_u64, u64::MAX, null, true, "", "cosine",
        "u8", "f32", "knn", "ridge", [], [[]], [0], {}, {"values": [1.0]}, {"lsh": {"recall": 7, "seed": 0}},
    ]);
    let (strange, mut random, mut answered) = (strange.as_array().unwrap(), Random::new(2), 0);
    let all = models();
    for round in 0..6000 {
        let [name, _, new] = &all[round % all.len()];
        let (mut json, mut raw) = parts(&saved(name));
        let (donor, _) = parts(&saved(&all[random.below(all.len())][0]));
        let mut paths = Vec::new();
        pointers(&json, String::new(), &mut paths);
        for _ in 0..=random.below(2) {
            let path = &paths[random.below(paths.len())];
            match (random.below(7), json.pointer_mut(path)) {
                (0, Some(Value::Array(items))) => _ = items.pop(),
                (1, Some(Value::Array(items))) => items.extend(items.first().cloned()),
                (2, Some(value)) => *value = donor.pointer(path).cloned().unwrap_or_default(),
                (3, _) if round % 2 == 0 => raw.truncate(random.below(raw.len() + 1)),
                (3, _) => raw.iter_mut().take(8).for_each(|byte| *byte = 255),
                (_, Some(value)) => *value = strange[random.below(strange.len())].clone(),
                (_, None) => {}
            }
        }
        let Ok(fitted) = Fitted::from_bytes("edited", &joined(&json, &raw)) else { continue };
        let _ = fitted.describe(String::new()).map(|report| report.to_text());
        let options = fitted.recipe().reading(tables::Options::default());
        let Ok(rows) = tables::Chunks::open(root().join("fixtures").join(new), &options) else {
            continue;
        };
        let mut printer = Printer::new(std::io::sink(), random.below(2) == 0);
        let sink = &mut Sink { printer: &mut printer, file: None, npy: false };
        answered += usize::from(
            fitted.predict(NewRows::File(rows), random.below(2) == 0, sink, &|_, _| {}).is_ok(),
        );
    }
    assert!(answered > 200, "only {answered} edits got as far as an answer");
}
