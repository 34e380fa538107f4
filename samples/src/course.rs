//! Finding one's way about the list of lessons.

use crate::{
    Lesson, Level,
    lessons::{LESSONS, OPT_IN},
    settings::excerpt,
};
use anyhow::{Result, bail};
use report::{Report, Table};

/// Every lesson in this build, in the order to take them.
pub fn course() -> &'static [&'static Lesson] {
    LESSONS
}

/// The lesson of this name, in any letter case.
pub fn find(name: &str) -> Result<&'static Lesson> {
    let plain = name.replace(['-', '_'], "");
    let Some(found) = names().find(|known| known.eq_ignore_ascii_case(&plain)) else {
        let names: Vec<_> = names().collect();
        let hint = near_miss(name, &names).map(|near| format!(" Did you mean {near}?"));
        let (hint, names) = (hint.unwrap_or_default(), names.join(", "));
        bail!("there is no lesson named {}.{hint}\nThe lessons are: {names}", excerpt(name));
    };
    match LESSONS.iter().find(|lesson| lesson.name == found) {
        Some(lesson) => Ok(lesson),
        None => bail!(
            "{found} downloads a pretrained model, so it is built only when you ask. Run:\n  {}",
            command_for(found)
        ),
    }
}

/// The command that runs the lesson of this name.
pub fn command_for(name: &str) -> String {
    match is_opt_in(name) {
        true => format!("cargo run --release -p samples --features pretrained -- {name}"),
        false => format!("cargo run -p samples -- {name}"),
    }
}

/// The course's table of contents.
pub fn contents() -> Report {
    let mut report = Report::new("Nearest: machine learning, by running it");
    report.text("Each lesson runs an experiment, then checks its own claims against the result.");
    for level in [Level::Novice, Level::Practitioner, Level::Advanced] {
        let lessons = default_lessons().filter(|lesson| lesson.level == level);
        let rows = lessons.map(|lesson| [lesson.name, lesson.summary]);
        report.heading(level.to_string()).table(Table::new(["lesson", "idea"]).rows(rows));
    }
    report
        .heading("Opt-in: these download a pretrained model")
        .table(Table::new(["lesson", "idea"]).rows(OPT_IN.iter().map(|&(name, idea)| [name, idea])))
        .text("Add --help after a lesson's name to see its settings.")
        .field("lessons", names().collect::<Vec<_>>())
        .next(command_for(LESSONS[0].name));
    report
}

/// The name of the lesson that follows this one.
pub(crate) fn after(name: &str) -> Option<&'static str> {
    names().skip_while(|&other| other != name).nth(1)
}

/// The one of `names` that was probably meant.
pub(crate) fn near_miss<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| strsim::jaro_winkler(&typed, &name.to_lowercase());
    let best = names.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    (likeness(best) > 0.7).then_some(best)
}

fn is_opt_in(name: &str) -> bool {
    OPT_IN.iter().any(|&(opt_in, _)| opt_in == name)
}

fn default_lessons() -> impl Iterator<Item = &'static Lesson> {
    LESSONS.iter().copied().filter(|lesson| !is_opt_in(lesson.name))
}

/// Every lesson's name, built or not.
fn names() -> impl Iterator<Item = &'static str> {
    default_lessons().map(|lesson| lesson.name).chain(OPT_IN.iter().map(|&(name, _)| name))
}
