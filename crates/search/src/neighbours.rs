//! What a search returns, and what counts as a tie.

use serde::Serialize;

/// Two distances, or two vote totals, this close in proportion are tied. Rounding alone, such as
/// from adding the columns in another order, stays far inside it.
pub const TIE: f64 = 1e-9;

/// Whether two amounts are equal to within [`TIE`].
pub fn tied(a: f64, b: f64) -> bool {
    (a - b).abs() <= TIE * a.abs().max(b.abs())
}

/// A row, and its distance from a query.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Neighbour {
    /// The row's number, from 0.
    pub row: usize,
    /// The plain f64 distance.
    pub distance: f64,
}

impl Neighbour {
    /// Sorts by distance, then by row. Distances are never negative, so their bits are in order.
    pub(crate) fn rank(&self) -> u128 {
        u128::from(self.distance.to_bits()) << 64 | self.row as u128
    }
}

/// What to do with rows that are as far away as the k-th.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// Return exactly k rows, by distance and then by row number.
    K,
    /// Also return every row that is [`tied`] with the k-th.
    Ties,
}

/// A list of neighbours, nearest first, for each query of a run.
#[derive(Debug, Clone, Default)]
pub struct Neighbours {
    /// The lists stay where the threads wrote them, which is in no set order.
    pub(crate) blocks: Vec<Vec<Neighbour>>,
    pub(crate) slots: Vec<Slot>,
}

/// Where one query's list is.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Slot {
    pub block: u32,
    pub start: u32,
    pub len: u32,
}

impl Neighbours {
    /// The number of queries answered.
    pub fn queries(&self) -> usize {
        self.slots.len()
    }

    /// The neighbours of one query of this run, counted from the run's first.
    #[inline]
    pub fn of(&self, query: usize) -> &[Neighbour] {
        let Slot { block, start, len } = self.slots[query];
        &self.blocks[block as usize][start as usize..][..len as usize]
    }

    /// Each query's list in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Neighbour]> {
        (0..self.queries()).map(|query| self.of(query))
    }

    /// Copies some lists.
    pub(crate) fn from_lists<'a>(lists: impl Iterator<Item = &'a [Neighbour]>) -> Self {
        let mut block = Vec::new();
        let slots = lists.map(|list| Slot::after(&mut block, 0, list)).collect();
        Self { blocks: vec![block], slots }
    }

    /// Puts the queries of a later run after these.
    pub(crate) fn append(mut self, later: Self) -> Self {
        let before = self.blocks.len() as u32;
        self.slots.extend(later.slots.iter().map(|&it| Slot { block: before + it.block, ..it }));
        self.blocks.extend(later.blocks);
        self
    }
}

impl PartialEq for Neighbours {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Slot {
    /// Adds a list to the block that has this `number`, and says where it went.
    #[inline]
    pub fn after(block: &mut Vec<Neighbour>, number: usize, list: &[Neighbour]) -> Self {
        let slot = Self { block: number as u32, start: block.len() as u32, len: list.len() as u32 };
        block.extend_from_slice(list);
        slot
    }
}
