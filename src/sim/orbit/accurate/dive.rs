//! Gets a body past a point mass that it falls almost straight into.
//!
//! No step is short enough for the bottom of such a dive, but there the pair is alone with each other and
//! the way out mirrors the way in. The time that is skipped is less than a millionth of the time so far.

use crate::sim::orbit::State;

/// The depth at which a dive is cut short, as a share of the size of the orbit. Rounding a position there
/// changes the energy by a millionth.
const DEPTH: f64 = 1e-5;
/// Only what is this many times smaller than its distance counts as a point.
const POINT_LIKE: f64 = 100.0;
/// Below this share of the coordinates, a distance has too few digits left.
const RESOLUTION: f64 = 1e-8;

/// An orbit that is quicker than this share of the time cannot be followed at all, and counts as a hit.
const CLOCK_RESOLUTION: f64 = 1e-13;

pub enum Dive {
    /// The bodies have a size, and meet further down.
    Hit,
    /// The relative state at the same depth on the way out.
    Through(State),
}

pub struct Fall {
    pub relative: State,
    /// Of both bodies together.
    pub gm: f64,
    /// The sum of the radii.
    pub reach: f64,
    /// How far from the origin this is happening.
    pub distance_from_origin: f64,
    /// The world's time, which stands in for the period of an orbit that has none.
    pub age: f64,
}

impl Fall {
    /// While steps are longer than this share of the age, no dive is deep enough to look at.
    pub const LONGEST_STEP: f64 = 1e-6;

    /// `None` while the integrator can follow.
    pub fn cut_short(&self) -> Option<Dive> {
        let Self { relative, gm, .. } = *self;
        let distance = relative.position.length();
        let axis = (gm / (2.0 * relative.orbital_energy(gm))).abs();
        if relative.orbital_energy(gm) < 0.0 && axis.powi(3) < gm * (CLOCK_RESOLUTION * self.age).powi(2) {
            return Some(Dive::Hit);
        }
        // Far from the origin positions have fewer digits, so the dive is cut higher up.
        let depth = (DEPTH * (axis * axis.max(self.distance_from_origin)).sqrt()).min(axis / POINT_LIKE);
        let is_deep =
            distance < depth && distance.powi(3) < gm * (0.3 * Self::LONGEST_STEP * self.age).powi(2);
        let is_unresolved = distance < RESOLUTION * self.distance_from_origin;
        if gm == 0.0 || relative.recession() >= 0.0 || self.reach * POINT_LIKE > distance {
            return None;
        }
        let eccentricity = relative.eccentricity(gm);
        let periapsis = relative.angular_momentum().length_squared() / (gm * (1.0 + eccentricity.length()));
        if !(is_deep || is_unresolved && periapsis * POINT_LIKE < distance) {
            return None;
        }
        if self.reach > 0.0 && periapsis <= self.reach {
            return Some(Dive::Hit);
        }
        let apse = eccentricity.try_normalize()?;
        Some(Dive::Through(State::new(-relative.position.reflect(apse), relative.velocity.reflect(apse))))
    }
}
