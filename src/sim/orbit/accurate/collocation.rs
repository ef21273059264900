//! Gauss-Legendre collocation for `x'' = a(x, t)` on eight nodes: order 16 at the end of a step.
//!
//! The acceleration over a step is the polynomial through its values at the nodes, kept as Legendre
//! coefficients. One node is one SIMD lane, so no body's result depends on another's place in memory.
//! Accelerations are stored times the step squared, as lengths.

use std::ops::{Add, Mul, Sub};
use std::sync::LazyLock;

use fearless_simd::Simd;
use glam::DVec3;

use crate::sim::orbit::lanes::{LANES, Lanes, Packed, load};
use crate::sim::orbit::{Sample, State};

pub const NODES: usize = LANES;

/// The widest gap between two nodes, as a share of the step.
pub const WIDEST_GAP: f64 = 0.1835;

/// About how much of an error in the pull one more sweep leaves, over `G M step² / distance³`.
pub const CONTRACTION: f64 = 0.05;

/// Row `j` holds what a unit of acceleration at node `j` adds to each of eight results.
#[repr(align(32))]
pub struct Matrix([[f64; NODES]; NODES]);

impl Matrix {
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, accelerations: &Packed, mut sum: Lanes<S>) -> Lanes<S> {
        for node in 0..NODES {
            sum = sum.plus_each(accelerations.get(node), load(simd, self.0[node]));
        }
        sum
    }
}

pub struct Tables {
    /// As shares of the step.
    pub nodes: [f64; NODES],
    /// Gives the displacements at the nodes.
    pub to_displacements: Matrix,
    to_legendre: Matrix,
}

pub static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let roots: [f64; NODES] = std::array::from_fn(|index| {
        let guess = -(std::f64::consts::PI * (index as f64 + 0.75) / (NODES as f64 + 0.5)).cos();
        (0..10).fold(guess, |u, _| u - legendre(u, 1.0)[NODES] / slope(u))
    });
    let to_legendre = roots.map(|u| {
        let (weight, values) = (1.0 / ((1.0 - u * u) * slope(u).powi(2)), legendre(u, 1.0));
        std::array::from_fn(|degree| (2 * degree + 1) as f64 * weight * values[degree])
    });
    let nodes = roots.map(|u| 0.5 * (u + 1.0));
    let to_displacements = to_legendre.map(|coefficients: [f64; NODES]| {
        nodes.map(|node| Basis::at(node).twice.iter().zip(coefficients).map(|(a, b)| a * b).sum())
    });
    Tables { nodes, to_displacements: Matrix(to_displacements), to_legendre: Matrix(to_legendre) }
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

#[inline(always)]
fn legendre<T: Number>(u: T, one: T) -> [T; NODES + 2] {
    let mut values = [one; NODES + 2];
    values[1] = u;
    for degree in 1..=NODES {
        let lag = degree as f64 / (degree + 1) as f64;
        values[degree + 1] = u * (1.0 + lag) * values[degree] - values[degree - 1] * lag;
    }
    values
}

/// From the Legendre polynomials or their integrals, the next integrals from the step's start.
#[inline(always)]
fn integrate<T: Number, const N: usize>(values: &[T]) -> [T; N] {
    let mut integrals = [(values[0] + values[1]) * 0.5; N];
    for degree in 1..N {
        integrals[degree] = (values[degree + 1] - values[degree - 1]) * (0.5 / (2 * degree + 1) as f64);
    }
    integrals
}

/// The Legendre polynomials at a share of a step, and their first and second integrals.
pub struct Basis<T = f64> {
    pub share: T,
    plain: [T; NODES + 2],
    once: [T; NODES + 1],
    pub twice: [T; NODES],
}

impl<T: Number> Basis<T> {
    #[inline(always)]
    pub fn new(share: T, one: T) -> Self {
        let plain = legendre(share + share - one, one);
        let once: [T; NODES + 1] = integrate(&plain);
        Self { share, plain, once, twice: integrate(&once) }
    }
}

impl Basis {
    #[inline]
    pub fn at(share: f64) -> Self {
        Self::new(share, 1.0)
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
        let dot = |terms: &[f64; NODES]| {
            let pair = |first: usize| terms[first] * weights[first] + terms[first + 4] * weights[first + 4];
            (pair(0) + pair(2)) + (pair(1) + pair(3))
        };
        DVec3::new(dot(&self.0.0[0]), dot(&self.0.0[1]), dot(&self.0.0[2]))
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
    if excess.is_nan() { 0.25 } else { excess.sqrt().sqrt().sqrt().sqrt().recip().clamp(0.1, MOST_GROWTH) }
}

pub const MOST_GROWTH: f64 = 4.0;

/// A step that should have been shorter by more than this is taken again.
pub const LEAST_FACTOR: f64 = 0.8;
