//! The 6 x 6 matrix that resists a body's motion in one step: its mass, added mass and damping.

use glam::{DMat3, DQuat, DVec3};

use super::pose::Twist;
use crate::geometry::{Cut, Moments, outer};

/// The inertia tensor of a mass whose second moment is `∫ x xᵀ dm`.
#[inline]
pub fn inertia_about_origin(second_moment: DMat3) -> DMat3 {
    DMat3::from_diagonal(DVec3::splat(second_moment.diagonal().element_sum())) - second_moment
}

/// A symmetric matrix from a velocity to an impulse, about the centre of mass and along the world's axes.
#[derive(Clone, Copy, Debug)]
pub struct Impedance {
    /// The linear block, which is diagonal.
    linear: DVec3,
    /// From the linear velocity to the angular impulse.
    coupling: DMat3,
    angular: DMat3,
}

impl Impedance {
    #[inline]
    pub fn rigid(mass: f64, inertia: DMat3) -> Self {
        Self { linear: DVec3::splat(mass), coupling: DMat3::ZERO, angular: inertia }
    }

    /// Points that each resist their own motion, equally in all directions: masses, or dampers times a step.
    #[inline]
    pub fn of_points(points: Moments) -> Self {
        let DVec3 { x, y, z } = points.first;
        Self {
            linear: DVec3::splat(points.volume),
            coupling: DMat3::from_cols_array(&[0.0, z, -y, -z, 0.0, x, y, -x, 0.0]),
            angular: inertia_about_origin(points.second),
        }
    }

    /// A waterplane of which each bit resists its own rise and fall, by `per_area`.
    #[inline]
    pub fn of_waterplane(cut: &Cut, per_area: f64) -> Self {
        let (first, second) = (cut.area_moment * per_area, cut.area_second_moment * per_area);
        let (xx, xz, zz) = (second.x_axis.x, second.x_axis.z, second.z_axis.z);
        Self {
            linear: DVec3::Y * (cut.area * per_area),
            coupling: outer(first.cross(DVec3::Y), DVec3::Y),
            angular: DMat3::from_cols_array(&[zz, 0.0, -xz, 0.0, 0.0, 0.0, -xz, 0.0, xx]),
        }
    }

    #[inline]
    pub fn plus(self, other: Self) -> Self {
        Self {
            linear: self.linear + other.linear,
            coupling: self.coupling + other.coupling,
            angular: self.angular + other.angular,
        }
    }

    #[inline]
    pub fn times(&self, motion: Twist) -> Twist {
        Twist {
            linear: self.linear * motion.linear + self.coupling.mul_transpose_vec3(motion.angular),
            angular: self.coupling * motion.linear + self.angular * motion.angular,
        }
    }

    #[inline]
    pub fn inverse(&self) -> Mobility {
        let linear = self.linear.recip();
        let lever = self.coupling * DMat3::from_diagonal(linear);
        let angular = (self.angular - lever * self.coupling.transpose()).inverse();
        Mobility { linear, lever, angular }
    }
}

/// The inverse of an [`Impedance`], factored by its Schur complement.
#[derive(Clone, Copy, Debug)]
pub struct Mobility {
    linear: DVec3,
    lever: DMat3,
    angular: DMat3,
}

/// A mass and principal moments of inertia: all the impedance that rapier can be told of.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SimpleMass {
    pub mass: f64,
    pub moments: DVec3,
}

impl Mobility {
    #[inline]
    pub fn times(&self, impulse: Twist) -> Twist {
        let angular = self.angular * (impulse.angular - self.lever * impulse.linear);
        Twist { linear: self.linear * impulse.linear - self.lever.mul_transpose_vec3(angular), angular }
    }

    /// A simple mass that yields to any pure push or twist at least as readily (by Gershgorin's bound).
    #[inline]
    pub fn simplified(&self, principal_axes: DQuat) -> SimpleMass {
        let linear = DMat3::from_diagonal(self.linear) + self.lever.transpose() * self.angular * self.lever;
        let axes = DMat3::from_quat(principal_axes);
        let angular = (axes.transpose() * self.angular * axes).abs();
        let scale = angular.diagonal().map(f64::sqrt);
        SimpleMass {
            mass: (linear.abs() * DVec3::ONE).max_element().recip(),
            moments: (scale * (angular * scale.recip())).recip(),
        }
    }
}

impl SimpleMass {
    #[inline]
    pub fn momentum(self, principal_axes: DQuat, motion: Twist) -> Twist {
        let angular = principal_axes * (self.moments * (principal_axes.conjugate() * motion.angular));
        Twist { linear: motion.linear * self.mass, angular }
    }

    pub fn recip(self) -> Self {
        Self { mass: self.mass.recip(), moments: self.moments.recip() }
    }
}

/// How a free body's spin changes in `time` for want of any torque, all along the body's own axes.
/// It never adds energy, however long the step.
pub fn precessed(spin: DVec3, inertia: DMat3, time: f64) -> DVec3 {
    let momentum = inertia * spin;
    if momentum.cross(spin).length_squared() <= 1e-18 * momentum.length_squared() * spin.length_squared() {
        return spin;
    }
    let inverse = inertia.inverse();
    let after = |mean_spin: DVec3| inverse * (DQuat::from_scaled_axis(mean_spin * -time) * momentum);
    let next = after((spin + after(spin)) / 2.0);
    next * (momentum.dot(spin) / next.dot(inertia * next)).sqrt().min(1.0)
}
