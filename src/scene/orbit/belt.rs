//! `[[orbit.belt]]`: many massless bodies on random orbits, the same ones every time.

use std::f64::consts::TAU;

use serde::Deserialize;

use crate::sim::Refusal;
use crate::sim::orbit::{Colour, Elements, Kind, MAX_BODIES, NewBody, OrbitWorld};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Belt {
    /// Its bodies are numbered after this.
    pub name: String,
    count: usize,
    /// The body that it orbits; by default the sun.
    around: Option<String>,
    /// The least and the greatest semi-major axis.
    distance: [f64; 2],
    /// The mean longitudes that it spans, in degrees from the x axis.
    angle: Option<[f64; 2]>,
    /// The greatest.
    #[serde(default)]
    eccentricity: f64,
    /// The greatest, in degrees.
    #[serde(default)]
    inclination: f64,
    #[serde(alias = "color")]
    colour: Option<Colour>,
    #[serde(default)]
    seed: u64,
}

impl Belt {
    pub fn bodies(&self, world: &OrbitWorld) -> Result<Vec<NewBody>, Refusal> {
        self.check(MAX_BODIES - world.body_count())?;
        let centre = self.around.as_ref().map_or_else(|| world.sun(), |name| world.body_named(name));
        let centre = centre.filter(|body| body.mass > 0.0).ok_or_else(|| {
            Refusal("it has nothing to orbit; let `around` name a body that has mass".into())
        })?;
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut between = |[low, high]: [f64; 2]| low + (high - low) * random.f64();
        let body = |number: usize| {
            let eccentricity = between([0.0, self.eccentricity]);
            let orbit = Elements {
                periapsis: between(self.distance) * (1.0 - eccentricity),
                eccentricity,
                inclination: between([0.0, self.inclination]).to_radians(),
                ascending_node: between([0.0, TAU]),
                argument_of_periapsis: between([0.0, TAU]),
                true_anomaly: 0.0,
                gm: world.gravity_constant() * centre.mass,
            };
            let longitude = between(self.angle.unwrap_or([0.0, 360.0])).to_radians();
            let state = orbit
                .with_mean_anomaly(longitude - orbit.ascending_node - orbit.argument_of_periapsis)
                .state();
            let probe = NewBody::probe(&format!("{} {number}", self.name), centre.state + state);
            NewBody { kind: Some(Kind::Asteroid), colour: self.colour, ..probe }
        };
        Ok((1..=self.count).map(body).collect())
    }

    fn check(&self, room: usize) -> Result<(), Refusal> {
        let problem = if self.count > room {
            format!("count is {}, past the limit of {MAX_BODIES} bodies in all; use fewer", self.count)
        } else if !self.distance.iter().all(|distance| distance.is_normal() && *distance > 0.0) {
            format!("distance is {:?}; use two lengths above 0", self.distance)
        } else if !(0.0..1.0).contains(&self.eccentricity) {
            format!("eccentricity is {}; use a number from 0 to below 1", self.eccentricity)
        } else if !self.angle.iter().flatten().chain([&self.inclination]).all(|angle| angle.abs() <= 720.0) {
            "an angle is out of range; use degrees from -720 to 720".into()
        } else {
            return Ok(());
        };
        Err(Refusal(problem))
    }
}
