//! Where a body is and how it moves.

use std::ops::{Add, Mul, Sub};

use glam::DVec3;

use super::body::is_in_range;

/// A position and a velocity, in the scene's units. The difference of two is the relative state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    pub position: DVec3,
    pub velocity: DVec3,
}

impl State {
    pub const fn new(position: DVec3, velocity: DVec3) -> Self {
        Self { position, velocity }
    }

    /// The same motion, run backwards.
    pub fn reversed(self) -> Self {
        Self::new(self.position, -self.velocity)
    }

    /// Per unit of mass, about the origin.
    pub fn angular_momentum(self) -> DVec3 {
        self.position.cross(self.velocity)
    }

    /// Per unit of mass, in the field of a body at the origin. Negative if bound to it.
    pub fn orbital_energy(self, gm: f64) -> f64 {
        0.5 * self.velocity.length_squared() - gm / self.position.length().max(super::lanes::SOFTEST)
    }

    /// Points at the periapsis of the orbit about a body at the origin; its length is the eccentricity.
    pub(super) fn eccentricity(self, gm: f64) -> DVec3 {
        self.velocity.cross(self.angular_momentum()) / gm - self.position.normalize_or_zero()
    }

    /// Negative while it nears the origin.
    pub(super) fn recession(self) -> f64 {
        self.position.dot(self.velocity)
    }

    /// After moving in a straight line for `time`.
    pub(super) fn drifted(self, time: f64) -> Self {
        Self::new(self.position + self.velocity * time, self.velocity)
    }

    /// Whether the numbers are small enough to go on computing with.
    pub(super) fn is_usable(self) -> bool {
        is_in_range(self.position) && is_in_range(self.velocity)
    }
}

impl Add for State {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.position + other.position, self.velocity + other.velocity)
    }
}

impl Sub for State {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.position - other.position, self.velocity - other.velocity)
    }
}

impl Mul<f64> for State {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.position * factor, self.velocity * factor)
    }
}
