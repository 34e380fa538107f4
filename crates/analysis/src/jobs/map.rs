//! The decision map: what a model would answer at every place on a plane.

use crate::error::Result;
use crate::figures::{MOST_POINTS, largest};
use crate::fitted::Trial;
use crate::job::Job;
use crate::model::{Answers, Model};
use crate::plane::{Plane, sample};
use crate::words::{add_recall, short};
use prelude::{Labels, Points, Targets};
use report::number::{count, num, percent};
use report::{Axis, COLOURS, Figure, Grid, Ink, Layer, Mark, Point, Report};

/// The nodes along a side of the map. The fewest suit the terminal, and the most any picture.
const FEWEST_NODES: usize = 60;
const MOST_NODES: usize = 120;
/// A map of amounts is coloured by this many bands, each with an equal part of the rows.
const BANDS: usize = 5;

impl Job<'_> {
    /// Draws the model's answers over the two features, or over two principal axes of more.
    pub fn map(&self) -> Result<Report> {
        let (kind, rows) = (self.settings.kind(), self.data.rows());
        let target = self.target_for(kind, false)?;
        let (prepared, targets) = (self.prepare(rows)?, &target.values);
        let plane = Plane::new(&prepared, targets, self.settings.seed())?;
        let points = &plane.flatten(&prepared.points)?;
        let (trained, about) = self.train_on(&prepared, points)?;
        let drawn = sample(&prepared.points, targets, MOST_POINTS, self.settings.seed())?;

        let mut report = self.open("Mapping");
        report.notes(about.notes);
        if let Some(axes) = &plane.axes {
            report.note(format!(
                "The features are flattened onto two principal axes, which keep {} of their \
                 variance, and the model is fitted on those alone. For two columns, give --use A,B.",
                percent(axes.shares.iter().sum())
            ));
        }
        if drawn.len() < rows.len() {
            report.note(format!(
                "The model learns from every row, but only {} are drawn.",
                count(drawn.len(), "row")
            ));
        }
        report.field("model", kind).text(format!("The model is {}.", about.description));
        if let Some(Trial { how, score }) = about.trial {
            score.add_fields(&mut report);
            score.show(&mut report, &how);
        }
        report.warnings(about.warnings);

        // More rows make finer borders. Six nodes to each gap between them keeps the edges smooth.
        let side = if self.draws { 6 * rows.len().isqrt() } else { 0 };
        let map = Map {
            plane,
            model: &trained.model,
            points: points.select(&drawn),
            target: &target.name,
            side: side.clamp(FEWEST_NODES, MOST_NODES),
        };
        let figure = match targets.select(&drawn) {
            Targets::Classes(labels) => map.of_classes(&labels)?,
            Targets::Values(values) if points.width() == 1 => map.of_one_column(&values)?,
            Targets::Values(values) => map.of_values(&values)?,
        };
        add_recall(
            &mut report,
            trained.model.neighbours().and_then(|model| model.index().recall()),
        );
        report.figure(figure.in_terminal());
        Ok(report)
    }
}

struct Map<'a> {
    plane: Plane,
    model: &'a Model,
    /// The rows that are drawn, on the plane.
    points: Points,
    target: &'a str,
    side: usize,
}

