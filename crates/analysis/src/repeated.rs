//! Rows that repeat each other. One left behind in training would answer for the one held out.

use crate::error::{Result, refuse};
use crate::job::Prepared;
use crate::{Job, Settings};
use prelude::{Points, Repeats, Targets, search::with_values};
use report::Report;
use report::number::count;
use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use tables::{Choices, Dataset, Need, Table};

/// The rows that match others in every feature and the target, and what is done about them.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Repeated {
    rows: usize,
    distinct: usize,
    /// Whether they match only because columns that tell them apart were left out.
    by_chance: bool,
    pub rule: Repeats,
}

impl Job<'_> {
    /// `points` holds every row that has a target.
    pub(crate) fn repeated(&self, points: &Points) -> Result<Repeated> {
        let groups = Repeats::Together.groups(points, &self.target()?.values);
        let groups =
            groups.map_err(|it| crate::Error::from(it).among(self.table(), self.data.rows()))?;
        let (rows, distinct) = (points.rows(), groups.len());
        let by_chance = distinct < rows && self.differ_elsewhere(&groups);
        let suited = if by_chance { Repeats::Apart } else { Repeats::for_counts(rows, distinct) };
        Ok(Repeated { rows, distinct, by_chance, rule: self.settings.repeats.unwrap_or(suited) })
    }

    /// Whether the columns that `--use` or `--drop` left out tell apart the rows of every group.
    /// Two cars of one power are still two cars. Ids do not count: a copy often gets a new one.
    fn differ_elsewhere(&self, groups: &[Vec<usize>]) -> bool {
        let (table, target) = (self.table(), self.data.target().and_then(|target| target.column));
        let with_roles = self.data.features().len() + self.data.set_aside().len();
        if with_roles + usize::from(target.is_some()) == table.width() {
            return false;
        }
        let target = target.map(|column| table.names()[column].clone());
        let choices = Choices { target, need: Need::NoTarget, ..Choices::default() };
        let Ok(unchosen) = Dataset::new(table.clone(), &choices) else { return false };
        let used: HashSet<&usize> = self.data.features().iter().collect();
        let left_out: Vec<&usize> =
            unchosen.features().iter().filter(|it| !used.contains(it)).collect();
        let rest = |&row: &usize| {
            let cells = table.cells(self.data.rows()[row]);
            left_out.iter().map(|&&column| cells[column].trim().to_lowercase()).collect::<Vec<_>>()
        };
        let mut repeats = groups.iter().filter(|group| group.len() > 1);
        repeats.all(|group| {
            let mut seen = HashSet::new();
            group.iter().all(|row| seen.insert(rest(row)))
        })
    }

    /// How many of a test table's `rows`, whose targets are `truths`, copy a training row.
    pub(crate) fn copies_in_training(
        &self,
        training: &Prepared,
        table: &Table,
        rows: &[usize],
        truths: &Targets,
    ) -> Result<usize> {
        let known = fingerprints(&training.points, &self.target()?.values);
        let known: HashSet<u64> = known.collect();
        let test = training.recipe.apply_rows(table, rows)?;
        Ok(fingerprints(&test, truths).filter(|print| known.contains(print)).count())
    }

    /// The settings, with the rule for repeats settled so that every fold follows the same one.
    pub(crate) fn settled(&self, repeated: Repeated) -> Settings {
        Settings { repeats: Some(repeated.rule), ..self.settings.clone() }
    }

    /// Holding a row out needs another to learn from.
    pub(crate) fn need_two(&self, repeated: Repeated) -> Result<()> {
        if repeated.groups() < 2 {
            let file = self.table().name();
            refuse!("{file} has only one distinct row with a target. Holding one out needs two.");
        }
        Ok(())
    }
}

impl Repeated {
    /// The number of rows that repeat an earlier one.
    pub fn copies(self) -> usize {
        self.rows - self.distinct
    }

    /// The number of rows, or groups of copies, that can be held out one by one.
    pub fn groups(self) -> usize {
        if self.rule == Repeats::Together { self.distinct } else { self.rows }
    }

    pub fn sentence(self) -> Option<String> {
        let (rows, verb) =
            (count(self.copies(), "row"), if self.copies() == 1 { "repeats" } else { "repeat" });
        let but = if self.by_chance { ", but not in the columns left out" } else { "" };
        (self.copies() > 0)
            .then(|| format!("{rows} {verb} another in every feature and the target{but}."))
    }

    /// The same, and how they are held out.
    pub fn rule_sentence(self) -> Option<String> {
        let rule = match self.rule {
            Repeats::Together => {
                "Copies are held out together, or one would answer for the other (--repeats apart \
                 holds them out singly)"
            }
            Repeats::Apart if self.by_chance => "So they are no copies, and are held out singly",
            Repeats::Apart => {
                "Copies are held out singly, which is fair only if new rows will repeat these too \
                 (--repeats together hides them all)"
            }
        };
        Some(format!("{} {rule}.", self.sentence()?))
    }

    pub fn note(self, report: &mut Report) {
        report.field("repeated_rows", self.copies()).field("repeats", self.rule);
        self.rule_sentence().map(|sentence| report.note(sentence));
    }
}

/// A hash of each row with its target. It only feeds a remark, so a rare clash does no harm.
fn fingerprints(points: &Points, targets: &Targets) -> impl Iterator<Item = u64> {
    let bytes: &[u8] = with_values!(points.values(), all => bytemuck::cast_slice(all));
    bytes.chunks(bytes.len() / points.rows()).enumerate().map(move |(row, values)| {
        let mut hasher = DefaultHasher::new();
        hasher.write(values);
        match targets {
            Targets::Classes(labels) => labels.name_of(row).hash(&mut hasher),
            Targets::Values(values) => values[row].to_bits().hash(&mut hasher),
        }
        hasher.finish()
    })
}
