//! A user's table, as points in a plane.

use super::sample::Sample;
use crate::{Result, Run, Setting, settings::Column};

pub const X: Setting<Column> = Setting::column("x", "With --data, the column across");
pub const Y: Setting<Column> = Setting::column("y", "With --data, the column up");

pub fn classes(_run: &Run, table: &tables::Table) -> Result<Sample> {
    anyhow::bail!("tables cannot be read yet: {}", table.name())
}
