//! The user's own tables. They stay in memory, and a URL names one only by its id.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, MutexGuard};

use axum::http::StatusCode;
use samples::{Data, Reading};
use tables::{Limits, Options, Table};

use crate::refusal::Refusal;

/// The largest file that may be dropped on the page.
pub const MOST_BYTES: usize = 32_000_000;
const MOST_UNPACKED_BYTES: u64 = 256 << 20;
const MOST_CELLS: usize = 20_000_000;
const MOST_TABLES: usize = 8;

/// The tables that were used most recently.
#[derive(Default)]
pub struct Uploads {
    /// Secret, so that another user of this machine cannot work out an id.
    key: RandomState,
    tables: Mutex<VecDeque<(String, Arc<Data>)>>,
}

impl Uploads {
    /// Reads a file as `nearest` would, and gives its id.
    pub fn add(&self, name: &str, bytes: Vec<u8>, reading: Reading) -> Result<String, Refusal> {
        let id = format!("{:016x}", self.key.hash_one((name, &bytes, &reading)));
        if self.get(&id).is_err() {
            let limits =
                Limits { bytes: MOST_UNPACKED_BYTES, cells: MOST_CELLS, ..Limits::default() };
            let table = Table::from_bytes(name, bytes, &Options { limits, ..reading.options() })
                .map_err(Refusal::bad)?;
            let mut tables = self.tables();
            tables.push_front((id.clone(), Arc::new(Data::table(table, reading))));
            tables.truncate(MOST_TABLES);
        }
        Ok(id)
    }

    pub fn get(&self, id: &str) -> Result<Arc<Data>, Refusal> {
        let mut tables = self.tables();
        let found =
            tables.iter().position(|(known, _)| known == id).and_then(|at| tables.remove(at));
        let (id, data) = found.ok_or_else(|| {
            Refusal::new(
                StatusCode::GONE,
                "this link uses a file that the lab does not hold: drop the file on the page again",
            )
        })?;
        tables.push_front((id, data.clone()));
        Ok(data)
    }

    fn tables(&self) -> MutexGuard<'_, VecDeque<(String, Arc<Data>)>> {
        self.tables.lock().expect("nothing panics while it holds the tables")
    }
}

pub fn too_large() -> Refusal {
    let message = format!(
        "the lab takes files of up to {} MB: use the `nearest` command for a larger one",
        MOST_BYTES / 1_000_000
    );
    Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
}
