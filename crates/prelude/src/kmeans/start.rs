//! Where k-means' centres start. It only ever goes downhill, so the start decides the end.

use crate::error::{check_count, check_width, require};
use crate::{Error, Points, Random, Result};
use search::Assigner;
use std::collections::HashSet;

/// How the first centres are chosen.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Start {
    /// k-means++: rows drawn one by one, each more likely the farther it is from those so far.
    #[default]
    PlusPlus,
    /// Distinct rows drawn at random.
    Random,
    /// These centres.
    Given(Points),
}

impl Start {
    pub(super) fn centres(&self, points: &Points, k: usize, random: &mut Random) -> Result<Points> {
        check_count("k", k)?;
        let distinct = first_distinct(points, 0..points.rows(), k).len();
        if distinct < k {
            return Err(Error::TooFewDistinct { k, distinct });
        }
        match self {
            Self::PlusPlus => Ok(points.select(&plus_plus(points, k, random))),
            Self::Random => {
                let mut rows: Vec<usize> = (0..points.rows()).collect();
                random.shuffle(&mut rows);
                Ok(points.select(&first_distinct(points, rows.into_iter(), k)))
            }
            Self::Given(centres) => {
                check_width(centres, points.width())?;
                let given = format!("{}, the number of centres given", centres.rows());
                require(centres.rows() == k, "k", k, given)?;
                Ok(centres.clone())
            }
        }
    }
}

/// The first `most` of these rows that are not copies of an earlier one.
pub(crate) fn first_distinct(
    points: &Points,
    rows: impl Iterator<Item = usize>,
    most: usize,
) -> Vec<usize> {
    let mut seen = HashSet::<Vec<u64>>::new();
    let bits = |row: usize| points.row(row).iter().map(|value| (value + 0.0).to_bits()).collect();
    rows.filter(|&row| seen.insert(bits(row))).take(most).collect()
}

/// Arthur and Vassilvitskii's rule: a row's chance is its squared distance to the nearest centre.
fn plus_plus(points: &Points, k: usize, random: &mut Random) -> Vec<usize> {
    let mut chosen = vec![random.below(points.rows())];
    let (rows, mut distances) = (Assigner::new(points.clone()), vec![f64::INFINITY; points.rows()]);
    while chosen.len() < k {
        rows.shorten(&mut distances, &points.row(chosen[chosen.len() - 1]));
        let mut chances = distances.iter().map(|distance| distance * distance);
        let mut ticket = random.uniform() * chances.clone().sum::<f64>();
        let drawn = chances.position(|chance| {
            ticket -= chance;
            ticket < 0.0
        });
        // Rounding can use the ticket up, and tiny distances can square to nothing.
        let any_other = || chosen.iter().copied().chain(0..points.rows());
        chosen.push(drawn.unwrap_or_else(|| first_distinct(points, any_other(), k)[chosen.len()]));
    }
    chosen
}
