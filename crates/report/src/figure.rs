//! A figure: two axes and the layers drawn between them.

use serde::Serialize;

use crate::{Ink, Layer, Point, Shape};

/// A picture as a value. In JSON it is only its id and title.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Figure {
    /// A short name that stays the same whatever the settings, such as `map`.
    pub id: String,
    /// What it shows.
    pub title: String,
    /// The axis across.
    #[serde(skip)]
    pub x: Axis,
    /// The axis up.
    #[serde(skip)]
    pub y: Axis,
    /// Whether a unit is as long on one axis as on the other, so that distances look true.
    #[serde(skip)]
    pub equal: bool,
    /// The name of each class, for the legend.
    #[serde(skip)]
    pub classes: Vec<String>,
    /// What is drawn, from the bottom up.
    #[serde(skip)]
    pub layers: Vec<Layer>,
    /// Whether the terminal shows it too.
    #[serde(skip)]
    pub terminal: bool,
}

/// One axis of a figure. A plain label converts into a linear axis that fits the data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    /// What it measures.
    pub label: String,
    /// Whether equal steps are equal ratios. Values of zero or less are then left out.
    pub log: bool,
    /// Its ends, if they are not to follow the data. A map or contours fix them to the grid.
    pub range: Option<[f64; 2]>,
    /// Whether its values are shares of one, to be shown as percentages.
    pub percent: bool,
    /// What its ticks multiply the values by, to show them in another unit.
    pub times: Option<f64>,
    /// Names for the places 0, 1, 2 and so on, shown instead of numbers.
    pub names: Vec<String>,
}

impl Axis {
    /// A linear axis.
    pub fn new(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// A logarithmic axis.
    pub fn log(label: impl Into<String>) -> Self {
        Self { log: true, ..Self::new(label) }
    }

    /// An axis of shares, shown as percentages.
    pub fn percent(label: impl Into<String>) -> Self {
        Self { percent: true, ..Self::new(label) }
    }

    /// An axis whose places 0, 1, 2 and so on have names, as under bars.
    pub fn named(label: impl Into<String>, names: impl IntoIterator<Item: ToString>) -> Self {
        Self { names: names.into_iter().map(|name| name.to_string()).collect(), ..Self::new(label) }
    }

    /// Fixes the ends. What lies beyond them is cut off.
    pub fn range(self, low: f64, high: f64) -> Self {
        Self { range: Some([low, high]), ..self }
    }
}

impl<Label: Into<String>> From<Label> for Axis {
    fn from(label: Label) -> Self {
        Self::new(label)
    }
}

impl Figure {
    /// An empty figure. Each axis is a label or an [`Axis`].
    pub fn new(
        id: impl Into<String>,
        title: impl Into<String>,
        x: impl Into<Axis>,
        y: impl Into<Axis>,
    ) -> Self {
        Self { id: id.into(), title: title.into(), x: x.into(), y: y.into(), ..Self::default() }
    }

    /// Adds a layer on top.
    pub fn layer(self, layer: Layer) -> Self {
        self.layers([layer])
    }

    /// Adds layers on top: several, or an `Option` of one.
    pub fn layers(mut self, layers: impl IntoIterator<Item = Layer>) -> Self {
        self.layers.extend(layers);
        self
    }

    /// Names the classes for the legend.
    pub fn classes(self, names: impl IntoIterator<Item: ToString>) -> Self {
        Self { classes: names.into_iter().map(|name| name.to_string()).collect(), ..self }
    }

    /// Makes a unit as long on one axis as on the other.
    pub fn equal(self) -> Self {
        Self { equal: true, ..self }
    }

    /// Asks for a compact drawing in the terminal too, which shows maps, points and lines.
    pub fn in_terminal(self) -> Self {
        Self { terminal: true, ..self }
    }

    /// Whether a map or contours fill the frame.
    pub(crate) fn has_field(&self) -> bool {
        self.layers.iter().any(|layer| matches!(layer.shape, Shape::Map(..) | Shape::Contours(..)))
    }

    /// The least distance between the places of two bars, if there are any bars.
    pub(crate) fn bar_spacing(&self) -> Option<f64> {
        let mut places: Vec<f64> = self.bars().flatten().map(|top| top[0]).collect();
        places.sort_by(f64::total_cmp);
        let gaps =
            places.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > 0.0 && gap < 1e300);
        (!places.is_empty()).then(|| gaps.reduce(f64::min).unwrap_or(1.0))
    }

    /// The tops of the bars in each layer that has them.
    pub(crate) fn bars(&self) -> impl Iterator<Item = &Vec<Point>> {
        self.layers.iter().filter_map(|layer| match &layer.shape {
            Shape::Bars(tops) => Some(tops),
            _ => None,
        })
    }

    /// Each layer with its colour: its own, or else the one that suits its shape.
    pub(crate) fn inked(&self) -> impl Iterator<Item = (&Layer, Ink)> {
        let mut series = 0;
        self.layers.iter().map(move |layer| {
            let ink = layer.ink.unwrap_or_else(|| match layer.shape {
                Shape::Line(_) | Shape::Bars(_) => {
                    series += 1;
                    Ink::Series(series - 1)
                }
                Shape::Rectangles(_) | Shape::Circles(_) | Shape::Horizontal(_) => Ink::Muted,
                _ => Ink::Strong,
            });
            (layer, ink)
        })
    }
}
