//! The `[orbit]` table as it stands in a file.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::belt::Belt;
use super::import::Import;
use crate::sim::orbit::{Body, Burn, Colour, DeltaV, Kind, NewBody, State, Surface};
use crate::sim::{Method, Refusal};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Section {
    pub(super) gravity_constant: Option<f64>,
    pub(super) method: Option<Method>,
    pub(super) substeps: Option<u32>,
    pub(super) frame_time: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) solar_system: bool,
    /// A date, in quotes or not.
    pub(super) epoch: Option<toml::Value>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) time: f64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) ghosts: Vec<u32>,
    #[serde(skip_serializing)]
    pub(super) import: Vec<Import>,
    #[serde(skip_serializing)]
    pub(super) belt: Vec<Belt>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) body: Vec<BodyEntry>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BodyEntry {
    pub name: Arc<str>,
    mass: Option<f64>,
    gm: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    radius: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    fixed: bool,
    pub relative_to: Option<String>,
    position: [f64; 3],
    #[serde(default)]
    velocity: [f64; 3],
    kind: Option<Kind>,
    #[serde(alias = "color")]
    colour: Option<Colour>,
    surface: Option<Surface>,
    #[serde(default, skip_serializing_if = "is_default")]
    delta_v_spent: f64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    burns: Vec<BurnEntry>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BurnEntry {
    at: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    prograde: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    normal: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    radial: f64,
}

impl BodyEntry {
    /// A burn that is overdue at `time`, as it waits for the next classic substep, is put at `time`.
    pub fn of(body: Body, time: f64) -> Self {
        let Body { mass, radius, fixed, look, state, delta_v_spent, .. } = body;
        let burn = |&Burn { at, delta_v: DeltaV { prograde, normal, radial } }| BurnEntry {
            at: f64::max(at, time),
            prograde,
            normal,
            radial,
        };
        let is_plain_probe = mass == 0.0 && radius == 0.0 && look.kind == Kind::Probe;
        Self {
            name: body.name.into(),
            mass: (mass > 0.0).then_some(mass),
            gm: None,
            radius,
            fixed,
            relative_to: None,
            position: state.position.to_array(),
            velocity: state.velocity.to_array(),
            kind: (!is_plain_probe).then_some(look.kind),
            colour: look.colour,
            surface: look.surface,
            delta_v_spent,
            burns: body.burns.iter().map(burn).collect(),
        }
    }

    /// With its state as it is written, whatever that is relative to.
    pub fn to_new(&self, gravity_constant: f64) -> Result<NewBody, Refusal> {
        let mass = match (self.mass, self.gm) {
            (Some(_), Some(_)) => return Err(Refusal("it has both mass and gm; give one of them".into())),
            (_, Some(gm)) if !(gm >= 0.0 && gm.is_finite()) => {
                return Err(Refusal(format!("gm is {gm:?}; use a number from 0 up")));
            }
            (mass, gm) => mass.or(gm.map(|gm| gm / gravity_constant)).unwrap_or(0.0),
        };
        let burn = |&BurnEntry { at, prograde, normal, radial }| Burn {
            at,
            delta_v: DeltaV { prograde, normal, radial },
        };
        let body = NewBody {
            name: self.name.clone(),
            mass,
            radius: self.radius,
            fixed: self.fixed,
            state: State::new(DVec3::from(self.position), DVec3::from(self.velocity)),
            burns: self.burns.iter().map(burn).collect(),
            delta_v_spent: self.delta_v_spent,
            kind: self.kind,
            colour: self.colour,
            surface: self.surface,
        };
        body.check(gravity_constant).map(|()| body)
    }
}
