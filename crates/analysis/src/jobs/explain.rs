//! The neighbours behind an answer: where they are, what they hold, and how much say each had.

use super::answers::Answered;
use crate::error::{Result, refuse};
use crate::fitted::Fitted;
use crate::model::Answers;
use crate::words::{self, MOST_COLUMNS, label, short};
use prelude::{Explanation, KnnModel, Points, Prediction, Targets, Voter};
use report::number::{count, num, percent};
use report::{Block, Table, row};
use serde_json::{Map, Value, json};

/// Ties have no cap, so this many rows are listed beyond the k-th and the rest are counted.
const MOST_TIED: usize = 20;

/// The voters on a block of rows.
pub(super) struct Reasons<'a> {
    fitted: &'a Fitted,
    model: &'a KnnModel,
    names: Vec<String>,
    queries: Points,
    explanations: Vec<Explanation>,
}

impl Fitted {
    /// Each row explained takes a table, so fewer go in a block.
    pub(super) fn explained_at_once(&self) -> usize {
        let k = self.model.neighbours().map_or(1, |model| model.settings().k);
        (20_000 / (k + MOST_TIED)).max(1)
    }

    pub(super) fn reasons(&self, queries: &Points) -> Result<Reasons<'_>> {
        let Some(model) = self.model.neighbours() else { refuse!("this model has no neighbours.") };
        let explanations = model.explain(queries, model.settings().k + MOST_TIED)?;
        let names = self.recipe.names();
        Ok(Reasons { fitted: self, model, names, queries: queries.clone(), explanations })
    }
}

impl Reasons<'_> {
    /// One row's answer as text, with a table of its voters.
    pub fn blocks(&self, answered: &Answered, at: usize) -> Vec<Block> {
        let (Explanation { voters, unlisted }, about) =
            (&self.explanations[at], &self.fitted.about);
        let (answer, mut verdict) = match &answered.answers {
            Answers::Classes(answers) => {
                (self.fitted.classes()[answers[at].class].clone(), self.closeness(&answers[at]))
            }
            Answers::Values(values) => {
                (num(values[at]), "The answer is their average, by say.".into())
            }
        };
        if about.places.is_none() {
            verdict = "The nearest of the points that the model keeps gives the answer.".into();
        }
        let shown = self.names.len().min(MOST_COLUMNS);
        if shown < self.names.len() {
            verdict += &format!(
                " The distance also counts {}.",
                count(self.names.len() - shown, "more column")
            );
        }
        if *unlisted > 0 {
            verdict +=
                &format!(" Tied with the last, and not listed: {}.", count(*unlisted, "more row"));
        }

        let header = row![self.unit(), "distance", "say", short(&about.target)];
        let mut table =
            Table::new(header.into_iter().chain(self.names[..shown].iter().map(|it| short(it))));
        let cells = |point: &[f64], write: fn(&tables::Value) -> String| {
            self.fitted.recipe.restore(point)[..shown].iter().map(write).collect::<Vec<_>>()
        };
        table.push([row!["new", "", "", ""], cells(&self.queries.row(at), words::exact)].concat());
        for voter in voters {
            let target = match self.model.targets() {
                Targets::Classes(labels) => label(labels.name_of(voter.row)),
                Targets::Values(values) => words::exact(&tables::Value::Number(values[voter.row])),
            };
            let write = if about.places.is_some() { words::exact } else { words::rounded };
            let start = row![self.place(voter), num(voter.distance), percent(voter.say), target];
            table.push([start, cells(&self.model.row(voter.row), write)].concat());
        }
        let heading = match answered.table.is_typed() {
            true => format!("The answer is {answer}"),
            false => format!("{}: {answer}", answered.table.place(answered.rows[at])),
        };
        vec![Block::Heading(heading), Block::Table(table), Block::Text(verdict)]
    }

    /// What explaining adds to one row's JSON.
    pub fn fields(&self, answered: &Answered, at: usize) -> Map<String, Value> {
        let Explanation { voters, unlisted } = &self.explanations[at];
        let unit = self.unit();
        let voter = |voter: &Voter| {
            let values = self.fitted.recipe.restore(&self.model.row(voter.row));
            let values: Map<_, _> =
                self.names.iter().cloned().zip(values.iter().map(words::json)).collect();
            let (name, target) = match self.model.targets() {
                Targets::Classes(labels) => ("label", json!(labels.name_of(voter.row))),
                Targets::Values(values) => ("value", json!(values[voter.row])),
            };
            json!({
                unit: self.place(voter), "distance": voter.distance, "say": voter.say,
                name: target, "features": values,
            })
        };
        let mut fields = Map::new();
        fields.insert("neighbours".into(), voters.iter().map(voter).collect());
        fields.insert("unlisted".into(), json!(unlisted));
        if let Answers::Classes(answers) = &answered.answers {
            let second = runner_up(&answers[at]).map_or(0.0, |(_, share)| share);
            fields.insert(
                "margin".into(),
                json!((answers[at].share(answers[at].class) - second).max(0.0)),
            );
        }
        fields
    }

    /// One row's voters as a cell of CSV.
    pub fn cell(&self, at: usize) -> String {
        let unit = self.unit();
        let voters = self.explanations[at].voters.iter().map(|voter| {
            format!(
                "{unit} {} (distance {}, say {})",
                self.place(voter),
                num(voter.distance),
                percent(voter.say)
            )
        });
        voters.collect::<Vec<_>>().join("; ")
    }

    /// What a voter's place counts.
    fn unit(&self) -> &str {
        self.fitted.about.places.as_ref().map_or("point", |places| &places.unit)
    }

    fn place(&self, voter: &Voter) -> usize {
        self.fitted.about.places.as_ref().map_or(voter.row + 1, |places| places.of(voter.row))
    }

    fn closeness(&self, answer: &Prediction) -> String {
        let name = |class: usize| label(&self.fitted.classes()[class]);
        let (winner, share) = (name(answer.class), percent(answer.share(answer.class)));
        match runner_up(answer) {
            None => format!("The vote for {winner} was unanimous."),
            Some((second, _)) if answer.level => format!(
                "The vote was level between {winner} and {}, at {share} each. It goes to the class \
                 whose voters are nearer in sum, then to the first by name.",
                name(second)
            ),
            Some((second, theirs)) => {
                format!(
                    "{winner} won with {share} of the vote, to {} for {}.",
                    percent(theirs),
                    name(second)
                )
            }
        }
    }
}

/// The class that came second, and its share; of equals, the first.
fn runner_up(answer: &Prediction) -> Option<(usize, f64)> {
    let others = answer.shares.iter().rev().filter(|&&(class, _)| class != answer.class);
    others.copied().max_by(|a, b| a.1.total_cmp(&b.1))
}
