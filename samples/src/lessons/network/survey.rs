//! The same training from many seeds: how many stall, and what stalling looks like.

use super::{HIDDEN, INPUTS, STEPS, columns, dead_units, rows_right, training};
use crate::{Result, Run};
use prelude::Layers;
use rayon::prelude::*;
use report::number::{loss, whole};
use report::{Report, Table, row};
use serde::Serialize;

const SEEDS: u64 = 100;
/// A loss this low leaves no row wrong, and a stall stays far above it.
const SOLVED: f64 = 1e-3;
/// How many more steps a stalled network is given, to see whether anything moves.
const EXTRA: usize = 3000;

/// How training from one seed ended.
#[derive(Serialize)]
struct Fate {
    seed: u64,
    rows_right: usize,
    loss: f64,
    dead_at_first: usize,
    dead: usize,
    /// Whether it stalled, and every bit of every weight was the same `EXTRA` steps later.
    frozen: bool,
}

impl Fate {
    fn killed_and_frozen(&self) -> bool {
        self.frozen && self.dead > self.dead_at_first
    }
}

#[derive(Serialize)]
pub struct Survey {
    stalled: Vec<u64>,
    examples: Vec<Fate>,
}

/// Whether the loss never gets low, from this seed. Diverging counts too.
fn stalls(run: &Run, seed: u64) -> Result<bool> {
    let mut epochs = training(run, seed, true, run.get(&STEPS))?.map_while(Result::ok);
    Ok(!epochs.any(|epoch| epoch.loss < SOLVED))
}

/// The end of one seed's run.
fn fate(run: &Run, seed: u64) -> Result<Fate> {
    let (steps, inputs) = (run.get(&STEPS), columns(&INPUTS, true)?);
    let mut training = training(run, seed, true, steps + EXTRA)?;
    let dead_at_first = dead_units(&training.layers(), &inputs)?;
    training.by_ref().take(steps).try_for_each(|epoch| epoch.map(drop))?;
    let network = training.layers();
    let loss = training.next().expect("there are steps to spare")?.loss;

    let bits = |network: &Layers| network.numbers().map(f64::to_bits).collect::<Vec<_>>();
    let frozen = loss >= SOLVED && {
        training.by_ref().take(EXTRA - 1).try_for_each(|epoch| epoch.map(drop))?;
        bits(&training.layers()) == bits(&network)
    };
    let (rows_right, dead) =
        (rows_right(&network.scores(&inputs)?), dead_units(&network, &inputs)?);
    Ok(Fate { seed, rows_right, loss, dead_at_first, dead, frozen })
}

pub fn survey(run: &Run) -> Result<Survey> {
    let stalls = (1..=SEEDS).into_par_iter().map(|seed| Ok(stalls(run, seed)?.then_some(seed)));
    let stalled: Vec<u64> = stalls.filter_map(Result::transpose).collect::<Result<_>>()?;
    // A seed that diverges has no end to show.
    let mut examples: Vec<Fate> =
        [1, 2, 3, 7].iter().filter_map(|&seed| fate(run, seed).ok()).collect();
    if !examples.iter().any(Fate::killed_and_frozen) {
        let others = stalled.iter().take(8).filter_map(|&seed| fate(run, seed).ok());
        examples.extend(others.filter(Fate::killed_and_frozen).take(1));
    }
    Ok(Survey { stalled, examples })
}

impl Survey {
    pub fn tell(&self, run: &Run, report: &mut Report) {
        let (hidden, steps) = (run.get(&HIDDEN), run.get(&STEPS));
        let rows = self.examples.iter().map(|fate| {
            let outcome = match fate {
                Fate { frozen: true, .. } => "stalls, and freezes",
                Fate { loss, .. } if *loss >= SOLVED => "stalls",
                _ => "learns",
            };
            let (right, dead) =
                (format!("{} of 4", fate.rows_right), format!("{} of {hidden}", fate.dead));
            row![fate.seed, right, loss(fate.loss), fate.dead_at_first, dead, outcome]
        });
        report
            .heading("Good seeds and bad")
            .text(format!(
                "The seed draws the starting weights. A hidden unit that outputs 0 for all four \
                 rows is dead, and no step can revive it. After {} steps, with the column of ones:",
                whole(steps)
            ))
            .table(
                Table::new(["seed", "rows right", "loss", "born dead", "dead now", "outcome"])
                    .rows(rows),
            );

        let frozen = self.examples.iter().find(|fate| fate.killed_and_frozen());
        if let Some(Fate { seed, .. }) = frozen {
            report.text(format!(
                "Seed {seed} is not merely slow: at step {} its weights are bit for bit those of step {}.",
                whole(steps + EXTRA),
                whole(steps)
            ));
        }
        let stalled = self.stalled.len();
        report
            .text(format!(
                "Of seeds 1 to {SEEDS}, {stalled} stall: their loss never gets under {SOLVED}."
            ))
            .claim(
                "A bad seed kills units and stalls, and its weights freeze bit for bit.",
                frozen.is_some(),
            )
            .claim("Most seeds learn, but some stall.", (1..SEEDS as usize / 2).contains(&stalled))
            .field("survey", self);
    }
}
