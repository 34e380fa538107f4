//! Reading the target, once it is known whether that is a class or an amount.

use super::{Choices, Need, aside, notes, plain};
use crate::error::{listed, quoted};
use crate::lookup::Lookup;
use crate::number::written;
use crate::summary::{all_whole, distinct, is_count};
use crate::{Error, Result, Table};
use phrases::count;
use prelude::{Labels, Targets};
use serde::{Deserialize, Serialize};

/// Up to this many different whole numbers are taken to be classes.
pub(super) const MOST_NUMBERED_CLASSES: usize = 20;

/// What is to be predicted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Task {
    /// A class.
    Classify,
    /// An amount.
    Regress,
}

/// The answers that a model learns from.
#[derive(Debug, Clone)]
pub struct Target {
    /// The name of their column, or `label` if they came in a file with no header.
    pub name: String,
    /// Their column in the table, unless they came in a file of their own.
    pub column: Option<usize>,
    /// Whether they are classes or amounts.
    pub task: Task,
    /// One for each row that has a target.
    pub values: Targets,
}

/// The target and the rows that have one, unless the job can do without and none is plain.
pub(super) fn choose(
    table: &Table,
    choices: &Choices,
    used: &[usize],
    open: &[bool],
    notes: &mut Vec<String>,
) -> Result<Option<(Vec<usize>, Target)>> {
    let (holder, column, why) = match (&choices.target, &choices.labels) {
        (name, Some(labels)) => (labels, labels_column(table, labels, name.as_deref())?, ""),
        (Some(name), None) => (table, table.find(name)?, ""),
        (None, None) => match plain::target(table, used, open, choices.need) {
            Some((column, why)) => (table, column, why),
            None if choices.need == Need::Target => return Err(plain::ask(table, used, open)),
            None => return Ok(None),
        },
    };
    let in_table = choices.labels.is_none();
    let name = match holder.header() {
        None if !in_table && holder.width() == 1 => "label".into(),
        _ => holder.names()[column].clone(),
    };
    let shown = match in_table {
        true => quoted(&name),
        false => format!("{} in {}", quoted(&name), quoted(holder.name())),
    };
    let (task, reason) = match choices.task {
        Some(task) => (task, "as asked".into()),
        None => task_of(holder, column, choices.need)?,
    };
    // If the user asks for classes, a word among numbers is one more class.
    let has_words = choices.task.is_some() && holder.words(column) > 0;
    // Past 2^53, whole numbers that differ can read as the same float.
    let too_long = || holder.numbers(column).is_ok_and(|all| all.iter().any(|it| it.abs() > 9e15));
    let as_text = !holder.is_numeric(column) || has_words || (task == Task::Classify && too_long());
    let (rows, values) = read(holder, column, task, as_text)?;

    if choices.need == Need::NoTarget {
        notes.push(format!("The target is {shown}{why}, so it is no feature."));
    } else {
        let verb = if task == Task::Classify { "classify" } else { "regress" };
        notes.push(format!("The target is {shown}{why}."));
        notes.push(format!("The task is to {verb}, {reason}."));
        let missing = table.rows() - rows.len();
        if missing > 0 {
            notes.push(format!("Left out of training: {} with no target.", count(missing, "row")));
        }
    }
    if as_text {
        notes.extend(notes::spellings(holder, column));
    }
    Ok(Some((rows, Target { name, column: in_table.then_some(column), task, values })))
}

/// The column of a file of labels, which has a row for each of the table's.
fn labels_column(table: &Table, labels: &Table, name: Option<&str>) -> Result<usize> {
    if labels.rows() != table.rows() {
        let (found, wanted) = (count(labels.rows(), "row"), count(table.rows(), "row"));
        let problem = format!("it has {found} of labels, but {} has {wanted}.", table.name());
        return Err(Error::at(labels.name(), problem + " Give a label for each row."));
    }
    match name {
        _ if labels.width() == 1 => Ok(0),
        Some(name) => labels.find(name),
        None => {
            let names = listed(labels.names().iter().map(|name| quoted(name)));
            let problem = format!("which column holds the labels? Give --target one of {names}.");
            Err(Error::at(labels.name(), problem))
        }
    }
}

