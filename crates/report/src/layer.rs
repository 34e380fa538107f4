//! What a figure is drawn from.

use std::sync::Arc;

use serde::Serialize;

use crate::Grid;

/// A place in a figure, in the data's own units.
pub type Point = [f64; 2];

/// One set of things drawn alike. Later layers lie on top, and what is not finite is left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// What is drawn.
    pub shape: Shape,
    /// Its colour. Lines and bars that name none take the next [`Ink::Series`].
    pub ink: Option<Ink>,
    /// The class of each point, segment or bar, which then sets its colour and a point's outline.
    pub classes: Vec<usize>,
    /// How points look. On a line, the mark is drawn at every vertex.
    pub mark: Option<Mark>,
    /// Whether lines are dashed.
    pub dashed: bool,
    /// Its name in the legend.
    pub label: Option<String>,
    /// The setting that the lab changes when these points are handled.
    pub binding: Option<Binding>,
}

/// The geometry of a [`Layer`].
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Separate points.
    Points(Vec<Point>),
    /// Points joined in order.
    Line(Vec<Point>),
    /// Separate strokes, each given by its two ends.
    Segments(Vec<[Point; 2]>),
    /// Bars from zero, each given by its place and height.
    Bars(Vec<Point>),
    /// Rectangles, each given by two opposite corners.
    Rectangles(Vec<[Point; 2]>),
    /// Circles, each given by its centre and radius.
    Circles(Vec<(Point, f64)>),
    /// A line across the figure at this x.
    Vertical(f64),
    /// A line across the figure at this y.
    Horizontal(f64),
    /// Words, each beside its point.
    Labels(Vec<(Point, String)>),
    /// A decision map: at each node in turn, the share of each class.
    Map(Grid, Arc<[f64]>),
    /// Level curves of a surface, given its height at each node.
    Contours(Grid, Arc<[f64]>),
}

/// A colour, named by its job so that it can suit a light or a dark page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ink {
    /// The colour of a class, which brings its own outline for points.
    Class(usize),
    /// The colour of one of several curves, which brings its own dashes.
    Series(usize),
    /// The colour of text.
    Strong,
    /// Grey, for what is only context.
    Muted,
}

/// How points look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// An ordinary point.
    Dot,
    /// A small one: a test point, or a step on a path.
    Small,
    /// A large one with a heavy rim: a centre, a prototype, the ball.
    Centre,
    /// A star: the point that is asked about.
    Query,
    /// A ring around a point that another layer draws: a neighbour, a mistake, the best k.
    Ring,
}

/// How handling a layer's points in the lab changes a setting.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "setting", rename_all = "snake_case")]
pub enum Binding {
    /// The points can be moved. The setting becomes all of them, as `x,y;x,y`.
    Drag(String),
    /// As `Drag`, and points can also be added and removed.
    Place(String),
    /// Points can be added, moved, relabelled and removed. Each change joins the setting's list,
    /// `add:x,y,class;move:i,x,y;label:i,class;remove:i`, where `i` counts from 0 in the layer as it
    /// stands after the changes before, and added points go last.
    Edit(String),
}

impl Layer {
    fn new(shape: Shape) -> Self {
        Self {
            shape,
            ink: None,
            classes: Vec::new(),
            mark: None,
            dashed: false,
            label: None,
            binding: None,
        }
    }

    /// Separate points.
    pub fn points(points: impl IntoIterator<Item = Point>) -> Self {
        Self::new(Shape::Points(points.into_iter().collect()))
    }

    /// A curve.
    pub fn line(points: impl IntoIterator<Item = Point>) -> Self {
        Self::new(Shape::Line(points.into_iter().collect()))
    }

    /// A walk, with a small dot at each step.
    pub fn path(points: impl IntoIterator<Item = Point>) -> Self {
        Self::line(points).mark(Mark::Small)
    }