impl Map<'_> {
    /// The grid as it is drawn, and its nodes as the model takes them. With one column, the grid's
    /// height is only for show, and `heights` gives each row one.
    fn grid(&self, heights: impl Iterator<Item = f64>) -> (Grid, Vec<Point>) {
        let places = self
            .points
            .iter()
            .zip(heights)
            .map(|(place, height)| [place[0], *place.get(1).unwrap_or(&height)]);
        let (grid, width) = (Grid::around(places, self.side), self.points.width());
        let corner =
            |end: usize| self.plane.shown(&[grid.x[end], grid.y[end]][..width], grid.y[end]);
        let shown =
            Grid::new([corner(0)[0], corner(1)[0]], [corner(0)[1], corner(1)[1]], self.side);
        (shown, grid.points())
    }

    /// Asks about the nodes a few lines at a time, since a thousand classes make long answers.
    fn ask(&self, nodes: &[Point], mut read: impl FnMut(Answers)) -> Result<()> {
        let width = self.points.width();
        for nodes in nodes.chunks(self.model.block(width)) {
            // The origin itself has no cosine distance, so a node steps just off it.
            let values =
                nodes.iter().flat_map(|node| &node[..width]).map(|&it| it + f64::MIN_POSITIVE);
            read(self.model.answer(&Points::new(values.collect::<Vec<_>>(), width)?)?);
        }
        Ok(())
    }

    fn values_at(&self, nodes: &[Point]) -> Result<Vec<f64>> {
        let mut values = Vec::new();
        self.ask(nodes, |answers| values.extend(answers.verdicts().iter().map(|it| it.value)))?;
        Ok(values)
    }

    fn dots(&self, heights: impl Iterator<Item = f64>) -> Layer {
        let dots =
            self.points.iter().zip(heights).map(|(place, height)| self.plane.shown(&place, height));
        Layer::points(dots).mark(if self.points.rows() > 500 { Mark::Small } else { Mark::Dot })
    }

    fn figure(&self, height: Axis) -> Figure {
        self.plane.figure(
            "map",
            format!("The answer for {} at each place", short(self.target)),
            height,
        )
    }

    fn of_classes(&self, labels: &Labels) -> Result<Figure> {
        // The largest classes get a colour each, and the rest share the last.
        let (counts, all) = (labels.counts(), labels.names());
        let own = largest(&counts, COLOURS, COLOURS - 1);
        let mut names: Vec<String> = own.iter().map(|&class| short(&all[class])).collect();
        names.extend((own.len() < all.len()).then(|| count(all.len() - own.len(), "other class")));
        let colour = |class: usize| own.iter().position(|&it| it == class).unwrap_or(own.len());
        let colour_of: Vec<usize> = (0..all.len()).map(colour).collect();
        let colours = || labels.ids().iter().map(|&class| colour_of[class]);

        let ((grid, nodes), mut shares) = (self.grid(colours().map(|it| it as f64)), Vec::new());
        self.ask(&nodes, |answers| {
            let Answers::Classes(answers) = answers else { return };
            for answer in answers {
                let mut node = vec![0.0_f64; names.len()];
                answer
                    .shares
                    .iter()
                    .for_each(|&(it, share)| node[colour_of[it]] = share.max(node[colour_of[it]]));
                shares.extend(node);
            }
        })?;
        let dots = self.dots(colours().map(|it| it as f64)).classes(colours());
        Ok(self
            .figure(Axis::named(self.target, &names))
            .classes(names)
            .layer(Layer::map(grid, shares))
            .layer(dots))
    }

    fn of_one_column(&self, truths: &[f64]) -> Result<Figure> {
        let nodes = &self.grid(truths.iter().copied()).1[..self.side];
        let curve = nodes
            .iter()
            .zip(self.values_at(nodes)?)
            .map(|(node, it)| self.plane.shown(&node[..1], it));
        let dots = self.dots(truths.iter().copied()).ink(Ink::Muted).label("rows");
        Ok(self.figure(self.target.into()).layer(dots).layer(Layer::line(curve).label("answer")))
    }

    fn of_values(&self, truths: &[f64]) -> Result<Figure> {
        let edges = edges(truths);
        // An average of equal values can come out a last digit above them.
        let band = |value: &f64| edges.partition_point(|edge| edge + 1e-12 * edge.abs() < *value);
        let name = |band: usize| match (band.checked_sub(1), edges.get(band)) {
            (Some(low), Some(&high)) => format!("{} to {}", num(edges[low]), num(high)),
            (Some(low), None) => format!("over {}", num(edges[low])),
            (None, high) => format!("at most {}", num(*high.unwrap_or(&truths[0]))),
        };
        let (grid, nodes) = self.grid(truths.iter().copied());
        let bands: Vec<usize> = self.values_at(&nodes)?.iter().map(band).collect();
        let dots = self.dots(truths.iter().copied()).classes(truths.iter().map(band));
        let figure = self.figure(self.target.into()).classes((0..=edges.len()).map(name));
        Ok(figure.layer(Layer::regions(grid, &bands)).layer(dots))
    }
}

/// The top of each band but the last. A value that many rows share, such as 0, fills one band, and
/// the other bands divide what is left.
fn edges(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let below_top = sorted.partition_point(|&value| value < sorted[sorted.len() - 1]);
    let (mut edges, mut done) = (Vec::new(), 0);
    while done < below_top && edges.len() < BANDS - 1 {
        let part = (sorted.len() - done).div_ceil(BANDS - edges.len());
        let edge = sorted[(done + part).min(below_top) - 1];
        done = sorted.partition_point(|&value| value <= edge);
        edges.push(edge);
    }
    edges
}
