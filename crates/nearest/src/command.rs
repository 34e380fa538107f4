//! The verbs, and which flags each of them takes.

use crate::flags::{Data, Distance, Model, Voting, count};
use clap::{Args, Parser, Subcommand};
use std::path::PathBuf;

/// From a table to a trustworthy answer, with no cleaning and no code.
///
/// DATA is CSV or TSV, columns split by spaces, ARFF, .xlsx or .npy, gzipped or not, or - for
/// standard input. Every report opens with what was assumed.
#[derive(Parser)]
#[command(
    name = "nearest",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  nearest inspect penguins.csv
  nearest evaluate penguins.csv --target species --model all
  nearest fit penguins.csv --target species -o penguins.model
  nearest predict penguins.model new.csv -o answers.csv

`nearest VERB --help` lists the flags of a verb, with more examples."
)]
pub struct Command {
    #[command(subcommand)]
    pub verb: Verb,
    #[command(flatten)]
    pub shared: Shared,
}

/// The flags of every verb.
#[derive(Args)]
#[command(next_help_heading = "Every verb")]
pub struct Shared {
    /// Print one JSON object instead of text
    #[arg(long, global = true)]
    pub json: bool,
    /// Write the figures as .svg or .png, or the whole report as .html
    #[arg(long, global = true, value_name = "FILE")]
    pub plot: Option<PathBuf>,
    /// Seed whatever is drawn at random: folds, starts, batches [default: 1]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Use this many threads, which changes no answer [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Subcommand)]
pub enum Verb {
    /// Show what was read: columns, roles, gaps, repeats, classes
    #[command(after_help = "\
Examples:
  nearest inspect titanic.csv --target survived
  nearest inspect titanic.model")]
    Inspect(Inspect),
    /// Find the best k: the leave-one-out error for every k, from one search
    #[command(after_help = "\
Examples:
  nearest tune penguins.csv --target species --plot curve.svg
  nearest tune homework.csv --max-k 13 --scale none --ties all")]
    Tune(Tune),
    /// Measure the error to expect on new rows, beside the error of always guessing
    #[command(after_help = "\
Examples:
  nearest evaluate penguins.csv --target species
  nearest evaluate penguins.csv --target species --model all
  nearest evaluate train.csv --test test.csv -k 1
  nearest evaluate cars.csv --target mpg --model ridge --degree 2 --folds loo")]
    Evaluate(Evaluate),
    /// Save a model with its whole recipe in one file
    #[command(after_help = "\
Examples:
  nearest fit penguins.csv --target species -o penguins.model
  nearest fit images.npy --labels digits.npy --model network --scale range -o digits.model")]
    Fit(Fit),
    /// Give every new row back, in order, with its answer
    #[command(after_help = "\
Examples:
  nearest predict penguins.model new.csv -o answers.csv
  nearest predict penguins.csv new.csv --target species
  nearest predict homework.csv --at 8,1 -k 1 --explain")]
    Predict(Predict),
    /// Find the k nearest rows to each query, or to each row among the others
    #[command(after_help = "\
Examples:
  nearest search wines.csv -k 3
  nearest search vectors.npy queries.npy -k 10 --metric cosine -o rows.npy
  nearest search vectors.npy queries.npy -k 10 --index approximate --recall 0.99")]
    Search(Search),
    /// Group the rows by k-means
    #[command(after_help = "\
Examples:
  nearest cluster iris.csv -k 3 --plot clusters.png -o clustered.csv
  nearest cluster points.npy -k 64 --init centres.npy --max-steps 20 --json")]
    Cluster(Cluster),
    /// Draw the decision map over two columns, or two principal axes
    #[command(after_help = "\
Examples:
  nearest map penguins.csv --target species --use bill_length_mm,bill_depth_mm --plot map.png
  nearest map wine.csv --model logistic --plot map.svg")]
    Map(Map),
    /// Turn text or pictures into an array, with a pretrained model (opt-in)
    Embed(crate::embed::Embed),
    /// Print the completion script for a shell
    #[command(after_help = "\
Examples:
  nearest completions bash > ~/.local/share/bash-completion/completions/nearest
  nearest completions fish > ~/.config/fish/completions/nearest.fish")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Args)]
pub struct Inspect {
    /// A table, or a saved model
    #[arg(value_name = "DATA|MODEL")]
    pub path: PathBuf,
    #[command(flatten)]
    pub data: Data,
}

#[derive(Args)]
pub struct Tune {
    /// The table
    #[arg(value_name = "DATA")]
    pub path: PathBuf,
    /// The only model that has a k
    #[arg(long, hide = true, value_parser = ["knn"])]
    pub model: Option<String>,
    /// Taken only so that the refusal can say what to do instead
    #[arg(short, alias = "k", hide = true, value_parser = count)]
    pub k: Option<usize>,
    #[command(flatten)]
    pub data: Data,
    #[command(flatten)]
    pub distance: Distance,
    #[command(flatten)]
    pub voting: Voting,
}

#[derive(Args)]
pub struct Evaluate {
    /// The table to learn from
    #[arg(value_name = "DATA")]
    pub path: PathBuf,
    /// Score on this table instead of on folds
    #[arg(long, value_name = "DATA", conflicts_with = "folds")]
    pub test: Option<PathBuf>,
    /// The targets of the test rows, if they are in a file of their own
    #[arg(long, value_name = "FILE", requires = "test")]
    pub test_labels: Option<PathBuf>,
    /// The number of folds, or loo for a fold for each row [default: 10]
    #[arg(long, value_name = "N|loo", value_parser = folds)]
    pub folds: Option<analysis::Check>,
    #[command(flatten)]
    pub data: Data,
    #[command(flatten)]
    pub model: Model,
}

#[derive(Args)]
pub struct Fit {
    /// The table to learn from
    #[arg(value_name = "DATA")]
    pub path: PathBuf,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    pub output: PathBuf,
    #[command(flatten)]
    pub data: Data,
    #[command(flatten)]
    pub model: Model,
}

#[derive(Args)]
pub struct Predict {
    /// A saved model, or a table to learn from first
    #[arg(value_name = "MODEL|DATA")]
    pub path: PathBuf,
    /// The new rows, whose columns are matched by name
    pub new: Option<PathBuf>,
    /// One new row: a value for each feature, in order. If a value holds a comma, part them with ;
    #[arg(long, value_name = "V,V", conflicts_with = "new", allow_hyphen_values = true)]
    pub at: Option<String>,
    /// Show the neighbours that voted, and how close the vote was
    #[arg(long)]
    pub explain: bool,
    /// Write the new rows with their answers as CSV; - is standard output
    #[arg(short, long, value_name = "OUT.csv")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub data: Data,
    #[command(flatten)]
    pub model: Model,
}

#[derive(Args)]
pub struct Search {
    /// The rows to search
    #[arg(value_name = "DATA")]
    pub path: PathBuf,
    /// The queries [default: each row, among the others]
    pub queries: Option<PathBuf>,
    /// One query: a value for each feature, in order
    #[arg(long, value_name = "V,V", conflicts_with = "queries", allow_hyphen_values = true)]
    pub at: Option<String>,
    /// The number of neighbours
    #[arg(short, alias = "k", value_name = "N", value_parser = count)]
    pub k: usize,
    /// Print each neighbour's row of this table, which has one for each row of DATA
    #[arg(long, value_name = "TABLE", conflicts_with = "output")]
    pub show: Option<PathBuf>,
    /// Write the rows found, counted from 0, as an integer array; a .csv has the distances too
    #[arg(short, long, value_name = "ROWS.npy")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub data: Data,
    #[command(flatten)]
    pub distance: Distance,
}

#[derive(Args)]
pub struct Cluster {
    /// The table
    #[arg(value_name = "DATA")]
    pub path: PathBuf,
    /// The number of clusters
    #[arg(short, alias = "k", value_name = "N", value_parser = count)]
    pub k: usize,
    /// Where the centres start; a file has one in each row, in the data's own units
    #[arg(
        long,
        alias = "start",
        value_name = "kmeans++|random|CENTRES",
        default_value = "kmeans++"
    )]
    pub init: PathBuf,
    /// Try this many starts, and keep the lowest inertia [default: 10]
    #[arg(long, value_name = "N", value_parser = count)]
    pub restarts: Option<usize>,
    /// Move the centres at most this many times [default: 300]
    #[arg(long, value_name = "N")]
    pub max_steps: Option<usize>,
    /// Write the rows with their clusters as CSV, or the clusters alone as .npy
    #[arg(short, long, value_name = "OUT.csv")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub data: Data,
}

#[derive(Args)]
pub struct Map {
    /// The table; choose two of its columns with --use A,B
    #[arg(value_name = "DATA")]
    pub path: PathBuf,
    #[command(flatten)]
    pub data: Data,
    #[command(flatten)]
    pub model: Model,
}

fn folds(text: &str) -> Result<analysis::Check, &'static str> {
    match text.parse() {
        Ok(folds) => Ok(analysis::Check::Folds(folds)),
        _ if text.eq_ignore_ascii_case("loo") => Ok(analysis::Check::LeaveOneOut),
        _ => Err("give a whole number, or loo"),
    }
}
