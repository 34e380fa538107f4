//! Keeps the docs true. A test crate includes this module and calls [`check`] with its program.
//!
//! In `README.md` and every page under `docs/`, the text between one of these markers and the next
//! `<!-- end -->` is generated:
//!
//! | Marker | Becomes |
//! |---|---|
//! | `<!-- code: PATH \| fn name( -->` | the item that starts on the one line with that text |
//! | `<!-- run: COMMAND -->` | the command and its output |
//! | `<!-- run: COMMAND \| from TEXT \| until TEXT -->` | the same, cut at lines with that text |
//! | `<!-- figure: COMMAND \| NAME \| CAPTION -->` | its `--plot`, as `docs/figures/NAME.svg` |
//!
//! A command in backticks is run too, and must succeed, unless it has a placeholder such as `FILE`.
//! `<!-- shows: TEXT -->` then checks that the latest command printed `TEXT`, which keeps a number
//! in the prose true. A page's commands run in order, in a folder of their own.
//!
//! `UPDATE_DOCS=all cargo test docs` rewrites the pages; `UPDATE_DOCS=bayes` only those so named.

mod excerpt;
mod program;

pub use program::Program;

use program::Shell;
use std::{
    fs,
    path::{Path, PathBuf},
};

const END: &str = "<!-- end -->";

/// The top of the repository.
pub fn root() -> &'static Path {
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    folders.find(|folder| folder.join("Cargo.lock").exists()).expect("a workspace has a lock file")
}

/// `README.md` and every page under `docs/`, from the top of the repository.
pub fn pages() -> Vec<PathBuf> {
    let (mut pages, mut waiting) = (vec![], vec![root().join("README.md"), root().join("docs")]);
    while let Some(path) = waiting.pop() {
        if let Ok(entries) = fs::read_dir(&path) {
            waiting.extend(entries.map(|entry| entry.unwrap().path()));
        } else if path.exists() && path.extension().is_some_and(|ending| ending == "md") {
            pages.push(path.strip_prefix(root()).unwrap().to_owned());
        }
    }
    pages
}

/// Regenerates the code excerpts, and what `program` prints and draws, and fails on a difference.
pub fn check(program: &Program) {
    let update = std::env::var("UPDATE_DOCS").ok();
    let mut pages = pages();
    if let Some(name) = update.as_deref().filter(|&name| name != "all") {
        pages.retain(|page| name.split(',').any(|name| page.to_string_lossy().contains(name)));
        assert!(!pages.is_empty(), "UPDATE_DOCS takes `all` or part of a page's path, not {name}");
    }
    let faults: Vec<String> = std::thread::scope(|scope| {
        let update = update.is_some();
        let check = |path| scope.spawn(move || Page::check(path, program, update));
        let threads: Vec<_> = pages.iter().map(PathBuf::as_path).map(check).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

struct Page<'a> {
    path: &'a Path,
    shell: Shell<'a>,
    update: bool,
}

impl<'a> Page<'a> {
    /// The page's faults, each with its line.
    fn check(path: &'a Path, program: &'a Program, update: bool) -> Vec<String> {
        let mut page = Self { path, shell: Shell::new(program), update };
        let old = fs::read_to_string(root().join(path)).unwrap();
        let (mut new, mut faults) = (String::new(), vec![]);
        let mut lines = old.split_inclusive('\n').zip(1..);
        while let Some((line, number)) = lines.next() {
            new += line;
            let outcome = match marker(line) {
                Some((kind, parts)) => {
                    let block = lines.by_ref().map(|(line, _)| line);
                    let was: String = block.take_while(|line| line.trim() != END).collect();
                    assert!(
                        !was.lines().any(|line| marker(line).is_some()),
                        "{}:{number}: no {END}",
                        path.display()
                    );
                    let now = page.generate(kind, &parts);
                    new += now.as_ref().ok().and_then(Option::as_ref).unwrap_or(&was);
                    new += &format!("{END}\n");
                    now.and_then(|now| now.map_or(Ok(()), |now| page.same(&was, &now)))
                }
                None => page.prose(line),
            };
            faults.extend(outcome.err().map(|why| format!("{}:{number}: {why}", path.display())));
        }
        if update && new != old {
            fs::write(root().join(path), new).unwrap();
        }
        faults
    }

    /// What belongs after a marker, or `None` if that is another program's to say.
    fn generate(&mut self, kind: &str, parts: &[&str]) -> Result<Option<String>, String> {
        match (kind, parts) {
            ("code", [path, start]) => {
                let source =
                    fs::read_to_string(root().join(path)).map_err(|why| why.to_string())?;
                Ok(Some(format!("```rust\n{}```\n", excerpt::item(&source, start)?)))
            }
            ("run", [command, cuts @ ..]) => {
                let Some(output) = self.shell.run(command, &[])? else { return Ok(None) };
                Ok(Some(format!("```console\n$ {command}\n{}```\n", excerpt::cut(&output, cuts)?)))
            }
            ("figure", [command, name, caption]) => {
                let Some(svg) = self.shell.plot(command)? else { return Ok(None) };
                let file = format!("docs/figures/{name}.svg");
                if self.update {
                    fs::create_dir_all(root().join("docs/figures")).unwrap();
                    fs::write(root().join(&file), &svg).unwrap();
                } else if fs::read_to_string(root().join(&file)).ok() != Some(svg) {
                    return Err(format!("{file} has drifted; UPDATE_DOCS=all rewrites it"));
                }
                let link = match self.path.components().count() {
                    1 => file,
                    depth => format!("{}figures/{name}.svg", "../".repeat(depth - 2)),
                };
                Ok(Some(format!("![{caption}]({link})\n")))
            }
            _ => Err(format!("this `{kind}` marker has the wrong parts")),
        }
    }

    /// Runs the commands in backticks, and checks what they are said to show.
    fn prose(&mut self, line: &str) -> Result<(), String> {
        for command in line.split('`').skip(1).step_by(2) {
            self.shell.try_out(command)?;
        }
        let promises = line.split("<!-- shows:").skip(1);
        promises
            .filter_map(|rest| rest.split_once("-->"))
            .try_for_each(|(text, _)| self.shell.showed(text))
    }

    fn same(&self, was: &str, now: &str) -> Result<(), String> {
        if self.update || was == now {
            return Ok(());
        }
        let (was, now) = was.lines().zip(now.lines()).find(|(a, b)| a != b).unwrap_or_default();
        Err(format!("drifted; UPDATE_DOCS=all rewrites it\n  page: {was}\n  now:  {now}"))
    }
}

/// The kind and parts of a line that opens a generated block.
fn marker(line: &str) -> Option<(&str, Vec<&str>)> {
    let (kind, rest) = line.trim().strip_prefix("<!-- ")?.strip_suffix("-->")?.split_once(':')?;
    let parts = rest.split(" | ").map(str::trim).collect();
    ["code", "run", "figure"].contains(&kind).then_some((kind, parts))
}
