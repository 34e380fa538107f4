//! Which vector instructions to use, found out at run time.

/// A set of vector instructions that this processor has. Answers do not depend on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Level(pub(super) Set);

/// A [`Level`] holds one of these only after detecting it, which is what makes the kernels sound.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Set {
    /// What every processor of the family has: SSE2 on x86-64, NEON on Arm.
    Baseline,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    /// AVX-512 with VNNI.
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

impl Level {
    /// The widest level that this processor has.
    pub fn best() -> Self {
        Self::all().last().unwrap_or(Self(Set::Baseline))
    }

    /// Every level that this processor has, narrowest first.
    pub fn all() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let wider = {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("fma") && has!("bmi1") && has!("popcnt");
            let avx512 = has!("avx512f") && has!("avx512bw") && has!("avx512dq");
            let avx512 = avx2 && avx512 && has!("avx512vl") && has!("avx512vnni");
            [avx2.then_some(Set::Avx2), avx512.then_some(Set::Avx512)]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let wider = [None];
        [Set::Baseline].into_iter().chain(wider.into_iter().flatten()).map(Self)
    }

    /// Whether it has 32 registers of 64 bytes.
    pub fn is_avx512(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        return self.0 == Set::Avx512;
        #[cfg(not(target_arch = "x86_64"))]
        false
    }

    /// Whether `mul_add` is one instruction, rather than a slow call.
    pub fn has_fused_multiply_add(self) -> bool {
        cfg!(target_arch = "aarch64") || self.0 != Set::Baseline
    }

    /// Runs plain Rust, compiled once for each level so that its loops use that level's vectors.
    /// Only inlined code gains: mark the closure, and what it calls, `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        match self.0 {
            Set::Baseline => work(),
            // SAFETY: `all` detected every feature that the function enables.
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => unsafe { with_avx2(work) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => unsafe { with_avx512(work) },
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,popcnt")]
pub(super) fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,bmi1,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vnni")]
pub(super) fn with_avx512<R>(work: impl FnOnce() -> R) -> R {
    work()
}
