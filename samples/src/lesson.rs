//! What a lesson is.

use crate::{
    Cache, Data, Run, Settings, Stepped, Takes,
    course::{after, command_for},
    run::{Input, Trace},
    settings::{Control, Declared, SEED},
};
use anyhow::{Result, ensure};
use report::Report;
use serde::Serialize;
use std::fmt;

/// One lesson of the course.
pub struct Lesson {
    /// Its name on the command line and in the lab's URLs.
    pub name: &'static str,
    /// Whom it is for.
    pub level: Level,
    /// What it teaches, in one line.
    pub summary: &'static str,
    /// The data of their own that a user may bring.
    pub takes: Takes,
    /// Its settings, apart from the seed.
    pub settings: &'static [&'static dyn Declared],
    /// The experiment. A claim's wording may follow the settings, but never the seed.
    pub run: fn(&Run) -> Result<Report>,
    /// What no run of it shows.
    pub not_shown: &'static [&'static str],
    /// Its docs page and source, from [`text!`](crate::text).
    pub text: LessonText,
}

/// Whom a lesson is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// L1: needs nothing but arithmetic.
    Novice,
    /// L2: for someone about to trust a model.
    Practitioner,
    /// L3: how it works at scale.
    Advanced,
}

impl fmt::Display for Level {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Novice => "L1 novice",
            Self::Practitioner => "L2 practitioner",
            Self::Advanced => "L3 advanced",
        })
    }
}

/// A lesson's page and source, built into the program so that they are there once it is installed.
#[derive(Debug, Clone, Copy)]
pub struct LessonText {
    /// The name of the page and of the main file, without an ending.
    pub stem: &'static str,
    /// `docs/lessons/STEM.md`
    pub page: &'static str,
    /// The path and text of `samples/src/lessons/STEM.rs`, then of each file in the folder `STEM`.
    pub sources: &'static [(&'static str, &'static str)],
}

/// The [`LessonText`] of the lesson whose files have this stem, and these modules in its folder.
#[macro_export]
macro_rules! text {
    ($stem:literal $(, $module:literal)*) => {
        $crate::LessonText {
            stem: $stem,
            page: include_str!(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/../docs/lessons/",
                $stem,
                ".md"
            )),
            sources: &[$crate::text!(@ $stem) $(, $crate::text!(@ $stem, "/", $module))*],
        }
    };
    (@ $($part:literal),*) => {(
        concat!("samples/src/lessons/", $($part),*, ".rs"),
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/lessons/", $($part),*, ".rs")),
    )};
}

/// What a run gives.
#[derive(Debug, Clone)]
pub struct Outcome {
    /// The result.
    pub report: Report,
    /// Where it stands, if it can be stepped.
    pub step: Option<Stepped>,
    /// The settings that it read. The others make no difference, as things stand.
    pub used: Vec<&'static str>,
}

impl Lesson {
    /// Every setting as plain data, with the seed last.
    pub fn controls(&self) -> Vec<Control> {
        self.declared().map(Declared::control).collect()
    }

    /// Runs the lesson, reusing from `cache` whatever these settings leave unchanged.
    pub fn run(&self, settings: &Settings, data: Option<&Data>, cache: &Cache) -> Result<Outcome> {
        ensure!(
            data.is_none() || self.takes != Takes::Nothing,
            "{} makes its own data, and takes no file",
            self.name
        );
        let run = Run::new(settings, data, cache, true);
        let mut report = (self.run)(&run)?;
        let Trace { reads, step } = run.trace().clone();
        let names = self.declared().map(|setting| setting.control().name);
        let used = names.filter(|&name| reads.contains_key(&Input::Setting(name))).collect();

        report.title = format!("{} (seed {})", report.title, settings.seed());
        report.field("lesson", self.name).field("seed", settings.seed());
        report.does_not_show.extend(self.not_shown.iter().map(|&line| line.to_owned()));
        report.next = after(self.name).map(command_for);
        Ok(Outcome { report, step, used })
    }

    pub(crate) fn setting(&self, name: &str) -> Option<&'static dyn Declared> {
        self.declared().find(|setting| setting.control().name == name)
    }

    fn declared(&self) -> impl Iterator<Item = &'static dyn Declared> {
        self.settings.iter().copied().chain([&SEED as &dyn Declared])
    }
}
