//! Where one query looks, on few enough points to draw.

use super::{INDEX, K, NAMES, QUERY, clouds, methods};
use crate::lessons::common::{plane, star};
use crate::{Result, Run};
use report::{Axis, Figure, Ink, Layer, Mark, Report};
use search::{Cell, Index, Metric, Outline};

const POINTS: usize = 600;

fn index(run: &Run) -> Result<Index> {
    let (points, _) = clouds(run, POINTS, 2)?;
    Ok(Index::new(points, Metric::Euclidean, methods(run)[run.get(&INDEX)])?)
}

pub fn draw(run: &Run, report: &mut Report) -> Result<()> {
    let (index, query, name) = (run.cached(index)?, run.get(&QUERY), NAMES[run.get(&INDEX)]);
    let (trace, places) = (index.trace(&query, K)?, plane(index.points()));
    let dots =
        |rows: &[usize]| Layer::points(rows.iter().map(|&row| places[row])).mark(Mark::Small);
    let (visited, skipped): (Vec<&Cell>, Vec<&Cell>) =
        trace.cells.iter().partition(|cell| cell.visited);
    let reach = index.search_one(&query, K)?[K - 1].distance;

    let axis = |name| Axis::new(name).range(-3.2, 3.2);
    let screened = dots(&trace.screened).ink(Ink::Class(1)).label("estimated");
    let figure =
        Figure::new("cells", format!("Where one query looks: {name}"), axis("x"), axis("y"))
            .equal()
            .layers(outlines(&skipped))
            .layers(outlines(&visited).map(|cells| cells.ink(Ink::Class(1)).label("cell visited")))
            .layer(
                Layer::points(places.iter().copied())
                    .mark(Mark::Small)
                    .ink(Ink::Muted)
                    .label("passed over"),
            )
            .layers((!trace.screened.is_empty()).then_some(screened))
            .layer(dots(&trace.measured).ink(Ink::Class(0)).label("measured"))
            .layer(Layer::circles([(query, reach)]).ink(Ink::Strong).label(format!("nearest {K}")))
            .layer(star(query, &QUERY));

    report.heading(format!("One query: {name}, in 2 dimensions"));
    report.readout("points measured", format!("{} of {POINTS}", trace.measured.len()));
    if !trace.cells.is_empty() {
        report.readout("cells visited", format!("{} of {}", visited.len(), trace.cells.len()));
    }
    report.figure(figure);
    Ok(())
}

/// The boxes or the balls of these cells, if they have either.
fn outlines(cells: &[&Cell]) -> Option<Layer> {
    let (mut boxes, mut balls) = (Vec::new(), Vec::new());
    for outline in cells.iter().filter_map(|cell| cell.outline.as_ref()) {
        match outline {
            Outline::Box { low, high } => boxes.push([[low[0], low[1]], [high[0], high[1]]]),
            Outline::Ball { centre, radius } => balls.push(([centre[0], centre[1]], *radius)),
        }
    }
    match (boxes.is_empty(), balls.is_empty()) {
        (false, _) => Some(Layer::rectangles(boxes)),
        (_, false) => Some(Layer::circles(balls)),
        _ => None,
    }
}
