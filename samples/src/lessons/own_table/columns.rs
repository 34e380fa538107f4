//! Which columns of a table to draw, when the user has not said.

use crate::{Result, Run, Setting, settings::Column};
use anyhow::{Context, bail};
use prelude::{Labels, Points};
use report::number::list;
use tables::{Choices, Dataset, Kind, Need, Table, Task};

/// A column with at most this many different values can be a map's classes.
pub const MOST_CLASSES: usize = 20;

pub struct Columns<'a> {
    pub table: &'a Table,
    /// Each setting that the user gave, and its column.
    named: Vec<(&'static str, usize)>,
    /// The columns not yet taken: features, then the target if the table makes that plain.
    free: Vec<usize>,
    /// Columns such as row numbers, which are drawn only if there is nothing else.
    aside: Vec<usize>,
    is_aside: Vec<bool>,
    plain_target: Option<usize>,
    /// The same for each choice that was made for the user.
    chosen: Vec<(&'static str, usize)>,
}

impl<'a> Columns<'a> {
    pub fn new(run: &Run, table: &'a Table, settings: &[&Setting<Column>]) -> Result<Self> {
        let mut named: Vec<(&str, usize)> = Vec::new();
        for setting in settings {
            let Some(name) = run.get(setting) else { continue };
            let (flag, column) = (setting.name(), table.find(&name)?);
            if let Some((other, _)) = named.iter().find(|other| other.1 == column) {
                bail!(
                    "--{other} and --{flag} are both {:?}; choose two columns",
                    table.names()[column]
                );
            }
            named.push((flag, column));
        }
        // A fault in an unused column is no reason to stop, and those in use are read again.
        let choices = Choices { need: Need::TargetIfPlain, ..Choices::default() };
        let data = Dataset::new(table.clone(), &choices).ok();
        let plain_target = data.as_ref().and_then(|data| data.target()?.column);
        let mut is_aside = vec![false; table.width()];
        data.iter().flat_map(Dataset::set_aside).for_each(|aside| is_aside[aside.column] = true);
        let unnamed = (0..table.width()).filter(|&column| named.iter().all(|it| it.1 != column));
        let (aside, free) = unnamed.partition(|&column| is_aside[column]);
        Ok(Self { table, named, free, aside, is_aside, plain_target, chosen: Vec::new() })
    }

    /// A column for an axis: the first that is best to draw.
    pub fn first(&mut self, setting: &Setting<Column>) -> Result<usize> {
        self.take(setting, "column", |this| this.best_axis(this.free.iter().copied()))
    }

    /// A column of classes: the plain target, or the first with few values, or the last of all.
    pub fn classes(&mut self, setting: &Setting<Column>) -> Result<(usize, Task)> {
        let column = self.take(setting, "column", |this| {
            let mut free = this.free.iter().copied();
            let plain = this.plain_target.filter(|column| this.free.contains(column));
            let first_with = |most| free.clone().find(|&column| this.has_at_most(most, column));
            plain
                .or_else(|| first_with(5))
                .or_else(|| first_with(MOST_CLASSES))
                .or(free.next_back())
        })?;
        let amounts = self.is_numeric(column) && !self.has_at_most(MOST_CLASSES, column);
        Ok((column, if amounts { Task::Regress } else { Task::Classify }))
    }

    /// A column of numbers to predict: the last that is best to draw.
    pub fn amounts(&mut self, setting: &Setting<Column>) -> Result<usize> {
        self.take(setting, "column of numbers", |this| {
            let numeric = this.free.iter().rev().copied().filter(|&column| this.is_numeric(column));
            this.best_axis(numeric)
        })
    }

    /// Two columns of numbers that were both chosen for the user, put in the table's own order.
    pub fn in_order(&mut self, [x, y]: [usize; 2]) -> [usize; 2] {
        let free = |column| self.is_numeric(column) && self.chosen.iter().any(|it| it.1 == column);
        if x < y || !free(x) || !free(y) {
            return [x, y];
        }
        for (_, column) in self.chosen.iter_mut().filter(|it| [x, y].contains(&it.1)) {
            *column = if *column == x { y } else { x };
        }
        [y, x]
    }

    /// A number for each row, shared only by its copies. Rows that agree in the columns drawn but
    /// differ in another are different things, unless that other is only a row number or the like.
    pub fn identities(&self, rows: &[usize]) -> Result<Points> {
        let mut counts = Vec::from_iter(self.is_aside.iter().map(|aside| !aside));
        self.named.iter().chain(&self.chosen).for_each(|taken| counts[taken.1] = true);
        let whole = |&row: &usize| {
            let cells = self.table.cells(row).into_iter().zip(&counts);
            Vec::from_iter(cells.filter(|cell| *cell.1).map(|cell| cell.0)).join("\t")
        };
        let ids = Labels::new(rows.iter().map(whole));
        Ok(Points::new(Vec::from_iter(ids.ids().iter().map(|&id| id as f64)), 1)?)
    }

    /// What was chosen, in a sentence.
    pub fn notes(&self) -> Vec<String> {
        let flag =
            |&(flag, column): &(&str, usize)| format!("--{flag} {:?}", self.table.names()[column]);
        let flags = list(self.chosen.iter().map(flag));
        let note = format!("No flag said otherwise, so this run takes {flags}.");
        Vec::from_iter((!self.chosen.is_empty()).then_some(note))
    }

    fn take(
        &mut self,
        setting: &Setting<Column>,
        what: &str,
        choose: impl Fn(&Self) -> Option<usize>,
    ) -> Result<usize> {
        let flag = setting.name();
        if let Some(&(_, column)) = self.named.iter().find(|named| named.0 == flag) {
            return Ok(column);
        }
        let column = choose(self).or_else(|| {
            self.free.append(&mut self.aside);
            choose(self)
        });
        let column = column
            .with_context(|| format!("{} has no {what} left for --{flag}", self.table.name()))?;
        self.free.retain(|&other| other != column);
        self.chosen.push((flag, column));
        Ok(column)
    }

    /// Numbers with many values make the best axis, then any numbers, then anything at all.
    fn best_axis(&self, mut columns: impl Iterator<Item = usize> + Clone) -> Option<usize> {
        let mut numeric = columns.clone().filter(|&column| self.is_numeric(column));
        let many = numeric
            .clone()
            .find(|&column| self.table.summary(column).distinct.is_none_or(|it| it > MOST_CLASSES));
        many.or_else(|| numeric.next()).or_else(|| columns.next())
    }

    fn is_numeric(&self, column: usize) -> bool {
        self.table.kind(column) == Kind::Numbers
    }

    /// Whether a column has from 2 to `most` different values, which repeat.
    fn has_at_most(&self, most: usize, column: usize) -> bool {
        let distinct = self.table.summary(column).distinct;
        distinct.is_some_and(|it| (2..=most.min(self.table.rows() / 2)).contains(&it))
    }
}
