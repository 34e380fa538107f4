//! A folder in which to run the command, as a user would.

use crate::docs::root;
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use tables::NpyNumber;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A folder that holds `data.csv`.
    pub fn of(rows: &str) -> Self {
        Self::new().with("data.csv", rows)
    }

    /// Adds a file, in which `|` ends a line.
    pub fn with(self, name: &str, rows: &str) -> Self {
        self.write(name, rows.replace('|', "\n") + "\n");
        self
    }

    pub fn with_array<T: NpyNumber>(self, name: &str, values: &[T], shape: &[usize]) -> Self {
        tables::write_npy(fs::File::create(self.path(name)).unwrap(), values, shape).unwrap();
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The command, not yet started. A word that names a fixture brings that file in.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        for word in &words {
            let (fixture, copy) = (root().join("fixtures").join(word), self.path(word));
            if fixture.is_file() && !copy.exists() {
                fs::create_dir_all(copy.parent().unwrap()).unwrap();
                fs::copy(fixture, copy).unwrap();
            }
        }
        let mut command = Command::new(env!("CARGO_BIN_EXE_nearest"));
        command.args(words).current_dir(self.0.path());
        command
    }

    pub fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    /// What a command prints. It must succeed, with nothing on standard error.
    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        let output = self.run(line);
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && complaint.is_empty(), "{line}: {complaint}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// The same on one line, so that a phrase can be found wherever it wrapped.
    #[track_caller]
    pub fn prose(&self, line: &str) -> String {
        self.text(line).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    /// Checks that a command is refused, printing no result, with a message that has these words.
    #[track_caller]
    pub fn refuses(&self, line: &str, words: &[&str]) {
        let output = self.run(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)),
            "{line}: {:?} {message}",
            output.status
        );
        assert!(output.stdout.is_empty(), "{line} printed a result");
        assert!(words.iter().all(|word| message.contains(word)), "{line}: {message}");
    }
}

pub fn fixture(name: &str) -> String {
    fs::read_to_string(root().join("fixtures").join(name)).unwrap()
}

/// One field of each object in a list.
pub fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[track_caller]
pub fn assert_close(found: &Value, wanted: f64) {
    let found = found.as_f64().unwrap();
    assert!((found - wanted).abs() <= 1e-9 * wanted.abs().max(1.0), "{found} is not {wanted}");
}
