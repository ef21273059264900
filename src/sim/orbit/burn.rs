//! Instant changes of velocity, given relative to the body being orbited.

use glam::{DMat3, DVec3};

use super::State;

/// A change of velocity along the orbit's own axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DeltaV {
    /// Along the motion.
    pub prograde: f64,
    /// Along the angular momentum.
    pub normal: f64,
    /// At right angles to both, away from the body being orbited.
    pub radial: f64,
}

impl DeltaV {
    /// Columns: the prograde, normal and radial directions for a state relative to the body being orbited.
    pub fn axes(orbit: State) -> DMat3 {
        // At rest, or moving straight up or down, the orbital plane is taken to be xy.
        let prograde = orbit.velocity.normalize_or(DVec3::Z.cross(orbit.position).normalize_or(DVec3::X));
        let upright = DVec3::Z.reject_from_normalized(prograde).normalize_or(DVec3::X);
        let sideways = orbit.position.normalize_or_zero().cross(prograde);
        let normal = if sideways.length() > 1e-12 { sideways.normalize() } else { upright };
        DMat3::from_cols(prograde, normal, prograde.cross(normal))
    }

    pub fn from_vector(change: DVec3, orbit: State) -> Self {
        let [prograde, normal, radial] = (Self::axes(orbit).transpose() * change).to_array();
        Self { prograde, normal, radial }
    }

    pub fn to_vector(self, orbit: State) -> DVec3 {
        Self::axes(orbit) * self.components()
    }

    pub fn magnitude(self) -> f64 {
        self.components().length()
    }

    pub(super) fn components(self) -> DVec3 {
        DVec3::new(self.prograde, self.normal, self.radial)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Burn {
    /// The scene's time.
    pub at: f64,
    pub delta_v: DeltaV,
}

/// The burns that a body has yet to make, earliest first, and the sum of those that it has made.
#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    pub burns: Vec<Burn>,
    pub spent: f64,
}

impl Plan {
    pub const NONE: &Self = &Self { burns: Vec::new(), spent: 0.0 };

    pub fn new(burns: &[Burn], spent: f64) -> Self {
        let mut burns = burns.to_vec();
        burns.sort_by(|a, b| a.at.total_cmp(&b.at));
        Self { burns, spent }
    }

    /// Infinite if there is none.
    pub fn next_time(&self) -> f64 {
        self.burns.first().map_or(f64::INFINITY, |burn| burn.at)
    }

    /// Makes the earliest burn, and gives the change of velocity.
    pub fn fire(&mut self, orbit: State) -> DVec3 {
        let Burn { delta_v, .. } = self.burns.remove(0);
        self.spent += delta_v.magnitude();
        delta_v.to_vector(orbit)
    }
}
