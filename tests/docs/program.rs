//! Running the commands that a page quotes.

use super::root;
use std::{fs, process::Command};
use tempfile::TempDir;

/// The program whose commands are checked.
pub struct Program {
    /// Its name, as in `NAME ...` and `cargo run -p NAME -- ...`.
    pub name: &'static str,
    /// The built binary.
    pub binary: &'static str,
    /// Commands with one of these words are left alone, such as those that need a download.
    pub skip: &'static [&'static str],
}

/// A folder in which one page's commands run in turn.
pub struct Shell<'a> {
    program: &'a Program,
    folder: TempDir,
    /// What the latest command printed; `None` if it was not run.
    latest: Option<String>,
}

impl<'a> Shell<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, folder: TempDir::new().unwrap(), latest: None }
    }

    /// The arguments, if this is a command of the program.
    fn arguments(&self, command: &str) -> Option<Vec<String>> {
        let name = self.program.name;
        let opt_in = format!("cargo run --release -p {name} --features pretrained --");
        let rest = command
            .strip_prefix(&format!("cargo run -p {name} --"))
            .or_else(|| command.strip_prefix(&format!("cargo run -p {name}")))
            .or_else(|| command.strip_prefix(&opt_in))
            .or_else(|| command.strip_prefix(&format!("{name} ")))?;
        let words = shlex::split(rest)?;
        (!words.iter().any(|word| self.program.skip.contains(&word.as_str()))).then_some(words)
    }

    /// What a command prints, or `None` if it is not the program's.
    pub fn run(&mut self, command: &str, more: &[&str]) -> Result<Option<String>, String> {
        self.latest = None;
        let Some(arguments) = self.arguments(command) else { return Ok(None) };
        for file in arguments.iter().filter(|word| word.starts_with("fixtures/")) {
            let copy = self.folder.path().join(file);
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(root().join(file), copy).map_err(|why| format!("{file}: {why}"))?;
        }
        let mut process = Command::new(self.program.binary);
        let output = process.args(arguments).args(more).current_dir(&self.folder).output().unwrap();
        if !output.status.success() {
            return Err(format!("`{command}` failed: {}", String::from_utf8_lossy(&output.stderr)));
        }
        self.latest = Some(String::from_utf8(output.stdout).unwrap());
        Ok(self.latest.clone())
    }

    /// The SVG that a command draws.
    pub fn plot(&mut self, command: &str) -> Result<Option<String>, String> {
        let ran = self.run(command, &["--plot", "figure.svg"])?;
        Ok(ran.map(|_| fs::read_to_string(self.folder.path().join("figure.svg")).unwrap()))
    }

    /// Runs a command from the prose. Only those that start with `cargo run` are whole commands.
    pub fn try_out(&mut self, command: &str) -> Result<(), String> {
        if !command.starts_with("cargo run") {
            return Ok(());
        }
        let placeholder =
            |word: &str| word.starts_with(char::is_uppercase) && !word.contains(char::is_lowercase);
        if command.split(' ').any(placeholder) {
            self.latest = None;
            return Ok(());
        }
        // A census is slow, and two seeds show that the command works.
        let census = command.contains("--seeds");
        self.run(command, if census { &["--seeds", "2"] } else { &[] }).map(drop)
    }

    /// Checks that the latest command printed `text`, however it was spaced.
    pub fn showed(&self, text: &str) -> Result<(), String> {
        let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        match &self.latest {
            Some(output) if !squeeze(output).contains(&squeeze(text)) => {
                Err(format!("the latest command did not print `{}`", text.trim()))
            }
            _ => Ok(()),
        }
    }
}
