//! The flags that several verbs share, and the settings that they make.

use analysis::{Kind, Settings};
use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use prelude::{Method, Metric, Optimiser, Repeats, Scaling, Ties, Weights};
use std::path::PathBuf;
use tables::{Decimal, Options, Task};

/// How to read a table, and what its columns are for.
#[derive(Args)]
#[command(next_help_heading = "The table")]
pub struct Data {
    /// The column to predict, by name or by number from 1 [default: the last, if it is plainly one]
    #[arg(long, value_name = "C")]
    pub target: Option<String>,
    /// The targets, if they are in a file of their own, as an array's are
    #[arg(long, value_name = "FILE")]
    pub labels: Option<PathBuf>,
    /// The features [default: all columns but those set aside]
    #[arg(long = "use", value_name = "C,C", value_delimiter = ',')]
    pub features: Vec<String>,
    /// Columns to leave out
    #[arg(long, value_name = "C,C", value_delimiter = ',')]
    pub drop: Vec<String>,
    /// Whether the target is a class or an amount [default: classes for text and up to 20 whole numbers]
    #[arg(long, ignore_case = true, value_parser = choice(TASKS))]
    pub task: Option<Task>,
    /// How to scale columns [default: standard; none for arrays and under cosine]
    #[arg(long, ignore_case = true, value_parser = choice(Scaling::NAMES))]
    pub scale: Option<Scaling>,
    #[command(flatten)]
    reading: Reading,
}

/// What can be settled about a table's file.
#[derive(Args)]
pub struct Reading {
    /// What stands between cells: a character, tab or space [default: from the file]
    #[arg(long, value_name = "C", value_parser = separator)]
    separator: Option<char>,
    /// The decimal mark [default: from the file]
    #[arg(long, value_name = "MARK", ignore_case = true, value_parser = choice(Decimal::NAMES))]
    decimal: Option<Decimal>,
    /// Whether the first row holds column names [default: from the file]
    #[arg(long, ignore_case = true, value_parser = choice(&[("yes", true), ("no", false)]))]
    header: Option<bool>,
    /// The sheet of a workbook, by name or by number from 1
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

/// How neighbours are found.
#[derive(Args)]
#[command(next_help_heading = "Neighbours")]
pub struct Distance {
    /// How distance is measured [default: euclidean]
    #[arg(long, ignore_case = true, value_parser = choice(Metric::NAMES))]
    metric: Option<Metric>,
    /// How to search; only lsh and approximate can change the answer [default: auto]
    #[arg(long, ignore_case = true, value_parser = choice(METHODS))]
    index: Option<Method>,
    /// The share of the true neighbours that lsh or approximate aims to find [default: 0.95]
    #[arg(long, value_name = "R", value_parser = recall)]
    recall: Option<f64>,
}

/// How neighbours vote, and how k is chosen.
#[derive(Args)]
#[command(next_help_heading = "Neighbours")]
pub struct Voting {
    /// The largest k that leave-one-out tries [default: 50]
    #[arg(long, value_name = "N", value_parser = count)]
    max_k: Option<usize>,
    /// Whether a neighbour counts 1, or 1 over its distance [default: uniform]
    #[arg(long, ignore_case = true, value_parser = choice(Weights::NAMES))]
    weights: Option<Weights>,
    /// Whether rows tied at the k-th distance share the places left, or all vote [default: share]
    #[arg(long, ignore_case = true, value_parser = choice(Ties::NAMES))]
    ties: Option<Ties>,
    /// How copies of a row are held out [default: together, unless under half the rows are distinct]
    #[arg(long, ignore_case = true, value_parser = choice(REPEATS))]
    repeats: Option<Repeats>,
}

/// Which model, and all that shapes one.
#[derive(Args)]
#[command(next_help_heading = "The model")]
pub struct Model {
    /// The model; with evaluate, all compares them [default: knn]
    #[arg(long, ignore_case = true, value_parser = models())]
    model: Option<Wanted>,
    /// The number of neighbours [default: chosen by leave-one-out on the training rows]
    #[arg(short, alias = "k", value_name = "N", value_parser = count)]
    k: Option<usize>,
    /// For prototypes and lvq: the points kept of each class [default: 5]
    #[arg(long, value_name = "N", value_parser = count)]
    prototypes: Option<usize>,
    /// For ridge, lasso and logistic: the degree of the polynomial terms [default: 1]
    #[arg(long, value_name = "D", value_parser = count)]
    degree: Option<usize>,
    /// The penalty on weights [default: by cross-validation; 1/rows for logistic and network]
    #[arg(long, value_name = "L", allow_negative_numbers = true)]
    lambda: Option<f64>,
    /// For network: the units in each hidden layer [default: 64, or 128 for wide data]
    #[arg(long, value_name = "N,N", value_delimiter = ',', value_parser = count)]
    hidden: Option<Vec<usize>>,
    /// For network, lvq and perceptron: passes over the rows [default: fewer for more rows]
    #[arg(long, value_name = "N", value_parser = count)]
    epochs: Option<usize>,
    /// For network: the rows behind each step [default: 32 to 128, by the number of rows]
    #[arg(long, value_name = "N", value_parser = count)]
    batch: Option<usize>,
    /// For network and lvq: the size of a step [default: suits the optimiser]
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    rate: Option<f64>,
    /// For network: the rule for a step [default: adam]
    #[arg(long, alias = "optimizer", ignore_case = true, value_parser = choice(OPTIMISERS))]
    optimiser: Option<Optimiser>,
    /// For network: the share of hidden outputs silenced at each step [default: 0]
    #[arg(long, value_name = "P", allow_negative_numbers = true)]
    dropout: Option<f64>,
    #[command(flatten)]
    distance: Distance,
    #[command(flatten)]
    voting: Voting,
}

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    One(Kind),
    All,
}

