//! Each verb: open its files, run its job, deliver the report.

use crate::bar::Bar;
use crate::command::{self, Command, Shared, Verb};
use crate::files::{Files, Form};
use crate::flags::Data;
use analysis::{Check, Init, Job, NewRows, Progress, Queries, Settings, Source};
use anyhow::{Result, bail};
use clap::{CommandFactory, error::ErrorKind};
use std::path::{Path, PathBuf};
use tables::{Choices, Chunks, Dataset, Need, Options, Table};

pub fn run(Command { verb, shared }: Command) -> Result<()> {
    if let Some(threads) = shared.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    let bar = Bar::start();
    let run = Run { shared: &shared, bar: &bar, progress: &|what, done| bar.show(what, done) };
    let outcome = match &verb {
        Verb::Inspect(flags) => run.inspect(flags),
        Verb::Tune(flags) => run.tune(flags),
        Verb::Evaluate(flags) => run.evaluate(flags),
        Verb::Fit(flags) => run.fit(flags),
        Verb::Predict(flags) => run.predict(flags),
        Verb::Search(flags) => run.search(flags),
        Verb::Cluster(flags) => run.cluster(flags),
        Verb::Map(flags) => run.map(flags),
        Verb::Embed(flags) => {
            // A download and a model have bars of their own.
            bar.clear();
            crate::embed::run(flags, &shared)
        }
        Verb::Completions { shell } => completions(*shell),
    };
    bar.clear();
    outcome.inspect(|()| bar.finish())
}

struct Run<'a> {
    shared: &'a Shared,
    bar: &'a Bar,
    progress: Progress<'a>,
}

impl<'a> Run<'a> {
    fn inspect(&self, command::Inspect { path, data }: &'a command::Inspect) -> Result<()> {
        let files = self.files(&[Some(path), data.labels.as_ref()], None)?;
        files.report(match Source::open(path, &data.options())? {
            Source::Table(table) => self
                .job(&roles(table, data, Need::TargetIfPlain)?, &self.settings(data))
                .inspect()?,
            Source::Model(fitted) => {
                refuse_choices(data, &Settings::default())?;
                fitted.describe(format!("Inspecting {}", path.display()))?
            }
        })
    }

    fn tune(&self, flags: &'a command::Tune) -> Result<()> {
        let command::Tune { path, k, data, distance, voting, .. } = flags;
        let settings = voting.add_to(distance.add_to(Settings { k: *k, ..self.settings(data) })?);
        let files = self.files(&[Some(path), data.labels.as_ref()], None)?;
        files.report(self.job(&dataset(path, data, Need::Target)?, &settings).tune()?)
    }

    fn evaluate(&self, flags: &'a command::Evaluate) -> Result<()> {
        let command::Evaluate { path, test, test_labels, folds, data, model } = flags;
        let settings = model.add_to(self.settings(data))?;
        let inputs = [Some(path), data.labels.as_ref(), test.as_ref(), test_labels.as_ref()];
        let files = self.files(&inputs, None)?;
        let dataset = dataset(path, data, Need::Target)?;
        let check = match test {
            Some(test) => Check::Test(companion(test, data, &dataset)?, side_table(test_labels)?),
            None => folds.clone().unwrap_or_default(),
        };
        let job = self.job(&dataset, &settings);
        files.report(if model.is_all() { job.compare(&check) } else { job.evaluate(&check) }?)
    }

    fn fit(&self, command::Fit { path, output, data, model }: &'a command::Fit) -> Result<()> {
        let settings = model.one(self.settings(data))?;
        let files = self.files(&[Some(path), data.labels.as_ref()], Some((output, Form::Model)))?;
        let (fitted, report) = self.job(&dataset(path, data, Need::Target)?, &settings).fit()?;
        files.deliver(|sink| {
            sink.file.as_mut().map(|file| fitted.save(file)).transpose()?;
            Ok(report)
        })
    }

    fn predict(&self, flags: &'a command::Predict) -> Result<()> {
        let command::Predict { path, new, at, explain, output, data, model } = flags;
        let settings = model.one(self.settings(data))?;
        let output = output.as_ref().map(|path| (path, Form::Csv));
        let files = self.files(&[Some(path), data.labels.as_ref(), new.as_ref()], output)?;
        // Fitting can be long, and a misspelt name should not have to wait for it.
        match new {
            None if at.is_none() => {
                let advice = "give a file of new rows, or one row with --at.\n";
                clap::Error::raw(ErrorKind::MissingRequiredArgument, advice).exit()
            }
            Some(new) if new.as_os_str() != "-" && !new.exists() => {
                Table::open(new, &Options::default())?;
            }
            Some(new) if analysis::is_model_file(new) => {
                bail!(
                    "{} is a saved model. Give the model first, then the new rows.",
                    new.display()
                )
            }
            _ => {}
        }
        let fitted = match Source::open(path, &data.options())? {
            Source::Table(table) => {
                self.job(&roles(table, data, Need::Target)?, &settings).fit()?.0
            }
            Source::Model(fitted) => refuse_choices(data, &settings).map(|()| *fitted)?,
        };
        let new = match new {
            Some(new) => {
                NewRows::File(Chunks::open(new, &fitted.recipe().reading(options(new, data)))?)
            }
            None => NewRows::Typed(typed(at.as_deref().unwrap_or_default())),
        };
        files.deliver(|sink| fitted.predict(new, *explain, sink, self.progress))
    }

