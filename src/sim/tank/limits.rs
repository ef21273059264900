//! The range of every number that a scene or a command can set, in SI units.

use std::ops::RangeInclusive;

use glam::DVec3;

use crate::sim::Refusal;

pub const MAX_BODIES: usize = 20_000;
/// Parts or hand-written elements in one body.
pub const MAX_PARTS: usize = 1000;
pub const MAX_LAYERS: usize = 3;
pub const MAX_GAUGES: usize = 1000;
pub const MAX_NAME_CHARS: usize = 200;

#[derive(Clone, Debug)]
pub struct Limit {
    pub range: RangeInclusive<f64>,
    pub unit: &'static str,
}

pub const TANK_SIZE: Limit = Limit { range: 0.01..=10_000.0, unit: " m" };
pub const PART_OFFSET: Limit = Limit { range: -2000.0..=2000.0, unit: " m" };
/// Past this distance, speed or spin the numbers have run away. Short of it, any state can be saved and opened.
pub const RUNAWAY: f64 = 1e9;
pub const POSITION: Limit = Limit { range: -RUNAWAY..=RUNAWAY, unit: " m" };
pub const VELOCITY: Limit = Limit { range: -RUNAWAY..=RUNAWAY, unit: " m/s" };
pub const SPIN: Limit = Limit { range: -RUNAWAY..=RUNAWAY, unit: " rad/s" };
/// What a running tank takes of a spawned body.
pub const THROW_POSITION: Limit = Limit { range: -1e6..=1e6, unit: " m" };
pub const THROW_VELOCITY: Limit = Limit { range: -1000.0..=1000.0, unit: " m/s" };
pub const THROW_SPIN: Limit = Limit { range: -1e4..=1e4, unit: " rad/s" };
pub const VOLUME: Limit = Limit { range: 0.0..=1e15, unit: " m³" };
pub const DENSITY: Limit = Limit { range: 0.01..=1e6, unit: " kg/m³" };
pub const MASS: Limit = Limit { range: 1e-12..=1e15, unit: " kg" };
pub const LIQUID_DENSITY: Limit = Limit { range: 20.0..=1e5, unit: " kg/m³" };
pub const AIR_DENSITY: Limit = Limit { range: 0.0..=100.0, unit: " kg/m³" };
pub const VISCOSITY: Limit = Limit { range: 0.0..=1e6, unit: " Pa s" };
pub const GRAVITY: Limit = Limit { range: 0.0..=300.0, unit: " m/s²" };
/// Buoyancy values, friction values and factors, and drag coefficients.
pub const FACTOR: Limit = Limit { range: 0.0..=1e5, unit: "" };
pub const PADDLE_PERIOD: Limit = Limit { range: 0.1..=1000.0, unit: " s" };
pub const TIME: Limit = Limit { range: 0.0..=1e10, unit: " s" };

impl Limit {
    pub const fn metres(range: RangeInclusive<f64>) -> Self {
        Self { range, unit: " m" }
    }

    /// Refuses a value outside the range, and one that is not a number.
    pub fn check(&self, name: &str, value: f64) -> Result<(), Refusal> {
        if self.range.contains(&value) {
            return Ok(());
        }
        let [value, least, most] = [value, *self.range.start(), *self.range.end()].map(|x| format!("{x:?}"));
        let [value, least, most] = [&value, &least, &most].map(|text| text.trim_end_matches(".0"));
        Err(Refusal(format!("{name} is {value}; use a number from {least} to {most}{}", self.unit)))
    }

    pub fn check_each(&self, name: &str, vector: DVec3) -> Result<(), Refusal> {
        for (axis, value) in ["x", "y", "z"].into_iter().zip(vector.to_array()) {
            if !self.range.contains(&value) {
                return self.check(&format!("{name} along {axis}"), value);
            }
        }
        Ok(())
    }
}

pub fn check_count(what: &str, count: usize, most: usize) -> Result<(), Refusal> {
    if count > most {
        return Err(Refusal(format!("{count} {what} are past the limit of {most}; use fewer")));
    }
    Ok(())
}

pub(super) fn check_name(name: &str) -> Result<(), Refusal> {
    if name.trim().is_empty() {
        return Err(Refusal("the name is empty; give the body a name".into()));
    }
    check_count("characters in a name", name.chars().count(), MAX_NAME_CHARS)
}