/// The task that a target's values point to, and why.
fn task_of(table: &Table, column: usize, need: Need) -> Result<(Task, String)> {
    if !table.is_numeric(column) {
        // Amounts with words among them would make a class of every amount.
        if need == Need::Target && aside::words_among_amounts(table, column).is_some() {
            table.check_numbers(column, ", or give --task classify")?;
        }
        let classes = count(table.categories(column).names.len(), "class");
        return Ok((Task::Classify, format!("as the target is text, with {classes}")));
    }
    let values = table.values(column);
    if !all_whole(&values) {
        return Ok((Task::Regress, "as the target has fractions".into()));
    }
    let distinct = distinct(&values);
    let has = format!("the target has {}", count(distinct.len(), "different whole number"));
    if distinct.len() <= MOST_NUMBERED_CLASSES {
        Ok((Task::Classify, format!("as {has}; --task regress takes them as amounts")))
    } else if !is_count(&distinct) {
        Ok((Task::Regress, format!("as {has}; --task classify takes them as classes")))
    } else if need == Need::Target {
        let problem = format!(
            "{has}, from {} up with no holes, which could be classes or amounts. Give --task \
             classify or --task regress.",
            distinct[0]
        );
        Err(Error::at(format!("{}, {}", table.name(), table.column(column)), problem))
    } else {
        Ok((Task::Classify, format!("or to regress: {has}, so --task will have to say")))
    }
}

/// The rows that have a target, and their targets. Classes are read `as_text` or else by value,
/// so that `1` and `1.0` are one class.
fn read(table: &Table, column: usize, task: Task, as_text: bool) -> Result<(Vec<usize>, Targets)> {
    let (rows, targets) = if task == Task::Classify && as_text {
        let categories = table.categories(column);
        let rows: Vec<usize> =
            (0..table.rows()).filter(|&row| categories.of(row).is_some()).collect();
        let ids = rows.iter().map(|&row| categories.codes[row] as usize).collect();
        (rows, classes(table, categories.names.clone(), ids)?)
    } else {
        table.check_numbers(column, ", or give --task classify")?;
        let all = table.values(column);
        let rows: Vec<usize> = (0..table.rows()).filter(|&row| !all[row].is_nan()).collect();
        let values: Vec<f64> = rows.iter().map(|&row| all[row]).collect();
        if task == Task::Regress {
            (rows, Targets::Values(values))
        } else {
            let distinct = distinct(&values);
            let ids =
                values.iter().map(|value| distinct.partition_point(|it| it < value)).collect();
            (rows, classes(table, distinct.iter().map(|&value| written(value)).collect(), ids)?)
        }
    };
    if rows.is_empty() {
        let name = quoted(&table.names()[column]);
        let problem = format!("the target, {name}, has no values. Fill it in, or choose another.");
        return Err(Error::at(table.name(), problem));
    }
    Ok((rows, targets))
}

fn classes(table: &Table, names: Vec<String>, ids: Vec<usize>) -> Result<Targets> {
    Labels::from_ids(names, ids).map(Targets::Classes).map_err(|it| Error::at(table.name(), it))
}

impl Target {
    /// The same target in a test table.
    pub(super) fn read_from(
        &self,
        training: &Table,
        test: &Table,
        labels: Option<&Table>,
    ) -> Result<(Vec<usize>, Targets)> {
        let by_place = training.header().is_none() || test.header().is_none();
        let (holder, column) = match (labels, self.column) {
            (Some(labels), _) => (labels, labels_column(test, labels, Some(&self.name))?),
            (None, Some(column)) if by_place && test.width() == training.width() => (test, column),
            (None, Some(_)) if !by_place => {
                (test, test.by_name()(&self.name).ok_or_else(|| test.no_column(&self.name))?)
            }
            (None, _) => {
                let advice =
                    "Give them with --test-labels, or give it the training file's columns.";
                return Err(Error::at(test.name(), format!("its targets are missing. {advice}")));
            }
        };
        let Targets::Classes(known) = &self.values else {
            return read(holder, column, self.task, false);
        };
        // Classes that were numbers are matched by value; any others, by spelling.
        let numbered =
            known.names().iter().all(|name| name.parse().is_ok_and(|it| written(it) == *name));
        let (rows, found) =
            read(holder, column, self.task, !numbered || !holder.is_numeric(column))?;
        let Targets::Classes(found) = found else { return Ok((rows, found)) };
        let (lookup, mut names) = (Lookup::new(known.names()), known.names().to_vec());
        let id_of = |name: &String| {
            lookup.find(name).unwrap_or_else(|| {
                names.push(name.clone());
                names.len() - 1
            })
        };
        let ids: Vec<usize> = found.names().iter().map(id_of).collect();
        Ok((rows, classes(test, names, found.ids().iter().map(|&id| ids[id]).collect())?))
    }
}
