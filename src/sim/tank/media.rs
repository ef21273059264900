//! The tank's settings: its size, gravity, the air and the liquids.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::limits::{self, Limit, MAX_GAUGES, MAX_LAYERS};
use crate::sim::Refusal;

/// The density against which buoyancy values and factors are measured, in kg/m³.
pub const REFERENCE_DENSITY: f64 = 1000.0;
pub const STANDARD_GRAVITY: f64 = 9.81;

/// Everything about a tank but its bodies. The origin is the centre of the floor, and up is y.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    /// Inside the glass.
    pub size: DVec3,
    pub gravity: f64,
    pub air: Air,
    /// From the bottom up.
    pub liquids: Vec<Liquid>,
    pub paddle: Option<Paddle>,
    /// The `(x, z)` points where the surface's height is recorded.
    pub gauges: Vec<DVec2>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Air {
    pub density: f64,
    /// `None` is the buoyancy factor.
    pub friction_factor: Option<f64>,
}

impl Default for Air {
    fn default() -> Self {
        Self { density: 1.2, friction_factor: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Liquid {
    pub kind: LiquidKind,
    pub density: f64,
    /// In Pa s.
    pub viscosity: f64,
    /// `None` is the buoyancy factor.
    pub friction_factor: Option<f64>,
    /// The layer's own depth with no bodies in it, and with what hulls have taken in poured back.
    pub depth: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LiquidKind {
    #[serde(alias = "water", alias = "fresh water")]
    FreshWater,
    #[serde(alias = "sea water")]
    SeaWater,
    #[serde(alias = "dead sea")]
    DeadSea,
    Oil,
    Honey,
    Mercury,
    Custom,
}

impl LiquidKind {
    pub const ALL: [Self; 7] = [
        Self::FreshWater,
        Self::SeaWater,
        Self::DeadSea,
        Self::Oil,
        Self::Honey,
        Self::Mercury,
        Self::Custom,
    ];

    /// Name, density and viscosity.
    fn facts(self) -> (&'static str, f64, f64) {
        match self {
            Self::FreshWater => ("Fresh water", 1000.0, 0.001),
            Self::SeaWater => ("Sea water", 1025.0, 0.0011),
            Self::DeadSea => ("Dead Sea", 1240.0, 0.003),
            Self::Oil => ("Oil", 910.0, 0.08),
            Self::Honey => ("Honey", 1420.0, 10.0),
            Self::Mercury => ("Mercury", 13_546.0, 0.0015),
            Self::Custom => ("Custom", 1000.0, 0.001),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    /// A layer of the real liquid.
    pub fn layer(self, depth: f64) -> Liquid {
        let (_, density, viscosity) = self.facts();
        Liquid { kind: self, density, viscosity, friction_factor: None, depth }
    }
}

/// A wave maker on the wall at -x.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Paddle {
    /// How far it travels to each side of its middle position. Its waves are about twice as high.
    pub stroke: f64,
    pub period: f64,
}

impl Paddle {
    /// How far along x it stands from its middle position.
    pub fn offset(self, time: f64) -> f64 {
        self.stroke * (std::f64::consts::TAU * time / self.period).sin()
    }
}

/// What a mass element is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Air,
    /// An index into [`Setting::liquids`].
    Liquid(usize),
}

/// The properties of a medium that act on a body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fluid {
    pub density: f64,
    /// The friction factor times the reference density.
    pub drag_density: f64,
    pub viscosity: f64,
}

impl Fluid {
    fn new(density: f64, friction_factor: Option<f64>, viscosity: f64) -> Self {
        let drag_density = friction_factor.map_or(density, |factor| factor * REFERENCE_DENSITY);
        Self { density, drag_density, viscosity }
    }

    /// This fluid's properties plus `share` of another's.
    pub fn plus(self, other: Self, share: f64) -> Self {
        Self {
            density: self.density + other.density * share,
            drag_density: self.drag_density + other.drag_density * share,
            viscosity: self.viscosity + other.viscosity * share,
        }
    }
}

impl Air {
    pub(super) fn fluid(self) -> Fluid {
        Fluid::new(self.density, self.friction_factor, 0.0)
    }
}

impl Liquid {
    pub(super) fn fluid(self) -> Fluid {
        Fluid::new(self.density, self.friction_factor, self.viscosity)
    }
}

impl Setting {
    /// A tank of fresh water under ordinary air and gravity.
    pub fn of_water(size: DVec3, depth: f64) -> Self {
        let liquids = vec![LiquidKind::FreshWater.layer(depth)];
        Self {
            size,
            gravity: STANDARD_GRAVITY,
            air: Air::default(),
            liquids,
            paddle: None,
            gauges: Vec::new(),
        }
    }

    pub fn floor_area(&self) -> f64 {
        self.size.x * self.size.z
    }

    /// The depth of all the layers together, with no bodies in them.
    pub fn depth(&self) -> f64 {
        self.liquids.iter().map(|liquid| liquid.depth).sum()
    }

    pub fn glass_thickness(&self) -> f64 {
        0.008 * self.size.x.max(self.size.z)
    }

    /// Whether a point lies straight above the floor, at any height.
    pub fn is_over_floor(&self, point: DVec3) -> bool {
        point.x.abs() <= self.size.x / 2.0 && point.z.abs() <= self.size.z / 2.0
    }

    pub(super) fn check(&self) -> Result<(), Refusal> {
        limits::TANK_SIZE.check_each("the tank's size", self.size)?;
        limits::GRAVITY.check("gravity", self.gravity)?;
        limits::AIR_DENSITY.check("the air's density", self.air.density)?;
        limits::FACTOR.check("the air's friction_factor", self.air.friction_factor.unwrap_or(0.0))?;
        self.check_liquids()?;
        if let Some(Paddle { stroke, period }) = self.paddle {
            Limit::metres(0.0..=self.size.x / 4.0).check("the paddle's stroke", stroke)?;
            limits::PADDLE_PERIOD.check("the paddle's period", period)?;
        }
        limits::check_count("gauges", self.gauges.len(), MAX_GAUGES)?;
        match self.gauges.iter().find(|at| !self.is_over_floor(DVec3::new(at.x, 0.0, at.y))) {
            Some(at) => {
                Err(Refusal(format!("the gauge at {at} is outside the tank; move it inside the glass")))
            }
            None => Ok(()),
        }
    }

    fn check_liquids(&self) -> Result<(), Refusal> {
        limits::check_count("liquids", self.liquids.len(), MAX_LAYERS)?;
        for liquid in &self.liquids {
            limits::LIQUID_DENSITY.check("a liquid's density", liquid.density)?;
            limits::VISCOSITY.check("a liquid's viscosity", liquid.viscosity)?;
            limits::FACTOR.check("a liquid's friction_factor", liquid.friction_factor.unwrap_or(0.0))?;
            Limit::metres(0.0..=self.size.y).check("a liquid's depth", liquid.depth)?;
            if liquid.density <= self.air.density {
                return Err(Refusal(
                    "a liquid's density is no more than the air's; make the air lighter".into(),
                ));
            }
        }
        if !self.liquids.is_sorted_by(|below, above| below.density >= above.density) {
            return Err(Refusal(
                "a liquid lies on one of lower density; list the densest layer first".into(),
            ));
        }
        if self.depth() > self.size.y * (1.0 + 1e-9) {
            let (depth, height) = (self.depth(), self.size.y);
            return Err(Refusal(format!(
                "the liquids' depth is {depth:.3} m in a tank {height} m high; use less liquid or a taller tank"
            )));
        }
        Ok(())
    }
}
