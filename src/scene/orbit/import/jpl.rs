//! What JPL's files have in common: bodies seen at their own dates, which must be flown to the scene's.

use std::path::Path;

use super::Found;
use crate::progress::Progress;
use crate::scene::SceneError;
use crate::scene::orbit::epoch;
use crate::scene::orbit::solar_system::{self, Record};
use crate::sim::Refusal;
use crate::sim::orbit::{Elements, Kind, NewBody, State};

/// The astronomical unit in metres.
pub const AU: f64 = 149_597_870_700.0;
pub const DAY: f64 = epoch::SECONDS_PER_DAY;

/// A body in a JPL file.
pub struct Target {
    pub name: String,
    /// The body of the solar system that it is.
    pub known: Option<&'static str>,
    pub radius: f64,
    pub is_one_of_many: bool,
    /// At least one.
    pub sightings: Vec<Sighting>,
}

pub struct Sighting {
    pub line: usize,
    pub record: Record,
    /// The record's centre is given as Earth, but is the barycentre of Earth and Moon.
    pub about_earth_and_moon: bool,
}

/// An orbit, with its body at periapsis. The angles are inclination, node and argument, in degrees.
pub fn conic(periapsis: f64, eccentricity: f64, angles: [f64; 3], gm: f64) -> Result<Elements, String> {
    if !((1.0..1e20).contains(&periapsis) && (0.0..1e9).contains(&eccentricity) && (1.0..1e30).contains(&gm))
    {
        let cause =
            format!("no orbit has an eccentricity of {eccentricity:?} and a periapsis of {periapsis:.3e} m");
        return Err(cause + "; fetch the elements from JPL again");
    }
    let [inclination, ascending_node, argument_of_periapsis] = angles.map(f64::to_radians);
    Ok(Elements {
        periapsis,
        eccentricity,
        inclination,
        ascending_node,
        argument_of_periapsis,
        true_anomaly: 0.0,
        gm,
    })
}

/// Flies each target from its nearest record to a Julian date.
pub fn carry(
    targets: &[Target],
    date: f64,
    path: &Path,
    progress: &Progress,
) -> Result<Vec<Found>, SceneError> {
    let at_line = |line: usize, refusal: Refusal| SceneError::new(path, refusal).at_line(line);
    let days_off = |sighting: &Sighting| (sighting.record.julian_date - date).abs();
    let (mut lines, mut records) = (Vec::new(), Vec::new());
    for target in targets {
        let nearest = target.sightings.iter().min_by(|a, b| days_off(a).total_cmp(&days_off(b)));
        let nearest = nearest.unwrap_or(&target.sightings[0]);
        let record = nearest.about_a_body().map_err(|refusal| at_line(nearest.line, refusal))?;
        let check = NewBody::probe(&target.name, record.state).check(1.0);
        check.map_err(|refusal| at_line(nearest.line, refusal))?;
        lines.push(nearest.line);
        records.push(record);
    }
    let states =
        solar_system::carry(&records, date, progress).map_err(|refusal| SceneError::new(path, refusal))?;
    let found = |((target, line), state): ((&Target, usize), Result<State, Refusal>)| {
        let probe = NewBody::probe(&target.name, state.map_err(|refusal| at_line(line, refusal))?);
        let kind = target.is_one_of_many.then_some(Kind::Asteroid);
        Ok(Found { line, body: NewBody { radius: target.radius, kind, ..probe } })
    };
    targets.iter().zip(lines).zip(states).map(found).collect()
}

impl Sighting {
    fn about_a_body(&self) -> Result<Record, Refusal> {
        let mut record = self.record;
        if self.about_earth_and_moon {
            let bodies = solar_system::bodies_at(record.julian_date)?;
            if let [Some(earth), Some(moon)] =
                ["Earth", "Moon"].map(|name| bodies.iter().find(|body| &*body.name == name))
            {
                record.state =
                    record.state + (moon.state - earth.state) * (moon.mass / (earth.mass + moon.mass));
            }
        }
        Ok(record)
    }
}