    /// Separate strokes, each given by its two ends.
    pub fn segments(ends: impl IntoIterator<Item = [Point; 2]>) -> Self {
        Self::new(Shape::Segments(ends.into_iter().collect()))
    }

    /// Bars, each `[place, height]`. Several layers of bars stand side by side, and a bar of
    /// exactly zero is drawn as a hollow dot.
    pub fn bars(tops: impl IntoIterator<Item = Point>) -> Self {
        Self::new(Shape::Bars(tops.into_iter().collect()))
    }

    /// Rectangles, each given by two opposite corners. With an ink they are tinted.
    pub fn rectangles(corners: impl IntoIterator<Item = [Point; 2]>) -> Self {
        Self::new(Shape::Rectangles(corners.into_iter().collect()))
    }

    /// Circles, each given by its centre and radius. With an ink they are tinted.
    pub fn circles(circles: impl IntoIterator<Item = (Point, f64)>) -> Self {
        Self::new(Shape::Circles(circles.into_iter().collect()))
    }

    /// A marker across the figure at this x.
    pub fn vertical(x: f64) -> Self {
        Self::new(Shape::Vertical(x))
    }

    /// A marker across the figure at this y.
    pub fn horizontal(y: f64) -> Self {
        Self::new(Shape::Horizontal(y))
    }

    /// Words beside points.
    pub fn labels(labels: impl IntoIterator<Item = (Point, String)>) -> Self {
        Self::new(Shape::Labels(labels.into_iter().collect()))
    }

    /// A decision map. `shares` holds, for each of [`Grid::points`] in turn, the share of every
    /// class. The largest share colours the place, more deeply as it nears 1; a level top is a tie.
    pub fn map(grid: Grid, shares: impl Into<Arc<[f64]>>) -> Self {
        Self::new(Shape::Map(grid, shares.into()))
    }

    /// A decision map with no doubt in it: the one class that wins at each of [`Grid::points`].
    pub fn regions(grid: Grid, winners: &[usize]) -> Self {
        let classes = winners.iter().max().map_or(0, |last| last + 1);
        let one_hot = |&winner| (0..classes).map(move |class| f64::from(class == winner));
        Self::map(grid, winners.iter().flat_map(one_hot).collect::<Vec<_>>())
    }

    /// Level curves of a surface, given its height at each of [`Grid::points`].
    pub fn contours(grid: Grid, heights: impl Into<Arc<[f64]>>) -> Self {
        Self::new(Shape::Contours(grid, heights.into()))
    }

    /// Gives each point, segment or bar its class.
    pub fn classes(self, classes: impl IntoIterator<Item = usize>) -> Self {
        Self { classes: classes.into_iter().collect(), ..self }
    }

    /// Sets the colour.
    pub fn ink(self, ink: Ink) -> Self {
        Self { ink: Some(ink), ..self }
    }

    /// Sets how points look.
    pub fn mark(self, mark: Mark) -> Self {
        Self { mark: Some(mark), ..self }
    }

    /// Makes lines dashed.
    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    /// Names the layer in the legend.
    pub fn label(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    /// Lets the lab move these points: see [`Binding::Drag`].
    pub fn drag(self, setting: &str) -> Self {
        Self { binding: Some(Binding::Drag(setting.into())), ..self }
    }

    /// Lets the lab move, add and remove these points: see [`Binding::Place`].
    pub fn place(self, setting: &str) -> Self {
        Self { binding: Some(Binding::Place(setting.into())), ..self }
    }

    /// Lets the lab add, move, relabel and remove these points: see [`Binding::Edit`].
    pub fn edit(self, setting: &str) -> Self {
        Self { binding: Some(Binding::Edit(setting.into())), ..self }
    }

    /// The colour of one of its points, segments or bars, where the layer's own is `ink`.
    pub(crate) fn ink_of(&self, item: usize, ink: Ink) -> Ink {
        self.classes.get(item).map_or(ink, |&class| Ink::Class(class))
    }
}
