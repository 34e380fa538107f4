//! Recent results, so that a slider recomputes only what depends on it.

use crate::run::{Input, Trace};
use std::{
    any::{Any, TypeId},
    collections::VecDeque,
    sync::{Arc, Mutex, MutexGuard},
};

type Value = Arc<dyn Any + Send + Sync>;

struct Entry {
    work: TypeId,
    value: Value,
    trace: Trace,
}

/// The results of [`Run::cached`](crate::Run::cached) that were used most recently.
#[derive(Default)]
pub struct Cache {
    /// The most recently used comes first.
    entries: Mutex<VecDeque<Entry>>,
}

impl Cache {
    /// The most results that a cache holds.
    pub const CAPACITY: usize = 48;

    /// A result of `work` whose inputs all had the values that they have `now`.
    pub(crate) fn find(
        &self,
        work: TypeId,
        now: &dyn Fn(Input) -> Option<String>,
    ) -> Option<(Value, Trace)> {
        let fresh = |entry: &Entry| entry.trace.reads.iter().all(|(&read, was)| now(read) == *was);
        let mut entries = self.entries();
        let at = entries.iter().position(|entry| entry.work == work && fresh(entry))?;
        let entry = entries.remove(at)?;
        let found = (entry.value.clone(), entry.trace.clone());
        entries.push_front(entry);
        Some(found)
    }

    pub(crate) fn keep(&self, work: TypeId, value: Value, trace: Trace) {
        let mut entries = self.entries();
        entries.push_front(Entry { work, value, trace });
        entries.truncate(Self::CAPACITY);
    }

    fn entries(&self) -> MutexGuard<'_, VecDeque<Entry>> {
        self.entries.lock().expect("nothing panics while it holds the cache")
    }
}
