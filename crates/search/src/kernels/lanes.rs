//! Vectors of eight f64 or sixteen f32, for code that is written once and compiled for each level.
//!
//! Every operation but `mul_add` gives the same bits at every level.
//!
//! SAFETY, for the whole file: a token such as `Avx2` is made only from a [`Level`] that detected
//! its instructions, and a vector only from a token or another vector, so each intrinsic runs on a
//! processor that has it. Each `transmute` is between arrays of plain numbers of one size.

use super::level::{Level, Set};
use std::ops::{Add, Mul, Sub};

/// `N` numbers that are worked on together.
pub(crate) trait Vector<T, const N: usize>:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn array(self) -> [T; N];
    /// The lesser in each lane; `other` where either is NaN.
    fn min(self, other: Self) -> Self;
    /// The greater in each lane; `other` where either is NaN.
    fn max(self, other: Self) -> Self;
    fn abs(self) -> Self;
    /// `self * factor + term`, rounded once or twice.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// A bit for each lane that is at most `limit`. NaN is not.
    fn at_most(self, limit: Self) -> u32;
}

/// Proof that the processor has a level's instructions, and the maker of its vectors.
pub(crate) trait Lanes: Copy {
    type Doubles: Vector<f64, 8>;
    type Singles: Vector<f32, 16>;
    /// How many vectors of running totals fit in the registers, with room to spare.
    const TOTALS: usize;

    fn doubles(self, values: [f64; 8]) -> Self::Doubles;
    fn singles(self, values: [f32; 16]) -> Self::Singles;
    /// Runs an `#[inline(always)]` closure with this level's instructions.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    #[inline(always)]
    fn widen(self, values: &[f32; 8]) -> Self::Doubles {
        self.doubles(values.map(f64::from))
    }

    /// Writes the lanes whose bits are set to the front of `out`, and anything after them.
    #[inline(always)]
    fn pick(self, values: Self::Doubles, bits: u32, out: &mut [f64; 8]) {
        let mut at = 0;
        for (lane, value) in values.array().into_iter().enumerate() {
            out[at % 8] = value;
            at += (bits >> lane & 1) as usize;
        }
    }

    /// In each lane, `yes` if `a` is less than `b`, and otherwise `no`.
    #[inline(always)]
    fn if_less(
        self,
        a: Self::Singles,
        b: Self::Singles,
        yes: Self::Singles,
        no: Self::Singles,
    ) -> Self::Singles {
        let (a, b, yes, mut chosen) = (a.array(), b.array(), yes.array(), no.array());
        for lane in 0..16 {
            chosen[lane] = if a[lane] < b[lane] { yes[lane] } else { chosen[lane] };
        }
        self.singles(chosen)
    }

    /// The sum of the lanes.
    #[inline(always)]
    fn total(self, values: Self::Singles) -> f32 {
        let values = values.array();
        let eight: [f32; 8] = std::array::from_fn(|lane| values[lane] + values[lane + 8]);
        let [a, b, c, d] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
        (a + c) + (b + d)
    }

    /// The least lane. None may be NaN.
    #[inline(always)]
    fn least(self, values: Self::Doubles) -> f64 {
        let [a, b, c, d, e, f, g, h] = values.array();
        let min = |a: f64, b: f64| if a < b { a } else { b };
        min(min(min(a, e), min(c, g)), min(min(b, f), min(d, h)))
    }
}

