//! The command line: flags in, a report out. Only here does a path become a table.

use crate::{
    Cache, Data, Files, Lesson, Outcome, Reading, Settings, Takes, command_for, contents, find,
    settings::{Control, Range, SEED, excerpt},
};
use anyhow::{Error, Result, anyhow, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use report::{Block, Report, output};
use std::{
    ffi::OsString,
    io::{IsTerminal, stderr},
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
};
use tables::Table;

const MOST_SEEDS: i64 = 10_000;

/// Does what the arguments ask. Like any `clap` program, it exits at `--help` or an unknown flag.
pub fn run(mut arguments: Vec<OsString>) -> Result<()> {
    // The flags depend on the lesson, so its name is taken first.
    let name = arguments.first().map(|name| name.to_string_lossy().into_owned());
    let Some(name) = name.filter(|name| !name.starts_with('-')) else {
        let flags = overview().get_matches_from(arguments);
        return Ok(output::show(&contents(), flags.get_flag("json"))?);
    };
    let lesson = find(&name)?;
    let flags = flags_of(lesson).get_matches_from(arguments.split_off(1));

    let file = file_named(lesson, &flags);
    let given =
        |Control { name, .. }| Some((name, flags.try_get_one::<String>(name).ok()??.as_str()));
    let controls = lesson.controls().into_iter().filter(|it| it.name != "data" || file.is_none());
    let settings = Settings::parse(lesson, controls.filter_map(given))?;
    let reading = Reading::parse(Reading::controls().into_iter().filter_map(given))?;
    if let Some((name, _)) = reading.given().next().filter(|_| file.is_none()) {
        bail!("--{name} says how to read a file of your own. Give one with --data");
    }
    let plot = flags.get_one::<PathBuf>("plot");
    plot.map(|plot| output::check_plot(plot)).transpose()?;
    let explained = |error| explain_flags(lesson, error);
    let model = |flag| flags.try_get_one::<String>(flag).ok().flatten().cloned();
    let data = match lesson.takes {
        Takes::Path { .. } => {
            let data = file.map(Path::to_owned);
            Some(Data::files(Files { data, model: model("model"), encoder: model("encoder") }))
        }
        _ => file.map(|file| open(lesson, file, reading)).transpose().map_err(explained)?,
    };

    let outcome = match flags.get_one::<u16>("seeds") {
        Some(&seeds) => census(lesson, &settings, data.as_ref(), seeds.into()),
        None => lesson.run(&settings, data.as_ref(), &Cache::default()),
    };
    let Outcome { mut report, used, .. } = outcome.map_err(explained)?;
    for Control { name, .. } in lesson.controls() {
        if settings.given(name).is_some() && !used.contains(&name) && name != SEED.name() {
            report.warning(format!("--{name} makes no difference to this run."));
        }
    }
    if let Some(plot) = plot {
        let mut drawn = report.clone();
        if let Some(id) = flags.get_one::<String>("figure") {
            keep_figure(&mut drawn, id)?;
        }
        output::plot(&drawn, plot, file.as_slice())?;
    }
    output::show(&report, flags.get_flag("json"))?;
    if let Some(plot) = plot.filter(|_| !flags.get_flag("json")) {
        output::print(&format!("\nWrote {}.\n", report::printable(&plot.to_string_lossy())))?;
    }
    Ok(())
}

fn json_flag() -> Arg {
    Arg::new("json").long("json").action(ArgAction::SetTrue).help("Print one JSON object")
}

fn overview() -> Command {
    Command::new("samples")
        .no_binary_name(true)
        .version(env!("CARGO_PKG_VERSION"))
        .about("Runs a lesson of the course. With no name, lists them all.")
        .override_usage("samples [NAME] [OPTIONS]")
        .after_help("The name comes first. `samples NAME --help` shows a lesson's settings.")
        .arg(json_flag())
}

fn flags_of(lesson: &Lesson) -> Command {
    let long = |name: &'static str, value: &'static str, help: &'static str| {
        Arg::new(name).long(name).value_name(value).help(help)
    };
    let command = Command::new(format!("samples {}", lesson.name))
        .no_binary_name(true)
        .args_override_self(true)
        .about(format!("{}. {}.", lesson.level, lesson.summary))
        .override_usage(format!("{} [OPTIONS]", command_for(lesson.name)))
        .after_help(format!("The lesson's page is docs/lessons/{}.md", lesson.text.stem))
        .args(lesson.controls().iter().map(flag));
    let command = match (lesson.takes, lesson.setting("data")) {
        (Takes::Nothing, _) => command,
        (_, Some(_)) => command.mut_arg("data", |data| {
            let help = data.get_help().map(ToString::to_string).unwrap_or_default();
            data.help(format!("{help}, or a file of your own"))
        }),
        (Takes::Table, None) => command.arg(long("data", "FILE", "A table of your own")),
        (Takes::Path { encoder }, None) => command
            .arg(long("data", "PATH", "A file or folder of your own"))
            .arg(long("model", "NAME|FOLDER", "Another model, from Hugging Face or on disk"))
            .args(encoder.then(|| {
                long("encoder", "NAME|FOLDER", "Another model to find the passages with")
            })),
    };
    let reading = Reading::controls().into_iter().filter(|_| lesson.takes == Takes::Table);
    let command = command.next_help_heading("Your own table").args(reading.map(|it| flag(&it)));
    command.next_help_heading("Output").args([
        long("seeds", "N", "Rerun on N seeds, and count those on which each claim holds")
            .value_parser(value_parser!(u16).range(1..=MOST_SEEDS)),
        json_flag(),
        long("plot", "FILE", "Write the figures as .svg or .png, or the whole report as .html")
            .value_parser(value_parser!(PathBuf)),
        long("figure", "NAME", "Plot only this figure").requires("plot"),
    ])
}

