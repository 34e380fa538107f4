//! Powers and products of the columns, so that a linear model can bend.

use crate::error::{check_count, check_parts, check_size};
use crate::{Points, Result, Scaler, Scaling};
use serde::{Deserialize, Serialize};

const MOST_DEGREE: usize = 50;
const MOST_TERMS: usize = 20_000;
const MOST_VALUES: usize = 250_000_000;

/// Settings for polynomial features.
///
/// Columns are standardised before they are multiplied, since the powers of a year such as 2007
/// are nearly the same column. The terms are standardised again, so that a penalty treats them
/// alike. Degree 1 changes nothing.
///
/// ```
/// use prelude::{Points, Polynomial, Regressor, Ridge};
///
/// let years = Points::new(vec![2000.0, 2001.0, 2002.0], 1)?;
/// let terms = Polynomial { degree: 2 }.fit(&years)?;
/// let parabola = Ridge::LEAST_SQUARES.fit(&terms.apply(&years)?, &[0.0, 1.0, 4.0])?;
/// let next = parabola.regress(&terms.apply(&Points::new(vec![2003.0], 1)?)?)?;
/// assert!((next[0] - 9.0).abs() < 1e-9);
/// # Ok::<(), prelude::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Polynomial {
    /// The most columns that one term multiplies together.
    pub degree: usize,
}

impl Default for Polynomial {
    fn default() -> Self {
        Self { degree: 1 }
    }
}

impl Polynomial {
    /// Learns the scales of the columns and of the terms.
    pub fn fit(&self, points: &Points) -> Result<PolynomialTerms> {
        let scaling = if self.degree == 1 { Scaling::None } else { Scaling::Standard };
        let columns = scaling.fit(points);
        let terms = scaling.fit(&expand(&columns.apply(points)?, self.degree)?);
        Ok(PolynomialTerms { degree: self.degree, columns, terms })
    }
}

/// Fitted polynomial features. For columns a and b the terms are a, b, aa, ab, bb, aaa and so on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PolynomialTerms {
    degree: usize,
    columns: Scaler,
    terms: Scaler,
}

impl PolynomialTerms {
    /// The terms of each row.
    pub fn apply(&self, points: &Points) -> Result<Points> {
        let terms = expand(&self.columns.apply(points)?, self.degree)?;
        check_parts(
            terms.width() == self.terms.columns.len(),
            "the terms do not match the degree",
        )?;
        self.terms.apply(&terms)
    }

    /// The degree.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// The columns that each term multiplies together.
    pub fn factors(&self) -> Result<Vec<Vec<usize>>> {
        let mut factors: Vec<Vec<usize>> = Vec::new();
        for (earlier, column) in terms(self.columns.columns.len(), self.degree)? {
            let earlier = earlier.map_or(&[][..], |earlier| &factors[earlier]);
            factors.push([earlier, &[column]].concat());
        }
        Ok(factors)
    }
}

/// Each term, as an earlier term (or none) times one column.
fn terms(width: usize, degree: usize) -> Result<Vec<(Option<usize>, usize)>> {
    check_count("the degree", degree)?;
    check_size("the degree", degree as f64, MOST_DEGREE)?;
    let count =
        (1..=degree).fold(1.0, |ways, step| ways * (width + step) as f64 / step as f64) - 1.0;
    check_size("the number of polynomial terms", count.round(), MOST_TERMS.max(width))?;

    let mut terms: Vec<_> = (0..width).map(|column| (None, column)).collect();
    let mut last_degree = 0..width;
    for _ in 1..degree {
        for earlier in last_degree.clone() {
            // Columns only ever rise within a term, so that ab is not made again as ba.
            terms.extend((terms[earlier].1..width).map(|column| (Some(earlier), column)));
        }
        last_degree = last_degree.end..terms.len();
    }
    Ok(terms)
}

fn expand(points: &Points, degree: usize) -> Result<Points> {
    if degree == 1 {
        return Ok(points.clone());
    }
    let terms = terms(points.width(), degree)?;
    let size = points.rows() as f64 * terms.len() as f64;
    check_size("the number of rows times polynomial terms", size, MOST_VALUES)?;
    let mut values = vec![0.0; points.rows() * terms.len()];
    for (values, row) in values.chunks_mut(terms.len()).zip(points.iter()) {
        for (at, &(earlier, column)) in terms.iter().enumerate() {
            values[at] = earlier.map_or(1.0, |earlier| values[earlier]) * row[column];
        }
    }
    Ok(Points::new(values, terms.len())?)
}
