//! What a linear model learned: its weights, by name.

use crate::error::Result;
use crate::fitted::Fitted;
use crate::words::short;
use prelude::LinearModel;
use report::number::{count, num};
use report::{Axis, Figure, Ink, Layer, Report, Table, row};
use serde_json::Map;

/// As many names as fit beside a figure.
const MOST_SHOWN: usize = 10;

impl Fitted {
    pub(crate) fn show_weights(&self, report: &mut Report, line: &LinearModel) -> Result<()> {
        let names = self.term_names()?;
        let named = || names.iter().zip(line.weights.iter().copied());
        let mut largest: Vec<_> = named().filter(|&(_, weight)| weight != 0.0).collect();
        largest.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let zeros = match names.len() - largest.len() {
            0 => String::new(),
            zeros => format!(" Exactly zero, and not listed: {zeros}."),
        };
        largest.truncate(MOST_SHOWN);

        let rows = largest.iter().map(|&(name, weight)| row![short(name), num(weight)]);
        let table =
            Table::new(["term", "weight"]).rows(rows).row(row!["(intercept)", num(line.intercept)]);
        let tips =
            || largest.iter().rev().zip(0..).map(|(&(_, weight), at)| [weight, f64::from(at)]);
        let terms = Axis::named("term", largest.iter().rev().map(|(name, _)| short(name)));
        let figure = Figure::new("weights", "The largest weights", "weight", terms)
            .layer(Layer::segments(tips().map(|tip| [[0.0, tip[1]], tip])).ink(Ink::Series(0)))
            .layer(Layer::points(tips()).ink(Ink::Series(0)));
        let all = count(names.len(), "weight");
        report
            .heading("Weights")
            .text(format!("The largest of {all}, for the terms as scaled.{zeros}"))
            .table(table)
            .figure(figure)
            .field("lambda", line.lambda)
            .field("intercept", line.intercept)
            .field(
                "weights",
                named().map(|(name, it)| (name.clone(), it.into())).collect::<Map<_, _>>(),
            );
        Ok(())
    }

    /// A name for each term: `mass`, `colour = red`, or `mass^2 * year`.
    fn term_names(&self) -> Result<Vec<String>> {
        let columns = self.recipe.coordinate_names();
        let Some(terms) = &self.model.terms else { return Ok(columns) };
        let term = |factors: &Vec<usize>| {
            let powers = factors.chunk_by(|a, b| a == b).map(|run| match run.len() {
                1 => columns[run[0]].clone(),
                power => format!("{}^{power}", columns[run[0]]),
            });
            powers.collect::<Vec<_>>().join(" * ")
        };
        Ok(terms.factors()?.iter().map(term).collect())
    }
}
