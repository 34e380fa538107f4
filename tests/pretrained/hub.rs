//! Downloading, caching and staying offline, against the stand-in.

use crate::{
    reference::assert_texts,
    stand_in::{COMMIT, FILES, FOLDER, MODEL, StandIn},
};
use pretrained::{Hub, TextEncoder};
use std::{fs, path::PathBuf, thread};
use tempfile::TempDir;

/// A stand-in and an empty cache.
struct Setup {
    server: StandIn,
    home: TempDir,
}

impl Setup {
    fn new() -> Self {
        Self { server: StandIn::start(), home: tempfile::tempdir().unwrap() }
    }

    fn hub(&self, variables: &[(&str, &str)]) -> Hub {
        let home = self.home.path().to_str().unwrap();
        let usual = [("HF_ENDPOINT", &*self.server.endpoint), ("HF_HOME", home)];
        let all = [variables, &usual].concat();
        Hub::from_variables(|name| all.iter().find(|pair| pair.0 == name).map(|pair| pair.1.into()))
    }

    fn error(&self, variables: &[(&str, &str)], model: &str) -> String {
        self.hub(variables).fetch(model, &FILES).unwrap_err().to_string()
    }

    fn cached(&self, path: &str) -> PathBuf {
        self.home.path().join("hub/models--tests--tiny-bert").join(path)
    }

    fn assert_works(&self, variables: &[(&str, &str)]) {
        assert_texts(&TextEncoder::open(&self.hub(variables), MODEL).unwrap(), "tiny-bert");
    }
}

const SWITCHES: [&str; 2] = ["HILBERT_NO_NETWORK", "HF_HUB_OFFLINE"];

#[test]
fn a_download_goes_to_the_standard_cache() {
    let setup = Setup::new();
    setup.assert_works(&[]);
    assert_eq!(fs::read_to_string(setup.cached("refs/main")).unwrap(), COMMIT);
    for file in FILES {
        let cached = fs::read(setup.cached(&format!("snapshots/{COMMIT}/{file}"))).unwrap();
        assert_eq!(cached, fs::read(format!("{FOLDER}/{file}")).unwrap());
    }
    assert_eq!(fs::read_dir(setup.cached("blobs")).unwrap().count(), FILES.len());
    let requests = &setup.server.state().requests;
    assert!(requests.is_sorted_by_key(|line| line.starts_with("GET")), "sizes come first");
}

#[test]
fn the_cache_can_be_put_elsewhere() {
    let setup = Setup::new();
    let path = setup.home.path().to_str().unwrap();
    for (variables, within) in [
        ([("HF_HUB_CACHE", path), ("XDG_CACHE_HOME", "")], ""),
        ([("XDG_CACHE_HOME", path), ("HF_HOME", "")], "huggingface/hub"),
    ] {
        let folder = setup.hub(&variables).fetch(MODEL, &FILES).unwrap();
        let model = setup.home.path().join(within).join("models--tests--tiny-bert");
        assert_eq!(folder.path(""), model.join("snapshots").join(COMMIT));
    }
}

#[test]
fn a_cached_model_needs_no_connection() {
    let setup = Setup::new();
    setup.assert_works(&[("HF_HUB_OFFLINE", "0")]);
    setup.server.state().requests.clear();
    setup.assert_works(&[]);
    for switch in SWITCHES {
        setup.assert_works(&[(switch, "1")]);
    }
    assert_eq!(setup.server.state().requests, [""; 0]);
}

#[test]
fn offline_a_missing_model_is_an_error_and_nothing_connects() {
    let setup = Setup::new();
    for switch in SWITCHES {
        for value in ["1", "TRUE", "yes"] {
            let error = setup.error(&[(switch, value)], MODEL);
            assert!(error.starts_with("tests/tiny-bert is not in the cache"), "{error}");
            assert!(error.contains(&format!("Unset {switch}")), "{error}");
        }
    }
    assert_eq!(setup.server.state().requests, [""; 0]);
    assert_eq!(fs::read_dir(setup.home.path()).unwrap().count(), 0);
}

#[test]
fn an_interrupted_download_is_not_used_and_carries_on() {
    for ignore_ranges in [false, true] {
        let setup = Setup::new();
        setup.server.state().hang_up_after = Some(10_000);
        assert!(setup.error(&[], MODEL).contains("Run the command again"));
        assert!(!setup.cached(&format!("snapshots/{COMMIT}/model.safetensors")).exists());
        assert!(setup.error(&[("HF_HUB_OFFLINE", "1")], MODEL).contains("not in the cache"));

        setup.server.state().hang_up_after = None;
        setup.server.state().ignore_ranges = ignore_ranges;
        setup.assert_works(&[]);
        assert!(setup.server.state().requests.contains(&"GET /storage from 10000".into()));
        assert_eq!(fs::read_dir(setup.cached("blobs")).unwrap().count(), FILES.len());
    }
}

#[test]
fn garbled_weights_are_thrown_away() {
    let setup = Setup::new();
    setup.server.state().garble = true;
    assert!(setup.error(&[], MODEL).contains("does not match its checksum"));
    setup.server.state().garble = false;
    setup.assert_works(&[]);
}

#[test]
fn deleted_blobs_are_fetched_again() {
    let setup = Setup::new();
    setup.assert_works(&[]);
    fs::remove_dir_all(setup.cached("blobs")).unwrap();
    setup.assert_works(&[]);
}

#[test]
fn programs_that_start_together_download_once() {
    let setup = Setup::new();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| setup.assert_works(&[]));
        }
    });
    let requests = &setup.server.state().requests;
    assert_eq!(requests.iter().filter(|line| line.starts_with("GET /storage")).count(), 1);
}

#[test]
fn a_wrong_name_is_explained() {
    let setup = Setup::new();
    for model in ["", "minilm", "./no/folder", "../x", "a/b/c", "a/b?c"] {
        assert!(setup.error(&[], model).contains("neither a folder nor a model's name"));
    }
    assert_eq!(setup.server.state().requests, [""; 0]);
    assert!(setup.error(&[], "tests/misspelt").contains("Check the spelling"));
}