/// The places of the set bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// The token of a [`Level`].
pub(crate) enum Token {
    Baseline(Baseline),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl Level {
    #[inline(always)]
    pub(crate) fn token(self) -> Token {
        match self.0 {
            Set::Baseline => Token::Baseline(Baseline),
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => Token::Avx2(x86::Avx2(())),
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => Token::Avx512(x86::Avx512(())),
        }
    }
}

/// Compiles `body` for each level, and runs it with `lanes` as the token of this one.
macro_rules! with_lanes {
    ($level:expr, $lanes:ident => $body:expr) => {{
        use $crate::kernels::lanes::{Lanes, Token};
        match $level.token() {
            Token::Baseline($lanes) => Lanes::run(
                $lanes,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            Token::Avx2($lanes) => Lanes::run(
                $lanes,
                #[inline(always)]
                || $body,
            ),
            #[cfg(target_arch = "x86_64")]
            Token::Avx512($lanes) => Lanes::run(
                $lanes,
                #[inline(always)]
                || $body,
            ),
        }
    }};
}
pub(crate) use with_lanes;

/// Defines a method that joins two vectors register by register.
macro_rules! each {
    ($method:ident, [$($i:literal)*], $a:ident, $b:ident, $operation:expr) => {
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            Self([$({
                let ($a, $b) = (self.0[$i], other.0[$i]);
                unsafe { $operation }
            }),*])
        }
    };
}

/// Defines a vector of `$n` numbers held in the registers numbered `$i`, from what each operation
/// does to registers `$a`, `$b` and `$c`.
macro_rules! vector {
    ($name:ident, [$t:ty; $n:literal], [$register:ty; $count:literal], [$($i:literal)*],
     |$a:ident, $b:ident, $c:ident| $add:expr, $sub:expr, $mul:expr, $min:expr, $max:expr,
     $abs:expr, $mul_add:expr, $at_most:expr) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name([$register; $count]);

        #[allow(unused_unsafe, clippy::useless_transmute, reason = "only some levels need them")]
        const _: () = {
            impl Add for $name {
                type Output = Self;
                each!(add, [$($i)*], $a, $b, $add);
            }
            impl Sub for $name {
                type Output = Self;
                each!(sub, [$($i)*], $a, $b, $sub);
            }
            impl Mul for $name {
                type Output = Self;
                each!(mul, [$($i)*], $a, $b, $mul);
            }

            impl $name {
                #[inline(always)]
                fn new(values: [$t; $n]) -> Self {
                    Self(unsafe { std::mem::transmute::<[$t; $n], [$register; $count]>(values) })
                }
            }

            impl Vector<$t, $n> for $name {
                each!(min, [$($i)*], $a, $b, $min);
                each!(max, [$($i)*], $a, $b, $max);
                #[inline(always)]
                fn array(self) -> [$t; $n] {
                    unsafe { std::mem::transmute::<[$register; $count], [$t; $n]>(self.0) }
                }
                #[inline(always)]
                fn abs(self) -> Self {
                    Self([$({ let $a = self.0[$i]; unsafe { $abs } }),*])
                }
                #[inline(always)]
                fn mul_add(self, factor: Self, term: Self) -> Self {
                    Self([$({
                        let ($a, $b, $c) = (self.0[$i], factor.0[$i], term.0[$i]);
                        unsafe { $mul_add }
                    }),*])
                }
                #[inline(always)]
                fn at_most(self, limit: Self) -> u32 {
                    let mut bits = 0;
                    $(
                        let ($a, $b) = (self.0[$i], limit.0[$i]);
                        bits |= (unsafe { $at_most } as u32) << ($i * ($n / $count));
                    )*
                    bits
                }
            }
        };
    };
}

/// Plain arrays, which the compiler puts in the vectors that every processor of a family has.
#[derive(Clone, Copy)]
pub(crate) struct Baseline;

vector!(PlainDoubles, [f64; 8], [f64; 8], [0 1 2 3 4 5 6 7], |a, b, c|
    a + b, a - b, a * b, if a < b { a } else { b }, if a > b { a } else { b },
    a.abs(), a * b + c, a <= b);
vector!(PlainSingles, [f32; 16], [f32; 16], [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15], |a, b, c|
    a + b, a - b, a * b, if a < b { a } else { b }, if a > b { a } else { b },
    a.abs(), a * b + c, a <= b);

impl Lanes for Baseline {
    type Doubles = PlainDoubles;
    type Singles = PlainSingles;
    const TOTALS: usize = 4;

    #[inline(always)]
    fn doubles(self, values: [f64; 8]) -> PlainDoubles {
        PlainDoubles::new(values)
    }
    #[inline(always)]
    fn singles(self, values: [f32; 16]) -> PlainSingles {
        PlainSingles::new(values)
    }
    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::super::level::{with_avx2, with_avx512};
    use super::{Add, Lanes, Mul, Sub, Vector};
    use std::{arch::x86_64::*, mem::transmute};

    #[derive(Clone, Copy)]
    pub(crate) struct Avx2(pub(super) ());

    #[derive(Clone, Copy)]
    pub(crate) struct Avx512(pub(super) ());

