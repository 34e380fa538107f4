//! What Perceptron and Network share: the four rows of a logic gate, and a network's run on them.

use crate::Result;
use prelude::{Layers, Loss, Network, NetworkTraining, Optimiser};
use report::number::{ROUNDING_FLOOR, loss, whole};
use report::{Axis, Figure, Grid, Layer, Point, Table, row};

pub const INPUTS: [Point; 4] = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
pub const XOR: [usize; 4] = [0, 1, 1, 0];

/// The plainest network: no bias, squared error, and each step straight downhill on all four rows.
pub fn plain_network(hidden: usize, rate: f64, steps: usize, seed: u64) -> Network {
    Network {
        hidden: vec![hidden],
        bias: false,
        deviation: Some(0.5),
        loss: Loss::Squared,
        optimiser: Optimiser::Sgd,
        rate,
        // An epoch reports the loss from before its step, so the last loss takes one more.
        epochs: steps + 1,
        batch: INPUTS.len(),
        seed,
        ..Network::default()
    }
}

/// A run, from which the network at any step can be had again.
pub struct History {
    start: NetworkTraining,
    /// The loss at step 0, 1, 2 and so on.
    pub losses: Vec<f64>,
    /// Why it stopped early, if it did.
    pub stopped: Option<String>,
}

impl History {
    pub fn of(start: NetworkTraining) -> Self {
        let (mut losses, mut stopped) = (Vec::new(), None);
        for epoch in start.clone() {
            match epoch {
                Ok(epoch) => losses.push(epoch.loss),
                Err(error) => stopped = Some(error.to_string()),
            }
        }
        Self { start, losses, stopped }
    }

    pub fn last_step(&self) -> usize {
        self.losses.len() - 1
    }

    /// Training is repeatable, so running it again is as good as keeping every network.
    pub fn network_at(&self, step: usize) -> Result<Layers> {
        let mut training = self.start.clone();
        training.by_ref().take(step).try_for_each(|epoch| epoch.map(drop))?;
        Ok(training.layers())
    }

    pub fn table(&self) -> Table {
        let steps =
            [0, 10, 30, 100, 300, 1000, 3000].into_iter().filter(|&at| at < self.last_step());
        let rows = steps.chain([self.last_step()]).map(|at| row![whole(at), loss(self.losses[at])]);
        Table::new(["step", "loss"]).rows(rows)
    }

    /// The loss by step, as a curve of a few hundred points that goes level at the rounding floor.
    pub fn curve(&self) -> Layer {
        let steps = (0..self.last_step()).step_by(self.losses.len().div_ceil(300));
        Layer::line(
            steps
                .chain([self.last_step()])
                .map(|at| [at as f64, self.losses[at].max(ROUNDING_FLOOR)]),
        )
    }

    /// Axes for [`curve`](Self::curve), with one step marked.
    pub fn figure(marked: usize) -> Figure {
        Figure::new("loss", "Loss by step", "step", Axis::log("loss"))
            .layer(Layer::vertical(marked as f64).dashed())
    }
}

/// The square around the four rows.
pub fn grid() -> Grid {
    super::common::square(-0.5, 1.5)
}

/// The four rows over a map of a model's answers.
pub fn map(title: String, answers: Layer, wanted: [usize; 4]) -> Figure {
    Figure::new("map", title, "first input", "second input")
        .equal()
        .classes([0, 1])
        .layer(answers)
        .layer(Layer::points(INPUTS).classes(wanted))
}
