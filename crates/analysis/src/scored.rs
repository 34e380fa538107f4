//! Answers beside the truth, row by row.

use crate::error::Result;
use crate::model::Verdict;
use crate::score::Score;
use prelude::{Labels, Scaling, Targets, mean};

/// The truth and the answer for each row that was scored.
pub(crate) struct Scored {
    pub truths: Targets,
    pub verdicts: Vec<Verdict>,
    pub score: Score,
}

impl Scored {
    /// `known` are the targets that the model learned from, whose classes the verdicts number.
    pub fn new(known: &Targets, truths: &Targets, mut verdicts: Vec<Verdict>) -> Result<Self> {
        let mut truths = truths.clone();
        if let (Targets::Classes(known), Targets::Classes(labels)) = (known, &mut truths)
            && known.names() != labels.names()
        {
            // Test rows may have classes that training never saw, so both go by one longer list.
            let both = Labels::new(known.names().iter().chain(labels.names()));
            let (of_known, of_test) = both.ids().split_at(known.names().len());
            verdicts.iter_mut().for_each(|verdict| verdict.class = of_known[verdict.class]);
            let ids = labels.ids().iter().map(|&id| of_test[id]).collect();
            *labels = Labels::from_ids(both.names().to_vec(), ids)?;
        }
        let mut scored = Self { score: Score::of_guessing(known, &truths), truths, verdicts };
        let losses: Vec<f64> = scored.losses().collect();
        scored.score.loss = match scored.truths {
            Targets::Classes(_) => losses.iter().sum(),
            Targets::Values(_) => mean(&losses) * losses.len() as f64,
        };
        scored.score.level = scored.verdicts.iter().filter(|verdict| verdict.level).count();
        Ok(scored)
    }

    pub fn loss_of(&self, row: usize) -> f64 {
        match &self.truths {
            Targets::Classes(labels) => f64::from(labels.ids()[row] != self.verdicts[row].class),
            Targets::Values(values) => {
                let miss = values[row] - self.verdicts[row].value;
                miss * miss
            }
        }
    }

    fn losses(&self) -> impl Iterator<Item = f64> {
        (0..self.verdicts.len()).map(|row| self.loss_of(row))
    }

    /// The standard error of the mean loss: how far it would move on other rows like these.
    pub fn standard_error(&self) -> f64 {
        standard_error(&self.losses().collect::<Vec<_>>())
    }

    /// Whether this does worse than `best`, on the same rows, by more than luck would explain.
    pub fn is_clearly_behind(&self, best: &Self) -> bool {
        let gaps: Vec<f64> = self.losses().zip(best.losses()).map(|(a, b)| a - b).collect();
        mean(&gaps) > 2.0 * standard_error(&gaps)
    }
}

fn standard_error(values: &[f64]) -> f64 {
    // Scaling calls the deviation of equal values 1, and otherwise finds it without overflow.
    let varies = values.iter().any(|&value| value != values[0]);
    let deviation = if varies { Scaling::Standard.fit_column(values).spread } else { 0.0 };
    deviation / (values.len() as f64 - 1.0).max(1.0).sqrt()
}
