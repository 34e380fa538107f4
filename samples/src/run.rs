//! One run of a lesson: everything that it may read, and a note of what it did read.

use crate::{
    Cache, Data, Files,
    settings::{Kind, SEED, Setting, Settings, Step},
};
use anyhow::{Context, Result};
use serde::Serialize;
use std::{
    any::TypeId,
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
};
use tables::Table;

/// Something that a result can depend on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Input {
    Setting(&'static str),
    Data,
    Draws,
}

/// Where a run that can be stepped stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Stepped {
    /// The step that the report shows.
    pub at: usize,
    /// The last step that there is.
    pub last: usize,
}

/// What a piece of work read, and the step that it stood at.
#[derive(Debug, Clone, Default)]
pub(crate) struct Trace {
    pub reads: BTreeMap<Input, Option<String>>,
    pub step: Option<Stepped>,
}

/// What a lesson is given: its settings, the user's data, and a cache.
pub struct Run<'a> {
    settings: &'a Settings,
    data: Option<&'a Data>,
    cache: &'a Cache,
    draws: bool,
    trace: Mutex<Trace>,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        settings: &'a Settings,
        data: Option<&'a Data>,
        cache: &'a Cache,
        draws: bool,
    ) -> Self {
        Self { settings, data, cache, draws, trace: Mutex::default() }
    }

    /// A setting's value.
    pub fn get<K: Kind>(&self, setting: &Setting<K>) -> K::Value {
        self.given(setting).unwrap_or_else(|| {
            let default = setting.default(|| self.table().is_some());
            setting.kind.parse(default).expect("a default is in range")
        })
    }

    /// A setting's value, unless it was left to its default.
    pub fn given<K: Kind>(&self, setting: &Setting<K>) -> Option<K::Value> {
        self.note(Input::Setting(setting.name));
        setting.kind.parse(self.settings.given(setting.name)?)
    }

    /// The seed of everything that is drawn at random.
    pub fn seed(&self) -> u64 {
        self.get(&SEED) as u64
    }

    /// The step to show, of a run whose steps go from 0 to `last`.
    pub fn step(&self, setting: &Setting<Step>, last: usize) -> usize {
        let at = self.get(setting).min(last);
        self.trace().step = Some(Stepped { at, last });
        at
    }

    /// The user's data, if any was passed in.
    pub fn data(&self) -> Option<&'a Data> {
        self.note(Input::Data);
        self.data
    }

    /// The user's table, for a lesson that [takes](crate::Takes) one.
    pub fn table(&self) -> Option<&'a Table> {
        self.data()?.as_table()
    }

    /// The files and models of a lesson that [takes](crate::Takes) them.
    pub fn files(&self) -> Result<&'a Files> {
        let files = self.data().and_then(Data::as_files);
        files.context("this lesson loads a pretrained model, so it runs only from the command line")
    }

    /// Whether anyone will see the figures. A census of seeds wants only the claims.
    pub fn draws(&self) -> bool {
        self.note(Input::Draws);
        self.draws
    }

    /// The result of `work`, which is computed again only when something that it read has changed.
    ///
    /// `work` must be a plain function. It then has no way to learn anything but through the `Run`
    /// that it is given, so a cached result cannot be stale.
    pub fn cached<T, F>(&self, work: F) -> Result<Arc<T>>
    where
        T: Send + Sync + 'static,
        F: Fn(&Run) -> Result<T> + 'static,
    {
        const { assert!(size_of::<F>() == 0, "cached work must not capture anything") };
        let id = TypeId::of::<F>();
        if let Some((value, trace)) = self.cache.find(id, &|input| self.value_of(input)) {
            self.inherit(trace);
            return Ok(value.downcast().expect("one function returns one type"));
        }
        let inner = Run::new(self.settings, self.data, self.cache, self.draws);
        let result = work(&inner).map(Arc::new);
        let trace = inner.trace().clone();
        if let Ok(value) = &result {
            self.cache.keep(id, value.clone(), trace.clone());
        }
        self.inherit(trace);
        result
    }

    pub(crate) fn trace(&self) -> MutexGuard<'_, Trace> {
        self.trace.lock().expect("nothing panics while it holds the trace")
    }

    fn value_of(&self, input: Input) -> Option<String> {
        match input {
            Input::Setting(name) => self.settings.given(name).map(str::to_owned),
            Input::Data => self.data.map(|data| data.id.to_string()),
            Input::Draws => Some(self.draws.to_string()),
        }
    }

    fn note(&self, input: Input) {
        self.trace().reads.entry(input).or_insert_with(|| self.value_of(input));
    }

    /// Work depends on everything that the work inside it read.
    fn inherit(&self, inner: Trace) {
        let mut trace = self.trace();
        trace.reads.extend(inner.reads);
        trace.step = inner.step.or(trace.step);
    }
}
