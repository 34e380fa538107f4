//! The prototypes, drawn.

use super::{Sample, Stage, class_of};
use crate::Result;
use prelude::KnnClassifier;
use report::number::count;
use report::{Figure, Layer, Mark};

/// The map that some prototypes draw, over the training points.
pub fn map(
    sample: &Sample,
    id: &str,
    title: String,
    model: &KnnClassifier,
) -> Result<(Figure, Layer)> {
    let mut figure = sample.map(id, title, model)?;
    figure.layers[1].mark = Some(Mark::Small);
    let prototypes = Layer::points(sample.frame.places(&model.points())).mark(Mark::Centre);
    Ok((figure, prototypes.classes(class_of(model).iter().copied()).label("prototype")))
}

/// The last of these stages, with the way that each prototype has come.
pub fn picture(sample: &Sample, stages: &[Stage]) -> Result<Figure> {
    let (now, frame) = (&stages[stages.len() - 1], &sample.frame);
    let title = format!("LVQ after {}", count(now.shown, "point"));
    let (mut figure, prototypes) = map(sample, "lvq", title, &now.model)?;
    let (from, to) = (frame.places(&stages[0].model.points()), frame.places(&now.model.points()));
    figure = figure
        .layer(Layer::segments(from.iter().zip(&to).map(|(&from, &to)| [from, to])))
        .layer(Layer::points(from).mark(Mark::Ring).label("k-means start"));
    if let Some((latest, _)) = now.latest {
        let shown = frame.places(&sample.train.points)[latest.row];
        let verb = if latest.attracted { "attracts" } else { "repels" };
        figure = figure
            .layer(Layer::segments([[shown, to[latest.prototype]]]).dashed())
            .layer(Layer::points([shown]).mark(Mark::Query).label(format!("this point {verb}")));
    }
    Ok(figure.layer(prototypes).in_terminal())
}
