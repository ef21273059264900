//! Many nearly equal throws at once, to show how much a swing-by depends on the aim.

use glam::{DQuat, DVec3};

use crate::sim::BodyId;
use crate::sim::orbit::{NewBody, OrbitWorld};

/// Copies of `throw` whose velocity relative to `base_velocity` is turned about z by up to `half_angle`
/// radians either way. `base_velocity` is that of what they are thrown from.
pub fn fan(throw: &NewBody, base_velocity: DVec3, half_angle: f64, count: usize) -> Vec<NewBody> {
    let turned = |index: usize| {
        let angle = half_angle * ((2 * index + 1) as f64 / count as f64 - 1.0);
        let mut probe = NewBody { mass: 0.0, ..throw.clone() };
        probe.state.velocity =
            base_velocity + DQuat::from_rotation_z(angle) * (throw.state.velocity - base_velocity);
        probe
    };
    (0..count).map(turned).collect()
}

impl OrbitWorld {
    /// The energy of a body's orbit round the sun, per unit of its mass. What a swing-by gives or takes is
    /// the change in this since the throw.
    ///
    /// It counts the wells of the other bodies, so that falling towards a planet is not yet a gain.
    pub fn orbital_energy(&self, id: BodyId) -> Option<f64> {
        let (body, sun) = (self.body(id)?, self.sun()?);
        let depth = |other: crate::sim::orbit::Body| {
            self.gravity_constant() * other.mass / other.state.position.distance(body.state.position)
        };
        let well: f64 = self.massive_bodies().filter(|other| other.id != id).map(depth).sum();
        Some(0.5 * body.state.velocity.distance_squared(sun.state.velocity) - well)
            .filter(|energy| energy.is_finite())
    }
}
