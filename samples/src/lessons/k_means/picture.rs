//! The clusters, drawn.

use super::{CENTRES, Sample, Stage};
use crate::Result;
use prelude::{Classifier, Knn, Labels, Points};
use report::{Figure, Ink, Layer, Mark};

/// The last of these stages, with the trail that led to it.
pub fn picture(sample: &Sample, stages: &[Stage]) -> Result<Figure> {
    let (now, frame) = (&stages[stages.len() - 1], &sample.frame);
    let places: Vec<_> = stages.iter().map(|stage| frame.places(&stage.centres)).collect();
    let moves = places.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    let trails =
        Layer::segments(moves.filter(|(from, to)| from != to).map(|(&from, &to)| [from, to]));
    let first = Layer::points(places[0].clone()).mark(Mark::Ring).label("start");
    let title = format!("Half-step {}, {}", stages.len() - 1, now.in_words());
    let cluster_of = now.cluster_of.iter().map(|&cluster| usize::from(cluster));
    let [regions, dots, centres] = layers(sample, &now.centres, cluster_of)?;
    let figure = frame.figure("clusters", title).layers([regions, dots, trails, centres]);
    Ok(figure.layer(first.place(CENTRES.name())).in_terminal())
}

/// The ground that is nearest to each centre, the points by cluster, and the centres.
pub fn layers(
    sample: &Sample,
    centres: &Points,
    cluster_of: impl Iterator<Item = usize>,
) -> Result<[Layer; 3]> {
    let (frame, k) = (&sample.frame, centres.rows());
    let nearest = Knn { k: 1, ..Knn::default() }.fit(centres, &Labels::new(0..k))?;
    let winners =
        Vec::from_iter(nearest.predict(&frame.nodes()?)?.iter().map(|answer| answer.class));
    Ok([
        Layer::regions(frame.grid, &winners),
        Layer::points(frame.places(&sample.train.points)).ink(Ink::Muted).classes(cluster_of),
        Layer::points(frame.places(centres)).classes(0..k).mark(Mark::Centre).label("centre"),
    ])
}
