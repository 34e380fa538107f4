//! One point on the map, and the neighbours that vote on it.

use super::{QUERY, edited, fit};
use crate::{Result, Run, lessons::common::star};
use prelude::Prediction;
use report::number::{count, list, percent, point};
use report::{Layer, Point};
use serde::Serialize;

/// Ties have no cap, but lines to more neighbours than this would hide the map.
const MOST_LINES: usize = 200;

#[derive(Serialize)]
pub struct Vote {
    at: Point,
    label: String,
    shares: Vec<f64>,
    /// The place and class of each voter, nearest first.
    neighbours: Vec<(Point, usize)>,
    #[serde(skip)]
    pub answer: String,
    #[serde(skip)]
    pub story: String,
}

pub fn ask(run: &Run) -> Result<Vote> {
    let (sample, fitted) = (run.cached(edited)?, run.cached(fit)?);
    let at = run.get(&QUERY).pop().unwrap_or(sample.frame.middle());
    let (query, names) = (sample.frame.points(&[at])?, sample.train.labels.names());
    let answer = fitted.model.predict(&query)?.remove(0);

    let mut neighbours = Vec::new();
    let mut story = format!("The query is at {}. ", point(&at));
    if let Some(model) = &fitted.neighbours {
        let explanation = model.explain(&query, MOST_LINES)?.remove(0);
        let rows: Vec<usize> = explanation.voters.iter().map(|voter| voter.row).collect();
        let voters = sample.train.select(&rows);
        let classes = voters.labels.ids().iter().copied();
        neighbours.extend(sample.frame.places(&voters.points).into_iter().zip(classes));
        let (k, all) = (model.settings().k, rows.len() + explanation.unlisted);
        let tied = if all > k { format!(" ({all}, with those tied for last)") } else { "".into() };
        story += &format!("The vote of its {}{tied} is ", count(k, "nearest neighbour"));
    } else {
        story += "The model's shares there are ";
    }
    story += &outcome(&answer, names);

    let label = names[answer.class].clone();
    Ok(Vote {
        at,
        answer: format!("{label}, {}", percent(answer.share(answer.class))),
        label,
        shares: (0..names.len()).map(|class| answer.share(class)).collect(),
        neighbours,
        story,
    })
}

fn outcome(answer: &Prediction, names: &[String]) -> String {
    let share = |&(class, share): &(usize, f64)| format!("{} for {}", percent(share), names[class]);
    let (shares, winner) = (list(answer.shares.iter().map(share)), &names[answer.class]);
    match answer.level {
        true => format!("{shares}. That is level, and the tie rule picks {winner}."),
        false => format!("{shares}, so the answer is {winner}."),
    }
}

impl Vote {
    /// A line from the query to each voter.
    pub fn lines(&self) -> Option<Layer> {
        let lines = Layer::segments(self.neighbours.iter().map(|&(place, _)| [self.at, place]));
        (!self.neighbours.is_empty()).then_some(lines)
    }

    pub fn star(&self) -> Layer {
        star(self.at, &QUERY)
    }
}
