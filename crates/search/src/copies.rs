//! Finding equal rows, so that a heap of them can be searched as one point.

use crate::Points;
use std::collections::HashMap;

/// The rows of some [`Points`], in groups of equals. Groups are numbered by their first rows.
#[derive(Debug, Clone)]
pub struct Copies {
    group_of: Vec<usize>,
    first_rows: Vec<usize>,
}

impl Copies {
    /// Groups the rows that are equal in every column.
    pub fn find(points: &Points) -> Self {
        let mut groups = HashMap::new();
        let mut first_rows = Vec::new();
        let group_of = points.iter().enumerate().map(|(row, values)| {
            // Adding zero turns -0 into 0, which is the same place.
            let bits: Vec<u64> = values.iter().map(|value| (value + 0.0).to_bits()).collect();
            *groups.entry(bits).or_insert_with(|| {
                first_rows.push(row);
                first_rows.len() - 1
            })
        });
        Self { group_of: group_of.collect(), first_rows }
    }

    /// The group of each row.
    pub fn group_of(&self) -> &[usize] {
        &self.group_of
    }

    /// The first row of each group, in rising order.
    pub fn first_rows(&self) -> &[usize] {
        &self.first_rows
    }
}