    vector!(Doubles256, [f64; 8], [__m256d; 2], [0 1], |a, b, c|
        _mm256_add_pd(a, b), _mm256_sub_pd(a, b), _mm256_mul_pd(a, b), _mm256_min_pd(a, b),
        _mm256_max_pd(a, b), _mm256_andnot_pd(_mm256_set1_pd(-0.0), a), _mm256_fmadd_pd(a, b, c),
        _mm256_movemask_pd(_mm256_cmp_pd::<_CMP_LE_OQ>(a, b)));
    vector!(Singles256, [f32; 16], [__m256; 2], [0 1], |a, b, c|
        _mm256_add_ps(a, b), _mm256_sub_ps(a, b), _mm256_mul_ps(a, b), _mm256_min_ps(a, b),
        _mm256_max_ps(a, b), _mm256_andnot_ps(_mm256_set1_ps(-0.0), a), _mm256_fmadd_ps(a, b, c),
        _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LE_OQ>(a, b)));
    vector!(
        Doubles512,
        [f64; 8],
        [__m512d; 1],
        [0],
        |a, b, c| _mm512_add_pd(a, b),
        _mm512_sub_pd(a, b),
        _mm512_mul_pd(a, b),
        _mm512_min_pd(a, b),
        _mm512_max_pd(a, b),
        _mm512_abs_pd(a),
        _mm512_fmadd_pd(a, b, c),
        _mm512_cmp_pd_mask::<_CMP_LE_OQ>(a, b)
    );
    vector!(
        Singles512,
        [f32; 16],
        [__m512; 1],
        [0],
        |a, b, c| _mm512_add_ps(a, b),
        _mm512_sub_ps(a, b),
        _mm512_mul_ps(a, b),
        _mm512_min_ps(a, b),
        _mm512_max_ps(a, b),
        _mm512_abs_ps(a),
        _mm512_fmadd_ps(a, b, c),
        _mm512_cmp_ps_mask::<_CMP_LE_OQ>(a, b)
    );

    /// For each choice among four f64, the halves that bring the chosen to the front.
    static FRONT: [[u32; 8]; 16] = {
        let mut table = [[0; 8]; 16];
        let mut step = 0;
        while step < 64 {
            let (bits, lane) = (step / 4, step as u32 % 4);
            let at = (bits & ((1_usize << lane) - 1)).count_ones() as usize;
            (table[bits][2 * at], table[bits][2 * at + 1]) = (2 * lane, 2 * lane + 1);
            step += 1;
        }
        table
    };

    impl Lanes for Avx2 {
        type Doubles = Doubles256;
        type Singles = Singles256;
        const TOTALS: usize = 4;

        #[inline(always)]
        fn doubles(self, values: [f64; 8]) -> Doubles256 {
            Doubles256::new(values)
        }
        #[inline(always)]
        fn singles(self, values: [f32; 16]) -> Singles256 {
            Singles256::new(values)
        }
        #[inline(always)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            unsafe { with_avx2(work) }
        }
        #[inline(always)]
        fn widen(self, values: &[f32; 8]) -> Doubles256 {
            unsafe {
                let [low, high] = transmute::<[f32; 8], [__m128; 2]>(*values);
                Doubles256([_mm256_cvtps_pd(low), _mm256_cvtps_pd(high)])
            }
        }
        #[inline(always)]
        fn pick(self, values: Doubles256, bits: u32, out: &mut [f64; 8]) {
            let mut at = 0;
            for (half, bits) in [(values.0[0], bits & 15), (values.0[1], bits >> 4 & 15)] {
                let picked = unsafe {
                    let order = transmute::<[u32; 8], __m256i>(FRONT[bits as usize]);
                    let picked = _mm256_permutevar8x32_ps(_mm256_castpd_ps(half), order);
                    transmute::<__m256, [f64; 4]>(picked)
                };
                out[at..at + 4].copy_from_slice(&picked);
                at = bits.count_ones() as usize;
            }
        }
        #[inline(always)]
        fn least(self, Doubles256([low, high]): Doubles256) -> f64 {
            unsafe {
                let four = _mm256_min_pd(low, high);
                let two =
                    _mm_min_pd(_mm256_castpd256_pd128(four), _mm256_extractf128_pd::<1>(four));
                _mm_cvtsd_f64(_mm_min_sd(two, _mm_unpackhi_pd(two, two)))
            }
        }
    }

    impl Lanes for Avx512 {
        type Doubles = Doubles512;
        type Singles = Singles512;
        const TOTALS: usize = 16;

        #[inline(always)]
        fn doubles(self, values: [f64; 8]) -> Doubles512 {
            Doubles512::new(values)
        }
        #[inline(always)]
        fn singles(self, values: [f32; 16]) -> Singles512 {
            Singles512::new(values)
        }
        #[inline(always)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            unsafe { with_avx512(work) }
        }
        #[inline(always)]
        fn widen(self, values: &[f32; 8]) -> Doubles512 {
            unsafe { Doubles512([_mm512_cvtps_pd(transmute::<[f32; 8], __m256>(*values))]) }
        }
        #[inline(always)]
        fn pick(self, values: Doubles512, bits: u32, out: &mut [f64; 8]) {
            *out =
                Doubles512([unsafe { _mm512_maskz_compress_pd(bits as u8, values.0[0]) }]).array();
        }
        #[inline(always)]
        fn least(self, values: Doubles512) -> f64 {
            Avx2(()).least(Doubles256::new(values.array()))
        }
    }
}
