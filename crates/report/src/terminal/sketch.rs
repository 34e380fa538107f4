//! A figure in characters, for where the picture is the point. It needs no colour.

use super::{WIDTH, printable, wrapped};
use crate::grid::winner;
use crate::scale::{Scale, cut, inside};
use crate::{Figure, Grid, Ink, Layer, Mark, Point, Shape};

/// The points of each class, and the ground where it wins.
const POINTS: [char; 10] = ['o', 'x', '+', 'v', 's', 'z', 'n', 'e', 'w', 'u'];
const GROUNDS: [char; 10] = ['·', '░', '-', '▒', '~', ':', '/', '▓', '\\', '^'];
const SERIES: [char; 6] = ['•', 'o', '+', 'x', '~', '='];
const TIE: char = '?';

pub(super) fn sketch(figure: &Figure) -> String {
    wrapped("", &figure.title) + &plane(figure)
}

struct Canvas {
    scales: [Scale; 2],
    /// Rows of characters, from the bottom up.
    cells: Vec<Vec<char>>,
}

fn plane(figure: &Figure) -> String {
    let scales = Scale::both(figure);
    // A character is about twice as tall as it is wide.
    let true_shape = (30.0 * scales[1].length() / scales[0].length()).clamp(10.0, 22.0);
    let (columns, rows) = match figure.equal {
        true => (
            (2.0 * true_shape * scales[0].length() / scales[1].length()).clamp(30.0, 60.0) as usize,
            true_shape as usize,
        ),
        false => (60, 14),
    };
    let mut canvas = Canvas { scales, cells: vec![vec![' '; columns]; rows] };
    figure.inked().for_each(|(layer, ink)| canvas.draw(layer, ink));

    let mut labels = vec![String::new(); rows];
    for (share, label) in scales[1].ticks(&figure.y, 5) {
        labels[cell(share, rows)] = printable(&label).into();
    }
    let margin = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0).min(WIDTH) + 2;
    let mut text = format!("  {}\n", printable(&figure.y.label));
    for (label, row) in labels.iter().zip(&canvas.cells).rev() {
        let edge = if label.is_empty() { '│' } else { '┤' };
        text += format!("{label:>margin$} {edge}{}", String::from_iter(row)).trim_end();
        text.push('\n');
    }
    let (mut rule, mut under) = (vec!['─'; columns], String::new());
    for (share, label) in scales[0].ticks(&figure.x, columns / 8) {
        let column = cell(share, columns);
        let start = (margin + 2 + column).saturating_sub(label.chars().count() / 2);
        if start > under.chars().count() {
            rule[column] = '┬';
            under = format!("{under:start$}{}", printable(&label));
        }
    }
    text += format!("{:margin$} └{} {}", "", String::from_iter(rule), printable(&figure.x.label))
        .trim_end();
    format!("{text}\n{under}\n{}", legend(figure, &canvas))
}

/// The key to those symbols that can be seen.
fn legend(figure: &Figure, canvas: &Canvas) -> String {
    let seen = |symbols: &[char]| -> String {
        symbols
            .iter()
            .filter(|symbol| canvas.cells.iter().any(|row| row.contains(symbol)))
            .collect()
    };
    let classes = figure.classes.iter().take(POINTS.len()).enumerate();
    let mut keys: Vec<_> =
        classes.map(|(i, name)| (seen(&[POINTS[i], GROUNDS[i]]), name.as_str())).collect();
    keys.push((seen(&[TIE]), "tie"));
    for (layer, ink) in figure.inked() {
        keys.extend(
            layer
                .label
                .as_deref()
                .zip(symbol(layer, ink))
                .map(|(label, symbol)| (seen(&[symbol]), label)),
        );
    }
    let keys = keys
        .iter()
        .filter(|key| !key.0.is_empty())
        .map(|(symbols, name)| format!("{symbols} {name}"));
    Some(keys.collect::<Vec<_>>().join("   "))
        .filter(|line| !line.is_empty())
        .map_or(String::new(), |line| wrapped("  ", &line))
}

