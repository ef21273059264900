//! A body as it is handed to a world, and as it is read from one.

use std::sync::Arc;

use glam::DVec3;

use super::burn::Plan;
use super::{Burn, Colour, Kind, Look, State, Surface};
use crate::sim::{BodyId, Refusal};

/// The largest size of a coordinate of a position or a velocity. Past it, the motion has run away.
pub const MAX_COORDINATE: f64 = 1e60;
/// The largest radius or time, in the scene's units.
pub const MAX_MAGNITUDE: f64 = 1e30;
/// The largest mass, and the largest mass times the gravity constant.
pub const MAX_MASS: f64 = 1e60;
/// The most burns that one body can have waiting.
pub const MAX_BURNS: usize = 1000;
/// The most characters in a name.
pub const MAX_NAME_LENGTH: usize = 200;

/// Everything that makes a body. Start from `NewBody::default()`, which is a probe at rest at the origin.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NewBody {
    pub name: Arc<str>,
    /// 0 for a probe, which attracts nothing.
    pub mass: f64,
    pub radius: f64,
    /// Never moves.
    pub fixed: bool,
    pub state: State,
    pub burns: Vec<Burn>,
    pub delta_v_spent: f64,
    /// `None` chooses by mass.
    pub kind: Option<Kind>,
    pub colour: Option<Colour>,
    /// `None` chooses by kind and mass.
    pub surface: Option<Surface>,
}

impl NewBody {
    pub fn probe(name: &str, state: State) -> Self {
        Self { name: name.into(), state, ..Self::default() }
    }

    /// Checks each value by itself. The refusal does not name the body.
    pub fn check(&self, gravity_constant: f64) -> Result<(), Refusal> {
        if self.name.trim().is_empty() || self.name.chars().nth(MAX_NAME_LENGTH).is_some() {
            return Err(Refusal(format!("give it a name of 1 to {MAX_NAME_LENGTH} characters")));
        }
        check_amount("mass", self.mass, MAX_MASS.min(MAX_MASS / gravity_constant))?;
        check_amount("radius", self.radius, MAX_MAGNITUDE)?;
        check_amount("delta_v_spent", self.delta_v_spent, f64::MAX)?;
        check_vector("position", self.state.position)?;
        check_vector("velocity", self.state.velocity)?;
        if self.burns.len() > MAX_BURNS {
            return Err(Refusal(format!("it has {} burns; use at most {MAX_BURNS}", self.burns.len())));
        }
        if self.fixed && !self.burns.is_empty() {
            return Err(Refusal("a fixed body cannot make burns; remove them, or let it move".into()));
        }
        self.burns.iter().try_for_each(|burn| {
            check_amount("a burn's time", burn.at, MAX_MAGNITUDE)?;
            check_vector("a burn", burn.delta_v.components())
        })
    }

    /// Whether it is stepped with the bodies that attract, and not by itself against their paths.
    pub(super) fn is_massive(&self) -> bool {
        self.mass > 0.0 || self.fixed
    }
}

pub(super) fn check_amount(what: &str, value: f64, most: f64) -> Result<(), Refusal> {
    if (0.0..=most).contains(&value) {
        return Ok(());
    }
    Err(Refusal(format!("{what} is {value:?}; use a number from 0 to {most:.0e}")))
}

pub(super) fn is_in_range(vector: DVec3) -> bool {
    vector.abs().cmple(DVec3::splat(MAX_COORDINATE)).all()
}

pub(super) fn check_vector(what: &str, vector: DVec3) -> Result<(), Refusal> {
    if is_in_range(vector) {
        return Ok(());
    }
    Err(Refusal(format!("{what} is {:?}; use numbers of size up to {MAX_COORDINATE:e}", vector.to_array())))
}

/// What a world keeps of a body that no step changes.
#[derive(Clone, Debug)]
pub(super) struct Label {
    pub name: Arc<str>,
    pub radius: f64,
    pub fixed: bool,
    pub look: Look,
}

/// A body of a world, at the world's time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body<'a> {
    pub id: BodyId,
    pub name: &'a str,
    pub mass: f64,
    pub radius: f64,
    pub fixed: bool,
    pub look: Look,
    pub state: State,
    /// Those still to come, earliest first.
    pub burns: &'a [Burn],
    /// The sum of its past burns and thrust.
    pub delta_v_spent: f64,
}

impl<'a> Body<'a> {
    #[inline]
    pub(super) fn new(id: BodyId, label: &'a Label, mass: f64, state: State, plan: &'a Plan) -> Self {
        let Label { name, radius, fixed, look } = label;
        let (burns, delta_v_spent) = (plan.burns.as_slice(), plan.spent);
        Self { id, name, mass, radius: *radius, fixed: *fixed, look: *look, state, burns, delta_v_spent }
    }

    /// What would make this body again.
    pub fn to_new(&self) -> NewBody {
        NewBody {
            name: self.name.into(),
            mass: self.mass,
            radius: self.radius,
            fixed: self.fixed,
            state: self.state,
            burns: self.burns.to_vec(),
            delta_v_spent: self.delta_v_spent,
            kind: Some(self.look.kind),
            colour: self.look.colour,
            surface: self.look.surface,
        }
    }
}
