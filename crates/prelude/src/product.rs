//! The number types that networks train in, and their matrix products.
//!
//! Each entry is summed term by term in one fixed order, so f64 training gives the same bits on
//! every processor and thread count. A library's product picks its order by processor, and long
//! training magnifies the difference. The speed comes from working on many entries at once.

use crate::threads;
use nalgebra::{DMatrix, RealField};
use search::Level;
use std::borrow::Cow;

/// The columns in a tile. Six fill the vector registers and leave a few for the terms.
const COLUMNS: usize = 6;

/// `f64` or `f32`.
pub trait Number: RealField + Copy + Into<f64> {
    /// A value, rounded to this type.
    fn of(value: impl Into<f64>) -> Self;
}

impl Number for f64 {
    #[inline(always)]
    fn of(value: impl Into<f64>) -> Self {
        value.into()
    }
}

impl Number for f32 {
    #[inline(always)]
    fn of(value: impl Into<f64>) -> Self {
        value.into() as f32
    }
}

/// `a * b`.
pub(crate) fn times<T: Number>(a: &DMatrix<T>, b: &DMatrix<T>) -> DMatrix<T> {
    multiply(a, b, false)
}

/// `a * b.transpose()`.
pub(crate) fn times_transposed<T: Number>(a: &DMatrix<T>, b: &DMatrix<T>) -> DMatrix<T> {
    if b.nrows() < COLUMNS { times(a, &b.transpose()) } else { multiply(a, b, true) }
}

/// Picks the height of a tile: as many rows as the registers hold, unless `a` has few.
fn multiply<T: Number>(a: &DMatrix<T>, b: &DMatrix<T>, transposed: bool) -> DMatrix<T> {
    let tall = Level::best().is_avx512() && a.nrows() * size_of::<T>() > 128;
    // Fusing a multiply with its add is faster, but rounds differently. Only f32 does it.
    let fused = Level::best().has_fused_multiply_add();
    match (size_of::<T>(), tall) {
        (4, true) => in_tiles::<T, 64, true>(a, b, transposed),
        (4, false) if fused => in_tiles::<T, 16, true>(a, b, transposed),
        (_, true) => in_tiles::<T, 32, false>(a, b, transposed),
        _ => in_tiles::<T, 8, false>(a, b, transposed),
    }
}

fn in_tiles<T: Number, const ROWS: usize, const FUSED: bool>(
    a: &DMatrix<T>,
    b: &DMatrix<T>,
    transposed: bool,
) -> DMatrix<T> {
    let (rows, inner) = a.shape();
    let columns = if transposed { b.nrows() } else { b.ncols() };
    // Tiles are whole, so `a` is padded with zeros.
    let padded = rows.next_multiple_of(ROWS);
    let mut a = Cow::Borrowed(a);
    if padded > rows {
        a.to_mut().resize_vertically_mut(padded, T::of(0.0));
    }
    let (a, b, level) = (a.as_slice(), b.as_slice(), Level::best());

    let mut product = DMatrix::zeros(rows, columns);
    let work = rows * columns * inner / 16;
    threads::each_run(product.as_mut_slice(), rows * COLUMNS, work, |strip, product| {
        // At the edge, a transposed tile starts early, and a plain one repeats its last column.
        let first = strip * COLUMNS;
        let start = if transposed { first.min(columns - COLUMNS) } else { first };
        for top in (0..rows).step_by(ROWS) {
            let terms = a.chunks_exact(padded).map(|column| &column[top..][..ROWS]);
            let sums: [[T; ROWS]; COLUMNS] = if transposed {
                let factors = b.chunks_exact(columns).map(|row| &row[start..][..COLUMNS]);
                let factors = factors.map(|row| std::array::from_fn(|at| row[at]));
                level.run(
                    #[inline(always)]
                    || tile::<T, ROWS, FUSED>(terms, factors),
                )
            } else {
                let column = |at: usize| &b[(start + at).min(columns - 1) * inner..][..inner];
                let columns: [&[T]; COLUMNS] = std::array::from_fn(column);
                let factors =
                    (0..inner).map(move |step| std::array::from_fn(|at| columns[at][step]));
                level.run(
                    #[inline(always)]
                    || tile::<T, ROWS, FUSED>(terms, factors),
                )
            };
            let height = ROWS.min(rows - top);
            for (column, sums) in product.chunks_mut(rows).zip(&sums[first - start..]) {
                column[top..][..height].copy_from_slice(&sums[..height]);
            }
        }
    });
    product
}

/// One tile of a product. Its sums stay in registers, and the compiler does a column at a time.
#[inline(always)]
fn tile<'a, T: Number, const ROWS: usize, const FUSED: bool>(
    terms: impl Iterator<Item = &'a [T]>,
    factors: impl Iterator<Item = [T; COLUMNS]>,
) -> [[T; ROWS]; COLUMNS] {
    let add = |sums: &mut [T; ROWS], terms: &[T], factor: T| {
        for (sum, &term) in sums.iter_mut().zip(terms) {
            *sum = if FUSED { term.mul_add(factor, *sum) } else { term * factor + *sum };
        }
    };
    // Named, because the compiler would leave an array of them in memory.
    let [mut a, mut b, mut c, mut d, mut e, mut f] = [[T::of(0.0); ROWS]; COLUMNS];
    for (terms, factors) in terms.zip(factors) {
        add(&mut a, terms, factors[0]);
        add(&mut b, terms, factors[1]);
        add(&mut c, terms, factors[2]);
        add(&mut d, terms, factors[3]);
        add(&mut e, terms, factors[4]);
        add(&mut f, terms, factors[5]);
    }
    [a, b, c, d, e, f]
}