/// The character for a layer. Those with none would only hide the rest at this size.
fn symbol(layer: &Layer, ink: Ink) -> Option<char> {
    match (&layer.shape, layer.mark, ink) {
        (Shape::Vertical(_), ..) => Some('|'),
        (Shape::Horizontal(_), ..) => Some('-'),
        (Shape::Points(_), Some(Mark::Query), _) => Some('*'),
        (Shape::Points(_), Some(Mark::Centre), _) => Some('@'),
        (Shape::Points(_), Some(Mark::Ring), _) => None,
        (Shape::Points(_) | Shape::Line(_), _, Ink::Class(class)) => {
            Some(*POINTS.get(class).unwrap_or(&'#'))
        }
        (Shape::Points(_) | Shape::Line(_), _, Ink::Series(series)) => {
            Some(SERIES[series % SERIES.len()])
        }
        (Shape::Points(_) | Shape::Line(_), _, Ink::Strong) => Some('#'),
        (Shape::Points(_) | Shape::Line(_), _, Ink::Muted) => Some('.'),
        _ => None,
    }
}

fn cell(share: f64, cells: usize) -> usize {
    ((share * cells as f64) as usize).min(cells - 1)
}

impl Canvas {
    fn draw(&mut self, layer: &Layer, ink: Ink) {
        let [x, y] = self.scales;
        let place = |p: Point| [x.share(p[0]), y.share(p[1])];
        let own = symbol(layer, ink);
        match &layer.shape {
            Shape::Points(points) => {
                for (i, &point) in points.iter().enumerate() {
                    self.put(place(point), symbol(layer, layer.ink_of(i, ink)), true);
                }
            }
            Shape::Line(points) if points.len() == 1 => self.put(place(points[0]), own, true),
            Shape::Line(points) => {
                points.windows(2).for_each(|p| self.stroke([place(p[0]), place(p[1])], own, true))
            }
            Shape::Vertical(at) => {
                self.stroke([[x.share(*at), 0.0], [x.share(*at), 1.0]], own, false)
            }
            Shape::Horizontal(at) => {
                self.stroke([[0.0, y.share(*at)], [1.0, y.share(*at)]], own, false)
            }
            Shape::Map(grid, shares) => {
                let nodes = grid.split(shares);
                let ground = |shares| {
                    winner(shares).map_or(TIE, |class| *GROUNDS.get(class).unwrap_or(&' '))
                };
                self.fill(grid, |node| nodes.get(node).map(|shares| ground(shares)));
            }
            Shape::Contours(grid, heights) => {
                let levels = Grid::levels(heights, 8);
                let band = |height: &f64| levels.partition_point(|level| level < height);
                self.fill(grid, |node| {
                    heights.get(node).map(|height| [' ', '·'][band(height) % 2])
                });
            }
            _ => {}
        }
    }

    fn fill(&mut self, grid: &Grid, symbol_at: impl Fn(usize) -> Option<char>) {
        let ([x, y], rows) = (self.scales, self.cells.len() as f64);
        for (row, cells) in self.cells.iter_mut().enumerate() {
            let columns = cells.len() as f64;
            for (column, cell) in cells.iter_mut().enumerate() {
                let centre =
                    [x.value((column as f64 + 0.5) / columns), y.value((row as f64 + 0.5) / rows)];
                *cell = grid.node_at(centre).and_then(&symbol_at).unwrap_or(*cell);
            }
        }
    }

    fn stroke(&mut self, ends: [Point; 2], symbol: Option<char>, on_top: bool) {
        let Some([a, b]) = cut(ends) else { return };
        let across = (b[0] - a[0]).abs() * self.cells[0].len() as f64;
        let steps = across.max((b[1] - a[1]).abs() * self.cells.len() as f64).ceil().max(1.0);
        for step in 0..=steps as usize {
            let along =
                |axis: usize| (a[axis] + (b[axis] - a[axis]) * step as f64 / steps).clamp(0.0, 1.0);
            self.put([along(0), along(1)], symbol, on_top);
        }
    }

    fn put(&mut self, point: Point, symbol: Option<char>, on_top: bool) {
        let (column, row) = (cell(point[0], self.cells[0].len()), cell(point[1], self.cells.len()));
        if let Some(symbol) =
            symbol.filter(|_| inside(point) && (on_top || self.cells[row][column] == ' '))
        {
            self.cells[row][column] = symbol;
        }
    }
}
