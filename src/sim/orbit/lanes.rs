//! Eight vectors at once. Everything here is inlined into the caller's choice of instruction set.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Simd, f64x8};
use glam::DVec3;

pub const LANES: usize = 8;

/// Added in quadrature to every distance, so that a body pulls itself with zero and not with NaN. It is
/// lost in rounding at any distance that a scene can mean.
pub const SOFTEST: f64 = 1e-80;

/// Eight vectors in memory: their x, their y and their z.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub struct Packed(pub [[f64; LANES]; 3]);

impl Packed {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> DVec3 {
        DVec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    pub fn set(&mut self, lane: usize, vector: DVec3) {
        [self.0[0][lane], self.0[1][lane], self.0[2][lane]] = vector.to_array();
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Lanes<S> {
        Lanes { x: load(simd, self.0[0]), y: load(simd, self.0[1]), z: load(simd, self.0[2]) }
    }
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, values: [f64; LANES]) -> f64x8<S> {
    f64x8::simd_from(simd, values)
}

#[inline(always)]
pub fn splat<S: Simd>(simd: S, value: f64) -> f64x8<S> {
    f64x8::splat(simd, value)
}

#[inline(always)]
pub fn last<S: Simd>(values: f64x8<S>) -> f64 {
    values.split().1.split().1[1]
}

/// Eight vectors in registers.
#[derive(Clone, Copy)]
pub struct Lanes<S: Simd> {
    pub x: f64x8<S>,
    pub y: f64x8<S>,
    pub z: f64x8<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn splat(simd: S, vector: DVec3) -> Self {
        Self { x: splat(simd, vector.x), y: splat(simd, vector.y), z: splat(simd, vector.z) }
    }

    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self::splat(simd, DVec3::ZERO)
    }

    #[inline(always)]
    pub fn pack(self) -> Packed {
        Packed([self.x.into(), self.y.into(), self.z.into()])
    }

    /// `self + vectors * factors`
    #[inline(always)]
    pub fn plus(self, vectors: Self, factors: f64x8<S>) -> Self {
        Self {
            x: vectors.x.mul_add(factors, self.x),
            y: vectors.y.mul_add(factors, self.y),
            z: vectors.z.mul_add(factors, self.z),
        }
    }

    /// `self + vector * factors`
    #[inline(always)]
    pub fn plus_each(self, vector: DVec3, factors: f64x8<S>) -> Self {
        self.plus(Self::splat(self.x.simd, vector), factors)
    }

    #[inline(always)]
    pub fn length_squared(self) -> f64x8<S> {
        self.z.mul_add(self.z, self.y.mul_add(self.y, self.x.mul_add(self.x, SOFTEST * SOFTEST)))
    }

    /// `numerator / length³`: with `G M` on top, what turns an offset into a pull.
    #[inline(always)]
    pub fn over_length_cubed(self, numerator: f64) -> f64x8<S> {
        let squared = self.length_squared();
        splat(self.x.simd, numerator) / (squared * squared.sqrt())
    }

    #[inline(always)]
    pub fn last(self) -> DVec3 {
        DVec3::new(last(self.x), last(self.y), last(self.z))
    }

    #[inline(always)]
    pub fn sum(self) -> DVec3 {
        DVec3::new(self.x.reduce_sum(), self.y.reduce_sum(), self.z.reduce_sum())
    }
}

impl<S: Simd> Add for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Mul<f64x8<S>> for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factors: f64x8<S>) -> Self {
        Self { x: self.x * factors, y: self.y * factors, z: self.z * factors }
    }
}

impl<S: Simd> Sub for Lanes<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}
