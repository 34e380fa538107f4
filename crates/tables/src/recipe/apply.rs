//! Following a recipe: rows in, points out.

use super::{Coding, Feature, Recipe};
use crate::array::Array;
use crate::categories::Categories;
use crate::error::{listed, quoted};
use crate::limits::zeros;
use crate::lookup::Lookup;
use crate::table::{Body, Heading};
use crate::text::{Declared, Layout, Position, push_cell};
use crate::{Decimal, Error, Limits, Result, Table, number};
use phrases::count;
use prelude::{ColumnScale, Metric, Points, Values};
use search::{Threads, with_values};
use std::borrow::Cow;

/// One column of a table, ready to be written into points.
enum Input<'a> {
    Numbers {
        values: Cow<'a, [f64]>,
        fill: f64,
        scale: ColumnScale,
    },
    /// An array's column is read where it lies, along with its neighbours.
    Array {
        array: &'a Array,
        column: usize,
        fill: f64,
        scale: ColumnScale,
    },
    /// For each of the table's categories, and then for a gap, the coordinate that it raises.
    Categories {
        found: Cow<'a, Categories>,
        raises: Vec<Option<usize>>,
    },
}

impl Recipe {
    /// Every row of a table as a point. An array that needs no change is shared, not copied.
    pub fn apply(&self, table: &Table) -> Result<Points> {
        self.points(table, None)
    }

    /// These rows of a table as points, in this order.
    pub fn apply_rows(&self, table: &Table, rows: &[usize]) -> Result<Points> {
        let all = rows.iter().copied().eq(0..table.rows());
        self.points(table, (!all).then_some(rows))
    }

    /// One point from a typed value for each of [`Self::names`].
    pub fn apply_values(&self, values: &[impl AsRef<str>]) -> Result<Points> {
        self.apply(&self.table_of(values)?)
    }

    /// A table of one row, from a typed value for each of [`Self::names`].
    pub fn table_of(&self, values: &[impl AsRef<str>]) -> Result<Table> {
        let names = self.names();
        if values.len() != names.len() {
            let (found, wanted) = (count(values.len(), "value"), names.len());
            let names = listed(names.iter().map(|name| quoted(name)));
            let problem = format!("it has {found}, but the model needs {wanted}: {names}.");
            return Err(Error::at("--at", problem));
        }
        let (mut text, mut declared) = (String::new(), Vec::new());
        for (feature, value) in self.0.features.iter().zip(values) {
            push_cell(&mut text, value.as_ref());
            text.push(',');
            let is_number = matches!(feature.coding, Coding::Number { .. });
            declared.push(if is_number { Declared::Number } else { Declared::Text });
        }
        let heading = Heading { is_typed: true, ..Heading::new("--at", names, true) };
        let mut layout = Layout::declared(heading, declared, Limits::default());
        // A number with a comma in it has to show its decimal mark, as it would in a file.
        let has_comma = |value: &str| value.contains(',') && number::is_number(value);
        layout.decimal =
            (!values.iter().any(|it| has_comma(it.as_ref()))).then_some(Decimal::Point);
        layout.whole(text, Position::START)
    }

    fn points(&self, table: &Table, rows: Option<&[usize]>) -> Result<Points> {
        let columns = self.columns_in(table)?;
        let count = rows.map_or(table.rows(), <[usize]>::len);
        if count == 0 {
            return Err(Error::at(table.name(), "no rows were chosen from it."));
        }
        let row_of = |index: usize| rows.map_or(index, |rows| rows[index]);
        let unchanged =
            |it: &Feature| matches!(it.coding, Coding::Number { centre: 0.0, spread: 1.0, .. });
        let points = match table.points() {
            Some(points) if self.0.features.iter().all(unchanged) => with_columns(
                rows.map_or_else(|| points.clone(), |rows| points.select(rows)),
                &columns,
            ),
            _ => Points::new(self.coordinates(table, &columns, count, &row_of)?, self.width()),
        };
        let points = points.map_err(|error| match error {
            search::Error::NotFinite { row, column, .. } => {
                self.out_of_range(table, row_of(row), column, &columns)
            }
            other => Error::at(table.name(), other),
        })?;
        if self.0.metric == Metric::Cosine
            && let Some(row) = first_zero(&points)
        {
            let problem = "every feature is zero, so the row has no direction and no cosine. \
                           Remove it, or choose another --metric.";
            return Err(Error::at(table.place(row_of(row)), problem));
        }
        Ok(points)
    }

