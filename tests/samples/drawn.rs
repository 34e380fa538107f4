//! Reading the points back out of a figure, so that a test can work an answer out for itself.

use report::{Figure, Layer, Point, Report, Shape};

pub fn figure<'a>(report: &'a Report, id: &str) -> &'a Figure {
    report.figures().find(|figure| figure.id == id).expect(id)
}

/// The layer with this name in the legend.
pub fn layer<'a>(figure: &'a Figure, label: &str) -> &'a Layer {
    figure.layers.iter().find(|layer| layer.label.as_deref() == Some(label)).expect(label)
}

pub fn places(layer: &Layer) -> &[Point] {
    match &layer.shape {
        Shape::Points(places) | Shape::Line(places) | Shape::Bars(places) => places,
        other => panic!("{other:?} has no places"),
    }
}

/// The figure's first layer of points, each with its class.
pub fn dots(figure: &Figure) -> Vec<(Point, usize)> {
    let layer = figure.layers.iter().find(|layer| matches!(layer.shape, Shape::Points(_))).unwrap();
    places(layer).iter().copied().zip(layer.classes.iter().copied()).collect()
}

pub fn apart(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// A JSON pair of numbers.
pub fn point(pair: &serde_json::Value) -> Point {
    serde_json::from_value(pair.clone()).unwrap()
}

pub fn number(value: &serde_json::Value) -> f64 {
    value.as_f64().unwrap()
}
