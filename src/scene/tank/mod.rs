//! The `[tank]` table of a scene.

mod body;
mod shape;

use std::path::Path;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::{SceneError, SceneWorld, Source, WorldKind};
use crate::sim::tank::{
    Air, Liquid, LiquidKind, Paddle, STANDARD_GRAVITY, Setting, Start, TankWorld, limits,
};
use crate::sim::{Method, Refusal, Stepping, World};
use body::BodyEntry;
use shape::Shapes;

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Section {
    method: Option<Method>,
    substeps: Option<u32>,
    frame_time: Option<f64>,
    time: Option<f64>,
    size: DVec3,
    gravity: Option<f64>,
    slosh: Option<f64>,
    spilled: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    gauges: Vec<DVec2>,
    #[serde(default)]
    air: Air,
    paddle: Option<Paddle>,
    #[serde(default)]
    liquids: Vec<LiquidEntry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    body: Vec<BodyEntry>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LiquidEntry {
    kind: Option<LiquidKind>,
    density: Option<f64>,
    depth: f64,
    viscosity: Option<f64>,
    friction_factor: Option<f64>,
}

impl LiquidEntry {
    fn build(&self) -> Result<Liquid, Refusal> {
        // A bare density that is a known liquid's looks like it, but its viscosity stays that of water.
        let known = |density| LiquidKind::ALL.into_iter().find(|kind| kind.layer(0.0).density == density);
        let kind = match (self.kind, self.density) {
            (Some(kind), _) => kind,
            (None, Some(density)) => known(density).unwrap_or(LiquidKind::Custom),
            (None, None) => {
                return Err(Refusal("a liquid has no `density`; give it one, or a `kind`".into()));
            }
        };
        let usual = self.kind.unwrap_or(LiquidKind::Custom).layer(self.depth);
        Ok(Liquid {
            kind,
            density: self.density.unwrap_or(usual.density),
            viscosity: self.viscosity.unwrap_or(usual.viscosity),
            friction_factor: self.friction_factor,
            depth: self.depth,
        })
    }

    fn describe(liquid: &Liquid) -> Self {
        let Liquid { kind, density, viscosity, friction_factor, depth } = *liquid;
        Self { kind: Some(kind), density: Some(density), depth, viscosity: Some(viscosity), friction_factor }
    }
}

impl Section {
    /// Everything but the bodies.
    fn start(&self) -> Result<Start, Refusal> {
        limits::check_count("bodies", self.body.len(), limits::MAX_BODIES)?;
        let setting = Setting {
            size: self.size,
            gravity: self.gravity.unwrap_or(STANDARD_GRAVITY),
            air: self.air,
            liquids: self.liquids.iter().map(LiquidEntry::build).collect::<Result<_, _>>()?,
            paddle: self.paddle,
            gauges: self.gauges.clone(),
        };
        Ok(Start {
            setting,
            stepping: Stepping::default().with(self.method, self.substeps, self.frame_time)?,
            time: self.time.unwrap_or(0.0),
            slosh: self.slosh.unwrap_or(0.0),
            spilled: self.spilled.unwrap_or(0.0),
            bodies: Vec::new(),
        })
    }
}

impl SceneWorld for TankWorld {
    const KIND: WorldKind = WorldKind::Tank;
    type Section = Section;

    fn build(section: Section, source: &Source) -> Result<Self, SceneError> {
        let mut start = section.start().map_err(|refusal| source.error(refusal))?;
        let mut shapes = Shapes::new(source);
        for entry in section.body {
            let name = entry.name.clone();
            start.bodies.push(entry.build(&mut shapes).map_err(|refusal| source.body_error(&name, refusal))?);
        }
        Self::start(start).map_err(|error| match error.body {
            Some(name) => source.body_error(&name, error.refusal),
            None => source.error(error.refusal),
        })
    }

    /// Waves are not kept: a saved tank opens calm.
    fn describe(&self, folder: &Path) -> impl Iterator<Item = Section> {
        let (setting, stepping) = (self.setting(), self.stepping());
        std::iter::once(Section {
            method: Some(stepping.method()),
            substeps: Some(stepping.substeps()),
            frame_time: Some(stepping.frame_time()),
            time: unless(0.0, self.time()),
            size: setting.size,
            gravity: Some(setting.gravity),
            slosh: None,
            spilled: unless(0.0, self.spilled()),
            gauges: setting.gauges.clone(),
            air: setting.air,
            paddle: setting.paddle,
            liquids: setting.liquids.iter().map(LiquidEntry::describe).collect(),
            body: self.bodies().iter().map(|body| BodyEntry::describe(body.describe(), folder)).collect(),
        })
    }
}

/// A value for a key that is left out when it has its default.
fn unless<T: PartialEq>(default: T, value: T) -> Option<T> {
    (value != default).then_some(value)
}
