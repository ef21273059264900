//! Two-body orbits: elements from a state, a state from elements, and time along the conic.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DVec3};

use super::State;

/// An ellipse, parabola or hyperbola about a body at the origin, and a place on it. Angles are in radians,
/// against the xy plane and the x axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Elements {
    /// The closest distance.
    pub periapsis: f64,
    pub eccentricity: f64,
    pub inclination: f64,
    pub ascending_node: f64,
    pub argument_of_periapsis: f64,
    /// From -π to π.
    pub true_anomaly: f64,
    pub gm: f64,
}

impl Elements {
    /// `None` for a fall in a straight line, or with no mass to orbit.
    pub fn of(relative: State, gm: f64) -> Option<Self> {
        let (momentum, towards_periapsis) = (relative.angular_momentum(), relative.eccentricity(gm));
        let pole = momentum.try_normalize().filter(|_| gm > 0.0)?;
        let node = DVec3::Z.cross(pole).normalize_or(DVec3::X);
        let from_node = |direction: DVec3| direction.dot(pole.cross(node)).atan2(direction.dot(node));
        let (eccentricity, argument) = (towards_periapsis.length(), from_node(towards_periapsis));
        let elements = Self {
            periapsis: momentum.length_squared() / (gm * (1.0 + eccentricity)),
            eccentricity,
            inclination: pole.truncate().length().atan2(pole.z),
            ascending_node: node.y.atan2(node.x).rem_euclid(TAU),
            argument_of_periapsis: argument.rem_euclid(TAU),
            true_anomaly: wrapped(from_node(relative.position) - argument, TAU),
            gm,
        };
        (elements.periapsis.is_normal() && eccentricity.is_finite()).then_some(elements)
    }

    /// Negative for a hyperbola, and infinite for a parabola.
    pub fn semi_major_axis(&self) -> f64 {
        self.periapsis / (1.0 - self.eccentricity)
    }

    /// The furthest distance, if the orbit is closed.
    pub fn apoapsis(&self) -> Option<f64> {
        (self.eccentricity < 1.0).then(|| self.semi_major_axis() * (1.0 + self.eccentricity))
    }

    pub fn period(&self) -> Option<f64> {
        (self.eccentricity < 1.0).then(|| TAU / self.mean_motion())
    }

    fn mean_motion(&self) -> f64 {
        (self.gm / self.semi_major_axis().abs().powi(3)).sqrt()
    }

    fn semi_latus_rectum(&self) -> f64 {
        self.periapsis * (1.0 + self.eccentricity)
    }

    /// Takes the x axis to the periapsis, and the z axis to the pole.
    fn orientation(&self) -> DMat3 {
        DMat3::from_rotation_z(self.ascending_node)
            * DMat3::from_rotation_x(self.inclination)
            * DMat3::from_rotation_z(self.argument_of_periapsis)
    }

    pub fn state(&self) -> State {
        let ((sin, cos), latus, turn) =
            (self.true_anomaly.sin_cos(), self.semi_latus_rectum(), self.orientation());
        State::new(
            turn * DVec3::new(cos, sin, 0.0) * (latus / (1.0 + self.eccentricity * cos)),
            turn * DVec3::new(-sin, self.eccentricity + cos, 0.0) * (self.gm / latus).sqrt(),
        )
    }

    /// The true anomaly up to which the conic stays within `distance`: π for an ellipse that fits.
    pub fn anomaly_at_distance(&self, distance: f64) -> f64 {
        let cos = (self.semi_latus_rectum() / distance - 1.0) / self.eccentricity.max(f64::MIN_POSITIVE);
        cos.clamp(-1.0, 1.0).acos()
    }

    /// The position at a true anomaly, for drawing the conic.
    pub fn position_at(&self, true_anomaly: f64) -> DVec3 {
        Self { true_anomaly, ..*self }.state().position
    }

    /// Negative before the periapsis; within half a period on an ellipse.
    pub fn time_since_periapsis(&self) -> f64 {
        let (shape, tangent) =
            ((1.0 - self.eccentricity) / (1.0 + self.eccentricity), (0.5 * self.true_anomaly).tan());
        let root = shape.abs().sqrt();
        let arc = match shape {
            0.0 => tangent,
            0.0.. => (root * tangent).atan() / root,
            _ => (root * tangent).atanh() / root,
        };
        self.flight(2.0 * arc * (self.periapsis / (1.0 + self.eccentricity)).sqrt()).0 / self.gm.sqrt()
    }

    pub fn with_mean_anomaly(self, mean_anomaly: f64) -> Self {
        self.at_time_since_periapsis(mean_anomaly / self.mean_motion())
    }

    /// The same orbit, `time` later.
    pub fn after(self, time: f64) -> Self {
        self.at_time_since_periapsis(self.time_since_periapsis() + time)
    }

    /// Solves Kepler's equation in the universal anomaly, which holds across eccentricity 1.
    fn at_time_since_periapsis(self, time: f64) -> Self {
        let time = self.period().map_or(time, |period| wrapped(time, period));
        let (goal, axis) = (time.abs() * self.gm.sqrt(), self.semi_major_axis());
        let conic_bound = match axis {
            0.0.. => PI * axis.sqrt(),
            _ => (goal / (self.periapsis * (-axis).sqrt())).asinh() * (-axis).sqrt(),
        };
        // The equation is convex, so from above Newton's method falls steadily to the root.
        let mut anomaly =
            (goal / self.periapsis).min((goal * PI * PI / self.eccentricity).cbrt()).min(conic_bound);
        for _ in 0..100 {
            let (reached, distance) = self.flight(anomaly);
            let next = anomaly - (reached - goal) / distance;
            if next >= anomaly {
                break;
            }
            anomaly = next;
        }
        let z = anomaly * anomaly / axis;
        let (c, s) = stumpff(z);
        let (x, y) = (
            self.periapsis - anomaly * anomaly * c,
            self.semi_latus_rectum().sqrt() * anomaly * (1.0 - z * s),
        );
        Self { true_anomaly: y.atan2(x).copysign(time), ..self }
    }

    /// At a universal anomaly: the time since periapsis times `√gm`, and the distance.
    fn flight(&self, anomaly: f64) -> (f64, f64) {
        let (c, s) = stumpff(anomaly * anomaly / self.semi_major_axis());
        let stretch = self.eccentricity * anomaly * anomaly;
        ((self.periapsis + stretch * s) * anomaly, self.periapsis + stretch * c)
    }
}

/// Into the period that is centred on 0.
fn wrapped(value: f64, period: f64) -> f64 {
    value - period * (value / period).round()
}

/// The Stumpff functions C and S.
fn stumpff(z: f64) -> (f64, f64) {
    let root = z.abs().sqrt();
    if root < 1.0 {
        let series = |first: u32| {
            (0..9)
                .rev()
                .fold(1.0, |sum, k| 1.0 - z * sum / f64::from((first + 2 * k + 1) * (first + 2 * k + 2)))
        };
        (series(2) / 2.0, series(3) / 6.0)
    } else if z > 0.0 {
        ((1.0 - root.cos()) / z, (root - root.sin()) / (z * root))
    } else {
        ((1.0 - root.cosh()) / z, (root - root.sinh()) / (z * root))
    }
}
