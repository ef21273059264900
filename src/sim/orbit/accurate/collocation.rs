//! Gauss-Legendre collocation for `x'' = a(x, t)` on eight nodes: order 16 at the end of a step.
//!
//! The acceleration over a step is the polynomial through its values at the nodes, kept as Legendre
//! coefficients. One node is one SIMD lane, so no body's result depends on another's place in memory.
//! Accelerations are stored times the step squared, as lengths.

use std::ops::{Add, Mul, Sub};
use std::sync::LazyLock;

use fearless_simd::{Simd, f64x8};
use glam::DVec3;

use crate::sim::orbit::lanes::{LANES, Lanes, Packed, load, splat};
use crate::sim::orbit::{Sample, State};

pub const NODES: usize = LANES;

/// The widest gap between two nodes, as a share of the step.
pub const WIDEST_GAP: f64 = 0.1835;

/// A step whose sweeps have not settled by then is too long.
pub const MOST_SWEEPS: u32 = 30;

/// A loop over the nodes, written out. The compiler leaves these rolled up, at half the speed.
macro_rules! unrolled {
    (|$index:ident| $body:expr) => {
        unrolled!(@ $index, $body, 0 1 2 3 4 5 6 7)
    };
    (@ $index:ident, $body:expr, $($value:literal)*) => {{
        $({
            let $index: usize = $value;
            $body;
        })*
    }};
}

/// Row `j` holds what a unit of acceleration at node `j` adds to each of eight results.
#[repr(align(32))]
pub struct Matrix([[f64; NODES]; NODES]);

impl Matrix {
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, accelerations: &Packed, mut sum: Lanes<S>) -> Lanes<S> {
        unrolled!(|node| sum = sum.plus_each(accelerations.get(node), load(simd, self.0[node])));
        sum
    }
}

pub struct Tables {
    /// As shares of the step.
    pub nodes: [f64; NODES],
    /// Gives the displacements at the nodes.
    pub to_displacements: Matrix,
    to_legendre: Matrix,
    to_last_term: [f64; NODES],
}

impl Tables {
    /// The last Legendre coefficient of the polynomial through these values.
    #[inline(always)]
    pub fn last_term<S: Simd>(&self, simd: S, values: Lanes<S>) -> DVec3 {
        (values * load(simd, self.to_last_term)).sum()
    }
}

pub static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    // No library function, so that every platform gets the same bits.
    let guesses = [-0.96, -0.80, -0.53, -0.18, 0.18, 0.53, 0.80, 0.96];
    let roots: [f64; NODES] =
        guesses.map(|guess| (0..10).fold(guess, |u, _| u - legendre(u, 1.0)[NODES] / slope(u)));
    let to_legendre = roots.map(|u| {
        let (weight, values) = (1.0 / ((1.0 - u * u) * slope(u).powi(2)), legendre(u, 1.0));
        std::array::from_fn(|degree| (2 * degree + 1) as f64 * weight * values[degree])
    });
    let nodes = roots.map(|u| 0.5 * (u + 1.0));
    let to_displacements = to_legendre.map(|coefficients: [f64; NODES]| {
        nodes.map(|node| Basis::at(node).twice.iter().zip(coefficients).map(|(a, b)| a * b).sum())
    });
    let to_last_term = to_legendre.map(|coefficients| coefficients[NODES - 1]);
    Tables {
        nodes,
        to_displacements: Matrix(to_displacements),
        to_legendre: Matrix(to_legendre),
        to_last_term,
    }
});

/// The derivative of the polynomial whose roots are the nodes.
fn slope(u: f64) -> f64 {
    let values = legendre(u, 1.0);
    NODES as f64 * (values[NODES - 1] - u * values[NODES]) / (1.0 - u * u)
}

/// One number or eight.
pub trait Number:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Mul<f64, Output = Self>
{
}

impl<T> Number for T where T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Mul<f64, Output = T>
{}

/// The Legendre polynomials at `u`, times `scale`.
#[inline(always)]
fn legendre<T: Number>(u: T, scale: T) -> [T; NODES + 2] {
    let mut values = [scale; NODES + 2];
    values[1] = u * scale;
    unrolled!(|below| {
        let lag = (below + 1) as f64 / (below + 2) as f64;
        values[below + 2] = u * (1.0 + lag) * values[below + 1] - values[below] * lag;
    });
    values
}

/// From the Legendre polynomials or their integrals, the next integrals from the step's start.
#[inline(always)]
fn integrate<T: Number>(values: &[T; NODES + 2]) -> [T; NODES + 2] {
    // The last has nothing to be worked out from, and is not used.
    let mut integrals = [(values[0] + values[1]) * 0.5; NODES + 2];
    unrolled!(
        |below| integrals[below + 1] = (values[below + 2] - values[below]) * (0.5 / (2 * below + 3) as f64)
    );
    integrals
}

/// The Legendre polynomials at a share of a step, and their first and second integrals.
pub struct Basis<T = f64> {
    pub share: T,
    plain: [T; NODES + 2],
    once: [T; NODES + 2],
    pub twice: [T; NODES + 2],
}

