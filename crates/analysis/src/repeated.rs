//! Rows that repeat each other. One left behind in training would answer for the one held out.

use crate::error::{Result, refuse};

use crate::{Job, Settings};
use prelude::{Points, Repeats, Targets, Values, search::Copies};
use report::Report;
use report::number::count;
use std::collections::HashSet;

use tables::{Choices, Dataset, Need};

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
        report.notes(self.rule_sentence());
    }
}

/// How many of the test rows match a training row in every feature and the target.
pub(crate) fn copies_among(
    (training, known): (&Points, &Targets),
    (test, truths): (&Points, &Targets),
) -> Result<usize> {
    let both: Values = match (training.values(), test.values()) {
        (Values::U8(a), Values::U8(b)) => [&a[..], b].concat().into(),
        (Values::F32(a), Values::F32(b)) => [&a[..], b].concat().into(),
        _ => {
            let mut both = Vec::with_capacity((training.rows() + test.rows()) * test.width());
            training.iter().chain(test.iter()).for_each(|row| both.extend_from_slice(&row));
            both.into()
        }
    };
    let copies = Copies::find(&Points::new(both, test.width())?);
    let (in_training, in_test) = copies.group_of().split_at(training.rows());
    let seen: HashSet<_> = with_targets(in_training, known).collect();
    Ok(with_targets(in_test, truths).filter(|row| seen.contains(row)).count())
}

/// Each row's group and its target. A class goes by name, since two files number theirs apart.
fn with_targets<'a>(
    groups: &'a [usize],
    targets: &'a Targets,
) -> impl Iterator<Item = (usize, &'a str, u64)> {
    groups.iter().enumerate().map(move |(row, &group)| match targets {
        Targets::Classes(labels) => (group, labels.name_of(row), 0),
        Targets::Values(values) => (group, "", (values[row] + 0.0).to_bits()),
    })
}