/// A setting as a flag. Its value stays text, for [`Settings::parse`] to check.
fn flag(Control { name, also, default, on_table, help, range }: &Control) -> Arg {
    let default = if default.is_empty() { String::new() } else { format!("; default {default}") };
    let on_table = on_table.map(|it| format!(", or {it} on a file")).unwrap_or_default();
    let flag = Arg::new(name)
        .long(name)
        .visible_aliases(also)
        .short(name.parse::<char>().ok())
        .help(format!("{help} [{}{default}{on_table}]", range.wanted()));
    match range {
        Range::Switch => flag.value_name("on|off").num_args(0..=1).default_missing_value("on"),
        // A value may start with a minus sign, as in `--query -1,2`.
        _ => flag.value_name(name.to_uppercase()).allow_hyphen_values(true),
    }
}

/// What `--data` names, unless that is one of the lesson's own data sets.
fn file_named<'a>(lesson: &Lesson, flags: &'a ArgMatches) -> Option<&'a Path> {
    let value = (lesson.takes != Takes::Nothing).then(|| flags.get_one::<String>("data"))??;
    let own = lesson.setting("data").is_some_and(|setting| setting.accepts(value));
    (!own).then(|| Path::new(value))
}

fn open(lesson: &Lesson, file: &Path, reading: Reading) -> Result<Data> {
    let name = file.display().to_string();
    if let Some(own) = lesson.setting("data") {
        let wanted = own.control().range.wanted();
        ensure!(name == "-" || file.exists(), "--data takes {wanted}, or a file; not {name}");
    }
    Ok(Data::table(Table::open(file, &reading.options())?, reading))
}

/// The table reader's advice may name a flag that only the `nearest` command has.
fn explain_flags(lesson: &Lesson, error: Error) -> Error {
    let text = error.to_string();
    let words = text.split(|c: char| !c.is_ascii_alphabetic() && c != '-');
    let mut named = words.filter_map(|word| word.strip_prefix("--"));
    let own = flags_of(lesson);
    match named
        .find(|&name| !name.is_empty() && own.get_arguments().all(|flag| flag.get_id() != name))
    {
        Some(name) => anyhow!(
            "{text}\nThe lessons have no --{name}. `nearest` has, and reads the same files: see docs/guide.md."
        ),
        None => error,
    }
}

/// Runs a census, with a count of its progress on a terminal.
fn census(
    lesson: &Lesson,
    settings: &Settings,
    data: Option<&Data>,
    seeds: usize,
) -> Result<Outcome> {
    let show = |line: String| stderr().is_terminal().then(|| eprint!("\r{line:30}\r"));
    let done = AtomicUsize::new(1);
    let tick = || _ = show(format!("seed {} of {seeds}", done.fetch_add(1, Ordering::Relaxed)));
    let outcome = lesson.census(settings, data, seeds, &tick);
    show(String::new());
    outcome
}

fn keep_figure(report: &mut Report, id: &str) -> Result<()> {
    let ids: Vec<_> = report.figures().map(|figure| figure.id.as_str()).collect();
    if !ids.contains(&id) {
        bail!("there is no figure named {}. The figures are: {}", excerpt(id), ids.join(", "));
    }
    report.blocks.retain(|block| !matches!(block, Block::Figure(figure) if figure.id != id));
    Ok(())
}
