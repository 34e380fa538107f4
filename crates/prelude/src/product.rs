//! The number types that networks train in, and their matrix products.
//!
//! Each entry is summed term by term in one fixed order, so f64 training gives the same bits on
//! every processor and thread count. A library's product picks its order by processor, and long
//! training magnifies the difference. The speed comes from working on many entries at once.

use nalgebra::{DMatrix, RealField};
use search::{Level, Threads};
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
    let strips = product.as_mut_slice().chunks_mut(rows * COLUMNS).enumerate();
    Threads::for_work(rows * columns * inner / 64).map(strips, |(strip, product)| {
        // At the edge, a transposed tile starts early, and a plain one repeats its last column.
        let first = strip * COLUMNS;
        let start = if transposed { first.min(columns - COLUMNS) } else { first };
        for top in (0..rows).step_by(ROWS) {
            let terms = (&a[top..], padded, inner);
            let sums: [[T; ROWS]; COLUMNS] = if transposed {
                tile::<T, ROWS, FUSED>(
                    level,
                    terms,
                    #[inline(always)]
                    |step| *b[step * columns + start..].first_chunk().expect("the tile is inside"),
                )
            } else {
                let column = |at: usize| &b[(start + at).min(columns - 1) * inner..][..inner];
                let [a, b, c, d, e, f] = std::array::from_fn(column);
                tile::<T, ROWS, FUSED>(
                    level,
                    terms,
                    #[inline(always)]
                    |at| [a[at], b[at], c[at], d[at], e[at], f[at]],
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

/// One tile of a product. At each step, a piece of a column of `terms` meets a factor for each of
/// the tile's columns. The sums stay in vector registers throughout.
#[inline(always)]
fn tile<T: Number, const ROWS: usize, const FUSED: bool>(
    level: Level,
    (terms, stride, steps): (&[T], usize, usize),
    factors: impl Fn(usize) -> [T; COLUMNS],
) -> [[T; ROWS]; COLUMNS] {
    level.run(
        #[inline(always)]
        move || {
            // Named, because the compiler would leave an array of them in memory.
            let [mut a, mut b, mut c, mut d, mut e, mut f] = [[T::of(0.0); ROWS]; COLUMNS];
            for step in 0..steps {
                let terms = terms[step * stride..].first_chunk().expect("the terms are padded");
                let factors = factors(step);
                add::<T, ROWS, FUSED>(&mut a, terms, factors[0]);
                add::<T, ROWS, FUSED>(&mut b, terms, factors[1]);
                add::<T, ROWS, FUSED>(&mut c, terms, factors[2]);
                add::<T, ROWS, FUSED>(&mut d, terms, factors[3]);
                add::<T, ROWS, FUSED>(&mut e, terms, factors[4]);
                add::<T, ROWS, FUSED>(&mut f, terms, factors[5]);
            }
            [a, b, c, d, e, f]
        },
    )
}

#[inline(always)]
fn add<T: Number, const ROWS: usize, const FUSED: bool>(
    sums: &mut [T; ROWS],
    terms: &[T; ROWS],
    factor: T,
) {
    for at in 0..ROWS {
        let (sum, term) = (sums[at], terms[at]);
        sums[at] = if FUSED { term.mul_add(factor, sum) } else { term * factor + sum };
    }
}