    fn coordinates(
        &self,
        table: &Table,
        columns: &[usize],
        count: usize,
        row_of: &(dyn Fn(usize) -> usize + Sync),
    ) -> Result<Vec<f64>> {
        let (width, height) = (self.width(), self.height());
        self.check_size(table, count)?;
        self.expect_categories(table, columns);
        let features = self.0.features.iter().zip(columns);
        let inputs = features.map(|(feature, &column)| input(feature, table, column));
        let inputs = inputs.collect::<Result<Vec<_>>>()?;

        // A few rows at a time, so that their points stay in the cache while each column passes.
        let step = (4096 / width).max(8);
        let fill_block = |(index, block): (usize, &mut [f64])| {
            let rows: Vec<usize> =
                (0..block.len() / width).map(|at| row_of(index * step + at)).collect();
            let mut at = 0;
            for (input, feature) in inputs.iter().zip(&self.0.features) {
                let points = block.chunks_exact_mut(width).zip(&rows);
                let or = |fill: f64, value: f64| if value.is_nan() { fill } else { value };
                match input {
                    Input::Numbers { values, fill, scale } => {
                        points.for_each(|(point, &row)| {
                            point[at] = scale.apply(or(*fill, values[row]))
                        });
                    }
                    Input::Array { array, column, fill, scale } => {
                        points.for_each(|(point, &row)| {
                            point[at] = scale.apply(or(*fill, array.value(row, *column)));
                        })
                    }
                    Input::Categories { found, raises } => points.for_each(|(point, &row)| {
                        if let Some(raised) = raises[found.codes[row] as usize] {
                            point[at + raised] = height;
                        }
                    }),
                }
                at += feature.coding.width();
            }
        };
        let mut all = zeros(table.name(), count * width)?;
        Threads::for_work(4 * all.len()).map(all.chunks_mut(step * width).enumerate(), fill_block);
        Ok(all)
    }

    fn check_size(&self, table: &Table, rows: usize) -> Result<()> {
        let (width, limit) = (self.width(), table.limits().cells);
        if rows.saturating_mul(width) <= limit {
            return Ok(());
        }
        let widest = self.0.features.iter().max_by_key(|feature| feature.coding.width());
        let advice = match widest.filter(|feature| feature.coding.width() > 1) {
            Some(Feature { name, coding, .. }) => format!(
                "Each category takes a coordinate, and {} has {}: leave it out with --drop.",
                quoted(name),
                coding.width()
            ),
            None => "Use fewer rows or columns.".into(),
        };
        let problem =
            format!("{rows} rows of {width} coordinates pass the limit of {limit} numbers.");
        Err(Error::at(table.name(), format!("{problem} {advice}")))
    }

    fn out_of_range(
        &self,
        table: &Table,
        row: usize,
        coordinate: usize,
        columns: &[usize],
    ) -> Error {
        let owners = self.0.features.iter().zip(columns);
        let mut owners =
            owners.flat_map(|(it, &column)| std::iter::repeat_n(column, it.coding.width()));
        let column = owners.nth(coordinate).unwrap_or(0);
        let problem = match table.values(column)[row].is_nan() {
            true => {
                "is a gap, but the training array had none, so there is no median for it. Fill it in."
            }
            false => "is too far from the training values to measure a distance by. Correct it.",
        };
        table.fault(row, column, problem)
    }
}

fn input<'a>(feature: &Feature, table: &'a Table, column: usize) -> Result<Input<'a>> {
    match &feature.coding {
        Coding::Categories { names, gap } => {
            let (found, lookup) = (table.categories(column), Lookup::new(names));
            let raises = found.names.iter().map(|name| lookup.find(name));
            let raises = raises.chain([gap.then_some(names.len())]).collect();
            Ok(Input::Categories { found, raises })
        }
        &Coding::Number { fill, centre, spread, ref unit } => {
            let (fill, scale) = (fill.unwrap_or(f64::NAN), ColumnScale { centre, spread });
            let grid = match table.body() {
                Body::Array(array) => return Ok(Input::Array { array, column, fill, scale }),
                Body::Grid(grid) => grid,
            };
            let values = table.numbers(column)?;
            if let (Some(trained), Some(found)) = (unit, grid.unit(column))
                && trained != found
            {
                let name = quoted(&feature.name);
                let problem =
                    format!("{name} is in {found}, but was in {trained} in training. Convert it.");
                return Err(Error::at(table.name(), problem));
            }
            Ok(Input::Numbers { values, fill, scale })
        }
    }
}

/// Some columns of points, in their own number type.
fn with_columns(points: Points, columns: &[usize]) -> search::Result<Points> {
    let width = points.width();
    if columns.iter().copied().eq(0..width) {
        return Ok(points);
    }
    let values = with_values!(points.values(), all => {
        let rows = all.chunks_exact(width);
        Values::from(rows.flat_map(|row| columns.iter().map(|&at| row[at])).collect::<Vec<_>>())
    });
    Points::new(values, columns.len())
}

fn first_zero(points: &Points) -> Option<usize> {
    fn find<T: Copy + Into<f64>>(values: &[T], width: usize) -> Option<usize> {
        values.chunks_exact(width).position(|row| row.iter().all(|&value| value.into() == 0.0))
    }
    with_values!(points.values(), all => find(all, points.width()))
}
