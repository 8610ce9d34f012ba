//! The instruction sets that the CPU kernels are compiled for, and the choice between them.

use std::fmt;
use std::sync::LazyLock;

use super::lanes::{self, Lanes};

/// An instruction set that this processor has: only [`Isa::supported`] makes one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Isa(Kind);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    #[cfg(target_arch = "x86_64")]
    Avx512 { vnni: bool },
    #[cfg(target_arch = "x86_64")]
    Avx2 { vnni: bool },
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_feature = "relaxed-simd")]
    Relaxed { wide: bool },
    /// What every processor of the target has.
    Baseline,
}

/// An innermost loop, for any kind of register.
pub trait Kernel {
    /// A strip is `VECTORS` registers wide.
    ///
    /// # Safety
    /// The processor must have the instructions of `L`.
    unsafe fn run<L: Lanes, const VECTORS: usize>(self);
}

/// Runs a block compiled for an [`Isa`]. What it calls must be `#[inline(always)]` to share in that.
macro_rules! vectorized {
    ($isa:expr, $body:expr) => {
        $isa.run(
            #[inline(always)]
            || $body,
        )
    };
}
pub(super) use vectorized;

impl Isa {
    /// Fastest first.
    pub fn supported() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        use std::is_x86_feature_detected as has;
        let kinds = [
            #[cfg(target_arch = "x86_64")]
            (Kind::Avx512 { vnni: true }, has!("avx512bw") && has!("avx512vl") && has!("avx512vnni")),
            #[cfg(target_arch = "x86_64")]
            (Kind::Avx512 { vnni: false }, has!("avx512bw") && has!("avx512vl")),
            #[cfg(target_arch = "x86_64")]
            (Kind::Avx2 { vnni: true }, has!("avx2") && has!("fma") && has!("avxvnni")),
            #[cfg(target_arch = "x86_64")]
            (Kind::Avx2 { vnni: false }, has!("avx2") && has!("fma")),
            #[cfg(target_arch = "aarch64")]
            (Kind::Neon, std::arch::is_aarch64_feature_detected!("dotprod")),
            #[cfg(target_feature = "relaxed-simd")]
            (Kind::Relaxed { wide: lanes::has_wide_dot_product() }, true),
            #[cfg(target_feature = "relaxed-simd")]
            (Kind::Relaxed { wide: !lanes::has_wide_dot_product() }, true),
            (Kind::Baseline, true),
        ];
        kinds.into_iter().filter_map(|(kind, present)| present.then_some(Self(kind)))
    }

    pub fn best() -> Self {
        static BEST: LazyLock<Isa> = LazyLock::new(|| Isa::supported().next().unwrap_or(Isa(Kind::Baseline)));
        *BEST
    }

    /// Whether it multiplies bytes faster than 16-bit integers.
    pub fn has_quads(self) -> bool {
        !matches!(self.0, Kind::Baseline)
    }

    /// Whether one instruction sums the products of any bytes into 32 bits.
    #[inline(always)]
    pub fn has_bytes(self) -> bool {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 { vnni } | Kind::Avx2 { vnni } => vnni,
            #[cfg(target_arch = "aarch64")]
            Kind::Neon => true,
            _ => false,
        }
    }

    /// What is added to the right operand of [`Lanes::add_byte_products`], which x86 wants unsigned.
    #[inline(always)]
    pub fn byte_bias(self) -> u8 {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 { .. } | Kind::Avx2 { .. } => 128,
            _ => 0,
        }
    }

    /// The rows and columns of a product whose sums fit in registers.
    #[inline(always)]
    pub fn tile_shape(self) -> [usize; 2] {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 { .. } => [6, 64],
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 { .. } => [6, 16],
            #[cfg(target_arch = "aarch64")]
            Kind::Neon => [6, 16],
            #[cfg(target_feature = "relaxed-simd")]
            Kind::Relaxed { .. } => [4, 8],
            Kind::Baseline => [4, 8],
        }
    }

    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        match self.0 {
            // SAFETY: `supported` found these features.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 { .. } => unsafe { with_avx512(work) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 { .. } => unsafe { with_avx2(work) },
            _ => work(),
        }
    }

    #[inline(never)]
    pub fn with_lanes(self, kernel: impl Kernel) {
        macro_rules! on {
            ($lanes:ty, $vectors:literal) => {
                #[inline(always)]
                || kernel.run::<$lanes, $vectors>()
            };
        }
        // SAFETY: each kind of lanes is used only where `supported` found its instructions.
        unsafe {
            match self.0 {
                #[cfg(target_arch = "x86_64")]
                Kind::Avx512 { vnni: true } => with_avx512_vnni(on!(lanes::Avx512<true>, 4)),
                #[cfg(target_arch = "x86_64")]
                Kind::Avx512 { vnni: false } => with_avx512(on!(lanes::Avx512<false>, 4)),
                #[cfg(target_arch = "x86_64")]
                Kind::Avx2 { vnni: true } => with_avx_vnni(on!(lanes::Avx2<true>, 2)),
                #[cfg(target_arch = "x86_64")]
                Kind::Avx2 { vnni: false } => with_avx2(on!(lanes::Avx2<false>, 2)),
                #[cfg(target_arch = "aarch64")]
                Kind::Neon => with_dot_product(on!(lanes::Neon, 4)),
                #[cfg(target_feature = "relaxed-simd")]
                Kind::Relaxed { wide: true } => with_baseline(on!(lanes::Simd128<true>, 2)),
                _ => with_baseline(on!(lanes::Baseline, 2)),
            }
        }
    }
}

impl fmt::Display for Isa {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::Avx512 { vnni } => ["AVX-512", "AVX-512 with VNNI"][usize::from(vnni)],
            #[cfg(target_arch = "x86_64")]
            Kind::Avx2 { vnni } => ["AVX2", "AVX2 with VNNI"][usize::from(vnni)],
            #[cfg(target_arch = "aarch64")]
            Kind::Neon => "NEON with dot products",
            #[cfg(target_feature = "relaxed-simd")]
            Kind::Relaxed { .. } => "relaxed SIMD",
            Kind::Baseline => "portable",
        })
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vnni")]
fn with_avx512_vnni<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx512f,avx512bw,avx512vl")]
fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma,avxvnni")]
fn with_avx_vnni<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,fma")]
fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg(target_arch = "aarch64")]
#[target_feature(enable = "dotprod")]
fn with_dot_product<T>(work: impl FnOnce() -> T) -> T {
    work()
}

fn with_baseline<T>(work: impl FnOnce() -> T) -> T {
    work()
}