impl<T: Number> Basis<T> {
    #[inline(always)]
    pub fn new(share: T, one: T) -> Self {
        let plain = legendre(share + share - one, one);
        let once = integrate(&plain);
        Self { share, plain, once, twice: integrate(&once) }
    }
}

impl Basis {
    #[inline]
    pub fn at(share: f64) -> Self {
        Self::new(share, 1.0)
    }
}

/// How long a step is against the one before it, whose curve gives its first guess.
#[derive(Clone, Copy, Debug)]
pub struct Guess(f64);

impl Guess {
    /// `None` if the `last` step is too short to go by.
    #[inline]
    pub fn after(last: f64, step: f64) -> Option<Self> {
        (step < 2.5 * last).then(|| Self(step / last))
    }

    /// What each Legendre coefficient of the old curve adds at the new nodes.
    #[inline(always)]
    pub fn weights<S: Simd>(self, simd: S, tables: &Tables) -> [f64x8<S>; NODES + 2] {
        legendre(load(simd, tables.nodes) * (2.0 * self.0) + 1.0, splat(simd, self.0 * self.0))
    }
}

/// One body's acceleration over one step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Curve(pub Packed);

impl Curve {
    #[inline(always)]
    pub fn through<S: Simd>(simd: S, tables: &Tables, accelerations: &Packed) -> Self {
        Self(tables.to_legendre.apply(simd, accelerations, Lanes::zero(simd)).pack())
    }

    /// The accelerations at the nodes of another step, from [`Guess::weights`].
    #[inline(always)]
    pub fn continued<S: Simd>(&self, simd: S, weights: &[f64x8<S>]) -> Packed {
        self.combine(Lanes::zero(simd), weights).pack()
    }

    /// Adds the terms, each times its eight weights.
    #[inline(always)]
    pub fn combine<S: Simd>(&self, mut sum: Lanes<S>, weights: &[f64x8<S>]) -> Lanes<S> {
        unrolled!(|degree| sum = sum.plus_each(self.0.get(degree), weights[degree]));
        sum
    }

    /// The square of the last terms' size, which shrinks with the seventh power of the step.
    #[inline(always)]
    pub fn tail_squared(&self) -> f64 {
        self.0.get(NODES - 1).length_squared() + 0.01 * self.0.get(NODES - 2).length_squared()
    }

    /// How the state changes over the whole step, for a body that starts with `velocity`.
    #[inline(always)]
    pub fn change(&self, velocity: DVec3, duration: f64) -> State {
        let (mean, trend) = (self.0.get(0), self.0.get(1));
        State::new(velocity * duration + (mean * 0.5 - trend * (1.0 / 6.0)), mean / duration)
    }

    #[inline(always)]
    fn sum(&self, weights: &[f64]) -> DVec3 {
        let mut sums = [DVec3::ZERO; 2];
        unrolled!(|degree| sums[degree % 2] += self.0.get(degree) * weights[degree]);
        sums[0] + sums[1]
    }

    #[inline]
    pub fn state(&self, start: State, duration: f64, basis: &Basis) -> State {
        let moved = start.velocity * (duration * basis.share) + self.sum(&basis.twice);
        start + State::new(moved, self.sum(&basis.once) * duration.recip())
    }

    pub fn sample(&self, start: State, duration: f64, basis: &Basis, time: f64) -> Sample {
        let acceleration = self.sum(&basis.plain) / (duration * duration);
        Sample { time, state: self.state(start, duration, basis), acceleration }
    }

    /// How far a path with a sample at each end of this step would stray, over how far it may. This grows
    /// with the sixth power of the time between samples.
    pub fn roughness(&self) -> f64 {
        /// Of the distance that the acceleration moves the body in a step.
        const ALLOWED: f64 = 1e-7;
        let size = |degree| self.0.get(degree).length_squared();
        0.036 / ALLOWED * ((size(4) + size(5)) / (size(0) + size(1) + f64::MIN_POSITIVE)).sqrt()
    }

    /// The shares of the step at which a path takes samples; the last is 1.
    pub fn sample_shares(&self) -> impl Iterator<Item = f64> + use<> {
        let roughness = self.roughness();
        let parts = (1..8).find(|&parts: &u32| f64::from(parts.pow(6)) >= roughness).unwrap_or(8);
        (1..=parts).map(move |part| f64::from(part) / f64::from(parts))
    }
}

/// What to multiply a step by, if the square of its error is `excess` times what is allowed.
#[inline(always)]
pub fn step_factor(excess: f64) -> f64 {
    // Close to the power -1/16, since a number's bits are close to its logarithm.
    let one = 1f64.to_bits() as i64;
    let factor = f64::from_bits((one + (one - excess.abs().to_bits() as i64) / 16) as u64);
    factor.clamp(0.1, MOST_GROWTH)
}

/// No step is shorter, so that its square is still a number.
pub const SHORTEST_TIME: f64 = 1e-100;

pub const MOST_GROWTH: f64 = 4.0;

/// A step that should have been shorter by more than this is taken again.
pub const LEAST_FACTOR: f64 = 0.8;