type Names<T> = &'static [(&'static str, T)];

const TASKS: Names<Task> = &[("classify", Task::Classify), ("regress", Task::Regress)];
const REPEATS: Names<Repeats> = &[("together", Repeats::Together), ("apart", Repeats::Apart)];
const OPTIMISERS: Names<Optimiser> = &[
    ("sgd", Optimiser::Sgd),
    ("momentum", Optimiser::Momentum),
    ("adam", Optimiser::Adam),
    ("plain", Optimiser::Sgd),
];
const METHODS: Names<Method> = &[
    ("auto", Method::Auto),
    ("scan", Method::Scan),
    ("kd", Method::Kd),
    ("ball", Method::Ball),
    ("lsh", Method::Lsh { recall: 0.95, seed: 0 }),
    ("approximate", Method::Approximate { recall: 0.95, seed: 0 }),
];

impl Reading {
    pub fn options(&self) -> Options {
        let Self { separator, decimal, header, .. } = *self;
        Options { separator, decimal, header, sheet: self.sheet.clone(), ..Options::default() }
    }
}

impl Data {
    pub fn options(&self) -> Options {
        self.reading.options()
    }

    /// The first flag given that chooses among the columns.
    pub fn chosen(&self) -> Option<&'static str> {
        let flags = [
            (self.target.is_some(), "--target"),
            (self.labels.is_some(), "--labels"),
            (!self.features.is_empty(), "--use"),
            (!self.drop.is_empty(), "--drop"),
            (self.task.is_some(), "--task"),
            (self.scale.is_some(), "--scale"),
        ];
        flags.into_iter().find(|flag| flag.0).map(|flag| flag.1)
    }
}

impl Distance {
    pub fn add_to(&self, settings: Settings) -> Result<Settings> {
        let mut index = self.index;
        match &mut index {
            Some(Method::Lsh { recall, seed } | Method::Approximate { recall, seed }) => {
                (*recall, *seed) = (self.recall.unwrap_or(*recall), settings.seed());
            }
            _ if self.recall.is_some() => {
                bail!("--recall does nothing for an exact search. Add --index approximate or lsh.")
            }
            _ => {}
        }
        Ok(Settings { metric: self.metric, index, ..settings })
    }
}

impl Voting {
    pub fn add_to(&self, settings: Settings) -> Settings {
        let Self { max_k, weights, ties, repeats } = *self;
        Settings { max_k, weights, ties, repeats, ..settings }
    }
}

impl Model {
    pub fn is_all(&self) -> bool {
        self.model == Some(Wanted::All)
    }

    /// The settings for a verb that takes one model.
    pub fn one(&self, settings: Settings) -> Result<Settings> {
        if self.is_all() {
            bail!("--model all is for `nearest evaluate`, which compares them. Name one here.");
        }
        self.add_to(settings)
    }

    pub fn add_to(&self, settings: Settings) -> Result<Settings> {
        let Self { k, prototypes, degree, lambda, epochs, batch, rate, optimiser, dropout, .. } =
            *self;
        Ok(Settings {
            model: if let Some(Wanted::One(kind)) = self.model { Some(kind) } else { None },
            k,
            prototypes,
            degree,
            lambda,
            hidden: self.hidden.clone(),
            epochs,
            batch,
            rate,
            optimiser,
            dropout,
            ..self.voting.add_to(self.distance.add_to(settings)?)
        })
    }
}

/// A later name for the same value is accepted, but not listed.
fn choice<T: Copy + PartialEq + Send + Sync + 'static>(
    names: Names<T>,
) -> impl TypedValueParser<Value = T> {
    let listed = names.iter().enumerate().map(|(at, (name, value))| {
        PossibleValue::new(name).hide(names[..at].iter().any(|earlier| earlier.1 == *value))
    });
    PossibleValuesParser::new(listed).try_map(|word| {
        let found = names.iter().find(|pair| pair.0.eq_ignore_ascii_case(&word));
        found.map(|pair| pair.1).ok_or("it is not one of the choices")
    })
}

fn models() -> impl TypedValueParser<Value = Wanted> {
    let names = Kind::ALL.iter().map(Kind::to_string).chain(["all".into()]);
    PossibleValuesParser::new(names).map(|word| {
        let kind = Kind::ALL.into_iter().find(|kind| kind.to_string().eq_ignore_ascii_case(&word));
        kind.map_or(Wanted::All, Wanted::One)
    })
}

pub fn count(text: &str) -> Result<usize, &'static str> {
    let count = text.trim().parse::<u32>().ok().filter(|&count| count > 0);
    count.map(|count| count as usize).ok_or("give a whole number from 1 to 4294967295")
}

fn recall(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|&share| share > 0.0 && share <= 1.0);
    share.ok_or("give a share above 0 and at most 1, such as 0.99")
}

fn separator(text: &str) -> Result<char, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse().map_err(|_| "give one character, or tab, or space"),
    }
}
