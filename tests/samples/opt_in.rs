//! The lessons with a pretrained model. Those past MiniLM run with `--ignored`.

use crate::{docs, try_run};
use serde_json::Value;
use std::{fs, process::Command};

const BINARY: &str = env!("CARGO_BIN_EXE_samples");

fn json(arguments: &[&str]) -> Value {
    let output = Command::new(BINARY).args(arguments).arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// The error of a run that may not connect, and has an empty cache.
fn fails(arguments: &[&str]) -> String {
    let cache = tempfile::tempdir().unwrap();
    let mut command = Command::new(BINARY);
    command.args(arguments).env("HILBERT_NO_NETWORK", "1").env("HF_HUB_CACHE", cache.path());
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

fn assert_claims_hold(report: &Value, count: usize) {
    let claims = report["claims"].as_array().unwrap();
    assert_eq!(claims.iter().filter(|claim| claim["holds"] == true).count(), count, "{claims:?}");
}

fn fixture(name: &str) -> String {
    docs::root().join("fixtures/pretrained").join(name).display().to_string()
}

#[test]
fn only_the_command_line_can_load_a_model() {
    for name in ["Embeddings", "Pictures", "Retrieval"] {
        assert!(try_run(name, &[]).unwrap_err().to_string().contains("only from the command line"));
        assert!(try_run(name, &[("model", "a/b")]).is_err());
        assert!(fails(&[name]).contains("HILBERT_NO_NETWORK forbids a download"));
    }
}

#[test]
fn bad_input_is_refused_before_any_download() {
    let models = fixture("tiny-bert");
    assert!(fails(&["Embeddings", "--query", " "]).contains("--query is empty"));
    assert!(fails(&["Embeddings", "--data", "nowhere.txt"]).contains("nowhere.txt"));
    assert!(fails(&["Embeddings", "--data", &models]).contains("no .txt or .md file"));
    assert!(fails(&["Pictures", "--data", &models]).contains("holds no pictures"));
    assert!(fails(&["Retrieval", "--data", &models]).contains("--question"));
}

#[test]
fn embeddings_find_meaning_without_a_shared_word() {
    let report = json(&["Embeddings"]);
    assert_claims_hold(&report, 3);
    assert!(report["nearest"].as_array().unwrap().contains(&"My laptop will not turn on.".into()));
    for ends in [["-k", "1", "--known", "1"], ["-k", "20", "--known", "7"]] {
        assert!(json(&[&["Embeddings"], &ends[..]].concat())["right_by_meaning"].is_number());
    }
}

#[test]
fn embeddings_search_the_users_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.txt"), "Feed the puppy\r\n\r\nPay the gas bill\r\n").unwrap();
    fs::write(folder.path().join("b.MD"), "Mend the bicycle").unwrap();
    let data = folder.path().to_str().unwrap();
    let report = json(&["Embeddings", "--data", data, "--query", "dog food", "-k", "9"]);
    assert_eq!(report["nearest"][0], "Feed the puppy");
    assert_eq!(report["nearest"].as_array().unwrap().len(), 3);
}

#[test]
fn retrieval_runs_on_models_in_folders() {
    let folder = tempfile::tempdir().unwrap();
    let notes = folder.path().join("notes.txt");
    fs::write(&notes, "one line\nwrapped.\nA second.\n\nno stop\n\n").unwrap();
    let models = ["--model", &fixture("tiny-phi"), "--encoder", &fixture("tiny-bert")];
    let asked = ["Retrieval", "--data", notes.to_str().unwrap(), "--question", "x", "-k", "1"];
    let report = json(&[&asked[..], &models].concat());
    assert_eq!(report["passages"], 3);
    assert_eq!(report["answers"][0].as_str().unwrap().split(' ').count(), 32);
}

#[test]
fn the_embeddings_page_has_not_drifted() {
    docs::check(&docs::Program {
        name: "samples",
        binary: BINARY,
        skip: &["Pictures", "Retrieval"],
    });
}

#[test]
#[ignore = "downloads 102 MB"]
fn features_beat_pixels_unless_the_pictures_are_lined_up() {
    assert_claims_hold(&json(&["Pictures"]), 2);
    let lined_up = json(&["Pictures", "--wander", "0", "--colours", "off", "--each", "2"]);
    assert_eq!(lined_up["by_pixels"], 1.0);
    assert_claims_hold(&json(&["Pictures", "--data", &fixture("pictures"), "-k", "7"]), 0);
}

#[test]
#[ignore = "downloads 2.84 GB"]
fn phi_answers_from_the_passages() {
    assert_claims_hold(&json(&["Retrieval"]), 2);
    let folder = tempfile::tempdir().unwrap();
    let notes = folder.path().join("notes.txt");
    fs::write(&notes, "The spare key is under the teapot.\nThe bins go out on Friday.\n").unwrap();
    let data = notes.to_str().unwrap();
    let report = json(&["Retrieval", "--data", data, "--question", "Where is the spare key?"]);
    assert!(report["answers"][0].as_str().unwrap().contains("teapot"));
}

#[test]
#[ignore = "downloads 2.94 GB"]
fn the_larger_models_pages_have_not_drifted() {
    docs::check(&docs::Program { name: "samples", binary: BINARY, skip: &["Embeddings"] });
}
