//! Where a rigid thing is, and how it moves.

use std::ops::{Add, Mul, Sub};

use glam::{DQuat, DVec3};

use crate::sim::Refusal;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Pose {
    pub fn at(position: DVec3) -> Self {
        Self { position, rotation: DQuat::IDENTITY }
    }

    pub fn to_world(self, local: DVec3) -> DVec3 {
        self.position + self.rotation * local
    }

    pub fn to_local(self, point: DVec3) -> DVec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    /// The pose of something that has the pose `local` within this one.
    pub fn then(self, local: Self) -> Self {
        Self { position: self.to_world(local.position), rotation: self.rotation * local.rotation }
    }

    /// The pose a share of the way to `other`.
    pub fn lerp(self, other: Self, share: f64) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            rotation: self.rotation.slerp(other.rotation, share),
        }
    }

    /// The pose after `time` of a motion whose linear part is that of the local point `centre`.
    pub(super) fn advanced(self, centre: DVec3, motion: Twist, time: f64) -> Self {
        let rotation = (DQuat::from_scaled_axis(motion.angular * time) * self.rotation).normalize();
        self.shifted(centre, motion.linear * time, rotation)
    }

    /// The pose with a new rotation, in which the local point `centre` has moved by `shift`.
    pub(super) fn shifted(self, centre: DVec3, shift: DVec3, rotation: DQuat) -> Self {
        Self { position: self.position + shift + (self.rotation * centre - rotation * centre), rotation }
    }
}

pub(super) fn check_rotation(rotation: DQuat) -> Result<(), Refusal> {
    if rotation.is_normalized() {
        return Ok(());
    }
    Err(Refusal(
        "the rotation is not a number, or not a unit quaternion; give three angles in degrees".into(),
    ))
}

/// A linear and an angular part about the centre of mass, along the world's axes: a velocity or an impulse.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Twist {
    pub linear: DVec3,
    pub angular: DVec3,
}

impl Twist {
    /// An impulse that acts at `arm` from the centre of mass.
    pub fn applied_at(arm: DVec3, impulse: DVec3) -> Self {
        Self { linear: impulse, angular: arm.cross(impulse) }
    }

    /// The velocity of the point at `arm` from the centre of mass.
    pub fn at(self, arm: DVec3) -> DVec3 {
        self.linear + self.angular.cross(arm)
    }
}

impl Add for Twist {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Sub for Twist {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Twist {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}