    fn search(&self, flags: &'a command::Search) -> Result<()> {
        let command::Search { path, queries, at, k, show, output, data, distance } = flags;
        if show.is_some() && self.shared.json {
            bail!(
                "--show adds to the text, so it does nothing with --json. Leave one of them out."
            );
        }
        let settings = distance.add_to(self.settings(data))?;
        let inputs = [Some(path), data.labels.as_ref(), queries.as_ref(), show.as_ref()];
        let files = self.files(&inputs, output.as_ref().map(|path| (path, Form::NpyOrCsv)))?;
        let (dataset, show) = (dataset(path, data, Need::NoTarget)?, side_table(show)?);
        let queries = match (queries, at) {
            (Some(queries), _) => Queries::Table(companion(queries, data, &dataset)?),
            (_, Some(at)) => Queries::Typed(typed(at)),
            _ => Queries::EachRow,
        };
        files.deliver(|sink| self.job(&dataset, &settings).search(queries, *k, show.as_ref(), sink))
    }

    fn cluster(&self, flags: &'a command::Cluster) -> Result<()> {
        let command::Cluster { path, k, init, restarts, max_steps, output, data } = flags;
        let output = output.as_ref().map(|path| (path, Form::CsvOrNpy));
        let files = self.files(&[Some(path), data.labels.as_ref(), Some(init)], output)?;
        let dataset = dataset(path, data, Need::NoTarget)?;
        let init = match init.to_string_lossy().to_ascii_lowercase().as_str() {
            "kmeans++" | "k-means++" => Init::PlusPlus(*restarts),
            "random" => Init::Random(*restarts),
            word if word != "-" && !init.exists() => {
                bail!(
                    "--init is {}, but it must be kmeans++, random or a file of centres.",
                    init.display()
                )
            }
            _ if restarts.is_some_and(|restarts| restarts > 1) => {
                bail!("--restarts does nothing when --init gives the centres. Leave it out.")
            }
            _ => Init::Centres(companion(init, data, &dataset)?),
        };
        let settings = self.settings(data);
        files.deliver(|sink| self.job(&dataset, &settings).cluster(*k, &init, *max_steps, sink))
    }

    fn map(&self, command::Map { path, data, model }: &'a command::Map) -> Result<()> {
        let settings = model.one(self.settings(data))?;
        let files = self.files(&[Some(path), data.labels.as_ref()], None)?;
        files.report(self.job(&dataset(path, data, Need::Target)?, &settings).map()?)
    }

    fn files(
        &self,
        inputs: &[Option<&'a PathBuf>],
        output: Option<(&'a PathBuf, Form)>,
    ) -> Result<Files<'a>> {
        Files::new(self.shared, self.bar, inputs, output)
    }

    fn settings(&self, data: &Data) -> Settings {
        Settings { scale: data.scale, seed: self.shared.seed, ..Settings::default() }
    }

    fn job<'b>(&'b self, data: &'b Dataset, settings: &'b Settings) -> Job<'b> {
        Job { data, settings, progress: self.progress, draws: self.shared.plot.is_some() }
    }
}

fn completions(shell: clap_complete::Shell) -> Result<()> {
    // Into a buffer, because the generator panics at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "nearest", &mut script);
    Ok(report::output::print(&String::from_utf8_lossy(&script))?)
}

fn table(path: &Path, options: &Options) -> Result<Table> {
    match Source::open(path, options)? {
        Source::Table(table) => Ok(table),
        Source::Model(_) => bail!(
            "{} is a saved model, but a table is needed here. Only predict and inspect take a \
             model, as their first argument.",
            path.display()
        ),
    }
}

fn dataset(path: &Path, data: &Data, need: Need) -> Result<Dataset> {
    roles(table(path, &data.options())?, data, need)
}

fn roles(table: Table, data: &Data, need: Need) -> Result<Dataset> {
    let choices = Choices {
        target: data.target.clone(),
        labels: side_table(&data.labels)?,
        features: data.features.clone(),
        drop: data.drop.clone(),
        task: data.task,
        need,
    };
    Ok(Dataset::new(table, &choices)?)
}

/// A file of labels or captions, which has a layout of its own.
fn side_table(path: &Option<PathBuf>) -> Result<Option<Table>> {
    path.as_ref().map(|path| table(path, &Options::default())).transpose()
}

/// A second table with the first one's columns, whose names help to find its header.
fn companion(path: &Path, data: &Data, first: &Dataset) -> Result<Table> {
    let known_names = first.table().header().map(|_| first.feature_names()).unwrap_or_default();
    table(path, &Options { known_names, ..options(path, data) })
}

/// The flags for reading apply to a second table too, but `--sheet` only to a workbook.
fn options(path: &Path, data: &Data) -> Options {
    let (options, ending) = (data.options(), path.extension().unwrap_or_default());
    Options { sheet: options.sheet.filter(|_| ending.eq_ignore_ascii_case("xlsx")), ..options }
}

/// The values of `--at`, which may stand in brackets, as a book prints a point.
fn typed(values: &str) -> Vec<String> {
    let inside = values.trim().strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let is_point = |inside: &&str| inside.contains([',', ';']) && !inside.contains(['(', ')']);
    let values = inside.filter(is_point).unwrap_or(values);
    values.split(if values.contains(';') { ';' } else { ',' }).map(String::from).collect()
}

/// A saved model is past choosing, so any flag that would have shaped it is refused.
fn refuse_choices(data: &Data, settings: &Settings) -> Result<()> {
    match data.chosen().or(settings.first_given()) {
        Some(flag) => bail!("{flag} cannot change a saved model. Give it to `nearest fit`."),
        None => Ok(()),
    }
}
