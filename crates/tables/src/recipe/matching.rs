//! Finding a recipe's features among the columns of another table.

use super::{Coding, Recipe};
use crate::error::{listed, quoted, sentence};
use crate::lookup::Lookup;
use crate::{Error, Result, Table};
use phrases::count;

impl Recipe {
    /// The column of `table` that holds each feature: by name if both tables have a header, and
    /// otherwise by position.
    pub fn columns_in(&self, table: &Table) -> Result<Vec<usize>> {
        let features = &self.0.features;
        let positions = || features.iter().map(|feature| feature.position);
        let in_place =
            || features.iter().all(|it| table.names().get(it.position) == Some(&it.name));
        if self.goes_by_name(table) {
            return if in_place() { Ok(positions().collect()) } else { self.by_name(table) };
        }
        // Separators at the end of each line make columns that are not the user's.
        let is_padding = |column: usize| {
            table.header().is_none_or(|header| header[column].is_empty())
                && table.gaps(column) == table.rows()
        };
        let mut width = table.width();
        loop {
            if width == self.0.columns {
                return Ok(positions().collect());
            } else if let Some(target) = self.0.target.filter(|_| width + 1 == self.0.columns) {
                return Ok(positions().map(|at| at - usize::from(at > target)).collect());
            } else if width == features.len() {
                return Ok((0..width).collect());
            } else if width > 1 && is_padding(width - 1) {
                width -= 1;
            } else {
                return Err(self.wrong_width(table));
            }
        }
    }

    fn goes_by_name(&self, table: &Table) -> bool {
        table.is_typed() || (self.0.header && table.header().is_some())
    }

    fn by_name(&self, table: &Table) -> Result<Vec<usize>> {
        let (find, mut taken) = (table.by_name(), vec![None; table.width()]);
        let mut columns = Vec::new();
        for feature in &self.0.features {
            let column = find(&feature.name).ok_or_else(|| table.no_column(&feature.name))?;
            if let Some(other) = taken[column].replace(&feature.name) {
                let problem = format!(
                    "its column {} could be the model's {} or its {}. Give it a column for each.",
                    quoted(&table.names()[column]),
                    quoted(other),
                    quoted(&feature.name)
                );
                return Err(Error::at(table.name(), problem));
            }
            columns.push(column);
        }
        Ok(columns)
    }

    fn wrong_width(&self, table: &Table) -> Error {
        let (found, count) = (count(table.width(), "column"), self.0.features.len());
        let mut problem = format!("it has {found}, but the model reads {count}");
        if count != self.0.columns {
            problem += &format!(" from a table of {}", self.0.columns);
        }
        problem += &match self.0.header {
            true => format!(
                ". Give it a header that names {}.",
                listed(self.names().iter().map(|it| quoted(it)))
            ),
            false => ". Give it the same columns as the training file, in the same order.".into(),
        };
        Error::at(table.name(), problem)
    }

    /// What applying the recipe to a table assumes: columns taken by position, gaps, and
    /// categories that training never saw. Empty if it cannot be applied.
    pub fn notes_on(&self, table: &Table) -> Vec<String> {
        let Ok(columns) = self.columns_in(table) else { return Vec::new() };
        let (mut notes, mut gaps) = (Vec::new(), Vec::new());
        if !self.goes_by_name(table) && (self.0.header || table.header().is_some()) {
            notes.push("Only one of the files has a header, so columns go by position.".into());
        }
        self.expect_categories(table, &columns);
        for (feature, column) in self.0.features.iter().zip(columns) {
            let name = quoted(&feature.name);
            if let Coding::Categories { names, .. } = &feature.coding {
                let (lookup, found) = (Lookup::new(names), table.categories(column));
                let unseen = found.names.iter().filter(|name| lookup.find(name).is_none());
                let opening = format!("New in {name}, and so equally far from every category");
                notes.extend(sentence(&opening, listed(unseen.map(|name| quoted(name)))));
            } else if let count @ 1.. = table.gaps(column) {
                gaps.push(format!("{count} in {name}"));
            }
        }
        notes.extend(sentence("Gaps in the new rows take the training median", listed(gaps)));
        notes
    }

    pub(super) fn expect_categories(&self, table: &Table, columns: &[usize]) {
        let pairs = self.0.features.iter().zip(columns);
        let words =
            pairs.filter(|(feature, _)| matches!(feature.coding, Coding::Categories { .. }));
        table.expect_categories(words.map(|(_, &column)| column));
    }
}
